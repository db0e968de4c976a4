//! Which test a comment belongs to.

use super::comments::{Block, Line, is_single_break};
use crate::diagnostic::{Code, Diagnostic};
use crate::files::{Lines, line_start};
use crate::frameworks::{Item, ItemKind, TestFile};

/// How far below a comment a commented-out test is looked for. Without a limit, a huge block of
/// annotations would take quadratic time.
const LINES_SEARCHED: usize = 1000;

/// Why a comment or a name stands for no test that runs.
pub enum Unbound {
    CommentedOut,
    /// A blank line stands between the comment and the test below it.
    Detached,
    NoTest,
    /// The file's brackets stop matching at this offset.
    Unbalanced(usize),
    Skipped {
        name: String,
        reason: &'static str,
    },
    Unreachable {
        name: String,
        reason: &'static str,
    },
}

/// What a blank line between a comment and the test below it does.
#[derive(Clone, Copy, PartialEq)]
pub enum Gaps {
    /// The comment does not belong to that test.
    Detach,
    Allowed,
}

/// The test of the comment on line `index` of `block`: the test whose line it ends, or else the
/// test directly below it, or else the test around it.
pub fn test_of<'a>(
    file: &'a TestFile,
    block: &Block,
    index: usize,
    gaps: Gaps,
) -> Result<&'a Item, Unbound> {
    let outline = &file.outline;
    if let Some(offset) = outline.unbalanced {
        return Err(Unbound::Unbalanced(offset));
    }
    if is_commented_out(file, block, index) {
        return Err(Unbound::CommentedOut);
    }
    if index == 0
        && let Some(offset) = code_before(file.text(), block.span.start)
    {
        return runnable(file, outline.around(offset).ok_or(Unbound::NoTest)?);
    }
    let next = next_code(file, block.span.end);
    let adjoins = gaps == Gaps::Allowed || is_single_break(&file.text()[block.span.end..next]);
    match (outline.starting_at(next), outline.around(block.span.start)) {
        (Some(below), _) if adjoins => runnable(file, below),
        (_, Some(around)) => runnable(file, around),
        // The test that it stood above may have been deleted, and the next one must not inherit it.
        (Some(_), None) => Err(Unbound::Detached),
        (None, None) => Err(Unbound::NoTest),
    }
}

/// Whether line `index` was commented out with its code, or stands above a test that was.
fn is_commented_out(file: &TestFile, block: &Block, index: usize) -> bool {
    if file.framework.names_tests() && block.lines[index].doubled {
        return true;
    }
    let mut below = block.lines[index + 1..].iter().take(LINES_SEARCHED);
    below.any(|line| !line.fenced && opens_test(file, line))
}

fn opens_test(file: &TestFile, line: &Line) -> bool {
    // The line's text has lost the `#` of a Rust attribute along with its leader.
    let text = if file.text()[..line.start].ends_with('#') {
        &file.text()[line.start - 1..line.end()]
    } else {
        line.text
    };
    // Most lines are prose, which has none of these and is not worth the framework's closer look.
    text.contains(['(', '[', '@', '`']) && file.framework.opens_test(text)
}

/// The last byte of the code that stands before `offset` on its line, if any does. A closing `;`
/// does not count, because it lies outside the test that it ends.
fn code_before(text: &str, offset: usize) -> Option<usize> {
    let start = line_start(text, offset);
    let code = text[start..offset].trim_end();
    if code.is_empty() {
        return None;
    }
    Some(start + code.trim_end_matches(';').len().saturating_sub(1))
}

/// The first offset from `offset` that is neither space nor comment.
fn next_code(file: &TestFile, offset: usize) -> usize {
    let (text, comments) = (file.text(), &file.outline.comments);
    let skip_space = |offset: usize| text.len() - text[offset..].trim_start().len();
    let mut next = skip_space(offset);
    for comment in &comments[comments.partition_point(|comment| comment.start < offset)..] {
        if comment.start != next {
            break;
        }
        next = skip_space(comment.end);
    }
    next
}

/// `item`, if it is a test that runs and has to pass.
pub fn runnable<'a>(file: &TestFile, item: &'a Item) -> Result<&'a Item, Unbound> {
    match item.kind {
        ItemKind::Test => Ok(item),
        ItemKind::Skipped(reason) => Err(Unbound::Skipped {
            name: file.spelling(item),
            reason,
        }),
        ItemKind::Unreachable(reason) => Err(Unbound::Unreachable {
            name: file.spelling(item),
            reason,
        }),
    }
}

impl Unbound {
    /// A warning that `subject` covers nothing. `text` is that of the test's file.
    pub fn explain(&self, subject: &str, text: &str) -> Diagnostic {
        let message = format!("{subject} covers nothing: {}", self.cause(text));
        Diagnostic::warning(self.code(), message, self.help())
    }

    fn code(&self) -> Code {
        match self {
            Self::Unbalanced(_) => Code::Syntax,
            Self::Skipped { .. } => Code::SkippedTest,
            _ => Code::NotATest,
        }
    }

    fn cause(&self, text: &str) -> String {
        match self {
            Self::CommentedOut => "its test is commented out".into(),
            Self::Detached => "a blank line parts it from the test below".into(),
            Self::NoTest => "it is not on a test".into(),
            Self::Unbalanced(offset) => {
                let line = Lines::of(text).number_at(*offset);
                format!("the bracket on line {line} has no partner or lies too deep")
            }
            Self::Skipped { name, reason } => format!("`{name}` never has to pass, since {reason}"),
            Self::Unreachable { name, reason } => {
                format!("`{name}` cannot be run by name, since {reason}")
            }
        }
    }

    fn help(&self) -> &'static str {
        match self {
            Self::Detached => "remove the blank line",
            Self::NoTest => {
                "put it directly above a test or inside one; code that is not a test takes `req:implements`"
            }
            Self::Unbalanced(_) => "fix the file, so that its tests can be named",
            Self::CommentedOut | Self::Skipped { .. } | Self::Unreachable { .. } => {
                "move it to a test that runs, or record a [[gap]]"
            }
        }
    }
}
