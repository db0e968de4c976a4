//! The catalogue held to the specification's text, both ways.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::similarity::Similarity;
use crate::config::Project;
use crate::diagnostic::{Code, Diagnostic, Severity, shorten};
use crate::files::paths;
use crate::model::{AxisSet, Requirement};
use crate::spec::sentences::{fragment_key, is_normative, key};
use crate::spec::{Revision, Sentence};

/// A row, as far as matching it to a sentence goes.
#[derive(Clone)]
pub struct Quote {
    pub text: String,
    pub key: String,
    pub url: Option<String>,
}

impl Quote {
    pub fn of(requirement: &Requirement) -> Self {
        Self {
            text: requirement.text.clone(),
            key: key(&requirement.text),
            url: requirement.url.as_deref().map(str::to_owned),
        }
    }
}

pub struct Matcher<'a> {
    project: &'a Project,
    /// The keys of the dismissed sentences.
    dismissed: FxHashSet<String>,
}

impl<'a> Matcher<'a> {
    pub fn new(project: &'a Project) -> Self {
        Self {
            project,
            dismissed: project
                .config
                .dismiss
                .iter()
                .map(|dismissal| key(&dismissal.text))
                .collect(),
        }
    }

    /// Whether the row claims to quote the specification. One that links elsewhere is the project's own.
    pub fn holds(&self, requirement: &Requirement) -> bool {
        let homes = self.project.config.spec.iter().flat_map(|spec| {
            spec.url
                .as_deref()
                .map_or_else(|| spec.paths.strs().collect(), |url| vec![url.as_str()])
        });
        let mut homes = homes.map(|pattern| {
            pattern
                .split(['{', '*', '#'])
                .next()
                .unwrap_or_default()
                .trim_start_matches("./")
        });
        let is_set_or_sep = matches!(&*paths::extension(&requirement.span.path), "yaml" | "yml");
        !requirement.text.is_empty()
            && !is_set_or_sep
            && requirement
                .url
                .as_ref()
                .is_none_or(|url| homes.any(|home| url.starts_with(home)))
    }

    /// The page and the anchor that a URL points at, in whichever revision.
    pub fn location(&self, url: &str) -> (String, String) {
        let (page, anchor) = url.split_once('#').unwrap_or((url, ""));
        let is_rev = |part: &&str| {
            self.project
                .axes
                .revs
                .position(part)
                .or(self.project.axes.revs.position(paths::stem(part)))
                .is_some()
        };
        (
            page.split('/')
                .filter(|part| !is_rev(part))
                .collect::<Vec<_>>()
                .join("/"),
            anchor.to_owned(),
        )
    }

    /// Pairs rows with sentences of the same words. Where the words repeat, the nearest places pair first.
    pub fn pair<'q>(
        &self,
        rows: impl Iterator<Item = (usize, &'q Quote)>,
        sentences: &[Sentence],
        free: &[usize],
    ) -> Vec<(usize, usize)> {
        let mut by_key = FxHashMap::<&str, Vec<usize>>::default();
        free.iter()
            .for_each(|&at| by_key.entry(&sentences[at].key).or_default().push(at));
        let mut locations = FxHashMap::<usize, (String, String)>::default();
        let mut candidates = Vec::new();
        for (row, quote) in rows {
            let Some(alike) = by_key.get(&*quote.key) else {
                continue;
            };
            let (page, anchor) = self.location(quote.url.as_deref().unwrap_or_default());
            for &at in alike {
                let (other_page, other_anchor) = locations
                    .entry(at)
                    .or_insert_with(|| self.location(&sentences[at].url));
                let distance = (
                    page != *other_page,
                    paths::file_name(&page) != paths::file_name(other_page),
                    anchor != *other_anchor,
                );
                candidates.push((distance, row, at));
            }
        }
        candidates.sort_unstable();
        one_to_one(candidates.into_iter().map(|(_, row, at)| (row, at)))
    }

