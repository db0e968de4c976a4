//! One file a language. Each finds the comments and the tests of a file.

mod cpp;
mod go;
pub mod java;
pub mod javascript;
mod other;
mod python;
pub mod rust;

use std::sync::LazyLock;

use regex::Regex;

use super::outline::Outline;
use crate::project::paths;

pub use cpp::CPP;
pub use go::GO;
pub use java::JAVA;
pub use javascript::JAVASCRIPT;
pub use other::{MARKDOWN, OTHER};
pub use python::PYTHON;
pub use rust::RUST;

static LANGUAGES: &[&Language] = &[&RUST, &GO, &PYTHON, &JAVASCRIPT, &JAVA, &CPP, &MARKDOWN];

pub struct Language {
    pub extensions: &'static [&'static str],
    pub outline: fn(path: &str, text: &str) -> Outline,
    /// Matches the start of a test, to tell when one has been commented out.
    pub test_opening: Option<LazyLock<Regex>>,
    /// What stands before and after the name of a case, following the name of its test.
    pub case_marks: (&'static str, &'static str),
    /// A name as the runner reports it.
    pub runtime_name: fn(&str) -> String,
}

impl PartialEq for Language {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Language {
    pub fn of(path: &str) -> &'static Self {
        let extension = paths::file_name(path)
            .rsplit_once('.')
            .map_or("", |(_, extension)| extension);
        let is_it = |language: &Self| {
            language
                .extensions
                .iter()
                .any(|known| known.eq_ignore_ascii_case(extension))
        };
        LANGUAGES
            .iter()
            .copied()
            .find(|language| is_it(language))
            .unwrap_or(&OTHER)
    }

    pub fn names_tests(&self) -> bool {
        self.test_opening.is_some()
    }

    /// `name`, then each shorter name that it could be a case of.
    pub fn lineage<'a>(&self, name: &'a str) -> impl Iterator<Item = &'a str> + use<'a> {
        let cuts = name
            .rmatch_indices(self.case_marks.0)
            .map(|(at, _)| &name[..at]);
        std::iter::once(name).chain(cuts).chain([""])
    }
}
