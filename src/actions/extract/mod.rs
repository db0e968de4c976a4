//! Brings the catalogue up to the specification's text, and keeps what people have made of it.

mod cells;
mod draft;
mod history;
mod merge;
mod record;
mod restating;
mod rewording;
mod table;
mod write;

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Serialize;

pub use write::FileChange;

use crate::catalogue::quotes;
use crate::config::Project;
use crate::diagnostic::{Code, Diagnostic, Failure, Result, Severity, has_errors};
use crate::files::{Overwrite, Tree, write_text};
use crate::interop;
use crate::spec::{self, Revision, Sentence};
use draft::{Conflict, Draft};
use record::Record;
use table::Tables;

/// What `extract` has worked out. Nothing is written until `save`.
pub struct Extraction {
    pub changes: Vec<RevisionChanges>,
    /// The ids of the rows that get another form of the sentence that they have.
    pub restated: Vec<String>,
    /// The catalogue's files that change.
    pub files: Vec<FileChange>,
    /// The record of the rows that quote the specification, if it changes.
    pub record: Option<FileChange>,
    /// What only a person can settle.
    pub warnings: Vec<Diagnostic>,
    /// The files as they are to be, which the warnings point into.
    pub tree: Arc<Tree>,
}

/// What happened in one revision, by id.
#[derive(Default, Serialize)]
pub struct RevisionChanges {
    pub rev: Option<String>,
    pub added: Vec<String>,
    pub reworded: Vec<String>,
    pub extended: Vec<String>,
    /// In the revision before and not in this one, or replaced in this one by its opposite.
    pub dropped: Vec<String>,
}

/// With `Overwrite::Forced`, the specification's wording replaces people's edits.
pub fn extract(project: &Project, overwrite: Overwrite) -> Result<Extraction> {
    if project.config.spec.is_empty() {
        let help =
            "add a [[spec]] with its `paths` to reqmatrix.toml; `reqmatrix init` proposes one";
        return Diagnostic::error(
            Code::InvalidValue,
            "there is no specification to extract from",
            help,
        )
        .fail();
    }
    project.tree.check_listing()?;
    let mut catalogue = interop::catalogue_reader(project).read_existing();
    let mut warnings = std::mem::take(&mut catalogue.diagnostics);
    // A row cannot be rewritten while it is not known which one an id means.
    warnings.append(&mut catalogue.slips);
    let revisions = spec::read(project, &mut warnings);
    if has_errors(&warnings) {
        return Err(Failure(warnings));
    }
    let (mut tables, old_record) = (
        Tables::read(project, &catalogue.requirements)?,
        Record::read(project, overwrite)?,
    );
    let drafts = draft::of_existing_rows(
        project,
        &catalogue.requirements,
        &revisions,
        &tables,
        &old_record,
        overwrite,
    );
    let is_restated = |it: &&Draft| it.existing().is_some_and(|row| row.text != it.quote.text);
    let restated = Vec::from_iter(drafts.iter().filter(is_restated).map(|it| it.id.clone()));
    let merged = merge::merge(project, &catalogue, drafts, &revisions);
    if merged.drafts.is_empty() && merged.struck.is_empty() {
        let help = "only sentences with an upper-case MUST, SHALL, SHOULD, MAY, REQUIRED, RECOMMENDED or OPTIONAL count";
        return Diagnostic::error(
            Code::EmptyCatalogue,
            "the specification has no normative sentence",
            help,
        )
        .fail();
    }
    let files = write::rewrite(project, &merged.drafts, &mut tables, overwrite)?;
    let buffers: BTreeMap<String, String> = files
        .iter()
        .map(|file| (file.path.clone(), file.new.clone()))
        .collect();
    let rewritten = project.with_tree(Arc::new(project.tree.with_buffers(buffers)));
    warnings.extend(merged.struck.iter().copied().map(struck_warning));
    warnings.extend(unsettled_rows(&rewritten, &revisions, &merged.conflicts));
    let record = old_record.updated(project, &merged.drafts, &merged.conflicts);
    Ok(Extraction {
        changes: merged.changes,
        restated,
        files,
        record,
        warnings,
        tree: rewritten.tree,
    })
}

impl Extraction {
    pub fn save(&self, project: &Project) -> Result<()> {
        let files = || self.files.iter().chain(&self.record);
        // Every path is checked before the first file is touched.
        let targets = files()
            .map(|file| project.tree.resolve(&file.path))
            .collect::<Result<Vec<_>>>()?;
        for (target, file) in targets.iter().zip(files()) {
            write_text(target, &file.new)?;
        }
        Ok(())
    }
}

/// A warning for each row of the `rewritten` catalogue that does not agree with the text.
fn unsettled_rows(
    rewritten: &Project,
    revisions: &[Revision],
    conflicts: &[Conflict],
) -> Vec<Diagnostic> {
    let conflicts: BTreeMap<(&str, &str), &Conflict> = conflicts
        .iter()
        .map(|conflict| ((&*conflict.row.id, &*conflict.row.text), conflict))
        .collect();
    let (mut warnings, mut other_rows) = (Vec::new(), Vec::new());
    for row in interop::catalogue_reader(rewritten)
        .read_existing()
        .requirements
    {
        match conflicts.get(&(&*row.id, &*row.text)) {
            Some(conflict) => warnings.push(conflict.warning().at(&row.id_span())),
            None => other_rows.push(row),
        }
    }
    let lost = quotes::check(rewritten, &other_rows, revisions).rows;
    warnings.extend(
        lost.into_iter()
            .map(|lost| lost.with_severity(Severity::Warning)),
    );
    warnings
}

fn struck_warning(sentence: &Sentence) -> Diagnostic {
    let message = "this sentence is still in the text, and its row is struck out";
    let help = "restore the row, or add a [[dismiss]] with its `text` and a `reason`; until then `check` fails";
    Diagnostic::warning(Code::UnquotedSentence, message, help).at(&sentence.span)
}
