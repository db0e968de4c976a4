//! Runs tests with cargo-nextest. Its results name their binaries, so one process can run a whole
//! workspace.

mod config;
mod listing;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use self::config::Config;
use self::listing::Listing;
use super::arguments::{Arguments, take_option};
use super::binaries::{Binary, BinaryTest, binaries};
use super::manifest::workspace_root;
use crate::diagnostic::Result;
use crate::frameworks::TestFiles;
use crate::frameworks::runner::{Batch, Capture, Job, Runner, chunks, regex_literal};
use crate::model::TestId;

/// nextest's exit code for failed tests.
const TESTS_FAILED: i32 = 100;

/// The options that give every selected test a result, whatever the project's own settings are.
const RUN_EVERY_TEST: [&str; 3] = [
    "--no-fail-fast",
    "--no-tests=pass",
    "--ignore-default-filter",
];

/// The user's options that say the same or the opposite. nextest would refuse them beside those.
const OVERRIDDEN_FLAGS: [&str; 5] = [
    "--no-fail-fast",
    "--nff",
    "--fail-fast",
    "--ff",
    "--ignore-default-filter",
];
const OVERRIDDEN_OPTIONS: [&str; 2] = ["--max-fail", "--no-tests"];

pub struct Nextest;

impl Runner for Nextest {
    fn name(&self) -> &'static str {
        "nextest"
    }

    fn home(&self, path: &str, files: &TestFiles) -> Option<String> {
        workspace_root(files, path)
    }

    fn batches(&self, job: &Job, files: &TestFiles) -> Result<Vec<Batch>> {
        let binaries = binaries(job, files);
        // Features hold for a whole process, so each package's choice of them needs its own.
        let mut by_features = BTreeMap::<_, Vec<Filter>>::new();
        for binary in &binaries {
            let choice =
                (!binary.features.is_empty()).then_some((&binary.package, &binary.features));
            let filters = binary.tests.iter().map(|test| Filter::new(binary, test));
            by_features.entry(choice).or_default().extend(filters);
        }
        let chunks = by_features
            .values()
            .flat_map(|filters| chunks(filters, Filter::size));
        Ok(chunks.map(|chunk| batch(chunk, job, files)).collect())
    }
}

/// What selects one test.
struct Filter<'a> {
    binary: &'a Binary<'a>,
    test: &'a BinaryTest<'a>,
    /// A regex for the test's name, and for the names of its cases.
    pattern: String,
}

impl<'a> Filter<'a> {
    fn new(binary: &'a Binary, test: &'a BinaryTest) -> Self {
        // A filterset writes a regex between slashes.
        let mut pattern = regex_literal(&test.name).replace('/', "\\/");
        if test.name.is_empty() {
            pattern.push_str(".*");
        } else if test.may_have_cases {
            pattern.push_str("(::.*)?");
        }
        Self {
            binary,
            test,
            pattern,
        }
    }

    /// About how many bytes it takes on the command line.
    fn size(&self) -> usize {
        self.pattern.len() + self.binary.id.len()
    }
}

fn batch(filters: &[Filter], job: &Job, files: &TestFiles) -> Batch {
    let mut arguments = Arguments::split(job.command(&["cargo", "nextest", "run"], &[]));
    let config = Config::take_from(&mut arguments, job, files);
    take_option(&mut arguments.cargo, &OVERRIDDEN_OPTIONS);
    arguments
        .cargo
        .retain(|word| !OVERRIDDEN_FLAGS.contains(&word.as_str()));
    arguments.cargo.extend(RUN_EVERY_TEST.map(String::from));
    let mut build_options = BTreeSet::new();
    let mut selection = Vec::new();
    for same_binary in filters.chunk_by(|a, b| a.binary.id == b.binary.id) {
        let binary = same_binary[0].binary;
        build_options.extend(binary.options.iter().chain(&binary.features));
        selection.extend(["-E".to_owned(), filterset(binary, same_binary)]);
    }
    let mut command = arguments.cargo;
    command.extend(build_options.into_iter().cloned());
    if !arguments.harness.is_empty() {
        selection.push("--".to_owned());
        selection.extend(arguments.harness);
    }
    let tests: BTreeSet<&TestId> = filters.iter().map(|filter| filter.test.id).collect();
    Batch {
        failure_code: Some(TESTS_FAILED),
        filtered: filtered(filters, &[&command[..], &selection].concat(), job),
        ..job.batch(
            command,
            selection,
            Capture::OptionsFrom(Arc::new(config)),
            tests,
        )
    }
}

/// For example, `binary_id(=server::api) & test(/^(ping|table(::.*)?)$/)`.
fn filterset(binary: &Binary, filters: &[Filter]) -> String {
    let patterns: Vec<&str> = filters.iter().map(|filter| &*filter.pattern).collect();
    let any_pattern = patterns.join("|");
    format!("binary_id(={}) & test(/^({any_pattern})$/)", binary.id)
}

/// The tests of which the user's arguments in `command` leave out a case. If nextest cannot say,
/// that may be any that has cases.
fn filtered(filters: &[Filter], command: &[String], job: &Job) -> Vec<TestId> {
    let with_cases: Vec<&Filter> = filters.iter().filter(|it| it.test.may_have_cases).collect();
    let has_users_arguments = !job.command(&[], &[]).is_empty();
    if with_cases.is_empty() || !has_users_arguments || !listing::may_filter(command) {
        return Vec::new();
    }
    let listing = Listing::ask(command, job);
    let lacks_case = |filter: &&Filter| {
        let listing = listing.as_ref();
        listing.is_none_or(|it| it.leaves_out(&filter.binary.id, &filter.test.case_prefix()))
    };
    let filtered = with_cases.into_iter().filter(lacks_case);
    filtered.map(|filter| filter.test.id.clone()).collect()
}
