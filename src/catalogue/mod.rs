//! Requirements from the catalogue's files: one reader a format.

mod columns;
mod markdown;
pub mod mint;
mod repeats;
mod sep;
pub mod sets;
mod table;

use std::sync::Arc;

use rayon::prelude::*;

use crate::diagnostic::{Code, Diagnostic, Report, quoted_list};
use crate::model::{Axes, Claim, Requirement};
use crate::project::config::{Columns, DEFAULT_CATALOGUE};
use crate::project::{Project, Source, paths};

type Reader = fn(&Source, &Context) -> Found;

const READERS: &[(&[&str], Reader)] = &[(&["md", "markdown", "mdx"], markdown::read), (&["yaml", "yml"], sep::read)];

pub struct Context<'a> {
    pub axes: &'a Axes,
    pub columns: &'a Columns,
    pub suite_runner: &'a str,
}

/// What a reader made of one file.
#[derive(Default)]
pub struct Found {
    pub requirements: Vec<Requirement>,
    /// The covers that rows name for themselves.
    pub claims: Vec<Claim>,
    pub diagnostics: Vec<Diagnostic>,
    /// The ids of rows that could not be read.
    pub broken_ids: Vec<String>,
    /// The header of the widest table that had no id column.
    unrecognised: Vec<String>,
}

pub fn files(project: &Project, diagnostics: &mut Vec<Diagnostic>) -> Vec<Arc<str>> {
    let outputs = project.outputs_pattern();
    let mut files = project.files(project.config.catalogue.as_ref(), DEFAULT_CATALOGUE, diagnostics);
    files.retain(|path| !paths::file_name(path).starts_with('.') && !outputs.is_match(path));
    files
}

/// Every requirement, sorted by id and then by revision.
pub fn read(project: &Project) -> Found {
    let mut all = Found::default();
    for mut found in
        files(project, &mut all.diagnostics).par_iter().map(|path| read_file(project, path)).collect::<Vec<_>>()
    {
        // The larger list takes in the smaller, so that one huge table is not copied.
        if found.requirements.len() > all.requirements.len() {
            std::mem::swap(&mut found.requirements, &mut all.requirements);
        }
        all.requirements.append(&mut found.requirements);
        all.claims.append(&mut found.claims);
        all.diagnostics.append(&mut found.diagnostics);
        all.broken_ids.append(&mut found.broken_ids);
    }
    all.broken_ids.sort();
    all.requirements = repeats::settle(all.requirements, &project.axes, &mut all.diagnostics);
    all
}

fn reader(path: &str) -> Option<Reader> {
    let extension = paths::extension(path);
    READERS.iter().find(|(extensions, _)| extensions.contains(&&*extension)).map(|(_, reader)| *reader)
}

pub fn is_readable(path: &str) -> bool {
    reader(path).is_some()
}

pub fn read_file(project: &Project, path: &str) -> Found {
    let Some(reader) = reader(path) else {
        let formats = quoted_list(READERS.iter().flat_map(|(extensions, _)| extensions.iter().copied()));
        let mend = format!("save it as one of {formats}, or narrow `catalogue` in the config");
        return Found { diagnostics: vec![yields_nothing(path, mend)], ..Found::default() };
    };
    let mut found = Found::default();
    if let Some(source) = project.tree.read(path).report(&mut found.diagnostics) {
        found = reader(
            &source,
            &Context {
                axes: &project.axes,
                columns: &project.config.columns,
                suite_runner: project.config.suite_runner(),
            },
        );
    }
    if found.requirements.is_empty() && found.diagnostics.is_empty() {
        found.diagnostics.push(yields_nothing(path, columns::advice(&found.unrecognised)));
    }
    if let Some(prefix) = project.config.id_prefix.as_ref().map(|prefix| paths::id_prefix(prefix, path)) {
        for requirement in &mut found.requirements {
            requirement.id.insert_str(0, &prefix);
            requirement.prefix_len = prefix.len();
        }
        found.claims.iter_mut().for_each(|claim| claim.target.id_prefix = Some(prefix.as_str().into()));
    }
    found
}

fn yields_nothing(path: &str, mend: String) -> Diagnostic {
    Diagnostic::warning(Code::NoRequirements, format!("`{path}` defines no requirements"), mend).in_file(path)
}

pub fn empty() -> Diagnostic {
    let mend = "run `reqmatrix init`, or point `catalogue` in reqmatrix.toml at your requirement files";
    Diagnostic::error(Code::EmptyCatalogue, "the catalogue has no requirements", mend)
}
