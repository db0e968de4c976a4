//! Finds the tests of a file, and which of them have to pass.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::commands::{
    closing_brace, function_opened_at, helper_loaded_at, is_always_defined, sure_commands,
};
use super::header::{COMPUTED, focused_tests, reported_name};
use super::lexer::{Lexer, Token, Unclosed};
use crate::files::paths;
use crate::frameworks::script::Code;
use crate::frameworks::{Cases, Item, ItemKind, Outline, Refusal, TestFiles};
use crate::model::TestName;

const DYNAMIC_TEST: &str = "bats_test_function";
const HOOKS: [&str; 2] = ["setup_file", "setup"];
const DUPLICATE: Refusal = Refusal {
    why: "bats runs no test of a file in which two have one name",
    help: "give each test of the file a name of its own",
};

pub fn outline(path: &str, text: &str, files: &TestFiles) -> Outline {
    let load = |name: &str| loaded_skips(&paths::join(paths::folder(path), name), files);
    let mut lexer = Lexer::new(text);
    let script = lexer
        .commands()
        .and_then(|tokens| Script::read(&tokens, &load));
    Outline {
        unbalanced: script.as_ref().err().map(|unclosed| unclosed.0),
        items: script
            .map(|script| script.items(text, &lexer.comments))
            .unwrap_or_default(),
        comments: lexer.comments,
        ..Outline::default()
    }
}

/// What the helper that `load` finds at `path` skips. The helpers that it loads in turn are not read.
fn loaded_skips(path: &str, files: &TestFiles) -> Arc<Skips> {
    files.cached(path, || {
        let source = files
            .source(&format!("{path}.bash"))
            .or_else(|| files.source(path));
        let read = |text: &str| {
            let tokens = Lexer::new(text).commands().ok()?;
            Some(Script::read(&tokens, &|_| Arc::default()).ok()?.skips)
        };
        source
            .and_then(|source| read(&source.text))
            .unwrap_or_default()
    })
}

/// The commands that are sure to run in each part of a file, which show what always skips.
#[derive(Default)]
struct Skips {
    /// The code outside the functions.
    top_level: Vec<String>,
    /// Of two functions with one name, the later counts.
    functions: FxHashMap<String, Vec<String>>,
}

impl Skips {
    fn load(&mut self, helper: &Self) {
        self.top_level.extend_from_slice(&helper.top_level);
        self.functions.extend(helper.functions.clone());
    }

    /// Whether one of `commands` is `skip`, or a function that always comes to one.
    fn is_among(&self, commands: &[String]) -> bool {
        let (mut waiting, mut seen) = (Vec::from_iter(commands), FxHashSet::default());
        while let Some(command) = waiting.pop() {
            if command == "skip" {
                return true;
            }
            if seen.insert(command) {
                waiting.extend(self.functions.get(command).into_iter().flatten());
            }
        }
        false
    }

    /// What it makes of every test.
    fn kind(&self) -> ItemKind {
        let of_hook =
            |hook: &str, why| ItemKind::skipped_if(self.is_among(&[hook.to_owned()]), why);
        ItemKind::skipped_if(self.is_among(&self.top_level), "its file calls `skip`")
            .or(of_hook("setup_file", "`setup_file` calls `skip`"))
            .or(of_hook("setup", "`setup` calls `skip`"))
    }
}

struct Test<'a> {
    written_name: &'a str,
    span: Range<usize>,
    /// Between its braces.
    body: Range<usize>,
    sure_commands: Vec<String>,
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
    skips: Skips,
    /// The first word that declares a test as the file runs.
    dynamic_test: Option<Range<usize>>,
}

impl<'a> Script<'a> {
    fn read(tokens: &[Token<'a>], load: &dyn Fn(&str) -> Arc<Skips>) -> Result<Self, Unclosed> {
        let (mut script, mut outside) = (Self::default(), Vec::new());
        let mut at = 0;
        while let Some(&token) = tokens.get(at) {
            let function = function_opened_at(tokens, at);
            if token.test.is_none() && function.is_none() {
                if let Some(helper) = helper_loaded_at(tokens, at) {
                    script.skips.load(&load(helper));
                }
                outside.push(token);
                at += 1;
                continue;
            }
            let close = closing_brace(tokens, at).ok_or(Unclosed(token.start))?;
            let commands = sure_commands(&tokens[at + 1..close]);
            if let Some(name) = function {
                let is_sure = HOOKS.contains(&name) || is_always_defined(tokens, at, name);
                let known = if is_sure {
                    commands.clone()
                } else {
                    Vec::new()
                };
                script.skips.functions.insert(name.to_owned(), known);
            }
            script.tests.extend(token.test.map(|written_name| Test {
                written_name,
                span: token.start..tokens[close].start + 1,
                body: token.end..tokens[close].start,
                sure_commands: commands,
            }));
            at = close + 1;
        }
        let dynamic_test = tokens.iter().find(|token| token.text == DYNAMIC_TEST);
        script.dynamic_test = dynamic_test.map(|token| token.start..token.end);
        script.skips.top_level.extend(sure_commands(&outside));
        Ok(script)
    }

    fn items(&self, text: &str, comments: &[Range<usize>]) -> Vec<Item> {
        let focused = focused_tests(text);
        let kind_of_all = self.kind_of_all();
        let item = |test: &Test| {
            let is_left_out =
                !focused.is_empty() && focused.binary_search(&test.span.start).is_err();
            let (name, naming) = name_of(test);
            Item {
                name: TestName::default().child(&name),
                span: test.span.clone(),
                cases: Cases::default(),
                kind: ItemKind::skipped_if(
                    self.skips.is_among(&test.sure_commands),
                    "it calls `skip`",
                )
                .or(kind_of_all)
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

    /// What holds for every test of the file.
    fn kind_of_all(&self) -> ItemKind {
        let mut names = FxHashSet::default();
        let has_duplicate = !self
            .tests
            .iter()
            .all(|test| names.insert(test.written_name));
        ItemKind::refused_if(has_duplicate, &DUPLICATE).or(self.skips.kind())
    }
}

/// The name of a test, and whether bats can run it by that name.
fn name_of(test: &Test) -> (String, ItemKind) {
    match reported_name(test.written_name) {
        Ok(name) => (name, ItemKind::Test),
        // The quotes keep it apart from a test that is reported so, and from the file, whose name is empty.
        Err(refusal) => (
            format!("\"{}\"", test.written_name),
            ItemKind::Refused(refusal),
        ),
    }
}

#[cfg(test)]
mod tests {
    use crate::frameworks::Outline;
    use crate::frameworks::testing::{describe_outline, project};

    const AWKWARD: &str = include_str!("fixture.bats.txt");

    fn outline(text: &str) -> Outline {
        let (_folder, files) = project(&[("test/off.bash", "setup() { skip; }")]);
        super::outline("test/a.bats", text, &files)
    }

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
        assert_eq!(kind_with("load 'off'"), "Skipped");
        assert_eq!(kind_with("load off\nsetup() { :; }"), "Test");
        assert_eq!(kind_with("if x; then\n  load off\nfi"), "Test");
        assert_eq!(kind_with("x ||\nload off"), "Test");
    }

    #[test]
    fn a_name_that_is_declared_twice_stops_the_whole_file() {
        let text = "@test a { :; }\n@test \"b\" { :; }\n@test 'b' { :; }\n";
        assert_eq!(kinds(text), ["Refused"; 3]);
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
