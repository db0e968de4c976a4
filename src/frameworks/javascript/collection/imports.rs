//! Where a file gets its `test` function from.

use super::Tool;
use crate::frameworks::tokens::{Kind, Tokens};

/// How far back from a module's name its `import` or `const` may be.
const MAX_CLAUSE_TOKENS: usize = 8;

pub const DENO_TEST: [&str; 3] = ["Deno", ".", "test"];

#[derive(Clone, Copy, PartialEq)]
pub enum Provider {
    /// A runner's own module, or the global `Deno`.
    Tool(Tool),
    /// Vitest's `import.meta.vitest`.
    InSource,
    /// Some other module, such as the project's own fixtures.
    OtherModule,
    Globals,
}

pub fn provider(tokens: &Tokens) -> Provider {
    // No other runner can load such a file, whatever else it imports.
    if uses_deno_test(tokens) {
        return Provider::Tool(Tool::Deno);
    }
    let mut provider = Provider::Globals;
    for index in tokens.siblings(0..tokens.len()) {
        let Some(module) = module_at(tokens, index) else {
            continue;
        };
        let bound = bindings(tokens, index);
        let binds_test = bound.names.iter().any(|name| declares_tests(name));
        match Tool::of_module(&module) {
            // A file for one runner may take `mock` or `expect` from another.
            Some(tool) if binds_test || bound.is_whole_module => return Provider::Tool(tool),
            None if binds_test => provider = Provider::OtherModule,
            _ => {}
        }
    }
    if has_in_source_tests(tokens) {
        Provider::InSource
    } else {
        provider
    }
}

fn uses_deno_test(tokens: &Tokens) -> bool {
    tokens.text.contains("Deno") && (0..tokens.len()).any(|index| tokens.reads(index, &DENO_TEST))
}

fn has_in_source_tests(tokens: &Tokens) -> bool {
    tokens.text.contains("meta.vitest")
        && (0..tokens.len())
            .any(|index| tokens.reads(index, &["import", ".", "meta", ".", "vitest"]))
}

fn declares_tests(name: &str) -> bool {
    matches!(name, "test" | "it" | "describe" | "suite")
}

/// The module of `from "m"`, `require("m")` or `import("m")`, if one of those starts at `index`.
fn module_at(tokens: &Tokens, index: usize) -> Option<String> {
    match tokens.at(index) {
        "from" => tokens.string(index + 1),
        "require" | "import" if tokens.at(index + 1) == "(" => tokens.string(index + 2),
        _ => None,
    }
}

#[derive(Default)]
struct Bindings<'a> {
    names: Vec<&'a str>,
    /// Whether a name stands outside braces, for the module or its default export.
    is_whole_module: bool,
}

/// What the statement binds whose `from`, `require` or `import` is at `index`.
fn bindings<'a>(tokens: &Tokens<'a>, index: usize) -> Bindings<'a> {
    let mut bound = Bindings::default();
    for earlier in tokens.earlier_siblings(index).take(MAX_CLAUSE_TOKENS) {
        match tokens.at(earlier) {
            "import" | "const" | "let" | "var" => return bound,
            "type" | "export" | ";" => break,
            "await" => {}
            "{" => {
                let names = tokens.children(earlier);
                let values = names.filter(|&name| tokens.before(name, 1) != "type");
                bound.names.extend(values.map(|name| tokens.at(name)));
            }
            name if tokens.kind(earlier) == Some(Kind::Word) => {
                bound.names.push(name);
                bound.is_whole_module = true;
            }
            _ => {}
        }
    }
    Bindings::default()
}
