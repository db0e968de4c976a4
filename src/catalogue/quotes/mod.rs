//! Compares the catalogue with the specification's text: each row should quote a sentence, and
//! each normative sentence should have a row.

mod alignment;
mod check;
mod matcher;

pub use check::check;
pub use matcher::{Matcher, one_to_one};

use crate::model::Requirement;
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
    pub fn of(requirement: &Requirement) -> Self {
        Self {
            text: requirement.text.clone(),
            key: key(&requirement.text),
            url: requirement.url.as_deref().map(str::to_owned),
        }
    }
}
