//! Finds the tests of a Rust file: functions with a test attribute, named by their inline modules.

use std::ops::Range;

use super::attributes::Attributes;
use super::lexer::{ends_item, identifier, lex};
use crate::frameworks::tokens::Tokens;
use crate::frameworks::{Cases, Item, ItemKind, Outline};
use crate::model::TestName;

pub fn outline(text: &str) -> Outline {
    Outline::new(lex(text), |tokens, items| {
        let file = Block::new(tokens, TestName::default(), ItemKind::Test);
        file.find_tests(0..tokens.len(), items);
    })
}

/// Reads one list of items: a file, an inline module or the input of a macro.
struct Block<'a> {
    tokens: &'a Tokens<'a>,
    /// The inline modules around the block.
    module: TestName,
    /// What every test in the block inherits.
    kind: ItemKind,
    /// The attributes that have been read since the last item ended.
    attributes: Attributes,
    /// The `#` of the first of those.
    first_attribute: Option<usize>,
}

impl<'a> Block<'a> {
    fn new(tokens: &'a Tokens<'a>, module: TestName, kind: ItemKind) -> Self {
        Self {
            tokens,
            module,
            kind,
            attributes: Attributes::default(),
            first_attribute: None,
        }
    }

    fn find_tests(mut self, range: Range<usize>, items: &mut Vec<Item>) {
        let tokens = self.tokens;
        let mut index = range.start;
        while index < range.end {
            // Each arm gives the last token or group that it has read.
            let last = match tokens.at(index) {
                "#" => self.read_attribute(index),
                "fn" if self.attributes.is_test() => self.read_test(index, range.end, items),
                "mod" => self.read_module(index, items),
                "{" => self.read_macro_input(index, items),
                "(" if tokens.before(index, 1) == "!" => self.read_macro_input(index, items),
                _ => index,
            };
            if ends_item(tokens, last) {
                self.attributes = Attributes::default();
                self.first_attribute = None;
            }
            index = tokens.after(last);
        }
    }

    fn read_attribute(&mut self, hash: usize) -> usize {
        if self.tokens.reads(hash, &["#", "["]) {
            let bracket = hash + 1;
            self.first_attribute.get_or_insert(hash);
            self.attributes.add(self.tokens, bracket + 1);
            bracket
        } else if self.tokens.reads(hash, &["#", "!", "["]) {
            // An inner attribute applies to the block itself.
            let bracket = hash + 2;
            let mut inner = Attributes::default();
            inner.add(self.tokens, bracket + 1);
            self.kind = self.kind.or(inner.kind());
            bracket
        } else {
            hash
        }
    }

    /// Reads `fn name() { .. }`, whose `fn` is at `keyword`.
    fn read_test(&self, keyword: usize, block_end: usize, items: &mut Vec<Item>) -> usize {
        let tokens = self.tokens;
        let (name, _) = identifier(tokens, keyword + 1);
        let body = tokens
            .siblings(keyword..block_end)
            .find(|&index| ends_item(tokens, index))
            .unwrap_or(block_end - 1);
        items.push(Item {
            name: self.module.child(name),
            span: tokens.span(self.first_attribute.unwrap_or(keyword), body),
            kind: self.kind_of_item(),
            cases: Cases::default(),
        });
        body
    }

    /// Reads `mod name { .. }`. The `;` of `mod name;` counts as a body with nothing in it.
    fn read_module(&self, keyword: usize, items: &mut Vec<Item>) -> usize {
        let (name, body) = identifier(self.tokens, keyword + 1);
        let module = Block::new(self.tokens, self.module.child(name), self.kind_of_item());
        module.find_tests(self.tokens.inside(body), items);
        body
    }

    /// Macros such as `proptest!` and `cfg_if!` leave their items in the module that calls them.
    fn read_macro_input(&self, bracket: usize, items: &mut Vec<Item>) -> usize {
        let input = Block::new(self.tokens, self.module.clone(), self.kind_of_item());
        input.find_tests(self.tokens.inside(bracket), items);
        bracket
    }

    fn kind_of_item(&self) -> ItemKind {
        self.kind.or(self.attributes.kind())
    }
}

#[cfg(test)]
mod tests {
    use crate::frameworks::testing::describe_outline;

    #[test]
    fn fixture() {
        let text = include_str!("fixture.rs.txt");
        insta::assert_snapshot!(describe_outline("src/lib.rs", text));
    }

    #[test]
    fn a_file_with_an_unclosed_module_has_no_tests() {
        assert_eq!(
            describe_outline("src/lib.rs", "#[test] fn a() {}\nmod b {\n// c\n"),
            "unbalanced at line 2\ncomments start on lines [3]\n"
        );
    }
}
