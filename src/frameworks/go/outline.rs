//! Finds the tests of a Go file: `TestX`, `FuzzX` and `ExampleX` functions, and the methods of
//! testify suites.

use std::cell::LazyCell;

use rustc_hash::FxHashMap;

use super::body::Code;
use super::declared::{Context, items_of};
use super::functions::{Function, Receiver, are_adjacent, last_comment_group, lex};
use super::package::{self, Package};
use super::suites::{self, Suites};
use crate::files::paths;
use crate::frameworks::tokens::Tokens;
use crate::frameworks::{Group, Item, Outline, TestFiles};
use crate::model::TestName;

pub fn outline(path: &str, text: &str, files: &TestFiles) -> Outline {
    let mut groups = Vec::new();
    let outline = Outline::new(lex(text), |tokens, items| {
        groups = find_tests(path, tokens, files, items);
    });
    Outline { groups, ..outline }
}

fn find_tests(path: &str, tokens: &Tokens, files: &TestFiles, items: &mut Vec<Item>) -> Vec<Group> {
    let folder = paths::folder(path);
    let functions = Function::all(tokens);
    let package = path
        .ends_with("_test.go")
        .then(|| Package::of(folder, files));
    let mut code = Code::new(tokens, &functions);
    code.skipping_helpers.extend(
        package
            .iter()
            .flat_map(|it| it.skipping_helpers_for(tokens)),
    );
    let corpus = |name: &str| paths::below(folder, &format!("testdata/fuzz/{name}"));
    let context = Context {
        code: &code,
        kind: package::kind_of_file(path, tokens, files),
        has_corpus: &|name| !files.below(&corpus(name)).is_empty(),
    };
    // Only a file that has part of a suite pays for reading the rest of its package.
    let suites = LazyCell::new(|| Suites::of(folder, files));
    let import = suites::import_name(tokens);
    let mut runners = FxHashMap::default();
    for function in &functions {
        match function.receiver {
            Some(receiver) if function.name.starts_with("Test") => {
                items.extend(items_of_method(function, receiver, &suites, &context));
            }
            Some(_) => {}
            None => {
                let mut found = items_of(function, &context);
                if let Some(test) = found.first_mut()
                    && suites::suite_calls(tokens, function, import)
                        .next()
                        .is_some()
                    && let Some(runner) = suites.runner(path, function.name)
                {
                    test.kind = test.kind.or(runner.kind);
                    test.cases.listed.extend_from_slice(&runner.cases.listed);
                    runners.insert(function.name, function);
                }
                items.append(&mut found);
            }
        }
    }
    if runners.is_empty() {
        return Vec::new();
    }
    let group_of = |name: usize| {
        let runner = runners.get(suites.function_of(path, tokens.at(name))?)?;
        suite_group(tokens, name, runner)
    };
    suites::struct_declarations(tokens)
        .into_iter()
        .filter_map(group_of)
        .collect()
}

fn items_of_method<'a>(
    method: &Function<'a>,
    receiver: Receiver,
    suites: &Suites,
    context: &Context<'a>,
) -> Vec<Item> {
    let (name, kind) = match suites.parent_of(receiver.type_name, method.name) {
        Ok(parent) => (parent.name.with_case(method.name), parent.kind),
        Err(kind) => (TestName::default().child(method.name), kind),
    };
    suites::method_items(context.code, method, name, context.kind.or(kind))
}

/// A suite's methods may be anywhere, so the comment above its type stands for the function that
/// runs them all. `name` is the index of the type's name.
fn suite_group(tokens: &Tokens, name: usize, runner: &Function) -> Option<Group> {
    let first = if tokens.before(name, 1) == "type" {
        name - 1
    } else {
        name
    };
    let start = tokens.start(first);
    let after_code = first
        .checked_sub(1)
        .map_or(0, |previous| tokens.start(previous));
    let comments = last_comment_group(tokens, after_code..start);
    let doc = comments.first()?.start..comments.last()?.end;
    are_adjacent(tokens.text, doc.end..start)
        .then(|| Group::unnamed(runner.span(tokens)).with_doc(Some(doc)))
}

#[cfg(test)]
mod tests {
    use crate::frameworks::testing::describe_outline;

    #[test]
    fn fixture() {
        let text = include_str!("fixture.go.txt");
        insta::assert_snapshot!(describe_outline("fixture_test.go", text));
    }
}