    /// Matches the rows that claim a revision with its text.
    pub fn align(&self, quotes: &[(usize, &Quote)], revision: &Revision) -> Alignment {
        let sentences = &revision.sentences;
        let all: Vec<usize> = (0..sentences.len()).collect();
        let pairs = self.pair(quotes.iter().copied(), sentences, &all);
        let (paired_rows, mut quoted): (FxHashSet<usize>, FxHashSet<usize>) =
            pairs.iter().copied().unzip();
        let paired = || quotes.iter().filter(|(row, _)| paired_rows.contains(row));
        let vouched: FxHashSet<(&str, Option<&str>)> = paired()
            .map(|(_, it)| (&*it.key, it.url.as_deref()))
            .collect();
        let keys: FxHashSet<&str> = sentences.iter().map(|sentence| &*sentence.key).collect();
        // One row may stand for its words throughout a section or, with no link, wherever they are.
        let is_vouched = |it: &Sentence| {
            [None, Some(&*it.url)]
                .into_iter()
                .any(|url| vouched.contains(&(&*it.key, url)))
        };
        quoted.extend(all.iter().filter(|&&at| {
            is_vouched(&sentences[at]) || self.dismissed.contains(&sentences[at].key)
        }));

        let mut lost = Vec::new();
        for (row, quote) in quotes
            .iter()
            .filter(|(row, it)| !paired_rows.contains(row) && !self.dismissed.contains(&it.key))
        {
            let is_there = match keys.contains(&*quote.key) {
                // People split a sentence over several rows, one for each role.
                true => {
                    quote.url.is_none() || vouched.contains(&(&quote.key, quote.url.as_deref()))
                }
                false => is_excerpt(quote, revision, &mut quoted),
            };
            lost.extend((!is_there).then_some(*row));
        }
        Alignment {
            pairs,
            lost,
            unquoted: all.into_iter().filter(|at| !quoted.contains(at)).collect(),
        }
    }
}

pub struct Alignment {
    /// Rows with the sentences that they quote whole.
    pub pairs: Vec<(usize, usize)>,
    pub lost: Vec<usize>,
    pub unquoted: Vec<usize>,
}

/// Keeps each pair whose two sides no earlier pair has taken.
pub fn one_to_one(pairs: impl Iterator<Item = (usize, usize)>) -> Vec<(usize, usize)> {
    let (mut lefts, mut rights) = (FxHashSet::default(), FxHashSet::default());
    pairs
        .filter(|(left, right)| {
            !lefts.contains(left)
                && !rights.contains(right)
                && lefts.insert(*left)
                && rights.insert(*right)
        })
        .collect()
}

/// Whether a quote is part of a sentence, or several sentences, and if so notes those as quoted.
fn is_excerpt(quote: &Quote, revision: &Revision, quoted: &mut FxHashSet<usize>) -> bool {
    let pieces: Vec<String> = quote
        .text
        .replace("[...]", "…")
        .replace("[…]", "…")
        .replace("...", "…")
        .split('…')
        .map(fragment_key)
        .collect();
    let is_in = |text: &str| {
        pieces
            .iter()
            .try_fold(text, |rest, piece| {
                Some(
                    &rest[memchr::memmem::find(rest.as_bytes(), piece.as_bytes())? + piece.len()..],
                )
            })
            .is_some()
    };
    // What reads as a whole sentence must be one, or words added in front of it would go unseen.
    let is_fragment = pieces.len() > 1
        || !quote.text.ends_with('.')
        || quote.text.starts_with(char::is_lowercase);
    let stands_for = |sentence: &Sentence| {
        quote.key.contains(&sentence.key)
            || is_fragment && is_normative(&quote.text) && is_in(&format!("{}.", sentence.key))
    };
    let is_there = is_in(&revision.text);
    quoted.extend(
        revision
            .sentences
            .iter()
            .enumerate()
            .filter(|(_, sentence)| is_there && stands_for(sentence))
            .map(|(at, _)| at),
    );
    is_there
}

pub struct Mismatches {
    /// Rows and dismissals whose text the specification lacks.
    pub rows: Vec<Diagnostic>,
    /// Normative sentences that have no row.
    pub sentences: Vec<Diagnostic>,
}

