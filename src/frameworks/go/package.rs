//! Whether `go test` builds a file, and whether its package's `TestMain` lets any test run.

use std::sync::{Arc, LazyLock, OnceLock};

use regex::Regex;

use super::body::{Body, Code};
use super::constraint::Constraint;
use super::functions::{Function, lex};
use super::module::Module;
use crate::files::paths;
use crate::frameworks::tokens::Tokens;
use crate::frameworks::{ItemKind, Refusal, TestFiles};

const MISNAMED: Refusal = Refusal {
    why: "its file's name does not end in `_test.go`",
    help: "move it to a `_test.go` file; code that is not a test takes `req:implements`",
};

const HIDDEN: Refusal = Refusal {
    why: "Go ignores a file whose name starts with `_` or `.`",
    help: "rename the file",
};

const NEVER_BUILT: Refusal = Refusal {
    why: "its file's build constraint needs `ignore`, or can never hold",
    help: "fix the `//go:build` line, or record a [[gap]]",
};

const NEVER_RUN: Refusal = Refusal {
    why: "its package's `TestMain` never calls `Run`",
    help: "call `m.Run()` in `TestMain`",
};

/// The test files directly in `folder` that Go looks at.
pub fn test_files<'f>(folder: &str, files: &'f TestFiles) -> impl Iterator<Item = &'f Arc<str>> {
    let below = files.below(folder).iter();
    below.filter(move |path| kind_of_name(path) == ItemKind::Test && paths::folder(path) == folder)
}

fn kind_of_name(path: &str) -> ItemKind {
    if !path.ends_with("_test.go") {
        return ItemKind::Refused(&MISNAMED);
    }
    ItemKind::refused_if(paths::file_name(path).starts_with(['_', '.']), &HIDDEN)
}

/// What every test in the file inherits.
pub fn kind_of_file(path: &str, tokens: &Tokens, files: &TestFiles) -> ItemKind {
    let kind = kind_of_name(path);
    if kind != ItemKind::Test {
        return kind;
    }
    let folder = paths::folder(path);
    let package = Package::of(folder, files);
    let is_never_run = package.has_idle_main || has_idle_main(tokens);
    let folder_kind = match package.folder_kind {
        ItemKind::Refused(_) if files.is_named_by_runner(path) => ItemKind::Test,
        kind => kind,
    };
    folder_kind
        .or(ItemKind::refused_if(
            !is_built(path, tokens, files),
            &NEVER_BUILT,
        ))
        .or(ItemKind::refused_if(is_never_run, &NEVER_RUN))
}

/// Whether a result can come from a test of this `kind`.
pub fn may_be_reported(kind: ItemKind) -> bool {
    kind != ItemKind::Refused(&NEVER_BUILT)
}

/// Whether some build has the file.
pub fn is_built(path: &str, tokens: &Tokens, files: &TestFiles) -> bool {
    let constraint = Constraint::of(path, tokens);
    constraint.is_empty()
        || constraint.is_satisfiable(Module::around(paths::folder(path), files).minor_version)
}

pub struct Package {
    folder_kind: ItemKind,
    /// A file that is in every build has a `TestMain` that runs no test.
    has_idle_main: bool,
    /// The functions of such files that always skip the test that is passed to them, each after the
    /// name in its `package` clause. A folder may hold both `a` and `a_test`.
    skipping_helpers: Vec<(String, String)>,
}

impl Package {
    pub fn of(folder: &str, files: &TestFiles) -> Arc<Self> {
        let once = files.cached(folder, OnceLock::<Arc<Self>>::new);
        once.get_or_init(|| Arc::new(Self::read(folder, files)))
            .clone()
    }

    fn read(folder: &str, files: &TestFiles) -> Self {
        // As gofmt indents a skip that is under no condition. Few files have one, so few are lexed.
        static SURE_SKIP: LazyLock<Regex> = lazy_regex!(r"(?-u)(\n\t|\) ?\{ )\w+\.Skip");
        let mut package = Self {
            folder_kind: Module::around(folder, files).kind_of_folder(folder),
            has_idle_main: false,
            skipping_helpers: Vec::new(),
        };
        // The texts are not kept, since few are needed again.
        for source in test_files(folder, files).filter_map(|path| files.tree.read_lossy(path).ok())
        {
            if source.text.contains("TestMain") || SURE_SKIP.is_match(&source.text) {
                let tokens = lex(&source.text);
                if Constraint::of(&source.path, &tokens).is_empty() {
                    package.add_file(&tokens);
                }
            }
        }
        package
    }

    fn add_file(&mut self, tokens: &Tokens) {
        self.has_idle_main |= has_idle_main(tokens);
        let helpers = Code::new(tokens, &Function::all(tokens)).skipping_helpers;
        let with_clause = |name: &str| (clause_of(tokens).to_owned(), name.to_owned());
        self.skipping_helpers
            .extend(helpers.into_iter().map(with_clause));
    }

    /// The skipping helpers that the file with these `tokens` can call.
    pub fn skipping_helpers_for(&self, tokens: &Tokens) -> impl Iterator<Item = &str> {
        let helpers = self.skipping_helpers.iter();
        let visible = helpers.filter(|(clause, _)| clause == clause_of(tokens));
        visible.map(|(_, name)| name.as_str())
    }
}

/// The name after `package`, which is the first word of any file.
fn clause_of<'a>(tokens: &Tokens<'a>) -> &'a str {
    tokens.at(1)
}

fn has_idle_main(tokens: &Tokens) -> bool {
    if !tokens.text.contains("TestMain") {
        return false;
    }
    let is_main = |function: &&Function| {
        function.name == "TestMain"
            && function.receiver.is_none()
            && function.testing_type(tokens) == Some("M")
    };
    let code = Code::new(tokens, &[]);
    let functions = Function::all(tokens);
    functions
        .iter()
        .find(is_main)
        .is_some_and(|main| !may_run_tests(&Body::of(&code, main)))
}

/// Whatever is given the `*testing.M` may call its `Run`.
fn may_run_tests(main: &Body) -> bool {
    let tokens = main.code.tokens;
    let exit = main.statements.iter().find(|statement| {
        tokens.reads(statement.start, &["os", ".", "Exit"]) && main.always_reaches(statement.start)
    });
    main.uses().any(|index| {
        let is_discarded = tokens.reads(index - 2, &["_", "="]) && tokens.at(index + 1) != ".";
        !is_discarded
            && exit.is_none_or(|exit| index < exit.end)
            && main.kind_at(index) == ItemKind::Test
    })
}
