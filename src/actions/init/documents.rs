//! Finds the documents that define a repository's requirements.

use std::sync::Arc;

use rayon::prelude::*;

use crate::catalogue::{Catalogue, Reader};
use crate::config::{CONFIG_FILE, Config, DEFAULT_CATALOGUE, Project};
use crate::diagnostic::{Diagnostic, Result};
use crate::files::Tree;
use crate::interop;

/// Where teams keep requirements, by convention. The first group that has any is taken.
const CONVENTIONS: &[&[&str]] = &[
    &[DEFAULT_CATALOGUE],
    &[
        "specs/*/spec.md",
        ".kiro/specs/*/requirements.md",
        "openspec/specs/**/spec.md",
    ],
];

/// Any other document is read only if its path has one of these words.
const PATH_KEYWORDS: [&str; 4] = ["requirement", "catalog", "srs", "reqs"];

/// Folders whose requirements are not the project's own, or not current.
const SKIPPED_FOLDERS: [&str; 5] = ["templates", "fixtures", "testdata", "archive", "vendor"];

pub struct Documents {
    /// The value for `catalogue` in the config.
    pub globs: Vec<String>,
    /// If no document defines anything: why those that are named like a catalogue do not.
    pub near_misses: Vec<Diagnostic>,
}

impl Documents {
    pub fn at(globs: Vec<String>) -> Self {
        Self {
            globs,
            near_misses: Vec::new(),
        }
    }

    pub fn find(tree: &Arc<Tree>) -> Result<Self> {
        let project = Project::with_config(tree.clone(), Config::default(), CONFIG_FILE)?;
        let reader = interop::catalogue_reader(&project);
        for group in CONVENTIONS {
            let globs: Vec<String> = group
                .iter()
                .filter(|glob| holds_requirements(glob, tree, &reader))
                .map(|&glob| glob.to_owned())
                .collect();
            if !globs.is_empty() {
                return Ok(Self::at(globs));
            }
        }
        Ok(Self::find_by_name(tree, &reader))
    }

    fn find_by_name(tree: &Tree, reader: &Reader) -> Self {
        let candidates: Vec<(&Arc<str>, Catalogue)> = tree
            .files()
            .par_iter()
            .filter(|path| reader.is_readable(path) && is_named_like_catalogue(path))
            .map(|path| (path, reader.read_file(path)))
            .collect();
        let mut documents = Self::at(Vec::new());
        for (path, catalogue) in &candidates {
            if !catalogue.is_empty() {
                documents.globs.push(globset::escape(path));
            }
        }
        if documents.globs.is_empty() {
            // An error here most likely means that the file was never meant as a catalogue.
            documents.near_misses = candidates
                .into_iter()
                .flat_map(|(_, catalogue)| catalogue.diagnostics)
                .filter(|diagnostic| !diagnostic.is_error())
                .collect();
        }
        documents
    }
}

fn holds_requirements(glob: &str, tree: &Tree, reader: &Reader) -> bool {
    let Ok(files) = tree.matching(glob) else {
        return false;
    };
    files.iter().any(|path| !reader.read_file(path).is_empty())
}

fn is_named_like_catalogue(path: &str) -> bool {
    let path = path.to_lowercase();
    let is_skipped = path.split('/').any(|name| SKIPPED_FOLDERS.contains(&name));
    !is_skipped && PATH_KEYWORDS.iter().any(|word| path.contains(word))
}
