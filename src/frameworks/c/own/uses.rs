//! The uses of macros that have the shape of a test, from which `init` learns the project's own.

use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::FxHashMap;

use super::name_of;
use crate::frameworks::c::calls::{Call, definitions};
use crate::frameworks::c::code::Code;
use crate::frameworks::c::functions::Function;
use crate::frameworks::c::registrations::Variables;
use crate::frameworks::tokens::Tokens;
use crate::frameworks::{MacroRole, MacroUse};

pub fn macro_uses(code: &Code) -> Vec<MacroUse> {
    let mut uses = defining(code);
    uses.extend(running(code));
    uses
}

/// `MACRO(name) { body }`, outside any function.
fn defining(code: &Code) -> Vec<MacroUse> {
    let tokens = &code.tokens;
    let (mut uses, mut previous) = (Vec::new(), None);
    for call in definitions(tokens) {
        let is_macro = !call.name().contains(char::is_lowercase)
            && (tokens.opens_line(call.start) || tokens.opens_statement(call.start));
        let (true, Some(name), Some(body)) = (is_macro, name_of(call), call.body()) else {
            continue;
        };
        uses.push(MacroUse {
            name: call.name().to_owned(),
            role: MacroRole::Defines,
            body: tokens.start(body),
            asserts: asserts(tokens, body),
            continues_series: previous
                .is_some_and(|(used, other)| used == call.name() && other != name),
        });
        previous = Some((call.name(), name));
    }
    uses
}

/// `MACRO(function);`, where nothing else in the file calls that function.
fn running(code: &Code) -> Vec<MacroUse> {
    let tokens = &code.tokens;
    let functions = Function::all(tokens);
    let mut idle: FxHashMap<&str, (usize, bool)> = functions
        .iter()
        .map(|function| {
            (
                function.name,
                (function.body, asserts(tokens, function.body)),
            )
        })
        .collect();
    for call in code.calls().filter(|call| is_statement(*call)) {
        idle.remove(call.name());
    }
    let (variables, holders) = (Variables::of(tokens), definitions(tokens));
    let (mut uses, mut previous) = (Vec::new(), None);
    for call in code.live_calls().filter(|call| call.body().is_none()) {
        let Some(function) = variables.function_in(call) else {
            continue;
        };
        let Some(&(body, asserts)) = idle.get(function) else {
            continue;
        };
        let caller = holder_of(call, &holders);
        uses.push(MacroUse {
            name: call.name().to_owned(),
            role: MacroRole::Runs,
            body: tokens.start(body),
            asserts,
            continues_series: previous.is_some_and(|(series, other)| {
                series == (call.name(), caller) && other != function
            }),
        });
        previous = Some(((call.name(), caller), function));
    }
    uses
}

fn is_statement(call: Call) -> bool {
    call.tokens.opens_statement(call.start) && call.tokens.at(call.end()) == ";"
}

/// How many definitions start before `call`, which tells the calls of one from those of the next.
fn holder_of(call: Call, definitions: &[Call]) -> usize {
    definitions.partition_point(|definition| definition.start < call.start)
}

/// Whether `body` calls something that is named as an assertion is.
fn asserts(tokens: &Tokens, body: usize) -> bool {
    static ASSERTION: LazyLock<Regex> =
        lazy_regex!(r"(?i)assert|check|expect|require|verify|fail|(^|_)(eq|equals?|ok|true)($|_)");
    Call::within(tokens, tokens.inside(body)).any(|call| ASSERTION.is_match(call.name()))
}
