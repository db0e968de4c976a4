//! Finds the tests of a file, and which of them have to pass.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::commands::{always_skips, closing_brace, function_opened_at};
use super::header::{COMPUTED, focused_tests, reported_name};
use super::lexer::{Lexer, Token, Unclosed};
use crate::frameworks::script::Code;
use crate::frameworks::{Cases, Item, ItemKind, Outline, Refusal};
use crate::model::TestName;

const DYNAMIC_TEST: &str = "bats_test_function";
const DUPLICATE: Refusal = Refusal {
    why: "bats refuses two tests of one name in a file",
    help: "rename one of them",
};

pub fn outline(text: &str) -> Outline {
    let mut lexer = Lexer::new(text);
    let script = lexer.commands().and_then(|tokens| Script::read(&tokens));
    Outline {
        unbalanced: script.as_ref().err().map(|unclosed| unclosed.0),
        items: script
            .map(|script| script.items(text, &lexer.comments))
            .unwrap_or_default(),
        comments: lexer.comments,
        groups: Vec::new(),
    }
}

struct Test<'a> {
    written_name: &'a str,
    span: Range<usize>,
    /// Between its braces.
    body: Range<usize>,
    skips: bool,
}

impl Test<'_> {
    fn kind_of_body(&self, text: &str, comments: &[Range<usize>]) -> ItemKind {
        if Code::new(text, self.body.clone(), comments).is_placeholder() {
            ItemKind::PLACEHOLDER
        } else {
            ItemKind::Test
        }
    }
}

/// What a file declares outside any function.
#[derive(Default)]
struct Script<'a> {
    tests: Vec<Test<'a>>,
    /// Whether each function always skips. Of two with one name, the later counts.
    function_skips: FxHashMap<&'a str, bool>,
    /// Whether the code outside the functions does.
    skips: bool,
    /// The first word that declares a test as the file runs.
    dynamic_test: Option<Range<usize>>,
}

impl<'a> Script<'a> {
    fn read(tokens: &[Token<'a>]) -> Result<Self, Unclosed> {
        let (mut script, mut outside) = (Self::default(), Vec::new());
        let mut at = 0;
        while let Some(&token) = tokens.get(at) {
            let function = function_opened_at(tokens, at);
            if token.test.is_none() && function.is_none() {
                outside.push(token);
                at += 1;
                continue;
            }
            let close = closing_brace(tokens, at).ok_or(Unclosed(token.start))?;
            let skips = always_skips(&tokens[at + 1..close]);
            script.function_skips.extend(function.zip(Some(skips)));
            script.tests.extend(token.test.map(|written_name| Test {
                written_name,
                span: token.start..tokens[close].start + 1,
                body: token.end..tokens[close].start,
                skips,
            }));
            at = close + 1;
        }
        let dynamic_test = tokens.iter().find(|token| token.text == DYNAMIC_TEST);
        script.dynamic_test = dynamic_test.map(|token| token.start..token.end);
        script.skips = always_skips(&outside);
        Ok(script)
    }

    fn items(&self, text: &str, comments: &[Range<usize>]) -> Vec<Item> {
        let focused = focused_tests(text);
        let mut counts = FxHashMap::<&str, usize>::default();
        for test in &self.tests {
            *counts.entry(test.written_name).or_default() += 1;
        }
        let item = |test: &Test| {
            let is_left_out =
                !focused.is_empty() && focused.binary_search(&test.span.start).is_err();
            let (name, naming) = name_of(test, counts[test.written_name]);
            Item {
                name: TestName::default().child(&name),
                span: test.span.clone(),
                cases: Cases::default(),
                kind: ItemKind::skipped_if(test.skips, "it calls `skip`")
                    .or(self.kind_of_all())
                    .or(ItemKind::skipped_if(
                        is_left_out,
                        "another test has the tag `bats:focus`",
                    ))
                    .or(test.kind_of_body(text, comments))
                    .or(naming),
            }
        };
        let mut items: Vec<Item> = self.tests.iter().map(item).collect();
        items.extend(self.dynamic_item());
        items.sort_by_key(|item| item.span.start);
        items
    }

    /// Stands for all the tests that the file declares as it runs.
    fn dynamic_item(&self) -> Option<Item> {
        Some(Item {
            span: self.dynamic_test.clone()?,
            name: TestName::default().child(DYNAMIC_TEST),
            cases: Cases::default(),
            kind: self.kind_of_all().or(ItemKind::Refused(&COMPUTED)),
        })
    }

    /// What the code that runs before every test makes of them.
    fn kind_of_all(&self) -> ItemKind {
        let skips = |function: &str| self.function_skips.get(function) == Some(&true);
        ItemKind::skipped_if(self.skips, "its file calls `skip`")
            .or(ItemKind::skipped_if(
                skips("setup_file"),
                "`setup_file` calls `skip`",
            ))
            .or(ItemKind::skipped_if(skips("setup"), "`setup` calls `skip`"))
    }
}

/// The name of a test that its file declares `count` times, and whether bats can run it by that name.
fn name_of(test: &Test, count: usize) -> (String, ItemKind) {
    match reported_name(test.written_name) {
        Ok(name) => (name, ItemKind::refused_if(count > 1, &DUPLICATE)),
        // The quotes keep it apart from a test that is reported so, and from the file, whose name is empty.
        Err(refusal) => (
            format!("\"{}\"", test.written_name),
            ItemKind::Refused(refusal),
        ),
    }
}

#[cfg(test)]
mod tests {
    use super::outline;
    use crate::frameworks::testing::describe_outline;

