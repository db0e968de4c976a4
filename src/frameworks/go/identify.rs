//! From the package and name that `go test` reports to the file that declares the test.

use std::sync::Arc;

use super::module::Module;
use super::package;
use super::suites::Suites;
use crate::files::paths;
use crate::frameworks::test_files::FilesByName;
use crate::frameworks::{ResultOrigin, TestFiles};
use crate::model::{Owner, ReportedName, Scope, TestId};

pub fn identify(reported: &ReportedName, origin: &ResultOrigin, files: &TestFiles) -> Vec<TestId> {
    let Some((import_path, name)) = package_and_name(reported) else {
        return Vec::new();
    };
    let mut tests = Vec::new();
    for package in packages(import_path, origin, files) {
        for path in files_declaring(name, &package.folder, files) {
            tests.push(files.id(&path, name));
        }
    }
    tests
}

/// gotestsum and go-junit-report make up a case for a package that fails outside its tests.
pub fn scope_of_failure(
    failed: &ReportedName,
    origin: &ResultOrigin,
    files: &TestFiles,
) -> Option<Scope> {
    let ReportedName::Case { suites, .. } = failed else {
        return None;
    };
    let (import_path, name) = package_and_name(failed)?;
    let is_made_up = matches!(
        name,
        "TestMain" | "Failure" | "[build failed]" | "[setup failed]"
    ) && !packages(import_path, origin, files).is_empty()
        && identify(failed, origin, files).is_empty();
    is_made_up.then(|| Scope::Suites(suites.clone()))
}

fn package_and_name(reported: &ReportedName) -> Option<(&str, &str)> {
    match reported {
        ReportedName::InPackage { package, name } => Some((package, name)),
        // gotestsum and go-junit-report name the suite after the package. The class may have only
        // the end of its path, which could be the whole path of another.
        ReportedName::Case {
            suites,
            class,
            name,
            ..
        } => {
            let is_longer = |suite: &&String| {
                matches!(class.as_str(), "" | ".")
                    || suite
                        .strip_suffix(class)
                        .is_some_and(|start| start.ends_with('/'))
            };
            Some((suites.last().filter(is_longer).unwrap_or(class), name))
        }
        _ => None,
    }
}

struct Package {
    folder: String,
    module: Arc<Module>,
}

/// Every module in the project, and the nearest one above it.
struct Modules(Vec<Arc<Module>>);

fn packages(import_path: &str, origin: &ResultOrigin, files: &TestFiles) -> Vec<Package> {
    let modules = files.cached("", || {
        let manifests = files.named("go.mod");
        let mut folders: Vec<&str> = manifests.iter().map(|path| paths::folder(path)).collect();
        if !folders.contains(&"") {
            folders.push("");
        }
        Modules(
            folders
                .into_iter()
                .map(|folder| Module::around(folder, files))
                .collect(),
        )
    });
    let packages = modules
        .0
        .iter()
        .filter_map(|module| Package::in_module(import_path, module, files));
    origin.nearest(packages.collect(), |package| &package.module.folder)
}

impl Package {
    /// `None` if `module` does not hold the package with this `import_path`.
    fn in_module(import_path: &str, module: &Arc<Module>, files: &TestFiles) -> Option<Self> {
        let in_module = import_path.strip_prefix(module.path.as_ref()?)?;
        // `example.com/apple` is not in the module `example.com/app`.
        if !in_module.is_empty() && !in_module.starts_with('/') {
            return None;
        }
        let folder = paths::join(&module.folder, in_module.trim_start_matches('/'));
        let folder = files.tree.shortest(&folder);
        // A folder with a `go.mod` of its own has another import path.
        (Module::around(&folder, files).folder == module.folder).then(|| Self {
            folder,
            module: module.clone(),
        })
    }
}

/// The files of one folder that have a test function, or part of its suite, by its name.
struct ByFunction(FilesByName);

fn files_with_function(name: &str, folder: &str, files: &TestFiles) -> Vec<Arc<str>> {
    let index = files.cached(folder, || {
        let mut by_function = FilesByName::default();
        for file in package::test_files(folder, files).filter_map(|path| files.get(path)) {
            for item in &file.outline.items {
                let declaring = by_function.entry(item.name.path.concat()).or_default();
                if declaring.last() != Some(file.path()) {
                    declaring.push(file.path().clone());
                }
            }
        }
        ByFunction(by_function)
    });
    let function = name.split('/').next().unwrap_or_default();
    index.0.get(function).cloned().unwrap_or_default()
}

/// The test files directly in `folder` that declare `name` most closely.
fn files_declaring(name: &str, folder: &str, files: &TestFiles) -> Vec<Arc<str>> {
    let mut declaring = files_with_function(name, folder, files);
    let closeness = |path: &Arc<str>| {
        let file = files.get(path)?;
        let item = file.find(name)?;
        // A file that declares the subtest itself is a closer match than one that has only its function.
        Some((
            package::may_be_reported(item.kind),
            !item.name.case.is_empty(),
        ))
    };
    let closest = declaring.iter().filter_map(closeness).max();
    declaring.retain(|path| closest.is_some() && closeness(path) == closest);
    declaring
}

/// `test` as each other file of its suite would call it. A suite's teardown fails the function that
/// runs it, and that function passes when all its methods skip, wherever they are declared.
pub fn in_other_files_of_suite(test: &TestId, files: &TestFiles) -> Vec<TestId> {
    let (own, function) = (test.owner_name(), test.name().path.concat());
    let folder = paths::folder(own);
    let declaring = files_with_function(&function, folder, files);
    if declaring.len() < 2 {
        return Vec::new();
    }
    let suites = Suites::of(folder, files);
    let runners = declaring
        .iter()
        .filter_map(|path| suites.runner(path, &function));
    let paths = runners
        .filter(|runner| runner.paths.contains(own))
        .flat_map(|runner| &runner.paths);
    let id_in = |path: &Arc<str>| {
        TestId::new(
            Owner::File(path.clone()),
            test.name().clone(),
            test.spelling(),
        )
    };
    paths.filter(|path| &***path != own).map(id_in).collect()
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
