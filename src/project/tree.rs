//! The project's files, and the fence that keeps every read and write inside the repository.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, OnceLock};

use rustc_hash::{FxHashMap, FxHashSet};

use super::walk::{self, Ignored, Listing};
use super::{Globs, git, paths};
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
    /// For the tree of a commit, how it differs from the working directory.
    past: Option<Past>,
}

struct Past {
    earlier: FxHashMap<String, Vec<u8>>,
    added: FxHashSet<Arc<str>>,
}

impl Tree {
    pub fn new(root: &Path) -> Self {
        let boundary = paths::repository_top(root).unwrap_or(root).to_owned();
        Self { root: root.to_owned(), boundary, listing: OnceLock::new(), past: None }
    }

    /// The working directory with no fence, for a file that the user names on the command line.
    pub fn unfenced() -> Self {
        let root = dunce::canonicalize(".").unwrap_or_default();
        Self { boundary: root.ancestors().last().unwrap_or(&root).to_owned(), ..Self::new(&root) }
    }

    /// The same folder as it was at `commit`. Only the files that changed come from git. Submodules and
    /// ignored files, of which git has no copy, are as they are now.
    pub fn at_commit(&self, commit: &str) -> Result<Self> {
        let (difference, now) = rayon::join(|| git::difference(&self.root, commit), || self.listing());
        let git::Difference { files, submodules, earlier } = difference?;
        let existed =
            |path: &Arc<str>| files.contains(&**path) || submodules.iter().any(|folder| path.starts_with(folder));
        let (kept, added): (Vec<Arc<str>>, Vec<Arc<str>>) = now.files.iter().cloned().partition(existed);
        let past = Some(Past { earlier, added: added.into_iter().collect() });
        let mut tree = Self { past, ..Self::new(&self.root) };

        let is_gone =
            |path: &&String| !path.starts_with("../") && now.files.binary_search_by(|file| (**file).cmp(path)).is_err();
        let read = |path: &str| Some(tree.read_lossy(path).ok()?.text);
        let gone = walk::not_ignored(files.iter().filter(is_gone).filter(|path| tree.is_file(path)), read);
        let mut files: Vec<Arc<str>> = kept.into_iter().chain(gone.into_iter().map(Arc::from)).collect();
        files.sort();
        tree.listing = Listing { files, links: now.links.clone(), problems: Vec::new() }.into();
        Ok(tree)
    }

    /// For the tree of a commit that lacks `file`, the folder from which it has since been moved here.
    pub fn former_home(&self, file: &str) -> Option<Self> {
        let earlier = &self.past.as_ref().filter(|_| !self.exists(file))?.earlier;
        let now = std::fs::read(self.root.join(file)).ok()?;
        let root = self.root.to_string_lossy();
        let gone = earlier
            .iter()
            .filter(|(path, _)| paths::file_name(path) == file)
            .map(|(path, then)| (decode(then) != decode(&now), PathBuf::from(paths::join(&root, paths::folder(path)))))
            .filter(|(_, folder)| !folder.join(file).exists());
        gone.min().map(|(_, folder)| Self::new(&folder))
    }

    fn earlier(&self, path: &str) -> Option<&[u8]> {
        self.past.as_ref()?.earlier.get(path).map(Vec::as_slice)
    }

    fn is_added(&self, path: &str) -> bool {
        self.past.as_ref().is_some_and(|past| past.added.contains(path))
    }

    /// For the tree of a commit, whether the file at `path` has changed, come or gone since.
    pub fn has_changed(&self, path: &str) -> bool {
        // git also lists a file that was only touched.
        self.is_added(path)
            || self.earlier(path).is_some_and(|then| {
                std::fs::read(self.root.join(path)).ok().is_none_or(|now| decode(&now) != decode(then))
            })
    }

    fn is_file(&self, path: &str) -> bool {
        self.earlier(path).is_some() || self.root.join(path).is_file()
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// How many folders of the repository lie above the root.
    pub fn depth(&self) -> usize {
        self.root.strip_prefix(&self.boundary).map_or(0, |below| below.iter().count())
    }

    /// `path` from the top of the repository, as a forge names it.
    pub fn in_repository(&self, path: &str) -> String {
        paths::join(&self.root.strip_prefix(&self.boundary).unwrap_or(Path::new("")).to_string_lossy(), path)
    }

    /// `path` by its shortest way from the root, where it went up and came back down.
    pub fn shortest(&self, path: &str) -> String {
        let root = paths::normalize(&self.root.to_string_lossy());
        if path.starts_with("..") { paths::relative(&root, &paths::join(&root, path)) } else { path.to_owned() }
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
        let path = paths::normalize(path);
        self.earlier(&path).is_some() || !self.is_added(&path) && self.root.join(path).symlink_metadata().is_ok()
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
        let normal = paths::normalize(path);
        match self.earlier(&normal) {
            Some(bytes) => check_size(path, bytes.len() as u64, limit).map(|()| bytes.to_vec()),
            None if self.is_added(&normal) => unreadable(path, &io::ErrorKind::NotFound.into()).fail(),
            None => read_file(&self.resolve(path)?, path, limit),
        }
    }

    /// The text of one of `files`, or `None` if it is binary. This is the hot path: it reuses `buffer`, and
    /// trusts the listing instead of asking the system about the file again.
    pub fn skim<'a>(&self, path: &str, is_code: bool, buffer: &'a mut Vec<u8>) -> Result<Option<Cow<'a, str>>> {
        const HEAD: usize = 64 << 10;
        buffer.clear();
        buffer.reserve(HEAD);
        let fail = |error: io::Error| unreadable(path, &error);
        let (mut committed, mut on_disk);
        let file: &mut dyn Read = match self.earlier(path) {
            Some(bytes) => {
                committed = bytes;
                &mut committed
            }
            None => {
                on_disk = File::open(self.root.join(path)).map_err(fail)?;
                &mut on_disk
            }
        };
        file.take(HEAD as u64).read_to_end(buffer).map_err(fail)?;
        if !is_code && memchr::memchr(0, buffer).is_some() && encoding_rs::Encoding::for_bom(buffer).is_none() {
            return Ok(None);
        }
        if buffer.len() == HEAD {
            file.take(limits::FILE_BYTES).read_to_end(buffer).map_err(fail)?;
            check_size(path, buffer.len() as u64, limits::FILE_BYTES)?;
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
