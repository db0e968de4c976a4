//! The parts of `Cargo.toml` that say where tests are built, and which workspace a file is in.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;
use toml::Value;

use crate::files::paths;
use crate::frameworks::TestFiles;

pub const MANIFEST: &str = "Cargo.toml";

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Manifest {
    #[serde(alias = "project")]
    pub package: Option<PackageTable>,
    workspace: Option<WorkspaceTable>,
    pub lib: Option<TargetTable>,
    pub bin: Vec<TargetTable>,
    pub test: Vec<TargetTable>,
    pub example: Vec<TargetTable>,
    pub bench: Vec<TargetTable>,
    pub features: BTreeMap<String, Vec<String>>,
    #[serde(flatten)]
    dependencies: DependencyTables,
    /// The dependencies of each platform.
    target: BTreeMap<String, DependencyTables>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct PackageTable {
    pub name: String,
    /// A year, or a table that inherits the workspace's.
    pub edition: Option<Value>,
    /// The path of the build script, or whether there is one.
    pub build: Option<Value>,
    // Whether the files in the usual folders are targets without being declared.
    pub autolib: Option<bool>,
    pub autobins: Option<bool>,
    pub autotests: Option<bool>,
    pub autoexamples: Option<bool>,
    pub autobenches: Option<bool>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
pub struct TargetTable {
    pub name: String,
    pub path: Option<String>,
    pub test: Option<bool>,
    pub harness: Option<bool>,
    pub required_features: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
struct DependencyTables {
    dependencies: BTreeMap<String, Value>,
    #[serde(alias = "build_dependencies")]
    build_dependencies: BTreeMap<String, Value>,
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

    pub fn is_workspace(&self) -> bool {
        self.workspace.is_some()
    }

    pub fn optional_dependencies(&self) -> impl Iterator<Item = &str> {
        let platforms = self.target.values().chain([&self.dependencies]);
        platforms
            .flat_map(|tables| tables.dependencies.iter().chain(&tables.build_dependencies))
            .filter(|(_, dependency)| dependency.get("optional") == Some(&Value::Boolean(true)))
            .map(|(name, _)| name.as_str())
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
