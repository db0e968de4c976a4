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

/// What a header of the project includes.
struct Includes(Vec<String>);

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
        let own = Includes(includes.iter().map(|&path| path.to_owned()).collect());
        let mut level = vec![(Arc::<str>::from(path), Arc::new(own))];
        while !level.is_empty() {
            let written = level.iter().flat_map(|(_, includes)| &includes.0);
            let libraries: Vec<Self> = written.filter_map(|path| Self::of_header(path)).collect();
            if !libraries.is_empty() {
                return libraries;
            }
            let known = seen.len();
            for (from, includes) in &level {
                for header in includes
                    .0
                    .iter()
                    .filter_map(|path| resolve(path, from, files))
                {
                    if seen.len() < MAX_HEADERS && !seen.contains(&header) {
                        seen.push(header);
                    }
                }
            }
            let with_includes = |header: &Arc<str>| (header.clone(), includes_of(header, files));
            level = seen[known..].iter().map(with_includes).collect();
        }
        Vec::new()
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

fn includes_of(header: &str, files: &TestFiles) -> Arc<Includes> {
    files.cached(header, || {
        let source = files.source(header);
        let written = source.iter().flat_map(|source| lex(&source.text).includes);
        Includes(written.map(str::to_owned).collect())
    })
}
