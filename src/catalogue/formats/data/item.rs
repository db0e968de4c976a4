//! A file that is one requirement: an item of Doorstop, or a page with an id in its front matter.

use super::inline;
use crate::catalogue::columns::{Field, is_usual_header, normalize};
use crate::catalogue::record::append;
use crate::catalogue::shape::{IdShape, family, is_coded};
use crate::catalogue::{Record, hints};
use crate::files::document::Data;
use crate::files::markup::Inline;
use crate::files::{Source, paths};
use crate::model::one_line;

/// Doorstop's own hashes, and an item's place in its document, say nothing of the requirement.
const DOORSTOP_BOOKKEEPING: [&str; 6] = ["active", "normative", "reviewed", "level", "ref", "doc"];

pub fn is_doorstop(fields: &Data) -> bool {
    let has = |key: &str| fields.get(key).is_some();
    let signs = [
        "active",
        "normative",
        "links",
        "reviewed",
        "derived",
        "header",
    ];
    (has("active") || has("normative")) && signs.into_iter().filter(|key| has(key)).count() > 1
}

/// Its id is the name of its file.
pub fn of_doorstop(source: &Source, fields: &Data) -> Record {
    let id = Inline::unplaced(paths::stem(&source.path));
    let mut record = Record::new(id, source.span(fields.range.clone()));
    for (key, value) in fields.members() {
        match key.text() {
            "header" => record.title = one_line(value.text()),
            "text" => record.text = one_line(value.text()),
            "links" => record.parents = value.items().iter().filter_map(linked_id).collect(),
            "references" => {}
            "derived" if is_false(value.text()) => {}
            key if DOORSTOP_BOOKKEEPING.contains(&key) => {}
            key => record.attributes.push((key.into(), value.flattened())),
        }
    }
    record.exclusion = if is_false(fields.text_of("active")) {
        Some("it is not active")
    } else if is_false(fields.text_of("normative")) {
        Some("it is not normative")
    } else if matches!(fields.text_of("type"), "heading" | "info") {
        Some("its type says that it is no requirement")
    } else {
        None
    };
    record
}

fn is_false(text: &str) -> bool {
    matches!(&*text.to_lowercase(), "false" | "no" | "off")
}

/// A link is an id, or a map from an id to the hash that it was reviewed with.
fn linked_id(link: &Data) -> Option<String> {
    let id = link.members().first().map_or(link, |(key, _)| key).text();
    (!id.is_empty()).then(|| id.to_owned())
}

/// `None` unless the front matter has the id of a requirement. Any page may have `id: intro`.
pub fn of_front_matter(source: &Source, fields: &Data) -> Option<Record> {
    let members = fields.members();
    let is_id_key = |key: &str| is_usual_header(key, Field::Id) || normalize(key) == "uid";
    let (id_key, id) = members.iter().find(|(key, _)| is_id_key(key.text()))?;
    let is_number = matches!(
        IdShape::of(id.text()),
        Some(IdShape::Number | IdShape::Dotted)
    );
    let is_typed = hints::names_requirements(fields.text_of("type"))
        || (is_number && hints::names_requirements(&source.path));
    if !is_coded(id.text()) && !is_typed && !hints::has_requirement_prefix(id.text()) {
        return None;
    }
    let mut record = Record::new(inline(id), source.span(id_key.range.start..id.range.end));
    let others = members.iter().filter(|(key, _)| key.range != id_key.range);
    add_fields(&mut record, others);
    Some(record)
}

/// The requirement that a file such as `REQ-003-login.md` is named after.
pub fn of_file_name(source: &Source) -> Option<Record> {
    let stem = paths::stem(&source.path);
    let end = stem.find(|c: char| c.is_ascii_digit())?;
    let number = stem[end..]
        .split(|c: char| !c.is_ascii_digit() && c != '.')
        .next()?;
    let id = &stem[..end + number.len()];
    let is_id = is_coded(id)
        && !id.contains(char::is_lowercase)
        && (hints::has_requirement_prefix(id) || (id == stem && family(id).len() > 1));
    is_id.then(|| Record::new(Inline::unplaced(id), source.span(0..0)))
}

/// Adds the fields of a page's front matter to its `record`.
pub fn add_fields<'a>(record: &mut Record, fields: impl Iterator<Item = &'a (Data, Data)>) {
    for (key, value) in fields {
        let (key, value) = (key.text(), one_line(&value.flattened()));
        if matches!(&*normalize(key), "title" | "name") && record.title.is_empty() {
            record.title = value;
        } else if is_usual_header(key, Field::Text) {
            append(&mut record.text, &value);
        } else {
            record.attributes.push((key.into(), value));
        }
    }
}
