//! Which parameterised suites are instantiated. GoogleTest runs no test of any other.

use std::sync::{LazyLock, OnceLock};

use regex::Regex;
use rustc_hash::FxHashSet;

use crate::files::paths;
use crate::frameworks::TestFiles;
use crate::frameworks::c::code::sources_with;
use crate::frameworks::c::conditionals::Conditionals;
use crate::frameworks::c::lexer::lex;
use crate::frameworks::tokens::Tokens;

/// Each of GoogleTest's macros for this has the word in its name, and so do most that wrap them.
const WORD: &str = "INSTANTIATE";

#[derive(Default)]
pub struct Instantiations {
    /// Every word among the arguments of those macros.
    arguments: FxHashSet<String>,
    /// The project has a macro of its own that instantiates, so any suite may be meant.
    has_wrapper: bool,
}

impl Instantiations {
    pub fn in_file(tokens: &Tokens, conditionals: &Conditionals) -> Self {
        let mut found = Self::default();
        found.add(tokens, conditionals);
        found
    }

    fn add(&mut self, tokens: &Tokens, conditionals: &Conditionals) {
        for index in (0..tokens.len()).filter(|&index| tokens.at(index + 1) == "(") {
            let is_live = tokens.at(index).contains(WORD)
                && !tokens.at(index + 2).starts_with("DISABLED_")
                && !conditionals.is_dead(tokens.start(index));
            if is_live {
                let arguments = tokens
                    .children(index + 1)
                    .map(|own| tokens.at(own).to_owned());
                self.arguments.extend(arguments);
            }
        }
    }

    pub fn may_include(&self, suite: &str) -> bool {
        self.has_wrapper || self.arguments.contains(suite)
    }

    fn in_project(files: &TestFiles) -> Self {
        static WRAPPER: LazyLock<Regex> =
            lazy_regex!(r"#\s*define(?:.*\\\r?\n)*.*INSTANTIATE_\w*TEST");
        let mut found = Self::default();
        for source in sources_with(&[WORD], files) {
            // A copy of GoogleTest defines the macros themselves.
            if !paths::file_name(&source.path).starts_with("gtest-") {
                let code = lex(&source.text);
                found.add(&code.tokens, &code.conditionals);
                found.has_wrapper |= WRAPPER.is_match(&source.text);
            }
        }
        found
    }
}

/// This reads every C and C++ file, so ask the test's own file first.
pub fn may_be_in_project(suite: &str, files: &TestFiles) -> bool {
    let once = files.cached("", OnceLock::<Instantiations>::new);
    once.get_or_init(|| Instantiations::in_project(files))
        .may_include(suite)
}
