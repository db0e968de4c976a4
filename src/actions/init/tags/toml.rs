//! Writes the conventions as `[[tag]]` tables. Those that are off are commented out.

use toml_edit::{Array, Table, value};

use super::{Convention, Conventions};
use crate::config::{TagPlace, TagVerb};

impl Conventions {
    pub fn toml(&self) -> String {
        self.all.iter().map(table).collect()
    }
}

fn table(convention: &Convention) -> String {
    let entry = &convention.entry;
    let mut table = Table::new();
    match (&entry.marker, entry.place) {
        (Some(marker), _) => table["marker"] = value(marker),
        (None, Some(TagPlace::Name)) => table["in"] = value("name"),
        (None, _) => table["in"] = value("comment"),
    }
    if entry.verb == TagVerb::Implements {
        table["verb"] = value("implements");
    }
    if let Some(globs) = &entry.paths {
        table["paths"] = value(Array::from_iter(globs.strs()));
    }
    let counts = convention.counts();
    if convention.is_on {
        return format!("\n[[tag]] # {counts}\n{table}");
    }
    let keys = table.to_string().replace('\n', "\n# ");
    let keys = keys.trim_end_matches(['#', ' ']);
    format!(
        "\n# {counts}. Turn this on if each means that its test proves the requirement.\n# [[tag]]\n# {keys}"
    )
}
