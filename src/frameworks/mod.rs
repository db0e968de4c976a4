//! All that is known about each way of writing and running tests. No other module asks which
//! language a file is in: it asks the file's [`Framework`].

mod commented_out;
mod conditionals;
mod framework;
mod macro_use;
mod outline;
mod outline_index;
mod reported_path;
pub mod runner;
mod script;
mod statements;
mod test_file;
mod test_files;
#[cfg(test)]
pub mod testing;
mod tokens;
pub mod wildcards;

pub use framework::{Framework, Guest, ResultOrigin};
pub use macro_use::{MacroRole, MacroUse};
pub use outline::{
    Case, Cases, DeadCode, Group, Header, Item, ItemKind, Minimum, Outline, Refusal, range_around,
    says_todo,
};
pub use test_file::{CaseLookup, TestFile};
pub use test_files::TestFiles;
pub use whole_file::{FileType, is_test_folder, says_test};

use crate::config::RunnerEntry;
use crate::files::paths;
use crate::model::{Record, ReportedName, Scope, TestId};
use runner::Runner;

/// Declares each framework's module, and lists the `FRAMEWORK` that it exports.
macro_rules! frameworks {
    ($($module:ident,)*) => {
        $(mod $module;)*
        static FRAMEWORKS: &[&dyn Framework] = &[$(&$module::FRAMEWORK,)*];
    };
}

// A result is offered to each in this order, so those that know their own results best come first.
frameworks! {
    csharp,
    swift,
    bats,
    robot,
    phpunit,
    ruby,
    gherkin,
    go,
    python,
    rust,
    junit,
    kotlin,
    c,
    javascript,
    whole_file,
}

/// The framework of the file at `path`.
pub fn of(path: &str) -> &'static dyn Framework {
    let extension = paths::file_name(path)
        .rsplit_once('.')
        .map_or("", |(_, extension)| extension);
    let has_extension = |framework: &&dyn Framework| {
        framework
            .extensions()
            .iter()
            .any(|known| known.eq_ignore_ascii_case(extension))
    };
    FRAMEWORKS
        .iter()
        .copied()
        .find(has_extension)
        .unwrap_or(&whole_file::FRAMEWORK)
}

/// Whether the file at `path` is program text, going by its name.
pub fn is_code(path: &str) -> bool {
    of(path).names_tests() || whole_file::FileType::of(path).is_code()
}

/// Whether `path` says that its file has only tests and what they need.
pub fn has_only_tests(path: &str) -> bool {
    says_test(path) || paths::folder(path).split('/').any(is_test_folder)
}

/// Whether the file at `path` is one of `framework`'s.
fn is_file_of(framework: &dyn Framework, path: &str) -> bool {
    of(path).name() == framework.name()
}

/// Every built-in runner. Of those that can run a file, the first is its default.
pub fn runners() -> impl Iterator<Item = &'static dyn Runner> {
    FRAMEWORKS
        .iter()
        .flat_map(|framework| framework.runners())
        .copied()
}

/// The built-in runner that `entry` configures. Such a runner chooses its tests itself, so a command
/// that takes them is the user's own.
pub fn built_in_runner(entry: &RunnerEntry) -> Option<&'static dyn Runner> {
    let takes_tests = ["{test}", "{tests}", "{file}"]
        .iter()
        .any(|placeholder| entry.mentions(placeholder));
    runners()
        .find(|runner| runner.name() == *entry.name && !takes_tests && !runner.yields_to(entry))
}

/// Whether `runner` is one of those that run the file at `path`.
pub fn is_runner_for(runner: &dyn Runner, path: &str) -> bool {
    of(path)
        .runners()
        .iter()
        .any(|own| own.name() == runner.name())
}

/// Every test that a result could belong to. More than one is an ambiguity.
pub fn identify(reported: &ReportedName, origin: &ResultOrigin, files: &TestFiles) -> Vec<TestId> {
    let mut candidates = FRAMEWORKS
        .iter()
        .map(|framework| framework.identify(reported, origin, files));
    candidates
        .find(|tests| !tests.is_empty())
        .unwrap_or_default()
}

/// The tests of other frameworks that `test` runs, and that so have its results.
pub fn run_by(test: &TestId, files: &TestFiles) -> impl Iterator<Item = TestId> {
    FRAMEWORKS
        .iter()
        .filter_map(|framework| framework.run_by(test, files))
}

/// The results that a `failed` result counts against, if it is no test's own.
pub fn scope_of_failure(
    failed: &ReportedName,
    origin: &ResultOrigin,
    files: &TestFiles,
) -> Option<Scope> {
    FRAMEWORKS
        .iter()
        .find_map(|framework| framework.scope_of_failure(failed, origin, files))
}

/// The results that a hook counts against, if the runner has laid its failure on this `failed` test.
pub fn scope_of_hook(failed: &Record, origin: &ResultOrigin, files: &TestFiles) -> Option<Scope> {
    FRAMEWORKS
        .iter()
        .find_map(|framework| framework.scope_of_hook(failed, origin, files))
}
