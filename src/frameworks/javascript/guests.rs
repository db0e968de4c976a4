//! The tests of a suite that have no name in its file: their titles are computed, or a function from
//! another file declares them.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::FRAMEWORK;
use super::identify::{Reported, identify};
use super::lexer::{self, Dialect};
use super::outline::{COMPUTED_TITLE, calls_while_collecting};
use super::titles::{ANY_TITLE, words_of};
use crate::frameworks::tokens::{Kind, Tokens};
use crate::frameworks::{Guest, ItemKind, ResultOrigin, TestFile, TestFiles, is_file_of};
use crate::model::{ReportedName, TestId, TestName};

/// For each suite that may have such tests, a pattern for all that is in it.
pub fn of_file(file: &TestFile) -> Vec<Guest> {
    let tokens = lexer::lex(file.text(), Dialect::of(file.path()));
    let imported = imported_from_project(&tokens);
    let calls = calls_while_collecting(&tokens).into_iter();
    let mut suites: BTreeSet<TestName> = calls
        .filter(|(function, _)| imported.contains(function))
        .map(|(_, suite)| suite)
        .collect();
    for item in &file.outline.items {
        if item.kind == COMPUTED_TITLE && item.name.case.is_empty() {
            let mut suite = item.name.clone();
            suite.path.pop();
            suites.insert(suite);
        }
    }
    let guest = |suite: TestName| Guest {
        is_named: false,
        ..file.guest(suite.child(ANY_TITLE))
    };
    suites.into_iter().map(guest).collect()
}

/// The names that `import … from './…'` and `… = require('./…')` bind at the top level.
fn imported_from_project<'a>(tokens: &Tokens<'a>) -> FxHashSet<&'a str> {
    let is_relative = |index| tokens.string(index).is_some_and(|it| it.starts_with('.'));
    let (mut names, mut start) = (FxHashSet::default(), None);
    for index in tokens.siblings(0..tokens.len()) {
        let is_end = match tokens.at(index) {
            "import" | "const" | "let" | "var" | "," => {
                start = start
                    .filter(|_| tokens.at(index) == ",")
                    .or(Some(index + 1));
                false
            }
            "from" => is_relative(index + 1),
            "require" => is_relative(index + 2),
            _ => false,
        };
        if let Some(start) = start.take_if(|_| is_end) {
            let words = (start..index).filter(|&it| tokens.kind(it) == Some(Kind::Word));
            names.extend(words.map(|it| tokens.at(it)));
        }
    }
    names
}

/// The ids of some files' suites, by their [words](words_of).
struct Suites(FxHashMap<String, Vec<TestId>>);

impl Suites {
    fn of(paths: &[Arc<str>], files: &TestFiles) -> Self {
        let mut suites = FxHashMap::<String, Vec<TestId>>::default();
        let scripts = paths.iter().filter(|path| is_file_of(&FRAMEWORK, path));
        for file in scripts.filter_map(|path| files.get(path)) {
            for name in file.outline.groups.iter().filter_map(|it| it.name.clone()) {
                let id = file.id_named(name);
                suites.entry(words_of(id.spelling())).or_default().push(id);
            }
        }
        Self(suites)
    }

    /// Those whose titles open one of `names`. Some runners join titles with spaces, so any may end one.
    fn opening(&self, names: &[String]) -> Vec<TestId> {
        let openings =
            (names.iter()).flat_map(|name| name.match_indices(' ').map(|(end, _)| &name[..end]));
        openings
            .filter_map(|words| self.0.get(words))
            .flatten()
            .cloned()
            .collect()
    }
}

/// The suites and files that a result may have run in, unless it is that of a live test.
pub fn hosts(failed: &ReportedName, origin: &ResultOrigin, files: &TestFiles) -> Vec<TestId> {
    let Some(reported) = Reported::of(failed) else {
        return Vec::new();
    };
    let is_live = |test: &TestId| {
        let file = files.get(test.owner_name());
        let kind = file.and_then(|file| Some(file.find(test.spelling())?.kind));
        kind == Some(ItemKind::Test)
    };
    if identify(failed, origin, files).iter().any(is_live) {
        return Vec::new();
    }
    let with_class = reported
        .other_class
        .map(|class| format!("{class} {}", reported.name));
    let names: Vec<String> = with_class
        .iter()
        .chain([&reported.name])
        .map(|name| words_of(name))
        .collect();
    let Some(path) = reported.file else {
        let all = files.cached("", || Suites::of(files.tree.files(), files));
        return all.opening(&names);
    };
    let mut hosts = Vec::new();
    for path in files
        .reported_as(path, origin)
        .iter()
        .filter(|path| is_file_of(&FRAMEWORK, path))
    {
        let own = files.cached(path, || Suites::of(std::slice::from_ref(path), files));
        hosts.extend(own.opening(&names));
        hosts.push(files.id(path, ""));
    }
    hosts
}
