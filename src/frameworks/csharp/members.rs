//! The tests of one class, by the names that its results can have.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::FRAMEWORK;
use super::class::Type;
use super::library::Test;
use super::rules::Rules;
use super::types::Types;
use crate::frameworks::{Framework, ItemKind, TestFiles};
use crate::model::{Owner, TestId};

/// The tests whose results a class reports, whether it declares or inherits them.
#[derive(Default)]
pub struct Members {
    by_method: FxHashMap<String, Vec<Member>>,
    by_title: FxHashMap<String, Vec<Member>>,
    /// Those whose cases could have any name.
    with_computed_names: Vec<Member>,
}

#[derive(Clone)]
struct Member {
    path: Arc<str>,
    spelling: String,
    has_cases: bool,
    /// It is inherited from a class that runs it too, and has its results there.
    runs_elsewhere: bool,
}

impl Members {
    pub fn of(class: &Type, types: &Types, files: &TestFiles) -> Self {
        let (mut members, rules) = (Self::default(), Rules::new(types, files));
        for test in Test::all_of(types, class) {
            let runs_elsewhere =
                test.owner != class && rules.class_kind(test.owner, test.library) == ItemKind::Test;
            members.add(&test, runs_elsewhere);
        }
        members
    }

    fn add(&mut self, test: &Test, runs_elsewhere: bool) {
        let member = Member {
            path: test.part.path.clone(),
            spelling: FRAMEWORK
                .notation()
                .spell(&test.part.name.child(test.name())),
            // Overloads share an id, so they must agree on this.
            has_cases: (test.owner.methods_called(test.name())).any(|(_, own)| own.has_parameters),
            runs_elsewhere,
        };
        for title in test.titles().filter_map(|title| title.text.clone()) {
            self.by_title.entry(title).or_default().push(member.clone());
        }
        if test.has_computed_names() {
            self.with_computed_names.push(member.clone());
        }
        self.by_method
            .entry(test.name().to_owned())
            .or_default()
            .push(member);
    }

    /// The tests that a result called `name` could be of.
    pub fn reported_as(&self, name: &str, files: &TestFiles) -> Vec<TestId> {
        let (head, arguments) = split_off_arguments(name);
        let method = head.split('<').next().unwrap_or(head).trim_end();
        let mut found: Vec<(&Member, &str)> = Vec::new();
        for (members, case) in [
            (self.by_method.get(method), arguments),
            (self.by_title.get(name), name),
            (self.by_title.get(head).filter(|_| head != name), name),
        ] {
            found.extend(members.into_iter().flatten().map(|member| (member, case)));
        }
        let mut tests = Vec::new();
        if found.is_empty() {
            found.extend(self.with_computed_names.iter().map(|member| (member, name)));
            // It may as well be the result of a test that has been removed.
            let doubtful = found
                .iter()
                .find(|(member, _)| !member.is_seen_to_name_cases(files));
            tests.extend(
                doubtful
                    .map(|(member, _)| TestId::undeclared(Owner::File(member.path.clone()), name)),
            );
        }
        if found.iter().all(|(member, _)| member.runs_elsewhere) {
            return Vec::new();
        }
        tests.extend(found.iter().map(|(member, case)| member.id(case, files)));
        tests
    }
}

impl Member {
    fn id(&self, case: &str, files: &TestFiles) -> TestId {
        if self.has_cases && !case.is_empty() {
            files.id(&self.path, &format!("{}({case})", self.spelling))
        } else {
            files.id(&self.path, &self.spelling)
        }
    }

    fn is_seen_to_name_cases(&self, files: &TestFiles) -> bool {
        struct NamesCases(bool);
        let names_cases = |text: &str| text.contains("SetName") || text.contains("TestName");
        let read = || {
            NamesCases(
                files
                    .source(&self.path)
                    .is_some_and(|it| names_cases(&it.text)),
            )
        };
        files.cached(&self.path, read).0
    }
}

/// `Adds` and `1, 2` for `Adds(1, 2)`.
fn split_off_arguments(name: &str) -> (&str, &str) {
    match name.split_once('(') {
        Some((head, rest)) => (head, rest.strip_suffix(')').unwrap_or(rest)),
        None => (name, ""),
    }
}
