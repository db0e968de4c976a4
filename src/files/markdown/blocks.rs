//! Turns the parser's nested events into a flat stream of blocks.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use crate::files::markup::{Block, Inline, InlineBuilder, Nesting};

const OPTIONS: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_TASKLISTS);

/// Calls `visit` with each block of `text`, in order. Front matter is skipped.
pub fn read(text: &str, visit: impl FnMut(Block)) {
    read_part(text, front_matter(text).len()..text.len(), visit);
}

/// Reads `part` of `text` as a document of its own. Ranges still count from the start of `text`.
pub fn read_part(text: &str, part: Range<usize>, visit: impl FnMut(Block)) {
    read_with(OPTIONS, text, part, visit);
}

/// Like `read`, where a line that opens with a colon defines the term above it. The term is a list
/// item, and its definition is nested in that, as in reStructuredText.
pub fn read_with_definitions(text: &str, visit: impl FnMut(Block)) {
    let options = OPTIONS | Options::ENABLE_DEFINITION_LIST;
    read_with(options, text, front_matter(text).len()..text.len(), visit);
}

fn read_with(options: Options, text: &str, part: Range<usize>, visit: impl FnMut(Block)) {
    let offset = part.start;
    let mut reader = Reader::new(visit);
    for (event, range) in Parser::new_ext(&text[part], options).into_offset_iter() {
        reader.read_event(event, range.start + offset..range.end + offset);
    }
}

pub(super) fn events(text: &str) -> impl Iterator<Item = (Event<'_>, Range<usize>)> {
    Parser::new_ext(text, OPTIONS).into_offset_iter()
}

/// The YAML or TOML between the fences at the very top, fences included.
pub fn front_matter(text: &str) -> &str {
    let length = front_matter_length(text, "---").or_else(|| front_matter_length(text, "+++"));
    &text[..length.unwrap_or(0)]
}

fn front_matter_length(text: &str, fence: &str) -> Option<usize> {
    let rest = text
        .strip_prefix(fence)?
        .trim_start_matches([' ', '\t'])
        .strip_prefix('\n')?;
    let closing_fence = format!("\n{fence}");
    let after = &rest[rest.find(&closing_fence)? + closing_fence.len()..];
    // A document may also open with a horizontal rule, and then a heading or a table.
    let opens_with_key = rest.lines().next()?.contains([':', '=']) && !rest.starts_with(['#', '|']);
    opens_with_key.then_some(text.len() - after.len())
}

pub(super) struct Reader<V> {
    visit: V,
    inline: InlineBuilder,
    /// The finished cells of the row that is being read.
    cells: Vec<Inline>,
    /// For each open list, the number of its next item. `None` for a list with bullets.
    lists: Vec<Option<u64>>,
    /// For the next paragraph.
    nesting: Nesting,
    /// How many code blocks and images are open. Their text is not part of the prose.
    hidden_depth: usize,
    /// The end of the last text, if that is a letter or a digit.
    word_end: Option<usize>,
    /// The end of an emphasis that opens inside a word. Its stars are text, as those of `2*3*4` are.
    product_end: Option<usize>,
}

impl<V: FnMut(Block)> Reader<V> {
    pub(super) fn new(visit: V) -> Self {
        Self {
            visit,
            inline: InlineBuilder::default(),
            cells: Vec::new(),
            lists: Vec::new(),
            nesting: Nesting::default(),
            hidden_depth: 0,
            word_end: None,
            product_end: None,
        }
    }

    pub(super) fn read_event(&mut self, event: Event, range: Range<usize>) {
        match event {
            Event::Start(tag) => self.start(tag, range),
            Event::End(tag) => self.end(tag, range),
            Event::Text(text) => self.push_text(&text, range),
            Event::Code(code) => {
                self.inline.start_marked();
                self.push_text(&in_backticks(&code), range);
            }
            Event::InlineHtml(html) if html.starts_with("<!--") => {}
            Event::InlineHtml(html) if is_layout_tag(&html) => self.push_text(" ", range),
            Event::InlineHtml(html) => self.push_text(&html, range),
            Event::SoftBreak | Event::HardBreak => self.push_text("\n", range),
            _ => {}
        }
    }

    fn push_text(&mut self, text: &str, range: Range<usize>) {
        self.word_end = text
            .ends_with(|c: char| c.is_ascii_alphanumeric())
            .then_some(range.end);
        if self.hidden_depth == 0 {
            self.inline.push(text, range);
        }
    }

    fn start(&mut self, tag: Tag, range: Range<usize>) {
        match tag {
            Tag::Emphasis if self.word_end == Some(range.start) => {
                self.product_end = Some(range.end);
                self.push_text("*", range.start..range.start + 1);
            }
            Tag::Emphasis | Tag::TableCell => {}
            Tag::Strong => self.inline.start_marked(),
            Tag::Link { dest_url, .. } => self.inline.start_link(&dest_url),
            Tag::Strikethrough => self.inline.start_strike(),
            Tag::Image { .. } => self.hidden_depth += 1,
            _ => self.start_block(tag, range),
        }
    }

