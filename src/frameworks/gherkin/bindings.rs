//! Which scenario each test of a pytest-bdd module runs.
//!
//! pytest reports only its own names, so this reads the calls that make those tests. It takes only
//! the calls at the top level whose arguments are plain strings, and guesses at no other.

use std::sync::{Arc, LazyLock};

use regex::{Captures, Regex};
use rustc_hash::FxHashMap;

use super::Gherkin;
use super::pickles::{Pickle, Pickles};
use crate::files::paths;
use crate::frameworks::{Framework, TestFile, TestFiles, is_file_of, python};
use crate::model::TestId;

const SETTINGS_FILES: [&str; 5] = [
    "pytest.ini",
    "pytest.toml",
    "pyproject.toml",
    "tox.ini",
    "setup.cfg",
];

/// The scenario of each test function of one module.
#[derive(Default)]
struct Bindings(FxHashMap<String, TestId>);

/// The pytest tests that run each scenario, by the path of its feature.
#[derive(Default)]
pub struct Bound(pub FxHashMap<String, FxHashMap<TestId, Vec<TestId>>>);

impl Bound {
    pub fn of_project(files: &TestFiles) -> Arc<Self> {
        files.cached("", || {
            let mut bound = Self::default();
            for module in files.tree.files().iter() {
                for (function, scenario) in &Bindings::of(module, files).0 {
                    let of_feature = bound.0.entry(scenario.owner_name().into()).or_default();
                    let tests = of_feature.entry(scenario.clone()).or_default();
                    tests.push(files.id(module, function));
                }
            }
            bound
        })
    }
}

/// The scenario or row that the pytest `test` runs. Its outline stands for a row that cannot be told.
pub fn run_by(test: &TestId, files: &TestFiles) -> Option<TestId> {
    let spelling = test.spelling();
    let (function, parameters) = spelling.split_once('[').unwrap_or((spelling, ""));
    let bindings = Bindings::of(test.file()?, files);
    let scenario = bindings.0.get(function)?;
    let pickles = Pickles::of(scenario.owner_name(), files);
    let reported = format!("[{parameters}");
    let is_reported = |pickle: &&Pickle| {
        python::FRAMEWORK.runtime_name(&format!("[{}]", pickle.values.join("-"))) == reported
    };
    let mut rows = pickles
        .of_scenario(scenario)
        .into_iter()
        .filter(is_reported);
    match (rows.next(), rows.next()) {
        (Some(row), None) => Some(row.test.clone()),
        _ => Some(scenario.clone()),
    }
}

impl Bindings {
    fn of(module: &str, files: &TestFiles) -> Arc<Self> {
        if !is_file_of(&python::FRAMEWORK, module) {
            return Arc::default();
        }
        files.cached(module, || {
            let source = files.source(module);
            let may_bind = source.is_some_and(|source| source.text.contains("pytest_bdd"));
            let file = may_bind.then(|| files.get(module)).flatten();
            file.map(|file| Self::read(&file, files))
                .unwrap_or_default()
        })
    }

    fn read(file: &TestFile, files: &TestFiles) -> Self {
        static CALL: LazyLock<Regex> = lazy_regex!(
            r#"(?m)^(@?)(?:pytest_bdd\.)?scenarios?\(((?:\s*(?:"[^"\\\n]*"|'[^'\\\n]*')\s*,?)+\s*\))?"#
        );
        let base = base_folder(file.path(), files);
        let (mut bindings, mut features) = (Self::default(), Some(Vec::new()));
        for call in CALL.captures_iter(file.text()) {
            let start = call.get_match().start();
            let comments = &file.outline.comments;
            let around = comments.get(comments.partition_point(|it| it.end <= start));
            if around.is_some_and(|comment| comment.contains(&start)) {
                continue;
            }
            match (&call[1], &strings(&call)[..], &mut features) {
                ("@", [feature, name], _) => {
                    let item = file.index().item_around(start);
                    let scenario = last_named(name, &paths::join(&base, feature), files);
                    (bindings.0).extend(item.map(|item| file.spelling(item)).zip(scenario));
                }
                // The names of its tests depend on every scenario that the module binds.
                ("", [], _) => features = None,
                ("", given, Some(features)) => features.extend(
                    (given.iter()).flat_map(|it| features_at(&paths::join(&base, it), files)),
                ),
                _ => {}
            }
        }
        bindings.add_generated(features.unwrap_or_default(), file, files);
        bindings
    }

