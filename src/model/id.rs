//! The one spelling of an id that may be typed in several ways.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

/// `id` as a keyboard would type it: with plain hyphens, no invisible characters, and in one
/// Unicode form.
pub fn canonical_id(id: &str) -> Cow<'_, str> {
    if id.is_ascii() {
        return id.into();
    }
    let visible = id.chars().filter(|&c| !is_invisible(c));
    // A title that serves as an id keeps its dashes and its wide punctuation.
    if id.contains(' ') {
        return visible.nfc().collect::<String>().into();
    }
    let plain = visible.nfkc().map(|c| if is_hyphen(c) { '-' } else { c });
    plain.collect::<String>().into()
}

/// `-`, and what a word processor may put in its place.
pub fn is_hyphen(c: char) -> bool {
    matches!(c, '-' | '\u{2010}'..='\u{2013}' | '\u{2212}')
}

/// Soft hyphens, zero-width characters, marks of direction and variation selectors.
pub fn is_invisible(c: char) -> bool {
    matches!(
        c,
        '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}'
            | '\u{fe00}'..='\u{fe0f}' | '\u{feff}'
    )
}

#[cfg(test)]
mod tests {
    use super::canonical_id;

    #[test]
    fn ids_that_look_alike_are_one() {
        for written in ["R\u{2011}1", "R-1\u{200b}", "\u{feff}R–1", "Ｒ－１"] {
            assert_eq!(canonical_id(written), "R-1");
        }
        assert_eq!(canonical_id("cafe\u{301}"), "café");
        assert_eq!(canonical_id("Log in – fast"), "Log in – fast");
    }
}
