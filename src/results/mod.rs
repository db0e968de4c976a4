//! What test runners wrote: one reader a format. Names here are the runner's own; `runner` turns them back.

mod checks;
mod go;
mod jest;
mod junit;
mod libtest;
mod manifest;
mod node;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;

pub use manifest::Manifest;

use crate::diagnostic::{Code, Diagnostic, OrReport, Result, Severity, shorten};
use crate::limits;
use crate::project::{files_below, paths, read_file, unreadable};

/// Reads a file, or gives `None` if it is in another format. An error says what is wrong with the file.
type Reader = fn(text: &str, path: &Path) -> Option<Result<Parsed, String>>;

const READERS: &[Reader] = &[
    checks::read,
    junit::read,
    go::read,
    node::read,
    jest::read,
    libtest::read,
];

pub const LIBTEST_FILE: &str = "libtest.txt";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Outcome {
    Passed,
    Failed,
    /// A check that found a broken SHOULD.
    Warned,
    Skipped,
    /// It started, and nothing says how it ended.
    Unfinished,
    /// A row of a log, which is not graded.
    Info,
}

#[derive(Clone, Debug)]
pub struct Record {
    pub subject: Subject,
    pub outcome: Outcome,
    /// Why it failed or was skipped, summary first.
    pub message: String,
    pub references: Vec<String>,
}

#[derive(Clone, Debug)]
pub enum Subject {
    /// A JUnit case, whose fields each runner fills in its own way.
    Case {
        suites: Arc<[String]>,
        class: String,
        name: String,
        file: Option<String>,
    },
    Go {
        package: String,
        name: String,
    },
    Titled {
        file: Arc<str>,
        titles: Vec<String>,
        line: Option<usize>,
    },
    /// One check of the file's scenario.
    Check(String),
}

impl Record {
    pub fn new(subject: Subject, outcome: Outcome, message: &str) -> Self {
        const LONGEST_MESSAGE: usize = 20_000;
        Self {
            subject,
            outcome,
            message: shorten(message.trim(), LONGEST_MESSAGE),
            references: Vec::new(),
        }
    }
}

impl Subject {
    /// The function, if this is one of its `[parameters]`.
    pub fn parameterised(&self) -> Option<&str> {
        let Self::Case { name, .. } = self else {
            return None;
        };
        Some(name.split_once('[')?.0)
    }

    pub fn case(class: &str, name: &str) -> Self {
        Self::Case {
            suites: Arc::new([]),
            class: class.into(),
            name: name.into(),
            file: None,
        }
    }
}

#[derive(Default)]
pub struct Parsed {
    pub records: Vec<Record>,
    /// What went wrong outside any test, such as a build, with the runner's output.
    pub problems: Vec<(String, String)>,
}

/// One run of one scenario of a conformance suite, as its folder's name tells it.
#[derive(Clone, Debug)]
pub struct Scenario {
    pub name: String,
    /// The name with the folders above it that could be part of it.
    pub longer_names: Vec<String>,
    pub role: String,
    pub rev: Option<String>,
    /// The proposal that its checks cite first.
    pub group: Option<String>,
    started: String,
}

pub struct ResultFile {
    /// Absolute.
    pub path: PathBuf,
    pub parsed: Parsed,
    pub scenario: Option<Scenario>,
    /// What `run` asked for, where the file lies in one of its folders.
    pub manifest: Option<Arc<Manifest>>,
}

/// Reads the files at `places`, and in the folders among them. A file that was named must hold results.
pub fn read(places: &[PathBuf], diagnostics: &mut Vec<Diagnostic>) -> Vec<ResultFile> {
    let mut candidates: Vec<(PathBuf, &Path, bool)> = Vec::new();
    let places: Vec<PathBuf> = places
        .iter()
        .filter_map(|place| absolute(place).or_report(diagnostics))
        .collect();
    for place in &places {
        match place.is_dir() {
            true => {
                let files = files_below(place)
                    .into_iter()
                    .filter(|path| may_hold_results(path))
                    .map(|path| place.join(&*path));
                candidates.extend(
                    files
                        .chain(checks::unwritten(place))
                        .map(|file| (file, &**place, false)),
                );
            }
            false => candidates.push((place.clone(), place, true)),
        }
    }
    candidates.sort();
    candidates.dedup_by(|a, b| a.0 == b.0);
    let manifests = manifest::find(candidates.iter().map(|(file, ..)| &**file), diagnostics);
    let read: Vec<(Option<ResultFile>, Option<Diagnostic>)> = candidates
        .par_iter()
        .map(|(path, place, is_named)| read_one(path, place, *is_named, manifests.of(path)))
        .collect();
    let mut files = Vec::new();
    for (file, fault) in read {
        match file {
            Some(file) => files.push((file, fault)),
            None => diagnostics.extend(fault),
        }
    }
    checks::keep_newest(&mut files);
    diagnostics.extend(files.iter_mut().filter_map(|(_, fault)| fault.take()));
    files.into_iter().map(|(file, _)| file).collect()
}

