//! The files of a commit, with each submodule at the commit that is recorded for it.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::objects::{self, Objects, TreeEntry};
use super::store::{Content, Entry, EntryKind, Located, OpenError, Store, entries_below};
use super::working::Working;
use super::{Absence, git, lfs, paths, source};
use crate::diagnostic::{Result, limits};

pub struct Commit {
    top: PathBuf,
    nodes: BTreeMap<String, Node>,
    /// git has no earlier copy of an ignored file, so one that the config names is read from here.
    working: Working,
    working_entries: OnceLock<Vec<Entry>>,
    ignored_files_read: Mutex<BTreeSet<String>>,
}

enum Node {
    File(Blob),
    Link(Blob),
    Absent(Absence),
}

struct Blob {
    repository: Arc<Objects>,
    object: String,
}

impl Commit {
    pub fn read(top: &Path, commit: &str) -> Result<Self> {
        let mut this = Self {
            top: top.to_owned(),
            nodes: BTreeMap::new(),
            working: Working::new(top),
            working_entries: OnceLock::new(),
            ignored_files_read: Mutex::default(),
        };
        this.add_tree(&Arc::new(Objects::new(top.join(".git"))), commit, "")?;
        Ok(this)
    }

    /// The ignored files that were read as they are now, from the top of the repository.
    pub fn ignored_files_read(&self) -> Vec<String> {
        self.ignored_files_read
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .iter()
            .cloned()
            .collect()
    }

    fn add_tree(&mut self, repository: &Arc<Objects>, commit: &str, folder: &str) -> Result<()> {
        for TreeEntry { mode, object, path } in repository.tree(commit)? {
            let from_top = paths::below(folder, &path);
            if mode == git::SUBMODULE_MODE {
                self.add_submodule(&from_top, &object, || {
                    repository.submodule_folders(commit, &path)
                });
                continue;
            }
            let blob = Blob {
                repository: repository.clone(),
                object,
            };
            let node = if mode == git::LINK_MODE {
                Node::Link(blob)
            } else {
                Node::File(blob)
            };
            self.nodes.insert(from_top, node);
        }
        Ok(())
    }

    /// Looks for `commit` in the submodule's checkout, and then in git's own copies of it.
    fn add_submodule(
        &mut self,
        folder: &str,
        commit: &str,
        kept_copies: impl FnOnce() -> Vec<PathBuf>,
    ) {
        let checkout = self.top.join(folder).join(".git");
        let mut candidates =
            std::iter::once(checkout).chain(std::iter::once_with(kept_copies).flatten());
        let is_added = candidates.any(|git_folder| {
            git_folder.exists()
                && self
                    .add_tree(&Arc::new(Objects::new(git_folder)), commit, folder)
                    .is_ok()
        });
        if !is_added {
            self.nodes.insert(
                folder.to_owned(),
                Node::Absent(Absence::SubmoduleCommit(commit.to_owned())),
            );
        }
    }

    fn nodes_below(&self, folder: &str) -> impl Iterator<Item = (&String, &Node)> {
        let prefix = paths::below(folder, "");
        self.nodes
            .range(prefix.clone()..)
            .take_while(move |(path, _)| path.starts_with(&prefix))
    }

    fn working_entries(&self) -> &[Entry] {
        self.working_entries
            .get_or_init(|| self.working.entries("").unwrap_or_default())
    }

    /// Whether git would list the file at `path` now. If the commit lacks it, it came later.
    fn is_listed_now(&self, path: &str) -> bool {
        self.working_entries()
            .binary_search_by(|entry| entry.path.as_str().cmp(path))
            .is_ok()
    }

    /// What the working directory has at a path that the commit lacks, if git ignores it.
    fn locate_ignored(&self, path: &str) -> Located {
        match self.working.locate(path) {
            Located::File(real)
                if !self.is_listed_now(&real) && !self.nodes.contains_key(&real) =>
            {
                Located::File(real)
            }
            Located::Folder(real) if entries_below(self.working_entries(), &real).is_empty() => {
                Located::Folder(real)
            }
            Located::Outside => Located::Outside,
            _ => Located::Nothing,
        }
    }

