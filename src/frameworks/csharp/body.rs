//! What the body of a method shows of whether it can pass.

use std::ops::Range;

use crate::frameworks::conditionals::Conditionals;
use crate::frameworks::statements::{
    always_reached, is_empty_with_todo, only_statement, says_unwritten,
};
use crate::frameworks::tokens::{Kind, Tokens};

/// How the statements open that end a test with no verdict.
const SKIPS: [&str; 15] = [
    "Assert.Skip(",
    "Assert.SkipWhen(true,",
    "Assert.SkipUnless(false,",
    "Assert.Ignore(",
    "Assert.Inconclusive(",
    "Assume.That(false)",
    "Assume.That(false,",
    "Skip.If(true)",
    "Skip.If(true,",
    "Skip.IfNot(false",
    "throwSkipException.",
    "thrownewSkipException(",
    "thrownewIgnoreException(",
    "thrownewInconclusiveException(",
    "thrownewAssertInconclusiveException(",
];

#[derive(Default)]
pub struct Body {
    pub always_skips: bool,
    pub is_placeholder: bool,
    /// It always sets `Skip`, as the constructor of an attribute may.
    pub sets_skip: bool,
    /// It has an assumption, or some other way to end as inconclusive.
    pub may_be_inconclusive: bool,
}

impl Body {
    /// `range` is a block, or else the expression after `=>`.
    pub fn read(tokens: &Tokens, conditionals: &Conditionals, range: Range<usize>) -> Self {
        let first = range.start;
        let is_block = tokens.at(first) == "{";
        let (mut statements, only) = if is_block {
            let reached: Vec<usize> = always_reached(tokens, first).collect();
            (reached, only_statement(tokens, first))
        } else {
            (vec![first], Some(first))
        };
        statements.retain(|&index| {
            conditionals.are_compiled_together(tokens.start(first), tokens.start(index))
        });
        let mentions = |words: &[&str]| range.clone().any(|it| words.contains(&tokens.at(it)));
        let sets_skip = |&index: &usize| {
            tokens.reads(index, &["Skip", "="]) && tokens.kind(index + 2) == Some(Kind::Str)
        };
        Self {
            always_skips: statements.iter().any(|&index| skips(tokens, index)),
            is_placeholder: is_block && is_empty_with_todo(tokens, first)
                || only.is_some_and(|index| is_stub(tokens, index)),
            sets_skip: statements.iter().any(sets_skip) && !mentions(&["SkipUnless", "SkipWhen"]),
            may_be_inconclusive: mentions(&["Assume", "Inconclusive", "InconclusiveException"]),
        }
    }
}

fn skips(tokens: &Tokens, statement: usize) -> bool {
    const LONGEST_OPENING: usize = 6;
    if !matches!(tokens.at(statement), "Assert" | "Assume" | "Skip" | "throw") {
        return false;
    }
    let opening = tokens.spelled(statement..statement + LONGEST_OPENING);
    SKIPS.iter().any(|skip| opening.starts_with(skip))
}

/// Whether the statement only says that the test is not written yet.
fn is_stub(tokens: &Tokens, statement: usize) -> bool {
    let arguments = statement + 3;
    if tokens.reads(statement, &["throw", "new"]) {
        let qualifier = if tokens.at(statement + 2) == "System" {
            2
        } else {
            0
        };
        return tokens.at(statement + 2 + qualifier) == "NotImplementedException"
            || says_unwritten(tokens, arguments + qualifier);
    }
    let fails = tokens.reads(statement, &["Assert", ".", "Fail", "("])
        || tokens.reads(statement, &["Assert", ".", "True", "(", "false"]);
    // Visual Studio writes a new test as `Assert.Fail();`.
    fails && (tokens.inside(arguments).is_empty() || says_unwritten(tokens, arguments))
}
