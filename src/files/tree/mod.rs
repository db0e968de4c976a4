//! The project's files, in the working directory or in a commit. Paths are from the project root,
//! and none can lead out of the repository.

mod find;
mod hash;
mod read;
mod submodules;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

pub use find::Matches;
pub use read::Contents;

use super::commit::Commit;
use super::listing::Listing;
use super::store::{Located, Store};
use super::working::Working;
use super::{Absence, Absent, paths};
use crate::diagnostic::{Code, Diagnostic, Failure, Result};
use read::Reads;

pub struct Tree {
    root: PathBuf,
    /// The top of the repository, or the root where there is no repository.
    top: PathBuf,
    root_from_top: String,
    origin: Origin,
    /// Text that is not saved, which stands in for the file of the same path.
    buffers: BTreeMap<String, String>,
    below_root: OnceLock<Result<Listing>>,
    whole_repository: OnceLock<Result<Listing>>,
    files: OnceLock<Vec<Arc<str>>>,
    reads: Mutex<Reads>,
}

#[derive(Clone)]
enum Origin {
    Working(Working),
    Commit(Arc<Commit>),
}

impl Tree {
    /// The working directory.
    pub fn new(root: &Path) -> Self {
        let top = paths::repository_top(root).unwrap_or(root);
        Self::of(root, top, Origin::Working(Working::new(top)))
    }

    fn of(root: &Path, top: &Path, origin: Origin) -> Self {
        let below_top = root.strip_prefix(top).unwrap_or(Path::new(""));
        Self {
            root: root.to_owned(),
            top: top.to_owned(),
            root_from_top: paths::normalize(&below_top.to_string_lossy()),
            origin,
            buffers: BTreeMap::new(),
            below_root: OnceLock::new(),
            whole_repository: OnceLock::new(),
            files: OnceLock::new(),
            reads: Mutex::default(),
        }
    }

    /// The same folder as it was at `commit`.
    pub fn at_commit(&self, commit: &str) -> Result<Self> {
        let commit = Commit::read(&self.top, commit)?;
        Ok(Self::of(
            &self.root,
            &self.top,
            Origin::Commit(Arc::new(commit)),
        ))
    }

    /// The working directory as if it had no untracked file but those at the paths `kept`.
    pub fn without_untracked(&self, kept: &[&str]) -> Result<Self> {
        let kept = Vec::from_iter(kept.iter().map(|path| self.in_repository(path)));
        let working = Working::new(&self.top).without_untracked(&kept)?;
        Ok(Self::of(&self.root, &self.top, Origin::Working(working)))
    }

    /// Those that `without_untracked` leaves out, by their paths from the top.
    pub fn hidden_files(&self) -> BTreeSet<&str> {
        match &self.origin {
            Origin::Working(working) => working.hidden.iter().map(String::as_str).collect(),
            Origin::Commit(_) => BTreeSet::new(),
        }
    }

    /// The same working directory or commit, seen from another `folder` of the repository.
    pub fn rooted_at(&self, folder: &str) -> Self {
        Self::of(
            &self.top.join(self.in_repository(folder)),
            &self.top,
            self.origin.clone(),
        )
    }

    /// The same files with unsaved text over them, by path. A buffer may be a new file. The others
    /// are not listed again.
    pub fn with_buffers(&self, buffers: BTreeMap<String, String>) -> Self {
        let mut tree = Self {
            buffers: self.buffers.clone().into_iter().chain(buffers).collect(),
            ..self.rooted_at("")
        };
        let listing = self.listing_around("").cloned();
        let listing = listing.map(|it| tree.with_new_buffers(it, &tree.root_from_top));
        tree.below_root = listing.into();
        tree
    }

