//! What went wrong, where, and how to fix it. This is plain data, which only `render` turns into text.

mod code;
mod edit;
mod explanation;
pub mod limits;
mod span;
mod wording;

use serde::Serialize;

pub use code::Code;
pub use edit::Edit;
pub use span::{SheetRow, Span, Spanned};
pub use wording::{Speller, closest, count, did_you_mean, quoted_list, shorten, without_middle};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub severity: Severity,
    pub code: Code,
    pub message: String,
    pub help: String,
    pub span: Option<Span>,
    pub related: Vec<(Span, String)>,
    /// Lines to show as they are, such as a diff or a runner's output.
    pub detail: Option<String>,
    /// The edits that would do what `help` says. Empty if there is no one right way.
    pub fix: Vec<Edit>,
    /// Another diagnostic counts it among many, so a terminal shows it only on request.
    pub is_summed_up: bool,
}

impl Diagnostic {
    pub fn error(code: Code, message: impl Into<String>, help: impl Into<String>) -> Self {
        let (message, help) = (message.into(), help.into());
        Self {
            severity: Severity::Error,
            code,
            message,
            help,
            span: None,
            related: vec![],
            detail: None,
            fix: Vec::new(),
            is_summed_up: false,
        }
    }

    pub fn warning(code: Code, message: impl Into<String>, help: impl Into<String>) -> Self {
        Self::error(code, message, help).with_severity(Severity::Warning)
    }

    pub fn with_severity(self, severity: Severity) -> Self {
        Self { severity, ..self }
    }

    pub fn at(self, span: &Span) -> Self {
        Self {
            span: Some(span.clone()),
            ..self
        }
    }

    pub fn in_file(self, path: &str) -> Self {
        self.at(&Span::whole_file(path))
    }

    pub fn related(mut self, span: &Span, label: impl Into<String>) -> Self {
        self.related.push((span.clone(), label.into()));
        self
    }

    pub fn detail(self, lines: impl Into<String>) -> Self {
        Self {
            detail: Some(lines.into()),
            ..self
        }
    }

    pub fn with_fix(mut self, edit: Edit) -> Self {
        self.fix.push(edit);
        self
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    pub fn fail<T>(self) -> Result<T> {
        Err(self.into())
    }
}

/// Why a step could not be done: every cause that was found.
#[derive(Clone, Debug, Default)]
pub struct Failure(pub Vec<Diagnostic>);

pub type Result<T, E = Failure> = std::result::Result<T, E>;

impl From<Diagnostic> for Failure {
    fn from(diagnostic: Diagnostic) -> Self {
        Self(vec![diagnostic])
    }
}

impl Failure {
    pub fn with_severity(self, severity: Severity) -> Self {
        Self(
            self.0
                .into_iter()
                .map(|diagnostic| diagnostic.with_severity(severity))
                .collect(),
        )
    }

    /// Gives `span` to each cause that has none, because its code knew a value but not where that was written.
    pub fn at(mut self, span: &Span) -> Self {
        for diagnostic in &mut self.0 {
            diagnostic.span.get_or_insert_with(|| span.clone());
        }
        self
    }
}

/// Lets a step go on after a failure, so that one run reports every error.
pub trait OrReport<T> {
    fn or_report(self, diagnostics: &mut Vec<Diagnostic>) -> Option<T>;
}

impl<T> OrReport<T> for Result<T> {
    fn or_report(self, diagnostics: &mut Vec<Diagnostic>) -> Option<T> {
        self.map_err(|failure| diagnostics.extend(failure.0)).ok()
    }
}

pub fn has_errors(diagnostics: &[Diagnostic]) -> bool {
    diagnostics.iter().any(Diagnostic::is_error)
}
