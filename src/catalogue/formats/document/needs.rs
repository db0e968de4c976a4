//! The needs of sphinx-needs, as directives and as `needs.json` has them.

use std::sync::Arc;

use crate::catalogue::record::append;
use crate::catalogue::{Record, hints};
use crate::files::Source;
use crate::files::markup::{Directive, Inline};

/// The options that say only how a need is drawn.
const PRESENTATION: [&str; 5] = ["collapse", "hide", "layout", "style", "template"];

pub fn record(source: &Source, directive: &Directive, area: Arc<str>) -> Record {
    let mut record = Record::new(Inline::default(), source.span(directive.range.clone()));
    record.title.clone_from(&directive.title.text);
    record.area = area;
    for part in &directive.body {
        append(&mut record.text, part);
    }
    for (name, value) in &directive.options {
        match name.as_str() {
            "id" => record.id = value.clone(),
            name => add_option(&mut record, name, &value.text),
        }
    }
    set_type(&mut record, &directive.name);
    record
}

pub fn add_option(record: &mut Record, name: &str, value: &str) {
    if matches!(name, "links" | "implements" | "fulfils" | "fulfills") {
        let ids = value.split([',', ';', ' ']).filter(|id| !id.is_empty());
        record.parents.extend(ids.map(str::to_owned));
    } else if !PRESENTATION.contains(&name) {
        record.attributes.push((name.to_owned(), value.to_owned()));
    }
}

/// A project names its own types of need. Those for tests and for code verify or carry out others.
pub fn set_type(record: &mut Record, name: &str) {
    let is_test = hints::mentions_testing(&name.replace('_', " "))
        || name == "tc"
        || name.starts_with("verif");
    if is_test || name == "impl" {
        record.exclusion = Some("its type is that of code or of a test");
    }
    record.attributes.push(("type".to_owned(), name.to_owned()));
}
