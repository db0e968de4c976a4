//! A C or C++ file as every library sees it.

use super::FRAMEWORK;
use super::calls::Call;
use super::conditionals::Conditionals;
use crate::files::Source;
use crate::frameworks::statements::{is_empty_with_todo, only_statement, says_unwritten};
use crate::frameworks::tokens::Tokens;
use crate::frameworks::{ItemKind, TestFiles, is_file_of};

pub struct Code<'a> {
    pub tokens: Tokens<'a>,
    pub conditionals: Conditionals,
    /// The paths that it includes, as they are written.
    pub includes: Vec<&'a str>,
}

impl Code<'_> {
    pub fn calls(&self) -> impl Iterator<Item = Call<'_>> {
        Call::within(&self.tokens, 0..self.tokens.len())
    }

    /// The calls that may be compiled.
    pub fn live_calls(&self) -> impl Iterator<Item = Call<'_>> {
        self.calls()
            .filter(|call| !self.conditionals.is_dead(call.offset()))
    }

    /// What holds in every library for the test that has this `body`.
    pub fn kind_of(&self, body: usize) -> ItemKind {
        if self.conditionals.is_dead(self.tokens.start(body)) {
            ItemKind::Skipped("it is under `#if 0`")
        } else if self.is_placeholder(body) {
            ItemKind::PLACEHOLDER
        } else {
            ItemKind::Test
        }
    }

    fn is_placeholder(&self, body: usize) -> bool {
        let tokens = &self.tokens;
        let only_gives_verdict = only_statement(tokens, body).is_some_and(|start| {
            let word = tokens.at(start).to_ascii_uppercase();
            word.split('_')
                .any(|part| matches!(part, "FAIL" | "THROW" | "SUCCEED" | "PASS"))
        });
        is_empty_with_todo(tokens, body) || (only_gives_verdict && says_unwritten(tokens, body))
    }
}

/// The project's C and C++ files that have any of `words`. This reads them all.
pub fn sources_with(words: &[&str], files: &TestFiles) -> Vec<Source> {
    let paths = files.tree.files().iter();
    paths
        .filter(|path| is_file_of(&FRAMEWORK, path))
        .filter_map(|path| files.tree.read_lossy(path).ok())
        .filter(|source| words.iter().any(|word| source.text.contains(word)))
        .collect()
}
