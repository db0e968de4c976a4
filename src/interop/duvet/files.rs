//! Where a duvet project keeps its files, and how its comments are written, by duvet's config.

use serde::Deserialize;

use super::Citation;
use super::comments::{self, Style};
use crate::claims::comments::Block;
use crate::config::{Duvet, Project};
use crate::diagnostic::Result;
use crate::files::markdown::is_markdown;
use crate::files::{Globs, document, paths};
use crate::frameworks::TestFile;

pub const CONFIG: &str = ".duvet/config.toml";

/// The folders beside the config in which duvet keeps its TOML files.
const TOML_FOLDERS: [&str; 3] = ["requirements", "todos", "exceptions"];

/// The parts of duvet's config that are needed here.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Config {
    source: Vec<FilePattern>,
    specification: Vec<Specification>,
    requirement: Vec<FilePattern>,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
struct FilePattern {
    pattern: String,
    comment_style: Option<CommentStyle>,
    r#type: Option<String>,
}

#[derive(Deserialize)]
struct CommentStyle {
    meta: String,
    content: String,
}

#[derive(Deserialize)]
struct Specification {
    source: String,
}

impl FilePattern {
    fn with_defaults(pattern: &str) -> Self {
        Self {
            pattern: pattern.into(),
            comment_style: None,
            r#type: None,
        }
    }

    fn compile(self) -> Result<Sources> {
        // duvet's patterns match at any depth.
        let at_any_depth = format!("**/{}", self.pattern.trim_start_matches("./"));
        let mut style = Style::default();
        if let Some(CommentStyle { meta, content }) = self.comment_style {
            style.field_leader = meta.trim().into();
            style.quote_leader = content.trim().into();
        }
        if let Some(default_type) = self.r#type {
            style.default_type = default_type;
        }
        Ok(Sources {
            paths: Globs::new([&*self.pattern, &at_any_depth])?,
            style,
        })
    }
}

/// Source files that write their citations in one style.
struct Sources {
    paths: Globs,
    style: Style,
}

pub struct Settings {
    sources: Vec<Sources>,
    /// The folder that holds the text of the specifications.
    cache: String,
    pub(super) toml_globs: Vec<String>,
    /// The addresses that the config lists. Where no TOML file has the requirements of one, they
    /// are taken from its text.
    pub(super) specifications: Vec<String>,
}

impl Settings {
    pub fn read(project: &Project, table: &Duvet) -> Result<Self> {
        let path = table.config.as_deref().unwrap_or(CONFIG);
        let config: Config = if table.config.is_some() || project.tree.exists(path) {
            document::toml(&project.tree.read(path)?)?
        } else {
            Config::default()
        };
        let folder = paths::folder(path);

        let mut patterns = config.source;
        patterns.extend(table.sources.strs().map(FilePattern::with_defaults));
        if patterns.is_empty() {
            patterns.push(FilePattern::with_defaults("**"));
        }
        let sources = patterns.into_iter().map(FilePattern::compile);

        let mut toml_globs = TOML_FOLDERS
            .map(|name| paths::join(folder, &format!("{name}/**/*.toml")))
            .to_vec();
        toml_globs.extend(config.requirement.into_iter().map(|files| files.pattern));

        let default_cache = paths::join(folder, "specifications");
        let specifications = config.specification.into_iter();
        Ok(Self {
            sources: sources.collect::<Result<_>>()?,
            cache: table.specifications.clone().unwrap_or(default_cache),
            toml_globs,
            specifications: specifications.map(|listed| listed.source).collect(),
        })
    }

    /// Regular expressions, one of which matches in every citation.
    pub fn markers(&self) -> impl Iterator<Item = String> {
        self.sources
            .iter()
            .map(|sources| regex::escape(&sources.style.field_leader))
    }

    /// The citations of a block of comments, in the first of the file's styles that finds any.
    pub fn citations_in(&self, file: &TestFile, block: &Block) -> Vec<Result<Citation>> {
        self.sources
            .iter()
            .filter(|sources| sources.paths.is_match(file.path()))
            .map(|sources| comments::citations(file, block, &sources.style))
            .find(|citations| !citations.is_empty())
            .unwrap_or_default()
    }

    /// The file that has the text of the specification at `address`, which is a URL or a path.
    pub(super) fn cached_path(&self, address: &str) -> String {
        match address.split_once("://") {
            Some((_scheme, url)) => paths::join(&self.cache, &cached_name(url)),
            None => paths::normalize(address),
        }
    }
}

/// The path in the cache for a URL without its scheme. The several URLs of an RFC share one file.
fn cached_name(url: &str) -> String {
    let url = url.trim_end_matches(".html").trim_end_matches(".txt");
    let name = paths::file_name(url);
    let is_rfc = name
        .strip_prefix("rfc")
        .is_some_and(|number| number.parse::<u32>().is_ok());
    let is_ietf = url.contains("rfc-editor.org/") || url.contains("ietf.org/");
    if is_rfc && is_ietf {
        format!("www.rfc-editor.org/rfc/{name}.txt")
    } else if is_markdown(url) {
        url.to_owned()
    } else {
        format!("{url}.txt")
    }
}

#[cfg(test)]
mod tests {
    use super::cached_name;

    #[test]
    fn a_url_is_cached_where_duvet_puts_it() {
        for (url, expected) in [
            (
                "tools.ietf.org/html/rfc9000",
                "www.rfc-editor.org/rfc/rfc9000.txt",
            ),
            (
                "www.rfc-editor.org/rfc/rfc9000.html",
                "www.rfc-editor.org/rfc/rfc9000.txt",
            ),
            ("example.com/rfc9000", "example.com/rfc9000.txt"),
            ("example.com/spec.md", "example.com/spec.md"),
        ] {
            assert_eq!(cached_name(url), expected);
        }
    }
}
