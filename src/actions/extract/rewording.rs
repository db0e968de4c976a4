//! Which new sentences are rewordings of which rows.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use super::draft::Draft;
use crate::catalogue::quotes::{Matcher, one_to_one};
use crate::catalogue::similarity::Similarity;
use crate::model::Axis;
use crate::spec::subject::addressees;
use crate::spec::{Sentence, context, sense};

/// The percentage of words that a rewording shares with its row, on the same page and on another.
const SHARED_ON_SAME_PAGE: u32 = 60;
const SHARED_ON_OTHER_PAGE: u32 = 75;
const LEAST_ALIKE_CONTEXTS: f64 = 0.5;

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

/// The sentence that has taken the place of a row's. Both are named by index.
pub struct Succession {
    pub row: usize,
    pub sentence: usize,
    pub is_opposite: bool,
}

/// Pairs some of `rows` with some of the `free` sentences. Those of the same sense pair first, and
/// of those the rows that quote the specification, and of those the most alike. A row whose best
/// successor is too far from it gets no other.
pub fn pair(
    drafts: &[Draft],
    rows: &[usize],
    sentences: &[Sentence],
    free: &[usize],
    matcher: &Matcher,
    roles: &Axis,
) -> Vec<Succession> {
    let similarity = Similarity::new(
        rows.iter()
            .map(|&row| (row, sentence_of(&drafts[row].quote.text))),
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
        let words = sentence_of(&sentence.text);
        for (row, shared) in similarity.similar_to(words) {
            let (old, old_text) = (&settings[&row], &drafts[row].quote.text);
            if shared < SHARED_ON_SAME_PAGE
                || old.addresses_other_side(&new)
                || is_about_another_thing(old_text, &sentence.text)
            {
                continue;
            }
            let has_moved = old.page.is_some() && old.page != new.page;
            let is_sure = !has_moved || shared >= SHARED_ON_OTHER_PAGE;
            let edits = strsim::levenshtein(old_text, &sentence.text);
            let is_opposite = sense::are_opposite(sentence_of(old_text), words);
            let rank = (!drafts[row].is_quote, Reverse(shared), has_moved, edits);
            candidates.push((is_opposite, rank, row, position, is_sure));
        }
    }
    candidates.sort_unstable();
    let sure = candidates.iter().filter(|(.., is_sure)| *is_sure);
    let senses: FxHashMap<(usize, usize), bool> = sure
        .map(|&(is_opposite, _, row, position, _)| ((row, position), is_opposite))
        .collect();
    let pairs = candidates
        .into_iter()
        .map(|(.., row, position, _)| (row, position));
    let succession = |(row, sentence)| {
        let is_opposite = *senses.get(&(row, sentence))?;
        Some(Succession {
            row,
            sentence,
            is_opposite,
        })
    };
    one_to_one(pairs)
        .into_iter()
        .filter_map(succession)
        .collect()
}

fn sentence_of(text: &str) -> &str {
    context::split(text).0
}

/// "This field MUST be a string" may be said of any field, so its context has to be alike too.
fn is_about_another_thing(old: &str, new: &str) -> bool {
    let ((sentence, Some(old)), (_, Some(new))) = (context::split(old), context::split(new)) else {
        return false;
    };
    if !context::depends_on_context(sentence) {
        return false;
    }
    let [old_words, new_words] = [old, new].map(|context| {
        let names = context::names(context).flat_map(|name| name.split(' '));
        names.map(str::to_lowercase).collect::<FxHashSet<_>>()
    });
    // A name may gain or lose a word. With one word for another, it may be that of another thing.
    let is_renamed = !old_words.is_subset(&new_words) && !new_words.is_subset(&old_words);
    let has_same_sentence_before =
        context::nearest(old) == context::nearest(new) && context::nearest(old).ends_with('.');
    is_renamed && !has_same_sentence_before
        || strsim::sorensen_dice(old, new) < LEAST_ALIKE_CONTEXTS
}
