//! One change as a sentence. The terminal, the comment and the annotations share the wording.

use crate::actions::diff::{Change, ChangeKind};
use crate::config::Config;
use crate::diagnostic::shorten;
use crate::model::{Level, TestId};
use crate::render::forge::comment::{MAX_NAME_CHARS, short_code, short_text};
use crate::render::hunks::{Hunk, hunks};
use crate::render::join_non_empty;
use crate::render::links::{url_href, write_link};

/// How the parts of a sentence are written.
pub enum Style<'a> {
    Plain,
    /// The config says where issues are.
    Markdown(&'a Config),
}

impl Style<'_> {
    /// "`ping` (MUST, v2 as server) is now missing (was tested); lost `a.rs::answers`".
    pub fn sentence(&self, change: &Change) -> String {
        let level = match change.level {
            Level::Other => "",
            level => level.name(),
        };
        let qualifiers = join_non_empty(&[level, &change.scope], ", ");
        let (id, predicate) = (self.code(&change.id), self.predicate(change));
        if qualifiers.is_empty() {
            format!("{id} {predicate}")
        } else {
            format!("{id} ({}) {predicate}", self.text(&qualifiers))
        }
    }

    fn predicate(&self, change: &Change) -> String {
        let detail = &change.detail;
        let before = detail.before.as_deref().unwrap_or_default();
        let after = detail.after.as_deref().unwrap_or_default();
        let was = optional(&detail.before, |status| format!(" (was {status})"));
        let reason = optional(&detail.reason, |reason| format!(": {}", self.text(reason)));
        let issue = optional(&detail.issue, |issue| format!(", {}", self.issue(issue)));
        let tests = |lead: &str| self.tests(lead, &change.tests);
        match change.kind {
            ChangeKind::SetEdited => format!("is a frozen set, and was edited{reason}"),
            ChangeKind::BecameMissing => format!("is now missing{was}{reason}{}", tests("lost")),
            ChangeKind::BecameSuspect => {
                format!("is now suspect{was}{reason}{}", tests("look again at"))
            }
            ChangeKind::LockEdited => self.text(detail.reason.as_deref().unwrap_or_default()),
            ChangeKind::Accepted => format!(
                "was accepted in its new wording {}{}",
                self.text(after),
                tests("with")
            ),
            ChangeKind::ManualRecord => match (&detail.before, &detail.after) {
                (_, None) => format!("has lost its record: {}", self.text(before)),
                (None, _) => format!("has a new record: {}", self.text(after)),
                _ => format!(
                    "has another record: {} (was {})",
                    self.text(after),
                    self.text(before)
                ),
            },
            ChangeKind::NowManual => format!("is now manual{was}{reason}{}", tests("had")),
            ChangeKind::ParentsChanged => {
                let [before, after] =
                    [before, after].map(|ids| if ids.is_empty() { "none" } else { ids });
                format!(
                    "has other parents: {} (was {})",
                    self.text(after),
                    self.text(before)
                )
            }
            ChangeKind::NewMissing => format!("is new, and missing{reason}"),
            ChangeKind::NewWaiver if reason.is_empty() => {
                format!("is now n/a{was}, with no reason given{}", tests("had"))
            }
            ChangeKind::NewWaiver => format!("is now n/a{was}{reason}{}", tests("had")),
            ChangeKind::NewGap => format!("is now a gap{issue}{was}{reason}"),
            ChangeKind::Removed => format!("was removed{}", tests("had")),
            ChangeKind::Dropped => format!("is not in the next revision{}", tests("has")),
            ChangeKind::Renamed => format!("was renamed from {}", self.code(before)),
            ChangeKind::CoverLost => format!("has fewer tests{}", tests("lost")),
            ChangeKind::TestEdited => format!("rests on edited tests{}", tests("look again at")),
            ChangeKind::GapGainedTest => format!("is still a gap{}", tests("gained")),
            ChangeKind::LabelChanged => {
                let key = self.code(detail.label.as_deref().unwrap_or_default());
                match (&detail.before, &detail.after) {
                    (_, None) => format!("has lost its {key}, which was {}", self.text(before)),
                    (None, _) => format!("has gained a {key}: {}", self.text(after)),
                    _ => format!("has another {key}: {}", self.word_diff(before, after)),
                }
            }
            ChangeKind::LevelChanged => {
                format!("went from {before} to {after}{}", tests("look again at"))
            }
            ChangeKind::Reworded => {
                let words = self.word_diff(before, after);
                format!("was reworded: {words}{}", tests("look again at"))
            }
            ChangeKind::NowUnscored => format!("is not scored{reason}"),
            ChangeKind::Inherited if change.tests.is_empty() => {
                format!("inherits a waiver in a new revision{reason}")
            }
            ChangeKind::Inherited => {
                let tests = tests("look again at");
                format!("inherits a cover in a new revision{tests}")
            }
            ChangeKind::NowTested => format!("is now tested{was}{reason}{}", tests("by")),
        }
    }

    pub fn text(&self, text: &str) -> String {
        match self {
            Self::Plain => text.to_owned(),
            Self::Markdown(_) => short_text(text),
        }
    }

    fn code(&self, name: &str) -> String {
        match self {
            Self::Plain => format!("`{name}`"),
            Self::Markdown(_) => short_code(name),
        }
    }

    fn issue(&self, issue: &str) -> String {
        /// A link cannot be cut short to fit in a comment, so a longer one is left out.
        const MAX_HREF_BYTES: usize = 500;
        let Self::Markdown(config) = self else {
            return issue.to_owned();
        };
        let href = config
            .issue_link(issue)
            .and_then(|url| url_href(&url))
            .filter(|href| href.len() < MAX_HREF_BYTES);
        let mut out = String::new();
        write_link(&mut out, &shorten(issue, MAX_NAME_CHARS), href.as_deref());
        out
    }

    /// "; lost `a`, `b` and 3 more", or nothing if there are no tests.
    fn tests(&self, lead: &str, tests: &[TestId]) -> String {
        if tests.is_empty() {
            return String::new();
        }
        let (shown, hidden) = tests.split_at(shown_test_count(tests));
        let names: Vec<String> = shown.iter().map(|test| self.code(test.as_str())).collect();
        let names = names.join(", ");
        match hidden.len() {
            0 => format!("; {lead} {names}"),
            more => format!("; {lead} {names} and {more} more"),
        }
    }

    /// The new text, with the words that were removed and added marked in it.
    pub fn word_diff(&self, before: &str, after: &str) -> String {
        const MAX_WORDS: usize = 2000;
        const MAX_HUNKS: usize = 20;
        let old: Vec<&str> = before.split_whitespace().take(MAX_WORDS).collect();
        let new: Vec<&str> = after.split_whitespace().take(MAX_WORDS).collect();
        let hunks = hunks(&old, &new);
        let is_complete = hunks.len() < MAX_HUNKS;

        let mut parts = Vec::new();
        let mut next_word = 0;
        for Hunk { removed, added } in hunks.into_iter().take(MAX_HUNKS) {
            parts.push(self.unchanged(&new[next_word..added.start]));
            next_word = added.end;
            if !removed.is_empty() {
                parts.push(self.removed(&old[removed]));
            }
            if !added.is_empty() {
                parts.push(self.added(&new[added]));
            }
        }
        if is_complete {
            parts.push(self.unchanged(&new[next_word..]));
        }
        join_non_empty(&parts, " ")
    }

    /// A long run of unchanged words is shown by its two ends.
    fn unchanged(&self, words: &[&str]) -> String {
        const CONTEXT_WORDS: usize = 8;
        if words.len() <= 3 * CONTEXT_WORDS {
            return self.text(&words.join(" "));
        }
        let start = words[..CONTEXT_WORDS].join(" ");
        let end = words[words.len() - CONTEXT_WORDS..].join(" ");
        self.text(&format!("{start} … {end}"))
    }

    fn removed(&self, words: &[&str]) -> String {
        let text = self.text(&words.join(" "));
        match self {
            Self::Plain => format!("[-{text}-]"),
            Self::Markdown(_) => format!("~~{text}~~"),
        }
    }

    fn added(&self, words: &[&str]) -> String {
        let text = self.text(&words.join(" "));
        match self {
            Self::Plain => format!("{{+{text}+}}"),
            Self::Markdown(_) => format!("**{text}**"),
        }
    }
}

/// The words for a part of a sentence that may be absent.
fn optional(part: &Option<String>, words: impl Fn(&str) -> String) -> String {
    part.as_deref().map(words).unwrap_or_default()
}

/// The first test is always named. More are named only while they are short, because long names
/// would bury what happened.
fn shown_test_count(tests: &[TestId]) -> usize {
    const MAX_TESTS: usize = 3;
    const MAX_BYTES: usize = 120;
    let mut bytes = 0;
    let mut count = 0;
    for test in tests.iter().take(MAX_TESTS) {
        bytes += test.as_str().len();
        if count > 0 && bytes > MAX_BYTES {
            break;
        }
        count += 1;
    }
    count
}
