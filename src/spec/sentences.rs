//! Where sentences end, and which are normative.

use crate::model::Level;

const ABBREVIATIONS: [&str; 15] = [
    "e.g", "i.e", "cf", "vs", "viz", "resp", "approx", "eq", "fig", "sec", "al", "incl", "ex",
    "dr", "u.s",
];

/// `text` with its code spans blanked out, byte for byte.
pub fn without_code(text: &str) -> String {
    let mut masked = String::with_capacity(text.len());
    let mut rest = text;
    while let Some(open) = rest.find('`') {
        let fence = &rest[open..rest.len() - rest[open..].trim_start_matches('`').len()];
        let inside = &rest[open + fence.len()..];
        let length = inside.find(fence).map_or(0, |close| close + fence.len());
        masked.extend([&rest[..open], &"x".repeat(fence.len() + length)]);
        rest = &inside[length..];
    }
    masked + rest
}

pub fn split(text: &str) -> Vec<&str> {
    let masked = without_code(text);
    let (mut sentences, mut start, mut depth) = (Vec::new(), 0, 0usize);
    let last_close = masked.rfind(')').unwrap_or(0);
    for (at, byte) in masked.bytes().enumerate() {
        match byte {
            b'(' if at < last_close => depth += 1,
            b')' => depth = depth.saturating_sub(1),
            b' ' if (depth == 0 || at > last_close)
                && ends_sentence(&masked[start..at], &masked[at + 1..]) =>
            {
                sentences.push(&text[start..at]);
                start = at + 1;
            }
            _ => {}
        }
    }
    sentences.extend(Some(&text[start..]).filter(|rest| !rest.is_empty()));
    sentences
}

fn ends_sentence(before: &str, after: &str) -> bool {
    let closed = before.trim_end_matches([')', '"', '”', '\'', '’']);
    let Some(stem) = closed.strip_suffix(['.', '?', '!']) else {
        return false;
    };
    let word = stem
        .rsplit([' ', '('])
        .next()
        .unwrap_or(stem)
        .to_ascii_lowercase();
    // These end a sentence only if a new one plainly starts.
    let is_doubtful = word == "etc"
        || word.ends_with('.')
        || closed.len() < before.len()
        || !closed.ends_with('.');
    !ABBREVIATIONS.contains(&&*word)
        && (!is_doubtful
            || after.starts_with(char::is_uppercase)
                && Level::keywords(after)
                    .next()
                    .is_none_or(|(first, _)| first.start > 0))
}

/// Where the keywords of `text` are, outside code. The sentence that lists the key words has none.
pub fn keywords(text: &str) -> Vec<std::ops::Range<usize>> {
    if Level::keywords(text).next().is_none() {
        return Vec::new();
    }
    let masked = without_code(text);
    let found: Vec<_> = Level::keywords(&masked).map(|(range, _)| range).collect();
    let quoted = found
        .iter()
        .filter(|range| masked[..range.start].ends_with(['"', '“']))
        .count();
    let lists_key_words =
        quoted >= 3 || found.len() >= 3 && masked.contains("are to be interpreted as");
    if lists_key_words { Vec::new() } else { found }
}

pub fn is_normative(text: &str) -> bool {
    !keywords(text).is_empty()
}

/// What is left of a text when wrapping, markup and the style of its quotes and dashes are set aside.
pub fn fragment_key(text: &str) -> String {
    let plain = |c: char| match c {
        '`' | '*' | '\\' | '"' | '“' | '”' | '\'' | '‘' | '’' => None,
        '–' | '—' | '‑' => Some('-'),
        _ => Some(c).filter(|c| !c.is_whitespace()),
    };
    text.chars().filter_map(plain).collect()
}

/// Two wordings are one sentence if their keys are equal.
pub fn key(sentence: &str) -> String {
    fragment_key(sentence.trim_end_matches(['.', ':', ';', ',', ' ']))
}
