//! OpenFastTrace's items, its coverage tags, and the kinds of test that each item needs.

mod asciidoc;
mod items;
mod tags;

use rustc_hash::FxHashSet;

pub use asciidoc::FORMAT as ASCIIDOC_FORMAT;
pub use items::MARKER_SYNTAX;
pub use tags::{CoverageTag, MARKER_PATTERN, Settings};

use super::reference;
use crate::catalogue::VERSION_LABEL;
use crate::claims::Scopes;
use crate::diagnostic::{Code, Diagnostic, quoted_list};
use crate::model::{Anchor, Claim, Requirement};

/// Whether an artifact type is a kind of test, as `utest`, `itest` and `stest` are.
fn is_test_type(artifact_type: &str) -> bool {
    artifact_type.ends_with("test")
}

/// Whether `requirement` was read from one of OpenFastTrace's items.
pub fn is_item(requirement: &Requirement) -> bool {
    requirement.id.contains('~') && requirement.labels.contains_key(VERSION_LABEL)
}

pub fn claims(
    tags: Vec<CoverageTag>,
    requirements: &[Requirement],
    scopes: &Scopes,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<Claim> {
    let versions = reference::Versions::of(requirements, '~');
    let mut claims = Vec::new();
    let mut met = FxHashSet::default();
    for tag in tags {
        let need = (tag.reference.id.value.clone(), tag.artifact_type);
        let claim = versions.claim(tag.reference, scopes, diagnostics);
        if claim
            .as_ref()
            .is_some_and(|it| it.anchor() == Anchor::Version)
        {
            met.insert(need);
        }
        claims.extend(claim);
    }
    let items = requirements
        .iter()
        .filter(|requirement| is_item(requirement));
    diagnostics.extend(items.filter_map(|item| unmet_needs(item, &met)));
    claims
}

/// `met` has the id and the artifact type of each tag that counts.
fn unmet_needs(item: &Requirement, met: &FxHashSet<(String, String)>) -> Option<Diagnostic> {
    let needs = item.labels.get("Needs")?.values().iter();
    let types = needs.flat_map(|list| list.split(|c: char| !c.is_alphanumeric()));
    let is_met = |kind: &str| met.contains(&(item.bare_id().to_owned(), kind.to_owned()));
    let unmet: Vec<&str> = types
        .filter(|kind| is_test_type(kind) && !is_met(kind))
        .collect();
    let (id, first) = (item.bare_id(), unmet.first()?);
    let version = item.labels.get(VERSION_LABEL)?.values().first()?;
    let message = format!(
        "`{id}` needs a kind of test that it lacks: {}",
        quoted_list(unmet.clone())
    );
    let help = format!("put `[{first}->{id}~{version}]` on such a test, or take the need out");
    Some(Diagnostic::warning(Code::UnmetNeed, message, help).at(&item.id_span()))
}
