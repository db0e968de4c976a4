//! The tags that a test has, and the settings that give them.

use globset::Glob;
use rustc_hash::FxHashSet;

use super::lexer::Cell;
use super::suite::{Suite, Test};
use super::words::normalize;
use crate::frameworks::Header;

/// Whether `test` has `tag`, which is normalised. `is_inherited` says that a folder gives it.
pub fn has_tag(test: &Test, suite: &Suite, tag: &str, is_inherited: bool) -> bool {
    let own = test.settings.values("[Tags]");
    let given = [
        own.or(suite.settings.values("Default Tags")),
        suite.settings.values("Test Tags"),
    ];
    let mut given = given.into_iter().flatten().flatten();
    (is_inherited || given.any(|cell| normalize(cell.text) == tag))
        && !removals(test).any(|pattern| matches(&pattern, tag))
}

/// The headers of the file and of its tests. A header of the file speaks for every test, so a tag
/// that some test does not get is in none.
pub fn headers(suite: &Suite) -> Vec<Header> {
    let mut headers = Vec::new();
    let mut add = |setting: Option<&[Cell]>, removals: &FxHashSet<String>| {
        let is_lost = |cell: &Cell| {
            let tag = normalize(cell.text);
            tag.starts_with('-') || removals.iter().any(|pattern| matches(pattern, &tag))
        };
        headers.extend(
            setting
                .unwrap_or_default()
                .split(is_lost)
                .filter_map(header),
        );
    };
    add(
        suite.settings.get("Test Tags"),
        &suite.tests.iter().flat_map(removals).collect(),
    );
    let has_own_tags = |test: &Test| test.settings.get("[Tags]").is_some();
    if !suite.tests.iter().any(has_own_tags) {
        add(suite.settings.get("Default Tags"), &FxHashSet::default());
    }
    for test in &suite.tests {
        add(test.settings.get("[Tags]"), &removals(test).collect());
    }
    let of_tests = suite
        .tests
        .iter()
        .flat_map(|it| it.settings.all("[Metadata]"));
    let metadata = suite.settings.all("Metadata").chain(of_tests);
    headers.extend(metadata.filter_map(header));
    headers
}

fn header(cells: &[Cell]) -> Option<Header> {
    Some(Header::attribute(cells.first()?.start..cells.last()?.end()))
}

/// The normalised patterns of the tags that `test` takes away, as `[Tags]  -slow` does.
fn removals(test: &Test) -> impl Iterator<Item = String> {
    let own = test.settings.values("[Tags]").unwrap_or_default().iter();
    own.filter_map(|cell| cell.text.strip_prefix('-').map(normalize))
}

fn matches(pattern: &str, tag: &str) -> bool {
    pattern == tag
        || (pattern.contains(['*', '?', '['])
            && Glob::new(pattern).is_ok_and(|glob| glob.compile_matcher().is_match(tag)))
}
