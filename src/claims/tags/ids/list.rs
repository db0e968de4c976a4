//! Reads the list of ids that opens a text, such as `FR-1, FR-2 (locks) and FR-4/5`.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::IdIndex;
use crate::catalogue::shape::{IdShape, is_coded, last_number, leading_word};
use crate::diagnostic::Spanned;
use crate::files::boundary;

/// The most ids that a range may stand for.
const LONGEST_RANGE: u64 = 100;
/// An id that is longer than this is not looked for.
const LONGEST_ID: usize = 300;

/// What may stand between a marker and its first id.
static OPENING: LazyLock<Regex> = lazy_regex!(r#"^[\s:=(\[{<"'`*_\#@§-]*"#);

static SEPARATOR: LazyLock<Regex> = lazy_regex!(
    r#"(?x)
    ^ [\]}>"'`*]*
    (?: \s* \( [^()]{0,200} \) )?                                   # a remark
    (?: (?<range> \s* (?: \.\.\.? | … ) \s* | [-–] | \s+ (?: through | thru | to ) \s+ )
      | \s* (?<comma> (?: , \s* )? and \s | [,;&+|，、] | (?<slash> / ) ) \s*
      | \s+
      | \[ )
    [\[{<"'`*\#@]*"#
);

#[derive(Debug, Default)]
pub struct IdList {
    /// With their bytes in the file. One that is written short is given in full.
    pub ids: Vec<Spanned<String>>,
    /// The ranges that stand for their ends alone, since the catalogue has gaps between those.
    pub loose_ranges: Vec<Range<usize>>,
    /// The offset in the file after the last id.
    pub end: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Separator {
    Range,
    Slash,
    Comma,
    Space,
}

impl IdList {
    /// `start` is the offset of `text` in its file.
    pub fn read(text: &str, start: usize, index: &IdIndex) -> Self {
        let mut list = Self {
            end: start,
            ..Self::default()
        };
        let mut at = OPENING.find(text).map_or(0, |opening| opening.end());
        let mut separator = Separator::Comma;
        while let Some(word) = id_opening(&text[at..], index) {
            let range = start + at..start + at + word.len();
            if !list.add(Spanned::new(word, range.clone()), separator, index) {
                break;
            }
            list.end = range.end;
            at += word.len();
            let Some((next, length)) = separator_opening(&text[at..]) else {
                break;
            };
            (separator, at) = (next, at + length);
        }
        list
    }

    /// Says whether the `word` belongs to the list.
    fn add(&mut self, word: Spanned<&str>, separator: Separator, index: &IdIndex) -> bool {
        let Some(previous) = self.ids.last().cloned() else {
            self.ids.push(word.map(str::to_owned));
            return true;
        };
        let id = match separator {
            _ if index.knows(&word) => None,
            Separator::Range | Separator::Slash => in_full(&word, &previous),
            // The `2` of `FR-1, 2 retries` is no id.
            Separator::Comma => in_full(&word, &previous).filter(|_| word.starts_with('0')),
            Separator::Space => None,
        };
        let id = word.map(|word| id.unwrap_or_else(|| word.to_owned()));
        let is_alike = IdShape::of(&id) == IdShape::of(&previous);
        let belongs = match separator {
            Separator::Space => is_coded(&id) || is_alike && index.knows(&id),
            _ => is_coded(&id) || is_alike || index.knows(&id),
        };
        if belongs {
            if separator == Separator::Range {
                self.add_between(&previous, &id, index);
            }
            self.ids.push(id);
        }
        belongs
    }

    /// A range with a gap would also claim the requirement that is later put in the gap.
    fn add_between(&mut self, first: &Spanned<String>, last: &Spanned<String>, index: &IdIndex) {
        let (Some(from), Some(to)) = (first.range(), last.range()) else {
            return;
        };
        let range = from.start..to.end;
        match between(first, last).filter(|ids| ids.iter().all(|id| index.knows(id))) {
            Some(ids) => self
                .ids
                .extend(ids.into_iter().map(|id| Spanned::new(id, range.clone()))),
            None => self.loose_ranges.push(range),
        }
    }

    /// Gives each id the bytes of `span`, for a list that was read from a copy of the file's text.
    pub fn move_to(&mut self, span: &Range<usize>) {
        for id in &mut self.ids {
            *id = Spanned::new(std::mem::take(&mut id.value), span.clone());
        }
        self.loose_ranges.fill(span.clone());
        self.end = span.end;
    }

    pub fn append(&mut self, mut other: Self) {
        if !other.ids.is_empty() {
            self.end = other.end;
        }
        self.ids.append(&mut other.ids);
        self.loose_ranges.append(&mut other.loose_ranges);
    }
}

/// The id, known or not, that opens `text`.
fn id_opening<'t>(text: &'t str, index: &IdIndex) -> Option<&'t str> {
    let text = &text[..boundary::floor(text, LONGEST_ID)];
    let word = leading_word(text);
    if word.is_empty() {
        return None;
    }
    let unbroken = text.split(|c: char| c.is_whitespace() || ",;\"'`()[]{}<>*".contains(c));
    let unbroken = without_closers(unbroken.into_iter().next().unwrap_or(word));
    // A title may serve as an id, and an id may have a prefix or other punctuation in it.
    let mut longer = [without_closers(text), unbroken].into_iter();
    if let Some(id) = longer.find(|id| id.len() > word.len() && index.knows(id)) {
        return Some(id);
    }
    if text[word.len()..].starts_with('~') {
        return Some(unbroken);
    }
    if index.knows(word) {
        return Some(word);
    }
    if let Some(first) = first_of_range(word, index) {
        return Some(first);
    }
    // What follows the prefix of an unknown document must not be read as an id of its own.
    if text[word.len()..].starts_with('/') && unbroken.rsplit('/').next().is_some_and(is_coded) {
        return Some(unbroken);
    }
    (IdShape::of(word).is_some() || index.split_lead(word).is_some()).then_some(word)
}

fn without_closers(text: &str) -> &str {
    text.trim_end_matches(|c: char| !c.is_alphanumeric())
}

/// The `1.1` of `1.1-1.4`, or the `FR-001` of `FR-001-004`.
fn first_of_range<'t>(word: &'t str, index: &IdIndex) -> Option<&'t str> {
    word.match_indices('-').find_map(|(hyphen, _)| {
        let (first, last) = (&word[..hyphen], &word[hyphen + 1..]);
        let last = in_full(last, first).unwrap_or_else(|| last.to_owned());
        let is_range = index.knows(first) && index.knows(&last) && between(first, &last).is_some();
        is_range.then_some(first)
    })
}

fn separator_opening(text: &str) -> Option<(Separator, usize)> {
    // Most lists have one id, which ends its line or its string.
    if text.is_empty() {
        return None;
    }
    let found = SEPARATOR.captures(text)?;
    let named = [
        ("range", Separator::Range),
        ("slash", Separator::Slash),
        ("comma", Separator::Comma),
    ];
    let separator = named
        .into_iter()
        .find(|(name, _)| found.name(name).is_some());
    let separator = separator.map_or(Separator::Space, |(_, separator)| separator);
    Some((separator, found.get(0)?.end()))
}

/// `FR-` and `002`, of `FR-002`.
fn split_number(id: &str) -> Option<(&str, &str)> {
    let number = last_number(id);
    Some((id.strip_suffix(number)?, number)).filter(|_| !number.is_empty())
}

/// `FR-005`, for `005` after `FR-002`.
fn in_full(short: &str, previous: &str) -> Option<String> {
    let (stem, number) = split_number(previous)?;
    let is_padded_alike = short.len() == number.len() || !number.starts_with('0');
    (IdShape::of(short) == Some(IdShape::Number) && is_padded_alike)
        .then(|| format!("{stem}{short}"))
}

/// The ids after `first` and before `last`. `None` if those are not of one series.
fn between(first: &str, last: &str) -> Option<Vec<String>> {
    let ((stem, from), (last_stem, to)) = (split_number(first)?, split_number(last)?);
    let width = from.len();
    let (from, to): (u64, u64) = (from.parse().ok()?, to.parse().ok()?);
    let spell = |number: u64| format!("{stem}{number:0width$}");
    (stem == last_stem && from < to && to - from <= LONGEST_RANGE)
        .then(|| (from + 1..to).map(spell).collect())
}

#[cfg(test)]
mod tests {
    use super::super::index::tests::with_index;
    use super::*;

    const CODED: [&str; 5] = ["FR-001", "FR-002", "FR-003", "FR-010", "a/SEC-1"];

    fn read(ids: &[&str], text: &str) -> String {
        let list = with_index(ids, |index| IdList::read(text, 0, index));
        let ids: Vec<&str> = list.ids.iter().map(|id| id.as_str()).collect();
        ids.join(" ") + &" …".repeat(list.loose_ranges.len())
    }

    #[test]
    fn a_list_ends_at_the_first_word_that_is_no_id() {
        for (text, ids) in [
            (": FR-001, FR-002 and FR-003.", "FR-001 FR-002 FR-003"),
            ("FR-001 (locks), **FR-002**", "FR-001 FR-002"),
            ("[FR-001][FR-002], a/SEC-1", "FR-001 FR-002 a/SEC-1"),
            ("FR-001: unlike FR-002", "FR-001"),
            ("FR-001 (see FR-002)", "FR-001"),
            ("FR-001, 2 retries", "FR-001"),
            ("(FR-001, scope=function)", "FR-001"),
            ("that FR-001 holds", ""),
        ] {
            assert_eq!(read(&CODED, text), ids, "{text}");
        }
    }

    #[test]
    fn an_unknown_id_is_kept_whole() {
        for id in [
            "FR-0012",
            "NFR-001",
            "9C-FR-001",
            "FR-001.2",
            "b/FR-001",
            "FR-001~2",
        ] {
            assert_eq!(read(&CODED, id), id);
        }
    }

    #[test]
    fn short_forms_and_ranges_are_written_out() {
        for text in [
            "FR-001/002/003",
            "FR-001 through FR-003",
            "FR-001..003",
            "FR-001-003",
        ] {
            assert_eq!(read(&CODED, text), "FR-001 FR-002 FR-003", "{text}");
        }
        assert_eq!(read(&CODED, "FR-002..FR-010"), "FR-002 FR-010 …");
        assert_eq!(read(&["1.1", "1.2", "1.3"], "1.1-1.3"), "1.1 1.2 1.3");
    }

    #[test]
    fn a_number_or_a_title_can_be_an_id() {
        assert_eq!(read(&["1.1", "1.2", "3"], "1.1, 1.2 3 times"), "1.1 1.2");
        assert_eq!(read(&["User login"], ": User login."), "User login");
    }
}
