//! Reads a duvet project as requirements and claims.
//!
//! duvet has no ids. A requirement and a citation each quote a section of a specification, and the
//! citation is about the requirement if the two quotes overlap there.

mod cache;
mod citation;
mod claims;
mod comments;
mod discover;
mod documents;
mod entries;
mod files;
mod overlap;
mod requirements;
mod wording;

use std::collections::BTreeMap;

use rayon::prelude::*;

pub use citation::Citation;
pub use discover::discover;
pub use files::Settings;

use crate::catalogue::Catalogue;
use crate::config::Project;
use crate::diagnostic::{Code, Diagnostic, OrReport, Severity, count};
use crate::files::paths;
use crate::model::Level;
use citation::CitationKind;
use documents::{Document, Format};

/// `citations` are those in source comments. The ones in TOML files are read here.
pub fn read(project: &Project, settings: &Settings, mut citations: Vec<Citation>) -> Catalogue {
    let mut catalogue = Catalogue::default();
    citations.extend(entries::read(project, settings, &mut catalogue.diagnostics));
    let parts: Vec<Catalogue> = group_by_specification(project, settings, citations)
        .into_iter()
        // One specification may be most of the work, so each goes to whichever core is free.
        .collect::<Vec<_>>()
        .into_par_iter()
        .with_max_len(1)
        .map(|(path, specification)| specification.read(project, settings, &path))
        .collect();
    for part in parts {
        catalogue.append(part);
    }
    catalogue
}

/// All that the project says about one specification.
#[derive(Default)]
struct Specification<'a> {
    /// Its address in duvet's config, if it is listed there.
    listed_as: Option<&'a str>,
    /// The first that the config or a citation gives.
    format: Option<Format>,
    /// The citations that each define a requirement.
    definitions: Vec<Citation>,
    /// The tests, implementations, exceptions and todos.
    citations: Vec<Citation>,
}

/// By the path of the specification's cached text.
fn group_by_specification<'a>(
    project: &Project,
    settings: &'a Settings,
    citations: Vec<Citation>,
) -> BTreeMap<String, Specification<'a>> {
    let mut by_path = BTreeMap::<String, Specification>::new();
    for listed in &settings.specifications {
        let address = &listed.source;
        let specification = by_path.entry(settings.cached_path(address)).or_default();
        specification.listed_as.get_or_insert(address);
        let format = listed.format.as_deref().and_then(Format::named);
        specification.format = specification.format.or(format);
    }
    for citation in citations {
        let path = path_of_cited(project, settings, &citation);
        let specification = by_path.entry(path).or_default();
        specification.format = specification.format.or(citation.format);
        match citation.kind {
            CitationKind::Requirement { .. } => specification.definitions.push(citation),
            _ => specification.citations.push(citation),
        }
    }
    by_path
}

/// A path in a TOML file that leads nowhere from the root may start at any folder above that file.
fn path_of_cited(project: &Project, settings: &Settings, citation: &Citation) -> String {
    let (address, citing) = (citation.address(), &citation.span.path);
    let path = settings.cached_path(address);
    if address.contains("://") || !citing.ends_with(".toml") || project.tree.exists(&path) {
        return path;
    }
    let mut nearby = paths::ancestors(citing).map(|folder| paths::join(folder, address));
    nearby
        .find(|path| project.tree.exists(path))
        .unwrap_or(path)
}

impl Specification<'_> {
    fn read(mut self, project: &Project, settings: &Settings, path: &str) -> Catalogue {
        let mut catalogue = Catalogue::default();
        let document = self.read_text(project, settings, path, &mut catalogue.diagnostics);
        if self.definitions.is_empty()
            && let (Some(document), Some(address)) = (&document, self.listed_as)
        {
            self.definitions = document.normative_sentences(address);
        }
        // Ids depend on the order in which they are minted, so it must not be that of the files.
        self.definitions
            .sort_by(|a, b| (&a.target, &a.quote).cmp(&(&b.target, &b.quote)));
        catalogue.requirements = requirements::define(&self.definitions, path, &project.axes);
        if let Some(document) = &document {
            for (row, definition) in catalogue.requirements.iter_mut().zip(&self.definitions) {
                row.area_title = document.title_of(definition);
            }
            overlap::join(
                document,
                &self.definitions,
                &self.citations,
                &project.axes,
                &mut catalogue,
            );
        }
        catalogue
    }

    /// `None` if the text cannot be read, or if it has no requirements to be cited.
    fn read_text(
        &self,
        project: &Project,
        settings: &Settings,
        path: &str,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Option<Document> {
        if !project.tree.exists(path) {
            diagnostics.push(self.not_cached(project, path));
            return None;
        }
        if self.definitions.is_empty() && self.listed_as.is_none() {
            diagnostics.extend(self.not_listed(settings));
            return None;
        }
        let source = project.tree.read_lossy(path).or_report(diagnostics)?;
        Some(Document::new(&source, self.format))
    }

    /// Code often cites a document only to explain itself. The signs that a citation is meant to count
    /// are a keyword in its quote, and a type that decides a status. One is enough where duvet's config
    /// lists other specifications, and so has left this one out.
    fn not_listed(&self, settings: &Settings) -> Option<Diagnostic> {
        let is_meant_to_count = |citation: &&Citation| {
            let quotes_rule = Level::has_upper_case_keyword(&citation.quote);
            let decides = !matches!(citation.kind, CitationKind::Implementation);
            if settings.specifications.is_empty() {
                quotes_rule && decides
            } else {
                quotes_rule || decides
            }
        };
        let lost = Vec::from_iter(self.citations.iter().filter(is_meant_to_count));
        let first = lost.iter().min_by_key(|citation| &citation.span)?;
        let address = first.address();
        let message = format!(
            "`{address}` is not among duvet's specifications, so it has no requirements for {} of it",
            count(lost.len(), "citation")
        );
        let help = format!("list it in duvet's config:\n[[specification]]\nsource = {address:?}");
        Some(Diagnostic::warning(Code::UnlistedSpecification, message, help).at(&first.span))
    }

    fn not_cached(&self, project: &Project, path: &str) -> Diagnostic {
        let message =
            format!("the specification `{path}` is not cached, so no citation of it counts");
        let help = "reqmatrix never downloads; run `duvet report` once, or save the text there";
        // If only the text has its requirements, they would silently drop out of the matrix.
        let severity = if self.listed_as.is_some() && self.definitions.is_empty() {
            Severity::Error
        } else {
            Severity::Warning
        };
        let first_citation = self.citations.first().or(self.definitions.first());
        let span = first_citation.map_or(&project.config_span, |citation| &citation.span);
        Diagnostic::error(Code::Unreadable, message, help)
            .with_severity(severity)
            .at(span)
    }
}