    fn store(&self) -> &dyn Store {
        match &self.origin {
            Origin::Working(working) => working,
            Origin::Commit(commit) => &**commit,
        }
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// How many folders of the repository lie above the root.
    pub fn depth(&self) -> usize {
        Path::new(&self.root_from_top).iter().count()
    }

    /// `path` from the top of the repository, as a forge names it.
    pub fn in_repository(&self, path: &str) -> String {
        match Path::new(path).strip_prefix(&self.top) {
            Ok(inside) => paths::normalize(&inside.to_string_lossy()),
            Err(_) if Path::new(path).is_absolute() => paths::normalize(path),
            Err(_) => paths::join(&self.root_from_top, path),
        }
    }

    /// The way from the root to an absolute `file`, which may lie outside the repository.
    pub fn path_to(&self, file: &Path) -> String {
        let [root, file] =
            [&*self.root, file].map(|path| paths::normalize(&path.to_string_lossy()));
        paths::relative(&root, &file)
    }

    /// Whether an absolute `file` is in the repository, or else below the root, and not in `.git`.
    pub fn holds(&self, file: &Path) -> bool {
        file.strip_prefix(&self.top)
            .is_ok_and(|inside| !inside.starts_with(".git"))
    }

    /// `path` by its shortest way from the root, where it went up and came back down.
    pub fn shortest(&self, path: &str) -> String {
        if path.starts_with("..") {
            paths::relative(&self.root_from_top, &self.in_repository(path))
        } else {
            path.to_owned()
        }
    }

    fn list(&self, folder_from_top: &str) -> Result<Listing> {
        let listing = Listing::read(self.store(), folder_from_top, &self.root_from_top)?;
        Ok(self.with_new_buffers(listing, folder_from_top))
    }

    fn with_new_buffers(&self, mut listing: Listing, folder_from_top: &str) -> Listing {
        // A file that is on the disk, and not listed, is ignored.
        let is_new = |path: &&String| {
            let from_top = self.in_repository(path);
            paths::is_within(&from_top, folder_from_top)
                && matches!(self.store().locate(&from_top), Located::Nothing)
        };
        for path in self.buffers.keys().filter(is_new) {
            if let Err(position) = listing.names.binary_search_by(|name| (**name).cmp(path)) {
                listing.names.insert(position, path.as_str().into());
            }
        }
        listing
    }

    /// A listing that `path` is in, if it is anywhere. Most projects never look above their root.
    fn listing_around(&self, path: &str) -> Result<&Listing> {
        let listing = if paths::is_within(path, "..") {
            self.whole_repository.get_or_init(|| self.list(""))
        } else {
            self.below_root
                .get_or_init(|| self.list(&self.root_from_top))
        };
        listing.as_ref().map_err(Failure::clone)
    }

    /// Lists the files below the root. Gives a warning for each thing that could not be listed.
    pub fn check_listing(&self) -> Result<&[Diagnostic]> {
        Ok(&self.listing_around("")?.problems)
    }

    /// Every file below the root that git would list, each under one name. Sorted.
    pub fn files(&self) -> &[Arc<str>] {
        self.files.get_or_init(|| {
            let names = self.listing_around("").map(|listing| listing.names.clone());
            self.without_aliases(names.unwrap_or_default())
        })
    }

    /// Whether git lists a file at `path`, below the root.
    pub fn is_listed(&self, path: &str) -> bool {
        self.listing_around("").is_ok_and(|it| it.has_name(path))
    }

    /// Whether no other checkout will have a file at `path`, in a folder of the project's own files.
    /// This does not ask the system, and so is true of an ignored file.
    pub fn is_never_checked_out(&self, path: &str) -> bool {
        let lacks =
            |it: &Listing| it.absent.is_empty() && it.opaque.is_empty() && !it.has_name(path);
        self.listing_around("").is_ok_and(lacks)
            && !self.names_below(paths::folder(path)).is_empty()
    }

    /// The files in `folder` and below it, each under every name that links give it. Sorted.
    pub fn names_below(&self, folder: &str) -> &[Arc<str>] {
        let listing = self.listing_around("");
        listing.map_or(&[], |it| {
            paths::sorted_below(&it.names, folder, |name| name)
        })
    }

    /// Keeps one of the sorted `names` for each file: its real one, or else the first.
    pub fn without_aliases(&self, mut names: Vec<Arc<str>>) -> Vec<Arc<str>> {
        let mut targets = BTreeSet::new();
        let is_alias = |name: &&Arc<str>| {
            self.link_target(name).is_some_and(|target| {
                names.binary_search(target).is_ok() || !targets.insert(target)
            })
        };
        let aliases: Vec<Arc<str>> = names.iter().filter(is_alias).cloned().collect();
        names.retain(|name| aliases.binary_search(name).is_err());
        names
    }

    /// The real path of a file that was listed through a link.
    pub fn link_target(&self, name: &str) -> Option<&Arc<str>> {
        self.listing_around(name).ok()?.link_targets.get(name)
    }

    /// The real path, from the top, of a file that has been listed. Asking the system would take a
    /// call for each folder on the way.
    pub fn listed_file(&self, path: &str) -> Option<String> {
        let listing = match paths::is_within(path, "..") {
            true => &self.whole_repository,
            false => &self.below_root,
        };
        let listing = listing.get()?.as_ref().ok()?;
        if !listing.has_name(path) {
            return None;
        }
        let real = listing.link_targets.get(path).map_or(path, |target| target);
        Some(match paths::is_within(real, "..") {
            true => self.in_repository(real),
            false => paths::below(&self.root_from_top, real),
        })
    }

    fn locate(&self, path: &str) -> Located {
        match self.store().locate(&self.in_repository(path)) {
            Located::Nothing => self
                .absence_of(path)
                .map_or(Located::Nothing, Located::Absent),
            located => located,
        }
    }

    /// Why `path` is not on the disk, if git has it or the submodule that would hold it.
    fn absence_of(&self, path: &str) -> Option<Absence> {
        let path = paths::normalize(path);
        let mut absent = self.listing_around(&path).ok()?.absent.iter();
        absent
            .find(|absent| paths::is_within(&path, &absent.path))
            .map(|absent| absent.reason.clone())
    }

    /// True for an absent file too, so that reading it gives the error that names it.
    pub fn exists(&self, path: &str) -> bool {
        self.buffers.contains_key(path)
            || self.listed_file(path).is_some()
            || !matches!(self.locate(path), Located::Nothing)
    }

    /// Where `path` is on the disk, whether or not it exists yet.
    pub fn resolve(&self, path: &str) -> Result<PathBuf> {
        self.check_not_left_out(path)?;
        let real = Working::new(&self.top).resolve(self.in_repository(path));
        real.ok_or_else(|| outside_repository(path).into())
    }

    /// Fails if git has a file at `path` that is not checked out. Writing there would replace it unseen.
    pub fn check_not_left_out(&self, path: &str) -> Result<()> {
        match self.locate(path) {
            Located::Absent(reason @ (Absence::SparseCheckout | Absence::EmptySubmodule)) => {
                Absent::new(path, reason).error().fail()
            }
            _ => Ok(()),
        }
    }
}

fn outside_repository(path: &str) -> Diagnostic {
    let message = format!("`{path}` does not lead to a place inside the repository");
    let help =
        "keep the file inside the repository and outside .git, and fix any link on the way to it";
    Diagnostic::error(Code::OutsideRepository, message, help)
}
