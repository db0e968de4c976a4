//! Override files: waivers, gaps, covers and labels that are not written in source.

mod entries;

use rayon::prelude::*;

pub use entries::{KINDS, tracked};

use crate::claims::Scopes;
use crate::config::{DEFAULT_OVERRIDES, Project};
use crate::diagnostic::{Code, Diagnostic, OrReport, Result};
use crate::files::document::{self, Entry};
use crate::files::{Source, paths};
use crate::model::Claim;

/// Reads a YAML file, giving the claims of each entry or why it has none.
pub type YamlReader = fn(&Source, &Project) -> Result<Vec<Result<Vec<Claim>>>>;

pub fn read(
    project: &Project,
    scopes: &Scopes,
    read_yaml: YamlReader,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<Claim> {
    let files = project.files(
        project.config.overrides.as_ref(),
        DEFAULT_OVERRIDES,
        diagnostics,
    );
    let read: Vec<Result<Vec<Claim>>> = files
        .par_iter()
        .flat_map_iter(|path| {
            read_file(project, scopes, read_yaml, path).unwrap_or_else(|failure| vec![Err(failure)])
        })
        .collect();
    read.into_iter()
        .filter_map(|claims| claims.or_report(diagnostics))
        .flatten()
        .collect()
}

/// Whether a file that the `overrides` globs name is read. Notes and dotfiles may lie beside overrides.
pub fn is_input(path: &str) -> bool {
    let extension = paths::extension(path);
    ["toml", "json", "yml", "yaml"].contains(&&*extension)
        || extension != "md" && !paths::file_name(path).starts_with('.')
}

/// The claims of each entry, or why it has none.
fn read_file(
    project: &Project,
    scopes: &Scopes,
    read_yaml: YamlReader,
    path: &str,
) -> Result<Vec<Result<Vec<Claim>>>> {
    let read_each = |entries: Vec<Entry>| {
        let entries = entries.into_iter().filter(|entry| entry.key != "$schema");
        entries
            .map(|entry| entries::claims(entry, &project.axes, scopes))
            .collect()
    };
    match &*paths::extension(path) {
        "toml" => document::toml_entries(&project.tree.read(path)?).map(read_each),
        "json" => document::json_entries(&project.tree.read(path)?).map(read_each),
        "yml" | "yaml" => read_yaml(&project.tree.read(path)?, project),
        _ if !is_input(path) => Ok(Vec::new()),
        _ => {
            let help = "name it `.toml` or `.json`, or narrow `overrides` in the config";
            Diagnostic::error(
                Code::Unreadable,
                format!("`{path}` is not in a format for overrides"),
                help,
            )
            .in_file(path)
            .fail()
        }
    }
}

#[cfg(test)]
mod tests {
    use schemars::generate::SchemaSettings;

    // req:covers install-schemas
    #[test]
    fn the_committed_schemas_are_those_of_the_types() {
        let generator = || SchemaSettings::draft07().into_generator();
        let config = generator().into_root_schema_for::<crate::config::Config>();
        let overrides = generator().into_root_schema_for::<super::entries::Overrides>();
        for (name, schema) in [("config", config), ("overrides", overrides)] {
            let path = format!("{}/schemas/{name}.schema.json", env!("CARGO_MANIFEST_DIR"));
            let text = serde_json::to_string_pretty(&schema).unwrap() + "\n";
            if std::env::var_os("UPDATE_SCHEMAS").is_some() {
                std::fs::write(&path, &text).unwrap();
            }
            let committed = std::fs::read_to_string(&path).unwrap().replace('\r', "");
            assert!(
                committed == text,
                "{path} is stale: run `UPDATE_SCHEMAS=1 cargo test --lib`"
            );
        }
    }
}
