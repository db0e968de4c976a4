//! The normative sentences of a specification, revision by revision.
//!
//! `pages` lists the files. `blocks` and `rfc` turn a file into passages, `sentences` splits
//! those, `lists` joins each list to the sentence that introduces it, and `context` adds what a
//! sentence refers to.

mod blocks;
pub mod context;
mod format;
mod lists;
mod own_id;
mod pages;
mod passage;
mod positions;
mod prose;
mod rfc;
pub mod sense;
pub mod sentences;
pub mod subject;

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

pub use blocks::plain_text;
pub use format::Format;
pub use passage::{Passage, Section};

pub use blocks::of_markdown as markdown_passages;
pub use rfc::passages as rfc_passages;

use crate::config::Project;
use crate::diagnostic::{Diagnostic, OrReport, Result, Span};
use crate::files::include::Includer;
use crate::files::{Source, Tree, generated};
use crate::model::Axis;
use context::Surroundings;
use own_id::OwnIds;
use pages::Page;
use positions::WordPositions;

/// A normative sentence, which is a requirement that can be read alone.
#[derive(Debug)]
pub struct Sentence {
    /// Includes any words that it takes from the lead-in of its list, or from its table row, and
    /// its context.
    pub text: String,
    /// The id that the specification gives it.
    pub own_id: Option<String>,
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

/// None for a file in a format that is not read.
pub fn passages(tree: &Tree, source: &Source) -> Vec<Passage> {
    Format::of(&source.path).map_or(Vec::new(), |format| {
        format.passages(&Includer::new(tree, source), source)
    })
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
    let mut source = project.tree.read_lossy(page.file())?;
    if generated::is_marked(&source.text) {
        return Ok(Revision::default());
    }
    generated::blank_out_region(&mut source);
    let mut passages = match &page.part {
        None => passages(&project.tree, &source),
        Some(part) => part.format.passages(
            &Includer::within(&project.tree, &source, &page.path),
            &source,
        ),
    };
    let text = passages
        .iter()
        .map(|passage| sentences::fragment_key(&passage.text))
        .collect();
    let own_ids = OwnIds::on(&passages);
    passages.iter_mut().for_each(|it| own_ids.attach(it));
    let reader = PageReader {
        page,
        source: &source,
        passages: &passages,
        own_ids,
        roles: &project.axes.roles,
    };
    Ok(Revision {
        sentences: reader.normative_sentences(),
        text,
        has_pages: true,
    })
}

struct PageReader<'a> {
    page: &'a Page<'a>,
    source: &'a Source,
    passages: &'a [Passage],
    own_ids: OwnIds,
    roles: &'a Axis,
}

impl PageReader<'_> {
    fn normative_sentences(&self) -> Vec<Sentence> {
        let (page, source) = (self.page, self.source);
        let positions = self.passages.iter().map(std::ptr::from_ref).zip(0..);
        let position_of: FxHashMap<*const Passage, usize> = positions.collect();
        let mut normative = Vec::new();
        let statements = lists::statements(self.passages);
        let is_page_long = context::is_long(self.passages);
        for of_one_passage in statements.chunk_by(|a, b| std::ptr::eq(a.passage, b.passage)) {
            let passage = of_one_passage[0].passage;
            let words = WordPositions::new(passage, &source.text);
            for statement in of_one_passage {
                let (own_id, sentence) = self.own_ids.take(&statement.text);
                let surroundings = Surroundings {
                    passages: self.passages,
                    position: position_of[&std::ptr::from_ref(statement.start.0)],
                    offset: statement.start.1,
                    own_position: position_of[&std::ptr::from_ref(passage)],
                    topic: page.topic(&passage.section),
                    is_page_long,
                };
                normative.push(Sentence {
                    text: surroundings.complete(&sentence, self.roles),
                    own_id,
                    key: sentences::key(&sentence),
                    page: page.name.clone(),
                    area: page.area(&passage.section).into(),
                    topic: page.topic(&passage.section).into(),
                    url: page.url(&passage.section),
                    span: source.span(words.in_file(statement.range.clone())),
                });
            }
        }
        normative
    }
}
