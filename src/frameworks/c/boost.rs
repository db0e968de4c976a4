//! Boost.Test, with the tests and suites that register themselves.

use std::cell::LazyCell;
use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::FRAMEWORK;
use super::calls::Call;
use super::code::sources_with;
use super::found::{File, Found, Test};
use super::identify::{Lookup, Reported};
use super::lexer::lex;
use super::library::Library;
use crate::diagnostic::limits;
use crate::files::{Source, paths};
use crate::frameworks::{Group, Guest, Header, ItemKind, TestFile, TestFiles, is_file_of};
use crate::model::{Scope, TestId, TestName};

const DISABLED: ItemKind = ItemKind::Skipped("it is disabled");
const MAY_FAIL: ItemKind = ItemKind::Skipped("it has expected failures");

/// A suite or a test, with what its decorators make of it.
struct Unit<'a> {
    name: &'a str,
    start: usize,
    kind: ItemKind,
}

/// What all the openings of one suite say of it.
struct Suite {
    kind: ItemKind,
    opening_count: usize,
}

pub fn find(file: &File, found: &mut Found) {
    let neighbours =
        LazyCell::new(|| DisabledSuites::in_folder(paths::folder(file.path), file.files));
    let is_disabled_elsewhere = |suite: &[&str]| neighbours.has(suite, file.code.tokens.text);
    read(file, found, &is_disabled_elsewhere);
}

/// Adds the tests and suites of `file` to `found`, and gives what the file says of each suite.
fn read<'a>(
    file: &File<'a>,
    found: &mut Found,
    is_disabled_elsewhere: &dyn Fn(&[&str]) -> bool,
) -> FxHashMap<Vec<&'a str>, Suite> {
    let tokens = &file.code.tokens;
    let mut suites: Vec<Unit> = Vec::new();
    let mut by_path = FxHashMap::<Vec<&str>, Suite>::default();
    // A later opening of a suite may have its decorators, so these wait until the file has been read.
    let (mut tests, mut openings) = (Vec::new(), Vec::new());
    // Those of `BOOST_TEST_DECORATOR`, which speak of the unit that follows.
    let mut leading: Vec<Call> = Vec::new();
    let mut may_fail = FxHashSet::default();
    for call in file.code.calls() {
        let is_live = !file.code.conditionals.is_dead(call.offset());
        match call.name() {
            "BOOST_TEST_DECORATOR" if is_live => leading.push(call),
            "BOOST_AUTO_TEST_CASE_EXPECTED_FAILURES" if is_live => {
                may_fail.insert(tokens.at(call.start + 2));
            }
            "BOOST_AUTO_TEST_SUITE" | "BOOST_FIXTURE_TEST_SUITE"
                if is_live && suites.len() < limits::NESTING =>
            {
                if let Some(opening) = unit(call, std::mem::take(&mut leading), found) {
                    let kind = opening.kind;
                    suites.push(opening);
                    let suite = by_path.entry(path_of(&suites)).or_insert(Suite {
                        kind,
                        opening_count: 0,
                    });
                    suite.kind = suite.kind.or(kind);
                    suite.opening_count += 1;
                }
            }
            "BOOST_AUTO_TEST_SUITE_END" if is_live => {
                let path = path_of(&suites);
                if let Some(suite) = suites.pop() {
                    openings.push((path, suite.start..call.span().end));
                }
            }
            name => {
                if let Some(has_variants) = has_variants(name)
                    && let Some(body) = call.body()
                    && let Some(test) = unit(call, std::mem::take(&mut leading), found)
                {
                    let path = [path_of(&suites), vec![test.name]].concat();
                    let kind = if may_fail.remove(test.name) {
                        MAY_FAIL
                    } else {
                        test.kind
                    };
                    let span = test.start..tokens.span(body, body).end;
                    tests.push((path, span, kind.or(file.code.kind_of(body)), has_variants));
                }
            }
        }
    }
    for (path, span, own, has_variants) in tests {
        let around = (1..path.len()).filter_map(|end| by_path.get(&path[..end]));
        let kind = around
            .rfold(own, |kind, suite| suite.kind.or(kind))
            .or(ItemKind::skipped_if(
                (1..path.len()).any(|end| is_disabled_elsewhere(&path[..end])),
                "another file disables its suite",
            ));
        let test = Test::new(Library::Boost, &path, span, kind);
        found.tests.push(test.with_variants(has_variants));
    }
    for (path, span) in openings {
        let name = path
            .iter()
            .fold(TestName::default(), |name, it| name.child(it));
        found.groups.push(Group {
            is_reopened: by_path.get(&path).is_some_and(|it| it.opening_count > 1),
            ..Group::named(name, span)
        });
    }
    by_path
}

