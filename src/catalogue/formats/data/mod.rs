//! Requirements in JSON, YAML and TOML.

pub mod item;
mod lists;
mod needs;

use crate::catalogue::Mapper;
use crate::diagnostic::Result;
use crate::files::document::Data;
use crate::files::markup::Inline;
use crate::files::{Source, paths};

pub fn read(source: &Source, mapper: &mut Mapper) -> Result<()> {
    let root = match &*paths::extension(&source.path) {
        "json" => Data::of_json(source)?,
        "toml" => Data::of_toml(source)?,
        _ => Data::of_yaml(source)?,
    };
    if let Some(records) = needs::read(source, &root) {
        for record in records {
            mapper.add_declared(record);
        }
    } else if item::is_doorstop(&root) && root.get("text").is_some() {
        mapper.add_declared(item::of_doorstop(source, &root));
    } else {
        lists::read(source, &root, mapper);
    }
    Ok(())
}

fn inline(data: &Data) -> Inline {
    Inline::plain(&data.flattened(), data.range.clone(), data.range.clone())
}
