//! The project as it lies on disk: its config and its files.

pub mod edit;
mod expression;
mod inputs;
mod settings;

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

pub use expression::Facts;
pub use settings::{
    Assess, Breakdown, Columns, Config, Criterion, DEFAULT_CATALOGUE, DEFAULT_OVERRIDES,
    DEFAULT_SOURCES, Duvet, Figure, Layout, Output, Require, RunnerEntry, Scope, Set, Spec, Tracey,
    unknown_placeholder,
};

use crate::diagnostic::{Code, Diagnostic, Result, Span, Spanned};
use crate::files::{Globs, Tree, document, paths, unreadable};
use crate::model::Axes;

pub const CONFIG_FILE: &str = "reqmatrix.toml";

/// Where a project is. Known before anything in it is read, so that even a broken config can be shown.
#[derive(Clone, Debug)]
pub struct Location {
    pub root: PathBuf,
    pub config_file: String,
}

impl Location {
    /// The nearest folder with a config, up to the top of the repository. With none, the nearest that has
    /// the default catalogue, or else `start`.
    pub fn above(start: &Path) -> Result<Self> {
        let start = canonical(start)?;
        let top = paths::repository_top(&start);
        let folders = || {
            start
                .ancestors()
                .take_while(|folder| top.is_none_or(|top| folder.starts_with(top)))
        };
        let root = folders()
            .find(|folder| folder.join(CONFIG_FILE).exists())
            .or_else(|| {
                folders().find(|folder| top.is_some() && folder.join("catalogue").is_dir())
            });
        Self::at(root.unwrap_or(&start))
    }

    pub fn at(folder: &Path) -> Result<Self> {
        Ok(Self {
            root: canonical(folder)?,
            config_file: CONFIG_FILE.into(),
        })
    }

    pub fn of_config(path: &Path) -> Result<Self> {
        let path = if path.is_dir() {
            path.join(CONFIG_FILE)
        } else {
            path.to_owned()
        };
        canonical(&path)?;
        Self::of_new_config(&path)
    }

    pub fn of_new_config(path: &Path) -> Result<Self> {
        let folder = path
            .parent()
            .filter(|folder| *folder != Path::new(""))
            .unwrap_or(Path::new("."));
        let config_file = path
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned();
        Ok(Self {
            root: canonical(folder)?,
            config_file,
        })
    }
}

fn canonical(path: &Path) -> Result<PathBuf> {
    dunce::canonicalize(path).map_err(|error| unreadable(&path.to_string_lossy(), &error).into())
}

#[derive(Clone)]
pub struct Project {
    pub tree: Arc<Tree>,
    pub config: Config,
    pub axes: Axes,
    /// The whole config file, to be narrowed by a diagnostic's focus.
    pub config_span: Span,
    pub excluded: Globs,
    linked_from_matrix: OnceLock<Vec<String>>,
}

impl Project {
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
        let groups = config
            .role_groups
            .iter()
            .map(|(name, members)| (name.to_string(), members.strings()))
            .collect();
        let settled = || {
            config.validate(&config_span)?;
            Ok((
                Axes::new(config.revisions.strings(), config.roles.strings(), groups)?,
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

    /// Matches every file that `generate` could write, whatever the revisions and roles.
    pub fn outputs_pattern(&self) -> Globs {
        let as_glob = |path: &str| {
            globset::escape(path)
                .replace("[{]rev[}]", "*")
                .replace("[{]role[}]", "*")
        };
        let globs: Vec<String> = self
            .config
            .outputs()
            .iter()
            .map(|output| as_glob(&output.path))
            .collect();
        Globs::new(globs.iter().map(String::as_str)).unwrap_or_default()
    }

    pub fn unmatched(&self, glob: &Spanned<String>) -> Diagnostic {
        let help = "paths are relative to the config, and only `**` crosses folders; fix the glob or remove it";
        Diagnostic::error(
            Code::UnmatchedGlob,
            format!("`{glob}` matches no file"),
            help,
        )
        .at(&self.config_span.of(glob))
    }
}
