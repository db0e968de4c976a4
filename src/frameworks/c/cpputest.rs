//! CppUTest. Its results are named as GoogleTest's are.

use super::found::{File, Found, Test};
use super::library::Library;
use super::registrations::Pairs;
use crate::frameworks::{ItemKind, Refusal};

const GROUP_MACROS: [&str; 2] = ["TEST_GROUP", "TEST_GROUP_BASE"];

const NOT_WRAPPED: Refusal = Refusal {
    why: "no C++ file wraps it",
    help: "add a `TEST_C_WRAPPER` for it",
};

pub fn is_used_in(file: &File) -> bool {
    // A test of GoogleTest's may use the mocks of CppUTest.
    (file.includes(Library::CppUTest) && !file.includes(Library::GoogleTest))
        || (file.libraries.is_empty() && file.calls_any(&GROUP_MACROS))
}

pub fn find(file: &File, found: &mut Found) {
    let wrapped = ["TEST_C_WRAPPER", "TEST_ORDERED_C_WRAPPER"].map(|name| Pairs::new(name, file));
    for call in file.code.calls() {
        let kind = match call.name() {
            "TEST" | "TEST_ORDERED" | "TEST_C" => ItemKind::Test,
            "IGNORE_TEST" | "IGNORE_TEST_C" => ItemKind::Skipped("it is an `IGNORE_TEST`"),
            _ => continue,
        };
        let Some((path, body)) = call.pair().zip(call.body()) else {
            continue;
        };
        let is_idle = call.name() == "TEST_C" && !wrapped.iter().any(|pairs| pairs.has(path));
        let kind = kind
            .or(file.code.kind_of(body))
            .or(ItemKind::refused_if(is_idle, &NOT_WRAPPED));
        found.tests.push(Test::new(
            Library::CppUTest,
            &path,
            call.tokens.span(call.start, body),
            kind,
        ));
    }
    found.group_by_suite(file.code.first_arguments(&GROUP_MACROS));
}

/// The arguments that select `test`. A program runs each of the names in each of the groups.
pub fn filter(test: &Test) -> Vec<String> {
    let parts = ["-sg", "-sn"].into_iter().zip(&test.item.name.path);
    parts
        .flat_map(|(option, name)| [option.to_owned(), name.to_string()])
        .collect()
}
