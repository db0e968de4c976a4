//! The test libraries, and which of them a file includes. Several have macros of the same name.

use std::sync::Arc;

use super::lexer::lex;
use crate::files::paths;
use crate::frameworks::TestFiles;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Library {
    GoogleTest,
    Catch2,
    Doctest,
    Boost,
    CppUTest,
    Unity,
    UnityFixture,
    Cmocka,
    Ztest,
    /// The project's own macros, over no known library.
    Own,
}

/// How many of the project's own headers are followed in search of a library's.
const MAX_HEADERS: usize = 64;

/// What one file includes.
#[derive(Default)]
struct Includes {
    libraries: Vec<Library>,
    /// The project's own headers. They are not looked for if there is a library's.
    headers: Vec<Arc<str>>,
}

impl Library {
    fn of_header(path: &str) -> Option<Self> {
        let is_in = |name: &str| paths::folder(path).split('/').any(|folder| folder == name);
        Some(match paths::file_name(path) {
            "gtest.h" | "gmock.h" => Self::GoogleTest,
            "catch.hpp" | "catch_amalgamated.hpp" => Self::Catch2,
            "doctest.h" | "doctest.hpp" | "doctest_fwd.h" => Self::Doctest,
            "unity.h" => Self::Unity,
            "unity_fixture.h" => Self::UnityFixture,
            "cmocka.h" => Self::Cmocka,
            "ztest.h" => Self::Ztest,
            _ if is_in("catch2") => Self::Catch2,
            _ if is_in("CppUTest") || is_in("CppUTestExt") => Self::CppUTest,
            _ if path.starts_with("boost/test/") => Self::Boost,
            _ => return None,
        })
    }

    /// Those that the file at `path` includes, or else those that the nearest of its headers do.
    pub fn included(path: &str, includes: &[&str], files: &TestFiles) -> Vec<Self> {
        let mut seen: Vec<Arc<str>> = Vec::new();
        let mut level = vec![Arc::new(Includes::new(path, includes, files))];
        while !level.is_empty() {
            let libraries: Vec<Self> = level
                .iter()
                .flat_map(|file| file.libraries.clone())
                .collect();
            if !libraries.is_empty() {
                return libraries;
            }
            let known = seen.len();
            for header in level.iter().flat_map(|file| &file.headers) {
                if seen.len() < MAX_HEADERS && !seen.contains(header) {
                    seen.push(header.clone());
                }
            }
            level = seen[known..]
                .iter()
                .map(|header| Includes::of_header(header, files))
                .collect();
        }
        Vec::new()
    }
}

impl Includes {
    fn new(from: &str, written: &[&str], files: &TestFiles) -> Self {
        let libraries: Vec<Library> = written
            .iter()
            .filter_map(|path| Library::of_header(path))
            .collect();
        let own = written.iter().filter(|_| libraries.is_empty());
        let headers = own.filter_map(|path| resolve(path, from, files)).collect();
        Self { libraries, headers }
    }

    fn of_header(path: &str, files: &TestFiles) -> Arc<Self> {
        files.cached(path, || match files.source(path) {
            Some(source) => Self::new(path, &lex(&source.text).includes, files),
            None => Self::default(),
        })
    }
}

/// The build's search path is not known, so this takes the fitting file that is nearest to `from`.
fn resolve(written: &str, from: &str, files: &TestFiles) -> Option<Arc<str>> {
    let beside = paths::join(paths::folder(from), written);
    let tail = written.trim_start_matches(['.', '/']);
    let shared_length = |path: &str| {
        path.bytes()
            .zip(from.bytes())
            .take_while(|(a, b)| a == b)
            .count()
    };
    let named = files.named(paths::file_name(written)).into_iter();
    named
        .filter(|path| path.ends_with(tail))
        .max_by_key(|path| (**path == beside, shared_length(path)))
}
