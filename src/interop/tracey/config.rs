//! The globs in tracey's `config.styx`.

use std::sync::LazyLock;

use regex::Regex;

/// What an implementation with no `include` has.
const DEFAULT_SOURCES: &str = "**/*.rs";

/// A comment, a string, a bracket or a bare word of Styx.
static TOKEN: LazyLock<Regex> = lazy_regex!(r#"//.*|"(?:[^"\\]|\\.)*"|[(){}]|[^\s(){},"]+"#);

#[derive(Debug, Default, PartialEq)]
pub struct Config<'a> {
    pub specifications: Vec<&'a str>,
    pub sources: Vec<&'a str>,
    pub excluded: Vec<&'a str>,
}

impl<'a> Config<'a> {
    pub fn parse(text: &'a str) -> Self {
        let mut config = Self::default();
        // The keys of the lists that are open, outermost first.
        let mut lists = Vec::new();
        let (mut previous, mut has_include) = ("", false);
        let tokens = TOKEN.find_iter(text).map(|token| token.as_str());
        for token in tokens.filter(|token| !token.starts_with("//")) {
            let word = token.trim_matches('"');
            match (token, &lists[..]) {
                ("(", _) => lists.push(previous),
                (")", _) => _ = lists.pop(),
                ("{", [.., "impls"]) => has_include = false,
                ("}", [.., "impls"]) if !has_include => config.sources.push(DEFAULT_SOURCES),
                (_, [.., "impls", "include"]) => {
                    has_include = true;
                    config.sources.push(word);
                }
                (_, [.., "impls", "test_include"]) => config.sources.push(word),
                (_, [.., "impls", "exclude"]) => config.excluded.push(word),
                (_, [.., "include"]) => config.specifications.push(word),
                _ => {}
            }
            previous = word;
        }
        config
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
        let expected = Config {
            specifications: vec!["a/*.md", "b/*.{md,mdx}"],
            sources: vec!["c/*.md", "e", "**/*.rs"],
            excluded: vec!["d"],
        };
        assert_eq!(Config::parse(text), expected);
    }
}
