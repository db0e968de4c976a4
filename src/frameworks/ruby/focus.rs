//! A focused test, which makes the runner leave out the others.

use std::sync::{LazyLock, OnceLock};

use regex::Regex;

use super::collection::{home, is_collected};
use super::declarations::{Declarations, Example, Tool};
use super::{Ruby, lexer};
use crate::files::paths;
use crate::frameworks::{TestFiles, is_file_of};

const HELPERS: [&str; 2] = ["spec/spec_helper.rb", "spec/rails_helper.rb"];

pub fn is_focused(file: &Declarations, example: &Example) -> bool {
    let mut scopes = file.outwards(example.scope);
    example.marks.is_focused || scopes.any(|position| file.scopes[position].marks.is_focused)
}

pub fn is_in_file(file: &Declarations) -> bool {
    file.examples.iter().any(|it| is_focused(file, it))
}

/// Whether RSpec heeds a focus in one of the files that it loads along with the one at `path`.
pub fn is_in_rspec_run(path: &str, files: &TestFiles) -> bool {
    struct HasFocus(bool);
    let folder = home(path, files);
    let find = || {
        let mut below = files.below(&folder).iter();
        HasFocus(is_heeded(&folder, files) && below.any(|path| is_in_spec(path, &folder, files)))
    };
    files.cached(&folder, OnceLock::new).get_or_init(find).0
}

/// RSpec ignores a focus unless it is told to filter by it.
fn is_heeded(folder: &str, files: &TestFiles) -> bool {
    let mut helpers = HELPERS
        .iter()
        .filter_map(|name| files.source(&paths::join(folder, name)));
    helpers.any(|helper| {
        let tokens = lexer::lex(&helper.text).tokens;
        (0..tokens.len()).any(|index| {
            matches!(
                tokens.at(index),
                "filter_run_when_matching" | "filter_run_including" | "filter_run"
            ) && tokens.spelled(index + 1..index + 4).contains("focus")
        })
    })
}

/// Whether the file at `path` has a focus, and is loaded by the RSpec that starts in `folder`.
fn is_in_spec(path: &str, folder: &str, files: &TestFiles) -> bool {
    // Few files have one of these words, so few are parsed.
    static SIGN: LazyLock<Regex> =
        lazy_regex!(r"(?-u)\bf(it|describe|context|example|specify|scenario|ocus)\b");
    is_file_of(&Ruby, path)
        && is_collected(path, Tool::RSpec, files)
        && files
            .source(path)
            .is_some_and(|source| SIGN.is_match(&source.text))
        && home(path, files) == folder
        && is_in_file(&Declarations::of(path, files))
}
