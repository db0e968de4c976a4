//! The user's own `git`, asked only to read.

use std::io::{self, BufRead, BufReader, Read, Seek, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use rustc_hash::{FxHashMap, FxHashSet};

use super::paths;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::limits;

const SUBMODULE_MODE: &str = "160000";
const LINK_MODE: &str = "120000";

fn command(folder: &Path, args: &[&str]) -> Command {
    let mut command = Command::new("git");
    // No lock, so the index is never refreshed, and no monitor, so no other program is started.
    command
        .current_dir(folder)
        .args(["--no-optional-locks", "-c", "core.fsmonitor=false"])
        .args(args)
        .stdin(Stdio::null());
    command
}

/// The first line that git prints, if it succeeds.
fn ask(folder: &Path, args: &[&str]) -> Option<String> {
    let output = command(folder, args).output().ok().filter(|output| output.status.success())?;
    Some(String::from_utf8_lossy(&output.stdout).lines().next().unwrap_or_default().to_owned())
}

/// The repository's page on GitHub or GitLab, without any credentials of its remote.
pub fn web_address(folder: &Path) -> Option<String> {
    let remote = ask(folder, &["config", "--get", "remote.origin.url"])?;
    let address = remote.split_once("://").map_or(&*remote, |(_, address)| address);
    let (host, path) = address.rsplit('@').next()?.split_once([':', '/'])?;
    let path = path.trim_end_matches('/').trim_end_matches(".git");
    ["github.com", "gitlab.com"].contains(&host).then(|| format!("https://{host}/{path}"))
}

fn failure(message: String, mend: impl Into<String>) -> Diagnostic {
    Diagnostic::error(Code::Git, message, mend)
}

fn output(command: &mut Command) -> Result<Vec<u8>> {
    let output = command.output().map_err(|error| failure(format!("cannot run git: {error}"), "install git"))?;
    match output.status.success() {
        true => Ok(output.stdout),
        false => failure("git failed".into(), "run this inside a git checkout that is whole")
            .detail(String::from_utf8_lossy(&output.stderr))
            .fail(),
    }
}

fn records(bytes: &[u8]) -> impl Iterator<Item = &str> {
    bytes
        .split(|&byte| byte == 0)
        .filter_map(|record| std::str::from_utf8(record).ok())
        .filter(|record| !record.is_empty())
}

/// The commit at which the checkout parted from `reference`.
pub fn merge_base(folder: &Path, reference: &str) -> Result<String> {
    if let Some(base) = ask(folder, &["merge-base", "--end-of-options", reference, "HEAD"]) {
        return Ok(base);
    }
    let is_shallow = output(&mut command(folder, &["rev-parse", "--is-shallow-repository"]))?.starts_with(b"true");
    let exists = |name: &str| ask(folder, &["rev-parse", "--verify", "--quiet", "--end-of-options", name]).is_some();
    let branch = reference.strip_prefix("origin/").unwrap_or(reference);
    let refspec = format!("origin {branch}:refs/remotes/origin/{branch}");
    let (message, mend) = match (is_shallow, exists(reference)) {
        (true, _) => (
            format!("this shallow clone lacks the merge base with `{reference}`"),
            format!(
                "run `git fetch --unshallow {refspec}` and use `--base origin/{branch}`; in actions/checkout, set `fetch-depth: 0`"
            ),
        ),
        (_, true) => {
            (format!("`{reference}` shares no history with HEAD"), "name the branch that this one was cut from".into())
        }
        _ if exists(&format!("origin/{branch}")) => {
            (format!("git does not know `{reference}`"), format!("did you mean `origin/{branch}`?"))
        }
        _ => (format!("git does not know `{reference}`"), format!("mend the name, or run `git fetch {refspec}`")),
    };
    failure(message, mend).fail()
}

/// How a commit differs from the working directory, with paths from `folder`.
pub struct Difference {
    pub files: FxHashSet<String>,
    pub submodules: Vec<String>,
    /// The committed bytes of each file that has since changed or gone.
    pub earlier: FxHashMap<String, Vec<u8>>,
}

pub fn difference(folder: &Path, commit: &str) -> Result<Difference> {
    let top = paths::repository_top(folder).unwrap_or(folder);
    let below_top = paths::normalize(&folder.strip_prefix(top).unwrap_or(folder).to_string_lossy());
    let (listed, changed) = rayon::join(
        || output(&mut command(top, &["ls-tree", "-r", "-z", commit])),
        || {
            output(&mut command(
                top,
                &["diff-index", "--name-only", "--no-renames", "--ignore-submodules", "-z", commit],
            ))
        },
    );
    let (listed, changed) = (listed?, changed?);
    let changed: FxHashSet<&str> = records(&changed).collect();
    let mut difference =
        Difference { files: FxHashSet::default(), submodules: Vec::new(), earlier: FxHashMap::default() };
    let mut wanted: Vec<(String, &str)> = Vec::new();
    for (entry, from_top) in records(&listed).filter_map(|record| record.split_once('\t')) {
        let path = paths::relative(&below_top, from_top);
        if entry.starts_with(SUBMODULE_MODE) {
            difference.submodules.push(path + "/");
            continue;
        }
        // A link is read through the working directory, where it leads to a file that is compared on its own.
        if changed.contains(from_top) && !entry.starts_with(LINK_MODE) {
            wanted.push((path.clone(), entry.rsplit(' ').next().unwrap_or_default()));
        }
        difference.files.insert(path);
    }
    let blobs = blobs(top, wanted.iter().map(|(_, object)| *object))?;
    difference.earlier = wanted.into_iter().map(|(path, _)| path).zip(blobs).collect();
    Ok(difference)
}

/// The bytes of each object, from one process. One past the size limit is cut there, for its reader to refuse.
fn blobs<'a>(folder: &Path, objects: impl Iterator<Item = &'a str>) -> Result<Vec<Vec<u8>>> {
    let request: String = objects.flat_map(|object| [object, "\n"]).collect();
    let read = || -> io::Result<Vec<Vec<u8>>> {
        let mut input = tempfile::tempfile()?;
        input.write_all(request.as_bytes())?;
        input.rewind()?;
        let mut git =
            command(folder, &["cat-file", "--batch", "--buffer"]).stdin(input).stdout(Stdio::piped()).spawn()?;
        let mut stream = BufReader::new(git.stdout.take().ok_or(io::ErrorKind::BrokenPipe)?);
        let blobs = request.lines().map(|_| {
            let (mut header, mut blob) = (String::new(), Vec::new());
            stream.read_line(&mut header)?;
            let size: u64 =
                header.split_whitespace().nth(2).and_then(|size| size.parse().ok()).ok_or(io::Error::other(header))?;
            let kept = stream.by_ref().take(size.min(limits::FILE_BYTES + 1)).read_to_end(&mut blob)? as u64;
            io::copy(&mut stream.by_ref().take(size - kept + 1), &mut io::sink())?;
            Ok(blob)
        });
        let blobs = blobs.collect();
        drop(stream);
        git.wait()?;
        blobs
    };
    if request.is_empty() {
        return Ok(Vec::new());
    }
    read()
        .map_err(|error| failure(format!("cannot read the base from git: {error}"), "fetch the missing objects").into())
}
