//! tracey's references as claims. One to another version of its requirement is stale, and claims nothing.

use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::FxHashMap;

use crate::catalogue::VERSION_LABEL;
use crate::diagnostic::{Code, Diagnostic};
use crate::model::{Claim, ClaimKind, Origin, Requirement, Target};
use crate::project::{Source, Tree};
use crate::scan::Scopes;
use crate::scan::foreign::Reference;

/// What may stand before a reference on its line: a comment's leader, and other references.
static OPENS_COMMENT: LazyLock<Regex> =
    lazy_regex!(r"(?:^|//|/\*|#)[^\w]*(?:[a-z][a-z0-9]*\[[^\]]*\][^\w]*(?:and )?)*$");

pub fn claims(
    references: Vec<Reference>,
    requirements: &[Requirement],
    tree: &Tree,
    scopes: &Scopes,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<Claim> {
    let rows = requirements.iter().filter(|_| !references.is_empty());
    let versions: FxHashMap<&str, &Requirement> = rows.map(|row| (row.bare_id(), row)).collect();
    let mut claims = Vec::new();
    let mut source: Option<Source> = None;
    for Reference { id, version, kind, place } in references {
        // "TODO: add r[verify x]" speaks of a cover, and is not one.
        if matches!(kind, ClaimKind::Cover(_)) {
            source = source.filter(|it| it.path == place.path).or_else(|| tree.read_lossy(&place.path).ok());
            let before = source.as_ref().and_then(|it| it.text.get(..place.range().start)?.rsplit('\n').next());
            if !before.is_some_and(|before| OPENS_COMMENT.is_match(before)) {
                let mend = "open the comment line with it; to speak of one, put it in backticks";
                diagnostics.push(
                    Diagnostic::warning(Code::MisplacedAnnotation, "this is not read as a cover", mend).at(&place),
                );
                continue;
            }
        }
        let row = versions.get(&*id);
        let current = row.and_then(|row| row.labels.get(VERSION_LABEL)?.values().first());
        if let Some((row, current)) = row.zip(current).filter(|(_, current)| **current != version) {
            let message = format!(
                "this refers to version {version} of `{id}`, which is now at version {current}, so it counts for nothing"
            );
            let mend = format!("hold the code to the new text, then write `{id}+{current}`");
            diagnostics.push(
                Diagnostic::warning(Code::StaleReference, message, mend)
                    .at(&place)
                    .related(&row.place, "the text is here"),
            );
            continue;
        }
        let target = scopes.complete(Target { ids: vec![id], ..Target::default() }, &place.path);
        claims.push(Claim { target, kind, origin: Origin::Borrowed, place });
    }
    claims
}
