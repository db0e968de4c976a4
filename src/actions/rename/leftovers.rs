//! Finds the old id in the files that the edits leave it in, such as a design note or a comment.

use rayon::prelude::*;
use regex::Regex;

use super::Names;
use crate::catalogue::shape::IdShape;
use crate::claims::lock;
use crate::config::Project;
use crate::diagnostic::Span;
use crate::files::{Contents, Draft};

/// In any letter case, and with any separators. None for an id such as `ping` or `13`, which would
/// be found everywhere.
pub fn find(project: &Project, names: &Names, draft: &Draft) -> Vec<Span> {
    let shape = IdShape::of(names.old_bare());
    let parts = names.old_bare().split(|c: char| !c.is_alphanumeric());
    let spelling = Vec::from_iter(parts).join("[-_.~]");
    let pattern = format!(r"(?i)(?:^|[\W_])({spelling})(?:[-.]\d|[^\W_])?");
    let (Some(IdShape::Coded | IdShape::Slug), Ok(pattern)) = (shape, Regex::new(&pattern)) else {
        return Vec::new();
    };
    let (tree, outputs) = (&project.tree, project.outputs_pattern());
    // A file that was edited through a link has its old text under its real name.
    let mut left_out = Vec::from_iter(
        draft
            .files()
            .filter_map(|it| tree.link_target(&it.source.path))
            .map(|it| it.to_string()),
    );
    left_out.push(lock::path_of(project));
    let files = tree.files().par_iter();
    let written =
        files.filter(|path| !outputs.is_match(path) && !left_out.iter().any(|it| **it == ***path));
    let in_files = written.map_init(Vec::new, |buffer, path| {
        let Ok(Contents::Text(text)) = tree.skim(path, buffer) else {
            return Vec::new();
        };
        let whole_words = pattern.captures_iter(&text).filter_map(|found| {
            let (all, id) = (found.get(0)?, found.get(1)?);
            let is_of_new = text[id.start()..].starts_with(names.new_bare());
            (all.end() == id.end() && !is_of_new).then(|| Span::new(path, id.range()))
        });
        whole_words.collect()
    });
    in_files.flatten().collect()
}
