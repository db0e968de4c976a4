//! A sentence such as "This field MUST be a string" cannot be read alone, so its row says what stands
//! before it: "This field MUST be a string. (Context: Tools › `name`)".

mod before;
mod reference;

use std::sync::{Arc, LazyLock};

use regex::Regex;

use super::passage::{Passage, TRAIL_LENGTH};
use super::sentences::{self, fragment_key};
use crate::diagnostic::shorten;
use crate::model::Axis;
use reference::Need;

const OPENING: &str = " (Context: ";
/// Between the parts of a context, which go from the widest to the nearest.
const SEPARATOR: &str = " › ";
const MAX_SENTENCE_CHARS: usize = 450;
/// A longer example would bury the rule.
const MAX_CODE_CHARS: usize = 160;

/// What a list item or a paragraph defines, as in "`ttl` (number): how long".
static TERM: LazyLock<Regex> = lazy_regex!(
    r#"^(`[^`]+`|"[^"]+"|[^\s.,:;]+(?: [^\s.,:;]+){0,3}?)(?: \([^()]*\))?(?::$|: | [-–—] |$)"#
);

/// The sentence of a row's `text`, and its context if it has one.
pub fn split(text: &str) -> (&str, Option<&str>) {
    match text.strip_suffix(')').and_then(|it| it.split_once(OPENING)) {
        Some((sentence, context)) => (sentence, Some(context)),
        None => (text, None),
    }
}

/// The part of a `context` that is nearest to its sentence.
pub fn nearest(context: &str) -> &str {
    context.rsplit(SEPARATOR).next().unwrap_or(context)
}

/// Whether `sentence` would be another rule in another place.
pub fn depends_on_context(sentence: &str) -> bool {
    reference::need_by_wording(sentence) != Need::Nothing
}

/// Whether `row` leaves out the context that says what its `sentence` is about.
pub fn is_lacking(row: &str, sentence: &str) -> bool {
    split(sentence).1.is_some() && split(row).1.is_none() && depends_on_context(row)
}

/// Whether two rows with the same sentence are about the same thing. A row that a person copied
/// from the text has no context.
pub fn agree(a: &str, b: &str) -> bool {
    let contexts = split(a).1.zip(split(b).1);
    a == b
        || sentences::have_same_code(a, b)
            && contexts.is_none_or(|(a, b)| fragment_key(a) == fragment_key(b))
}

/// The headings and terms of a `context`, without its sentences.
pub fn names(context: &str) -> impl Iterator<Item = &str> {
    context
        .split(SEPARATOR)
        .filter(|part| !part.ends_with(['.', ':', '…']))
}

/// Where a statement starts among the passages of its page.
pub struct Surroundings<'a> {
    pub passages: &'a [Passage],
    pub position: usize,
    /// In the text of that passage.
    pub offset: usize,
    /// That of the passage with its own words, which for an item may be below its lead-in.
    pub own_position: usize,
    /// What the page is about, for a sentence that is under no heading.
    pub topic: &'a str,
    pub is_page_long: bool,
}

impl<'a> Surroundings<'a> {
    /// `sentence` with its context, if it needs one.
    pub fn complete(&self, sentence: &str, roles: &Axis) -> String {
        let before = self.sentences_before();
        let need = self.need(sentence, before.last().copied(), roles);
        let has_list_below = self
            .passages
            .get(self.position + 1)
            .is_some_and(|it| it.depth > self.passage().depth);
        let after = match reference::points_ahead(sentence, has_list_below) {
            true => self.example(),
            false => self.exception().or_else(|| self.steps_before()),
        };
        if need == Need::Nothing && after.is_none() {
            return sentence.to_owned();
        }
        let mut parts = Vec::from_iter(
            self.passage()
                .section
                .trail
                .iter()
                .map(|it| without_number(it)),
        );
        if parts.len() < TRAIL_LENGTH
            && self.is_page_long
            && !parts.iter().any(|it| it == self.page_title())
        {
            parts.insert(0, self.page_title().to_owned());
        }
        let before = match need {
            Need::TextBefore => self.with_antecedents(sentence, before),
            _ => Vec::new(),
        };
        let terms = self.new_terms(sentence).into_iter();
        parts.extend(
            terms
                .filter(|term| !before.first().is_some_and(|it| it.starts_with(term)))
                .map(Into::into),
        );
        let shortened = before.iter().map(|it| shorten(it, MAX_SENTENCE_CHARS));
        parts.push(Vec::from_iter(shortened).join(" "));
        if before.last().is_some_and(|it| it.ends_with(':')) {
            parts.extend(self.code_before().or_else(|| self.list_before()));
        }
        parts.extend(after);
        parts.retain(|part| !part.is_empty());
        match parts.is_empty() {
            true => sentence.to_owned(),
            false => format!(
                "{sentence}{OPENING}{})",
                without_keywords(&parts.join(SEPARATOR))
            ),
        }
    }

    /// `before` is the sentence before it, which may be in the passage that leads to its own.
    fn need(&self, sentence: &str, before: Option<&str>, roles: &Axis) -> Need {
        let in_paragraph = before.filter(|_| self.offset > 0);
        let is_item = self.passage().marker.is_some();
        let leading = before
            .filter(|it| self.offset > 0 || it.ends_with(':') || is_item && !it.ends_with('.'));
        if leading.is_some_and(|it| reference::is_under_condition(sentence, it)) {
            return Need::TextBefore;
        }
        match reference::need(sentence, in_paragraph, roles) {
            Need::Nothing | Need::HeadingsOfLongPage if !self.new_terms(sentence).is_empty() => {
                Need::Headings
            }
            Need::Nothing if self.is_page_long && self.is_detail() => Need::Headings,
            Need::HeadingsOfLongPage if !self.is_page_long => Need::Nothing,
            Need::Headings | Need::HeadingsOfLongPage if in_paragraph.is_some() => Need::TextBefore,
            need => need,
        }
    }

