//! From the binary and the name in a Rust test's result to the file that declares the test.

use std::sync::Arc;

use super::manifest::{MANIFEST, workspace_root};
use super::modules::ModuleTree;
use super::package::{Package, Packages};
use crate::files::paths;
use crate::frameworks::{ResultOrigin, TestFiles};
use crate::model::{ReportedName, TestId};

pub fn identify(reported: &ReportedName, origin: &ResultOrigin, files: &TestFiles) -> Vec<TestId> {
    in_binaries(reported, origin, files, ModuleTree::tests_named)
}

/// The modules that a result is in, if a macro has made its test.
pub fn hosts(reported: &ReportedName, origin: &ResultOrigin, files: &TestFiles) -> Vec<TestId> {
    if !identify(reported, origin, files).is_empty() {
        return Vec::new();
    }
    in_binaries(reported, origin, files, ModuleTree::modules_around)
}

/// What `find` gives for the name of a result, in each binary that it could be from.
fn in_binaries(
    reported: &ReportedName,
    origin: &ResultOrigin,
    files: &TestFiles,
    find: fn(&ModuleTree, &str, &TestFiles) -> Vec<TestId>,
) -> Vec<TestId> {
    let ReportedName::Case { class, name, .. } = reported else {
        return Vec::new();
    };
    // nextest gives the binary's id as the class. The id starts with the name of the package.
    let binary_id = origin.binary.unwrap_or(class);
    let package_name = binary_id.split("::").next().unwrap_or(binary_id);
    let mut tests = Vec::new();
    for package in packages_named(package_name, origin, files) {
        for target in &package.targets {
            if target.binary_id == binary_id {
                tests.extend(find(target.modules(files), name, files));
            }
        }
    }
    tests
}

/// The packages with this `name` that the result could be from.
fn packages_named(name: &str, origin: &ResultOrigin, files: &TestFiles) -> Vec<Arc<Package>> {
    let mut packages = Packages::of(files).named(name);
    // `run` starts cargo in the root of a workspace.
    if let Some(cwd) = origin.cwd
        && packages.len() > 1
    {
        packages.retain(|package| {
            workspace_root(files, &paths::join(&package.folder, MANIFEST)).as_deref() == Some(cwd)
        });
    }
    origin.nearest(packages, |package| &package.folder)
}
