//! From a case in pytest's JUnit XML to the test that was declared.

use std::sync::Arc;

use super::folder::Folder;
use crate::files::paths;
use crate::frameworks::{ResultOrigin, TestFiles};
use crate::model::{ReportedName, TestId};

/// A file that a module's dotted name stands for, if pytest's rootdir was `root`.
struct Candidate {
    path: Arc<str>,
    /// From the project's root.
    root: String,
}

/// The Python files of the repository that lie outside the project, from its top.
struct Outsiders(Vec<Arc<str>>);

/// pytest gives `tests/test_a.py::TestB::test_c` the class `tests.test_a.TestB`. Nothing marks
/// where the module ends, so this takes the longest start of it that leads to a file.
pub fn identify(reported: &ReportedName, origin: &ResultOrigin, files: &TestFiles) -> Vec<TestId> {
    let ReportedName::Case { class, name, .. } = reported else {
        return Vec::new();
    };
    let (class, name) = split_node_id(class, name).unwrap_or((class.clone(), name));
    let parts: Vec<&str> = class.split('.').collect();
    for module_length in (1..=parts.len()).rev() {
        let (module, classes) = parts.split_at(module_length);
        let candidates = files_of_module(module, origin, files);
        // No class can be called `global`. Catch2 puts that after the name of its program.
        if candidates.is_empty() || classes == ["global"] {
            continue;
        }
        let spelling = [classes, &[without_group(name)]].concat().join("::");
        let nearest = origin.nearest(candidates, |candidate| &candidate.root);
        let mut tests: Vec<TestId> = nearest
            .iter()
            .map(|candidate| files.id(&candidate.path, &spelling))
            .collect();
        if origin.cwd.is_none() && origin.folder.is_none() {
            tests.extend(namesakes_outside(module, &spelling, files));
        }
        return tests;
    }
    Vec::new()
}

/// Where a path has a bracket, pytest may take all that follows for a case, and give no class.
fn split_node_id<'a>(class: &str, name: &'a str) -> Option<(String, &'a str)> {
    let (path, rest) = name.split_once(".py::").filter(|_| class.is_empty())?;
    let function = rest
        .split('[')
        .next()?
        .rfind("::")
        .map_or(0, |colons| colons + 2);
    let class = format!(
        "{}.{}",
        path.replace('/', "."),
        rest[..function].replace("::", ".")
    );
    Some((class.trim_end_matches('.').to_owned(), &rest[function..]))
}

/// xdist's `--dist loadgroup` adds `@GROUP` to a name.
fn without_group(name: &str) -> &str {
    match name.rfind('@') {
        Some(at) if !name[at..].contains(']') => &name[..at],
        _ => name,
    }
}

fn files_of_module(module: &[&str], origin: &ResultOrigin, files: &TestFiles) -> Vec<Candidate> {
    let file_name = format!("{}.py", module.last().unwrap_or(&""));
    let mut named = files.ending_like(&(module.join(".") + ".py"), &file_name);
    named.extend(file_beside_project(module, origin, files));
    let candidate = |path: Arc<str>| {
        let whole = files.tree.in_repository(&path);
        let root = root_for(&whole, module)?;
        // The rootdir is that of the nearest config file, or one above it.
        let folder = Folder::holding(&path, files);
        let is_possible = folder
            .settings
            .root
            .as_ref()
            .is_none_or(|config| paths::is_within(config, root));
        is_possible.then(|| Candidate {
            root: from_project(root, files),
            path,
        })
    };
    named.into_iter().filter_map(candidate).collect()
}

/// The file outside the project that `module` spells from where `run` started pytest. Without it,
/// the result would go to a namesake in the project.
fn file_beside_project(
    module: &[&str],
    origin: &ResultOrigin,
    files: &TestFiles,
) -> Option<Arc<str>> {
    let path = paths::join(origin.cwd?, &format!("{}.py", module.join("/")));
    let path = files.tree.shortest(&path);
    (paths::is_within(&path, "..") && files.source(&path).is_some()).then(|| path.into())
}

/// The folder from which all the rest of `path` spells `module`. A folder may have dots in its
/// name, so `v1.2.test_a` can also be `v1.2/test_a.py`.
fn root_for<'a>(path: &'a str, module: &[&str]) -> Option<&'a str> {
    let dotted = module.join(".") + ".py";
    let (root, rest) = path.split_at_checked(path.len().checked_sub(dotted.len())?)?;
    let is_whole = root.is_empty() || root.ends_with('/');
    (is_whole && rest.replace('/', ".") == dotted).then(|| root.trim_end_matches('/'))
}

fn from_project(path: &str, files: &TestFiles) -> String {
    paths::relative(&files.tree.in_repository(""), path)
}

/// A result file from outside the project may be that of a sibling package.
fn namesakes_outside(module: &[&str], spelling: &str, files: &TestFiles) -> Vec<TestId> {
    if files.tree.depth() == 0 {
        return Vec::new();
    }
    let all = files.cached("", || {
        let (top, own) = (
            files.tree.rooted_at(&from_project("", files)),
            files.tree.in_repository(""),
        );
        let is_outsider = |path: &&Arc<str>| path.ends_with(".py") && !paths::is_within(path, &own);
        Outsiders(top.files().iter().filter(is_outsider).cloned().collect())
    });
    let of_module = files.cached(&module.join("/"), || {
        let fitting = all.0.iter().filter(|path| root_for(path, module).is_some());
        fitting
            .map(|path| from_project(path, files))
            .collect::<Vec<String>>()
    });
    let declaring = of_module
        .iter()
        .filter_map(|path| files.get(path))
        .filter(|file| file.find(spelling).is_some());
    declaring.map(|file| file.id(spelling)).collect()
}
