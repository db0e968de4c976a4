//! The values of an object, as names and plain text.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::vocabulary;
use crate::diagnostic::Result;
use crate::diagnostic::limits::Expansion;
use crate::files::xml_tree::{Element, Node};
use crate::model::one_line;

/// The elements of XHTML that do not part the words around them.
const INLINE_ELEMENTS: &[&str] = &[
    "a", "abbr", "acronym", "b", "big", "cite", "code", "del", "dfn", "em", "font", "i", "ins",
    "kbd", "q", "s", "samp", "small", "span", "strike", "strong", "sub", "sup", "tt", "u", "var",
];

pub struct Field {
    pub name: String,
    /// The name as `vocabulary` spells it.
    pub key: String,
    /// On one line, and not empty.
    pub text: String,
    /// It looks like prose, in an object whose type has no field that is named as the text.
    pub may_be_text: bool,
    pub range: Range<usize>,
}

/// The types, attributes and enumeration values of a document.
pub struct Definitions<'a> {
    by_identifier: BTreeMap<&'a str, &'a Element>,
    object_types: BTreeMap<&'a str, ObjectType<'a>>,
}

#[derive(Default)]
struct ObjectType<'a> {
    /// The identifier of each attribute that has a default, and that value.
    defaults: Vec<(&'a str, &'a Element)>,
    names_its_text: bool,
}

impl<'a> Definitions<'a> {
    pub fn new(root: &'a Element) -> Self {
        let mut elements = root.outermost(|element| {
            element.name == "ENUM-VALUE" || element.name.starts_with("ATTRIBUTE-DEFINITION-")
        });
        let object_types = root.find_all("SPEC-OBJECT-TYPE");
        elements.extend(&object_types);
        elements.extend(root.find_all("SPEC-RELATION-TYPE"));
        let identified = |element: &'a Element| Some((element.attribute("IDENTIFIER")?, element));
        Self {
            by_identifier: elements.into_iter().filter_map(identified).collect(),
            object_types: (object_types.into_iter().filter_map(identified))
                .map(|(identifier, element)| (identifier, ObjectType::new(element)))
                .collect(),
        }
    }

    /// The name of the type of an object or a relation.
    pub fn type_name(&self, element: &'a Element) -> &'a str {
        self.name_of(reference(element, "TYPE"))
    }

    fn name_of(&self, identifier: &'a str) -> &'a str {
        let definition = self.by_identifier.get(identifier);
        definition
            .and_then(|element| element.attribute("LONG-NAME"))
            .unwrap_or(identifier)
    }

    pub fn fields_of(&self, object: &'a Element, expansion: &mut Expansion) -> Result<Vec<Field>> {
        let mut values: Vec<_> = (object.child("VALUES").into_iter())
            .flat_map(Element::children)
            .map(|value| (reference(value, "DEFINITION"), value))
            .collect();
        let given: BTreeSet<_> = values.iter().map(|(attribute, _)| *attribute).collect();
        let untyped = ObjectType::default();
        let object_type = self
            .object_types
            .get(reference(object, "TYPE"))
            .unwrap_or(&untyped);
        values.extend(
            object_type
                .defaults
                .iter()
                .filter(|(attribute, _)| !given.contains(attribute)),
        );

        let mut fields = Vec::new();
        for (attribute, value) in values {
            let name = self.name_of(attribute);
            expansion.add(name.len() + value.range.len())?;
            let key = vocabulary::key(name);
            let text = one_line(&self.text_of(value, expansion)?);
            // Enterprise Architect gives an attribute only an identifier, such as `STORY-TXT`.
            let is_prose = value.name == "ATTRIBUTE-VALUE-XHTML" || key.ends_with("txt");
            if !text.is_empty() {
                fields.push(Field {
                    name: name.to_owned(),
                    may_be_text: is_prose
                        && !object_type.names_its_text
                        && !vocabulary::is_bookkeeping(&key),
                    key,
                    text,
                    range: value.range.clone(),
                });
            }
        }
        Ok(fields)
    }

    fn text_of(&self, value: &'a Element, expansion: &mut Expansion) -> Result<String> {
        if let Some(text) = value.attribute("THE-VALUE") {
            return Ok(text.to_owned());
        }
        if let Some(xhtml) = value.child("THE-VALUE") {
            return Ok(plain_text(xhtml));
        }
        let choices = value.find_all("ENUM-VALUE-REF");
        let names: Vec<_> = choices
            .iter()
            .map(|choice| self.name_of(choice.text()))
            .collect();
        names
            .iter()
            .try_for_each(|name| expansion.add(name.len()))?;
        Ok(names.join(", "))
    }
}

impl<'a> ObjectType<'a> {
    fn new(element: &'a Element) -> Self {
        let mut object_type = Self::default();
        for attribute in element
            .child("SPEC-ATTRIBUTES")
            .into_iter()
            .flat_map(Element::children)
        {
            let key = vocabulary::key(attribute.attribute("LONG-NAME").unwrap_or_default());
            object_type.names_its_text |= vocabulary::TEXT.contains(&key.as_str());
            let default = attribute
                .child("DEFAULT-VALUE")
                .and_then(|holder| holder.children().next());
            object_type
                .defaults
                .extend(attribute.attribute("IDENTIFIER").zip(default));
        }
        object_type
    }
}

/// The identifier in `<ROLE><SOME-REF>identifier</SOME-REF></ROLE>`, or nothing.
pub fn reference<'a>(element: &'a Element, role: &str) -> &'a str {
    let target = element
        .child(role)
        .and_then(|holder| holder.children().next());
    target.map_or("", Element::text)
}

fn plain_text(xhtml: &Element) -> String {
    let mut text = String::new();
    for node in &xhtml.content {
        match node {
            Node::Text(words) => text += words,
            Node::Element(child) => {
                let is_inline = INLINE_ELEMENTS.contains(&child.name.as_str());
                let gap = if is_inline { "" } else { " " };
                text.extend([gap, &plain_text(child), gap]);
            }
        }
    }
    text
}
