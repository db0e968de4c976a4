//! Colour, and users' text made harmless for a terminal or a CI log.

use std::borrow::Cow;

use anstyle::{AnsiColor, Style};

use crate::model::Status;
use crate::results::verdict::TestResult;

/// Whether long lists are cut short.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verbosity {
    Normal,
    Verbose,
}

impl Verbosity {
    /// How many items to show of a list that is normally cut at `normal`.
    pub fn limit(self, normal: usize) -> usize {
        match self {
            Self::Normal => normal,
            Self::Verbose => usize::MAX,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tone {
    Good,
    Warn,
    Bad,
    Quiet,
    Strong,
}

impl Tone {
    fn style(self) -> Style {
        match self {
            Self::Good => AnsiColor::Green.on_default(),
            Self::Warn => AnsiColor::Yellow.on_default(),
            Self::Bad => AnsiColor::Red.on_default().bold(),
            Self::Quiet => Style::new().dimmed(),
            Self::Strong => Style::new().bold(),
        }
    }
}

impl From<Status> for Tone {
    fn from(status: Status) -> Self {
        match status {
            Status::Tested | Status::Manual => Self::Good,
            Status::Gap => Self::Warn,
            Status::Suspect | Status::Missing => Self::Bad,
            Status::NotApplicable => Self::Quiet,
        }
    }
}

impl From<TestResult> for Tone {
    fn from(result: TestResult) -> Self {
        match result {
            TestResult::Passed => Self::Good,
            TestResult::NotRun | TestResult::Skipped | TestResult::Suspect => Self::Warn,
            TestResult::Failed | TestResult::Partial => Self::Bad,
        }
    }
}

/// The width of the longest name of a status or a result.
pub const LABEL_WIDTH: usize = 7;

/// Applies colour, if the stream that is written to takes it.
#[derive(Clone, Copy, Debug)]
pub struct Paint {
    pub colour: bool,
}

impl Paint {
    pub const PLAIN: Self = Self { colour: false };

    /// `text`, cleaned, and in colour if that is on.
    pub fn tone(self, tone: Tone, text: &str) -> String {
        if !self.colour || text.is_empty() {
            return clean(text).into_owned();
        }
        let style = tone.style();
        format!("{style}{}{style:#}", clean(text))
    }

    /// The name of a status or a result, padded so that what follows it lines up.
    pub fn label(self, tone: Tone, name: &str) -> String {
        self.tone(tone, &format!("{name:LABEL_WIDTH$}"))
    }
}

/// `text` on one line, with no escape sequence, nothing that reorders its characters, and no
/// command for a CI runner.
pub fn clean(text: &str) -> Cow<'_, str> {
    if !text.contains(|c| c == '#' || is_unsafe(c)) && !is_workflow_command(text) {
        return text.into();
    }
    let mut line: String = text.chars().map(printable).collect();
    if is_workflow_command(&line) {
        line = line.replacen("::", ": :", 1);
    }
    // GitHub Actions and Azure Pipelines obey these anywhere in a line.
    let line = line.replace("##[", "## [").replace("##vso[", "## vso[");
    line.into()
}

/// GitHub Actions obeys a line such as `::error::text`.
fn is_workflow_command(line: &str) -> bool {
    line.trim_start().starts_with("::")
}

/// Control characters, and those that change the direction of the text.
fn is_unsafe(character: char) -> bool {
    character.is_control() || matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

fn printable(character: char) -> char {
    match character {
        '\t' | '\n' => ' ',
        _ if is_unsafe(character) => char::REPLACEMENT_CHARACTER,
        _ => character,
    }
}

/// `text` without its colours and other escape sequences.
pub fn without_escapes(text: &str) -> String {
    anstream::adapter::strip_str(text).to_string()
}

/// Many lines, such as a test's output, each indented behind a bar.
pub fn quoted(text: &str) -> String {
    let mut out = String::new();
    for line in without_escapes(text).trim_end().lines() {
        let line = format!("  │ {}", clean(&line.replace('\t', "    ")));
        out.extend([line.trim_end(), "\n"]);
    }
    out
}

#[cfg(test)]
mod tests {
    use super::{Paint, Tone, clean, quoted};

    #[test]
    fn ordinary_text_is_left_alone() {
        assert_eq!(clean("a.rs::tests::é #12"), "a.rs::tests::é #12");
    }

    #[test]
    fn text_stays_on_one_line_and_in_its_order() {
        assert_eq!(clean("a\tb\nc"), "a b c");
        assert_eq!(clean("\x1b[2J\r\u{202e}\u{2066}"), "�[2J���");
    }

    #[test]
    fn commands_for_ci_runners_are_broken_up() {
        assert_eq!(clean("\n::error::a"), " : :error::a");
        assert_eq!(
            clean("a ##[group] ##vso[task]"),
            "a ## [group] ## vso[task]"
        );
    }

    #[test]
    fn colour_surrounds_the_cleaned_text() {
        let paint = Paint { colour: true };
        assert_eq!(paint.tone(Tone::Good, "a\nb"), "\x1b[32ma b\x1b[0m");
        assert_eq!(paint.tone(Tone::Good, ""), "");
        assert_eq!(Paint::PLAIN.label(Tone::Warn, "gap"), "gap    ");
    }

    #[test]
    fn quoted_output_keeps_its_lines_and_loses_its_colours() {
        assert_eq!(
            quoted("\x1b[31mfailed\x1b[0m\n\n\tat a.rs\n\n"),
            "  │ failed\n  │\n  │     at a.rs\n"
        );
    }
}