    /// Adds the tests that `scenarios()` makes. It numbers those that would share a name, in an
    /// order that is its own affair, so those are left out.
    fn add_generated(&mut self, mut features: Vec<Arc<str>>, file: &TestFile, files: &TestFiles) {
        features.sort();
        features.dedup();
        let mut by_function = FxHashMap::<String, Vec<TestId>>::default();
        for path in &features {
            let pickles = Pickles::of(path, files);
            let by_name = pickles
                .all
                .iter()
                .map(|it| (&it.written_name, &it.scenario));
            for (name, scenario) in by_name.collect::<FxHashMap<_, _>>() {
                let scenarios = by_function.entry(function_name(name)).or_default();
                scenarios.push(scenario.clone());
            }
        }
        let is_shared = |function: &str| {
            let generated = by_function.get(function).map_or(0, Vec::len);
            generated + usize::from(file.declares(function)) > 1
        };
        for (function, scenarios) in &by_function {
            let numbered = function.rsplit_once('_');
            let may_be_taken = numbered
                .is_some_and(|(stem, number)| number.parse::<usize>().is_ok() && is_shared(stem));
            if !is_shared(function) && !may_be_taken {
                self.0.insert(function.clone(), scenarios[0].clone());
            }
        }
        // A scenario that a decorator binds gets no second test.
        let decorated: Vec<TestId> = (self.0.iter())
            .filter(|(function, _)| file.declares(function))
            .map(|(_, scenario)| scenario.clone())
            .collect();
        (self.0)
            .retain(|function, scenario| file.declares(function) || !decorated.contains(scenario));
    }
}

fn strings<'a>(call: &Captures<'a>) -> Vec<&'a str> {
    static STRING: LazyLock<Regex> = lazy_regex!(r#""[^"]*"|'[^']*'"#);
    let arguments = call.get(2).map_or("", |arguments| arguments.as_str());
    let quoted = STRING.find_iter(arguments).map(|string| string.as_str());
    quoted.map(|string| &string[1..string.len() - 1]).collect()
}

/// The folder from which a module's paths of features start.
fn base_folder(module: &str, files: &TestFiles) -> String {
    static SETTING: LazyLock<Regex> =
        lazy_regex!(r#"(?m)^bdd_features_base_dir\s*[=:]\s*["']?([^"'\r\n]+)"#);
    let configured = files
        .folders_with(module, &SETTINGS_FILES)
        .find_map(|folder| {
            SETTINGS_FILES.iter().find_map(|name| {
                let settings = files.source(&paths::join(&folder, name))?;
                Some(paths::join(
                    &folder,
                    SETTING.captures(&settings.text)?[1].trim(),
                ))
            })
        });
    configured.unwrap_or_else(|| paths::folder(module).to_owned())
}

fn features_at(path: &str, files: &TestFiles) -> Vec<Arc<str>> {
    let below = files.below(path).iter().cloned().chain([path.into()]);
    below.filter(|path| is_file_of(&Gherkin, path)).collect()
}

/// pytest-bdd keeps only the last of the scenarios that share a name.
fn last_named(name: &str, path: &str, files: &TestFiles) -> Option<TestId> {
    let pickles = Pickles::of(path, files);
    let last = pickles.all.iter().rfind(|it| &*it.written_name == name)?;
    Some(last.scenario.clone())
}

fn function_name(scenario: &str) -> String {
    let mut name = scenario.replace(' ', "_");
    name.retain(|c| c.is_alphanumeric() || c == '_');
    let start = match name.trim_start_matches(char::is_numeric) {
        rest if rest.len() < name.len() => rest.trim_start_matches('_'),
        whole => whole,
    };
    format!("test_{}", start.to_lowercase())
}
