//! Headings that open with a word for "requirement", as OpenFeature, OpenSpec and Kiro write them.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

/// "Requirement 4.1.1", "Conditional Requirement 4.2.2.1", "Requirement 3: Title" and
/// "Requirement: Title".
static NAMED_HEADING: LazyLock<Regex> = lazy_regex!(
    r"(?x)
    ^ (?: Conditional\x20 )?
    (?<word> [^\s0-9:：]+ ) \s*
    (?:
        # A dotted number needs no mark after it. Its last dot would be taken for one otherwise.
        (?<dotted> [0-9]+ (?: \.[0-9]+ )+ ) (?: \s* [:：.–—-] | \s | $ )
        | (?<id> [A-Z][\w-]*[0-9]+ | [0-9]+ )? \s* (?: [:：.–—-] | $ )
    ) \s*
    (?<title> .* )"
);

const REQUIREMENT_WORDS: [&str; 11] = [
    "requirement",
    "req",
    "要件",
    "需求",
    "要求",
    "요구사항",
    "anforderung",
    "exigence",
    "requisito",
    "требование",
    "wymaganie",
];

/// Its parts are given as byte ranges in the heading's text.
pub struct NamedHeading {
    /// Whether its word means "requirement". A heading such as "Story 3" in one of Kiro's files only
    /// numbers the criteria below it.
    pub is_requirement: bool,
    pub id: Option<Range<usize>>,
    pub title: Range<usize>,
}

impl NamedHeading {
    /// `path` is that of the heading's file.
    pub fn parse(text: &str, path: &str) -> Option<Self> {
        if !may_be_named(text, path) {
            return None;
        }
        let captures = NAMED_HEADING.captures(text)?;
        Some(Self {
            is_requirement: is_requirement_word(captures.name("word")?.as_str()),
            id: captures
                .name("dotted")
                .or(captures.name("id"))
                .map(|id| id.range()),
            title: captures.name("title")?.range(),
        })
    }
}

/// A quick look at the first word, which spares most headings the regex.
fn may_be_named(text: &str, path: &str) -> bool {
    let word_end = text.find(|c: char| c.is_ascii_digit() || matches!(c, ' ' | ':' | '：'));
    let (word, rest) = text.split_at(word_end.unwrap_or(text.len()));
    // "REQ1" is an id as a whole, while "要件1" is a word and a number.
    if word.is_ascii() && rest.starts_with(|c: char| c.is_ascii_digit()) {
        return false;
    }
    // Kiro writes in the user's language, so in its files any word will do.
    is_requirement_word(word) || word == "Conditional" || path.contains(".kiro/")
}

fn is_requirement_word(word: &str) -> bool {
    REQUIREMENT_WORDS.contains(&word.to_lowercase().as_str())
}

#[cfg(test)]
mod tests {
    use super::NamedHeading;

    #[test]
    fn a_heading_is_split_into_its_whole_id_and_its_title() {
        for (text, id, title) in [
            ("Requirement 4.1.1", "4.1.1", ""),
            ("Requirement 4.1.1 Login", "4.1.1", "Login"),
            ("Conditional Requirement 3.1: Login", "3.1", "Login"),
            ("Requirement 3. Login", "3", "Login"),
            ("Requirement FR-2 - Login", "FR-2", "Login"),
        ] {
            let heading = NamedHeading::parse(text, "a.md").unwrap();
            assert_eq!(
                [&text[heading.id.unwrap()], &text[heading.title]],
                [id, title]
            );
        }
    }
}
