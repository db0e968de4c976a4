//! Finds the catalogue's files, and reads each in its format.

use std::sync::Arc;

use rayon::prelude::*;

use super::{Catalogue, columns, csv, markdown};
use crate::config::{Columns, DEFAULT_CATALOGUE, Project};
use crate::diagnostic::{Code, Diagnostic, OrReport, has_errors, quoted_list};
use crate::files::{Source, generated, paths};
use crate::model::{Axes, List};

pub struct Format {
    pub extensions: &'static [&'static str],
    pub read: fn(&Source, &Context) -> Catalogue,
}

const OWN_FORMATS: &[Format] = &[
    Format {
        extensions: &["md", "markdown", "mdx"],
        read: markdown::read,
    },
    Format {
        extensions: &["csv", "tsv"],
        read: csv::read,
    },
];

/// What other tools add to the catalogue's own formats.
pub struct Extensions {
    pub formats: &'static [Format],
    pub marker: MarkerReader,
}

/// Reads the marker that opens a paragraph of Markdown, if there is one.
pub type MarkerReader = fn(paragraph: &str) -> Option<Marker<'_>>;

/// Another tool's mark that a paragraph is a requirement.
pub struct Marker<'a> {
    /// What stands before the id, and before each reference to it in code.
    pub prefix: &'a str,
    pub id: &'a str,
    pub version: &'a str,
    /// The rest of the paragraph.
    pub text: &'a str,
}

/// The settings that a format needs.
pub struct Context<'a> {
    pub axes: &'a Axes,
    pub columns: &'a Columns,
    pub suite_runner: &'a str,
    pub read_marker: MarkerReader,
}

pub struct Reader<'a> {
    project: &'a Project,
    extensions: &'static Extensions,
}

impl<'a> Reader<'a> {
    pub fn new(project: &'a Project, extensions: &'static Extensions) -> Self {
        Self {
            project,
            extensions,
        }
    }

    pub fn context(&self) -> Context<'a> {
        let Project { axes, config, .. } = self.project;
        Context {
            axes,
            columns: &config.columns,
            suite_runner: config.suite_runner(),
            read_marker: self.extensions.marker,
        }
    }

    pub fn read(&self) -> Catalogue {
        self.read_globs(self.project.config.catalogue.as_ref())
    }

    /// Like `read`, where a glob may name files that are yet to be written.
    pub fn read_existing(&self) -> Catalogue {
        let names_something = |glob: &&str| {
            !self
                .project
                .tree
                .find(glob)
                .is_ok_and(|matches| matches.is_empty() && matches.opaque.is_empty())
        };
        let globs: Option<List> = self
            .project
            .config
            .catalogue
            .as_ref()
            .map(|globs| globs.strs().filter(names_something).collect());
        self.read_globs(globs.as_ref())
    }

    fn read_globs(&self, globs: Option<&List>) -> Catalogue {
        let mut all = Catalogue::default();
        let paths = files(self.project, globs, &mut all.diagnostics);
        let read: Vec<Catalogue> = paths.par_iter().map(|path| self.read_file(path)).collect();
        for (path, of_file) in paths.into_iter().zip(read) {
            if has_errors(&of_file.diagnostics) {
                all.broken_files.push(path);
            }
            all.append(of_file);
        }
        all.settle(&self.project.axes)
    }

    fn format_of(&self, path: &str) -> Option<&Format> {
        let extension = paths::extension(path);
        self.formats()
            .find(|format| format.extensions.contains(&&*extension))
    }

    fn formats(&self) -> impl Iterator<Item = &Format> {
        OWN_FORMATS.iter().chain(self.extensions.formats)
    }

    pub fn is_readable(&self, path: &str) -> bool {
        self.format_of(path).is_some()
    }

    pub fn read_file(&self, path: &str) -> Catalogue {
        let Some(format) = self.format_of(path) else {
            let formats = quoted_list(
                self.formats()
                    .flat_map(|format| format.extensions.iter().copied()),
            );
            let help = format!("save it as one of {formats}, or narrow `catalogue` in the config");
            return Catalogue {
                diagnostics: vec![yields_nothing(path, help)],
                ..Catalogue::default()
            };
        };
        let mut found = Catalogue::default();
        let Some(mut source) = self
            .project
            .tree
            .read(path)
            .or_report(&mut found.diagnostics)
        else {
            return found;
        };
        // A matrix that is written into a part of the file would define every id a second time.
        let region = generated::region(&source).ok().flatten();
        if let Some(region) = &region {
            source
                .text
                .replace_range(region.clone(), &"\n".repeat(region.len()));
        }
        found = (format.read)(&source, &self.context());
        if found.is_empty() && found.diagnostics.is_empty() && region.is_none() {
            found
                .diagnostics
                .push(yields_nothing(path, columns::advice(&found.unrecognised)));
        }
        if let Some(prefix) = self
            .project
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

fn yields_nothing(path: &str, help: String) -> Diagnostic {
    Diagnostic::warning(
        Code::NoRequirements,
        format!("`{path}` defines no requirements"),
        help,
    )
    .in_file(path)
}
