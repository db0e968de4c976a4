//! The project as it was at some commit, read from that with its own config.

use std::sync::Arc;

use super::moved::{former_config, former_root};
use crate::config::Project;
use crate::diagnostic::{Code, Diagnostic, Failure, Result, Severity, has_errors, quoted_list};
use crate::files::{Absence, Absent, Tree, git};
use crate::workspace::{Purpose, Workspace};

pub struct Base {
    pub commit: String,
    pub workspace: Workspace,
}

impl Base {
    /// At the commit where the checkout parted from `reference`.
    pub fn at_merge_base(head: &Project, reference: &str) -> Result<Self> {
        Self::load(head, git::merge_base(head.tree.root(), reference)?)
    }

    /// At just the commit that `reference` names.
    pub fn at(head: &Project, reference: &str) -> Result<Self> {
        Self::load(head, git::commit_named(head.tree.root(), reference)?)
    }

    /// Fails if a part of the base cannot be read. An error in a row or an annotation is no failure,
    /// because the branch may be the one that fixes it.
    fn load(head: &Project, commit: String) -> Result<Self> {
        let config_file = &head.config_span.path;
        let mut tree = head.tree.at_commit(&commit)?;
        if let Some(folder) = former_root(&tree, &head.tree, config_file)? {
            tree = tree.rooted_at(&folder);
        }
        let config_file = &former_config(&tree, &head.tree, config_file)?;
        let tree = Arc::new(tree);
        // If the base's config is broken, the branch may be fixing it, so the branch's is used.
        let project = Project::open(tree.clone(), config_file)
            .or_else(|_| Project::with_config(tree.clone(), head.config.clone(), config_file))?;
        let workspace =
            Workspace::open(project, Purpose::Matrix).map_err(|failure| in_base(failure.0))?;
        let absent = Absent::diagnostics(&unread_inputs(&tree, head));
        if has_errors(&absent) {
            return Err(in_base(absent));
        }
        if !workspace.has_catalogue_rows && !workspace.broken_files.is_empty() {
            return Err(in_base(workspace.diagnostics));
        }
        Ok(Self { commit, workspace })
    }

    /// Warnings about the parts of the base that the comparison cannot see, and that `head` does
    /// not warn of by itself.
    pub fn warnings_beyond(&self, head: &Workspace) -> Vec<Diagnostic> {
        let tree = &self.workspace.project.tree;
        // A submodule that is not checked out has no base either, and one warning says enough.
        let mut unread = unread_inputs(tree, &head.project);
        let absent_now = head.project.tree.absent_inputs();
        unread.retain(|(absent, _)| absent_now.iter().all(|(now, _)| now.path != absent.path));
        let mut warnings: Vec<Diagnostic> = Absent::diagnostics(&unread)
            .into_iter()
            .map(about_base)
            .collect();
        let ignored = tree.ignored_files_read();
        if !ignored.is_empty() {
            let names = quoted_list(ignored.iter().map(String::as_str));
            let message = format!("git ignores {names}, so a change there cannot be seen");
            let help = "commit it, or make its folder a submodule; until then the base is read with today's copy";
            warnings.push(Diagnostic::warning(Code::Git, message, help));
        }
        warnings
    }
}

/// The inputs of the `base` that this clone lacks. One that the branch's config excludes is only
/// a warning. A bad link is left out, because no fetch would make it any better.
fn unread_inputs(base: &Tree, head: &Project) -> Vec<(Absent, Severity)> {
    let mut inputs = base.absent_inputs();
    inputs
        .retain(|(absent, _)| !matches!(absent.reason, Absence::BrokenLink | Absence::LinkOutside));
    for (absent, severity) in &mut inputs {
        if head.excluded.is_match(&absent.path) {
            *severity = Severity::Warning;
        }
    }
    inputs
}

/// The errors among the base's `diagnostics`.
fn in_base(diagnostics: Vec<Diagnostic>) -> Failure {
    let errors = diagnostics.into_iter().filter(Diagnostic::is_error);
    Failure(errors.map(about_base).collect())
}

/// A span in the base does not fit the file in the working directory, so the message names the
/// file, and the spans and the fix are dropped.
fn about_base(diagnostic: Diagnostic) -> Diagnostic {
    let message = match &diagnostic.span {
        Some(span) => format!("in the base's `{}`, {}", span.path, diagnostic.message),
        None => format!("in the base, {}", diagnostic.message),
    };
    Diagnostic {
        message,
        span: None,
        related: Vec::new(),
        fix: Vec::new(),
        ..diagnostic
    }
}
