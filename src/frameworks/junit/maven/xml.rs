//! A pom.xml as a tree of elements.

use quick_xml::Reader;
use quick_xml::events::Event;

use crate::diagnostic::limits;

#[derive(Default)]
pub struct Element {
    name: String,
    text: String,
    pub children: Vec<Element>,
}

impl Element {
    /// The top element. `None` if `text` is not XML.
    pub fn parse(text: &str) -> Option<Self> {
        let mut reader = Reader::from_str(text);
        reader.config_mut().expand_empty_elements = true;
        let mut open = Vec::<Self>::new();
        while open.len() < limits::NESTING {
            match (reader.read_event().ok()?, open.last_mut()) {
                (Event::Start(tag), _) => open.push(Self {
                    name: tag.name().0.to_owned(),
                    ..Self::default()
                }),
                (Event::Text(text), Some(element)) => element.text += &text,
                (Event::CData(text), Some(element)) => element.text += &text,
                (Event::End(_), _) => {
                    let element = open.pop()?;
                    match open.last_mut() {
                        Some(parent) => parent.children.push(element),
                        None => return Some(element),
                    }
                }
                (Event::Eof, _) => break,
                _ => {}
            }
        }
        None
    }

    pub fn text(&self) -> &str {
        self.text.trim()
    }

    /// The elements at `path` below this one, such as `build/plugins/plugin`.
    pub fn all(&self, path: &str) -> Vec<&Self> {
        path.split('/').fold(vec![self], |parents, name| {
            let children = parents.into_iter().flat_map(|parent| &parent.children);
            children.filter(|child| child.name == name).collect()
        })
    }

    pub fn first(&self, path: &str) -> Option<&Self> {
        self.all(path).first().copied()
    }

    pub fn text_at(&self, path: &str) -> Option<&str> {
        self.first(path).map(Self::text)
    }
}
