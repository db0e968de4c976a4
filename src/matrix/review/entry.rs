//! Holds one requirement against its entry in the lock file, and works out the entry's next state.

use std::ops::Range;

use smallvec::SmallVec;

use super::Accepting;
use super::support::Support;
use crate::catalogue::version_of;
use crate::claims::lock::{Entry, Fingerprint, Wording, Wordings};
use crate::matrix::Matrix;
use crate::model::AxisSet;

/// The nodes of one id.
pub struct Subject<'a> {
    matrix: &'a Matrix,
    pub id: &'a str,
    nodes: SmallVec<[Node; 1]>,
}

struct Node {
    index: usize,
    rev: usize,
    fingerprint: Fingerprint,
    is_supported: bool,
}

/// What the lock says of one node.
enum Standing<'a> {
    /// Its wording is this recorded one.
    Same(&'a Wording),
    /// Any evidence was given for its wording as that is now.
    New,
    /// Its evidence is of this other wording.
    Changed(&'a Wording),
}

#[derive(Default)]
pub struct Outcome {
    /// `None` if the requirement needs none.
    pub entry: Option<Entry>,
    /// The nodes whose wording is not the recorded one, each with that.
    pub changed: Vec<(usize, Fingerprint)>,
}

impl<'a> Subject<'a> {
    pub fn new(matrix: &'a Matrix, rows: Range<usize>) -> Self {
        let id = &matrix.requirements[rows.start].id;
        let mut nodes = SmallVec::new();
        for row in rows {
            let requirement = &matrix.requirements[row];
            let fingerprint = Fingerprint::of(requirement);
            nodes.extend(requirement.revs.iter().map(|rev| {
                let index = matrix.node_at(row, rev);
                let is_supported = matrix
                    .cells_of(index)
                    .iter()
                    .any(|it| matrix.is_supported(it));
                Node {
                    index,
                    rev,
                    fingerprint,
                    is_supported,
                }
            }));
        }
        Self { matrix, id, nodes }
    }

    fn supports_of(&self, node: &Node) -> impl Iterator<Item = Support<'a>> + use<'a> {
        let matrix = self.matrix;
        let cells = matrix.cells_of(node.index).iter();
        cells.flat_map(move |cell| matrix.supports(cell))
    }

    pub fn witnesses(&self) -> impl Iterator<Item = Fingerprint> {
        let supports = self.nodes.iter().flat_map(|node| self.supports_of(node));
        supports.map(Support::witness)
    }

    pub fn has_wording(&self, wording: &Wording) -> bool {
        self.nodes
            .iter()
            .any(|node| node.fingerprint == wording.fingerprint)
    }

    pub fn review(&self, entry: Option<&Entry>, accepting: Option<&Accepting>) -> Outcome {
        let standing = |node| entry.map_or(Standing::New, |entry| self.standing(node, entry));
        let (mut wordings, mut idle, mut changed) = (Wordings::new(), Vec::new(), Vec::new());
        for node in &self.nodes {
            let in_rev = |wording: &Wording| wording.in_revs(AxisSet::only(node.rev), Vec::new());
            let standing = standing(node);
            let was = match standing {
                Standing::Changed(was) => was.fingerprint,
                _ => node.fingerprint,
            };
            if let Some(acceptance) = accepting.and_then(|it| it.of(node.index, was)) {
                wordings.push(Wording {
                    acceptance: Some(Box::new(acceptance)),
                    ..self.present_wording(node)
                });
                continue;
            }
            match standing {
                Standing::New if node.is_supported => wordings.push(self.present_wording(node)),
                Standing::New => {}
                Standing::Same(wording) if node.is_supported => wordings.push(in_rev(wording)),
                Standing::Same(wording) => idle.push(in_rev(wording)),
                Standing::Changed(wording) => {
                    wordings.extend(wording.revs.contains(node.rev).then(|| in_rev(wording)));
                    changed.push((node.index, was));
                }
            }
        }
        // Nothing is forgotten while a change is open, since evidence may be put back.
        if let Some(entry) = entry.filter(|_| !changed.is_empty()) {
            wordings.extend(idle);
            wordings.extend(self.left_behind(entry));
        }
        let entry = (!wordings.is_empty()).then(|| Entry {
            id: self.id.to_owned(),
            wordings: grouped(wordings),
            witness: self.witness(entry.and_then(|entry| entry.witness)),
        });
        Outcome { entry, changed }
    }

    fn standing<'e>(&self, node: &Node, entry: &'e Entry) -> Standing<'e> {
        let Some(recorded) = deciding(entry.wordings_in(node.rev), node.fingerprint) else {
            return self.standing_in_new_revision(node, entry);
        };
        let version = self.version(node);
        if recorded.fingerprint == node.fingerprint {
            let is_as_recorded = version.is_none() || version == recorded.version.as_deref();
            return if is_as_recorded {
                Standing::Same(recorded)
            } else {
                Standing::New
            };
        }
        // Whoever wrote the new version into each reference has read the new text.
        match (version, &recorded.version) {
            (Some(now), Some(before)) if now != before => Standing::New,
            _ => Standing::Changed(recorded),
        }
    }

    fn standing_in_new_revision<'e>(&self, node: &Node, entry: &'e Entry) -> Standing<'e> {
        let wordings = || entry.wordings.iter();
        if let Some(known) = wordings().find(|it| it.fingerprint == node.fingerprint) {
            return Standing::Same(known);
        }
        // A wording that is in doubt in one revision is so in each.
        let mut alike = self
            .nodes
            .iter()
            .filter(|other| other.fingerprint == node.fingerprint);
        if let Some(recorded) = alike.find_map(|other| entry.wordings_in(other.rev).next()) {
            return Standing::Changed(recorded);
        }
        // The revision may be an old one under a new name, as when a draft is released.
        let is_lost = |it: &&Wording| self.has_left_behind(it) && !self.has_wording(it);
        if let Some(lost) = wordings().rfind(is_lost) {
            return Standing::Changed(lost);
        }
        let is_earlier = |it: &&Wording| !it.former_revs.is_empty() || it.revs.rank(node.rev) > 0;
        match wordings().rfind(is_earlier) {
            Some(earlier) if !self.is_named(node) => Standing::Changed(earlier),
            _ => Standing::New,
        }
    }

    /// Whether each of its cells that has evidence has some that names this revision.
    fn is_named(&self, node: &Node) -> bool {
        let matrix = self.matrix;
        let cells = matrix.cells_of(node.index).iter();
        let mut supported = cells.filter(|cell| matrix.is_supported(cell));
        node.is_supported && supported.all(|cell| matrix.supports(cell).any(|it| it.names_rev))
    }

    /// The requirement's version, if all its evidence names that.
    fn version(&self, node: &Node) -> Option<&'a str> {
        let version = version_of(self.matrix.requirement_of(node.index))?;
        (node.is_supported && self.supports_of(node).all(|it| it.is_versioned)).then_some(version)
    }

    fn present_wording(&self, node: &Node) -> Wording {
        Wording {
            fingerprint: node.fingerprint,
            revs: AxisSet::only(node.rev),
            former_revs: Vec::new(),
            version: self.version(node).map(str::to_owned),
            acceptance: None,
        }
    }

    fn revs(&self) -> AxisSet {
        self.nodes.iter().map(|node| node.rev).collect()
    }

    fn has_left_behind(&self, wording: &Wording) -> bool {
        !wording.former_revs.is_empty() || !(wording.revs - self.revs()).is_empty()
    }

    /// The wordings of the revisions that the requirement is no longer in.
    fn left_behind(&self, entry: &Entry) -> Vec<Wording> {
        let wordings = entry.wordings.iter().filter(|it| self.has_left_behind(it));
        let rest = |it: &Wording| it.in_revs(it.revs - self.revs(), it.former_revs.clone());
        wordings.map(rest).collect()
    }

    /// The `old` one stays as long as it can, so that the line seldom changes.
    fn witness(&self, old: Option<Fingerprint>) -> Option<Fingerprint> {
        if old.is_some_and(|old| self.witnesses().any(|witness| witness == old)) {
            return old;
        }
        self.witnesses().min().or(old)
    }
}

