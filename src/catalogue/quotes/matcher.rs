//! Pairs rows with the sentences that have the same words. Both are named by their indices.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Quote;
use crate::config::{Project, Spec};
use crate::files::paths;
use crate::model::{Requirement, link};
use crate::spec::sentences::key;
use crate::spec::{Sentence, context};

pub struct Matcher<'a> {
    project: &'a Project,
    /// The keys of the sentences that the config dismisses.
    dismissed: FxHashSet<String>,
}

/// What a URL points at, whichever revision it is of.
#[derive(PartialEq, Eq, Hash)]
pub struct Location {
    pub page: String,
    anchor: String,
}

/// How far apart two locations are. The fields are compared in this order, and `false` is nearer.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Distance {
    other_page: bool,
    /// A page that has only moved to another folder keeps its name.
    other_file_name: bool,
    other_anchor: bool,
}

impl Distance {
    fn is_zero(&self) -> bool {
        !self.other_page && !self.other_anchor
    }

    /// Whether the two have the name of their page in common, or their anchor.
    pub fn is_near(&self) -> bool {
        !self.other_file_name || !self.other_anchor
    }
}

impl Location {
    pub fn distance_to(&self, other: &Self) -> Distance {
        Distance {
            other_page: self.page != other.page,
            other_file_name: paths::file_name(&self.page) != paths::file_name(&other.page),
            other_anchor: self.anchor != other.anchor,
        }
    }
}

impl<'a> Matcher<'a> {
    pub fn new(project: &'a Project) -> Self {
        let dismissals = project.config.dismiss.iter();
        Self {
            project,
            dismissed: dismissals.map(|dismissal| key(&dismissal.text)).collect(),
        }
    }

    pub(super) fn is_dismissed(&self, key: &str) -> bool {
        self.dismissed.contains(key)
    }

    /// Whether the row is meant to quote the specification. One that links elsewhere is the
    /// project's own, and so is one from a YAML file, which is a frozen set or a SEP.
    pub fn should_quote(&self, requirement: &Requirement) -> bool {
        let is_yaml = matches!(&*paths::extension(&requirement.span.path), "yaml" | "yml");
        if is_yaml || requirement.text.is_empty() {
            return false;
        }
        let Some(url) = &requirement.url else {
            return true;
        };
        let specs = &self.project.config.spec;
        specs.iter().any(|spec| links_into(url, spec))
    }

    pub fn location(&self, url: &str) -> Location {
        let url = link::all(url).last().unwrap_or(url);
        let (page, anchor) = url.split_once('#').unwrap_or((url, ""));
        let parts: Vec<&str> = page
            .split('/')
            .filter(|part| !self.is_revision(part))
            .collect();
        Location {
            page: parts.join("/"),
            anchor: anchor.to_owned(),
        }
    }

    /// Whether a folder or a file is named after a revision.
    fn is_revision(&self, name: &str) -> bool {
        let revs = &self.project.axes.revs;
        paths::stem(name) == "{rev}"
            || revs.position(name).is_some()
            || revs.position(paths::stem(name)).is_some()
    }

    /// Pairs `rows` with those of the `free` sentences that have the same words. Where the words
    /// occur more than once, the row and the sentence whose links are nearest pair first. A row
    /// does not follow its words to another section if its own has nearly the same ones.
    pub fn pair<'q>(
        &self,
        rows: impl Iterator<Item = (usize, &'q Quote)>,
        sentences: &[Sentence],
        free: &[usize],
    ) -> Vec<(usize, usize)> {
        let mut by_key = FxHashMap::<&str, Vec<usize>>::default();
        for &sentence in free {
            let key = &sentences[sentence].key;
            by_key.entry(key).or_default().push(sentence);
        }
        let mut sentence_locations = FxHashMap::<usize, Location>::default();
        let mut quotes = FxHashMap::<usize, (&Quote, Location)>::default();
        let mut candidates = Vec::new();
        for (row, quote) in rows {
            let Some(with_same_words) = by_key.get(&*quote.key) else {
                continue;
            };
            let row_location = self.location(quote.url.as_deref().unwrap_or_default());
            let agrees = |&&it: &&usize| context::agree(&quote.text, &sentences[it].text);
            for &sentence in with_same_words.iter().filter(agrees) {
                let location = sentence_locations
                    .entry(sentence)
                    .or_insert_with(|| self.location(&sentences[sentence].url));
                let is_unlike = quote.text != sentences[sentence].text;
                candidates.push((
                    (row_location.distance_to(location), is_unlike),
                    (row, sentence),
                ));
            }
            quotes.insert(row, (quote, row_location));
        }
        candidates.sort_unstable();
        let (in_place, moved) =
            candidates.split_at(candidates.partition_point(|((it, _), _)| it.is_zero()));
        let settled = one_to_one(in_place.iter().map(|(_, pair)| *pair));
        let (settled_rows, taken): (FxHashSet<usize>, FxHashSet<usize>) =
            settled.iter().copied().unzip();
        let mut left = FxHashMap::<Location, Vec<&str>>::default();
        for sentence in free
            .iter()
            .filter(|it| !taken.contains(it))
            .map(|&it| &sentences[it])
        {
            left.entry(self.location(&sentence.url))
                .or_default()
                .push(&sentence.key);
        }
        let has_left = |(row, _): &(usize, usize)| {
            let (quote, location) = &quotes[row];
            let mut in_old_place = left.get(location).into_iter().flatten();
            !settled_rows.contains(row) && !in_old_place.any(|key| is_variant(key, &quote.key))
        };
        let moved = moved.iter().map(|(_, pair)| *pair).filter(has_left);
        one_to_one(settled.iter().copied().chain(moved))
    }
}

/// Whether two keys differ, but only as "respond with 200" and "respond with 204" do.
fn is_variant(a: &str, b: &str) -> bool {
    const LEAST_ALIKE: f64 = 0.85;
    a != b && strsim::sorensen_dice(a, b) >= LEAST_ALIKE
}

/// Whether `url` is below the published address of `spec` or, if it has none, below its files.
fn links_into(url: &str, spec: &Spec) -> bool {
    let is_below = |pattern: &str| url.starts_with(literal_start(pattern));
    match &spec.url {
        Some(template) => is_below(template),
        None => spec.paths.strs().any(is_below),
    }
}

/// A URL template or a glob, up to its first placeholder, wildcard or anchor.
fn literal_start(pattern: &str) -> &str {
    let start = pattern.split(['{', '*', '#']).next().unwrap_or_default();
    start.trim_start_matches("./")
}

/// Keeps each pair whose two sides no earlier pair has taken.
pub fn one_to_one(pairs: impl Iterator<Item = (usize, usize)>) -> Vec<(usize, usize)> {
    let (mut lefts, mut rights) = (FxHashSet::default(), FxHashSet::default());
    let mut kept = Vec::new();
    for (left, right) in pairs {
        if !lefts.contains(&left) && !rights.contains(&right) {
            lefts.insert(left);
            rights.insert(right);
            kept.push((left, right));
        }
    }
    kept
}
