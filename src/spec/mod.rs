//! The normative sentences of a specification, revision by revision.

mod lists;
mod markdown;
mod rfc;
pub mod sentences;
pub mod subject;

use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;

pub use markdown::plain_text;

use crate::config::{Project, Spec};
use crate::diagnostic::{Diagnostic, OrReport, Result, Span};
use crate::files::markdown::is_markdown;
use crate::files::{Globs, Source, paths};
use crate::model::{fill, natural_order};

#[derive(Debug, Default)]
pub struct Section {
    pub title: String,
    pub anchor: String,
    /// The title of the top-level section that holds it.
    pub chapter: String,
}

/// A paragraph, a list item, a heading or a table row, as text on one line.
#[derive(Clone, Debug, Default)]
pub struct Passage {
    pub text: String,
    /// The bullet or number of the list item that it opens.
    pub marker: Option<String>,
    /// How many lists it stands in.
    pub depth: usize,
    /// For a table's cell, what its row is about.
    pub condition: Option<String>,
    pub range: Range<usize>,
    pub section: Arc<Section>,
}

#[derive(Debug)]
pub struct Sentence {
    pub text: String,
    /// What `sentences::key` makes of the text.
    pub key: String,
    pub page: Arc<str>,
    pub area: Arc<str>,
    /// What its ids open with.
    pub topic: Arc<str>,
    /// A URL, or a path from the project root.
    pub url: String,
    pub span: Span,
    /// Its first words as they stand in the page, to find its line by.
    pub opening: String,
}

#[derive(Default)]
pub struct Revision {
    /// In the order of the pages, and of the text.
    pub sentences: Vec<Sentence>,
    /// The key of all the text, normative or not.
    pub text: String,
    pub has_pages: bool,
}

pub fn passages(source: &Source) -> Vec<Passage> {
    if is_markdown(&source.path) {
        markdown::passages(source)
    } else {
        rfc::passages(&source.text)
    }
}

/// One for each revision of the project.
pub fn read(project: &Project, diagnostics: &mut Vec<Diagnostic>) -> Vec<Revision> {
    let mut revisions: Vec<Revision> = (0..project.axes.revs.len())
        .map(|_| Revision::default())
        .collect();
    for spec in project.config.spec.iter() {
        let Some(pages) = pages(project, spec)
            .map_err(|failure| failure.at(&project.config_span))
            .or_report(diagnostics)
        else {
            continue;
        };
        let read: Vec<Result<Revision>> = pages
            .par_iter()
            .map(|page| read_page(project, spec, page))
            .collect();
        for (page, mut read) in pages
            .iter()
            .zip(read)
            .filter_map(|(page, read)| Some((page, read.or_report(diagnostics)?)))
        {
            let revision = &mut revisions[page.rev];
            revision.sentences.append(&mut read.sentences);
            revision.text += &read.text;
            revision.has_pages = true;
        }
    }
    revisions
}

struct Page {
    rev: usize,
    path: Arc<str>,
    /// The path below the specification's folder, without its extension.
    name: String,
    /// The whole specification is this one document, so its chapters are its areas.
    is_alone: bool,
}

fn pages(project: &Project, spec: &Spec) -> Result<Vec<Page>> {
    let (revs, excluded) = (&project.axes.revs, Globs::new(spec.exclude.strs())?);
    let wanted = spec
        .rev
        .as_ref()
        .map_or(Ok(revs.all()), |wanted| revs.parse(&wanted.joined()))?;
    let mut pages = Vec::new();
    for (rev, pattern) in wanted
        .iter()
        .flat_map(|rev| spec.paths.iter().map(move |pattern| (rev, pattern)))
    {
        let glob = fill(
            pattern,
            &[("rev", &globset::escape(revs.name(rev).unwrap_or_default()))],
        );
        let mut files = project.every_file(&glob, &excluded)?;
        if files.is_empty() {
            let help = "check the specification out; if it lacks this revision, narrow `rev` in the [[spec]]";
            return Diagnostic {
                help: help.into(),
                ..project.unmatched(&pattern.clone().map(|_| glob))
            }
            .fail();
        }
        files.retain(|path| {
            !excluded.is_match(path)
                && (is_markdown(path) || matches!(&*paths::extension(path), "txt" | ""))
        });
        files.sort_by(|a, b| natural_order(a, b));
        let (prefix, is_alone) = (
            Globs::literal_prefix(&glob),
            files.len() == 1 && !glob.contains('*'),
        );
        pages.extend(files.into_iter().map(|path| {
            let below = path
                .strip_prefix(&prefix)
                .map(|below| below.trim_start_matches('/'))
                .filter(|below| !below.is_empty());
            let below = below.unwrap_or(paths::file_name(&path));
            Page {
                rev,
                name: paths::join(paths::folder(below), paths::stem(below)),
                path,
                is_alone,
            }
        }));
    }
    Ok(pages)
}

fn read_page(project: &Project, spec: &Spec, page: &Page) -> Result<Revision> {
    let source = project.tree.read_lossy(&page.path)?;
    let passages = passages(&source);
    let name = if paths::file_name(&page.name) == "index" {
        paths::folder(&page.name)
    } else {
        &page.name
    };
    let stem = Some(paths::file_name(name))
        .filter(|stem| !stem.is_empty())
        .unwrap_or("overview");
    let by_chapter = page.is_alone || !is_markdown(&page.path);
    let rev = project.axes.revs.name(page.rev).unwrap_or_default();
    let page_name: Arc<str> = page.name.as_str().into();
    let mut found: Vec<Sentence> = Vec::new();
    for (passage, text, opening) in lists::requirements(&passages) {
        let (section, key) = (&passage.section, sentences::key(&text));
        let url = match &spec.url {
            Some(url) => fill(
                url,
                &[("rev", rev), ("page", name), ("anchor", &section.anchor)],
            ),
            None => format!("{}#{}", page.path, section.anchor),
        };
        let [area, topic] = [&section.chapter, &section.title].map(|title| {
            if by_chapter && !title.is_empty() {
                title.as_str().into()
            } else {
                stem.into()
            }
        });
        let (url, span) = (
            url.trim_end_matches('#').to_owned(),
            source.span(passage.range.clone()),
        );
        found.push(Sentence {
            text,
            key,
            page: page_name.clone(),
            area,
            topic,
            url,
            span,
            opening,
        });
    }
    let text = passages
        .iter()
        .map(|passage| sentences::fragment_key(&passage.text))
        .collect();
    Ok(Revision {
        sentences: found,
        text,
        has_pages: true,
    })
}

impl Passage {
    /// With its bullet or number.
    pub fn as_written(&self) -> String {
        format!(
            "{} {}",
            self.marker.as_deref().unwrap_or_default(),
            self.text
        )
    }
}
