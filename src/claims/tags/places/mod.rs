//! The places where a tag may stand, and the tests that it is on in each.

pub mod code;
pub mod comments;
pub mod head;
pub mod names;

use std::ops::Range;

use super::ids::IdList;
use crate::claims::binding::{Bound, Unbound};
use crate::frameworks::{self, TestFile};

/// One marker in a file.
pub struct MarkerAt {
    pub range: Range<usize>,
    /// The positions of the rules that have it, and that hold in this file. Never empty.
    pub rules: Vec<usize>,
}

/// Ids that are said to belong to some tests, or to some code.
pub struct Tag<'f> {
    /// The positions of the rules that read it. Never empty.
    pub rules: Vec<usize>,
    /// From the marker, if it has one, to the last id.
    pub span: Range<usize>,
    pub list: IdList,
    pub tests: Result<Bound<'f>, Unbound>,
}

impl Tag<'_> {
    /// Whether it is on the product's own code, where no test was to be expected.
    pub fn is_in_product(&self, file: &TestFile) -> bool {
        (file.outline.items.is_empty() || self.tests.as_ref().is_err_and(Unbound::is_off_tests))
            && !frameworks::has_only_tests(file.path())
    }
}
