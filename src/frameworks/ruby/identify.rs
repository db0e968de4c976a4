//! Traces a result of RSpec or minitest back to its test.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::sync::{Arc, LazyLock};

use regex::Regex;

use super::collection;
use super::declarations::{Declarations, Example, Style, Tool};
use super::runs::{self, Run, runs_in};
use super::suite::Suite;
use super::title::{ANY, fits};
use super::{Ruby, SEPARATOR};
use crate::frameworks::{Framework, ResultOrigin, TestFiles, is_file_of, whole_file};
use crate::model::{Owner, ReportedName, TestId};

pub fn tests(reported: &ReportedName, origin: &ResultOrigin, files: &TestFiles) -> Vec<TestId> {
    let tests = match reported {
        ReportedName::Titled {
            file,
            titles,
            line: Some(line),
        } if is_file_of(&Ruby, file) => {
            let paths = files.reported_as(file, origin);
            return (paths
                .iter()
                .flat_map(|path| on_line(path, *line, titles, files)))
            .collect();
        }
        ReportedName::Case {
            class, name, file, ..
        } => match file {
            Some(file) if !is_file_of(&Ruby, file) => return Vec::new(),
            Some(file) => (files.reported_as(file, origin).iter())
                .flat_map(|path| in_file(path, class, name, files))
                .collect(),
            None => ids(of_minitest(class, name, files), files),
        },
        _ => return Vec::new(),
    };
    if tests.is_empty() {
        whole_file::result_in_file(&Ruby, reported, origin, files)
    } else {
        tests
    }
}

/// The line tells the test. Its title must fit too, since the file may have changed.
fn on_line(path: &Arc<str>, line: usize, titles: &[String], files: &TestFiles) -> Vec<TestId> {
    let (Some(source), Some(reported)) = (files.get(path), titles.last()) else {
        return Vec::new();
    };
    let (file, tool) = declarations(path, files);
    let started = (file.examples).partition_point(|it| source.line_of(it.span.start) <= line);
    let on_line = file.examples[..started].iter().rev();
    let tests: BTreeSet<TestId> = on_line
        .take_while(|example| source.line_of(example.body) >= line)
        .filter_map(|example| id(&file, example, own_title(example, reported, tool)?, files))
        .collect();
    if tests.is_empty() {
        vec![TestId::undeclared(
            Owner::File(path.clone()),
            &titles.join(SEPARATOR),
        )]
    } else {
        tests.into_iter().collect()
    }
}

pub fn declarations(path: &str, files: &TestFiles) -> (Arc<Declarations>, Tool) {
    struct ToolOfFile(Tool);
    let file = Declarations::of(path, files);
    let tool = files.cached(path, || ToolOfFile(collection::tool(&file, files)));
    (file, tool.0)
}

/// The title of `example` in the name that `tool` has `reported`, if the name can be that test's.
fn own_title<'a>(example: &Example, reported: &'a str, tool: Tool) -> Option<&'a str> {
    static NUMBER: LazyLock<Regex> = lazy_regex!(r"^test_[0-9]{4,}_");
    static SPACE: LazyLock<Regex> = lazy_regex!(r"[ \t\r\n\x0b\x0c]+");
    let pattern = &example.title.pattern;
    let (pattern, title) = match (tool, example.style) {
        // A constant may be a string, or a class of another namespace.
        _ if example.title.is_constant => return Some(reported),
        (Tool::RSpec, _) | (_, Style::Method) => (Cow::from(pattern), reported),
        (_, Style::Declarative) => (
            SPACE.replace_all(pattern, "_"),
            reported.strip_prefix("test_")?,
        ),
        _ => (pattern.into(), &reported[NUMBER.find(reported)?.end()..]),
    };
    fits(&pattern, title).then_some(title)
}

/// The id of `example`, or of its case that ran under `title`.
pub fn id(
    file: &Declarations,
    example: &Example,
    title: &str,
    files: &TestFiles,
) -> Option<TestId> {
    let spelling = Ruby.notation().spell(&file.test_name(example));
    let source = files.get(&file.path).filter(|it| it.declares(&spelling))?;
    Some(if example.has_cases() && !title.is_empty() {
        source.id(&[&spelling, SEPARATOR, title].concat())
    } else {
        source.id(&spelling)
    })
}

/// A run that a result could be of, with the title that it would have had.
type Match<'a> = (Run, &'a str);

/// A test whose name is all fixed is preferred to one that may or may not have come to that name.
fn ids(mut matches: Vec<Match>, files: &TestFiles) -> Vec<TestId> {
    if matches.iter().any(|(run, _)| !run.is_computed()) {
        matches.retain(|(run, _)| !run.is_computed());
    }
    let id = |(run, title): &Match| id(&run.file, run.example(), title, files);
    Vec::from_iter(matches.iter().filter_map(id).collect::<BTreeSet<_>>())
}

/// The tests that a JUnit case which names the file at `path` could be.
fn in_file(path: &Arc<str>, class: &str, name: &str, files: &TestFiles) -> Vec<TestId> {
    let (file, tool) = declarations(path, files);
    if tool == Tool::RSpec {
        return ids(of_rspec(&file, name, files), files);
    }
    // minitest-reporters gives the file of one test of the class, which may be a module's or a superclass's.
    let mut matches = of_minitest(class, name, files);
    let is_here = |(run, _): &Match| run.host == *path || run.file.path == *path;
    let has_class = || {
        runs_in(&file, tool, files)
            .iter()
            .any(|run| is_in_class(run, class))
    };
    if matches.iter().any(is_here) || file.examples.is_empty() || has_class() {
        matches.retain(is_here);
    }
    ids(matches, files)
}

