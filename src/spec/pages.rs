//! The files of a `[[spec]]`, and the names and links that their sentences get.

use std::sync::Arc;

use super::Section;
use crate::config::{Project, Spec};
use crate::diagnostic::{Diagnostic, Result, Spanned};
use crate::files::markdown::is_markdown;
use crate::files::{Globs, paths};
use crate::model::{AxisSet, fill, natural_order};

/// One file of one revision.
pub struct Page<'a> {
    pub rev: usize,
    pub path: Arc<str>,
    /// The path below the specification's folder, without its extension.
    pub name: Arc<str>,
    rev_name: &'a str,
    url_template: Option<&'a str>,
    /// It is an RFC, or the only file of its specification, and not one topic among many.
    is_whole_document: bool,
}

/// The pages of `spec`, by revision, then by glob, then by path.
pub fn list<'a>(project: &'a Project, spec: &'a Spec) -> Result<Vec<Page<'a>>> {
    let excluded =
        Globs::new(spec.exclude.strs()).map_err(|failure| failure.at(&project.config_span))?;
    let mut pages = Vec::new();
    for rev in revisions_of(project, spec)?.iter() {
        let rev_name = project.axes.revs.name(rev).unwrap_or_default();
        let escaped_rev = globset::escape(rev_name);
        for pattern in spec.paths.iter() {
            let glob = pattern
                .clone()
                .map(|pattern| fill(&pattern, &[("rev", &escaped_rev)]));
            let files = text_files(project, &glob, &excluded)?;
            let folder = Globs::literal_prefix(&glob);
            let is_only_file = files.len() == 1 && !glob.contains('*');
            pages.extend(files.into_iter().map(|path| Page {
                rev,
                name: page_name(&path, &folder).into(),
                rev_name,
                url_template: spec.url.as_ref().map(|url| url.as_str()),
                is_whole_document: is_only_file || !is_markdown(&path),
                path,
            }));
        }
    }
    Ok(pages)
}

fn revisions_of(project: &Project, spec: &Spec) -> Result<AxisSet> {
    let revs = &project.axes.revs;
    let Some(written) = &spec.rev else {
        return Ok(revs.all());
    };
    revs.parse(&written.joined()).map_err(|failure| {
        let invalid = written.iter().find(|rev| revs.parse(rev).is_err());
        match invalid {
            Some(rev) => failure.at(&project.config_span.of(rev)),
            None => failure.at(&project.config_span),
        }
    })
}

/// The Markdown and plain-text files that `glob` matches, in natural order.
fn text_files(
    project: &Project,
    glob: &Spanned<String>,
    excluded: &Globs,
) -> Result<Vec<Arc<str>>> {
    let mut files = project
        .every_file(glob, excluded)
        .map_err(|failure| failure.at(&project.config_span.of(glob)))?;
    if files.is_empty() {
        let help =
            "check the specification out; if it lacks this revision, narrow `rev` in the [[spec]]";
        return Diagnostic {
            help: help.into(),
            ..project.unmatched(glob)
        }
        .fail();
    }
    files.retain(|path| is_text(path) && !excluded.is_match(path));
    files.sort_by(|a, b| natural_order(a, b));
    Ok(files)
}

fn is_text(path: &str) -> bool {
    is_markdown(path) || matches!(&*paths::extension(path), "txt" | "")
}

fn page_name(path: &str, folder: &str) -> String {
    let below_folder = path
        .strip_prefix(folder)
        .unwrap_or_default()
        .trim_start_matches('/');
    if below_folder.is_empty() {
        return paths::stem(path).to_owned();
    }
    paths::join(paths::folder(below_folder), paths::stem(below_folder))
}

impl Page<'_> {
    pub fn url(&self, section: &Section) -> String {
        let values = [
            ("rev", self.rev_name),
            ("page", self.published_name()),
            ("anchor", &section.anchor),
        ];
        let url = match self.url_template {
            Some(template) => fill(template, &values),
            None => format!("{}#{}", self.path, section.anchor),
        };
        url.trim_end_matches('#').to_owned()
    }

    pub fn area<'a>(&'a self, section: &'a Section) -> &'a str {
        self.title_or_name(&section.chapter)
    }

    pub fn topic<'a>(&'a self, section: &'a Section) -> &'a str {
        self.title_or_name(&section.title)
    }

    /// A whole document is divided by its headings. Otherwise the page's name says what it is about.
    fn title_or_name<'a>(&'a self, title: &'a str) -> &'a str {
        if self.is_whole_document && !title.is_empty() {
            return title;
        }
        match paths::file_name(self.published_name()) {
            "" => "overview",
            name => name,
        }
    }

    /// A site publishes `basic/index` as `basic`.
    fn published_name(&self) -> &str {
        if paths::file_name(&self.name) == "index" {
            paths::folder(&self.name)
        } else {
            &self.name
        }
    }
}
