//! Searches the source files for annotations. Only the files that have a marker are tokenised.

use std::borrow::Cow;
use std::sync::Arc;

use rayon::prelude::*;
use regex::bytes::Regex;

use super::comments::{self, Block};
use super::{Scopes, annotation, source_files};
use crate::config::Project;
use crate::diagnostic::{Diagnostic, OrReport, Result, limits};
use crate::files::{Contents, Source};
use crate::frameworks::{self, TestFile, TestFiles};
use crate::model::Claim;

/// Enough batches to keep every core busy, and few enough that each reuses its buffer often.
const BATCHES: usize = 32;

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

/// Reads every annotation, and every comment in the `dialect`.
///
/// A file that the join will look a test up in is kept in `test_files`, so that it is not read
/// twice. Those are the files that `is_wanted` accepts, and those with a `case=` annotation.
pub fn scan<D: Dialect>(
    project: &Project,
    scopes: &Scopes,
    dialect: &D,
    test_files: &TestFiles,
    is_wanted: &(dyn Fn(&str) -> bool + Sync),
) -> Result<Scanned<D::Item>> {
    let scanner = Scanner {
        project,
        scopes,
        dialect,
        test_files,
        is_wanted,
        marker: marker_regex(project, dialect)?,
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
            if !offsets.is_empty() {
                let source = Source {
                    path: path.clone(),
                    text: text.into_owned(),
                };
                let file = TestFile::new(Arc::new(source), self.test_files);
                self.scan_file(file, &offsets, &mut scanned);
            }
        }
        scanned
    }

    fn scan_file(&self, file: TestFile, marker_offsets: &[usize], scanned: &mut Scanned<D::Item>) {
        let Scanned {
            claims,
            of_dialect,
            diagnostics,
        } = scanned;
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
        if names_cases || (self.is_wanted)(file.path()) {
            self.test_files.keep(file);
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
