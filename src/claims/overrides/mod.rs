//! Override files: waivers, gaps, covers, manual records and labels that are not written in source.

mod entries;
mod manual;
mod schema;

use std::sync::Arc;

use rayon::prelude::*;

pub use entries::tracked;
pub use schema::KINDS;

use crate::claims::Scopes;
use crate::config::{DEFAULT_OVERRIDES, Project};
use crate::diagnostic::{Code, Diagnostic, OrReport, Result};
use crate::files::document::{self, Entry};
use crate::files::{Source, paths};
use crate::model::Claim;

/// For each entry of a file, its claims or why it has none. One bad entry does not spoil the rest.
type EntryResults = Vec<Result<Vec<Claim>>>;

/// Reads a YAML file. Those are in another tool's format, so the caller supplies this.
pub type YamlReader = fn(&Source, &Project) -> Result<EntryResults>;

/// The claims of every override file.
pub fn read(
    project: &Project,
    scopes: &Scopes,
    read_yaml: YamlReader,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<Claim> {
    let globs = project.config.overrides.as_ref();
    let paths = project.files(globs, DEFAULT_OVERRIDES, is_data, diagnostics);
    let files: Vec<Result<EntryResults>> = paths
        .par_iter()
        .map(|path| read_file(project, scopes, read_yaml, path))
        .collect();
    let mut claims = Vec::new();
    for file in files {
        for entry in file.or_report(diagnostics).unwrap_or_default() {
            claims.extend(entry.or_report(diagnostics).unwrap_or_default());
        }
    }
    claims
}

/// Whether a file that the `overrides` globs name is read. Markdown notes and dotfiles may lie
/// beside the overrides, and are skipped.
pub fn is_input(path: &str) -> bool {
    is_data(path) || paths::extension(path) != "md" && !paths::file_name(path).starts_with('.')
}

/// Whether the `files` of the default folder are another tool's, as those of a MkDocs theme are.
pub fn are_foreign(files: &[Arc<str>]) -> bool {
    let mut inputs = files.iter().filter(|path| is_input(path));
    let is_own = |path: &Arc<str>| paths::extension(path) == "toml";
    inputs.any(|path| !is_data(path)) && !files.iter().any(is_own)
}

fn is_data(path: &str) -> bool {
    matches!(&*paths::extension(path), "toml" | "json" | "yml" | "yaml")
}

fn read_file(
    project: &Project,
    scopes: &Scopes,
    read_yaml: YamlReader,
    path: &str,
) -> Result<EntryResults> {
    if !is_input(path) {
        return Ok(Vec::new());
    }
    let split_into_entries = match &*paths::extension(path) {
        "toml" => document::toml_entries,
        "json" => document::json_entries,
        "yml" | "yaml" => return read_yaml(&project.tree.read(path)?, project),
        _ => return unknown_format(path).fail(),
    };
    let source = project.tree.read(path)?;
    Ok(read_entries(split_into_entries(&source)?, project, scopes))
}

fn read_entries(entries: Vec<Entry>, project: &Project, scopes: &Scopes) -> EntryResults {
    entries
        .into_iter()
        // `$schema` tells an editor where the file's JSON Schema is.
        .filter(|entry| entry.key != "$schema")
        .map(|entry| entries::claims(entry, project, scopes))
        .collect()
}

fn unknown_format(path: &str) -> Diagnostic {
    let message = format!("`{path}` is not in a format for overrides");
    let help = "name it `.toml` or `.json`, or narrow `overrides` in the config";
    Diagnostic::error(Code::Unreadable, message, help).in_file(path)
}
