//! Frozen sets: what a revision required when it shipped.

mod apply;
mod parse;

pub use apply::apply;

use crate::config::{Project, Set};
use crate::diagnostic::{Code, Diagnostic, OrReport, Result, Span, did_you_mean};
use crate::model::{AxisSet, Requirement, TestId, Unscored};

/// Why a cell that came after its set is not scored.
pub const LATE: &str = "added-after-release";

/// The set of one revision.
#[derive(Clone)]
pub struct FrozenSet {
    pub path: String,
    pub rev: usize,
    pub kind: SetKind,
    pub entries: Vec<SetEntry>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SetKind {
    /// `freeze` wrote it from the project's catalogue. What it does not list is not scored.
    Catalogue,
    /// It lists an outside suite's tests, and its `[[set]]` names the runner of those.
    Suite,
}

/// One entry of a set.
#[derive(Clone, Debug)]
pub struct SetEntry {
    pub id: String,
    pub rev: usize,
    pub roles: AxisSet,
    /// The outside suite's test that covers it.
    pub test: Option<TestId>,
    pub unscored: Option<Unscored>,
    pub span: Span,
}

/// The file that a `[[set]]` has for one revision.
struct SetFile {
    path: String,
    rev: usize,
}

/// Reads the files of every `[[set]]` in the config.
pub fn read(project: &Project, diagnostics: &mut Vec<Diagnostic>) -> Vec<FrozenSet> {
    let mut sets = Vec::new();
    for set in project.config.set.iter() {
        let files = existing_files(project, set);
        validate(project, set, &files).or_report(diagnostics);
        for file in files {
            sets.extend(read_file(project, set, file).or_report(diagnostics));
        }
    }
    sets
}

fn existing_files(project: &Project, set: &Set) -> Vec<SetFile> {
    let mut files = Vec::new();
    for rev in 0..project.axes.revs.len() {
        let path = set.path_for(project.axes.revs.name(rev));
        if project.tree.exists(&path) {
            files.push(SetFile { path, rev });
        }
    }
    files
}

fn validate(project: &Project, set: &Set, files: &[SetFile]) -> Result<()> {
    if project.axes.revs.len() > 1 && !set.path.contains("{rev}") {
        let help = "put `{rev}` in its path";
        return Diagnostic::error(Code::InvalidValue, "a set is of one revision", help)
            .at(&project.config_span.of(&set.path))
            .fail();
    }
    // A set with no runner has no file until `freeze` writes one.
    let Some(runner) = &set.runner else {
        return Ok(());
    };
    let runners = project.config.runner.iter();
    let known: Vec<&str> = runners.map(|runner| runner.name.as_str()).collect();
    if !known.contains(&runner.as_str()) {
        let message = format!("there is no runner `{runner}`");
        let help = format!(
            "add a [[runner]] of that name, or {}",
            did_you_mean(runner, known)
        );
        return Diagnostic::error(Code::InvalidValue, message, help)
            .at(&project.config_span.of(runner))
            .fail();
    }
    if files.is_empty() {
        return project.unmatched(&set.path).fail();
    }
    Ok(())
}

fn read_file(project: &Project, set: &Set, file: SetFile) -> Result<FrozenSet> {
    let source = project.tree.read(&file.path);
    let source = source.map_err(|failure| failure.at(&project.config_span.of(&set.path)))?;
    let parser = parse::Parser {
        source: &source,
        rev: file.rev,
        roles: &project.axes.roles,
        runner: set.runner_name(),
    };
    let kind = match set.runner {
        Some(_) => SetKind::Suite,
        None => SetKind::Catalogue,
    };
    Ok(FrozenSet {
        entries: parser.entries()?,
        path: file.path,
        rev: file.rev,
        kind,
    })
}

/// The set that a row was made from, because the catalogue lacks its id.
pub fn origin<'a>(sets: &'a [FrozenSet], row: &Requirement) -> Option<&'a FrozenSet> {
    sets.iter().find(|set| *set.path == *row.span.path)
}

/// Whether the row was frozen from the catalogue, and has left it since.
pub fn is_lost(sets: &[FrozenSet], row: &Requirement) -> bool {
    origin(sets, row).is_some_and(|set| set.kind == SetKind::Catalogue)
}

/// The warning for a row that [`is_lost`].
pub fn lost(row: &Requirement) -> Diagnostic {
    let message = format!(
        "`{}` is frozen, but the catalogue no longer has it, so its text and level are unknown",
        row.id
    );
    let help =
        "restore its row under this id; if it is meant to go, run `reqmatrix freeze --force`";
    Diagnostic::warning(Code::LostRequirement, message, help).at(&row.span)
}
