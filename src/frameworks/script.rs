//! What can be told of a script, or of part of one, without a parser for its language.

use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::Regex;

use super::outline::says_todo;

/// A stretch of a file.
pub struct Code<'a> {
    text: &'a str,
    span: Range<usize>,
    /// Those that start in `span`.
    comments: &'a [Range<usize>],
}

impl<'a> Code<'a> {
    /// `comments` are those of the whole `text`, in order.
    pub fn new(text: &'a str, span: Range<usize>, comments: &'a [Range<usize>]) -> Self {
        let count_before = |offset| comments.partition_point(|comment| comment.start < offset);
        let comments = &comments[count_before(span.start)..count_before(span.end)];
        Self {
            text,
            span,
            comments,
        }
    }

    /// Whether it has nothing but comments and the settings that open a script.
    pub fn is_empty(&self) -> bool {
        self.statements().next().is_none()
    }

    /// Whether it checks nothing, and says that it is not written yet.
    pub fn is_placeholder(&self) -> bool {
        static ENDING: LazyLock<Regex> = lazy_regex!(r"(?-u)^(false|(exit|return)( [0-9]+)?)$");
        let text = self.text.get(self.span.clone()).unwrap_or_default();
        let checks_nothing =
            |statement: &str| is_idle(statement) || ENDING.is_match(statement.as_bytes());
        self.statements().all(checks_nothing) && says_unwritten(text)
    }

    /// Whether it starts by ending: with Automake's code for a skip, or with success before more code.
    pub fn exits_at_once(&self) -> bool {
        let mut statements = self.statements().skip_while(|statement| is_idle(statement));
        match statements.next() {
            Some("exit 77") => true,
            Some("exit" | "exit 0") => statements.next().is_some(),
            _ => false,
        }
    }

    fn statements(&self) -> impl Iterator<Item = &'a str> {
        static PREAMBLE: LazyLock<Regex> = lazy_regex!(r"(?-u)^(<\?php|\?>|set [-+][-+ a-z]+)$");
        let starts = self.comments.iter().map(|comment| comment.end);
        let ends = self.comments.iter().map(|comment| comment.start);
        std::iter::once(self.span.start)
            .chain(starts)
            .zip(ends.chain([self.span.end]))
            .filter_map(|(start, end)| self.text.get(start..end))
            .flat_map(|code| code.split(['\n', ';']))
            .map(str::trim)
            .filter(|statement| !statement.is_empty() && !PREAMBLE.is_match(statement.as_bytes()))
    }
}

/// Whether `text` says that something is not written yet.
pub fn says_unwritten(text: &str) -> bool {
    static UNWRITTEN: LazyLock<Regex> =
        lazy_regex!(r"(?i-u)\b(not (yet )?(implemented|written)|unimplemented)\b");
    says_todo(text) || UNWRITTEN.is_match(text.as_bytes())
}

/// Whether `statement` does nothing, or only prints fixed words.
fn is_idle(statement: &str) -> bool {
    static IDLE: LazyLock<Regex> =
        lazy_regex!(r"(?-u)^(:|true|pass|(echo|printf|puts|fail) [^|&<>$`#]*(>&2)?)$");
    IDLE.is_match(statement.as_bytes())
}
