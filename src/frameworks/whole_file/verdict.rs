//! Whether a file whose tests have no known names is itself a test.

use std::ops::Range;

use super::file_type::FileType;
use super::test_path::says_test;
use crate::frameworks::script::Code;
use crate::frameworks::{ItemKind, Refusal, TestFiles};

const PROSE: Refusal = Refusal {
    why: "it is a document",
    help: "move the cover to a test; a document takes `req:documents`",
};
const CONFIG: Refusal = Refusal {
    why: "it is configuration",
    help: "move the cover to the test that reads it, or write a [[cover]] of `RUNNER::NAME`; \
           configuration takes `req:implements`",
};
const SWITCHED_OFF: Refusal = Refusal {
    why: "its name switches it off",
    help: "give the file its own extension back, or record a [[gap]]",
};
const NOT_A_PROGRAM: Refusal = Refusal {
    why: "it is not a program, and no [[runner]] runs it",
    help: "name it in the `paths` of a [[runner]] with your own `command` or `results`",
};
const NOT_A_TEST_PATH: Refusal = Refusal {
    why: "its path does not say that it is one, and no [[runner]] runs it",
    help: "move it to `tests/`, or name it in the `paths` of a [[runner]] with your own `command` or `results`; \
           code that is not a test takes `req:implements`",
};
const NO_CODE: Refusal = Refusal {
    why: "it holds nothing but comments",
    help: "write the test, or record a [[gap]] until then",
};

/// What the file at `path` is worth as one test. `comments` are those of its `text`.
pub fn kind(path: &str, text: &str, comments: &[Range<usize>], files: &TestFiles) -> ItemKind {
    if let Some(refusal) = refusal_by_name(path, text, files) {
        return ItemKind::Refused(refusal);
    }
    let code = Code::new(text, 0..text.len(), comments);
    if code.is_empty() {
        ItemKind::Refused(&NO_CODE)
    } else if code.is_placeholder() {
        ItemKind::PLACEHOLDER
    } else {
        ItemKind::skipped_if(code.exits_at_once(), "it exits before it checks anything")
    }
}

fn refusal_by_name(path: &str, text: &str, files: &TestFiles) -> Option<&'static Refusal> {
    let file_type = FileType::of(path);
    let is_program = file_type == FileType::Program || text.starts_with("#!");
    match file_type {
        FileType::Prose => Some(&PROSE),
        FileType::Config => Some(&CONFIG),
        FileType::SwitchedOff => Some(&SWITCHED_OFF),
        _ if files.is_named_by_own_runner(path) => None,
        _ if !is_program => Some(&NOT_A_PROGRAM),
        _ => (!says_test(path)).then_some(&NOT_A_TEST_PATH),
    }
}
