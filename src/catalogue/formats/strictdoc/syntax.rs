//! Splits an SDoc file into its tags and their fields.

use std::ops::Range;

use crate::diagnostic::{Code, Diagnostic, Result};
use crate::files::Source;

/// The nodes that describe the document, in a syntax of their own.
const SETTINGS: &[&str] = &[
    "DOCUMENT",
    "GRAMMAR",
    "BIBLIOGRAPHY",
    "FRAGMENT",
    "DOCUMENT_FROM_FILE",
    "FRAGMENT_FROM_FILE",
];

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    Leaf,
    /// It holds the nodes up to its closing tag.
    Opening,
    Closing,
}

pub struct Node<'a> {
    /// Without brackets, a slash or `COMPOSITE_`.
    pub tag: &'a str,
    pub shape: Shape,
    pub fields: Vec<Field<'a>>,
    /// The type and the value of each relation.
    pub relations: Vec<(&'a str, &'a str)>,
    pub range: Range<usize>,
}

pub struct Field<'a> {
    pub name: &'a str,
    pub value: &'a str,
    /// The bytes of the value.
    pub range: Range<usize>,
}

pub fn parse(source: &Source) -> Result<Vec<Node<'_>>> {
    let mut parser = Parser {
        source,
        line: 0..0,
        next: 0,
        is_in_relations: false,
    };
    let mut nodes: Vec<Node> = Vec::new();
    while let Some(line) = parser.next_line() {
        if line == "[FREETEXT]" {
            parser.take_until("[/FREETEXT]")?;
        } else if let Some((tag, shape)) = parse_tag(line) {
            parser.is_in_relations = false;
            nodes.push(Node {
                tag,
                shape,
                fields: Vec::new(),
                relations: Vec::new(),
                range: parser.line.clone(),
            });
        } else if !line.is_empty() {
            match nodes.last_mut().filter(|node| node.shape != Shape::Closing) {
                Some(node) if node.is_settings() => parser.read_setting(line, node)?,
                Some(node) => parser.read_line(line, node)?,
                None => return parser.unexpected().fail(),
            }
        }
    }
    Ok(nodes)
}

impl Node<'_> {
    pub fn is_settings(&self) -> bool {
        SETTINGS.contains(&self.tag)
    }

    pub fn field(&self, name: &str) -> Option<&Field<'_>> {
        self.fields.iter().find(|field| field.name == name)
    }
}

fn parse_tag(line: &str) -> Option<(&str, Shape)> {
    let inner = unbracket(line)?;
    let doubled = unbracket(inner);
    let inner = doubled.unwrap_or(inner);
    let name = inner.strip_prefix('/').unwrap_or(inner);
    let composite = name.strip_prefix("COMPOSITE_");
    let shape = if inner.starts_with('/') {
        Shape::Closing
    } else if doubled.is_some() || composite.is_some() || name == "SECTION" {
        Shape::Opening
    } else {
        Shape::Leaf
    };
    let is_tag = is_name(name) && !name.contains(char::is_lowercase);
    is_tag.then_some((composite.unwrap_or(name), shape))
}

fn unbracket(text: &str) -> Option<&str> {
    text.strip_prefix('[')?.strip_suffix(']')
}

fn is_name(text: &str) -> bool {
    text.starts_with(char::is_uppercase)
        && text
            .chars()
            .all(|letter| letter.is_alphanumeric() || "_-.".contains(letter))
}

struct Parser<'a> {
    source: &'a Source,
    /// The bytes of the last line that was read.
    line: Range<usize>,
    next: usize,
    is_in_relations: bool,
}

impl<'a> Parser<'a> {
    /// The line has no spaces at its end.
    fn next_line(&mut self) -> Option<&'a str> {
        let whole = self.source.text[self.next..].split_inclusive('\n').next()?;
        let line = whole.trim_end();
        self.line = self.next..self.next + line.len();
        self.next += whole.len();
        Some(line)
    }

    /// Passes the line that is `closer`, and gives the bytes before it.
    fn take_until(&mut self, closer: &str) -> Result<Range<usize>> {
        let (opening, start) = (self.line.clone(), self.next);
        while let Some(line) = self.next_line() {
            if line == closer {
                return Ok(start..self.line.start);
            }
        }
        let help = format!("end it with a line that is `{closer}`");
        Diagnostic::error(Code::Syntax, "this text is never closed", help)
            .at(&self.source.span(opening))
            .fail()
    }

    /// Nested settings are passed over. A line that is neither may be a misspelt tag.
    fn read_setting(&mut self, line: &'a str, node: &mut Node<'a>) -> Result<()> {
        if line.starts_with([' ', '-']) {
            return Ok(());
        }
        self.read_field(line, node)
    }

    fn read_line(&mut self, line: &'a str, node: &mut Node<'a>) -> Result<()> {
        if self.is_in_relations && line.starts_with([' ', '-']) {
            self.read_relation(line, node)?;
        } else if matches!(line, "RELATIONS:" | "REFS:") {
            self.is_in_relations = true;
        } else {
            self.is_in_relations = false;
            self.read_field(line, node)?;
        }
        node.range.end = self.line.end;
        Ok(())
    }

    fn read_relation(&self, line: &'a str, node: &mut Node<'a>) -> Result<()> {
        let (key, value) = line.split_once(':').ok_or_else(|| self.unexpected())?;
        match (key.trim(), node.relations.last_mut()) {
            ("- TYPE", _) => node.relations.push((value.trim(), "")),
            ("VALUE", Some((_, target))) if target.is_empty() => *target = value.trim(),
            (key, Some(_)) if key != "VALUE" && is_name(key) => {}
            _ => return self.unexpected().fail(),
        }
        Ok(())
    }

    fn read_field(&mut self, line: &'a str, node: &mut Node<'a>) -> Result<()> {
        let field = line.split_once(':').filter(|(name, _)| is_name(name));
        let (name, value) = field.ok_or_else(|| self.unexpected())?;
        if name == "UID" && node.field(name).is_some() {
            let help = "put a tag such as `[REQUIREMENT]` above it";
            return Diagnostic::error(Code::Syntax, "this node already has a `UID`", help)
                .at(&self.source.span(self.line.clone()))
                .fail();
        }
        let range = match value.trim_start() {
            ">>>" => self.take_until("<<<")?,
            value => self.line.end - value.len()..self.line.end,
        };
        let value = &self.source.text[range.clone()];
        node.fields.push(Field { name, value, range });
        Ok(())
    }

    fn unexpected(&self) -> Diagnostic {
        let help = "write `[TAG]` or `NAME: value`, and put a value of several lines between `>>>` and `<<<`";
        Diagnostic::error(
            Code::Syntax,
            "StrictDoc does not allow this line here",
            help,
        )
        .at(&self.source.span(self.line.clone()))
    }
}
