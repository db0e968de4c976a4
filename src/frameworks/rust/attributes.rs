//! What the attributes of a Rust item say: whether it is a test, and when it is built and run.

use std::mem::replace;

use super::cfg::Cfg;
use super::lexer::{argument_starts, last_segment};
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
const PARAMETERIZED_ATTRIBUTES: [&str; 4] = ["rstest", "test_case", "test_matrix", "parameterized"];

/// The compiler's own attributes, which give a test no cases.
const INERT_ATTRIBUTES: [&str; 7] = [
    "should_panic",
    "allow",
    "expect",
    "warn",
    "deny",
    "doc",
    "inline",
];

/// What the attributes make of a function. Each variant says less for certain than the one before.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
pub enum Expansion {
    /// Exactly one test.
    #[default]
    Single,
    /// A macro that is not known may do anything, but is taken to leave one test.
    Unknown,
    /// A test for each `#[case]`, if there are any.
    Rstest,
    /// Cases whose names only the test binary knows.
    UnnamedCases,
}

/// A `#[case]` or a `#[test_case]`.
pub struct CaseAttribute<'a> {
    /// The `small` of `#[case::small(1)]`.
    pub description: Option<&'a str>,
    pub ignored_if: Cfg,
}

/// A `#[path]`, which holds if its `cfg_attr` does.
pub struct PathAttribute {
    pub path: String,
    pub condition: Cfg,
}

pub struct Attributes<'a> {
    pub built_if: Cfg,
    test_if: Cfg,
    /// The `#[ignore]` of the whole function.
    pub ignored_if: Cfg,
    pub expansion: Expansion,
    pub cases: Vec<CaseAttribute<'a>>,
    /// How many of them are a `#[test_case]` or a `#[test_matrix]` that every build has and runs.
    pub row_count: usize,
    pub paths: Vec<PathAttribute>,
    /// rstest_reuse's `#[template]` holds cases for other tests, and does not run itself.
    is_template: bool,
    /// The condition of an `#[apply(name)]`, which is a test if `name` is a template of rstest_reuse.
    applies_template_if: Cfg,
}

impl Default for Attributes<'_> {
    fn default() -> Self {
        Self {
            built_if: Cfg::ALWAYS,
            test_if: Cfg::NEVER,
            ignored_if: Cfg::NEVER,
            expansion: Expansion::Single,
            cases: Vec::new(),
            row_count: 0,
            paths: Vec::new(),
            is_template: false,
            applies_template_if: Cfg::NEVER,
        }
    }
}

impl<'a> Attributes<'a> {
    /// Adds the attribute whose path starts at the token `path`, and which holds under `condition`.
    pub fn add(&mut self, tokens: &Tokens<'a>, path: usize, condition: Cfg) {
        // The last segment of rstest's `case::description` is not the attribute's name.
        let last = last_segment(tokens, path);
        let name = tokens.at(if tokens.at(path) == "case" {
            path
        } else {
            last
        });
        let arguments = last + 1;
        match name {
            "ignore" => add_alternative(&mut self.ignored_if, condition),
            "case" => self.add_case((last != path).then(|| tokens.at(last)), &condition),
            "template" => self.is_template = true,
            "cfg" => {
                let holds = condition.negated().or(Cfg::first_in(tokens, arguments));
                self.built_if = replace(&mut self.built_if, Cfg::ALWAYS).and(holds);
            }
            "cfg_attr" => self.add_conditional(tokens, arguments, condition),
            "path" => {
                let path = tokens.string(arguments + 1);
                self.paths
                    .extend(path.map(|path| PathAttribute { path, condition }));
            }
            "apply" => self.add_applied_macro(tokens, arguments, condition),
            _ if TEST_ATTRIBUTES.contains(&name) || PARAMETERIZED_ATTRIBUTES.contains(&name) => {
                self.add_test_attribute(tokens, last, condition);
            }
            _ if INERT_ATTRIBUTES.contains(&name) => {}
            _ => self.expand(Expansion::Unknown),
        }
    }

