//! Holds the requirements against the lock file: which have changed since their evidence was given,
//! and what the file should hold now.

mod entry;
mod support;
mod suspicion;

use std::ops::Range;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Matrix;
use crate::claims::lock::{self, Acceptance, Entry, Fingerprint, Line, Lock, Wording};
use crate::config::Layout;
use crate::model::{Anchor, Cell, natural_order};
use entry::{Outcome, Subject};
pub use suspicion::mark_if_suspect;

pub struct Review {
    /// As it is in the file.
    pub lock: Lock,
    /// An error may have hidden some rows, so no entry is dropped because its id is gone.
    keeps_gone: bool,
    has_outdated_claims: bool,
    update: Update,
}

#[derive(Default)]
struct Update {
    /// For each of the lock's entries, whether it stays as it is.
    is_kept: Vec<bool>,
    /// The entries that are new or different.
    written: Vec<Entry>,
    /// The nodes whose wording is not the recorded one, each with that.
    changed: FxHashMap<usize, Fingerprint>,
}

/// A person's acceptance of the present wording of some nodes.
pub struct Accepting {
    nodes: FxHashSet<usize>,
    by: String,
    date: jiff::civil::Date,
    reason: Option<String>,
}

impl Accepting {
    pub fn new(matrix: &Matrix, cells: &[&Cell], by: String, reason: Option<String>) -> Self {
        Self {
            nodes: cells.iter().map(|cell| matrix.node_of(cell)).collect(),
            by,
            date: crate::model::today(),
            reason,
        }
    }

    fn of(&self, node: usize, was: Fingerprint) -> Option<Acceptance> {
        self.nodes.contains(&node).then(|| Acceptance {
            by: self.by.clone(),
            date: self.date,
            reason: self.reason.clone(),
            was,
        })
    }
}

impl Review {
    pub(super) fn of(matrix: &Matrix, lock: Lock, keeps_gone: bool) -> Self {
        let mut claims = matrix.claims.iter();
        Self {
            update: Update::of(matrix, &lock, keeps_gone, None),
            has_outdated_claims: claims.any(|claim| claim.anchor() == Anchor::Outdated),
            lock,
            keeps_gone,
        }
    }

    pub fn is_lock_up_to_date(&self) -> bool {
        let Update {
            is_kept, written, ..
        } = &self.update;
        self.lock.disorder.is_none() && written.is_empty() && !is_kept.contains(&false)
    }

    /// What the file should hold. The mergeable layout keeps a place for every requirement.
    pub fn lock_text(
        &self,
        matrix: &Matrix,
        accepting: Option<&Accepting>,
        layout: Layout,
    ) -> String {
        let accepted =
            accepting.map(|it| Update::of(matrix, &self.lock, self.keeps_gone, Some(it)));
        let update = accepted.as_ref().unwrap_or(&self.update);
        let entries = self.lock.entries.iter().zip(&update.is_kept);
        let kept = entries.filter_map(|(entry, is_kept)| is_kept.then_some(entry));
        let mut lines: Vec<Line> = kept.chain(&update.written).map(Line::Entry).collect();
        if layout == Layout::Mergeable {
            lines.extend(matrix.requirements.iter().map(|row| Line::Vacant(&row.id)));
        }
        // The sort is stable, so an entry stays in front of its vacant place.
        lines.sort_by(|a, b| natural_order(a.id(), b.id()));
        lines.dedup_by(|later, first| later.id() == first.id());
        lock::text_of(&lines, &matrix.axes.revs)
    }
}

