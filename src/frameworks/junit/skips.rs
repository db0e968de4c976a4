//! Tests that always abort, in their own body or in a set-up hook, and tests that are not written yet.

use std::sync::Arc;

use super::header::{ends_argument, last_name};
use super::kotlin;
use super::library::is_hook;
use super::syntax::{self, Class, Language, Method, SourceFile};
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

const UNWRITTEN_EXCEPTIONS: [&str; 3] = [
    "UnsupportedOperationException",
    "NotImplementedException",
    "NotImplementedError",
];

/// How many superclasses are looked at. It also ends a cycle.
const MAX_SUPERCLASSES: usize = 8;

pub fn always_aborts(file: &SourceFile, method: &Method) -> bool {
    let (tokens, body) = (file.tokens, method.body.clone());
    let is_abort = |start| is_abort(file, start);
    match file.language {
        Language::Java => always_reached(tokens, body.start - 1).any(is_abort),
        Language::Kotlin => kotlin::always_reached(tokens, body).any(is_abort),
    }
}

fn is_abort(file: &SourceFile, start: usize) -> bool {
    let tokens = file.tokens;
    if let Some(exception) = thrown(tokens, start) {
        return ABORTING_EXCEPTIONS.contains(&tokens.at(exception));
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

/// The index of the class in the `throw new Class(..)` that begins at `start`. Kotlin has no `new`.
fn thrown(tokens: &Tokens, start: usize) -> Option<usize> {
    let class = start + 1 + usize::from(tokens.at(start + 1) == "new");
    (tokens.at(start) == "throw").then(|| last_name(tokens, class))
}

pub fn is_placeholder(file: &SourceFile, method: &Method) -> bool {
    let (tokens, opening) = (file.tokens, method.body.start - 1);
    let only = match file.language {
        Language::Java => only_statement(tokens, opening),
        Language::Kotlin => kotlin::only_statement(tokens, method.body.clone()),
    };
    let Some(start) = only else {
        return is_empty_with_todo(tokens, opening);
    };
    let expects_exception = method.header.annotation("Test").is_some_and(|test| {
        let names = ["expected", "expectedExceptions"];
        names
            .iter()
            .any(|name| test.argument(tokens, name).is_some())
    });
    if let Some(class) = thrown(tokens, start) {
        let is_unwritten = UNWRITTEN_EXCEPTIONS.contains(&tokens.at(class));
        return !expects_exception && (is_unwritten || says_unwritten(tokens, class + 1));
    }
    let function = last_name(tokens, start);
    match tokens.at(function) {
        "TODO" => !expects_exception,
        "error" if function > start => false,
        "fail" | "error" => says_unwritten(tokens, function + 1),
        _ => false,
    }
}

/// What the set-up of a class hands on to its subclasses.
pub struct SetUp {
    class: String,
    superclass: Option<String>,
    /// The full names that its file's imports could give the superclass.
    imported: Imported,
    methods: Vec<String>,
    aborting: Vec<Hook>,
}

enum Imported {
    ByName(String),
    /// A class of the same package comes before these.
    ByWildcard(Vec<String>),
}

impl Imported {
    fn find(class: &str, imports: &[String]) -> Self {
        if let Some(import) = imports
            .iter()
            .find(|it| it.rsplit('.').next() == Some(class))
        {
            return Self::ByName(import.clone());
        }
        let packages = imports.iter().filter_map(|it| it.strip_suffix('*'));
        Self::ByWildcard(packages.map(|package| [package, class].concat()).collect())
    }
}

struct Hook {
    method: String,
    annotation: String,
}

impl SetUp {
    /// One for each class of `file`, in order.
    pub fn all_of(file: &SourceFile) -> Vec<Self> {
        let of_class = |class| Self::of(file, class);
        file.classes.iter().map(of_class).collect()
    }

    fn of(file: &SourceFile, class: &Class) -> Self {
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
            superclass: class.supertypes.first().map(|&name| name.into()),
            imported: Imported::find(class.supertypes.first().unwrap_or(&""), &file.imports),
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
/// with those that it inherits and does not override.
pub fn aborting_hooks(
    set_ups: &Arc<Vec<SetUp>>,
    mut position: usize,
    path: &str,
    files: &TestFiles,
) -> Vec<String> {
    let (mut annotations, mut overriding) = (Vec::new(), Vec::new());
    let (mut set_ups, mut path) = (set_ups.clone(), Arc::<str>::from(path));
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
            let Some(other) = file_of(&superclass, &set_up.imported, &path, files) else {
                break;
            };
            let read = || syntax::read_file(&other, files, SetUp::all_of).unwrap_or_default();
            set_ups = files.cached(&other, read);
            path = other;
        }
        match find(&set_ups) {
            Some(found) => position = found,
            None => break,
        }
    }
    annotations
}

/// The file of the `class` that the file at `user` names. `None` if several modules have one.
fn file_of(class: &str, imported: &Imported, user: &str, files: &TestFiles) -> Option<Arc<str>> {
    let file_names = Language::EXTENSIONS.map(|extension| format!("{class}.{extension}"));
    let beside = |name: &String| {
        Some(
            files
                .source(&paths::below(paths::folder(user), name))?
                .path
                .clone(),
        )
    };
    let full_names = match imported {
        Imported::ByName(name) => std::slice::from_ref(name),
        Imported::ByWildcard(names) => match file_names.iter().find_map(beside) {
            Some(path) => return Some(path),
            None => names,
        },
    };
    let mut found = Vec::new();
    for (file_name, extension) in file_names.iter().zip(Language::EXTENSIONS) {
        for name in full_names {
            found.extend(files.ending_like(&format!("{name}.{extension}"), file_name));
        }
    }
    found.pop().filter(|_| found.is_empty())
}
