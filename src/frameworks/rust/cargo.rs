//! Runs tests with `cargo test`. Each test binary gets a process of its own, because two binaries
//! can have tests of the same name, and a result does not say which binary it is from.

use std::collections::{BTreeMap, BTreeSet};

use super::arguments::{Arguments, has_option, take_option};
use super::binaries::{Binary, BinaryTest, binaries};
use super::manifest::workspace_root;
use crate::diagnostic::Result;
use crate::frameworks::TestFiles;
use crate::frameworks::runner::{Batch, Capture, Job, LIBTEST_FILE, Runner, chunks};
use crate::model::TestId;

/// libtest's exit code for failed tests, which cargo passes on.
const TESTS_FAILED: i32 = 101;

/// When cargo is quiet it tells libtest to be too, and libtest then names no test that passed.
const NAME_EACH_TEST: &str = "--format=pretty";

pub struct Cargo;

impl Runner for Cargo {
    fn name(&self) -> &'static str {
        "cargo"
    }

    fn home(&self, path: &str, files: &TestFiles) -> Option<String> {
        workspace_root(files, path)
    }

    fn batches(&self, job: &Job, files: &TestFiles) -> Result<Vec<Batch>> {
        let mut batches = Vec::new();
        let binaries = binaries(job, files);
        let mut builds = shared_builds(&binaries, job);
        for mut binary in binaries {
            let (arguments, first) = (arguments(&binary, job), batches.len());
            for program in binary.tests.extract_if(.., |test| test.name.is_empty()) {
                batches.push(program_batch(program.id, &arguments, job));
            }
            if !binary.tests.is_empty() {
                batches.extend(batches_for(&binary, arguments, job)?);
            }
            if let Some(batch) = batches.get_mut(first) {
                batch.shared_build = builds.remove(&(binary.package, binary.features));
            }
        }
        Ok(batches)
    }
}

/// For each package and choice of features with several binaries, the command that builds them side
/// by side, as `cargo test` would. Packages are kept apart, since Cargo would unite their features.
fn shared_builds(binaries: &[Binary], job: &Job) -> BTreeMap<(String, Vec<String>), Vec<String>> {
    let mut alike = BTreeMap::<_, Vec<&Binary>>::new();
    for binary in binaries {
        let key = (binary.package.clone(), binary.features.clone());
        alike.entry(key).or_default().push(binary);
    }
    // To a command of the user's own, `--no-run` may mean something else.
    alike.retain(|_, binaries| binaries.len() > 1 && job.entry.command.is_none());
    let build = |binaries: Vec<&Binary>| {
        let mut words = arguments(binaries[0], job).cargo;
        let options = binaries[1..].iter().flat_map(|binary| &binary.options);
        words.extend(
            options
                .filter(|it| !binaries[0].options.contains(it))
                .cloned(),
        );
        words.push("--no-run".to_owned());
        words
    };
    alike
        .into_iter()
        .map(|(key, binaries)| (key, build(binaries)))
        .collect()
}

/// Of a program with a `main` of its own, nothing can be assumed but an exit code.
fn program_batch(program: &TestId, arguments: &Arguments, job: &Job) -> Batch {
    let mut batch = job.batch(
        command(arguments, &[]),
        Vec::new(),
        Capture::ExitCode,
        [program],
    );
    if Arguments::of_user(job).may_filter() {
        batch.filtered.push(program.clone());
    }
    batch
}

/// A name to give the binary, and the test that it selects, whole or in part.
struct Filter<'a> {
    test: &'a TestId,
    name: &'a str,
    /// The user's arguments leave out another case of the test.
    is_test_filtered: bool,
}

