//! Reads the YAML file of a set:
//!
//! ```yaml
//! server: [ping, tools-list]
//! not_scored:
//!   - { id: tasks, role: server, reason: extension }
//! ```

use rustc_hash::FxHashMap;
use serde::Deserialize;

use super::SetEntry;
use crate::diagnostic::{Code, Diagnostic, Result, Span};
use crate::files::Source;
use crate::files::document::{self, Node};
use crate::model::{Axis, AxisSet, Scalar, TestId, Unscored, canonical_id, one_line};

/// The one top-level key that is not a role.
const NOT_SCORED: &str = "not_scored";

/// An item under `not_scored`. The aliases are the MCP suite's names for the keys.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct NotScored {
    #[serde(alias = "scenario")]
    id: Scalar,
    #[serde(alias = "leg")]
    role: Option<String>,
    reason: String,
    note: Option<String>,
}

pub struct Parser<'a> {
    pub source: &'a Source,
    pub rev: usize,
    pub roles: &'a Axis,
    /// The runner whose tests have the same names as the entries.
    pub runner: Option<&'a str>,
}

impl Parser<'_> {
    pub fn entries(&self) -> Result<Vec<SetEntry>> {
        let root = document::yaml(self.source)?;
        let mut entries = Vec::new();
        for (key, value) in root.members(self.source)? {
            if key.as_str() == Some(NOT_SCORED) {
                for item in value.items(self.source)? {
                    entries.push(self.unscored_entry(item)?);
                }
            } else {
                let roles = self.parse_roles(key.as_str().unwrap_or_default(), key)?;
                for item in one_or_many(value) {
                    let id = item.read(self.source)?;
                    entries.push(self.entry(id, roles, item.span(self.source)));
                }
            }
        }
        refuse_duplicates(&entries)?;
        Ok(entries)
    }

    fn unscored_entry(&self, item: &Node) -> Result<SetEntry> {
        let written: NotScored = item.read(self.source)?;
        let id_node = item.get("id").or(item.get("scenario")).unwrap_or(item);
        let role_node = item.get("role").or(item.get("leg")).unwrap_or(item);
        let roles = self.parse_roles(written.role.as_deref().unwrap_or("all"), role_node)?;
        let mut entry = self.entry(written.id, roles, id_node.span(self.source));
        entry.unscored = Some(Unscored {
            reason: one_line(&written.reason),
            note: written.note.as_deref().map(one_line),
        });
        Ok(entry)
    }

    fn entry(&self, id: Scalar, roles: AxisSet, span: Span) -> SetEntry {
        SetEntry {
            test: self.runner.map(|runner| TestId::of_suite(runner, &id)),
            id: canonical_id(&id).into_owned(),
            rev: self.rev,
            roles,
            unscored: None,
            span,
        }
    }

    fn parse_roles(&self, text: &str, node: &Node) -> Result<AxisSet> {
        let roles = self.roles.parse(text);
        roles.map_err(|failure| failure.at(&node.span(self.source)))
    }
}

/// The items of a list, which may also be written as its only item, or left empty.
fn one_or_many(node: &Node) -> &[Node] {
    if node.is_null() {
        return &[];
    }
    node.as_list().unwrap_or(std::slice::from_ref(node))
}

/// An id may be listed once for each role.
fn refuse_duplicates(entries: &[SetEntry]) -> Result<()> {
    let mut roles_by_id = FxHashMap::<&str, AxisSet>::default();
    for entry in entries {
        let listed = roles_by_id.entry(&entry.id).or_default();
        if !(*listed & entry.roles).is_empty() {
            let message = format!("`{}` is listed twice", entry.id);
            return Diagnostic::error(Code::DuplicateId, message, "keep one of them")
                .at(&entry.span)
                .fail();
        }
        *listed |= entry.roles;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::{Parser, Result, SetEntry, Source};
    use crate::config::{CONFIG_FILE, Project};
    use crate::files::Tree;

    fn parse(text: &str) -> Result<Vec<SetEntry>> {
        let folder = tempfile::tempdir().unwrap();
        let config = toml::from_str("roles = ['client', 'server']").unwrap();
        let tree = Arc::new(Tree::new(folder.path()));
        let project = Project::with_config(tree, config, CONFIG_FILE).unwrap();
        let parser = Parser {
            source: &Source::new("set.yaml", text),
            rev: 0,
            roles: &project.axes.roles,
            runner: None,
        };
        parser.entries()
    }

    #[test]
    fn every_entry_points_at_its_own_id() {
        let text =
            "client: ping\nserver: [ping]\nnot_scored:\n  - { reason: r, scenario: tasks }\n";
        let entries = parse(text).unwrap();
        let places: Vec<_> = entries
            .iter()
            .map(|entry| (entry.id.as_str(), entry.span.range()))
            .collect();
        assert_eq!(
            places,
            [("ping", 8..12), ("tasks", 67..72), ("ping", 22..26)]
        );
    }

    #[test]
    fn an_error_points_at_the_key_or_value() {
        for (text, range) in [
            ("server: [a, b, a]\n", 15..16),
            ("sever: [a]\n", 0..5),
            ("server: [1.10]\n", 9..13),
            ("not_scored: [{ id: a, leg: sever, reason: r }]\n", 27..32),
        ] {
            let error = parse(text).unwrap_err().0.remove(0);
            assert_eq!(error.span.unwrap().range(), range, "{text}");
        }
    }
}
