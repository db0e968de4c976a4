//! The tables of `reqmatrix.toml`. The doc comments on the types and their fields become the
//! descriptions in its JSON Schema.

use std::collections::BTreeMap;
use std::fmt;

use serde::Deserialize;
use serde::de::value::MapAccessDeserializer;
use serde::de::{Deserializer, MapAccess, Visitor};

use crate::diagnostic::Spanned;
use crate::files::paths;
use crate::model::{List, OneOrMany, Scalar, Selection, fill};

/// The catalogue's headers, where they are not recognised. An empty list turns a column off.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Columns {
    pub id: Option<List>,
    pub text: Option<List>,
    pub level: Option<List>,
    pub revs: Option<List>,
    pub roles: Option<List>,
    pub area: Option<List>,
    pub url: Option<List>,
    pub parent: Option<List>,
}

#[derive(Clone, Debug)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(untagged))]
pub enum Require {
    Everything(bool),
    Only(Box<Selection>),
}

impl Default for Require {
    fn default() -> Self {
        Self::Everything(true)
    }
}

// Written by hand, because an untagged enum would lose the name and span of a misspelt key.
impl<'de> Deserialize<'de> for Require {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(RequireVisitor)
    }
}

struct RequireVisitor;

impl<'de> Visitor<'de> for RequireVisitor {
    type Value = Require;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("`true`, `false` or a table such as `{ level = \"MUST\" }`")
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Require, E> {
        Ok(Require::Everything(flag))
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Require, A::Error> {
        Box::deserialize(MapAccessDeserializer::new(map)).map(Require::Only)
    }
}

/// Defaults for the annotations in some files. Where several fit, the later one wins.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Scope {
    pub paths: List,
    pub role: Option<List>,
    pub rev: Option<Spanned<List>>,
    pub id_prefix: Option<Spanned<String>>,
}

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Output {
    /// `{rev}` and `{role}` split the matrix into files.
    pub path: Spanned<String>,
    pub layout: Layout,
    /// The keys of the labels that get a column each.
    pub labels: List,
    /// A minijinja template, which may extend `reqmatrix/matrix.md`.
    pub template: Option<Spanned<String>>,
}

impl Default for Output {
    fn default() -> Self {
        Self {
            path: "MATRIX.md".into(),
            layout: Layout::Full,
            labels: List::default(),
            template: None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Layout {
    /// With a digest and totals.
    Full,
    /// With no totals and a digest on each row, so that branches merge.
    Mergeable,
}

/// An extra section of the matrix: labelled requirement-role pairs, counted by each value.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Breakdown {
    pub title: Option<String>,
    /// The keys of the labels.
    pub by: List,
}

/// A configuration of a built-in runner, or any other command that runs tests.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(rename = "Runner"))]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct RunnerEntry {
    /// A built-in runner, such as `nextest` or `pytest`. Any other name is a runner of your own.
    pub name: Spanned<String>,
    /// Globs of the test files that it runs.
    pub paths: Option<List>,
    /// The program and its first arguments. A runner of your own may use `{test}`, `{tests}`, `{file}`, `{rev}`,
    /// `{role}` and `{results}`.
    pub command: Option<List>,
    #[serde(default)]
    pub args: List,
    #[serde(default)]
    pub env: BTreeMap<String, Scalar>,
    pub cwd: Option<String>,
    /// The folder or file that it writes results to; may hold `{rev}` and `{role}`.
    pub results: Option<Spanned<String>>,
    /// Take the exit code of a command that runs one `{test}` as that test's result.
    #[serde(default)]
    pub trust_exit_code: bool,
    #[serde(default)]
    pub id: List,
    #[serde(default)]
    pub rev: List,
    #[serde(default)]
    pub role: List,
}

impl RunnerEntry {
    /// The entry of a built-in runner that the config does not mention.
    pub fn named(name: &str) -> Self {
        Self {
            name: name.into(),
            ..Self::default()
        }
    }

    /// Whether it has its own command or its own place for results.
    pub(super) fn is_custom(&self) -> bool {
        self.command.is_some() || self.results.is_some()
    }

