//! Judges the tests of a Rust file: whether Cargo builds and runs each, and which cases it has.

use super::attributes::{Attributes, Expansion};
use super::builds::Builds;
use super::cfg::Cfg;
use super::contents::{Contents, Function};
use super::features::Features;
use super::lexer::{lex, too_deep};
use crate::frameworks::{Case, Cases, Item, ItemKind, Outline, TestFiles};
use crate::model::TestName;

pub fn outline(path: &str, text: &str, files: &TestFiles) -> Outline {
    let (mut groups, mut headers) = (Vec::new(), Vec::new());
    let mut deep_bracket = None;
    let outline = Outline::new(lex(text), |tokens, items| {
        let contents = Contents::read(tokens);
        let mut spans = contents.tests.iter().map(|test| &test.span);
        deep_bracket = spans.find_map(|span| Some(span.start + too_deep(&text[span.clone()])?));
        if deep_bracket.is_some() {
            return;
        }
        (groups, headers) = (contents.groups, contents.headers);
        // Finding the file's targets reads other files, which a file with no test can do without.
        if contents.tests.is_empty() && contents.main.is_none() {
            return;
        }
        let runs_all = |builds: &Builds| {
            let mut kinds = contents
                .tests
                .iter()
                .map(|it| builds.kind_of_test(&it.built_if));
            contents.main.is_none() && kinds.all(|kind| kind == ItemKind::Test)
        };
        let plain = Builds::plain(path, files).filter(runs_all);
        let builds = plain.unwrap_or_else(|| Builds::of(path, files));
        items.extend(contents.tests.into_iter().map(|test| item(test, &builds)));
        if let Some(main) = contents.main.filter(|_| builds.is_test_program()) {
            let position = items.partition_point(|item| item.span.start < main.span.start);
            items.insert(position, program(main, &builds));
        }
    });
    Outline {
        groups,
        headers,
        unbalanced: outline.unbalanced.or(deep_bracket),
        ..outline
    }
}

fn item(test: Function, builds: &Builds) -> Item {
    let features = builds.features();
    let kind = builds
        .kind_of_test(&test.built_if)
        .or(skipped_by_attributes(&test.attributes, features))
        .or(placeholder(&test));
    Item {
        kind,
        cases: cases(&test.attributes, features),
        name: test.name,
        span: test.span,
    }
}

/// With `harness = false` the whole file is the test, and so it has no name.
fn program(main: Function, builds: &Builds) -> Item {
    Item {
        name: TestName::default(),
        kind: builds
            .kind_of_program(&main.built_if)
            .or(placeholder(&main)),
        span: main.span,
        cases: Cases::default(),
    }
}

fn placeholder(function: &Function) -> ItemKind {
    if function.is_placeholder {
        ItemKind::PLACEHOLDER
    } else {
        ItemKind::Test
    }
}

fn skipped_by_attributes(attributes: &Attributes, features: &Features) -> ItemKind {
    let mut cases = attributes.cases.iter();
    let has_no_live_case = !attributes.cases.is_empty()
        && cases.all(|case| case.ignored_if.value_in(features) == Some(true));
    skipped_if_ignored(&attributes.ignored_if, features).or(ItemKind::skipped_if(
        has_no_live_case,
        "each of its cases is ignored",
    ))
}

/// A test that only some builds ignore still runs in the others.
fn skipped_if_ignored(ignored_if: &Cfg, features: &Features) -> ItemKind {
    ItemKind::skipped_if(
        ignored_if.value_in(features) == Some(true),
        "it has `#[ignore]`",
    )
}

fn cases(attributes: &Attributes, features: &Features) -> Cases {
    let listed = match attributes.expansion {
        Expansion::Rstest => rstest_cases(attributes, features),
        _ => Vec::new(),
    };
    Cases {
        is_complete: attributes.expansion == Expansion::Single || !listed.is_empty(),
        listed,
        ..Cases::of_rows(attributes.row_count)
    }
}

/// rstest numbers its cases from 1, and pads the numbers to one width.
fn rstest_cases(attributes: &Attributes, features: &Features) -> Vec<Case> {
    let width = attributes.cases.len().to_string().len();
    let numbered = (1_usize..).zip(&attributes.cases);
    numbered
        .map(|(number, case)| Case {
            name: match case.description {
                Some(description) => format!("case_{number:0width$}_{description}"),
                None => format!("case_{number:0width$}"),
            },
            kind: skipped_if_ignored(&case.ignored_if, features),
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use crate::frameworks::testing::describe_outline;

    #[test]
    fn fixture() {
        let text = include_str!("fixture.rs.txt");
        insta::assert_snapshot!(describe_outline("src/lib.rs", text));
    }

    #[test]
    fn a_file_with_an_unclosed_module_has_no_tests() {
        assert_eq!(
            describe_outline("src/lib.rs", "#[test] fn a() {}\nmod b {\n// c\n"),
            "unbalanced at line 2\ncomments start on lines [3]\n"
        );
    }
}
