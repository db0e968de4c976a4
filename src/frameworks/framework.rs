//! What a framework has to say about its tests.

use std::borrow::Cow;
use std::path::Path;

use super::runner::Runner;
use super::{MacroUse, Outline, Refusal, TestFile, TestFiles};
use crate::model::{Notation, Record, ReportedName, Scope, TestId, TestName};

/// One way of writing and running tests.
pub trait Framework: Sync {
    /// A short name that no other framework has.
    fn name(&self) -> &'static str;

    // Finding tests.

    /// The extensions of its files, without the dot.
    fn extensions(&self) -> &'static [&'static str];

    /// The comments and the tests of a file. This must never panic, whatever the text.
    ///
    /// Whether the runner collects a test may depend on other `files`, such as its settings. Read
    /// those with `TestFiles::source`, and keep what is worked out of them with `TestFiles::cached`.
    fn outline(&self, path: &str, text: &str, files: &TestFiles) -> Outline;

    /// Whether its tests have names. If not, each file is one test.
    fn names_tests(&self) -> bool {
        true
    }

    /// Whether a cover may name a file with this `outline` as a whole. By default it may if no test
    /// was found, since the file may be written for a framework that reqmatrix does not know. A
    /// file with no test must then meet the rule for any other language.
    fn is_whole_file_a_test(&self, outline: &Outline) -> bool {
        outline.items.is_empty()
    }

    /// The uses of macros in a file that look like tests, and are none that it knows.
    fn unknown_macros(&self, _path: &str, _files: &TestFiles) -> Vec<MacroUse> {
        Vec::new()
    }

    /// The tests that run in the groups of `file`, and that are not written there.
    fn guests(&self, file: &TestFile, _files: &TestFiles) -> Vec<Guest> {
        let inherited = file.outline.inherited.iter();
        let named = inherited.map(|name| file.guest(name.clone()));
        let whole_class = |name: &TestName| Guest {
            host: file.id_named(name.clone()),
            test: file.id_named(name.clone()),
            is_named: false,
        };
        named
            .chain(file.outline.open_classes.iter().map(whole_class))
            .collect()
    }

    // Comments.

    /// What opens a line comment.
    fn comment_leader(&self) -> &'static str;

    /// Whether a line of code opens a test. This tells when a test has been commented out.
    fn opens_test(&self, line: &str) -> bool;

    /// Whether a line of code gives a test its tags, in a way that is no call. This tells a tag that
    /// has been commented out from one that is meant as a comment.
    fn opens_attribute(&self, _line: &str) -> bool {
        false
    }

    // Names.

    fn notation(&self) -> Notation;

    /// A name as the runner reports it, where that is not how the source spells it.
    fn runtime_name<'a>(&self, spelling: &'a str) -> Cow<'a, str> {
        spelling.into()
    }

    /// `spelling` without its case, where that can be told without looking at the file.
    fn without_case<'a>(&self, spelling: &'a str) -> &'a str {
        spelling
    }

    // Running tests.

    /// Its built-in runners.
    fn runners(&self) -> &'static [&'static dyn Runner] {
        &[]
    }

    /// What `{test}` stands for in a command of the user's own.
    fn selector(&self, test: &TestId, _files: &TestFiles) -> String {
        test.spelling().to_owned()
    }

    /// What joins several selectors in one argument.
    fn selector_separator(&self) -> &'static str {
        ","
    }

    // Results.

    /// Every test of this framework that a result could belong to, and none if it is another
    /// framework's. A result that has several counts for none of them, so never pick one by a guess.
    fn identify(
        &self,
        reported: &ReportedName,
        origin: &ResultOrigin,
        files: &TestFiles,
    ) -> Vec<TestId>;

    /// The groups that a `failed` result may have run in, where the id of its test does not show that.
    fn hosts(
        &self,
        _failed: &ReportedName,
        _origin: &ResultOrigin,
        _files: &TestFiles,
    ) -> Vec<TestId> {
        Vec::new()
    }

    /// If a `failed` result is really that of a hook, a file or a suite of this framework, the
    /// results that it counts against.
    fn scope_of_failure(
        &self,
        _failed: &ReportedName,
        _origin: &ResultOrigin,
        _files: &TestFiles,
    ) -> Option<Scope> {
        None
    }

    /// Why a pass of `test` that is `reported` so proves nothing, if its format would write a skip
    /// or an expected failure of that test in the same way.
    fn doubt_of_pass(
        &self,
        _test: &TestId,
        _reported: &ReportedName,
        _files: &TestFiles,
    ) -> Option<&'static Refusal> {
        None
    }

    /// If the message of a `failed` test shows that a hook of its suite failed, the results that
    /// this counts against. The test keeps its own result.
    fn scope_of_hook(
        &self,
        _failed: &Record,
        _origin: &ResultOrigin,
        _files: &TestFiles,
    ) -> Option<Scope> {
        None
    }

    /// The test of this framework that another framework's `test` exists to run, as a pytest test
    /// may run a scenario. Each result of `test` counts for it too.
    fn run_by(&self, _test: &TestId, _files: &TestFiles) -> Option<TestId> {
        None
    }

    /// Whether one run gives `test` a single result called `name`, so that a second one is a retry.
    fn is_reported_once(&self, _test: &TestId, _name: &str, _files: &TestFiles) -> bool {
        false
    }

    /// Other tests that the runner reports under the same name as `test`, which has `result_count`
    /// results in one file. They share its failures, and never its passes.
    fn lookalikes(&self, _test: &TestId, _result_count: usize, _files: &TestFiles) -> Vec<TestId> {
        Vec::new()
    }
}

/// A test that runs in a class or a suite, and is not one of the live tests that are written there.
#[derive(Clone)]
pub struct Guest {
    /// The innermost group that it runs in.
    pub host: TestId,
    /// What a runner is asked for.
    pub test: TestId,
    /// If not, `test` is a pattern that only a built-in runner can read.
    pub is_named: bool,
}

/// What is known of where a result came from. Folders are given from the project root.
pub struct ResultOrigin<'a> {
    /// Where the runner ran, if `run` started it.
    pub cwd: Option<&'a str>,
    /// The test binary or the module that `run` started, where the results do not name it.
    pub binary: Option<&'a str>,
    /// The folder of the result file, if that is in the project.
    pub folder: Option<String>,
}

impl ResultOrigin<'_> {
    /// Keeps the `candidates` whose `home` is nearest above where the runner ran or wrote. If none
    /// is above it, keeps them all.
    pub fn nearest<T>(&self, mut candidates: Vec<T>, home: impl Fn(&T) -> &str) -> Vec<T> {
        let nearest = candidates
            .iter()
            .map(&home)
            .filter(|home| self.is_in(home))
            .map(str::len)
            .max();
        if let Some(length) = nearest {
            candidates
                .retain(|candidate| self.is_in(home(candidate)) && home(candidate).len() == length);
        }
        candidates
    }

    fn is_in(&self, home: &str) -> bool {
        match (self.cwd, &self.folder) {
            (Some(cwd), _) => Path::new(cwd).starts_with(home),
            // Every result file lies below the root, and could have been copied there from anywhere.
            (None, Some(folder)) => !home.is_empty() && Path::new(folder).starts_with(home),
            (None, None) => false,
        }
    }
}
