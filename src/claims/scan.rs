//! Annotations in source files, bound to their tests. Only the files that have a marker are tokenised.

use std::borrow::Cow;
use std::sync::Arc;

use rayon::prelude::*;
use regex::bytes::Regex;

use super::annotation::{self, Annotation};
use super::binding::{self, Gaps};
use super::comments::{self, Block};
use super::{Scopes, source_files, target};
use crate::config::{Project, unknown_placeholder};
use crate::diagnostic::{Diagnostic, OrReport, Result, limits};
use crate::files::{Contents, Source};
use crate::frameworks::{self, TestFile, TestFiles};
use crate::model::{Claim, ClaimKind, Cover, Origin, WrittenName};

/// Another tool's syntax for comments, which is read in the same pass over the files.
pub trait Dialect: Sync {
    type Item: Send;

    /// Regular expressions, one of which matches in every comment that is worth reading.
    fn markers(&self) -> Vec<String>;

    fn read_block(&self, file: &TestFile, block: &Block) -> Vec<Result<Self::Item>>;
}

pub struct Scanned<T> {
    pub claims: Vec<Claim>,
    pub of_dialect: Vec<T>,
    pub diagnostics: Vec<Diagnostic>,
}

impl<T> Default for Scanned<T> {
    fn default() -> Self {
        Self {
            claims: Vec::new(),
            of_dialect: Vec::new(),
            diagnostics: Vec::new(),
        }
    }
}

/// Reads every annotation. The files that `is_wanted`, and those that a claim of theirs will look
/// a test up in, are kept in `test_files`.
pub fn scan<D: Dialect>(
    project: &Project,
    scopes: &Scopes,
    dialect: &D,
    test_files: &TestFiles,
    is_wanted: &(dyn Fn(&str) -> bool + Sync),
) -> Result<Scanned<D::Item>> {
    /// Enough batches to keep every core busy, and few enough that each reuses its buffer often.
    const BATCHES: usize = 32;
    let markers = [dialect.markers(), vec![annotation::MARKER.to_owned()]].concat();
    let marker = Regex::new(&markers.join("|")).map_err(|_| {
        limits::exceeded(
            "the size of the comment markers",
            "a pattern",
            "shorten them",
        )
        .at(&project.config_span)
    })?;
    let scanner = Scanner {
        project,
        scopes,
        dialect,
        test_files,
        is_wanted,
        marker,
    };
    let mut all = Scanned::default();
    let paths = source_files(project, &mut all.diagnostics);
    let batches: Vec<Scanned<D::Item>> = paths
        .par_chunks(paths.len() / BATCHES + 1)
        .map(|paths| scanner.scan_batch(paths))
        .collect();
    for mut batch in batches {
        all.claims.append(&mut batch.claims);
        all.of_dialect.append(&mut batch.of_dialect);
        all.diagnostics.append(&mut batch.diagnostics);
    }
    Ok(all)
}

struct Scanner<'a, D> {
    project: &'a Project,
    scopes: &'a Scopes,
    dialect: &'a D,
    test_files: &'a TestFiles,
    is_wanted: &'a (dyn Fn(&str) -> bool + Sync),
    marker: Regex,
}

impl<D: Dialect> Scanner<'_, D> {
    fn scan_batch(&self, paths: &[Arc<str>]) -> Scanned<D::Item> {
        // A clone of the regex has its own cache, so threads do not queue for one.
        let (mut scanned, mut buffer, marker) =
            (Scanned::default(), Vec::new(), self.marker.clone());
        for path in paths {
            let Some(Some(text)) = searchable_text(self.project, path, &mut buffer)
                .or_report(&mut scanned.diagnostics)
            else {
                continue;
            };
            let offsets: Vec<usize> = marker
                .find_iter(text.as_bytes())
                .map(|found| found.start())
                .collect();
            if !offsets.is_empty() {
                let file = TestFile::new(Arc::new(Source {
                    path: path.clone(),
                    text: text.into_owned(),
                }));
                self.scan_file(file, &offsets, &mut scanned);
            }
        }
        scanned
    }

    fn scan_file(&self, file: TestFile, marker_offsets: &[usize], scanned: &mut Scanned<D::Item>) {
        let first_claim = scanned.claims.len();
        for block in comments::blocks_at(file.text(), &file.outline.comments, marker_offsets) {
            read_block(&file, &block, self.project, self.scopes, scanned);
            let items = self.dialect.read_block(&file, &block).into_iter();
            scanned
                .of_dialect
                .extend(items.filter_map(|item| item.or_report(&mut scanned.diagnostics)));
        }
        let names_cases = scanned.claims[first_claim..]
            .iter()
            .any(|claim| claim.written_covers().next().is_some());
        if names_cases || (self.is_wanted)(file.path()) {
            self.test_files.keep(file);
        }
    }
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
        _ if frameworks::of(path).names_tests() => {
            Ok(Some(project.tree.read_lossy(path)?.text.into()))
        }
        Contents::LfsPointer if project.matrix_links_to(path) => {
            Ok(Some(project.tree.read_lossy(path)?.text.into()))
        }
        Contents::LfsPointer | Contents::Binary => Ok(None),
    }
}

fn read_block<T>(
    file: &TestFile,
    block: &Block,
    project: &Project,
    scopes: &Scopes,
    scanned: &mut Scanned<T>,
) {
    let mut index = 0;
    while let Some(line) = block.lines.get(index) {
        let (taken, parsed) = if line.fenced {
            (1, Ok(None))
        } else {
            annotation::parse(&block.lines[index..])
        };
        let span = || {
            file.source
                .span(line.start..block.lines[index + taken - 1].end())
        };
        let claim = |annotation: Annotation| -> Result<Claim> {
            let kind = claim_kind(&annotation, file, block, index)?;
            let target = target(
                annotation.ids.into_iter().map(Into::into).collect(),
                annotation.rev.as_deref(),
                annotation.role.as_deref(),
                &project.axes,
            )?;
            Ok(Claim {
                target: scopes.complete(target, file.path()),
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
    file: &TestFile,
    block: &Block,
    index: usize,
) -> Result<ClaimKind> {
    if let Some(verb) = annotation.link {
        return Ok(ClaimKind::Link(verb));
    }
    let item = binding::test_of(file, block, index, Gaps::Detach)
        .map_err(|unbound| unbound.explain("this annotation", file.text()))?;
    let test = file.id_of(item);
    let Some(case) = &annotation.case else {
        return Ok(ClaimKind::Cover(Cover::Known(test)));
    };
    if let Some(unknown) = unknown_placeholder(case, &["rev", "role", "id"]) {
        return unknown.fail();
    }
    let notation = file.framework.notation();
    let pattern = format!("{}{case}{}", notation.case_open, notation.case_close).into();
    Ok(ClaimKind::Cover(Cover::Written(Box::new(WrittenName {
        literal: test.to_string(),
        pattern,
    }))))
}
