//! Finds the tests of a C# file.

use rustc_hash::FxHashSet;

use super::attributes::Attribute;
use super::lexer;
use super::library::Test;
use super::rules::{Rules, has_skip_argument};
use super::types::Types;
use crate::frameworks::{
    Cases, DeadCode, Group, Guest, Header, Item, ItemKind, Outline, TestFile, TestFiles,
};

pub fn outline(path: &str, text: &str, files: &TestFiles) -> Outline {
    let (tokens, conditionals) = lexer::lex(text);
    let mut outline = Outline::new(tokens, |_, _| {});
    let mut dead: Vec<DeadCode> = conditionals.dead_code().collect();
    let types = Types::around(path, text, files);
    let rules = Rules::new(&types, files);
    let header = |attribute: &Attribute| Header::attribute(attribute.span.clone());
    for (owner, part) in types.in_file(path) {
        let class = &part.class().declaration;
        outline
            .groups
            .push(Group::named(part.name.clone(), class.span.clone()));
        outline.headers.extend(class.attributes.iter().map(header));
        dead.extend(skipped_rows(&class.attributes, text));
        for test in Test::all_in(&types, owner, part) {
            let method = &test.method.declaration;
            outline.items.push(Item {
                name: part.name.child(&method.name),
                span: method.span.clone(),
                kind: rules.kind_of(&test),
                cases: Cases::of_rows(literal_row_count(&method.attributes, text)),
            });
            outline.headers.extend(method.attributes.iter().map(header));
            dead.extend(skipped_rows(&method.attributes, text));
            let titles = method.attributes.iter().filter_map(Attribute::title);
            outline
                .headers
                .extend(titles.map(|title| Header::title(title.span.clone())));
        }
    }
    outline.items.sort_by_key(|item| item.span.start);
    outline.with_dead(dead)
}

/// How many rows every build has and runs. xUnit runs a repeated row once, and the result of a row
/// with a title of its own may not show as a case.
fn literal_row_count(attributes: &[Attribute], text: &str) -> usize {
    let is_certain = |row: &&Attribute| {
        matches!(&*row.name, "InlineData" | "TestCase" | "DataRow")
            && !row.is_conditional
            && !has_skip_argument(row)
            && row.title().is_none()
    };
    let code = |row: &Attribute| text[row.span.clone()].split_whitespace().collect();
    let rows: FxHashSet<String> = attributes.iter().filter(is_certain).map(code).collect();
    rows.len()
}

/// The attributes that give a case or a fixture and skip it, each with its brackets.
fn skipped_rows(attributes: &[Attribute], text: &str) -> impl Iterator<Item = DeadCode> {
    attributes
        .iter()
        .filter(|it| has_skip_argument(it))
        .map(|row| {
            let start = row.span.start - usize::from(text[..row.span.start].ends_with('['));
            let end = row.span.end + usize::from(text[row.span.end..].starts_with(']'));
            DeadCode {
                span: start..end,
                reason: "its row is marked as skipped or explicit",
            }
        })
}

/// The live tests that each class of `file` inherits, or has in its other parts.
pub fn guests(file: &TestFile, files: &TestFiles) -> Vec<Guest> {
    let types = Types::of(files);
    let rules = Rules::new(&types, files);
    let mut guests = Vec::new();
    for (class, part) in types.in_file(file.path()) {
        for test in Test::all_of(&types, class) {
            if !std::ptr::eq(test.part, part) && rules.kind_of(&test) == ItemKind::Test {
                guests.push(file.guest(part.name.child(test.name())));
            }
        }
    }
    guests
}

#[cfg(test)]
mod tests {
    use crate::frameworks::testing::{assert_survives_damage, describe_outline};

    const FIXTURE: &str = include_str!("fixture.cs.txt");

    #[test]
    fn fixture() {
        insta::assert_snapshot!(describe_outline("CartTests.cs", FIXTURE));
    }

    #[test]
    fn damaged_files_are_read() {
        assert_survives_damage("CartTests.cs", FIXTURE);
    }
}
