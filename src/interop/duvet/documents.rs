//! Finds a quote in its section of a specification.

use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::citation::{Citation, CitationKind};
use super::wording::{Edges, Wording};
use crate::diagnostic::Span;
use crate::files::Source;
use crate::files::markdown::{anchor, is_markdown};
use crate::spec::{self, Passage, Section, sentences};

#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Ietf,
    Markdown,
}

impl Format {
    /// `None` for `auto`.
    pub fn named(name: &str) -> Option<Self> {
        match &*name.to_lowercase() {
            "ietf" => Some(Self::Ietf),
            "markdown" | "md" => Some(Self::Markdown),
            _ => None,
        }
    }

    /// Every file in duvet's cache ends in `.txt`, so duvet also looks at how the text starts.
    fn detect(source: &Source) -> Self {
        let text = source.text.trim_start();
        if is_markdown(&source.path) || text.starts_with('#') || text.starts_with("[//]:") {
            Self::Markdown
        } else {
            Self::Ietf
        }
    }
}

/// The text of one specification.
pub struct Document {
    pub path: Arc<str>,
    format: Format,
    passages: Vec<Passage>,
    sections: Vec<Wording>,
    /// The title of each section.
    titles: Vec<Arc<str>>,
    /// The index in `sections`, by the key of each name that a citation may use.
    section_by_name: FxHashMap<String, usize>,
}

/// Where a quote is.
pub struct Excerpt {
    pub section: usize,
    /// In the `Wording` of the section.
    pub range: Range<usize>,
}

/// What a document lacks, so that a citation cannot be placed in it.
#[derive(Debug, PartialEq)]
pub enum NotFound {
    Section,
    Quote,
}

impl Document {
    pub fn new(source: &Source, format: Option<Format>) -> Self {
        let format = format.unwrap_or_else(|| Format::detect(source));
        let passages = match format {
            Format::Ietf => spec::rfc_passages(&source.text),
            Format::Markdown => spec::markdown_passages(source),
        };
        let by_section = passages.chunk_by(|a, b| Arc::ptr_eq(&a.section, &b.section));
        let by_section = Vec::from_iter(by_section);
        let (mut titles, mut section_by_name) = (Vec::new(), FxHashMap::default());
        for (index, of_section) in by_section.iter().enumerate() {
            for name in section_keys(&of_section[0].section) {
                section_by_name.entry(name).or_insert(index);
            }
            titles.push(of_section[0].section.title.as_str().into());
        }
        let text_of = |of_section: &&[Passage]| {
            Wording::of(&Vec::from_iter(of_section.iter().map(Passage::with_marker)).join(" "))
        };
        let sections = by_section.par_iter().map(text_of).collect();
        Self {
            path: source.path.clone(),
            format,
            passages,
            sections,
            titles,
            section_by_name,
        }
    }

    fn section_of(&self, citation: &Citation) -> Option<usize> {
        self.section_by_name
            .get(&section_key(citation.section()))
            .copied()
    }

    pub fn title_of(&self, citation: &Citation) -> Option<Arc<str>> {
        Some(self.titles[self.section_of(citation)?].clone())
    }

    pub fn locate(&self, citation: &Citation) -> Result<Excerpt, NotFound> {
        let section = self.section_of(citation).ok_or(NotFound::Section)?;
        let quote = if self.format == Format::Markdown {
            Wording::of(&spec::plain_text(&citation.quote))
        } else {
            Wording::of(&citation.quote)
        };
        // Any other quote counts only for as much of a requirement as it overlaps.
        let edges = match citation.kind {
            CitationKind::Requirement { .. } => Edges::BetweenWords,
            _ => Edges::Anywhere,
        };
        let range = self.sections[section]
            .find(&quote, edges)
            .ok_or(NotFound::Quote)?;
        Ok(Excerpt { section, range })
    }

    /// A definition for each normative sentence, for a specification that has no TOML files.
    pub fn normative_sentences(&self, address: &str) -> Vec<Citation> {
        let mut definitions = Vec::new();
        for passage in &self.passages {
            for sentence in sentences::split(&passage.text) {
                if sentences::is_normative(sentence) {
                    definitions.push(Citation {
                        target: format!("{address}#{}", passage.section.anchor),
                        quote: sentence.to_owned(),
                        kind: CitationKind::Requirement { level: None },
                        format: None,
                        span: Span::new(&self.path, passage.range.clone()),
                    });
                }
            }
        }
        definitions
    }
}

/// A section may be cited as `section-4.1`, as `4.1` or as `name-stream-limits`.
fn section_keys(section: &Section) -> [String; 3] {
    let number = section
        .anchor
        .trim_start_matches("section-")
        .trim_start_matches("appendix-");
    let by_title = format!("name-{}", anchor(&section.title));
    [&section.anchor, number, &by_title].map(section_key)
}

/// Tools make the anchor of a title in different ways, but agree on its letters and digits. Dots
/// are kept, to tell 1.11 from 11.1.
fn section_key(name: &str) -> String {
    name.trim_end_matches('.')
        .chars()
        .filter(|c| c.is_alphanumeric() || *c == '.')
        .flat_map(char::to_lowercase)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::{Citation, CitationKind, Document, NotFound, Range, Source, Span};

    const RFC: &str = "4.1.  Stream Limits\n\n   A peer MUST send an acknowledgment within\n   \
                       25 milliseconds.\n";

    fn locate(section: &str, quote: &str) -> Result<Range<usize>, NotFound> {
        let citation = Citation {
            target: format!("rfc1.txt#{section}"),
            quote: quote.to_owned(),
            kind: CitationKind::Implementation,
            format: None,
            span: Span::whole_file("a.rs"),
        };
        let excerpt = Document::new(&Source::new("rfc1.txt", RFC), None).locate(&citation)?;
        Ok(excerpt.range)
    }

    #[test]
    fn a_section_has_several_names() {
        for name in ["section-4.1", "4.1", "name-stream-limits"] {
            assert_eq!(locate(name, "MUST, send"), Ok(5..13));
        }
        assert_eq!(locate("41", "MUST send"), Err(NotFound::Section));
    }

    #[test]
    fn a_long_quote_may_differ_in_a_letter_but_not_in_a_digit() {
        let respelt = "A peer MUST send an acknowledgement within 25 milliseconds";
        assert_eq!(locate("4.1", respelt), Ok(0..49));
        let renumbered = "A peer MUST send an acknowledgment within 26 milliseconds";
        assert_eq!(locate("4.1", renumbered), Err(NotFound::Quote));
        assert_eq!(locate("4.1", "A peer MUST sent"), Err(NotFound::Quote));
    }
}
