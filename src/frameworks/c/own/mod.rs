//! The project's own test macros, which `[test-macros]` names.

mod uses;

pub use uses::macro_uses;

use super::calls::Call;
use super::code::Code;
use super::functions::{Function, Registrations};
use crate::frameworks::{Cases, Item, ItemKind, Refusal, TestFiles};
use crate::model::TestName;

const NOT_RUN: Refusal = Refusal {
    why: "no macro runs it",
    help: "give its name to a macro that `run` lists in [test-macros]",
};

pub fn find(path: &str, code: &Code, files: &TestFiles) -> Vec<Item> {
    let defining: Vec<&str> = files.test_macros.define.strs().collect();
    let running: Vec<&str> = files.test_macros.run.strs().collect();
    let runs = (!running.is_empty()).then(|| Registrations::new(&running, path, code, files));
    let mut items = defined_tests(code, &defining, runs.as_ref());
    if let Some(runs) = &runs {
        items.extend(function_tests(code, runs));
    }
    items
}

fn defined_tests(code: &Code, macros: &[&str], runs: Option<&Registrations>) -> Vec<Item> {
    let uses = code.calls().filter(|call| macros.contains(&call.name()));
    let tests = uses.filter_map(|call| {
        let body = call.body()?;
        Some(Item {
            name: name_of(call)?,
            span: code.tokens.span(call.start, body),
            kind: code.kind_of(body),
            cases: Cases::default(),
        })
    });
    let is_run = |item: &Item| {
        let (Some(runs), Some(name)) = (runs, item.name.path.last()) else {
            return false;
        };
        // The macro may put a prefix before the name of the function that it defines.
        [name.to_string(), format!("test_{name}")]
            .iter()
            .any(|name| runs.has_here(name) || runs.has_elsewhere(name, false))
    };
    let mut tests: Vec<Item> = tests.collect();
    // If none is run by name, the macro that defines them registers them too.
    if tests.iter().any(is_run) {
        for test in &mut tests {
            test.kind = test.kind.or(ItemKind::refused_if(!is_run(test), &NOT_RUN));
        }
    }
    tests
}

/// The first argument if that is a string, or else the names among the first two.
fn name_of(call: Call) -> Option<TestName> {
    let arguments = call.arguments();
    if let Some(title) = call.text(arguments.first()?) {
        return (!title.is_empty()).then(|| TestName::default().child(&title));
    }
    let words = arguments
        .iter()
        .take(2)
        .map_while(|argument| call.word(argument));
    let name = words.fold(TestName::default(), |name, word| name.child(word));
    (!name.is_empty()).then_some(name)
}

/// The functions that are run, and beside them those that only have the name of a test.
fn function_tests(code: &Code, runs: &Registrations) -> Vec<Item> {
    let functions = Function::all(&code.tokens);
    if !functions.iter().any(|function| runs.has(function)) {
        return Vec::new();
    }
    let item = |function: &Function| {
        let is_run = runs.has(function);
        (is_run || function.name.starts_with("test")).then(|| Item {
            name: TestName::default().child(function.name),
            span: function.span(),
            kind: code
                .kind_of(function.body)
                .or(ItemKind::refused_if(!is_run, &NOT_RUN)),
            cases: Cases::default(),
        })
    };
    functions.iter().filter_map(item).collect()
}
