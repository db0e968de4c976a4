//! duvet's config, and its TOML files of requirements, exceptions and todos.

use rayon::prelude::*;
use serde::Deserialize;
use toml::Spanned;

use super::comments::{Citation, CitationKind, DuvetStyle};
use crate::claims::comments::Block;
use crate::config::{Duvet, Project};
use crate::diagnostic::{Diagnostic, OrReport, Result};
use crate::files::{Globs, Source, document, paths};
use crate::frameworks::TestFile;
use crate::model::{List, Scalar, one_line};

pub const CONFIG: &str = ".duvet/config.toml";

#[derive(Default, Deserialize)]
#[serde(default)]
struct Config {
    source: Vec<SourcePattern>,
    specification: Vec<Specification>,
    requirement: Vec<SourcePattern>,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
struct SourcePattern {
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

pub struct Settings {
    styles: Vec<DuvetStyle>,
    cache: String,
    toml_globs: Vec<String>,
    /// The specifications whose requirements are found in their text, where no TOML lists them.
    pub documents: Vec<String>,
}

impl Settings {
    pub fn read(project: &Project, duvet: &Duvet) -> Result<Self> {
        let path = duvet.config.as_deref().unwrap_or(CONFIG);
        let is_there = duvet.config.is_some() || project.tree.exists(path);
        let config: Config = if is_there {
            document::toml(&project.tree.read(path)?)?
        } else {
            Config::default()
        };
        let home = paths::folder(path);
        let plain = |pattern: &str| SourcePattern {
            pattern: pattern.into(),
            comment_style: None,
            r#type: None,
        };
        let mut sources: Vec<SourcePattern> = config
            .source
            .into_iter()
            .chain(duvet.sources.strs().map(plain))
            .collect();
        sources.extend(sources.is_empty().then(|| plain("**")));
        let style = |source: SourcePattern| {
            let CommentStyle { meta, content } = source.comment_style.unwrap_or(CommentStyle {
                meta: "//=".into(),
                content: "//#".into(),
            });
            let default_type = source.r#type.unwrap_or("implementation".into());
            // duvet's patterns match at any depth.
            let paths = Globs::new([
                &*source.pattern,
                &format!("**/{}", source.pattern.trim_start_matches("./")),
            ])?;
            Ok(DuvetStyle {
                paths,
                meta: meta.trim().into(),
                content: content.trim().into(),
                default_type,
            })
        };
        let usual = ["requirements", "todos", "exceptions"]
            .map(|folder| paths::join(home, &format!("{folder}/**/*.toml")));
        Ok(Self {
            styles: sources.into_iter().map(style).collect::<Result<_>>()?,
            cache: duvet
                .specifications
                .clone()
                .unwrap_or(paths::join(home, "specifications")),
            toml_globs: usual
                .into_iter()
                .chain(config.requirement.into_iter().map(|it| it.pattern))
                .collect(),
            documents: config
                .specification
                .into_iter()
                .map(|it| it.source)
                .collect(),
        })
    }

    pub fn markers(&self) -> impl Iterator<Item = String> {
        self.styles.iter().map(|style| regex::escape(&style.meta))
    }

    /// The citations of a block, in the first comment style of the file's that finds any.
    pub fn citations_in(&self, file: &TestFile, block: &Block) -> Vec<Result<Citation>> {
        let styles = self
            .styles
            .iter()
            .filter(|style| style.paths.is_match(file.path()));
        styles
            .map(|style| super::comments::citations(file, block, style))
            .find(|found| !found.is_empty())
            .unwrap_or_default()
    }

    /// Where the text of a specification is kept. The several addresses of an RFC share one file.
    pub fn cached_path(&self, source: &str) -> String {
        let Some((_, address)) = source.split_once("://") else {
            return paths::normalize(source);
        };
        let address = address.trim_end_matches(".html").trim_end_matches(".txt");
        let name = paths::file_name(address);
        let is_rfc = name
            .strip_prefix("rfc")
            .is_some_and(|number| number.parse::<u32>().is_ok());
        let is_ietf = ["rfc-editor.org/", "ietf.org/"]
            .iter()
            .any(|host| address.contains(host));
        let address = if is_rfc && is_ietf {
            format!("www.rfc-editor.org/rfc/{name}")
        } else {
            address.to_owned()
        };
        paths::join(
            &self.cache,
            &if crate::files::markdown::is_markdown(&address) {
                address
            } else {
                address + ".txt"
            },
        )
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    target: Option<String>,
    #[serde(default)]
    spec: Vec<Spanned<Entry>>,
    #[serde(default)]
    exception: Vec<Spanned<Entry>>,
    #[serde(default, alias = "TODO")]
    todo: Vec<Spanned<Entry>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
struct Entry {
    target: Option<String>,
    quote: String,
    level: Option<String>,
    reason: Option<String>,
    feature: Option<String>,
    tracking_issue: Option<Scalar>,
}

pub fn citations(
    project: &Project,
    settings: &Settings,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<Citation> {
    let own: Option<&List> = project
        .config
        .duvet
        .as_ref()
        .map(|duvet| &duvet.requirements);
    let mut files = own
        .map(|globs| project.files(Some(globs), "", diagnostics))
        .unwrap_or_default();
    files.extend(
        settings
            .toml_globs
            .iter()
            .filter_map(|glob| {
                project
                    .every_file(glob, &project.excluded)
                    .or_report(diagnostics)
            })
            .flatten(),
    );
    files.sort();
    files.dedup();
    let read: Vec<Result<Vec<Citation>>> = files
        .par_iter()
        .map(|path| entries(&project.tree.read(path)?))
        .collect();
    read.into_iter()
        .filter_map(|citations| citations.or_report(diagnostics))
        .flatten()
        .collect()
}

type KindOf<'a> = &'a dyn Fn(&Entry) -> CitationKind;

fn entries(source: &Source) -> Result<Vec<Citation>> {
    let File {
        target,
        spec,
        exception,
        todo,
    } = document::toml(source)?;
    let prose = |text: Option<&String>| text.map(|text| one_line(text)).unwrap_or_default();
    let kinds: [(_, KindOf); 3] = [
        (spec, &|entry| CitationKind::Requirement {
            level: entry.level.clone(),
        }),
        (exception, &|entry| CitationKind::Exception {
            reason: prose(entry.reason.as_ref()),
        }),
        (todo, &|entry| {
            let issue = entry.tracking_issue.clone().map(|issue| issue.0);
            CitationKind::Todo {
                issue,
                reason: prose(entry.reason.as_ref().or(entry.feature.as_ref())),
            }
        }),
    ];
    let citation = |(entry, kind): (Spanned<Entry>, KindOf)| {
        let (span, entry) = (source.span(entry.span()), entry.into_inner());
        Citation {
            kind: kind(&entry),
            target: entry.target.or(target.clone()).unwrap_or_default(),
            quote: entry.quote,
            span,
        }
    };
    Ok(kinds
        .into_iter()
        .flat_map(|(entries, kind)| entries.into_iter().map(move |entry| (entry, kind)))
        .map(citation)
        .collect())
}
