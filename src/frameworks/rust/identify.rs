//! From the binary and the name in a Rust test's result to the file that declares the test.

use std::sync::Arc;

use super::manifest::{MANIFEST, workspace_root};
use super::package::Package;
use crate::files::paths;
use crate::frameworks::test_files::FilesByName;
use crate::frameworks::{ResultOrigin, TestFiles};
use crate::model::{ReportedName, TestId};

pub fn identify(reported: &ReportedName, origin: &ResultOrigin, files: &TestFiles) -> Vec<TestId> {
    let ReportedName::Case { class, name, .. } = reported else {
        return Vec::new();
    };
    // nextest gives the binary's id as the class. The id starts with the name of the package.
    let binary_id = origin.binary.unwrap_or(class);
    let package_name = binary_id.split("::").next().unwrap_or(binary_id);
    let mut tests = Vec::new();
    for folder in package_folders(package_name, origin, files) {
        let Some(package) = Package::in_folder(files, &folder) else {
            continue;
        };
        for target in &package.targets {
            if target.binary_id == binary_id {
                tests.extend(target.modules(files).tests_named(name, files));
            }
        }
    }
    tests
}

/// The folders of the packages with this `name` that the result could be from. Separate workspaces
/// can each have one.
fn package_folders(name: &str, origin: &ResultOrigin, files: &TestFiles) -> Vec<Arc<str>> {
    let index = files.cached("", || PackageIndex::read(files));
    let mut folders = index.folders_by_name.get(name).cloned().unwrap_or_default();
    // `run` starts cargo in the root of a workspace.
    if let Some(cwd) = origin.cwd
        && folders.len() > 1
    {
        folders.retain(|folder| {
            workspace_root(files, &paths::join(folder, MANIFEST)).as_deref() == Some(cwd)
        });
    }
    origin.nearest(folders, |folder| folder)
}

/// Every package in the project, or around it.
struct PackageIndex {
    folders_by_name: FilesByName,
}

impl PackageIndex {
    fn read(files: &TestFiles) -> Self {
        let in_project = files
            .named(MANIFEST)
            .into_iter()
            .map(|manifest| paths::folder(&manifest).to_owned());
        let above_project = files
            .folders_with("", &[MANIFEST])
            .filter(|folder| !folder.is_empty());
        let mut folders_by_name = FilesByName::default();
        for folder in in_project.chain(above_project) {
            if let Some(package) = Package::in_folder(files, &folder) {
                let folders = folders_by_name.entry(package.name.clone()).or_default();
                folders.push(folder.into());
            }
        }
        Self { folders_by_name }
    }
}
