//! Reading trees and blobs out of one git repository.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::{Mutex, OnceLock, PoisonError};

use sha1::{Digest, Sha1};
use sha2::Sha256;

use super::git;
use crate::diagnostic::{Result, limits};

pub struct Objects {
    /// The `.git` folder, or the file that points at it.
    git_folder: PathBuf,
    common_folder: OnceLock<Option<PathBuf>>,
    /// The processes that no thread is using.
    idle_readers: Mutex<Vec<BlobReader>>,
}

/// A line of `git ls-tree`.
pub struct TreeEntry {
    pub mode: String,
    pub object: String,
    pub path: String,
}

impl Objects {
    pub fn new(git_folder: PathBuf) -> Self {
        Self {
            git_folder,
            common_folder: OnceLock::new(),
            idle_readers: Mutex::default(),
        }
    }

    fn command(&self) -> Command {
        let mut command = git::command(self.git_folder.parent().unwrap_or(&self.git_folder));
        // git would enter the repository's own work tree, which a removed submodule no longer has.
        command
            .arg("--git-dir")
            .arg(&self.git_folder)
            .arg("--work-tree=.");
        command
    }

    /// Every file, link and submodule of `commit` whose path is UTF-8.
    pub fn tree(&self, commit: &str) -> Result<Vec<TreeEntry>> {
        let output =
            git::output(
                self.command()
                    .args(["ls-tree", "-r", "-z", "--full-tree", commit]),
            )?;
        Ok(git::records(&output).filter_map(TreeEntry::parse).collect())
    }

    /// The folder that holds what all worktrees share, such as the LFS store.
    pub fn common_folder(&self) -> Option<&Path> {
        self.common_folder
            .get_or_init(|| self.folder_by_option("--git-common-dir"))
            .as_deref()
    }

    fn folder_by_option(&self, option: &str) -> Option<PathBuf> {
        let folder = git::first_line(self.command().args(["rev-parse", option]))?;
        Some(self.git_folder.parent()?.join(folder))
    }

    /// Where git may keep the repository of the submodule that `commit` has at `path`. It stays
    /// there after the submodule is moved or removed.
    pub fn submodule_folders(&self, commit: &str, path: &str) -> Vec<PathBuf> {
        let Some(name) = self.submodule_name(commit, path) else {
            return Vec::new();
        };
        let homes = ["--git-dir", "--git-common-dir"].map(|option| self.folder_by_option(option));
        homes
            .into_iter()
            .flatten()
            .map(|home| home.join("modules").join(&name))
            .collect()
    }

    fn submodule_name(&self, commit: &str, path: &str) -> Option<String> {
        let file = format!("{commit}:.gitmodules");
        let output = git::output(
            self.command()
                .args(["config", "-z", "--list", "--blob", &file]),
        )
        .ok()?;
        let settings = git::records(&output)
            .filter_map(|record| std::str::from_utf8(record).ok()?.split_once('\n'));
        let mut names = settings
            .filter(|(_, value)| *value == path)
            .filter_map(|(key, _)| key.strip_prefix("submodule.")?.strip_suffix(".path"));
        // The name comes from the commit, so it must not be able to leave the `modules` folder.
        let name = names.find(|name| !name.contains("..") && Path::new(name).is_relative())?;
        Some(name.to_owned())
    }

    /// The bytes of a blob, or `None` if the repository lacks it. One that is past the size limit
    /// is cut just beyond it, for its reader to refuse.
    pub fn blob(&self, object: &str) -> io::Result<Option<Vec<u8>>> {
        let idle = self
            .idle_readers
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .pop();
        let mut reader = match idle {
            Some(reader) => reader,
            None => BlobReader::start(self.command())?,
        };
        let blob = reader.read(object)?;
        // Some versions of git end the process when an object is missing.
        if blob.is_some() {
            self.idle_readers
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .push(reader);
        }
        Ok(blob)
    }
}

impl TreeEntry {
    /// Reads `MODE TYPE OBJECT<tab>PATH`.
    fn parse(record: &[u8]) -> Option<Self> {
        let (fields, path) = std::str::from_utf8(record).ok()?.split_once('\t')?;
        let (mode, rest) = fields.split_once(' ')?;
        let (_, object) = rest.split_once(' ')?;
        Some(Self {
            mode: mode.to_owned(),
            object: object.to_owned(),
            path: path.to_owned(),
        })
    }
}

/// Whether git would give a blob of these `bytes` the id `object`.
pub fn is_blob(bytes: &[u8], object: &str) -> bool {
    const SHA1_DIGITS: usize = 40;
    let header = format!("blob {}\0", bytes.len());
    let digest = if object.len() == SHA1_DIGITS {
        hex::encode(
            Sha1::new()
                .chain_update(header)
                .chain_update(bytes)
                .finalize(),
        )
    } else {
        hex::encode(
            Sha256::new()
                .chain_update(header)
                .chain_update(bytes)
                .finalize(),
        )
    };
    digest == object
}

/// A running `git cat-file --batch`, which answers one request at a time.
struct BlobReader {
    process: Child,
    requests: ChildStdin,
    answers: BufReader<ChildStdout>,
}

impl BlobReader {
    fn start(mut git: Command) -> io::Result<Self> {
        git.args(["cat-file", "--batch"])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        let mut process = git.spawn()?;
        let requests = process.stdin.take().ok_or(io::ErrorKind::BrokenPipe)?;
        let answers = BufReader::new(process.stdout.take().ok_or(io::ErrorKind::BrokenPipe)?);
        Ok(Self {
            process,
            requests,
            answers,
        })
    }

    fn read(&mut self, object: &str) -> io::Result<Option<Vec<u8>>> {
        self.requests.write_all(format!("{object}\n").as_bytes())?;
        // The answer is `OBJECT blob SIZE`, the bytes and a line break; or else `OBJECT missing`.
        let mut header = String::new();
        self.answers.read_line(&mut header)?;
        let Some(size) = header
            .split_whitespace()
            .nth(2)
            .and_then(|size| size.parse::<u64>().ok())
        else {
            return Ok(None);
        };
        let wanted = size.min(limits::FILE_BYTES + 1);
        let mut bytes = vec![0; wanted as usize];
        self.answers.read_exact(&mut bytes)?;
        io::copy(
            &mut self.answers.by_ref().take(size - wanted + 1),
            &mut io::sink(),
        )?;
        Ok(Some(bytes))
    }
}

impl Drop for BlobReader {
    fn drop(&mut self) {
        // Either call fails only if the process has ended already.
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