fn absolute(place: &Path) -> Result<PathBuf> {
    dunce::canonicalize(place).map_err(|error| unreadable(&place.to_string_lossy(), &error).into())
}

fn may_hold_results(path: &str) -> bool {
    matches!(
        &*paths::extension(path),
        "xml" | "json" | "jsonl" | "ndjson"
    ) || paths::file_name(path) == LIBTEST_FILE
}

/// A file that is broken gives no records, so its tests count as not run.
fn read_one(
    path: &Path,
    place: &Path,
    is_named: bool,
    manifest: Option<Arc<Manifest>>,
) -> (Option<ResultFile>, Option<Diagnostic>) {
    let shown = shown(path);
    let scenario = checks::scenario(path, place);
    let parsed = match read_file(path, &shown, limits::RESULT_BYTES) {
        Ok(_) if path.ends_with(manifest::FILE) => Some(Ok(manifest
            .as_deref()
            .map(Manifest::findings)
            .unwrap_or_default())),
        Ok(bytes) => {
            let text = encoding_rs::UTF_8.decode(&bytes).0;
            let is_blank = text.trim().is_empty()
                && (is_named || path.extension().is_some_and(|it| it == "xml"));
            READERS
                .iter()
                .find_map(|read| read(&text, path))
                .or(is_blank.then(|| Err("it is empty".into())))
        }
        Err(_) if scenario.is_some() && !path.exists() => {
            Some(Err("the suite never wrote it".into()))
        }
        Err(mut failure) => return (None, failure.0.pop()),
    };
    let unusable = |why: &str| {
        let help = "run the tests again, and keep the whole of a JUnit XML, `go test -json`, Jest or Vitest JSON, or checks.json file";
        Diagnostic::error(
            Code::BadResults,
            format!("no results can be taken from `{shown}`: {why}"),
            help,
        )
    };
    let (parsed, fault) = match parsed {
        None => {
            return (
                None,
                is_named.then(|| unusable("it is in no format that reqmatrix knows")),
            );
        }
        Some(Ok(parsed)) => (parsed, None),
        // Whether a lost scenario matters is for its cell to say, since it may be unscored or n/a.
        Some(Err(why)) if scenario.is_some() => (
            Parsed::default(),
            Some(unusable(&why).with_severity(Severity::Warning)),
        ),
        Some(Err(why)) => (Parsed::default(), Some(unusable(&why))),
    };
    let scenario = scenario.map(|scenario| Scenario {
        group: checks::group(&parsed.records),
        ..scenario
    });
    (
        Some(ResultFile {
            path: path.to_owned(),
            parsed,
            scenario,
            manifest,
        }),
        fault,
    )
}

/// From the working directory, where that holds it.
pub fn shown(path: &Path) -> String {
    let here = dunce::canonicalize(".").unwrap_or_default();
    path.strip_prefix(here)
        .unwrap_or(path)
        .to_string_lossy()
        .into_owned()
}

/// The objects of a stream with one to a line, among whatever else was printed.
fn json_lines<'a, T: serde::Deserialize<'a>>(text: &'a str) -> impl Iterator<Item = T> {
    text.lines()
        .filter(|line| line.starts_with('{'))
        .filter_map(|line| serde_json::from_str(line).ok())
}

/// Whether the first object of a stream has `key`.
fn opens_with_key(text: &str, key: &str) -> bool {
    text.lines()
        .take(1000)
        .find(|line| line.starts_with('{'))
        .is_some_and(|line| line.contains(key))
}
