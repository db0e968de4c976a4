//! Files as an editor names them.

use std::path::{Path, PathBuf};

use gen_lsp_types::Uri;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b':')
    .remove(b'-')
    .remove(b'.')
    .remove(b'_')
    .remove(b'~');

/// `None` for anything but a file of this machine, such as a buffer that has no name yet.
pub fn to_path(uri: &Uri) -> Option<PathBuf> {
    let rest = uri.0.strip_prefix("file://")?;
    let path = percent_decode_str(rest.strip_prefix("localhost").unwrap_or(rest))
        .decode_utf8()
        .ok()?;
    match (path.strip_prefix('/'), cfg!(windows)) {
        (Some(from_drive), true) => Some(from_drive.into()),
        (None, true) => Some(format!("//{path}").into()),
        (Some(_), false) => Some(path.as_ref().into()),
        (None, false) => None,
    }
}

pub fn of_path(path: &Path) -> Uri {
    let path = path
        .to_string_lossy()
        .replace(std::path::MAIN_SEPARATOR, "/");
    let opening = match path.len() - path.trim_start_matches('/').len() {
        0 => "file:///",
        1 => "file://",
        _ => "file:",
    };
    Uri(format!("{opening}{}", utf8_percent_encode(&path, ESCAPED)))
}

/// `path` with no link in its folders, as a project's root is. The file need not exist.
pub fn real(path: &Path) -> PathBuf {
    let resolve = |folder: &Path| {
        Some(
            dunce::canonicalize(folder)
                .ok()?
                .join(path.strip_prefix(folder).ok()?),
        )
    };
    path.ancestors()
        .skip(1)
        .find_map(resolve)
        .unwrap_or_else(|| path.to_owned())
}

#[cfg(all(test, unix))]
mod tests {
    use std::path::Path;

    use super::{of_path, to_path};

    #[test]
    fn a_path_comes_back_from_its_uri() {
        let path = Path::new("/a b/é#%.rs");
        assert_eq!(of_path(path).0, "file:///a%20b/%C3%A9%23%25.rs");
        assert_eq!(to_path(&of_path(path)).unwrap(), path);
        assert_eq!(to_path(&"untitled:a".into()), None);
    }
}
