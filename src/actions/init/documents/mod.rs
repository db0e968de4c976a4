//! Finds the documents that define a repository's requirements, by what is in them.

mod choose;
mod citations;
mod document;
mod globs;
mod place;

use std::sync::Arc;

use rayon::prelude::*;

use crate::catalogue::{Reader, export_help, hints};
use crate::config::{CONFIG_FILE, Config, DEFAULT_CATALOGUE, Project};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::files::{Globs, Tree, paths};
use crate::interop;
use document::{Document, Reading};
use place::Place;

/// Where tools keep requirements, by convention. The first group that has any is taken.
const CONVENTIONS: &[&[&str]] = &[
    &[DEFAULT_CATALOGUE],
    &[
        "specs/*/spec.md",
        ".kiro/specs/*/requirements.md",
        "openspec/specs/**/spec.md",
    ],
];

/// Documents in which people keep requirements, and that have to be exported first.
const UNREADABLE: [&str; 9] = [
    "docx", "doc", "odt", "rtf", "pages", "pdf", "html", "tex", "org",
];

#[derive(Default)]
pub struct Documents {
    /// The value for `catalogue` in the config.
    pub globs: Vec<String>,
    /// The files that `globs` match, and that are not to be read.
    pub excluded: Vec<String>,
    /// They were taken for their ids alone, with no word that they are requirements.
    pub are_guessed: bool,
    /// How many ids were found in those that were taken by their content.
    pub requirement_count: usize,
    pub passed_over: Vec<PassedOver>,
    /// If no document defines anything: why those that are named like a catalogue do not.
    pub near_misses: Vec<Diagnostic>,
}

/// A file that has ids, or is named like a catalogue, and is not taken.
#[derive(serde::Serialize)]
pub struct PassedOver {
    pub path: Arc<str>,
    pub reason: String,
}

impl Documents {
    pub fn at(globs: Vec<String>) -> Self {
        Self {
            globs,
            ..Self::default()
        }
    }

    pub fn find(tree: &Arc<Tree>) -> Result<Self> {
        let project = Project::with_config(tree.clone(), Config::default(), CONFIG_FILE)?;
        let reader = interop::catalogue_reader(&project);
        let (mut documents, misses, mentions) = read_all(tree, &reader);
        citations::count(tree, &mut documents);
        let mut found = match by_convention(&documents)? {
            Some(found) => found,
            None => Self::by_content(tree, documents, &misses),
        };
        // Beside a catalogue, many files rightly cite its ids.
        if found.globs.is_empty() {
            found.passed_over.extend(mentions);
        }
        found.note_misses(tree, misses);
        Ok(found)
    }

    fn by_content(tree: &Tree, documents: Vec<Document>, misses: &[Miss]) -> Self {
        let (taken, passed_over) = choose::choose(documents);
        let empty_items = misses
            .iter()
            .filter(|miss| miss.is_item)
            .map(|it| &*it.path);
        let (globs, excluded) = globs::covering(&taken, &empty_items.collect(), tree);
        Self {
            globs,
            excluded,
            are_guessed: !taken.iter().any(|it| it.is_named || it.signs.is_declared),
            requirement_count: taken.iter().map(|it| it.requirements.len()).sum(),
            passed_over,
            near_misses: Vec::new(),
        }
    }

    /// Takes no document after all.
    pub fn give_way(&mut self, reason: &str) {
        self.excluded.clear();
        for glob in self.globs.drain(..) {
            let (path, reason) = (glob.into(), reason.to_owned());
            self.passed_over.push(PassedOver { path, reason });
        }
    }

    /// Names the files that are called requirements, and yield none.
    fn note_misses(&mut self, tree: &Tree, misses: Vec<Miss>) {
        let has_nothing = self.globs.is_empty();
        for miss in misses.into_iter().filter(|miss| !miss.is_item) {
            if has_nothing {
                self.near_misses.extend(miss.warnings);
            } else if let Some(warning) = miss.warnings.first() {
                let reason = match warning.code {
                    Code::NoRequirements => "no id in it opens a requirement".to_owned(),
                    _ => warning.message.clone(),
                };
                self.passed_over.push(PassedOver {
                    path: miss.path,
                    reason,
                });
            }
        }
        for path in tree
            .files()
            .iter()
            .filter(|path| is_unreadable_catalogue(path))
        {
            let help = export_help(path);
            if has_nothing {
                let message =
                    format!("`{path}` may hold requirements, in a format that is not read");
                let warning = Diagnostic::warning(Code::NoRequirements, message, help);
                self.near_misses.push(warning.in_file(path));
            } else {
                let reason = format!("its format is not read; {help}");
                self.passed_over.push(PassedOver {
                    path: path.clone(),
                    reason,
                });
            }
        }
    }
}

/// A file that defines no requirement, though it might have.
struct Miss {
    path: Arc<str>,
    /// It is an item of a requirements tool, such as a heading of Doorstop.
    is_item: bool,
    warnings: Vec<Diagnostic>,
}

fn read_all(tree: &Arc<Tree>, reader: &Reader) -> (Vec<Document>, Vec<Miss>, Vec<PassedOver>) {
    let files = tree.files().par_iter();
    let files = files.filter(|path| reader.is_readable(path) && Place::of(path) != Place::Foreign);
    let readings: Vec<Reading> = files
        .filter_map(|path| document::read(tree, reader, path))
        .collect();
    let (mut documents, mut misses, mut mentions) = (Vec::new(), Vec::new(), Vec::new());
    for reading in readings {
        match reading {
            Reading::Document(document) => documents.push(document),
            Reading::Miss(miss) => misses.push(miss),
            Reading::Mention(mention) => mentions.push(mention),
        }
    }
    (documents, misses, mentions)
}

fn by_convention(documents: &[Document]) -> Result<Option<Documents>> {
    for group in CONVENTIONS {
        let mut globs = Vec::new();
        for &glob in *group {
            let matcher = Globs::new([glob])?;
            if documents.iter().any(|it| matcher.is_match(&it.path)) {
                globs.push(glob);
            }
        }
        if globs.is_empty() {
            continue;
        }
        let taken = Globs::new(globs.iter().copied())?;
        if globs != [DEFAULT_CATALOGUE] && is_outcited(&taken, documents) {
            continue;
        }
        let reason = format!("the requirements are kept in {}", globs.join(", "));
        let others = documents
            .iter()
            .filter(|it| !taken.is_match(&it.path) && it.sign_count() > 1);
        let passed_over = others
            .map(|document| document.passed_over(&reason))
            .collect();
        let globs = globs.into_iter().map(str::to_owned).collect();
        return Ok(Some(Documents {
            passed_over,
            ..Documents::at(globs)
        }));
    }
    Ok(None)
}

/// Whether the tests cite one other document more than all of those that are `taken`.
fn is_outcited(taken: &Globs, documents: &[Document]) -> bool {
    let (inside, outside): (Vec<_>, Vec<_>) =
        documents.iter().partition(|it| taken.is_match(&it.path));
    let cited_count: usize = inside.iter().map(|it| it.cited_count).sum();
    outside
        .into_iter()
        .any(|it| choose::is_principal(it) && it.cited_count > cited_count)
}

fn is_unreadable_catalogue(path: &str) -> bool {
    let extension = paths::extension(path);
    let stem = paths::stem(path);
    let is_office = !matches!(&*extension, "html" | "tex" | "org");
    let is_named = hints::names_requirements(stem)
        || (is_office && (hints::names_requirements(path) || stem.to_lowercase().contains("spec")));
    UNREADABLE.contains(&&*extension) && is_named && Place::of(path) == Place::Own
}
