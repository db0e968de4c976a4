//! Reading files, and keeping an account of what was read.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::io;
use std::sync::{MutexGuard, PoisonError};

use super::{Origin, Tree, outside_repository};
use crate::diagnostic::{Diagnostic, Result, Severity, limits};
use crate::files::source::{self, check_size, decode_lossy, unreadable};
use crate::files::store::{Content, Located, OpenError};
use crate::files::{Absence, Absent, Source, lfs, paths};

/// What has been asked of a tree.
#[derive(Default)]
pub(super) struct Reads {
    /// The files that were read whole, by name. They are inputs, which no command may replace.
    files: BTreeSet<String>,
    absent: Vec<(Absent, Severity)>,
}

/// What a file that is being searched turned out to hold.
pub enum Contents<'a> {
    Text(Cow<'a, str>),
    /// Its first bytes are not text, so the rest was not read.
    Binary,
    LfsPointer,
}

impl Tree {
    pub fn read(&self, path: &str) -> Result<Source> {
        Source::decode(path, &self.read_bytes(path)?)
    }

    /// Like `read`, for a file in which bytes that are not UTF-8 do no harm.
    pub fn read_lossy(&self, path: &str) -> Result<Source> {
        Ok(Source::new(path, decode_lossy(&self.read_bytes(path)?)))
    }

    pub fn read_bytes(&self, path: &str) -> Result<Vec<u8>> {
        let mut content = self.open(path)?;
        self.reads().files.insert(path.to_owned());
        let size = content.size().map_err(|error| unreadable(path, &error))?;
        check_size(path, size, limits::FILE_BYTES)?;
        let mut bytes = Vec::with_capacity(size as usize + 1);
        content
            .read_into(&mut bytes, u64::MAX)
            .map_err(|error| unreadable(path, &error))?;
        if lfs::pointed_object(&bytes).is_some() {
            return self.absence_error(path, Absence::LfsPointer).fail();
        }
        Ok(bytes)
    }

    /// The text of a file that reqmatrix may have written. Reading it does not make it an input.
    pub fn read_output(&self, path: &str) -> Option<String> {
        let mut bytes = Vec::new();
        self.open(path)
            .ok()?
            .read_into(&mut bytes, limits::OUTPUT_BYTES as u64)
            .ok()?;
        Some(decode_lossy(&bytes).into_owned())
    }

    pub(super) fn open(&self, path: &str) -> Result<Content> {
        if let Some(text) = self.buffers.get(path) {
            return Ok(Content::of_bytes(text.clone().into_bytes()));
        }
        if let Some(real) = self.listed_file(path) {
            return self.open_real(&real, path);
        }
        match self.locate(path) {
            Located::File(real) => self.open_real(&real, path),
            Located::Folder(_) | Located::Special => source::not_a_regular_file(path).fail(),
            Located::Absent(reason) => self.absence_error(path, reason).fail(),
            Located::Outside => outside_repository(path).fail(),
            Located::Nothing => unreadable(
                path,
                &io::Error::new(io::ErrorKind::NotFound, "there is no such file"),
            )
            .fail(),
        }
    }

    fn open_real(&self, real_from_top: &str, name: &str) -> Result<Content> {
        self.store()
            .open(real_from_top)
            .map_err(|error| match error {
                OpenError::Absent(reason) => self.absence_error(name, reason).into(),
                OpenError::Io(error) => unreadable(name, &error).into(),
            })
    }

    /// Reads a file that a glob has named, to search it. This is the hot path, so it reuses `buffer`.
    pub fn skim<'a>(&self, path: &str, buffer: &'a mut Vec<u8>) -> Result<Contents<'a>> {
        const HEAD_BYTES: usize = 64 << 10;
        let mut content = self.open(path)?;
        buffer.clear();
        buffer.reserve(HEAD_BYTES);
        content
            .read_into(buffer, HEAD_BYTES as u64)
            .map_err(|error| unreadable(path, &error))?;
        if memchr::memchr(0, buffer).is_some() && encoding_rs::Encoding::for_bom(buffer).is_none() {
            return Ok(Contents::Binary);
        }
        if lfs::pointed_object(buffer).is_some() {
            return Ok(Contents::LfsPointer);
        }
        if buffer.len() == HEAD_BYTES {
            content
                .read_into(buffer, limits::FILE_BYTES)
                .map_err(|error| unreadable(path, &error))?;
            check_size(path, buffer.len() as u64, limits::FILE_BYTES)?;
        }
        Ok(Contents::Text(decode_lossy(buffer)))
    }

    fn reads(&self) -> MutexGuard<'_, Reads> {
        self.reads.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn absence_error(&self, path: &str, reason: Absence) -> Diagnostic {
        let absent = Absent::new(path, reason);
        self.reads().absent.push((absent.clone(), Severity::Error));
        absent.error()
    }

    /// Gives the diagnostics for `inputs`, and keeps them for `absent_inputs`.
    pub fn report_absent(&self, inputs: Vec<(Absent, Severity)>) -> Vec<Diagnostic> {
        let diagnostics = Absent::diagnostics(&inputs);
        self.reads().absent.extend(inputs);
        diagnostics
    }

    /// Every input that was wanted and was not there, even where its reader could do without it.
    pub fn absent_inputs(&self) -> Vec<(Absent, Severity)> {
        self.reads().absent.clone()
    }

    /// The files that have been read by name.
    pub fn files_read(&self) -> Vec<String> {
        self.reads().files.iter().cloned().collect()
    }

    /// For the tree of a commit, the ignored files that had to be read as they are now.
    pub fn ignored_files_read(&self) -> Vec<String> {
        let Origin::Commit(commit) = &self.origin else {
            return Vec::new();
        };
        commit
            .ignored_files_read()
            .iter()
            .map(|path| paths::relative(&self.root_from_top, path))
            .collect()
    }

    /// Whether the text at `path` is another in `other`, or only one of the two has the file.
    pub fn differs_from(&self, other: &Self, path: &str) -> bool {
        let text = |tree: &Self| Some(tree.read_lossy(path).ok()?.text);
        text(self) != text(other)
    }
}