    fn start_block(&mut self, tag: Tag, range: Range<usize>) {
        // The items of a tight list have no paragraph tags, so the next block ends their text.
        self.end_paragraph();
        match tag {
            Tag::List(first_number) => self.lists.push(first_number),
            Tag::DefinitionList | Tag::DefinitionListDefinition => self.lists.push(None),
            Tag::Item | Tag::DefinitionListTitle => self.start_item(),
            Tag::CodeBlock(kind) => {
                self.hidden_depth += 1;
                (self.visit)(match kind {
                    CodeBlockKind::Indented => Block::Verbatim(range),
                    CodeBlockKind::Fenced(_) => Block::Fenced(range),
                });
            }
            Tag::HtmlBlock => (self.visit)(Block::Verbatim(range)),
            _ => {}
        }
    }

    fn start_item(&mut self) {
        self.nesting.opens_item = true;
        self.nesting.number = None;
        if let Some(Some(next_number)) = self.lists.last_mut() {
            self.nesting.number = Some(*next_number);
            *next_number += 1;
        }
    }

    fn end(&mut self, tag: TagEnd, range: Range<usize>) {
        match tag {
            TagEnd::Paragraph | TagEnd::Item | TagEnd::DefinitionListTitle => self.end_paragraph(),
            TagEnd::Emphasis if self.product_end == Some(range.end) => {
                self.push_text("*", range.end - 1..range.end)
            }
            TagEnd::Strikethrough => self.inline.end_strike(),
            TagEnd::List(_) | TagEnd::DefinitionList | TagEnd::DefinitionListDefinition => {
                self.end_paragraph();
                self.lists.pop();
            }
            TagEnd::CodeBlock | TagEnd::Image => {
                self.hidden_depth = self.hidden_depth.saturating_sub(1);
            }
            TagEnd::Heading(level) => {
                self.inline.set_range(range);
                self.inline
                    .lend(|title| (self.visit)(Block::Heading(level as usize, title)));
            }
            TagEnd::TableCell => {
                self.inline.set_range(range);
                self.cells.push(self.inline.take());
            }
            TagEnd::TableHead => {
                (self.visit)(Block::TableHead(&self.cells));
                self.cells.clear();
            }
            TagEnd::TableRow => {
                (self.visit)(Block::TableRow(&self.cells, range));
                self.cells.clear();
            }
            _ => {}
        }
    }

    pub(super) fn end_paragraph(&mut self) {
        if self.inline.is_empty() {
            self.inline.discard();
            return;
        }
        let mut nesting = std::mem::take(&mut self.nesting);
        nesting.list_depth = self.lists.len();
        self.inline
            .lend(|paragraph| (self.visit)(Block::Paragraph(nesting, paragraph)));
    }
}

/// `code` as a code span, between more backticks than it has in a row itself.
fn in_backticks(code: &str) -> String {
    let longest_run = code.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    if longest_run == 0 {
        return format!("`{code}`");
    }
    let fence = "`".repeat(longest_run + 1);
    format!("{fence} {code} {fence}")
}

/// Line breaks and anchors. Any other tag in a requirement is likely a placeholder, such as
/// `<name>`, and stays as text.
fn is_layout_tag(html: &str) -> bool {
    let html = html.to_ascii_lowercase();
    ["<br>", "<br/", "<br ", "<a id", "<a name", "</a>"]
        .iter()
        .any(|tag| html.starts_with(tag))
}

#[cfg(test)]
mod tests {
    use super::{Block, Inline, front_matter, read};

    fn outline(text: &str) -> Vec<String> {
        let joined = |cells: &[Inline]| {
            let texts: Vec<&str> = cells.iter().map(|cell| cell.text.as_str()).collect();
            texts.join("|")
        };
        let mut lines = Vec::new();
        read(text, |block| {
            lines.push(match block {
                Block::Heading(level, title) => format!("h{level} {}", title.text),
                Block::Paragraph(nesting, inline) => {
                    format!(
                        "p{} {:?} {}",
                        nesting.list_depth, nesting.number, inline.text
                    )
                }
                Block::TableHead(cells) => format!("head {}", joined(cells)),
                Block::TableRow(cells, _) => format!("row {}", joined(cells)),
                Block::Include(target, _) => format!("include {target}"),
                Block::Fenced(range) => format!("fenced {}", &text[range]),
                Block::Verbatim(range) => format!("verbatim {}", &text[range]),
                Block::Directive(directive) => format!("directive {}", directive.name),
            });
        });
        lines
    }

    #[test]
    fn blocks_come_in_order_as_plain_text() {
        let text = "---\na: b\n---\n## *One*\n\n3. a<br>b ![c](d)\n   - `` e`f `` <g>\n1. ~~h~~ i\n\n\
                    | j | k |\n|-|-|\n| [l](m) |\n\n```\nn\n```\n\n<p>o</p>";
        assert_eq!(
            outline(text),
            [
                "h2 One",
                "p1 Some(3) a b",
                "p2 None `` e`f `` <g>",
                "p1 Some(4) i",
                "head j|k",
                "row l|",
                "fenced ```\nn\n```",
                "verbatim <p>o</p>",
            ]
        );
    }

    #[test]
    fn front_matter_opens_with_a_key() {
        assert_eq!(front_matter("+++\na = 1\n+++\nb"), "+++\na = 1\n+++");
        assert_eq!(front_matter("---\n# R-1: a\n---\n"), "");
        assert_eq!(front_matter("---\na: b\n"), "");
    }
}
