//! A reference to one version of a requirement. One to another version verifies nothing.

use rustc_hash::FxHashMap;

use crate::catalogue::version_of;
use crate::claims::Scopes;
use crate::diagnostic::{Code, Diagnostic, Span, Spanned};
use crate::model::{Anchor, Claim, ClaimKind, Origin, Requirement, Target};

/// Such as tracey's `r[verify auth.login+2]`, or OpenFastTrace's `[utest->dsn~login~2]`.
#[derive(Clone)]
pub struct Reference {
    pub id: Spanned<String>,
    pub version: String,
    pub kind: ClaimKind,
    pub span: Span,
}

pub struct Versions<'a> {
    by_id: FxHashMap<&'a str, &'a Requirement>,
    /// What the tool writes between an id and its version.
    separator: char,
}

impl<'a> Versions<'a> {
    pub fn of(requirements: &'a [Requirement], separator: char) -> Self {
        let by_id = requirements.iter().map(|it| (it.bare_id(), it)).collect();
        Self { by_id, separator }
    }

    /// Warns if the reference is stale. Then only a cover makes a claim, and that is outdated.
    pub fn claim(
        &self,
        reference: Reference,
        scopes: &Scopes,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Option<Claim> {
        let warning = self.stale_warning(&reference);
        let anchor = warning
            .as_ref()
            .map_or(Anchor::Version, |_| Anchor::Outdated);
        diagnostics.extend(warning);
        let target = Target {
            ids: vec![reference.id],
            ..Target::default()
        };
        let claim = Claim {
            target: scopes.complete(target, &reference.span.path),
            kind: reference.kind,
            origin: Origin::OtherTool(anchor),
            span: reference.span,
        };
        (anchor == Anchor::Version || claim.cover().is_some()).then_some(claim)
    }

    /// `None` if the reference is to the current version, or if the requirement has no version.
    fn stale_warning(&self, reference: &Reference) -> Option<Diagnostic> {
        let Reference { id, version, .. } = reference;
        let requirement = self.by_id.get(id.as_str())?;
        let current = version_of(requirement)?;
        if current == version {
            return None;
        }
        let message = format!(
            "this refers to version {version} of `{id}`, which is now at version {current}, so it \
             counts for nothing"
        );
        // There is no automatic fix, because someone has to read the new text first.
        let separator = self.separator;
        let help =
            format!("check the code against the new text, then write `{id}{separator}{current}`");
        let warning = Diagnostic::warning(Code::StaleReference, message, help)
            .at(&reference.span)
            .related(&requirement.span, "the text is here");
        Some(warning)
    }
}
