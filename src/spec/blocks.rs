//! The passages of a page in Markdown, MDX, reStructuredText or AsciiDoc.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::passage::{Passage, Section, TRAIL_LENGTH};
use super::prose::{Prose, Syntax};
use super::sentences::{ends_at_keyword, is_normative, starts_with_keyword};
use crate::files::include::Includer;
use crate::files::markdown::{self, anchor};
use crate::files::markup::{Block, Inline, Nesting};
use crate::files::{Source, asciidoc, paths, rst};
use crate::model::one_line;

/// A heading of this level or above starts a chapter. Level 1 is often only the page's title.
const CHAPTER_LEVEL: usize = 2;

/// A table is nested like a list, so that it belongs to the paragraph that introduces it.
const TABLE_DEPTH: usize = 1;

pub fn of_markdown(source: &Source) -> Vec<Passage> {
    let syntax = match &*paths::extension(&source.path) {
        "mdx" => Syntax::Mdx,
        _ => Syntax::Markdown,
    };
    let prose = Prose::new(&source.text, syntax);
    let mut reader = Reader::new(&prose.text, anchor);
    markdown::read_with_definitions(&prose.text, |block| reader.read_block(block));
    for passage in &mut reader.passages {
        passage.range = prose.range_in_file(&passage.range);
    }
    reader.passages
}

pub fn of_rst(includer: &Includer, source: &Source) -> Vec<Passage> {
    let mut reader = Reader::new(&source.text, |title| words_joined(title, "-"));
    rst::read_in(includer, source, |block| reader.read_block(block));
    reader.passages
}

pub fn of_asciidoc(includer: &Includer, source: &Source) -> Vec<Passage> {
    let mut reader = Reader::new(&source.text, |title| {
        format!("_{}", words_joined(title, "_"))
    });
    asciidoc::read_in(includer, source, |block| reader.read_block(block));
    reader.passages
}

/// Docutils and Asciidoctor each make an anchor so, with a `separator` of their own.
fn words_joined(title: &str, separator: &str) -> String {
    let words = title.split(|c: char| !c.is_alphanumeric());
    let words = words.filter(|word| !word.is_empty());
    Vec::from_iter(words).join(separator).to_lowercase()
}

/// The words of some Markdown, as its passages would have them.
pub fn plain_text(markdown: &str) -> String {
    of_markdown(&Source::new("quote.md", markdown))
        .iter()
        .map(Passage::with_marker)
        .collect::<Vec<_>>()
        .join(" ")
}

struct Reader<'a> {
    text: &'a str,
    anchor_of: fn(&str) -> String,
    /// The level and title of each heading that the reader is under.
    headings: Vec<(usize, String)>,
    passages: Vec<Passage>,
    section: Arc<Section>,
    /// The header of the table that is being read.
    column_names: Vec<String>,
    /// How many headings have asked for each anchor.
    anchor_counts: FxHashMap<String, usize>,
}

impl<'a> Reader<'a> {
    fn new(text: &'a str, anchor_of: fn(&str) -> String) -> Self {
        Self {
            text,
            anchor_of,
            headings: Vec::new(),
            passages: Vec::new(),
            section: Arc::default(),
            column_names: Vec::new(),
            anchor_counts: FxHashMap::default(),
        }
    }

    fn read_block(&mut self, block: Block) {
        match block {
            Block::Directive(directive) => {
                for text in &directive.body {
                    self.passages.push(self.passage(text, &directive.range));
                }
            }
            Block::Heading(level, inline) => self.read_heading(level, inline),
            Block::Paragraph(nesting, inline) => self.passages.push(Passage {
                marker: list_marker(nesting),
                depth: nesting.list_depth,
                ..self.passage(&inline.text, &inline.range)
            }),
            // A table may have no header, in the formats that allow it.
            Block::TableHead(cells) if cells.iter().any(is_rule) => self.read_table_row(cells),
            Block::TableHead(cells) => self.read_table_head(cells),
            Block::TableRow(cells, _) => self.read_table_row(cells),
            Block::Include(..) => {}
            Block::Fenced(range) => self.read_code(&range),
            Block::Verbatim(range) if self.text[range.clone()].trim_start().starts_with('<') => {}
            Block::Verbatim(range) => self.read_code(&range),
        }
    }

    /// Code ends the passage above it, so that a list after the code does not belong to that. After
    /// "Servers MUST:", though, only the list can say what.
    fn read_code(&mut self, range: &Range<usize>) {
        let Some(above) = self.passages.last().filter(|it| !ends_at_keyword(&it.text)) else {
            return;
        };
        let is_fence = |line: &&str| {
            ["```", "~~~", "---", "..."]
                .iter()
                .any(|it| line.trim_start().starts_with(it))
        };
        let lines = self.text[range.clone()].lines().filter(|it| !is_fence(it));
        self.passages.push(Passage {
            depth: above.depth,
            code: Some(one_line(&Vec::from_iter(lines).join(" "))),
            ..self.passage("", range)
        });
    }

    fn passage(&self, text: &str, range: &Range<usize>) -> Passage {
        Passage {
            text: text.to_owned(),
            range: range.clone(),
            section: self.section.clone(),
            ..Passage::default()
        }
    }

