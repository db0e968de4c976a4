//! Catch2, versions 2 and 3.

use std::sync::LazyLock;

use regex::Regex;

use super::calls::Call;
use super::found::{File, Found, Test};
use super::identify::{Lookup, Reported};
use super::library::Library;
use crate::frameworks::{Header, ItemKind};
use crate::model::TestId;

/// What stands between the name of a template test and its type.
pub const BEFORE_TYPE: &str = " - ";

pub const SKIPS: [&str; 2] = ["SKIP", "CATCH_SKIP"];

pub fn find(file: &File, found: &mut Found) {
    static MACRO: LazyLock<Regex> = lazy_regex!(
        r"^(CATCH_)?(SCENARIO|(TEMPLATE_(PRODUCT_|LIST_)?)?TEST_CASE)(_METHOD|_PERSISTENT_FIXTURE)?(_SIG)?$"
    );
    // ESP-IDF gives Unity a `TEST_CASE` of the same shape.
    let is_unity = file.includes(Library::Unity);
    let library = if is_unity {
        Library::Unity
    } else {
        Library::Catch2
    };
    for call in file.code.calls() {
        let Some(body) = call.body().filter(|_| MACRO.is_match(call.name())) else {
            continue;
        };
        let has_fixture = call.name().contains("_METHOD") || call.name().ends_with("_FIXTURE");
        let mut arguments = call.arguments().into_iter().skip(usize::from(has_fixture));
        let title = arguments.next().and_then(|name| call.text(&name));
        let tags = arguments
            .next()
            .and_then(|tags| Some((call.text(&tags)?, tags)));
        let mut kind = ItemKind::Test;
        if let Some((text, tokens)) = tags {
            kind = kind_of_tags(&text.to_lowercase(), is_unity);
            // A tag such as `[FR-1]` has no marker, and so is read as a part of the title.
            let span = call.span_of(&tokens);
            found
                .headers
                .extend([Header::attribute(span.clone()), Header::title(span)]);
        }
        let skips = file.code.always_calls(body, &SKIPS);
        let kind = kind
            .or(ItemKind::skipped_if(skips, "it always calls `SKIP`"))
            .or(file.code.kind_of(body));
        let test = Test::titled(
            library,
            title.map(|title| full_title(call, title)),
            call,
            kind,
        );
        found
            .tests
            .push(test.with_variants(call.name().contains("TEMPLATE_")));
    }
}

fn full_title(call: Call, title: String) -> String {
    if call.name().contains("SCENARIO") {
        format!("Scenario: {title}")
    } else {
        title
    }
}

fn kind_of_tags(tags: &str, is_unity: bool) -> ItemKind {
    let has = |openings: &[&str]| openings.iter().any(|opening| tags.contains(opening));
    if has(&["[.", "[!hide]", "[!benchmark]"]) || (is_unity && has(&["[ignore]"])) {
        ItemKind::Skipped("a tag hides it")
    } else {
        ItemKind::skipped_if(has(&["[!mayfail]", "[!shouldfail]"]), "a tag lets it fail")
    }
}

/// A name as a test spec that has no wildcard, tag or list.
pub fn escaped(name: &str) -> String {
    let mut spec = String::new();
    for character in name.chars() {
        if r#"\,[]""#.contains(character) || (spec.is_empty() && "~-@#".contains(character)) {
            spec.push('\\');
        }
        spec.push(character);
    }
    spec
}

pub fn filter(test: &Test) -> String {
    let name = escaped(&test.joined(""));
    if test.has_variants {
        format!("{name}{BEFORE_TYPE}*")
    } else {
        name
    }
}

/// The class of a result is the program's name, and then `global` or the test's fixture.
pub fn identify(reported: &Reported, lookup: &Lookup) -> Vec<TestId> {
    let Some((program, fixture)) = reported.class.rsplit_once('.') else {
        return Vec::new();
    };
    // After a crash, version 2 gives the suite no name.
    if !program.starts_with(reported.suite) || reported.file.is_some() {
        return Vec::new();
    }
    let mut tests = lookup.titled(Library::Catch2, reported.name, (BEFORE_TYPE, ""));
    let fixture = fixture
        .split('<')
        .next()
        .and_then(|class| class.rsplit(':').next());
    if let Some(fixture) = fixture.filter(|&fixture| fixture != "global") {
        // With `-#`, the name of the file stands in for `global`.
        tests.retain(|test| {
            test.owner_name().contains(fixture) || lookup.mentions(test.owner_name(), fixture)
        });
    }
    tests
}
