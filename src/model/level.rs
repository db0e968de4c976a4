//! RFC 2119 levels, and finding their keywords in free text.

use std::ops::Range;

use serde::{Serialize, Serializer};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Level {
    Must,
    MustNot,
    Should,
    ShouldNot,
    May,
    Other,
}

const KEYWORDS: [(&str, Level); 8] = [
    ("MUST", Level::Must),
    ("SHALL", Level::Must),
    ("REQUIRED", Level::Must),
    ("SHOULD", Level::Should),
    ("RECOMMENDED", Level::Should),
    ("MAY", Level::May),
    ("OPTIONAL", Level::May),
    ("COULD", Level::May),
];

impl Level {
    pub const ALL: [Self; 6] = [
        Self::Must,
        Self::MustNot,
        Self::Should,
        Self::ShouldNot,
        Self::May,
        Self::Other,
    ];

    pub fn name(self) -> &'static str {
        ["MUST", "MUST NOT", "SHOULD", "SHOULD NOT", "MAY", "other"][self as usize]
    }

    /// The level without its negation: `MUST NOT` binds as strongly as `MUST`.
    pub fn strength(self) -> Self {
        match self {
            Self::MustNot => Self::Must,
            Self::ShouldNot => Self::Should,
            level => level,
        }
    }

    /// The strongest keyword of a level cell, in any letter case.
    pub fn of_cell(cell: &str) -> Self {
        Self::strongest(&cell.to_ascii_uppercase()).unwrap_or(Self::Other)
    }

    /// Upper-case keywords outrank the rest, so "MAY omit a required field" is a `MAY`.
    pub fn of_text(text: &str) -> Self {
        Self::strongest(text).unwrap_or_else(|| Self::of_cell(text))
    }

    /// The strongest upper-case keyword.
    pub fn strongest(text: &str) -> Option<Self> {
        Self::keywords(text)
            .map(|(_, level)| level)
            .min_by_key(|level| level.strength())
    }

    /// The upper-case keywords of `text`, in order.
    pub fn keywords(text: &str) -> impl Iterator<Item = (Range<usize>, Self)> {
        let is_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
        let mut from = 0;
        std::iter::from_fn(move || {
            loop {
                let start = from
                    + text.as_bytes()[from..]
                        .iter()
                        .position(u8::is_ascii_uppercase)?;
                from = text[start..]
                    .find(|c| !is_word(c))
                    .map_or(text.len(), |length| start + length);
                let (before, word, after) = (
                    &text[..start],
                    &text[start..from],
                    text[from..].trim_start(),
                );
                let Some(&(_, level)) = KEYWORDS.iter().find(|(keyword, _)| *keyword == word)
                else {
                    continue;
                };
                if before.ends_with(is_word) {
                    continue;
                }
                let not_follows = after
                    .get(..3)
                    .is_some_and(|next| next.eq_ignore_ascii_case("NOT"))
                    && !after[3..].starts_with(is_word);
                let follows_not = || before.trim_end().ends_with("NOT");
                let negated = not_follows || word == "RECOMMENDED" && follows_not();
                let level = match level {
                    Self::Must if word == "REQUIRED" && follows_not() => Self::May,
                    Self::Must if negated => Self::MustNot,
                    Self::Should if negated => Self::ShouldNot,
                    level => level,
                };
                return Some((start..from, level));
            }
        })
    }
}

impl Serialize for Level {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}
