//! The top level of `reqmatrix.toml`. The doc comments on [`Config`] and its fields become the
//! descriptions in its JSON Schema.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::placeholders;
use super::tables::{
    Assess, Breakdown, Columns, Dismissal, Duvet, OpenFastTrace, Output, Require, RunnerEntry,
    Scope, Set, Spec, TestMacros, Tracey,
};
use super::tag::TagEntry;
use crate::diagnostic::{Failure, OrReport, Result, Span, Spanned};
use crate::files::Globs;
use crate::model::{List, OneOrMany, fill};

pub const DEFAULT_CATALOGUE: &str = "catalogue/**";
pub const DEFAULT_OVERRIDES: &str = "overrides/**";
pub const DEFAULT_SOURCES: &str = "**";

/// The settings of a reqmatrix project. Paths are relative to this file.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Config {
    pub title: Option<String>,
    /// The software's name, for column heads such as "lantern as server".
    pub subject: Option<String>,
    /// The specification's revisions, oldest first.
    pub revisions: List,
    /// The roles that the project plays.
    pub roles: List,
    /// Globs of requirement files. Default: `catalogue/**`.
    pub catalogue: Option<List>,
    /// Globs of override files. Default: `overrides/**`.
    pub overrides: Option<List>,
    /// Globs of the files to search for annotations. Default: `**`, less what git ignores.
    pub sources: Option<List>,
    /// Globs of files to leave out.
    pub exclude: List,
    /// Put before each id; may hold `{dir}`, `{path}` and `{file}`.
    pub id_prefix: Option<Spanned<String>>,
    /// Turns a gap's `#N` or tracker key into a link; holds `{number}`.
    pub issue_url: Option<Spanned<String>>,
    /// The repository's web view, for links in the HTML report; holds `{path}` and may hold `{line}`.
    pub source_url: Option<Spanned<String>>,
    /// Other names that the catalogue uses for roles. An empty list is a role that the project does not play.
    pub role_groups: BTreeMap<Spanned<String>, List>,
    pub columns: Columns,
    /// The cells that `check` will not let be missing: a selection, `true` (the default) or `false`.
    pub require: Spanned<Require>,
    /// `false` turns off `reqmatrix.lock`, so that no cell is ever suspect.
    pub lock: Option<bool>,
    pub scope: OneOrMany<Scope>,
    /// Where the project's tests already name requirements.
    #[serde(deserialize_with = "crate::model::spanned_items")]
    #[cfg_attr(test, schemars(with = "OneOrMany<TagEntry>"))]
    pub tag: Vec<Spanned<TagEntry>>,
    /// The `id-prefix` that each opening of a tag's id is short for, as in `"8A-" = "08a-client/"`.
    pub tag_prefixes: BTreeMap<Spanned<String>, String>,
    /// The matrix files. Default: one, `MATRIX.md`.
    pub output: Option<OneOrMany<Output>>,
    pub breakdown: OneOrMany<Breakdown>,
    pub runner: OneOrMany<RunnerEntry>,
    pub test_macros: TestMacros,
    pub set: OneOrMany<Set>,
    pub assess: Assess,
    pub spec: OneOrMany<Spec>,
    pub dismiss: OneOrMany<Dismissal>,
    pub duvet: Option<Duvet>,
    pub tracey: Option<Tracey>,
    pub openfasttrace: Option<OpenFastTrace>,
    /// JSON files, by the name that expressions know them by.
    pub facts: BTreeMap<String, Spanned<String>>,
}

impl Config {
    pub fn has_lock(&self) -> bool {
        self.lock != Some(false)
    }

    /// Whether tests written `owner::NAME` belong to a configured runner, and not to a file.
    pub fn is_runner(&self, owner: &str) -> bool {
        let mut custom_runners = self.runner.iter().filter(|runner| runner.is_custom());
        owner == self.suite_runner()
            || self.set.iter().any(|set| set.runner_name() == Some(owner))
            || custom_runners.any(|runner| runner.name.as_str() == owner)
    }

    /// The runner that a conformance suite's files belong to, since they do not name one. It is
    /// the runner of a set, or else a custom runner that has no test files.
    pub fn suite_runner(&self) -> &str {
        if let Some(name) = self.set.iter().find_map(Set::runner_name) {
            return name;
        }
        let mut runners = self.runner.iter();
        match runners.find(|runner| runner.is_custom() && runner.paths.is_none()) {
            Some(runner) => &runner.name,
            None => "suite",
        }
    }

    pub fn title(&self) -> &str {
        self.title.as_deref().unwrap_or("Requirements matrix")
    }

    pub fn outputs(&self) -> Vec<Output> {
        match &self.output {
            Some(outputs) => outputs.to_vec(),
            None => vec![Output::default()],
        }
    }

    /// The address of a gap's issue, if the issue is a URL or `issue-url` makes one of it.
    pub fn issue_link(&self, issue: &str) -> Option<String> {
        let issue = issue.strip_prefix('#').unwrap_or(issue);
        if issue.contains("://") {
            return Some(issue.to_owned());
        }
        // `owner/repo#7` is in another repository than the one that `issue-url` is for.
        if issue.contains('#') {
            return None;
        }
        Some(fill(self.issue_url.as_ref()?, &[("number", issue)]))
    }

    /// Refuses unknown placeholders, and globs that are malformed.
    pub(super) fn validate(&self, file: &Span) -> Result<()> {
        let mut errors = placeholders::errors(self, file);
        errors.extend(
            self.tag
                .iter()
                .filter_map(|tag| Some(tag.fault()?.at(&file.of(tag)))),
        );
        let of_tools = [
            self.duvet.as_ref().map(|duvet| &duvet.sources),
            self.tracey
                .as_ref()
                .and_then(|tracey| tracey.sources.as_ref()),
        ];
        let of_specs = self.spec.iter().map(|spec| &spec.exclude);
        let lists = of_tools
            .into_iter()
            .flatten()
            .chain(of_specs)
            .chain([&self.exclude]);
        for glob in lists.flat_map(|list| list.iter()) {
            Globs::new([glob.as_str()])
                .map_err(|failure| failure.at(&file.of(glob)))
                .or_report(&mut errors);
        }
        if errors.is_empty() {
            Ok(())
        } else {
            Err(Failure(errors))
        }
    }
}
