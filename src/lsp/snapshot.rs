//! A project as it was at one moment, with the editor's unsaved text over the disk.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use gen_lsp_types::Uri;

use super::documents::{Document, Documents};
use super::text::Text;
use super::uri;
use crate::config::{Location, Project};
use crate::diagnostic::{Diagnostic, Result};
use crate::files::{Source, Tree, git, paths};
use crate::frameworks::{self, TestFile, TestFiles};
use crate::model::Selection;
use crate::outputs::check::{Findings, check_inputs, check_outputs};
use crate::render::hover::Statuses;
use crate::workspace::{Kept, Workspace};

/// All that a snapshot is built from.
pub struct Order {
    pub location: Location,
    /// The root as the editor names it, which may be through a link.
    pub shown_root: PathBuf,
    /// It may have listed its files already, for an earlier snapshot.
    pub disk: Arc<Tree>,
    pub documents: Documents,
    /// The number of the last change that it has.
    pub generation: u64,
    /// What the last snapshot laid over the disk.
    pub earlier_buffers: Buffers,
    /// That of the last snapshot, if only the text of code has changed since.
    pub kept: Option<Arc<Kept>>,
}

/// Texts, by their paths from the root.
pub type Buffers = BTreeMap<String, Arc<Text>>;

pub struct Snapshot {
    pub generation: u64,
    pub files: Files,
    /// `None` if the config cannot be read.
    pub workspace: Option<Arc<Workspace>>,
    pub kept: Arc<Kept>,
    pub findings: Findings,
    pub extent: Extent,
}

/// How much of `check` was done.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Extent {
    /// An input has an error, so nothing is known to be missing.
    Errors,
    /// `generate` reads only what is saved, so until all is, a stale matrix cannot be fixed.
    Inputs,
    Whole,
}

/// The texts that a snapshot's spans point into.
pub struct Files {
    disk: Arc<Tree>,
    shown_root: PathBuf,
    documents: Documents,
    pub buffers: Buffers,
    /// Those whose brackets do not pair. An earlier text stands in for each.
    half_typed: Vec<String>,
}

impl Snapshot {
    pub fn build(order: Order) -> Self {
        let mut files = Files {
            buffers: unsaved(&order.disk, &order.documents),
            disk: order.disk,
            shown_root: order.shown_root,
            documents: order.documents,
            half_typed: Vec::new(),
        };
        let open = |files: &Files| Project::open(files.tree(), &order.location.config_file);
        let mut kept = Arc::default();
        let workspace = open(&files).and_then(|project| {
            files.set_half_typed_aside(&project, &order.earlier_buffers);
            kept = files.still_true(order.kept, &order.earlier_buffers);
            kept.open(project.with_tree(files.tree())).map(Arc::new)
        });
        let checked = workspace
            .clone()
            .and_then(|it| check(&it, files.are_saved(&it)));
        let (findings, extent) = checked.unwrap_or_else(|failure| {
            (
                Findings {
                    other: failure.0,
                    ..Findings::default()
                },
                Extent::Errors,
            )
        });
        Self {
            generation: order.generation,
            files,
            workspace: workspace.ok(),
            kept,
            findings,
            extent,
        }
    }

    /// An error in code can only cost a cover. Any other could hide a gap, and so show a cell as tested.
    /// So could the earlier text that stands in for a half-typed file.
    pub fn statuses(&self) -> Statuses {
        let is_in_code = |it: &Diagnostic| {
            it.span
                .as_ref()
                .is_some_and(|span| frameworks::is_code(&span.path))
        };
        let mut errors = self.findings.other.iter().filter(|it| it.is_error());
        let is_sound = self.extent > Extent::Errors || errors.all(is_in_code);
        match is_sound && !self.rests_on_stand_in() {
            true => Statuses::Known,
            false => Statuses::Unknown,
        }
    }

    fn rests_on_stand_in(&self) -> bool {
        let matters =
            |it: &Arc<Workspace>| self.files.half_typed().any(|path| matters_to(it, path));
        self.workspace.as_ref().is_some_and(matters)
    }
}

fn check(workspace: &Arc<Workspace>, is_saved: bool) -> Result<(Findings, Extent)> {
    let mut check = check_inputs(workspace, &Selection::default())?;
    let extent = match (&check.cells, is_saved) {
        (None, _) => Extent::Errors,
        (Some(_), false) => Extent::Inputs,
        (Some(_), true) => {
            check_outputs(workspace, &mut check.findings);
            Extent::Whole
        }
    };
    Ok((check.findings, extent))
}