/// The suites that the files of one folder disable, each with the file that does. Files further
/// apart are not read, since nothing shows that they are of one program.
#[derive(Default)]
struct DisabledSuites(Vec<(Vec<String>, Arc<Source>)>);

impl DisabledSuites {
    fn in_folder(folder: &str, files: &TestFiles) -> Arc<Self> {
        files.cached(folder, || {
            let is_neighbour =
                |path: &&Arc<str>| paths::folder(path) == folder && is_file_of(&FRAMEWORK, path);
            let neighbours = files.below(folder).iter().filter(is_neighbour);
            let mut all = Self::default();
            for source in neighbours.filter_map(|path| files.source(path)) {
                all.add_file(&source, files);
            }
            all
        })
    }

    fn add_file(&mut self, source: &Arc<Source>, files: &TestFiles) {
        let has = |word| source.text.contains(word);
        if !has("BOOST_AUTO_TEST_SUITE_END") || !(has("disabled") || has("enable_if")) {
            return;
        }
        let file = File {
            path: &source.path,
            code: &lex(&source.text),
            files,
            libraries: Vec::new(),
        };
        for (path, suite) in read(&file, &mut Found::default(), &|_| false) {
            if suite.kind == DISABLED {
                let path = path.into_iter().map(str::to_owned).collect();
                self.0.push((path, source.clone()));
            }
        }
    }

    /// Whether `suite` is disabled in the program of the file that has this `text`.
    fn has(&self, suite: &[&str], text: &str) -> bool {
        let mut all = self.0.iter();
        all.any(|(path, source)| path == suite && may_share_program(text, &source.text))
    }
}

fn path_of<'a>(suites: &[Unit<'a>]) -> Vec<&'a str> {
    suites.iter().map(|suite| suite.name).collect()
}

/// The files that open each outermost suite.
struct Openers(FxHashMap<Arc<str>, BTreeSet<Arc<str>>>);

/// The live tests that other files add to the suites of `file`.
pub fn guests(file: &TestFile, files: &TestFiles) -> Vec<Guest> {
    let outermost = |file: &TestFile| -> BTreeSet<Arc<str>> {
        let names = file.outline.groups.iter().filter_map(|it| it.name.as_ref());
        names
            .filter_map(|name| name.path.first().cloned())
            .collect()
    };
    let openers = || {
        let mut openers = Openers(FxHashMap::default());
        let sources = sources_with(&["BOOST_AUTO_TEST_SUITE_END"], files);
        for other in sources.iter().filter_map(|source| files.get(&source.path)) {
            for suite in outermost(&other) {
                openers
                    .0
                    .entry(suite)
                    .or_default()
                    .insert(other.path().clone());
            }
        }
        openers
    };
    let mut guests = Vec::new();
    for suite in outermost(file) {
        let openers = files.cached("", openers);
        let paths = openers.0.get(&suite).into_iter().flatten();
        for other in paths
            .filter(|&path| path != file.path())
            .filter_map(|path| files.get(path))
        {
            if !may_share_program(file.text(), other.text()) {
                continue;
            }
            for item in &other.outline.items {
                if item.kind == ItemKind::Test && item.name.path.first() == Some(&suite) {
                    guests.push(Guest {
                        test: other.id_of(item),
                        ..file.guest(item.name.clone())
                    });
                }
            }
        }
    }
    guests
}

