//! The ids that a specification gives its own sentences, as in "It MUST hum [LAMP-3.1.0-1]."

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Passage;
use super::sentences::without_code;

/// An id of words, such as `[tck-id-topic-length]`, counts only at the opening. Elsewhere it may be
/// the label of a link.
static IN_BRACKETS: LazyLock<Regex> =
    lazy_regex!(r"\[([A-Z][A-Za-z]*[-_][A-Za-z0-9._-]*[0-9][a-z]?)\]|^\[([a-z]+(?:-\w+){2,})\]");
/// A section's number and a serial number, which no reference to another document has.
static BY_SECTION: LazyLock<Regex> = lazy_regex!(r"-\d+(?:\.\d+)+-\d+$");
/// Documents are cited in brackets too, as in `[RFC-2119]`.
const PUBLISHERS: [&str; 16] = [
    "ANSI", "BCP", "CVE", "CWE", "ECMA", "FIPS", "I", "IEC", "IEEE", "ISO", "ITU", "NIST", "RFC",
    "SEP", "SP", "UTF",
];

/// Those of one page.
#[derive(Default)]
pub struct OwnIds(FxHashSet<String>);

impl OwnIds {
    /// An id is one of a series, and stands nowhere but at the start or end of a sentence.
    pub fn on(passages: &[Passage]) -> Self {
        let mut by_family = FxHashMap::<String, FxHashSet<String>>::default();
        for passage in passages.iter().filter(|it| it.text.contains('[')) {
            let prose = without_code(&passage.text);
            for found in IN_BRACKETS.captures_iter(&prose) {
                let (_, [id]) = found.extract();
                let family = id.split(['-', '_']).next().unwrap_or_default();
                if !PUBLISHERS.contains(&family) {
                    let ids = by_family.entry(family.to_owned()).or_default();
                    ids.insert(id.to_owned());
                }
            }
        }
        let is_series =
            |ids: &FxHashSet<String>| ids.len() > 1 || ids.iter().any(|id| BY_SECTION.is_match(id));
        Self(
            by_family
                .into_values()
                .filter(is_series)
                .flatten()
                .collect(),
        )
    }

    /// Each id that `text` has in brackets, with the bytes of those.
    fn all_in<'t>(&self, text: &'t str) -> Vec<(&'t str, Range<usize>)> {
        if self.0.is_empty() {
            return Vec::new();
        }
        let found = IN_BRACKETS.captures_iter(text);
        let found = found.filter_map(|it| Some((it.extract::<1>().1[0], it.get(0)?.range())));
        found.filter(|(id, _)| self.0.contains(*id)).collect()
    }

    /// Moves an id that follows its sentence's full stop in front of that, where it stays with the
    /// sentence. In a passage that opens with an id, each is that of the sentence after it.
    pub fn attach(&self, passage: &mut Passage) {
        let ids = self.all_in(&passage.text);
        if ids.first().is_none_or(|(_, first)| first.start == 0) {
            return;
        }
        let mut text = passage.text.clone();
        for (_, range) in ids.into_iter().rev() {
            let before = passage.text[..range.start].trim_end();
            if let Some(sentence) = before.strip_suffix('.') {
                let end = range.end + usize::from(passage.text[range.end..].starts_with('.'));
                text.replace_range(sentence.len()..end, &format!(" {}.", &passage.text[range]));
            }
        }
        passage.text = text;
    }

    /// The id that opens or closes `sentence`, and the sentence without it. After "see" or "in", an
    /// id is another sentence's.
    pub fn take(&self, sentence: &str) -> (Option<String>, String) {
        static CITING: LazyLock<Regex> = lazy_regex!(r"(?i)\b(?:see|in|of|per|to|with|by|and|or)$");
        for (id, range) in self.all_in(sentence) {
            let (before, after) = (sentence[..range.start].trim_end(), &sentence[range.end..]);
            if before.is_empty() {
                return (Some(id.into()), after.trim_start_matches([' ', ':']).into());
            }
            if (after.trim_end_matches('.').is_empty() || after.starts_with(':'))
                && !CITING.is_match(before)
            {
                return (Some(id.into()), format!("{before}{after}"));
            }
        }
        (None, sentence.to_owned())
    }
}
