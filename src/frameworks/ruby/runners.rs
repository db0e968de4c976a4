//! Runs RSpec and minitest on chosen tests, which each selects by file and line.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;
use std::{fs, io};

use super::collection;
use super::declarations::{Style, Tool};
use super::identify::{declarations, examples_of, hosts};
use super::title::{ANY, on_one_line};
use crate::config::RunnerEntry;
use crate::diagnostic::Result;
use crate::files::paths;
use crate::frameworks::TestFiles;
use crate::frameworks::runner::{
    Batch, Capture, Job, Runner, chunks, gives_own_results, regex_literal,
};
use crate::model::TestId;

/// Is the line of no test, so that a file is loaded for the sake of a module that it includes.
const NO_LINE: usize = 0;

/// The lines to run in each file. `None` stands for all.
type Locations = BTreeMap<Arc<str>, Option<BTreeSet<usize>>>;

impl Runner for Tool {
    fn name(&self) -> &'static str {
        match self {
            Self::RSpec => "rspec",
            Self::Minitest => "minitest",
        }
    }

    fn yields_to(&self, entry: &RunnerEntry) -> bool {
        gives_own_results(entry)
    }

    fn suits(&self, path: &str, files: &TestFiles) -> Option<bool> {
        let has_groups = files
            .get(path)
            .is_some_and(|it| !it.outline.groups.is_empty());
        Some(has_groups && declarations(path, files).1 == *self)
    }

    fn home(&self, path: &str, files: &TestFiles) -> Option<String> {
        Some(collection::home(path, files))
    }

    fn batches(&self, job: &Job, files: &TestFiles) -> Result<Vec<Batch>> {
        let size = |test: &TestId| {
            arguments(*self, job, std::slice::from_ref(test), files)
                .concat()
                .len()
        };
        let batch = |tests| self.batch(job, tests, files);
        Ok(chunks(&job.tests, size).into_iter().map(batch).collect())
    }
}

impl Tool {
    fn batch(self, job: &Job, tests: &[TestId], files: &TestFiles) -> Batch {
        let inside = paths::join(&job.cwd, "Gemfile");
        let has_bundle = files.folders_with(&inside, &["Gemfile"]).next().is_some();
        let launcher: &[&str] = if has_bundle { &["bundle", "exec"] } else { &[] };
        let (program, options, capture): (_, &[&str], _) = match self {
            Self::RSpec => ("rspec", &[], Capture::Options(rspec_options)),
            Self::Minitest => (
                "ruby",
                &[
                    "-Ilib",
                    "-Itest",
                    "-Ispec",
                    "-e",
                    "require 'reqmatrix_minitest'",
                    "--",
                ],
                Capture::Options(install_minitest_script),
            ),
        };
        let command = job.command(&[launcher, &[program]].concat(), options);
        Batch {
            search_path: (self == Self::Minitest).then_some("RUBYLIB"),
            failure_code: Some(1),
            ..job.batch(command, arguments(self, job, tests, files), capture, tests)
        }
    }
}

/// An argument such as `spec/a_spec.rb:3:12` for each file.
fn arguments(tool: Tool, job: &Job, tests: &[TestId], files: &TestFiles) -> Vec<String> {
    let mut locations = Vec::from_iter(locations(tool, tests, files));
    // A module may need what the files that include it load first.
    locations.sort_by_key(|(path, _)| !collection::is_collected(path, tool, files));
    let argument = |(path, lines): (Arc<str>, Option<BTreeSet<usize>>)| {
        let lines = lines.into_iter().flatten().map(|line| format!(":{line}"));
        job.path_argument(&path) + &lines.collect::<String>()
    };
    locations.into_iter().map(argument).collect()
}

fn locations(tool: Tool, tests: &[TestId], files: &TestFiles) -> Locations {
    let mut locations = Locations::new();
    let mut add = |path: Arc<str>, line: Option<usize>| {
        let lines = locations.entry(path).or_insert(Some(BTreeSet::new()));
        match (lines.as_mut(), line) {
            (Some(lines), Some(line)) => lines.extend([line]),
            _ => *lines = None,
        }
    };
    for test in tests {
        let Some(source) = files.get(test.owner_name()) else {
            continue;
        };
        let (file, _) = declarations(source.path(), files);
        let examples = examples_of(test, &file, files);
        if examples.is_empty() {
            add(source.path().clone(), None);
        }
        for example in examples {
            let hosts = hosts(&file, example, files);
            // Versions of Ruby differ on whether a block is on its own line or on that of its call.
            // RSpec takes a line for the last test that is declared on it or before it.
            let [first, last] = [example.span.start, example.body].map(|it| source.line_of(it));
            if tool == Tool::Minitest {
                (first..=last).for_each(|line| add(file.path.clone(), Some(line)));
            } else if hosts.as_ref().is_none_or(|it| it.contains(&file.path)) {
                add(file.path.clone(), Some(last));
            }
            // RSpec cannot select by a line of a file that it is not given, so it runs all of the host.
            for host in hosts.into_iter().flatten().filter(|it| *it != file.path) {
                add(host, (tool == Tool::Minitest).then_some(NO_LINE));
            }
        }
    }
    locations
}

/// A regular expression for the `--example-matches` of RSpec, or for the `--name` of minitest.
pub fn selector(test: &TestId, files: &TestFiles) -> String {
    let (file, tool) = declarations(test.owner_name(), files);
    let mut titles = examples_of(test, &file, files).into_iter().map(|example| {
        let pieces = example.title.pattern.split(ANY).map(regex_literal);
        let title = pieces.collect::<Vec<_>>().join(".*");
        match (tool, example.style) {
            (Tool::RSpec, _) => format!("{title}$"),
            (_, Style::Method) => format!("^{title}$"),
            (_, Style::Declarative) => format!("^test_{}$", on_one_line(&title).replace(' ', "_")),
            _ => format!("^test_[0-9]+_{title}$"),
        }
    });
    titles.next().unwrap_or_else(|| test.spelling().to_owned())
}

fn rspec_options(folder: &Path) -> io::Result<Vec<String>> {
    let folder = std::path::absolute(folder)?;
    let [script, results] = ["reqmatrix_rspec.rb", "rspec.json"].map(|name| folder.join(name));
    fs::write(&script, include_str!("rspec.rb"))?;
    let (script, results) = (script.to_string_lossy(), results.to_string_lossy());
    let options = [
        "--require",
        &script,
        "--format",
        "progress",
        "--format",
        "json",
        "--out",
        &results,
    ];
    Ok(options.map(str::to_owned).into())
}

fn install_minitest_script(folder: &Path) -> io::Result<Vec<String>> {
    fs::write(
        folder.join("reqmatrix_minitest.rb"),
        include_str!("minitest.rb"),
    )?;
    Ok(Vec::new())
}
