//! Which of two overrides on one cell wins.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Matrix;
use crate::model::{Cell, Claim, ClaimKind};

/// How closely an override names a cell. The higher rank wins, and the fields count in order.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank {
    /// It names the id itself, and not through a glob.
    is_exact: bool,
    /// How many of `area`, `level` and `label` it gives.
    selectors_named: usize,
    /// How many of `rev` and `role` it gives.
    axes_named: usize,
}

/// The ids that each override writes out, by the index of its claim. One may list thousands.
pub struct WrittenIds(FxHashMap<u32, FxHashSet<String>>);

impl WrittenIds {
    pub fn of(claims: &[Claim]) -> Self {
        let is_ranked =
            |claim: &Claim| matches!(claim.kind, ClaimKind::Override(_) | ClaimKind::Label(_));
        let ids_of = |claim: &Claim| {
            claim
                .target
                .written_ids()
                .map(|id| id.value.clone())
                .collect()
        };
        let ranked = (0..).zip(claims).filter(|(_, claim)| is_ranked(claim));
        Self(
            ranked
                .map(|(index, claim)| (index, ids_of(claim)))
                .collect(),
        )
    }

    fn has(&self, claim: u32, id: &str) -> bool {
        self.0.get(&claim).is_some_and(|ids| ids.contains(id))
    }
}

impl Matrix {
    /// The rank on `cell` of the override whose claim has this `index`.
    pub(super) fn rank(&self, index: u32, cell: &Cell) -> Rank {
        let target = &self.claim(index).target;
        let selectors = target
            .selection
            .iter()
            .flat_map(|it| [&it.area, &it.level, &it.label]);
        let spellings = self.requirement(cell).spellings();
        Rank {
            selectors_named: selectors.filter(|list| !list.is_empty()).count(),
            is_exact: spellings.iter().any(|id| self.written_ids.has(index, id)),
            axes_named: [target.revs, target.roles].iter().flatten().count(),
        }
    }
}
