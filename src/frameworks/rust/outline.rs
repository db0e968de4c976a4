//! Rust: functions with a test attribute, named by their inline modules.

use std::ops::Range;

use crate::frameworks::tokens::{self, Kind, Tokens};
use crate::frameworks::{Item, ItemKind, Outline};
use crate::model::TestName;

/// The last segment of an attribute that makes a function a test.
const TEST_ATTRIBUTES: [&str; 12] = [
    "test",
    "rstest",
    "test_case",
    "test_matrix",
    "apply",
    "quickcheck",
    "proptest",
    "property_test",
    "async_test",
    "wasm_bindgen_test",
    "gtest",
    "parameterized",
];

pub fn outline(text: &str) -> Outline {
    Outline::new(lex(text), |tokens, items| {
        find_tests(
            tokens,
            0..tokens.len(),
            &TestName::default(),
            ItemKind::Test,
            items,
        )
    })
}

/// The tokens of a file's items. Bodies that cannot hold a test or a module are one token each.
pub fn lex(text: &str) -> Tokens<'_> {
    Tokens::lex(text, &mut |tokens, at| match text.as_bytes()[at] {
        b'/' => comment(tokens, at),
        b'"' => Some(tokens.push(Kind::Str, at..string_end(text, at))),
        b'\'' => Some(tokens.push(Kind::Literal, at..quote_end(text, at))),
        b'#' if text[..at].ends_with('r') && text[at + 1..].starts_with(char::is_alphabetic) => {
            Some(at + 1)
        }
        b'{' if !may_hold_items(tokens) => {
            let end = skim_body(tokens, at);
            Some(tokens.push(Kind::Literal, at..end))
        }
        _ => None,
    })
}

/// After `mod NAME`, `macro!`, or a branch of `cfg_if!`.
fn may_hold_items(tokens: &Tokens) -> bool {
    let back = |distance: usize| tokens.before(tokens.len(), distance);
    back(2) == "mod"
        || back(3) == "mod" && back(2) == "r"
        || back(1) == "else"
        || back(1) == "]" && back(2) == ")"
        || back(1) == "!" && tokens.kind(tokens.len().wrapping_sub(2)) == Some(Kind::Word)
}

/// Most of a Rust file is bodies, so they get a loop that stops only at braces, literals and comments.
fn skim_body(tokens: &mut Tokens, open: usize) -> usize {
    const STOPS: [bool; 256] = {
        let mut stops = [false; 256];
        (
            stops[b'{' as usize],
            stops[b'}' as usize],
            stops[b'/' as usize],
        ) = (true, true, true);
        (stops[b'"' as usize], stops[b'\'' as usize]) = (true, true);
        stops
    };
    let text = tokens.text;
    let (mut at, mut depth) = (open, 0usize);
    while let Some(offset) = text.as_bytes()[at..]
        .iter()
        .position(|&byte| STOPS[usize::from(byte)])
    {
        at += offset;
        at = match text.as_bytes()[at] {
            b'"' => string_end(text, at),
            b'\'' => quote_end(text, at),
            b'/' => comment(tokens, at).unwrap_or(at + 1),
            b'}' if depth == 1 => return at + 1,
            brace => {
                depth = if brace == b'{' { depth + 1 } else { depth - 1 };
                at + 1
            }
        };
    }
    tokens.unbalanced.get_or_insert(open);
    text.len()
}

fn comment(tokens: &mut Tokens, start: usize) -> Option<usize> {
    let bytes = tokens.text.as_bytes();
    if bytes.get(start + 1) != Some(&b'*') {
        return tokens.slash_comment(start);
    }
    let (mut at, mut depth) = (start + 2, 1usize);
    while depth > 0 && at < bytes.len() {
        (at, depth) = match &bytes[at..] {
            [b'/', b'*', ..] => (at + 2, depth + 1),
            [b'*', b'/', ..] => (at + 2, depth - 1),
            _ => (at + 1, depth),
        };
    }
    Some(tokens.comment(start..at))
}

fn string_end(text: &str, quote: usize) -> usize {
    let prefix = text[..quote].trim_end_matches('#');
    let is_raw = prefix.strip_suffix('r').is_some_and(|before| {
        !before
            .strip_suffix(['b', 'c'])
            .unwrap_or(before)
            .bytes()
            .next_back()
            .is_some_and(tokens::is_word_byte)
    });
    match is_raw {
        true => tokens::past(
            text,
            quote + 1,
            &format!("\"{}", &text[prefix.len()..quote]),
        ),
        false => tokens::past_unescaped(text, quote + 1, "\"", false),
    }
}

/// The end of a character literal, or of the quote that opens a lifetime.
fn quote_end(text: &str, quote: usize) -> usize {
    let mut chars = text[quote + 1..].chars();
    match (chars.next(), chars.next()) {
        (Some('\\'), _) => tokens::past_unescaped(text, quote + 1, "'", true),
        (Some(c), Some('\'')) => quote + c.len_utf8() + 2,
        _ => quote + 1,
    }
}

/// The name at `index`, with its `r#` if it has one, and the index after it.
pub fn identifier<'a>(tokens: &Tokens<'a>, index: usize) -> (&'a str, usize) {
    let is_raw = tokens.text[tokens.start(index)..].starts_with("r#");
    let last = index + usize::from(is_raw);
    (&tokens.text[tokens.span(index, last)], last + 1)
}

