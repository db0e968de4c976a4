//! From the package and name that `go test` reports to the file that declares the test.

use std::sync::Arc;

use crate::files::paths;
use crate::frameworks::{ResultOrigin, TestFiles};
use crate::model::{ReportedName, TestId};

pub fn identify(reported: &ReportedName, origin: &ResultOrigin, files: &TestFiles) -> Vec<TestId> {
    // gotestsum and go-junit-report put the package in the class.
    let (ReportedName::InPackage { package, name }
    | ReportedName::Case {
        class: package,
        name,
        ..
    }) = reported
    else {
        return Vec::new();
    };
    let above_root = files
        .folders_with("", &["go.mod"])
        .find(|folder| folder.starts_with(".."));
    let manifests = files
        .named("go.mod")
        .into_iter()
        .chain(above_root.map(|folder| format!("{folder}/go.mod").into()));
    let packages: Vec<Package> = manifests
        .filter_map(|manifest| Package::in_module(package, &manifest, files))
        .collect();
    let nearest = origin.nearest(packages, |package| &package.module_folder);
    let declaring = nearest
        .iter()
        .flat_map(|package| files_declaring(name, &package.folder, files));
    declaring.map(|path| files.id(&path, name)).collect()
}

struct Package {
    folder: String,
    module_folder: String,
}

impl Package {
    /// `None` if the module of `manifest` does not hold the package with this `import_path`.
    fn in_module(import_path: &str, manifest: &str, files: &TestFiles) -> Option<Self> {
        let source = files.source(manifest)?;
        let module = source.text.lines().find_map(|line| {
            line.trim()
                .strip_prefix("module")?
                .split_whitespace()
                .next()
        })?;
        let below = import_path
            .strip_prefix(module.trim_matches('"'))
            .filter(|below| below.is_empty() || below.starts_with('/'))?;
        let module_folder = paths::folder(manifest).to_owned();
        let folder = files
            .tree
            .shortest(&paths::join(&module_folder, below.trim_start_matches('/')));
        Some(Self {
            folder,
            module_folder,
        })
    }
}

/// The test files directly in `folder` that declare `name`.
fn files_declaring(name: &str, folder: &str, files: &TestFiles) -> Vec<Arc<str>> {
    let (mut with_subtest, mut with_function) = (Vec::new(), Vec::new());
    for path in files
        .below(folder)
        .iter()
        .filter(|path| paths::folder(path) == folder && path.ends_with("_test.go"))
    {
        match files.get(path).as_ref().and_then(|file| file.find(name)) {
            Some(item) if item.name.case.is_empty() => with_function.push(path.clone()),
            Some(_) => with_subtest.push(path.clone()),
            None => {}
        }
    }
    // A suite's method is in one file, and the function that runs the suite may be in another.
    if with_subtest.is_empty() {
        with_function
    } else {
        with_subtest
    }
}

/// Go reports a table's second row named `x` as `x#01`, and a cover with `case=x` means both. A
/// subtest that the source spells out is a test of its own.
pub fn first_row_of_that_name(test: &TestId, files: &TestFiles) -> Option<TestId> {
    let (written, number) = test.spelling().rsplit_once('#')?;
    let file = files.get(test.owner_name())?;
    let is_row =
        number.len() > 1 && number.parse::<u32>().is_ok() && !file.declares(test.spelling());
    is_row.then(|| file.id(written))
}
