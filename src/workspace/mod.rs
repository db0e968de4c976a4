//! The pipeline from a project's files to its matrix, and what every front end asks of the result.

mod inputs;
mod join;
mod kept;
mod live_tests;
mod protected;
mod results;

use std::sync::{Arc, OnceLock};

pub use kept::Kept;
pub use live_tests::LiveTest;
pub use protected::Protected;
pub use results::WithResults;

use crate::catalogue::sets::{self, FrozenSet};
use crate::catalogue::{Catalogue, Decision};
use crate::claims::Scopes;
use crate::claims::lock::Lock;
use crate::config::{Facts, Project};
use crate::diagnostic::{Diagnostic, Failure, Result, Severity, has_errors};
use crate::frameworks::TestFiles;
use crate::matrix::{Digest, Filter, Matrix};
use crate::model::Cell;
use crate::results::verdict::Verdict;
use crate::results::{Observation, Observations, ResultFile, observe};
use inputs::{Inputs, Requirements};

pub struct Workspace {
    pub project: Project,
    pub facts: Facts,
    pub scopes: Arc<Scopes>,
    pub sets: Arc<[FrozenSet]>,
    pub test_files: Arc<TestFiles>,
    pub matrix: Matrix,
    /// With an error among these, the matrix is a best effort that must not be shown as the truth.
    pub diagnostics: Vec<Diagnostic>,
    /// Errors that leave the rest of the matrix true. They fail `check`, and stop no other command.
    pub slips: Vec<Diagnostic>,
    /// What became of each id in the catalogue's files that is not a requirement of its own.
    pub decisions: Vec<Decision>,
    /// The catalogue's files that have an error, and so may have lost rows.
    pub broken_files: Vec<Arc<str>>,
    /// Some row comes from the catalogue, and not just from a frozen set.
    pub has_catalogue_rows: bool,
    required: Option<Filter>,
    digest: OnceLock<Digest>,
}

/// What a workspace is opened for.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// Only the matrix is wanted, so a test file is dropped once its annotations are read.
    Matrix,
    /// Likewise, and the matrix will be written. A project that has no lock file gets one.
    Generate,
    /// Tests will be run, suggested or matched with results, so their files are kept.
    Tests,
}

impl Workspace {
    /// Reads the project and joins it into its matrix. Errors in the inputs end up in `diagnostics`.
    pub fn open(project: Project, purpose: Purpose) -> Result<Self> {
        Inputs::read(project, purpose, Requirements::read, None)?.join(&[])
    }

    /// Like `open`, as if the catalogue and the lock file said what `adjust` makes of them.
    pub fn open_adjusted(
        project: Project,
        purpose: Purpose,
        adjust: impl FnOnce(&mut Catalogue, Option<&mut Lock>) + Send,
    ) -> Result<Self> {
        let read = |project: &Project| Requirements::read(project).adjusted(adjust);
        Inputs::read(project, purpose, read, None)?.join(&[])
    }

    /// Refuses a matrix that errors may have left wrong. The slips become warnings.
    pub fn without_errors(mut self) -> Result<Self> {
        let slips = Failure(std::mem::take(&mut self.slips));
        if has_errors(&self.diagnostics) {
            return Err(Failure([self.diagnostics, slips.0].concat()));
        }
        self.diagnostics
            .extend(slips.with_severity(Severity::Warning).0);
        Ok(self)
    }

    /// Whether `check` will not let the cell be missing or suspect.
    pub fn is_required(&self, cell: &Cell) -> bool {
        let Some(required) = &self.required else {
            return false;
        };
        // A row that has left the catalogue has no level, area or label to be selected by.
        required.admits(&self.matrix, cell)
            || sets::is_lost(&self.sets, self.matrix.requirement(cell))
    }

    /// The digest of the whole matrix.
    pub fn digest(&self) -> &Digest {
        self.digest
            .get_or_init(|| self.digest_of(&self.matrix.cells))
    }

    /// The digest of some cells, and of the settings that shape how they are shown.
    pub fn digest_of<'a>(&self, cells: impl IntoIterator<Item = &'a Cell>) -> Digest {
        let config = &self.project.config;
        let issue_url = config.issue_url.as_ref().map(|url| url.as_str());
        let mut digest = Digest::default();
        digest.add(
            [
                config.title.as_deref(),
                config.subject.as_deref(),
                issue_url,
            ]
            .map(Option::unwrap_or_default),
        );
        digest.add(config.revisions.strs()).add(config.roles.strs());
        for breakdown in config.breakdown.iter() {
            digest.add(
                breakdown
                    .title
                    .as_deref()
                    .into_iter()
                    .chain(breakdown.by.strs()),
            );
        }
        digest.add_cells(&self.matrix, cells);
        digest
    }

    /// Traces each result in `files` back to its test.
    pub fn observe(&self, files: Vec<ResultFile>) -> Observations {
        observe(&self.project, &self.matrix, &self.test_files, files)
    }

    /// The result of each of `cells`. With no `observations`, the cells have statuses alone.
    pub fn verdict<'a>(
        &'a self,
        cells: &[&'a Cell],
        observations: Option<&'a [Observation]>,
    ) -> Verdict<'a> {
        Verdict::new(&self.matrix, cells, observations)
    }
}