    const AWKWARD: &str = include_str!("fixture.bats.txt");

    /// The kind of each test of `text`, in one word.
    fn kinds(text: &str) -> Vec<String> {
        let items = outline(text).items;
        let kinds = items.iter().map(|item| format!("{:?}", item.kind));
        kinds
            .map(|kind| kind.chars().take_while(|&c| c != '(').collect())
            .collect()
    }

    #[test]
    fn awkward_cases() {
        insta::assert_snapshot!(describe_outline("a.bats", AWKWARD));
    }

    #[test]
    fn a_skip_that_runs_before_every_test_skips_them_all() {
        let kind_with = |code: &str| kinds(&format!("@test a {{ :; }}\n{code}\n")).concat();
        assert_eq!(kind_with("setup() { skip; }"), "Skipped");
        assert_eq!(kind_with("function setup_file\n{\n skip\n}"), "Skipped");
        assert_eq!(kind_with("helper() { return; }\nskip"), "Skipped");
        assert_eq!(kind_with("setup() { [ -e x ] || skip; }"), "Test");
        assert_eq!(kind_with("setup() { skip; }\nsetup() { :; }"), "Test");
        assert_eq!(kind_with("teardown() { skip; }"), "Test");
    }

    #[test]
    fn a_focus_tag_skips_the_tests_that_lack_it() {
        let text = "@test a { :; }\n# bats test_tags=x, bats:focus\n  @test b { :; }\n@test c { :; }\n\
                    # bats file_tags=bats:focus\n@test d { :; }\n# bats file_tags=\n@test e { :; }\n";
        assert_eq!(
            kinds(text),
            ["Skipped", "Test", "Skipped", "Test", "Skipped"]
        );
    }

    #[test]
    fn carriage_returns_change_nothing() {
        assert_eq!(kinds(&AWKWARD.replace('\n', "\r\n")), kinds(AWKWARD));
    }

    #[test]
    fn what_is_never_closed_leaves_no_tests() {
        for rest in ["@test b {", "echo 'b", "echo $(b", &"$(".repeat(100_000)] {
            let outline = outline(&format!("@test a {{ :; }}\n{rest}"));
            assert!(outline.unbalanced.is_some() && outline.items.is_empty());
        }
    }

    #[test]
    fn a_file_can_be_cut_anywhere() {
        for (cut, _) in AWKWARD.char_indices() {
            for text in [&AWKWARD[..cut], &AWKWARD[cut..]] {
                let items = outline(text).items;
                assert!(items.iter().all(|it| text[it.span.clone()].ends_with('}')));
            }
        }
    }
}
