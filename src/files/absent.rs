//! Files and folders that belong to the project, but whose content is not there to be read.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use crate::diagnostic::{Code, Diagnostic, Severity, quoted_list};

/// Why the content is not there.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Absence {
    EmptySubmodule,
    /// The submodule's repository lacks the commit that is recorded for it.
    SubmoduleCommit(String),
    SparseCheckout,
    LfsPointer,
    /// A partial clone has not fetched the file's object.
    Unfetched,
    BrokenLink,
    LinkOutside,
    /// git checked a link out as a plain file, as it does on Windows by default.
    LinkAsFile,
}

/// A path, from the project root, that has no content to read.
#[derive(Clone, Debug)]
pub struct Absent {
    pub path: Arc<str>,
    pub reason: Absence,
}

impl Absent {
    pub fn new(path: &str, reason: Absence) -> Self {
        Self {
            path: path.into(),
            reason,
        }
    }

    pub fn error(&self) -> Diagnostic {
        self.reason.diagnostic([&*self.path])
    }

    /// One diagnostic for each severity and reason, which names the paths that are absent for it.
    pub fn diagnostics(inputs: &[(Self, Severity)]) -> Vec<Diagnostic> {
        let mut groups = BTreeMap::<(Severity, &Absence), BTreeSet<&str>>::new();
        for (absent, severity) in inputs {
            groups
                .entry((*severity, &absent.reason))
                .or_default()
                .insert(&absent.path);
        }
        groups
            .into_iter()
            .map(|((severity, reason), paths)| reason.diagnostic(paths).with_severity(severity))
            .collect()
    }
}

impl Absence {
    /// Whether the path may stand for a whole folder, and not just for one file.
    pub fn may_be_folder(&self) -> bool {
        !matches!(
            self,
            Self::SparseCheckout | Self::LfsPointer | Self::Unfetched
        )
    }

    /// An error that names `paths`, which are all absent for this reason.
    fn diagnostic<'a>(&self, paths: impl IntoIterator<Item = &'a str>) -> Diagnostic {
        let (cause, help) = match self {
            Self::EmptySubmodule => (
                "the submodule is not checked out".to_owned(),
                "run `git submodule update --init --recursive` (in actions/checkout, set \
                 `submodules: recursive`), or name it under `exclude`",
            ),
            Self::SubmoduleCommit(commit) => (
                format!("this clone lacks the submodule's commit {commit}"),
                "run `git submodule update --init`, then `git fetch origin COMMIT` inside the \
                 submodule; or, if the branch removes it or can do without it, name it under `exclude`",
            ),
            Self::SparseCheckout => (
                "the sparse checkout leaves it out".to_owned(),
                "widen the checkout with `git sparse-checkout add`, or name it under `exclude`",
            ),
            Self::LfsPointer => (
                "only its Git LFS pointer is here".to_owned(),
                "run `git lfs pull`, and for the base of a diff `git lfs fetch origin BASE` (in \
                 actions/checkout, set `lfs: true`)",
            ),
            Self::Unfetched => (
                "git does not have its content, as in a partial clone".to_owned(),
                "reqmatrix never fetches; run `git diff --stat BASE` once, which makes git fetch \
                 the files that changed",
            ),
            Self::BrokenLink => (
                "it is a link that leads nowhere".to_owned(),
                "fix the link, or name it under `exclude`",
            ),
            Self::LinkAsFile => (
                "it is a link that git checked out as a plain file".to_owned(),
                "set `git config core.symlinks true` and check it out again, or name it under \
                 `exclude`",
            ),
            Self::LinkOutside => (
                "it is a link that does not lead to a place inside the repository".to_owned(),
                "keep the file inside the repository and outside .git, or name the link under \
                 `exclude`",
            ),
        };
        let code = match self {
            Self::LinkOutside => Code::OutsideRepository,
            _ => Code::AbsentInput,
        };
        Diagnostic::error(
            code,
            format!("cannot read {}: {cause}", quoted_list(paths)),
            help,
        )
    }
}
