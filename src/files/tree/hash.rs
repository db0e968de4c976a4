//! Hashes of what files hold, which are the same in every checkout of one commit.

use std::collections::BTreeSet;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use sha2::{Digest, Sha256};

use super::Tree;
use crate::files::markdown::is_markdown;
use crate::files::{Source, generated, git, lfs, paths};

impl Tree {
    /// The SHA-256 of the file's content, without any region that reqmatrix generates. That of a link
    /// is of where it leads, as git stores it. `None` if the file cannot be read.
    pub fn content_hash(&self, path: &str) -> Option<String> {
        if let Ok(target) = self.root.join(path).read_link() {
            return hash(target.as_os_str().as_encoded_bytes()).ok();
        }
        if is_markdown(path)
            && let Some(mut source) = self.read_output(path).map(|text| Source::new(path, text))
            && let Ok(Some(region)) = generated::region(&source)
        {
            source.text.replace_range(region, "");
            return hash(source.text.as_bytes()).ok();
        }
        hash(self.open(path).ok()?).ok()
    }

    /// The files that git tracks in the whole repository, by their paths from the project root.
    /// There are none if the project is not among them, because it is then no part of that repository.
    pub fn tracked_files(&self) -> BTreeSet<String> {
        let listed = git::list_files(&self.top, "", &["--recurse-submodules"]).unwrap_or_default();
        let files: BTreeSet<String> = git::records(&listed)
            .map(|path| paths::relative(&self.root_from_top, &String::from_utf8_lossy(path)))
            .collect();
        if files.iter().all(|path| paths::is_within(path, "..")) {
            return BTreeSet::new();
        }
        files
    }

    /// The files that are executable both to git and on the disk. A bit that only this checkout has,
    /// as after a `chmod` in CI or on a file system that gives it to all, is not the commit's.
    pub fn executable_files(&self) -> BTreeSet<String> {
        let staged = git::list_files(&self.top, "", &["--stage"]).unwrap_or_default();
        let path_of = |record: &[u8]| {
            let entry = String::from_utf8_lossy(record.strip_prefix(b"100755 ")?);
            Some(paths::relative(
                &self.root_from_top,
                entry.split_once('\t')?.1,
            ))
        };
        git::records(&staged)
            .filter_map(path_of)
            .filter(|path| may_execute(&self.root.join(path)))
            .collect()
    }
}

#[cfg(unix)]
fn may_execute(file: &Path) -> bool {
    use std::os::unix::fs::PermissionsExt;
    file.metadata()
        .is_ok_and(|it| it.permissions().mode() & 0o100 != 0)
}

/// Other systems have no such bit, so git's word is all that there is.
#[cfg(not(unix))]
fn may_execute(_file: &Path) -> bool {
    true
}

/// Line endings are left out of it, and an LFS pointer has the hash of what it points to.
fn hash(content: impl Read) -> io::Result<String> {
    let mut reader = BufReader::with_capacity(64 << 10, content);
    let head = reader.fill_buf()?;
    if let Some(object) = lfs::pointed_object(head) {
        return Ok(object.to_owned());
    }
    let is_text = !head.contains(&0);
    let mut hasher = Sha256::new();
    loop {
        let chunk = reader.fill_buf()?;
        if chunk.is_empty() {
            return Ok(hex::encode(hasher.finalize()));
        }
        let mut start = 0;
        if is_text {
            for carriage_return in memchr::memchr_iter(b'\r', chunk) {
                hasher.update(&chunk[start..carriage_return]);
                start = carriage_return + 1;
            }
        }
        hasher.update(&chunk[start..]);
        let length = chunk.len();
        reader.consume(length);
    }
}

#[cfg(test)]
mod tests {
    fn hash(content: &str) -> String {
        super::hash(content.as_bytes()).unwrap()
    }

    #[test]
    fn line_endings_matter_only_outside_text() {
        assert_eq!(hash("a\r\nb\r\n"), hash("a\nb\n"));
        assert_ne!(hash("a\nb\n"), hash("a\nc\n"));
        assert_ne!(hash("\0\r\n"), hash("\0\n"));
    }

    #[test]
    fn a_pointer_has_the_hash_of_its_content() {
        let object = hash("\0picture");
        let pointer =
            format!("version https://git-lfs.github.com/spec/v1\noid sha256:{object}\nsize 8\n");
        assert_eq!(hash(&pointer), object);
    }
}
