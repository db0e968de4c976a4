//! Puts together what each library finds in a file.

use std::sync::Arc;

use super::code::Code;
use super::found::{File, Found, Test};
use super::lexer::lex;
use super::library::Library;
use super::{
    boost, catch2, cmake, cpputest, doctest, functions, googletest, own, sections, unity, ztest,
};
use crate::frameworks::{Item, ItemKind, Outline, TestFile, TestFiles};
use crate::model::TestId;

pub fn outline(path: &str, text: &str, files: &TestFiles) -> Outline {
    let code = lex(text);
    let Found {
        tests,
        groups,
        headers,
        dead,
    } = find(path, &code, files);
    Outline {
        groups,
        headers,
        must_name_tests: tests
            .iter()
            .any(|test| googletest::has_macro(&test.item, text)),
        ..Outline::new(code.tokens, |_, items| {
            items.extend(tests.into_iter().map(|test| test.item))
        })
    }
    .with_dead(code.conditionals.dead_code().chain(dead))
}

fn find(path: &str, code: &Code, files: &TestFiles) -> Found {
    let file = File {
        path,
        code,
        files,
        libraries: Library::included(path, &code.includes, files),
    };
    let mut found = Found::default();
    // `TEST(Group, name)` is a macro of three libraries, and `TEST_CASE("name")` of two.
    if unity::fixture::is_used_in(&file) {
        unity::fixture::find(&file, &mut found);
    } else if cpputest::is_used_in(&file) {
        cpputest::find(&file, &mut found);
    }
    googletest::find(&file, &mut found);
    if doctest::is_used_in(&file) {
        doctest::find(&file, &mut found);
    } else {
        catch2::find(&file, &mut found);
    }
    boost::find(&file, &mut found);
    ztest::find(&file, &mut found);
    own::find(&file, &mut found);
    functions::find(&file, &mut found);
    // The sort is stable, so of two readings of one macro the first that is named wins.
    found
        .tests
        .sort_by_key(|test| (test.item.span.start, test.has_computed_name()));
    found.tests.dedup_by_key(|test| test.item.span.start);
    sections::find(&file, &mut found);
    if !found.tests.is_empty() && cmake::leaves_out(path, files) {
        for test in &mut found.tests {
            test.item.kind = test.item.kind.or(ItemKind::Refused(&cmake::NOT_LISTED));
        }
    }
    found
}

/// All that is known of an `item` of `file`.
pub fn test_of(item: &Item, file: &TestFile, files: &TestFiles) -> Option<Test> {
    let found: Arc<Found> =
        files.cached(file.path(), || find(file.path(), &lex(file.text()), files));
    let position = found
        .tests
        .binary_search_by_key(&item.span.start, |test| test.item.span.start);
    Some(found.tests[position.ok()?].clone())
}

/// The test that `id` is, or is a case of. For a whole file, each of its live tests.
pub fn tests_in(id: &TestId, files: &TestFiles) -> Vec<Test> {
    let Some(file) = files.get(id.owner_name()) else {
        return Vec::new();
    };
    let items: Vec<&Item> = if id.name().is_empty() {
        file.outline
            .items
            .iter()
            .filter(|item| item.kind == ItemKind::Test)
            .collect()
    } else {
        file.namesakes(&id.name().path.join(".")).take(1).collect()
    };
    items
        .into_iter()
        .filter_map(|item| test_of(item, &file, files))
        .collect()
}

#[cfg(test)]
mod tests {
    use crate::frameworks::testing::{describe_outline, project};

    const FIXTURES: [(&str, &str); 4] = [
        ("catch2", include_str!("fixtures/catch2.cc.txt")),
        ("doctest", include_str!("fixtures/doctest.cc.txt")),
        ("boost", include_str!("fixtures/boost.cc.txt")),
        ("unity", include_str!("fixtures/unity.c.txt")),
    ];

    #[test]
    fn fixtures() {
        for (library, text) in FIXTURES {
            insta::assert_snapshot!(library, describe_outline("a.cc", text));
        }
    }

    #[test]
    fn a_damaged_file_has_only_named_tests_that_lie_inside_it() {
        let (_folder, files) = project(&[]);
        for (_, whole) in FIXTURES {
            for cut in 0..whole.len() {
                for text in [
                    whole[..cut].to_owned(),
                    [&whole[..cut], &whole[cut + 1..]].concat(),
                ] {
                    for item in super::outline("a.cc", &text, &files).items {
                        assert!(
                            text.get(item.span).is_some() && !item.name.is_empty(),
                            "{text}"
                        );
                    }
                }
            }
        }
    }
}
