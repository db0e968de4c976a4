//! Where a reader puts what it finds. Blocks go to the visitor, or into the body of the directive
//! that is open.

use std::ops::Range;

use super::directives::{Field, option};
use super::line::{Line, extent};
use super::rows::{Row, WIDEST_PADDING};
use super::spans::{self, Dialect, Substitutions};
use super::{Block, Directive, Inline, InlineBuilder, Nesting};
use crate::diagnostic::limits;
use crate::files::include::Includer;
use crate::model::one_line;

pub struct Sink<'a> {
    pub text: &'a str,
    visit: &'a mut dyn FnMut(Block),
    pub dialect: Dialect,
    /// For the next paragraph.
    pub nesting: Nesting,
    inline: InlineBuilder,
    substitutions: Substitutions,
    /// They wait for the outermost to close, because it comes first.
    directives: Vec<Directive>,
    /// Indices into `directives`.
    open: Vec<usize>,
    depth: usize,
    /// What opens the files that `text` includes, and the path of its own.
    pub includer: Option<(&'a Includer<'a>, &'a str)>,
}

impl<'a> Sink<'a> {
    pub fn new(text: &'a str, dialect: Dialect, visit: &'a mut dyn FnMut(Block)) -> Self {
        Self {
            text,
            visit,
            dialect,
            nesting: Nesting::default(),
            inline: InlineBuilder::default(),
            substitutions: Substitutions::default(),
            directives: Vec::new(),
            open: Vec::new(),
            depth: 0,
            includer: None,
        }
    }

    /// Whether `lines` may be read as blocks, after which `leave` must be called. What is nested
    /// too deeply is handed on unread.
    pub fn enter(&mut self, lines: &[Line]) -> bool {
        if self.depth < limits::NESTING {
            self.depth += 1;
            return true;
        }
        self.emit(Block::Verbatim(extent(lines)));
        false
    }

    pub fn leave(&mut self) {
        self.depth -= 1;
    }

    pub fn emit(&mut self, block: Block) {
        let Some(&open) = self.open.last() else {
            return (self.visit)(block);
        };
        let text = match block {
            Block::Heading(_, inline) | Block::Paragraph(_, inline) => inline.text.clone(),
            Block::TableHead(cells) | Block::TableRow(cells, _) => {
                let texts: Vec<&str> = cells.iter().map(|cell| cell.text.as_str()).collect();
                texts.join(" | ")
            }
            Block::Fenced(range) => one_line(without_fences(&self.text[range])),
            Block::Verbatim(range) if self.text[range.clone()].starts_with("<!--") => return,
            Block::Verbatim(range) => one_line(&self.text[range]),
            Block::Directive(_) => return,
            Block::Include(..) => return (self.visit)(block),
        };
        if !text.is_empty() {
            self.directives[open].body.push(text);
        }
    }

    /// `block` is `content` with whatever marks it as code.
    pub fn code(&mut self, block: &[Line], content: &[Line]) {
        self.emit(match self.open.last() {
            Some(_) => Block::Verbatim(extent(content)),
            None => Block::Fenced(extent(block)),
        });
    }

    /// Takes note of the file that a directive of Sphinx reads its content from, if that is no code.
    pub fn note_include(&mut self, name: &str, argument: Line, options: &[Field]) {
        let is_code = ["literal", "code"]
            .iter()
            .any(|it| option(options, it).is_some());
        let path = match name {
            // A name in angle brackets is one of docutils' own lists of characters.
            "include" if !is_code && !argument.text.starts_with('<') => Some(&argument),
            "csv-table" => option(options, "file").and_then(<[Line]>::first),
            _ => None,
        };
        if let Some(path) = path.filter(|path| !path.is_blank()) {
            self.include(path);
        }
    }

    /// An attribute that opens the `path` is filled in.
    pub fn include(&mut self, path: &Line) {
        let target = self.substitutions.in_path(path.text);
        self.emit(Block::Include(&target, path.range()));
    }

    pub fn heading(&mut self, level: usize, title: Line, range: Range<usize>) {
        let mut inline = self.build(&[title]);
        inline.set_range(range);
        inline.lend(|title| self.emit(Block::Heading(level.min(6), title)));
        self.inline = inline;
    }

    /// From here on, `name` stands for the text of `lines`.
    pub fn define(&mut self, name: &str, lines: &[Line]) {
        let text = self.inline_of(lines).text;
        self.substitutions.define(name, text);
    }

    /// From here on, the names that the file at `target` defines stand for their texts too. `read`
    /// reads that file, whose blocks are dropped.
    pub fn define_included(&mut self, target: &str, read: fn(&mut Sink)) {
        let Some((includer, path)) = self.includer.filter(|_| self.depth < limits::NESTING) else {
            return;
        };
        let target = self.substitutions.in_path(target);
        let Some(source) = includer.open(path, &target) else {
            return;
        };
        let mut drop_block = |_: Block| {};
        let mut inner = Sink::new(&source.text, self.dialect, &mut drop_block);
        inner.includer = Some((includer, &source.path));
        inner.depth = self.depth + 1;
        inner.substitutions = std::mem::take(&mut self.substitutions);
        read(&mut inner);
        self.substitutions = inner.substitutions;
    }