    /// A table's cell, or an item of an inner list, is written for a reader who knows the subject.
    fn is_detail(&self) -> bool {
        self.passage().is_cell || self.passage().depth > 1
    }

    fn new_terms(&self, sentence: &str) -> Vec<&'a str> {
        let mut terms = self.terms();
        terms.retain(|term| !sentence.starts_with(term));
        terms
    }

    /// The next sentence, if it takes back a part of the rule and has no row of its own.
    fn exception(&self) -> Option<String> {
        let own_and_later = sentences::split(self.passage().text.get(self.offset..)?);
        let next = own_and_later
            .get(1)
            .filter(|it| reference::is_exception(it))?;
        (!sentences::is_normative(next)).then(|| shorten(next, MAX_SENTENCE_CHARS))
    }

    fn passage(&self) -> &'a Passage {
        &self.passages[self.position]
    }

    fn page_title(&self) -> &'a str {
        let first = self.passages.iter().find(|it| it.is_heading);
        let title = first.filter(|it| it.section.level == 1 && it.section.trail.is_empty());
        title.map_or(self.topic, |it| &it.section.title)
    }

    /// What the passage and the items around it define, the outermost first.
    fn terms(&self) -> Vec<&'a str> {
        let own = self.passage();
        let mut terms = Vec::from_iter(term_of(own).filter(|_| self.offset > 0));
        // A later paragraph of an item is as deep as its first.
        let mut depth = own.depth + usize::from(own.marker.is_none());
        for passage in self.earlier().filter(|it| !it.is_cell) {
            if passage.marker.is_none() {
                // A paragraph ends every list that is deeper than itself.
                depth = depth.min(passage.depth + 1);
            } else if passage.depth < depth && own.depth > 0 {
                depth = passage.depth;
                terms.extend(term_of(passage));
            }
            if depth <= 1 {
                break;
            }
        }
        terms.reverse();
        terms
    }

    /// What the end of the passage leads into: some short code, a list, a paragraph, or the
    /// sections below.
    fn example(&self) -> Option<String> {
        let (own, later) = self.passages[self.position..].split_first()?;
        let next = later.first()?;
        if let Some(code) = &next.code {
            return as_code_span(code);
        }
        if next.depth > own.depth {
            return Some(as_list(later.iter().take_while(|it| it.depth > own.depth)));
        }
        if !next.is_heading {
            return (next.depth == own.depth).then(|| shorten(&next.text, MAX_SENTENCE_CHARS));
        }
        let headings = later
            .iter()
            .filter(|it| it.is_heading)
            .map(|it| &it.section);
        let below = headings.take_while(|it| it.level >= next.section.level);
        let titles = below
            .filter(|it| it.level == next.section.level)
            .map(|it| &*it.title);
        Some(shorten(
            &Vec::from_iter(titles).join(", "),
            MAX_SENTENCE_CHARS,
        ))
    }
}

fn as_code_span(code: &str) -> Option<String> {
    (code.len() <= MAX_CODE_CHARS && !code.contains('`')).then(|| format!("`{code}`"))
}

fn as_list<'p>(items: impl IntoIterator<Item = &'p Passage>) -> String {
    let texts = Vec::from_iter(items.into_iter().map(|it| &*it.text));
    shorten(&texts.join("; "), MAX_SENTENCE_CHARS)
}

/// Whether a page has so many sections that a rule could be of any.
pub fn is_long(passages: &[Passage]) -> bool {
    const MANY_SECTIONS: usize = 4;
    let sections = passages.chunk_by(|a, b| Arc::ptr_eq(&a.section, &b.section));
    sections.count() >= MANY_SECTIONS
}

/// Sections are renumbered whenever one is added.
fn without_number(title: &str) -> String {
    static NUMBER: LazyLock<Regex> = lazy_regex!(r"^(?:\d+(?:\.\d+)+\.?|\d+\.) ");
    NUMBER.replace(title, "").into_owned()
}

fn term_of(passage: &Passage) -> Option<&str> {
    let term = TERM.captures(&passage.text)?.get(1)?.as_str();
    (!sentences::is_normative(term)).then_some(term)
}

/// A context must not give its row a level.
fn without_keywords(text: &str) -> String {
    static KEYWORD: LazyLock<Regex> =
        lazy_regex!(r"\b(NOT )?(MUST|SHALL|SHOULD|MAY|REQUIRED|RECOMMENDED|OPTIONAL)( NOT)?\b");
    let lowered = KEYWORD.replace_all(text, |word: &regex::Captures| word[0].to_lowercase());
    lowered.replace(OPENING, " (")
}

#[cfg(test)]
mod tests {
    use super::{agree, split};

    #[test]
    fn rows_agree_unless_their_contexts_differ() {
        let row = |context: &str| format!("It MUST hum (softly). (Context: {context})");
        assert_eq!(
            split(&row("A (b)")),
            ("It MUST hum (softly).", Some("A (b)"))
        );
        assert!(agree(
            &row("Lamps › `It` is on."),
            &row("Lamps › It is on.")
        ));
        assert!(agree(&row("Lamps"), "It MUST hum (softly)."));
        assert!(!agree(&row("Lamps › Fields"), &row("Fans › Fields")));
    }
}
