//! Where sentences end, which are normative, and when two wordings are the same sentence.

use std::ops::Range;

use super::context;
use crate::model::Level;

/// A full stop after one of these never ends a sentence.
const ABBREVIATIONS: [&str; 15] = [
    "e.g", "i.e", "cf", "vs", "viz", "resp", "approx", "eq", "fig", "sec", "al", "incl", "ex",
    "dr", "u.s",
];

/// A sentence that defines the RFC 2119 keywords names at least this many of them.
const KEYWORDS_IN_BOILERPLATE: usize = 3;

/// `text` with an `x` for each byte of its code spans, so that offsets stay the same.
pub fn without_code(text: &str) -> String {
    let mut masked = String::with_capacity(text.len());
    let mut rest = text;
    while let Some(open) = rest.find('`') {
        let (prose, code) = rest.split_at(open);
        let length = code_span_length(code);
        masked += prose;
        masked.extend(std::iter::repeat_n('x', length));
        rest = &code[length..];
    }
    masked + rest
}

/// The length of the code span that starts `text`. If it is never closed, that of its backticks.
fn code_span_length(text: &str) -> usize {
    let inside = text.trim_start_matches('`');
    let fence = &text[..text.len() - inside.len()];
    match inside.find(fence) {
        Some(code_length) => code_length + 2 * fence.len(),
        None => fence.len(),
    }
}

pub fn split(text: &str) -> Vec<&str> {
    ranges(text).into_iter().map(|range| &text[range]).collect()
}

/// Where each sentence of `text` is. None ends inside code or parentheses.
pub fn ranges(text: &str) -> Vec<Range<usize>> {
    let masked = without_code(text);
    // A parenthesis that is never closed must not swallow the rest of the text.
    let last_close = masked.rfind(')').unwrap_or(0);
    let mut sentences = Vec::new();
    let mut start = 0;
    let mut depth = 0usize;
    for (offset, byte) in masked.bytes().enumerate() {
        let is_in_parentheses = depth > 0 && offset <= last_close;
        match byte {
            b'(' => depth += 1,
            b')' => depth = depth.saturating_sub(1),
            b' ' if !is_in_parentheses
                && ends_sentence(&masked[start..offset], &masked[offset + 1..]) =>
            {
                sentences.push(start..offset);
                start = offset + 1;
            }
            _ => {}
        }
    }
    if start < text.len() {
        sentences.push(start..text.len());
    }
    sentences
}

/// Whether the space between `before` and `after` separates two sentences.
fn ends_sentence(before: &str, after: &str) -> bool {
    let unquoted = before.trim_end_matches([')', '"', '”', '\'', '’']);
    let Some(words) = unquoted.strip_suffix(['.', '?', '!']) else {
        return false;
    };
    let last_word = words.rsplit([' ', '(']).next().unwrap_or(words);
    let last_word = last_word.to_ascii_lowercase();
    if ABBREVIATIONS.contains(&&*last_word) {
        return false;
    }
    // "etc.", an ellipsis, `?`, `!` and a full stop inside quotes all occur in mid-sentence too.
    let is_ambiguous = last_word == "etc" || last_word.ends_with('.') || !before.ends_with('.');
    !is_ambiguous || starts_sentence(after)
}

/// A keyword has capitals wherever it stands, so they say nothing.
fn starts_sentence(text: &str) -> bool {
    text.starts_with(char::is_uppercase)
        && Level::keywords(text)
            .next()
            .is_none_or(|(first, _)| first.start > 0)
}

/// Where the keywords of `text` are, outside code. The sentence that defines them has none.
pub fn keywords(text: &str) -> Vec<Range<usize>> {
    // Most text has no keyword, and need not be copied.
    if Level::keywords(text).next().is_none() {
        return Vec::new();
    }
    let masked = without_code(text);
    let keywords: Vec<_> = Level::keywords(&masked).map(|(range, _)| range).collect();
    if is_boilerplate(&masked, &keywords) {
        return Vec::new();
    }
    keywords
}

/// `The key words "MUST", "SHOULD" and "MAY" are to be interpreted as described in RFC 2119.`
fn is_boilerplate(text: &str, keywords: &[Range<usize>]) -> bool {
    let quoted = keywords
        .iter()
        .filter(|keyword| text[..keyword.start].ends_with(['"', '“']))
        .count();
    quoted >= KEYWORDS_IN_BOILERPLATE
        || keywords.len() >= KEYWORDS_IN_BOILERPLATE && text.contains("are to be interpreted as")
}

