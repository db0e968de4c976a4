//! A C or C++ file as every library sees it.

use super::FRAMEWORK;
use super::calls::Call;
use super::conditionals::Conditionals;
use crate::files::Source;
use crate::frameworks::outline::says_todo;
use crate::frameworks::statements::{
    always_reached, is_empty_with_todo, only_statement, says_unwritten,
};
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

    /// The first argument of each use of these `macros`, with the offset of the use.
    pub fn first_arguments<'s>(
        &'s self,
        macros: &'s [&str],
    ) -> impl Iterator<Item = (&'s str, usize)> {
        let uses = self
            .live_calls()
            .filter(|call| macros.contains(&call.name()));
        uses.map(|call| (self.tokens.at(call.start + 2), call.offset()))
    }

    /// Whether every run of `body` comes to a call of one of `names`. One under an `#if` may not be
    /// compiled.
    pub fn always_calls(&self, body: usize, names: &[&str]) -> bool {
        let tokens = &self.tokens;
        always_reached(tokens, body).any(|start| {
            names.contains(&tokens.at(start))
                && tokens.at(start + 1) == "("
                && self
                    .conditionals
                    .are_compiled_together(tokens.start(body), tokens.start(start))
        })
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

    /// Whether all that `body` does is to say that it is not written yet.
    fn is_placeholder(&self, body: usize) -> bool {
        let tokens = &self.tokens;
        let statement =
            only_statement(tokens, body).map(|start| tokens.at(start).to_ascii_uppercase());
        let statement = statement.unwrap_or_default();
        let has = |words: &[&str]| statement.split('_').any(|part| words.contains(&part));
        if has(&["SUCCEED", "PASS"]) {
            says_unwritten(tokens, body) || says_todo(&tokens.text[tokens.span(body, body)])
        } else if statement == "THROW" || has(&["FAIL", "FAILURE"]) {
            says_unwritten(tokens, body)
        } else {
            is_empty_with_todo(tokens, body)
        }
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
