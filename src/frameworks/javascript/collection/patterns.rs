//! The globs and regular expressions of runners' settings. `globset` will not do, since nearly all
//! of these use extended globs such as `?(c|m)`.
//!
//! They are matched against *full paths*, which start with `/` at the top of the repository. That is
//! as much of an absolute path as is the same on every machine.

use regex::Regex;
use serde_json::Value;

use super::config;
use crate::files::paths;
use crate::frameworks::TestFiles;

/// The full path of a file or folder. That of the top of the repository is empty.
pub fn full_path(path: &str, files: &TestFiles) -> String {
    let path = format!("/{}", files.tree.in_repository(path));
    path.trim_end_matches('/').to_owned()
}

#[derive(Default)]
pub struct Patterns {
    matching: Vec<Regex>,
    /// The globs that start with `!`.
    negated: Vec<Regex>,
}

impl Patterns {
    /// Globs from `folder`, which is given from the project root.
    pub fn below(folder: &str, globs: &[&str], files: &TestFiles) -> Self {
        let (base, mut patterns) = (full_path(folder, files), Self::default());
        for glob in globs {
            patterns.add_glob(&base, glob);
        }
        patterns
    }

    /// The items of a `setting`, each read by `add`. If any cannot be read, or the setting is
    /// absent, the `defaults` stand in for it.
    pub fn of_setting(
        setting: &Value,
        defaults: &[&str],
        add: impl Fn(&mut Self, &str) -> Option<()>,
    ) -> Self {
        let (mut patterns, mut is_whole) = (Self::default(), true);
        for item in config::items(setting) {
            let added = match item["regex"].as_str() {
                Some(regex) => patterns.add_regex(regex),
                None => item.as_str().and_then(|text| add(&mut patterns, text)),
            };
            is_whole &= added.is_some();
        }
        for default in defaults.iter().filter(|_| !is_whole) {
            add(&mut patterns, default);
        }
        patterns
    }

    /// Adds a glob from the folder whose full path is `base`. `None` if it cannot be read.
    pub fn add_glob(&mut self, base: &str, glob: &str) -> Option<()> {
        let (list, glob) = match glob.strip_prefix('!') {
            Some(rest) if !rest.starts_with('(') => (&mut self.negated, rest),
            _ => (&mut self.matching, glob),
        };
        let glob = paths::normalize(glob);
        let rest = glob.trim_start_matches("../");
        let base = paths::join(base, &glob[..glob.len() - rest.len()]);
        let base = regex::escape(base.trim_end_matches('/'));
        let rest = translate(rest.trim_start_matches('/'))?;
        list.push(Regex::new(&format!("^{base}/{rest}$")).ok()?);
        Some(())
    }

    /// Adds a glob that may also name a folder, for all that it holds.
    pub fn add_glob_or_folder(&mut self, base: &str, glob: &str) -> Option<()> {
        self.add_glob(base, glob)?;
        self.add_glob(base, &format!("{glob}/**"))
    }

    /// `None` for one that only JavaScript can read, such as one that looks ahead.
    pub fn add_regex(&mut self, source: &str) -> Option<()> {
        self.matching.push(Regex::new(source).ok()?);
        Some(())
    }

    pub fn is_match(&self, full_path: &str) -> bool {
        let is_in = |list: &[Regex]| list.iter().any(|regex| regex.is_match(full_path));
        is_in(&self.matching) && !is_in(&self.negated)
    }
}

/// The regular expression for a glob, as picomatch reads it. `None` if it has `!(…)`.
fn translate(glob: &str) -> Option<String> {
    let mut regex = String::new();
    // What closes each group that is open.
    let mut closers = Vec::new();
    let mut rest = glob;
    while let Some(first) = rest.chars().next() {
        let starts_name =
            regex.is_empty() || glob[..glob.len() - rest.len()].ends_with(['/', '{', ',']);
        let (length, translated) = match rest.as_bytes() {
            [b'!', b'(', ..] => return None,
            [b'*', b'*', b'/', ..] if starts_name => (3, "(?:.*/)?".to_owned()),
            [b'*', b'*'] if starts_name => (2, ".*".to_owned()),
            [b'?' | b'*' | b'+' | b'@', b'(', ..] => {
                closers.push(format!("){first}").replace('@', ""));
                (2, "(?:".to_owned())
            }
            [b'(' | b'{', ..] => {
                closers.push(")".to_owned());
                (1, "(?:".to_owned())
            }
            [b')' | b'}', ..] => (1, closers.pop()?),
            [b'|' | b',', ..] if !closers.is_empty() => (1, "|".to_owned()),
            [b'*', ..] => (1, "[^/]*".to_owned()),
            [b'?', ..] => (1, "[^/]".to_owned()),
            [b'[', ..] => {
                // A folder such as `[id]` is matched as it is written, too.
                let class = &rest[..=rest.find(']')?];
                let set = class[1..].replace('[', r"\[").replacen(
                    '!',
                    "^",
                    usize::from(class.starts_with("[!")),
                );
                (class.len(), format!("(?:[{set}|{})", regex::escape(class)))
            }
            _ => (first.len_utf8(), regex::escape(&rest[..first.len_utf8()])),
        };
        regex += &translated;
        rest = &rest[length..];
    }
    Some(regex)
}

#[cfg(test)]
mod tests {
    use super::Patterns;

    #[test]
    fn extended_globs() {
        for (glob, matching, other) in [
            (
                "**/*.{test,spec}.?(c|m)[jt]s?(x)",
                "/p/a/b.spec.mts",
                "/p/b.spec.ccjs",
            ),
            (
                "src/**/(*.)+(spec|test).+(ts|js)",
                "/p/src/a.test.ts",
                "/p/src/test.ts",
            ),
            ("./t/*.js", "/p/t/a.js", "/p/t/u/a.js"),
            ("../q/**", "/q/a/b.js", "/p/q/a.js"),
            ("[id]/[!a].js", "/p/[id]/b.js", "/p/[id]/a.js"),
        ] {
            let mut patterns = Patterns::default();
            patterns.add_glob("/p", glob).unwrap();
            assert!(patterns.is_match(matching), "{glob}");
            assert!(!patterns.is_match(other), "{glob}");
        }
    }
}
