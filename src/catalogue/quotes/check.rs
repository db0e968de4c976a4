//! The diagnostics for rows and sentences that do not match, over all revisions.

use std::collections::BTreeMap;

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashSet;

use super::alignment::Alignment;
use super::{Matcher, Quote};
use crate::catalogue::similarity::Similarity;
use crate::config::Project;
use crate::diagnostic::{Code, Diagnostic, Severity, shorten};
use crate::model::{Axis, AxisSet, Requirement};
use crate::spec::sentences::key;
use crate::spec::{Revision, Sentence, context};

/// A sentence that has no row is the likelier source of a lost row, so its similarity is raised by
/// this many percentage points.
const UNQUOTED_BONUS: u32 = 30;

/// How many characters of a sentence a message shows.
const MAX_SHOWN_LENGTH: usize = 300;

pub struct Mismatches {
    /// Rows and dismissals whose text the specification lacks, and rows that lack their context.
    pub rows: Vec<Diagnostic>,
    /// Normative sentences that have no row.
    pub sentences: Vec<Diagnostic>,
}

pub fn check(
    project: &Project,
    requirements: &[Requirement],
    revisions: &[Revision],
) -> Mismatches {
    let matcher = Matcher::new(project);
    let all_rows = requirements.iter().enumerate();
    let quoting: Vec<(usize, &Requirement)> = all_rows
        .filter(|(_, row)| matcher.should_quote(row))
        .collect();
    let mut checker = Checker {
        project,
        requirements,
        has_linked_rows: quoting.iter().any(|(_, row)| row.url.is_some()),
        lost: BTreeMap::new(),
        unquoted: BTreeMap::new(),
        without_context: BTreeMap::new(),
    };
    for (rev, revision) in revisions.iter().enumerate() {
        if !revision.has_pages {
            continue;
        }
        let in_rev = quoting.iter().filter(|(_, row)| row.revs.contains(rev));
        let quotes =
            Vec::from_iter(in_rev.map(|&(at, row)| (at, Quote::of(row, rev, &project.axes.revs))));
        let rows = Vec::from_iter(quotes.iter().map(|(at, quote)| (*at, quote)));
        let alignment = matcher.align(&rows, revision);
        checker.note_lost_rows(rev, revision, &alignment);
        checker.note_unquoted_sentences(rev, revision, &alignment);
        checker.note_rows_without_context(revision, &alignment);
    }
    let mut mismatches = checker.mismatches();
    mismatches
        .rows
        .extend(invalid_dismissals(project, revisions, &quoting));
    mismatches
}

/// Gathers the mismatches of every revision, so that each is reported once.
struct Checker<'a> {
    project: &'a Project,
    requirements: &'a [Requirement],
    has_linked_rows: bool,
    /// By row.
    lost: BTreeMap<usize, LostRow<'a>>,
    /// By key and page.
    unquoted: BTreeMap<(&'a str, &'a str), UnquotedSentence<'a>>,
    /// By row, the sentence whose context it lacks.
    without_context: BTreeMap<usize, &'a Sentence>,
}

#[derive(Default)]
struct LostRow<'a> {
    /// The revisions that the row claims, and that lack its text.
    missing_from: AxisSet,
    /// From the latest of those that has a similar sentence.
    nearest: Option<&'a Sentence>,
}

struct UnquotedSentence<'a> {
    revs: AxisSet,
    /// As the latest of those has it.
    sentence: &'a Sentence,
}

impl<'a> Checker<'a> {
    fn note_lost_rows(&mut self, rev: usize, revision: &'a Revision, alignment: &Alignment) {
        if alignment.lost.is_empty() {
            return;
        }
        let texts = revision.sentences.iter().map(|sentence| &*sentence.text);
        let similarity = Similarity::new(texts.enumerate(), &self.project.axes.roles);
        let unquoted = FixedBitSet::from_iter(alignment.unquoted.iter().copied());
        let bonus = |sentence: usize| UNQUOTED_BONUS * u32::from(unquoted.contains(sentence));
        for &row in &alignment.lost {
            let lost = self.lost.entry(row).or_default();
            lost.missing_from |= AxisSet::only(rev);
            let nearest = similarity
                .similar_to(&self.requirements[row].text)
                .into_iter()
                .max_by_key(|&(sentence, score)| score + bonus(sentence));
            if let Some((sentence, _)) = nearest {
                lost.nearest = Some(&revision.sentences[sentence]);
            }
        }
    }

    fn note_unquoted_sentences(
        &mut self,
        rev: usize,
        revision: &'a Revision,
        alignment: &Alignment,
    ) {
        for &index in &alignment.unquoted {
            let sentence = &revision.sentences[index];
            let identity = (&*sentence.key, &*sentence.page);
            let mut revs = AxisSet::only(rev);
            if let Some(earlier) = self.unquoted.get(&identity) {
                revs |= earlier.revs;
            }
            self.unquoted
                .insert(identity, UnquotedSentence { revs, sentence });
        }
    }

