//! Turns tracey's references into claims.

mod comments;
mod config;
mod discover;
mod ignore;
mod marker;

pub use comments::{Settings, references};
pub use discover::discover;
pub use marker::MARKER_SYNTAX;

use super::reference::{Reference, Versions};
use crate::claims::Scopes;
use crate::diagnostic::Diagnostic;
use crate::model::{Claim, Requirement};

pub fn claims(
    references: Vec<Reference>,
    requirements: &[Requirement],
    scopes: &Scopes,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<Claim> {
    // Most projects do not use tracey, and should not pay for the index.
    if references.is_empty() {
        return Vec::new();
    }
    let versions = Versions::of(requirements, '+');
    let claim = |reference| versions.claim(reference, scopes, diagnostics);
    references.into_iter().filter_map(claim).collect()
}
