//! The catalogue: the project's requirements, read from its files.
//!
//! `reader` finds the files, and hands each to one of the `formats`. Those give records, or the rows
//! of a `table`, to the `mapper`, which makes a candidate of each. When every file is read, `doubts`,
//! `restated` and `repeats` leave each candidate defined, restated or ignored with a reason.

mod candidate;
pub mod columns;
mod doubts;
mod formats;
pub mod hints;
mod includes;
mod mapper;
pub mod mint;
mod parent_headers;
pub mod quotes;
mod reader;
mod record;
mod repeats;
mod restated;
mod series;
pub mod sets;
pub mod shape;
pub mod similarity;
mod table;

use std::sync::Arc;

use crate::diagnostic::{Code, Diagnostic};
use crate::files::include::Include;
use crate::model::{Axes, Claim, Requirement};
use candidate::{Candidate, Form};

pub use candidate::{Decision, Doubt, Outcome};
pub use formats::{
    Context, Extensions, Format, Marker, MarkerMatch, MarkerReach, MarkerSyntax, Read,
};
pub use mapper::Mapper;
pub use reader::{Reader, export_help};
pub use record::{Record, append};
pub use restated::says_the_same_in_part;

/// The label that holds the version that a `Marker` gives its requirement.
pub const VERSION_LABEL: &str = "version";
const TITLE_LABEL: &str = Requirement::TITLE_LABEL;

/// A row that is struck out.
#[derive(Clone)]
pub struct StruckRow {
    pub id: String,
    pub text: String,
}

/// What a file shows of being a catalogue, beyond the wording of its requirements.
#[derive(Clone, Copy, Default)]
pub struct Signs {
    /// It is in a format that is made for requirements.
    pub is_declared: bool,
    /// The header of a table, or a heading above some ids, says that they are requirements.
    pub is_headed: bool,
    /// It has requirements that are headed so or state rules, which other tables can be held against.
    has_plain_requirements: bool,
}

/// What was read from one file, or from all of them.
#[derive(Clone, Default)]
pub struct Catalogue {
    pub requirements: Vec<Requirement>,
    /// Rows that may be no requirement, or only restate one. `settle` decides them.
    tentative: Vec<Candidate>,
    /// The candidates that were restated or ignored.
    pub decisions: Vec<Decision>,
    /// The ids that are defined only by what refers to them, such as an entry of an index.
    pub only_mentioned: Vec<String>,
    /// The prefix of each `Marker` that was read.
    pub marker_prefixes: Vec<String>,
    /// The files that its documents take text from.
    includes: Vec<Include>,
    /// The covers that rows name for themselves.
    pub claims: Vec<Claim>,
    pub diagnostics: Vec<Diagnostic>,
    /// Errors that leave the rest of the matrix true, and so stop no command.
    pub slips: Vec<Diagnostic>,
    /// The ids of rows that could not be read.
    pub broken_ids: Vec<String>,
    /// The files that have an error.
    pub broken_files: Vec<Arc<str>>,
    /// Each use of a revision that the config does not list.
    pub unknown_revisions: Vec<String>,
    /// Each use of a role that the config does not list.
    pub unknown_roles: Vec<String>,
    pub retired: Vec<StruckRow>,
    /// For each id that two files use for requirements of their own, those files.
    pub collisions: Vec<[Arc<str>; 2]>,
    /// Only for one file.
    pub signs: Signs,
    /// The header of a table that may hold ids, though it was not read, to suggest `[columns]` from.
    unrecognised_header: Vec<String>,
}

impl Catalogue {
    pub fn is_empty(&self) -> bool {
        let mut tentative = self.tentative.iter();
        self.requirements.is_empty()
            && self.broken_ids.is_empty()
            && tentative.all(|candidate| candidate.doubt.is_some())
    }

    /// Whether a file defines something in a heading or a table, or states a rule under an id.
    fn has_own_definition(&self) -> bool {
        let defines = |row: &Candidate| {
            let is_rule = row.form == Form::Paragraph && shape::states_rule(&row.requirement.text);
            let is_excluded = matches!(row.doubt, Some(Doubt::Excluded(_)));
            (row.doubt.is_none() || is_excluded) && (row.form <= Form::Heading || is_rule)
        };
        !self.requirements.is_empty() || self.tentative.iter().any(defines)
    }

    /// Whether a file gives no requirement, and neither it nor a diagnostic says why.
    fn is_unexplained(&self) -> bool {
        let is_excluded = |row: &Candidate| matches!(row.doubt, Some(Doubt::Excluded(_)));
        self.is_empty()
            && self.diagnostics.is_empty()
            && self.slips.is_empty()
            && !self.tentative.iter().any(is_excluded)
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
        self.includes.append(&mut more.includes);
        self.claims.append(&mut more.claims);
        self.diagnostics.append(&mut more.diagnostics);
        self.slips.append(&mut more.slips);
        self.broken_ids.append(&mut more.broken_ids);
        self.unknown_revisions.append(&mut more.unknown_revisions);
        self.unknown_roles.append(&mut more.unknown_roles);
        self.retired.append(&mut more.retired);
    }

    /// Leaves one row for each id and revision, sorted by both. Call it once every file is appended.
    pub fn settle(mut self, axes: &Axes) -> Self {
        let doubtful = doubts::take_doubtful(&mut self);
        restated::merge(&mut self);
        self.broken_ids.sort();
        repeats::sort(&mut self.requirements);
        repeats::remove(&mut self, axes);
        doubtful.decide(&mut self);
        self
    }

    /// Gives the rows of `old`, in a settled catalogue, the id `new`, which has the same prefix.
    pub fn rename(&mut self, old: &str, new: &str) {
        for row in self.requirements.iter_mut().filter(|row| row.id == old) {
            row.id = new.to_owned();
        }
        repeats::sort(&mut self.requirements);
    }

    /// Puts `prefix` before the ids of one file.
    fn prefix_ids(&mut self, prefix: &str) {
        let tentative = self.tentative.iter_mut().map(|row| &mut row.requirement);
        for requirement in self.requirements.iter_mut().chain(tentative) {
            requirement.id.insert_str(0, prefix);
            requirement.prefix_len = prefix.len();
        }
        for claim in &mut self.claims {
            claim.target.id_prefix = Some(prefix.into());
        }
    }
}

pub fn version_of(requirement: &Requirement) -> Option<&str> {
    Some(requirement.labels.get(VERSION_LABEL)?.values().first()?)
}

/// The error for a project that has no requirements at all.
pub fn empty() -> Diagnostic {
    Diagnostic::error(
        Code::EmptyCatalogue,
        "the catalogue has no requirements",
        "run `reqmatrix init`, or point `catalogue` in reqmatrix.toml at your requirement files",
    )
}
