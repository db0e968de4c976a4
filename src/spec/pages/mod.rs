//! The files of a `[[spec]]`, and the names and links that their sentences get.

mod included;

use std::sync::Arc;

use super::Section;
use super::format::{Format, is_picture};
use crate::config::{DEFAULT_CATALOGUE, Project, Spec};
use crate::diagnostic::{Code, Diagnostic, Failure, Result, Spanned};
use crate::files::{Globs, paths};
use crate::model::{AxisSet, fill, natural_order};

/// One file of one revision.
#[derive(Clone)]
pub struct Page<'a> {
    pub rev: usize,
    pub path: Arc<str>,
    /// A file that the one at `path` includes, if this stands for that part of the page.
    pub part: Option<Part>,
    /// The path below the specification's folder, without its extension.
    pub name: Arc<str>,
    rev_name: &'a str,
    url_template: Option<&'a str>,
    /// It is an RFC, or the only file of its specification, and not one topic among many.
    is_whole_document: bool,
}

#[derive(Clone)]
pub struct Part {
    path: Arc<str>,
    pub format: Format,
}

/// The pages of `spec`, by revision, then by glob, then by path. A file that is only included
/// comes after the page that includes it.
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
                is_whole_document: is_only_file || Format::of(&path) == Some(Format::PlainText),
                path,
                part: None,
            }));
        }
    }
    included::add(pages, project, &excluded)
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

/// The pages that `glob` matches, in natural order. The project's catalogue is none.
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
    let is_catalogue = catalogue_matcher(project)?;
    if files.iter().all(|path| is_catalogue(path)) {
        let message = format!("all that `{glob}` matches is the project's catalogue");
        let help = "narrow `catalogue`, so that it does not take in the specification";
        let error = Diagnostic::error(Code::UnmatchedGlob, message, help);
        return error.at(&project.config_span.of(glob)).fail();
    }
    let lock = format!(
        "{}*.lock",
        globset::escape(paths::stem(&project.config_span.path))
    );
    let own_files = Globs::new([&*lock, &globset::escape(&project.config_span.path)])?;
    files.retain(|path| {
        !excluded.is_match(path)
            && !is_catalogue(path)
            && !own_files.is_match(path)
            && !is_picture(path)
    });
    let unread = files.iter().filter(|path| Format::of(path).is_none());
    let errors: Vec<Diagnostic> = unread.map(|path| unknown_format(path)).collect();
    if !errors.is_empty() {
        return Err(Failure(errors));
    }
    files.sort_by(|a, b| natural_order(a, b));
    Ok(files)
}

fn catalogue_matcher(project: &Project) -> Result<impl Fn(&str) -> bool> {
    let catalogue = project.config.catalogue.as_ref();
    let catalogue =
        Globs::new(catalogue.map_or(vec![DEFAULT_CATALOGUE], |it| it.strs().collect()))?;
    Ok(move |path: &str| catalogue.is_match(path) && !project.excluded.is_match(path))
}

fn unknown_format(path: &str) -> Diagnostic {
    let message = format!("`{path}` is in no format that a specification can be read from");
    let help = "convert it to Markdown, AsciiDoc, reStructuredText or plain text, as `pandoc -t gfm` does; \
                if it has no rules, add it to `exclude` in the [[spec]]";
    Diagnostic::error(Code::Unreadable, message, help).in_file(path)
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
    /// The file that has its text.
    pub fn file(&self) -> &str {
        self.part.as_ref().map_or(&self.path, |part| &part.path)
    }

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
