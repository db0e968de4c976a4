//! An XML document in memory, for formats whose parts refer to one another.

use std::fmt::Display;
use std::ops::Range;

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, escape};

use super::Source;
use crate::diagnostic::{Code, Diagnostic, Result, limits};

/// The names of elements and attributes have no namespace prefix.
#[derive(Default)]
pub struct Element {
    pub name: String,
    attributes: Vec<(String, String)>,
    pub content: Vec<Node>,
    /// From its start tag to its end tag.
    pub range: Range<usize>,
}

pub enum Node {
    Element(Element),
    Text(String),
}

impl Element {
    pub fn attribute(&self, name: &str) -> Option<&str> {
        let (_, value) = self.attributes.iter().find(|(key, _)| key == name)?;
        Some(value)
    }

    pub fn children(&self) -> impl Iterator<Item = &Element> {
        self.content.iter().filter_map(|node| match node {
            Node::Element(element) => Some(element),
            Node::Text(_) => None,
        })
    }

    pub fn child(&self, name: &str) -> Option<&Element> {
        self.children().find(|child| child.name == name)
    }

    /// The elements below it that are wanted, in order, without those inside one of them.
    pub fn outermost(&self, is_wanted: impl Fn(&Element) -> bool + Copy) -> Vec<&Element> {
        let mut found = Vec::new();
        for child in self.children() {
            if is_wanted(child) {
                found.push(child);
            } else {
                found.extend(child.outermost(is_wanted));
            }
        }
        found
    }

    pub fn find_all(&self, name: &str) -> Vec<&Element> {
        self.outermost(|element| element.name == name)
    }

    /// The text that it opens with, trimmed.
    pub fn text(&self) -> &str {
        match self.content.first() {
            Some(Node::Text(text)) => text.trim(),
            _ => "",
        }
    }

    fn add_text(&mut self, text: &str) {
        match self.content.last_mut() {
            Some(Node::Text(last)) => last.push_str(text),
            _ => self.content.push(Node::Text(text.to_owned())),
        }
    }
}

/// Gives a nameless element that holds the root. The entities of a DOCTYPE are never expanded, so
/// a file cannot grow as it is read.
pub fn parse(source: &Source) -> Result<Element> {
    let mut reader = Reader::from_str(&source.text);
    reader.config_mut().expand_empty_elements = true;
    let mut current = Element::default();
    let mut ancestors = Vec::new();
    let mut count = 0;
    loop {
        let start = reader.buffer_position() as usize;
        let event = reader
            .read_event()
            .map_err(|error| malformed(source, start, error))?;
        match event {
            Event::Start(tag) => {
                count += 1;
                check_limits(ancestors.len(), count)
                    .map_err(|failure| failure.at(&source.span(start..start)))?;
                let element = open(&tag, start).map_err(|error| malformed(source, start, error))?;
                ancestors.push(std::mem::replace(&mut current, element));
            }
            Event::End(_) => {
                let parent = ancestors.pop().unwrap_or_default();
                let mut element = std::mem::replace(&mut current, parent);
                element.range.end = reader.buffer_position() as usize;
                element.content.shrink_to_fit();
                current.content.push(Node::Element(element));
            }
            Event::Text(text) => current.add_text(&text),
            Event::CData(text) => current.add_text(&text),
            Event::GeneralRef(name) => current.add_text(&unescape(&format!("&{};", &*name))),
            Event::Eof if ancestors.is_empty() => return Ok(current),
            Event::Eof => return malformed(source, start, "it is cut short").fail(),
            _ => {}
        }
    }
}

fn open(tag: &BytesStart, start: usize) -> quick_xml::Result<Element> {
    let mut attributes = Vec::new();
    for attribute in tag.attributes().with_checks(false) {
        let attribute = attribute?;
        attributes.push((local_name(attribute.key.0), unescape(&attribute.value)));
    }
    attributes.shrink_to_fit();
    Ok(Element {
        name: local_name(tag.name().0),
        attributes,
        content: Vec::new(),
        range: start..start,
    })
}

fn local_name(name: &str) -> String {
    name.rsplit(':').next().unwrap_or(name).to_owned()
}

/// Text with an entity that is not known stays as it is written.
fn unescape(text: &str) -> String {
    let resolve = |name: &str| match name {
        "nbsp" => Some("\u{a0}"),
        _ => escape::resolve_xml_entity(name),
    };
    escape::unescape_with(text, resolve).map_or_else(|_| text.to_owned(), String::from)
}

fn check_limits(depth: usize, count: usize) -> Result<()> {
    let (what, limit, help) = if depth >= limits::NESTING {
        ("the nesting of elements", limits::NESTING, "flatten them")
    } else if count > limits::XML_ELEMENTS {
        (
            "the number of elements",
            limits::XML_ELEMENTS,
            "split the file",
        )
    } else {
        return Ok(());
    };
    limits::exceeded(what, limit, help).fail()
}

fn malformed(source: &Source, offset: usize, cause: impl Display) -> Diagnostic {
    let message = format!("`{}` is not well-formed XML: {cause}", source.path);
    Diagnostic::error(Code::Syntax, message, "correct it, or export it again")
        .at(&source.span(offset..offset))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn declared_entities_are_not_expanded() {
        let xml = "<!DOCTYPE a [<!ENTITY e 'x'>]><n:a n:b='&lt;'>&#65;&amp;&e;</n:a>";
        let document = parse(&Source::new("a.xml", xml)).unwrap();
        let root = document.child("a").unwrap();
        assert_eq!((root.attribute("b"), root.text()), (Some("<"), "A&&e;"));
    }

    #[test]
    fn broken_and_deep_documents_are_refused() {
        let code = |xml: &str| parse(&Source::new("a.xml", xml)).err().unwrap().0[0].code;
        assert_eq!(code("<a><b></a>"), Code::Syntax);
        assert_eq!(code("<a>"), Code::Syntax);
        assert_eq!(code(&"<a>".repeat(201)), Code::LimitExceeded);
    }
}
