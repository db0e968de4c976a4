//! Finds the tests of a Java file: methods with a JUnit annotation, named by their classes.

use std::ops::Range;

use super::header::Header;
use crate::frameworks::tokens::{Kind, Tokens, past_unescaped};
use crate::frameworks::{Cases, Item, ItemKind, Outline};
use crate::model::TestName;

const TEST_ANNOTATIONS: [&str; 6] = [
    "Test",
    "ParameterizedTest",
    "RepeatedTest",
    "TestFactory",
    "TestTemplate",
    "Theory",
];

pub fn outline(text: &str) -> Outline {
    let tokens = Tokens::lex(text, &mut comment_or_literal);
    Outline::new(tokens, |tokens, items| {
        let file = Scope {
            tokens,
            classes: TestName::default(),
            kind: ItemKind::Test,
        };
        file.find_tests(0..tokens.len(), items);
    })
}

fn comment_or_literal(tokens: &mut Tokens, start: usize) -> Option<usize> {
    const TEXT_BLOCK: &str = r#"""""#;
    match tokens.text.as_bytes()[start..] {
        [b'"', b'"', b'"', ..] => {
            let end = past_unescaped(tokens.text, start + TEXT_BLOCK.len(), TEXT_BLOCK);
            Some(tokens.push(Kind::Str, start..end))
        }
        [b'"' | b'\'', ..] => Some(tokens.line_string(start)),
        _ => tokens.slash_comment(start),
    }
}

/// The top level of a file, or the body of a class.
struct Scope<'a> {
    tokens: &'a Tokens<'a>,
    /// The classes around the scope, from the outermost in.
    classes: TestName,
    /// What every test in the scope inherits.
    kind: ItemKind,
}

impl Scope<'_> {
    fn find_tests(&self, range: Range<usize>, items: &mut Vec<Item>) {
        let mut next = range.start;
        while let Some(header) = Header::read(self.tokens, next, range.end) {
            // Fields, imports and abstract methods end in `;` instead.
            if self.tokens.at(header.end) == "{" {
                self.add_declaration(&header, items);
            }
            next = self.tokens.after(header.end);
        }
    }

    fn add_declaration(&self, header: &Header, items: &mut Vec<Item>) {
        let tokens = self.tokens;
        let body = header.end;
        let disabled = ItemKind::skipped_if(header.is_disabled(), "it is disabled");
        let kind = self.kind.or(disabled);
        if let Some(name) = header.class_name() {
            let class = Scope {
                tokens,
                classes: self.classes.child(name),
                kind: kind.or(self.class_kind(header)),
            };
            class.find_tests(tokens.inside(body), items);
        } else if let Some(name) = header.method_name
            && is_test(header)
        {
            items.push(Item {
                name: self.classes.child(name),
                span: tokens.span(header.start, body),
                kind: kind.or(method_kind(tokens, header)),
                cases: Cases::default(),
            });
        }
    }

    /// Whether JUnit runs the tests of a class in this scope under the name of that class.
    fn class_kind(&self, header: &Header) -> ItemKind {
        let is_inner = !self.classes.is_empty() && !header.has_keyword("static");
        if header.has_keyword("abstract") || header.has_keyword("interface") {
            ItemKind::Unreachable("it runs only under the names of its subclasses")
        } else if is_inner && !header.has_annotation("Nested") {
            ItemKind::Unreachable("its inner class is not `@Nested`")
        } else {
            ItemKind::Test
        }
    }
}

fn is_test(header: &Header) -> bool {
    TEST_ANNOTATIONS
        .iter()
        .any(|name| header.has_annotation(name))
}

fn method_kind(tokens: &Tokens, header: &Header) -> ItemKind {
    if header.has_keyword("private") || header.has_keyword("static") {
        return ItemKind::Unreachable("JUnit does not run a private or static method");
    }
    // Only a statement of the body itself counts. One inside an `if` may not be reached.
    let always_aborts = tokens
        .children(header.end)
        .any(|index| tokens.opens_statement(index) && is_abort(tokens, index));
    ItemKind::skipped_if(always_aborts, "its assumption never holds")
}

/// Whether `abort(..)`, `assumeTrue(false)` or `assumeFalse(true)` begins at `start`.
fn is_abort(tokens: &Tokens, start: usize) -> bool {
    let method = match tokens.at(start) {
        // Step over the class and its `.`.
        "Assumptions" | "Assume" => start + 2,
        _ => start,
    };
    let has_constant_condition = tokens.reads(method, &["assumeTrue", "(", "false"])
        || tokens.reads(method, &["assumeFalse", "(", "true"]);
    // The constant must be the whole argument, unlike in `assumeTrue(false || isLinux())`.
    let after_constant = tokens.at(method + 3);
    tokens.reads(method, &["abort", "("])
        || (has_constant_condition && matches!(after_constant, "," | ")"))
}

#[cfg(test)]
mod tests {
    use crate::frameworks::testing::describe_outline;

    #[test]
    fn fixture() {
        let text = include_str!("fixture.java.txt");
        insta::assert_snapshot!(describe_outline("ServerTest.java", text));
    }
}
