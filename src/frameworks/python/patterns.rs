//! The three ways in which pytest matches a name or a path against its settings.

use globset::{Glob, GlobBuilder, GlobSet};

use crate::files::paths;

const WILDCARDS: [char; 3] = ['*', '?', '['];

pub fn has_wildcard(pattern: &str) -> bool {
    pattern.contains(WILDCARDS)
}

/// Patterns of Python's `fnmatch`, whose `*` also matches a slash.
#[derive(Default)]
pub struct Fnmatch(GlobSet);

impl Fnmatch {
    pub fn new(patterns: impl IntoIterator<Item = String>) -> Self {
        let globs = patterns.into_iter().filter_map(|pattern| glob(&pattern));
        Self(GlobSet::new(globs).unwrap_or_default())
    }

    pub fn is_match(&self, text: &str) -> bool {
        self.0.is_match(text)
    }
}

fn glob(pattern: &str) -> Option<Glob> {
    // `fnmatch` knows neither `**` nor braces.
    let mut translated = String::new();
    for character in pattern.chars() {
        match character {
            '*' if translated.ends_with('*') => {}
            '{' | '}' => translated.extend(['[', character, ']']),
            _ => translated.push(character),
        }
    }
    GlobBuilder::new(&translated)
        .backslash_escape(false)
        .build()
        .ok()
}

/// `python_files` or `norecursedirs`. A pattern with no slash is for the last part of a path.
pub struct PathPatterns {
    names: Fnmatch,
    endings: Fnmatch,
}

impl PathPatterns {
    pub fn new(patterns: Vec<String>) -> Self {
        let (endings, names): (Vec<_>, Vec<_>) = patterns
            .into_iter()
            .partition(|pattern| pattern.contains('/'));
        Self {
            names: Fnmatch::new(names),
            endings: Fnmatch::new(endings.iter().map(|ending| format!("*/{ending}"))),
        }
    }

    pub fn is_match(&self, path: &str) -> bool {
        self.names.is_match(paths::file_name(path)) || self.endings.is_match(&format!("/{path}"))
    }
}

/// `python_classes` or `python_functions`. Each pattern is a prefix, or else a glob.
pub struct NamePatterns {
    prefixes: Vec<String>,
    globs: Fnmatch,
}

impl NamePatterns {
    pub fn new(patterns: Vec<String>) -> Self {
        let (globs, prefixes): (Vec<_>, Vec<_>) = patterns
            .into_iter()
            .partition(|pattern| has_wildcard(pattern));
        Self {
            prefixes,
            globs: Fnmatch::new(globs),
        }
    }

    pub fn is_match(&self, name: &str) -> bool {
        self.prefixes.iter().any(|prefix| name.starts_with(prefix)) || self.globs.is_match(name)
    }
}
