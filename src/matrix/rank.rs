//! Which of two overrides on one cell wins.

use crate::model::{Requirement, Target};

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

impl Rank {
    pub fn of(target: &Target, requirement: &Requirement) -> Self {
        let selectors = target
            .selection
            .iter()
            .flat_map(|it| [&it.area, &it.level, &it.label]);
        Self {
            selectors_named: selectors.filter(|list| !list.is_empty()).count(),
            is_exact: target.id_naming(requirement).is_some(),
            axes_named: [target.revs, target.roles].iter().flatten().count(),
        }
    }
}
