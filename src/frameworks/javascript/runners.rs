//! Vitest, Jest and node's own runner. All three select by a pattern over titles, in every file of a call.

use std::collections::BTreeSet;

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

use super::FRAMEWORK;
use super::outline::{PLACEHOLDER, SEPARATOR};
use crate::diagnostic::Result;
use crate::files::paths;
use crate::frameworks::runner::{
    ARGUMENT_BYTES, Batch, Capture, Job, Runner, chunks, program_in, regex_literal,
};
use crate::frameworks::{TestFiles, is_file_of};
use crate::model::{TestId, TestName};

pub struct ScriptRunner {
    name: &'static str,
    batches: fn(&Job, &TestFiles) -> Result<Vec<Batch>>,
}

pub const VITEST: ScriptRunner = ScriptRunner {
    name: "vitest",
    batches: vitest,
};
pub const JEST: ScriptRunner = ScriptRunner {
    name: "jest",
    batches: jest,
};
pub const NODE: ScriptRunner = ScriptRunner {
    name: "node",
    batches: node,
};

impl Runner for ScriptRunner {
    fn name(&self) -> &'static str {
        self.name
    }

    fn suits(&self, path: &str, files: &TestFiles) -> Option<bool> {
        Some(runner_of(files, path)? == self.name)
    }

    fn home(&self, path: &str, files: &TestFiles) -> Option<String> {
        Some(
            files
                .folders_with(path, &["package.json"])
                .next()
                .unwrap_or_default(),
        )
    }

    fn batches(&self, job: &Job, files: &TestFiles) -> Result<Vec<Batch>> {
        (self.batches)(job, files)
    }
}

/// Prints the events that `results::node` reads.
const NODE_REPORTER: &str = "export default async function* (events) { for await (const { type, data } of events) \
    if (type === 'test:pass' || type === 'test:fail') { const error = data.details.error?.cause ?? data.details.error; \
    yield JSON.stringify({ type, ...data, details: undefined, kind: data.details.type, error: error?.stack ?? error?.toString() }) + '\\n' } }";

/// By what the file imports, and else by what its packages depend on.
fn runner_of(files: &TestFiles, path: &str) -> Option<&'static str> {
    let first_in = |path: &str, marks: &[(&str, &'static str)]| {
        let text = files.source(path)?.text.replace('\'', "\"");
        marks
            .iter()
            .find(|(mark, _)| text.contains(mark))
            .map(|(_, name)| *name)
    };
    let imports = [
        ("\"node:test\"", "node"),
        ("\"vitest\"", "vitest"),
        ("\"@jest/globals\"", "jest"),
    ];
    let dependencies = [
        ("\"vitest", "vitest"),
        ("\"jest", "jest"),
        ("\"ts-jest\"", "jest"),
        ("node --test", "node"),
    ];
    let by_package = || {
        files
            .folders_with(path, &["package.json"])
            .find_map(|folder| first_in(&paths::join(&folder, "package.json"), &dependencies))
    };
    first_in(path, &imports).or_else(by_package)
}

/// The project's own copy of a tool, and else the one on the `PATH`. Never one that would be downloaded.
fn program(name: &str, job: &Job, files: &TestFiles) -> String {
    let cwd = files.tree.root().join(&job.cwd);
    let own = cwd.ancestors().enumerate().find_map(|(levels, folder)| {
        let file = program_in(&folder.join("node_modules/.bin"), name)?;
        Some(format!(
            "{}node_modules/.bin/{}",
            "../".repeat(levels),
            file.file_name()?.to_string_lossy()
        ))
    });
    own.or_else(|| {
        Some(
            which::which(name)
                .ok()?
                .file_name()?
                .to_string_lossy()
                .into_owned(),
        )
    })
    .unwrap_or(name.to_owned())
}

/// A declared name as a pattern. Runners differ on what joins titles, so either is taken.
pub(super) fn pattern(name: &str) -> String {
    let title = |title: &str| {
        PLACEHOLDER
            .split(&title.replace("%%", "\0"))
            .map(|text| regex_literal(text).replace("\\x00", "%%?"))
            .collect::<Vec<_>>()
            .join("[^]*")
    };
    name.split(SEPARATOR)
        .map(title)
        .collect::<Vec<_>>()
        .join("(?: > | )")
}

/// The titles that a runner has to be asked for: a row of a table by its own, and a subtest by its parent's.
fn asked_name(test: &TestId) -> String {
    let TestName { path, case } = test.name();
    let mut titles: Vec<&str> = path.iter().map(|title| &**title).collect();
    if !case.is_empty() && titles.iter().any(|title| PLACEHOLDER.is_match(title)) {
        titles = path
            .iter()
            .flat_map(|title| title.split(SEPARATOR))
            .take_while(|title| !PLACEHOLDER.is_match(title))
            .collect();
        titles.extend(case.iter().map(|title| &**title));
    }
    titles.join(SEPARATOR)
}

/// Files that can share one pattern, because it selects nothing else in any of them.
#[derive(Default)]
struct Call<'a> {
    tests: Vec<&'a TestId>,
    files: Vec<&'a str>,
    names: BTreeSet<String>,
    /// The names in those files that must not run, as a runner compares them.
    bystanders: BTreeSet<String>,
    has_wildcard: bool,
    bytes: usize,
}