fn is_in_class(run: &Run, class: &str) -> bool {
    run.groups.iter().any(|pattern| fits(pattern, class))
}

fn of_minitest<'a>(class: &str, name: &'a str, files: &TestFiles) -> Vec<Match<'a>> {
    if !name.starts_with("test_") {
        return Vec::new();
    }
    let index = runs::by_class(files);
    let runs = [class, ""].into_iter().filter_map(|key| index.get(key));
    runs.flatten()
        .filter(|run| is_in_class(run, class))
        .filter_map(|run| Some((run.clone(), own_title(run.example(), name, Tool::Minitest)?)))
        .collect()
}

/// The runs of `file` whose full `description` may be this one.
fn of_rspec<'a>(
    file: &Arc<Declarations>,
    description: &'a str,
    files: &TestFiles,
) -> Vec<Match<'a>> {
    let title_in = |run: &Run| {
        let example = run.example();
        run.groups.iter().find_map(|group| {
            titles_after(group, description).find(|title| match example.style {
                Style::OneLiner => is_generated(title),
                _ => fits(&example.title.pattern, title),
            })
        })
    };
    let runs = runs_in(file, Tool::RSpec, files);
    runs.iter()
        .filter_map(|run| Some((title_in(run)?, run)))
        .map(|(title, run)| (run.clone(), title))
        .collect()
}

/// What is left of `description` after each opening that fits the pattern of a `group`.
pub fn titles_after<'a>(group: &str, description: &'a str) -> impl Iterator<Item = &'a str> {
    let opening = group.split(ANY).next().unwrap_or_default();
    let rest = description.strip_prefix(opening).unwrap_or_default();
    let spaces = rest
        .match_indices(' ')
        .map(|(offset, _)| opening.len() + offset);
    spaces
        .filter(move |&space| fits(group, &description[..space]))
        .map(|space| &description[space + 1..])
        .chain(group.is_empty().then_some(description))
}

/// Whether RSpec may have made `title` for an example that has none.
fn is_generated(title: &str) -> bool {
    ["is expected ", "should ", "example at "]
        .iter()
        .any(|it| title.starts_with(it))
}

/// The declarations of `test`, of which there are several if they share its name.
pub fn examples_of<'a>(
    test: &TestId,
    file: &'a Declarations,
    files: &TestFiles,
) -> Vec<&'a Example> {
    let Some(source) = files.get(&file.path) else {
        return Vec::new();
    };
    let at = |start| {
        let position = file.examples.partition_point(|it| it.span.start < start);
        file.examples.get(position)
    };
    let item = source
        .find(test.spelling())
        .filter(|it| !it.name.is_empty());
    let namesakes = item
        .into_iter()
        .flat_map(|item| source.namesakes(&source.spelling(item)));
    namesakes.filter_map(|item| at(item.span.start)).collect()
}

/// The files that run `example`, if it lies in a module or a shared group.
pub fn hosts(
    file: &Declarations,
    example: &Example,
    files: &TestFiles,
) -> Option<BTreeSet<Arc<str>>> {
    let home = file.home(example.scope);
    (file.scopes[home].is_shared()).then(|| Suite::of(files).hosts(&file.path, home, files))
}

/// What else a failure of `test` counts against. A cover may name a whole file that includes it. And
/// if it has more results than one, a test with a computed name may have come to the same name.
pub fn lookalikes(test: &TestId, result_count: usize, files: &TestFiles) -> Vec<TestId> {
    let (file, tool) = declarations(test.owner_name(), files);
    let mut tests = BTreeSet::new();
    for example in examples_of(test, &file, files) {
        let others = hosts(&file, example, files).into_iter().flatten();
        let others = others.filter(|path| *path != file.path);
        tests.extend(others.map(|path| TestId::undeclared(Owner::File(path), test.spelling())));
        if result_count > 1 && !example.title.is_computed() {
            tests.extend(computed_namesakes(&file, example, tool, files));
        }
    }
    tests.remove(test);
    tests.into_iter().collect()
}

fn computed_namesakes(
    file: &Arc<Declarations>,
    example: &Example,
    tool: Tool,
    files: &TestFiles,
) -> Vec<TestId> {
    let (runs, title) = (runs_in(file, tool, files), &example.title.pattern);
    let own = runs
        .iter()
        .filter(|run| std::ptr::eq(run.example(), example) && !run.is_computed());
    let mut tests = Vec::new();
    for group in own.flat_map(|run| run.groups.iter()) {
        let name = match (tool, example.style) {
            (Tool::RSpec, _) => format!("{group} {title}"),
            // The number of an `it` is not known, so any will do.
            (_, Style::Described | Style::OneLiner) => format!("test_0000_{title}"),
            // A class has only one method of a name.
            _ => continue,
        };
        let mut matches = match tool {
            Tool::RSpec => of_rspec(file, &name, files),
            Tool::Minitest => of_minitest(group, &name, files),
        };
        matches.retain(|(run, _)| run.is_computed());
        tests.extend(ids(matches, files));
    }
    tests
}
