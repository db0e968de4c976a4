//! A choice of cells, before it is checked against a matrix.

use serde::Deserialize;

use super::List;

/// Cells to pick, as written in flags or TOML. A cell must fit every key, and any one value of each.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Selection {
    /// Ids, or globs of them.
    pub id: List,
    /// Ids or globs. Selects those requirements and all their descendants.
    pub under: List,
    pub rev: List,
    pub role: List,
    /// `MUST` takes in `MUST NOT`, and `SHOULD` takes in `SHOULD NOT`.
    pub level: List,
    pub area: List,
    pub status: List,
    /// `key=value`, or a key alone.
    pub label: List,
    /// Words that the text must all have, in any letter case.
    pub text: List,
    /// A covering test: its name, its file or folder, or a glob.
    pub test: List,
}

impl Selection {
    /// The keys that have values.
    pub fn keys(&self) -> impl Iterator<Item = (&'static str, &List)> {
        let Self {
            id,
            under,
            rev,
            role,
            level,
            area,
            status,
            label,
            text,
            test,
        } = self;
        let all = [
            ("id", id),
            ("under", under),
            ("rev", rev),
            ("role", role),
            ("level", level),
            ("area", area),
            ("status", status),
            ("label", label),
            ("text", text),
            ("test", test),
        ];
        all.into_iter().filter(|(_, values)| !values.is_empty())
    }

    pub fn is_empty(&self) -> bool {
        self.keys().next().is_none()
    }

    /// "rev v2; status gap or missing".
    pub fn describe(&self) -> String {
        let describe =
            |(key, values): (&str, &List)| format!("{key} {}", values.strings().join(" or "));
        Vec::from_iter(self.keys().map(describe)).join("; ")
    }
}
