//! The tests that a project names in a macro, as it must where they do not register themselves.

use std::cell::LazyCell;
use std::ops::Range;
use std::sync::{Arc, LazyLock, OnceLock};

use regex::Regex;
use rustc_hash::{FxHashMap, FxHashSet};

use super::calls::{Call, definitions};
use super::code::{Code, sources_with};
use super::found::File;
use super::lexer::lex;
use crate::files::paths;
use crate::frameworks::outline::range_around;
use crate::frameworks::tokens::Tokens;
use crate::frameworks::{Refusal, TestFiles};

pub const NOT_RUN: Refusal = Refusal {
    why: "no macro runs it",
    help: "give its name to the macro that runs a test; if that is the project's own, list it in [test-macros]",
};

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
    file: &'a File<'a>,
    here: FxHashSet<&'a str>,
    elsewhere: Arc<OnceLock<Elsewhere>>,
}

/// For each name, the files that give it to a macro and do not define it.
#[derive(Default)]
struct Elsewhere(FxHashMap<String, Vec<IncludedNames>>);

/// The names of the files that a file includes.
type IncludedNames = Arc<FxHashSet<String>>;

impl<'a> Registrations<'a> {
    pub fn new(macros: &'a [&'a str], file: &'a File<'a>) -> Self {
        let here = registered_in(file.code, macros);
        let elsewhere = file.files.cached(&macros.join(" "), OnceLock::new);
        Self {
            macros,
            file,
            here,
            elsewhere,
        }
    }

    /// Another file can name a static function only if it includes this one.
    pub fn has(&self, name: &str, is_static: bool) -> bool {
        if self.here.contains(name) {
            return true;
        }
        let elsewhere = self
            .elsewhere
            .get_or_init(|| Elsewhere::find(self.macros, self.file.files));
        let mut callers = elsewhere.0.get(name).into_iter().flatten();
        callers.any(|included| !is_static || included.contains(paths::file_name(self.file.path)))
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
    let unused = LazyCell::new(|| unused_arrays(code));
    code.live_calls()
        .filter(|call| macros.contains(&call.name()) && call.body().is_none())
        .filter(|call| range_around(&unused, call.start).is_none())
        .filter_map(|call| variables.function_in(call))
        .collect()
}

/// The tokens inside each array that a function declares, and that nothing mentions after that. No
/// other file can reach such an array, so the tests that it lists are never run.
fn unused_arrays(code: &Code) -> Vec<Range<usize>> {
    let tokens = &code.tokens;
    let is_live = |&index: &usize| !code.conditionals.is_dead(tokens.start(index));
    let mut unused = Vec::new();
    for body in definitions(tokens).into_iter().filter_map(Call::body) {
        let last_mentions: LazyCell<FxHashMap<&str, usize>, _> = LazyCell::new(|| {
            let live = tokens.inside(body).filter(is_live);
            live.map(|index| (tokens.at(index), index)).collect()
        });
        for name in tokens.inside(body) {
            let assignment = tokens.after(name + 1);
            if tokens.at(name + 1) == "["
                && tokens.reads(assignment, &["=", "{"])
                && last_mentions.get(tokens.at(name)) == Some(&name)
                && !is_in_macro_definition(tokens.at(name), tokens.text)
            {
                unused.push(tokens.inside(assignment + 1));
            }
        }
    }
    unused
}

/// Directives are no tokens, and a macro may use an array by a fixed name.
fn is_in_macro_definition(name: &str, text: &str) -> bool {
    static DEFINITION: LazyLock<Regex> = lazy_regex!(r"#\s*define\b(?:.*\\\r?\n)*.*");
    DEFINITION
        .find_iter(text)
        .any(|it| it.as_str().contains(name))
}

/// The uses of a macro that takes a group and a name, or a group alone with an empty name.
pub struct Pairs<'a> {
    name: &'static str,
    file: &'a File<'a>,
    here: OnceLock<PairSet>,
}

type PairSet = FxHashSet<[String; 2]>;

impl<'a> Pairs<'a> {
    pub fn new(name: &'static str, file: &'a File<'a>) -> Self {
        let here = OnceLock::new();
        Self { name, file, here }
    }

    pub fn has_here(&self, pair: [&str; 2]) -> bool {
        let here = self.here.get_or_init(|| self.in_code(self.file.code));
        here.contains(&pair.map(str::to_owned))
    }

    pub fn has(&self, pair: [&str; 2]) -> bool {
        let files = self.file.files;
        let in_project = || {
            let sources = sources_with(&[self.name], files);
            sources
                .iter()
                .flat_map(|source| self.in_code(&lex(&source.text)))
                .collect()
        };
        self.has_here(pair) || {
            let once = files.cached(self.name, OnceLock::<PairSet>::new);
            once.get_or_init(in_project)
                .contains(&pair.map(str::to_owned))
        }
    }

    fn in_code(&self, code: &Code) -> PairSet {
        let uses = code.live_calls().filter(|call| call.name() == self.name);
        uses.map(|call| call.pair().unwrap_or([code.tokens.at(call.start + 2), ""]))
            .map(|pair| pair.map(str::to_owned))
            .collect()
    }
}