    /// The first file, link or absent submodule on the way to `path`, with the path to it.
    fn first_node_on<'a>(&self, path: &'a str) -> Option<(&'a str, &Node)> {
        let ends = path
            .match_indices('/')
            .map(|(end, _)| end)
            .chain([path.len()]);
        ends.map(|end| &path[..end])
            .find_map(|part| Some((part, self.nodes.get(part)?)))
    }

    /// Where the link at `path` points, from the top of the repository.
    fn link_target(&self, path: &str, link: &Blob) -> Option<String> {
        let target = String::from_utf8(link.repository.blob(&link.object).ok()??).ok()?;
        Some(match Path::new(&target).strip_prefix(&self.top) {
            Ok(inside) => paths::normalize(&inside.to_string_lossy()),
            Err(_) if target.starts_with('/') => target,
            Err(_) => paths::join(paths::folder(path), &target),
        })
    }

    /// Most files have not changed since the commit. Reading and hashing the working copy is
    /// several times faster than asking git, and proves that the bytes are the same.
    fn unchanged_working_copy(&self, path: &str, blob: &Blob) -> Option<Vec<u8>> {
        let bytes = source::read_file(&self.top.join(path), path, limits::FILE_BYTES).ok()?;
        objects::is_blob(&bytes, &blob.object).then_some(bytes)
    }

    fn open_blob(&self, path: &str, blob: &Blob) -> Result<Content, OpenError> {
        let bytes = match self.unchanged_working_copy(path, blob) {
            Some(bytes) => bytes,
            None => blob
                .repository
                .blob(&blob.object)?
                .ok_or(OpenError::Absent(Absence::Unfetched))?,
        };
        let in_lfs_store = lfs::pointed_object(&bytes).and_then(|object| {
            Content::of_file(&lfs::stored_path(blob.repository.common_folder()?, object)).ok()
        });
        Ok(in_lfs_store.unwrap_or_else(|| Content::of_bytes(bytes)))
    }
}

impl Store for Commit {
    fn entries(&self, folder: &str) -> Result<Vec<Entry>> {
        let entry = |(path, node): (&String, &Node)| {
            let kind = match node {
                Node::File(_) => EntryKind::File,
                Node::Link(_) => EntryKind::Link,
                Node::Absent(reason) => EntryKind::Absent(reason.clone()),
            };
            Entry {
                path: path.clone(),
                kind,
            }
        };
        Ok(self.nodes_below(folder).map(entry).collect())
    }

    fn locate(&self, path: &str) -> Located {
        /// As many as Linux follows before it takes the links for a loop.
        const MOST_LINKS: usize = 40;
        let mut path = path.to_owned();
        for _ in 0..MOST_LINKS {
            if path.starts_with('/') || paths::is_within(&path, "..") {
                return Located::Outside;
            }
            match self.first_node_on(&path) {
                Some((file, Node::File(_))) if file == path => return Located::File(path),
                Some((_, Node::File(_))) => return Located::Nothing,
                Some((_, Node::Absent(reason))) => return Located::Absent(reason.clone()),
                Some((link_path, Node::Link(link))) => match self.link_target(link_path, link) {
                    Some(target) => {
                        path = paths::normalize(&paths::below(
                            &target,
                            path[link_path.len()..].trim_start_matches('/'),
                        ))
                    }
                    None => return Located::Absent(Absence::Unfetched),
                },
                None if self.nodes_below(&path).next().is_some() => return Located::Folder(path),
                None => return self.locate_ignored(&path),
            }
        }
        Located::Absent(Absence::BrokenLink)
    }

    fn unlisted_files(&self, folder: &str) -> Vec<String> {
        if self.working.resolve(folder).is_none() {
            return Vec::new();
        }
        let mut files = self.working.unlisted_files(folder);
        files.retain(|path| !self.is_listed_now(path));
        files
    }

    fn open(&self, path: &str) -> Result<Content, OpenError> {
        match self.nodes.get(path) {
            Some(Node::File(blob)) => self.open_blob(path, blob),
            Some(_) => Err(io::Error::from(io::ErrorKind::NotFound).into()),
            None => {
                self.ignored_files_read
                    .lock()
                    .unwrap_or_else(PoisonError::into_inner)
                    .insert(path.to_owned());
                self.working.open(path)
            }
        }
    }
}
