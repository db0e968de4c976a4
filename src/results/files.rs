//! Finding and reading result files. This is the only part of `results` that touches the disk.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::formats::{self, Parsed};
use super::ledger;
use super::manifest::Manifest;
use super::notes::{Notes, Origin};
use crate::diagnostic::{Code, Diagnostic, OrReport, Result, Severity, limits, quoted_list};
use crate::files::{files_below, history, paths, read_file, unreadable};
use crate::interop::mcp::{self, Scenario};
use crate::model::{Date, Record};

pub struct ResultFile {
    /// Absolute.
    pub path: PathBuf,
    pub parsed: Parsed,
    /// The scenario whose checks it holds, if an outside suite wrote it.
    pub scenario: Option<Scenario>,
    pub origin: Origin,
    on_disk: Option<Date>,
}

impl ResultFile {
    /// When its newest result was produced.
    pub fn date(&self) -> Option<Date> {
        let records = self.parsed.records.iter();
        records
            .filter_map(|record| self.date_of(record))
            .max_by_key(|date| date.latest())
            .or(self.on_disk)
    }

    /// The most exact of the dates that `run`, the runner and the disk give for `record`.
    pub fn date_of(&self, record: &Record) -> Option<Date> {
        let started = self.origin.process.as_ref().and_then(|run| run.started);
        let stated = started
            .map(Date::Exact)
            .or(record.date)
            .or(self.scenario.as_ref().and_then(Scenario::date));
        match (stated, self.on_disk) {
            // A result is no newer than its file, which narrows down a date that has no zone.
            (Some(date), Some(Date::Exact(written))) if written < date.latest() => self.on_disk,
            _ => stated.or(self.on_disk),
        }
    }
}

/// A file that may hold results.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Candidate<'a> {
    path: PathBuf,
    /// The file or folder that the user pointed at.
    given: &'a Path,
}

/// What came of reading a candidate.
enum Reading {
    /// A broken file comes with its fault. It gives no records, so its tests count as not run.
    Results(Box<ResultFile>, Option<Diagnostic>),
    Refused(Vec<Diagnostic>),
    /// It lies in a folder that was given, and is in no known format.
    PassedOver(PathBuf),
    /// It is something that `run` leaves beside results, such as a log.
    Note,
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
    let paths = candidates.iter().map(|candidate| &*candidate.path);
    let notes = Notes::above(paths, diagnostics);
    let mut readings: Vec<Reading> = candidates
        .par_iter()
        .map(|candidate| match notes.origin_of(&candidate.path) {
            Some(origin) => candidate.read(origin),
            None => Reading::Refused(Vec::new()),
        })
        .collect();
    mcp::keep_newest_runs(&mut readings, |reading| match reading {
        Reading::Results(file, _) => file.scenario.as_ref(),
        _ => None,
    });

    let (mut files, mut passed_over) = (Vec::new(), Vec::new());
    for reading in readings {
        match reading {
            Reading::Results(file, fault) => {
                files.push(*file);
                diagnostics.extend(fault);
            }
            Reading::Refused(faults) => diagnostics.extend(faults),
            Reading::PassedOver(path) => passed_over.push(path),
            Reading::Note => {}
        }
    }
    passed_over.retain(|path| !is_housekeeping(path) && !is_log_of_results(path));
    diagnostics.extend(passed_over_warning(&passed_over));
    files
}

fn absolute(path: &Path) -> Result<PathBuf> {
    dunce::canonicalize(path).map_err(|error| unreadable(&path.to_string_lossy(), &error).into())
}

fn candidates_at(given: &Path) -> Vec<Candidate<'_>> {
    let mut paths = vec![given.to_owned()];
    if given.is_dir() {
        let below = files_below(given).into_iter();
        paths = below.map(|path| given.join(&*path)).collect();
        paths.extend(mcp::unwritten_check_files(given));
    }
    paths
        .into_iter()
        .map(|path| Candidate { path, given })
        .collect()
}

