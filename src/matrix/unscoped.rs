//! The rule that a cover says which revisions and roles it verifies, so that a test of one does
//! not pass for a test of the others.

use crate::claims::annotation;
use crate::diagnostic::{Code, Diagnostic, Edit, Result, Span};
use crate::model::{Axes, AxisSet, Claim, Origin};

/// A `rev` or `role` that a cover has to give.
struct MissingKey {
    key: &'static str,
    /// "revisions" or "roles".
    plural: &'static str,
    /// All the values that it could have.
    value: String,
}

/// Fails if `claim` is a cover that does not choose among the `revs` or `roles` of the requirement
/// `id`. A `{rev}` or `{role}` in the test's name chooses, since it names a test for each.
pub fn check(claim: &Claim, id: &str, revs: AxisSet, roles: AxisSet, axes: &Axes) -> Result<()> {
    let Some(cover) = claim.cover() else {
        return Ok(());
    };
    let mut missing = Vec::new();
    if roles.len() > 1 && claim.target.roles.is_none() && !cover.mentions("{role}") {
        missing.push(MissingKey {
            key: "role",
            plural: "roles",
            value: axes.roles.spell(roles),
        });
    }
    if revs.len() > 1 && claim.target.revs.is_none() && !cover.mentions("{rev}") {
        missing.push(MissingKey {
            key: "rev",
            plural: "revisions",
            value: axes.revs.spell(revs),
        });
    }
    if missing.is_empty() {
        return Ok(());
    }
    error(claim, id, &missing).fail()
}

fn error(claim: &Claim, id: &str, missing: &[MissingKey]) -> Diagnostic {
    let plurals: Vec<&str> = missing.iter().map(|key| key.plural).collect();
    let settings: Vec<String> = missing.iter().map(|key| key.spell(claim.origin)).collect();
    let message = format!(
        "`{id}` has several {}, and this cover does not say which it verifies",
        plurals.join(" and ")
    );
    let is_tag = matches!(claim.origin, Origin::Tag { .. });
    let here = if is_tag { "" } else { "here or " };
    let help = format!(
        "add `{}`, less any that the test does not verify, {here}in a [[scope]]",
        settings.join("` and `")
    );
    let error = Diagnostic::error(Code::UnscopedCover, message, help);
    let Origin::Annotation { arguments_end, .. } = claim.origin else {
        return error;
    };
    let end = Span::new(&claim.span.path, arguments_end..arguments_end);
    error.with_fix(Edit::new(end, format!(" {}", settings.join(" "))))
}

impl MissingKey {
    fn spell(&self, origin: Origin) -> String {
        match origin {
            Origin::Annotation { .. } => annotation::spell_setting(self.key, &self.value),
            _ => format!("{} = \"{}\"", self.key, self.value),
        }
    }
}
