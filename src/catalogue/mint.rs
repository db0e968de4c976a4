//! Ids that a person might have chosen, for requirements that come with none.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use crate::model::Level;

const FILLERS: &str = "a about additionally after all also always an and another any are as at be been before being between both but by can \
    could do does each either every following for from given has have however if in into is it its may mcp more must not of on once one \
    only optional or other otherwise over own recommended required same shall should so some such than that the their them then there \
    therefore these they this those through to upon via was when where whether which while who will with within would able note";
const USUAL_WORDS: usize = 3;
const MOST_WORDS: usize = 6;

pub struct IdGenerator {
    taken: FxHashSet<String>,
}

impl IdGenerator {
    pub fn new(taken: impl IntoIterator<Item = String>) -> Self {
        Self {
            taken: taken.into_iter().collect(),
        }
    }

    /// `PREFIX-SUBJECT-VERB-OBJECT`, with more words only where that is taken.
    /// With no `actor`, the subject is the last word before the keyword.
    pub fn mint(&mut self, prefix: &str, actor: Option<&str>, text: &str) -> String {
        let keyword = Level::keywords(text).min_by_key(|(_, level)| level.strength());
        let (before, after) = text.split_at(keyword.as_ref().map_or(0, |(range, _)| range.start));
        let known: Vec<String> = words(prefix).collect();
        let telling = |text: &str| -> Vec<String> {
            let is_new = |word: &String| {
                !known
                    .iter()
                    .any(|known| known.trim_end_matches('s') == word.trim_end_matches('s'))
            };
            significant_words(text).filter(is_new).collect()
        };
        let (mut earlier, later) = (telling(before), telling(after));
        let mut parts: Vec<String> = Some(prefix.to_owned())
            .into_iter()
            .filter(|prefix| !prefix.is_empty())
            .collect();
        match actor {
            Some(actor) => parts.extend(words(actor).filter(|word| !known.contains(word))),
            None => {
                let clause = before
                    .trim_end_matches([' ', ','])
                    .rsplit([',', ';', ':'])
                    .next()
                    .unwrap_or(before);
                parts.extend(
                    telling(clause)
                        .into_iter()
                        .take(if later.len() < 2 { 3 } else { 2 }),
                );
            }
        }
        if matches!(keyword, Some((_, Level::MustNot | Level::ShouldNot))) {
            parts.push("not".into());
        }
        let stem = parts.len() + USUAL_WORDS.min(later.len());
        // What sets two like sentences apart is usually their condition, which comes first.
        earlier.retain(|word| actor.is_none_or(|actor| word.trim_end_matches('s') != actor));
        let (first, rest) = later.split_at(USUAL_WORDS.min(later.len()));
        let mut seen: FxHashSet<String> = parts.iter().cloned().collect();
        parts.extend(
            first
                .iter()
                .chain(&earlier)
                .chain(rest)
                .filter(|word| seen.insert((*word).clone()))
                .take(MOST_WORDS)
                .cloned(),
        );

        let stem = stem.clamp(1, parts.len().max(1)).min(parts.len());
        let longer = (stem..=parts.len()).map(|length| parts[..length].join("-"));
        let numbered = (2..).map(|number| format!("{}-{number}", parts[..stem].join("-")));
        let id = longer
            .chain(numbered)
            .find(|id| !id.is_empty() && !self.taken.contains(id))
            .unwrap_or_default();
        self.taken.insert(id.clone());
        id
    }
}

pub fn significant_words(text: &str) -> impl Iterator<Item = String> {
    static SET: LazyLock<FxHashSet<&str>> = LazyLock::new(|| FILLERS.split(' ').collect());
    words(text).filter(|word| !SET.contains(word.as_str()))
}

/// Lower-case words, with no remark in brackets and no possessive.
fn words(text: &str) -> impl Iterator<Item = String> {
    let mut depth = 0usize;
    let outside: String = text
        .chars()
        .map(|c| {
            depth = (depth + usize::from(c == '(')).saturating_sub(usize::from(c == ')'));
            if depth == 0 && c.is_alphanumeric() {
                c
            } else {
                ' '
            }
        })
        .collect();
    let words = outside.split(' ').filter(|word| {
        (2..=24).contains(&word.len()) || word.bytes().any(|byte| byte.is_ascii_digit())
    });
    words.map(str::to_lowercase).collect::<Vec<_>>().into_iter()
}
