//! The sections of Catch2 and the subcases of doctest, which run as parts of the test around them.

use super::calls::Call;
use super::catch2::SKIPS;
use super::found::{File, Found};
use super::library::Library;
use crate::frameworks::{DeadCode, Header, ItemKind};

fn is_macro(name: &str) -> bool {
    let bare = name
        .strip_prefix("CATCH_")
        .or(name.strip_prefix("DOCTEST_"));
    let bare = bare.unwrap_or(name);
    matches!(bare, "SECTION" | "DYNAMIC_SECTION" | "SUBCASE")
        || matches!(bare.trim_start_matches("AND_"), "GIVEN" | "WHEN" | "THEN")
}

/// Whether a line of code opens one.
pub fn opens(line: &str) -> bool {
    let call = line.split_once('(');
    call.is_some_and(|(name, rest)| is_macro(name.trim_end()) && rest.contains('"'))
}

/// Notes the title of each one in the tests that have been `found`, and those that prove nothing.
pub fn find(file: &File, found: &mut Found) {
    let code = file.code;
    for call in code.calls().filter(|call| is_macro(call.name())) {
        let started = (found.tests).partition_point(|it| it.item.span.start <= call.offset());
        let test = found.tests[..started].last();
        let is_in_test = test.is_some_and(|test| {
            matches!(test.library, Library::Catch2 | Library::Doctest)
                && test.item.span.contains(&call.offset())
        });
        let Some(body) = call.body().filter(|_| is_in_test) else {
            continue;
        };
        found.headers.extend(title(call));
        let reason = if code.always_calls(body, &SKIPS) {
            "its section always calls `SKIP`"
        } else if code.kind_of(body) == ItemKind::PLACEHOLDER {
            "its section is a placeholder"
        } else {
            continue;
        };
        let span = code.tokens.span(call.start, body);
        found.dead.push(DeadCode { span, reason });
    }
}

/// Without its quotes.
fn title(call: Call) -> Option<Header> {
    let argument = call.arguments().into_iter().next()?;
    call.text(&argument)?;
    let quoted = call.span_of(&argument);
    let inside = quoted.start + 1..quoted.end - 1;
    call.tokens.text.get(inside.clone())?;
    Some(Header::title(inside))
}
