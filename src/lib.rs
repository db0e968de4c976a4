//! reqmatrix keeps a requirements-traceability matrix true. Most people use its command line; this
//! library lets `cargo test` fail when `reqmatrix check` would.
//!
//! ```no_run
//! fn the_matrix_is_true() -> Result<(), reqmatrix::CheckError> {
//!     reqmatrix::check(env!("CARGO_MANIFEST_DIR"))
//! }
//! ```

// Much of each module serves only the commands.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

/// A regex that is compiled on first use. Every pattern is a constant that the tests exercise.
macro_rules! lazy_regex {
    ($pattern:expr) => {
        std::sync::LazyLock::new(|| $pattern.parse().expect("a constant pattern is valid"))
    };
}

// Data flows down this list, and a module imports only from those above it.
mod diagnostic;

mod model;

mod files;

mod config;

mod spec;

mod catalogue;

mod frameworks;

mod claims;

mod interop;

mod matrix;

mod results;

mod workspace;

mod actions;

mod render;

mod outputs;

#[cfg(feature = "cli")]
mod lsp;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use config::{Location, Project};
use diagnostic::{Diagnostic, Failure, has_errors};
use files::Tree;
use model::Selection;
use render::diagnostics;
use render::locate::Locator;
use render::terminal::{Paint, Verbosity};
use workspace::{Purpose, Workspace};

/// Does what `reqmatrix check` does for the project in or above `folder`. Writes and prints nothing.
///
/// # Errors
///
/// A matrix file is stale, an input has an error, or a required cell is missing.
pub fn check(folder: impl AsRef<Path>) -> Result<(), CheckError> {
    let location =
        Location::above(folder.as_ref()).map_err(|failure| CheckError::new(failure.0, None))?;
    let tree = Arc::new(Tree::new(&location.root));
    let findings = check_project(tree.clone(), &location).unwrap_or_else(|failure| failure.0);
    if has_errors(&findings) {
        Err(CheckError::new(findings, Some(&tree)))
    } else {
        Ok(())
    }
}

fn check_project(tree: Arc<Tree>, location: &Location) -> Result<Vec<Diagnostic>, Failure> {
    let project = Project::open(tree, &location.config_file)?;
    let workspace = Arc::new(Workspace::open(project, Purpose::Matrix)?);
    let check = outputs::check::check(&workspace, &Selection::default())?;
    Ok(check.findings.into_all())
}

/// Why [`check`] failed. It prints as the command's own diagnostics, from `unwrap` and `?` too.
pub struct CheckError(String);

impl CheckError {
    fn new(mut findings: Vec<Diagnostic>, tree: Option<&Tree>) -> Self {
        diagnostics::sort(&mut findings);
        let mut locator = Locator::default();
        if let Some(tree) = tree {
            let files = diagnostics::files(&findings, Verbosity::Normal);
            outputs::sources::read_into(&mut locator, tree, files);
        }
        Self(diagnostics::text(
            &findings,
            Verbosity::Normal,
            &locator,
            Paint::PLAIN,
        ))
    }
}

impl fmt::Display for CheckError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(
            f,
            "the requirements matrix does not hold\n\n{}",
            self.0.trim_end()
        )
    }
}

/// `unwrap`, and a test that returns an error, print this form, so it has to be readable too.
impl fmt::Debug for CheckError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for CheckError {}
