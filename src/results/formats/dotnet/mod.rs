//! Reads the result files of .NET. Each gives a case its class, its method with any arguments, and
//! the file name of its assembly as the innermost suite.

mod junit_logger;
mod messages;
mod nunit;
mod trx;
mod xunit;

use std::path::Path;
use std::sync::Arc;

use quick_xml::Reader;
use quick_xml::events::Event;

use super::Parsed;
use crate::files::xml_tree::{self, Element};
use crate::files::{Source, paths};
use crate::model::ReportedName;

pub fn read(text: &str, path: &Path) -> Option<Result<Parsed, String>> {
    let root_name = root_name(text)?;
    let read_root = match &*root_name {
        "TestRun" => trx::read,
        "test-run" => nunit::read,
        "assemblies" => xunit::read,
        _ => return junit_logger::read(text, path),
    };
    let document = parse(text, path);
    Some(document.map(|it| it.child(&root_name).map(read_root).unwrap_or_default()))
}

fn root_name(text: &str) -> Option<String> {
    if !text.trim_start().starts_with('<') {
        return None;
    }
    let mut reader = Reader::from_str(text);
    loop {
        match reader.read_event().ok()? {
            Event::Start(tag) | Event::Empty(tag) => return Some(tag.name().0.to_owned()),
            Event::Eof => return None,
            _ => {}
        }
    }
}

fn parse(text: &str, path: &Path) -> Result<Element, String> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    xml_tree::parse(&Source::new(&name, text))
        .map_err(|failure| failure.0.into_iter().map(|cause| cause.message).collect())
}

/// `title` is the name that is shown to people, which alone has the arguments of a case.
fn reported_name(assembly: &str, class: &str, method: &str, title: &str) -> ReportedName {
    let [method, title] = [method, title].map(|name| {
        let rest = name.strip_prefix(class).and_then(|it| it.strip_prefix('.'));
        rest.unwrap_or(name)
    });
    let adds_arguments = |rest: &str| rest.trim_start().starts_with(['(', '<']);
    let name = match title.strip_prefix(method) {
        Some(rest) if method.is_empty() || rest.is_empty() || adds_arguments(rest) => {
            title.to_owned()
        }
        _ if title.is_empty() || method.contains('(') => method.to_owned(),
        _ => format!("{method}({title})"),
    };
    let assembly = paths::file_name(&paths::normalize(assembly)).to_owned();
    ReportedName::Case {
        suites: Arc::new(["Test Run".to_owned(), assembly]),
        class: class.to_owned(),
        name,
        file: None,
    }
}

/// The value of an attribute, which is empty if the element has none.
fn value<'a>(element: &'a Element, name: &str) -> &'a str {
    element.attribute(name).unwrap_or_default()
}

/// The text in each child of `element` that has one of the `names`, such as a failure's message and stack trace.
fn text_in(element: &Element, names: &[&str]) -> String {
    let holders = element.children().filter(|own| names.contains(&&*own.name));
    let parts = holders.flat_map(|holder| [holder].into_iter().chain(holder.children()));
    let texts = parts.map(Element::text).filter(|text| !text.is_empty());
    texts.collect::<Vec<_>>().join("\n")
}
