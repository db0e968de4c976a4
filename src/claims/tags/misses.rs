//! Warnings for the tags that count for nothing. Where there are many, one warning sums them up and
//! says what would settle them.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::ids::{IdIndex, parts};
use crate::catalogue::shape::series_key;
use crate::diagnostic::{Code, Diagnostic, Span, Speller, count};
use crate::files::paths;

/// More misses than this are summed up.
const MAX_SINGLE: usize = 12;
/// How many folders, series or prefixes a summary names.
const SHOWN: usize = 3;
const SHOWN_PREFIXES: usize = 8;

#[derive(Clone)]
pub enum Miss {
    /// The tag is on no live test.
    Unbound(Diagnostic),
    Unknown(String, Span),
    Ambiguous(String, Span),
    LooseRange(Span),
}

pub fn explain(misses: Vec<Miss>, index: &IdIndex) -> Vec<Diagnostic> {
    let summary = (misses.len() > MAX_SINGLE).then(|| summary(&misses, index));
    let speller = Speller::default();
    let warn = |miss| Diagnostic {
        is_summed_up: summary.is_some(),
        ..warning(miss, |id| speller.closest(id, index.ids()))
    };
    let mut warnings: Vec<Diagnostic> = misses.into_iter().map(warn).collect();
    warnings.extend(summary);
    warnings
}

fn warning<'a>(miss: Miss, mut nearest: impl FnMut(&str) -> Option<&'a str>) -> Diagnostic {
    match miss {
        Miss::Unbound(warning) => warning,
        Miss::Unknown(id, span) => {
            let help = match nearest(&id) {
                Some(nearest) => format!("did you mean `{nearest}`?"),
                None => "see the ids with `reqmatrix list`".to_owned(),
            };
            let message = format!("there is no requirement `{id}`, so this counts for nothing");
            Diagnostic::warning(Code::UnknownId, message, help).at(&span)
        }
        Miss::Ambiguous(id, span) => {
            let message = format!(
                "several documents have ids like `{id}`, and this does not say whose it is"
            );
            let help =
                "set `id-prefix` in a [[scope]] for this file, or write the id with its prefix";
            Diagnostic::warning(Code::AmbiguousId, message, help).at(&span)
        }
        Miss::LooseRange(span) => {
            let message = "only the ends of this range count, since the catalogue has no unbroken series between them";
            Diagnostic::warning(Code::UnknownId, message, "write out each id").at(&span)
        }
    }
}

/// How often each name was seen.
#[derive(Default)]
struct Tally<'a>(BTreeMap<&'a str, usize>);

impl<'a> Tally<'a> {
    fn add(&mut self, name: &'a str) {
        *self.0.entry(name).or_default() += 1;
    }

    fn total(&self) -> usize {
        self.0.values().sum()
    }

    fn commonest(&self, limit: usize) -> Vec<(&'a str, usize)> {
        let mut all: Vec<(&str, usize)> = self.0.iter().map(|(&name, &n)| (name, n)).collect();
        all.sort_by_key(|&(_, number)| Reverse(number));
        all.truncate(limit);
        all
    }

    /// "40 in a, 12 in b".
    fn spell(&self, preposition: &str) -> String {
        let spell = |(name, number)| format!("{number} {preposition} `{name}`");
        let shown: Vec<String> = self.commonest(SHOWN).into_iter().map(spell).collect();
        shown.join(", ") + if self.0.len() > SHOWN { ", …" } else { "" }
    }
}