    /// Whether its command, arguments, environment or results path hold `placeholder`.
    pub fn mentions(&self, placeholder: &str) -> bool {
        let command = self.command.iter().flat_map(List::strs);
        let env = self.env.values().map(|value| value.0.as_str());
        let results = self.results.iter().map(|path| path.as_str());
        let mut texts = command.chain(self.args.strs()).chain(env).chain(results);
        texts.any(|text| text.contains(placeholder))
    }
}

/// The project's own macros for tests in C and C++.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct TestMacros {
    /// Those that define a test, as in `TEST_FUNCTION(name) { … }`.
    pub define: List,
    /// Those that run a function as a test, as in `RUN(test_name);`.
    pub run: List,
}

/// What each revision required, frozen when it shipped.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Set {
    /// A YAML file for each revision; holds `{rev}`.
    pub path: Spanned<String>,
    /// Each entry is covered by this runner's test of the same name.
    pub runner: Option<Spanned<String>>,
}

impl Set {
    pub fn runner_name(&self) -> Option<&str> {
        self.runner.as_ref().map(|name| name.as_str())
    }

    /// The file of one revision. `rev` is `None` in a project that names no revisions.
    pub fn path_for(&self, rev: Option<&str>) -> String {
        let rev = paths::file_safe(rev.unwrap_or_default());
        paths::normalize(&fill(&self.path, &[("rev", &rev)]))
    }
}

/// The tiers that `assess` grades the project against.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Assess {
    /// Best first. The last asks for nothing.
    pub tiers: List,
    pub criterion: OneOrMany<Criterion>,
}

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Criterion {
    pub name: Spanned<String>,
    /// An expression over the facts, `pass_rate`, `tested_rate`, `linked_rate` and `exists`.
    pub value: Spanned<String>,
    /// The lowest value that meets each tier, by the name of the tier.
    #[serde(default)]
    pub at_least: BTreeMap<Spanned<String>, Figure>,
    /// The highest value that meets each tier, by the name of the tier.
    #[serde(default)]
    pub at_most: BTreeMap<Spanned<String>, Figure>,
}

/// What a criterion measures, or what a tier asks of it.
#[derive(Clone, Copy, Debug, Deserialize, serde::Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(
    untagged,
    expecting = "a threshold is a number, such as 0.8 for 80%, or true"
)]
pub enum Figure {
    Flag(bool),
    Number(f64),
}

impl Figure {
    /// `true` is 1 and `false` is 0.
    pub fn number(self) -> f64 {
        match self {
            Self::Flag(flag) => f64::from(flag),
            Self::Number(number) => number,
        }
    }
}

/// The text of a specification. `extract` reads it, and `check` compares the catalogue with it.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Spec {
    /// Globs of Markdown, MDX or RFC text; may hold `{rev}`.
    pub paths: List,
    #[serde(default)]
    pub exclude: List,
    /// The published address of a section; may hold `{rev}`, `{page}` and `{anchor}`.
    pub url: Option<Spanned<String>>,
    /// The revisions that these pages are of. Default: all.
    pub rev: Option<List>,
}

/// A normative sentence that needs no row.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Dismissal {
    /// The whole sentence.
    #[serde(alias = "quote")]
    pub text: Spanned<String>,
    pub reason: String,
}

/// Reads duvet's citations and files.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Duvet {
    /// Default: `.duvet/config.toml`, if it is there.
    pub config: Option<String>,
    /// Globs of more TOML files of requirements, exceptions and todos.
    pub requirements: List,
    /// Globs of more files that hold citations.
    pub sources: List,
    /// The folder of cached specifications. Default: `specifications`, beside duvet's config.
    pub specifications: Option<String>,
}

/// Reads tracey's references.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Tracey {
    /// What stands before the bracket, such as `r`.
    pub prefix: List,
    /// Globs of the files that hold references. Default: all.
    pub sources: Option<List>,
}

/// Reads OpenFastTrace's coverage tags.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct OpenFastTrace {
    /// Globs of the files that hold tags. Default: all.
    pub sources: Option<List>,
}
