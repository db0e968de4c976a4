//! The project's own test macros, which `[test-macros]` names.

mod uses;

pub use uses::macro_uses;

use super::calls::Call;
use super::found::{File, Found, Test};
use super::identify::{Lookup, Reported};
use super::library::Library;
use super::registrations::{NOT_RUN, Registrations};
use crate::files::paths;
use crate::frameworks::{Cases, Item, ItemKind};
use crate::model::{TestId, TestName};

/// A macro of the project's own most often wraps one of the library that its file includes.
pub fn library_of(file: &File) -> Library {
    file.libraries.first().copied().unwrap_or(Library::Own)
}

/// Finds the tests that a macro defines. Those that a macro only runs are functions like any other.
pub fn find(file: &File, found: &mut Found) {
    let (code, macros) = (file.code, &file.files.test_macros);
    let uses = code
        .calls()
        .filter(|call| macros.define.strs().any(|name| name == call.name()));
    let items = uses.filter_map(|call| {
        let body = call.body()?;
        Some(Item {
            name: name_of(call)?,
            span: code.tokens.span(call.start, body),
            kind: code.kind_of(body),
            cases: Cases::default(),
        })
    });
    let mut items: Vec<Item> = items.collect();
    if !items.is_empty() && !macros.run.is_empty() {
        let running: Vec<&str> = macros.run.strs().collect();
        refuse_idle(&mut items, &Registrations::new(&running, file));
    }
    found.tests.extend(
        items
            .into_iter()
            .map(|item| Test::of_item(library_of(file), item)),
    );
}

/// If none is run by name, the macro that defines them registers them too.
fn refuse_idle(items: &mut [Item], runs: &Registrations) {
    // The macro may put a prefix before the name of the function that it defines.
    let is_run = |item: &Item| {
        let name = item.name.path.last().map_or("", |name| name);
        runs.has(name, false) || runs.has(&format!("test_{name}"), false)
    };
    if items.iter().any(is_run) {
        for item in items {
            item.kind = item.kind.or(ItemKind::refused_if(!is_run(item), &NOT_RUN));
        }
    }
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

/// Nothing is known of how such a test is reported, so a result must also name its file, or have no class.
pub fn identify(reported: &Reported, lookup: &Lookup) -> Vec<TestId> {
    let mut tests = lookup.declared(reported.name, "", |test| test.library == Library::Own);
    tests.retain(|test| {
        let path = test.owner_name();
        reported.file.is_some()
            || ["", paths::stem(path), paths::file_name(path), path].contains(&reported.class)
    });
    lookup.in_file(tests, reported.file)
}
