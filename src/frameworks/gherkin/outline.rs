//! The outline of a feature file. Each `Examples` is a subtest, so that it can have tags of its own.

use std::ops::Range;

use super::dialect::{Dialect, Grammar, Keyword};
use super::kind::Rules;
use super::parser::{Block, Document};
use super::scenarios::{self, Scenario};
use crate::frameworks::commented_out::CommentedOut;
use crate::frameworks::{Case, Cases, Group, Header, Item, ItemKind, Outline};

pub fn outline(text: &str, grammar: Grammar) -> Outline {
    let mut document = Document::read(text, grammar);
    let mut commented_out = commented_out(&document.comments, text, &document.dialect);
    for block in &mut document.blocks {
        give_back_stray_tags(block, &mut commented_out);
    }
    let rules = Rules::of(&document);
    let scenarios = scenarios::of(&document);
    let mut outline = Outline {
        items: scenarios.iter().flat_map(|it| items(it, &rules)).collect(),
        groups: groups(&document.blocks, text),
        headers: document.blocks.iter().flat_map(headers).collect(),
        comments: document.comments,
        strings: document.data,
        ..Outline::default()
    };
    outline.add_commented_out(&commented_out);
    outline
}

/// Makes each tag of `block` that stands above one of the `commented_out` scenarios a part of that.
fn give_back_stray_tags(block: &mut Block, commented_out: &mut [CommentedOut]) {
    for (position, tag) in block.tags.iter().enumerate() {
        let below = commented_out.partition_point(|it| it.span.end <= tag.start);
        let owner = commented_out.get_mut(below);
        if let Some(owner) = owner.filter(|it| it.span.start < block.line.start) {
            owner.span.start = owner.span.start.min(tag.start);
            block.stray_tag_count = position + 1;
        }
    }
}

fn items(scenario: &Scenario, rules: &Rules) -> Vec<Item> {
    let mut items: Vec<Item> = scenario
        .named_examples()
        .map(|(_, name, examples)| {
            let kind = rules.examples(scenario, examples);
            Item {
                name,
                span: examples.start()..examples.end,
                kind,
                cases: numbered(examples.rows.iter().skip(1).map(|_| kind)),
            }
        })
        .collect();
    let last = scenario.examples.last().unwrap_or(scenario.block);
    let whole = Item {
        name: scenario.name.clone(),
        span: scenario.block.start()..last.end,
        kind: rules.scenario(scenario),
        cases: numbered(items.iter().map(|examples| examples.kind)),
    };
    items.insert(0, whole);
    items
}

fn numbered(kinds: impl Iterator<Item = ItemKind>) -> Cases {
    let case = |(number, kind): (usize, ItemKind)| Case {
        name: number.to_string(),
        kind,
    };
    Cases {
        listed: (1..).zip(kinds).map(case).collect(),
        is_complete: true,
        ..Cases::default()
    }
}

/// The file, so that a cover can name it, and then the feature and its rules.
fn groups(blocks: &[Block], text: &str) -> Vec<Group> {
    let group = |first: &Block, end| {
        Group::unnamed(first.start()..end).with_doc(Some(first.start()..first.description_end))
    };
    let Some(feature) = blocks.first() else {
        return Vec::new();
    };
    let mut groups = Vec::new();
    if feature.start() > 0 {
        groups.push(Group::unnamed(0..text.len()));
    }
    groups.push(group(feature, text.len()));
    let rules = blocks.chunk_by(|_, next| next.title.keyword != Keyword::Rule);
    groups.extend((rules.skip(1)).map(|rule| group(&rule[0], rule[rule.len() - 1].end)));
    groups
}

fn headers(block: &Block) -> Vec<Header> {
    // Gherkin allows no tags on a background, and they must not pass for the feature's.
    if block.title.keyword == Keyword::Background {
        return Vec::new();
    }
    let tags = block.tags.iter().map(|line| Header::attribute(line.span()));
    let (name, end) = (block.title.name, block.line.end());
    let is_in_no_name = matches!(block.title.keyword, Keyword::Feature | Keyword::Examples);
    let title = (is_in_no_name && !name.is_empty()).then(|| Header::title(end - name.len()..end));
    tags.chain(title).collect()
}

