//! Paths from the project root, which are strings with `/` on every system.

use std::path::Path;

use relative_path::RelativePath;

pub fn repository_top(folder: &Path) -> Option<&Path> {
    folder.ancestors().find(|folder| is_checkout(folder))
}

/// In a submodule or a linked worktree, `.git` is a file.
pub fn is_checkout(folder: &Path) -> bool {
    folder.join(".git").is_file() || folder.join(".git/HEAD").exists()
}

/// Whether `path` is `folder`, or lies below it.
pub fn is_within(path: &str, folder: &str) -> bool {
    folder.is_empty()
        || path
            .strip_prefix(folder)
            .is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// The part of `items`, which are sorted by path, that lies below `folder`.
pub fn sorted_below<'a, T>(items: &'a [T], folder: &str, path_of: impl Fn(&T) -> &str) -> &'a [T] {
    if folder.is_empty() {
        return items;
    }
    let prefix = [folder, "/"].concat();
    let from_prefix = &items[items.partition_point(|item| path_of(item) < prefix.as_str())..];
    &from_prefix[..from_prefix.partition_point(|item| path_of(item).starts_with(&prefix))]
}

/// A path that a listing gave below `folder`. Unlike `join`, this keeps a `\` that is part of a name.
pub fn below(folder: &str, path: &str) -> String {
    if folder.is_empty() {
        path.to_owned()
    } else {
        [folder, "/", path].concat()
    }
}

/// Resolves `.` and `..`, drops doubled and trailing slashes, and reads `\` as `/`.
pub fn normalize(path: &str) -> String {
    let is_plain = |part: &[u8]| !matches!(part, b"" | b"." | b"..") && !part.contains(&b'\\');
    if path.as_bytes().split(|&byte| byte == b'/').all(is_plain) {
        return path.to_owned();
    }
    let normal = RelativePath::new(&path.replace('\\', "/")).normalize();
    if path.starts_with('/') {
        format!("/{normal}")
    } else {
        normal.into_string()
    }
}

pub fn join(folder: &str, path: &str) -> String {
    normalize(&below(folder, path))
}

/// The root's own files are in the folder `""`.
pub fn folder(path: &str) -> &str {
    RelativePath::new(path)
        .parent()
        .map_or("", RelativePath::as_str)
}

pub fn file_name(path: &str) -> &str {
    RelativePath::new(path).file_name().unwrap_or(path)
}

pub fn stem(path: &str) -> &str {
    RelativePath::new(path).file_stem().unwrap_or(path)
}

/// In lower case, without the dot.
pub fn extension(path: &str) -> String {
    RelativePath::new(path)
        .extension()
        .unwrap_or_default()
        .to_ascii_lowercase()
}

/// The folders that hold `path`, nearest first, ending with the root as `""`.
pub fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(folder(path)), |path| {
        (!path.is_empty()).then(|| folder(path))
    })
}

/// `path`, and what is left of it after each of its folders.
pub fn tails(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |path| Some(path.split_once('/')?.1))
}

/// The way from inside `folder` to `path`. If `folder` lies above the root, `path` must too.
pub fn relative(folder: &str, path: &str) -> String {
    if folder.is_empty() {
        return path.to_owned();
    }
    RelativePath::new(folder).relative(path).into_string()
}

/// Fills the `{dir}`, `{path}` and `{file}` of an `id-prefix` for the file at `path`.
pub fn id_prefix(pattern: &str, path: &str) -> String {
    crate::model::fill(
        pattern,
        &[
            ("dir", file_name(folder(path))),
            ("path", folder(path)),
            ("file", stem(path)),
        ],
    )
}

/// A revision or role as one part of a path.
pub fn file_safe(name: &str) -> String {
    name.replace(['/', '\\', ':', '*', '?', '"', '<', '>', '|'], "-")
}
