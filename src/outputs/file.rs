//! One generated file: what it holds, what it should hold, and whether it may be replaced.

use std::path::PathBuf;

use super::marking::{self, Marking};
use super::stale;
use crate::diagnostic::{Code, Diagnostic, Result, Span, limits};
use crate::files::generated::{self, REGION_BEGIN, REGION_END};
use crate::files::{
    Overwrite, Ownership, Source, Written, decode_lossy, may_replace, read_file, write_text,
};
use crate::render::report::{is_report, without_sources};
use crate::workspace::Protected;

pub struct OutputFile {
    /// As the user wrote it.
    pub path: String,
    /// With every link followed.
    real_path: PathBuf,
    marking: Marking,
    existing: Existing,
    new_text: String,
    /// Only a file of the matrix has one.
    digest: Option<String>,
}

/// What is at the path already. Its text has no BOM, and `\n` for every line ending.
enum Existing {
    Nothing,
    Generated(String),
    /// The user's own file, with a region that is reqmatrix's to fill.
    WithRegion(String),
    /// The user's own file.
    Foreign(String),
}

/// Why a file is not what it should be.
pub enum Mismatch {
    /// Generating it again would put it right.
    Stale(Diagnostic),
    /// It is the user's own file, which reqmatrix will not replace.
    Foreign(Diagnostic),
}

/// Whether `text` is a matrix, a report or an assessment, by its mark or its shape.
pub fn is_generated(text: &str) -> bool {
    generated::is_marked(text) || is_report(text)
}

impl Existing {
    fn of(text: String) -> Self {
        if text.trim().is_empty() || is_generated(&text) {
            Self::Generated(text)
        } else {
            Self::Foreign(text)
        }
    }

    fn text(&self) -> Option<&str> {
        match self {
            Self::Nothing => None,
            Self::Generated(text) | Self::WithRegion(text) | Self::Foreign(text) => Some(text),
        }
    }
}

impl OutputFile {
    /// Reads what is at `real_path`, and works out the text that puts `body` there.
    pub fn new(path: &str, real_path: PathBuf, body: String, marking: Marking) -> Result<Self> {
        let mut bytes = Vec::new();
        let mut existing = Existing::Nothing;
        if real_path.exists() {
            bytes = read_file(&real_path, path, limits::OUTPUT_BYTES as u64)?;
            existing = Existing::of(decode_lossy(&bytes).into_owned());
        }
        let region = match (&existing, marking) {
            (Existing::Foreign(text), Marking::Markdown) => {
                generated::region(&Source::new(path, text))?
            }
            _ => None,
        };
        let new_text = if let Some(region) = region {
            // The rest of the file is written back, so every byte of it must be valid text.
            let text = Source::decode(path, &bytes)?.text;
            let filled = marking::fill_region(&text, region, body);
            existing = Existing::WithRegion(text);
            filled
        } else {
            marking.whole_file(body)
        };
        Ok(Self {
            path: path.to_owned(),
            real_path,
            marking,
            existing,
            new_text,
            digest: None,
        })
    }

    /// Leaves the names and dates of result files out of both texts, for a comparison. They differ
    /// with every run, and a committed report is true as long as its results are.
    pub fn without_sources(mut self) -> Self {
        if let Existing::Generated(old) | Existing::WithRegion(old) = &mut self.existing {
            *old = without_sources(old);
        }
        self.new_text = without_sources(&self.new_text);
        self
    }

    pub fn with_digest(self, digest: String) -> Self {
        Self {
            digest: Some(digest),
            ..self
        }
    }

    /// Whether the file is not there yet, and would be one of the `inputs` once it is.
    pub fn would_become_input(&self, inputs: &Protected) -> bool {
        matches!(self.existing, Existing::Nothing) && inputs.would_contain(&self.real_path)
    }

    /// The existing text was read without a BOM or carriage returns, so those do not count.
    fn is_up_to_date(&self) -> bool {
        let Some(old_text) = self.existing.text() else {
            return false;
        };
        let new_lines = self.new_text.trim_start_matches('\u{feff}').lines();
        old_text == self.new_text || old_text.lines().eq(new_lines)
    }

    /// Fails if writing the file would lose what a person wrote, or change an input.
    pub fn check_replaceable(&self, inputs: &Protected, overwrite: Overwrite) -> Result<()> {
        let owner = match self.existing {
            Existing::WithRegion(_) => Ownership::Reqmatrix,
            _ if self.is_up_to_date() => Ownership::Reqmatrix,
            _ if inputs.contains(&self.real_path) => Ownership::Input,
            Existing::Foreign(_) => Ownership::User,
            Existing::Nothing | Existing::Generated(_) => Ownership::Reqmatrix,
        };
        may_replace(&self.path, owner, overwrite, &self.help_for_foreign_file())
    }

    fn help_for_foreign_file(&self) -> String {
        if self.marking == Marking::Markdown {
            format!(
                "choose another path, mark a region in it with `{REGION_BEGIN}` and \
                 `{REGION_END}`, or replace it with `--force`"
            )
        } else {
            "choose another path, or replace it with `--force`".to_owned()
        }
    }

    /// Call `check_replaceable` first.
    pub fn write(&self) -> Result<Written> {
        if self.existing.text() == Some(&self.new_text) {
            Ok(Written::Unchanged)
        } else {
            write_text(&self.real_path, &self.new_text)
        }
    }

    /// `None` if the file is up to date. `command` is the one that writes it.
    pub fn mismatch(&self, command: &str) -> Option<Mismatch> {
        if self.is_up_to_date() {
            return None;
        }
        match &self.existing {
            Existing::Nothing => {
                let error = self.stale_error("has not been generated", command);
                Some(Mismatch::Stale(error))
            }
            Existing::Generated(old) | Existing::WithRegion(old) => {
                let new = &self.new_text;
                let reason = stale::reason(old, new, self.digest.as_deref());
                let span = Span::new(
                    &self.path.as_str().into(),
                    stale::from_first_change(old, new),
                );
                let error = self.stale_error(reason, command).at(&span);
                Some(Mismatch::Stale(error.detail(stale::short_diff(old, new))))
            }
            Existing::Foreign(_) => self.foreign_error().map(Mismatch::Foreign),
        }
    }

    fn stale_error(&self, reason: &str, command: &str) -> Diagnostic {
        let help = format!("run `{command}` and commit the result");
        Diagnostic::error(Code::StaleMatrix, format!("`{}` {reason}", self.path), help)
    }

    /// The error with which writing the user's file would be refused.
    fn foreign_error(&self) -> Option<Diagnostic> {
        let help = self.help_for_foreign_file();
        let mut refusal =
            may_replace(&self.path, Ownership::User, Overwrite::OwnFiles, &help).err()?;
        Some(refusal.0.pop()?.in_file(&self.path))
    }
}
