//! Searches the source files for annotations. Only the files that have a marker are tokenised.

use std::borrow::Cow;
use std::sync::Arc;

use rayon::prelude::*;
use regex::bytes::Regex;

use super::comments::{self, Block};
use super::sources::original_of;
use super::tags::{Miss, TagClaims, Tags};
use super::unread::{self, InCode};
use super::{Memo, Scopes, annotation, source_files, submodules};
use crate::config::Project;
use crate::diagnostic::{Diagnostic, OrReport, Result, Span, limits};
use crate::files::{Contents, Source};
use crate::frameworks::{self, TestFile, TestFiles};
use crate::model::Claim;

/// Enough batches to keep every core busy, and few enough that each reuses its buffer often.
const BATCHES: usize = 64;

/// Another tool's syntax for comments, which is read in the same pass over the files.
pub trait Dialect: Sync {
    type Item: Clone + Send + Sync;

    /// Regular expressions, one of which matches in every comment that is worth reading.
    fn markers(&self) -> Vec<String>;

    fn read_block(&self, file: &TestFile, block: &Block) -> Vec<Result<Self::Item>>;
}

#[derive(Clone)]
pub struct Scanned<T> {
    pub claims: Vec<Claim>,
    pub of_dialect: Vec<T>,
    /// The tags that make no claim.
    misses: Vec<Miss>,
    /// Only the catalogue can tell which of these deserve a warning.
    pub in_code: Vec<InCode>,
    pub diagnostics: Vec<Diagnostic>,
}

impl<T> Default for Scanned<T> {
    fn default() -> Self {
        Self {
            claims: Vec::new(),
            of_dialect: Vec::new(),
            misses: Vec::new(),
            in_code: Vec::new(),
            diagnostics: Vec::new(),
        }
    }
}

/// What is kept of the search, so that it is not done twice.
pub enum Keep<'a, T> {
    /// The files that the join will look a test up in, which go into the `TestFiles`. Those are the
    /// ones that this accepts, and those with a `case=` annotation.
    Files(&'a (dyn Fn(&str) -> bool + Sync)),
    /// What was found, for the next search. No file is kept, so that the tree sees each one that is
    /// consulted.
    Findings(&'a Memo<T>),
}

/// Reads every annotation and tag, and every comment in the `dialect`.
pub fn scan<D: Dialect>(
    project: &Project,
    scopes: &Scopes,
    dialect: &D,
    tags: Option<&Tags>,
    test_files: &TestFiles,
    keep: Keep<D::Item>,
) -> Result<Scanned<D::Item>> {
    let scanner = Scanner {
        project,
        scopes,
        dialect,
        tags,
        test_files,
        keep,
        marker: marker_regex(project, dialect)?,
    };
    let mut all = Scanned::default();
    let sources = source_files(project, &mut all.diagnostics);
    let paths = &sources.own;
    let batches: Vec<Scanned<D::Item>> = paths
        .par_chunks(paths.len() / BATCHES + 1)
        // Otherwise one core would be left with many batches, while the others have none.
        .with_max_len(1)
        .map(|paths| match scanner.keep {
            Keep::Files(_) => scanner.scan_batch(paths),
            Keep::Findings(memo) => memo.batch(paths, || scanner.scan_batch(paths)),
        })
        .collect();
    if let Keep::Findings(memo) = scanner.keep {
        memo.note_consulted(project.tree.files_read());
    }
    all.claims
        .reserve_exact(batches.iter().map(|batch| batch.claims.len()).sum());
    for mut batch in batches {
        all.claims.append(&mut batch.claims);
        all.of_dialect.append(&mut batch.of_dialect);
        all.misses.append(&mut batch.misses);
        all.in_code.append(&mut batch.in_code);
        all.diagnostics.append(&mut batch.diagnostics);
    }
    if let Some(tags) = tags {
        all.diagnostics
            .extend(tags.explain(std::mem::take(&mut all.misses)));
    }
    let backups = sources.backups.iter();
    all.diagnostics
        .extend(backups.filter_map(|path| scanner.cover_in_backup(path)));
    for (folder, paths) in &sources.foreign {
        let first = paths
            .par_iter()
            .find_map_first(|path| scanner.first_annotation(path));
        all.diagnostics
            .extend(first.map(|span| submodules::not_read(folder, &span)));
    }
    Ok(all)
}

/// Matches wherever an annotation or a comment in the `dialect` may be.
fn marker_regex(project: &Project, dialect: &impl Dialect) -> Result<Regex> {
    let mut patterns = dialect.markers();
    patterns.push(annotation::MARKER_PATTERN.to_owned());
    let Ok(regex) = Regex::new(&patterns.join("|")) else {
        return limits::exceeded(
            "the size of the comment markers",
            "a pattern",
            "shorten them",
        )
        .at(&project.config_span)
        .fail();
    };
    Ok(regex)
}

struct Scanner<'a, D: Dialect> {
    project: &'a Project,
    scopes: &'a Scopes,
    dialect: &'a D,
    tags: Option<&'a Tags<'a>>,
    test_files: &'a TestFiles,
    keep: Keep<'a, D::Item>,
    marker: Regex,
}

