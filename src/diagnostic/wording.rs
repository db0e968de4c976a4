//! Small helpers for the text of messages.

use std::sync::atomic::{AtomicUsize, Ordering};

/// The candidate that `word` is most likely a misspelling of.
pub fn closest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    // The cost of a comparison grows with the square of the length.
    const LONGEST_COMPARED: usize = 300;
    let word = word.to_lowercase();
    if word.len() > LONGEST_COMPARED {
        return None;
    }
    let allowed = (word.len() / 3).max(1);
    let distance_to = |candidate: &str| strsim::osa_distance(&word, &candidate.to_lowercase());
    let (distance, nearest) = candidates
        .into_iter()
        .filter(|candidate| candidate.len().abs_diff(word.len()) <= allowed)
        .map(|candidate| (distance_to(candidate), candidate))
        .min()?;
    (distance <= allowed).then_some(nearest)
}

/// Looks up misspellings among as many names as a project has. Each look-up compares them all, so
/// a run with thousands of misspellings gets only the first few.
#[derive(Default)]
pub struct Speller {
    lookups: AtomicUsize,
}

impl Speller {
    pub const MOST_LOOKUPS: usize = 25;

    pub fn is_spent(&self) -> bool {
        self.lookups.load(Ordering::Relaxed) >= Self::MOST_LOOKUPS
    }

    pub fn closest<'a>(
        &self,
        word: &str,
        candidates: impl IntoIterator<Item = &'a str>,
    ) -> Option<&'a str> {
        self.spend().then(|| closest(word, candidates))?
    }

    pub fn did_you_mean<'a>(
        &self,
        word: &str,
        candidates: impl IntoIterator<Item = &'a str>,
    ) -> String {
        match self.spend() {
            true => did_you_mean(word, candidates),
            false => "check its spelling, or remove it".into(),
        }
    }

    /// Counts a lookup, and says whether there is room for it.
    fn spend(&self) -> bool {
        self.lookups.fetch_add(1, Ordering::Relaxed) < Self::MOST_LOOKUPS
    }
}

/// A help line that names the nearest candidate, or else lists them.
pub fn did_you_mean<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    let candidates: Vec<&str> = candidates.into_iter().collect();
    match closest(word, candidates.iter().copied()) {
        Some(nearest) => format!("did you mean `{nearest}`?"),
        None if candidates.is_empty() => "the project has none".into(),
        None => format!("use one of {}", quoted_list(candidates)),
    }
}

/// "`a`, `b` and 3 more".
pub fn quoted_list<'a>(items: impl IntoIterator<Item = &'a str>) -> String {
    const SHOWN: usize = 12;
    let mut items = items.into_iter();
    let shown = items
        .by_ref()
        .take(SHOWN)
        .map(|item| format!("`{item}`"))
        .collect::<Vec<_>>()
        .join(", ");
    match items.count() {
        0 => shown,
        rest => format!("{shown} and {rest} more"),
    }
}

/// "1 cell", "2 cells".
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// `text`, cut to at most `limit` characters and an ellipsis.
pub fn shorten(text: &str, limit: usize) -> String {
    match text.char_indices().nth(limit) {
        Some((end, _)) => format!("{}…", text[..end].trim_end()),
        None => text.to_owned(),
    }
}

/// A failure's message of at most about `most` characters. It loses its middle, since a traceback
/// has its cause at the end and an assertion has it at the start.
pub fn without_middle(message: &str, most: usize) -> String {
    let offsets = || message.char_indices().map(|(offset, _)| offset);
    match offsets()
        .nth(most / 4)
        .zip(offsets().nth_back(most / 4 * 3))
    {
        Some((start, end)) if start < end => {
            format!("{}\n[…]\n{}", &message[..start], &message[end..])
        }
        _ => message.to_owned(),
    }
}
