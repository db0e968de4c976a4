//! What a runner runs, and reports on: a plain scenario, or one row of an outline. Cucumber calls
//! each a pickle.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::NOTATION;
use super::dialect::Grammar;
use super::parser::{Block, Document, Line, cells};
use super::scenarios::{self, Scenario, name_or_keyword};
use crate::frameworks::TestFiles;
use crate::model::{Owner, TestId, TestName};

/// The number of an `Examples` in its outline, and that of a row in it.
pub type Position = (usize, usize);

pub struct Pickle {
    pub test: TestId,
    pub scenario: TestId,
    /// The scenario's name as it is written.
    pub written_name: Arc<str>,
    /// That name with the row's values in it.
    pub name: String,
    pub line: usize,
    pub position: Option<Position>,
    pub values: Vec<String>,
}

#[derive(Default)]
pub struct Pickles {
    pub feature: String,
    pub all: Vec<Pickle>,
    /// Positions in `all`.
    by_name: FxHashMap<String, Vec<usize>>,
    by_long_name: FxHashMap<(String, Option<Position>), Vec<usize>>,
    by_scenario: FxHashMap<Vec<Arc<str>>, Vec<usize>>,
}

impl Pickles {
    pub fn of(path: &str, files: &TestFiles) -> Arc<Self> {
        files.cached(path, || {
            let mut pickles = Self::default();
            let source = files.source(path);
            let text = source.as_ref().map_or("", |source| &source.text);
            let document = Document::read(text, Grammar::of(path, files));
            for scenario in scenarios::of(&document) {
                pickles.add_scenario(&scenario, &Owner::File(path.into()));
            }
            pickles
        })
    }

    pub fn named(&self, name: &str) -> Vec<&Pickle> {
        self.at(self.by_name.get(name))
    }

    /// A long name joins those of the rule, the scenario and the examples with ` - `.
    pub fn with_long_name(&self, name: &str, position: Option<Position>) -> Vec<&Pickle> {
        self.at(self.by_long_name.get(&(name.to_owned(), position)))
    }

    /// Those of the scenario that `test` is, or is a case of.
    pub fn of_scenario(&self, test: &TestId) -> Vec<&Pickle> {
        self.at(self.by_scenario.get(&test.name().path))
    }

    pub fn inside(&self, test: &TestId) -> Vec<&Pickle> {
        let mut pickles = self.of_scenario(test);
        pickles.retain(|pickle| test.contains(&pickle.test));
        pickles
    }

    fn at(&self, positions: Option<&Vec<usize>>) -> Vec<&Pickle> {
        let positions = positions.into_iter().flatten();
        positions.map(|&at| &self.all[at]).collect()
    }

    fn add_scenario(&mut self, scenario: &Scenario, owner: &Owner) {
        scenario.feature.title.name.clone_into(&mut self.feature);
        let id = |name: &TestName| TestId::new(owner.clone(), name.clone(), &NOTATION.spell(name));
        let written_name = scenario.block.title.name;
        let plain = || Pickle {
            test: id(&scenario.name),
            scenario: id(&scenario.name),
            written_name: written_name.into(),
            name: written_name.to_owned(),
            line: scenario.block.line.number,
            position: None,
            values: Vec::new(),
        };
        if scenario.examples.is_empty() {
            self.add(plain(), long_names(scenario, None));
        }
        for (number, name, examples) in scenario.named_examples() {
            let Some((heading, rows)) = examples.rows.split_first() else {
                continue;
            };
            for (row_number, row) in (1_usize..).zip(rows) {
                let values = cells(row.text);
                let pickle = Pickle {
                    test: id(&name.with_case(&row_number.to_string())),
                    name: filled(written_name, heading, &values),
                    line: row.number,
                    position: Some((number, row_number)),
                    values,
                    ..plain()
                };
                self.add(pickle, long_names(scenario, Some(examples)));
            }
        }
    }

    fn add(&mut self, pickle: Pickle, long_names: [String; 2]) {
        let at = self.all.len();
        for name in long_names {
            let key = (name, pickle.position);
            self.by_long_name.entry(key).or_default().push(at);
        }
        let (name, scenario) = (pickle.name.trim(), pickle.scenario.name().path.clone());
        self.by_name.entry(name.to_owned()).or_default().push(at);
        self.by_scenario.entry(scenario).or_default().push(at);
        self.all.push(pickle);
    }
}

/// Cucumber's own formatter leaves out a part that has no name, and its JUnit engine gives the keyword.
fn long_names(scenario: &Scenario, examples: Option<&Block>) -> [String; 2] {
    let blocks = [scenario.rule, Some(scenario.block), examples];
    let blocks = blocks.iter().flatten();
    let names = blocks.clone().map(|block| block.title.name);
    let named: Vec<&str> = names.filter(|name| !name.is_empty()).collect();
    let all: Vec<&str> = blocks.map(|block| name_or_keyword(block)).collect();
    [named.join(" - "), all.join(" - ")]
}

/// `name` with the value of each column in place of its `<heading>`.
fn filled(name: &str, heading: &Line, values: &[String]) -> String {
    // A value that holds the next column's placeholder could double the name again and again.
    const LONGEST_NAME: usize = 10_000;
    let mut name = name.to_owned();
    for (column, value) in cells(heading.text).iter().zip(values) {
        if name.len() < LONGEST_NAME {
            name = name.replace(&format!("<{column}>"), value);
        }
    }
    name
}
