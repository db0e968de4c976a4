//! The tests that a person means by a name, a file, a folder or a glob.

use crate::files::paths;
use crate::frameworks::wildcards;
use crate::model::TestId;

/// With no pattern, it admits every test.
#[derive(Default)]
pub struct TestPatterns(Vec<String>);

impl TestPatterns {
    pub fn new<'a>(patterns: impl IntoIterator<Item = &'a str>) -> Self {
        let normal = |pattern: &str| {
            let (path, _) = TestId::split(pattern);
            match path.contains(['/', '\\']) && !path.contains(' ') {
                true => paths::normalize(path) + &pattern[path.len()..],
                false => pattern.to_owned(),
            }
        };
        Self(patterns.into_iter().map(normal).collect())
    }

    pub fn admit(&self, test: &TestId) -> bool {
        self.0.is_empty() || self.0.iter().any(|pattern| names(pattern, test))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

/// Only `*` is special, since the names of tests have brackets and question marks.
fn names(pattern: &str, test: &TestId) -> bool {
    let own_name = test.name().path.last().map_or("", |name| &**name);
    let mut names = [test.as_str(), test.owner_name(), test.spelling(), own_name].into_iter();
    if pattern.contains('*') {
        let fixed: Vec<&str> = pattern.split('*').collect();
        return names.any(|name| wildcards::fits(&fixed, name));
    }
    let is_inside = |rest: &str| {
        ["/", "::", " > ", ".", "[", "("]
            .iter()
            .any(|it| rest.starts_with(it))
    };
    // `test_a` is the name of a test, and not the start of `test_a.py`.
    let is_in_file_name =
        |rest: &&str| pattern.len() < test.owner_name().len() && !rest.starts_with('/');
    let rest = test
        .as_str()
        .strip_prefix(pattern)
        .filter(|it| !is_in_file_name(it));
    !pattern.is_empty() && (names.any(|name| name == pattern) || rest.is_some_and(is_inside))
}
