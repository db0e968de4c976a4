//! The working directory. In a repository, its files are those that git would list.

use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::store::{Content, Entry, EntryKind, Located, OpenError, Store};
use super::walk::{self, Ignored};
use super::{Absence, git, paths, source};
use crate::diagnostic::Result;

#[derive(Clone)]
pub struct Working {
    /// The top of the repository, or the project's root where there is no repository.
    top: PathBuf,
    /// The folders that are known to resolve.
    resolved_folders: Arc<Mutex<FxHashSet<PathBuf>>>,
    /// Files that are taken not to be there.
    pub hidden: Arc<FxHashSet<String>>,
}

impl Working {
    pub fn new(top: &Path) -> Self {
        Self {
            top: top.to_owned(),
            resolved_folders: Arc::default(),
            hidden: Arc::default(),
        }
    }

    /// Hides each file that git neither tracks nor ignores, apart from those that are `kept`.
    pub fn without_untracked(mut self, kept: &[String]) -> Result<Self> {
        let untracked = untracked_entries(&self.top, "")?.into_iter();
        let paths = untracked.map(|entry| entry.path);
        self.hidden = Arc::new(paths.filter(|path| !kept.contains(path)).collect());
        Ok(self)
    }

    /// Where `path` really is, whether or not it exists yet. `None` if that is outside the
    /// repository or inside `.git`, or if a link on the way is broken.
    pub fn resolve(&self, path: impl AsRef<Path>) -> Option<PathBuf> {
        let real = real_path(&self.top.join(path))?;
        let inside = real.strip_prefix(&self.top).ok()?;
        inside.components().all(is_plain_name).then_some(real)
    }

    /// Whether `path` names nothing, in a folder that resolves. Frameworks ask for many manifests
    /// that are not there, and following the links on the way to each is slow.
    fn is_plainly_missing(&self, path: &Path) -> bool {
        let (Some(folder), Some(name)) = (path.parent(), path.components().next_back()) else {
            return false;
        };
        let metadata = self.top.join(path).symlink_metadata();
        if !is_plain_name(name) || !metadata.is_err_and(|it| it.kind() == io::ErrorKind::NotFound) {
            return false;
        }
        let known = || {
            self.resolved_folders
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
        };
        if known().contains(folder) {
            return true;
        }
        let resolves = self.resolve(folder).is_some();
        if resolves {
            known().insert(folder.to_owned());
        }
        resolves
    }

    fn walk(&self, folder: &str, ignored: Ignored) -> Vec<Entry> {
        let entries = walk::entries(&self.top.join(folder), ignored);
        entries
            .into_iter()
            .map(|entry| inside(folder, entry))
            .collect()
    }

    /// Whether git lists nothing in `folder` because the repository around it ignores the folder.
    /// A project that is kept there has nothing to do with that repository.
    fn is_ignored_folder(&self, folder: &str) -> bool {
        let options = ["--others", "--ignored", "--exclude-standard", "--directory"];
        !folder.is_empty()
            && git::list_files(&self.top, folder, &options).is_ok_and(|output| !output.is_empty())
    }
}

impl Store for Working {
    fn entries(&self, folder: &str) -> Result<Vec<Entry>> {
        let mut entries = Vec::new();
        let is_repository = paths::is_checkout(&self.top);
        if is_repository {
            entries = checkout_entries(&self.top, folder)?;
        }
        if !is_repository || entries.is_empty() && self.is_ignored_folder(folder) {
            entries = self.walk(folder, Ignored::Skip);
        }
        entries.retain(|entry| !self.hidden.contains(&entry.path));
        entries.par_sort_by(|a, b| a.path.cmp(&b.path));
        Ok(entries)
    }

    fn locate(&self, path: &str) -> Located {
        if self.is_plainly_missing(Path::new(path)) {
            return Located::Nothing;
        }
        let Some(real) = self.resolve(path) else {
            let is_broken = real_path(&self.top.join(path)).is_none();
            return if is_broken {
                Located::Absent(Absence::BrokenLink)
            } else {
                Located::Outside
            };
        };
        let inside = real.strip_prefix(&self.top).unwrap_or(&real);
        let inside = inside
            .to_string_lossy()
            .replace(std::path::MAIN_SEPARATOR, "/");
        match real.metadata() {
            _ if self.hidden.contains(&inside) => Located::Nothing,
            Ok(metadata) if metadata.is_file() => Located::File(inside),
            Ok(metadata) if metadata.is_dir() => Located::Folder(inside),
            Ok(_) => Located::Special,
            // Opening it gives the error to show.
            Err(error) if error.kind() == io::ErrorKind::PermissionDenied => Located::File(inside),
            Err(_) => Located::Nothing,
        }
    }

    fn unlisted_files(&self, folder: &str) -> Vec<String> {
        let files = walk::files_below(&self.top.join(folder));
        files
            .iter()
            .map(|path| paths::below(folder, path))
            .filter(|path| !self.hidden.contains(path))
            .collect()
    }

    fn open(&self, path: &str) -> Result<Content, OpenError> {
        Ok(Content::of_file(&self.top.join(path))?)
    }
}

/// `path` with every link followed, as far as it exists. `None` if a link on the way is broken.
pub fn real_path(path: &Path) -> Option<PathBuf> {
    let existing = path
        .ancestors()
        .find(|part| part.symlink_metadata().is_ok())?;
    let rest = path.strip_prefix(existing).ok()?;
    Some(
        dunce::canonicalize(existing)
            .ok()?
            .components()
            .chain(rest.components())
            .collect(),
    )
}

