//! Finds the catalogue's files, and reads each in its format.

use std::sync::Arc;

use rayon::prelude::*;

use super::formats::{self, Context, Extensions, Format};
use super::{Catalogue, columns};
use crate::config::{DEFAULT_CATALOGUE, Project};
use crate::diagnostic::{Code, Diagnostic, Result, has_errors, quoted_list};
use crate::files::{Globs, Source, generated, paths};
use crate::model::List;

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
            marker: self.extensions.marker,
        }
    }

    pub fn read(&self) -> Catalogue {
        self.read_globs(self.project.config.catalogue.as_ref())
    }

    /// Like `read`, but a glob that matches nothing is no error: its files may be yet to be written.
    pub fn read_existing(&self) -> Catalogue {
        let mut globs = self.project.config.catalogue.clone();
        if let Some(List(globs)) = &mut globs {
            globs.retain(|glob| !self.matches_nothing(glob));
        }
        self.read_globs(globs.as_ref())
    }

    fn matches_nothing(&self, glob: &str) -> bool {
        let matches = self.project.tree.find(glob);
        matches.is_ok_and(|matches| matches.is_empty() && matches.opaque.is_empty())
    }

    fn read_globs(&self, globs: Option<&List>) -> Catalogue {
        let mut catalogue = Catalogue::default();
        let paths = self.files(globs, &mut catalogue.diagnostics);
        let per_file: Vec<Catalogue> = paths.par_iter().map(|path| self.read_file(path)).collect();
        for (path, of_file) in paths.into_iter().zip(per_file) {
            if has_errors(&of_file.diagnostics) {
                catalogue.broken_files.push(path);
            }
            catalogue.append(of_file);
        }
        catalogue.settle(&self.project.axes)
    }

    /// The files that the globs match, without hidden files and generated matrices.
    fn files(&self, globs: Option<&List>, diagnostics: &mut Vec<Diagnostic>) -> Vec<Arc<str>> {
        let outputs = self.project.outputs_pattern();
        let mut files = self.project.files(globs, DEFAULT_CATALOGUE, diagnostics);
        files.retain(|path| {
            !paths::file_name(path).starts_with('.') && !self.is_matrix(path, &outputs)
        });
        files
    }

    fn is_matrix(&self, path: &str, outputs: &Globs) -> bool {
        if !outputs.is_match(path) {
            return false;
        }
        let text = self.project.tree.read_output(path);
        text.is_some_and(|text| generated::is_replaceable(&text))
    }

    fn formats(&self) -> impl Iterator<Item = &Format> {
        formats::BUILT_IN.iter().chain(self.extensions.formats)
    }

    fn format_of(&self, path: &str) -> Option<&Format> {
        let extension = paths::extension(path);
        self.formats()
            .find(|format| format.extensions.contains(&&*extension))
    }

    /// Whether some format has the file's extension.
    pub fn is_readable(&self, path: &str) -> bool {
        self.format_of(path).is_some()
    }

    /// What one file holds. The result is not settled.
    pub fn read_file(&self, path: &str) -> Catalogue {
        self.try_read_file(path)
            .unwrap_or_else(|failure| Catalogue {
                diagnostics: failure.0,
                ..Catalogue::default()
            })
    }

    fn try_read_file(&self, path: &str) -> Result<Catalogue> {
        let format = self
            .format_of(path)
            .ok_or_else(|| self.unknown_format(path))?;
        let mut source = self.project.tree.read(path)?;
        let holds_matrix = blank_out_matrix(&mut source);
        let mut catalogue = (format.read)(&source, &self.context());
        if catalogue.is_empty() && catalogue.diagnostics.is_empty() && !holds_matrix {
            let help = columns::help_for_header(&catalogue.unrecognised_header);
            catalogue.diagnostics.push(no_requirements(path, help));
        }
        if let Some(pattern) = &self.project.config.id_prefix {
            catalogue.prefix_ids(&paths::id_prefix(pattern, path));
        }
        Ok(catalogue)
    }

    fn unknown_format(&self, path: &str) -> Diagnostic {
        let extensions = self.formats().flat_map(|format| format.extensions);
        let known = quoted_list(extensions.copied());
        let help = format!("save it as one of {known}, or narrow `catalogue` in the config");
        no_requirements(path, help)
    }
}

/// A matrix that is generated into a region of the file would define every id a second time. It is
/// replaced with as many bytes of blank lines, so that spans stay true. Says whether there was one.
fn blank_out_matrix(source: &mut Source) -> bool {
    let Ok(Some(region)) = generated::region(source) else {
        return false;
    };
    let blank = "\n".repeat(region.len());
    source.text.replace_range(region, &blank);
    true
}

fn no_requirements(path: &str, help: String) -> Diagnostic {
    let message = format!("`{path}` defines no requirements");
    Diagnostic::warning(Code::NoRequirements, message, help).in_file(path)
}
