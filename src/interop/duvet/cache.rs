//! The names under which duvet keeps the specifications that it downloads.

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use relative_path::RelativePath;

use crate::files::paths;

/// The places whose RFCs duvet takes from the first of them.
const RFC_FOLDERS: [&str; 3] = [
    "www.rfc-editor.org/rfc/",
    "tools.ietf.org/rfc/",
    "datatracker.ietf.org/doc/html/",
];

/// What the URL standard escapes in a path.
const ESCAPED: &AsciiSet = &CONTROLS
    .add(b' ')
    .add(b'"')
    .add(b'<')
    .add(b'>')
    .add(b'`')
    .add(b'{')
    .add(b'}');

/// The path in the cache: the URL's host and path, with `txt` for its extension. `None` if
/// `address` is no URL.
pub fn file_name(address: &str) -> Option<String> {
    let (_scheme, rest) = address.split_once("://")?;
    let rest = rest.split(['?', '#']).next()?;
    let (authority, path) = rest.split_once('/').unwrap_or((rest, ""));
    let host = authority.rsplit('@').next()?;
    let host = match host.rsplit_once(':') {
        Some((host, port)) if port.bytes().all(|byte| byte.is_ascii_digit()) => host,
        _ => host,
    };
    let path = utf8_percent_encode(path, ESCAPED).to_string();
    let mut name = paths::join(&host.to_lowercase(), path.trim_matches('/'));
    let in_rfc_folder = RFC_FOLDERS
        .iter()
        .find_map(|folder| name.strip_prefix(folder));
    if let Some(rfc) = in_rfc_folder.filter(|rest| rest.starts_with("rfc")) {
        name = [RFC_FOLDERS[0], rfc].concat();
    }
    Some(RelativePath::new(&name).with_extension("txt").into_string())
}

#[cfg(test)]
mod tests {
    use super::file_name;

    #[test]
    fn a_url_is_cached_where_duvet_puts_it() {
        let rfc = "www.rfc-editor.org/rfc/rfc9000.txt";
        for (url, expected) in [
            ("http://tools.ietf.org/rfc/rfc9000.xml", rfc),
            ("https://datatracker.ietf.org/doc/html/rfc9000/", rfc),
            (
                "https://tools.ietf.org/html/rfc1",
                "tools.ietf.org/html/rfc1.txt",
            ),
            ("https://me@Example.com:8443/a.md?v=1", "example.com/a.txt"),
            ("https://example.com/a b/v1.2/", "example.com/a%20b/v1.txt"),
        ] {
            assert_eq!(file_name(url).as_deref(), Some(expected));
        }
        assert_eq!(file_name("docs/spec.md"), None);
    }
}
