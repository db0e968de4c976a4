//! Flags that several commands share.

use std::path::PathBuf;

use clap::{Args, ColorChoice, ValueEnum};

use crate::files::Overwrite;
use crate::model::Selection;

#[derive(Args)]
#[command(next_help_heading = "Options for every command")]
pub struct Global {
    /// The config file [default: the nearest reqmatrix.toml, walking up]
    #[arg(long, global = true, value_name = "PATH")]
    pub config: Option<PathBuf>,
    /// Leave out the files that git does not track, as a commit would
    #[arg(long, global = true)]
    pub tracked: bool,
    /// Make warnings fail
    #[arg(long, global = true, value_name = "WHAT")]
    pub deny: Option<Deny>,
    /// Show every diagnostic and result, with none folded
    #[arg(short, long, global = true)]
    pub verbose: bool,
    /// When to use colour
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto")]
    pub color: ColorChoice,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Deny {
    Warnings,
}

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
pub enum TextOrJson {
    #[default]
    Text,
    Json,
}

#[derive(Args)]
#[command(next_help_heading = "Selection (each may be repeated)")]
pub struct Select {
    /// Ids, or globs such as 'ping-*'
    #[arg(long, value_name = "GLOB")]
    id: Vec<String>,
    /// A requirement and all its descendants
    #[arg(long, value_name = "ID")]
    under: Vec<String>,
    /// Revisions: a,b or a..b or a.. or ..b
    #[arg(long)]
    rev: Vec<String>,
    /// Roles or role groups
    #[arg(long)]
    role: Vec<String>,
    /// MUST, SHOULD, MAY or other; the first two take in their NOT
    #[arg(long)]
    level: Vec<String>,
    /// Areas of the catalogue
    #[arg(long)]
    area: Vec<String>,
    /// tested, manual, gap, suspect, missing or n/a
    #[arg(long)]
    status: Vec<String>,
    /// Labels
    #[arg(long, value_name = "KEY=VALUE")]
    label: Vec<String>,
    /// Requirements whose text has all these words
    #[arg(long, value_name = "WORDS")]
    text: Vec<String>,
    /// Requirements that a test covers: its name, its file or folder, or a glob
    #[arg(long, value_name = "GLOB")]
    test: Vec<String>,
}

impl From<Select> for Selection {
    fn from(flags: Select) -> Self {
        Self {
            id: flags.id.into_iter().collect(),
            under: flags.under.into_iter().collect(),
            rev: flags.rev.into_iter().collect(),
            role: flags.role.into_iter().collect(),
            level: flags.level.into_iter().collect(),
            area: flags.area.into_iter().collect(),
            status: flags.status.into_iter().collect(),
            label: flags.label.into_iter().collect(),
            text: flags.text.into_iter().collect(),
            test: flags.test.into_iter().collect(),
        }
    }
}

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
pub enum FindingsFormat {
    #[default]
    Text,
    /// For a pull-request comment or a job summary
    Markdown,
    Json,
    /// Workflow annotations
    Github,
    Sarif,
}

/// The meaning of a command's `--force` flag.
pub fn overwrite(force: bool) -> Overwrite {
    if force {
        Overwrite::Forced
    } else {
        Overwrite::OwnFiles
    }
}
