//! JUnit for Java, which is run by a `[[runner]]` command of the project's own.

use super::Index;
use super::index::Source;
use crate::model::TestId;
use crate::results::Subject;
use crate::scan::declared::Declared;
use crate::scan::language::{JAVA, java};

/// `package.Outer$Inner#method`, as Maven and the console launcher take it.
fn qualified(file: &Declared, name: &str) -> String {
    let (classes, method) = name.rsplit_once("::").unwrap_or(("", name));
    format!(
        "{}.{}#{method}",
        java::package(&file.source.text),
        classes.replace("::", "$")
    )
    .trim_start_matches('.')
    .to_owned()
}

pub fn selector(path: &str, name: &str, index: &Index) -> String {
    let method = name.split('[').next().unwrap_or(name);
    index
        .declared(path)
        .map_or(method.to_owned(), |file| qualified(&file, method))
}

pub fn identify(subject: &Subject, source: &Source, index: &Index) -> Vec<TestId> {
    let Subject::Case { class, name, .. } = subject else {
        return Vec::new();
    };
    // `method(String)[1]`, or `method{String}[1]` from Surefire.
    let (method, rest) = name.split_at(name.find(['(', '{', '[']).unwrap_or(name.len()));
    let case = rest.find('[').map_or("", |at| &rest[at..]);
    let files = index
        .by_test_name(&JAVA, qualified)
        .get(&format!("{class}#{method}"))
        .cloned()
        .unwrap_or_default();
    let classes = class.rsplit('.').next().unwrap_or(class).replace('$', "::");
    let in_module = source.nearest(files, |path| {
        path.split_once("/src/").map_or("", |(module, _)| module)
    });
    in_module
        .iter()
        .map(|path| TestId::new(path, &format!("{classes}::{method}{case}")))
        .collect()
}
