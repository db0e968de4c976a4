//! The project's files, and the fence that keeps every read and write inside the repository.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::walk::{self, Ignored, Listing};
use super::{Globs, paths};
use crate::diagnostic::{Code, Diagnostic, Place, Result};
use crate::limits;

/// The text of a file, with `\n` for every line ending.
#[derive(Clone, Debug)]
pub struct Source {
    pub path: Arc<str>,
    pub text: String,
}

impl Source {
    pub fn place(&self, range: Range<usize>) -> Place {
        Place::new(&self.path, range)
    }

    pub fn decode(path: &str, bytes: &[u8]) -> Result<Self> {
        let (text, malformed) = decode(bytes);
        let source = Self { path: path.into(), text: text.into_owned() };
        let replaced = || malformed.then(|| source.text.find('\u{FFFD}')).flatten();
        match memchr::memchr(0, source.text.as_bytes()).or_else(replaced) {
            None => Ok(source),
            Some(at) => Diagnostic::error(Code::Unreadable, format!("`{path}` is not UTF-8 text"), "save it as UTF-8")
                .at(&source.place(at..at))
                .fail(),
        }
    }
}

/// The text of `bytes`, and whether any of them had to be replaced.
fn decode(bytes: &[u8]) -> (Cow<'_, str>, bool) {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    let has_returns = memchr::memchr(b'\r', text.as_bytes()).is_some();
    (if has_returns { text.replace("\r\n", "\n").replace('\r', "\n").into() } else { text }, malformed)
}

pub struct Tree {
    root: PathBuf,
    /// The top of the repository, or the root where there is none.
    boundary: PathBuf,
    listing: OnceLock<Listing>,
}

impl Tree {
    pub fn new(root: &Path) -> Self {
        let boundary = paths::repository_top(root).unwrap_or(root).to_owned();
        Self { root: root.to_owned(), boundary, listing: OnceLock::new() }
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    fn listing(&self) -> &Listing {
        self.listing.get_or_init(|| walk::list(&self.root, Ignored::Skip))
    }

    /// Every file that git would not ignore, sorted.
    pub fn files(&self) -> &[Arc<str>] {
        &self.listing().files
    }

    pub fn problems(&self) -> &[Diagnostic] {
        &self.listing().problems
    }

    pub fn is_link(&self, path: &str) -> bool {
        self.listing().links.binary_search_by(|link| (**link).cmp(path)).is_ok()
    }

    pub fn exists(&self, path: &str) -> bool {
        self.root.join(path).symlink_metadata().is_ok()
    }

    /// The files that `glob` names. One that points into an ignored or linked folder is followed there.
    pub fn matching(&self, glob: &str) -> Result<Vec<Arc<str>>> {
        let (globs, prefix) = (Globs::new([glob])?, Globs::literal_prefix(glob));
        let from = self.files().partition_point(|path| **path < *prefix);
        let below = self.files()[from..].iter().take_while(|path| path.starts_with(&prefix));
        let listed: Vec<Arc<str>> = below.filter(|path| globs.is_match(path)).cloned().collect();
        if !listed.is_empty() || prefix.is_empty() {
            return Ok(listed);
        }
        let start = self.resolve(&prefix)?;
        let found = match start.is_dir() {
            true => walk::list(&start, Ignored::Include).files.iter().map(|path| paths::join(&prefix, path)).collect(),
            false => vec![prefix],
        };
        Ok(found.into_iter().filter(|path| globs.is_match(path) && self.exists(path)).map(Arc::from).collect())
    }

    /// Where `path` really is, whether or not it exists yet. Fails if that is outside the repository.
    pub fn resolve(&self, path: &str) -> Result<PathBuf> {
        let wanted = self.root.join(paths::normalize(path));
        let real = wanted.ancestors().find(|part| part.symlink_metadata().is_ok()).and_then(|existing| {
            let rest = wanted.strip_prefix(existing).ok()?;
            Some(dunce::canonicalize(existing).ok()?.components().chain(rest.components()).collect::<PathBuf>())
        });
        let is_plain = |part: Component| matches!(part, Component::Normal(name) if !name.eq_ignore_ascii_case(".git"));
        real.filter(|real| real.strip_prefix(&self.boundary).is_ok_and(|inside| inside.components().all(is_plain)))
            .ok_or_else(|| {
                let message = format!("`{path}` does not lead to a place inside the repository");
                let mend = "keep the file inside the repository and outside .git, and mend any link on the way to it";
                Diagnostic::error(Code::OutsideRepository, message, mend).focus(path).into()
            })
    }

    pub fn read(&self, path: &str) -> Result<Source> {
        self.read_up_to(path, limits::FILE_BYTES)
    }

    pub fn read_up_to(&self, path: &str, limit: u64) -> Result<Source> {
        Source::decode(path, &self.read_bytes(path, limit)?)
    }

    /// Like `read`, for a file in which bytes that are not UTF-8 do no harm.
    pub fn read_lossy(&self, path: &str) -> Result<Source> {
        Ok(Source { path: path.into(), text: decode(&self.read_bytes(path, limits::FILE_BYTES)?).0.into_owned() })
    }

    fn read_bytes(&self, path: &str, limit: u64) -> Result<Vec<u8>> {
        read_file(&self.resolve(path)?, path, limit)
    }

    /// The text of one of `files`, or `None` if it is binary. This is the hot path: it reuses `buffer`, and
    /// trusts the listing instead of asking the system about the file again.
    pub fn skim<'a>(&self, path: &str, is_code: bool, buffer: &'a mut Vec<u8>) -> Result<Option<Cow<'a, str>>> {
        const HEAD: usize = 64 << 10;
        buffer.clear();
        buffer.reserve(HEAD);
        let fail = |error: io::Error| unreadable(path, &error);
        let file = File::open(self.root.join(path)).map_err(fail)?;
        (&file).take(HEAD as u64).read_to_end(buffer).map_err(fail)?;
        if !is_code && memchr::memchr(0, buffer).is_some() && encoding_rs::Encoding::for_bom(buffer).is_none() {
            return Ok(None);
        }
        if buffer.len() == HEAD {
            check_size(path, file.metadata().map_err(fail)?.len(), limits::FILE_BYTES)?;
            (&file).read_to_end(buffer).map_err(fail)?;
        }
        Ok(Some(decode(buffer).0))
    }
}

/// The bytes of a regular file of at most `limit` bytes, called `name` in errors.
pub fn read_file(file: &Path, name: &str, limit: u64) -> Result<Vec<u8>> {
    let metadata = file.metadata().map_err(|error| unreadable(name, &error))?;
    if !metadata.is_file() {
        return unreadable(name, &io::Error::other("it is not a regular file")).fail();
    }
    check_size(name, metadata.len(), limit)?;
    std::fs::read(file).map_err(|error| unreadable(name, &error).into())
}

fn check_size(name: &str, size: u64, limit: u64) -> Result<()> {
    if size <= limit {
        return Ok(());
    }
    let mend = "split the file, or name it under `exclude`";
    limits::exceeded(format!("the size of `{name}`"), format!("{} MiB", limit >> 20), mend).fail()
}

pub fn unreadable(path: &str, error: &io::Error) -> Diagnostic {
    Diagnostic::error(Code::Unreadable, format!("cannot read `{path}`: {error}"), "check its path and permissions")
        .focus(path)
}