impl Candidate<'_> {
    fn was_named(&self) -> bool {
        self.path == self.given
    }

    fn read(&self, origin: Origin) -> Reading {
        if self.is_note(&origin) {
            return Reading::Note;
        }
        let scenario = Scenario::of_file(&self.path, self.given);
        let content = match origin.process.as_ref().or(origin.run.as_ref()) {
            // A manifest is kept even if it has no results, to show that its shard is here.
            Some(manifest) if Manifest::is_file_name(&self.path) => Some(Ok(
                manifest.results(self.path.parent().unwrap_or(&self.path))
            )),
            _ if scenario.is_some() && !self.path.exists() => {
                Some(Err("the suite never wrote it".into()))
            }
            _ => match self.parse() {
                Ok(content) => content,
                Err(failure) => return Reading::Refused(failure.0),
            },
        };
        let (mut parsed, fault) = match content {
            None => return self.without_results(&origin),
            Some(Ok(parsed)) => (parsed, None),
            // Whether a lost scenario matters is for its cell to say, since it may be unscored or n/a.
            Some(Err(why)) if scenario.is_some() => {
                let warning = self.unusable(&why).with_severity(Severity::Warning);
                (Parsed::default(), Some(warning))
            }
            Some(Err(why)) => (Parsed::default(), Some(self.unusable(&why))),
        };
        if let Some(process) = &origin.process {
            parsed.problems.extend(process.problem.clone());
        }
        let file = ResultFile {
            path: self.path.clone(),
            scenario: scenario.map(|scenario| scenario.with_checks(&parsed.records)),
            parsed,
            origin,
            on_disk: history::date_on_disk(&self.path),
        };
        Reading::Results(Box::new(file), fault)
    }

    /// Whether `run` wrote it and it holds no results of its own. A log may repeat them.
    fn is_note(&self, origin: &Origin) -> bool {
        match origin.process {
            Some(_) => self.path.ends_with(super::LOG),
            None => ledger::is_note(&self.path),
        }
    }

    /// `None` if the file is in no known format. The inner error says what is wrong with it.
    fn parse(&self) -> Result<Option<Result<Parsed, String>>> {
        if !self.was_named() && is_binary(&self.path) {
            return Ok(None);
        }
        let bytes = read_file(&self.path, &shown(&self.path), limits::RESULT_BYTES)?;
        let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
        let is_xml = paths::extension(&self.path.to_string_lossy()) == "xml";
        if text.trim().is_empty() && (is_xml || self.was_named()) {
            return Ok(Some(Err("it is empty".into())));
        }
        Ok(formats::parse(&text, &self.path))
    }

    fn without_results(&self, origin: &Origin) -> Reading {
        if self.was_named() {
            Reading::Refused(vec![
                self.unusable("it is in no format that reqmatrix knows"),
            ])
        } else if origin.process.is_some() {
            Reading::Note
        } else {
            Reading::PassedOver(self.path.clone())
        }
    }

    fn unusable(&self, why: &str) -> Diagnostic {
        let message = format!(
            "no results can be taken from `{}`: {why}",
            shown(&self.path)
        );
        let help = format!("run the tests again, and keep the whole of {FORMATS}");
        Diagnostic::error(Code::BadResults, message, help)
    }
}

const FORMATS: &str = "a JUnit XML or TRX file, or a runner's own report";

/// Looks only at the file's head, since a results folder may hold videos and archives.
fn is_binary(path: &Path) -> bool {
    const HEAD_BYTES: u64 = 4096;
    let mut head = Vec::new();
    let read = File::open(path).and_then(|file| file.take(HEAD_BYTES).read_to_end(&mut head));
    read.is_ok() && head.contains(&0) && encoding_rs::Encoding::for_bom(&head).is_none()
}

/// Whether it is a file such as `.gitkeep` or `.DS_Store`, which no one takes for results.
fn is_housekeeping(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default();
    name.as_encoded_bytes().starts_with(b".")
}

/// Whether the file is the text that a runner keeps beside a result file, which says the same. That
/// is Surefire's `X.txt` and `X-output.txt` beside `TEST-X.xml`, and the output beside a `checks.json`.
fn is_log_of_results(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let Some(stem) = name.strip_suffix(".txt") else {
        return false;
    };
    let results = match stem {
        "stdout" | "stderr" => mcp::CHECKS_FILE.to_owned(),
        _ => format!("TEST-{}.xml", stem.trim_end_matches("-output")),
    };
    path.with_file_name(results).is_file()
}

fn passed_over_warning(files: &[PathBuf]) -> Option<Diagnostic> {
    if files.is_empty() {
        return None;
    }
    let names: Vec<String> = files.iter().map(|file| shown(file)).collect();
    let list = quoted_list(names.iter().map(String::as_str));
    Some(Diagnostic::warning(
        Code::BadResults,
        format!("passed over, as in no format that reqmatrix knows: {list}"),
        format!(
            "if they are results, write them as {FORMATS}; if not, name the result files themselves"
        ),
    ))
}

/// `path` from the working directory, if it lies there.
pub fn shown(path: &Path) -> String {
    let here = dunce::canonicalize(".").unwrap_or_default();
    path.strip_prefix(here)
        .unwrap_or(path)
        .to_string_lossy()
        .into_owned()
}