    /// Like `define_included`, for the names of the document that includes this one.
    pub fn define_inherited(&mut self, read: fn(&mut Sink)) {
        if let Some(outer) = self
            .includer
            .and_then(|(includer, _)| includer.outer.as_deref())
        {
            self.define_included(outer, read);
        }
    }

    /// The next paragraph opens as a defined term does.
    pub fn mark(&mut self) {
        self.inline.start_marked();
    }

    /// The next paragraph opens with `term` and a colon.
    pub fn label(&mut self, term: Line) {
        self.push_spans(&[term]);
        self.inline.push(": ", term.end()..term.end());
    }

    pub fn paragraph(&mut self, lines: &[Line]) {
        let mut inline = self.build(lines);
        if inline.is_empty() {
            inline.discard();
        } else {
            let nesting = self.nesting;
            self.continue_at(nesting.list_depth);
            inline.lend(|paragraph| self.emit(Block::Paragraph(nesting, paragraph)));
        }
        self.inline = inline;
    }

    pub fn start_item(&mut self, list_depth: usize, number: Option<u64>) {
        self.nesting = Nesting {
            list_depth,
            opens_item: true,
            number,
        };
    }

    pub fn continue_at(&mut self, list_depth: usize) {
        self.nesting = Nesting {
            list_depth,
            ..Nesting::default()
        };
    }

    pub fn table(&mut self, rows: &[Row]) {
        let mut read_cell = |cell: &Vec<Line>| (!cell.is_empty()).then(|| self.inline_of(cell));
        let rows = rows
            .iter()
            .map(|row| row.iter().map(&mut read_cell).collect())
            .collect();
        self.finished_table(rows);
    }

    /// The first row is the head. `None` is a cell that is not written, such as one under a span.
    pub fn finished_table(&mut self, rows: Vec<Vec<Option<Inline>>>) {
        let width = rows.first().map_or(0, Vec::len).min(WIDEST_PADDING);
        for (index, mut row) in rows.into_iter().enumerate() {
            let ranges = || row.iter().flatten().map(|cell| &cell.range);
            let end = ranges().map(|range| range.end).max().unwrap_or(0);
            let start = ranges().map(|range| range.start).min().unwrap_or(end);
            row.resize(row.len().max(width), None);
            let empty = || Inline::plain("", start..start, start..start);
            let cells: Vec<Inline> = row
                .into_iter()
                .map(|cell| cell.unwrap_or_else(empty))
                .collect();
            self.emit(match index {
                0 => Block::TableHead(&cells),
                _ => Block::TableRow(&cells, start..end),
            });
        }
    }

    /// Until `close_directive`, blocks go into its body.
    pub fn open_directive(
        &mut self,
        name: &str,
        title: &[Line],
        options: &[Field],
        range: Range<usize>,
    ) {
        let title = match title {
            [] => Inline::plain("", range.start..range.start, range.start..range.start),
            _ => self.inline_of(title),
        };
        // The value of an option is not markup: an id may well have underscores around it.
        let dialect = std::mem::replace(&mut self.dialect, Dialect::Plain);
        let options = options
            .iter()
            .map(|option| (option.name.text.to_owned(), self.inline_of(&option.value)))
            .collect();
        self.dialect = dialect;
        self.open.push(self.directives.len());
        self.directives.push(Directive {
            name: name.to_owned(),
            title,
            options,
            body: Vec::new(),
            range,
        });
    }

    pub fn close_directive(&mut self) {
        self.open.pop();
        if self.open.is_empty() {
            for directive in self.directives.drain(..) {
                (self.visit)(Block::Directive(&directive));
            }
        }
    }

    fn push_spans(&mut self, lines: &[Line]) {
        spans::push(
            &mut self.inline,
            self.text,
            lines,
            self.dialect,
            &self.substitutions,
        );
    }

    /// Takes the builder out of `self`, so that it can lend its text while `self` is in use.
    fn build(&mut self, lines: &[Line]) -> InlineBuilder {
        self.push_spans(lines);
        std::mem::take(&mut self.inline)
    }

    fn inline_of(&mut self, lines: &[Line]) -> Inline {
        self.push_spans(lines);
        self.inline.set_range(extent(lines));
        let mut owned = Inline::default();
        self.inline.lend(|inline| owned = inline.clone());
        owned
    }
}

fn without_fences(code: &str) -> &str {
    let content = code.split_once('\n').map_or("", |(_, content)| content);
    content.trim_end().trim_end_matches(['`', '~'])
}
