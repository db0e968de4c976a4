//! What a `conftest.py` says about the tests below it.

use std::sync::Arc;

use super::expression::{Assignment, elements, plain_string};
use super::module::Module;
use super::patterns::Fnmatch;
use super::settings::{glob_below, literal_below};
use super::syntax::{self, Statement, blocks};
use crate::files::paths;
use crate::frameworks::TestFiles;
use crate::frameworks::tokens::Tokens;

pub struct Conftest {
    /// From the top of the repository.
    pub folder: String,
    pub module: Arc<Module>,
    /// Its `collect_ignore`, if it has one.
    pub ignored_names: Option<Fnmatch>,
    /// Its `collect_ignore_glob`, if it has one.
    pub ignored_globs: Option<Fnmatch>,
}

impl Conftest {
    pub fn in_folder(folder: &str, files: &TestFiles) -> Option<Self> {
        let path = paths::below(folder, "conftest.py");
        let (source, module) = (files.shared_source(&path)?, Module::load(&path, files, 0)?);
        let tokens = syntax::lex(&source.text);
        let statements = syntax::statements(&tokens);
        let folder = files.tree.in_repository(folder);
        let patterns = |list: &str, pattern: fn(&str, &str) -> String| {
            module.namespace.has(list).then(|| {
                let entries = certain_entries(&tokens, &statements, list);
                Fnmatch::new(entries.into_iter().map(|entry| pattern(&folder, entry)))
            })
        };
        Some(Self {
            ignored_names: patterns("collect_ignore", literal_below),
            ignored_globs: patterns("collect_ignore_glob", glob_below),
            folder,
            module,
        })
    }
}

/// The strings that the list of this name holds after any import.
fn certain_entries<'a>(tokens: &Tokens<'a>, statements: &[Statement], list: &str) -> Vec<&'a str> {
    let mut entries = Vec::new();
    for block in blocks(statements) {
        let change_in = |statement: &Statement| {
            (tokens.at(statement.start()) == list)
                .then(|| Assignment::of(tokens, statement.tokens.clone()))
        };
        // Only an addition is sure to leave the earlier entries in place.
        let mut changes = std::iter::once(block.head)
            .chain(block.body)
            .filter_map(change_in);
        if changes.any(|change| change.is_none_or(|change| !change.is_addition)) {
            entries.clear();
        }
        if let Some(Some(Assignment { value, .. })) = change_in(block.head) {
            let values = elements(tokens, value.clone()).unwrap_or_else(|| vec![value]);
            entries.extend(
                values
                    .into_iter()
                    .filter_map(|value| plain_string(tokens, value)),
            );
        }
    }
    entries
}