impl Update {
    fn of(matrix: &Matrix, lock: &Lock, keeps_gone: bool, accepting: Option<&Accepting>) -> Self {
        let ids = rows_with_entries(matrix, lock);
        let mut is_gone = vec![true; lock.entries.len()];
        for position in ids.iter().filter_map(|(_, position)| *position) {
            is_gone[position] = false;
        }
        let gone = Gone::new(lock, &is_gone);
        let review = |(rows, position): &(Range<usize>, Option<usize>)| {
            // Nothing is known of the wording of an id that is defined twice.
            if matrix.requirements[rows.clone()]
                .iter()
                .any(|row| row.has_slip)
            {
                return None;
            }
            let subject = Subject::new(matrix, rows.clone());
            let own = position.map(|position| &lock.entries[position]);
            let mut outcome =
                subject.review(own.or_else(|| gone.former_entry(&subject)), accepting);
            let is_kept = outcome.entry.as_ref() == own;
            outcome.entry.take_if(|_| is_kept);
            (!is_kept || !outcome.changed.is_empty()).then_some((*position, is_kept, outcome))
        };
        let outcomes: Vec<(Option<usize>, bool, Outcome)> =
            ids.par_iter().filter_map(review).collect();

        let mut update = Self {
            is_kept: is_gone
                .iter()
                .map(|is_gone| !is_gone || keeps_gone)
                .collect(),
            ..Self::default()
        };
        for (position, is_kept, outcome) in outcomes {
            if let Some(position) = position {
                update.is_kept[position] = is_kept;
            }
            update.written.extend(outcome.entry);
            update.changed.extend(outcome.changed);
        }
        update
    }
}

/// The rows of each id, with the position of its entry. Both are sorted, so one pass pairs them.
fn rows_with_entries(matrix: &Matrix, lock: &Lock) -> Vec<(Range<usize>, Option<usize>)> {
    let mut entries = lock.entries.iter().enumerate().peekable();
    let (mut ids, mut start) = (Vec::new(), 0);
    for rows in matrix.requirements.chunk_by(|a, b| a.id == b.id) {
        let id = &rows[0].id;
        while entries
            .next_if(|(_, entry)| natural_order(&entry.id, id).is_lt())
            .is_some()
        {}
        let own = entries.next_if(|(_, entry)| entry.id == *id);
        ids.push((start..start + rows.len(), own.map(|(position, _)| position)));
        start += rows.len();
    }
    ids
}

/// The entries whose ids the catalogue no longer has, by their witnesses.
struct Gone<'a>(FxHashMap<Fingerprint, Vec<&'a Entry>>);

impl<'a> Gone<'a> {
    fn new(lock: &'a Lock, is_gone: &[bool]) -> Self {
        let mut by_witness = FxHashMap::<_, Vec<_>>::default();
        for (entry, _) in lock
            .entries
            .iter()
            .zip(is_gone)
            .filter(|(_, is_gone)| **is_gone)
        {
            if let Some(witness) = entry.witness {
                by_witness.entry(witness).or_default().push(entry);
            }
        }
        Self(by_witness)
    }

    /// The entry that `subject` had under another id, going by the evidence that the two share.
    fn former_entry(&self, subject: &Subject) -> Option<&'a Entry> {
        if self.0.is_empty() {
            return None;
        }
        let sharing = subject
            .witnesses()
            .filter_map(|witness| self.0.get(&witness));
        let is_reworded = |entry: &&Entry| !entry.wordings.iter().any(|it| subject.has_wording(it));
        sharing.flatten().copied().min_by_key(is_reworded)
    }
}

impl Matrix {
    /// The wording that the evidence of `cell` was given for, if that is not its present one.
    pub fn former_wording(&self, cell: &Cell) -> Option<Fingerprint> {
        let changed = &self.review.as_ref()?.update.changed;
        changed
            .get(&self.node_of(cell))
            .copied()
            .filter(|_| self.is_supported(cell))
    }

    /// That of the present wording of `cell`, if somebody had to accept it.
    pub fn acceptance(&self, cell: &Cell) -> Option<&Acceptance> {
        let wording = self.recorded_wording(cell)?;
        let acceptance = wording.acceptance.as_deref()?;
        (wording.fingerprint == Fingerprint::of(self.requirement(cell))).then_some(acceptance)
    }

    /// What the lock file has for `cell`.
    pub fn recorded_wording(&self, cell: &Cell) -> Option<&Wording> {
        let entry = self
            .review
            .as_ref()?
            .lock
            .entry(&self.requirement(cell).id)?;
        entry.wordings_in(cell.rev).next()
    }
}
