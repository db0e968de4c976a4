//! Annotations in source files, bound to their tests. Only the files that have a marker are tokenised.

mod annotation;
mod binding;
pub mod comments;
pub mod declared;
pub mod foreign;
pub mod language;
pub mod outline;
mod scopes;
mod sources;
pub mod tokens;

use std::borrow::Cow;
use std::sync::Arc;

use rayon::prelude::*;
use regex::bytes::Regex;

pub use scopes::{Scopes, target};
pub use sources::source_files;

use crate::diagnostic::{Diagnostic, OrReport, Result, Span};
use crate::files::Contents;
use crate::limits;
use crate::model::{Claim, ClaimKind, Cover, Origin, TestId};
use crate::project::Project;
use crate::project::config::unknown_placeholder;
use annotation::Annotation;
use binding::{File, Gaps};
use comments::Block;
use foreign::{Citation, Dialects, Reference};
use language::Language;

#[derive(Default)]
pub struct Scanned {
    pub claims: Vec<Claim>,
    pub citations: Vec<Citation>,
    pub references: Vec<Reference>,
    pub diagnostics: Vec<Diagnostic>,
}

pub fn scan(project: &Project, scopes: &Scopes, dialects: &Dialects) -> Result<Scanned> {
    let markers: Vec<String> = dialects
        .markers()
        .chain([annotation::MARKER.to_owned()])
        .collect();
    let marker = Regex::new(&markers.join("|")).map_err(|_| {
        limits::exceeded(
            "the size of the comment markers",
            "a pattern",
            "shorten them",
        )
        .at(&project.config_span)
    })?;
    let mut all = Scanned::default();
    let files = source_files(project, &mut all.diagnostics);
    let scan_batch = |paths: &[Arc<str>]| {
        // A clone has its own cache, so threads do not queue for one.
        let (mut scanned, mut buffer, marker) = (Scanned::default(), Vec::new(), marker.clone());
        for path in paths {
            let language = Language::of(path);
            let text =
                searchable_text(project, path, &mut buffer).or_report(&mut scanned.diagnostics);
            let Some(text) = text.flatten() else { continue };
            let markers: Vec<usize> = marker
                .find_iter(text.as_bytes())
                .map(|found| found.start())
                .collect();
            if markers.is_empty() {
                continue;
            }
            let file = File {
                path,
                text: &text,
                language,
                outline: (language.outline)(path, &text),
            };
            for block in comments::blocks_at(&text, &file.outline.comments, &markers) {
                read_block(&file, &block, project, scopes, &mut scanned);
                let Scanned {
                    citations,
                    references,
                    diagnostics,
                    ..
                } = &mut scanned;
                let mut cited = dialects
                    .duvet
                    .iter()
                    .filter(|style| style.paths.is_match(path))
                    .map(|style| foreign::citations(&file, &block, style));
                citations.extend(
                    cited
                        .find(|found| !found.is_empty())
                        .into_iter()
                        .flatten()
                        .filter_map(|it| it.or_report(diagnostics)),
                );
                let referred = dialects
                    .tracey
                    .iter()
                    .flat_map(|style| foreign::references(&file, &block, style));
                references.extend(referred.filter_map(|it| it.or_report(diagnostics)));
            }
        }
        scanned
    };
    for mut scanned in files
        .par_chunks(files.len() / 32 + 1)
        .map(scan_batch)
        .collect::<Vec<_>>()
    {
        all.claims.append(&mut scanned.claims);
        all.citations.append(&mut scanned.citations);
        all.references.append(&mut scanned.references);
        all.diagnostics.append(&mut scanned.diagnostics);
    }
    Ok(all)
}

/// `None` for a binary file.
fn searchable_text<'a>(
    project: &Project,
    path: &str,
    buffer: &'a mut Vec<u8>,
) -> Result<Option<Cow<'a, str>>> {
    match project.tree.skim(path, buffer)? {
        Contents::Text(text) => Ok(Some(text)),
        // Code may have a NUL in a string. Reading a pointer gives the error that names it.
        _ if Language::of(path).names_tests() => {
            Ok(Some(project.tree.read_lossy(path)?.text.into()))
        }
        Contents::LfsPointer if project.matrix_links_to(path) => {
            Ok(Some(project.tree.read_lossy(path)?.text.into()))
        }
        Contents::LfsPointer | Contents::Binary => Ok(None),
    }
}

fn read_block(
    file: &File,
    block: &Block,
    project: &Project,
    scopes: &Scopes,
    scanned: &mut Scanned,
) {
    let mut index = 0;
    while let Some(line) = block.lines.get(index) {
        let (taken, parsed) = if line.fenced {
            (1, Ok(None))
        } else {
            annotation::parse(&block.lines[index..])
        };
        let span = || Span::new(file.path, line.start..block.lines[index + taken - 1].end());
        let claim = |annotation: Annotation| -> Result<Claim> {
            let kind = claim_kind(&annotation, file, block, index)?;
            let target = target(
                annotation.ids,
                annotation.rev.as_deref(),
                annotation.role.as_deref(),
                &project.axes,
            )?;
            Ok(Claim {
                target: scopes.complete(target, file.path),
                kind,
                origin: Origin::Annotation,
                span: span(),
            })
        };
        let claim = parsed
            .and_then(|annotation| annotation.map(claim).transpose())
            .map_err(|failure| failure.at(&span()));
        scanned
            .claims
            .extend(claim.or_report(&mut scanned.diagnostics).flatten());
        index += taken;
    }
}

fn claim_kind(
    annotation: &Annotation,
    file: &File,
    block: &Block,
    index: usize,
) -> Result<ClaimKind> {
    if let Some(verb) = annotation.link {
        return Ok(ClaimKind::Link(verb));
    }
    let item = file
        .test_of(block, index, Gaps::Detach)
        .map_err(|unbound| unbound.explain("this annotation", file.text))?;
    let test = TestId::new(file.path, &item.name);
    let Some(case) = &annotation.case else {
        return Ok(ClaimKind::Cover(Cover::Known(test)));
    };
    if let Some(unknown) = unknown_placeholder(case, &["rev", "role", "id"]) {
        return unknown.fail();
    }
    let (open, close) = file.language.case_marks;
    Ok(ClaimKind::Cover(Cover::Written {
        literal: test.as_str().into(),
        pattern: format!("{open}{case}{close}").into(),
    }))
}
