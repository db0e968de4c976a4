//! Follows the includes of a specification's pages, so that no sentence is lost with them.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::{Format, Page, catalogue_matcher, unknown_format};
use crate::config::Project;
use crate::diagnostic::{Code, Diagnostic, Failure, Result, Span, quoted_list};
use crate::files::markup::Block;
use crate::files::{Globs, Tree, include};
use crate::model::Level;

struct Include {
    /// The path as it is written.
    target: String,
    span: Span,
}

/// Gives `pages`, each followed by the files that it includes and that are no pages yet. Such a file
/// is published as a part of the page, so it takes the page's name and URL.
pub fn add<'a>(pages: Vec<Page<'a>>, project: &Project, excluded: &Globs) -> Result<Vec<Page<'a>>> {
    let tree = &*project.tree;
    let includes: Vec<Vec<Include>> = pages
        .par_iter()
        .map(|page| includes_in(tree, &page.path))
        .collect();
    let is_catalogue = catalogue_matcher(project)?;
    let is_left_out = |path: &str| excluded.is_match(path) || is_catalogue(path);
    let mut known: FxHashSet<(usize, Arc<str>)> = pages
        .iter()
        .map(|page| (page.rev, page.path.clone()))
        .collect();
    let (mut all, mut errors) = (Vec::new(), Vec::new());
    for (page, mut waiting) in pages.into_iter().zip(includes) {
        all.push(page.clone());
        waiting.reverse();
        while let Some(include) = waiting.pop() {
            let is_settled =
                |path: &Arc<str>| is_left_out(path) || known.contains(&(page.rev, path.clone()));
            let path = match include.resolve(tree, is_settled) {
                Ok(Some(path)) => path,
                Ok(None) => continue,
                Err(failure) => {
                    errors.extend(failure.0);
                    continue;
                }
            };
            known.insert((page.rev, path.clone()));
            if Format::of(&path).is_some() {
                waiting.extend(includes_in(tree, &path).into_iter().rev());
                all.push(Page {
                    path,
                    ..page.clone()
                });
            } else if has_keyword(tree, &path) {
                errors.push(unknown_format(&path).related(&include.span, "included here"));
            }
        }
    }
    if errors.is_empty() {
        Ok(all)
    } else {
        Err(Failure(errors))
    }
}

/// A file that cannot be read has none here, and is reported when its sentences are read.
fn includes_in(tree: &Tree, path: &str) -> Vec<Include> {
    let mut includes = Vec::new();
    if let (Some(format), Ok(source)) = (Format::of(path), tree.read_lossy(path))
        && may_have_includes(&source.text)
    {
        format.read_blocks(&source.text, |block| {
            if let Block::Include(range) = block {
                includes.push(Include {
                    target: source.text[range.clone()].to_owned(),
                    span: source.span(range),
                });
            }
        });
    }
    includes
}

/// A quick look, which spares most pages a second parse.
fn may_have_includes(text: &str) -> bool {
    ["include::", "{include}", "csv-table"]
        .iter()
        .any(|it| text.contains(it))
}

fn has_keyword(tree: &Tree, path: &str) -> bool {
    let source = tree.read_lossy(path);
    source.is_ok_and(|source| Level::has_upper_case_keyword(&source.text))
}

impl Include {
    /// The file that it means, or `None` if that `is_settled` already.
    fn resolve(
        &self,
        tree: &Tree,
        is_settled: impl Fn(&Arc<str>) -> bool,
    ) -> Result<Option<Arc<str>>> {
        let mut candidates = include::candidates(tree, &self.span.path, &self.target);
        let is_settled_as_written =
            candidates.is_empty() && is_settled(&self.target.as_str().into());
        if is_settled_as_written || candidates.iter().any(is_settled) {
            return Ok(None);
        }
        candidates.retain(|path| tree.exists(path));
        let (problem, help) = match &candidates[..] {
            [only] => return Ok(Some(only.clone())),
            [] => (
                "cannot be found".to_owned(),
                "correct the path, or build the file; if it has no rules, add it to `exclude` in the [[spec]]",
            ),
            several => (
                format!(
                    "could be any of {}",
                    quoted_list(several.iter().map(|path| &**path))
                ),
                "add the one that is meant to `paths` or to `exclude` in the [[spec]]",
            ),
        };
        let message = format!(
            "`{}` is included here and {problem}, so its sentences are not read",
            self.target
        );
        Diagnostic::error(Code::Unreadable, message, help)
            .at(&self.span)
            .fail()
    }
}
