//! Finds the tests of a C or C++ file: the uses of GoogleTest's macros.

use std::cell::OnceCell;

use rustc_hash::FxHashMap;

use super::fixtures::{Fixtures, always_skips};
use super::instantiations::{self, Instantiations};
use super::macros::TestMacro;
use crate::frameworks::c::code::Code;
use crate::frameworks::c::conditionals::Conditionals;
use crate::frameworks::outline::says_todo;
use crate::frameworks::statements::{is_empty_with_todo, only_statement, says_unwritten};
use crate::frameworks::tokens::Tokens;
use crate::frameworks::{Cases, Group, Item, ItemKind, Refusal, TestFiles};
use crate::model::TestName;

const NOT_INSTANTIATED: Refusal = Refusal {
    why: "its suite is never instantiated",
    help: "add an `INSTANTIATE_TEST_SUITE_P` or `INSTANTIATE_TYPED_TEST_SUITE_P` that is not `DISABLED_`",
};

pub fn find(code: &Code, files: &TestFiles) -> (Vec<Item>, Vec<Group>) {
    let tokens = &code.tokens;
    let tests: Vec<TestMacro> = (0..tokens.len())
        .filter_map(|index| TestMacro::parse(tokens, index))
        .collect();
    let mut judge = Judge {
        tokens,
        conditionals: &code.conditionals,
        files,
        fixtures: OnceCell::new(),
        skipping: FxHashMap::default(),
        instantiations: OnceCell::new(),
    };
    let items = tests.iter().map(|test| judge.item(test)).collect();
    (items, judge.groups(&tests))
}

struct Judge<'a> {
    tokens: &'a Tokens<'a>,
    conditionals: &'a Conditionals,
    files: &'a TestFiles,
    fixtures: OnceCell<Fixtures<'a>>,
    /// Whether each fixture that has been asked about skips its tests.
    skipping: FxHashMap<&'a str, bool>,
    instantiations: OnceCell<Instantiations>,
}

impl<'a> Judge<'a> {
    fn item(&mut self, test: &TestMacro<'a>) -> Item {
        Item {
            name: TestName::default().child(test.suite).child(test.name),
            span: self.tokens.span(test.start, test.body),
            kind: self.kind(test),
            cases: Cases::default(),
        }
    }

    fn kind(&mut self, test: &TestMacro<'a>) -> ItemKind {
        if test.suite.starts_with("DISABLED_") || test.name.starts_with("DISABLED_") {
            ItemKind::Skipped("it is `DISABLED_`")
        } else if self.conditionals.is_dead(self.tokens.start(test.start)) {
            ItemKind::Skipped("it is under `#if 0`")
        } else if always_skips(self.tokens, self.conditionals, test.body) {
            ItemKind::Skipped("it always calls `GTEST_SKIP`")
        } else if test.has_fixture() && self.is_skipping(test.suite) {
            ItemKind::Skipped("its fixture always calls `GTEST_SKIP`")
        } else if is_placeholder(self.tokens, test.body) {
            ItemKind::PLACEHOLDER
        } else {
            let is_idle = test.needs_instantiation() && !self.may_be_instantiated(test.suite);
            ItemKind::refused_if(is_idle, &NOT_INSTANTIATED)
        }
    }

    fn fixtures(&self) -> &Fixtures<'a> {
        self.fixtures
            .get_or_init(|| Fixtures::find(self.tokens, self.conditionals))
    }

    fn is_skipping(&mut self, fixture: &'a str) -> bool {
        let known = self.skipping.get(fixture).copied();
        let is_skipping = known.unwrap_or_else(|| self.fixtures().always_skips(fixture));
        self.skipping.insert(fixture, is_skipping);
        is_skipping
    }

    fn may_be_instantiated(&self, suite: &str) -> bool {
        let find = || Instantiations::in_file(self.tokens, self.conditionals);
        self.instantiations.get_or_init(find).may_include(suite)
            || instantiations::may_be_in_project(suite, self.files)
    }

    /// A fixture's class is a group if its tests follow it, with no other test among them.
    fn groups(&self, tests: &[TestMacro]) -> Vec<Group> {
        let last_of: FxHashMap<&str, usize> =
            tests.iter().map(|test| (test.suite, test.start)).collect();
        let (mut groups, mut previous_end) = (Vec::new(), 0);
        for run in tests.chunk_by(|a, b| a.suite == b.suite) {
            let (first, last) = (&run[0], &run[run.len() - 1]);
            if first.has_fixture()
                && last_of[last.suite] == last.start
                && let Some(class) = self.fixtures().start_of(first.suite)
                && (previous_end..first.start).contains(&class)
            {
                let span = self.tokens.span(class, last.body);
                groups.push(Group { span, doc: None });
            }
            previous_end = last.body;
        }
        groups
    }
}

fn is_placeholder(tokens: &Tokens, body: usize) -> bool {
    match only_statement(tokens, body).map(|start| tokens.at(start)) {
        Some("FAIL" | "GTEST_FAIL" | "ADD_FAILURE" | "throw") => says_unwritten(tokens, body),
        Some("SUCCEED" | "GTEST_SUCCEED") => {
            says_unwritten(tokens, body) || says_todo(&tokens.text[tokens.span(body, body)])
        }
        _ => is_empty_with_todo(tokens, body),
    }
}

#[cfg(test)]
mod tests {
    use crate::frameworks::testing::describe_outline;

    #[test]
    fn fixture() {
        let text = include_str!("fixture.cc.txt");
        insta::assert_snapshot!(describe_outline("server_test.cc", text));
    }
}
