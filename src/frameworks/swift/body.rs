//! What the body of a function shows of whether it can pass.

use crate::frameworks::conditionals::Conditionals;
use crate::frameworks::statements::{before_return, is_empty_with_todo, says_unwritten};
use crate::frameworks::tokens::{Kind, Tokens};

/// The calls that skip a test of XCTest.
pub const SKIPS: [&str; 3] = ["XCTSkip", "XCTSkipIf", "XCTSkipUnless"];
/// The calls after which a test that did not do its job is still reported as a pass.
pub const EXCUSES: [&str; 3] = ["withKnownIssue", "XCTExpectFailure", CANCEL];
const CANCEL: &str = "Test.cancel";

pub struct Body {
    pub always_skips: bool,
    pub always_expects_failure: bool,
    pub is_placeholder: bool,
    /// The names of the functions that it calls.
    pub calls: Vec<String>,
}

impl Body {
    /// `body` is the index of its `{`.
    pub fn read(tokens: &Tokens, conditionals: &Conditionals, body: usize) -> Self {
        let statements: Vec<usize> = before_return(tokens, body)
            .filter(|&index| {
                tokens.opens_line(index) || matches!(tokens.before(index, 1), "{" | ";")
            })
            .filter(|&index| {
                conditionals.are_compiled_together(tokens.start(body), tokens.start(index))
            })
            .map(|index| after_effects(tokens, index))
            .collect();
        Self {
            always_skips: statements.iter().any(|&index| skips(tokens, index)),
            always_expects_failure: statements
                .iter()
                .any(|&index| expects_failure(tokens, index)),
            is_placeholder: is_empty_with_todo(tokens, body) || is_stub(tokens, body),
            calls: calls_in(tokens, body),
        }
    }
}

fn after_effects(tokens: &Tokens, mut index: usize) -> usize {
    while matches!(tokens.at(index), "try" | "await") {
        index += 1;
    }
    index
}

fn skips(tokens: &Tokens, statement: usize) -> bool {
    let is_call_with = |name, value| {
        tokens.reads(statement, &[name, "(", value])
            && matches!(tokens.at(statement + 3), "," | ")")
    };
    tokens.reads(statement, &["throw", "XCTSkip"])
        || tokens.reads(statement, &["Test", ".", "cancel"])
        || is_call_with("XCTSkipIf", "true")
        || is_call_with("XCTSkipUnless", "false")
}

fn expects_failure(tokens: &Tokens, statement: usize) -> bool {
    if !matches!(tokens.at(statement), "withKnownIssue" | "XCTExpectFailure") {
        return false;
    }
    let mut arguments = tokens.children(statement + 1);
    let mut end = tokens.after(statement + 1);
    if tokens.at(end) == "{" {
        end = tokens.after(end);
    }
    tokens.at(end) != "when" && !arguments.any(|it| matches!(tokens.at(it), "when" | "enabled"))
}

/// Whether its one statement says that the test is not written yet.
fn is_stub(tokens: &Tokens, body: usize) -> bool {
    let arguments = match tokens.at(body + 1) {
        "XCTFail" | "fatalError" => body + 2,
        _ if tokens.reads(body + 1, &["Issue", ".", "record"]) => body + 4,
        _ => return false,
    };
    tokens.after(arguments) == tokens.group_end(body) && says_unwritten(tokens, arguments)
}

fn calls_in(tokens: &Tokens, body: usize) -> Vec<String> {
    let is_call = |&index: &usize| {
        tokens.kind(index) == Some(Kind::Word) && matches!(tokens.at(index + 1), "(" | "{")
    };
    let name = |index: usize| match tokens.at(index) {
        "cancel" if tokens.before(index, 2) == "Test" => CANCEL,
        name => name,
    };
    let mut names: Vec<&str> = tokens.inside(body).filter(is_call).map(name).collect();
    names.sort_unstable();
    names.dedup();
    names.into_iter().map(str::to_owned).collect()
}
