//! Compares the catalogue with the specification's text: each row should quote a sentence, and
//! each normative sentence should have a row.

mod alignment;
mod check;
mod matcher;

pub use check::check;
pub use matcher::{Matcher, one_to_one};

use crate::model::{Axis, Requirement};
use crate::spec::sentences::key;

/// The parts of a row by which it is matched to a sentence.
#[derive(Clone)]
pub struct Quote {
    pub text: String,
    /// What `sentences::key` makes of the text.
    pub key: String,
    pub url: Option<String>,
}

impl Quote {
    /// With its link in the revision `rev`.
    pub fn of(requirement: &Requirement, rev: usize, revs: &Axis) -> Self {
        Self {
            text: requirement.text.clone(),
            key: key(&requirement.text),
            url: requirement.url_in(rev, revs).map(Into::into),
        }
    }
}
