//! Tests that always abort, in their own body or in a set-up hook, and tests that are not written yet.

use std::sync::Arc;

use super::header::{ends_argument, last_name};
use super::library::is_hook;
use super::syntax::{self, Class, JavaFile, Method};
use crate::files::paths;
use crate::frameworks::TestFiles;
use crate::frameworks::statements::{
    always_reached, is_empty_with_todo, only_statement, says_unwritten,
};
use crate::frameworks::tokens::Tokens;

const ABORTING_EXCEPTIONS: [&str; 3] = [
    "TestAbortedException",
    "AssumptionViolatedException",
    "SkipException",
];

/// How many superclasses are looked at. It also ends a cycle.
const MAX_SUPERCLASSES: usize = 8;

pub fn always_aborts(file: &JavaFile, method: &Method) -> bool {
    always_reached(file.tokens, method.header.end).any(|start| is_abort(file, start))
}

fn is_abort(file: &JavaFile, start: usize) -> bool {
    let tokens = file.tokens;
    if let Some(exception) = thrown(tokens, start) {
        return ABORTING_EXCEPTIONS.contains(&exception);
    }
    let name = last_name(tokens, start);
    let is_qualified = name > start;
    if tokens.at(name + 1) != "("
        || is_qualified && !matches!(tokens.before(name, 2), "Assumptions" | "Assume")
    {
        return false;
    }
    match tokens.at(name) {
        "assumeTrue" => has_argument(tokens, name + 1, "false"),
        "assumeFalse" => has_argument(tokens, name + 1, "true"),
        // A helper of the project's own may well have this name.
        "abort" => {
            let is_of_junit = |import: &String| import.contains("Assumptions.");
            is_qualified || file.imports.is_empty() || file.imports.iter().any(is_of_junit)
        }
        _ => false,
    }
}

/// Whether `constant` is a whole argument of the call, unlike in `assumeTrue(false || isLinux())`.
fn has_argument(tokens: &Tokens, open: usize, constant: &str) -> bool {
    tokens.children(open).any(|index| {
        tokens.at(index) == constant
            && matches!(tokens.before(index, 1), "(" | ",")
            && ends_argument(tokens, index)
    })
}

/// The class in the `throw new Class(..)` that begins at `start`.
fn thrown<'a>(tokens: &Tokens<'a>, start: usize) -> Option<&'a str> {
    let is_throw = tokens.reads(start, &["throw", "new"]);
    is_throw.then(|| tokens.at(last_name(tokens, start + 2)))
}

pub fn is_placeholder(tokens: &Tokens, method: &Method) -> bool {
    let body = method.header.end;
    let Some(start) = only_statement(tokens, body) else {
        return is_empty_with_todo(tokens, body);
    };
    let expects_exception = method.header.annotation("Test").is_some_and(|test| {
        let names = ["expected", "expectedExceptions"];
        names
            .iter()
            .any(|name| test.argument(tokens, name).is_some())
    });
    match thrown(tokens, start) {
        Some(_) if expects_exception => false,
        Some("UnsupportedOperationException" | "NotImplementedException") => true,
        Some(_) => says_unwritten(tokens, body),
        None => tokens.at(last_name(tokens, start)) == "fail" && says_unwritten(tokens, body),
    }
}

/// What the set-up of a class hands on to its subclasses.
pub struct SetUp {
    class: String,
    superclass: Option<String>,
    methods: Vec<String>,
    aborting: Vec<Hook>,
}

struct Hook {
    method: String,
    annotation: String,
}

impl SetUp {
    /// One for each class of `file`, in order.
    pub fn all_of(file: &JavaFile) -> Vec<Self> {
        let of_class = |class| Self::of(file, class);
        file.classes.iter().map(of_class).collect()
    }

    fn of(file: &JavaFile, class: &Class) -> Self {
        let mut aborting = Vec::new();
        let hooks = class
            .methods
            .iter()
            .filter(|method| is_hook(&method.header));
        for method in hooks.filter(|method| always_aborts(file, method)) {
            aborting.extend(method.header.annotations.iter().map(|annotation| Hook {
                method: method.name.to_owned(),
                annotation: annotation.name.to_owned(),
            }));
        }
        Self {
            class: class.name.to_owned(),
            superclass: class.header.supertypes().first().map(|&name| name.into()),
            methods: class
                .methods
                .iter()
                .map(|method| method.name.to_owned())
                .collect(),
            aborting,
        }
    }
}

/// The annotations of the hooks that always abort in the class at `position` of the file at `path`,
/// with those that it inherits from a class of its own file or folder and does not override.
pub fn aborting_hooks(
    set_ups: &Arc<Vec<SetUp>>,
    mut position: usize,
    path: &str,
    files: &TestFiles,
) -> Vec<String> {
    let (mut annotations, mut overriding) = (Vec::new(), Vec::new());
    let mut set_ups = set_ups.clone();
    for _ in 0..=MAX_SUPERCLASSES {
        let set_up = &set_ups[position];
        let hooks = set_up.aborting.iter();
        let kept = hooks.filter(|hook| !overriding.contains(&hook.method));
        annotations.extend(kept.map(|hook| hook.annotation.clone()));
        let Some(superclass) = set_up.superclass.clone() else {
            break;
        };
        overriding.extend_from_slice(&set_up.methods);
        let find = |set_ups: &[SetUp]| set_ups.iter().position(|own| own.class == superclass);
        if find(&set_ups).is_none() {
            let beside = paths::below(paths::folder(path), &format!("{superclass}.java"));
            set_ups = set_ups_in(&beside, files);
        }
        match find(&set_ups) {
            Some(found) => position = found,
            None => break,
        }
    }
    annotations
}

fn set_ups_in(path: &str, files: &TestFiles) -> Arc<Vec<SetUp>> {
    files.cached(path, || match files.source(path) {
        Some(source) => SetUp::all_of(&JavaFile::parse(&syntax::lex(&source.text))),
        None => Vec::new(),
    })
}