fn batches_for(binary: &Binary, mut arguments: Arguments, job: &Job) -> Result<Vec<Batch>> {
    let listing = Listing::ask(binary, &arguments, job)?;
    let filters: Vec<Filter> = binary
        .tests
        .iter()
        .flat_map(|it| listing.filters(it))
        .collect();

    // libtest refuses an option that is given twice, and colours would hide its words.
    take_option(&mut arguments.harness, &["--format", "--color"]);
    arguments.harness.retain(|word| word != "--exact");
    let command = command(&arguments, &[NAME_EACH_TEST]);

    let mut batches = Vec::new();
    for chunk in chunks(&filters, |filter| filter.name.len()) {
        let mut selection = vec!["--exact".to_owned()];
        selection.extend(chunk.iter().map(|filter| filter.name.to_owned()));
        let by_test = || chunk.chunk_by(|a, b| a.test == b.test).map(|same| &same[0]);
        let tests = by_test().map(|filter| filter.test);
        let filtered = by_test().filter(|filter| filter.is_test_filtered);
        batches.push(Batch {
            binary: Some(binary.id.clone()),
            failure_code: Some(TESTS_FAILED),
            filtered: filtered.map(|filter| filter.test.clone()).collect(),
            ..job.batch(
                command.clone(),
                selection,
                Capture::Stdout(LIBTEST_FILE),
                tests,
            )
        });
    }
    Ok(batches)
}

fn arguments(binary: &Binary, job: &Job) -> Arguments {
    let program = match &job.entry.command {
        Some(command) => command.strs().map(|word| job.fill(word)).collect(),
        None => vec!["cargo".to_owned(), "test".to_owned()],
    };
    let mut users = Arguments::of_user(job);
    users.remove_other_targets();
    let mut arguments = Arguments::split(program);
    arguments
        .cargo
        .extend(binary.options.iter().chain(&binary.features).cloned());
    arguments.cargo.extend(users.cargo);
    arguments.harness.extend(users.harness);
    arguments
}

/// The command that starts the binary, and gives it `more` after the user's arguments.
fn command(arguments: &Arguments, more: &[&str]) -> Vec<String> {
    let mut command = arguments.cargo.clone();
    command.push("--".to_owned());
    command.extend_from_slice(&arguments.harness);
    command.extend(more.iter().map(|&word| word.to_owned()));
    command
}

/// What the binary says of its tests. It is asked only as far as is needed.
#[derive(Default)]
struct Listing {
    all: BTreeSet<String>,
    /// Those that the user's arguments leave, if those could leave any out.
    kept: Option<BTreeSet<String>>,
}

impl Listing {
    fn ask(binary: &Binary, arguments: &Arguments, job: &Job) -> Result<Self> {
        let mut listing = Self::default();
        // `--exact` with the name of a parameterised test selects none of its cases, and only the
        // binary knows what they are called.
        if binary.tests.iter().any(|test| test.may_have_cases) {
            let unfiltered = Arguments {
                cargo: arguments.cargo.clone(),
                harness: Vec::new(),
            };
            // The empty name matches every test, even beside a name among cargo's arguments.
            listing.all = list_tests(&command(&unfiltered, &["--list", ""]), job)?;
        }
        // The binary reports nothing of what these leave out, and beside `--exact` a `--skip` would
        // only match whole names.
        if has_option(
            &arguments.harness,
            &["--skip", "--ignored", "--exclude-should-panic"],
        ) {
            listing.kept = Some(list_tests(&command(arguments, &["--list"]), job)?);
        }
        Ok(listing)
    }

    fn filters<'a>(&'a self, test: &'a BinaryTest) -> Vec<Filter<'a>> {
        let is_kept = |name: &&str| self.kept.as_ref().is_none_or(|kept| kept.contains(*name));
        let names = self.exact_names(test);
        let is_test_filtered = !names.iter().all(is_kept);
        let filter = |name| Filter {
            test: test.id,
            name,
            is_test_filtered,
        };
        names.into_iter().filter(is_kept).map(filter).collect()
    }

    /// The names of the test's cases, or else the test's own name.
    fn exact_names<'a>(&'a self, test: &'a BinaryTest) -> Vec<&'a str> {
        let mut names = Vec::new();
        if test.may_have_cases {
            let prefix = test.case_prefix();
            let from_first_case = self.all.range(prefix.clone()..).map(String::as_str);
            names.extend(from_first_case.take_while(|name| name.starts_with(&prefix)));
        }
        if names.is_empty() {
            names.push(&test.name);
        }
        names
    }
}

fn list_tests(command: &[String], job: &Job) -> Result<BTreeSet<String>> {
    let output = job.ask(command)?;
    let names = output
        .lines()
        .filter_map(|line| line.strip_suffix(": test"));
    Ok(names.map(str::to_owned).collect())
}
