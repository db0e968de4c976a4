//! A branch's changes in words. One wording serves the terminal, the comment and the annotations.

use std::fmt::Write;

use serde::Serialize;

use super::findings::{Section, comment, figures, totals_table};
use super::hunks::hunks;
use super::json::{self, DiagnosticView};
use super::locate::Locator;
use super::terminal::{Paint, Tone, clean};
use crate::actions::diff::{Change, ChangeClass, ChangeDetail, ChangeKind, Diff};
use crate::config::Config;
use crate::diagnostic::{Diagnostic, Severity, count, shorten};
use crate::files::markdown::escape::{code, escaped, href, link};
use crate::model::{Level, TestId, Totals};

const CLASSES: [(ChangeClass, &str, Tone); 3] = [
    (ChangeClass::Regression, "Regressions", Tone::Bad),
    (ChangeClass::Review, "For review", Tone::Warn),
    (ChangeClass::Progress, "Progress", Tone::Good),
];

/// How one medium writes the parts of a change.
enum Style<'a> {
    Plain,
    Markdown(&'a Config),
}

impl Style<'_> {
    fn text(&self, text: &str) -> String {
        if let Self::Markdown(_) = self {
            escaped(&shorten(text, 400))
        } else {
            text.to_owned()
        }
    }

    fn code(&self, text: &str) -> String {
        if let Self::Markdown(_) = self {
            code(&shorten(text, 200))
        } else {
            format!("`{text}`")
        }
    }

    fn issue(&self, issue: &str) -> String {
        let Self::Markdown(config) = self else {
            return issue.to_owned();
        };
        let mut out = String::new();
        link(
            &mut out,
            &shorten(issue, 200),
            config
                .issue_link(issue)
                .and_then(|url| href("", &url))
                .filter(|url| url.len() < 500)
                .as_deref(),
        );
        out
    }

    fn word_diff(&self, before: &str, after: &str) -> String {
        const CONTEXT: usize = 8;
        const MOST_WORDS: usize = 2000;
        let [old, new] = [before, after]
            .map(|text| text.split_whitespace().take(MOST_WORDS).collect::<Vec<_>>());
        let marks = if let Self::Markdown(_) = self {
            ["~~", "~~", "**", "**"]
        } else {
            ["[-", "-]", "{+", "+}"]
        };
        let (mut parts, mut from) = (Vec::new(), 0);
        for (removed, added) in hunks(&old, &new)
            .into_iter()
            .chain([(0..0, new.len()..new.len())])
            .take(20)
        {
            let same = &new[std::mem::replace(&mut from, added.end)..added.start];
            let cut = (same.len() > 3 * CONTEXT)
                .then(|| [&same[..CONTEXT], &["…"], &same[same.len() - CONTEXT..]].concat());
            let runs = [
                (cut.as_deref().unwrap_or(same), &["", ""][..]),
                (&old[removed], &marks[..2]),
                (&new[added], &marks[2..]),
            ];
            for (words, marks) in runs.into_iter().filter(|(words, _)| !words.is_empty()) {
                parts.push([marks[0], &self.text(&words.join(" ")), marks[1]].concat());
            }
        }
        parts.join(" ")
    }

    fn tests(&self, lead: &str, tests: &[TestId]) -> String {
        const MOST_SHOWN: usize = 3;
        // Past the first, long names would bury what happened.
        const MOST_BYTES: usize = 120;
        let fits = |count: &usize| {
            tests[..*count]
                .iter()
                .map(|test| test.as_str().len())
                .sum::<usize>()
                <= MOST_BYTES
        };
        let count = (2..=tests.len().min(MOST_SHOWN)).rfind(fits).unwrap_or(1);
        let shown: Vec<String> = tests
            .iter()
            .take(count)
            .map(|test| self.code(test.as_str()))
            .collect();
        match tests.len().checked_sub(count) {
            None => String::new(),
            Some(0) => format!("; {lead} {}", shown.join(", ")),
            Some(more) => format!("; {lead} {} and {more} more", shown.join(", ")),
        }
    }

    fn sentence(&self, change: &Change) -> String {
        let ChangeDetail {
            before,
            after,
            reason,
            issue,
        } = &change.what;
        let (then, now) = (
            before.as_deref().unwrap_or_default(),
            after.as_deref().unwrap_or_default(),
        );
        let was = before
            .as_ref()
            .map_or(String::new(), |status| format!(" (was {status})"));
        let why = reason
            .as_ref()
            .map_or(String::new(), |reason| format!(": {}", self.text(reason)));
        let tests = |lead: &str| self.tests(lead, &change.tests);
        let what = match change.kind {
            ChangeKind::SetEdited => format!("is a frozen set, and was edited{why}"),
            ChangeKind::BecameMissing => format!("is now missing{was}{}", tests("lost")),
            ChangeKind::NewMissing => "is new, and missing".into(),
            ChangeKind::NewWaiver => format!(
                "is now n/a{was}{}{}",
                if why.is_empty() {
                    ", with no reason given"
                } else {
                    &why
                },
                tests("had")
            ),
            ChangeKind::NewGap => format!(
                "is now a gap{}{was}{why}",
                issue
                    .as_ref()
                    .map_or(String::new(), |it| format!(", {}", self.issue(it)))
            ),
            ChangeKind::Removed => format!("was removed{}", tests("had")),
            ChangeKind::LevelChanged => {
                format!("went from {then} to {now}{}", tests("look again at"))
            }
            ChangeKind::Reworded => format!(
                "was reworded: {}{}",
                self.word_diff(then, now),
                tests("look again at")
            ),
            ChangeKind::NowUnscored => format!("is not scored{why}"),
            ChangeKind::Inherited if change.tests.is_empty() => {
                format!("inherits a waiver in a new revision{why}")
            }
            ChangeKind::Inherited => format!(
                "inherits a cover in a new revision{}",
                tests("look again at")
            ),
            ChangeKind::NowTested => format!("is now tested{was}{}", tests("by")),
        };
        let level = Some(change.level.name()).filter(|_| change.level != Level::Other);
        let about: Vec<&str> = level
            .into_iter()
            .chain(Some(&*change.scope).filter(|scope| !scope.is_empty()))
            .collect();
        let about = if about.is_empty() {
            String::new()
        } else {
            format!(" ({})", self.text(&about.join(", ")))
        };
        format!("{}{about} {what}", self.code(&change.id))
    }
}

