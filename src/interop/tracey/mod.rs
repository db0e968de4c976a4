//! Turns tracey's references into claims. A reference to another version of its requirement is
//! stale, and claims nothing.

mod comments;
mod config;
mod discover;
mod ignore;
mod marker;

pub use comments::{Reference, Settings, references};
pub use discover::discover;
pub use marker::MARKER_SYNTAX;

use rustc_hash::FxHashMap;

use crate::catalogue::VERSION_LABEL;
use crate::claims::Scopes;
use crate::diagnostic::{Code, Diagnostic};
use crate::model::{Claim, Origin, Requirement, Target};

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
    let by_id: FxHashMap<&str, &Requirement> = requirements
        .iter()
        .map(|requirement| (requirement.bare_id(), requirement))
        .collect();
    let mut claims = Vec::new();
    for reference in references {
        let requirement = by_id.get(reference.id.as_str());
        match requirement.and_then(|requirement| stale_warning(&reference, requirement)) {
            Some(warning) => diagnostics.push(warning),
            None => claims.push(claim(reference, scopes)),
        }
    }
    claims
}

/// `None` if the reference is to the current version, or if the requirement has no version.
fn stale_warning(reference: &Reference, requirement: &Requirement) -> Option<Diagnostic> {
    let Reference { id, version, .. } = reference;
    let current = requirement.labels.get(VERSION_LABEL)?.values().first()?;
    if current == version {
        return None;
    }
    let message = format!(
        "this refers to version {version} of `{id}`, which is now at version {current}, so it \
         counts for nothing"
    );
    // There is no automatic fix, because someone has to read the new text first.
    let help = format!("check the code against the new text, then write `{id}+{current}`");
    let warning = Diagnostic::warning(Code::StaleReference, message, help)
        .at(&reference.span)
        .related(&requirement.span, "the text is here");
    Some(warning)
}

fn claim(reference: Reference, scopes: &Scopes) -> Claim {
    let target = Target {
        ids: vec![reference.id],
        ..Target::default()
    };
    Claim {
        target: scopes.complete(target, &reference.span.path),
        kind: reference.kind,
        origin: Origin::OtherTool,
        span: reference.span,
    }
}
