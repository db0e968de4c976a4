//! The rule that a cover says which revisions and roles it verifies, so that a test of one does
//! not pass for a test of the others.

use crate::claims::annotation;
use crate::diagnostic::{Code, Diagnostic, Edit, Result, Span};
use crate::model::{Axes, AxisSet, Claim, ClaimKind, Origin};

/// A `rev` or `role` that a cover has to give.
struct MissingKey {
    key: &'static str,
    /// "revisions" or "roles".
    plural: &'static str,
    /// All the values that it could have.
    /// All that the requirement has.
    value: String,
    /// What a fix writes. Of the revisions that is the newest, since a key press should claim little.
    likeliest: String,
}

/// Fails if `claim` is a cover or a manual record that does not choose among the `revs` or `roles` of the requirement
/// `id`. A `{rev}` or `{role}` in the test's name chooses, since it names a test for each.
pub fn check(claim: &Claim, id: &str, revs: AxisSet, roles: AxisSet, axes: &Axes) -> Result<()> {
    if !matches!(claim.kind, ClaimKind::Cover(_) | ClaimKind::Manual(_)) {
        return Ok(());
    }
    let mentions = |placeholder| claim.cover().is_some_and(|it| it.mentions(placeholder));
    let mut missing = Vec::new();
    if roles.len() > 1 && claim.target.roles.is_none() && !mentions("{role}") {
        missing.push(MissingKey {
            key: "role",
            plural: "roles",
            value: axes.roles.spell(roles),
            likeliest: axes.roles.spell(roles),
        });
    }
    if revs.len() > 1 && claim.target.revs.is_none() && !mentions("{rev}") {
        missing.push(MissingKey {
            key: "rev",
            plural: "revisions",
            value: axes.revs.spell(revs),
            likeliest: axes.revs.spell(revs.iter().last().into_iter().collect()),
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
    let is_record = matches!(claim.kind, ClaimKind::Manual(_));
    let (noun, verifier) = if is_record {
        ("record", "it")
    } else {
        ("cover", "the test")
    };
    let message = format!(
        "`{id}` has several {}, and this {noun} does not say which it verifies",
        plurals.join(" and ")
    );
    let place = match claim.origin {
        _ if is_record => "here",
        Origin::Tag { .. } => "in a [[scope]]",
        _ => "here or in a [[scope]]",
    };
    let help = format!(
        "add `{}`, less any that {verifier} does not verify, {place}",
        settings.join("` and `")
    );
    let error = Diagnostic::error(Code::UnscopedCover, message, help);
    let Origin::Annotation { arguments_end, .. } = claim.origin else {
        return error;
    };
    let end = Span::new(&claim.span.path, arguments_end..arguments_end);
    let setting =
        |it: &MissingKey| format!(" {}", annotation::spell_setting(it.key, &it.likeliest));
    error.with_fix(Edit::new(
        end,
        String::from_iter(missing.iter().map(setting)),
    ))
}

impl MissingKey {
    fn spell(&self, origin: Origin) -> String {
        match origin {
            Origin::Annotation { .. } => annotation::spell_setting(self.key, &self.value),
            _ => format!("{} = \"{}\"", self.key, self.value),
        }
    }
}
