//! Which new sentences are rewordings of which rows.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::draft::Draft;
use crate::catalogue::quotes::{Matcher, one_to_one};
use crate::catalogue::similarity::Similarity;
use crate::model::Axis;
use crate::spec::Sentence;
use crate::spec::subject::addressees;

/// The percentage of words that a rewording shares with its row, on the same page and on another.
const SHARED_ON_SAME_PAGE: u32 = 60;
const SHARED_ON_OTHER_PAGE: u32 = 75;

/// Where a wording stands, and whom it addresses.
struct Setting<'a> {
    page: Option<String>,
    roles: Option<Vec<&'a str>>,
}

impl<'a> Setting<'a> {
    fn of(text: &str, url: Option<&str>, matcher: &Matcher, roles: &'a Axis) -> Self {
        Self {
            page: url.map(|url| matcher.location(url).page),
            roles: addressees(text, roles),
        }
    }

    /// The same duty laid on the other side is another requirement.
    fn addresses_other_side(&self, other: &Self) -> bool {
        match (&self.roles, &other.roles) {
            (Some(own), Some(others)) => own.iter().all(|role| !others.contains(role)),
            _ => false,
        }
    }
}

/// Pairs some of `rows` with some of the `free` sentences, both by index. Rows that quote the
/// specification pair before people's own, and then the most alike pair first.
pub fn pair(
    drafts: &[Draft],
    rows: &[usize],
    sentences: &[Sentence],
    free: &[usize],
    matcher: &Matcher,
    roles: &Axis,
) -> Vec<(usize, usize)> {
    let similarity = Similarity::new(
        rows.iter().map(|&row| (row, &*drafts[row].quote.text)),
        roles,
    );
    let setting_of = |row: usize| {
        Setting::of(
            &drafts[row].quote.text,
            drafts[row].quote.url.as_deref(),
            matcher,
            roles,
        )
    };
    let settings: FxHashMap<usize, Setting> =
        rows.iter().map(|&row| (row, setting_of(row))).collect();
    let mut candidates = Vec::new();
    for &position in free {
        let sentence = &sentences[position];
        let new = Setting::of(&sentence.text, Some(&sentence.url), matcher, roles);
        for (row, shared) in similarity.similar_to(&sentence.text) {
            let old = &settings[&row];
            let has_moved = old.page.is_some() && old.page != new.page;
            let needed = if has_moved {
                SHARED_ON_OTHER_PAGE
            } else {
                SHARED_ON_SAME_PAGE
            };
            if shared >= needed && !old.addresses_other_side(&new) {
                candidates.push((
                    !drafts[row].is_quote,
                    Reverse(shared),
                    has_moved,
                    row,
                    position,
                ));
            }
        }
    }
    candidates.sort_unstable();
    one_to_one(
        candidates
            .into_iter()
            .map(|(.., row, position)| (row, position)),
    )
}
