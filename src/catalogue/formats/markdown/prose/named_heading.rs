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
    (?<id> [A-Z][\w-]*[0-9]+ | [0-9]+ (?: \.[0-9]+ )* )? \s*
    (?: [:：.–—-] | $ ) \s*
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

/// Its parts are given as bytes of the heading's text.
pub struct NamedHeading {
    /// False for a heading such as "Story 3" in one of Kiro's files. That only numbers the criteria
    /// below it.
    pub is_requirement: bool,
    pub id: Option<Range<usize>>,
    pub title: Range<usize>,
}

impl NamedHeading {
    /// `path` is that of the heading's file.
    pub fn parse(text: &str, path: &str) -> Option<Self> {
        let word_end = text.find(|c: char| c.is_ascii_digit() || matches!(c, ' ' | ':' | '：'));
        let (word, rest) = text.split_at(word_end.unwrap_or(text.len()));
        // "REQ1" is an id as a whole, while "要件1" is a word and a number.
        if word.is_ascii() && rest.starts_with(|c: char| c.is_ascii_digit()) {
            return None;
        }
        // Kiro writes in the user's language, so in its files any word will do.
        if !(is_requirement_word(word) || word == "Conditional" || path.contains(".kiro/")) {
            return None;
        }
        let captures = NAMED_HEADING.captures(text)?;
        Some(Self {
            is_requirement: is_requirement_word(captures.name("word")?.as_str()),
            id: captures.name("id").map(|id| id.range()),
            title: captures.name("title")?.range(),
        })
    }
}

fn is_requirement_word(word: &str) -> bool {
    REQUIREMENT_WORDS.contains(&word.to_lowercase().as_str())
}
