//! The file in which `extract` remembers which wordings came from the specification.
//!
//! A row that differs from the text has either been edited, or quotes a sentence that has changed
//! since. Only a record of the earlier text can tell which.

use std::collections::BTreeSet;

use sha2::{Digest, Sha256};

use super::FileChange;
use super::draft::{Conflict, Draft};
use crate::config::Project;
use crate::diagnostic::Result;
use crate::files::generated::{self, TEXT_MARK};
use crate::files::{Overwrite, Ownership, may_replace, paths};

const FINGERPRINT_DIGITS: usize = 16;
const EXPLANATION: &str =
    "# Commit this file. `reqmatrix extract` tells its own rows from edited ones by it.";

pub struct Record {
    path: String,
    text: String,
    /// The fingerprint of each wording, with the name of each revision that it was a row of.
    entries: BTreeSet<(String, String)>,
}

impl Record {
    pub fn read(project: &Project, overwrite: Overwrite) -> Result<Self> {
        let path = format!("{}-extract.lock", paths::stem(&project.config_span.path));
        let text = if project.tree.exists(&path) {
            project.tree.read(&path)?.text
        } else {
            String::new()
        };
        let owner = if generated::is_replaceable(&text) {
            Ownership::Reqmatrix
        } else {
            Ownership::User
        };
        may_replace(
            &path,
            owner,
            overwrite,
            "rename it; `extract` keeps its record under that name",
        )?;
        // Lines of any other shape are comments or conflict markers. Both sides of a conflict hold.
        let entries = text.lines().filter_map(parse_entry).collect();
        Ok(Self {
            path,
            text,
            entries,
        })
    }

    /// Whether some row had this `text` from the specification.
    pub fn has_wording(&self, text: &str) -> bool {
        let first = (fingerprint(text), String::new());
        self.entries
            .range(&first..)
            .next()
            .is_some_and(|(known, _)| *known == first.0)
    }

    /// Whether a row had this `text` in the revision `rev`.
    pub fn has_row(&self, text: &str, rev: Option<&str>) -> bool {
        self.entries.contains(&entry(text, rev))
    }

    /// The record after this run, if that is another.
    pub fn updated(
        self,
        project: &Project,
        drafts: &[Draft],
        conflicts: &[Conflict],
    ) -> Option<FileChange> {
        let revs = &project.axes.revs;
        let mut entries = BTreeSet::new();
        for draft in drafts.iter().filter(|draft| draft.is_quote) {
            entries.extend(
                draft
                    .revs
                    .iter()
                    .map(|rev| entry(&draft.quote.text, revs.name(rev))),
            );
        }
        // A conflict stands until a person settles it.
        for conflict in conflicts {
            let of_row = (0..revs.len()).map(|rev| entry(&conflict.row.text, revs.name(rev)));
            entries.extend(of_row.filter(|entry| self.entries.contains(entry)));
        }

        let mut new = format!("{TEXT_MARK}\n{EXPLANATION}\n");
        for (fingerprint, rev) in &entries {
            new += format!("{fingerprint} {rev}").trim_end();
            new.push('\n');
        }
        let is_needed = !entries.is_empty() || !self.text.is_empty();
        (is_needed && new != self.text).then_some(FileChange {
            path: self.path,
            old: self.text,
            new,
        })
    }
}

fn parse_entry(line: &str) -> Option<(String, String)> {
    let (fingerprint, rev) = line.split_at_checked(FINGERPRINT_DIGITS)?;
    let is_fingerprint = fingerprint.bytes().all(|byte| byte.is_ascii_hexdigit());
    is_fingerprint.then(|| (fingerprint.to_owned(), rev.trim().to_owned()))
}

fn entry(text: &str, rev: Option<&str>) -> (String, String) {
    (fingerprint(text), rev.unwrap_or_default().trim().to_owned())
}

fn fingerprint(text: &str) -> String {
    hex::encode(&Sha256::digest(text)[..FINGERPRINT_DIGITS / 2])
}

#[cfg(test)]
mod tests {
    /// Users commit the record, so its fingerprints may never change.
    #[test]
    fn a_fingerprint_is_the_start_of_the_texts_sha256() {
        assert_eq!(super::fingerprint("abc"), "ba7816bf8f01cfea");
    }
}
