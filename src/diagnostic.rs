//! What went wrong, where, and how to fix it. Plain data: `render` draws it, once, at the edge.

use std::ops::Range;
use std::sync::Arc;

use serde::Serialize;

macro_rules! codes {
    ($($variant:ident = $name:literal,)*) => {
        /// The stable name of a kind of diagnostic. `docs/diagnostics.md` explains each.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Code { $($variant,)* }

        impl Code {
            #[cfg(test)]
            const ALL: &[Code] = &[$(Code::$variant,)*];

            pub fn name(self) -> &'static str {
                match self { $(Code::$variant => $name,)* }
            }
        }
    };
}

codes! {
    Unreadable = "unreadable-file",
    AbsentInput = "absent-input",
    Unwritable = "unwritable-file",
    OutsideRepository = "outside-repository",
    LimitExceeded = "limit-exceeded",
    Syntax = "syntax",
    UnknownKey = "unknown-key",
    InvalidValue = "invalid-value",
    UnmatchedGlob = "unmatched-glob",
    UnknownRevision = "unknown-revision",
    UnknownRole = "unknown-role",
    UnknownId = "unknown-id",
    AmbiguousId = "ambiguous-id",
    UnknownSelector = "unknown-selector",
    EmptyCatalogue = "empty-catalogue",
    NoRequirements = "no-requirements",
    MalformedRow = "malformed-row",
    DuplicateId = "duplicate-id",
    UnreadRequirement = "unread-requirement",
    LostRequirement = "lost-requirement",
    UnknownVerb = "unknown-verb",
    MalformedAnnotation = "malformed-annotation",
    MisplacedAnnotation = "misplaced-annotation",
    NotATest = "not-a-test",
    SkippedTest = "skipped-test",
    UnknownTest = "unknown-test",
    UnscopedCover = "unscoped-cover",
    NoCell = "no-cell",
    ConflictingOverrides = "conflicting-overrides",
    Expression = "expression",
    UnexplainedWaiver = "unexplained-waiver",
    CoverWaived = "cover-waived",
    StaleGapNote = "stale-gap-note",
    MissingCell = "missing-cell",
    Template = "template",
    StaleMatrix = "stale-matrix",
    StaleReport = "stale-report",
    LeftoverOutput = "leftover-output",
    ForeignFile = "foreign-file",
    MalformedRegion = "malformed-region",
    Git = "git",
    EmptySelection = "empty-selection",
    NoRunner = "no-runner",
    RunnerFailed = "runner-failed",
    Interrupted = "interrupted",
    BadResults = "bad-results",
    AmbiguousResult = "ambiguous-result",
    TestFailed = "test-failed",
    TestNotRun = "test-not-run",
    TestSkipped = "test-skipped",
    GapPasses = "gap-passes",
    SetEdited = "set-edited",
    BecameMissing = "became-missing",
    NewMissing = "new-missing",
    NewWaiver = "new-waiver",
    NewGap = "new-gap",
    Removed = "removed",
    LevelChanged = "level-changed",
    Reworded = "reworded",
    NowUnscored = "now-unscored",
    Inherited = "inherited",
    NowTested = "now-tested",
    QuoteNotFound = "quote-not-found",
    QuoteWrongRevision = "quote-wrong-revision",
    UnquotedSentence = "unquoted-sentence",
    EditedRow = "edited-row",
    PartialQuote = "partial-quote",
    UntrackedTodo = "untracked-todo",
    StaleReference = "stale-reference",
    Unmeasured = "unmeasured",
    BelowTier = "below-tier",
}

/// A range of bytes in the text of a file, whose path is given from the project root.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub path: Arc<str>,
    start: u32,
    end: u32,
}

impl Span {
    pub fn new(path: &Arc<str>, range: Range<usize>) -> Self {
        let clamp = |offset: usize| u32::try_from(offset).unwrap_or(u32::MAX);
        Self {
            path: path.clone(),
            start: clamp(range.start),
            end: clamp(range.end),
        }
    }

    pub fn whole_file(path: &str) -> Self {
        Self::new(&path.into(), 0..usize::MAX)
    }

    pub fn is_whole_file(&self) -> bool {
        self.end == u32::MAX
    }

    pub fn range(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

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
    /// The words to underline inside `span`, so that readers need not keep a span for every value.
    pub focus: Option<String>,
    pub related: Vec<(Span, String)>,
    /// Lines to show as they are, such as a diff or a runner's output.
    pub detail: Option<String>,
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
            focus: None,
            related: vec![],
            detail: None,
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

    pub fn focus(self, words: impl Into<String>) -> Self {
        Self {
            focus: Some(words.into()),
            ..self
        }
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

    /// Places the causes that were raised by code that knew the value, but not where it was written.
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

/// The candidate that `word` is most likely a slip for.
pub fn closest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    const LONGEST_COMPARED: usize = 300;
    let word = word.to_lowercase();
    let allowed = (word.len() / 3).max(1);
    candidates
        .into_iter()
        .filter(|candidate| {
            word.len() <= LONGEST_COMPARED && candidate.len().abs_diff(word.len()) <= allowed
        })
        .map(|candidate| {
            (
                strsim::osa_distance(&word, &candidate.to_lowercase()),
                candidate,
            )
        })
        .filter(|(distance, _)| *distance <= allowed)
        .min()
        .map(|(_, candidate)| candidate)
}

/// A fix that names the nearest candidate, or else lists them.
pub fn did_you_mean<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    let candidates: Vec<&str> = candidates.into_iter().collect();
    match closest(word, candidates.iter().copied()) {
        Some(nearest) => format!("did you mean `{nearest}`?"),
        None if candidates.is_empty() => "the project has none".into(),
        None => format!("use one of {}", quoted_list(candidates)),
    }
}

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

#[cfg(test)]
mod tests {
    use super::Code;

    // req:covers diagnostic-documented
    #[test]
    fn the_manual_has_one_entry_for_each_code() {
        let manual =
            std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/docs/diagnostics.md"))
                .unwrap();
        let mut documented: Vec<_> = manual
            .lines()
            .filter_map(|line| line.strip_prefix("| `")?.split('`').next())
            .collect();
        let mut codes: Vec<_> = Code::ALL.iter().map(|code| code.name()).collect();
        documented.sort_unstable();
        codes.sort_unstable();
        assert_eq!(documented, codes);
    }
}