/// `cut` leaves the part of a name that the runner matches.
fn calls<'a>(job: &'a Job, files: &TestFiles, cut: fn(&str) -> &str) -> Vec<Call<'a>> {
    let compared = |name: &str| cut(name).replace(SEPARATOR, " ").to_lowercase();
    let size = |test: &TestId| 2 * test.as_str().len();
    let mut calls: Vec<Call> = Vec::new();
    for tests in job
        .tests
        .chunk_by(|a, b| a.owner_name() == b.owner_name())
        .flat_map(|tests| chunks(tests, size))
    {
        let Some(file) = files.get(tests[0].owner_name()) else {
            continue;
        };
        let names: BTreeSet<String> = tests
            .iter()
            .map(|test| cut(&asked_name(test)).to_owned())
            .collect();
        let bystanders: BTreeSet<String> = file
            .outline
            .items
            .iter()
            .map(|item| file.spelling(item))
            .filter(|name| !names.contains(cut(name)))
            .map(|name| compared(&name))
            .collect();
        let (has_wildcard, bytes) = (
            names.iter().any(|name| PLACEHOLDER.is_match(name)),
            tests.iter().map(size).sum::<usize>(),
        );
        let clashes = |names: &BTreeSet<String>, wild: bool, others: &BTreeSet<String>| {
            let opening = |name: &String| compared(PLACEHOLDER.split(name).next().unwrap_or(name));
            let hits = |name: &String| {
                others.range(opening(name)..).next().is_some_and(|other| {
                    if wild && PLACEHOLDER.is_match(name) {
                        other.starts_with(&opening(name))
                    } else {
                        *other == opening(name)
                    }
                })
            };
            !others.is_empty() && names.iter().any(hits)
        };
        let fits = |call: &Call| {
            call.bytes + bytes <= ARGUMENT_BYTES
                && !clashes(&names, has_wildcard, &call.bystanders)
                && !clashes(&call.names, call.has_wildcard, &bystanders)
        };
        let at = calls.iter().position(fits).unwrap_or(calls.len());
        calls.extend((at == calls.len()).then(Call::default));
        let call = &mut calls[at];
        call.tests.extend(tests);
        call.files.push(tests[0].owner_name());
        call.names.extend(names);
        call.bystanders.extend(bystanders);
        (call.has_wildcard, call.bytes) = (call.has_wildcard || has_wildcard, call.bytes + bytes);
    }
    calls
}

impl Call<'_> {
    fn batch(&self, job: &Job, command: Vec<String>, option: &str, capture: Capture) -> Batch {
        let names: Vec<String> = self.names.iter().map(|name| pattern(name)).collect();
        let files = self.files.iter().map(|file| job.path_argument(file));
        let selection = [format!("{option}=^(?:{})$", names.join("|"))]
            .into_iter()
            .chain(files)
            .collect();
        job.batch(command, selection, capture, self.tests.iter().copied())
    }
}

fn vitest(job: &Job, files: &TestFiles) -> Result<Vec<Batch>> {
    let capture = Capture::Options(|folder| {
        let file = format!("--outputFile.json={}", folder.join("vitest.json").display());
        Ok(vec![
            "--reporter=default".into(),
            "--reporter=json".into(),
            file,
            "--includeTaskLocation".into(),
        ])
    });
    let scripts: Vec<&str> = files
        .below(&job.cwd)
        .iter()
        .map(|path| &**path)
        .filter(|path| is_file_of(&FRAMEWORK, path))
        .collect();
    let batch = |call: &Call| {
        // Vitest takes a file argument for a part of a path.
        let arguments: Vec<String> = call.files.iter().map(|file| job.relative(file)).collect();
        let others = scripts
            .iter()
            .filter(|path| !call.files.contains(path))
            .map(|path| job.relative(path));
        let lookalikes = others.filter(|path| arguments.iter().any(|file| path.contains(file)));
        let mut command = job.command(&[&program("vitest", job, files), "run"], &[]);
        command.extend(lookalikes.map(|path| format!("--exclude={}", globset::escape(&path))));
        call.batch(job, command, "--testNamePattern", capture.clone())
    };
    Ok(calls(job, files, |name| name).iter().map(batch).collect())
}

fn jest(job: &Job, files: &TestFiles) -> Result<Vec<Batch>> {
    let capture = Capture::Options(|folder| {
        Ok(vec![
            "--json".into(),
            format!("--outputFile={}", folder.join("jest.json").display()),
            "--testLocationInResults".into(),
        ])
    });
    let command = job.command(&[&program("jest", job, files)], &["--runTestsByPath"]);
    Ok(calls(job, files, |name| name)
        .iter()
        .map(|call| call.batch(job, command.clone(), "--testNamePattern", capture.clone()))
        .collect())
}

fn node(job: &Job, files: &TestFiles) -> Result<Vec<Batch>> {
    let capture = Capture::Options(|folder| {
        let reporter = format!(
            "--test-reporter=data:text/javascript,{}",
            utf8_percent_encode(NODE_REPORTER, NON_ALPHANUMERIC)
        );
        let destination = format!(
            "--test-reporter-destination={}",
            folder.join("node.jsonl").display()
        );
        Ok(vec![
            "--test-reporter=spec".into(),
            "--test-reporter-destination=stdout".into(),
            reporter,
            destination,
        ])
    });
    let program = job
        .entry
        .command
        .as_ref()
        .map_or(vec!["node".into()], |command| command.strings());
    let version = job.ask(&[program, vec!["--version".into()]].concat())?;
    let major: Option<u32> = version
        .trim_start_matches('v')
        .split('.')
        .next()
        .and_then(|major| major.parse().ok());
    // Before 22, node matches a pattern against single titles only.
    let cut: fn(&str) -> &str = if major < Some(22) {
        |name| name.rsplit(SEPARATOR).next().unwrap_or(name)
    } else {
        |name| name
    };
    let command = job.command(&["node"], &["--test"]);
    Ok(calls(job, files, cut)
        .iter()
        .map(|call| call.batch(job, command.clone(), "--test-name-pattern", capture.clone()))
        .collect())
}