    fn read_heading(&mut self, level: usize, heading: &Inline) {
        let (title, anchor) = title_and_anchor(&heading.text, self.anchor_of);
        let chapter = if level <= CHAPTER_LEVEL {
            title.to_owned()
        } else {
            self.section.chapter.clone()
        };
        self.headings.retain(|(outer, _)| *outer < level);
        // In a page that has several headings of the first level, those are chapters.
        let is_page_title = level == 1 && !self.passages.iter().any(|it| it.is_heading);
        self.headings
            .extend((!is_page_title).then(|| (level, title.to_owned())));
        let nearest = &self.headings[self.headings.len().saturating_sub(TRAIL_LENGTH)..];
        self.section = Arc::new(Section {
            level,
            trail: nearest.iter().map(|(_, title)| title.clone()).collect(),
            title: title.to_owned(),
            anchor: self.unique_anchor(anchor),
            chapter,
        });
        self.passages.push(Passage {
            is_heading: true,
            ..self.passage(&heading.text, &heading.range)
        });
    }

    /// Numbers repeated anchors as GitHub does: `errors`, `errors-1`, `errors-2`.
    fn unique_anchor(&mut self, anchor: String) -> String {
        let count = self.anchor_counts.entry(anchor.clone()).or_default();
        *count += 1;
        match *count - 1 {
            0 => anchor,
            repeats => format!("{anchor}-{repeats}"),
        }
    }

    fn read_table_head(&mut self, cells: &[Inline]) {
        self.column_names = cells.iter().map(|cell| cell.text.clone()).collect();
        for cell in cells {
            self.push_cell(&cell.text, cell, Some(""));
        }
    }

    fn read_table_row(&mut self, cells: &[Inline]) {
        let Some((first, rest)) = cells.split_first() else {
            return;
        };
        // A cell such as "MUST" or "MAY be empty" means nothing without the rest of its row.
        if rest.iter().any(|cell| starts_with_keyword(&cell.text)) {
            let text = format!("{}: {}", first.text, self.named_cells(rest));
            self.push_cell(&text, first, None);
            return;
        }
        self.push_cell(&first.text, first, None);
        let is_label = !first.text.is_empty() && !is_normative(&first.text);
        for cell in rest {
            self.push_cell(&cell.text, cell, is_label.then_some(&first.text));
        }
    }

    /// The cells after a row's first as one sentence, such as "Client: MUST; Server: MAY".
    fn named_cells(&self, cells: &[Inline]) -> String {
        let mut named = Vec::new();
        for (name, cell) in self.column_names.iter().skip(1).zip(cells) {
            if !cell.text.is_empty() {
                let clauses = cell.text.trim_end_matches('.').replace(". ", "; ");
                named.push(format!("{name}: {clauses}"));
            }
        }
        named.join("; ")
    }

    fn push_cell(&mut self, text: &str, cell: &Inline, row_label: Option<&str>) {
        self.passages.push(Passage {
            depth: TABLE_DEPTH,
            is_cell: true,
            row_label: row_label.map(str::to_owned),
            ..self.passage(text, &cell.range)
        });
    }
}

/// A column may be named "MUST", but not by a whole sentence.
fn is_rule(cell: &Inline) -> bool {
    cell.text.ends_with('.') && is_normative(&cell.text) && !starts_with_keyword(&cell.text)
}

/// A heading may name its own anchor, as in `Errors {#error-codes}`.
fn title_and_anchor(heading: &str, anchor_of: fn(&str) -> String) -> (&str, String) {
    let explicit = heading
        .strip_suffix('}')
        .and_then(|heading| heading.rsplit_once("{#"));
    match explicit {
        Some((title, anchor)) => (title.trim(), anchor.to_owned()),
        None => (heading, anchor_of(heading)),
    }
}

fn list_marker(nesting: Nesting) -> Option<String> {
    if !nesting.opens_item {
        return None;
    }
    Some(match nesting.number {
        Some(number) => format!("{number}."),
        None => "-".to_owned(),
    })
}

#[cfg(test)]
mod tests {
    use super::{Source, of_markdown as passages, plain_text};
    use crate::spec::passage;

    fn describe(text: &str) -> Vec<String> {
        passage::describe(&passages(&Source::new("page.md", text)))
    }

    #[test]
    fn headings_give_anchors_and_chapters() {
        let text = "## Error Codes\n### Retry {#again}\n## Error Codes\n";
        let sections: Vec<String> = passages(&Source::new("page.md", text))
            .iter()
            .map(|passage| &passage.section)
            .map(|section| {
                format!(
                    "{} > {} #{}",
                    section.chapter, section.title, section.anchor
                )
            })
            .collect();
        assert_eq!(
            sections,
            [
                "Error Codes > Error Codes #error-codes",
                "Error Codes > Retry #again",
                "Error Codes > Error Codes #error-codes-1",
            ]
        );
    }

    #[test]
    fn lists_keep_their_nesting_and_code_blocks_are_dropped() {
        assert_eq!(
            describe("# A\nIt **MUST**\nwait:\n\n3. one\n   - two\n\n   more\n\n```\nMUST\n```\n"),
            [
                "a: A",
                "a: It MUST wait:",
                "a:   3. one",
                "a:     - two",
                "a:   more",
            ]
        );
    }

    #[test]
    fn a_cell_gets_its_label_or_its_whole_row() {
        let table = "| Case | Client |\n|---|---|\n| Late | It MUST stop. |\n| Early | MAY wait. Or not. |\n";
        assert_eq!(
            describe(table),
            [
                ":   [] Case",
                ":   [] Client",
                ":   Late",
                ":   [Late] It MUST stop.",
                ":   Early: Client: MAY wait; Or not",
            ]
        );
    }

    #[test]
    fn plain_text_keeps_markers_and_drops_link_targets() {
        assert_eq!(
            plain_text("1. See [this](x).\n2. *Stop*"),
            "1. See this. 2. Stop"
        );
    }
}
