//! The normative sentences of a specification, revision by revision.
//!
//! `pages` lists the files. `markdown` and `rfc` turn a file into passages, `sentences` splits
//! those, and `lists` joins each list to the sentence that introduces it.

mod lists;
mod markdown;
mod pages;
mod passage;
mod positions;
mod rfc;
pub mod sentences;
pub mod subject;

use std::sync::Arc;

use rayon::prelude::*;

pub use markdown::plain_text;
pub use passage::{Passage, Section};

pub use markdown::passages as markdown_passages;
pub use rfc::passages as rfc_passages;

use crate::config::Project;
use crate::diagnostic::{Diagnostic, OrReport, Result, Span};
use crate::files::Source;
use crate::files::markdown::is_markdown;
use pages::Page;
use positions::WordPositions;

/// A normative sentence, which is a requirement that can be read alone.
#[derive(Debug)]
pub struct Sentence {
    /// Includes any words that it takes from the lead-in of its list, or from its table row.
    pub text: String,
    /// What `sentences::key` makes of the text.
    pub key: String,
    /// The page's path below the specification's folder, without its extension.
    pub page: Arc<str>,
    pub area: Arc<str>,
    /// The words that its id starts with.
    pub topic: Arc<str>,
    /// A URL, or a path from the project root.
    pub url: String,
    /// The sentence's own words in the page, without the rest of its paragraph.
    pub span: Span,
}

/// The text of one revision of the specification.
#[derive(Default)]
pub struct Revision {
    /// In the order of the pages, and of the text.
    pub sentences: Vec<Sentence>,
    /// What `sentences::fragment_key` makes of all the text, normative or not.
    pub text: String,
    pub has_pages: bool,
}

/// The passages of a Markdown file. Any other file is read as the plain text of an RFC.
pub fn passages(source: &Source) -> Vec<Passage> {
    if is_markdown(&source.path) {
        markdown::passages(source)
    } else {
        rfc::passages(&source.text)
    }
}

/// Reads every `[[spec]]`. The result has one entry for each revision of the project.
pub fn read(project: &Project, diagnostics: &mut Vec<Diagnostic>) -> Vec<Revision> {
    let mut revisions = Vec::new();
    revisions.resize_with(project.axes.revs.len(), Revision::default);
    for spec in project.config.spec.iter() {
        let Some(pages) = pages::list(project, spec).or_report(diagnostics) else {
            continue;
        };
        let contents: Vec<Result<Revision>> = pages
            .par_iter()
            .map(|page| read_page(project, page))
            .collect();
        for (page, content) in pages.iter().zip(contents) {
            if let Some(content) = content.or_report(diagnostics) {
                revisions[page.rev].append(content);
            }
        }
    }
    revisions
}

impl Revision {
    fn append(&mut self, mut other: Self) {
        self.sentences.append(&mut other.sentences);
        self.text += &other.text;
        self.has_pages |= other.has_pages;
    }
}

/// The part of a revision that is on one page.
fn read_page(project: &Project, page: &Page) -> Result<Revision> {
    let source = project.tree.read_lossy(&page.path)?;
    let passages = passages(&source);
    let text = passages
        .iter()
        .map(|passage| sentences::fragment_key(&passage.text))
        .collect();
    Ok(Revision {
        sentences: normative_sentences(page, &source, &passages),
        text,
        has_pages: true,
    })
}

fn normative_sentences(page: &Page, source: &Source, passages: &[Passage]) -> Vec<Sentence> {
    let mut normative = Vec::new();
    let statements = lists::statements(passages);
    for of_one_passage in statements.chunk_by(|a, b| std::ptr::eq(a.passage, b.passage)) {
        let passage = of_one_passage[0].passage;
        let positions = WordPositions::new(passage, &source.text);
        for statement in of_one_passage {
            normative.push(Sentence {
                text: statement.text.clone(),
                key: sentences::key(&statement.text),
                page: page.name.clone(),
                area: page.area(&passage.section).into(),
                topic: page.topic(&passage.section).into(),
                url: page.url(&passage.section),
                span: source.span(positions.in_file(statement.range.clone())),
            });
        }
    }
    normative
}
