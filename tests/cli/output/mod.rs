//! Snapshots of what each command prints and writes.
//!
//! After a deliberate change, run `INSTA_UPDATE=always cargo test --test cli output` and read the diff.

mod diagnostics;
mod formats;

use regex::Regex;

use crate::support::{Project, Run, repository};

/// A small project with a cell of every status, a passing test and a failing one.
fn lantern() -> Project {
    Project::copy_of(&repository("tests/fixtures/lantern"))
}

/// Compares `text` with `snapshots/NAME.snap`.
fn assert_snapshot(name: &str, text: &str) {
    let text = text.replace(
        concat!('"', env!("CARGO_PKG_VERSION"), '"'),
        "\"[version]\"",
    );
    let date = Regex::new(r"[0-9-]{10}T[0-9:]{8}Z?").unwrap();
    let text = date.replace_all(&text, "[date]");
    insta::with_settings!({ prepend_module_to_snapshot => false, omit_expression => true }, {
        insta::assert_snapshot!(name, text);
    });
}

/// Runs `line`, and compares its exit code and both streams with a snapshot.
fn assert_output(name: &str, project: &Project, line: &str) {
    assert_snapshot(name, &transcript(line, &project.run(line)));
}

fn transcript(line: &str, run: &Run) -> String {
    let mut text = format!("$ reqmatrix {line}\nexit code {}\n", run.code.unwrap());
    for (stream, printed) in [("stdout", &run.stdout), ("stderr", &run.stderr)] {
        if !printed.is_empty() {
            text += &format!("\n----- {stream} -----\n{printed}");
        }
    }
    text
}
