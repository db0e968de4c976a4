//! What bats itself reads of a file: headers, names and tags.

use std::sync::LazyLock;

use regex::Regex;

use super::lexer::BLANKS;
use crate::frameworks::{Item, ItemKind, Refusal};

/// The line that declares a test: `@test NAME {` or `NAME() { # @test`.
pub struct Header<'a> {
    /// Without its outer quotes, and not yet expanded.
    pub name: &'a str,
    /// Where in the line the body starts.
    pub body: usize,
}

impl<'a> Header<'a> {
    /// The patterns are those of `bats-preprocess`, so a name runs to the last ` {` of its line.
    pub fn of(line: &'a str) -> Option<Self> {
        static KEYWORD: LazyLock<Regex> = lazy_regex!(r"^[ \t]*@test[ \t]+(.*[^ \t])[ \t]+\{");
        static COMMENT: LazyLock<Regex> =
            lazy_regex!(r"([^ \t()]+)[ \t]*\(?\)?[ \t]+\{[ \t]+#[ \t]*@test[ \t\r]*$");
        if !line.contains("@test") {
            return None;
        }
        let found = KEYWORD.captures(line).or_else(|| COMMENT.captures(line))?;
        let name = found.get(1)?.as_str();
        let name = name.strip_prefix(['"', '\'']).unwrap_or(name);
        Some(Self {
            name: name.strip_suffix(['"', '\'']).unwrap_or(name),
            body: found.get(0)?.end(),
        })
    }
}

pub const COMPUTED: Refusal = Refusal {
    why: "Bash computes its name",
    help: "give it a fixed name, with a `\\` before any `$` or backtick, or name the whole file in a [[cover]]",
};
const MISQUOTED: Refusal = Refusal {
    why: "bats puts its name between double quotes, and a `\"` or `\\` breaks them",
    help: "put a `\\` before each `\"` and `\\` of its name",
};
const NAMELESS: Refusal = Refusal {
    why: "its name is empty",
    help: "give it a name",
};

/// Whether bats runs `item` under a name that only Bash can tell.
pub fn has_unknown_name(item: &Item) -> bool {
    let refusals = [&COMPUTED, &MISQUOTED, &NAMELESS];
    refusals.map(ItemKind::Refused).contains(&item.kind)
}

/// The name that bats reports, or why that cannot be told. Whichever quotes a name had, bats puts
/// it between double quotes for Bash to expand.
pub fn reported_name(written: &str) -> Result<String, &'static Refusal> {
    let opens_expansion = |c: &char| c.is_ascii_alphanumeric() || "_{([@*#?$!-".contains(*c);
    let (mut name, mut is_quoted) = (String::new(), true);
    let mut chars = written.chars().peekable();
    while let Some(c) = chars.next() {
        match c {
            '"' => is_quoted = !is_quoted,
            '`' => return Err(&COMPUTED),
            '$' if chars.peek().is_some_and(opens_expansion) => return Err(&COMPUTED),
            _ if !is_quoted && !c.is_alphanumeric() && !"-_./:=,+@%".contains(c) => {
                return Err(&MISQUOTED);
            }
            '\\' if chars.peek().is_none() => return Err(&MISQUOTED),
            '\\' => name.push(chars.next_if(|c| "$`\"\\".contains(*c)).unwrap_or(c)),
            _ => name.push(c),
        }
    }
    match (is_quoted, name.is_empty()) {
        (false, _) => Err(&MISQUOTED),
        (true, true) => Err(&NAMELESS),
        (true, false) => Ok(name),
    }
}

/// Where the tests with the tag `bats:focus` start. `test_tags` holds for the next test, and
/// `file_tags` for all that follow until it is set again.
pub fn focused_tests(text: &str) -> Vec<usize> {
    static TAGS: LazyLock<Regex> = lazy_regex!(r"^[ \t]*#[ \t]*bats[ \t]+(test|file)_tags=(.*)");
    let (mut focused, mut by_test, mut by_file) = (Vec::new(), false, false);
    let mut line_end = 0;
    for line in text.split('\n') {
        line_end += line.len();
        if Header::of(line).is_some() {
            if std::mem::take(&mut by_test) || by_file {
                focused.push(line_end - line.trim_start_matches(BLANKS).len());
            }
        } else if let Some((_, [scope, tags])) = TAGS.captures(line).map(|it| it.extract()) {
            let has_focus = tags.split(',').any(|tag| tag.trim() == "bats:focus");
            match scope {
                "test" => by_test = has_focus,
                _ => by_file = has_focus,
            }
        }
        line_end += 1;
    }
    focused
}
