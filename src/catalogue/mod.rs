//! Requirements from the catalogue's files: one reader a format.

pub mod columns;
mod criteria;
mod csv;
mod markdown;
pub mod mint;
mod prose;
pub mod quotes;
mod repeats;
mod restated;
mod sep;
pub mod sets;
pub mod similarity;
mod table;
mod unread;

use std::collections::BTreeSet;
use std::sync::Arc;

use rayon::prelude::*;

use crate::diagnostic::{Code, Diagnostic, OrReport, has_errors, quoted_list};
use crate::files::generated;
use crate::model::{Axes, Claim, List, Requirement};
use crate::project::config::{Columns, DEFAULT_CATALOGUE};
use crate::project::{Project, Source, paths};
use restated::Form;

type Reader = fn(&Source, &Context) -> Catalogue;

const READERS: &[(&[&str], Reader)] = &[
    (&["md", "markdown", "mdx"], markdown::read),
    (&["csv", "tsv"], csv::read),
    (&["yaml", "yml"], sep::read),
];

pub struct Context<'a> {
    pub axes: &'a Axes,
    pub columns: &'a Columns,
    pub suite_runner: &'a str,
}

impl<'a> Context<'a> {
    pub fn new(project: &'a Project) -> Self {
        Self {
            axes: &project.axes,
            columns: &project.config.columns,
            suite_runner: project.config.suite_runner(),
        }
    }
}

/// The label that holds the version of a tracey requirement.
pub const VERSION_LABEL: &str = "version";

/// A row that is struck out.
pub struct StruckRow {
    pub id: String,
    pub text: String,
}

/// What a reader made of one file.
#[derive(Default)]
pub struct Catalogue {
    pub requirements: Vec<Requirement>,
    /// Rows that may only restate one of `requirements`.
    others: Vec<(Form, Requirement)>,
    /// The prefixes of the tracey markers that were seen.
    pub tracey_prefixes: Vec<String>,
    /// The covers that rows name for themselves.
    pub claims: Vec<Claim>,
    pub diagnostics: Vec<Diagnostic>,
    /// The ids of rows that could not be read.
    pub broken_ids: Vec<String>,
    /// Some file of the catalogue has an error.
    pub has_broken_file: bool,
    pub retired: Vec<StruckRow>,
    /// Pairs of files that each number their own requirements, and share an id.
    pub collisions: BTreeSet<[Arc<str>; 2]>,
    /// Ids that seem to be defined where nothing was read, unless another file has them.
    unread: Vec<unread::Suspect>,
    /// The header of the widest table that had no id column.
    unrecognised: Vec<String>,
}

