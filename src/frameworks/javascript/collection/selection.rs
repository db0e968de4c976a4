//! The files that one invocation of a runner collects.

use serde_json::Value;

use super::folder::{self, Folder};
use super::patterns::{Patterns, full_path};
use super::{Tool, config, jest, vitest};
use crate::files::paths;
use crate::frameworks::TestFiles;

/// A file that has tests.
pub struct Candidate<'a> {
    path: &'a str,
    full_path: String,
    has_in_source_tests: bool,
}

impl<'a> Candidate<'a> {
    pub fn new(path: &'a str, has_in_source_tests: bool, files: &TestFiles) -> Self {
        Self {
            path,
            full_path: full_path(path, files),
            has_in_source_tests,
        }
    }
}

pub enum Selection {
    Files(Files),
    /// Whatever any of these collects.
    Projects(Vec<Selection>),
    /// The projects whose folders or config files match, each with its own settings.
    ProjectsAt(Tool, Patterns),
}

#[derive(Default)]
pub struct Files {
    /// The full paths of the folders that are searched. With none, only `include` decides.
    pub roots: Vec<String>,
    pub include: Patterns,
    /// These count only if they have in-source tests.
    pub include_source: Patterns,
    pub exclude: Patterns,
    /// What the command line narrows them to.
    pub filter: Option<Patterns>,
}

impl Files {
    pub fn matching(include: Patterns) -> Self {
        Self {
            include,
            ..Self::default()
        }
    }

    fn takes(&self, candidate: &Candidate) -> bool {
        let path = &candidate.full_path;
        let is_included = self.include.is_match(path)
            || (candidate.has_in_source_tests && self.include_source.is_match(path));
        let is_searched =
            self.roots.is_empty() || self.roots.iter().any(|root| paths::is_within(path, root));
        let is_wanted = self
            .filter
            .as_ref()
            .is_none_or(|filter| filter.is_match(path));
        is_included && is_searched && is_wanted && !self.exclude.is_match(path)
    }
}

impl From<Files> for Selection {
    fn from(files: Files) -> Self {
        Self::Files(files)
    }
}

impl Selection {
    /// The `projects` of Vitest or Jest in `folder`. `inline` reads one that is not a path.
    pub fn of_projects<'a>(
        tool: Tool,
        projects: &'a [Value],
        folder: &str,
        inline: impl Fn(&'a Value) -> Self,
        files: &TestFiles,
    ) -> Self {
        let (mut selections, mut patterns) = (Vec::new(), Patterns::default());
        for project in projects {
            let Some(glob) = project.as_str() else {
                selections.push(inline(project));
                continue;
            };
            let glob = glob.replace("<rootDir>", ".");
            let path = paths::join(folder, &glob);
            if folder::has_file(&path, files) {
                selections.push(project_of_config(tool, &path, files));
            } else if patterns
                .add_glob(&full_path(folder, files), &glob)
                .is_none()
                || path == folder
            {
                selections.push(project_of_folder(tool, &Folder::at(folder, files), files));
            }
        }
        selections.push(Self::ProjectsAt(tool, patterns));
        Self::Projects(selections)
    }

    pub fn has_projects(&self) -> bool {
        !matches!(self, Self::Files(_))
    }

    pub fn takes(&self, candidate: &Candidate, files: &TestFiles) -> bool {
        match self {
            Self::Files(own) => own.takes(candidate),
            Self::Projects(projects) => projects
                .iter()
                .any(|project| project.takes(candidate, files)),
            Self::ProjectsAt(tool, patterns) => folder::above(candidate.path, files)
                .iter()
                .any(|folder| is_taken_by_project_in(folder, *tool, patterns, candidate, files)),
        }
    }
}

/// Whether `patterns` name the `folder` or a config file in it, and that project collects the file.
fn is_taken_by_project_in(
    folder: &Folder,
    tool: Tool,
    patterns: &Patterns,
    candidate: &Candidate,
    files: &TestFiles,
) -> bool {
    let takes = |path: &str, read: &dyn Fn() -> Selection| {
        patterns.is_match(&full_path(path, files))
            && files
                .cached(&format!("{tool:?} {path}"), read)
                .takes(candidate, files)
    };
    takes(&folder.path, &|| project_of_folder(tool, folder, files))
        || folder
            .configs(files)
            .iter()
            .any(|path| takes(path, &|| project_of_config(tool, path, files)))
}

fn project_of_folder(tool: Tool, folder: &Folder, files: &TestFiles) -> Selection {
    match tool {
        Tool::Jest => jest::project(&jest::settings_in(folder, files), &folder.path, files),
        _ => vitest::project(&vitest::settings_in(folder, files), &folder.path, files),
    }
}

fn project_of_config(tool: Tool, path: &str, files: &TestFiles) -> Selection {
    match tool {
        Tool::Jest => jest::project(&jest::settings_at(path, files), paths::folder(path), files),
        _ => vitest::project(&config::read(path, files), paths::folder(path), files),
    }
}
