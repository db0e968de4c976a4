//! Go: `TestX` and `FuzzX` functions, testify suite methods, and subtests with literal names.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::files::paths;
use crate::frameworks::tokens::{self, Kind, Tokens};
use crate::frameworks::{Item, ItemKind, Outline};
use crate::model::TestName;

pub fn outline(path: &str, text: &str) -> Outline {
    let tokens = Tokens::lex(text, &mut |tokens, at| match text.as_bytes()[at] {
        b'"' | b'\'' => Some(tokens.line_string(at)),
        b'`' => Some(tokens.push(Kind::Str, at..tokens::past(text, at + 1, "`"))),
        _ => tokens.slash_comment(at),
    });
    Outline::new(tokens, |tokens, items| {
        find_tests(tokens, file_kind(path, tokens), items)
    })
}

/// `go test` writes `_` for a space, and an escape for a control character.
pub fn runtime_name(name: &str) -> String {
    let mut rewritten = String::with_capacity(name.len());
    for c in name.chars() {
        match c {
            _ if c.is_whitespace() => rewritten.push('_'),
            _ if c.is_ascii_control() => rewritten += &format!("\\x{:02x}", u32::from(c)),
            _ => rewritten.push(c),
        }
    }
    rewritten
}

fn file_kind(path: &str, tokens: &Tokens) -> ItemKind {
    let unseen = paths::file_name(path).starts_with(['_', '.'])
        || path.split('/').any(|part| part == "testdata");
    let constraint = tokens.text[..tokens.start(0)]
        .lines()
        .find_map(|line| line.strip_prefix("//go:build "));
    let never_built = constraint.is_some_and(|tags| {
        !tags.contains("||") && tags.split("&&").any(|tag| tag.trim() == "ignore")
    });
    ItemKind::unreachable_if(
        !path.ends_with("_test.go"),
        "its file's name does not end in `_test.go`",
    )
    .or(ItemKind::unreachable_if(
        unseen,
        "`go test` does not look at its file",
    ))
    .or(ItemKind::skipped_if(
        never_built,
        "its file has `//go:build ignore`",
    ))
}

struct Function<'a> {
    start: usize,
    /// The variable and the type.
    receiver: Option<(&'a str, &'a str)>,
    name: &'a str,
    parameters: usize,
    body: usize,
}

fn find_tests(tokens: &Tokens, inherited: ItemKind, items: &mut Vec<Item>) {
    let starts = tokens
        .siblings(0..tokens.len())
        .filter(|&at| tokens.at(at) == "func");
    let functions: Vec<Function> = starts.filter_map(|start| function(tokens, start)).collect();
    let is_suite_run = |at: usize| tokens.reads(at, &["suite", ".", "Run", "("]);
    let suites: Vec<&Function> = functions
        .iter()
        .filter(|function| tokens.inside(function.body).any(is_suite_run))
        .collect();
    for function in &functions {
        let Function {
            start,
            name,
            parameters,
            body,
            ..
        } = *function;
        let span = tokens.span(start, body);
        let takes = |kind: &str| tokens.before(tokens.after(parameters), 2) == kind;
        let (name, handle, kind) = match function.receiver {
            None if is_named(name, "Test") && takes("T")
                || is_named(name, "Fuzz") && takes("F") =>
            {
                (
                    TestName::default().child(name),
                    tokens.at(parameters + 1),
                    inherited,
                )
            }
            None if is_named(name, "Example")
                && tokens.text[span.clone()].to_lowercase().contains("output:") =>
            {
                (TestName::default().child(name), "", inherited)
            }
            Some((variable, suite)) if name.starts_with("Test") => {
                match suites
                    .iter()
                    .find(|runner| tokens.inside(runner.body).any(|at| tokens.at(at) == suite))
                {
                    Some(runner) => {
                        let runner_kind =
                            skip_kind(tokens, runner.body, tokens.at(runner.parameters + 1));
                        (
                            TestName::default().child(runner.name).with_case(name),
                            variable,
                            inherited.or(runner_kind),
                        )
                    }
                    None => (
                        TestName::default().child(name),
                        variable,
                        ItemKind::Unreachable("no `suite.Run` in its file runs it"),
                    ),
                }
            }
            _ => continue,
        };
        push_test(
            tokens,
            Item { name, span, kind },
            Some((body, handle)),
            items,
        );
    }
}

