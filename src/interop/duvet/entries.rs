//! duvet's TOML files of requirements, exceptions and todos.

use std::sync::Arc;

use rayon::prelude::*;
use serde::Deserialize;
use toml::Spanned;

use super::Settings;
use super::citation::{Citation, CitationKind};
use super::documents::Format;
use crate::config::Project;
use crate::diagnostic::{Diagnostic, OrReport, Result};
use crate::files::{Source, document};
use crate::model::{Scalar, one_line};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    /// For the entries that have none of their own.
    target: Option<String>,
    #[serde(default, alias = "specs")]
    spec: Vec<Spanned<Entry>>,
    #[serde(default, alias = "exceptions")]
    exception: Vec<Spanned<Entry>>,
    #[serde(default, alias = "TODO", alias = "todos")]
    todo: Vec<Spanned<Entry>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
struct Entry {
    target: Option<String>,
    quote: String,
    level: Option<String>,
    format: Option<String>,
    reason: Option<String>,
    feature: Option<String>,
    #[serde(alias = "tracking_issue")]
    tracking_issue: Option<Scalar>,
}

/// The entries of every TOML file that duvet's config or the `[duvet]` table names.
pub fn read(
    project: &Project,
    settings: &Settings,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<Citation> {
    let by_file: Vec<Result<Vec<Citation>>> = toml_files(project, settings, diagnostics)
        .par_iter()
        .map(|path| parse(&project.tree.read(path)?))
        .collect();
    let mut citations = Vec::new();
    for of_file in by_file {
        citations.extend(of_file.or_report(diagnostics).unwrap_or_default());
    }
    citations
}

fn toml_files(
    project: &Project,
    settings: &Settings,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<Arc<str>> {
    let mut files = Vec::new();
    if let Some(table) = &project.config.duvet {
        files = project.files(Some(&table.requirements), "", |_| true, diagnostics);
    }
    for glob in &settings.toml_globs {
        let matching = project.every_file(glob, &project.excluded);
        files.extend(matching.or_report(diagnostics).unwrap_or_default());
    }
    files.sort();
    files.dedup();
    files
}

fn parse(source: &Source) -> Result<Vec<Citation>> {
    let file: File = document::toml(source)?;
    let default_target = file.target.unwrap_or_default();
    let tables = [
        (file.spec, Table::Spec),
        (file.exception, Table::Exception),
        (file.todo, Table::Todo),
    ];
    let mut citations = Vec::new();
    for (entries, table) in tables {
        for entry in entries {
            let span = source.span(entry.span());
            let entry = entry.into_inner();
            citations.push(Citation {
                kind: entry.kind(table),
                format: entry.format.as_deref().and_then(Format::named),
                target: entry.target.unwrap_or_else(|| default_target.clone()),
                quote: entry.quote,
                span,
            });
        }
    }
    Ok(citations)
}

/// The array of tables that an entry is in.
#[derive(Clone, Copy)]
enum Table {
    Spec,
    Exception,
    Todo,
}

impl Entry {
    fn kind(&self, table: Table) -> CitationKind {
        let reason = self.reason.as_deref();
        match table {
            Table::Spec => CitationKind::Requirement {
                level: self.level.clone(),
            },
            Table::Exception => CitationKind::Exception {
                reason: one_line(reason.unwrap_or_default()),
            },
            Table::Todo => CitationKind::Todo {
                issue: self.tracking_issue.clone().map(|issue| issue.0),
                reason: one_line(reason.or(self.feature.as_deref()).unwrap_or_default()),
            },
        }
    }
}
