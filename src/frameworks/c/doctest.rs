//! doctest. Its reports and its filter know a test by its title alone, so a suite is no part of a name.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::calls::Call;
use super::found::{File, Found, Test};
use super::identify::{Lookup, Reported};
use super::library::Library;
use crate::frameworks::{Header, ItemKind, Refusal};
use crate::model::TestId;

const NOT_INVOKED: Refusal = Refusal {
    why: "its template is never given any types",
    help: "add a `TEST_CASE_TEMPLATE_INVOKE`",
};

pub fn is_used_in(file: &File) -> bool {
    let is_own = |call: Call| {
        call.name().starts_with("DOCTEST_")
            || matches!(
                call.name(),
                "SUBCASE" | "TEST_SUITE_BEGIN" | "TEST_CASE_FIXTURE" | "TEST_CASE_TEMPLATE"
            )
    };
    file.includes(Library::Doctest) || (file.libraries.is_empty() && file.code.calls().any(is_own))
}

/// A suite that the walk is inside.
struct Suite {
    start: usize,
    /// The offset at which its block ends. `None` if a `TEST_SUITE_END` ends it.
    end: Option<usize>,
    decorators: Decorators,
}

/// What the decorators say, where they say anything. Those of a test win over those of its suite.
#[derive(Clone, Copy, Default)]
struct Decorators {
    skips: Option<bool>,
    may_fail: Option<bool>,
}

pub fn find(file: &File, found: &mut Found) {
    let tokens = &file.code.tokens;
    let invoked = invoked_templates(file);
    let mut suites: Vec<Suite> = Vec::new();
    for call in file.code.calls() {
        while suites
            .pop_if(|suite| suite.end.is_some_and(|end| end <= call.offset()))
            .is_some()
        {}
        match (without_prefix(call), call.body()) {
            ("TEST_SUITE", Some(body)) => {
                let span = tokens.span(call.start, body);
                suites.push(open_suite(call, Some(span.end), found));
                found.add_group(span);
            }
            ("TEST_SUITE_BEGIN", _) => {
                close_suite(&mut suites, tokens.start(call.start), found);
                suites.push(open_suite(call, None, found));
            }
            (_, Some(body)) => {
                let of_suite = suites.last().map(|suite| suite.decorators);
                let is_idle = without_prefix(call).ends_with("_DEFINE")
                    && !invoked.contains(tokens.before(body, 2));
                let kind = ItemKind::refused_if(is_idle, &NOT_INVOKED).or(file.code.kind_of(body));
                add_test(call, of_suite.unwrap_or_default(), kind, found);
            }
            _ => {}
        }
        if without_prefix(call) == "TEST_SUITE_END" {
            close_suite(&mut suites, call.offset(), found);
        }
    }
    close_suite(&mut suites, tokens.text.len(), found);
}

fn without_prefix(call: Call<'_>) -> &str {
    call.name().trim_start_matches("DOCTEST_")
}

fn invoked_templates<'a>(file: &File<'a>) -> FxHashSet<&'a str> {
    let invocations = file.code.live_calls().filter(|call| {
        let action = without_prefix(*call).strip_prefix("TEST_CASE_TEMPLATE_");
        matches!(action, Some("INVOKE" | "APPLY" | "INSTANTIATE"))
    });
    invocations
        .map(|call| call.tokens.at(call.start + 2))
        .collect()
}

fn open_suite(call: Call, end: Option<usize>, found: &mut Found) -> Suite {
    let argument = call.tokens.inside(call.start + 1);
    let title = title_of(call, &argument);
    if !title.is_empty() {
        found.headers.push(Header::title(call.span_of(&title)));
    }
    Suite {
        start: call.offset(),
        end,
        decorators: Decorators::default().with(call, title.end..argument.end, found),
    }
}

fn close_suite(suites: &mut Vec<Suite>, end: usize, found: &mut Found) {
    if let Some(suite) = suites.pop_if(|suite| suite.end.is_none()) {
        found.add_group(suite.start..end);
    }
}

fn add_test(call: Call, of_suite: Decorators, kind: ItemKind, found: &mut Found) {
    let (prefix, form) = match without_prefix(call).strip_prefix("SCENARIO") {
        Some(form) => ("  Scenario: ", Some(form)),
        None => ("", without_prefix(call).strip_prefix("TEST_CASE")),
    };
    let Some(form @ ("" | "_CLASS" | "_FIXTURE" | "_TEMPLATE" | "_TEMPLATE_DEFINE")) = form else {
        return;
    };
    let arguments = call.arguments();
    let Some(argument) = arguments.get(usize::from(form == "_FIXTURE")) else {
        return;
    };
    let title = title_of(call, argument);
    let decorators = of_suite.with(call, title.end..argument.end, found);
    let kind = ItemKind::skipped_if(
        decorators.skips == Some(true),
        "it has the decorator `skip`",
    )
    .or(ItemKind::skipped_if(
        decorators.may_fail == Some(true),
        "a decorator lets it fail",
    ))
    .or(kind);
    let title = call.text(&title).map(|title| format!("{prefix}{title}"));
    let test = Test::titled(Library::Doctest, title, call, kind);
    found
        .tests
        .push(test.with_variants(form.starts_with("_TEMPLATE")));
}

/// The tokens of `argument` before its first decorator.
fn title_of(call: Call, argument: &Range<usize>) -> Range<usize> {
    let star = argument.clone().find(|&index| call.tokens.at(index) == "*");
    argument.start..star.unwrap_or(argument.end)
}

impl Decorators {
    /// Adds the decorators among the `range` of tokens, and gives each a header.
    fn with(mut self, call: Call, range: Range<usize>, found: &mut Found) -> Self {
        for decorator in Call::among(call.tokens, range) {
            found.headers.push(Header::attribute(decorator.span()));
            let value = decorator.spelled_arguments();
            let is_on = matches!(&*value, "" | "true" | "1");
            match decorator.name() {
                "skip" => self.skips = Some(is_on),
                "may_fail" | "should_fail" => self.may_fail = Some(is_on),
                "expected_failures" => self.may_fail = Some(value != "0"),
                _ => {}
            }
        }
        self
    }
}

pub fn filter(test: &Test) -> String {
    let name = test
        .untrimmed_name
        .clone()
        .unwrap_or_else(|| test.joined(""));
    let name = name.replace('\\', r"\\").replace(',', r"\,");
    if test.has_variants { name + "<*" } else { name }
}

/// Its JUnit XML has the file as the class. Other reports are read with the class `doctest`.
pub fn identify(reported: &Reported, lookup: &Lookup) -> Vec<TestId> {
    let file = match reported.class {
        "doctest" => reported.file,
        class if class.contains('.') => Some(class),
        _ => return Vec::new(),
    };
    lookup.in_file(
        lookup.titled(Library::Doctest, reported.name, ("<", ">")),
        file,
    )
}
