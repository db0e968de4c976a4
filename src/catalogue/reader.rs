//! Finds the catalogue's files, and reads each in its format.

use std::sync::Arc;

use rayon::prelude::*;

use super::formats::{self, Context, Extensions, Format, Read};
use super::{Catalogue, Mapper, columns, includes, parent_headers};
use crate::config::{DEFAULT_CATALOGUE, Project};
use crate::diagnostic::{Code, Diagnostic, Result, has_errors};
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
            tree: &self.project.tree,
            axes,
            columns: &config.columns,
            suite_runner: config.suite_runner(),
            markers: self.extensions.markers,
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
        for (path, of_file) in paths.iter().zip(per_file) {
            if has_errors(&of_file.diagnostics) {
                catalogue.broken_files.push(path.clone());
            }
            catalogue.append(of_file);
        }
        let included = std::mem::take(&mut catalogue.includes);
        catalogue
            .diagnostics
            .extend(includes::unread(included, &paths, self, self.project));
        let mut catalogue = catalogue.settle(&self.project.axes);
        let misspelt = parent_headers::warnings(&catalogue.requirements, self.project);
        catalogue.diagnostics.extend(misspelt);
        catalogue
    }

    /// The files that the globs match, without generated matrices. A hidden file has to be named.
    fn files(&self, globs: Option<&List>, diagnostics: &mut Vec<Diagnostic>) -> Vec<Arc<str>> {
        let outputs = self.project.outputs_pattern();
        // Office programs keep a lock file, such as `~$needs.xlsx`, beside a file that is open.
        let is_input = |path: &str| {
            self.is_readable(path)
                && !outputs.is_match(path)
                && !paths::file_name(path).starts_with("~$")
        };
        let mut files = self
            .project
            .files(globs, DEFAULT_CATALOGUE, is_input, diagnostics);
        let is_named =
            |path: &str| globs.is_some_and(|globs| globs.strs().any(|glob| glob == path));
        files.retain(|path| {
            let is_hidden = paths::file_name(path).starts_with('.') && !is_named(path);
            !is_hidden && !self.is_matrix(path, &outputs)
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

    /// The formats that the file's extension could mean. Other tools' come first, as the narrower.
    fn formats_of(&self, path: &str) -> impl Iterator<Item = &Format> {
        let extension = paths::extension(path);
        let formats = self.extensions.formats.iter().chain(formats::BUILT_IN);
        formats.filter(move |format| format.extensions.contains(&&*extension))
    }

    /// Whether some format has the file's extension.
    pub fn is_readable(&self, path: &str) -> bool {
        self.formats_of(path).next().is_some()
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
        if !self.is_readable(path) {
            return no_requirements(path, export_help(path)).fail();
        }
        let context = self.context();
        let mut mapper = Mapper::new(&context);
        let holds_matrix = self.read_into(&mut mapper, path)?;
        let mut catalogue = mapper.finish();
        if catalogue.is_unexplained() && !holds_matrix {
            let help = columns::help_for_header(&catalogue.unrecognised_header);
            catalogue.diagnostics.push(no_requirements(path, help));
        }
        if let Some(pattern) = &self.project.config.id_prefix {
            catalogue.prefix_ids(&paths::id_prefix(pattern, path));
        }
        Ok(catalogue)
    }

    /// Says whether the file holds a generated matrix.
    fn read_into(&self, mapper: &mut Mapper, path: &str) -> Result<bool> {
        let bytes = self.project.tree.read_bytes(path)?;
        if let Some(Read::Bytes(read)) = self.formats_of(path).next().map(|format| &format.read) {
            read(path, &bytes, mapper)?;
            return Ok(false);
        }
        let mut source = Source::decode(path, &bytes)?;
        drop(bytes);
        let holds_matrix = generated::blank_out_region(&mut source);
        for format in self.formats_of(path) {
            match format.read {
                Read::Text(read) => read(&source, mapper)?,
                Read::TextIfRecognised(read) if read(&source, mapper)? => {}
                _ => continue,
            }
            break;
        }
        Ok(holds_matrix)
    }
}

/// How to get the requirements of a file that is in no format that can be read.
pub fn export_help(path: &str) -> String {
    match &*paths::extension(path) {
        extension @ ("docx" | "odt" | "rtf" | "html" | "htm" | "tex" | "org") => format!(
            "convert it to Markdown, as with `pandoc FILE.{extension} -t gfm -o FILE.md`, or paste its table into a spreadsheet"
        ),
        "doc" | "pages" => "save it as .docx, and convert that with `pandoc FILE.docx -t gfm -o FILE.md`".into(),
        "pdf" => "export the document that it was made from as Markdown or a spreadsheet, or its text with `pdftotext FILE.pdf`".into(),
        _ => {
            let extensions = formats::BUILT_IN.iter().map(|format| format.extensions[0]);
            let known = Vec::from_iter(extensions).join(", ");
            format!("save it in one of the formats {known}, or narrow `catalogue` in the config")
        }
    }
}

fn no_requirements(path: &str, help: String) -> Diagnostic {
    let message = format!("`{path}` defines no requirements");
    Diagnostic::warning(Code::NoRequirements, message, help).in_file(path)
}