impl<D: Dialect> Scanner<'_, D> {
    fn scan_batch(&self, paths: &[Arc<str>]) -> Scanned<D::Item> {
        // A clone of the regex has its own cache, so threads do not queue for one.
        let marker = self.marker.clone();
        let mut buffer = Vec::new();
        let mut scanned = Scanned::default();
        for path in paths {
            let text = searchable_text(self.project, path, &mut buffer);
            let Some(text) = text.or_report(&mut scanned.diagnostics).flatten() else {
                continue;
            };
            let offsets: Vec<usize> = marker
                .find_iter(text.as_bytes())
                .map(|marker| marker.start())
                .collect();
            let tag_markers = self.tags.and_then(|tags| tags.skim(path, &text));
            if !offsets.is_empty() || tag_markers.is_some() {
                let source = Source {
                    path: path.clone(),
                    text: text.into_owned(),
                };
                let file = TestFile::new(Arc::new(source), self.test_files);
                if let Some((tags, markers)) = self.tags.zip(tag_markers) {
                    let reader = TagClaims::new(tags, &file, self.scopes);
                    for tag in tags.in_file(&file, &markers) {
                        reader.add(tag, &mut scanned.claims, &mut scanned.misses);
                    }
                }
                self.scan_file(file, &offsets, &mut scanned);
            }
        }
        scanned
    }

    fn scan_file(&self, file: TestFile, marker_offsets: &[usize], scanned: &mut Scanned<D::Item>) {
        let Scanned {
            claims,
            of_dialect,
            in_code,
            diagnostics,
            ..
        } = scanned;
        in_code.extend(unread::in_code(&file, marker_offsets));
        let first_claim = claims.len();
        for block in comments::blocks_at(file.text(), &file.outline.comments, marker_offsets) {
            annotation::claims_in(&file, &block, &self.project.axes, self.scopes, |claim| {
                claims.extend(claim.or_report(diagnostics));
            });
            for item in self.dialect.read_block(&file, &block) {
                of_dialect.extend(item.or_report(diagnostics));
            }
        }
        let names_cases = claims[first_claim..].iter().any(Claim::has_written_names);
        if let Keep::Files(is_wanted) = self.keep
            && (names_cases || is_wanted(file.path()))
        {
            self.test_files.keep(file);
        }
    }

    fn cover_in_backup(&self, path: &Arc<str>) -> Option<Diagnostic> {
        let backup = self.marked_source(path)?;
        unread::in_backup(&backup, original_of(path)?, &self.project.tree)
    }

    /// Where a file that is not this project's has its first annotation, or comment in the dialect.
    fn first_annotation(&self, path: &Arc<str>) -> Option<Span> {
        let file = TestFile::new(Arc::new(self.marked_source(path)?), self.test_files);
        let markers = self.marker.find_iter(file.text().as_bytes());
        let offsets: Vec<usize> = markers.map(|marker| marker.start()).collect();
        let blocks = comments::blocks_at(file.text(), &file.outline.comments, &offsets);
        let block = blocks.into_iter().find(|block| {
            block.lines.iter().any(annotation::opens)
                || self
                    .dialect
                    .read_block(&file, block)
                    .iter()
                    .any(Result::is_ok)
        })?;
        Some(file.source.span(block.span))
    }

    /// A file that is no input, if it can be read and has a marker.
    fn marked_source(&self, path: &Arc<str>) -> Option<Source> {
        let mut buffer = Vec::new();
        match self.project.tree.skim(path, &mut buffer) {
            Ok(Contents::Text(text)) if self.marker.is_match(text.as_bytes()) => {
                Some(Source::new(path, text))
            }
            _ => None,
        }
    }
}

/// `None` for a file that is not text, and that is not expected to hold annotations.
fn searchable_text<'a>(
    project: &Project,
    path: &str,
    buffer: &'a mut Vec<u8>,
) -> Result<Option<Cow<'a, str>>> {
    let is_code = || frameworks::of(path).names_tests();
    let must_be_read = match project.tree.skim(path, buffer)? {
        Contents::Text(text) => return Ok(Some(text)),
        // Code looks binary if it has a NUL in a string.
        Contents::Binary => is_code(),
        // If the content is not to be had, reading the file gives the error that says so.
        Contents::LfsPointer => is_code() || project.matrix_links_to(path),
    };
    if !must_be_read {
        return Ok(None);
    }
    Ok(Some(project.tree.read_lossy(path)?.text.into()))
}
