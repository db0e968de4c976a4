//! A duvet project as requirements and claims. duvet names a requirement by quoting it, so the join is by overlap.

mod comments;
mod discover;
mod documents;
mod files;
mod overlap;

use std::collections::BTreeMap;
use std::sync::Arc;

use rayon::prelude::*;

pub use comments::Citation;
use comments::CitationKind;
pub use discover::discover;
pub use files::Settings;

use crate::catalogue::Catalogue;
use crate::catalogue::mint::IdGenerator;
use crate::config::Project;
use crate::diagnostic::{Code, Diagnostic, OrReport, Severity};
use crate::files::paths;
use crate::model::{Level, Requirement, one_line};
use documents::{Document, Excerpt};

/// `citations` are those in source. The ones in TOML files are read here.
pub fn read(project: &Project, settings: &Settings, mut citations: Vec<Citation>) -> Catalogue {
    let mut found = Catalogue::default();
    citations.extend(files::citations(project, settings, &mut found.diagnostics));
    let mut by_document = BTreeMap::<String, Vec<Citation>>::new();
    for source in &settings.documents {
        by_document.entry(settings.cached_path(source)).or_default();
    }
    for citation in citations {
        by_document
            .entry(settings.cached_path(citation.target.split('#').next().unwrap_or_default()))
            .or_default()
            .push(citation);
    }
    let read: Vec<Catalogue> = by_document
        .into_par_iter()
        .map(|(path, citations)| read_document(project, settings, &path, citations))
        .collect();
    read.into_iter().for_each(|more| found.append(more));
    found
}

fn read_document(
    project: &Project,
    settings: &Settings,
    path: &str,
    citations: Vec<Citation>,
) -> Catalogue {
    let mut found = Catalogue::default();
    let listed_as = settings
        .documents
        .iter()
        .find(|source| settings.cached_path(source) == path);
    let (mut definitions, citations): (Vec<Citation>, Vec<Citation>) = citations
        .into_iter()
        .partition(|it| matches!(it.kind, CitationKind::Requirement { .. }));
    if definitions.is_empty() && listed_as.is_none() && project.tree.exists(path) {
        return found;
    }
    let mut document = None;
    if project.tree.exists(path) {
        document = project
            .tree
            .read_lossy(path)
            .or_report(&mut found.diagnostics)
            .map(|source| Document::new(&source));
    } else {
        let help = "reqmatrix never downloads; run `duvet report` once, or save the text there";
        let uncached = Diagnostic::warning(
            Code::Unreadable,
            format!("the specification `{path}` is not cached, so no citation of it counts"),
            help,
        );
        // With nothing but its name, its requirements would drop out of the matrix.
        let severity = if listed_as.is_some() && definitions.is_empty() {
            Severity::Error
        } else {
            uncached.severity
        };
        found.diagnostics.push(
            uncached.with_severity(severity).at(citations
                .iter()
                .chain(&definitions)
                .next()
                .map_or(&project.config_span, |it| &it.span)),
        );
    }
    if let (Some(document), Some(source), true) = (&document, listed_as, definitions.is_empty()) {
        definitions = document.normative_sentences(source);
    }

    definitions.sort_by(|a, b| (&a.target, &a.quote).cmp(&(&b.target, &b.quote)));
    let mut id_generator = IdGenerator::new([]);
    let mut excerpts: Vec<Option<Excerpt>> = Vec::new();
    for definition in &definitions {
        found
            .requirements
            .push(requirement(project, path, definition, &mut id_generator));
        excerpts.push(document.as_ref().and_then(|document| {
            document
                .locate(definition)
                .map_err(|lost| found.diagnostics.push(*lost))
                .ok()
        }));
    }
    if let Some(document) = &document {
        overlap::join(project, document, &excerpts, &citations, &mut found);
    }
    found
}

fn requirement(
    project: &Project,
    path: &str,
    definition: &Citation,
    id_generator: &mut IdGenerator,
) -> Requirement {
    let section = definition
        .target
        .split_once('#')
        .map_or("", |(_, section)| section);
    let area: Arc<str> = format!(
        "{}-{}",
        paths::stem(path),
        section.trim_start_matches("section-")
    )
    .into();
    let text = one_line(&definition.quote);
    let (id, axes) = (id_generator.mint(&area, None, &text), &project.axes);
    let mut requirement = Requirement::new(
        id,
        text,
        axes.revs.all(),
        axes.roles.all(),
        area,
        definition.span.clone(),
    );
    requirement.level = Level::of_text(&requirement.text);
    // duvet's own level has lost any NOT.
    if let CitationKind::Requirement { level: Some(level) } = &definition.kind {
        let written = Level::of_cell(level);
        requirement.level = if written == requirement.level.strength() || written == Level::Other {
            requirement.level
        } else {
            written
        };
    }
    requirement.url = Some(definition.target.as_str().into());
    requirement
}
