//! Finding and reading result files. This is the only part of `results` that touches the disk.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;

use super::formats::{self, Parsed};
use super::manifest::{Manifest, Manifests};
use crate::diagnostic::{Code, Diagnostic, OrReport, Result, Severity, limits};
use crate::files::{files_below, paths, read_file, unreadable};
use crate::frameworks::runner::LIBTEST_FILE;
use crate::interop::mcp::{self, Scenario};

pub struct ResultFile {
    /// Absolute.
    pub path: PathBuf,
    pub parsed: Parsed,
    /// The scenario whose checks it holds, if an outside suite wrote it.
    pub scenario: Option<Scenario>,
    /// What `run` asked for, if the file lies in one of its folders.
    pub manifest: Option<Arc<Manifest>>,
}

/// A file that may hold results.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Candidate<'a> {
    path: PathBuf,
    /// The file or folder that the user pointed at.
    given: &'a Path,
}

/// What came of reading a candidate. A broken file has both parts: it gives no records, so that
/// its tests count as not run.
#[derive(Default)]
struct Reading {
    file: Option<ResultFile>,
    fault: Option<Diagnostic>,
}

/// Reads the `given` files, and those in the given folders. A file that was named must hold results.
pub fn read(given: &[PathBuf], diagnostics: &mut Vec<Diagnostic>) -> Vec<ResultFile> {
    let given: Vec<PathBuf> = given
        .iter()
        .filter_map(|path| absolute(path).or_report(diagnostics))
        .collect();
    let mut candidates: Vec<Candidate> = given
        .iter()
        .flat_map(|given| candidates_at(given))
        .collect();
    candidates.sort();
    candidates.dedup_by(|a, b| a.path == b.path);
    let manifests = Manifests::above(
        candidates.iter().map(|candidate| &*candidate.path),
        diagnostics,
    );
    let mut readings: Vec<Reading> = candidates
        .par_iter()
        .map(|candidate| candidate.read(manifests.of(&candidate.path)))
        .collect();
    mcp::keep_newest_runs(&mut readings, |reading| {
        reading.file.as_ref()?.scenario.as_ref()
    });
    diagnostics.extend(
        readings
            .iter_mut()
            .filter_map(|reading| reading.fault.take()),
    );
    readings
        .into_iter()
        .filter_map(|reading| reading.file)
        .collect()
}

fn absolute(path: &Path) -> Result<PathBuf> {
    dunce::canonicalize(path).map_err(|error| unreadable(&path.to_string_lossy(), &error).into())
}

fn candidates_at(given: &Path) -> Vec<Candidate<'_>> {
    if !given.is_dir() {
        return vec![Candidate {
            path: given.to_owned(),
            given,
        }];
    }
    let files = files_below(given)
        .into_iter()
        .filter(|path| may_hold_results(path))
        .map(|path| given.join(&*path));
    files
        .chain(mcp::unwritten_check_files(given))
        .map(|path| Candidate { path, given })
        .collect()
}

pub(super) fn may_hold_results(path: &str) -> bool {
    matches!(
        &*paths::extension(path),
        "xml" | "json" | "jsonl" | "ndjson"
    ) || paths::file_name(path) == LIBTEST_FILE
}

impl Candidate<'_> {
    fn was_named(&self) -> bool {
        self.path == self.given
    }

    fn read(&self, manifest: Option<Arc<Manifest>>) -> Reading {
        let scenario = Scenario::of_file(&self.path, self.given);
        let parsed = match read_file(&self.path, &shown(&self.path), limits::RESULT_BYTES) {
            Ok(_) if Manifest::is_file_name(&self.path) => Some(Ok(manifest
                .as_deref()
                .map(Manifest::results)
                .unwrap_or_default())),
            Ok(bytes) => self.parse(&encoding_rs::UTF_8.decode(&bytes).0),
            Err(_) if scenario.is_some() && !self.path.exists() => {
                Some(Err("the suite never wrote it".into()))
            }
            Err(mut failure) => {
                return Reading {
                    file: None,
                    fault: failure.0.pop(),
                };
            }
        };
        let (parsed, fault) = match parsed {
            None if self.was_named() => {
                return Reading {
                    file: None,
                    fault: Some(self.unusable("it is in no format that reqmatrix knows")),
                };
            }
            None => return Reading::default(),
            Some(Ok(parsed)) => (parsed, None),
            // Whether a lost scenario matters is for its cell to say, since it may be unscored or n/a.
            Some(Err(why)) if scenario.is_some() => (
                Parsed::default(),
                Some(self.unusable(&why).with_severity(Severity::Warning)),
            ),
            Some(Err(why)) => (Parsed::default(), Some(self.unusable(&why))),
        };
        let scenario = scenario.map(|scenario| scenario.with_checks(&parsed.records));
        Reading {
            file: Some(ResultFile {
                path: self.path.clone(),
                parsed,
                scenario,
                manifest,
            }),
            fault,
        }
    }

    fn parse(&self, text: &str) -> Option<Result<Parsed, String>> {
        let should_hold_results = self.was_named()
            || self
                .path
                .extension()
                .is_some_and(|extension| extension == "xml");
        if should_hold_results && text.trim().is_empty() {
            return Some(Err("it is empty".into()));
        }
        formats::parse(text, &self.path)
    }

    fn unusable(&self, why: &str) -> Diagnostic {
        let help = "run the tests again, and keep the whole of a JUnit XML, `go test -json`, Jest or Vitest JSON, or checks.json file";
        Diagnostic::error(
            Code::BadResults,
            format!(
                "no results can be taken from `{}`: {why}",
                shown(&self.path)
            ),
            help,
        )
    }
}

/// `path` from the working directory, if it lies there.
pub fn shown(path: &Path) -> String {
    let here = dunce::canonicalize(".").unwrap_or_default();
    path.strip_prefix(here)
        .unwrap_or(path)
        .to_string_lossy()
        .into_owned()
}
