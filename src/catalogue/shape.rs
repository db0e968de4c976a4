//! What ids and sentences look like, in any language.

use rustc_hash::FxHashSet;

use super::hints;
use crate::model::{Level, is_hyphen, is_invisible};

/// A word that is longer than this is a hash or a path.
const LONGEST_ID: usize = 80;
/// Words that open alike for this many letters are taken for forms of one word.
const STEM_LETTERS: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum IdShape {
    /// `FR-008a`
    Coded,
    /// `3.2.1`
    Dotted,
    /// `13`
    Number,
    /// `ping-reply`
    Slug,
}

impl IdShape {
    /// `None` unless all of `text` could be an id.
    pub fn of(text: &str) -> Option<Self> {
        if text.is_empty() || text.len() > LONGEST_ID || leading_word(text).len() != text.len() {
            return None;
        }
        // `5G-1` opens with a name, and `1-F` ends in one. `2030-01` has none.
        let (first_part, rest) = text.split_once(is_separator).unwrap_or((text, ""));
        let opens_with_name = !rest.is_empty() && first_part.ends_with(char::is_uppercase);
        let ends_in_name =
            matches!(rest.len(), 1 | 2) && rest.bytes().all(|byte| byte.is_ascii_uppercase());
        if text.starts_with(|c: char| c.is_ascii_digit()) && !opens_with_name && !ends_in_name {
            return Self::of_number(text);
        }
        if has_serial_number(text) {
            Some(Self::Coded)
        } else {
            text.contains(is_separator).then_some(Self::Slug)
        }
    }

    fn of_number(text: &str) -> Option<Self> {
        let is_number = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit());
        if is_number(text) {
            Some(Self::Number)
        } else {
            text.split('.').all(is_number).then_some(Self::Dotted)
        }
    }
}

pub fn is_coded(text: &str) -> bool {
    IdShape::of(text) == Some(IdShape::Coded)
}

/// Whether letters stand for the number of `id`, as in `FR-NNN` and `REQ-UVW-XYZ`.
pub fn has_blank_number(id: &str) -> bool {
    let is_run_of = |part: &str, letter| part.len() > 1 && part.chars().all(|c| c == letter);
    id.rsplit_once(is_separator)
        .is_some_and(|(_, last)| last == "XYZ" || is_run_of(last, 'X') || is_run_of(last, 'N'))
}

/// Whether a word has a number as `FR-8`, `R1`, `F-M001` and `REQ-3-login` do, and as names such as
/// `get_ipv4` and `v0.1` do not.
fn has_serial_number(word: &str) -> bool {
    let word = word.split('(').next().unwrap_or(word);
    let parts: Vec<&str> = word
        .trim_end_matches(is_invisible)
        .split(|c| is_separator(c) || c == ' ')
        .collect();
    let is_number = |part: &&str| letters_before_number(part) == Some("");
    let is_lettered = |part: &&str| {
        letters_before_number(part).is_some_and(|letters| {
            let lower_case = letters.chars().filter(|c| c.is_lowercase()).count();
            lower_case == 0 || (lower_case <= 3 && (parts.len() == 1 || lower_case < letters.len()))
        })
    };
    let is_version = family(word) == "v" && word.contains('.');
    let opens_in_capitals = !parts[0].contains(char::is_lowercase);
    !is_version
        && (parts.last().is_some_and(is_lettered)
            || (opens_in_capitals
                && (parts.iter().any(is_number) || is_lettered(&parts[0]) && !word.contains('_'))))
}

/// `A` of `A1`, and nothing of `008a`. `None` if `part` does not end in a number.
fn letters_before_number(part: &str) -> Option<&str> {
    let part = part
        .strip_suffix(|c: char| c.is_ascii_lowercase())
        .unwrap_or(part);
    let letters = part.trim_end_matches(|c: char| c.is_ascii_digit());
    (letters.len() < part.len()).then_some(letters)
}