fn of_class(diff: &Diff, class: ChangeClass) -> impl Iterator<Item = &Change> {
    diff.changes
        .iter()
        .filter(move |change| change.class == class)
}

/// Regressions as errors, and what needs a look as warnings.
pub fn findings(diff: &Diff) -> Vec<Diagnostic> {
    let finding = |change: &Change| {
        let help = change
            .help
            .as_deref()
            .unwrap_or("confirm that this is meant");
        let finding = Diagnostic::error(change.kind.code(), Style::Plain.sentence(change), help)
            .with_severity(change.severity()?);
        Some(Diagnostic {
            span: change.span.clone(),
            ..finding
        })
    };
    diff.changes.iter().filter_map(finding).collect()
}

pub fn headline(diff: &Diff) -> String {
    let [regressions, review, progress] = CLASSES.map(|(class, ..)| of_class(diff, class).count());
    let errors = diff.diagnostics.iter().filter(|it| it.is_error()).count();
    let errors = if errors > 0 {
        format!("{}, ", count(errors, "error"))
    } else {
        String::new()
    };
    match diff.changes.is_empty() {
        true if !diff.base_has_catalogue => {
            format!("{errors}the base has no catalogue, so there is nothing to compare")
        }
        true => format!("{errors}no change to conformance"),
        false => format!(
            "{errors}{}, {review} for review, {progress} newly tested",
            count(regressions, "regression")
        ),
    }
}

fn movements(diff: &Diff) -> [String; 5] {
    let (before, after) = (figures(diff.before), figures(diff.after));
    std::array::from_fn(|at| {
        if before[at] == after[at] {
            after[at].to_string()
        } else {
            format!("{} ({:+})", after[at], after[at] as i64 - before[at] as i64)
        }
    })
}

