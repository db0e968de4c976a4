//! Which test a comment belongs to.

use super::comments::{Block, is_single_break};
use crate::diagnostic::{Code, Diagnostic};
use crate::files::{Lines, line_start};
use crate::frameworks::{Item, ItemKind, TestFile};

/// Why a comment or a name stands for no test that runs.
pub enum Unbound {
    CommentedOut,
    Detached,
    NoTest,
    Unbalanced(usize),
    Skipped(String, &'static str),
    Unreachable(String, &'static str),
}

/// What a blank line between a comment and the test below it does.
#[derive(Clone, Copy, PartialEq)]
pub enum Gaps {
    Detach,
    Allowed,
}

/// The test of the comment on line `index` of `block`.
pub fn test_of<'a>(
    file: &'a TestFile,
    block: &Block,
    index: usize,
    gaps: Gaps,
) -> Result<&'a Item, Unbound> {
    if let Some(at) = file.outline.unbalanced {
        return Err(Unbound::Unbalanced(at));
    }
    let line = &block.lines[index];
    let opens_test = |offset: usize, text: &str| {
        // The line's text has lost the `#` of a Rust attribute along with its leader.
        let text = if file.text()[..offset].ends_with('#') {
            &file.text()[offset - 1..offset + text.len()]
        } else {
            text
        };
        text.contains(['(', '[', '@', '`']) && file.framework.opens_test(text)
    };
    let mut below = block.lines[index + 1..]
        .iter()
        .take(1000)
        .filter(|line| !line.fenced);
    if file.framework.names_tests() && line.doubled
        || below.any(|line| opens_test(line.start, line.text))
    {
        return Err(Unbound::CommentedOut);
    }
    let code = file.text()[line_start(file.text(), block.span.start)..block.span.start].trim_end();
    if index == 0 && !code.is_empty() {
        let last_byte = line_start(file.text(), block.span.start)
            + code.trim_end_matches(';').len().saturating_sub(1);
        return runnable(file, file.outline.around(last_byte).ok_or(Unbound::NoTest)?);
    }
    let next = next_code(file, block.span.end);
    let adjoins = gaps == Gaps::Allowed || is_single_break(&file.text()[block.span.end..next]);
    match (
        file.outline.starting_at(next),
        file.outline.around(block.span.start),
    ) {
        (Some(below), _) if adjoins => runnable(file, below),
        (_, Some(around)) => runnable(file, around),
        // The test that it stood above may have been deleted, and the next one must not inherit it.
        (Some(_), None) => Err(Unbound::Detached),
        (None, None) => Err(Unbound::NoTest),
    }
}

/// The first offset from `at` that is neither space nor comment.
fn next_code(file: &TestFile, mut at: usize) -> usize {
    let comments = &file.outline.comments;
    let mut later = comments[comments.partition_point(|comment| comment.start < at)..].iter();
    loop {
        at = file.text().len() - file.text()[at..].trim_start().len();
        match later.next() {
            Some(comment) if comment.start == at => at = comment.end,
            _ => return at,
        }
    }
}

pub fn runnable<'a>(file: &TestFile, item: &'a Item) -> Result<&'a Item, Unbound> {
    match item.kind {
        ItemKind::Test => Ok(item),
        ItemKind::Skipped(why) => Err(Unbound::Skipped(file.spelling(item), why)),
        ItemKind::Unreachable(why) => Err(Unbound::Unreachable(file.spelling(item), why)),
    }
}

impl Unbound {
    /// A warning that `what` covers nothing.
    pub fn explain(&self, what: &str, text: &str) -> Diagnostic {
        let elsewhere = "move it to a test that runs, or record a [[gap]]";
        let (code, cause, help) = match self {
            Self::CommentedOut => (
                Code::NotATest,
                "its test is commented out".into(),
                elsewhere,
            ),
            Self::Detached => (
                Code::NotATest,
                "a blank line parts it from the test below".into(),
                "remove the blank line",
            ),
            Self::NoTest => (
                Code::NotATest,
                "it is not on a test".into(),
                "put it directly above a test or inside one; code that is not a test takes `req:implements`",
            ),
            Self::Unbalanced(at) => (
                Code::Syntax,
                format!(
                    "the bracket on line {} has no partner or lies too deep",
                    Lines::of(text).number_at(*at)
                ),
                "fix the file, so that its tests can be named",
            ),
            Self::Skipped(name, why) => (
                Code::SkippedTest,
                format!("`{name}` never has to pass, since {why}"),
                elsewhere,
            ),
            Self::Unreachable(name, why) => (
                Code::NotATest,
                format!("`{name}` cannot be run by name, since {why}"),
                elsewhere,
            ),
        };
        Diagnostic::warning(code, format!("{what} covers nothing: {cause}"), help)
    }
}
