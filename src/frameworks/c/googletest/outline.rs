//! Finds the tests of a C or C++ file: the uses of GoogleTest's macros.

use std::cell::OnceCell;

use rustc_hash::FxHashMap;

use super::fixtures::{Fixtures, SKIP_MACROS};
use super::instantiations::{self, Instantiations};
use super::macros::TestMacro;
use crate::frameworks::c::found::{File, Found, Test};
use crate::frameworks::c::library::Library;
use crate::frameworks::{ItemKind, Refusal};

const NOT_INSTANTIATED: Refusal = Refusal {
    why: "its suite is never instantiated",
    help: "add an `INSTANTIATE_TEST_SUITE_P` or `INSTANTIATE_TYPED_TEST_SUITE_P` that is not `DISABLED_`",
};

pub fn find(file: &File, found: &mut Found) {
    let tokens = &file.code.tokens;
    let tests: Vec<TestMacro> = (0..tokens.len())
        .filter_map(|index| TestMacro::parse(tokens, index))
        .collect();
    let mut judge = Judge {
        file,
        fixtures: OnceCell::new(),
        skipping: FxHashMap::default(),
        instantiations: OnceCell::new(),
    };
    for test in &tests {
        let (path, span) = ([test.suite, test.name], tokens.span(test.start, test.body));
        found.tests.push(Test::new(
            Library::GoogleTest,
            &path,
            span,
            judge.kind(test),
        ));
    }
    let with_fixture = tests.iter().filter(|test| test.has_fixture());
    found.group_by_suite(with_fixture.filter_map(|test| {
        Some((
            test.suite,
            tokens.start(judge.fixtures().start_of(test.suite)?),
        ))
    }));
}

struct Judge<'a> {
    file: &'a File<'a>,
    fixtures: OnceCell<Fixtures<'a>>,
    /// Whether each fixture that has been asked about skips its tests.
    skipping: FxHashMap<&'a str, bool>,
    instantiations: OnceCell<Instantiations>,
}

impl<'a> Judge<'a> {
    fn kind(&mut self, test: &TestMacro<'a>) -> ItemKind {
        if test.suite.starts_with("DISABLED_") || test.name.starts_with("DISABLED_") {
            ItemKind::Skipped("it is `DISABLED_`")
        } else if self.file.code.always_calls(test.body, SKIP_MACROS) {
            ItemKind::Skipped("it always calls `GTEST_SKIP`")
        } else if test.has_fixture() && self.is_skipping(test.suite) {
            ItemKind::Skipped("its fixture always calls `GTEST_SKIP`")
        } else {
            let is_idle = test.needs_instantiation() && !self.may_be_instantiated(test.suite);
            self.file
                .code
                .kind_of(test.body)
                .or(ItemKind::refused_if(is_idle, &NOT_INSTANTIATED))
        }
    }

    fn fixtures(&self) -> &Fixtures<'a> {
        self.fixtures.get_or_init(|| Fixtures::find(self.file.code))
    }

    fn is_skipping(&mut self, fixture: &'a str) -> bool {
        let known = self.skipping.get(fixture).copied();
        let is_skipping = known.unwrap_or_else(|| self.fixtures().always_skips(fixture, self.file));
        self.skipping.insert(fixture, is_skipping);
        is_skipping
    }

    fn may_be_instantiated(&self, suite: &str) -> bool {
        let find = || Instantiations::in_file(&self.file.code.tokens, &self.file.code.conditionals);
        self.instantiations.get_or_init(find).may_include(suite)
            || instantiations::may_be_in_project(suite, self.file.files)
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
