//! Where a duvet project keeps its files, and how its comments are written, by duvet's config.

use std::mem::discriminant;

use serde::Deserialize;

use super::comments::{self, Style};
use super::{Citation, cache};
use crate::claims::comments::Block;
use crate::config::{Duvet, Project};
use crate::diagnostic::Result;
use crate::files::{Globs, document, paths};
use crate::frameworks::TestFile;

pub const CONFIG: &str = ".duvet/config.toml";

/// The folders in `.duvet`, or beside the config, in which duvet keeps its TOML files.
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
    meta: Option<String>,
    content: Option<String>,
}

#[derive(Deserialize)]
pub(super) struct Specification {
    pub source: String,
    pub format: Option<String>,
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
        let mut style = Style::default();
        if let Some(CommentStyle { meta, content }) = self.comment_style {
            style.field_leader = meta.unwrap_or(style.field_leader);
            style.quote_leader = content.unwrap_or(style.quote_leader);
        }
        if let Some(default_type) = self.r#type {
            style.default_type = default_type;
        }
        Ok(Sources {
            paths: Globs::new([&*self.pattern])?,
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
    /// Those that the config lists. Where no TOML file has the requirements of one, they
    /// are taken from its text.
    pub(super) specifications: Vec<Specification>,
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

        let globs_in =
            |folder| TOML_FOLDERS.map(|name| paths::join(folder, &format!("{name}/**/*.toml")));
        let mut toml_globs = [paths::folder(CONFIG), folder].map(globs_in).concat();
        toml_globs.sort();
        toml_globs.dedup();
        toml_globs.extend(config.requirement.into_iter().map(|files| files.pattern));

        let default_cache = paths::join(folder, "specifications");
        Ok(Self {
            sources: sources.collect::<Result<_>>()?,
            cache: table.specifications.clone().unwrap_or(default_cache),
            toml_globs,
            specifications: config.specification,
        })
    }

    /// Regular expressions, one of which matches in every citation.
    pub fn markers(&self) -> impl Iterator<Item = String> {
        self.sources
            .iter()
            .map(|sources| regex::escape(&sources.style.field_leader))
    }

    /// The citations of a block of comments, in each of the file's styles.
    pub fn citations_in(&self, file: &TestFile, block: &Block) -> Vec<Result<Citation>> {
        let mut by_style: Vec<Vec<Result<Citation>>> = Vec::new();
        for sources in self
            .sources
            .iter()
            .filter(|it| it.paths.is_match(file.path()))
        {
            let mut citations = comments::citations(file, block, &sources.style);
            // Styles with the same leaders find the same citations in the same order.
            let mut position = 0;
            citations.retain(|citation| {
                position += 1;
                let mut earlier = by_style.iter().filter_map(|found| found.get(position - 1));
                !earlier.any(|earlier| is_same(earlier, citation))
            });
            by_style.push(citations);
        }
        by_style.into_iter().flatten().collect()
    }

    /// The file that has the text of the specification at `address`, which is a URL or a path.
    pub(super) fn cached_path(&self, address: &str) -> String {
        match cache::file_name(address) {
            Some(name) => paths::join(&self.cache, &name),
            None => paths::normalize(address),
        }
    }
}

/// Whether two styles have read the same thing in a comment.
fn is_same(a: &Result<Citation>, b: &Result<Citation>) -> bool {
    match (a, b) {
        (Ok(a), Ok(b)) => a.span == b.span && discriminant(&a.kind) == discriminant(&b.kind),
        (Err(a), Err(b)) => a.0 == b.0,
        _ => false,
    }
}
