//! Markdown as a flat stream of blocks of plain text, for the readers of catalogues and specifications.

pub mod escape;

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use crate::files::paths;
use crate::model::one_line;

/// A run of text on one line, with emphasis, link targets and struck words dropped, and code kept in backticks.
#[derive(Clone, Debug, Default)]
pub struct Inline {
    pub text: String,
    pub range: Range<usize>,
    /// The target of the first link.
    pub link: Option<String>,
    /// It opens in bold, in code or with a link, as a defined term does.
    pub opens_marked: bool,
    pub opens_struck: bool,
    /// The words that are struck out, which `text` lacks.
    pub struck: String,
}

impl Inline {
    /// All of it is struck out, and not just an old wording.
    pub fn is_struck(&self) -> bool {
        self.opens_struck && !self.text.contains(char::is_alphanumeric)
    }
}

/// What a paragraph stands inside.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Nesting {
    pub list_depth: usize,
    pub opens_item: bool,
    /// The number that a reader sees before an item of an ordered list.
    pub number: Option<u64>,
}

pub enum Block<'a> {
    Heading(usize, &'a Inline),
    Paragraph(Nesting, &'a Inline),
    TableHead(&'a [Inline]),
    TableRow(&'a [Inline], Range<usize>),
    Fenced(Range<usize>),
    /// Indented code or raw HTML.
    Verbatim(Range<usize>),
}

pub fn read(text: &str, mut visit: impl FnMut(Block)) {
    let options =
        Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_TASKLISTS;
    let body = front_matter(text).len();
    let mut reader = Reader::default();
    for (event, range) in Parser::new_ext(&text[body..], options).into_offset_iter() {
        reader.step(event, range.start + body..range.end + body, &mut visit);
    }
}

/// The YAML or TOML between the fences at the very top, fences included.
pub fn front_matter(text: &str) -> &str {
    let end = ["---", "+++"].into_iter().find_map(|fence| {
        let rest = text.strip_prefix(fence)?.strip_prefix('\n')?;
        let close = rest.find(&format!("\n{fence}"))?;
        let opens_with_key =
            rest.lines().next()?.contains([':', '=']) && !rest.starts_with(['#', '|']);
        opens_with_key.then_some(close + 2 * (fence.len() + 1))
    });
    &text[..end.unwrap_or(0)]
}

#[derive(Default)]
struct Reader {
    inline: Inline,
    buffer: String,
    cells: Vec<Inline>,
    /// The next number of each open list.
    lists: Vec<Option<u64>>,
    nesting: Nesting,
    open_strikes: usize,
    /// Code blocks and images that are open: their text is not part of the prose.
    hidden: usize,
}

impl Reader {
    fn step(&mut self, event: Event, range: Range<usize>, visit: &mut impl FnMut(Block)) {
        match event {
            Event::Start(tag) => self.open(tag, range, visit),
            Event::End(tag) => self.close(tag, range, visit),
            Event::Text(text) => self.push(&text, range),
            Event::Code(code) => {
                self.mark();
                let fence =
                    "`".repeat(code.split(|c| c != '`').map(str::len).max().unwrap_or(0) + 1);
                let pad = if fence.len() > 1 { " " } else { "" };
                self.push(&format!("{fence}{pad}{code}{pad}{fence}"), range);
            }
            Event::InlineHtml(html) if html.starts_with("<!--") => {}
            Event::InlineHtml(html) if is_layout_tag(&html) => self.push(" ", range),
            Event::InlineHtml(html) => self.push(&html, range),
            Event::SoftBreak | Event::HardBreak => self.push(" ", range),
            _ => {}
        }
    }

    fn open(&mut self, tag: Tag, range: Range<usize>, visit: &mut impl FnMut(Block)) {
        match tag {
            Tag::Strong => return self.mark(),
            Tag::Emphasis | Tag::TableCell => return,
            Tag::Link { dest_url, .. } => {
                self.inline
                    .link
                    .get_or_insert_with(|| dest_url.into_string());
                return self.mark();
            }
            Tag::Strikethrough => {
                self.open_strikes += 1;
                return self.inline.opens_struck |= self.buffer.trim().is_empty();
            }
            Tag::Image { .. } => return self.hidden += 1,
            _ => self.flush(visit),
        }
        match tag {
            Tag::List(first) => self.lists.push(first),
            Tag::Item => {
                let next = self.lists.last_mut().and_then(Option::as_mut);
                self.nesting.number = next.map(|next| std::mem::replace(next, *next + 1));
                self.nesting.opens_item = true;
            }
            Tag::CodeBlock(kind) => {
                self.hidden += 1;
                visit(if kind == CodeBlockKind::Indented {
                    Block::Verbatim(range)
                } else {
                    Block::Fenced(range)
                });
            }
            Tag::HtmlBlock => visit(Block::Verbatim(range)),
            _ => {}
        }
    }

    fn close(&mut self, tag: TagEnd, range: Range<usize>, visit: &mut impl FnMut(Block)) {
        match tag {
            TagEnd::Paragraph | TagEnd::Item => self.flush(visit),
            TagEnd::Strikethrough => self.open_strikes = self.open_strikes.saturating_sub(1),
            TagEnd::List(_) => drop(self.lists.pop()),
            TagEnd::CodeBlock | TagEnd::Image => self.hidden = self.hidden.saturating_sub(1),
            TagEnd::Heading(level) => visit(Block::Heading(
                level as usize,
                &Inline {
                    range,
                    ..self.take()
                },
            )),
            TagEnd::TableCell => {
                let cell = Inline {
                    range,
                    ..self.take()
                };
                self.cells.push(cell);
            }
            TagEnd::TableHead | TagEnd::TableRow => {
                let is_head = tag == TagEnd::TableHead;
                visit(if is_head {
                    Block::TableHead(&self.cells)
                } else {
                    Block::TableRow(&self.cells, range)
                });
                self.cells.clear();
            }
            _ => {}
        }
    }

    fn mark(&mut self) {
        self.inline.opens_marked |= self.buffer.trim().is_empty();
    }

    fn push(&mut self, text: &str, range: Range<usize>) {
        if self.hidden > 0 {
            return;
        }
        self.inline.range = if self.is_empty() {
            range
        } else {
            self.inline.range.start..range.end
        };
        if self.open_strikes > 0 {
            &mut self.inline.struck
        } else {
            &mut self.buffer
        }
        .push_str(text);
    }

    fn is_empty(&self) -> bool {
        self.buffer.is_empty() && self.inline.struck.is_empty()
    }

    fn take(&mut self) -> Inline {
        self.inline.text = one_line(&self.buffer);
        self.buffer.clear();
        std::mem::take(&mut self.inline)
    }

    fn flush(&mut self, visit: &mut impl FnMut(Block)) {
        if self.is_empty() {
            self.inline = Inline::default();
            return;
        }
        let nesting = Nesting {
            list_depth: self.lists.len(),
            ..std::mem::take(&mut self.nesting)
        };
        visit(Block::Paragraph(nesting, &self.take()));
    }
}

/// Line breaks and anchors. Any other tag in a requirement is likely a placeholder, and stays as text.
fn is_layout_tag(html: &str) -> bool {
    let html = html.to_ascii_lowercase();
    ["<br>", "<br/", "<br ", "<a id", "<a name", "</a>"]
        .iter()
        .any(|tag| html.starts_with(tag))
}

/// The anchor that GitHub gives a heading.
pub fn anchor(heading: &str) -> String {
    let kept = heading
        .chars()
        .filter(|&c| c.is_alphanumeric() || matches!(c, ' ' | '-' | '_'));
    kept.flat_map(char::to_lowercase)
        .map(|c| if c == ' ' { '-' } else { c })
        .collect()
}

pub fn is_markdown(path: &str) -> bool {
    matches!(&*paths::extension(path), "md" | "mdx" | "markdown")
}
