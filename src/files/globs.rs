//! Globs over paths.

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};

use super::paths;
use crate::diagnostic::{Code, Diagnostic, Result};

const WILDCARDS: [char; 4] = ['*', '?', '[', '{'];

/// Globs over paths. `*` stays inside a folder, and naming a folder takes in all that it holds.
#[derive(Clone, Debug, Default)]
pub struct Globs {
    /// Plain paths are the usual case, and need no automaton.
    literals: Vec<String>,
    patterns: GlobSet,
}

impl Globs {
    pub fn new<'a>(globs: impl IntoIterator<Item = &'a str>) -> Result<Self> {
        let invalid = |error: globset::Error| {
            let help = "write `[[]` or `[{]` for a bracket or brace that is part of a name";
            Diagnostic::error(Code::InvalidValue, error.to_string(), help)
        };
        let (mut literals, mut patterns) = (Vec::new(), GlobSetBuilder::new());
        for glob in globs.into_iter().map(paths::normalize) {
            let folder = if glob == "**" {
                ""
            } else {
                glob.strip_suffix("/**").unwrap_or(&glob)
            };
            if !folder.contains(WILDCARDS) {
                literals.push(folder.to_owned());
                continue;
            }
            for pattern in [&glob, &format!("{folder}/**")] {
                patterns.add(
                    GlobBuilder::new(pattern)
                        .literal_separator(true)
                        .build()
                        .map_err(invalid)?,
                );
            }
        }
        Ok(Self {
            literals,
            patterns: patterns.build().map_err(invalid)?,
        })
    }

    pub fn is_match(&self, path: &str) -> bool {
        self.literals
            .iter()
            .any(|literal| paths::is_within(path, literal))
            || !self.patterns.is_empty() && self.patterns.is_match(path)
    }

    /// Whether `glob` could name a file below `folder`, whose files are not known.
    pub fn reaches_into(glob: &str, folder: &str) -> bool {
        let glob = paths::normalize(glob);
        let mut glob_parts = glob.split('/');
        for name in folder.split('/') {
            let Some(part) = glob_parts.next().filter(|part| !part.contains("**")) else {
                return true;
            };
            // A part does not compile by itself if it was cut out of braces, and then it may fit.
            let Ok(part) = Self::new([part]) else {
                return true;
            };
            if !part.is_match(name) {
                return false;
            }
        }
        true
    }

    /// The part of `glob` before the first folder or name with a wildcard.
    pub fn literal_prefix(glob: &str) -> String {
        let glob = paths::normalize(glob);
        glob.find(WILDCARDS)
            .map_or(glob.as_str(), |at| paths::folder(&glob[..=at]))
            .to_owned()
    }
}

#[cfg(test)]
mod tests {
    use super::Globs;

    #[test]
    fn a_glob_reaches_into_the_folders_on_its_way_and_those_it_names() {
        for glob in [
            "**",
            "a",
            "a/**/*.md",
            "a/*/x.md",
            "*/b",
            "a/b/c/d.md",
            "{a/b,z}/*.md",
        ] {
            assert!(Globs::reaches_into(glob, "a/b"), "{glob}");
        }
        for glob in ["b/**", "a/*.md", "*.md", "a/bc/**", "ab"] {
            assert!(!Globs::reaches_into(glob, "a/b"), "{glob}");
        }
    }
}
