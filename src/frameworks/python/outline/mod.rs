//! Finds the functions and methods that pytest and unittest collect from a file.

mod classes;
mod marks;
mod skips;
mod syntax;

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::diagnostic::limits;
use crate::files::paths;
use crate::frameworks::tokens::Tokens;
use crate::frameworks::{Cases, Item, ItemKind, Outline};
use crate::model::TestName;
use classes::Classes;
use marks::Marks;
use syntax::{Block, Statement, blocks};

const ALWAYS_SKIPPED: ItemKind = ItemKind::Skipped("it is always skipped");
const EXPECTED_TO_FAIL: ItemKind = ItemKind::Skipped("it is expected to fail");

pub fn outline(path: &str, text: &str) -> Outline {
    Outline::new(syntax::lex(text), |tokens, items| {
        find_tests(path, tokens, items)
    })
}

fn find_tests(path: &str, tokens: &Tokens, items: &mut Vec<Item>) {
    let module = Scope {
        name: TestName::default(),
        kind: ItemKind::unreachable_if(
            !is_test_file(path),
            "its file is not named like a test file",
        ),
        depth: 0,
    };
    let mut walker = Walker {
        tokens,
        items,
        marks: Marks::new(tokens),
        classes: Classes::new(tokens),
    };
    walker.walk(&syntax::statements(tokens), module);
}

/// This accepts more than pytest does by default, since a project can configure other names.
fn is_test_file(path: &str) -> bool {
    let stem = paths::stem(path);
    let is_in_test_folder = path
        .split('/')
        .any(|part| matches!(part, "test" | "tests" | "testing"));
    stem.starts_with("test")
        || stem.ends_with("_test")
        || stem.ends_with("_tests")
        || (is_in_test_folder && stem != "conftest")
}

/// What is around the statements that are being walked.
struct Scope {
    /// The enclosing classes.
    name: TestName,
    /// What every test in it inherits.
    kind: ItemKind,
    depth: usize,
}

impl Scope {
    fn nested(&self, name: TestName, kind: ItemKind) -> Self {
        Self {
            name,
            kind: self.kind.or(kind),
            depth: self.depth + 1,
        }
    }
}

/// The decorators above a definition.
#[derive(Clone, Copy)]
struct Decorators {
    /// The index of the first `@`, or of the definition itself if it has no decorators.
    start: usize,
    kind: ItemKind,
}

struct Walker<'a> {
    tokens: &'a Tokens<'a>,
    items: &'a mut Vec<Item>,
    marks: Marks<'a>,
    classes: Classes<'a>,
}

impl Walker<'_> {
    fn walk(&mut self, statements: &[Statement], mut scope: Scope) {
        if scope.depth >= limits::NESTING {
            return;
        }
        let tokens = self.tokens;
        for block in blocks(statements) {
            scope.kind = scope.kind.or(self.effect_on_scope(block.head));
        }
        let mut pending_decorators = None;
        // The items that each function or class has added.
        let mut definitions = FxHashMap::<&str, Range<usize>>::default();
        for block in blocks(statements) {
            let keyword = block.head.keyword(tokens);
            let mut decorators = pending_decorators.take().unwrap_or(Decorators {
                start: block.head.start(),
                kind: ItemKind::Test,
            });
            match tokens.at(keyword) {
                "@" => {
                    decorators.kind = decorators.kind.or(self.marks.kind_at(keyword + 1));
                    pending_decorators = Some(decorators);
                }
                "def" | "class" => {
                    let added = self.define(block, decorators, &scope);
                    if let Some(earlier) = definitions.insert(tokens.at(keyword + 1), added) {
                        self.mark_shadowed(earlier);
                    }
                }
                "if" if is_always_false(tokens, keyword + 1) => {
                    self.walk(block.body, scope.nested(scope.name.clone(), ALWAYS_SKIPPED));
                }
                "if" | "elif" | "else" | "try" | "except" | "with" => {
                    self.walk(block.body, scope.nested(scope.name.clone(), ItemKind::Test));
                }
                _ => self.marks.note_aliases(block.head),
            }
        }
    }

    /// What a statement of a module or a class does to all of its tests, wherever it stands.
    fn effect_on_scope(&self, statement: &Statement) -> ItemKind {
        let start = statement.start();
        if self.tokens.reads(start, &["pytestmark", "="]) {
            let value = start + 2;
            self.marks.kind_of_one_or_list(value)
        } else if self.tokens.reads(start, &["__test__", "=", "False"]) {
            ItemKind::Unreachable("`__test__` is false")
        } else {
            skips::statement_kind(self.tokens, start)
        }
    }

    /// Adds the tests of a `def` or a `class`, and returns their indices.
    fn define(&mut self, block: Block, decorators: Decorators, scope: &Scope) -> Range<usize> {
        let tokens = self.tokens;
        let first_item = self.items.len();
        let keyword = block.head.keyword(tokens);
        let name = tokens.at(keyword + 1);
        if tokens.at(keyword) == "class" {
            let kind = decorators
                .kind
                .or(self.classes.define(keyword + 1, block.body));
            self.walk(block.body, scope.nested(scope.name.child(name), kind));
        } else if name.starts_with("test") {
            let body_kind = skips::function_kind(tokens, block);
            self.items.push(Item {
                name: scope.name.child(name),
                span: tokens.start(decorators.start)..block.end_offset(tokens),
                kind: scope.kind.or(decorators.kind).or(body_kind),
                cases: Cases::default(),
            });
        }
        first_item..self.items.len()
    }

    fn mark_shadowed(&mut self, items: Range<usize>) {
        for item in &mut self.items[items] {
            item.kind = ItemKind::Unreachable("a later definition has the same name");
        }
    }
}

fn is_always_false(tokens: &Tokens, condition: usize) -> bool {
    matches!(tokens.at(condition), "False" | "0") && tokens.at(condition + 1) == ":"
}

#[cfg(test)]
mod tests {
    use super::is_test_file;
    use crate::frameworks::testing::describe_outline;

    #[test]
    fn outline_of_fixture() {
        let text = include_str!("fixture.py.txt");
        insta::assert_snapshot!(describe_outline("test_a.py", text));
    }

    #[test]
    fn a_module_can_skip_all_of_its_tests() {
        for statement in [
            "pytestmark = pytest.mark.skip",
            "pytest.skip('why', allow_module_level=True)",
            "raise unittest.SkipTest('why')",
        ] {
            assert_eq!(
                describe_outline("test_a.py", &format!("def test_a(): pass\n{statement}\n")),
                "1-1: path [\"test_a\"], case []: skipped, since it is always skipped\n\
                 comments start on lines []\n"
            );
        }
    }

    #[test]
    fn tests_are_collected_only_from_test_files() {
        for path in ["test_a.py", "a_test.py", "a_tests.py", "src/tests/a.py"] {
            assert!(is_test_file(path), "{path}");
        }
        for path in ["a.py", "contests/a.py", "tests/conftest.py"] {
            assert!(!is_test_file(path), "{path}");
        }
        insta::assert_snapshot!(describe_outline("a.py", "def test_a(): pass\n"), @r#"
        1-1: path ["test_a"], case []: unreachable, since its file is not named like a test file
        comments start on lines []
        "#);
    }
}
