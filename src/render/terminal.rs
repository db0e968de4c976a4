//! Colour, and users' text made harmless for a terminal or a CI log.

use std::borrow::Cow;

use anstyle::{AnsiColor, Style};

use crate::model::Status;
use crate::results::verdict::TestResult;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Tone {
    Good,
    Warn,
    Bad,
    Quiet,
    Strong,
}

impl From<Status> for Tone {
    fn from(status: Status) -> Self {
        [Self::Good, Self::Warn, Self::Bad, Self::Quiet][status as usize]
    }
}

impl From<TestResult> for Tone {
    fn from(result: TestResult) -> Self {
        [Self::Bad, Self::Bad, Self::Warn, Self::Warn, Self::Good][result as usize]
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Paint {
    pub colour: bool,
}

impl Paint {
    pub const PLAIN: Self = Self { colour: false };

    /// `text`, cleaned, and in colour if that is on.
    pub fn tone(self, tone: Tone, text: &str) -> String {
        let style = match tone {
            _ if !self.colour || text.is_empty() => Style::new(),
            Tone::Good => AnsiColor::Green.on_default(),
            Tone::Warn => AnsiColor::Yellow.on_default(),
            Tone::Bad => AnsiColor::Red.on_default().bold(),
            Tone::Quiet => Style::new().dimmed(),
            Tone::Strong => Style::new().bold(),
        };
        format!("{style}{}{style:#}", clean(text))
    }
}

/// One line with no escape sequence, no reordering of its characters, and no command for a CI runner.
pub fn clean(text: &str) -> Cow<'_, str> {
    let is_unsafe =
        |c: char| c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    if !text.contains(|c| c == '#' || is_unsafe(c)) && !text.trim_start().starts_with("::") {
        return text.into();
    }
    let shown: String = text
        .chars()
        .map(|c| {
            if c == '\t' || c == '\n' {
                ' '
            } else if is_unsafe(c) {
                '\u{FFFD}'
            } else {
                c
            }
        })
        .collect();
    let shown = if shown.trim_start().starts_with("::") {
        shown.replacen("::", ": :", 1)
    } else {
        shown
    };
    shown
        .replace("##[", "## [")
        .replace("##vso[", "## vso[")
        .into()
}

/// Many lines, such as a test's output, each behind a bar.
pub fn quoted(text: &str, indent: &str) -> String {
    let text = anstream::adapter::strip_str(text).to_string();
    text.trim_end()
        .lines()
        .map(|line| {
            format!("{indent}│ {}", clean(&line.replace('\t', "    ")))
                .trim_end()
                .to_owned()
                + "\n"
        })
        .collect()
}
