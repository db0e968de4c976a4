//! The output of `changes`: what differs between two revisions, and what was carried.

use std::fmt::Write;

use serde::Serialize;
use serde_json::json;

use super::diff::Style;
use super::json::document;
use super::locate::Locator;
use super::terminal::{Paint, Tone, clean};
use crate::actions::changes::{Carrying, Change, Fate, Left, Step};
use crate::diagnostic::{count, quoted_list};
use crate::files::markdown::escape::{code, escaped};
use crate::model::{Level, TestId};
use crate::workspace::Workspace;

pub struct Changes<'a> {
    pub workspace: &'a Workspace,
    pub step: Step,
    pub changes: &'a [Change<'a>],
    pub carrying: Option<&'a Carrying>,
    pub is_written: bool,
}

fn title(fate: Fate) -> &'static str {
    match fate {
        Fate::LevelChanged => "Changed in level",
        Fate::Reworded => "Reworded",
        Fate::RolesChanged => "Changed in roles",
        Fate::Dropped => "Dropped",
        Fate::Added => "Added",
        Fate::Unchanged => "Unchanged",
    }
}

impl Changes<'_> {
    fn revs(&self) -> [&str; 2] {
        let name = |rev| self.workspace.matrix.axes.revs.name(rev);
        [self.step.from, self.step.to].map(|rev| name(rev).unwrap_or_default())
    }

    fn by_fate(&self) -> impl Iterator<Item = &[Change<'_>]> {
        self.changes.chunk_by(|a, b| a.fate == b.fate)
    }

    fn listed(&self) -> impl Iterator<Item = &[Change<'_>]> {
        self.by_fate().filter(|it| it[0].fate != Fate::Unchanged)
    }

    /// "From v1 to v2: 1 reworded, 7 unchanged".
    fn headline(&self) -> String {
        let counted = |it: &[Change]| format!("{} {}", it.len(), title(it[0].fate).to_lowercase());
        let counts = Vec::from_iter(self.by_fate().map(counted)).join(", ");
        let counts = if counts.is_empty() {
            "no requirement is selected"
        } else {
            &counts
        };
        let [from, to] = self.revs();
        format!("From {from} to {to}: {counts}")
    }

    /// "SHOULD → MUST, server".
    fn qualifiers(&self, Change { row, former, .. }: &Change) -> String {
        let roles = &self.workspace.matrix.axes.roles;
        let both = |old: Option<String>, new: String| match old.filter(|old| *old != new) {
            Some(old) => format!("{old} → {new}"),
            None => new,
        };
        let level = both(
            former.map(|it| it.shown_level().into()),
            row.shown_level().into(),
        );
        let roles = both(
            former.map(|it| roles.spell(it.roles)),
            roles.spell(row.roles),
        );
        super::join_non_empty(&[level, roles], ", ")
    }

    fn carried_sentence(&self, carrying: &Carrying) -> String {
        format!(
            "{} the evidence of {} to {}, in {}",
            if self.is_written {
                "Carried"
            } else {
                "Would carry"
            },
            count(carrying.ids.len(), "requirement"),
            self.revs()[1],
            count(carrying.draft.files().count(), "file")
        )
    }

    /// After a carry, only what was left is listed, since that is what the user has to do.
    pub fn text(&self, locator: &Locator, paint: Paint) -> String {
        let mut out = String::new();
        for changes in self.listed().filter(|_| self.carrying.is_none()) {
            let heading = format!("{} ({})", title(changes[0].fate), changes.len());
            let _ = writeln!(out, "{}", paint.tone(Tone::Strong, &heading));
            for change in changes {
                let name = format!("{} ({})", change.row.id, self.qualifiers(change));
                let _ = writeln!(
                    out,
                    "  {}\n    {}",
                    clean(&name),
                    clean(&wording(change, &Style::Plain))
                );
                for test in &change.tests {
                    let _ = writeln!(
                        out,
                        "    {} {}",
                        paint.tone(Tone::Warn, "look at"),
                        clean(test.as_str())
                    );
                }
            }
            out.push('\n');
        }
        if let Some(carrying) = self.carrying {
            if !carrying.left.is_empty() {
                let _ = writeln!(out, "{}", paint.tone(Tone::Warn, "Not carried"));
            }
            for left in &carrying.left {
                let line = format!("{}: {}", locator.cite(&left.span), describe(left));
                let _ = writeln!(out, "  {}", clean(&line));
            }
            let _ = writeln!(out, "{}", clean(&self.carried_sentence(carrying)));
        }
        out + &clean(&self.headline()) + "\n"
    }

    pub fn markdown(&self, locator: &Locator) -> String {
        let style = Style::Markdown(&self.workspace.project.config);
        let mut out = format!("### {}\n", escaped(&self.headline()));
        for changes in self.listed() {
            let _ = write!(
                out,
                "\n#### {} ({})\n\n",
                title(changes[0].fate),
                changes.len()
            );
            for change in changes {
                let (id, qualifiers) = (code(&change.row.id), escaped(&self.qualifiers(change)));
                let _ = writeln!(out, "- {id} ({qualifiers}): {}", wording(change, &style));
                for test in &change.tests {
                    let _ = writeln!(out, "  - look at {}", code(test.as_str()));
                }
            }
        }
        if let Some(carrying) = self.carrying {
            let _ = write!(
                out,
                "\n#### {}\n\n",
                escaped(&self.carried_sentence(carrying))
            );
            for left in &carrying.left {
                let place = code(&locator.cite(&left.span));
                let _ = writeln!(
                    out,
                    "- Not carried at {place}: {}",
                    escaped(&describe(left))
                );
            }
        }
        out
    }

    pub fn json(&self, locator: &Locator) -> String {
        let listed = self.listed().flatten();
        let unchanged = self.changes.iter().filter(|it| it.fate == Fate::Unchanged);
        let left = |it: &Left| {
            let line = locator.line_number(&it.span);
            json!({ "ids": it.ids, "reason": it.reason, "path": it.span.path, "line": line })
        };
        let carry = self.carrying.map(|carrying| {
            json!({
                "ids": carrying.ids,
                "files": Vec::from_iter(carrying.draft.files().map(|it| &it.source.path)),
                "left": Vec::from_iter(carrying.left.iter().map(left)),
                "written": self.is_written,
            })
        });
        let [from, to] = self.revs();
        document(json!({
            "from": from,
            "to": to,
            "changes": Vec::from_iter(listed.map(ChangeView::of)),
            "unchanged": unchanged.count(),
            "carry": carry,
        }))
    }
}

