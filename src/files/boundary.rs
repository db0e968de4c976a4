//! Offsets that do not split a character. The standard library has these only from Rust 1.91.

/// The last boundary of `text` at or before `offset`.
pub fn floor(text: &str, offset: usize) -> usize {
    let mut earlier = 0..=offset.min(text.len());
    earlier.rfind(|&at| text.is_char_boundary(at)).unwrap_or(0)
}

/// The first boundary of `text` at or after `offset`, or else its end.
pub fn ceil(text: &str, offset: usize) -> usize {
    let mut later = offset..text.len();
    later
        .find(|&at| text.is_char_boundary(at))
        .unwrap_or(text.len())
}