/// Each comment that holds the title of a scenario or of examples, with steps or rows in those below.
fn commented_out<'a>(
    comments: &[Range<usize>],
    text: &'a str,
    dialect: &Dialect,
) -> Vec<CommentedOut<'a>> {
    let code = |comment: &Range<usize>| {
        let line = text[comment.clone()].strip_prefix('#');
        line.unwrap_or_default().trim_start_matches('#').trim()
    };
    let title = |comment: &Range<usize>| {
        let title = dialect.title(code(comment))?;
        matches!(title.keyword, Keyword::Scenario | Keyword::Outline).then_some(title.name)
    };
    let is_step = |line: &Range<usize>| {
        dialect.is_step(code(line), Grammar::Cucumber) || code(line).starts_with('|')
    };
    let continues = |above: &Range<usize>, below: &Range<usize>| {
        text[above.end..below.start].trim().is_empty() && title(below).is_none()
    };
    let scenario = |lines: &[Range<usize>]| {
        let examples = dialect
            .title(code(&lines[0]))
            .filter(|it| it.keyword == Keyword::Examples);
        let name = title(&lines[0]).or(examples.map(|it| it.name))?;
        let span = lines[0].start..lines.iter().rfind(|it| is_step(it))?.end;
        Some(CommentedOut { name, span })
    };
    comments.chunk_by(continues).filter_map(scenario).collect()
}

#[cfg(test)]
mod tests {
    use super::{Grammar, outline};
    use crate::frameworks::ItemKind;
    use crate::frameworks::testing::describe_outline;

    const AWKWARD: &str = include_str!("fixture.feature.txt");

    fn live(text: &str) -> Vec<String> {
        live_in(text, Grammar::Cucumber)
    }

    fn live_in(text: &str, grammar: Grammar) -> Vec<String> {
        let items = outline(text, grammar).items;
        let live = items.iter().filter(|item| item.kind == ItemKind::Test);
        live.map(|item| item.name.path.join("::")).collect()
    }

    #[test]
    fn awkward_cases() {
        insta::assert_snapshot!(describe_outline("a.feature", AWKWARD));
    }

    #[test]
    fn a_language_is_named_or_told_from_the_feature() {
        let french = "Fonctionnalité: A\n Scénario: b\n  Etant donné qu'il pleut\n";
        assert_eq!(live(&format!("\u{feff}# language: fr\n{french}")), ["b"]);
        assert_eq!(live(french), ["b"]);
        assert!(live(&format!("# language: de\n{french}")).is_empty());
        assert_eq!(live("機能: A\n シナリオ: b\n  前提雨\n"), ["b"]);
    }

    #[test]
    fn no_scenario_of_a_broken_file_counts() {
        let valid = "Feature: A\nScenario: b\n  Given c\n";
        assert_eq!(live(valid), ["b"]);
        for rest in [
            "prose",
            "@tag",
            "\"\"\"",
            "Background:",
            "```\n```\n```\n```",
            "|a|\n|1|2|",
            "Examples:\n|a|\n|1|2|",
        ] {
            assert!(live(&format!("{valid}{rest}\n")).is_empty(), "{rest}");
        }
    }

    #[test]
    fn behave_and_cucumber_differ() {
        let lenient = "Feature: A\nScenario: b\n  Given c\n  and d\n  '''\n  e\n  '''\n";
        assert!(live(lenient).is_empty());
        assert_eq!(live_in(lenient, Grammar::Behave), ["b"]);
        let without_examples = "Feature: A\nScenario Outline: b\n  Given c\n";
        assert_eq!(live(without_examples), ["b"]);
        assert!(live_in(without_examples, Grammar::Behave).is_empty());
    }

    #[test]
    fn a_focus_tag_skips_the_other_scenarios() {
        let text = "Feature: A\nScenario: b\n  * x\n@only\nRule: C\nScenario: d\n  * x\n";
        assert_eq!(live(text), ["C::d"]);
    }

    #[test]
    fn carriage_returns_change_nothing() {
        assert_eq!(live(&AWKWARD.replace('\n', "\r\n")), live(AWKWARD));
    }

    #[test]
    fn a_file_can_be_cut_anywhere() {
        for (cut, _) in AWKWARD.char_indices() {
            let outline = outline(&AWKWARD[..cut], Grammar::Cucumber);
            assert!(outline.items.is_sorted_by_key(|item| item.span.start));
            assert!(outline.comments.is_sorted_by(|a, b| a.end <= b.start));
            assert!(outline.strings.is_sorted_by(|a, b| a.end <= b.start));
        }
    }
}
