//! Runs the tests of a library that takes its selection and its reporter only as arguments.
//!
//! CTest cannot add arguments to a test. So it is pointed at a list of tests that wraps the build's
//! own, and adds them there. That works whether CTest knows each test or only each program.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use super::dialect::Dialect;
use super::junit_options;
use crate::files::paths;
use crate::frameworks::c::found::Test;
use crate::frameworks::c::library::Library;
use crate::frameworks::runner::{Capture, ResultOptions, regex_literal};

const SCRIPT: &str = include_str!("programs.cmake");

pub struct Wrapper {
    dialect: &'static Dialect,
    build_folder: PathBuf,
    /// The script's variables, without their prefix.
    variables: Vec<(&'static str, String)>,
}

/// A pattern for a string that a program has if it was built from `test`, of the file at `path`.
pub fn trace_of(test: &Test, path: &str) -> String {
    match test.library {
        // Unity keeps only the name of the file that runs a test.
        Library::Unity => regex_literal(&test.joined("")),
        _ => {
            // CMake allows a pattern only nine groups.
            let name = regex_literal(paths::file_name(path));
            format!(r"^{name}|[/\]{name}")
        }
    }
}

/// Makes CTest run `tests` in the programs that have one of the `traces`.
pub fn capture(
    dialect: &'static Dialect,
    tests: &[Test],
    traces: &[String],
    build_folder: PathBuf,
) -> Capture {
    let names: Vec<String> = tests.iter().flat_map(dialect.names).collect();
    let filter: Vec<String> = (dialect.filter)(tests)
        .iter()
        .map(|word| quoted(word))
        .collect();
    let variables = vec![
        ("traces", traces.join("|")),
        ("wanted", format!("^({})$", names.join("|"))),
        ("filter", filter.join(" ")),
        ("mark", dialect.mark.to_owned()),
        ("own_selection", dialect.own_selection.to_owned()),
        ("wildcards", dialect.wildcards.to_owned()),
        ("replaced", dialect.replaced.to_owned()),
        ("reporting", dialect.reporting.to_owned()),
    ];
    Capture::OptionsFrom(Arc::new(Wrapper {
        dialect,
        build_folder,
        variables,
    }))
}

impl ResultOptions for Wrapper {
    fn options(&self, folder: &Path) -> io::Result<Vec<String>> {
        let text_of = |path: &Path| {
            path.to_string_lossy()
                .replace(std::path::MAIN_SEPARATOR, "/")
        };
        let folders = [
            ("build", text_of(&self.build_folder)),
            ("reports", text_of(folder)),
        ];
        let settings: String = (self.variables.iter().chain(&folders))
            .map(|(name, value)| format!("set(reqmatrix_{name} {})\n", quoted(value)))
            .collect();
        fs::write(folder.join("CTestTestfile.cmake"), settings + SCRIPT)?;
        // Of two `--test-dir`, the last counts.
        let mut options: Vec<String> = ["--test-dir", &text_of(folder), "-L", "^reqmatrix$"]
            .map(str::to_owned)
            .into();
        if !self.dialect.writes_reports() {
            options.extend(junit_options(folder));
        }
        Ok(options)
    }
}

/// `text` as one argument in CMake's language.
fn quoted(text: &str) -> String {
    let escaped = text
        .replace('\\', r"\\")
        .replace('"', "\\\"")
        .replace('$', r"\$");
    format!("\"{escaped}\"")
}
