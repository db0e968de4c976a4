//! The pipeline from a project's files to its matrix.

use std::sync::OnceLock;

use crate::catalogue::sets::{self, FrozenSet, SetEntry};
use crate::diagnostic::{Code, Diagnostic, Failure, OrReport, Result, did_you_mean, has_errors};
use crate::matrix::{Digest, Draft, Filter, Matrix};
use crate::model::{Cell, Requirement};
use crate::project::config::Require;
use crate::project::{Facts, Project};
use crate::scan::foreign::{Dialects, TraceyStyle};
use crate::scan::{self, Scopes, declared};
use crate::{catalogue, duvet, overrides, tracey};

pub struct Workspace {
    pub project: Project,
    pub facts: Facts,
    pub sets: Vec<FrozenSet>,
    pub matrix: Matrix,
    /// With an error among these, the matrix is a best effort that must not be shown as the truth.
    pub diagnostics: Vec<Diagnostic>,
    /// The catalogue has files, but errors keep every requirement of theirs from being read.
    pub is_catalogue_unreadable: bool,
    required: Option<Filter>,
    digest: OnceLock<Digest>,
}

pub fn load(project: Project) -> Result<Workspace> {
    load_with(project, Vec::new())
}

/// `unlisted` are set entries that no file has.
pub fn load_with(project: Project, unlisted: Vec<SetEntry>) -> Result<Workspace> {
    let mut diagnostics = project.tree.check_listing()?.to_vec();
    let facts = Facts::load(&project, &mut diagnostics);
    let scopes = Scopes::new(&project, &mut diagnostics);

    let duvet = project
        .config
        .duvet
        .as_ref()
        .map(|duvet| duvet::Settings::read(&project, duvet))
        .transpose()?;
    let (duvet, duvet_styles) = duvet.unzip();
    let tracey = project
        .config
        .tracey
        .as_ref()
        .map(TraceyStyle::new)
        .transpose()?;
    let dialects = Dialects {
        duvet: duvet_styles.unwrap_or_default(),
        tracey,
    };

    let (mut catalogue, scanned) = rayon::join(
        || catalogue::read(&project),
        || scan::scan(&project, &scopes, &dialects),
    );
    let mut scanned = scanned?;
    if let Some(settings) = &duvet {
        catalogue.append(duvet::read(&project, settings, scanned.citations));
        catalogue = catalogue.settle(&project.axes);
    }
    let sets = sets::read(&project, &mut catalogue.diagnostics);
    let has_own_rows = !catalogue.requirements.is_empty();
    catalogue
        .claims
        .extend(sets::apply(&sets, &unlisted, &mut catalogue.requirements));
    let is_lost =
        |row: &&Requirement| sets::is_lost(&sets, row) && !catalogue.broken_ids.contains(&row.id);
    diagnostics.extend(
        catalogue
            .requirements
            .iter()
            .filter(|_| has_own_rows)
            .filter(is_lost)
            .map(sets::lost),
    );
    let is_empty = catalogue.requirements.is_empty();
    if is_empty && !has_errors(&catalogue.diagnostics) {
        diagnostics.push(catalogue::empty());
    }
    let is_catalogue_unreadable = !has_own_rows && catalogue.has_broken_file;
    diagnostics.append(&mut catalogue.diagnostics);
    diagnostics.append(&mut scanned.diagnostics);
    let mut claims = scanned.claims;
    claims.append(&mut catalogue.claims);
    claims.extend(tracey::claims(
        scanned.references,
        &catalogue.requirements,
        &scopes,
        &mut diagnostics,
    ));
    claims.extend(overrides::read(&project, &scopes, &mut diagnostics));

    let draft = Draft::new(
        &project.axes,
        catalogue.requirements,
        claims,
        &mut diagnostics,
    )?;
    let written = draft.written_tests();
    let faults = declared::faults(
        &project.tree,
        written
            .iter()
            .filter(|test| !project.config.is_runner(test.source())),
    );
    let matrix = draft.decide(&facts, &faults, &mut diagnostics);

    let required = required(&project, &matrix)
        .or_report(&mut diagnostics)
        .flatten();
    if !is_empty
        && required
            .as_ref()
            .is_some_and(|filter| !matrix.cells.iter().any(|it| filter.admits(&matrix, it)))
    {
        let help = "fix the selection or the catalogue's levels; to require nothing, write `require = false`";
        let warning = Diagnostic::warning(
            Code::EmptySelection,
            "[require] selects no cell, so none can be missing",
            help,
        );
        diagnostics.push(warning.at(&project.config_span).focus("require"));
    }
    diagnostics.extend(unknown_breakdown_keys(&project, &matrix));
    // A broken row has its own error, and everything that names its id would only repeat it.
    let is_broken = |id: &String| is_empty || catalogue.broken_ids.binary_search(id).is_ok();
    diagnostics
        .retain(|it| it.code != Code::UnknownId || !it.focus.as_ref().is_some_and(is_broken));
    Ok(Workspace {
        project,
        facts,
        sets,
        matrix,
        diagnostics,
        is_catalogue_unreadable,
        required,
        digest: OnceLock::new(),
    })
}

fn required(project: &Project, matrix: &Matrix) -> Result<Option<Filter>> {
    let selection = match &project.config.require {
        Require::Everything(false) => return Ok(None),
        Require::Everything(true) => &Default::default(),
        Require::Only(selection) => selection,
    };
    Filter::new(selection, matrix)
        .map(Some)
        .map_err(|failure| failure.at(&project.config_span))
}

fn unknown_breakdown_keys(project: &Project, matrix: &Matrix) -> Vec<Diagnostic> {
    let mut keys = project
        .config
        .breakdown
        .iter()
        .flat_map(|breakdown| breakdown.by.strs())
        .peekable();
    let known = keys
        .peek()
        .map(|_| matrix.known_labels())
        .unwrap_or_default();
    let unknown = |key: &str| {
        let help = did_you_mean(key, known.keys().copied());
        Diagnostic::error(
            Code::UnknownSelector,
            format!("unknown label `{key}`"),
            help,
        )
        .at(&project.config_span)
        .focus(key)
    };
    keys.filter(|key| !known.contains_key(key))
        .map(unknown)
        .collect()
}

impl Workspace {
    /// Refuses a matrix that errors may have left wrong.
    pub fn sound(self) -> Result<Self> {
        if has_errors(&self.diagnostics) {
            Err(Failure(self.diagnostics))
        } else {
            Ok(self)
        }
    }

    /// Results may add cells, but no result may reach the digest.
    pub fn with_digest_of(self, other: &Self) -> Self {
        Self {
            digest: other.digest().clone().into(),
            ..self
        }
    }

    pub fn is_required(&self, cell: &Cell) -> bool {
        // A lost row has no level, area or label left to be selected by.
        let is_lost = || sets::is_lost(&self.sets, self.matrix.requirement(cell));
        self.required
            .as_ref()
            .is_some_and(|filter| filter.admits(&self.matrix, cell) || is_lost())
    }

    /// The digest of the whole matrix.
    pub fn digest(&self) -> &Digest {
        self.digest
            .get_or_init(|| self.digest_of(&self.matrix.cells))
    }

    /// The digest of some cells, and of the settings that shape how they are shown.
    pub fn digest_of<'a>(&self, cells: impl IntoIterator<Item = &'a Cell>) -> Digest {
        let config = &self.project.config;
        let mut digest = Digest::default();
        digest.add(
            [&config.title, &config.subject, &config.issue_url]
                .map(|text| text.as_deref().unwrap_or_default()),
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
}