/// What the attributes above an item say of it.
#[derive(Default)]
struct Attributes {
    first: Option<usize>,
    is_test: bool,
    is_template: bool,
    ignored: bool,
    never_built: bool,
}

impl Attributes {
    /// Takes in the attribute whose path starts at `at`.
    fn note(&mut self, tokens: &Tokens, mut at: usize) {
        while tokens.reads(at + 1, &[":", ":"]) && tokens.at(at) != "case" {
            at += 3;
        }
        let arguments = tokens.inside(at + 1);
        match tokens.at(at) {
            "ignore" => self.ignored = true,
            // In rstest an attribute above a case belongs to that case alone.
            "case" => self.ignored = false,
            "template" => self.is_template = true,
            "cfg" => self.never_built |= predicate(tokens, arguments.start) == Some(false),
            "cfg_attr" => {
                let (holds, ignored) = (predicate(tokens, arguments.start), self.ignored);
                for comma in tokens
                    .siblings(arguments)
                    .filter(|&index| tokens.at(index) == "," && holds != Some(false))
                {
                    self.note(tokens, comma + 1);
                }
                self.ignored = if holds == Some(true) {
                    self.ignored
                } else {
                    ignored
                };
            }
            name => self.is_test |= TEST_ATTRIBUTES.contains(&name),
        }
    }

    fn kind(&self) -> ItemKind {
        ItemKind::skipped_if(self.never_built, "its `cfg` is never true")
            .or(ItemKind::skipped_if(self.ignored, "it has `#[ignore]`"))
    }
}

/// The value of a `cfg` predicate in a test build, where that does not depend on features or the platform.
fn predicate(tokens: &Tokens, at: usize) -> Option<bool> {
    let operands = || {
        let inside = tokens.inside(at + 1);
        let starts = tokens
            .siblings(inside.clone())
            .filter(move |&index| index == inside.start || tokens.before(index, 1) == ",");
        starts
            .map(|start| predicate(tokens, start))
            .collect::<Vec<_>>()
    };
    let decided_by =
        |decisive: bool, values: Vec<Option<bool>>| match values.contains(&Some(decisive)) {
            true => Some(decisive),
            false => (!values.contains(&None)).then_some(!decisive),
        };
    match tokens.at(at) {
        "test" | "true" => Some(true),
        "false" | "FALSE" => Some(false),
        "not" => (*operands().first()?).map(|value| !value),
        "any" => decided_by(true, operands()),
        "all" => decided_by(false, operands()),
        _ => None,
    }
}

fn find_tests(
    tokens: &Tokens,
    range: Range<usize>,
    group: &TestName,
    mut inherited: ItemKind,
    items: &mut Vec<Item>,
) {
    let mut attributes = Attributes::default();
    let mut at = range.start;
    while at < range.end {
        let mut last = at;
        match tokens.at(at) {
            "#" if tokens.at(at + 1) == "[" => {
                attributes.first.get_or_insert(at);
                attributes.note(tokens, at + 2);
                last = at + 1;
            }
            "#" if tokens.reads(at + 1, &["!", "["]) => {
                let mut inner = Attributes::default();
                inner.note(tokens, at + 3);
                inherited = inherited.or(inner.kind());
                last = at + 2;
            }
            "fn" if attributes.is_test && !attributes.is_template => {
                let is_body = |&index: &usize| tokens.at(index).starts_with(['{', ';']);
                last = tokens
                    .siblings(at..range.end)
                    .find(is_body)
                    .unwrap_or(range.end - 1);
                let name = group.child(identifier(tokens, at + 1).0);
                let span = tokens.span(attributes.first.unwrap_or(at), last);
                items.push(Item {
                    name,
                    span,
                    kind: inherited.or(attributes.kind()),
                });
            }
            "mod" => {
                let (name, body) = identifier(tokens, at + 1);
                let kind = inherited.or(attributes.kind());
                find_tests(tokens, tokens.inside(body), &group.child(name), kind, items);
                last = body;
            }
            // Macros such as `proptest!` and `cfg_if!` pass their items through.
            "{" | "(" if tokens.at(at) == "{" || tokens.before(at, 1) == "!" => {
                find_tests(
                    tokens,
                    tokens.inside(at),
                    group,
                    inherited.or(attributes.kind()),
                    items,
                );
            }
            _ => {}
        }
        if tokens.at(last).starts_with(['{', ';']) {
            attributes = Attributes::default();
        }
        at = tokens.after(last);
    }
}

/// Whether the runner may list the test with this source only as cases, and never by its own name.
pub fn may_have_cases(source: &str) -> bool {
    let attributes = source
        .split_once("fn ")
        .map_or(source, |(attributes, _)| attributes);
    [
        "rstest",
        "test_case",
        "test_matrix",
        "apply",
        "parameterized",
    ]
    .iter()
    .any(|attribute| attributes.contains(attribute))
}

#[cfg(test)]
mod tests {
    use crate::frameworks::testing::describe_outline;

    #[test]
    fn fixture() {
        let text = include_str!("fixture.rs.txt");
        insta::assert_snapshot!(describe_outline("src/lib.rs", text));
    }
}
