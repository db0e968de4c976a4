//! Compares a quote with its source. It may differ in wrapping, bullets, punctuation and the
//! spelling of one word, but not in anything that changes its meaning.

use std::ops::Range;

use memchr::memmem;

/// In a shorter quote, one different letter could well make it another sentence.
const MIN_INEXACT_LENGTH: usize = 30;
/// A shorter word may be a unit or a name, in which each letter counts: `Mbit`, `http`.
const MIN_INFLECTED_LENGTH: usize = 5;
/// Parts of a longer word that British and American English spell differently.
const SPELLINGS: [(&str, &str); 9] = [
    ("dgem", "dgm"),
    ("our", "or"),
    ("ise", "ize"),
    ("isi", "izi"),
    ("isa", "iza"),
    ("yse", "yze"),
    ("ence", "ense"),
    ("lled", "led"),
    ("lling", "ling"),
];
/// Small words that editors exchange between the drafts of a specification.
const INTERCHANGEABLE: [(&str, &str); 2] = [("a", "an"), ("in", "on")];

/// A text with only its letters, its digits and the marks that mean something.
pub struct Wording {
    text: String,
    /// Sorted offsets in `text`. A number with its sign and its decimals is one word.
    word_starts: Vec<usize>,
}

/// Where an exact quote may start and end.
#[derive(Clone, Copy, PartialEq)]
pub enum Edges {
    Anywhere,
    /// So that "within 10" is not found in "within 100".
    BetweenWords,
}

impl Wording {
    pub fn of(written: &str) -> Self {
        let (mut text, mut word_starts) = (String::with_capacity(written.len()), Vec::new());
        let (mut before, mut gap_start) = (None, 0);
        for (offset, c) in written.char_indices().filter(|(_, c)| is_kept(*c)) {
            let gap = &written[gap_start..offset];
            if !gap.is_empty() || before.is_none() {
                let mark = mark_of_gap(before, gap, c);
                let is_decimal_point = gap == "." && mark.is_some() && before.is_some();
                if !is_decimal_point {
                    word_starts.push(text.len());
                }
                text.extend(mark);
            }
            text.push(c);
            (before, gap_start) = (Some(c), offset + c.len_utf8());
        }
        Self { text, word_starts }
    }

    /// Where `quote` is in this. duvet lets any one character differ, and projects rely on that for
    /// variant spellings, so those are allowed here too.
    pub fn find(&self, quote: &Self, edges: Edges) -> Option<Range<usize>> {
        let (text, quoted) = (self.text.as_bytes(), quote.text.as_bytes());
        let mut exact = memmem::find_iter(text, quoted).map(|start| start..start + quoted.len());
        let found = exact.find(|range| edges == Edges::Anywhere || self.is_between_words(range));
        if found.is_some() || quoted.len() < MIN_INEXACT_LENGTH {
            return found;
        }
        let quoted_words = quote.words(0..quoted.len());
        inexact_candidates(text, quoted).into_iter().find(|range| {
            self.is_between_words(range)
                && differ_only_in_a_spelling(&self.words(range.clone()), &quoted_words)
        })
    }

    fn is_between_words(&self, range: &Range<usize>) -> bool {
        let is_edge =
            |offset| offset == self.text.len() || self.word_starts.binary_search(&offset).is_ok();
        is_edge(range.start) && is_edge(range.end)
    }

    /// The words that start in `range`.
    fn words(&self, range: Range<usize>) -> Vec<&str> {
        let starts = &self.word_starts;
        let [first, end] =
            [range.start, range.end].map(|offset| starts.partition_point(|&it| it < offset));
        let end_of = |word: usize| starts.get(word + 1).copied().unwrap_or(self.text.len());
        Vec::from_iter((first..end).map(|word| &self.text[starts[word]..end_of(word)]))
    }
}

fn is_kept(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '<' | '>' | '=' | '≠' | '≤' | '≥' | '±' | '%')
}

/// What is kept of the spaces and punctuation between the characters `before` and `after`.
fn mark_of_gap(before: Option<char>, gap: &str, after: char) -> Option<char> {
    const MINUS: [char; 3] = ['-', '−', '–'];
    if gap.ends_with('!') {
        return Some('!');
    }
    if !after.is_ascii_digit() {
        return None;
    }
    let follows_digit = before.is_some_and(|c| c.is_ascii_digit());
    // The marks of `UTF-8` and `No.1` are no part of the number.
    let joins_word = before.is_some_and(char::is_alphabetic) && gap.chars().count() == 1;
    match gap.trim() {
        "+" | "*" | "/" | "^" if before.is_some() => gap.trim().chars().next(),
        "-" | "−" | "–" if follows_digit => Some('-'),
        _ if joins_word => None,
        _ if gap.ends_with(MINUS) => Some('-'),
        _ if gap == "." || gap.ends_with(" .") => Some('.'),
        // Two numbers must not run together into a third.
        _ => follows_digit.then_some(' '),
    }
}

/// With only one difference, one half of the quote is intact. These are the ranges that start with
/// its first half or end with its second, and are within one byte of its length.
fn inexact_candidates(section: &[u8], quote: &[u8]) -> Vec<Range<usize>> {
    let (first_half, second_half) = quote.split_at(quote.len() / 2);
    let lengths = [quote.len() - 1, quote.len(), quote.len() + 1];
    let mut candidates = Vec::new();
    for start in memmem::find_iter(section, first_half) {
        let fitting = lengths
            .iter()
            .filter(|&length| start + length <= section.len());
        candidates.extend(fitting.map(|length| start..start + length));
    }
    for middle in memmem::find_iter(section, second_half) {
        let end = middle + second_half.len();
        let fitting = lengths.iter().filter(|&&length| length <= end);
        candidates.extend(fitting.map(|length| end - length..end));
    }
    candidates
}

fn differ_only_in_a_spelling(a: &[&str], b: &[&str]) -> bool {
    let mut different = a.iter().zip(b).filter(|(a, b)| a != b);
    match (different.next(), different.next()) {
        (Some((one, other)), None) if a.len() == b.len() => {
            is_variant_of(one, other) || is_variant_of(other, one)
        }
        _ => false,
    }
}

/// Whether `variant` is `word` with a capital, with an `s` at its end, or in another spelling.
fn is_variant_of(word: &str, variant: &str) -> bool {
    let is_plain = |word: &str| word.bytes().all(|byte| byte.is_ascii_alphabetic());
    if !is_plain(word) || !is_plain(variant) || word.is_empty() {
        return false;
    }
    let is_capitalised =
        word.eq_ignore_ascii_case(variant) && word[1..] == variant[1..] && !could_be_unit(word);
    let is_inflected = variant.strip_suffix('s') == Some(word);
    let is_respelt = |(one, other): &(&str, &str)| word.replacen(one, other, 1) == variant;
    is_capitalised
        || INTERCHANGEABLE.contains(&(word, variant))
        || word.len() >= MIN_INFLECTED_LENGTH && (is_inflected || SPELLINGS.iter().any(is_respelt))
}

/// In `mW`, `Mbps` and `Mbit`, the case of the first letter is a factor.
fn could_be_unit(word: &str) -> bool {
    word.len() < MIN_INFLECTED_LENGTH && word.starts_with(['m', 'M']) || word.len() <= "Pa".len()
}
