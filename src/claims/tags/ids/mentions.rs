//! Finds ids anywhere in a title, a comment or a function's name.

use std::ops::Range;

use super::parts::parts;
use super::{IdIndex, IdList};
use crate::catalogue::shape::{IdShape, family, last_number, leading_word};
use crate::diagnostic::Spanned;
use crate::files::boundary;

/// A name that is longer than this is data.
const LONGEST_NAME: usize = 300;

/// One id, or a list of them.
pub struct Mention {
    /// Its offset in the file.
    pub start: usize,
    pub list: IdList,
    /// It can hardly be anything but an id. `S3`, `1.2` and `log-in` often are something else.
    pub is_telling: bool,
}

impl Mention {
    /// The mentions of known ids, and of those that resemble them. `start` is the offset of `text`
    /// in its file.
    pub fn all_in(text: &str, start: usize, index: &IdIndex) -> Vec<Self> {
        let mut mentions = Vec::new();
        let mut at = 0;
        while let Some(skipped) = text[at..].find(char::is_alphanumeric) {
            at += skipped;
            let word = leading_word(&text[at..]);
            let first_length = text[at..].chars().next().map_or(1, char::len_utf8);
            let found = mentions_in_word(text, at..at + word.len(), start, index);
            let list_end = found.last().map_or(0, |last| last.list.end - start);
            at = list_end.max(at + word.len().max(first_length));
            mentions.extend(found);
        }
        mentions
    }
}

fn mentions_in_word(text: &str, word: Range<usize>, start: usize, index: &IdIndex) -> Vec<Mention> {
    let (before, spelling) = (&text[..word.start], &text[word.clone()]);
    let is_prefix = text[word.end..].starts_with(['/', '~']);
    if !is_prefix && spelling.chars().all(char::is_alphabetic) || spelling.len() > LONGEST_NAME {
        return Vec::new();
    }
    let list = IdList::read(&text[word.start..], start + word.start, index);
    let first = list.ids.first().map_or("", |id| id.as_str());
    let is_known = index.knows(first);
    if !is_known {
        let inside = mentions_in_name(spelling, start + word.start, index);
        if !inside.is_empty() || !index.resembles(first) {
            return inside;
        }
    }
    let is_telling = match IdShape::of(first) {
        Some(IdShape::Number | IdShape::Dotted) => follows_word_for_requirement(before),
        Some(IdShape::Coded) if has_telling_code(first) => true,
        None if first.contains(['/', '~']) => true,
        _ => is_set_off(before, &text[list.end - start..]),
    };
    vec![Mention {
        start: start + word.start,
        list,
        is_telling,
    }]
}

/// The ids among the parts of a name such as `test_fr_001_locks`.
fn mentions_in_name(name: &str, start: usize, index: &IdIndex) -> Vec<Mention> {
    let parts = parts(name);
    let mut mentions = Vec::new();
    let mut first = 0;
    while first < parts.len() {
        let Some((id, count)) = id_at(name, &parts[first..], index) else {
            first += 1;
            continue;
        };
        let range = start + parts[first].start..start + parts[first + count - 1].end;
        let before = &name[..parts[first].start];
        let opens_name = first == 0 || first == 1 && is_word_for_test(before);
        // A bare number is only found after "req".
        let is_number = id.starts_with(char::is_numeric);
        mentions.push(Mention {
            start: range.start,
            is_telling: opens_name
                || is_number
                || family(&id).len() != 1
                || last_number(&id).starts_with('0'),
            list: IdList {
                end: range.end,
                ids: vec![Spanned::new(id, range)],
                loose_ranges: Vec::new(),
            },
        });
        first += count;
    }
    mentions
}

/// The longest id that the `parts` of `name` open with, and how many of them it takes.
fn id_at(name: &str, parts: &[Range<usize>], index: &IdIndex) -> Option<(String, usize)> {
    let (start, before) = (parts[0].start, &name[..parts[0].start]);
    let is_number = |part: &&Range<usize>| name[part.start..].starts_with(char::is_numeric);
    let number_count = parts.iter().take_while(is_number).count();
    if number_count > 0 {
        let id = name[start..parts[number_count - 1].end].replace('_', ".");
        return (follows_word_for_requirement(before) && index.knows(&id))
            .then_some((id, number_count));
    }
    // The `FR-1` of `8A-FR-1` is another id.
    if before.ends_with('-') && !is_word_for_test(before) {
        return None;
    }
    let spelt = |count: usize| &name[start..parts[count - 1].end];
    let mut counts = (2..=parts.len().min(index.most_parts)).rev();
    if let Some(count) = counts.find(|&count| index.knows_code(spelt(count))) {
        let is_whole = !goes_on(spelt(count), &name[parts[count - 1].end..], index);
        let count = parts.len().min(count + usize::from(!is_whole));
        return Some((spelt(count).to_owned(), count));
    }
    let family = &name[parts[0].clone()];
    let is_unknown_id = family.len() > 1
        && index.is_family(family)
        && parts.get(1).is_some_and(|part| is_number(&part));
    is_unknown_id.then(|| (spelt(2).to_owned(), 2))
}

