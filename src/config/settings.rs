//! `reqmatrix.toml`. The doc comments here become the descriptions in its JSON Schema.

use std::collections::BTreeMap;
use std::fmt;

use serde::Deserialize;
use serde::de::value::MapAccessDeserializer;
use serde::de::{Deserializer, MapAccess, Visitor};

use crate::diagnostic::{Code, Diagnostic, Failure, Result, Span, Spanned, did_you_mean};
use crate::files::paths;
use crate::model::{List, OneOrMany, Scalar, Selection, fill};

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
    pub scope: OneOrMany<Scope>,
    /// The matrix files. Default: one, `MATRIX.md`.
    pub output: Option<OneOrMany<Output>>,
    pub breakdown: OneOrMany<Breakdown>,
    pub runner: OneOrMany<RunnerEntry>,
    pub set: OneOrMany<Set>,
    pub assess: Assess,
    pub spec: OneOrMany<Spec>,
    pub dismiss: OneOrMany<Dismissal>,
    pub duvet: Option<Duvet>,
    pub tracey: Option<Tracey>,
    /// JSON files, by the name that expressions know them by.
    pub facts: BTreeMap<String, Spanned<String>>,
}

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
}

#[derive(Clone, Debug)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(untagged))]
pub enum Require {
    Everything(bool),
    Only(Selection),
}

impl Default for Require {
    fn default() -> Self {
        Self::Everything(true)
    }
}

// By hand, because an untagged enum would lose the name and place of a misspelt key.
impl<'de> Deserialize<'de> for Require {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct FlagOrTable;

        impl<'de> Visitor<'de> for FlagOrTable {
            type Value = Require;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("`true`, `false` or a table such as `{ level = \"MUST\" }`")
            }
            fn visit_bool<E>(self, flag: bool) -> Result<Require, E> {
                Ok(Require::Everything(flag))
            }
            fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Require, A::Error> {
                Selection::deserialize(MapAccessDeserializer::new(map)).map(Require::Only)
            }
        }

        deserializer.deserialize_any(FlagOrTable)
    }
}

/// Defaults for the annotations in some files. Where several fit, the later one wins.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Scope {
    pub paths: List,
    pub role: Option<List>,
    pub rev: Option<List>,
    pub id_prefix: Option<Spanned<String>>,
}

#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Output {
    /// `{rev}` and `{role}` split the matrix into files.
    pub path: Spanned<String>,
    pub layout: Layout,
    /// A minijinja template, which may extend `reqmatrix/matrix.md`.
    pub template: Option<String>,
}

