//! The catalogue: the project's requirements, read from its files.
//!
//! `reader` finds the files, and hands each to one of the `formats`. A format that has tables passes
//! their rows to `table`. When every file is read, `restated` and `repeats` leave one row for each
//! id and revision.

pub mod columns;
mod formats;
pub mod mint;
pub mod quotes;
mod reader;
mod record;
mod repeats;
mod restated;
pub mod sets;
pub mod similarity;
mod table;
mod test_plan;
mod unread;

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::diagnostic::{Code, Diagnostic};
use crate::model::{Axes, Claim, Requirement};
use restated::Form;

pub use formats::{Context, Extensions, Format, Marker, MarkerMatch, MarkerSyntax};
pub use reader::Reader;

/// The label that holds the version that a `Marker` gives its requirement.
pub const VERSION_LABEL: &str = "version";

/// A row that is struck out.
#[derive(Clone)]
pub struct StruckRow {
    pub id: String,
    pub text: String,
}

/// What was read from one file, or from all of them.
#[derive(Clone, Default)]
pub struct Catalogue {
    pub requirements: Vec<Requirement>,
    /// Rows that may only restate another. `settle` adds those that do not to `requirements`.
    tentative: Vec<(Form, Requirement)>,
    /// The prefix of each `Marker` that was read.
    pub marker_prefixes: Vec<String>,
    /// The covers that rows name for themselves.
    pub claims: Vec<Claim>,
    pub diagnostics: Vec<Diagnostic>,
    /// The ids of rows that could not be read.
    pub broken_ids: Vec<String>,
    /// The files that have an error.
    pub broken_files: Vec<Arc<str>>,
    /// Each use of a revision that the config does not list.
    pub unknown_revisions: Vec<String>,
    /// Each use of a role that the config does not list.
    pub unknown_roles: Vec<String>,
    pub retired: Vec<StruckRow>,
    /// Pairs of files that each number their own requirements, and share an id.
    pub collisions: BTreeSet<[Arc<str>; 2]>,
    /// Ids that look like definitions but were not read. Another file may yet define them.
    unread: Vec<unread::Candidate>,
    /// The header of a table that was not read as requirements, to suggest `[columns]` from.
    unrecognised_header: Vec<String>,
}

impl Catalogue {
    pub fn is_empty(&self) -> bool {
        self.requirements.is_empty() && self.tentative.is_empty() && self.broken_ids.is_empty()
    }

    /// Adds what was read from one more file.
    pub fn append(&mut self, mut more: Self) {
        // The larger list takes in the smaller, so that one huge table is not copied.
        if more.requirements.len() > self.requirements.len() {
            std::mem::swap(&mut more.requirements, &mut self.requirements);
        }
        self.requirements.append(&mut more.requirements);
        self.tentative.append(&mut more.tentative);
        self.marker_prefixes.append(&mut more.marker_prefixes);
        self.claims.append(&mut more.claims);
        self.diagnostics.append(&mut more.diagnostics);
        self.broken_ids.append(&mut more.broken_ids);
        self.unknown_revisions.append(&mut more.unknown_revisions);
        self.unknown_roles.append(&mut more.unknown_roles);
        self.retired.append(&mut more.retired);
        self.unread.append(&mut more.unread);
    }

    /// Leaves one row for each id and revision, sorted by both. Call it once every file is appended.
    pub fn settle(mut self, axes: &Axes) -> Self {
        restated::merge(&mut self.requirements, std::mem::take(&mut self.tentative));
        self.broken_ids.sort();
        repeats::sort(&mut self.requirements);
        repeats::remove(&mut self, axes);
        let unread = unread::warnings(std::mem::take(&mut self.unread), &self.requirements);
        self.diagnostics.extend(unread);
        self
    }

    /// Puts `prefix` before the ids of one file.
    fn prefix_ids(&mut self, prefix: &str) {
        let tentative = self.tentative.iter_mut().map(|(_, row)| row);
        for requirement in self.requirements.iter_mut().chain(tentative) {
            requirement.id.insert_str(0, prefix);
            requirement.prefix_len = prefix.len();
        }
        for candidate in &mut self.unread {
            candidate.id.insert_str(0, prefix);
        }
        for claim in &mut self.claims {
            claim.target.id_prefix = Some(prefix.into());
        }
    }
}

/// The error for a project that has no requirements at all.
pub fn empty() -> Diagnostic {
    Diagnostic::error(
        Code::EmptyCatalogue,
        "the catalogue has no requirements",
        "run `reqmatrix init`, or point `catalogue` in reqmatrix.toml at your requirement files",
    )
}
