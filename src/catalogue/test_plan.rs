//! Recognises test cases, which documents list and number much as they do requirements.

use super::columns::{Column, Field, normalize};

/// The letters that the ids of test cases open with.
const TEST_ID_PREFIXES: [&str; 7] = ["TC", "T", "TEST", "TS", "UT", "IT", "AT"];

/// Headers of columns that say how a test goes.
const PROCEDURE_HEADERS: [&str; 7] = [
    "steps",
    "test steps",
    "expected",
    "expected result",
    "expected results",
    "expected outcome",
    "verifies",
];

/// Headers of columns that name a test.
const TEST_ID_HEADERS: [&str; 5] = ["test id", "test case", "test case id", "tc", "tc id"];

/// Whether `id` is written like `TC-01`.
pub fn is_test_id(id: &str) -> bool {
    let mut words = id.split(|c: char| !c.is_ascii_alphabetic());
    TEST_ID_PREFIXES.contains(&words.next().unwrap_or_default())
}

/// Whether `id` is written like a test's, and stands under a heading about tests.
pub fn is_test_case<'a>(id: &str, mut sections: impl Iterator<Item = &'a str>) -> bool {
    is_test_id(id) && sections.any(|title| title.to_lowercase().contains("test"))
}

/// A table that has columns about tests.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TestTable {
    /// The rows are test cases, and the ids are theirs.
    Plan,
    /// The ids are those of requirements, set beside their tests.
    Trace,
}

impl TestTable {
    pub fn recognise(headers: &[String], columns: &[Column]) -> Option<Self> {
        let headers: Vec<String> = headers.iter().map(|header| normalize(header)).collect();
        let has_any = |names: &[&str]| headers.iter().any(|name| names.contains(&name.as_str()));
        let has_requirement_ids = Field::Id
            .position(columns)
            .is_some_and(|index| headers[index].starts_with("req"));
        let has_procedure = has_any(&PROCEDURE_HEADERS);
        let has_only_test_cases = has_any(&["test case"])
            && !has_any(&["description", "text"])
            && Field::Level.position(columns).is_none();
        if !has_requirement_ids && (has_procedure || has_only_test_cases) {
            Some(Self::Plan)
        } else if has_procedure || has_any(&TEST_ID_HEADERS) {
            Some(Self::Trace)
        } else {
            None
        }
    }
}