/// The catalogue's files. A matrix that lies among them is no part of the catalogue.
fn files(
    project: &Project,
    globs: Option<&List>,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<Arc<str>> {
    let outputs = project.outputs_pattern();
    let is_matrix = |path: &str| {
        outputs.is_match(path)
            && project
                .tree
                .read_output(path)
                .is_some_and(|text| generated::is_replaceable(&text))
    };
    let mut files = project.files(globs, DEFAULT_CATALOGUE, diagnostics);
    files.retain(|path| !paths::file_name(path).starts_with('.') && !is_matrix(path));
    files
}

impl Catalogue {
    pub fn is_empty(&self) -> bool {
        self.requirements.is_empty() && self.others.is_empty() && self.broken_ids.is_empty()
    }

    pub fn append(&mut self, mut more: Self) {
        // The larger list takes in the smaller, so that one huge table is not copied.
        if more.requirements.len() > self.requirements.len() {
            std::mem::swap(&mut more.requirements, &mut self.requirements);
        }
        self.requirements.append(&mut more.requirements);
        self.others.append(&mut more.others);
        self.tracey_prefixes.append(&mut more.tracey_prefixes);
        self.claims.append(&mut more.claims);
        self.diagnostics.append(&mut more.diagnostics);
        self.broken_ids.append(&mut more.broken_ids);
        self.retired.append(&mut more.retired);
        self.unread.append(&mut more.unread);
    }

    /// Leaves one row for each id and revision, sorted by both.
    pub fn settle(mut self, axes: &Axes) -> Self {
        restated::merge(&mut self.requirements, std::mem::take(&mut self.others));
        self.broken_ids.sort();
        repeats::settle(&mut self, axes);
        self.diagnostics.extend(unread::warnings(
            std::mem::take(&mut self.unread),
            &self.requirements,
        ));
        self
    }
}

pub fn read(project: &Project) -> Catalogue {
    read_globs(project, project.config.catalogue.as_ref())
}

/// Like `read`, where a glob may name files that are yet to be written.
pub fn read_existing(project: &Project) -> Catalogue {
    let names_something = |glob: &&str| {
        !project
            .tree
            .find(glob)
            .is_ok_and(|matches| matches.is_empty() && matches.opaque.is_empty())
    };
    let globs: Option<List> = project
        .config
        .catalogue
        .as_ref()
        .map(|globs| globs.strs().filter(names_something).collect());
    read_globs(project, globs.as_ref())
}

fn read_globs(project: &Project, globs: Option<&List>) -> Catalogue {
    let mut all = Catalogue::default();
    let read: Vec<Catalogue> = files(project, globs, &mut all.diagnostics)
        .par_iter()
        .map(|path| read_file(project, path))
        .collect();
    all.has_broken_file = read.iter().any(|found| has_errors(&found.diagnostics));
    read.into_iter().for_each(|found| all.append(found));
    all.settle(&project.axes)
}

fn reader(path: &str) -> Option<Reader> {
    let extension = paths::extension(path);
    READERS
        .iter()
        .find(|(extensions, _)| extensions.contains(&&*extension))
        .map(|(_, reader)| *reader)
}

pub fn is_readable(path: &str) -> bool {
    reader(path).is_some()
}

pub fn read_file(project: &Project, path: &str) -> Catalogue {
    let Some(reader) = reader(path) else {
        let formats = quoted_list(
            READERS
                .iter()
                .flat_map(|(extensions, _)| extensions.iter().copied()),
        );
        let help = format!("save it as one of {formats}, or narrow `catalogue` in the config");
        return Catalogue {
            diagnostics: vec![yields_nothing(path, help)],
            ..Catalogue::default()
        };
    };
    let mut found = Catalogue::default();
    let Some(mut source) = project.tree.read(path).or_report(&mut found.diagnostics) else {
        return found;
    };
    // A matrix that is written into a part of the file would define every id a second time.
    let region = generated::region(&source).ok().flatten();
    if let Some(region) = &region {
        source
            .text
            .replace_range(region.clone(), &"\n".repeat(region.len()));
    }
    found = reader(&source, &Context::new(project));
    if found.is_empty() && found.diagnostics.is_empty() && region.is_none() {
        found
            .diagnostics
            .push(yields_nothing(path, columns::advice(&found.unrecognised)));
    }
    if let Some(prefix) = project
        .config
        .id_prefix
        .as_ref()
        .map(|prefix| paths::id_prefix(prefix, path))
    {
        for requirement in found
            .requirements
            .iter_mut()
            .chain(found.others.iter_mut().map(|(_, row)| row))
        {
            requirement.id.insert_str(0, &prefix);
            requirement.prefix_len = prefix.len();
        }
        found
            .unread
            .iter_mut()
            .for_each(|suspect| suspect.id.insert_str(0, &prefix));
        found
            .claims
            .iter_mut()
            .for_each(|claim| claim.target.id_prefix = Some(prefix.as_str().into()));
    }
    found
}

fn yields_nothing(path: &str, help: String) -> Diagnostic {
    Diagnostic::warning(
        Code::NoRequirements,
        format!("`{path}` defines no requirements"),
        help,
    )
    .in_file(path)
}

pub fn empty() -> Diagnostic {
    let help =
        "run `reqmatrix init`, or point `catalogue` in reqmatrix.toml at your requirement files";
    Diagnostic::error(
        Code::EmptyCatalogue,
        "the catalogue has no requirements",
        help,
    )
}
