//! What the working directory and a commit have in common. Every path here is from the top of the
//! repository.

use std::fs::{File, FileType};
use std::io::{self, Read};
use std::path::Path;

use super::Absence;
use crate::diagnostic::Result;

pub trait Store: Send + Sync {
    /// Everything that git would list at or below `folder`, sorted by path.
    fn entries(&self, folder: &str) -> Result<Vec<Entry>>;

    /// What is at `path`, after following every link on the way.
    fn locate(&self, path: &str) -> Located;

    /// The files below `folder` that git does not list, such as those of an ignored checkout.
    fn unlisted_files(&self, folder: &str) -> Vec<String>;

    /// Opens a regular file, by a path that has no link in it.
    fn open(&self, path: &str) -> Result<Content, OpenError>;
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub path: String,
    pub kind: EntryKind,
}

#[derive(Clone, Debug)]
pub enum EntryKind {
    File,
    Link,
    /// Another repository that is no submodule. git lists the folder, and nothing in it.
    NestedRepository,
    Absent(Absence),
    /// A part of the folder could not be listed, for this reason.
    Unlistable(String),
}

impl Entry {
    pub fn unlistable(reason: String) -> Self {
        Self {
            path: String::new(),
            kind: EntryKind::Unlistable(reason),
        }
    }

    /// Stands for a file that cannot be read because its name is not text.
    pub fn misnamed(shown_name: &str) -> Self {
        Self::unlistable(format!("the name of `{shown_name}` is not UTF-8"))
    }
}

impl EntryKind {
    /// `None` for a folder, and for a special file such as a pipe.
    pub fn of(file_type: FileType) -> Option<Self> {
        if file_type.is_file() {
            Some(Self::File)
        } else {
            file_type.is_symlink().then_some(Self::Link)
        }
    }
}

#[derive(Debug)]
pub enum Located {
    /// A regular file, by its real path.
    File(String),
    /// A folder, by its real path.
    Folder(String),
    /// A pipe, a socket or a device.
    Special,
    /// The path, or a folder on the way to it, belongs to the project but is not there.
    Absent(Absence),
    /// The path leads out of the repository, or into `.git`.
    Outside,
    Nothing,
}

pub enum OpenError {
    Absent(Absence),
    Io(io::Error),
}

impl From<io::Error> for OpenError {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}

/// The bytes of a file.
pub enum Content {
    OnDisk(File),
    InMemory(io::Cursor<Vec<u8>>),
}

impl Content {
    pub fn of_file(file: &Path) -> io::Result<Self> {
        File::open(file).map(Self::OnDisk)
    }

    pub fn of_bytes(bytes: Vec<u8>) -> Self {
        Self::InMemory(io::Cursor::new(bytes))
    }

    /// Appends up to `limit` bytes to `buffer`. Going through `Read` would first fill the buffer's
    /// spare room with zeros, which takes longer than reading a small file.
    pub fn read_into(&mut self, buffer: &mut Vec<u8>, limit: u64) -> io::Result<usize> {
        match self {
            Self::OnDisk(file) => file.take(limit).read_to_end(buffer),
            Self::InMemory(bytes) => bytes.take(limit).read_to_end(buffer),
        }
    }

    pub fn size(&self) -> io::Result<u64> {
        match self {
            Self::OnDisk(file) => Ok(file.metadata()?.len()),
            Self::InMemory(bytes) => Ok(bytes.get_ref().len() as u64),
        }
    }
}

impl Read for Content {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self {
            Self::OnDisk(file) => file.read(buffer),
            Self::InMemory(bytes) => bytes.read(buffer),
        }
    }
}

/// The part of the sorted `entries` that lies below `folder`.
pub fn entries_below<'a>(entries: &'a [Entry], folder: &str) -> &'a [Entry] {
    super::paths::sorted_below(entries, folder, |entry| &entry.path)
}
