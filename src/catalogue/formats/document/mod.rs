//! Requirements in a document of any markup. Each block goes to the reader of tables or of prose.

mod attribute;
mod criteria;
mod definitions;
mod lost_rows;
mod named_heading;
pub mod needs;
mod opening;
mod outline;
mod prose;
mod tables;
#[cfg(test)]
mod tests;

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use crate::catalogue::shape::{is_coded, leading_word};
use crate::catalogue::table::Line;
use crate::catalogue::{Mapper, Record};
use crate::diagnostic::Result;
use crate::files::include::{Include, Includer};
use crate::files::markup::{Block, Inline, Nesting};
use crate::files::{Source, asciidoc, line_start, rst};
use prose::Prose;
use tables::Tables;

pub fn read_rst(source: &Source, mapper: &mut Mapper) -> Result<()> {
    let tree = mapper.context.tree;
    let mut document = Document::new(source, mapper);
    rst::read_in(&Includer::new(tree, source), source, |block| {
        document.read(block)
    });
    document.finish();
    Ok(())
}

pub fn read_asciidoc(source: &Source, mapper: &mut Mapper) -> Result<()> {
    let tree = mapper.context.tree;
    let mut document = Document::new(source, mapper);
    asciidoc::read_in(&Includer::new(tree, source), source, |block| {
        if let Block::TableHead(cells) | Block::TableRow(cells, _) = &block {
            cells
                .iter()
                .for_each(|cell| document.prose.cite_nested_table(cell));
        }
        let anchor = match &block {
            Block::Heading(_, inline) | Block::Paragraph(_, inline) => anchor_above(source, inline),
            _ => None,
        };
        match (anchor, block) {
            (Some(id), Block::Paragraph(nesting, paragraph)) => {
                document.tables.end(&mut document.prose, document.mapper);
                document.prose.read_anchored(id, nesting, paragraph);
            }
            (Some(id), heading) => {
                document.read(heading);
                document.prose.identify_section("", &id);
            }
            (None, block) => document.read(block),
        }
    });
    document.finish();
    Ok(())
}

/// The id of `[[REQ-1]]` or `[#REQ-1]` on the line above a block, unless the block has an id itself.
fn anchor_above(source: &Source, block: &Inline) -> Option<Inline> {
    let text = &source.text;
    let end = line_start(text, block.range.start).checked_sub(1)?;
    let start = line_start(text, end);
    let line = &text[start..end];
    let id = leading_word(line.strip_prefix("[[").or(line.strip_prefix("[#"))?);
    let range = start + "[[".len()..start + "[[".len() + id.len();
    let has_own_id = opening::Opening::parse(&block.text).is_some_and(|it| is_coded(it.id));
    let is_id = is_coded(id)
        && id.starts_with(char::is_uppercase)
        && !has_own_id
        && !block.text.contains(id);
    is_id.then(|| Inline::plain(id, range.clone(), range))
}

/// The id and the sentence of a line such as `<!-- REQ-1 --> It locks.`
fn hidden_id(source: &Source, line: Range<usize>) -> Option<(Inline, Inline)> {
    static LINE: LazyLock<Regex> = lazy_regex!(r"^\s*<!--\s*(\S+?)\s*-->[ \t]*([^\s<].*?)\s*$");
    let parts = LINE.captures(&source.text[line.clone()])?;
    let inline = |group: usize| {
        let part = parts.get(group)?;
        let range = line.start + part.start()..line.start + part.end();
        Some(Inline::plain(part.as_str(), range.clone(), range))
    };
    inline(1).filter(|id| is_coded(&id.text)).zip(inline(2))
}

pub struct Document<'a, 'm> {
    source: &'a Source,
    mapper: &'a mut Mapper<'m>,
    prose: Prose<'a>,
    tables: Tables<'a>,
}

impl<'a, 'm: 'a> Document<'a, 'm> {
    pub fn new(source: &'a Source, mapper: &'a mut Mapper<'m>) -> Self {
        Self {
            source,
            prose: Prose::new(source, mapper.context),
            tables: Tables::new(source),
            mapper,
        }
    }

    /// For Markdown, where a slip makes a row prose or cuts it short.
    pub fn with_pipe_tables(mut self) -> Self {
        self.tables.has_pipes = true;
        self
    }

    /// Makes the whole document the text of `record`.
    pub fn define_whole(&mut self, record: Record, is_declared: bool) {
        self.prose.define_whole(record, is_declared);
    }

    pub fn read(&mut self, block: Block) {
        if !matches!(block, Block::TableRow(..) | Block::Include(..)) {
            self.tables.end(&mut self.prose, self.mapper);
        }
        match block {
            Block::Heading(level, title) => {
                self.tables.forget();
                self.prose.read_heading(level, title);
            }
            Block::Paragraph(nesting, paragraph) => {
                self.report_lost_row(paragraph.range.clone());
                self.prose.read_paragraph(nesting, paragraph);
            }
            Block::TableHead(cells) => self.tables.start(self.head(cells)),
            Block::TableRow(cells, range) => {
                self.tables
                    .read_row(cells, range, &mut self.prose, self.mapper);
            }
            // What is in a comment is hidden on purpose.
            Block::Verbatim(range) if self.is_comment(range.clone()) => {
                if let Some((id, sentence)) = hidden_id(self.source, range) {
                    self.prose.read_anchored(id, Nesting::default(), &sentence);
                }
            }
            Block::Verbatim(range) => {
                self.report_lost_row(range.clone());
                self.prose.read_verbatim(range);
            }
            Block::Fenced(range) => self.prose.read_code(range),
            Block::Include(target, range) => self.mapper.catalogue.includes.push(Include {
                target: target.to_owned(),
                span: self.source.span(range),
            }),
            Block::Directive(directive) => {
                self.prose.note_directive();
                let area = self.prose.section().area;
                let record = needs::record(self.source, directive, area);
                self.mapper.add_declared(record);
            }
        }
    }

    pub fn finish(mut self) {
        self.tables.end(&mut self.prose, self.mapper);
        self.prose.finish(self.mapper);
    }

    fn head(&self, cells: &[Inline]) -> Line {
        let start = cells.first().map_or(0, |cell| cell.range.start);
        let end = cells.last().map_or(0, |cell| cell.range.end);
        Line {
            cells: cells.to_vec(),
            span: self.source.span(start..end.max(start)),
        }
    }

    fn is_comment(&self, range: Range<usize>) -> bool {
        self.source.text[range].trim_start().starts_with("<!--")
    }

    fn report_lost_row(&mut self, range: Range<usize>) {
        if self.tables.has_pipes {
            let error =
                lost_rows::check(self.source, range, self.tables.last(), self.mapper.context);
            self.mapper.catalogue.slips.extend(error);
        }
    }
}