fn is_separator(c: char) -> bool {
    is_hyphen(c) || matches!(c, '_' | '.')
}

/// Chinese, Japanese and Thai put no spaces between words.
fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{e00}'..='\u{e7f}' | '\u{3040}'..='\u{9fff}')
}

/// The letters and digits that open `text`, with the separators between them.
pub fn leading_word(text: &str) -> &str {
    let prefix = unspaced_prefix(text);
    let mut end = 0;
    let mut last = ' ';
    for (offset, c) in text.char_indices() {
        let is_letter = c.is_alphanumeric() && (offset < prefix || !is_unspaced(c));
        // An en dash after a number parts an id from its text.
        let is_dash = c == '–' && last.is_ascii_digit();
        if is_letter || (is_invisible(c) && end > 0) {
            end = offset + c.len_utf8();
        } else if end == 0 || !is_separator(c) || is_dash || (c == '.' && last == '.') {
            break;
        }
        last = c;
    }
    let (word, rest) = text.split_at(end);
    match rest.strip_prefix(' ') {
        // "FR 1" is one id.
        Some(number)
            if number.starts_with(|c: char| c.is_ascii_digit()) && is_bare_prefix(word) =>
        {
            &text[..end + " ".len() + leading_word(number).len()]
        }
        _ if word.ends_with(|c: char| c.is_ascii_digit()) => &text[..end + clause_length(rest)],
        _ => word,
    }
}

/// The length of `需求` in `需求-1`, and otherwise zero.
fn unspaced_prefix(text: &str) -> usize {
    const LONGEST: usize = 4;
    let prefix = text.chars().take(LONGEST).take_while(|&c| is_unspaced(c));
    let length = prefix.map(char::len_utf8).sum();
    let after_hyphen = text[length..].strip_prefix(is_hyphen);
    let has_number =
        after_hyphen.is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    if has_number { length } else { 0 }
}

/// The length of the `(a)` of `FR-1(a)`, and otherwise zero.
fn clause_length(rest: &str) -> usize {
    match rest.as_bytes() {
        [b'(', b'a'..=b'z', b')', ..] => "(a)".len(),
        _ => 0,
    }
}

fn is_bare_prefix(word: &str) -> bool {
    word.bytes().all(|byte| byte.is_ascii_uppercase()) && hints::has_requirement_prefix(word)
}

/// Whether a cell could be an id. There a word and a number will do too, as in "Rule 1.2".
pub fn could_be_id(cell: &str) -> bool {
    let number = cell
        .split_once(' ')
        .and_then(|(_, number)| IdShape::of(number));
    IdShape::of(cell).is_some() || matches!(number, Some(IdShape::Number | IdShape::Dotted))
}

/// Each word of `text` that is shaped like `FR-1`, with its offset.
pub fn coded_words(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut end = 0;
    let words = std::iter::from_fn(move || {
        let start = end + text[end..].find(|c: char| c.is_alphanumeric() && !is_unspaced(c))?;
        let word = leading_word(&text[start..]);
        end = start + word.len();
        Some((start, word))
    });
    words.filter(|(_, word)| is_coded(word))
}

/// What an id shares with the others of its series: `FR` for `FR-UI-8`, and `3.2` for `3.2.1`.
pub fn family(id: &str) -> &str {
    if id.starts_with(char::is_alphabetic) {
        return id.split(|c: char| !c.is_alphabetic()).next().unwrap_or(id);
    }
    id.rsplit_once('.').map_or("", |(parent, _)| parent)
}

/// The family with the separator after it, which tells `STM-1` from `STM32`.
pub fn series_key(id: &str) -> &str {
    let family = family(id);
    let separator = id[family.len()..]
        .chars()
        .next()
        .filter(|&c| !c.is_alphanumeric());
    &id[..family.len() + separator.map_or(0, char::len_utf8)]
}

