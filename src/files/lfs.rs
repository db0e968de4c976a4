//! Git LFS keeps a small pointer in the commit, and the content in a store of its own.

use std::path::{Path, PathBuf};

const OPENING: &[u8] = b"version https://git-lfs.github.com/spec/";
/// The largest pointer that the LFS specification allows.
const POINTER_BYTES: usize = 1024;

/// The SHA-256 of the content that `bytes` stand for, if they are a pointer.
pub fn pointed_object(bytes: &[u8]) -> Option<&str> {
    if bytes.len() > POINTER_BYTES || !bytes.starts_with(OPENING) {
        return None;
    }
    let mut lines = std::str::from_utf8(bytes).ok()?.lines();
    let object = lines.find_map(|line| line.strip_prefix("oid sha256:"))?;
    let is_hash = object.len() == 64 && object.bytes().all(|byte| byte.is_ascii_hexdigit());
    is_hash.then_some(object)
}

/// Where git-lfs keeps an object that it has fetched.
pub fn stored_path(git_folder: &Path, object: &str) -> PathBuf {
    let parts = ["lfs", "objects", &object[..2], &object[2..4], object];
    git_folder.join(parts.iter().collect::<PathBuf>())
}

#[cfg(test)]
mod tests {
    use super::pointed_object;

    #[test]
    fn a_pointer_needs_its_opening_and_a_whole_hash() {
        let hash = "ab".repeat(32);
        let opening = "version https://git-lfs.github.com/spec/v1";
        let pointer = format!("{opening}\r\noid sha256:{hash}\r\nsize 3\r\n");
        assert_eq!(pointed_object(pointer.as_bytes()), Some(hash.as_str()));
        assert_eq!(
            pointed_object(format!("# A pointer\n{pointer}").as_bytes()),
            None
        );
        assert_eq!(
            pointed_object(format!("{opening}\noid sha256:../x\n").as_bytes()),
            None
        );
    }
}
