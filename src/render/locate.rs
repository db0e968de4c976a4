//! Turns spans into lines and columns, in texts that the caller has read.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::diagnostic::{Diagnostic, Edit, SheetRow, Span};
use crate::files::Lines;
use crate::files::boundary;

/// The files that an output points into, by their paths from the project root. A span in any other
/// file is shown by its path alone.
#[derive(Default)]
pub struct Locator {
    files: FxHashMap<String, File>,
}

struct File {
    path_in_repository: String,
    /// `None` if the file could not be read.
    text: Option<Text>,
}

struct Text {
    content: String,
    lines: Lines,
}

/// The first line of a span.
pub struct SourceLine<'a> {
    /// Counted from 1.
    pub number: usize,
    pub text: &'a str,
    /// The bytes of `text` that the span takes up.
    pub marked: Range<usize>,
}

/// Both are counted from 1, and the column in characters.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

/// One edit of a fix, in lines and columns.
pub struct LocatedEdit<'a> {
    pub path: &'a str,
    pub start: Position,
    /// Just past the last character that is replaced.
    pub end: Position,
    pub text: &'a str,
}

impl SourceLine<'_> {
    /// Where the span starts.
    pub fn position(&self) -> Position {
        Position {
            line: self.number,
            column: self.text[..self.marked.start].chars().count() + 1,
        }
    }
}

impl Text {
    /// The nearest character boundary at or before `offset`. The file may have changed since the
    /// span was made, so no offset is trusted.
    fn boundary(&self, offset: usize) -> usize {
        boundary::floor(&self.content, offset)
    }

    fn clamp(&self, range: Range<usize>) -> Range<usize> {
        let start = self.boundary(range.start);
        start..self.boundary(range.end).max(start)
    }

    fn first_line(&self, range: Range<usize>) -> SourceLine<'_> {
        let Range { start, end } = self.clamp(range);
        let line_start = self.lines.start_at(start);
        let line_end = self.lines.end_at(start).unwrap_or(self.content.len());
        SourceLine {
            number: self.lines.number_at(start),
            text: &self.content[line_start..line_end],
            marked: start - line_start..end.min(line_end) - line_start,
        }
    }

    fn position(&self, offset: usize) -> Position {
        self.first_line(offset..offset).position()
    }
}

impl Locator {
    pub fn has_file(&self, path: &str) -> bool {
        self.files.contains_key(path)
    }

    pub fn add_file(&mut self, path: &str, path_in_repository: String, content: Option<String>) {
        let text = content.map(|content| Text {
            lines: Lines::of(&content),
            content,
        });
        let file = File {
            path_in_repository,
            text,
        };
        self.files.insert(path.to_owned(), file);
    }

    /// `path` from the top of the repository, as a forge names it.
    pub fn in_repository<'a>(&'a self, path: &'a str) -> &'a str {
        let file = self.files.get(path);
        file.map_or(path, |file| &file.path_in_repository)
    }

    fn text(&self, path: &str) -> Option<&Text> {
        self.files.get(path)?.text.as_ref()
    }

    /// `None` for the span of a whole file, and for a file that could not be read.
    pub fn line(&self, span: &Span) -> Option<SourceLine<'_>> {
        if span.is_whole_file() {
            return None;
        }
        Some(self.text(&span.path)?.first_line(span.range()))
    }

    pub fn line_number(&self, span: &Span) -> Option<usize> {
        self.line(span).map(|line| line.number)
    }

    /// `path:line`, the row of a workbook, or the path alone.
    pub fn cite(&self, span: &Span) -> String {
        if let Some(SheetRow { sheet, row }) = span.sheet_row() {
            return format!("{} (sheet {sheet}, row {row})", span.path);
        }
        match self.line_number(span) {
            Some(number) => format!("{}:{number}", span.path),
            None => span.path.to_string(),
        }
    }

    pub fn position_of(&self, diagnostic: &Diagnostic) -> Option<Position> {
        Some(self.line(diagnostic.span.as_ref()?)?.position())
    }

    /// Just past the last character of a diagnostic's span.
    pub fn end_of(&self, diagnostic: &Diagnostic) -> Option<Position> {
        let span = diagnostic.span.as_ref().filter(|it| !it.is_whole_file())?;
        let text = self.text(&span.path)?;
        Some(text.position(text.clamp(span.range()).end))
    }

    /// A diagnostic's fix. It is empty unless every edit can be located, because a part of a fix
    /// could do harm.
    pub fn fix_of<'a>(&self, diagnostic: &'a Diagnostic) -> Vec<LocatedEdit<'a>> {
        let edits = diagnostic.fix.iter().map(|edit| self.locate_edit(edit));
        edits.collect::<Option<_>>().unwrap_or_default()
    }

    fn locate_edit<'a>(&self, edit: &'a Edit) -> Option<LocatedEdit<'a>> {
        let text = self.text(&edit.span.path)?;
        let range = edit.span.range();
        Some(LocatedEdit {
            path: &edit.span.path,
            start: text.position(range.start),
            end: text.position(range.end),
            text: &edit.text,
        })
    }
}

/// The files that `diagnostics` point into, with repeats.
pub fn files_of<'a>(
    diagnostics: impl IntoIterator<Item = &'a Diagnostic>,
) -> impl Iterator<Item = &'a str> {
    diagnostics.into_iter().flat_map(|diagnostic| {
        let related = diagnostic.related.iter().map(|(span, _)| span);
        let edited = diagnostic.fix.iter().map(|edit| &edit.span);
        let spans = diagnostic.span.iter().chain(related).chain(edited);
        spans.map(|span| &*span.path)
    })
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;
    use crate::diagnostic::Code;

    fn span(range: Range<usize>) -> Span {
        Span::new(&"a.rs".into(), range)
    }

    /// Knows `a.rs`, in a project that is the folder `app` of its repository.
    pub fn locator() -> Locator {
        let mut locator = Locator::default();
        locator.add_file("a.rs", "app/a.rs".into(), Some("one\né pnig\nthree".into()));
        locator
    }

    /// Points at `pnig`, and has a fix that replaces it and the line break after it.
    pub fn diagnostic_with_fix() -> Diagnostic {
        Diagnostic::error(Code::UnknownId, "unknown id", "write `ping`")
            .at(&span(7..11))
            .with_fix(Edit::new(span(7..12), "ping "))
    }

    #[test]
    fn a_span_is_shown_by_its_first_line() {
        let locator = locator();
        let line = locator.line(&span(7..15)).unwrap();
        assert_eq!(&line.text[line.marked.clone()], "pnig");
        assert_eq!(line.position(), Position { line: 2, column: 3 });
    }

    #[test]
    fn a_span_that_does_not_fit_the_text_is_clamped() {
        assert_eq!(locator().line(&span(5..5)).unwrap().marked, 0..0);
        assert_eq!(locator().cite(&span(90..99)), "a.rs:3");
    }

    #[test]
    fn a_whole_or_unread_file_has_no_line() {
        assert_eq!(locator().cite(&Span::whole_file("a.rs")), "a.rs");
        assert_eq!(Locator::default().cite(&span(0..1)), "a.rs");
    }

    #[test]
    fn a_fix_is_located_whole_or_not_at_all() {
        let diagnostic = diagnostic_with_fix();
        assert_eq!(locator().fix_of(&diagnostic).len(), 1);
        let elsewhere = Edit::new(Span::new(&"unread.rs".into(), 0..1), "");
        assert_eq!(locator().fix_of(&diagnostic.with_fix(elsewhere)).len(), 0);
    }
}