impl Default for Output {
    fn default() -> Self {
        Self {
            path: "MATRIX.md".into(),
            layout: Layout::Full,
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
    /// `cargo`, `nextest`, `go`, `pytest`, `vitest`, `jest` or `node`; any other name is a runner of your own.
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
    /// By tier.
    #[serde(default)]
    pub at_least: BTreeMap<Spanned<String>, Figure>,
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

/// The text of a specification, for `extract` and for `check` to hold the catalogue to.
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

impl Figure {
    pub fn number(self) -> f64 {
        match self {
            Self::Flag(flag) => f64::from(flag),
            Self::Number(number) => number,
        }
    }
}

impl Set {
    pub fn runner_name(&self) -> Option<&str> {
        self.runner.as_ref().map(|name| name.as_str())
    }

    pub fn path_for(&self, rev: Option<&str>) -> String {
        paths::normalize(&fill(
            &self.path,
            &[("rev", &paths::file_safe(rev.unwrap_or_default()))],
        ))
    }
}

impl RunnerEntry {
    /// The entry of a built-in runner as it comes.
    pub fn named(name: &str) -> Self {
        Self {
            name: name.into(),
            ..Self::default()
        }
    }

    fn is_own(&self) -> bool {
        self.command.is_some() || self.results.is_some()
    }

    pub fn mentions(&self, placeholder: &str) -> bool {
        let words = self
            .command
            .iter()
            .flat_map(List::strs)
            .chain(self.args.strs());
        words
            .chain(self.env.values().map(|value| &**value))
            .chain(self.results.as_ref().map(|path| path.as_str()))
            .any(|word| word.contains(placeholder))
    }
}

impl Config {
    /// Whether tests written `source::NAME` belong to a configured runner, and not to a file.
    pub fn is_runner(&self, source: &str) -> bool {
        source == self.suite_runner()
            || self.set.iter().any(|set| set.runner_name() == Some(source))
            || self
                .runner
                .iter()
                .any(|runner| *runner.name == source && runner.is_own())
    }

    /// The runner that a conformance suite's files belong to, where they do not say.
    pub fn suite_runner(&self) -> &str {
        let own = || {
            self.runner
                .iter()
                .find(|runner| runner.is_own() && runner.paths.is_none())
                .map(|runner| runner.name.as_str())
        };
        self.set
            .iter()
            .find_map(|set| set.runner_name())
            .or_else(own)
            .unwrap_or("suite")
    }

    pub fn title(&self) -> &str {
        self.title.as_deref().unwrap_or("Requirements matrix")
    }

    pub fn outputs(&self) -> Vec<Output> {
        self.output
            .as_ref()
            .map_or_else(|| vec![Output::default()], |outputs| outputs.to_vec())
    }

    /// The address of a gap's issue, where it is one or `issue-url` makes one.
    pub fn issue_link(&self, issue: &str) -> Option<String> {
        match issue.strip_prefix('#').unwrap_or(issue) {
            url if url.contains("://") => Some(url.to_owned()),
            elsewhere if elsewhere.contains('#') => None,
            number => Some(fill(self.issue_url.as_ref()?, &[("number", number)])),
        }
    }

    /// Refuses placeholders that nothing would fill.
    pub(super) fn validate(&self, file: &Span) -> Result<()> {
        let named = [("rev", &self.revisions), ("role", &self.roles)];
        let axes: Vec<&str> = named
            .iter()
            .filter(|(_, names)| !names.is_empty())
            .map(|(axis, _)| *axis)
            .collect();
        let outputs = self.outputs();
        let prefixes = self.id_prefix.iter().chain(
            self.scope
                .iter()
                .filter_map(|scope| scope.id_prefix.as_ref()),
        );
        let mut patterns: Vec<(&Spanned<String>, &[&str])> = Vec::new();
        patterns.extend(outputs.iter().map(|output| (&output.path, &axes[..])));
        patterns.extend(
            self.set
                .iter()
                .map(|set| (&set.path, &axes[..usize::from(!self.revisions.is_empty())])),
        );
        patterns.extend(
            self.runner
                .iter()
                .flat_map(|runner| &runner.results)
                .map(|results| (results, &axes[..])),
        );
        patterns.extend(
            self.spec
                .iter()
                .flat_map(|spec| &spec.url)
                .map(|url| (url, &["rev", "page", "anchor"][..])),
        );
        patterns.extend(prefixes.map(|prefix| (prefix, &["dir", "path", "file"][..])));
        patterns.extend(
            self.source_url
                .iter()
                .map(|url| (url, &["path", "line"][..])),
        );
        patterns.extend(self.issue_url.iter().map(|url| (url, &["number"][..])));
        let errors: Vec<Diagnostic> = patterns
            .iter()
            .filter_map(|(text, known)| Some(unknown_placeholder(text, known)?.at(&file.of(text))))
            .collect();
        if errors.is_empty() {
            Ok(())
        } else {
            Err(Failure(errors))
        }
    }
}

pub fn unknown_placeholder(pattern: &str, known: &[&str]) -> Option<Diagnostic> {
    let mut names = pattern
        .split('{')
        .skip(1)
        .filter_map(|piece| Some(piece.split_once('}')?.0));
    let is_word =
        |name: &str| !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphabetic());
    let name = names.find(|name| is_word(name) && !known.contains(name))?;
    let help = match name {
        "rev" | "role" => {
            format!(
                "list the project's {}s in the config, or remove it",
                name.replace("rev", "revision")
            )
        }
        _ => did_you_mean(name, known.iter().copied()),
    };
    Some(
        Diagnostic::error(
            Code::InvalidValue,
            format!("`{{{name}}}` has no value here"),
            help,
        )
        .focus(format!("{{{name}}}")),
    )
}
