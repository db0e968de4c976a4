//! Finding a quote in its section of a specification.

use std::ops::Range;
use std::sync::Arc;

use memchr::memmem;
use rustc_hash::FxHashMap;

use super::comments::{Citation, CitationKind};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::files::Source;
use crate::files::markdown::anchor;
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
    text.chars()
        .filter(|c| c.is_alphanumeric() || matches!(c, '<' | '>' | '='))
        .collect()
}

impl Document {
    pub fn new(source: &Source) -> Self {
        let passages = spec::passages(source);
        let (mut sections, mut names) = (Vec::new(), FxHashMap::default());
        for passages in passages.chunk_by(|a, b| Arc::ptr_eq(&a.section, &b.section)) {
            let section = &passages[0].section;
            let number = section
                .anchor
                .trim_start_matches("section-")
                .trim_start_matches("appendix-");
            for name in [
                section.anchor.clone(),
                number.to_owned(),
                format!("name-{}", anchor(&section.title)),
            ] {
                names.entry(section_key(&name)).or_insert(sections.len());
            }
            sections.push(
                passages
                    .iter()
                    .map(|passage| letters(&passage.as_written()))
                    .collect(),
            );
        }
        Self {
            path: source.path.clone(),
            passages,
            sections,
            names,
        }
    }

    pub fn locate(&self, citation: &Citation) -> Result<Excerpt, Box<Diagnostic>> {
        let name = citation
            .target
            .split_once('#')
            .map_or("", |(_, section)| section);
        let lost = |what: String| {
            let help = "quote the specification as it is now, word for word";
            Box::new(
                Diagnostic::warning(
                    Code::QuoteNotFound,
                    format!("{what}, so this counts for nothing"),
                    help,
                )
                .at(&citation.span),
            )
        };
        let section = *self
            .names
            .get(&section_key(name))
            .ok_or_else(|| lost(format!("`{}` has no section `{name}`", self.path)))?;
        let quote = letters(&if crate::files::markdown::is_markdown(&self.path) {
            spec::plain_text(&citation.quote)
        } else {
            citation.quote.clone()
        });
        let range = find(&self.sections[section], &quote)
            .ok_or_else(|| lost(format!("the quote is not in `{name}` of `{}`", self.path)))?;
        Ok(Excerpt { section, range })
    }

    /// The requirements of a specification for which duvet has left no TOML. `source` is its address.
    pub fn normative_sentences(&self, source: &str) -> Vec<Citation> {
        let in_passage = |passage: &Passage| -> Vec<Citation> {
            let definition = |sentence: &str| Citation {
                target: format!("{source}#{}", passage.section.anchor),
                quote: sentence.to_owned(),
                kind: CitationKind::Requirement { level: None },
                span: Span::new(&self.path, passage.range.clone()),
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

/// duvet lets one character differ, and projects have come to rest on that for spellings. Here it must be a letter.
fn find(section: &str, quote: &str) -> Option<Range<usize>> {
    const SHORTEST_INEXACT: usize = 30;
    if let Some(start) = section.find(quote) {
        return Some(start..start + quote.len());
    }
    let (section, quote) = (section.as_bytes(), quote.as_bytes());
    let (head, tail) =
        (quote.len() >= SHORTEST_INEXACT).then(|| quote.split_at(quote.len() / 2))?;
    let lengths = || quote.len() - 1..=quote.len() + 1;
    // One of the halves has no slip in it.
    let from_head = memmem::find_iter(section, head)
        .flat_map(|start| lengths().map(move |length| start..start + length));
    let from_tail = memmem::find_iter(section, tail).flat_map(|at| {
        lengths()
            .filter_map(move |length| Some((at + tail.len()).checked_sub(length)?..at + tail.len()))
    });
    let differs_by_a_letter = |found: &[u8]| {
        let before = found.iter().zip(quote).take_while(|(a, b)| a == b).count();
        let after = found[before..]
            .iter()
            .rev()
            .zip(quote[before..].iter().rev())
            .take_while(|(a, b)| a == b)
            .count();
        [found, quote]
            .iter()
            .map(|it| &it[before..it.len() - after])
            .all(|rest| rest.len() <= 1 && rest.iter().all(u8::is_ascii_alphabetic))
    };
    from_head
        .chain(from_tail)
        .find(|range| section.get(range.clone()).is_some_and(differs_by_a_letter))
}
