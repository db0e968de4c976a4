//! Follows the includes of a specification's pages, so that no sentence is lost with them.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::{Format, Page, Part, catalogue_matcher, unknown_format};
use crate::config::Project;
use crate::diagnostic::{Code, Diagnostic, Failure, Result, quoted_list};
use crate::files::include::{self, Include};
use crate::files::markup::Block;
use crate::files::{Globs, Tree};
use crate::model::Level;

/// Gives `pages`, each followed by the files that it includes and that are no pages yet. Such a file
/// is published as a part of the page, so it takes the page's name and URL.
pub fn add<'a>(pages: Vec<Page<'a>>, project: &Project, excluded: &Globs) -> Result<Vec<Page<'a>>> {
    let tree = &*project.tree;
    let includes: Vec<Vec<Include>> = pages
        .par_iter()
        .map(|page| includes_in(tree, &page.path, Format::of(&page.path)))
        .collect();
    let is_catalogue = catalogue_matcher(project)?;
    let is_left_out = |path: &str| excluded.is_match(path) || is_catalogue(path);
    let mut known: FxHashSet<(usize, Arc<str>)> = pages
        .iter()
        .map(|page| (page.rev, page.path.clone()))
        .collect();
    let of_any_revision = FxHashSet::from_iter(pages.iter().map(|page| page.path.clone()));
    let is_accounted_for = |path: &str| is_left_out(path) || of_any_revision.contains(path);
    let (mut all, mut errors) = (Vec::new(), Vec::new());
    for (page, mut waiting) in pages.into_iter().zip(includes) {
        all.push(page.clone());
        waiting.reverse();
        while let Some(include) = waiting.pop() {
            let path = match resolve(&include, tree, is_accounted_for) {
                Ok(Some(path)) => path,
                Ok(None) => continue,
                Err(failure) => {
                    errors.extend(failure.0);
                    continue;
                }
            };
            if is_left_out(&path) || !known.insert((page.rev, path.clone())) {
                continue;
            }
            let format = Format::of(&page.path).and_then(|it| it.of_included(&path));
            if let Some(format) = format {
                waiting.extend(includes_in(tree, &path, Some(format)).into_iter().rev());
                all.push(Page {
                    part: Some(Part { path, format }),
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
fn includes_in(tree: &Tree, path: &str, format: Option<Format>) -> Vec<Include> {
    let mut includes = Vec::new();
    if let (Some(format), Ok(source)) = (format, tree.read_lossy(path))
        && may_have_includes(&source.text)
    {
        format.read_blocks(&source.text, |block| {
            if let Block::Include(target, range) = block {
                includes.push(Include {
                    target: target.to_owned(),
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

/// The one file that `include` means. `None` if that cannot be told and no sentence is lost by it,
/// because the config accounts for each file that it could be.
fn resolve(
    include: &Include,
    tree: &Tree,
    is_accounted_for: impl Fn(&str) -> bool,
) -> Result<Option<Arc<str>>> {
    let candidates = include::candidates(tree, &include.span.path, &include.target);
    let (present, absent): (Vec<_>, Vec<_>) =
        candidates.into_iter().partition(|it| tree.exists(it));
    let (problem, help) = match &present[..] {
        [only] => return Ok(Some(only.clone())),
        [] if is_accounted_for(absent.first().map_or(&include.target, |it| it)) => return Ok(None),
        [] => (
            "cannot be found".to_owned(),
            "correct the path, or build the file; if it has no rules, add it to `exclude` in the [[spec]]",
        ),
        several if several.iter().all(|path| is_accounted_for(path)) => return Ok(None),
        several => (
            format!(
                "could be any of {}",
                quoted_list(several.iter().map(|path| &**path))
            ),
            "add each to `paths` or to `exclude` in the [[spec]]",
        ),
    };
    let message = format!(
        "`{}` is included here and {problem}, so its sentences are not read",
        include.target
    );
    Diagnostic::error(Code::Unreadable, message, help)
        .at(&include.span)
        .fail()
}
