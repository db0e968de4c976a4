//! The parts of `Cargo.toml` that say where tests are built, and which workspace a file is in.

use std::path::Path;

use serde::Deserialize;

use crate::files::paths;
use crate::frameworks::TestFiles;

pub const MANIFEST: &str = "Cargo.toml";

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Manifest {
    pub package: Option<PackageTable>,
    workspace: Option<WorkspaceTable>,
    pub lib: TargetTable,
    pub bin: Vec<TargetTable>,
    pub test: Vec<TargetTable>,
    pub example: Vec<TargetTable>,
    pub bench: Vec<TargetTable>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct PackageTable {
    pub name: String,
    /// Whether the files in `tests/` are targets without being declared. By default they are.
    pub autotests: Option<bool>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct TargetTable {
    pub name: String,
    pub path: Option<String>,
    pub required_features: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct WorkspaceTable {
    exclude: Vec<String>,
}

impl Manifest {
    /// `None` if `folder` has no manifest, or one that is not valid.
    pub fn read(files: &TestFiles, folder: &str) -> Option<Self> {
        let source = files.source(&paths::join(folder, MANIFEST))?;
        toml::from_str(&source.text).ok()
    }
}

/// The folder of the workspace that holds the file at `path`. A package that is in no workspace is
/// its own. `None` if there is no manifest above the file.
pub fn workspace_root(files: &TestFiles, path: &str) -> Option<String> {
    let package = files.folders_with(path, &[MANIFEST]).next()?;
    let workspace = files
        .folders_with(path, &[MANIFEST])
        .find(|folder| is_workspace_of(files, folder, &package));
    Some(workspace.unwrap_or(package))
}

/// Whether `folder` has a workspace that does not exclude the `package` below it.
fn is_workspace_of(files: &TestFiles, folder: &str, package: &str) -> bool {
    let manifest = Manifest::read(files, folder);
    let Some(workspace) = manifest.and_then(|manifest| manifest.workspace) else {
        return false;
    };
    let mut excluded = workspace.exclude.iter();
    !excluded.any(|path| Path::new(package).starts_with(paths::join(folder, path)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::frameworks::testing::project;

    #[test]
    fn an_excluded_package_is_its_own_workspace() {
        let (_folder, files) = project(&[
            ("rust/Cargo.toml", "[workspace]\nexclude = ['fuzz']"),
            ("rust/core/Cargo.toml", "[package]\nname = 'core'"),
            ("rust/fuzz/Cargo.toml", "[package]\nname = 'fuzz'"),
        ]);
        let root = |path| workspace_root(&files, path);
        assert_eq!(root("rust/core/src/lib.rs").as_deref(), Some("rust"));
        assert_eq!(root("rust/fuzz/src/lib.rs").as_deref(), Some("rust/fuzz"));
        assert_eq!(root("script.rs"), None);
    }
}