/// Two files that each have a `main` are two programs.
fn may_share_program(text: &str, other: &str) -> bool {
    let macros = ["BOOST_TEST_MODULE", "BOOST_TEST_MAIN"];
    let has_main = |text: &str| macros.iter().any(|name| text.contains(name));
    !has_main(text) || !has_main(other)
}

/// `None` if the macro defines no test.
fn has_variants(name: &str) -> Option<bool> {
    match name.strip_prefix("BOOST_")? {
        "AUTO_TEST_CASE" | "FIXTURE_TEST_CASE" => Some(false),
        "AUTO_TEST_CASE_TEMPLATE" | "FIXTURE_TEST_CASE_TEMPLATE" => Some(true),
        "DATA_TEST_CASE" | "DATA_TEST_CASE_F" => Some(true),
        _ => None,
    }
}

fn unit<'a>(call: Call<'a>, leading: Vec<Call>, found: &mut Found) -> Option<Unit<'a>> {
    let tokens = call.tokens;
    let arguments = call.arguments();
    let name = call.word(arguments.get(usize::from(call.name().ends_with("_F")))?)?;
    let is_decorators = |argument: &Range<usize>| tokens.at(argument.start) == "*";
    let own = arguments.into_iter().filter(is_decorators);
    let lists = leading
        .iter()
        .map(|call| tokens.inside(call.start + 1))
        .chain(own);
    let mut kind = ItemKind::Test;
    for list in lists {
        if tokens.spelled(list.clone()).contains("enable_if<false>") {
            kind = DISABLED;
        }
        for decorator in Call::among(tokens, list) {
            found.headers.push(Header::attribute(decorator.span()));
            kind = kind.or(match decorator.name() {
                "disabled" => DISABLED,
                "expected_failures" if decorator.spelled_arguments() != "0" => MAY_FAIL,
                _ => ItemKind::Test,
            });
        }
    }
    let start = leading.first().unwrap_or(&call).offset();
    Some(Unit { name, start, kind })
}

/// The value for `--run_test`. A test with data is a suite, and one with types is several tests.
pub fn filter(test: &Test) -> String {
    let path = test.joined("/");
    if test.has_variants {
        format!("{path}:{path}<*")
    } else {
        path
    }
}

/// The class of a result is its suites. A row of data is `_0` in a suite, and a type follows in `<>`.
pub fn identify(reported: &Reported, lookup: &Lookup) -> Vec<TestId> {
    let Reported {
        class,
        name,
        file: None,
        ..
    } = *reported
    else {
        return Vec::new();
    };
    let in_class = |name: &str| {
        if class.is_empty() {
            name.to_owned()
        } else {
            format!("{class}.{name}")
        }
    };
    let (spelling, case) = match (name.strip_prefix('_'), name.split_once('<')) {
        (Some(row), _) if row.parse::<usize>().is_ok() => (class.to_owned(), row),
        (_, Some((name, rest))) => (in_class(name), rest.strip_suffix('>').unwrap_or(rest)),
        _ => (in_class(name), ""),
    };
    let fits = |test: &Test| test.library == Library::Boost && test.has_variants != case.is_empty();
    lookup.declared(&spelling, case, fits)
}

/// A failure in a suite's fixture is a case of its own, in the suite above.
pub fn scope_of_failure(failed: &Reported, files: &TestFiles) -> Option<Scope> {
    let suite = failed
        .name
        .strip_suffix("-setup-teardown")
        .or(failed.name.strip_suffix("-timed-execution"))?;
    // Another framework's test may have such a name.
    if sources_with(&["boost/test/", "BOOST_AUTO_TEST_SUITE"], files).is_empty() {
        return None;
    }
    Some(match failed.class {
        "" if suite == failed.suite || suite == "boost_test" => Scope::Run,
        "" => Scope::Dotted(suite.to_owned()),
        class => Scope::Dotted(format!("{class}.{suite}")),
    })
}
