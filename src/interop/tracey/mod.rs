//! tracey's references as claims. One to another version of its requirement is stale, and claims nothing.

mod comments;
mod discover;
mod marker;

pub use comments::{Reference, Settings, references};
pub use discover::discover;
pub use marker::read_marker;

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
    let rows = requirements.iter().filter(|_| !references.is_empty());
    let versions: FxHashMap<&str, &Requirement> = rows.map(|row| (row.bare_id(), row)).collect();
    let mut claims = Vec::new();
    for Reference {
        id,
        version,
        kind,
        span,
    } in references
    {
        let row = versions.get(&*id);
        let current = row.and_then(|row| row.labels.get(VERSION_LABEL)?.values().first());
        if let Some((row, current)) = row.zip(current).filter(|(_, current)| **current != version) {
            let message = format!(
                "this refers to version {version} of `{id}`, which is now at version {current}, so it counts for nothing"
            );
            let help = format!("hold the code to the new text, then write `{id}+{current}`");
            diagnostics.push(
                Diagnostic::warning(Code::StaleReference, message, help)
                    .at(&span)
                    .related(&row.span, "the text is here"),
            );
            continue;
        }
        let target = scopes.complete(
            Target {
                ids: vec![id.into()],
                ..Target::default()
            },
            &span.path,
        );
        claims.push(Claim {
            target,
            kind,
            origin: Origin::OtherTool,
            span,
        });
    }
    claims
}
