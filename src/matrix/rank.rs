//! Which of two overrides on one cell wins.

use crate::model::{Requirement, Target};

/// How closely an override names a cell. The higher rank wins, and the fields count in order.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank {
    /// It names the id itself, and not through a glob.
    is_exact: bool,
    /// How many of `rev` and `role` it gives.
    axes_named: usize,
}

impl Rank {
    pub fn of(target: &Target, requirement: &Requirement) -> Self {
        Self {
            is_exact: target.id_naming(requirement).is_some(),
            axes_named: [target.revs, target.roles].iter().flatten().count(),
        }
    }
}
