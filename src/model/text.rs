//! Small functions on text that several stages share.

use std::cmp::Ordering;

use aho_corasick::{AhoCorasick, AhoCorasickKind};

/// Replaces each `{name}` that has a value. It takes one pass, so a value is never read as a placeholder.
pub fn fill(pattern: &str, values: &[(&str, &str)]) -> String {
    let mut pieces = pattern.split('{');
    let mut filled = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let placeholder = piece.split_once('}').and_then(|(name, rest)| {
            let (_, value) = values.iter().find(|(known, _)| *known == name)?;
            Some((*value, rest))
        });
        match placeholder {
            Some((value, rest)) => filled.extend([value, rest]),
            None => filled.extend(["{", piece]),
        }
    }
    filled
}

/// `text` on one line, with single spaces.
pub fn one_line(text: &str) -> String {
    let text = text.trim();
    // Nearly all text is like this already, and a byte scan is several times faster than splitting.
    // The scan has no early exit, which lets the compiler vectorise it.
    let is_printable_ascii = text
        .bytes()
        .fold(true, |so_far, byte| so_far & (b' '..=b'~').contains(&byte));
    if !is_printable_ascii {
        return text.split_whitespace().collect::<Vec<_>>().join(" ");
    }
    if !text.contains("  ") {
        return text.to_owned();
    }
    let (mut line, mut start) = (String::with_capacity(text.len()), 0);
    let pairs = text.as_bytes().windows(2).enumerate();
    for (doubled, _) in pairs.filter(|(_, pair)| *pair == b"  ") {
        line.push_str(&text[start..doubled]);
        start = doubled + 1;
    }
    line + &text[start..]
}

/// For each of the `needles`, the positions of the `texts` that may have it, in order. It reads each
/// text once, however many needles there are.
pub fn texts_with<'a>(needles: &[&str], texts: impl Iterator<Item = &'a str>) -> Vec<Vec<usize>> {
    if needles.is_empty() {
        return Vec::new();
    }
    // The default kind takes quadratic time to build from a long needle that repeats itself.
    let kind = Some(AhoCorasickKind::ContiguousNFA);
    // This fails only for gigabytes of needles.
    let Ok(searcher) = AhoCorasick::builder().kind(kind).build(needles) else {
        return vec![(0..texts.count()).collect(); needles.len()];
    };
    let mut positions = vec![Vec::new(); needles.len()];
    for (position, text) in texts.enumerate() {
        for found in searcher.find_overlapping_iter(text) {
            let of_needle = &mut positions[found.pattern()];
            if of_needle.last() != Some(&position) {
                of_needle.push(position);
            }
        }
    }
    positions
}

/// Orders runs of digits by value, so that `6.2.9` comes before `6.2.10`.
pub fn natural_order(a: &str, b: &str) -> Ordering {
    let (a, b) = (a.as_bytes(), b.as_bytes());
    let shared = a.iter().zip(b).take_while(|(x, y)| x == y).count();
    let digits_a = leading_digits(&a[shared..]);
    let digits_b = leading_digits(&b[shared..]);
    // Where the two part inside a number, the one with more digits left is the greater.
    let part_in_number =
        (shared > 0 && a[shared - 1].is_ascii_digit()) || (digits_a > 0 && digits_b > 0);
    if part_in_number && digits_a != digits_b {
        return digits_a.cmp(&digits_b);
    }
    a.get(shared).cmp(&b.get(shared))
}

fn leading_digits(text: &[u8]) -> usize {
    text.iter().take_while(|byte| byte.is_ascii_digit()).count()
}

#[cfg(test)]
mod tests {
    use super::{fill, natural_order, one_line};

    #[test]
    fn only_known_placeholders_are_filled_and_only_once() {
        let values = [("a", "{b}"), ("b", "2")];
        assert_eq!(fill("{a} {b} {c} {{b}} {", &values), "{b} 2 {c} {2} {");
    }

    #[test]
    fn any_white_space_becomes_one_space() {
        assert_eq!(one_line(" a  b\n\tc\u{a0}d "), "a b c d");
    }

    #[test]
    fn numbers_are_ordered_by_value() {
        let mut ids = ["b", "a10", "a9", "a", "a19", "a100", "a9b", "a2.10", "a2.9"];
        ids.sort_by(|a, b| natural_order(a, b));
        let expected = ["a", "a2.9", "a2.10", "a9", "a9b", "a10", "a19", "a100", "b"];
        assert_eq!(ids, expected);
    }
}