/// Whether `rest` makes a longer id of `id`, as `a`, `.2` and `-AC1` do.
fn goes_on(id: &str, rest: &str, index: &IdIndex) -> bool {
    let mut chars = rest.chars();
    match (chars.next(), chars.next()) {
        (Some('-' | '.'), Some(next)) => !next.is_lowercase(),
        // Tests are often numbered, as `test_fr_1_2` may be.
        (Some('_'), Some(next)) => next.is_numeric() && index.is_subdivided(id),
        (Some(letter), next) => letter.is_lowercase() && !next.is_some_and(char::is_lowercase),
        (None, _) => false,
    }
}

/// `FR-1`, `R-1` and `RF01` have, and `S3` has not.
fn has_telling_code(id: &str) -> bool {
    family(id).len() != 1 || id.contains('-') || last_number(id).starts_with('0')
}

/// Whether an id is in brackets, or opens a title with a colon or a dash after it.
fn is_set_off(before: &str, after: &str) -> bool {
    let is_in_brackets = before.ends_with(['[', '(']) && after.starts_with([']', ')']);
    let heads_title =
        after.starts_with(':') || after.starts_with(" - ") || after.starts_with(" — ");
    is_in_brackets || before.trim_start().is_empty() && heads_title
}

fn is_word_for_test(text: &str) -> bool {
    let word = text.trim_end_matches(['-', '_']);
    word.eq_ignore_ascii_case("test") || word.eq_ignore_ascii_case("tests")
}

/// Whether `before` ends in "Req" or "requirements", but not in "request".
fn follows_word_for_requirement(before: &str) -> bool {
    let recent = &before[boundary::ceil(before, before.len().saturating_sub(32))..];
    parts(recent).pop().is_some_and(|last| {
        let word = recent[last].to_lowercase();
        matches!(word.trim_end_matches('s'), "req" | "requirement")
    })
}

#[cfg(test)]
mod tests {
    use super::super::index::tests::with_index;
    use super::*;

    /// The known ids that `text` plainly names.
    fn telling(text: &str) -> String {
        let ids = ["1.2", "FR-1", "FR-1.1", "FR-12", "SRS-012", "S3", "log-in"];
        with_index(&ids, |index| {
            let mentions = Mention::all_in(text, 0, index).into_iter();
            let written = mentions
                .filter(|it| it.is_telling)
                .flat_map(|it| it.list.ids);
            let found = written.filter_map(|id| index.resolve(&id, None).ok());
            found.map(|it| it.id.as_str()).collect::<Vec<_>>().join(" ")
        })
    }

    #[test]
    fn an_id_is_found_however_a_name_spells_it() {
        for (text, ids) in [
            ("test_srs_012_locks", "SRS-012"),
            ("TestFR12Locks", "FR-12"),
            ("test_fr_12_404", "FR-12"),
            ("locks (FR-1, FR-12)", "FR-1 FR-12"),
            ("FR-1-locks", "FR-1"),
            ("test_req_1_2_locks", "1.2"),
            ("locks (Requirement 1.2)", "1.2"),
            ("test_s3_locks", "S3"),
            ("[log-in] locks", "log-in"),
        ] {
            assert_eq!(telling(text), ids, "{text}");
        }
    }

    #[test]
    fn part_of_another_id_or_an_ordinary_word_is_no_id() {
        for text in [
            "NFR-1 FR-123 9C-FR-1 FR-1.2 FR-1a FR-1-AC2",
            "test_nfr_1 test_fr_1_2 test_fr_1a",
            "waits 1.2 s after request 1.2",
            "uploads to S3 after log-in",
            "test_uploads_to_s3",
            "test_log_in",
        ] {
            assert_eq!(telling(text), "", "{text}");
        }
    }
}
