//! The user's flags for `go test`, and which tests they may cut short. Go reports nothing of a
//! subtest that it leaves out, and passes its parent.

use regex::Regex;

use super::names::runtime_name;
use crate::frameworks::TestFile;

/// What the words of `GOFLAGS` and then those of a command ask for.
#[derive(Default)]
pub struct Flags {
    skip: Option<Pattern>,
    /// A `-test.run` after `-args`. Any other gives way to the one that selects the covering tests.
    run: Option<Pattern>,
    /// testify's filter of a suite's methods.
    pub filters_methods: bool,
    pub fails_fast: bool,
}

impl Flags {
    pub fn parse(words: &[String]) -> Self {
        let mut flags = Self::default();
        let mut is_for_binary = false;
        for (position, word) in words.iter().enumerate() {
            let Some(flag) = word.strip_prefix('-') else {
                continue;
            };
            let next = words.get(position + 1).map_or("", String::as_str);
            let (name, value) = flag.split_once('=').unwrap_or((flag, next));
            let name = name.trim_start_matches('-');
            match name.strip_prefix("test.").unwrap_or(name) {
                "args" => is_for_binary = true,
                "skip" => flags.skip = Pattern::parse(value),
                "run" if is_for_binary => flags.run = Pattern::parse(value),
                "testify.m" => flags.filters_methods = true,
                "failfast" => flags.fails_fast = true,
                _ => {}
            }
        }
        flags
    }

    pub fn has_filter(&self) -> bool {
        self.skip.is_some() || self.run.is_some() || self.filters_methods
    }

    /// Whether the test that is spelt so may run without some of its subtests.
    pub fn may_cut(&self, file: &TestFile, spelling: &str) -> bool {
        let name = runtime_name(spelling);
        let is_skipped_below = self.skip.as_ref().is_some_and(|skip| {
            skip.below(&name)
                .any(|levels| !levels.is_empty() && may_have(file, &name, levels))
        });
        let is_run_in_part = self.run.as_ref().is_some_and(|run| {
            run.below(&name).all(|levels| !levels.is_empty())
                && may_have(file, &name, &[Level(None)])
        });
        is_skipped_below || is_run_in_part
    }
}

/// Whether the test called `name` may have a subtest that `levels` match, as far as its source says.
fn may_have(file: &TestFile, name: &str, levels: &[Level]) -> bool {
    let Some((level, deeper)) = levels.split_first() else {
        return true;
    };
    let [item] = file.namesakes(name).collect::<Vec<_>>()[..] else {
        return true;
    };
    let mut matching = item
        .cases
        .listed
        .iter()
        .filter(|case| level.matches(&case.name));
    !item.cases.is_complete
        || matching.any(|case| may_have(file, &format!("{name}/{}", case.name), deeper))
}

/// The alternatives of a pattern, each with an expression for each level of a name.
struct Pattern(Vec<Vec<Level>>);

/// `None` if the expression cannot be read here, so that it may match anything.
struct Level(Option<Regex>);

impl Level {
    fn new(expression: &str) -> Self {
        Self(Regex::new(&runtime_name(expression)).ok())
    }

    fn matches(&self, name: &str) -> bool {
        self.0.as_ref().is_none_or(|regex| regex.is_match(name))
    }
}

impl Pattern {
    /// Go splits at each `|` and `/` that is outside brackets. `None` for an empty pattern.
    fn parse(text: &str) -> Option<Self> {
        let (mut alternatives, mut levels) = (Vec::new(), Vec::new());
        let (mut start, mut classes, mut groups) = (0, 0_usize, 0_isize);
        let mut characters = text.char_indices();
        while let Some((offset, character)) = characters.next() {
            match character {
                '\\' => _ = characters.next(),
                '[' => classes += 1,
                ']' => classes = classes.saturating_sub(1),
                '(' if classes == 0 => groups += 1,
                ')' if classes == 0 => groups -= 1,
                '/' | '|' if classes == 0 && groups == 0 => {
                    levels.push(Level::new(&text[start..offset]));
                    start = offset + 1;
                    if character == '|' {
                        alternatives.push(std::mem::take(&mut levels));
                    }
                }
                _ => {}
            }
        }
        levels.push(Level::new(&text[start..]));
        alternatives.push(levels);
        (!text.is_empty()).then_some(Self(alternatives))
    }

    /// For each alternative that matches `name`, the levels that are left for its subtests.
    fn below(&self, name: &str) -> impl Iterator<Item = &[Level]> {
        let matching = self.0.iter().filter(move |levels| {
            levels
                .iter()
                .zip(name.split('/'))
                .all(|(level, part)| level.matches(part))
        });
        matching.map(move |levels| levels.get(name.split('/').count()..).unwrap_or_default())
    }
}

/// The words of `GOFLAGS`, in which quotes count only around a whole word.
pub fn split_goflags(text: &str) -> Vec<String> {
    let mut words = Vec::new();
    let mut rest = text.trim_start();
    while let Some(first) = rest.chars().next() {
        let (word, after) = match first {
            '"' | '\'' => rest[1..].split_once(first),
            _ => rest.split_once(char::is_whitespace),
        }
        .unwrap_or((rest, ""));
        words.push(word.to_owned());
        rest = after.trim_start();
    }
    words
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::frameworks::testing::test_file;

    #[test]
    fn a_filter_concerns_only_the_tests_whose_subtests_it_may_match() {
        let source = r#"package a
func TestKnown(t *testing.T) { t.Run("a b", check); t.Run("c", func(t *testing.T) { t.Log() }) }
func TestOpen(t *testing.T) { each(t) }
func TestLeaf(t *testing.T) { t.Fatal() }"#;
        let file = test_file("a_test.go", source);
        let cut = |line: &str| {
            let flags = Flags::parse(&split_goflags(line));
            let mut names = vec!["TestKnown", "TestOpen", "TestLeaf"];
            names.retain(|name| flags.may_cut(&file, name));
            names.join(" ")
        };
        assert_eq!(cut("'-skip=/a b'"), "TestKnown TestOpen");
        assert_eq!(cut("--test.skip /z"), "TestOpen");
        assert_eq!(cut("-skip=Leaf|(Known|Other)/[c/]"), "TestKnown");
        assert_eq!(cut("-skip=Known/c/d"), "");
        assert_eq!(cut("-skip=/. -skip="), "");
        assert_eq!(cut("-run=/c"), "");
        assert_eq!(cut("-args -test.run=Known|/c"), "TestOpen");
    }
}
