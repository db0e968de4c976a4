//! Diagnostics for a terminal, with repeats of one code folded.

use std::fmt::Write;

use annotate_snippets::{AnnotationKind, Element, Level, Origin, Renderer, Snippet};

use super::locate::{self, Locator, SourceLine};
use super::terminal::{Paint, Tone, Verbosity, clean, quoted};
use crate::diagnostic::{Code, Diagnostic, Severity, Span, shorten};

/// How many diagnostics of one code are shown in full.
const MAX_FULL: usize = 3;
/// More failed tests are shown in full, because each has output of its own.
const MAX_FULL_TEST_FAILURES: usize = 50;
/// How many more get one line each.
const MAX_BRIEF: usize = 10;

const MAX_TITLE_CHARS: usize = 1000;
const MAX_BRIEF_CHARS: usize = 200;
/// A longer line of a file is pointed at, but not printed.
const MAX_SOURCE_LINE_BYTES: usize = 2000;

/// Diagnostics that have the same of these are shown together, or not at all.
fn kind(diagnostic: &Diagnostic) -> (Severity, Code, bool) {
    (
        diagnostic.severity,
        diagnostic.code,
        diagnostic.is_summed_up,
    )
}

/// Errors first, then by code and place, with exact repeats dropped.
pub fn sort(diagnostics: &mut Vec<Diagnostic>) {
    diagnostics.sort_by(|a, b| (kind(a), &a.span, &a.message).cmp(&(kind(b), &b.span, &b.message)));
    diagnostics.dedup();
}

/// The diagnostics of one severity and code, split by how much of each is shown.
struct Group<'a> {
    full: &'a [Diagnostic],
    brief: &'a [Diagnostic],
    hidden: usize,
}

impl<'a> Group<'a> {
    fn new(diagnostics: &'a [Diagnostic], verbosity: Verbosity) -> Self {
        let limit = verbosity.limit(match diagnostics[0].code {
            Code::TestFailed => MAX_FULL_TEST_FAILURES,
            _ => MAX_FULL,
        });
        // Folding a single diagnostic would save no room.
        let folded_count = match diagnostics.len().saturating_sub(limit) {
            1 => 0,
            excess => excess,
        };
        let (full, folded) = diagnostics.split_at(diagnostics.len() - folded_count);
        let (brief, hidden) = folded.split_at(folded.len().min(MAX_BRIEF));
        Self {
            full,
            brief,
            hidden: hidden.len(),
        }
    }

    fn write_folded(&self, out: &mut String, locator: &Locator, paint: Paint) {
        let Some(first) = self.brief.first() else {
            return;
        };
        let folded_count = self.brief.len() + self.hidden;
        let heading = format!("{folded_count} more of `{}`:", first.code.name());
        let _ = writeln!(out, "{}", paint.tone(Tone::Strong, &heading));
        for diagnostic in self.brief {
            let _ = writeln!(out, "  - {}", clean(&in_brief(diagnostic, locator)));
        }
        if self.hidden > 0 {
            let hidden = self.hidden;
            let _ = writeln!(out, "  - and {hidden} more; `--verbose` shows every one");
        }
        out.push('\n');
    }
}

/// Warnings go first, so that the errors are what is left on the screen.
fn groups(sorted: &[Diagnostic], verbosity: Verbosity) -> Vec<Group<'_>> {
    let mut runs: Vec<&[Diagnostic]> = sorted
        .chunk_by(|a, b| kind(a) == kind(b))
        .filter(|run| !run[0].is_summed_up || verbosity == Verbosity::Verbose)
        .collect();
    runs.sort_by_key(|run| run[0].severity == Severity::Error);
    let runs = runs.into_iter();
    runs.map(|run| Group::new(run, verbosity)).collect()
}

/// The files that `text` points into.
pub fn files(sorted: &[Diagnostic], verbosity: Verbosity) -> impl Iterator<Item = &str> {
    let groups = groups(sorted, verbosity).into_iter();
    locate::files_of(groups.flat_map(|group| group.full.iter().chain(group.brief)))
}

pub fn text(
    sorted: &[Diagnostic],
    verbosity: Verbosity,
    locator: &Locator,
    paint: Paint,
) -> String {
    let mut out = String::new();
    for group in groups(sorted, verbosity) {
        for diagnostic in group.full {
            out += &in_full(diagnostic, locator, paint);
        }
        group.write_folded(&mut out, locator, paint);
    }
    out
}

fn in_brief(diagnostic: &Diagnostic, locator: &Locator) -> String {
    let message = shorten(&diagnostic.message, MAX_BRIEF_CHARS);
    match &diagnostic.span {
        Some(span) => format!("{}: {message}", locator.cite(span)),
        None => message,
    }
}

fn in_full(diagnostic: &Diagnostic, locator: &Locator, paint: Paint) -> String {
    let mut elements: Vec<Element> = Vec::new();
    if let Some(span) = &diagnostic.span {
        elements.push(excerpt(span, None, locator));
    }
    for (span, label) in &diagnostic.related {
        elements.push(excerpt(span, Some(label), locator));
    }
    let help_lines: Vec<_> = diagnostic.help.lines().map(clean).collect();
    elements.push(Level::HELP.message(help_lines.join("\n")).into());

    let level = match diagnostic.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
    };
    let title = clean(&shorten(&diagnostic.message, MAX_TITLE_CHARS)).into_owned();
    let title = level.primary_title(title).id(diagnostic.code.name());
    let renderer = if paint.colour {
        Renderer::styled()
    } else {
        Renderer::plain()
    };
    let report = renderer.render(&[title.elements(elements)]);
    let detail = quoted(diagnostic.detail.as_deref().unwrap_or_default());
    format!("{report}\n{detail}\n")
}

/// The first line of `span`, underlined. Only a related span has a `label`.
fn excerpt(span: &Span, label: Option<&str>, locator: &Locator) -> Element<'static> {
    let path = clean(&span.path).into_owned();
    let Some(line) = locator.line(span) else {
        return Origin::path(clean(&locator.cite(span)).into_owned()).into();
    };
    if line.text.len() > MAX_SOURCE_LINE_BYTES {
        let origin = Origin::path(path).line(line.number);
        return origin.char_column(line.position().column).into();
    }
    let text = clean(line.text).into_owned();
    let marked = marked_in_cleaned(&line, &text);
    let annotation = match label {
        Some(label) => AnnotationKind::Context
            .span(marked)
            .label(clean(label).into_owned()),
        None => AnnotationKind::Primary.span(marked),
    };
    Snippet::source(text)
        .path(path)
        .line_start(line.number)
        .annotation(annotation)
        .into()
}

/// Cleaning can change the length of a line, which moves the bytes to underline.
fn marked_in_cleaned(line: &SourceLine, cleaned: &str) -> std::ops::Range<usize> {
    let start = clean(&line.text[..line.marked.start]).len();
    let end = start + clean(&line.text[line.marked.clone()]).len();
    if cleaned.get(start..end).is_some() {
        start..end
    } else {
        0..cleaned.len()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_files_of_diagnostics_that_are_shown_are_needed() {
        let diagnostics: Vec<Diagnostic> = (0..100)
            .map(|number| Diagnostic::error(Code::MissingCell, "", "").in_file(&number.to_string()))
            .collect();
        assert_eq!(files(&diagnostics, Verbosity::Normal).count(), 13);
        assert_eq!(files(&diagnostics, Verbosity::Verbose).count(), 100);
    }
}