fn function<'a>(tokens: &Tokens<'a>, start: usize) -> Option<Function<'a>> {
    let is_method = tokens.at(start + 1) == "(";
    let name = if is_method {
        tokens.after(start + 1)
    } else {
        start + 1
    };
    let receiver = is_method.then(|| (tokens.at(start + 2), tokens.before(name, 2)));
    let body = tokens.after(name + 1);
    (tokens.at(name + 1) == "(" && tokens.at(body) == "{").then(|| Function {
        start,
        receiver,
        name: tokens.at(name),
        parameters: name + 1,
        body,
    })
}

fn is_named(name: &str, prefix: &str) -> bool {
    name.strip_prefix(prefix)
        .is_some_and(|rest| !rest.starts_with(char::is_lowercase))
}

/// Adds a test and its subtests. `body` is its opening brace, with the name of its `*testing.T`.
fn push_test(tokens: &Tokens, mut test: Item, body: Option<(usize, &str)>, items: &mut Vec<Item>) {
    let Some((body, handle)) = body else {
        return items.push(test);
    };
    test.kind = test.kind.or(skip_kind(tokens, body, handle));
    let (name, kind) = (test.name.clone(), test.kind);
    items.push(test);

    let mut repeats = FxHashMap::<String, usize>::default();
    for call in outside_closures(tokens, tokens.inside(body))
        .filter(|&at| tokens.reads(at, &[handle, ".", "Run", "("]))
    {
        let closure = tokens
            .siblings(tokens.inside(call + 3))
            .find(|&at| tokens.reads(at, &["func", "("]));
        let body = closure.map(|at| {
            let parameter = if tokens.at(at + 2) == ")" {
                handle
            } else {
                tokens.at(at + 2)
            };
            (tokens.after(at + 1), parameter)
        });
        let span = tokens.span(call, call + 3);
        let Some(title) = literal(tokens, call + 4).filter(|_| tokens.at(call + 5) == ",") else {
            // Its name is known only at run time, so the parent stands for all in it but what never runs.
            let mut nameless = Vec::new();
            push_test(
                tokens,
                Item {
                    name: name.with_case("…"),
                    span,
                    kind,
                },
                body,
                &mut nameless,
            );
            items.extend(nameless.into_iter().filter(|item| item.kind != kind));
            continue;
        };
        let seen = *repeats
            .entry(runtime_name(&title))
            .and_modify(|seen| *seen += 1)
            .or_default();
        let suffix = if seen > 0 || title.is_empty() {
            format!("#{seen:02}")
        } else {
            String::new()
        };
        push_test(
            tokens,
            Item {
                name: name.with_case(&format!("{title}{suffix}")),
                span,
                kind,
            },
            body,
            items,
        );
    }
}

fn literal(tokens: &Tokens, index: usize) -> Option<String> {
    let raw = tokens
        .at(index)
        .strip_prefix('`')
        .and_then(|text| text.strip_suffix('`'));
    raw.map(str::to_owned).or_else(|| tokens.string(index))
}

/// The tokens of `range` that are not in the body of a function literal.
fn outside_closures(tokens: &Tokens, range: Range<usize>) -> impl Iterator<Item = usize> {
    let next = move |&at: &usize| {
        let signature = tokens
            .siblings(at..range.end)
            .take(12)
            .take_while(|_| tokens.at(at) == "func");
        let body = signature
            .take_while(|&index| index == at || !tokens.opens_line(index))
            .find(|&index| tokens.at(index) == "{");
        Some(body.map_or(at + 1, |body| tokens.after(body)))
    };
    std::iter::successors(Some(range.start), next).take_while(move |&at| at < range.end)
}

/// A skip that is a statement of the body itself, with no way to return before it.
fn skip_kind(tokens: &Tokens, body: usize, handle: &str) -> ItemKind {
    let skips = |&at: &usize| {
        let method = if tokens.reads(at + 2, &["T", "(", ")", "."]) {
            at + 6
        } else {
            at + 2
        };
        tokens.reads(at, &[handle, "."])
            && matches!(tokens.at(method), "Skip" | "Skipf" | "SkipNow")
    };
    let skip = tokens.siblings(tokens.inside(body)).find(skips);
    let always = skip.is_some_and(|skip| {
        !outside_closures(tokens, body..skip).any(|at| tokens.at(at) == "return")
    });
    ItemKind::skipped_if(always, "it always calls `Skip`")
}

#[cfg(test)]
mod tests {
    use crate::frameworks::testing::describe_outline;

    #[test]
    fn fixture() {
        let text = include_str!("fixture.go.txt");
        insta::assert_snapshot!(describe_outline("fixture_test.go", text));
    }
}
