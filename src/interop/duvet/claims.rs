//! Turns the citations that overlap one requirement into claims about it.

use std::ops::Range;

use super::citation::{Citation, CitationKind};
use crate::claims::overrides::tracked;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::model::{Anchor, Axes, Claim, ClaimKind, Origin, StatusOverride, Target, Verb};

/// A citation, with the place of its quote in its section.
pub struct Located<'a> {
    pub citation: &'a Citation,
    pub range: Range<usize>,
}

/// The claims about the requirement `id`, whose own text is at `wording` in the section.
pub fn of_requirement<'a>(
    id: &str,
    wording: &Range<usize>,
    overlapping: impl Iterator<Item = &'a Located<'a>>,
    axes: &Axes,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<Claim> {
    let mut builder = ClaimBuilder {
        id,
        wording,
        axes,
        diagnostics,
    };
    let mut by_kind = ByKind::default();
    for located in overlapping {
        builder.add(located, &mut by_kind);
    }
    builder.finish(by_kind)
}

/// The covers of a citation whose quote is no longer in the text, and is like the requirement `id`.
pub fn outdated(citation: &Citation, id: &str, axes: &Axes) -> Vec<Claim> {
    let CitationKind::Test(tests) = &citation.kind else {
        return Vec::new();
    };
    let covers = tests.iter().cloned().map(ClaimKind::Cover);
    covers
        .map(|cover| claim(id, cover, Anchor::Outdated, &citation.span, axes))
        .collect()
}

/// duvet knows neither revisions nor roles, so each claim is about all of them.
fn claim(id: &str, kind: ClaimKind, anchor: Anchor, span: &Span, axes: &Axes) -> Claim {
    Claim {
        target: Target {
            ids: vec![id.into()],
            revs: Some(axes.revs.all()),
            roles: Some(axes.roles.all()),
            ..Target::default()
        },
        kind,
        origin: Origin::OtherTool(anchor),
        span: span.clone(),
    }
}

/// What the citations of one requirement say, before it is decided which of them count.
#[derive(Default)]
struct ByKind<'a> {
    implementations: Vec<Claim>,
    tests: Vec<PartialClaim>,
    exceptions: Vec<PartialClaim>,
    todos: Vec<Todo<'a>>,
}

/// A claim from a citation that may quote only part of the requirement.
struct PartialClaim {
    claim: Claim,
    quoted: Range<usize>,
}

struct Todo<'a> {
    /// Its issue, or why nothing tracks it.
    issue: Result<String, String>,
    reason: &'a str,
    span: &'a Span,
}

impl Todo<'_> {
    /// Todos with an issue come first. The rest of the order only keeps the choice stable.
    fn order(&self) -> impl Ord {
        (&self.issue, self.reason)
    }
}

/// The issue that a todo's `tracking-issue` names, or else words that say why there is none.
fn issue_of_todo(tracking_issue: Option<&str>) -> Result<String, String> {
    let written = tracking_issue.ok_or("no issue tracks this todo")?;
    tracked(written).map_err(|_| format!("`{written}` does not name an issue"))
}

struct ClaimBuilder<'a> {
    id: &'a str,
    /// The place of the requirement's text in its section.
    wording: &'a Range<usize>,
    axes: &'a Axes,
    diagnostics: &'a mut Vec<Diagnostic>,
}