fn summary(misses: &[Miss], index: &IdIndex) -> Diagnostic {
    let (mut ambiguous, mut leads, mut unknown) = <(Tally, Tally, Tally)>::default();
    let (mut skipped, mut off_tests, mut ranges) = <(Tally, Tally, Tally)>::default();
    for miss in misses {
        match miss {
            Miss::Ambiguous(_, span) => ambiguous.add(home(&span.path)),
            Miss::Unknown(id, _) => match index.split_lead(id) {
                Some((lead, _)) if !index.prefixes().is_empty() => leads.add(lead),
                _ => unknown.add(series_key(id)),
            },
            Miss::Unbound(warning) => {
                let path = warning.span.as_ref().map_or("", |span| &span.path);
                let is_skipped = warning.code == Code::SkippedTest;
                if is_skipped {
                    &mut skipped
                } else {
                    &mut off_tests
                }
                .add(path);
            }
            Miss::LooseRange(span) => ranges.add(&span.path),
        }
    }
    let causes = [
        (&ambiguous, "could mean the id of several documents", "in"),
        (&leads, "have a prefix that the catalogue has not", "with"),
        (&unknown, "name no requirement", "like"),
        (&off_tests, "are on nothing that counts as a test", "in"),
        (&skipped, "are on a test that never has to pass", "in"),
        (
            &ranges,
            "are ranges with gaps, of which only the ends count",
            "in",
        ),
    ];
    let mut help = Vec::new();
    for (tally, cause, preposition) in causes.into_iter().filter(|(tally, ..)| tally.total() > 0) {
        help.push(format!(
            "{} {cause}: {}",
            tally.total(),
            tally.spell(preposition)
        ));
    }
    help.push("`--verbose` shows each".to_owned());
    let settings = [
        scope_setting(&ambiguous, index),
        prefix_settings(&leads, index),
    ]
    .concat();
    let message = format!("{} count for nothing", count(misses.len(), "tag"));
    let summary = Diagnostic::warning(Code::UnsettledTags, message, help.join("\n"));
    if settings.is_empty() {
        summary
    } else {
        summary.detail(settings.join("\n"))
    }
}

/// The package that a file is in, or near enough.
fn home(path: &str) -> &str {
    let folder = paths::folder(path);
    let end = folder.match_indices('/').nth(1).map(|(slash, _)| slash);
    if folder.is_empty() {
        path
    } else {
        &folder[..end.unwrap_or(folder.len())]
    }
}

fn scope_setting(ambiguous: &Tally, index: &IdIndex) -> Vec<String> {
    let Some(&(folder, _)) = ambiguous.commonest(1).first() else {
        return Vec::new();
    };
    let example = index.prefixes().first().copied().unwrap_or_default();
    vec![
        "# Say in the config whose ids the tests in each folder or file name:".to_owned(),
        "[[scope]]".to_owned(),
        format!("paths = {:?}", format!("{folder}/**")),
        format!("id-prefix = \"…\" # such as {example:?}"),
    ]
}

fn prefix_settings(leads: &Tally, index: &IdIndex) -> Vec<String> {
    if leads.total() == 0 {
        return Vec::new();
    }
    let mut lines = vec![
        "# Say in the config which document each prefix is short for. Check these first:"
            .to_owned(),
        "[tag-prefixes]".to_owned(),
    ];
    for (lead, number) in leads.commonest(SHOWN_PREFIXES) {
        let mut alike = index
            .prefixes()
            .iter()
            .filter(|prefix| opens_alike(prefix, lead));
        let only = alike.next().filter(|_| alike.next().is_none());
        let prefix = only.copied().unwrap_or("…");
        lines.push(format!("{lead:?} = {prefix:?} # {}", count(number, "tag")));
    }
    lines
}

/// Whether `prefix` opens with the parts of `lead`, as `08a-client/` does with those of `8A-`.
fn opens_alike(prefix: &str, lead: &str) -> bool {
    let plain_parts = |text: &str| -> Vec<String> {
        let plain = |part| str::trim_start_matches(&text[part], '0').to_lowercase();
        parts(text).into_iter().map(plain).collect()
    };
    let length = plain_parts(lead).len();
    // `1-` is not short for `1a-client/`.
    let ends_word = |end: usize| !prefix[end..].starts_with(char::is_alphanumeric);
    plain_parts(prefix).starts_with(&plain_parts(lead))
        && parts(prefix)
            .get(length.wrapping_sub(1))
            .is_some_and(|last| ends_word(last.end))
}
