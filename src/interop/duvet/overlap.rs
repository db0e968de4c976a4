//! What the citations that overlap a requirement make of it.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::comments::{Citation, CitationKind};
use super::documents::{Document, Excerpt};
use crate::catalogue::Catalogue;
use crate::catalogue::similarity::Similarity;
use crate::claims::overrides::tracked;
use crate::config::Project;
use crate::diagnostic::{Code, Diagnostic, quoted_list};
use crate::model::{Claim, ClaimKind, Cover, Origin, StatusOverride, Target, Verb};

/// The share of words at which a quote that is not found names a requirement as its likely meaning.
const LIKELY_MEANT: u32 = 60;

type Located<'a> = (&'a Citation, Range<usize>);

/// `excerpts` are the places of the requirements in `found`, in order.
pub fn join(
    project: &Project,
    document: &Document,
    excerpts: &[Option<Excerpt>],
    citations: &[Citation],
    found: &mut Catalogue,
) {
    let mut by_section = FxHashMap::<usize, Vec<Located>>::default();
    for citation in citations
        .iter()
        .filter(|citation| !citation.quote.trim().is_empty())
    {
        match document.locate(citation) {
            Ok(Excerpt { section, range }) => by_section
                .entry(section)
                .or_default()
                .push((citation, range)),
            Err(mut lost) => {
                let in_section = found
                    .requirements
                    .iter()
                    .filter(|row| row.url.as_deref() == Some(&citation.target));
                let similarity = Similarity::new(
                    in_section.clone().map(|row| &*row.text).enumerate(),
                    &project.axes.roles,
                );
                let nearest = similarity
                    .similar_to(&citation.quote)
                    .into_iter()
                    .filter(|(_, score)| *score >= LIKELY_MEANT);
                let nearest: Vec<&str> = nearest
                    .filter_map(|(at, _)| Some(&*in_section.clone().nth(at)?.id))
                    .collect();
                lost.message.extend(
                    (!nearest.is_empty()).then(|| format!("; it is like {}", quoted_list(nearest))),
                );
                found.diagnostics.push(*lost);
            }
        }
    }
    let axes = &project.axes;
    for (requirement, Excerpt { section, range }) in found
        .requirements
        .iter()
        .zip(excerpts)
        .filter_map(|(row, excerpt)| Some((row, excerpt.as_ref()?)))
    {
        let overlapping = by_section
            .get(section)
            .into_iter()
            .flatten()
            .filter(|(_, cited)| cited.start < range.end && range.start < cited.end);
        let mut judge = Judge {
            id: &requirement.id,
            range,
            diagnostics: &mut found.diagnostics,
        };
        for (kind, citation) in judge.claims(&overlapping.collect::<Vec<_>>()) {
            let target = Target {
                ids: vec![requirement.id.clone().into()],
                id_prefix: None,
                revs: Some(axes.revs.all()),
                roles: Some(axes.roles.all()),
            };
            found.claims.push(Claim {
                target,
                kind,
                origin: Origin::OtherTool,
                span: citation.span.clone(),
            });
        }
    }
}

struct Judge<'a> {
    id: &'a str,
    range: &'a Range<usize>,
    diagnostics: &'a mut Vec<Diagnostic>,
}

impl Judge<'_> {
    fn claims<'c>(&mut self, overlapping: &[&Located<'c>]) -> Vec<(ClaimKind, &'c Citation)> {
        let (mut claims, mut tests, mut exceptions, mut todos) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        let id = self.id;
        for &located @ &(citation, _) in overlapping {
            match &citation.kind {
                CitationKind::Test(Ok(test)) => {
                    tests.push((located, ClaimKind::Cover(Cover::Known(test.clone()))))
                }
                CitationKind::Test(Err(why)) => {
                    self.diagnostics.push(
                        Diagnostic {
                            message: format!("for `{id}`, {}", why.message),
                            ..(**why).clone()
                        }
                        .at(&citation.span),
                    );
                }
                CitationKind::Implementation => {
                    claims.push((ClaimKind::Link(Verb::Implements), citation))
                }
                CitationKind::Exception { reason } if reason.is_empty() => {
                    self.warn(
                        Code::UnexplainedWaiver,
                        format!("this exception gives no reason, so `{id}` still applies"),
                        "add `reason=`",
                        citation,
                    );
                }
                CitationKind::Exception { reason } => exceptions.push((
                    located,
                    status_override(StatusOverride::Waive {
                        reason: reason.clone(),
                        unless: None,
                    }),
                )),
                CitationKind::Todo { issue, reason } => todos.push((
                    issue.as_deref().and_then(|issue| tracked(issue).ok()),
                    reason,
                    citation,
                )),
                CitationKind::Requirement { .. } => {}
            }
        }
        let (tests, exceptions) = (
            self.if_whole(tests, "its tests"),
            self.if_whole(exceptions, "its exceptions"),
        );
        // A todo on any part says that the requirement is not met, whatever else is said of it.
        todos.sort_by(|a, b| (a.0.is_none(), &a.0, a.1).cmp(&(b.0.is_none(), &b.0, b.1)));
        let Some((issue, reason, citation)) = todos.first().cloned() else {
            return [claims, tests, exceptions].concat();
        };
        if !tests.is_empty() || !exceptions.is_empty() {
            let message = format!(
                "`{id}` has a todo, which outranks its {}",
                if tests.is_empty() {
                    "exception"
                } else {
                    "test"
                }
            );
            self.warn(
                Code::ConflictingOverrides,
                message,
                "if the work is done, remove the todo",
                citation,
            );
        }
        if issue.is_none() {
            self.warn(
                Code::UntrackedTodo,
                format!("no issue tracks this todo, so `{id}` is missing and not a gap"),
                "add its `tracking-issue`",
                citation,
            );
        }
        let reason = reason.clone();
        claims.push((
            status_override(if issue.is_some() {
                StatusOverride::Gap {
                    issue,
                    reason,
                    expected_failures: Vec::new(),
                }
            } else {
                StatusOverride::Todo { reason }
            }),
            citation,
        ));
        [claims, tests].concat()
    }

    /// Quotes of parts count only if together they take in the whole requirement.
    fn if_whole<'c>(
        &mut self,
        mut parts: Vec<(&Located<'c>, ClaimKind)>,
        what: &str,
    ) -> Vec<(ClaimKind, &'c Citation)> {
        parts.sort_by_key(|((_, cited), _)| cited.start);
        let reached = parts
            .iter()
            .fold(self.range.start, |reached, ((_, cited), _)| {
                if cited.start <= reached {
                    reached.max(cited.end)
                } else {
                    reached
                }
            });
        if let Some(((citation, _), _)) = parts.first().filter(|_| reached < self.range.end) {
            let message = format!(
                "{what} quote only part of `{}`, so they do not count",
                self.id
            );
            self.warn(
                Code::PartialQuote,
                message,
                "if they do hold for all of the sentence, quote all of it",
                citation,
            );
            return Vec::new();
        }
        parts
            .into_iter()
            .map(|((citation, _), kind)| (kind, *citation))
            .collect()
    }

    fn warn(&mut self, code: Code, message: String, help: &str, citation: &Citation) {
        self.diagnostics
            .push(Diagnostic::warning(code, message, help).at(&citation.span));
    }
}

fn status_override(status_override: StatusOverride) -> ClaimKind {
    ClaimKind::Override(Box::new(status_override))
}
