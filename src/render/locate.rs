//! Lines and columns, worked out only for the places that are shown.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::diagnostic::{Diagnostic, Span};
use crate::files::{Lines, Tree};

pub struct Locator<'a> {
    tree: Option<&'a Tree>,
    files: FxHashMap<Arc<str>, Option<(String, Lines)>>,
}

/// The first line of a place.
pub struct Spot<'a> {
    pub line: usize,
    pub text: &'a str,
    /// The bytes of `text` to underline.
    pub marked: Range<usize>,
}

impl Spot<'_> {
    pub fn column(&self) -> usize {
        self.text[..self.marked.start].chars().count() + 1
    }
}

impl<'a> Locator<'a> {
    pub fn new(tree: Option<&'a Tree>) -> Self {
        Self {
            tree,
            files: FxHashMap::default(),
        }
    }

    /// `path` from the top of the repository.
    pub fn in_repository(&self, path: &str) -> String {
        self.tree
            .map_or(path.to_owned(), |tree| tree.in_repository(path))
    }

    pub fn of(&mut self, diagnostic: &Diagnostic) -> Option<Spot<'_>> {
        self.spot(diagnostic.span.as_ref()?, diagnostic.focus.as_deref())
    }

    pub fn spot(&mut self, span: &Span, focus: Option<&str>) -> Option<Spot<'_>> {
        let read = || {
            let text = self.tree?.read_lossy(&span.path).ok()?.text;
            let lines = Lines::of(&text);
            Some((text, lines))
        };
        let (text, lines) = self
            .files
            .entry(span.path.clone())
            .or_insert_with(read)
            .as_ref()?;
        let boundary = |at: usize| {
            (0..=at.min(text.len()))
                .rfind(|&at| text.is_char_boundary(at))
                .unwrap_or(0)
        };
        let start = boundary(span.range().start);
        let whole = start..boundary(span.range().end).max(start);
        let focused = focus.and_then(|words| find(text, whole.clone(), words));
        let range = focused.or((!span.is_whole_file()).then_some(whole))?;
        let line = lines.number_at(range.start);
        let (from, to) = (
            lines.start_at(range.start),
            lines.end_at(range.start).unwrap_or(text.len()),
        );
        Some(Spot {
            line,
            text: &text[from..to],
            marked: range.start - from..range.end.min(to) - from,
        })
    }

    /// `path:line`.
    pub fn cite(&mut self, span: &Span, focus: Option<&str>) -> String {
        self.spot(span, focus)
            .map_or(span.path.to_string(), |spot| {
                format!("{}:{}", span.path, spot.line)
            })
    }
}

/// Where `words` stand in `range`: by choice on their own, and not in a comment of the config.
fn find(text: &str, range: Range<usize>, words: &str) -> Option<Range<usize>> {
    let is_word = |c: char| c.is_alphanumeric() || matches!(c, '-' | '_');
    let mut hits = text[range.clone()]
        .match_indices(words)
        .take(100)
        .map(|(at, _)| range.start + at..range.start + at + words.len());
    let first = hits.next().filter(|_| !words.is_empty())?;
    let stands_alone = |hit: &Range<usize>| {
        let line = text[range.start..hit.start]
            .rsplit('\n')
            .next()
            .unwrap_or_default();
        !line.ends_with(is_word) && !text[hit.end..].starts_with(is_word) && !line.starts_with('#')
    };
    std::iter::once(first.clone())
        .chain(hits)
        .find(stands_alone)
        .or(Some(first))
}
