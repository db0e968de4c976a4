//! Plain functions as tests, as Unity, cmocka and a project's own macros have them.

use std::ops::Range;

use super::calls::{Call, definitions};
use super::found::{File, Found, Test};
use super::library::Library;
use super::registrations::{NOT_RUN, Registrations};
use super::unity::generator;
use super::{cmocka, own, unity};
use crate::frameworks::tokens::{Kind, Tokens};
use crate::frameworks::{Header, ItemKind};

pub struct Function<'a> {
    pub name: &'a str,
    /// The index of the first token of its type.
    start: usize,
    head: Call<'a>,
    pub body: usize,
}

impl<'a> Function<'a> {
    pub fn all(tokens: &'a Tokens<'a>) -> Vec<Self> {
        let heads = definitions(tokens).into_iter();
        heads.filter_map(Self::with_head).collect()
    }

    /// `None` if no type stands before `head`, as none does before a macro.
    fn with_head(head: Call<'a>) -> Option<Self> {
        let tokens = head.tokens;
        let is_of_type =
            |&index: &usize| tokens.kind(index) == Some(Kind::Word) || tokens.at(index) == "*";
        Some(Self {
            name: head.name(),
            start: (0..head.start).rev().take_while(is_of_type).last()?,
            head,
            body: head.body()?,
        })
    }

    fn type_has(&self, word: &str) -> bool {
        (self.start..self.head.start).any(|index| self.head.tokens.at(index) == word)
    }

    /// Unity's `TEST_CASE(1, 2)` and the like, nearest first.
    fn parameter_lists(&self) -> Vec<Call<'a>> {
        let tokens = self.head.tokens;
        let names = tokens.earlier_siblings(self.start).skip(1).step_by(2);
        names
            .map_while(|index| Call::at(tokens, index))
            .take_while(|call| unity::PARAMETER_MACROS.contains(&call.name()))
            .collect()
    }

    fn span(&self) -> Range<usize> {
        let start = self
            .parameter_lists()
            .last()
            .map_or(self.start, |first| first.start);
        self.head.tokens.span(start, self.body)
    }
}

/// Finds the functions that are run, and beside them those that only have the name of a test.
pub fn find(file: &File, found: &mut Found) {
    let (library, own_macros, skips) = if file.includes(Library::Cmocka) {
        (Library::Cmocka, cmocka::RUN_MACROS, cmocka::SKIP_MACROS)
    } else if file.includes(Library::Unity) {
        (Library::Unity, unity::RUN_MACROS, unity::SKIP_MACROS)
    } else {
        (own::library_of(file), &[][..], &[][..])
    };
    let macros: Vec<&str> = own_macros
        .iter()
        .copied()
        .chain(file.files.test_macros.run.strs())
        .collect();
    if macros.is_empty() {
        return;
    }
    let (code, runs) = (file.code, Registrations::new(&macros, file));
    let functions = Function::all(&code.tokens);
    let is_registered = |function: &Function| runs.has(function.name, function.type_has("static"));
    let has_registered = functions.iter().any(is_registered);
    let is_generated = library == Library::Unity
        && !has_registered
        && functions.iter().all(|function| function.name != "main")
        && generator::writes_runner_for(file);
    if !has_registered && own_macros.is_empty() {
        return;
    }
    let always_skips = |function: &Function| code.always_calls(function.body, skips);
    let set_up_skips = functions
        .iter()
        .any(|function| function.name == "setUp" && always_skips(function));
    for function in &functions {
        let has_test_name = function.type_has("void") && generator::collects(function.name);
        let is_run = is_registered(function)
            || (is_generated && has_test_name && !function.type_has("static"));
        if is_run || has_test_name {
            let kind = ItemKind::skipped_if(
                set_up_skips || always_skips(function),
                "it always skips itself",
            )
            .or(code.kind_of(function.body))
            .or(ItemKind::refused_if(!is_run, &NOT_RUN));
            found
                .tests
                .push(Test::new(library, &[function.name], function.span(), kind));
            let lists = function.parameter_lists().into_iter();
            found
                .headers
                .extend(lists.map(|list| Header::attribute(list.span())));
        }
    }
}