/// The one that counts among the `wordings` of a revision. Where a merge has left several, an
/// acceptance replaces what it names. Otherwise any that is not the `present` one stands.
fn deciding<'e>(
    wordings: impl Iterator<Item = &'e Wording> + Clone,
    present: Fingerprint,
) -> Option<&'e Wording> {
    let is_replaced = |wording: &Wording| {
        let mut acceptances = wordings.clone().filter_map(|it| it.acceptance.as_ref());
        wording.fingerprint != present && acceptances.any(|it| it.was == wording.fingerprint)
    };
    wordings.clone().min_by_key(|it| {
        (
            is_replaced(it),
            it.fingerprint == present,
            it.acceptance.is_none(),
            it.fingerprint,
        )
    })
}

/// Joins the wordings that differ only in their revisions, and puts the oldest first.
fn grouped(wordings: Wordings) -> Wordings {
    if wordings.len() == 1 {
        return wordings;
    }
    let mut groups = Wordings::new();
    for mut wording in wordings {
        match groups.iter_mut().find(|group| group.is_like(&wording)) {
            Some(group) => {
                group.revs |= wording.revs;
                group.former_revs.append(&mut wording.former_revs);
            }
            None => groups.push(wording),
        }
    }
    groups.sort_by_key(|group| (group.former_revs.is_empty(), group.revs.iter().next()));
    groups
}
