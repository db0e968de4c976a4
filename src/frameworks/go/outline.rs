//! Finds the tests of a Go file: `TestX`, `FuzzX` and `ExampleX` functions, and the methods of
//! testify suites.

use super::functions::{Function, Receiver, TestBody};
use super::subtests::add_with_subtests;
use crate::files::paths;
use crate::frameworks::tokens::{Kind, Tokens, past};
use crate::frameworks::{Cases, Item, ItemKind, Outline};
use crate::model::TestName;

pub fn outline(path: &str, text: &str) -> Outline {
    let tokens = Tokens::lex(text, &mut comment_or_literal);
    Outline::new(tokens, |tokens, items| find_tests(path, tokens, items))
}

fn comment_or_literal(tokens: &mut Tokens, start: usize) -> Option<usize> {
    match tokens.text.as_bytes()[start] {
        b'"' | b'\'' => Some(tokens.line_string(start)),
        b'`' => {
            let end = past(tokens.text, start + 1, "`");
            Some(tokens.push(Kind::Str, start..end))
        }
        _ => tokens.slash_comment(start),
    }
}

fn find_tests(path: &str, tokens: &Tokens, items: &mut Vec<Item>) {
    let functions = Function::all(tokens);
    let file = File {
        tokens,
        kind: file_kind(path, tokens),
        suite_runners: functions
            .iter()
            .filter(|function| runs_a_suite(tokens, function))
            .collect(),
    };
    for function in &functions {
        match function.receiver {
            None => file.add_function(function, items),
            Some(receiver) => file.add_method(function, receiver, items),
        }
    }
}

struct File<'a> {
    tokens: &'a Tokens<'a>,
    /// What every test in the file inherits.
    kind: ItemKind,
    /// The functions that call testify's `suite.Run`.
    suite_runners: Vec<&'a Function<'a>>,
}

impl File<'_> {
    /// Adds `function` if it is a test.
    fn add_function(&self, function: &Function, items: &mut Vec<Item>) {
        let tokens = self.tokens;
        let body = if is_test_or_fuzz_test(tokens, function) {
            Some(function.test_body(tokens))
        } else if is_example_with_output(tokens, function) {
            // An example has no `*testing.T`, so it can neither skip nor have subtests.
            None
        } else {
            return;
        };
        let test = Item {
            name: TestName::default().child(function.name),
            span: tokens.span(function.keyword, function.body),
            kind: self.kind,
            cases: Cases::default(),
        };
        add_with_subtests(tokens, test, body, items);
    }

    /// Adds `method` if it is a test of a suite. testify runs that as a subtest of the function
    /// that runs the suite.
    fn add_method(&self, method: &Function, receiver: Receiver, items: &mut Vec<Item>) {
        if !method.name.starts_with("Test") {
            return;
        }
        let tokens = self.tokens;
        let span = tokens.span(method.keyword, method.body);
        let test = match self.runner_of(receiver.type_name) {
            Some(runner) => Item {
                name: TestName::default()
                    .child(runner.name)
                    .with_case(method.name),
                span,
                kind: self.kind.or(runner.test_body(tokens).kind(tokens)),
                cases: Cases::default(),
            },
            None => Item {
                name: TestName::default().child(method.name),
                span,
                kind: ItemKind::Unreachable("no `suite.Run` in its file runs it"),
                cases: Cases::default(),
            },
        };
        let body = TestBody {
            brace: method.body,
            variable: receiver.variable,
        };
        add_with_subtests(tokens, test, Some(body), items);
    }

    /// The first function that calls `suite.Run` and mentions the type of the suite.
    fn runner_of(&self, suite_type: &str) -> Option<&Function<'_>> {
        self.suite_runners.iter().copied().find(|runner| {
            let mut body = self.tokens.inside(runner.body);
            body.any(|index| self.tokens.at(index) == suite_type)
        })
    }
}

fn runs_a_suite(tokens: &Tokens, function: &Function) -> bool {
    let mut body = tokens.inside(function.body);
    body.any(|index| tokens.reads(index, &["suite", ".", "Run", "("]))
}

fn is_test_or_fuzz_test(tokens: &Tokens, function: &Function) -> bool {
    match function.parameter_type(tokens) {
        "T" => starts_with_word(function.name, "Test"),
        "F" => starts_with_word(function.name, "Fuzz"),
        _ => false,
    }
}

/// An example with no `// Output:` comment is compiled, but not run.
fn is_example_with_output(tokens: &Tokens, function: &Function) -> bool {
    if !starts_with_word(function.name, "Example") {
        return false;
    }
    let source = &tokens.text[tokens.span(function.keyword, function.body)];
    source.to_lowercase().contains("output:")
}

/// By Go's rule, `TestParse` and `Test_parse` start with the word `Test`, and `Testify` does not.
fn starts_with_word(name: &str, word: &str) -> bool {
    name.strip_prefix(word)
        .is_some_and(|rest| !rest.starts_with(char::is_lowercase))
}

/// Whether `go test` builds the file at all.
fn file_kind(path: &str, tokens: &Tokens) -> ItemKind {
    let is_hidden = paths::file_name(path).starts_with(['_', '.'])
        || path.split('/').any(|folder| folder == "testdata");
    if !path.ends_with("_test.go") {
        ItemKind::Unreachable("its file's name does not end in `_test.go`")
    } else if is_hidden {
        ItemKind::Unreachable("`go test` does not look at its file")
    } else if needs_ignore_tag(tokens) {
        ItemKind::Skipped("its file has `//go:build ignore`")
    } else {
        ItemKind::Test
    }
}

/// Whether the file's build constraint needs the tag `ignore`, which by convention nobody sets.
fn needs_ignore_tag(tokens: &Tokens) -> bool {
    let before_code = &tokens.text[..tokens.start(0)];
    let mut lines = before_code.lines();
    let Some(constraint) = lines.find_map(|line| line.strip_prefix("//go:build ")) else {
        return false;
    };
    !constraint.contains("||") && constraint.split("&&").any(|tag| tag.trim() == "ignore")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::frameworks::testing::describe_outline;

    #[test]
    fn fixture() {
        let text = include_str!("fixture.go.txt");
        insta::assert_snapshot!(describe_outline("fixture_test.go", text));
    }

    fn kind_of_test(path: &str, header: &str) -> ItemKind {
        let text = format!("{header}\npackage a\nfunc TestA(t *testing.T) {{}}");
        outline(path, &text).items[0].kind
    }

    #[test]
    fn the_path_of_a_file_can_make_its_tests_unreachable() {
        let misnamed = ItemKind::Unreachable("its file's name does not end in `_test.go`");
        let hidden = ItemKind::Unreachable("`go test` does not look at its file");
        assert_eq!(kind_of_test("a.go", ""), misnamed);
        assert_eq!(kind_of_test("pkg/_a_test.go", ""), hidden);
        assert_eq!(kind_of_test("pkg/testdata/a_test.go", ""), hidden);
    }

    #[test]
    fn a_file_is_skipped_only_if_every_build_needs_the_ignore_tag() {
        let kind = |constraint| kind_of_test("a_test.go", constraint);
        let skipped = ItemKind::Skipped("its file has `//go:build ignore`");
        assert_eq!(kind("//go:build linux && ignore"), skipped);
        assert_eq!(kind("//go:build ignore && cgo || linux"), ItemKind::Test);
        assert_eq!(kind("//go:build !ignore"), ItemKind::Test);
    }
}
