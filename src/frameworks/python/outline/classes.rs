//! Decides whether the tests of a class are collected.

use rustc_hash::FxHashSet;

use super::skips;
use super::syntax::{Block, Statement, blocks};
use crate::frameworks::ItemKind;
use crate::frameworks::tokens::Tokens;

/// The methods that run before each test of a class. A skip in one skips them all.
const SET_UP_METHODS: [&str; 4] = ["setUp", "setUpClass", "setup_method", "setup_class"];

pub struct Classes<'a> {
    tokens: &'a Tokens<'a>,
    /// The classes so far that derive from `unittest.TestCase`.
    test_cases: FxHashSet<&'a str>,
}

impl<'a> Classes<'a> {
    pub fn new(tokens: &'a Tokens<'a>) -> Self {
        Self {
            tokens,
            test_cases: FxHashSet::default(),
        }
    }

    /// Takes note of the class whose name is at index `name`, and returns what its tests inherit.
    pub fn define(&mut self, name: usize, body: &[Statement]) -> ItemKind {
        let tokens = self.tokens;
        let mut bases = tokens.inside(name + 1).map(|base| tokens.at(base));
        if bases.any(|base| self.is_test_case(base, name)) {
            self.test_cases.insert(tokens.at(name));
        } else if !tokens.at(name).starts_with("Test") || self.method("__init__", body).is_some() {
            return ItemKind::Unreachable("pytest does not collect its class");
        }
        SET_UP_METHODS
            .into_iter()
            .filter_map(|name| self.method(name, body))
            .map(|method| skips::function_kind(tokens, method))
            .fold(ItemKind::Test, ItemKind::or)
    }

    fn method<'s>(&self, name: &str, body: &'s [Statement]) -> Option<Block<'s>> {
        blocks(body).find(|block| self.tokens.reads(block.head.start(), &["def", name]))
    }

    /// Whether `base`, which the class at index `class` derives from, is a `unittest.TestCase`.
    fn is_test_case(&self, base: &str, class: usize) -> bool {
        if base.contains("TestCase") || self.test_cases.contains(base) {
            return true;
        }
        // A base from another file cannot be looked at, so its name has to tell.
        let has_test_suffix = ["Test", "Tests", "TestBase"]
            .iter()
            .any(|suffix| base.ends_with(suffix));
        let earlier_text = &self.tokens.text[..self.tokens.start(class)];
        has_test_suffix && !earlier_text.contains(&format!("class {base}"))
    }
}
