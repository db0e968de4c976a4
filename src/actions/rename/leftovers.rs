//! Finds the old id in the files that the edits leave it in, such as a design note or a comment.

use rayon::prelude::*;

use super::Names;
use crate::catalogue::shape::IdShape;
use crate::claims::lock;
use crate::config::Project;
use crate::diagnostic::Span;
use crate::files::Contents;

/// None for an id such as `ping` or `13`, which would be found everywhere.
pub fn find(project: &Project, names: &Names) -> Vec<Span> {
    let shape = IdShape::of(names.old_bare());
    if !matches!(shape, Some(IdShape::Coded | IdShape::Slug)) {
        return Vec::new();
    }
    let (outputs, lock) = (project.outputs_pattern(), lock::path_of(project));
    let files = project.tree.files().par_iter();
    let written = files.filter(|path| !outputs.is_match(path) && ***path != *lock);
    let in_files = written.map_init(Vec::new, |buffer, path| {
        let Ok(Contents::Text(text)) = project.tree.skim(path, buffer) else {
            return Vec::new();
        };
        let mentions = names.mentions(&text);
        mentions.map(|it| Span::new(path, it.range)).collect()
    });
    in_files.flatten().collect()
}
