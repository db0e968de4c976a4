//! A row of the catalogue, with its labels and notes.

use std::borrow::Cow;
use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::Serialize;

use super::{Axis, AxisSet, Level, link};
use crate::diagnostic::{Span, Spanned};

/// One row of the catalogue. An id has several rows when its wording changed between revisions.
#[derive(Clone, Debug)]
pub struct Requirement {
    pub id: String,
    /// Where the id as written starts, after any `id-prefix`.
    pub prefix_len: usize,
    /// Plain text on one line, with code in backticks.
    pub text: String,
    pub level: Level,
    /// The level cell, where it is not simply the name of `level`.
    pub level_as_written: Option<Box<str>>,
    pub revs: AxisSet,
    /// The roles that it addresses, among those that the project plays.
    pub roles: AxisSet,
    pub area: Arc<str>,
    /// What the area is called, where `area` is only the number of a section.
    pub area_title: Option<Arc<str>>,
    /// A URL or a path from the project root, in the notation of `link`.
    pub url: Option<Box<str>>,
    pub labels: Labels,
    pub notes: Vec<Note>,
    /// What is written for its parents. An item may have several ids, or other words beside one.
    pub parents: Box<[String]>,
    /// The ids that it names as its children. Most children name their parent instead.
    pub children: Box<[String]>,
    /// Its id is defined twice, its row cannot be read whole, or a child of it is unknown. So no
    /// claim can be known to be about all that it says.
    pub has_slip: bool,
    pub span: Span,
    /// The bytes of the id in the file of `span`, where it is written there.
    pub written_id: Spanned<()>,
}

impl Requirement {
    /// The label that holds a title which is not part of the text.
    pub const TITLE_LABEL: &str = "title";

    /// Its text, and then its title if it has one.
    pub fn text_and_title(&self) -> impl Iterator<Item = &str> {
        std::iter::once(&*self.text).chain(self.label_values(&[Self::TITLE_LABEL]))
    }

    /// All that it says, to show or to compare: the text, after its title if it has one.
    pub fn wording(&self) -> Cow<'_, str> {
        let mut parts = Vec::from_iter(self.label_values(&[Self::TITLE_LABEL]));
        if parts.is_empty() {
            return self.text.as_str().into();
        }
        parts.push(&self.text);
        parts.join(": ").into()
    }

    /// The values of the labels that have one of these `keys`, in any case of letters.
    pub fn label_values<'a>(&'a self, keys: &'a [&str]) -> impl Iterator<Item = &'a str> {
        let is_wanted = |key: &str| keys.iter().any(|it| it.eq_ignore_ascii_case(key));
        let wanted = self.labels.iter().filter(move |(key, _)| is_wanted(key));
        wanted
            .flat_map(|(_, label)| label.values())
            .map(String::as_str)
    }

    pub fn new(
        id: String,
        text: String,
        revs: AxisSet,
        roles: AxisSet,
        area: Arc<str>,
        span: Span,
    ) -> Self {
        Self {
            id,
            prefix_len: 0,
            text,
            level: Level::Other,
            level_as_written: None,
            revs,
            roles,
            area,
            area_title: None,
            url: None,
            labels: Labels::new(),
            notes: vec![],
            parents: Box::default(),
            children: Box::default(),
            has_slip: false,
            span,
            written_id: Spanned::default(),
        }
    }

    pub fn url_in(&self, rev: usize, revs: &Axis) -> Option<Cow<'_, str>> {
        Some(link::in_revision(self.url.as_ref()?, rev, revs))
    }

    /// Where the id is written, or else the whole row.
    pub fn id_span(&self) -> Span {
        self.span.of(&self.written_id)
    }

    /// The id without any `id-prefix`.
    pub fn bare_id(&self) -> &str {
        &self.id[self.prefix_len..]
    }

    /// The two ways to name it: in full, and without its prefix.
    pub fn spellings(&self) -> [&str; 2] {
        [&self.id, self.bare_id()]
    }

    pub fn set_level(&mut self, cell: &str) {
        self.level = Level::of_cell(cell);
        self.level_as_written = (cell != self.level.name()).then(|| cell.into());
    }

    /// Adds to the values that the label has, if it has any.
    pub fn add_label(&mut self, key: String, label: Label) {
        match self.labels.entry(key) {
            Entry::Occupied(mut known) => known.get_mut().add(label.values()),
            Entry::Vacant(vacant) => {
                vacant.insert(label);
            }
        }
    }

    pub fn shown_level(&self) -> &str {
        self.level_as_written
            .as_deref()
            .unwrap_or(self.level.name())
    }

    pub fn notes_on(&self, role: usize) -> impl Iterator<Item = &Note> {
        self.notes
            .iter()
            .filter(move |note| note.roles.contains(role))
    }
}

pub type Labels = BTreeMap<String, Label>;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(untagged)]
pub enum Label {
    One(String),
    Many(Vec<String>),
}

impl Label {
    pub fn values(&self) -> &[String] {
        match self {
            Self::One(value) => std::slice::from_ref(value),
            Self::Many(values) => values,
        }
    }

    /// Takes in more values, in an order that does not depend on which came first.
    pub fn add(&mut self, more: &[String]) {
        if self.values() != more {
            let all: BTreeSet<&String> = self.values().iter().chain(more).collect();
            *self = Self::Many(all.into_iter().cloned().collect());
        }
    }
}

/// What the catalogue says of a requirement in some roles.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Note {
    pub roles: AxisSet,
    pub text: String,
}

impl Note {
    /// The reason, perhaps empty, of a note that opens with `n/a`.
    pub fn waiver(&self) -> Option<&str> {
        let rest = self
            .after_word("n/a")?
            .trim_start_matches([' ', ':', ',', ';', '.', '-', '–', '—']);
        Some(without_enclosing_brackets(rest).trim())
    }

    /// Whether the note opens with `gap`.
    pub fn admits_gap(&self) -> bool {
        self.after_word("gap").is_some()
    }

    /// The rest of a note that opens with `word`, which may be in backticks.
    fn after_word(&self, word: &str) -> Option<&str> {
        let (opening, rest) = self
            .text
            .trim_start_matches('`')
            .split_at_checked(word.len())?;
        let rest = rest.strip_prefix('`').unwrap_or(rest);
        // "n/a?" is a question, and must not waive the requirement.
        let stands_alone = !rest.starts_with(|c: char| c.is_alphanumeric() || c == '?');
        (opening.eq_ignore_ascii_case(word) && stands_alone).then_some(rest)
    }
}

/// `a` of `(a)`. The brackets of `(a) or (b)` do not enclose it, so they stay.
fn without_enclosing_brackets(text: &str) -> &str {
    match text
        .strip_prefix('(')
        .and_then(|rest| rest.strip_suffix(')'))
    {
        Some(inside) if inside.find(')') >= inside.find('(') => inside,
        _ => text,
    }
}

#[cfg(test)]
mod tests {
    use super::{AxisSet, Note};

    #[test]
    fn a_note_waives_only_if_it_plainly_opens_with_na() {
        for (text, reason) in [
            ("n/a", Some("")),
            ("`N/A` - no sessions", Some("no sessions")),
            ("n/a (no sessions)", Some("no sessions")),
            ("n/a (a) or (b)", Some("(a) or (b)")),
            ("n/a?", None),
            ("n/available", None),
            ("probably n/a", None),
        ] {
            let note = Note {
                roles: AxisSet::only(0),
                text: text.into(),
            };
            assert_eq!(note.waiver(), reason, "{text}");
        }
    }
}
