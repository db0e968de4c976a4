//! From the package and name that `go test` reports to the file that declares the test.

use std::sync::Arc;

use crate::files::paths;
use crate::frameworks::{ResultOrigin, TestFiles};
use crate::model::{ReportedName, TestId};

pub fn identify(reported: &ReportedName, origin: &ResultOrigin, files: &TestFiles) -> Vec<TestId> {
    let (import_path, name) = match reported {
        ReportedName::InPackage { package, name } => (package, name),
        // gotestsum and go-junit-report put the package in the class.
        ReportedName::Case { class, name, .. } => (class, name),
        _ => return Vec::new(),
    };
    let packages: Vec<Package> = manifests(files)
        .iter()
        .filter_map(|manifest| Package::in_module(import_path, manifest, files))
        .collect();
    let mut tests = Vec::new();
    for package in origin.nearest(packages, |package| &package.module_folder) {
        for path in files_declaring(name, &package.folder, files) {
            tests.push(files.id(&path, name));
        }
    }
    tests
}

/// Every `go.mod` in the project, and the nearest one above it.
fn manifests(files: &TestFiles) -> Vec<Arc<str>> {
    let mut manifests = files.named("go.mod");
    let mut folders = files.folders_with("", &["go.mod"]);
    if let Some(above_root) = folders.find(|folder| folder.starts_with("..")) {
        manifests.push(format!("{above_root}/go.mod").into());
    }
    manifests
}

struct Package {
    folder: String,
    /// The folder of its `go.mod`.
    module_folder: String,
}

impl Package {
    /// `None` if the module of `manifest` does not hold the package with this `import_path`.
    fn in_module(import_path: &str, manifest: &str, files: &TestFiles) -> Option<Self> {
        let source = files.source(manifest)?;
        let in_module = import_path.strip_prefix(module_path(&source.text)?)?;
        // `example.com/apple` is not in the module `example.com/app`.
        if !in_module.is_empty() && !in_module.starts_with('/') {
            return None;
        }
        let module_folder = paths::folder(manifest);
        let folder = paths::join(module_folder, in_module.trim_start_matches('/'));
        Some(Self {
            folder: files.tree.shortest(&folder),
            module_folder: module_folder.to_owned(),
        })
    }
}

/// The path in the `module example.com/app` line of a `go.mod`.
fn module_path(manifest_text: &str) -> Option<&str> {
    let path = manifest_text
        .lines()
        .filter_map(|line| line.trim().strip_prefix("module"))
        .find_map(|rest| rest.split_whitespace().next())?;
    Some(path.trim_matches('"'))
}

/// The test files directly in `folder` that declare `name`.
fn files_declaring(name: &str, folder: &str, files: &TestFiles) -> Vec<Arc<str>> {
    let test_files = files
        .below(folder)
        .iter()
        .filter(|path| paths::folder(path) == folder && path.ends_with("_test.go"));
    let mut with_subtest = Vec::new();
    let mut with_function = Vec::new();
    for path in test_files {
        match files.get(path).as_ref().and_then(|file| file.find(name)) {
            Some(item) if item.name.case.is_empty() => with_function.push(path.clone()),
            Some(_) => with_subtest.push(path.clone()),
            None => {}
        }
    }
    // A file that declares the subtest itself is a closer match than one that has only its function.
    if with_subtest.is_empty() {
        with_function
    } else {
        with_subtest
    }
}

/// For a result called `TestTable/x#01`, gives `TestTable/x`.
///
/// Go adds the number when a second row of a table is also called `x`, and a cover with `case=x`
/// means both rows. A repeated subtest that the source spells out is a test of its own.
pub fn first_row_of_that_name(test: &TestId, files: &TestFiles) -> Option<TestId> {
    let (first_row, number) = test.spelling().rsplit_once('#')?;
    let file = files.get(test.owner_name())?;
    // Go pads the number to two digits.
    let is_numbered_by_go = number.len() >= 2 && number.parse::<u32>().is_ok();
    if is_numbered_by_go && !file.declares(test.spelling()) {
        Some(file.id(first_row))
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_module_path_may_be_quoted_or_have_a_comment() {
        assert_eq!(module_path("// a\nmodule a.io/b // c\n"), Some("a.io/b"));
        assert_eq!(module_path("module \"a.io/b\""), Some("a.io/b"));
        assert_eq!(module_path("go 1.22"), None);
    }
}
