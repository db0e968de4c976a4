//! The classes of a file, and which of them skip every test in their set-up.

use rustc_hash::FxHashMap;

use crate::frameworks::c::code::Code;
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

    pub fn always_skips(&self, name: &str) -> bool {
        HOOKS.iter().any(|hook| self.skips_in(name, hook))
    }

    fn skips_in(&self, name: &str, hook: &str) -> bool {
        let tokens = &self.code.tokens;
        let lineage = std::iter::successors(self.by_name.get(name), |fixture| {
            self.by_name.get(fixture.base?)
        });
        for fixture in lineage.take(MAX_BASES) {
            let body = match fixture.hooks.get(hook) {
                _ if fixture.starts.len() > 1 => return false,
                None => continue,
                Some(None) => return false,
                Some(&Some(body)) => body,
            };
            if self.code.always_calls(body, SKIP_MACROS) {
                return true;
            }
            let calls_base = |start| tokens.reads(start + 1, &[":", ":", hook]);
            if !always_reached(tokens, body).any(calls_base) {
                return false;
            }
        }
        false
    }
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
