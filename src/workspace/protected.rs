//! Which files are the project's inputs, so that no output is written over one.

use std::path::{Path, PathBuf};

use crate::claims::overrides;
use crate::config::{DEFAULT_CATALOGUE, DEFAULT_OVERRIDES, Project};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::files::{Globs, paths, real_path};
use crate::interop;
use crate::model::{List, canonical_id, fill};
use crate::workspace::Workspace;

pub struct Protected<'a> {
    workspace: &'a Workspace,
    /// The files that are read by name and that git lists, each after the last part of its real path.
    listed: Vec<(String, String)>,
    /// The real paths of the other files that are read by name, and of results.
    unlisted: Vec<PathBuf>,
}

impl<'a> Protected<'a> {
    /// Call this after the command has read all that it needs, templates included.
    pub fn new(workspace: &'a Workspace, result_files: &[PathBuf]) -> Self {
        let (tree, config) = (&workspace.project.tree, &workspace.project.config);
        let mut names = tree.files_read();
        names.push(workspace.project.config_span.path.to_string());
        names.extend(
            config
                .outputs()
                .into_iter()
                .filter_map(|output| Some(output.template?.value)),
        );
        let mut listed = Vec::new();
        let mut unlisted = Vec::from_iter(result_files.iter().filter_map(|file| real_path(file)));
        for name in names {
            match tree.listed_file(&name) {
                Some(real) => listed.push((loose_name(&real), name)),
                None => unlisted.extend(tree.resolve(&name).ok()),
            }
        }
        Self {
            workspace,
            listed,
            unlisted,
        }
    }

    /// Whether the project reads `file`, which is a real path.
    pub fn contains(&self, file: &Path) -> bool {
        let (tree, path) = (&self.workspace.project.tree, self.project_path(file));
        // Following the links on the way to a file is slow, so only those of this name are resolved.
        let wanted = loose_name(&path);
        let mut namesakes = self.listed.iter().filter(|(last, _)| *last == wanted);
        namesakes.any(|(_, name)| tree.resolve(name).is_ok_and(|real| real == file))
            || self.unlisted.iter().any(|real| real == file)
            || self.is_specification(&path)
            || self.holds_annotations(&path)
    }

    /// Whether a new `file` would be read as a catalogue or as overrides.
    pub fn would_contain(&self, file: &Path) -> bool {
        is_catalogue_or_overrides(&self.workspace.project, &self.project_path(file))
    }

    /// Fails if `file` is the matrix, or a file that a sparse checkout leaves out.
    pub fn check_free_for_report(&self, file: &Path) -> Result<()> {
        let (project, path) = (&self.workspace.project, self.project_path(file));
        if project
            .config
            .outputs()
            .iter()
            .any(|output| paths::normalize(&output.path) == path)
        {
            let message = format!("`{path}` is where `reqmatrix generate` writes the matrix");
            return Diagnostic::error(Code::ForeignFile, message, "choose another path").fail();
        }
        project.tree.check_not_left_out(&path)
    }

    fn project_path(&self, file: &Path) -> String {
        self.workspace.project.tree.path_to(file)
    }

    /// Only `check` and `extract` read the specification, so it is known here by its globs.
    fn is_specification(&self, path: &str) -> bool {
        let project = &self.workspace.project;
        let is_page = |pattern: &str| {
            Globs::new([&*fill(pattern, &[("rev", "*")])]).is_ok_and(|glob| glob.is_match(path))
        };
        let is_matrix = project.outputs_pattern().is_match(path)
            && project
                .tree
                .read_output(path)
                .is_none_or(|text| crate::files::generated::is_replaceable(&text));
        !is_matrix
            && project.config.spec.iter().any(|spec| {
                spec.paths.strs().any(is_page)
                    && !Globs::new(spec.exclude.strs()).is_ok_and(|globs| globs.is_match(path))
            })
    }

    /// Every text file is searched, but only one that holds an annotation is an input.
    fn holds_annotations(&self, path: &str) -> bool {
        let tree = &self.workspace.project.tree;
        let claims = self
            .workspace
            .matrix
            .claims
            .chunk_by(|a, b| a.span.path == b.span.path);
        let mut files = claims.map(|in_one_file| &in_one_file[0].span.path);
        files.any(|name| **tree.link_target(name).unwrap_or(name) == *path)
    }
}

/// The last part of `path`, without what some file systems ignore in a name.
fn loose_name(path: &str) -> String {
    canonical_id(paths::file_name(path)).to_lowercase()
}

/// Whether a file at `path` is read as one, or would be if it were there.
pub(super) fn is_catalogue_or_overrides(project: &Project, path: &str) -> bool {
    let config = &project.config;
    let is_read = interop::catalogue_reader(project).is_readable(path)
        && is_named(path, config.catalogue.as_ref(), DEFAULT_CATALOGUE)
        || overrides::is_input(path)
            && is_named(path, config.overrides.as_ref(), DEFAULT_OVERRIDES);
    is_read && !project.excluded.is_match(path)
}

fn is_named(path: &str, globs: Option<&List>, default: &str) -> bool {
    let globs = globs.map_or(vec![default], |globs| globs.strs().collect());
    Globs::new(globs).is_ok_and(|globs| globs.is_match(path))
}