fn wording(Change { row, former, .. }: &Change, style: &Style) -> String {
    match former {
        Some(former) => style.word_diff(&former.wording(), &row.wording()),
        None => style.text(&row.text),
    }
}

fn describe(left: &Left) -> String {
    match left.ids.is_empty() {
        true => left.reason.to_owned(),
        false => format!(
            "{}: {}",
            quoted_list(left.ids.iter().map(String::as_str)),
            left.reason
        ),
    }
}

#[derive(Serialize)]
struct ChangeView<'a> {
    change: Fate,
    id: &'a str,
    before: Option<Wording<'a>>,
    after: Option<Wording<'a>>,
    tests: &'a [&'a TestId],
}

#[derive(Serialize)]
struct Wording<'a> {
    level: Level,
    text: &'a str,
}

impl<'a> ChangeView<'a> {
    fn of(change: &'a Change) -> Self {
        let (before, after) = match change.fate {
            Fate::Dropped => (Some(change.row), None),
            _ => (change.former, Some(change.row)),
        };
        let [before, after] = [before, after].map(|row| {
            row.map(|row| Wording {
                level: row.level,
                text: &row.text,
            })
        });
        Self {
            change: change.fate,
            id: &change.row.id,
            before,
            after,
            tests: &change.tests,
        }
    }
}
