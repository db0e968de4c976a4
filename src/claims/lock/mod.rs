//! The lock file, which has the wording that each requirement had when its evidence was given.
//! `matrix::review` says what follows from it.

mod file;
mod fingerprint;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

pub use file::{Line, path_beside, path_of, text_of};
pub use fingerprint::Fingerprint;

use crate::diagnostic::Span;
use crate::model::{AxisSet, natural_order};

#[derive(Clone, Debug, Default)]
pub struct Lock {
    /// One for each id, sorted as the matrix is.
    pub entries: Vec<Entry>,
    /// The first sign that the file is not as `generate` left it, such as a conflict marker.
    pub disorder: Option<Span>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub id: String,
    pub wordings: Wordings,
    /// The hash of one piece of the evidence, by which the requirement is known under a new id.
    pub witness: Option<Fingerprint>,
}

/// Nearly every requirement has just one.
pub type Wordings = SmallVec<[Wording; 1]>;

/// What a requirement said in some revisions.
#[derive(Clone, Debug, PartialEq)]
pub struct Wording {
    pub fingerprint: Fingerprint,
    pub revs: AxisSet,
    /// Revisions that the config no longer lists. The one unnamed revision is the empty name.
    pub former_revs: Vec<String>,
    /// The version that another tool's references named.
    pub version: Option<String>,
    pub acceptance: Option<Box<Acceptance>>,
}

/// A person's word that the evidence holds for a new wording.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Acceptance {
    pub by: String,
    pub date: jiff::civil::Date,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// The wording that it replaced.
    pub was: Fingerprint,
}

impl Lock {
    pub fn entry(&self, id: &str) -> Option<&Entry> {
        let position = (self.entries).binary_search_by(|entry| natural_order(&entry.id, id));
        Some(&self.entries[position.ok()?])
    }

    /// Moves the entry of `old`, if it has one, in place of any that `new` has.
    pub fn rename(&mut self, old: &str, new: &str) {
        let Some(entry) = self.entry(old) else {
            return;
        };
        let moved = Entry {
            id: new.to_owned(),
            ..entry.clone()
        };
        self.entries.retain(|it| it.id != old && it.id != new);
        let position = (self.entries).partition_point(|it| natural_order(&it.id, new).is_lt());
        self.entries.insert(position, moved);
    }

    /// For a text that has changed in spelling alone. Nothing is accepted by this.
    pub fn replace_fingerprint(&mut self, id: &str, old: Fingerprint, new: Fingerprint) {
        let entries = self.entries.iter_mut().filter(|entry| entry.id == id);
        let wordings = entries.flat_map(|entry| &mut entry.wordings);
        for wording in wordings.filter(|wording| wording.fingerprint == old) {
            wording.fingerprint = new;
        }
    }
}

impl Entry {
    /// Each wording that `rev` has. There is one at most, unless a merge has left several.
    pub fn wordings_in(&self, rev: usize) -> impl Iterator<Item = &Wording> + Clone {
        self.wordings.iter().filter(move |it| it.revs.contains(rev))
    }
}

impl Wording {
    pub fn in_revs(&self, revs: AxisSet, former_revs: Vec<String>) -> Self {
        Self {
            fingerprint: self.fingerprint,
            revs,
            former_revs,
            version: self.version.clone(),
            acceptance: self.acceptance.clone(),
        }
    }

    /// Whether the two differ only in their revisions.
    pub fn is_like(&self, other: &Self) -> bool {
        (self.fingerprint, &self.version, &self.acceptance)
            == (other.fingerprint, &other.version, &other.acceptance)
    }
}

impl Acceptance {
    /// "by QA on 2027-01-02: the test waits longer now".
    pub fn describe(&self) -> String {
        let reason = self.reason.as_ref().map(|reason| format!(": {reason}"));
        format!(
            "by {} on {}{}",
            self.by,
            self.date,
            reason.unwrap_or_default()
        )
    }
}
