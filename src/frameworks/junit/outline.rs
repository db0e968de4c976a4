//! Java: JUnit methods, named by their classes.

use std::ops::Range;

use crate::frameworks::tokens::{self, Kind, Tokens};
use crate::frameworks::{Item, ItemKind, Outline};
use crate::model::TestName;

const TEST_ANNOTATIONS: [&str; 6] = [
    "Test",
    "ParameterizedTest",
    "RepeatedTest",
    "TestFactory",
    "TestTemplate",
    "Theory",
];

pub fn outline(text: &str) -> Outline {
    let tokens = Tokens::lex(text, &mut |tokens, at| match text.as_bytes()[at..] {
        [b'"', b'"', b'"', ..] => Some(tokens.push(
            Kind::Str,
            at..tokens::past_unescaped(text, at + 3, "\"\"\"", false),
        )),
        [b'"' | b'\'', ..] => Some(tokens.line_string(at)),
        _ => tokens.slash_comment(at),
    });
    Outline::new(tokens, |tokens, items| {
        find_tests(
            tokens,
            0..tokens.len(),
            &TestName::default(),
            ItemKind::Test,
            items,
        )
    })
}

pub fn package(text: &str) -> &str {
    text.lines()
        .find_map(|line| {
            Some(
                line.trim()
                    .strip_prefix("package ")?
                    .split_once(';')?
                    .0
                    .trim(),
            )
        })
        .unwrap_or_default()
}

/// What stands before the body of a class or a method.
#[derive(Default)]
struct Header<'a> {
    annotations: Vec<&'a str>,
    words: Vec<&'a str>,
    method: Option<&'a str>,
    is_switched_off: bool,
}

fn find_tests(
    tokens: &Tokens,
    range: Range<usize>,
    group: &TestName,
    inherited: ItemKind,
    items: &mut Vec<Item>,
) {
    let (mut header, mut first, mut at) = (Header::default(), range.start, range.start);
    while at < range.end {
        match tokens.at(at) {
            "@" => {
                at += 1;
                while tokens.at(at + 1) == "." {
                    at += 2;
                }
                header.annotations.push(tokens.at(at));
                if tokens.at(at + 1) == "(" {
                    at += 1;
                    header.is_switched_off |= tokens
                        .inside(at)
                        .any(|index| tokens.reads(index, &["enabled", "=", "false"]));
                }
            }
            "(" => header.method = header.method.or(Some(tokens.before(at, 1))),
            end @ ("{" | ";") => {
                if end == "{" {
                    declare(tokens, &header, first..at, group, inherited, items);
                }
                (header, first) = (Header::default(), tokens.after(at));
            }
            word => header.words.push(word),
        }
        at = tokens.after(at);
    }
}

/// `extent` runs from the first token of the header to the brace of the body.
fn declare(
    tokens: &Tokens,
    header: &Header,
    extent: Range<usize>,
    group: &TestName,
    inherited: ItemKind,
    items: &mut Vec<Item>,
) {
    let has = |word: &str| header.words.contains(&word) || header.annotations.contains(&word);
    let disabled = has("Disabled") || has("Ignore") || header.is_switched_off;
    let kind = inherited.or(ItemKind::skipped_if(disabled, "it is disabled"));
    let class = header
        .words
        .windows(2)
        .find(|pair| matches!(pair[0], "class" | "interface"))
        .map(|pair| pair[1]);
    if let Some(class) = class {
        let is_stranded = !group.is_empty() && !has("static") && !has("Nested");
        let kind = kind
            .or(ItemKind::unreachable_if(
                has("abstract") || has("interface"),
                "it runs only under the names of its subclasses",
            ))
            .or(ItemKind::unreachable_if(
                is_stranded,
                "its inner class is not `@Nested`",
            ));
        find_tests(
            tokens,
            tokens.inside(extent.end),
            &group.child(class),
            kind,
            items,
        );
    } else if let Some(method) = header
        .method
        .filter(|_| TEST_ANNOTATIONS.into_iter().any(has))
    {
        let aborts = |at: usize| {
            let call = if matches!(tokens.at(at), "Assumptions" | "Assume") {
                at + 2
            } else {
                at
            };
            let never_holds = [["assumeTrue", "(", "false"], ["assumeFalse", "(", "true"]]
                .iter()
                .any(|words| tokens.reads(call, words));
            tokens.opens_statement(at)
                && (never_holds && matches!(tokens.at(call + 3), "," | ")")
                    || tokens.reads(call, &["abort", "("]))
        };
        let kind = kind
            .or(ItemKind::unreachable_if(
                has("private") || has("static"),
                "JUnit does not run a private or static method",
            ))
            .or(ItemKind::skipped_if(
                tokens.siblings(tokens.inside(extent.end)).any(aborts),
                "its assumption never holds",
            ));
        items.push(Item {
            name: group.child(method),
            span: tokens.span(extent.start, extent.end),
            kind,
        });
    }
}

#[cfg(test)]
mod tests {
    use crate::frameworks::testing::describe_outline;

    #[test]
    fn fixture() {
        let text = include_str!("fixture.java.txt");
        insta::assert_snapshot!(describe_outline("ServerTest.java", text));
    }
}
