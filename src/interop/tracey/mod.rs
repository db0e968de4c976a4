//! Turns tracey's references into claims.

mod comments;
mod config;
mod discover;
mod ignore;
mod implementations;
mod marker;

pub use comments::{Settings, references};
pub use discover::discover;
pub use marker::MARKER_SYNTAX;

use super::reference::{Reference, Versions};
use crate::claims::Scopes;
use crate::config::Project;
use crate::diagnostic::Diagnostic;
use crate::model::{Claim, Requirement};
use implementations::Implementations;

/// Where each implementation is a role, this also gives the `requirements` the roles that have them.
pub fn claims(
    project: &Project,
    references: Vec<Reference>,
    requirements: &mut [Requirement],
    scopes: &Scopes,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<Claim> {
    let implementations = Implementations::read(project, diagnostics);
    let versions = Versions::of(requirements, '+');
    let claim = |reference| versions.claim(reference, scopes, diagnostics);
    let claims: Vec<Claim> = references.into_iter().filter_map(claim).collect();
    let Some(implementations) = implementations else {
        return claims;
    };
    for requirement in requirements {
        implementations.narrow(requirement);
    }
    let assigned = claims
        .into_iter()
        .map(|claim| implementations.assign(claim));
    assigned.flatten().collect()
}
