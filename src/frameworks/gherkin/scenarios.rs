//! The scenarios of a file, each with what it lies in and the name that it has here.

use rustc_hash::{FxHashMap, FxHashSet};

use super::dialect::Keyword;
use super::parser::{Block, Document};
use crate::model::TestName;

pub struct Scenario<'a> {
    /// No other scenario of the file has it.
    pub name: TestName,
    pub feature: &'a Block<'a>,
    pub rule: Option<&'a Block<'a>>,
    pub block: &'a Block<'a>,
    pub examples: &'a [Block<'a>],
}

impl<'a> Scenario<'a> {
    /// The blocks whose tags it has.
    pub fn tagged(&self) -> impl Iterator<Item = &'a Block<'a>> + use<'a> {
        [Some(self.feature), self.rule, Some(self.block)]
            .into_iter()
            .flatten()
    }

    /// Each `Examples`, with its name as a case of the scenario. They are counted from 1.
    pub fn named_examples(&self) -> impl Iterator<Item = (usize, TestName, &'a Block<'a>)> {
        let numbered = (1_usize..).zip(self.examples);
        numbered.map(|(number, block)| (number, self.name.with_case(&number.to_string()), block))
    }
}

pub fn of<'a>(document: &'a Document<'a>) -> Vec<Scenario<'a>> {
    let Some(feature) = document.blocks.first() else {
        return Vec::new();
    };
    let (mut scenarios, mut rule, mut names) = (Vec::new(), None, Names::default());
    let is_examples = |next: &Block| next.title.keyword == Keyword::Examples;
    for blocks in document.blocks.chunk_by(|_, next| is_examples(next)) {
        let block = &blocks[0];
        if block.title.keyword == Keyword::Rule {
            rule = Some(block);
        } else if block.is_scenario() {
            scenarios.push(Scenario {
                name: names.next(rule, block),
                feature,
                rule,
                block,
                examples: &blocks[1..],
            });
        }
    }
    scenarios
}

/// Gherkin lets scenarios share a name or have none, and a result of one must not count for another.
#[derive(Default)]
struct Names {
    taken: FxHashSet<TestName>,
    /// The last number that each name was given.
    counts: FxHashMap<TestName, usize>,
}

impl Names {
    fn next(&mut self, rule: Option<&Block>, scenario: &Block) -> TestName {
        let mut group = TestName::default();
        if let Some(rule) = rule.filter(|rule| !rule.title.name.is_empty()) {
            group = group.child(rule.title.name);
        }
        let written = name_or_keyword(scenario);
        let mut name = group.child(written);
        let count = self.counts.entry(name.clone()).or_insert(1);
        while !self.taken.insert(name.clone()) {
            *count += 1;
            name = group.child(&format!("{written} ({count})"));
        }
        name
    }
}

pub fn name_or_keyword<'a>(block: &Block<'a>) -> &'a str {
    match block.title.name {
        "" => block.title.written_keyword,
        name => name,
    }
}
