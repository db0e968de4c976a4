//! Finds the tests of a Swift file, and whether each of them runs.

use super::attributes::Attribute;
use super::index::{Index, test_name};
use super::lexer;
use super::package::{self, Module};
use super::syntax::{Block, File, Function};
use crate::frameworks::{
    Cases, Group, Guest, Header, Item, ItemKind, Outline, Refusal, TestFile, TestFiles,
};

const LEFT_OUT: Refusal = Refusal {
    why: "no test target of its package has the file",
    help: "add the file to a `.testTarget`, or name it in the `paths` of a [[runner]]",
};
const NOT_A_TEST_CASE: Refusal = Refusal {
    why: "it has no `@Test`, and its type is not an `XCTestCase`",
    help: "mark it `@Test`, or put it in a class that inherits from `XCTestCase`",
};
const UNDISCOVERED: Refusal = Refusal {
    why: "XCTest does not find a method that is private or static, returns a value, or is in a generic class",
    help: "make it a plain method of a class that is neither private nor generic",
};

pub fn outline(path: &str, text: &str, files: &TestFiles) -> Outline {
    let (tokens, conditionals) = lexer::lex(text);
    let mut outline = Outline {
        strings: tokens.literals().collect(),
        ..Outline::new(tokens, |_, _| {})
    };
    let file = File::parse(text);
    let (index, module) = (Index::around(path, text, files), Module::of(path, files));
    let in_build = ItemKind::refused_if(package::is_left_out(path, files), &LEFT_OUT);
    for block in &file.blocks {
        let span = block.span.clone();
        outline.groups.push(if block.is_extension {
            Group::unnamed(span)
        } else {
            Group::named(block.name.clone(), span)
        });
        outline.headers.extend(headers(&block.attributes));
    }
    for function in &file.functions {
        let Some(name) = test_name(&file, function) else {
            continue;
        };
        let in_library = match file.block_of(function) {
            block if function.is_marked() => testing_kind(function, block, &module, &index),
            Some(block) => xctest_kind(function, block, &module, &index),
            None => continue,
        };
        // Any program may have a method that is called `testConnection`.
        if in_library == ItemKind::Refused(&NOT_A_TEST_CASE) && !file.imports_xctest {
            continue;
        }
        outline.items.push(Item {
            name,
            span: function.span.clone(),
            kind: in_library.or(in_build).or(own_kind(function)),
            // The arguments of a test get no results of their own.
            cases: Cases {
                listed: Vec::new(),
                is_complete: true,
                ..Cases::default()
            },
        });
        outline.headers.extend(headers(&function.attributes));
    }
    outline.with_dead(conditionals.dead_code())
}

/// The tests that each type of `file` inherits, or has in its extensions.
pub fn guests(file: &TestFile, files: &TestFiles) -> Vec<Guest> {
    let (index, module) = (Index::of(files), Module::of(file.path(), files));
    let mut guests = Vec::new();
    for group in &file.outline.groups {
        let Some(name) = &group.name else { continue };
        let methods = index.lineage(&name.path, &module).flat_map(|it| &it.tests);
        let is_written_there = |guest: &Guest| {
            let item = file.find(guest.test.spelling());
            item.is_some_and(|item| group.span.contains(&item.span.start))
        };
        let all = methods.map(|method| file.guest(name.child(method)));
        guests.extend(all.filter(|guest| !is_written_there(guest)));
    }
    guests
}

fn headers(attributes: &[Attribute]) -> impl Iterator<Item = Header> {
    attributes.iter().flat_map(|attribute| {
        let title = attribute.title.clone().map(Header::title);
        [Header::attribute(attribute.span.clone())]
            .into_iter()
            .chain(title)
    })
}

fn testing_kind(
    function: &Function,
    block: Option<&Block>,
    module: &Module,
    index: &Index,
) -> ItemKind {
    let is_disabled = function.attributes.iter().any(|own| own.disables);
    let is_suite_disabled = block.is_some_and(|block| {
        block.attributes.iter().any(|own| own.disables)
            || index.is_disabled(&block.name.path, module)
    });
    ItemKind::skipped_if(is_disabled, "it is disabled").or(ItemKind::skipped_if(
        is_suite_disabled,
        "its suite is disabled",
    ))
}

fn xctest_kind(function: &Function, block: &Block, module: &Module, index: &Index) -> ItemKind {
    let class = &block.name.path;
    let is_class_hidden = || {
        let own = index.lineage(class, module).next();
        own.is_some_and(|own| own.is_private || own.is_generic)
    };
    let is_hidden =
        function.is_private || function.is_static || function.returns_value || block.is_private;
    let skips = index
        .lineage(class, module)
        .any(|own| own.set_up_always_skips);
    ItemKind::refused_if(!index.is_test_case(class, module), &NOT_A_TEST_CASE)
        .or(ItemKind::refused_if(
            is_hidden || is_class_hidden(),
            &UNDISCOVERED,
        ))
        .or(ItemKind::skipped_if(skips, "its set-up always skips it"))
}

fn own_kind(function: &Function) -> ItemKind {
    let body = &function.body;
    let kind = ItemKind::skipped_if(function.is_dead, "it is under `#if false`")
        .or(ItemKind::skipped_if(
            body.always_skips,
            "it always skips itself",
        ))
        .or(ItemKind::skipped_if(
            body.always_expects_failure,
            "it is expected to fail",
        ));
    if body.is_placeholder {
        kind.or(ItemKind::PLACEHOLDER)
    } else {
        kind
    }
}

#[cfg(test)]
mod tests {
    use crate::frameworks::testing::{assert_survives_damage, describe_outline};

    const FIXTURE: &str = include_str!("fixture.swift.txt");

    #[test]
    fn fixture() {
        insta::assert_snapshot!(describe_outline("CartTests.swift", FIXTURE));
    }

    #[test]
    fn damaged_files_are_read() {
        assert_survives_damage("CartTests.swift", FIXTURE);
    }
}
