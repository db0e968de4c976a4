//! cmocka. A test is a function that is listed in an array of tests.

use super::identify::{Lookup, Reported};
use super::library::Library;
use crate::model::TestId;

pub const RUN_MACROS: &[&str] = &[
    "cmocka_unit_test",
    "cmocka_unit_test_setup",
    "cmocka_unit_test_teardown",
    "cmocka_unit_test_setup_teardown",
    "cmocka_unit_test_prestate",
    "cmocka_unit_test_prestate_setup_teardown",
    "unit_test",
    "unit_test_setup_teardown",
];

pub const SKIP_MACROS: &[&str] = &["skip"];

/// A result has only the name of its function.
pub fn identify(reported: &Reported, lookup: &Lookup) -> Vec<TestId> {
    if !reported.class.is_empty() || reported.file.is_some() {
        return Vec::new();
    }
    lookup.declared(reported.name, "", |test| test.library == Library::Cmocka)
}
