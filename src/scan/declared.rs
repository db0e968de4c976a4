//! Looking tests up by name, for the covers that were written out and not seen on a test.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::binding::{Unbound, runnable};
use super::language::{GO, Language, RUST};
use super::outline::{Item, Outline};
use crate::diagnostic::{Code, Diagnostic, Failure, Result, Severity, closest, did_you_mean};
use crate::model::TestId;
use crate::project::{Lines, Source, Tree};

/// A source file with its tests.
pub struct Declared {
    pub source: Source,
    pub language: &'static Language,
    pub outline: Outline,
    by_name: FxHashMap<String, Vec<usize>>,
    lines: OnceLock<Lines>,
}

impl Declared {
    pub fn read(tree: &Tree, path: &str) -> Result<Self> {
        let (source, language) = (tree.read_lossy(path)?, Language::of(path));
        let outline = (language.outline)(path, &source.text);
        let mut by_name = FxHashMap::<String, Vec<usize>>::default();
        for (index, item) in outline.items.iter().enumerate() {
            by_name
                .entry((language.runtime_name)(&item.name))
                .or_default()
                .push(index);
        }
        Ok(Self {
            source,
            language,
            outline,
            by_name,
            lines: OnceLock::new(),
        })
    }

    /// The declared test that `name` is, or is a case of.
    pub fn find(&self, name: &str) -> Option<&Item> {
        let name = (self.language.runtime_name)(name);
        let namesakes = self
            .language
            .lineage(&name)
            .find_map(|name| self.by_name.get(name))?;
        let mut items = namesakes.iter().map(|&index| &self.outline.items[index]);
        // Of namesakes, such as one for each platform, a test that runs stands for all.
        items
            .clone()
            .find(|item| runnable(item).is_ok())
            .or(items.next())
    }

    /// The positions of the items that have exactly this name.
    pub fn namesakes(&self, name: &str) -> &[usize] {
        self.by_name
            .get(&(self.language.runtime_name)(name))
            .map_or(&[], Vec::as_slice)
    }

    pub fn line_of(&self, offset: usize) -> usize {
        self.lines
            .get_or_init(|| Lines::of(&self.source.text))
            .number_at(offset)
    }

    fn check(&self, test: &TestId) -> Result<()> {
        let (path, name) = test.split();
        let has_other_framework =
            self.outline.items.is_empty() && ![&RUST, &GO].contains(&self.language);
        let unbound = match (self.outline.unbalanced, self.find(name)) {
            (Some(at), _) => Unbound::Unbalanced(at),
            (_, Some(item)) if item.name.is_empty() && !self.mentions(name) => {
                return unknown(
                    format!("`{path}` does not mention `{name}`"),
                    "fix the name, or name the file alone",
                )
                .fail();
            }
            (_, Some(item)) => {
                return runnable(item)
                    .map(drop)
                    .map_err(|unbound| self.refuse(&unbound));
            }
            (_, None) if name.is_empty() && has_other_framework => return Ok(()),
            (_, None) => {
                let names = || self.outline.items.iter().map(|item| item.name.as_str());
                let nearest = self
                    .language
                    .lineage(name)
                    .find_map(|name| closest(name, names()));
                let help = match names().next() {
                    Some(_) => did_you_mean(nearest.unwrap_or(name), names()),
                    None => "the file has no tests; fix the path, or remove the cover".into(),
                };
                let declared = name
                    .split_once('/')
                    .filter(|_| self.language == &GO)
                    .map_or(name, |(function, _)| function);
                return unknown(format!("`{path}` has no test `{declared}`"), help)
                    .focus(declared)
                    .fail();
            }
        };
        Err(self.refuse(&unbound))
    }

    /// All that can be checked of a name in a language whose tests are not known.
    fn mentions(&self, name: &str) -> bool {
        name.split([':', '.', '/', '#', '>'])
            .next_back()
            .is_none_or(|last| self.source.text.contains(last.trim()))
    }

    fn refuse(&self, unbound: &Unbound) -> Failure {
        unbound
            .explain("this", &self.source.text)
            .with_severity(Severity::Error)
            .into()
    }
}

/// What is wrong with each of `tests` that its file does not declare, or always skips.
pub fn faults<'a>(
    tree: &Tree,
    tests: impl Iterator<Item = &'a TestId>,
) -> FxHashMap<TestId, Diagnostic> {
    let mut by_file = FxHashMap::<&str, BTreeSet<&TestId>>::default();
    for test in tests {
        by_file.entry(test.source()).or_default().insert(test);
    }
    let check_file = |(path, tests): (&str, BTreeSet<&TestId>)| -> Vec<(TestId, Diagnostic)> {
        let declared = match tree.exists(path) {
            true => Declared::read(tree, path),
            false => {
                let nearest = closest(path, tree.files().iter().map(|file| &**file));
                let help = nearest.map_or(
                    "write `PATH::NAME`, with the path from the project root".into(),
                    |file| format!("did you mean `{file}`?"),
                );
                unknown(format!("there is no file or runner `{path}`"), help)
                    .focus(path)
                    .fail()
            }
        };
        let fault = |test: &TestId| match &declared {
            Ok(declared) => declared.check(test).err()?.0.pop(),
            Err(failure) => failure.0.first().cloned(),
        };
        tests
            .into_iter()
            .filter_map(|test| Some((test.clone(), fault(test)?)))
            .collect()
    };
    by_file.into_par_iter().flat_map_iter(check_file).collect()
}

fn unknown(message: String, help: impl Into<String>) -> Diagnostic {
    Diagnostic::error(Code::UnknownTest, message, help)
}
