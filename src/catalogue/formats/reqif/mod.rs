//! Reads ReqIF, in which tools such as DOORS and Polarion exchange requirements.

mod structure;
#[cfg(test)]
mod tests;
mod values;
mod vocabulary;

use std::collections::BTreeMap;

use self::values::{Definitions, Field};
use self::vocabulary::Kind;
use crate::catalogue::record::Record;
use crate::diagnostic::limits::Expansion;
use crate::diagnostic::{Code, Diagnostic, Result, Span};
use crate::files::Source;
use crate::files::archive::{self, Archive};
use crate::files::markup::Inline;
use crate::files::xml_tree::{self, Element};
use crate::model::one_line;

/// Whether the root element is ReqIF's.
pub fn is_reqif(text: &str) -> bool {
    use quick_xml::events::Event;
    let mut reader = quick_xml::Reader::from_str(text);
    loop {
        match reader.read_event() {
            Ok(Event::Start(tag) | Event::Empty(tag)) => {
                return tag.name().0.rsplit(':').next() == Some("REQ-IF");
            }
            Ok(Event::Text(text)) if text.trim().is_empty() => {}
            Ok(Event::Comment(_) | Event::Decl(_) | Event::PI(_) | Event::DocType(_)) => {}
            _ => return false,
        }
    }
}

pub fn read(source: &Source) -> Result<Vec<Record>> {
    read_documents(std::slice::from_ref(source))
        .map_err(|failure| failure.at(&Span::whole_file(&source.path)))
}

/// Reads every document of a `.reqifz`. A relation may lead from one of them to another.
pub fn read_archive(path: &str, bytes: &[u8]) -> Result<Vec<Record>> {
    let mut records = unpack(path, bytes)
        .and_then(|sources| read_documents(&sources))
        .map_err(|failure| archive::in_archive(failure, path))?;
    let span = Span::whole_file(path);
    for record in &mut records {
        record.span = span.clone();
        record.id = Inline::plain(&record.id.text, 0..0, 0..0);
    }
    Ok(records)
}

fn unpack(path: &str, bytes: &[u8]) -> Result<Vec<Source>> {
    let mut archive = Archive::open(path, bytes)?;
    let mut sources = Vec::new();
    for name in archive.names() {
        // macOS packs a file of metadata under the name of each real one.
        if name.to_lowercase().ends_with(".reqif") && !name.starts_with("__MACOSX/") {
            let bytes = archive.read(&name)?.unwrap_or_default();
            sources.push(Source::decode(&format!("{path}/{name}"), &bytes)?);
        }
    }
    if sources.is_empty() {
        let message = format!("`{path}` holds no `.reqif` file");
        return Diagnostic::error(Code::Unreadable, message, "export it again as ReqIF").fail();
    }
    Ok(sources)
}

/// A `SPEC-OBJECT`.
struct Object {
    record: Record,
    /// It gives its title to the objects below it.
    is_heading: bool,
}

/// The objects in the order in which they are defined.
#[derive(Default)]
struct Objects {
    list: Vec<Object>,
    index_by_identifier: BTreeMap<String, usize>,
}

impl Objects {
    fn find(&mut self, identifier: &str) -> Option<&mut Object> {
        self.list
            .get_mut(*self.index_by_identifier.get(identifier)?)
    }
}

fn read_documents(sources: &[Source]) -> Result<Vec<Record>> {
    let mut objects = Objects::default();
    let mut expansion = Expansion::default();
    let mut links = Vec::new();
    for source in sources {
        let document = xml_tree::parse(source)?;
        let Some(root) = document.child("REQ-IF") else {
            let message = format!("`{}` has no `REQ-IF` element at its root", source.path);
            return Diagnostic::error(Code::Syntax, message, "export it as ReqIF 1.0 or later")
                .fail();
        };
        let definitions = Definitions::new(root);
        for element in root.find_all("SPEC-OBJECT") {
            let fields = definitions.fields_of(element, &mut expansion)?;
            let type_name = definitions.type_name(element);
            expansion.add(type_name.len())?;
            let identifier = element.attribute("IDENTIFIER").unwrap_or_default();
            objects
                .index_by_identifier
                .insert(identifier.to_owned(), objects.list.len());
            objects
                .list
                .push(read_object(source, element, type_name, fields));
        }
        structure::apply_hierarchies(root, &mut objects, &mut expansion)?;
        links.extend(structure::parent_links(root, &definitions, &mut expansion)?);
    }
    structure::apply_links(links, &mut objects, &mut expansion)?;
    Ok(objects
        .list
        .into_iter()
        .map(|object| object.record)
        .collect())
}

