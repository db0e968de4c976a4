//! How Maven and Gradle are asked for a test.

use std::sync::Arc;

use super::classes::{self, KnownClass};
use super::hierarchy::Hierarchy;
use crate::files::paths;
use crate::frameworks::runner::Job;
use crate::frameworks::{ItemKind, TestFiles};
use crate::model::TestId;

/// A test's method. No build tool can select one of its cases.
pub struct Selector<'a> {
    pub test: &'a TestId,
    pub class: Arc<KnownClass>,
    /// Its compiled name, with `*` for whatever a build tool cannot be given.
    pub method: String,
}

impl<'a> Selector<'a> {
    /// A whole file has one for each of its live tests.
    pub fn all_of(test: &'a TestId, files: &TestFiles) -> Vec<Self> {
        if !test.name().is_empty() {
            return Self::of_method(test, test, files);
        }
        let Some(file) = files.get(test.owner_name()) else {
            return Vec::new();
        };
        let items = file.outline.items.iter();
        items
            .filter(|item| item.kind == ItemKind::Test)
            .flat_map(|item| Self::of_method(test, &file.id_of(item), files))
            .collect()
    }

    /// The `declared` test of an abstract class has one for each class that inherits it.
    fn of_method(test: &'a TestId, declared: &TestId, files: &TestFiles) -> Vec<Self> {
        let (Some(class), Some(method)) = (
            classes::of_test(declared, files),
            declared.name().path.last(),
        ) else {
            return Vec::new();
        };
        // Maven takes these for separators, and Kotlin allows them in a name.
        let mut pattern = method.replace([',', '+', '#'], "*");
        if class.internal.contains(&**method) {
            pattern += "$*";
        }
        let selector = |class: &Arc<KnownClass>| Self {
            test,
            class: class.clone(),
            method: pattern.clone(),
        };
        if class.is_abstract {
            let all = Hierarchy::of(files);
            all.heirs(&class, Some(method), files)
                .map(selector)
                .collect()
        } else {
            vec![selector(&class)]
        }
    }

    pub fn top_class(&self) -> &str {
        self.class.binary_name.split('$').next().unwrap_or_default()
    }

    /// At most how many bytes it takes on the command line.
    pub fn size(&self) -> usize {
        2 * ("--tests=".len() + self.class.binary_name.len() + self.method.len() + ".[*]".len())
    }
}

pub fn selectors<'a>(job: &'a Job, files: &TestFiles) -> Vec<Selector<'a>> {
    let tests = job.tests.iter();
    tests
        .flat_map(|test| Selector::all_of(test, files))
        .collect()
}

pub fn tests<'a>(selectors: &[Selector<'a>]) -> Vec<&'a TestId> {
    let mut tests: Vec<&TestId> = selectors.iter().map(|selector| selector.test).collect();
    tests.dedup();
    tests
}

/// The patterns for `selectors`, with `separator` between each class and its method.
pub fn patterns(selectors: &[Selector], separator: &str) -> Vec<String> {
    let mut patterns = Vec::new();
    for selector in selectors {
        let pattern = [&selector.class.binary_name, separator, &selector.method].concat();
        // JUnit 4's runners make the case a part of the method's name, as in `method[0]`.
        patterns.extend(
            selector
                .class
                .has_custom_runner
                .then(|| format!("{pattern}[*]")),
        );
        patterns.push(pattern);
    }
    patterns.sort();
    patterns.dedup();
    patterns
}

/// What a batch notes of the module that it ran. The `/` keeps it from being taken for a binary.
pub fn module_label(folder: &str) -> String {
    format!("{folder}/")
}

/// The way from the job's folder to the nearest wrapper script called `name`.
pub fn wrapper(name: &str, job: &Job, files: &TestFiles) -> Option<String> {
    let file_name = match name {
        "mvnw" if cfg!(windows) => "mvnw.cmd",
        "gradlew" if cfg!(windows) => "gradlew.bat",
        _ => name,
    };
    let names = [file_name];
    let folder = files
        .folders_with(&paths::join(&job.cwd, name), &names)
        .next()?;
    Some(format!(
        "./{}",
        job.relative(&paths::join(&folder, file_name))
    ))
}
