//! A set of revisions or of roles, as bits.

use std::ops::{BitAnd, BitOr, BitOrAssign, Sub};

/// Some of an axis's values. Bit `n` stands for the value at position `n`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
// The usual alignment of 16 would pad every claim, row and entry of the lock.
#[repr(Rust, packed(8))]
pub struct AxisSet(u128);

impl AxisSet {
    pub fn only(index: usize) -> Self {
        Self(1 << index)
    }

    /// Every position before `end`.
    pub(super) fn below(end: usize) -> Self {
        match 1u128.checked_shl(end as u32) {
            Some(bit) => Self(bit - 1),
            None => Self(u128::MAX),
        }
    }

    pub fn contains(self, index: usize) -> bool {
        (self.0 >> index) & 1 == 1
    }

    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    /// How many members come before `index`.
    pub fn rank(self, index: usize) -> usize {
        (self & Self::below(index)).len()
    }

    /// The positions of the members, lowest first.
    pub fn iter(self) -> impl Iterator<Item = usize> {
        let mut rest = self;
        std::iter::from_fn(move || rest.pop_first())
    }

    fn pop_first(&mut self) -> Option<usize> {
        if self.is_empty() {
            return None;
        }
        let first = self.0.trailing_zeros() as usize;
        // Clears the lowest bit that is set.
        self.0 &= self.0 - 1;
        Some(first)
    }
}

impl BitAnd for AxisSet {
    type Output = Self;
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for AxisSet {
    type Output = Self;
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for AxisSet {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

impl Sub for AxisSet {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

impl FromIterator<usize> for AxisSet {
    fn from_iter<I: IntoIterator<Item = usize>>(indices: I) -> Self {
        indices
            .into_iter()
            .fold(Self::default(), |set, index| set | Self::only(index))
    }
}

#[cfg(test)]
mod tests {
    use super::AxisSet;

    #[test]
    fn the_last_position_is_a_member_like_any_other() {
        let set = AxisSet::from_iter([127, 0, 5]);
        assert_eq!(set.iter().collect::<Vec<_>>(), [0, 5, 127]);
        assert_eq!(set.rank(127), 2);
        assert_eq!(AxisSet::below(128).len(), 128);
    }
}