pub fn is_normative(text: &str) -> bool {
    !keywords(text).is_empty()
}

/// Whether `text` has no subject of its own, as in "MUST be a string".
pub fn starts_with_keyword(text: &str) -> bool {
    keywords(text).first().is_some_and(|first| first.start == 0)
}

/// Whether all that is required is still to come, as after "Servers MUST NOT:".
pub fn ends_at_keyword(text: &str) -> bool {
    let rest = |last: &Range<usize>| text[last.end..].trim_matches([' ', ':']);
    keywords(text)
        .last()
        .is_some_and(|last| matches!(rest(last), "" | "NOT"))
}

/// `text` without its spaces, markup and quotation marks, and with one kind of dash.
pub fn fragment_key(text: &str) -> String {
    text.chars().filter_map(key_character).collect()
}

fn key_character(character: char) -> Option<char> {
    match character {
        '`' | '*' | '\\' | '"' | '“' | '”' | '\'' | '‘' | '’' => None,
        '–' | '—' | '‑' => Some('-'),
        _ if character.is_whitespace() => None,
        _ => Some(character),
    }
}

/// A key ignores marks that count in code, as in `a/*` and `a/**`. A copy may have lost its backticks.
pub fn have_same_code(a: &str, b: &str) -> bool {
    let code = |text| Vec::from_iter(context::split(text).0.split('`').skip(1).step_by(2));
    let (of_a, of_b) = (code(a), code(b));
    let is_same = |(a, b): (&&str, &&str)| a.split_whitespace().eq(b.split_whitespace());
    of_a.len() != of_b.len() || of_a.iter().zip(&of_b).all(is_same)
}

/// Two wordings are the same sentence if their keys are equal. A row's context is no part of that.
pub fn key(text: &str) -> String {
    let (sentence, _) = context::split(text);
    fragment_key(sentence.trim_end_matches(['.', ':', ';', ',', ' ']))
}

#[cfg(test)]
mod tests {
    use super::{is_normative, key, keywords, split, without_code};

    #[test]
    fn text_is_split_after_a_stop() {
        assert_eq!(
            split("One. two? Three (see 1.2.) Four, etc. Five"),
            ["One.", "two?", "Three (see 1.2.)", "Four, etc.", "Five"]
        );
        assert_eq!(split(""), [""; 0]);
    }

    #[test]
    fn a_stop_in_mid_sentence_does_not_split() {
        for text in [
            "Use a name, e.g. Alice.",
            "Send `a. B` first.",
            "It waits (Really. It does) first.",
            "Ids, names, etc. MUST be short.",
            "It says \"why?\" and stops.",
            "Count 1, 2... and stop.",
        ] {
            assert_eq!(split(text), [text]);
        }
    }

    #[test]
    fn an_unclosed_parenthesis_hides_no_sentence() {
        assert_eq!(split("One (two. Three."), ["One (two.", "Three."]);
        assert_eq!(split("A ((b) c. D."), ["A ((b) c.", "D."]);
    }

    #[test]
    fn code_is_masked_byte_for_byte() {
        assert_eq!(without_code("a `é` ``b`c`` `d"), "a xxxx xxxxxxx xd");
    }

    #[test]
    fn keywords_count_only_in_capitals_and_outside_code() {
        assert_eq!(keywords("It MUST or MAY, `SHALL`, must"), [3..7, 11..14]);
    }

    #[test]
    fn the_sentence_that_defines_the_keywords_is_not_normative() {
        assert!(!is_normative(r#"See "MUST", "SHOULD" and "MAY"."#));
        assert!(!is_normative(
            "MUST, SHOULD and MAY are to be interpreted as usual."
        ));
        assert!(is_normative(r#"It MUST print "MAY"."#));
    }

    #[test]
    fn a_key_ignores_typography_but_not_words() {
        assert_eq!(key("It **MUST** send “a–b”."), "ItMUSTsenda-b");
        assert_eq!(key("It MUST\nsend `a-b`:"), "ItMUSTsenda-b");
    }
}