/// An ignored file may not.
fn matters_to(workspace: &Workspace, path: &str) -> bool {
    let tree = &workspace.project.tree;
    tree.is_listed(path)
        || tree.files_read().iter().any(|it| it == path)
        || paths::is_within(path, "..")
}

fn unsaved(disk: &Tree, documents: &Documents) -> Buffers {
    let own = documents.iter().filter(|(file, _)| disk.holds(file));
    let texts = own.map(|(file, document)| (disk.path_to(file), document.text.clone()));
    texts
        .filter(|(path, text)| disk.read_output(path).as_ref() != Some(&text.content))
        .filter(|(path, _)| disk.exists(path) || !git::ignores(disk.root(), path))
        .collect()
}

impl Files {
    fn tree(&self) -> Arc<Tree> {
        let texts = self
            .buffers
            .iter()
            .map(|(path, text)| (path.clone(), text.content.clone()));
        Arc::new(self.disk.with_buffers(texts.collect()))
    }

    /// No test can be named in such a file, so each of its annotations would be an error.
    fn set_half_typed_aside(&mut self, project: &Project, earlier: &Buffers) {
        let test_files = TestFiles::new(project.tree.clone(), &project.config);
        let is_unbalanced = |(path, text): &(&String, &Arc<Text>)| {
            let file = TestFile::new(Arc::new(Source::new(path, &text.content)), &test_files);
            file.outline.unbalanced.is_some()
        };
        self.half_typed = self
            .buffers
            .iter()
            .filter(is_unbalanced)
            .map(|(path, _)| path.clone())
            .collect();
        for path in &self.half_typed {
            match earlier.get(path) {
                Some(text) => self.buffers.insert(path.clone(), text.clone()),
                None => self.buffers.remove(path),
            };
        }
    }

    /// What is left of all that was `kept` of the `earlier` texts.
    fn still_true(&self, kept: Option<Arc<Kept>>, earlier: &Buffers) -> Arc<Kept> {
        let kept = kept.unwrap_or_default();
        for path in self.buffers.keys().chain(earlier.keys()) {
            match (self.buffers.get(path), earlier.get(path)) {
                (Some(now), Some(before)) if now.content == before.content => {}
                // A file that was never saved comes and goes with its buffer.
                (None, _) | (_, None) if !self.disk.exists(path) => return Arc::default(),
                _ => kept.forget(path),
            }
        }
        kept
    }

    /// Whether all those are saved that matter to the `workspace`.
    pub fn are_saved(&self, workspace: &Workspace) -> bool {
        let mut unsaved = self.buffers.keys().chain(&self.half_typed);
        !unsaved.any(|path| matters_to(workspace, path))
    }

    pub fn half_typed(&self) -> impl Iterator<Item = &str> {
        self.half_typed.iter().map(String::as_str)
    }

    pub fn root(&self) -> &Path {
        self.disk.root()
    }

    /// The path from the root to a real `file`, if it is in the project's repository.
    pub fn path_to(&self, file: &Path) -> Option<String> {
        self.disk.holds(file).then(|| self.disk.path_to(file))
    }

    pub fn document(&self, path: &str) -> Option<&Document> {
        self.documents.get(&below(self.root(), path))
    }

    pub fn uri(&self, path: &str) -> Uri {
        match self.document(path) {
            Some(document) => document.uri.clone(),
            None if paths::is_within(path, "..") => uri::of_path(&below(self.root(), path)),
            None => uri::of_path(&below(&self.shown_root, path)),
        }
    }

    /// Empty for a file that cannot be read.
    pub fn text(&self, path: &str) -> Arc<Text> {
        let read = || Arc::new(Text::new(&self.disk.read_bytes(path).unwrap_or_default()));
        let is_whole = self.half_typed().all(|it| it != path);
        let open = || Some(&self.document(path).filter(|_| is_whole)?.text);
        self.buffers
            .get(path)
            .or_else(open)
            .cloned()
            .unwrap_or_else(read)
    }
}

fn below(root: &Path, path: &str) -> PathBuf {
    let mut file = root.to_owned();
    for name in path.split('/') {
        match name {
            ".." => _ = file.pop(),
            name => file.push(name),
        }
    }
    file
}
