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
        match self {
            Self::Must => "MUST",
            Self::MustNot => "MUST NOT",
            Self::Should => "SHOULD",
            Self::ShouldNot => "SHOULD NOT",
            Self::May => "MAY",
            Self::Other => "other",
        }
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
        let in_any_case = || Self::strongest_verb(&text.to_ascii_uppercase());
        Self::strongest(text)
            .or_else(in_any_case)
            .unwrap_or(Self::Other)
    }

    /// The strongest keyword of an upper-case text that is not an adjective there.
    fn strongest_verb(text: &str) -> Option<Self> {
        Self::keywords(text)
            .filter(|(word, _)| is_verb(text, word.clone()))
            .map(|(_, level)| level)
            .min_by_key(|level| level.strength())
    }

    /// The strongest upper-case keyword.
    pub fn strongest(text: &str) -> Option<Self> {
        Self::keywords(text)
            .map(|(_, level)| level)
            .min_by_key(|level| level.strength())
    }

    /// Whether `text` has a keyword in any letter case.
    pub fn has_keyword(text: &str) -> bool {
        Self::of_text(text) != Self::Other
    }

    pub fn has_upper_case_keyword(text: &str) -> bool {
        Self::keywords(text).next().is_some()
    }

    /// The upper-case keywords of `text`, in order.
    pub fn keywords(text: &str) -> impl Iterator<Item = (Range<usize>, Self)> {
        capitalised_words(text)
            .filter_map(|word| Some((word.clone(), level_of_keyword(text, word)?)))
    }
}

fn is_word_character(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

/// The words that start with a capital. Every row's text comes through here, so this jumps from one
/// capital to the next and does not split the whole text.
fn capitalised_words(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    std::iter::from_fn(move || {
        loop {
            let rest = &text.as_bytes()[end..];
            let start = end + rest.iter().position(u8::is_ascii_uppercase)?;
            end = text[start..]
                .find(|c| !is_word_character(c))
                .map_or(text.len(), |length| start + length);
            if !text[..start].ends_with(is_word_character) {
                return Some(start..end);
            }
        }
    })
}

/// The level that the `word` of `text` gives, with any NOT beside it. `None` if it is no keyword.
fn level_of_keyword(text: &str, word: Range<usize>) -> Option<Level> {
    let keyword = &text[word.clone()];
    let &(_, level) = KEYWORDS.iter().find(|(known, _)| *known == keyword)?;
    let follows_not = text[..word.start].trim_end().ends_with("NOT");
    let precedes_not = opens_with_not(text[word.end..].trim_start());
    Some(match (keyword, level) {
        ("REQUIRED", _) if follows_not => Level::May,
        ("RECOMMENDED", _) if follows_not => Level::ShouldNot,
        (_, Level::Must) if precedes_not => Level::MustNot,
        (_, Level::Should) if precedes_not => Level::ShouldNot,
        _ => level,
    })
}

/// "A key is required" states a rule, and "a required field" does not.
fn is_verb(text: &str, word: Range<usize>) -> bool {
    let after = &text[word.end..];
    let before = text[..word.start].trim_end().trim_end_matches(" NOT");
    let is_predicate = before.ends_with(" IS") || before.ends_with(" ARE");
    match &text[word] {
        "OPTIONAL" => false,
        "REQUIRED" | "RECOMMENDED" => {
            is_predicate || after.starts_with(" TO ") || after.starts_with(" THAT ")
        }
        _ => true,
    }
}

fn opens_with_not(text: &str) -> bool {
    text.split_at_checked("not".len())
        .is_some_and(|(word, rest)| {
            word.eq_ignore_ascii_case("not") && !rest.starts_with(is_word_character)
        })
}

impl Serialize for Level {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

#[cfg(test)]
mod tests {
    use super::Level;

    #[test]
    fn a_not_beside_a_keyword_changes_its_level() {
        for (text, level) in [
            ("It MUST NOT fail", Level::MustNot),
            ("It SHALL not fail", Level::MustNot),
            ("It MUST notify", Level::Must),
            ("It is NOT RECOMMENDED", Level::ShouldNot),
            ("It is NOT REQUIRED", Level::May),
        ] {
            assert_eq!(Level::of_text(text), level, "{text}");
        }
    }

    #[test]
    fn a_keyword_is_a_whole_word() {
        let keywords: Vec<_> = Level::keywords("x_MUST MUSTARD aMAY é MAY, SHOULD").collect();
        assert_eq!(keywords, [(23..26, Level::May), (28..34, Level::Should)]);
    }

    #[test]
    fn lower_case_counts_only_where_no_keyword_is_in_capitals() {
        assert_eq!(Level::of_text("MAY omit a required field"), Level::May);
        assert_eq!(Level::of_text("may omit a required field"), Level::May);
        assert_eq!(Level::of_text("A key is required"), Level::Must);
        assert_eq!(Level::of_text("an optional timer"), Level::Other);
        assert_eq!(Level::of_text("It is blue"), Level::Other);
    }
}
