//! Requirements from the catalogue's files: one reader a format.

pub mod columns;
mod criteria;
mod csv;
mod markdown;
pub mod mint;
mod prose;
pub mod quotes;
mod reader;
mod repeats;
mod restated;
pub mod sets;
pub mod similarity;
mod table;
mod unread;

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::diagnostic::{Code, Diagnostic};
use crate::model::{Axes, Claim, Requirement};
use restated::Form;

pub use reader::{Context, Extensions, Format, Marker, MarkerReader, Reader};

/// The label that holds the version of a tracey requirement.
pub const VERSION_LABEL: &str = "version";

/// A row that is struck out.
#[derive(Clone)]
pub struct StruckRow {
    pub id: String,
    pub text: String,
}

/// What a reader made of one file.
#[derive(Clone, Default)]
pub struct Catalogue {
    pub requirements: Vec<Requirement>,
    /// Rows that may only restate one of `requirements`.
    others: Vec<(Form, Requirement)>,
    /// The prefixes of the tracey markers that were seen.
    pub marker_prefixes: Vec<String>,
    /// The covers that rows name for themselves.
    pub claims: Vec<Claim>,
    pub diagnostics: Vec<Diagnostic>,
    /// The ids of rows that could not be read.
    pub broken_ids: Vec<String>,
    /// The files that have an error.
    pub broken_files: Vec<Arc<str>>,
    pub retired: Vec<StruckRow>,
    /// Pairs of files that each number their own requirements, and share an id.
    pub collisions: BTreeSet<[Arc<str>; 2]>,
    /// Ids that seem to be defined where nothing was read, unless another file has them.
    unread: Vec<unread::Suspect>,
    /// The header of the widest table that had no id column.
    unrecognised: Vec<String>,
}

impl Catalogue {
    pub fn is_empty(&self) -> bool {
        self.requirements.is_empty() && self.others.is_empty() && self.broken_ids.is_empty()
    }

    pub fn append(&mut self, mut more: Self) {
        // The larger list takes in the smaller, so that one huge table is not copied.
        if more.requirements.len() > self.requirements.len() {
            std::mem::swap(&mut more.requirements, &mut self.requirements);
        }
        self.requirements.append(&mut more.requirements);
        self.others.append(&mut more.others);
        self.marker_prefixes.append(&mut more.marker_prefixes);
        self.claims.append(&mut more.claims);
        self.diagnostics.append(&mut more.diagnostics);
        self.broken_ids.append(&mut more.broken_ids);
        self.retired.append(&mut more.retired);
        self.unread.append(&mut more.unread);
    }

    /// Leaves one row for each id and revision, sorted by both.
    pub fn settle(mut self, axes: &Axes) -> Self {
        restated::merge(&mut self.requirements, std::mem::take(&mut self.others));
        self.broken_ids.sort();
        repeats::settle(&mut self, axes);
        self.diagnostics.extend(unread::warnings(
            std::mem::take(&mut self.unread),
            &self.requirements,
        ));
        self
    }
}

pub fn empty() -> Diagnostic {
    let help =
        "run `reqmatrix init`, or point `catalogue` in reqmatrix.toml at your requirement files";
    Diagnostic::error(
        Code::EmptyCatalogue,
        "the catalogue has no requirements",
        help,
    )
}
