//! Traces a result of Cucumber or behave back to its scenario or row.

use std::sync::{Arc, LazyLock};

use regex::{Captures, Regex};

use super::Gherkin;
use super::pickles::{Pickle, Pickles, Position};
use crate::frameworks::test_files::FilesByName;
use crate::frameworks::{Framework, ResultOrigin, TestFiles, is_file_of, javascript};
use crate::model::{Owner, ReportedName, TestId};

struct ByFeature(FilesByName);

pub fn tests(reported: &ReportedName, origin: &ResultOrigin, files: &TestFiles) -> Vec<TestId> {
    let mut tests = match reported {
        ReportedName::Titled { file, titles, line } if is_file_of(&Gherkin, file) => {
            in_file(file, &titles.concat(), *line, origin, files)
        }
        ReportedName::Case {
            suites,
            class,
            name,
            file,
        } if file.as_ref().is_none_or(|file| is_file_of(&Gherkin, file)) => {
            let suite = suites.last().map_or("", String::as_str);
            let mut tests = of_behave(suite, class, name, files);
            tests.extend(of_cucumber(class, name, files));
            // A suite and a test in JavaScript can have the names of a feature and a scenario.
            if !tests.is_empty() && !suite.to_lowercase().contains("cucumber") {
                tests.extend(javascript::FRAMEWORK.identify(reported, origin, files));
            }
            tests
        }
        _ => Vec::new(),
    };
    tests.sort();
    tests.dedup();
    tests
}

/// The name decides, and the line only among namesakes, since an annotation may have moved it.
fn in_file(
    reported: &str,
    name: &str,
    line: Option<usize>,
    origin: &ResultOrigin,
    files: &TestFiles,
) -> Vec<TestId> {
    // cucumber-jvm gives a URI.
    let path = ["classpath:/", "classpath:", "file://", "file:"]
        .iter()
        .find_map(|scheme| reported.strip_prefix(scheme))
        .map_or(reported.into(), |uri| {
            percent_encoding::percent_decode_str(uri).decode_utf8_lossy()
        });
    let mut tests = Vec::new();
    let paths = sources_among(files.reported_as(&path, origin));
    for path in &paths {
        let pickles = Pickles::of(path, files);
        let mut named = with_name(&pickles, name);
        if named.iter().any(|pickle| Some(pickle.line) == line) {
            named.retain(|pickle| Some(pickle.line) == line);
        }
        tests.extend(ids(named));
    }
    if let ([], [path]) = (&tests[..], &paths[..]) {
        return vec![TestId::undeclared(Owner::File(path.clone()), name)];
    }
    tests
}

/// A build copies the features onto the class path, and those copies hold no covers.
fn sources_among(mut paths: Vec<Arc<str>>) -> Vec<Arc<str>> {
    const COPIES: [&str; 2] = ["target/test-classes/", "build/resources/test/"];
    paths.retain(|path| !COPIES.iter().any(|folder| path.contains(folder)));
    paths
}

/// behave adds the position and the name of the examples to the name of a row.
fn with_name<'a>(pickles: &'a Pickles, name: &str) -> Vec<&'a Pickle> {
    static ROW: LazyLock<Regex> = lazy_regex!(r"(?s)^(.*) -- @([0-9]+)\.([0-9]+)( .*)?$");
    let mut named = pickles.named(name.trim());
    if let Some(row) = ROW.captures(name) {
        let (rows, position) = (pickles.named(row[1].trim()), position(&row));
        named.extend(rows.iter().filter(|pickle| pickle.position == position));
    }
    named
}

/// behave's class is the file's path from some folder, with dots, and then the feature's name.
fn of_behave(suite: &str, class: &str, name: &str, files: &TestFiles) -> Vec<TestId> {
    let mut tests = Vec::new();
    for (dot, _) in class.match_indices('.').filter(|_| suite == class) {
        let dotted = format!(".{}.feature", class[..dot].trim_start_matches('.'));
        for path in with_feature(&class[dot + 1..], files) {
            if format!(".{}", path.replace('/', ".")).ends_with(&dotted) {
                tests.extend(ids(with_name(&Pickles::of(&path, files), name)));
            }
        }
    }
    tests
}

/// Cucumber gives the feature's name as the class, or at the start of the case's name.
fn of_cucumber(class: &str, name: &str, files: &TestFiles) -> Vec<TestId> {
    static ROW: LazyLock<Regex> =
        lazy_regex!(r"(?s)^(.*?)(?: - )?(?:Example )?#([0-9]+)\.([0-9]+)(: .*)?$");
    let dashes = name.match_indices(" - ");
    let prefixed = dashes.map(|(at, dash)| (&name[..at], &name[at + dash.len()..]));
    let mut tests = Vec::new();
    for (feature, name) in prefixed.chain([(class, name)]) {
        for path in with_feature(feature, files) {
            let pickles = Pickles::of(&path, files);
            let mut found = pickles.with_long_name(name, None);
            if let Some(row) = ROW.captures(name) {
                found.extend(pickles.with_long_name(&row[1], position(&row)));
            }
            // The older formatters give only the name of the pickle.
            found.extend(pickles.named(name));
            tests.extend(ids(found));
        }
    }
    tests
}

fn position(row: &Captures) -> Option<Position> {
    Some((row[2].parse().ok()?, row[3].parse().ok()?))
}

fn ids(pickles: Vec<&Pickle>) -> impl Iterator<Item = TestId> {
    pickles.into_iter().map(|pickle| pickle.test.clone())
}

fn with_feature(name: &str, files: &TestFiles) -> Vec<Arc<str>> {
    let index = files.cached("", || {
        let mut index = FilesByName::default();
        let paths = (files.tree.files().iter()).filter(|path| is_file_of(&Gherkin, path));
        for path in sources_among(paths.cloned().collect()) {
            let feature = Pickles::of(&path, files).feature.clone();
            index.entry(feature).or_default().push(path);
        }
        index.remove("");
        ByFeature(index)
    });
    index.0.get(name).cloned().unwrap_or_default()
}
