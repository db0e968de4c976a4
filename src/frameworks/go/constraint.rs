//! Whether any build can include a file, by its `//go:build` or `// +build` lines and its name.

use std::iter::Peekable;
use std::sync::LazyLock;

use regex::Regex;

use super::module::minor_version;
use crate::files::paths;
use crate::frameworks::tokens::Tokens;

const UNIX_SYSTEMS: [&str; 12] = [
    "linux",
    "aix",
    "android",
    "darwin",
    "dragonfly",
    "freebsd",
    "hurd",
    "illumos",
    "ios",
    "netbsd",
    "openbsd",
    "solaris",
];
const OTHER_SYSTEMS: [&str; 6] = ["js", "nacl", "plan9", "wasip1", "windows", "zos"];
const ARCHITECTURES: [&str; 24] = [
    "amd64",
    "386",
    "amd64p32",
    "arm",
    "armbe",
    "arm64",
    "arm64be",
    "loong64",
    "mips",
    "mipsle",
    "mips64",
    "mips64le",
    "mips64p32",
    "mips64p32le",
    "ppc",
    "ppc64",
    "ppc64le",
    "riscv",
    "riscv64",
    "s390",
    "s390x",
    "sparc",
    "sparc64",
    "wasm",
];

/// A constraint that is longer, or has more tags of the project's own, is taken to be satisfiable.
/// This bounds both the recursion and the search.
const MAX_BYTES: usize = 400;
const MAX_FREE_TAGS: usize = 6;

/// All that a file asks of a build.
pub struct Constraint<'a>(Vec<Expression<'a>>);

enum Expression<'a> {
    Tag(&'a str),
    Not(Box<Self>),
    All(Vec<Self>),
    Any(Vec<Self>),
}

/// One way to build.
struct Build<'a> {
    system: &'a str,
    architecture: &'a str,
    /// The tags that a build may set or not, and a bit for each that this one sets.
    free_tags: &'a [&'a str],
    chosen: u32,
    minor_version: u32,
}

impl<'a> Constraint<'a> {
    pub fn of(path: &'a str, tokens: &Tokens<'a>) -> Self {
        let code_start = tokens.start(0);
        let header = tokens
            .comments
            .iter()
            .take_while(|comment| comment.start < code_start);
        let line = |comment: &std::ops::Range<usize>| tokens.text[comment.clone()].trim_end();
        let modern = header
            .clone()
            .find_map(|comment| after_word(line(comment), "//go:build"));
        let mut parts = Vec::from_iter(tags_in_name(path).map(Expression::Tag));
        if let Some(text) = modern {
            parts.extend(Expression::parse(text));
        } else {
            // The old form counts only if a blank line parts it from the package clause.
            let blank_line = ["\n\n", "\n\r\n"].map(|blank| tokens.text[..code_start].rfind(blank));
            let end = blank_line.into_iter().max().flatten().unwrap_or(0);
            let lines = header.take_while(|comment| comment.start < end).map(line);
            let old = lines
                .filter_map(|line| after_word(line.strip_prefix("//")?.trim_start(), "+build"));
            parts.extend(old.take(MAX_FREE_TAGS).map(Expression::parse_old));
        }
        Self(parts)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Nobody sets the tag `ignore`, or builds with a Go before the module's `minor_version`.
    pub fn is_satisfiable(&self, minor_version: u32) -> bool {
        let mut free_tags = Vec::new();
        self.0.iter().for_each(|part| part.add_tags(&mut free_tags));
        let mut architectures = Vec::from(ARCHITECTURES);
        let unnamed = architectures
            .iter()
            .copied()
            .find(|name| !free_tags.contains(name));
        architectures.retain(|name| free_tags.contains(name) || Some(*name) == unnamed);
        let mut build = Build {
            system: "",
            architecture: "",
            free_tags: &[],
            chosen: 0,
            minor_version,
        };
        free_tags.retain(|tag| build.fixed_value(tag).is_none());
        if free_tags.len() > MAX_FREE_TAGS {
            return true;
        }
        build.free_tags = &free_tags;
        systems().any(|system| {
            architectures.iter().any(|architecture| {
                (0..1 << free_tags.len()).any(|chosen| {
                    (build.system, build.architecture, build.chosen) =
                        (system, architecture, chosen);
                    self.0.iter().all(|part| part.holds(&build))
                })
            })
        })
    }
}

fn systems() -> impl Iterator<Item = &'static str> {
    UNIX_SYSTEMS.into_iter().chain(OTHER_SYSTEMS)
}

fn after_word<'a>(line: &'a str, word: &str) -> Option<&'a str> {
    line.strip_prefix(word)
        .filter(|rest| rest.starts_with([' ', '\t']) && rest.len() <= MAX_BYTES)
}

/// The `linux` and `amd64` of `a_linux_amd64_test.go`.
fn tags_in_name(path: &str) -> impl Iterator<Item = &str> {
    let stem = paths::file_name(path).split('.').next().unwrap_or_default();
    let stem = stem.strip_suffix("_test").unwrap_or(stem);
    let suffixes = stem.split_once('_').map_or("", |(_, suffixes)| suffixes);
    let mut words = suffixes.rsplit('_').peekable();
    let architecture = words.next_if(|word| ARCHITECTURES.contains(word));
    let system = words.next_if(|word| systems().any(|system| system == *word));
    system.into_iter().chain(architecture)
}