fn is_plain_name(part: Component) -> bool {
    matches!(part, Component::Normal(name) if !name.eq_ignore_ascii_case(".git"))
}

fn inside(folder: &str, entry: Entry) -> Entry {
    Entry {
        path: paths::below(folder, &entry.path),
        kind: entry.kind,
    }
}

/// What git lists below `folder` of the checkout at `top`, with the files of its submodules.
fn checkout_entries(top: &Path, folder: &str) -> Result<Vec<Entry>> {
    let (tracked, untracked) = rayon::join(
        || tracked_entries(top, folder),
        || untracked_entries(top, folder),
    );
    let mut entries = tracked?;
    entries.extend(untracked?);
    Ok(entries)
}

/// A line of the index.
struct Tracked<'a> {
    path: &'a str,
    mode: &'a str,
    /// A sparse checkout marks the files that it leaves out.
    is_left_out: bool,
}

impl<'a> Tracked<'a> {
    /// Reads `TAG MODE OBJECT STAGE<tab>PATH`. `None` if the path is not UTF-8.
    fn parse(record: &'a [u8]) -> Option<Self> {
        let (fields, path) = std::str::from_utf8(record).ok()?.split_once('\t')?;
        let (tag, rest) = fields.split_once(' ')?;
        Some(Self {
            path,
            mode: rest.split(' ').next()?,
            is_left_out: tag == "S",
        })
    }

    fn entry(&self, kind: EntryKind) -> Entry {
        Entry {
            path: self.path.to_owned(),
            kind,
        }
    }
}

fn tracked_entries(top: &Path, folder: &str) -> Result<Vec<Entry>> {
    let output = git::list_files(top, folder, &["--stage", "-t"])?;
    let (mut entries, mut files) = (Vec::new(), Vec::new());
    for record in git::records(&output) {
        match Tracked::parse(record) {
            Some(submodule) if submodule.mode == git::SUBMODULE_MODE => {
                entries.extend(submodule_entries(top, &submodule)?)
            }
            Some(file) => files.push(file),
            None => {
                let path = record
                    .rsplit(|&byte| byte == b'\t')
                    .next()
                    .unwrap_or(record);
                entries.push(Entry::misnamed(&String::from_utf8_lossy(path)));
            }
        }
    }
    // During a merge, the index has a line for each side of a conflict.
    files.dedup_by_key(|file| file.path);
    entries.par_extend(
        files
            .par_iter()
            .filter_map(|file| tracked_file_entry(top, file)),
    );
    Ok(entries)
}

/// `None` if the file has been deleted since it was staged.
fn tracked_file_entry(top: &Path, file: &Tracked) -> Option<Entry> {
    let kind = match top.join(file.path).symlink_metadata() {
        Ok(metadata)
            if file.mode == git::LINK_MODE
                && metadata.is_file()
                && holds_a_path(&top.join(file.path)) =>
        {
            EntryKind::Absent(Absence::LinkAsFile)
        }
        Ok(metadata) => EntryKind::of(metadata.file_type())?,
        Err(_) if file.is_left_out => EntryKind::Absent(Absence::SparseCheckout),
        Err(error) if error.kind() == io::ErrorKind::PermissionDenied => EntryKind::File,
        Err(_) => return None,
    };
    Some(file.entry(kind))
}

/// Tells a link that was checked out as a file from a link that someone replaced with a real file.
fn holds_a_path(file: &Path) -> bool {
    const LONGEST_PATH: u64 = 4096;
    source::read_file(file, "", LONGEST_PATH)
        .is_ok_and(|bytes| !bytes.is_empty() && !bytes.contains(&b'\n'))
}

fn submodule_entries(top: &Path, submodule: &Tracked) -> Result<Vec<Entry>> {
    let folder = top.join(submodule.path);
    let entries = if paths::is_checkout(&folder) {
        checkout_entries(&folder, "")?
    } else {
        // Some build systems copy a submodule's files without its `.git`.
        let mut copied = walk::entries(&folder, Ignored::Skip);
        copied.retain(|entry| !matches!(entry.kind, EntryKind::Unlistable(_)));
        copied
    };
    if entries.is_empty() {
        return Ok(vec![
            submodule.entry(EntryKind::Absent(Absence::EmptySubmodule)),
        ]);
    }
    Ok(entries
        .into_iter()
        .map(|entry| inside(submodule.path, entry))
        .collect())
}

fn untracked_entries(top: &Path, folder: &str) -> Result<Vec<Entry>> {
    let output = git::list_files(top, folder, &["--others", "--exclude-standard"])?;
    let records: Vec<&[u8]> = git::records(&output).collect();
    Ok(records
        .par_iter()
        .filter_map(|record| untracked_entry(top, record))
        .collect())
}

fn untracked_entry(top: &Path, record: &[u8]) -> Option<Entry> {
    let Ok(path) = std::str::from_utf8(record) else {
        return Some(Entry::misnamed(&String::from_utf8_lossy(record)));
    };
    let file = top.join(path);
    if file
        .ancestors()
        .take_while(|folder| *folder != top)
        .any(walk::is_tool_folder)
    {
        return None;
    }
    let (path, kind) = match path.strip_suffix('/') {
        Some(folder) => (folder, EntryKind::NestedRepository),
        None => (
            path,
            EntryKind::of(file.symlink_metadata().ok()?.file_type())?,
        ),
    };
    Some(Entry {
        path: path.to_owned(),
        kind,
    })
}
