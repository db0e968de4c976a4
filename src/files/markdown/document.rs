//! Markdown with what documentation tools add to it.
//!
//! The parser knows none of the extensions, so each is cut out and a comment stands in for it. The
//! parser then says whether that place is in the prose or in an example.

use std::cell::RefCell;
use std::ops::Range;

use pulldown_cmark::{Event, Tag};

use super::blocks::{Reader, events, front_matter, read};
use super::extensions::{self, Extension, Kind};
use super::{html_table, myst};
use crate::files::markup::Block;
use crate::files::markup::line::{self, Line, dedent_by, extent};
use crate::files::markup::sink::Sink;
use crate::files::markup::spans::Dialect;

const TAB_WIDTH: usize = 4;
const STAND_IN: &str = "<!---->";

/// Like `read`, and also reads MyST directives, HTML tables, and the Markdown in an admonition of
/// MkDocs, a `<details>` or a `<div>`.
pub fn read_document(text: &str, mut visit: impl FnMut(Block)) {
    if !extensions::may_be_in(text) {
        return read(text, visit);
    }
    let lines = line::split(text, front_matter(text).len(), TAB_WIDTH);
    read_lines(&mut Sink::new(text, Dialect::Myst, &mut visit), &lines);
}

pub fn read_lines(sink: &mut Sink, lines: &[Line]) {
    if sink.enter(lines) {
        let prose = Prose::new(sink.text, lines);
        read_prose(sink, &prose);
        sink.leave();
    }
}

fn read_prose(sink: &mut Sink, prose: &Prose) {
    let sink = RefCell::new(sink);
    let mut reader = Reader::new(|block: Block| sink.borrow_mut().emit(block));
    for (event, range) in events(&prose.text) {
        match (&event, &prose.piece_at(range.start).extension) {
            (Event::Start(Tag::HtmlBlock), Some(_)) => reader.end_paragraph(),
            (Event::Html(html), Some(extension)) if html.contains(STAND_IN) => {
                read_extension(&mut sink.borrow_mut(), extension);
            }
            _ => reader.read_event(event, prose.locate(range)),
        }
    }
}

fn read_extension(sink: &mut Sink, extension: &Extension) {
    let lines = extension.lines;
    match extension.kind {
        Kind::Directive => myst::read(sink, lines),
        Kind::Table => html_table::read(sink, extent(lines)),
        Kind::Wrapper => {
            sink.emit(Block::Verbatim(lines[0].range()));
            if lines.len() > 1 {
                let first = lines[1..].iter().find(|line| !line.is_blank());
                read_lines(
                    sink,
                    &dedent_by(&lines[1..], first.map_or(0, |line| line.indent)),
                );
            }
        }
    }
}

/// The text that the parser gets, and the way back from it to the file.
struct Prose<'l, 'a> {
    file: &'a str,
    text: String,
    pieces: Vec<Piece<'l, 'a>>,
}

/// One line of the prose.
struct Piece<'l, 'a> {
    /// Where its indentation starts.
    line_start: usize,
    in_prose: Range<usize>,
    in_file: Range<usize>,
    extension: Option<Extension<'l, 'a>>,
}

