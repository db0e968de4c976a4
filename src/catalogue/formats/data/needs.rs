//! `needs.json`, which sphinx-needs writes.

use super::inline;
use crate::catalogue::Record;
use crate::catalogue::formats::document::needs;
use crate::files::Source;
use crate::files::document::Data;
use crate::model::one_line;

/// The needs of the current version. `None` if the file is something else.
pub fn read(source: &Source, root: &Data) -> Option<Vec<Record>> {
    let versions = root.get("versions")?;
    let newest = || versions.members().last().map(|(_, version)| version);
    let current = versions.get(root.text_of("current_version"));
    let version = current.or_else(newest)?;
    let needs = version.get("needs")?.members().iter();
    let record = |(id, need): &(Data, Data)| record(source, id, need, version);
    Some(needs.map(record).collect())
}

fn record(source: &Source, id: &Data, need: &Data, version: &Data) -> Record {
    let mut record = Record::new(inline(id), source.span(id.range.clone()));
    record.area = need.text_of("section_name").into();
    for (key, value) in need.members() {
        match key.text() {
            "title" => record.title = one_line(value.text()),
            "content" | "description" => record.text = one_line(value.text()),
            key if is_option(key, version) => {
                needs::add_option(&mut record, key, &value.flattened());
            }
            _ => {}
        }
    }
    needs::set_type(&mut record, need.text_of("type"));
    if need.text_of("is_external") == "true" {
        record.exclusion = Some("it is another project's");
    }
    record
}

/// Whether the author writes this field. The rest, such as line numbers, come from the build.
fn is_option(key: &str, version: &Data) -> bool {
    let schema = version.get("needs_schema");
    let field = schema.and_then(|schema| schema.get("properties")?.get(key));
    matches!(key, "status" | "tags" | "links")
        || field.is_some_and(|field| matches!(field.text_of("field_type"), "extra" | "links"))
}
