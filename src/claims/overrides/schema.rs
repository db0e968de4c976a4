//! The kinds of override as they are written, in the one schema that TOML and JSON share.
//! The doc comments on the entries become the descriptions in their JSON Schema.

use std::collections::BTreeMap;

use serde::Deserialize;

use crate::diagnostic::Spanned;
use crate::model::{List, ManualVerdict, Method, Scalar};

/// The top-level keys of an overrides file.
pub const KINDS: [&str; 6] = ["waive", "applies", "gap", "cover", "manual", "label"];

/// The keys that every entry has, which say what cells it is about.
pub struct CellKeys<'a> {
    pub id: Option<&'a Spanned<List>>,
    pub area: Option<&'a Spanned<List>>,
    pub level: Option<&'a Spanned<List>>,
    pub label: Option<&'a Spanned<List>>,
    pub rev: Option<&'a Spanned<List>>,
    pub role: Option<&'a Spanned<List>>,
}

/// Declares an entry with the [`CellKeys`] before its own. They cannot be a field with
/// `serde(flatten)`, because that would let misspelt keys through.
macro_rules! entry {
    ($(#[$meta:meta])* $name:ident { $($(#[$field_meta:meta])* $field:ident: $type:ty,)* }) => {
        $(#[$meta])*
        #[derive(Deserialize)]
        #[cfg_attr(test, derive(schemars::JsonSchema))]
        #[serde(deny_unknown_fields)]
        pub struct $name {
            /// Ids, or globs of them.
            id: Option<Spanned<List>>,
            area: Option<Spanned<List>>,
            /// `MUST` takes in `MUST NOT`, and `SHOULD` takes in `SHOULD NOT`.
            level: Option<Spanned<List>>,
            /// `key=value`, or a key alone.
            label: Option<Spanned<List>>,
            rev: Option<Spanned<List>>,
            role: Option<Spanned<List>>,
            $($(#[$field_meta])* pub $field: $type,)*
        }

        impl $name {
            pub fn cell_keys(&self) -> CellKeys<'_> {
                CellKeys {
                    id: self.id.as_ref(),
                    area: self.area.as_ref(),
                    level: self.level.as_ref(),
                    label: self.label.as_ref(),
                    rev: self.rev.as_ref(),
                    role: self.role.as_ref(),
                }
            }
        }
    };
}

entry! {
    /// Makes cells n/a.
    Waive {
        reason: Spanned<String>,
        /// An expression over the facts. Where it is true, the waiver decides nothing.
        unless: Option<Spanned<String>>,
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
        issue: Spanned<Scalar>,
        reason: Option<String>,
        /// The tests or checks that are expected to fail.
        test: Option<List>,
    }
}

entry! {
    /// A cover for tests that cannot carry a comment.
    CoverEntry {
        /// `PATH::NAME` or `RUNNER::NAME`; may hold `{rev}`, `{role}` and `{id}`.
        test: Spanned<List>,
    }
}

entry! {
    /// The record of a verification that a person carried out. The newest decides.
    Manual {
        method: Method,
        verdict: ManualVerdict,
        by: Spanned<String>,
        date: Spanned<WrittenDate>,
        /// A file, from the project root, or a URL.
        evidence: Option<Spanned<String>>,
        /// The last day on which it holds.
        expires: Option<Spanned<WrittenDate>>,
    }
}

/// A day, such as 2027-01-02.
#[derive(Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(with = "String"))]
#[serde(untagged, expecting = "a date is written as 2027-01-02")]
pub enum WrittenDate {
    Text(String),
    Toml(toml::value::Datetime),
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
pub enum LabelValue {
    Flag(bool),
    One(Scalar),
    Many(Vec<Scalar>),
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
    manual: Option<crate::model::OneOrMany<Manual>>,
    label: Option<crate::model::OneOrMany<LabelEntry>>,
}

#[cfg(test)]
mod tests {
    use schemars::generate::SchemaSettings;

    // req:covers install-schemas
    #[test]
    fn the_committed_schemas_are_those_of_the_types() {
        let generator = || SchemaSettings::draft07().into_generator();
        let config = generator().into_root_schema_for::<crate::config::Config>();
        let overrides = generator().into_root_schema_for::<super::Overrides>();
        for (name, schema) in [("config", config), ("overrides", overrides)] {
            let path = format!("{}/schemas/{name}.schema.json", env!("CARGO_MANIFEST_DIR"));
            let text = serde_json::to_string_pretty(&schema).unwrap() + "\n";
            if std::env::var_os("UPDATE_SCHEMAS").is_some() {
                std::fs::write(&path, &text).unwrap();
            }
            let committed = std::fs::read_to_string(&path).unwrap().replace('\r', "");
            assert!(
                committed == text,
                "{path} is stale: run `UPDATE_SCHEMAS=1 cargo test --lib`"
            );
        }
    }
}
