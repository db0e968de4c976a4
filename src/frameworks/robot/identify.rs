//! Traces a result in `output.xml`, or in Robot's xUnit file, back to its test.

use std::sync::Arc;

use super::folders::INIT_FILE;
use super::{Robot, names};
use crate::files::paths;
use crate::frameworks::test_files::FilesByName;
use crate::frameworks::{Item, ResultOrigin, TestFile, TestFiles, is_file_of, wildcards};
use crate::model::{Owner, ReportedName, TestId};

/// The files, by what follows the last dot of their suite's name.
struct BySuite(FilesByName);

/// The tests of a file whose names have a variable or an escape: each position, with the fixed parts.
struct Rewritten(Vec<(usize, Vec<String>)>);

/// The position of the test that DataDriver replaces, if the file imports that.
struct Template(Option<usize>);

impl Template {
    fn of(file: &TestFile) -> Self {
        let mut items = file.outline.items.iter();
        Self(items.position(|item| !item.cases.is_complete))
    }
}

/// How well the full name of a suite agrees with the path of a file.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    /// The outermost suite has another name, as after `--name` or in a run of several paths.
    BelowTop,
    Whole,
}

pub fn tests(reported: &ReportedName, origin: &ResultOrigin, files: &TestFiles) -> Vec<TestId> {
    match reported {
        ReportedName::Titled { file, titles, line } if is_file_of(&Robot, file) => {
            let name = titles.concat();
            let paths = files.reported_as(file, origin);
            let tests = tests_in(&paths, &name, *line, files);
            match &paths[..] {
                [only] if tests.is_empty() => {
                    vec![TestId::undeclared(Owner::File(only.clone()), &name)]
                }
                _ => tests,
            }
        }
        ReportedName::Case {
            suites,
            class,
            name,
            file: None,
        } => tests_in(&files_of_class(class, suites, files), name, None, files),
        _ => Vec::new(),
    }
}

fn tests_in(paths: &[Arc<str>], name: &str, line: Option<usize>, files: &TestFiles) -> Vec<TestId> {
    let read = paths.iter().filter_map(|path| files.get(path));
    read.flat_map(|file| tests_named(&file, name.trim(), line, files))
        .collect()
}

fn tests_named(file: &TestFile, name: &str, line: Option<usize>, files: &TestFiles) -> Vec<TestId> {
    let items = &file.outline.items;
    // Each test that DataDriver makes is a case of the one that it replaces.
    if let Some(template) = files.cached(file.path(), || Template::of(file)).0 {
        let template = &items[template];
        let case = template.name.with_case(name);
        return vec![file.id(&file.framework.notation().spell(&case))];
    }
    let rewritten = files.cached(file.path(), || {
        let written = items.iter().map(|item| file.spelling(item)).enumerate();
        let special = written.filter(|(_, written)| written.contains(['{', '\\']));
        Rewritten(
            special
                .map(|(at, it)| (at, names::fixed_parts(&it)))
                .collect(),
        )
    });
    let fitting = (rewritten.0.iter()).filter(|(_, fixed)| wildcards::fits(fixed, name));
    let mut candidates: Vec<&Item> = fitting.map(|(at, _)| &items[*at]).collect();
    candidates.extend(file.namesakes(name));
    let is_on_line = |item: &&Item| Some(file.line_of(item.span.start)) == line;
    if candidates.iter().any(is_on_line) {
        candidates.retain(is_on_line);
    }
    let mut tests: Vec<TestId> = candidates.iter().map(|item| file.id_of(item)).collect();
    tests.sort();
    tests.dedup();
    tests
}

/// The class of a case is the full name of its suite, such as `Tests.Log In`.
fn files_of_class(class: &str, suites: &[String], files: &TestFiles) -> Vec<Arc<str>> {
    // Before version 5, Robot wrote only the outermost suite.
    let top = match suites {
        [top] if class.starts_with(top) => top,
        [top, ..] if class == suites.join(".") => top,
        _ => return Vec::new(),
    };
    let index = files.cached("", || by_suite(files));
    let named = index.0.get(last_part(class)).into_iter().flatten();
    let fitting: Vec<(Fit, &Arc<str>)> = named
        .filter_map(|path| Some((fit(class, top, path, files)?, path)))
        .collect();
    let best = fitting.iter().map(|(fit, _)| *fit).max();
    let kept = fitting.into_iter().filter(|(fit, _)| Some(*fit) == best);
    kept.map(|(_, path)| path.clone()).collect()
}

fn by_suite(files: &TestFiles) -> BySuite {
    let mut index = FilesByName::default();
    for path in files.tree.files() {
        if is_file_of(&Robot, path) && paths::file_name(path) != INIT_FILE {
            let key = last_part(&names::of_file(path, files).0).to_owned();
            index.entry(key).or_default().push(path.clone());
        }
    }
    BySuite(index)
}

fn last_part(name: &str) -> &str {
    name.rsplit('.').next().unwrap_or(name)
}

/// Takes the names of the file and its folders off the end of `class`, until only `top` is left.
fn fit(class: &str, top: &str, path: &str, files: &TestFiles) -> Option<Fit> {
    let folders = paths::ancestors(path).map(|folder| names::of_folder(folder, files));
    let mut outwards = std::iter::once(names::of_file(path, files)).chain(folders);
    let mut rest = class;
    while rest != top {
        rest = rest.strip_suffix(&outwards.next()?.0)?.strip_suffix('.')?;
    }
    if outwards.next().is_some_and(|name| name.0 == top) {
        Some(Fit::Whole)
    } else {
        (class != top).then_some(Fit::BelowTop)
    }
}