fn read_object(
    source: &Source,
    element: &Element,
    type_name: &str,
    mut fields: Vec<Field>,
) -> Object {
    let id = read_id(source, element, take(&mut fields, vocabulary::ID));
    let mut record = Record::new(id, source.span(element.range.clone()));
    let own = |name| {
        element
            .attribute(name)
            .map(one_line)
            .filter(|text| !text.is_empty())
    };
    let chapter = take(&mut fields, vocabulary::CHAPTER).map(|field| field.text);
    let name = take(&mut fields, vocabulary::TITLE).map(|field| field.text);
    let text = take(&mut fields, vocabulary::TEXT).or_else(|| take_prose(&mut fields));
    record.text = text
        .map(|field| field.text)
        .or_else(|| own("DESC"))
        .unwrap_or_default();

    let kind = kind_of(type_name, &fields);
    let is_only_chapter = chapter.is_some() && record.text.is_empty();
    record.exclusion = match kind {
        Kind::Unknown if is_only_chapter => Kind::Heading.exclusion(),
        kind => kind.exclusion(),
    };
    let is_heading = is_only_chapter || kind == Kind::Heading || kind == Kind::Folder;
    let title = if is_heading {
        chapter.or(name)
    } else {
        name.or(chapter)
    };
    let long_name = own("LONG-NAME").filter(|name| *name != record.id.text);
    record.title = title.or(long_name).unwrap_or_default();
    record.attributes = (fields.into_iter())
        .filter(|field| !vocabulary::is_bookkeeping(&field.key))
        .map(|field| (field.name, field.text))
        .collect();
    Object { record, is_heading }
}

/// DOORS gives all objects of a module one type, and tells them apart by an attribute.
fn kind_of(type_name: &str, fields: &[Field]) -> Kind {
    (fields.iter())
        .filter(|field| vocabulary::KIND.contains(&field.key.as_str()))
        .map(|field| Kind::named(&field.text))
        .find(|kind| *kind != Kind::Unknown)
        .unwrap_or_else(|| Kind::named(type_name))
}

fn read_id(source: &Source, element: &Element, field: Option<Field>) -> Inline {
    let (id, range) = match &field {
        Some(field) => (field.text.as_str(), field.range.clone()),
        None => {
            let long_name = element.attribute("LONG-NAME").map(str::trim);
            let id = long_name
                .filter(|name| is_like_an_id(name))
                .or(element.attribute("IDENTIFIER"));
            (id.unwrap_or_default(), element.range.clone())
        }
    };
    // The id is the whole of an attribute or of an element, unless it has escapes or markup.
    let written = source.text.get(range.clone()).unwrap_or_default();
    let mut delimited = [format!("\"{id}\""), format!("'{id}'"), format!(">{id}<")].into_iter();
    let range = match delimited.find_map(|pattern| written.find(&pattern)) {
        Some(offset) => range.start + offset + 1..range.start + offset + 1 + id.len(),
        None => range,
    };
    Inline::plain(id, range.clone(), range)
}

fn is_like_an_id(name: &str) -> bool {
    !name.contains(char::is_whitespace) && name.contains(|letter: char| letter.is_ascii_digit())
}

/// Removes the field that has the earliest of `keys`.
fn take(fields: &mut Vec<Field>, keys: &[&str]) -> Option<Field> {
    let position = |key: &&str| fields.iter().position(|field| field.key == *key);
    let index = keys.iter().find_map(position)?;
    Some(fields.remove(index))
}

/// Under a name that is not known, the text is the only field that looks like prose.
fn take_prose(fields: &mut Vec<Field>) -> Option<Field> {
    let mut candidates = (0..fields.len()).filter(|&index| fields[index].may_be_text);
    let index = candidates.next().filter(|_| candidates.next().is_none())?;
    Some(fields.remove(index))
}
