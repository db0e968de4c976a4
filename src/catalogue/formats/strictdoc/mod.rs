//! Reads StrictDoc's `.sdoc` files.

mod syntax;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::sync::Arc;

use self::syntax::{Node, Shape};
use crate::catalogue::record::Record;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::files::Source;
use crate::files::markup::Inline;
use crate::model::one_line;

/// The fields that can hold the text, the best first.
const TEXT_FIELDS: [&str; 3] = ["STATEMENT", "DESCRIPTION", "CONTENT"];

pub fn read(source: &Source) -> Result<Vec<Record>> {
    let nodes = syntax::parse(source)?;
    let mut records = Vec::new();
    let mut area = Arc::default();
    // Each open node, with the area around it.
    let mut open = Vec::new();
    for node in &nodes {
        if node.shape == Shape::Closing {
            area = close(source, node, open.pop())?;
            continue;
        }
        if is_item(node) {
            records.push(to_record(source, node, &area));
        }
        if node.shape == Shape::Opening {
            open.push((node, area.clone()));
        }
        if let ("SECTION" | "DOCUMENT", Some(title)) = (node.tag, node.field("TITLE")) {
            area = one_line(title.value).into();
        }
    }
    if let Some((node, _)) = open.pop() {
        let message = format!("this `{}` is never closed", node.tag);
        return Diagnostic::error(Code::Syntax, message, "add its closing tag")
            .at(&source.span(node.range.clone()))
            .fail();
    }
    Ok(records)
}

/// Gives the area that holds after the `closing` tag.
fn close(source: &Source, closing: &Node, open: Option<(&Node, Arc<str>)>) -> Result<Arc<str>> {
    let help = match open {
        Some((node, area)) if node.tag == closing.tag => return Ok(area),
        Some((node, _)) => format!("close the `{}` first", node.tag),
        None => "remove it".to_owned(),
    };
    let message = format!("there is no `{}` to close here", closing.tag);
    Diagnostic::error(Code::Syntax, message, help)
        .at(&source.span(closing.range.clone()))
        .fail()
}

fn is_item(node: &Node) -> bool {
    !node.is_settings() && (node.tag == "REQUIREMENT" || node.field("UID").is_some())
}

fn to_record(source: &Source, node: &Node, area: &Arc<str>) -> Record {
    let start = node.range.start;
    let id = match node.field("UID") {
        Some(uid) => Inline::plain(uid.value, uid.range.clone(), uid.range.clone()),
        None => Inline::plain("", start..start, start..start),
    };
    let value_of = |name| node.field(name).map(|field| one_line(field.value));
    let text_field = TEXT_FIELDS
        .into_iter()
        .find(|name| node.field(name).is_some());
    let attributes = (node.fields.iter())
        .filter(|field| {
            !matches!(field.name, "UID" | "MID" | "TITLE") && Some(field.name) != text_field
        })
        .map(|field| (field.name.to_owned(), one_line(field.value)));
    Record {
        title: value_of("TITLE").unwrap_or_default(),
        text: text_field.and_then(value_of).unwrap_or_default(),
        parents: related(node, "Parent"),
        children: related(node, "Child"),
        attributes: attributes.collect(),
        area: area.clone(),
        exclusion: match node.tag {
            "SECTION" => Some("it is a section"),
            "TEXT" => Some("it is only text"),
            _ => None,
        },
        ..Record::new(id, source.span(node.range.clone()))
    }
}

/// The ids that `node` has a relation of the `wanted` kind to. One may be written for several roles.
fn related(node: &Node, wanted: &str) -> Vec<String> {
    let mut seen = BTreeSet::new();
    (node.relations.iter())
        .filter(|(kind, target)| *kind == wanted && !target.is_empty() && seen.insert(*target))
        .map(|(_, target)| (*target).to_owned())
        .collect()
}
