//! Readable ids for requirements that come with none, such as `tools-server-validate-inputs`.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use crate::model::Level;

/// Words that are too common in a specification to tell one sentence from another.
const STOP_WORDS: &str = "a about additionally after all also always an and another any are as at \
    be been before being between both but by can could do does each either every following for \
    from given has have however if in into is it its may mcp more must not of on once one only \
    optional or other otherwise over own recommended required same shall should so some such than \
    that the their them then there therefore these they this those through to upon via was when \
    where whether which while who will with within would able note";

/// How many words an id has after its subject, if that makes it unique.
const USUAL_WORDS: usize = 3;

/// How many it may have. Beyond that, it gets a number.
const MAX_WORDS: usize = 6;

/// In bytes. A longer word is left out, unless it has a digit.
const MAX_WORD_LENGTH: usize = 24;

pub struct IdGenerator {
    taken: FxHashSet<String>,
}

impl IdGenerator {
    pub fn new(taken: impl IntoIterator<Item = String>) -> Self {
        Self {
            taken: taken.into_iter().collect(),
        }
    }

    /// Takes `id`, and says whether it was free.
    pub fn reserve(&mut self, id: &str) -> bool {
        self.taken.insert(id.to_owned())
    }

    /// A new id of the form `PREFIX-SUBJECT-VERB-OBJECT`, with more words only where that is taken.
    /// The subject is the `actor`, or else comes from the clause before the keyword.
    pub fn mint(&mut self, prefix: &str, actor: Option<&str>, text: &str) -> String {
        let id = Parts::new(prefix, actor, text)
            .candidates()
            .find(|id| !id.is_empty() && !self.taken.contains(id))
            .unwrap_or_default();
        self.taken.insert(id.clone());
        id
    }
}

/// The words that an id is made of.
struct Parts {
    words: Vec<String>,
    /// How many of them the shortest id has.
    required: usize,
}

impl Parts {
    fn new(prefix: &str, actor: Option<&str>, text: &str) -> Self {
        let keyword = Level::keywords(text).min_by_key(|(_, level)| level.strength());
        let (before, after) = text.split_at(keyword.as_ref().map_or(0, |(range, _)| range.start));
        let prefix_words = words(prefix);
        let predicate = new_words(after, &prefix_words);

        let mut parts = Vec::new();
        if !prefix.is_empty() {
            parts.push(prefix.to_owned());
        }
        parts.extend(match actor {
            Some(actor) => actor_words(actor, &prefix_words),
            None => subject_words(before, &predicate, &prefix_words),
        });
        if matches!(keyword, Some((_, Level::MustNot | Level::ShouldNot))) {
            parts.push("not".into());
        }
        let (usual, remaining) = predicate.split_at(USUAL_WORDS.min(predicate.len()));
        let required = parts.len() + usual.len();

        // Similar sentences usually differ in their condition, which comes before the keyword. So
        // those words are the first to be added when an id is taken.
        let mut condition = new_words(before, &prefix_words);
        condition.retain(|word| Some(stem(word)) != actor);
        let max_length = parts.len() + MAX_WORDS;
        for word in usual.iter().chain(&condition).chain(remaining) {
            if parts.len() < max_length && !parts.contains(word) {
                parts.push(word.clone());
            }
        }
        Self {
            required: required.max(1).min(parts.len()),
            words: parts,
        }
    }

    /// Ever longer ids, and then the shortest with ever higher numbers.
    fn candidates(&self) -> impl Iterator<Item = String> {
        let with_length = |length: usize| self.words[..length].join("-");
        let shortest = with_length(self.required);
        let numbered = (2..).map(move |number| format!("{shortest}-{number}"));
        (self.required..=self.words.len())
            .map(with_length)
            .chain(numbered)
    }
}

fn actor_words(actor: &str, prefix_words: &[String]) -> Vec<String> {
    let mut words = words(actor);
    words.retain(|word| !prefix_words.contains(word));
    words
}

/// The first words of the last clause before the keyword.
fn subject_words(
    before_keyword: &str,
    predicate: &[String],
    prefix_words: &[String],
) -> Vec<String> {
    let clause = before_keyword
        .trim_end_matches([' ', ','])
        .rsplit([',', ';', ':'])
        .next()
        .unwrap_or(before_keyword);
    let mut words = new_words(clause, prefix_words);
    // When little follows the keyword, as in "is REQUIRED", the subject has to say more.
    words.truncate(if predicate.len() < 2 { 3 } else { 2 });
    words
}

/// The significant words of `text` that the prefix does not have already.
fn new_words(text: &str, prefix_words: &[String]) -> Vec<String> {
    significant_words(text)
        .filter(|word| prefix_words.iter().all(|known| stem(known) != stem(word)))
        .collect()
}

/// `word` without the `s` of a plural or of a verb.
pub(super) fn stem(word: &str) -> &str {
    word.trim_end_matches('s')
}

/// The lower-case words of `text`, without stop words and what is in parentheses.
pub fn significant_words(text: &str) -> impl Iterator<Item = String> {
    static STOP_SET: LazyLock<FxHashSet<&str>> = LazyLock::new(|| STOP_WORDS.split(' ').collect());
    words(text)
        .into_iter()
        .filter(|word| !STOP_SET.contains(word.as_str()))
}

fn words(text: &str) -> Vec<String> {
    let mut depth = 0usize;
    let mut spaced = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '(' => depth += 1,
            ')' => depth = depth.saturating_sub(1),
            _ => {}
        }
        let is_kept = depth == 0 && character.is_alphanumeric();
        spaced.push(if is_kept { character } else { ' ' });
    }
    spaced
        .split(' ')
        .filter(|word| is_usable(word))
        .map(str::to_lowercase)
        .collect()
}

/// A single letter is usually what is left of a possessive or an abbreviation.
fn is_usable(word: &str) -> bool {
    (2..=MAX_WORD_LENGTH).contains(&word.len()) || word.bytes().any(|byte| byte.is_ascii_digit())
}

#[cfg(test)]
mod tests {
    use super::{IdGenerator, significant_words};

    fn mint(prefix: &str, actor: Option<&str>, text: &str) -> String {
        IdGenerator::new([]).mint(prefix, actor, text)
    }

    #[test]
    fn an_id_has_the_prefix_the_actor_and_three_more_words() {
        let text = "Servers MUST validate all tool inputs against the schema.";
        assert_eq!(
            mint("tools", Some("server"), text),
            "tools-server-validate-inputs-against"
        );
    }

    #[test]
    fn the_strongest_keyword_counts_and_keeps_its_negation() {
        let text = "It MAY wait, but the request id MUST NOT be null.";
        assert_eq!(mint("", None, text), "request-id-not-null");
    }

    #[test]
    fn a_taken_id_gets_words_of_the_condition_and_then_a_number() {
        let mut generator = IdGenerator::new(["ping-client-stop".to_owned()]);
        let text = "After a timeout, clients MUST stop.";
        let ids = [(); 3].map(|()| generator.mint("ping", Some("client"), text));
        assert_eq!(
            ids,
            [
                "ping-client-stop-timeout",
                "ping-client-stop-2",
                "ping-client-stop-3"
            ]
        );
    }

    #[test]
    fn stop_words_possessives_and_parentheses_are_dropped() {
        let words: Vec<String> = significant_words("The Peer's (own (new)) limit is 0").collect();
        assert_eq!(words, ["peer", "limit", "0"]);
    }
}
