//! The project as it was at the merge base, read from that commit with its own config.

use std::sync::Arc;

use crate::config::{CONFIG_FILE, DEFAULT_CATALOGUE, Project};
use crate::diagnostic::{Code, Diagnostic, Failure, Result, Severity, has_errors, quoted_list};
use crate::files::{Absence, Absent, Tree, git, paths};
use crate::workspace::{Purpose, Workspace};

pub struct Base {
    pub commit: String,
    pub workspace: Workspace,
}

impl Base {
    /// Fails if a part of the base cannot be read. A slip in a row or an annotation is no failure,
    /// because the branch may be the one that fixes it.
    pub fn load(head: &Project, reference: &str) -> Result<Self> {
        let commit = git::merge_base(head.tree.root(), reference)?;
        let config_file = &head.config_span.path;
        let mut tree = head.tree.at_commit(&commit)?;
        if let Some(folder) = former_root(&tree, &head.tree, config_file)? {
            tree = tree.rooted_at(&folder);
        }
        let config_file = &former_config(&tree, &head.tree, config_file)?;
        let tree = Arc::new(tree);
        // Where the branch fixes the config, its own is the best reading of the base.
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
        let mut warnings = Vec::new();
        // A submodule that is not checked out has no base either, and one warning says enough.
        let mut unread = unread_inputs(tree, &head.project);
        let absent_now = head.project.tree.absent_inputs();
        unread.retain(|(absent, _)| absent_now.iter().all(|(now, _)| now.path != absent.path));
        warnings.extend(Absent::diagnostics(&unread).into_iter().map(about_base));
        let ignored = tree.ignored_files_read();
        if !ignored.is_empty() {
            let names = quoted_list(ignored.iter().map(String::as_str));
            let message = format!("git ignores {names}, so a change there cannot be seen");
            let help = "commit it, or make its folder a submodule; until then the base is read with today's copy";
            warnings
                .push(Diagnostic::error(Code::Git, message, help).with_severity(Severity::Warning));
        }
        warnings
    }
}

/// The inputs of the `base` that this clone lacks. The branch's `exclude` says that it can do
/// without one. A broken link is no such input: it is all that the commit has.
fn unread_inputs(base: &Tree, head: &Project) -> Vec<(Absent, Severity)> {
    let mut inputs = base.absent_inputs();
    inputs
        .retain(|(absent, _)| !matches!(absent.reason, Absence::BrokenLink | Absence::LinkOutside));
    for (_, severity) in inputs
        .iter_mut()
        .filter(|(absent, _)| head.excluded.is_match(&absent.path))
    {
        *severity = Severity::Warning;
    }
    inputs
}

/// The name that the config had in the `base`: today's, or that of a file which has gone since and
/// had the usual name or today's text.
fn former_config(base: &Tree, head: &Tree, config_file: &str) -> Result<Arc<str>> {
    if base.exists(config_file) {
        return Ok(config_file.into());
    }
    let text = head.read_output(config_file);
    let mut gone = base
        .find_listed("*.toml")?
        .files
        .into_iter()
        .filter(|path| !head.exists(path));
    let former = gone.find(|path| **path == *CONFIG_FILE || base.read_output(path) == text);
    Ok(former.unwrap_or_else(|| config_file.into()))
}

fn in_base(diagnostics: Vec<Diagnostic>) -> Failure {
    Failure(
        diagnostics
            .into_iter()
            .filter(Diagnostic::is_error)
            .map(about_base)
            .collect(),
    )
}

/// A place in the base is not that place in the working directory, so only its file is kept.
fn about_base(diagnostic: Diagnostic) -> Diagnostic {
    let file = diagnostic
        .span
        .as_ref()
        .map_or(String::new(), |span| format!("'s `{}`", span.path));
    let message = format!("in the base{file}, {}", diagnostic.message);
    Diagnostic {
        message,
        span: None,
        related: Vec::new(),
        ..diagnostic
    }
}

/// Where the project was in the `base`, if its folder has since been moved.
///
/// A project is known by its config, or else by the default catalogue. If several have gone, one
/// that holds the same text as today's is taken first.
fn former_root(base: &Tree, head: &Tree, config_file: &str) -> Result<Option<String>> {
    let landmarks = [config_file, paths::folder(DEFAULT_CATALOGUE)];
    if landmarks.iter().any(|landmark| base.exists(landmark)) {
        return Ok(None);
    }
    let top = "../".repeat(base.depth());
    for landmark in landmarks {
        let mut candidates = Vec::new();
        for path in base.find_listed(&format!("{top}**/{landmark}"))?.files {
            let from_top = format!("/{}", base.in_repository(&path));
            let Some((folder, _)) = from_top.rsplit_once(&format!("/{landmark}")) else {
                continue;
            };
            let below_root = &from_top[folder.len() + 1..];
            let root = base.shortest(&paths::normalize(&format!("{top}.{folder}")));
            if head.exists(below_root) && !head.exists(&paths::join(&root, landmark)) {
                let is_changed = base.read_output(&path) != head.read_output(below_root);
                candidates.push((is_changed, root));
            }
        }
        if let Some((_, root)) = candidates.into_iter().min() {
            return Ok(Some(root));
        }
    }
    Ok(None)
}
