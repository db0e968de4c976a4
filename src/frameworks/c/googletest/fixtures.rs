//! The classes of a file, and which of them skip every test in their set-up.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::files::{Source, paths};
use crate::frameworks::TestFiles;
use crate::frameworks::c::code::Code;
use crate::frameworks::c::found::File;
use crate::frameworks::c::lexer::lex;
use crate::frameworks::statements::always_reached;
use crate::frameworks::tokens::{Kind, Tokens};

pub const SKIP_MACROS: &[&str] = &["GTEST_SKIP"];

const HOOKS: [&str; 3] = ["SetUp", "SetUpTestSuite", "SetUpTestCase"];

/// How many base classes are looked at. It also ends a cycle.
const MAX_BASES: usize = 8;

pub struct Fixtures<'a> {
    code: &'a Code<'a>,
    by_name: FxHashMap<&'a str, Fixture<'a>>,
}

#[derive(Default)]
struct Fixture<'a> {
    /// The first token of each declaration. Each namespace or branch of an `#if` may have one.
    starts: Vec<usize>,
    /// Its first base class, or the class that it is an alias of.
    base: Option<&'a str>,
    /// The name of each hook that it has, with its `{` if it is defined in this file.
    hooks: FxHashMap<&'a str, Option<usize>>,
}

impl<'a> Fixtures<'a> {
    pub fn find(code: &'a Code<'a>) -> Self {
        let tokens = &code.tokens;
        let mut fixtures = Self {
            code,
            by_name: FxHashMap::default(),
        };
        for index in 0..tokens.len() {
            match tokens.at(index) {
                "class" | "struct" => fixtures.add_class(index),
                "using" if tokens.at(index + 2) == "=" => {
                    fixtures.declare(index, class_named_at(tokens, index + 3));
                }
                // `void Fixture::SetUp() { .. }`
                hook if HOOKS.contains(&hook) && tokens.before(index, 4) == "void" => {
                    fixtures.add_hook(tokens.before(index, 3), index);
                }
                _ => {}
            }
        }
        fixtures
    }

    fn add_class(&mut self, keyword: usize) {
        let tokens = &self.code.tokens;
        let is_definition = matches!(tokens.at(keyword + 2), "{" | ":" | "final");
        let Some(body) = is_definition.then(|| body_of(tokens, keyword)).flatten() else {
            return;
        };
        let base = (keyword + 2..body)
            .find(|&index| !matches!(tokens.at(index), ":" | "final" | "public" | "virtual"));
        self.declare(keyword, base.and_then(|base| class_named_at(tokens, base)));
        for index in tokens.children(body) {
            if HOOKS.contains(&tokens.at(index)) && tokens.at(index + 1) == "(" {
                self.add_hook(tokens.at(keyword + 1), index);
            }
        }
    }

    fn declare(&mut self, keyword: usize, base: Option<&'a str>) {
        let fixture = self
            .by_name
            .entry(self.code.tokens.at(keyword + 1))
            .or_default();
        fixture.starts.push(keyword);
        fixture.base = base;
    }

    fn add_hook(&mut self, class: &'a str, name: usize) {
        let hooks = &mut self.by_name.entry(class).or_default().hooks;
        hooks.insert(self.code.tokens.at(name), body_of(&self.code.tokens, name));
    }

    /// The first token of the class, if the file declares it once.
    pub fn start_of(&self, name: &str) -> Option<usize> {
        match self.by_name.get(name)?.starts[..] {
            [only] => Some(only),
            _ => None,
        }
    }

    /// Whether the fixture `name` of `file` skips its tests, by its own code or by that of a header.
    pub fn always_skips(&self, name: &str, file: &File) -> bool {
        HOOKS.iter().any(|hook| match self.effect_of(name, hook) {
            Effect::Skips => true,
            Effect::Runs => false,
            Effect::ThatOf(class) => {
                let mut headers = file
                    .code
                    .includes
                    .iter()
                    .filter_map(|include| header_path(include, file));
                headers.any(|path| SkippingHooks::of(&path, file.files).has(class, hook))
            }
        })
    }

    fn effect_of<'s>(&'s self, mut name: &'s str, hook: &str) -> Effect<'s> {
        let tokens = &self.code.tokens;
        for _ in 0..MAX_BASES {
            let Some(fixture) = self.by_name.get(name) else {
                return Effect::ThatOf(name);
            };
            let calls_base = |start| tokens.reads(start + 1, &[":", ":", hook]);
            match fixture.hooks.get(hook) {
                _ if fixture.starts.len() > 1 => break,
                None if fixture.starts.is_empty() => return Effect::ThatOf(name),
                None => {}
                Some(&Some(body)) if self.code.always_calls(body, SKIP_MACROS) => {
                    return Effect::Skips;
                }
                Some(&Some(body)) if always_reached(tokens, body).any(calls_base) => {}
                Some(_) => break,
            }
            let Some(base) = fixture.base else { break };
            name = base;
        }
        Effect::Runs
    }
}

/// What one hook of a fixture does to its tests.
#[derive(PartialEq)]
enum Effect<'a> {
    Skips,
    Runs,
    /// It depends on this class, which the file does not declare.
    ThatOf(&'a str),
}

/// The classes of a header, each with a hook that always skips.
#[derive(Default)]
struct SkippingHooks(Vec<(String, &'static str)>);

impl SkippingHooks {
    fn of(path: &str, files: &TestFiles) -> Arc<Self> {
        files.cached(path, || {
            let may_skip =
                |source: &Arc<Source>| SKIP_MACROS.iter().any(|it| source.text.contains(it));
            let source = files.source(path).filter(may_skip);
            source
                .map(|source| Self::read(&lex(&source.text)))
                .unwrap_or_default()
        })
    }

    fn read(code: &Code) -> Self {
        let fixtures = Fixtures::find(code);
        let all = fixtures
            .by_name
            .keys()
            .flat_map(|class| HOOKS.map(|hook| (*class, hook)));
        let skipping = all.filter(|(class, hook)| fixtures.effect_of(class, hook) == Effect::Skips);
        Self(
            skipping
                .map(|(class, hook)| (class.to_owned(), hook))
                .collect(),
        )
    }

    fn has(&self, class: &str, hook: &str) -> bool {
        self.0.iter().any(|own| own.0 == class && own.1 == hook)
    }
}

/// The header that `file` means by `include`: the one beside it, or else the only one whose path ends so.
fn header_path(include: &str, file: &File) -> Option<Arc<str>> {
    let beside = paths::join(paths::folder(file.path), include);
    if file.files.tree.is_listed(&beside) {
        return Some(beside.into());
    }
    let mut found = file.files.ending_like(include, paths::file_name(include));
    found.pop().filter(|_| found.is_empty())
}

/// The name at `start`, unless it is of another namespace.
fn class_named_at<'a>(tokens: &Tokens<'a>, start: usize) -> Option<&'a str> {
    let is_plain = tokens.kind(start) == Some(Kind::Word) && tokens.at(start + 1) != ":";
    is_plain.then(|| tokens.at(start))
}

/// The `{` of the class or method that begins at `start`. `None` if it is only declared there.
fn body_of(tokens: &Tokens, start: usize) -> Option<usize> {
    // Without a limit, a long file with no `;` or `{` would take quadratic time.
    const MAX_HEADER_TOKENS: usize = 60;
    tokens
        .siblings(start..tokens.len())
        .take(MAX_HEADER_TOKENS)
        .take_while(|&index| tokens.at(index) != ";")
        .find(|&index| tokens.at(index) == "{")
}
