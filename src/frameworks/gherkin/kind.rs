//! Whether a scenario runs, and has to pass.

use super::dialect::{Grammar, Keyword};
use super::parser::{Block, Document};
use super::scenarios::Scenario;
use crate::frameworks::{ItemKind, Refusal};

/// Each tag that some runner skips or lets fail, or that by custom is filtered out.
const SKIP_TAGS: [(&str, &str); 8] = [
    ("skip", "it has the tag `@skip`"),
    ("ignore", "it has the tag `@ignore`"),
    ("xfail", "it has the tag `@xfail`"),
    ("fixme", "it has the tag `@fixme`"),
    ("wip", "it has the tag `@wip`"),
    ("disabled", "it has the tag `@disabled`"),
    ("pending", "it has the tag `@pending`"),
    ("manual", "it has the tag `@manual`"),
];
const FOCUS_TAG: &str = "only";
const BROKEN: Refusal = Refusal {
    why: "its file is not valid Gherkin",
    help: "fix the line that the runner names when it loads the file",
};
const NO_STEPS: Refusal = Refusal {
    why: "it has no steps",
    help: "write its steps, or record a [[gap]] until then",
};
const NO_ROWS: Refusal = Refusal {
    why: "it has no row of examples",
    help: "give it a table with a heading and a row",
};

/// What holds for each scenario of one file.
pub struct Rules {
    grammar: Grammar,
    is_broken: bool,
    has_focus: bool,
}

impl Rules {
    pub fn of(document: &Document) -> Self {
        Self {
            grammar: document.grammar,
            is_broken: document.is_broken,
            has_focus: document.blocks.iter().any(|it| has_tag(it, FOCUS_TAG)),
        }
    }

    /// An outline counts if any of its examples do.
    pub fn scenario(&self, scenario: &Scenario) -> ItemKind {
        let mut of_examples = scenario
            .examples
            .iter()
            .map(|it| self.examples(scenario, it));
        if of_examples.clone().any(|kind| kind == ItemKind::Test) {
            return ItemKind::Test;
        }
        of_examples.next().unwrap_or_else(|| {
            // Cucumber runs an outline that has no `Examples` once, and behave never.
            let never_runs =
                scenario.block.title.keyword == Keyword::Outline && self.grammar == Grammar::Behave;
            (self.with_tags(scenario, None)).or(ItemKind::refused_if(never_runs, &NO_ROWS))
        })
    }

    pub fn examples(&self, scenario: &Scenario, examples: &Block) -> ItemKind {
        self.with_tags(scenario, Some(examples))
            .or(ItemKind::refused_if(examples.rows.len() < 2, &NO_ROWS))
    }

    fn with_tags(&self, scenario: &Scenario, examples: Option<&Block>) -> ItemKind {
        let has = |tag| scenario.tagged().chain(examples).any(|it| has_tag(it, tag));
        let skip = SKIP_TAGS.iter().find(|(tag, _)| has(tag));
        ItemKind::refused_if(self.is_broken, &BROKEN)
            .or(skip.map_or(ItemKind::Test, |(_, why)| ItemKind::Skipped(why)))
            .or(ItemKind::skipped_if(
                self.has_focus && !has(FOCUS_TAG),
                "another scenario has the tag `@only`",
            ))
            .or(ItemKind::refused_if(!scenario.block.has_steps, &NO_STEPS))
    }
}

fn has_tag(block: &Block, tag: &str) -> bool {
    let mut tags = block.tags.iter().flat_map(|line| line.text.split('@'));
    tags.any(|own| own.trim().eq_ignore_ascii_case(tag))
}
