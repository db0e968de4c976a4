//! The five kinds of override, in the one schema that TOML and JSON share.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::claims::{Scopes, target};
use crate::diagnostic::{Code, Diagnostic, Result, Spanned};
use crate::files::document::{Entry, unknown_key};
use crate::files::paths;
use crate::model::{
    Axes, Claim, ClaimKind, Cover, Label, List, Origin, Scalar, StatusOverride, TestId,
    WrittenName, one_line,
};

/// Declares an entry with the keys that select its cells. `serde(flatten)` would let misspelt keys through.
macro_rules! entry {
    ($(#[$meta:meta])* $name:ident { $($(#[$field_meta:meta])* $field:ident: $type:ty,)* }) => {
        $(#[$meta])*
        #[derive(Deserialize)]
        #[cfg_attr(test, derive(schemars::JsonSchema))]
        #[serde(deny_unknown_fields)]
        pub struct $name {
            /// Ids, or globs of them.
            id: List,
            rev: Option<List>,
            role: Option<List>,
            $($(#[$field_meta])* $field: $type,)*
        }
    };
}

entry! {
    /// Makes cells n/a.
    Waive {
        reason: String,
        /// An expression over the facts. Where it is true, the waiver decides nothing.
        unless: Option<String>,
    }
}

entry! {
    /// Undoes a wider waiver, or the catalogue's.
    Applies {
        reason: Option<String>,
    }
}

entry! {
    /// Cells that apply and are known not to be met.
    Gap {
        /// `#N`, a URL or a tracker key.
        issue: Scalar,
        reason: Option<String>,
        /// The tests or checks that are expected to fail.
        test: Option<List>,
    }
}

entry! {
    /// A cover for tests that cannot carry a comment.
    CoverEntry {
        /// `PATH::NAME` or `RUNNER::NAME`; may hold `{rev}`, `{role}` and `{id}`.
        test: List,
    }
}

entry! {
    /// Labels for selections and breakdowns.
    LabelEntry {
        labels: BTreeMap<String, LabelValue>,
    }
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(
    untagged,
    expecting = "a label is a string, a flag or a list of strings"
)]
enum LabelValue {
    Flag(bool),
    One(Scalar),
    Many(Vec<Scalar>),
}

pub const KINDS: [&str; 5] = ["waive", "applies", "gap", "cover", "label"];

pub fn claims(entry: Entry, axes: &Axes, scopes: &Scopes) -> Result<Vec<Claim>> {
    let span = entry.span.clone();
    let claims = read(entry).and_then(|(id, rev, role, kinds)| {
        let joined = |key: &str, list: Option<List>| {
            list.map(|list| filled(key, list).map(|it| it.joined()))
                .transpose()
        };
        let (rev, role) = (joined("rev", rev)?, joined("role", role)?);
        let target = target(filled("id", id)?.0, rev.as_deref(), role.as_deref(), axes)?;
        let claim = |kind: ClaimKind| {
            let target = match &kind {
                ClaimKind::Cover(Cover::Written(name)) => {
                    scopes.complete(target.clone(), name.owner_name())
                }
                _ => target.clone(),
            };
            Claim {
                target,
                kind,
                origin: Origin::Override,
                span: span.clone(),
            }
        };
        Ok(kinds.into_iter().map(claim).collect())
    });
    claims.map_err(|failure| failure.at(&span))
}

type Parts = (List, Option<List>, Option<List>, Vec<ClaimKind>);

fn read(entry: Entry) -> Result<Parts> {
    let status_override =
        |status_override: StatusOverride| vec![ClaimKind::Override(Box::new(status_override))];
    let prose = |text: Option<String>| one_line(&text.unwrap_or_default());
    Ok(match entry.key.as_str() {
        "waive" => {
            let Waive {
                id,
                rev,
                role,
                reason,
                unless,
            } = entry.read()?;
            if reason.trim().is_empty() {
                return invalid(
                    "a waiver needs a reason",
                    "say why the requirement does not apply",
                )
                .focus("reason")
                .fail();
            }
            (
                id,
                rev,
                role,
                status_override(StatusOverride::Waive {
                    reason: one_line(&reason),
                    unless: unless.map(|text| text.trim().into()),
                }),
            )
        }
        "applies" => {
            let Applies {
                id,
                rev,
                role,
                reason,
            } = entry.read()?;
            (
                id,
                rev,
                role,
                status_override(StatusOverride::Applies {
                    reason: prose(reason),
                }),
            )
        }
        "gap" => {
            let Gap {
                id,
                rev,
                role,
                issue,
                reason,
                test,
            } = entry.read()?;
            let expected_failures = test
                .unwrap_or_default()
                .0
                .into_iter()
                .map(written)
                .collect();
            (
                id,
                rev,
                role,
                status_override(StatusOverride::Gap {
                    issue: Some(tracked(&issue)?),
                    reason: prose(reason),
                    expected_failures,
                }),
            )
        }
        "cover" => {
            let CoverEntry {
                id,
                rev,
                role,
                test,
            } = entry.read()?;
            (
                id,
                rev,
                role,
                filled("test", test)?
                    .0
                    .into_iter()
                    .map(written)
                    .map(ClaimKind::Cover)
                    .collect(),
            )
        }
        "label" => {
            let LabelEntry {
                id,
                rev,
                role,
                labels,
            } = entry.read()?;
            (
                id,
                rev,
                role,
                vec![ClaimKind::Label(
                    labels
                        .into_iter()
                        .map(|(key, value)| (key, label(value)))
                        .collect(),
                )],
            )
        }
        key => return unknown_key(key, KINDS).fail(),
    })
}

fn label(value: LabelValue) -> Label {
    match value {
        LabelValue::Flag(flag) => Label::One(flag.to_string()),
        LabelValue::One(text) => Label::One(text.0),
        LabelValue::Many(texts) => Label::Many(texts.into_iter().map(|text| text.0).collect()),
    }
}

fn filled(key: &str, list: List) -> Result<List> {
    if list.strs().all(|value| value.trim().is_empty()) {
        invalid(format!("`{key}` is empty"), "name at least one")
            .focus(key)
            .fail()
    } else {
        Ok(list)
    }
}

fn written(test: Spanned<String>) -> Cover {
    let pattern = test.map(|test| {
        let (path, name) = test.split_at(TestId::split(&test).0.len());
        paths::normalize(path) + name
    });
    Cover::Written(Box::new(WrittenName {
        literal: String::new(),
        pattern,
    }))
}

/// The issue in its usual spelling. "TODO" or "none" tracks nothing, so it cannot make a gap.
pub fn tracked(issue: &str) -> Result<String> {
    let issue = issue.trim();
    let is_number = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let is_url = issue.starts_with("https://") || issue.starts_with("http://");
    let is_key = issue
        .rsplit_once(['#', '-', '!'])
        .is_some_and(|(_, number)| is_number(number));
    match issue {
        _ if is_number(issue) => Ok(format!("#{issue}")),
        _ if (is_url || is_key) && !issue.contains(char::is_whitespace) => Ok(issue.to_owned()),
        _ => invalid(
            format!("`{issue}` does not name an issue"),
            "write `#77`, a URL, or a tracker key such as `PROJ-77`",
        )
        .focus("issue")
        .fail(),
    }
}

fn invalid(message: impl Into<String>, help: &str) -> Diagnostic {
    Diagnostic::error(Code::InvalidValue, message, help)
}

/// A file of overrides for reqmatrix.
#[cfg(test)]
#[derive(schemars::JsonSchema)]
#[schemars(deny_unknown_fields)]
#[expect(
    dead_code,
    reason = "only its schema is used: files are read an entry at a time"
)]
pub struct Overrides {
    #[schemars(rename = "$schema")]
    schema: Option<String>,
    waive: Option<crate::model::OneOrMany<Waive>>,
    applies: Option<crate::model::OneOrMany<Applies>>,
    gap: Option<crate::model::OneOrMany<Gap>>,
    cover: Option<crate::model::OneOrMany<CoverEntry>>,
    label: Option<crate::model::OneOrMany<LabelEntry>>,
}