impl ClaimBuilder<'_> {
    fn add<'c>(&mut self, located: &Located<'c>, by_kind: &mut ByKind<'c>) {
        let (id, span) = (self.id, &located.citation.span);
        match &located.citation.kind {
            CitationKind::Test(tests) => {
                for test in tests {
                    let cover = ClaimKind::Cover(test.clone());
                    by_kind.tests.push(self.partial_claim(cover, located));
                }
            }
            CitationKind::UnboundTest(warning) => {
                let mut warning = warning.clone().at(span);
                warning.message.insert_str(0, &format!("for `{id}`, "));
                self.diagnostics.push(warning);
            }
            CitationKind::Implementation => {
                let link = ClaimKind::Link(Verb::Implements);
                by_kind.implementations.push(self.claim(link, span));
            }
            CitationKind::Exception { reason } if reason.is_empty() => {
                let message = format!("this exception gives no reason, so `{id}` still applies");
                self.warn(Code::UnexplainedWaiver, message, "add `reason=`", span);
            }
            CitationKind::Exception { reason } => {
                let waiver = ClaimKind::Override(Box::new(StatusOverride::Waive {
                    reason: reason.clone(),
                    unless: None,
                }));
                by_kind.exceptions.push(self.partial_claim(waiver, located));
            }
            CitationKind::Todo { issue, reason } => by_kind.todos.push(Todo {
                issue: issue_of_todo(issue.as_deref()),
                reason,
                span,
            }),
            CitationKind::Requirement { .. } => {}
        }
    }

    fn finish(&mut self, by_kind: ByKind) -> Vec<Claim> {
        let tests = self.unless_partial(by_kind.tests, "tests");
        let exceptions = self.unless_partial(by_kind.exceptions, "exceptions");
        let mut claims = by_kind.implementations;
        let Some(todo) = by_kind.todos.iter().min_by_key(|todo| todo.order()) else {
            claims.extend(tests);
            claims.extend(exceptions);
            return claims;
        };
        // A todo on any part means that the requirement is not met, whatever else cites it. A cell
        // has one status, so one todo speaks for all. The tests stay, to be shown and run as a gap's.
        if !tests.is_empty() {
            self.warn_of_conflict(todo, "test");
        } else if !exceptions.is_empty() {
            self.warn_of_conflict(todo, "exception");
        }
        claims.push(self.todo_claim(todo));
        claims.extend(tests);
        claims
    }

    /// Citations of parts of the requirement count only if together they quote all of it.
    fn unless_partial(&mut self, mut parts: Vec<PartialClaim>, kind: &str) -> Vec<Claim> {
        parts.sort_by_key(|part| part.quoted.start);
        let mut quoted_up_to = self.wording.start;
        for part in &parts {
            if part.quoted.start <= quoted_up_to {
                quoted_up_to = quoted_up_to.max(part.quoted.end);
            }
        }
        if let Some(first) = parts.first()
            && quoted_up_to < self.wording.end
        {
            let id = self.id;
            let message = format!("its {kind} quote only part of `{id}`, so they do not count");
            let help = "if they do hold for all of the sentence, quote all of it";
            self.warn(Code::PartialQuote, message, help, &first.claim.span);
            return Vec::new();
        }
        parts.into_iter().map(|part| part.claim).collect()
    }

    fn warn_of_conflict(&mut self, todo: &Todo, other_kind: &str) {
        let message = format!("`{}` has a todo, which outranks its {other_kind}", self.id);
        let help = "if the work is done, remove the todo";
        self.warn(Code::ConflictingOverrides, message, help, todo.span);
    }

    /// A gap, if an issue tracks the todo.
    fn todo_claim(&mut self, todo: &Todo) -> Claim {
        let reason = todo.reason.to_owned();
        let status = match &todo.issue {
            Ok(issue) => StatusOverride::Gap {
                issue: Some(issue.clone()),
                reason,
                expected_failures: Vec::new(),
            },
            Err(cause) => {
                let message = format!("{cause}, so `{}` is missing and not a gap", self.id);
                let help = "give it a `tracking-issue`: a number, a URL or a tracker key";
                self.warn(Code::UntrackedTodo, message, help, todo.span);
                StatusOverride::Todo { reason }
            }
        };
        self.claim(ClaimKind::Override(Box::new(status)), todo.span)
    }

    fn partial_claim(&self, kind: ClaimKind, located: &Located) -> PartialClaim {
        PartialClaim {
            claim: self.claim(kind, &located.citation.span),
            quoted: located.range.clone(),
        }
    }

    fn claim(&self, kind: ClaimKind, span: &Span) -> Claim {
        claim(self.id, kind, Anchor::Quote, span, self.axes)
    }

    fn warn(&mut self, code: Code, message: String, help: &str, span: &Span) {
        self.diagnostics
            .push(Diagnostic::warning(code, message, help).at(span));
    }
}