impl Build<'_> {
    /// `None` for a tag that a build may set or not.
    fn fixed_value(&self, tag: &str) -> Option<bool> {
        let release = tag.strip_prefix("go").and_then(minor_version);
        match (tag, self.system) {
            ("ignore", _) => Some(false),
            ("unix", system) => Some(UNIX_SYSTEMS.contains(&system)),
            ("linux", "android") | ("darwin", "ios") | ("solaris", "illumos") => Some(true),
            _ if systems().any(|system| system == tag) => Some(tag == self.system),
            _ if ARCHITECTURES.contains(&tag) => Some(tag == self.architecture),
            _ => release
                .is_some_and(|minor| minor <= self.minor_version)
                .then_some(true),
        }
    }

    fn sets(&self, tag: &str) -> bool {
        match self.free_tags.iter().position(|free| *free == tag) {
            Some(bit) => self.chosen >> bit & 1 == 1,
            None => self.fixed_value(tag) == Some(true),
        }
    }
}

impl<'a> Expression<'a> {
    /// `a && !(b || c)`. `None` if it is malformed, which Go reports itself.
    fn parse(text: &'a str) -> Option<Self> {
        static WORD: LazyLock<Regex> = lazy_regex!(r"[\w.]+|&&|\|\||\S");
        let mut words = WORD.find_iter(text).map(|word| word.as_str()).peekable();
        let expression = Self::parse_alternatives(&mut words)?;
        words.next().is_none().then_some(expression)
    }

    fn parse_alternatives(words: &mut Peekable<impl Iterator<Item = &'a str>>) -> Option<Self> {
        let mut alternatives = Vec::new();
        loop {
            let mut operands = vec![Self::parse_operand(words)?];
            while words.next_if_eq(&"&&").is_some() {
                operands.push(Self::parse_operand(words)?);
            }
            alternatives.push(Self::All(operands));
            if words.next_if_eq(&"||").is_none() {
                return Some(Self::Any(alternatives));
            }
        }
    }

    fn parse_operand(words: &mut Peekable<impl Iterator<Item = &'a str>>) -> Option<Self> {
        match words.next()? {
            "!" => Some(Self::Not(Box::new(Self::parse_operand(words)?))),
            "(" => Self::parse_alternatives(words).filter(|_| words.next() == Some(")")),
            tag => Some(Self::Tag(tag)),
        }
    }

    /// `a,!b c`, in which a comma means "and" and a space means "or".
    fn parse_old(text: &'a str) -> Self {
        let operand = |word: &'a str| match word.strip_prefix('!') {
            Some(tag) => Self::Not(Box::new(Self::Tag(tag))),
            None => Self::Tag(word),
        };
        let alternative = |words: &'a str| Self::All(words.split(',').map(operand).collect());
        Self::Any(text.split_whitespace().map(alternative).collect())
    }

    fn add_tags(&self, tags: &mut Vec<&'a str>) {
        match self {
            Self::Tag(tag) if tags.contains(tag) => {}
            Self::Tag(tag) => tags.push(tag),
            Self::Not(inner) => inner.add_tags(tags),
            Self::All(parts) | Self::Any(parts) => {
                parts.iter().for_each(|part| part.add_tags(tags))
            }
        }
    }

    fn holds(&self, build: &Build) -> bool {
        match self {
            Self::Tag(tag) => build.sets(tag),
            Self::Not(inner) => !inner.holds(build),
            Self::All(parts) => parts.iter().all(|part| part.holds(build)),
            Self::Any(parts) => parts.iter().any(|part| part.holds(build)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::functions::lex;
    use super::Constraint;

    fn is_built(path: &str, header: &str) -> bool {
        let text = format!("{header}\npackage a\n");
        Constraint::of(path, &lex(&text)).is_satisfiable(22)
    }

    #[test]
    fn a_file_is_left_out_only_if_no_build_has_it() {
        for header in [
            "//go:build linux && ignore",
            "//go:build (ignore || ignore) && cgo",
            "//go:build linux && windows",
            "//go:build windows && unix",
            "//go:build amd64 && arm64",
            "//go:build slow && !slow",
            "//go:build !go1.21",
            "// +build ignore\n",
            "// +build linux\n// +build !linux,cgo\n",
        ] {
            assert!(!is_built("a_test.go", header), "{header}");
        }
        for header in [
            "//go:build ignore && cgo || linux",
            "//go:build !ignore",
            "//go:build integration && !race",
            "//go:build linux && android && !amd64",
            "//go:build !go1.23",
            "// go:build ignore",
            "/*\n//go:build ignore\n*/",
            "// +build ignore",
            "//go:build linux\n// +build ignore\n",
        ] {
            assert!(is_built("a_test.go", header), "{header}");
        }
    }

    #[test]
    fn the_name_of_a_file_is_part_of_its_constraint() {
        assert!(!is_built("a_windows_test.go", "//go:build linux"));
        assert!(!is_built("a_linux_arm_test.go", "//go:build !arm"));
        assert!(is_built("windows_test.go", "//go:build linux"));
    }
}
