//! The old id and the new, and where one stands as a word in some text.

use std::ops::Range;

use super::Progress;
use crate::catalogue::shape::is_coded;
use crate::catalogue::{Catalogue, Doubt, Outcome};
use crate::claims::lock::Lock;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::matrix;
use crate::model::{Requirement, canonical_id, is_hyphen};
use crate::workspace::Workspace;

/// Both are whole ids, with the same `id-prefix`.
pub struct Names {
    pub old: String,
    pub new: String,
    prefix_len: usize,
    /// The catalogue has the new id already, and only the references are left.
    pub is_begun: bool,
}

impl Names {
    pub fn find(
        catalogue: &Catalogue,
        lock: Option<&Lock>,
        old: &str,
        new: &str,
        progress: Progress,
    ) -> Result<Self> {
        let (old, new) = (canonical_id(old.trim()), canonical_id(new.trim()));
        if new.is_empty() || new.contains(|c: char| c.is_control() || "\"*?|\\".contains(c)) {
            let help = "use letters, digits, hyphens and dots";
            let message = format!("`{new}` cannot be an id");
            return Diagnostic::error(Code::InvalidValue, message, help).fail();
        }
        let rows = &catalogue.requirements;
        let (row, is_begun) = match matrix::requirement_named(rows, &old) {
            Ok(row) => (row, false),
            Err(unknown) if unknown.0.iter().any(|it| it.code != Code::UnknownId) => {
                return Err(unknown);
            }
            Err(unknown) => match matrix::requirement_named(rows, &new) {
                Ok(row) if progress == Progress::EditedByHand => (row, true),
                Ok(_) => return only_new_exists(&old, &new).fail(),
                Err(_) => return Err(unknown),
            },
        };
        let prefix = &row.id[..row.prefix_len];
        let mut prefixes = rows.iter().map(|row| &row.id[..row.prefix_len]);
        if !new.starts_with(prefix)
            && prefixes.any(|other| !other.is_empty() && new.starts_with(other))
        {
            let message = format!("`{new}` has another prefix than `{}`", row.id);
            let help = "a prefix comes from the file's path, so move the requirement to change it";
            return Diagnostic::error(Code::InvalidValue, message, help).fail();
        }
        let whole = |id: &str| format!("{prefix}{}", id.strip_prefix(prefix).unwrap_or(id));
        let names = Self {
            old: whole(&old),
            new: whole(&new),
            prefix_len: prefix.len(),
            is_begun,
        };
        names.refuse_clash(catalogue, lock, row)?;
        Ok(names)
    }

    fn refuse_clash(&self, all: &Catalogue, lock: Option<&Lock>, own: &Requirement) -> Result<()> {
        let clash =
            |message: String| Diagnostic::error(Code::DuplicateId, message, "choose another");
        let is_alike = |id: &str| id.eq_ignore_ascii_case(&self.new);
        let mut others = all.requirements.iter().filter(|row| row.id != own.id);
        // With evidence recorded for each id, they are two requirements, of which one was deleted.
        let are_two = lock.is_some_and(|it| it.entry(&self.old).and(it.entry(&self.new)).is_some());
        let is_taken = self.old == self.new || self.is_begun && are_two;
        if let Some(row) = others
            .find(|row| is_alike(&row.id))
            .or(is_taken.then_some(own))
        {
            let message = format!("there is a requirement `{}` already", row.id);
            return clash(message).at(&row.id_span()).fail();
        }
        let mut decisions = all.decisions.iter();
        let struck = decisions
            .find(|it| matches!(it.outcome, Outcome::Ignored(Doubt::STRUCK)) && is_alike(&it.id));
        match struck {
            Some(struck) => {
                let message = format!("`{}` is the id of a row that is struck out", struck.id);
                clash(message).at(&struck.span).fail()
            }
            None => Ok(()),
        }
    }

    pub fn prefix(&self) -> &str {
        &self.old[..self.prefix_len]
    }

    pub fn old_bare(&self) -> &str {
        &self.old[self.prefix_len..]
    }

    pub fn new_bare(&self) -> &str {
        &self.new[self.prefix_len..]
    }

