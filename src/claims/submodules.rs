//! Which submodules hold this project's tests. The annotations of any other name its own ids.

use crate::config::{CONFIG_FILE, DEFAULT_CATALOGUE, Project};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::files::{Globs, paths};
use crate::frameworks;

const THIRD_PARTY_FOLDERS: [&str; 7] = [
    "3rdparty",
    "deps",
    "extern",
    "external",
    "third-party",
    "third_party",
    "vendor",
];

pub struct Submodule {
    pub folder: String,
    pub is_foreign: bool,
}

pub struct Submodules(Vec<Submodule>);

impl Submodules {
    pub fn of(project: &Project) -> Self {
        let globs = project.config.sources.iter().flat_map(|globs| globs.strs());
        let named: Vec<String> = globs.map(Globs::literal_prefix).collect();
        let submodule = |folder: String| Submodule {
            is_foreign: !named.iter().any(|path| paths::is_within(path, &folder))
                && !holds_own_tests(project, &folder),
            folder,
        };
        Self(
            project
                .tree
                .submodules()
                .into_iter()
                .map(submodule)
                .collect(),
        )
    }

    /// The innermost submodule that holds `path`.
    pub fn holding(&self, path: &str) -> Option<&Submodule> {
        let holding = self
            .0
            .iter()
            .filter(|it| paths::is_within(path, &it.folder));
        holding.max_by_key(|submodule| submodule.folder.len())
    }
}

/// Whether the submodule is named as tests are, and shows no sign of being another project.
fn holds_own_tests(project: &Project, folder: &str) -> bool {
    let catalogue = Globs::literal_prefix(DEFAULT_CATALOGUE);
    let has = |name: &str| project.tree.exists(&paths::below(folder, name));
    frameworks::is_test_folder(paths::file_name(folder))
        && !folder
            .split('/')
            .any(|name| THIRD_PARTY_FOLDERS.contains(&name))
        && !has(CONFIG_FILE)
        && !has(&catalogue)
}

/// The warning for the submodule in `folder`, which has an annotation at `example`.
pub fn not_read(folder: &str, example: &Span) -> Diagnostic {
    let message = format!(
        "the annotations in the submodule `{folder}` are not read, since it may be another project"
    );
    let help = format!(
        "if they are this project's, name it in the config, as in `sources = [\"**\", \"{folder}\"]`; \
         if not, name it under `exclude`"
    );
    Diagnostic::warning(Code::MisplacedAnnotation, message, help).at(example)
}