impl<'l, 'a> Prose<'l, 'a> {
    fn new(file: &'a str, lines: &'l [Line<'a>]) -> Self {
        let (mut text, mut pieces) = (String::new(), Vec::new());
        let mut found = extensions::find(lines).into_iter().peekable();
        let mut index = 0;
        while let Some(line) = lines.get(index) {
            let extension = found.next_if(|extension| extension.lines[0].start == line.start);
            let length = extension
                .as_ref()
                .map_or(1, |extension| extension.lines.len());
            let line_start = text.len();
            text.extend(std::iter::repeat_n(' ', line.indent));
            text.push_str(if extension.is_some() {
                STAND_IN
            } else {
                line.text
            });
            let in_prose = line_start + line.indent..text.len();
            let in_file = extent(&lines[index..index + length]);
            pieces.push(Piece {
                line_start,
                in_prose,
                in_file,
                extension,
            });
            text.push('\n');
            index += length;
        }
        Self { file, text, pieces }
    }

    fn piece_at(&self, offset: usize) -> &Piece<'l, 'a> {
        &self.pieces[self
            .pieces
            .partition_point(|piece| piece.line_start <= offset)
            - 1]
    }

    fn locate(&self, range: Range<usize>) -> Range<usize> {
        let start = self.in_file(self.piece_at(range.start), range.start);
        let last = self.piece_at(range.end.saturating_sub(1).max(range.start));
        start..self.in_file(last, range.end)
    }

    fn in_file(&self, piece: &Piece, offset: usize) -> usize {
        let end = piece.in_file.end;
        if offset > piece.in_prose.end {
            self.file[end..].find('\n').map_or(end, |at| end + at + 1)
        } else if piece.extension.is_some() && offset > piece.in_prose.start {
            end
        } else {
            piece.in_file.start + offset.saturating_sub(piece.in_prose.start)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{read, read_document};
    use crate::files::markup::testing::{assert_survives_mutation, outline};

    const DIRECTIVES: &str = "# A\n\n````{req} The *first*\n:id: R_1\n\nIt **shall**.\n\n```{spec} Inner\n---\nid: \"S_1\"\n\
        links: >\n  R_1\n---\nÜ.\n```\n````\n\n:::{note}\n::: {test} T\n:id: T_1\n:::\n\n\
        ````md\n```{req} Example\n```\n````\n\n    ```{req} Indented\n    ```\n\n<!--\n```{req} Hidden\n```\n-->\n\n\
        - b\n  ```{eval-rst}\n  .. req:: Rst\n     :id: R_2\n  ```\n\n```{needtable}\n:id: x\n```\n\n```{r}\nx\n```\n";
    const HTML: &str = "<div>\n    <TABLE>\n<tr><th>ID<th>Text</tr>\n\n      <tr><td rowspan=\"2\"><b>R-1</b></td>\n\
        <td title='>'>a &lt; <code>b</code><br>é <!-- <td> --></td></tr>\n<tr><td>\n\n**c**\n\n</td></tr></table>\n</div>\n\n\
        !!! note \"Title\"\n\n    - d\n\n      e\n\n<details><summary>S</summary>\n- f\n</details>\n";

    fn blocks(text: &str) -> Vec<String> {
        outline(text, |text, visit| read_document(text, visit))
    }

    #[test]
    fn directives_are_read_but_not_in_examples() {
        let mut found = blocks(DIRECTIVES);
        found.retain(|block| !block.starts_with("code") && !block.starts_with("verbatim"));
        assert_eq!(
            found,
            [
                "h1 A",
                "req The first [id=R_1] It shall.",
                "spec Inner [id=S_1, links=R_1] Ü.",
                "test T [id=T_1] ",
                "p1* b",
                "req Rst [id=R_2] ",
            ]
        );
    }

    #[test]
    fn html_tables_and_wrapped_markdown_are_read() {
        let mut found = blocks(HTML);
        found.retain(|block| !block.starts_with("verbatim"));
        assert_eq!(
            found,
            [
                "head ID|Text",
                "row R-1|a < `b` é",
                "row |c",
                "p1* d",
                "p1 e",
                "p1* f"
            ]
        );
    }

    #[test]
    fn the_rest_of_the_document_is_read_as_ever() {
        let text =
            "::{\n\n1. a  \n\tb [c][d]\n\n> | e |\n> |-|\n> | f |\n\n```\n<table>\n```\n\n[d]: g\n";
        assert_eq!(blocks(text), outline(text, |text, visit| read(text, visit)));
    }

    #[test]
    fn damaged_documents_keep_their_ranges_valid() {
        assert_survives_mutation(&[DIRECTIVES, HTML], |text, visit| {
            read_document(text, visit)
        });
        blocks(&":::{note}\n".repeat(1000));
    }
}
