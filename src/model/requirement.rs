use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::Serialize;

use super::{AxisSet, Level};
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
    /// A URL, or a path from the project root.
    pub url: Option<Box<str>>,
    pub labels: Labels,
    pub notes: Vec<Note>,
    pub span: Span,
    /// The bytes of the id in the file of `span`, where it is written there.
    pub written_id: Spanned<()>,
}

impl Requirement {
    pub fn new(
        id: String,
        text: String,
        revs: AxisSet,
        roles: AxisSet,
        area: Arc<str>,
        span: Span,
    ) -> Self {
        let (level, labels) = (Level::Other, Labels::new());
        Self {
            id,
            prefix_len: 0,
            text,
            level,
            level_as_written: None,
            revs,
            roles,
            area,
            url: None,
            labels,
            notes: vec![],
            span,
            written_id: Spanned::default(),
        }
    }

    /// Where the id is written, or else the whole row.
    pub fn id_span(&self) -> Span {
        self.span.of(&self.written_id)
    }

    pub fn bare_id(&self) -> &str {
        &self.id[self.prefix_len..]
    }

    pub fn set_level(&mut self, cell: &str) {
        self.level = Level::of_cell(cell);
        self.level_as_written = (cell != self.level.name()).then(|| cell.into());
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
        let inside = rest
            .strip_prefix('(')
            .and_then(|rest| rest.strip_suffix(')'));
        Some(
            inside
                .filter(|inside| inside.find(')') >= inside.find('('))
                .unwrap_or(rest)
                .trim(),
        )
    }

    pub fn admits_gap(&self) -> bool {
        self.after_word("gap").is_some()
    }

    fn after_word(&self, word: &str) -> Option<&str> {
        let (opening, rest) = self
            .text
            .trim_start_matches('`')
            .split_at_checked(word.len())?;
        let rest = rest.strip_prefix('`').unwrap_or(rest);
        // "n/a?" is a doubt, and a doubt waives nothing.
        let stands_alone = !rest.starts_with(|c: char| c.is_alphanumeric() || c == '?');
        (opening.eq_ignore_ascii_case(word) && stands_alone).then_some(rest)
    }
}

/// Orders runs of digits by value, so that `6.2.9` comes before `6.2.10`.
pub fn natural_order(a: &str, b: &str) -> Ordering {
    let (a, b) = (a.as_bytes(), b.as_bytes());
    let shared = a.iter().zip(b).take_while(|(x, y)| x == y).count();
    let digits = |text: &[u8]| {
        text[shared..]
            .iter()
            .take_while(|byte| byte.is_ascii_digit())
            .count()
    };
    let (digits_a, digits_b) = (digits(a), digits(b));
    let inside_number = shared > 0 && a[shared - 1].is_ascii_digit();
    let by_length = if inside_number || digits_a > 0 && digits_b > 0 {
        digits_a.cmp(&digits_b)
    } else {
        Ordering::Equal
    };
    by_length.then_with(|| a.get(shared).cmp(&b.get(shared)))
}
