//! Vitest, Jest and node's own runner. All three select by a pattern over titles, in every file of a call.

use std::collections::BTreeSet;

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

use super::{
    ARGUMENT_BYTES, Batch, Capture, Index, Job, Runner, chunks, executable, on_path, regex_literal,
};
use crate::diagnostic::Result;
use crate::model::TestId;
use crate::project::paths;
use crate::scan::declared::Declared;
use crate::scan::language::javascript::{PLACEHOLDER, SEPARATOR};
use crate::scan::language::{JAVASCRIPT, Language};

pub static VITEST: Runner = Runner {
    name: "vitest",
    language: &JAVASCRIPT,
    suits: |index, path| Some(framework(index, path)? == "vitest"),
    home,
    batches: vitest,
};
pub static JEST: Runner = Runner {
    name: "jest",
    language: &JAVASCRIPT,
    suits: |index, path| Some(framework(index, path)? == "jest"),
    home,
    batches: jest,
};
pub static NODE: Runner = Runner {
    name: "node",
    language: &JAVASCRIPT,
    suits: |index, path| Some(framework(index, path)? == "node"),
    home,
    batches: node,
};

/// Prints the events that `results::node` reads.
const NODE_REPORTER: &str = "export default async function* (events) { for await (const { type, data } of events) \
    if (type === 'test:pass' || type === 'test:fail') { const error = data.details.error?.cause ?? data.details.error; \
    yield JSON.stringify({ type, ...data, details: undefined, kind: data.details.type, error: error?.stack ?? error?.toString() }) + '\\n' } }";

fn home(index: &Index, path: &str) -> Option<String> {
    Some(
        index
            .folders_with(path, &["package.json"])
            .next()
            .unwrap_or_default(),
    )
}

/// By what the file imports, and else by what its packages depend on.
fn framework(index: &Index, path: &str) -> Option<&'static str> {
    let first_in = |path: &str, marks: &[(&str, &'static str)]| {
        let text = index.text(path)?.replace('\'', "\"");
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
        index
            .folders_with(path, &["package.json"])
            .find_map(|folder| first_in(&paths::join(&folder, "package.json"), &dependencies))
    };
    first_in(path, &imports).or_else(by_package)
}

/// The project's own copy of a tool, and else the one on the `PATH`. Never one that would be downloaded.
fn program(name: &str, job: &Job, index: &Index) -> String {
    let cwd = index.tree.root().join(&job.cwd);
    let own = cwd.ancestors().enumerate().find_map(|(levels, folder)| {
        let file = executable(&folder.join("node_modules/.bin"), name)?;
        Some(format!(
            "{}node_modules/.bin/{}",
            "../".repeat(levels),
            file.file_name()?.to_string_lossy()
        ))
    });
    own.or_else(|| Some(on_path(name)?.file_name()?.to_string_lossy().into_owned()))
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
fn asked_name(test: &TestId, file: &Declared) -> String {
    let Some(item) = JAVASCRIPT
        .lineage(test.name())
        .filter_map(|name| file.find(name))
        .last()
    else {
        return test.name().to_owned();
    };
    let fixed = item
        .name
        .split(SEPARATOR)
        .take_while(|title| !PLACEHOLDER.is_match(title));
    match test.name().get(item.name.len() + SEPARATOR.len()..) {
        Some(row) if PLACEHOLDER.is_match(&item.name) => {
            fixed.chain([row]).collect::<Vec<_>>().join(SEPARATOR)
        }
        _ => item.name.clone(),
    }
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
fn calls<'a>(job: &'a Job, index: &Index, cut: fn(&str) -> &str) -> Vec<Call<'a>> {
    let compared = |name: &str| cut(name).replace(SEPARATOR, " ").to_lowercase();
    let size = |test: &TestId| 2 * test.as_str().len();
    let mut calls: Vec<Call> = Vec::new();
    for tests in job
        .tests
        .chunk_by(|a, b| a.source() == b.source())
        .flat_map(|tests| chunks(tests, size))
    {
        let Some(file) = index.declared(tests[0].source()) else {
            continue;
        };
        let names: BTreeSet<String> = tests
            .iter()
            .map(|test| cut(&asked_name(test, &file)).to_owned())
            .collect();
        let bystanders: BTreeSet<String> = file
            .outline
            .items
            .iter()
            .filter(|item| !names.contains(cut(&item.name)))
            .map(|item| compared(&item.name))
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
        call.files.push(tests[0].source());
        call.names.extend(names);
        call.bystanders.extend(bystanders);
        (call.has_wildcard, call.bytes) = (call.has_wildcard || has_wildcard, call.bytes + bytes);
    }
    calls
}

impl Call<'_> {
    fn batch(&self, job: &Job, command: Vec<String>, option: &str, capture: Capture) -> Batch {
        let names: Vec<String> = self.names.iter().map(|name| pattern(name)).collect();
        let files = self.files.iter().map(|file| job.argument(file));
        let selection = [format!("{option}=^(?:{})$", names.join("|"))]
            .into_iter()
            .chain(files)
            .collect();
        job.batch(command, selection, capture, self.tests.iter().copied())
    }
}

fn vitest(job: &Job, index: &Index) -> Result<Vec<Batch>> {
    let capture = Capture::Options(|folder| {
        let file = format!("--outputFile.json={}", folder.join("vitest.json").display());
        Ok(vec![
            "--reporter=default".into(),
            "--reporter=json".into(),
            file,
            "--includeTaskLocation".into(),
        ])
    });
    let scripts: Vec<&str> = index
        .files_under(&job.cwd)
        .filter(|path| Language::of(path) == &JAVASCRIPT)
        .collect();
    let batch = |call: &Call| {
        // Vitest takes a file argument for a part of a path.
        let arguments: Vec<String> = call
            .files
            .iter()
            .map(|file| paths::relative(&job.cwd, file))
            .collect();
        let others = scripts
            .iter()
            .filter(|path| !call.files.contains(path))
            .map(|path| paths::relative(&job.cwd, path));
        let lookalikes = others.filter(|path| arguments.iter().any(|file| path.contains(file)));
        let mut command = job.command(&[&program("vitest", job, index), "run"], &[]);
        command.extend(lookalikes.map(|path| format!("--exclude={}", globset::escape(&path))));
        call.batch(job, command, "--testNamePattern", capture.clone())
    };
    Ok(calls(job, index, |name| name).iter().map(batch).collect())
}

fn jest(job: &Job, index: &Index) -> Result<Vec<Batch>> {
    let capture = Capture::Options(|folder| {
        Ok(vec![
            "--json".into(),
            format!("--outputFile={}", folder.join("jest.json").display()),
            "--testLocationInResults".into(),
        ])
    });
    let command = job.command(&[&program("jest", job, index)], &["--runTestsByPath"]);
    Ok(calls(job, index, |name| name)
        .iter()
        .map(|call| call.batch(job, command.clone(), "--testNamePattern", capture.clone()))
        .collect())
}

fn node(job: &Job, index: &Index) -> Result<Vec<Batch>> {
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
    let version = job.ask(
        [program, vec!["--version".into()]].concat(),
        index.tree.root(),
    )?;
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
    Ok(calls(job, index, cut)
        .iter()
        .map(|call| call.batch(job, command.clone(), "--test-name-pattern", capture.clone()))
        .collect())
}
