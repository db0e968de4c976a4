//! The project as it lies on disk: its config and its files.

pub mod edit;
mod expression;
mod inputs;
mod location;
mod matrix_links;
mod placeholders;
mod settings;
mod tables;
mod tag;

use std::sync::{Arc, OnceLock};

pub use expression::Facts;
pub use location::Location;
pub use placeholders::unknown_placeholder;
pub use settings::{Config, DEFAULT_CATALOGUE, DEFAULT_OVERRIDES, DEFAULT_SOURCES};
pub use tables::{
    Assess, Breakdown, Columns, Criterion, Duvet, Figure, Layout, OpenFastTrace, Output, Require,
    RunnerEntry, Scope, Set, Spec, TestMacros, Tracey,
};
pub use tag::{TagEntry, TagPlace, TagVerb};

use crate::diagnostic::{Result, Span};
use crate::files::{Globs, Tree, document};
use crate::model::{Axes, List};

pub const CONFIG_FILE: &str = "reqmatrix.toml";

#[derive(Clone)]
pub struct Project {
    pub tree: Arc<Tree>,
    pub config: Config,
    pub axes: Axes,
    /// The whole config file. `config_span.of(&value)` is the span of one value in it.
    pub config_span: Span,
    /// The config's `exclude`.
    pub excluded: Globs,
    /// Read on first use, by `matrix_links_to`.
    linked_from_matrix: OnceLock<Vec<String>>,
}

impl Project {
    /// A project with no config file has the default settings.
    pub fn open(tree: Arc<Tree>, config_file: &str) -> Result<Self> {
        let config = if tree.exists(config_file) {
            document::toml(&tree.read(config_file)?)?
        } else {
            Config::default()
        };
        Self::with_config(tree, config, config_file)
    }

    pub fn with_config(tree: Arc<Tree>, config: Config, config_file: &str) -> Result<Self> {
        let config_span = Span::whole_file(config_file);
        let settled = || {
            config.validate(&config_span)?;
            Ok((
                Axes::from_config(
                    &config.revisions,
                    &config.roles,
                    &config.role_groups,
                    &config_span,
                )?,
                Globs::new(config.exclude.strs())?,
            ))
        };
        let (axes, excluded) =
            settled().map_err(|failure: crate::diagnostic::Failure| failure.at(&config_span))?;
        Ok(Self {
            tree,
            config,
            axes,
            config_span,
            excluded,
            linked_from_matrix: OnceLock::new(),
        })
    }

    /// The same settings over other files.
    pub fn with_tree(&self, tree: Arc<Tree>) -> Self {
        Self {
            tree,
            linked_from_matrix: OnceLock::new(),
            ..self.clone()
        }
    }

    /// Matches the files of some `globs` in the config. It is an error if one of them names none.
    pub fn matcher_of(&self, globs: &List) -> Result<Globs> {
        for glob in globs.iter() {
            let matches = self.tree.find(glob);
            if matches
                .map_err(|failure| failure.at(&self.config_span.of(glob)))?
                .is_empty()
            {
                return self.unmatched(glob).fail();
            }
        }
        Globs::new(globs.strs())
    }

    /// Matches every file that `generate` could write, whatever the revisions and roles.
    pub fn outputs_pattern(&self) -> Globs {
        let outputs = self.config.outputs();
        let globs: Vec<String> = outputs.iter().map(output_glob).collect();
        Globs::new(globs.iter().map(String::as_str)).unwrap_or_default()
    }
}

/// The path of an output as a glob, with `*` for each placeholder.
fn output_glob(output: &Output) -> String {
    globset::escape(&output.path)
        .replace(&globset::escape("{rev}"), "*")
        .replace(&globset::escape("{role}"), "*")
}