/// The ids that `id` is numbered below: `FR` and `FR-1` for `FR-1.2`.
pub fn outer_ids(id: &str) -> impl Iterator<Item = &str> {
    let ends = id.match_indices(is_separator).map(|(end, _)| end);
    ends.take_while(|&end| end <= LONGEST_ID)
        .map(|end| &id[..end])
}

/// The last run of digits in `id`.
pub fn last_number(id: &str) -> &str {
    let mut runs = id.rsplit(|c: char| !c.is_ascii_digit());
    runs.find(|run| !run.is_empty()).unwrap_or_default()
}

/// In a script without spaces, each character counts.
pub fn word_count(text: &str) -> usize {
    if text.is_ascii() {
        let words = text.as_bytes().split(|&byte| byte == b' ');
        return words
            .filter(|word| word.iter().any(u8::is_ascii_alphabetic))
            .count();
    }
    let spaced = text
        .split(' ')
        .filter(|word| word.contains(|c: char| c.is_alphabetic() && !is_unspaced(c)));
    spaced.count() + text.chars().filter(|&c| is_unspaced(c)).count()
}

/// Whether `text` is a sentence with a keyword, and not a mere rating such as "Must have".
pub fn states_rule(text: &str) -> bool {
    text.split(' ').nth(2).is_some() && Level::has_keyword(text)
}

/// The stems of a text's words, to compare it with another.
pub struct Stems(FxHashSet<String>);

impl Stems {
    pub fn of(text: &str) -> Self {
        let mut stems = FxHashSet::default();
        for word in crate::catalogue::mint::significant_words(text) {
            if word.contains(is_unspaced) {
                let characters: Vec<char> = word.chars().collect();
                stems.extend(characters.windows(2).map(String::from_iter));
            } else {
                stems.insert(word.chars().take(STEM_LETTERS).collect());
            }
        }
        Self(stems)
    }

    /// Whether `other` has most of these, and every number among them.
    pub fn are_mostly_in(&self, other: &Self) -> bool {
        let new: Vec<&String> = self.0.difference(&other.0).collect();
        let is_number = |stem: &&String| stem.starts_with(|c: char| c.is_ascii_digit());
        new.is_empty() || (new.len() * 2 < self.0.len() && !new.iter().any(is_number))
    }

    pub fn are_all_in(&self, other: &Self) -> bool {
        self.0.is_subset(&other.0)
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// Whether the two share more than a third of the fewer.
    pub fn overlap(&self, other: &Self) -> bool {
        let fewer = self.count().min(other.count());
        fewer == 0 || self.0.intersection(&other.0).count() * 3 > fewer
    }

    /// Whether either is mostly in the other.
    pub fn resemble(&self, other: &Self) -> bool {
        self.are_mostly_in(other) || other.are_mostly_in(self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ids_are_told_by_their_shape() {
        for id in [
            "FR-UI-008a",
            "R1",
            "SRS_dns_30_051",
            "ФТ-1",
            "5G-WAN.1",
            "1-F",
            "需求-1",
            "FR-1(a)",
            "FR\u{2011}2",
        ] {
            assert!(is_coded(id), "{id}");
        }
        assert_eq!(IdShape::of("3.2.1"), Some(IdShape::Dotted));
        for name in ["rq_dot", "get_ipv4", "ros2_kit", "v0.1.0"] {
            assert_eq!(IdShape::of(name), Some(IdShape::Slug), "{name}");
        }
        for text in ["", "Ping", "FR-1, FR-2", "2030-01-15", "a/b1", "FR-1."] {
            assert_eq!(IdShape::of(text), None, "{text}");
        }
    }

    #[test]
    fn a_word_ends_before_its_punctuation() {
        assert_eq!(leading_word("R-001. Text"), "R-001");
        assert_eq!(leading_word("FR-1ログイン"), "FR-1");
        assert_eq!(leading_word("FR-1–Login"), "FR-1");
        let found: Vec<_> = coded_words("see FR-1, (R2)").collect();
        assert_eq!(found, [(4, "FR-1"), (11, "R2")]);
    }
}