    /// A row with no link is the project's own, and `extract` would not complete it.
    fn note_rows_without_context(&mut self, revision: &'a Revision, alignment: &Alignment) {
        for &(row, sentence) in &alignment.pairs {
            let (requirement, sentence) = (&self.requirements[row], &revision.sentences[sentence]);
            if requirement.url.is_some() && context::is_lacking(&requirement.text, &sentence.text) {
                self.without_context.insert(row, sentence);
            }
        }
    }

    /// One warning for all such rows, since one command mends them.
    fn missing_context(&self) -> Option<Diagnostic> {
        let (&row, sentence) = self.without_context.first_key_value()?;
        let requirement = &self.requirements[row];
        let mut message = format!(
            "`{}` does not say what it is about, so a change to that would go unnoticed",
            requirement.id
        );
        if self.without_context.len() > 1 {
            message += &format!(
                "; the same goes for {} more",
                self.without_context.len() - 1
            );
        }
        let help = "run `reqmatrix extract`, which adds the context; if it leaves the row alone, add `--force`";
        let warning = Diagnostic::warning(Code::MissingContext, message, help);
        let comparison = format!("row:  {}\ntext: {}", requirement.text, sentence.text);
        Some(warning.at(&requirement.id_span()).detail(comparison))
    }

    fn mismatches(&self) -> Mismatches {
        let revs = &self.project.axes.revs;
        let (lost, unquoted) = (self.lost.iter(), self.unquoted.values());
        Mismatches {
            rows: lost
                .map(|(&row, lost)| self.lost_row(&self.requirements[row], lost))
                .chain(self.missing_context())
                .collect(),
            sentences: unquoted.map(|sentence| sentence.error(revs)).collect(),
        }
    }

    fn lost_row(&self, requirement: &Requirement, lost: &LostRow) -> Diagnostic {
        let revs = &self.project.axes.revs;
        let diagnostic = if (requirement.revs - lost.missing_from).is_empty() {
            self.quote_not_found(requirement, lost.missing_from)
        } else {
            wrong_revision(requirement, lost.missing_from, revs)
        };
        let diagnostic = diagnostic.at(&requirement.id_span());
        let Some(nearest) = lost.nearest else {
            return diagnostic;
        };
        let comparison = format!("row:  {}\ntext: {}", requirement.text, nearest.text);
        diagnostic
            .related(&nearest.span, "the nearest sentence")
            .detail(comparison)
    }

    fn quote_not_found(&self, requirement: &Requirement, missing_from: AxisSet) -> Diagnostic {
        let place = describe(missing_from, &self.project.axes.revs);
        let message = format!("the text of `{}` is not in {place}", requirement.id);
        let help = "if it was reworded, run `reqmatrix extract`; if it is gone, remove the row; \
                    if it is your own, link it elsewhere or [[dismiss]] its text";
        // Among rows that link to the text, one that does not was most likely added by hand.
        let severity = if self.has_linked_rows && requirement.url.is_none() {
            Severity::Warning
        } else {
            Severity::Error
        };
        Diagnostic::error(Code::QuoteNotFound, message, help).with_severity(severity)
    }
}

fn wrong_revision(requirement: &Requirement, missing_from: AxisSet, revs: &Axis) -> Diagnostic {
    let message = format!(
        "`{}` is claimed for {}, which lacks its text",
        requirement.id,
        describe(missing_from, revs)
    );
    let help = format!(
        "if it was reworded, run `reqmatrix extract`; if it is gone, make its revisions `{}`",
        revs.spell(requirement.revs - missing_from)
    );
    Diagnostic::error(Code::QuoteWrongRevision, message, help)
}

impl UnquotedSentence<'_> {
    fn error(&self, revs: &Axis) -> Diagnostic {
        let message = format!(
            "a normative sentence of {} has no row: {}",
            describe(self.revs, revs),
            shorten(&self.sentence.text, MAX_SHOWN_LENGTH)
        );
        let help = "run `reqmatrix extract`, or add a [[dismiss]] with its `text` and a `reason` \
                    to the config";
        Diagnostic::error(Code::UnquotedSentence, message, help).at(&self.sentence.span)
    }
}

fn describe(set: AxisSet, revs: &Axis) -> String {
    if revs.is_named() {
        revs.spell(set)
    } else {
        "the specification".into()
    }
}

/// An error for each `[[dismiss]]` that has no reason, or whose text is no sentence's and no row's.
fn invalid_dismissals(
    project: &Project,
    revisions: &[Revision],
    rows: &[(usize, &Requirement)],
) -> Vec<Diagnostic> {
    if project.config.dismiss.is_empty() {
        return Vec::new();
    }
    let of_rows = Vec::from_iter(rows.iter().map(|(_, row)| key(&row.text)));
    let mut known_keys: FxHashSet<&str> = of_rows.iter().map(String::as_str).collect();
    for revision in revisions {
        known_keys.extend(revision.sentences.iter().map(|sentence| &*sentence.key));
    }
    let help = "give the whole of a normative sentence and a reason, or remove the entry";
    let mut errors = Vec::new();
    for dismissal in project.config.dismiss.iter() {
        if !known_keys.contains(&*key(&dismissal.text)) || dismissal.reason.trim().is_empty() {
            let error = Diagnostic::error(Code::InvalidValue, "this dismisses nothing", help);
            errors.push(error.at(&project.config_span.of(&dismissal.text)));
        }
    }
    errors
}
