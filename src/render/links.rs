//! Link targets that are safe in Markdown and HTML, and right from the page that holds them.

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

use crate::files::markdown::escape::escape;
use crate::files::paths;

/// The characters that could end a link or a table cell.
const ENCODED_IN_URL: &AsciiSet = &CONTROLS
    .add(b' ')
    .add(b'"')
    .add(b'<')
    .add(b'>')
    .add(b'(')
    .add(b')')
    .add(b'|')
    .add(b'\\')
    .add(b'`')
    .add(b'[')
    .add(b']');
/// In a file's name, the characters that have a meaning in a URL are encoded too.
const ENCODED_IN_PATH: &AsciiSet = &ENCODED_IN_URL
    .add(b'%')
    .add(b'#')
    .add(b'?')
    .add(b':')
    .add(b'&');

/// The folder that a page's links start from. The default is the project root.
#[derive(Default)]
pub struct LinkBase {
    /// From the project root, or from the top of the repository if `root_from_top` is set.
    folder: String,
    /// Set for a page above the project root. The way back down from `..` goes through folders
    /// whose names only the top of the repository shows.
    root_from_top: Option<String>,
}

impl LinkBase {
    /// `page` is a path from the project root, and `root_from_top` leads to that root from the top
    /// of the repository.
    pub fn of_page(page: &str, root_from_top: &str) -> Self {
        let folder = paths::folder(page);
        if paths::is_within(page, "..") {
            Self {
                folder: paths::join(root_from_top, folder),
                root_from_top: Some(root_from_top.to_owned()),
            }
        } else {
            Self {
                folder: folder.to_owned(),
                root_from_top: None,
            }
        }
    }

    /// The link target of a file of the project.
    pub fn file_href(&self, path: &str) -> String {
        utf8_percent_encode(&self.way_to(path), ENCODED_IN_PATH).collect()
    }

    /// The link target of a web address, or of a path from the project root. Other schemes could
    /// run code, and get no link.
    pub fn url_href(&self, url: &str) -> Option<String> {
        let target = match scheme(url).as_deref() {
            Some("http" | "https") => url.to_owned(),
            Some(_) => return None,
            None if url.starts_with('/') => url.to_owned(),
            // An entity such as `&colon;` could spell the colon of a scheme.
            None => self.way_to(url).replace('&', "%26"),
        };
        Some(utf8_percent_encode(&target, ENCODED_IN_URL).collect())
    }

    fn way_to(&self, path: &str) -> String {
        match &self.root_from_top {
            Some(root) => paths::relative(&self.folder, &paths::join(root, path)),
            None => paths::relative(&self.folder, path),
        }
    }
}

/// In lower case.
fn scheme(url: &str) -> Option<String> {
    let first_part = url.split(['/', '#', '?']).next()?;
    let (scheme, _) = first_part.split_once(':')?;
    Some(scheme.to_ascii_lowercase())
}

/// [`LinkBase::file_href`] from the project root.
pub fn file_href(path: &str) -> String {
    LinkBase::default().file_href(path)
}

/// [`LinkBase::url_href`] from the project root.
pub fn url_href(url: &str) -> Option<String> {
    LinkBase::default().url_href(url)
}

/// Appends a Markdown link, or just its text if there is no target.
pub fn write_link(out: &mut String, text: &str, href: Option<&str>) {
    let Some(href) = href else {
        return escape(out, text);
    };
    out.push('[');
    escape(out, text);
    out.extend(["](", href, ")"]);
}

#[cfg(test)]
mod tests {
    use super::{LinkBase, file_href, url_href};

    #[test]
    fn a_link_leads_from_the_page_to_the_file() {
        let href = |page| LinkBase::of_page(page, "crates/app").file_href("tests/a.rs");
        assert_eq!(href("MATRIX.md"), "tests/a.rs");
        assert_eq!(href("docs/MATRIX.md"), "../tests/a.rs");
        assert_eq!(href("../MATRIX.md"), "app/tests/a.rs");
        assert_eq!(href("../../MATRIX.md"), "crates/app/tests/a.rs");
        assert_eq!(href("../../docs/MATRIX.md"), "../crates/app/tests/a.rs");
    }

    #[test]
    fn a_file_name_is_encoded_more_than_a_url() {
        assert_eq!(file_href("a b#(c).rs"), "a%20b%23%28c%29.rs");
        assert_eq!(url_href("a b.md#(c)").unwrap(), "a%20b.md#%28c%29");
    }

    #[test]
    fn only_web_schemes_get_a_link() {
        assert_eq!(url_href("HTTPS://a/?b&c").unwrap(), "HTTPS://a/?b&c");
        assert_eq!(url_href("javascript:run()"), None);
        assert_eq!(
            url_href("javascript&colon;x").unwrap(),
            "javascript%26colon;x"
        );
    }
}
