//! The specifications and implementations in tracey's `config.styx`.

use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::FxHashSet;

pub const PATH: &str = ".config/tracey/config.styx";

/// What an implementation with no `include` has.
const DEFAULT_SOURCES: &str = "**/*.rs";

/// A comment, a string, a bracket or a bare word of Styx.
static TOKEN: LazyLock<Regex> = lazy_regex!(r#"//.*|"(?:[^"\\]|\\.)*"|[(){}]|[^\s(){},"]+"#);

#[derive(Debug, Default, PartialEq)]
pub struct Config<'a> {
    pub specs: Vec<Spec<'a>>,
}

#[derive(Debug, Default, PartialEq)]
pub struct Spec<'a> {
    pub include: Vec<&'a str>,
    pub impls: Vec<Impl<'a>>,
}

#[derive(Debug, Default, PartialEq)]
pub struct Impl<'a> {
    name: Option<&'a str>,
    include: Vec<&'a str>,
    test_include: Vec<&'a str>,
    pub exclude: Vec<&'a str>,
}

impl<'a> Config<'a> {
    pub fn parse(text: &'a str) -> Self {
        let mut config = Self::default();
        // The keys of the lists that are open, outermost first.
        let mut lists = Vec::new();
        let mut previous = "";
        let tokens = TOKEN.find_iter(text).map(|token| token.as_str());
        for token in tokens.filter(|token| !token.starts_with("//")) {
            match (token, &lists[..]) {
                ("(", _) => lists.push(previous),
                (")", _) => _ = lists.pop(),
                ("{", ["specs"]) => config.specs.push(Spec::default()),
                _ => {
                    if let Some(spec) = config.specs.last_mut() {
                        spec.read(token, previous, &lists);
                    }
                }
            }
            previous = token.trim_matches('"');
        }
        config
    }

    pub fn impls(&self) -> impl Iterator<Item = &Impl<'a>> {
        self.specs.iter().flat_map(|spec| &spec.impls)
    }

    /// The name of each implementation, once. Empty unless some specification has several, since
    /// only then can the tests of one pass for those of another.
    pub fn rival_names(&self) -> Vec<&'a str> {
        if self.specs.iter().all(|spec| spec.impls.len() < 2) {
            return Vec::new();
        }
        let mut seen = FxHashSet::default();
        let names = self.impls().map(Impl::name);
        names.filter(|name| seen.insert(*name)).collect()
    }
}

impl<'a> Spec<'a> {
    /// `lists` are the keys of the lists that `token` is in.
    fn read(&mut self, token: &'a str, previous: &str, lists: &[&str]) {
        let word = token.trim_matches('"');
        match (lists, self.impls.last_mut()) {
            ([.., "impls"], _) if token == "{" => self.impls.push(Impl::default()),
            ([.., "impls"], Some(last)) if previous == "name" => _ = last.name.get_or_insert(word),
            ([.., "impls", "include"], Some(last)) => last.include.push(word),
            ([.., "impls", "test_include"], Some(last)) => last.test_include.push(word),
            ([.., "impls", "exclude"], Some(last)) => last.exclude.push(word),
            ([.., "include"], _) => self.include.push(word),
            _ => {}
        }
    }
}

impl<'a> Impl<'a> {
    pub fn name(&self) -> &'a str {
        self.name.unwrap_or("unnamed")
    }

    /// The globs of its code and its tests.
    pub fn sources(&self) -> impl Iterator<Item = &'a str> {
        let written = self.include.iter().chain(&self.test_include).copied();
        written.chain(self.include.is_empty().then_some(DEFAULT_SOURCES))
    }
}

#[cfg(test)]
mod tests {
    use super::Config;

    #[test]
    fn a_glob_means_what_the_lists_around_it_say() {
        let text = r#"specs ({
            source_url https://example.com/a
            include (a/*.md "b/*.{md,mdx}") // include (old.md)
            impls (
                {name one, include (c/*.md), exclude(d)}
                {name two, test_include (e
                    // f
                )}
            )
        })"#;
        let config = Config::parse(text);
        assert_eq!(config.specs[0].include, ["a/*.md", "b/*.{md,mdx}"]);
        assert_eq!(config.rival_names(), ["one", "two"]);
        let sources = config.impls().map(|it| Vec::from_iter(it.sources()));
        assert_eq!(
            Vec::from_iter(sources),
            [vec!["c/*.md"], vec!["e", "**/*.rs"]]
        );
        assert_eq!(config.specs[0].impls[0].exclude, ["d"]);
    }
}
