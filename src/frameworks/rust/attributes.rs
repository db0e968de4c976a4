//! What the attributes of a Rust item say: whether it is a test, and whether it ever runs.

use crate::frameworks::ItemKind;
use crate::frameworks::tokens::Tokens;

/// The attributes that make a function one test. Only the last segment of a path is compared, so
/// `test` stands for `#[tokio::test]` too.
const TEST_ATTRIBUTES: [&str; 7] = [
    "test",
    "quickcheck",
    "proptest",
    "property_test",
    "async_test",
    "wasm_bindgen_test",
    "gtest",
];

/// The attributes that make a function a test, and may expand it to a module with a test for each
/// case.
const PARAMETERIZED_ATTRIBUTES: [&str; 5] = [
    "rstest",
    "test_case",
    "test_matrix",
    "apply",
    "parameterized",
];

#[derive(Default)]
pub struct Attributes {
    has_test_attribute: bool,
    /// rstest_reuse's `#[template]` holds cases for other tests, and does not run itself.
    is_template: bool,
    is_ignored: bool,
    is_never_built: bool,
}

impl Attributes {
    /// Adds the attribute whose path starts at the token `path`.
    pub fn add(&mut self, tokens: &Tokens, path: usize) {
        let name = attribute_name(tokens, path);
        let arguments = name + 1;
        match tokens.at(name) {
            "ignore" => self.is_ignored = true,
            // In rstest, an `#[ignore]` above a `#[case]` belongs to that case alone.
            "case" => self.is_ignored = false,
            "template" => self.is_template = true,
            "cfg" => self.is_never_built |= first_predicate(tokens, arguments) == Some(false),
            "cfg_attr" => self.add_conditional(tokens, arguments),
            other => {
                self.has_test_attribute |=
                    TEST_ATTRIBUTES.contains(&other) || PARAMETERIZED_ATTRIBUTES.contains(&other);
            }
        }
    }

    /// Adds the attributes of `cfg_attr(predicate, first, second)`, whose `(` is at `arguments`.
    fn add_conditional(&mut self, tokens: &Tokens, arguments: usize) {
        let condition = first_predicate(tokens, arguments);
        if condition == Some(false) {
            return;
        }
        let was_ignored = self.is_ignored;
        for attribute in argument_starts(tokens, arguments).skip(1) {
            self.add(tokens, attribute);
        }
        // A test that only some builds ignore still runs in the others.
        if condition.is_none() {
            self.is_ignored = was_ignored;
        }
    }

    pub fn is_test(&self) -> bool {
        self.has_test_attribute && !self.is_template
    }

    pub fn kind(&self) -> ItemKind {
        if self.is_never_built {
            ItemKind::Skipped("its `cfg` is never true")
        } else {
            ItemKind::skipped_if(self.is_ignored, "it has `#[ignore]`")
        }
    }
}

/// The token that says what an attribute is. That is the last segment of a path such as
/// `tokio::test`, but the first of rstest's `case::description`.
fn attribute_name(tokens: &Tokens, path: usize) -> usize {
    let mut segment = path;
    while tokens.reads(segment + 1, &[":", ":"]) && tokens.at(segment) != "case" {
        // Step over `name`, `:` and `:`.
        segment += 3;
    }
    segment
}

/// The first token of each argument in the list whose `(` is at `list`.
fn argument_starts(tokens: &Tokens, list: usize) -> impl Iterator<Item = usize> {
    tokens
        .children(list)
        .filter(move |&index| index == list + 1 || tokens.before(index, 1) == ",")
}

fn first_predicate(tokens: &Tokens, list: usize) -> Option<bool> {
    evaluate_predicate(tokens, argument_starts(tokens, list).next()?)
}

/// The value of a `cfg` predicate in a test build. `None` if it depends on features or the platform.
fn evaluate_predicate(tokens: &Tokens, start: usize) -> Option<bool> {
    let list = start + 1;
    let operands = argument_starts(tokens, list).map(|operand| evaluate_predicate(tokens, operand));
    match tokens.at(start) {
        "test" | "true" => Some(true),
        // By convention nobody defines `FALSE`.
        "false" | "FALSE" => Some(false),
        "not" => not(first_predicate(tokens, list)),
        "any" => any(operands),
        "all" => not(any(operands.map(not))),
        _ => None,
    }
}

fn not(operand: Option<bool>) -> Option<bool> {
    operand.map(|value| !value)
}

/// One true operand decides the result, even if others are unknown.
fn any(operands: impl Iterator<Item = Option<bool>>) -> Option<bool> {
    let mut result = Some(false);
    for operand in operands {
        match operand {
            Some(true) => return Some(true),
            Some(false) => {}
            None => result = None,
        }
    }
    result
}

/// Whether the test with this `source` may be compiled to several cases, such as `name::case_1`.
///
/// An outline does not keep a test's attributes, and only the runners need this, so it looks at
/// the text again. A search for words is enough: after a wrong `true`, the runner looks for cases,
/// finds none, and runs the test by its own name.
pub fn may_have_cases(source: &str) -> bool {
    let attributes = source.split_once("fn ").map_or(source, |(head, _)| head);
    PARAMETERIZED_ATTRIBUTES
        .iter()
        .any(|name| attributes.contains(name))
}

#[cfg(test)]
mod tests {
    use super::super::lexer::lex;
    use super::*;

    #[test]
    fn a_predicate_has_a_value_only_if_every_test_build_agrees() {
        let cases = [
            ("test", Some(true)),
            ("not(test)", Some(false)),
            ("unix", None),
            ("not(feature = \"test\")", None),
            ("any()", Some(false)),
            ("all()", Some(true)),
            ("any(unix, test)", Some(true)),
            ("any(unix, false)", None),
            ("all(unix, FALSE,)", Some(false)),
            ("all(unix, test)", None),
            ("all(test, not(any()))", Some(true)),
        ];
        for (predicate, value) in cases {
            assert_eq!(evaluate_predicate(&lex(predicate), 0), value, "{predicate}");
        }
    }

    #[test]
    fn only_attributes_give_a_test_cases() {
        assert!(may_have_cases("#[rstest] #[case(1)] fn table(n: u8) {}"));
        assert!(!may_have_cases("#[test] fn plain() { apply() }"));
    }
}
