//! Where a report goes: to the screen, to a file, or held against a file.

use std::path::{Path, PathBuf};

use clap::ValueEnum;

use super::session::Session;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::outputs::Planned;
use crate::project::{Tree, Written, paths};
use crate::render::terminal::Paint;

#[derive(clap::Args)]
pub struct Destination {
    /// A minijinja template, by its path from the project root
    #[arg(long, value_name = "PATH")]
    template: Option<String>,
    /// Write to FILE instead of printing
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Write nothing, and fail if FILE is not what would be written
    #[arg(long, requires = "out")]
    pub check: bool,
    /// Replace a Markdown file that reqmatrix did not generate
    #[arg(long, requires = "out")]
    force: bool,
}

impl Destination {
    pub fn template(&self) -> Option<&str> {
        self.template.as_deref()
    }

    /// The one that was `asked` for, or that the file's name or the template suggests.
    pub fn format<F: ValueEnum>(&self, asked: Option<F>, of_template: F, default: F) -> F {
        let by_name = |path: &Path| F::from_str(path.extension()?.to_str()?, true).ok();
        let implied = || self.out.as_deref().and_then(by_name).or(self.template.as_ref().map(|_| of_template));
        asked.or_else(implied).unwrap_or(default)
    }

    pub fn paint(&self, session: &Session) -> Paint {
        if self.out.is_some() { Paint::PLAIN } else { session.paint }
    }

    pub fn deliver(&self, text: String, is_markdown: bool, command: &str, session: &mut Session) -> Result<()> {
        let Some(out) = &self.out else {
            session.print(&text);
            return Ok(());
        };
        // The user named this file, so unlike one that the config names it may lie anywhere.
        let (tree, path) = (Tree::unfenced(), paths::normalize(&out.to_string_lossy()));
        let is_markdown = is_markdown && !self.template().is_some_and(|name| name.contains(".htm"));
        let planned = if is_markdown {
            Planned::markdown(&tree, &path, text, None)?
        } else {
            Planned::plain(&tree, &path, text)?
        };
        if self.check {
            let stale = planned.staleness(&format!("{command} --out {path}")).map(|it| Diagnostic {
                place: None,
                code: Code::StaleReport,
                ..it
            });
            let is_fresh = stale.is_none();
            session.report(stale.into_iter().collect());
            session.print(&if is_fresh { format!("{path} is up to date\n") } else { String::new() });
            return Ok(());
        }
        if let Some(refusal) = planned.refusal().filter(|_| !self.force) {
            return Diagnostic { place: None, ..refusal }.fail();
        }
        let written = planned.write(&tree)?;
        session.print_line(&if written == Written::Unchanged {
            format!("{path} is up to date")
        } else {
            format!("Wrote {path}")
        });
        Ok(())
    }
}
