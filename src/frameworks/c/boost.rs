//! Boost.Test, with the tests and suites that register themselves.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::calls::Call;
use super::code::sources_with;
use super::found::{File, Found, Test};
use super::identify::{Lookup, Reported};
use super::library::Library;
use crate::diagnostic::limits;
use crate::frameworks::{Header, ItemKind, TestFiles};
use crate::model::{Scope, TestId};

const MAY_FAIL: ItemKind = ItemKind::Skipped("it has expected failures");

/// A suite or a test, with what its decorators make of it.
struct Unit<'a> {
    name: &'a str,
    start: usize,
    kind: ItemKind,
}

pub fn find(file: &File, found: &mut Found) {
    let tokens = &file.code.tokens;
    let mut suites: Vec<Unit> = Vec::new();
    // Those of `BOOST_TEST_DECORATOR`, which speak of the unit that follows.
    let mut leading: Vec<Call> = Vec::new();
    let mut may_fail = FxHashSet::default();
    for call in file.code.calls() {
        let is_live = !file.code.conditionals.is_dead(call.offset());
        match call.name() {
            "BOOST_TEST_DECORATOR" if is_live => leading.push(call),
            "BOOST_AUTO_TEST_CASE_EXPECTED_FAILURES" if is_live => {
                may_fail.insert(tokens.at(call.start + 2));
            }
            "BOOST_AUTO_TEST_SUITE" | "BOOST_FIXTURE_TEST_SUITE"
                if is_live && suites.len() < limits::NESTING =>
            {
                suites.extend(unit(
                    call,
                    std::mem::take(&mut leading),
                    suites.last(),
                    found,
                ));
            }
            "BOOST_AUTO_TEST_SUITE_END" if is_live => {
                if let Some(suite) = suites.pop() {
                    found.add_group(suite.start..call.span().end);
                }
            }
            name => {
                if let Some(has_variants) = has_variants(name)
                    && let Some(body) = call.body()
                    && let Some(test) =
                        unit(call, std::mem::take(&mut leading), suites.last(), found)
                {
                    let path: Vec<&str> =
                        suites.iter().chain([&test]).map(|unit| unit.name).collect();
                    let kind = if may_fail.remove(test.name) {
                        MAY_FAIL
                    } else {
                        test.kind
                    };
                    let span = test.start..tokens.span(body, body).end;
                    let test = Test::new(
                        Library::Boost,
                        &path,
                        span,
                        kind.or(file.code.kind_of(body)),
                    );
                    found.tests.push(test.with_variants(has_variants));
                }
            }
        }
    }
}

/// `None` if the macro defines no test.
fn has_variants(name: &str) -> Option<bool> {
    match name.strip_prefix("BOOST_")? {
        "AUTO_TEST_CASE" | "FIXTURE_TEST_CASE" => Some(false),
        "AUTO_TEST_CASE_TEMPLATE" | "FIXTURE_TEST_CASE_TEMPLATE" => Some(true),
        "DATA_TEST_CASE" | "DATA_TEST_CASE_F" => Some(true),
        _ => None,
    }
}

fn unit<'a>(
    call: Call<'a>,
    leading: Vec<Call>,
    parent: Option<&Unit>,
    found: &mut Found,
) -> Option<Unit<'a>> {
    let tokens = call.tokens;
    let arguments = call.arguments();
    let name = call.word(arguments.get(usize::from(call.name().ends_with("_F")))?)?;
    let is_decorators = |argument: &Range<usize>| tokens.at(argument.start) == "*";
    let own = arguments.into_iter().filter(is_decorators);
    let lists = leading
        .iter()
        .map(|call| tokens.inside(call.start + 1))
        .chain(own);
    let mut kind = parent.map_or(ItemKind::Test, |suite| suite.kind);
    for list in lists {
        if tokens.spelled(list.clone()).contains("enable_if<false>") {
            kind = ItemKind::Skipped("it is disabled");
        }
        for decorator in Call::among(tokens, list) {
            found.headers.push(Header::attribute(decorator.span()));
            kind = kind.or(match decorator.name() {
                "disabled" => ItemKind::Skipped("it is disabled"),
                "expected_failures" if decorator.spelled_arguments() != "0" => MAY_FAIL,
                _ => ItemKind::Test,
            });
        }
    }
    let start = leading.first().unwrap_or(&call).offset();
    Some(Unit { name, start, kind })
}

/// The value for `--run_test`. A test with data is a suite, and one with types is several tests.
pub fn filter(test: &Test) -> String {
    let path = test.joined("/");
    if test.has_variants {
        format!("{path}:{path}<*")
    } else {
        path
    }
}

/// The class of a result is its suites. A row of data is `_0` in a suite, and a type follows in `<>`.
pub fn identify(reported: &Reported, lookup: &Lookup) -> Vec<TestId> {
    let Reported {
        class,
        name,
        file: None,
        ..
    } = *reported
    else {
        return Vec::new();
    };
    let in_class = |name: &str| {
        if class.is_empty() {
            name.to_owned()
        } else {
            format!("{class}.{name}")
        }
    };
    let (spelling, case) = match (name.strip_prefix('_'), name.split_once('<')) {
        (Some(row), _) if row.parse::<usize>().is_ok() => (class.to_owned(), row),
        (_, Some((name, rest))) => (in_class(name), rest.strip_suffix('>').unwrap_or(rest)),
        _ => (in_class(name), ""),
    };
    let fits = |test: &Test| test.library == Library::Boost && test.has_variants != case.is_empty();
    lookup.declared(&spelling, case, fits)
}

/// A failure in a suite's fixture is a case of its own, in the suite above.
pub fn scope_of_failure(failed: &Reported, files: &TestFiles) -> Option<Scope> {
    let suite = failed
        .name
        .strip_suffix("-setup-teardown")
        .or(failed.name.strip_suffix("-timed-execution"))?;
    // Another framework's test may have such a name.
    if sources_with(&["boost/test/", "BOOST_AUTO_TEST_SUITE"], files).is_empty() {
        return None;
    }
    Some(match failed.class {
        "" if suite == failed.suite || suite == "boost_test" => Scope::Run,
        "" => Scope::Dotted(suite.to_owned()),
        class => Scope::Dotted(format!("{class}.{suite}")),
    })
}
