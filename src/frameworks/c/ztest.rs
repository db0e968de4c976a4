//! Zephyr's Ztest, and the names that Twister gives its tests.

use super::found::{File, Found, Test};
use super::identify::{Lookup, Reported};
use super::library::Library;
use super::registrations::Pairs;
use crate::files::paths;
use crate::frameworks::{Item, ItemKind, TestFile};
use crate::model::TestId;

const MACROS: [&str; 5] = ["ZTEST", "ZTEST_F", "ZTEST_P", "ZTEST_USER", "ZTEST_USER_F"];

/// The files that list an application's scenarios.
const SCENARIO_FILES: [&str; 3] = ["testcase.yaml", "tests.yaml", "sample.yaml"];

pub fn find(file: &File, found: &mut Found) {
    let expected = ["ZTEST_EXPECT_FAIL", "ZTEST_EXPECT_SKIP"].map(|name| Pairs::new(name, file));
    let count_before = found.tests.len();
    for call in file
        .code
        .calls()
        .filter(|call| MACROS.contains(&call.name()))
    {
        let Some((path, body)) = call.pair().zip(call.body()) else {
            continue;
        };
        let is_expected = expected.iter().any(|pairs| pairs.has_here(path));
        let skips = file.code.always_calls(body, &["ztest_test_skip"]);
        let kind = ItemKind::skipped_if(is_expected, "it is expected to fail or to be skipped")
            .or(ItemKind::skipped_if(
                skips,
                "it always calls `ztest_test_skip`",
            ))
            .or(file.code.kind_of(body));
        found.tests.push(Test::new(
            Library::Ztest,
            &path,
            call.tokens.span(call.start, body),
            kind,
        ));
    }
    if found.tests.len() > count_before {
        found.group_by_suite(file.code.first_arguments(&["ZTEST_SUITE"]));
    }
}

/// What is left of a test's name in every version of Twister. `None` for another library's test.
pub fn key<'a>(file: &TestFile, item: &'a Item) -> Option<&'a str> {
    let name = item.name.path.last()?;
    let is_ztest = file.source_of(item).starts_with("ZTEST");
    is_ztest.then(|| name.strip_prefix("test_").unwrap_or(name))
}

/// A result is `scenario.suite.name`, or from an older Twister `scenario.name`, and its class is the
/// scenario or the start of it.
pub fn identify(reported: &Reported, lookup: &Lookup) -> Vec<TestId> {
    let Some((head, name)) = reported.name.rsplit_once('.') else {
        return Vec::new();
    };
    if !reported.class.contains('.') || !reported.name.starts_with(reported.class) {
        return Vec::new();
    }
    let (scenario, suite) = head.rsplit_once('.').unwrap_or(("", head));
    let (mut in_scenario, mut in_suite) = (Vec::new(), Vec::new());
    for file in lookup.files_with(name) {
        let scenarios = scenario_lists(&file, lookup);
        let lists = |scenario: &str| scenarios.iter().any(|text| has_key(text, scenario));
        for item in file
            .outline
            .items
            .iter()
            .filter(|item| key(&file, item) == Some(name))
        {
            let is_of_suite = &*item.name.path[0] == suite;
            if lists(head) || (is_of_suite && lists(scenario)) {
                in_scenario.push(file.id_of(item));
            } else if is_of_suite && scenarios.is_empty() {
                // Any application may build a file that lies outside them all.
                in_suite.push(file.id_of(item));
            }
        }
    }
    if in_scenario.is_empty() {
        in_suite
    } else {
        in_scenario
    }
}

/// The texts of the lists of scenarios in the folders above `file`.
fn scenario_lists(file: &TestFile, lookup: &Lookup) -> Vec<String> {
    let folders = paths::ancestors(file.path());
    let lists = folders.flat_map(|folder| SCENARIO_FILES.map(|name| paths::join(folder, name)));
    lists
        .filter_map(|path| Some(lookup.files.source(&path)?.text.to_string()))
        .collect()
}

fn has_key(yaml: &str, key: &str) -> bool {
    let keys = yaml.lines().filter_map(|line| line.split_once(':'));
    keys.map(|(key, _)| key.trim().trim_matches(['"', '\'']))
        .any(|own| own == key)
}