pub fn text(diff: &Diff, locator: &mut Locator, paint: Paint) -> String {
    let mut out = String::new();
    for (class, title, tone) in CLASSES
        .into_iter()
        .filter(|(class, ..)| of_class(diff, *class).next().is_some())
    {
        let _ = writeln!(out, "{}", paint.tone(tone, title));
        for change in of_class(diff, class) {
            let span = change
                .span
                .as_ref()
                .map_or(String::new(), |span| locator.cite(span, None) + " ");
            let _ = writeln!(
                out,
                "  {} {}",
                clean(&Style::Plain.sentence(change)),
                paint.tone(
                    Tone::Quiet,
                    &format!("{span}[{}]", change.kind.code().name())
                )
            );
        }
        out.push('\n');
    }
    let [applies, tested, gap, missing, na] = movements(diff);
    out + &format!(
        "Cells: applies {applies}, tested {tested}, gap {gap}, missing {missing}, n/a {na}\n{}\n",
        paint.tone(
            Tone::Strong,
            &format!("Against the base: {}", headline(diff))
        )
    )
}

pub fn markdown(diff: &Diff, is_well: bool, config: &Config, locator: &mut Locator) -> String {
    let style = Style::Markdown(config);
    let [regressions, review, progress] = CLASSES.map(|(class, title, _)| {
        Section::new(title, of_class(diff, class), |change| {
            style.sentence(change)
        })
    });
    let errors = Section::of_diagnostics("Errors", Severity::Error, &diff.diagnostics, locator);
    let warnings = Section::of_diagnostics(
        "New warnings",
        Severity::Warning,
        &diff.diagnostics,
        locator,
    );
    let mark = match (is_well, of_class(diff, ChangeClass::Review).next()) {
        (false, _) => "❌",
        (true, Some(_)) => "⚠️",
        (true, None) => "✅",
    };
    let totals = totals_table(&[
        ("Base", figures(diff.before).map(|it| it.to_string())),
        ("This branch", movements(diff)),
    ]);
    comment(
        &format!("{mark} reqmatrix: {}", headline(diff)),
        &[regressions, errors, review, warnings, progress],
        &totals,
    )
}

#[derive(Serialize)]
struct Document<'a> {
    ok: bool,
    base: &'a str,
    before: Totals,
    after: Totals,
    changes: Vec<ChangeView<'a>>,
    diagnostics: Vec<DiagnosticView<'a>>,
}

#[derive(Serialize)]
struct ChangeView<'a> {
    code: &'static str,
    class: ChangeClass,
    id: &'a str,
    level: Level,
    cells: Vec<CellName<'a>>,
    #[serde(flatten)]
    what: &'a ChangeDetail,
    tests: &'a [TestId],
    message: String,
    path: Option<&'a str>,
    line: Option<usize>,
}

#[derive(Serialize)]
struct CellName<'a> {
    rev: Option<&'a str>,
    role: Option<&'a str>,
}

pub fn json<'a>(diff: &'a Diff, ok: bool, base: &str, locator: &mut Locator) -> String {
    let view = |change: &'a Change| ChangeView {
        code: change.kind.code().name(),
        class: change.class,
        id: &change.id,
        level: change.level,
        cells: change
            .cells
            .iter()
            .map(|(rev, role)| CellName {
                rev: rev.as_deref(),
                role: role.as_deref(),
            })
            .collect(),
        what: &change.what,
        tests: &change.tests,
        message: Style::Plain.sentence(change),
        path: change.span.as_ref().map(|span| &*span.path),
        line: change
            .span
            .as_ref()
            .and_then(|span| Some(locator.spot(span, None)?.line)),
    };
    let changes = diff.changes.iter().map(view).collect();
    json::document(Document {
        ok,
        base,
        before: diff.before,
        after: diff.after,
        changes,
        diagnostics: json::diagnostics(&diff.diagnostics, locator),
    })
}
