//! Throwaway projects, driven through the real binary and real git.
#![allow(dead_code, reason = "each test target uses its own part of this")]

pub mod editor;
mod git;
mod project;
mod run;
#[cfg(unix)]
pub mod transcript;

use std::path::{Path, PathBuf};

pub use project::Project;
pub use run::Run;

pub const BINARY: &str = env!("CARGO_BIN_EXE_reqmatrix");

/// A catalogue with a MUST for each of the space-separated ids.
pub fn table(ids: &str) -> String {
    let rows: String = ids
        .split(' ')
        .map(|id| format!("| {id} | It MUST do {id}. |\n"))
        .collect();
    format!("| id | text |\n|---|---|\n{rows}")
}

/// What Git LFS commits in place of `content`, and the path at which it keeps the content.
pub fn lfs_pointer(content: &str) -> (String, String) {
    use sha2::Digest;
    let hash = hex::encode(sha2::Sha256::digest(content));
    let pointer = format!(
        "version https://git-lfs.github.com/spec/v1\noid sha256:{hash}\nsize {}\n",
        content.len()
    );
    (
        pointer,
        format!(".git/lfs/objects/{}/{}/{hash}", &hash[..2], &hash[2..4]),
    )
}

/// A Rust test under an annotation.
pub fn covering(name: &str, annotation: &str) -> String {
    format!("// req:covers {annotation}\n#[test]\nfn {name}() {{}}\n")
}

/// The files below `folder` that git would not ignore, as relative paths.
pub fn files_in(folder: &Path) -> Vec<String> {
    let files = ignore::WalkBuilder::new(folder)
        .hidden(false)
        .build()
        .map(Result::unwrap)
        .filter(|entry| entry.path().is_file());
    files
        .map(|entry| {
            entry
                .path()
                .strip_prefix(folder)
                .unwrap()
                .to_str()
                .unwrap()
                .to_owned()
        })
        .collect()
}

/// A path in reqmatrix's own repository.
pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// As GitHub would render it, near enough.
pub fn html(markdown: &str) -> String {
    let options =
        pulldown_cmark::Options::ENABLE_TABLES | pulldown_cmark::Options::ENABLE_STRIKETHROUGH;
    let mut html = String::new();
    pulldown_cmark::html::push_html(
        &mut html,
        pulldown_cmark::Parser::new_ext(markdown, options),
    );
    html
}

/// The rows of the CSV on stdout, with its header.
pub fn csv_rows(run: &Run) -> Vec<Vec<String>> {
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .from_reader(run.stdout.as_bytes());
    reader
        .records()
        .map(|row| row.unwrap().iter().map(str::to_owned).collect())
        .collect()
}
