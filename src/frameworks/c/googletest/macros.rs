//! The macros that declare a test.

use crate::frameworks::tokens::Tokens;
use crate::frameworks::{Item, TestFile};

/// What a test's cases vary in.
#[derive(Clone, Copy, PartialEq)]
pub enum Parameter {
    None,
    Value,
    Type,
}

impl Parameter {
    fn of_macro(name: &str) -> Option<Self> {
        match name {
            "TEST" | "TEST_F" | "GTEST_TEST" | "GTEST_TEST_F" => Some(Self::None),
            "TEST_P" => Some(Self::Value),
            "TYPED_TEST" | "TYPED_TEST_P" => Some(Self::Type),
            _ => None,
        }
    }

    /// An outline does not keep the macro, but it is always the first word of the test's source.
    pub fn of(item: &Item, file: &TestFile) -> Self {
        let mut words = file
            .source_of(item)
            .split(|c: char| c != '_' && !c.is_alphabetic());
        words.next().and_then(Self::of_macro).unwrap_or(Self::None)
    }
}

/// `TEST(Suite, Name) { body }`
pub struct TestMacro<'a> {
    /// The index of the macro's name.
    pub start: usize,
    macro_name: &'a str,
    pub suite: &'a str,
    pub name: &'a str,
    /// The index of the `{`.
    pub body: usize,
}

impl<'a> TestMacro<'a> {
    pub fn parse(tokens: &Tokens<'a>, start: usize) -> Option<Self> {
        let macro_name = tokens.at(start);
        Parameter::of_macro(macro_name)?;
        let following: [&str; 6] = std::array::from_fn(|step| tokens.at(start + 1 + step));
        let ["(", suite, ",", name, ")", "{"] = following else {
            return None;
        };
        Some(Self {
            start,
            macro_name,
            suite,
            name,
            body: start + following.len(),
        })
    }

    /// Whether its suite is the name of a class.
    pub fn has_fixture(&self) -> bool {
        !matches!(self.macro_name, "TEST" | "GTEST_TEST")
    }

    pub fn needs_instantiation(&self) -> bool {
        self.macro_name.ends_with("_P")
    }
}