    /// Adds the attributes of `cfg_attr(predicate, first, second)`, whose `(` is at `arguments`.
    fn add_conditional(&mut self, tokens: &Tokens<'a>, arguments: usize, outer: Cfg) {
        let condition = outer.and(Cfg::first_in(tokens, arguments));
        if condition != Cfg::NEVER {
            for attribute in argument_starts(tokens, arguments).skip(1) {
                self.add(tokens, attribute, condition.clone());
            }
        }
    }

    fn add_test_attribute(&mut self, tokens: &Tokens, name: usize, condition: Cfg) {
        let is_in_every_build = condition == Cfg::ALWAYS;
        add_alternative(&mut self.test_if, condition);
        let has_arguments = !tokens.inside(name + 1).is_empty();
        let is_tokio = tokens.before(name, 3) == "tokio";
        let is_bare = tokens.before(name, 1) != ":" && !has_arguments;
        self.expand(match tokens.at(name) {
            "test" if is_bare || is_tokio => Expansion::Single,
            "rstest" if !has_arguments => Expansion::Rstest,
            other if PARAMETERIZED_ATTRIBUTES.contains(&other) => Expansion::UnnamedCases,
            // As in test-log's `#[test(rstest)]`.
            _ if PARAMETERIZED_ATTRIBUTES.contains(&tokens.at(name + 2)) => Expansion::UnnamedCases,
            _ => Expansion::Unknown,
        });
        if matches!(tokens.at(name), "test_case" | "test_matrix") {
            let is_ignored = is_ignored_test_case(tokens, name + 1);
            self.row_count += usize::from(is_in_every_build && !is_ignored);
            self.cases.push(CaseAttribute {
                description: None,
                ignored_if: Cfg::Known(is_ignored),
            });
        }
    }

    /// In rstest, an `#[ignore]` above a `#[case]` belongs to that case alone.
    fn add_case(&mut self, description: Option<&'a str>, condition: &Cfg) {
        self.cases.push(CaseAttribute {
            description,
            ignored_if: replace(&mut self.ignored_if, Cfg::NEVER),
        });
        // Cases are numbered, so one that only some builds have changes the names of the others.
        if *condition != Cfg::ALWAYS {
            self.expand(Expansion::UnnamedCases);
        }
    }

    /// `#[apply(..)]` takes a macro, such as smol's `test!` or `main!`, or a template of rstest_reuse.
    fn add_applied_macro(&mut self, tokens: &Tokens, arguments: usize, condition: Cfg) {
        let name = last_segment(tokens, arguments + 1);
        if tokens.at(name).contains("test") {
            add_alternative(&mut self.test_if, condition);
        } else if tokens.at(name + 1) != "!" {
            add_alternative(&mut self.applies_template_if, condition);
        }
        self.expand(Expansion::UnnamedCases);
    }

    fn expand(&mut self, expansion: Expansion) {
        if expansion > self.expansion {
            self.expansion = expansion;
        }
    }

    /// When the function whose `fn` is at `keyword` is a test.
    pub fn test_if(&self, tokens: &Tokens, keyword: usize) -> Cfg {
        if self.is_template {
            return Cfg::NEVER;
        }
        // A template's cases are the arguments of the function.
        let takes_no_cases = tokens.reads(keyword + 2, &["(", ")"]);
        if takes_no_cases {
            return self.test_if.clone();
        }
        self.test_if.clone().or(self.applies_template_if.clone())
    }
}

fn add_alternative(cfg: &mut Cfg, alternative: Cfg) {
    *cfg = replace(cfg, Cfg::NEVER).or(alternative);
}

/// Whether the `arguments` of a `#[test_case]` have `=> ignore`, or its synonym.
fn is_ignored_test_case(tokens: &Tokens, arguments: usize) -> bool {
    tokens.children(arguments).any(|index| {
        tokens.reads(index, &["=", ">"])
            && matches!(tokens.at(index + 2), "ignore" | "inconclusive")
    })
}
