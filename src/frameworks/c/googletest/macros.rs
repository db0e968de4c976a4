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

    pub fn of(item: &Item, file: &TestFile) -> Self {
        Self::of_macro(macro_of(item, file.text())).unwrap_or(Self::None)
    }
}

/// An outline does not keep the macro, but it is always the first word of the test's source.
fn macro_of<'a>(item: &Item, text: &'a str) -> &'a str {
    let source = text.get(item.span.clone()).unwrap_or_default();
    let mut words = source.split(|c: char| c != '_' && !c.is_alphabetic());
    words.next().unwrap_or_default()
}

/// Whether `item` is written as one of GoogleTest's is.
pub fn has_macro(item: &Item, text: &str) -> bool {
    item.name.path.len() == 2 && Parameter::of_macro(macro_of(item, text)).is_some()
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
