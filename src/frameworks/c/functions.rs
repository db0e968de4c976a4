//! Plain functions as tests. Such a function is a test because a macro is given its name.

use std::ops::Range;
use std::sync::OnceLock;

use rustc_hash::{FxHashMap, FxHashSet};

use super::calls::{Call, definitions};
use super::code::{Code, sources_with};
use super::lexer::lex;
use crate::files::paths;
use crate::frameworks::TestFiles;
use crate::frameworks::tokens::{Kind, Tokens};

pub struct Function<'a> {
    pub name: &'a str,
    /// The index of the first token of its type.
    start: usize,
    pub head: Call<'a>,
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

    pub fn span(&self) -> Range<usize> {
        self.head.tokens.span(self.start, self.body)
    }

    fn is_static(&self) -> bool {
        (self.start..self.head.start).any(|index| self.head.tokens.at(index) == "static")
    }
}

/// The names that a file assigns to, which are therefore no functions.
pub struct Variables<'a>(FxHashSet<&'a str>);

impl<'a> Variables<'a> {
    pub fn of(tokens: &Tokens<'a>) -> Self {
        let assigned = (0..tokens.len()).filter(|&index| tokens.at(index + 1) == "=");
        Self(assigned.map(|index| tokens.at(index)).collect())
    }

    /// The function that `call` is given: its first argument that is a name, and no variable's.
    pub fn function_in<'c>(&self, call: Call<'c>) -> Option<&'c str> {
        let tokens = call.tokens;
        call.arguments().into_iter().find_map(|mut argument| {
            argument.start += usize::from(tokens.at(argument.start) == "&");
            call.word(&argument).filter(|name| !self.0.contains(name))
        })
    }
}

/// The names that are given to some macros, in one file and in the rest of the project.
pub struct Registrations<'a> {
    macros: &'a [&'a str],
    path: &'a str,
    files: &'a TestFiles,
    here: FxHashSet<&'a str>,
}

/// For each name, the files that give it to a macro and do not define it.
#[derive(Default)]
struct Elsewhere(FxHashMap<String, Vec<IncludedNames>>);

/// The names of the files that a file includes.
type IncludedNames = std::sync::Arc<FxHashSet<String>>;

impl<'a> Registrations<'a> {
    pub fn new(macros: &'a [&'a str], path: &'a str, code: &'a Code, files: &'a TestFiles) -> Self {
        Self {
            macros,
            path,
            files,
            here: registered_in(code, macros),
        }
    }

    pub fn has_here(&self, name: &str) -> bool {
        self.here.contains(name)
    }

    pub fn has(&self, function: &Function) -> bool {
        self.has_here(function.name) || self.has_elsewhere(function.name, function.is_static())
    }

    /// Another file can name a static function only if it includes this one.
    pub fn has_elsewhere(&self, name: &str, is_static: bool) -> bool {
        let once = self.files.cached(&self.macros.join(" "), OnceLock::new);
        let elsewhere: &Elsewhere = once.get_or_init(|| Elsewhere::find(self.macros, self.files));
        let mut callers = elsewhere.0.get(name).into_iter().flatten();
        callers.any(|included| !is_static || included.contains(paths::file_name(self.path)))
    }
}

impl Elsewhere {
    fn find(macros: &[&str], files: &TestFiles) -> Self {
        let mut found = Self::default();
        for source in sources_with(macros, files) {
            let code = lex(&source.text);
            let mut names = registered_in(&code, macros);
            for definition in definitions(&code.tokens) {
                names.remove(definition.name());
                // A macro that defines a test has the name as its argument.
                names.remove(code.tokens.at(definition.start + 2));
            }
            let included = code
                .includes
                .iter()
                .map(|path| paths::file_name(path).to_owned());
            let included = IncludedNames::new(included.collect());
            for name in names {
                found
                    .0
                    .entry(name.to_owned())
                    .or_default()
                    .push(included.clone());
            }
        }
        found
    }
}

fn registered_in<'a>(code: &'a Code, macros: &[&str]) -> FxHashSet<&'a str> {
    let variables = Variables::of(&code.tokens);
    code.live_calls()
        .filter(|call| macros.contains(&call.name()) && call.body().is_none())
        .filter_map(|call| variables.function_in(call))
        .collect()
}