    /// What `id` is after the renaming.
    pub fn of<'a>(&'a self, id: &'a str) -> &'a str {
        if id == self.old { &self.new } else { id }
    }

    pub fn is_old(&self, id: &str) -> bool {
        [&*self.old, self.old_bare()].contains(&&*canonical_id(id))
    }

    /// Whether the old id can mean nothing else in a sentence, as `FR-1` and `REQ001` cannot. `ping`,
    /// `S3` and `sha-256` can.
    pub fn is_unmistakable(&self) -> bool {
        let id = self.old_bare();
        let has_long_number = id.chars().filter(char::is_ascii_digit).count() > 2;
        is_coded(id)
            && id.starts_with(char::is_uppercase)
            && (has_long_number || id.contains(['-', '_', '.']))
    }

    pub fn is_bare_id_shared(&self, workspace: &Workspace) -> bool {
        let mut rows = workspace.matrix.requirements.iter();
        rows.any(|row| row.bare_id() == self.old_bare() && row.id != self.old)
    }

    /// Whether the lock file of the project has the old id.
    pub fn is_in(&self, workspace: &Workspace) -> bool {
        let review = workspace.matrix.review.as_ref();
        review.is_some_and(|review| review.lock.entry(&self.old).is_some())
    }

    /// Where `text` has the old id, with or without its prefix. Each range is of the bare id.
    pub fn mentions<'a>(&'a self, text: &'a str) -> impl Iterator<Item = Mention> + 'a {
        let found = text.match_indices(self.old_bare());
        found.filter_map(move |(start, bare)| {
            let is_whole = text[..start].ends_with(self.prefix());
            let opening = start - if is_whole { self.prefix_len } else { 0 };
            let range = start..start + bare.len();
            let is_word = !goes_on(text[..opening].chars().rev(), "./")
                && !goes_on(text[range.end..].chars(), ".");
            is_word.then_some(Mention { range, is_whole })
        })
    }
}

pub struct Mention {
    pub range: Range<usize>,
    /// It has its prefix, or the id has none.
    pub is_whole: bool,
}

/// Whether a word goes on with the characters `beside` it, as in `FR-12`, `FR-1.2` and `FR-1.md`.
fn goes_on(mut beside: impl Iterator<Item = char>, joiners: &str) -> bool {
    // Chinese and Japanese put no space around an id.
    let is_in_word = |c: char| c.is_alphanumeric() && c < '\u{3000}';
    match beside.next() {
        Some(c) if is_hyphen(c) || c == '_' || joiners.contains(c) => {
            beside.next().is_some_and(is_in_word)
        }
        next => next.is_some_and(is_in_word),
    }
}

fn only_new_exists(old: &str, new: &str) -> Diagnostic {
    let message = format!("there is no requirement `{old}`, and there is a `{new}`");
    let help =
        "if you have changed the id in the catalogue yourself, pass `--finish` to change the rest";
    Diagnostic::error(Code::UnknownId, message, help)
}

pub fn nothing_to_do(names: &Names) -> Diagnostic {
    let message = format!("nothing names `{}`", names.old);
    let help = format!("`{}` is in the catalogue already", names.new);
    Diagnostic::error(Code::UnknownId, message, help)
}

#[cfg(test)]
mod tests {
    use super::Names;

    fn marked(text: &str) -> String {
        let names = Names {
            old: "a/FR-1".into(),
            new: "a/FR-9".into(),
            prefix_len: 2,
            is_begun: false,
        };
        let mut marked = text.to_owned();
        for mention in names.mentions(text) {
            marked.replace_range(
                mention.range,
                if mention.is_whole { "FULL" } else { "BARE" },
            );
        }
        marked
    }

    #[test]
    fn an_id_is_found_only_as_a_word() {
        assert_eq!(
            marked("FR-1, _FR-1_ (a/FR-1). 见FR-1和 FR-1."),
            "BARE, _BARE_ (a/FULL). 见BARE和 BARE."
        );
        let others = "NFR-1 FR-12 FR-1.2 FR-1-b FR-1.md b/FR-1 ba/FR-1 test_FR-1 X-FR-1";
        assert_eq!(marked(others), others);
    }
}
