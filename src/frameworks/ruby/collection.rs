//! Which tool a file is written for, and whether that loads it.

use super::declarations::{Declarations, Form, Tool};
use crate::files::{Globs, paths};
use crate::frameworks::test_files::default_home;
use crate::frameworks::{TestFiles, is_test_folder};

const RSPEC_OPTIONS: &[&str] = &[".rspec"];
const DEFAULT_PATTERN: &str = "**/*_spec.rb";
const HELPERS: &[&str] = &["spec_helper.rb", "test_helper.rb", "helper.rb"];

/// `describe` and `it` are words of both tools, so the file or a helper above it has to say.
pub fn tool(file: &Declarations, files: &TestFiles) -> Tool {
    let has_test_class = file.examples.iter().any(|example| {
        let home = &file.scopes[file.home(example.scope)];
        matches!(&home.form, Form::Class { superclass: Some(name) } if is_base_of_tests(name))
    });
    let is_spec = file.path.ends_with("_spec.rb")
        || file.scopes.iter().any(|scope| scope.form == Form::Shared);
    (file.tool)
        .or(has_test_class.then_some(Tool::Minitest))
        .or_else(|| paths::ancestors(&file.path).find_map(|folder| tool_of_helper(folder, files)))
        .unwrap_or(if is_spec { Tool::RSpec } else { Tool::Minitest })
}

fn tool_of_helper(folder: &str, files: &TestFiles) -> Option<Tool> {
    let read = || {
        let mut helpers = HELPERS
            .iter()
            .filter_map(|it| files.source(&paths::join(folder, it)));
        helpers.find_map(|helper| {
            let has = |text| helper.text.contains(text);
            let of_minitest =
                (has("minitest/") || has("rails/test_help")).then_some(Tool::Minitest);
            has("RSpec.").then_some(Tool::RSpec).or(of_minitest)
        })
    };
    *files.cached(folder, read)
}

/// Whether a class that cannot be read is one for tests, as `Minitest::Test` and `ActiveJob::TestCase` are.
pub fn is_base_of_tests(name: &str) -> bool {
    ["Test", "TestCase", "Spec"]
        .iter()
        .any(|end| name.ends_with(end))
}

pub fn is_collected(path: &str, tool: Tool, files: &TestFiles) -> bool {
    files.is_named_by_runner(path)
        || match tool {
            Tool::RSpec => is_loaded_by_rspec(path, files),
            Tool::Minitest => has_test_name(path) && !path.split('/').any(|it| it == "fixtures"),
        }
}

/// minitest loads nothing by itself. These are the names that Rake tasks and Rails look for.
fn has_test_name(path: &str) -> bool {
    let stem = paths::stem(path);
    ["test_", "spec_"]
        .iter()
        .any(|start| stem.starts_with(start))
        || ["_test", "_spec"].iter().any(|end| stem.ends_with(end))
}

/// Whether the file may declare tests, or something that tests inherit or include.
pub fn is_test_code(path: &str, files: &TestFiles) -> bool {
    let mut folders = paths::folder(path).split('/');
    has_test_name(path) || folders.any(holds_tests) || files.is_named_by_runner(path)
}

fn holds_tests(folder: &str) -> bool {
    folder == "spec" || is_test_folder(folder)
}

/// The files that one `.rspec` selects.
struct Selection {
    included: Globs,
    excluded: Globs,
}

fn is_loaded_by_rspec(path: &str, files: &TestFiles) -> bool {
    let homes = files.folders_with(path, RSPEC_OPTIONS).take(1);
    let selections: Vec<_> = homes
        .chain([home(path, files)])
        .map(|home| files.cached(&home, || Selection::read(&home, files)))
        .collect();
    selections.iter().any(|it| it.included.is_match(path))
        && !selections.iter().any(|it| it.excluded.is_match(path))
}

impl Selection {
    fn read(home: &str, files: &TestFiles) -> Self {
        let source = files.source(&paths::join(home, RSPEC_OPTIONS[0]));
        let words = source
            .and_then(|it| shlex::split(&it.text))
            .unwrap_or_default();
        let option = |names: &[&str]| value_of(&words, names);
        let folder = paths::join(home, option(&["--default-path"]).unwrap_or("spec"));
        // A pattern starts in the default folder, or where RSpec runs.
        let globs = |patterns: &str| {
            let starts = [home, &folder].map(globset::escape);
            let own_starts = if patterns == DEFAULT_PATTERN {
                &starts[1..]
            } else {
                &starts[..]
            };
            let globs = own_starts.iter().flat_map(|start| {
                alternatives(patterns).map(|pattern| paths::join(start, pattern))
            });
            Globs::new(globs.collect::<Vec<_>>().iter().map(String::as_str)).unwrap_or_default()
        };
        Self {
            included: globs(option(&["--pattern", "-P"]).unwrap_or(DEFAULT_PATTERN)),
            excluded: option(&["--exclude-pattern"])
                .map(globs)
                .unwrap_or_default(),
        }
    }
}

/// The last value that `words` give to an option with one of these `names`.
fn value_of<'a>(words: &'a [String], names: &[&str]) -> Option<&'a str> {
    let value_at = |(position, word): (usize, &'a String)| match word.split_once('=') {
        Some((name, value)) => names.contains(&name).then_some(value),
        None => words
            .get(position + 1)
            .filter(|_| names.contains(&&**word))
            .map(|it| &**it),
    };
    words.iter().enumerate().rev().find_map(value_at)
}

/// Commas part several patterns, except inside braces.
fn alternatives(patterns: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0_isize;
    let is_separator = move |character| {
        depth += isize::from(character == '{') - isize::from(character == '}');
        character == ',' && depth == 0
    };
    patterns
        .split(is_separator)
        .map(str::trim)
        .filter(|it| !it.is_empty())
}

/// The folder from which a file's tests are run: the one that has its `spec` or `test` folder. With
/// no such folder below the nearest `.rspec` or `Gemfile`, it is the folder of that file.
pub fn home(path: &str, files: &TestFiles) -> String {
    let configured = files.folders_with(path, &[".rspec", "Gemfile"]).next();
    let is_in_configured = |folder: &&str| {
        let inner = configured.as_ref().filter(|it| !it.starts_with(".."));
        inner.is_none_or(|inner| paths::is_within(folder, inner))
    };
    let above_tests = paths::ancestors(path)
        .filter(|folder| matches!(paths::file_name(folder), "spec" | "test"))
        .map(paths::folder)
        .filter(is_in_configured)
        .last();
    (above_tests.map(str::to_owned))
        .or(configured)
        .unwrap_or_else(|| default_home(path))
}
