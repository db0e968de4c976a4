//! Finding a quote in its section of a specification.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::diagnostic::{Code, Diagnostic, Place};
use crate::project::Source;
use crate::project::markdown::anchor;
use crate::scan::foreign::{Citation, CitationKind};
use crate::spec::{self, Passage, sentences};

pub struct Document {
    path: Arc<str>,
    passages: Vec<Passage>,
    /// The letters of each section.
    sections: Vec<String>,
    /// By each name that a citation may use.
    names: FxHashMap<String, usize>,
}

/// A stretch of a section's letters.
#[derive(Clone)]
pub struct Excerpt {
    pub section: usize,
    pub range: Range<usize>,
}

/// Quotes differ from their source in wrapping, bullets and punctuation. They may not differ in a word or a figure.
fn letters(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric() || matches!(c, '<' | '>' | '=')).collect()
}

impl Document {
    pub fn new(source: &Source) -> Self {
        let passages = spec::passages(source);
        let (mut sections, mut names) = (Vec::new(), FxHashMap::default());
        for passages in passages.chunk_by(|a, b| Arc::ptr_eq(&a.section, &b.section)) {
            let section = &passages[0].section;
            let number = section.anchor.trim_start_matches("section-").trim_start_matches("appendix-");
            for name in [section.anchor.clone(), number.to_owned(), format!("name-{}", anchor(&section.title))] {
                names.entry(section_key(&name)).or_insert(sections.len());
            }
            sections.push(passages.iter().map(|passage| letters(&passage.as_written())).collect());
        }
        Self { path: source.path.clone(), passages, sections, names }
    }

    pub fn locate(&self, citation: &Citation) -> Result<Excerpt, Box<Diagnostic>> {
        let name = citation.target.split_once('#').map_or("", |(_, section)| section);
        let lost = |what: String| {
            let mend = "quote the specification as it is now, word for word";
            Box::new(
                Diagnostic::warning(Code::QuoteNotFound, format!("{what}, so this counts for nothing"), mend)
                    .at(&citation.place),
            )
        };
        let section = *self
            .names
            .get(&section_key(name))
            .ok_or_else(|| lost(format!("`{}` has no section `{name}`", self.path)))?;
        let quote = letters(&if spec::is_markdown(&self.path) {
            spec::plain_text(&citation.quote)
        } else {
            citation.quote.clone()
        });
        let start = self.sections[section]
            .find(&quote)
            .ok_or_else(|| lost(format!("the quote is not in `{name}` of `{}`", self.path)))?;
        Ok(Excerpt { section, range: start..start + quote.len() })
    }

    /// The requirements of a specification for which duvet has left no TOML. `source` is its address.
    pub fn normative_sentences(&self, source: &str) -> Vec<Citation> {
        let in_passage = |passage: &Passage| -> Vec<Citation> {
            let definition = |sentence: &str| Citation {
                target: format!("{source}#{}", passage.section.anchor),
                quote: sentence.to_owned(),
                kind: CitationKind::Requirement { level: None },
                place: Place::new(&self.path, passage.range.clone()),
            };
            sentences::split(&passage.text)
                .into_iter()
                .filter(|sentence| sentences::is_normative(sentence))
                .map(definition)
                .collect()
        };
        self.passages.iter().flat_map(in_passage).collect()
    }
}

/// Tools make slugs of a title in different ways, but agree on its letters. Dots stay, to tell 1.11 from 11.1.
fn section_key(name: &str) -> String {
    name.trim_end_matches('.')
        .chars()
        .filter(|c| c.is_alphanumeric() || *c == '.')
        .flat_map(char::to_lowercase)
        .collect()
}
