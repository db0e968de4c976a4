//! Finds the ids in Markdown that stand where a definition would, however they are marked up.
//! `catalogue::unread` warns about those that turn out not to be defined.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use crate::catalogue::MarkerSyntax;
use crate::catalogue::unread::{self, Candidate};
use crate::files::{Source, line_start};
use crate::model::Level;

/// A line with more ids than this is a list of citations.
const IDS_PER_LINE: usize = 8;

/// What a word processor may put in place of `-`: a hyphen, a non-breaking hyphen and an en dash.
const TYPOGRAPHIC_HYPHENS: [char; 3] = ['‐', '‑', '–'];

/// An id such as `FR-UI-012a`, with any kind of hyphen.
static CODED_ID: LazyLock<Regex> = lazy_regex!(
    r"(?x)
    (?-u:\b)
    [A-Z][A-Za-z0-9]*                       # FR
    (?: [-_.‐‑–] [A-Z][A-Za-z0-9]* )*       # -UI
    [-_.‐‑–]? [0-9]+ (?: [-_.][0-9]+ )*     # -012
    [a-z]?                                  # a
    (?-u:\b)"
);

/// Markup whose lower-case letters are not words of a sentence: `<td>`, `[x]`, `:star:` and `~~old~~`.
static MARKUP: LazyLock<Regex> = lazy_regex!(r"<[^>]*>|\[[^\]]*\]|:[a-z_]+:|~~.*?~~");

#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    /// An id counts anywhere in a heading.
    Heading,
    /// An id counts only before the words of a line or a cell.
    Body,
}

pub fn candidates(
    source: &Source,
    block: Range<usize>,
    place: Place,
    marker: MarkerSyntax,
) -> Vec<Candidate> {
    let mut candidates = Vec::new();
    // A paragraph's range starts at its text, after any markup that opens the line.
    let mut start = line_start(&source.text, block.start);
    for line in source.text[start..block.end].split_inclusive('\n') {
        let first = Occurrence::find(line, 0, marker);
        let occurrences =
            std::iter::successors(first, |last| Occurrence::find(line, last.range.end, marker));
        for occurrence in occurrences.take(IDS_PER_LINE) {
            if occurrence.looks_like_definition(line, place) {
                candidates.push(occurrence.candidate(source, start));
            }
        }
        start += line.len();
    }
    candidates
}

/// A coded id or a marker in a line.
struct Occurrence<'a> {
    id: &'a str,
    marker_prefix: Option<&'a str>,
    range: Range<usize>,
}

impl<'a> Occurrence<'a> {
    /// The first in `line` at or after the byte `from`.
    fn find(line: &'a str, from: usize, marker: MarkerSyntax) -> Option<Self> {
        let coded = CODED_ID.find_at(line, from).map(|id| Self {
            id: id.as_str(),
            marker_prefix: None,
            range: id.range(),
        });
        let marked = (marker.find)(line, from).map(|marker| Self {
            id: marker.id,
            marker_prefix: Some(marker.prefix),
            range: marker.range,
        });
        let both = coded.into_iter().chain(marked);
        both.min_by_key(|occurrence| occurrence.range.start)
    }

    fn looks_like_definition(&self, line: &str, place: Place) -> bool {
        let before = &line[..self.range.start];
        let after = line[self.range.end..].trim_start_matches(['*', '_', ']', ' ']);
        let is_struck = before.matches("~~").count() % 2 == 1;
        let is_cited_in_code = before.ends_with('`') && !after.starts_with("`:");
        if is_struck || is_cited_in_code {
            return false;
        }
        if place == Place::Heading {
            return true;
        }
        (self.marker_prefix.is_some() || reads_as_definition(after)) && !has_words(before)
    }

    fn candidate(&self, source: &Source, line_start: usize) -> Candidate {
        let id = self.id.replace(TYPOGRAPHIC_HYPHENS, "-");
        let shape = match self.marker_prefix {
            Some(prefix) => prefix.to_owned(),
            None => unread::shape(&id),
        };
        let span = source.span(line_start + self.range.start..line_start + self.range.end);
        Candidate { id, shape, span }
    }
}

/// Whether what comes after an id is a colon, the end of its cell, or a new sentence with a keyword.
fn reads_as_definition(after: &str) -> bool {
    after.starts_with([':', '|', '<'])
        || (!after.starts_with(char::is_lowercase) && Level::has_keyword(after))
}

/// Whether words of a sentence come before an id, in its own cell if the line has cells.
fn has_words(before: &str) -> bool {
    let in_cell = before.rsplit('|').next().unwrap_or(before);
    MARKUP.replace_all(in_cell, "").contains(char::is_lowercase)
}
