//! Finds where the children and the parents of a requirement name it. A row does not keep the places
//! of its relatives, and the same word may be in its text or be its area. So each mention gets a number
//! of its own, and the catalogue is read again to see which of those land among a row's relatives.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::Names;
use crate::diagnostic::{Edit, Span};
use crate::files::Draft;
use crate::interop;
use crate::matrix::Direction;
use crate::model::Requirement;
use crate::workspace::Workspace;

/// The numbers are all of one length, so that none is the start of another.
const FIRST_NUMBER: usize = 70_000_000;

pub fn mentions(workspace: &Workspace, names: &Names) -> Vec<Span> {
    let (matrix, project) = (&workspace.matrix, &workspace.project);
    let cells = matrix.cells.iter();
    let own_cells = cells.filter(|cell| matrix.requirement(cell).id == names.old);
    let relatives = own_cells.flat_map(|cell| {
        let parents = matrix.relatives(cell, Direction::Up);
        let parents = parents.filter(|it| !matrix.requirement(it).children.is_empty());
        matrix.relatives(cell, Direction::Down).chain(parents)
    });
    let relatives: BTreeSet<&str> = relatives.map(|it| &*matrix.requirement(it).id).collect();
    if relatives.is_empty() {
        return Vec::new();
    }
    let numbered = |index: usize| format!("{}{}", names.old_bare(), FIRST_NUMBER + index);
    let (mut spans, mut draft) = (Vec::new(), Draft::default());
    let ids = id_spans(workspace);
    for path in files_of(workspace, &relatives) {
        let Ok(source) = project.tree.read(path) else {
            continue;
        };
        let found = names.mentions(&source.text).map(|it| source.span(it.range));
        let first = spans.len();
        spans.extend(found.filter(|span| !ids.contains(span)));
        let edit = |index: usize| Edit::new(spans[index].clone(), numbered(index));
        draft.add(source, (first..spans.len()).map(edit).collect());
    }
    let probed = project.with_tree(Arc::new(draft.over(&project.tree)));
    let rows = interop::catalogue_reader(&probed).read().requirements;
    let of_relatives = rows.iter().filter(|row| relatives.contains(&*row.id));
    let links = of_relatives.flat_map(|row| row.parents.iter().chain(&row.children));
    let links = Vec::from_iter(links.map(String::as_str)).join(" ");
    let is_link = |(index, _): &(usize, Span)| links.contains(&numbered(*index));
    let spans = spans.into_iter().enumerate().filter(is_link);
    spans.map(|(_, span)| span).collect()
}

fn id_spans(workspace: &Workspace) -> BTreeSet<Span> {
    let defined = workspace.matrix.requirements.iter();
    let restated = workspace.decisions.iter().map(|it| it.span.clone());
    defined.map(Requirement::id_span).chain(restated).collect()
}

/// Those that define or restate one of the `ids`.
fn files_of<'a>(workspace: &'a Workspace, ids: &BTreeSet<&str>) -> BTreeSet<&'a Arc<str>> {
    let defined = workspace.matrix.requirements.iter();
    let restated = workspace.decisions.iter().map(|it| (&it.id, &it.span));
    let all = defined.map(|row| (&row.id, &row.span)).chain(restated);
    all.filter(|(id, _)| ids.contains(id.as_str()))
        .map(|(_, span)| &span.path)
        .collect()
}