pub fn check(
    project: &Project,
    requirements: &[Requirement],
    revisions: &[Revision],
) -> Mismatches {
    let (matcher, revs) = (Matcher::new(project), &project.axes.revs);
    let quotes: Vec<(usize, Quote)> = requirements
        .iter()
        .enumerate()
        .filter(|(_, row)| matcher.holds(row))
        .map(|(at, row)| (at, Quote::of(row)))
        .collect();
    let mut lost = BTreeMap::<usize, (AxisSet, Option<&Sentence>)>::new();
    let mut unquoted = BTreeMap::<(&str, &str), (AxisSet, &Sentence)>::new();
    for (rev, revision) in revisions
        .iter()
        .enumerate()
        .filter(|(_, revision)| revision.has_pages)
    {
        let claiming: Vec<(usize, &Quote)> = quotes
            .iter()
            .filter(|(at, _)| requirements[*at].revs.contains(rev))
            .map(|(at, it)| (*at, it))
            .collect();
        let alignment = matcher.align(&claiming, revision);
        let similarity = (!alignment.lost.is_empty()).then(|| {
            Similarity::new(
                revision.sentences.iter().map(|it| &*it.text).enumerate(),
                &project.axes.roles,
            )
        });
        for row in alignment.lost {
            // A sentence that has lost its row is the likelier to be this row's.
            let weight = |&(at, score): &(usize, u32)| {
                score + 30 * u32::from(alignment.unquoted.binary_search(&at).is_ok())
            };
            let nearest = similarity
                .iter()
                .flat_map(|similarity| similarity.alike(&requirements[row].text))
                .max_by_key(weight);
            let (lacking, sentence) = lost.entry(row).or_default();
            (*lacking, *sentence) = (
                *lacking | AxisSet::only(rev),
                nearest.map(|(at, _)| &revision.sentences[at]).or(*sentence),
            );
        }
        for sentence in alignment
            .unquoted
            .into_iter()
            .map(|at| &revision.sentences[at])
        {
            let (revs, latest) = unquoted
                .entry((&sentence.key, &sentence.page))
                .or_insert((AxisSet::default(), sentence));
            (*revs, *latest) = (*revs | AxisSet::only(rev), sentence);
        }
    }
    let of = |set: AxisSet| {
        if revs.is_named() {
            revs.spell(set)
        } else {
            "the specification".into()
        }
    };
    let links_quotes = quotes.iter().any(|(_, quote)| quote.url.is_some());
    let lost = lost.into_iter().map(|(row, (lacking, nearest))| {
        let requirement = &requirements[row];
        let diagnostic = match requirement.revs - lacking {
            has if has.is_empty() => Diagnostic::error(
                Code::QuoteNotFound,
                format!("the text of `{}` is not in {}", requirement.id, of(lacking)),
                "if it was reworded, run `reqmatrix extract`; if it is gone, remove the row; if it is your own, link it elsewhere or [[dismiss]] its text",
            ),
            has => Diagnostic::error(
                Code::QuoteWrongRevision,
                format!("`{}` is claimed for {}, which lacks its text", requirement.id, of(lacking)),
                format!("if it was reworded, run `reqmatrix extract`; if it is gone, make its revisions `{}`", revs.spell(has)),
            ),
        };
        // Among rows that link to the text, one that does not was most likely added by hand.
        let is_own = links_quotes && requirement.url.is_none() && diagnostic.code == Code::QuoteNotFound;
        let diagnostic = diagnostic.with_severity(if is_own { Severity::Warning } else { Severity::Error }).at(&requirement.span).focus(requirement.bare_id());
        nearest.map_or(diagnostic.clone(), |it| diagnostic.related(&it.span, "the nearest sentence").detail(format!("row:  {}\ntext: {}", requirement.text, it.text)))
    });
    let unquoted = unquoted.into_values().map(|(set, sentence)| {
        let message = format!("a normative sentence of {} has no row: {}", of(set), shorten(&sentence.text, 300));
        let help = "run `reqmatrix extract`, or add a [[dismiss]] with its `text` and a `reason` to the config";
        Diagnostic::error(Code::UnquotedSentence, message, help).at(&sentence.span)
    });
    Mismatches {
        rows: lost
            .chain(idle_dismissals(project, revisions, &quotes))
            .collect(),
        sentences: unquoted.collect(),
    }
}

fn idle_dismissals(
    project: &Project,
    revisions: &[Revision],
    quotes: &[(usize, Quote)],
) -> Vec<Diagnostic> {
    let sentences = revisions
        .iter()
        .flat_map(|revision| &revision.sentences)
        .map(|sentence| &*sentence.key);
    let known: FxHashSet<&str> = sentences
        .chain(quotes.iter().map(|(_, quote)| &*quote.key))
        .collect();
    let idle = project.config.dismiss.iter().filter(|dismissal| {
        !known.contains(&*key(&dismissal.text)) || dismissal.reason.trim().is_empty()
    });
    let help = "give the whole of a normative sentence and a reason, or remove the entry";
    idle.map(|it| {
        Diagnostic::error(Code::InvalidValue, "this dismisses nothing", help)
            .at(&project.config_span)
            .focus(it.text.lines().next().unwrap_or_default())
    })
    .collect()
}
