//! Ids that stand on several rows. That is allowed for different revisions, or to say the same thing
//! again. Anything else is a duplicate.

use super::Catalogue;
use crate::diagnostic::{Code, Diagnostic};
use crate::files::paths;
use crate::model::{Axes, Requirement, natural_order};

/// Sorts by id, then by first revision. Ties go by area and URL, so that the order does not depend on
/// which file a row is in.
pub fn sort(requirements: &mut [Requirement]) {
    requirements.sort_by(|a, b| {
        natural_order(&a.id, &b.id)
            .then_with(|| a.revs.iter().next().cmp(&b.revs.iter().next()))
            .then_with(|| (&a.area, &a.url).cmp(&(&b.area, &b.url)))
    });
}

/// Removes each row that shares its id and a revision with an earlier one, and reports it if the two
/// differ. The rows must be sorted.
pub fn remove(catalogue: &mut Catalogue, axes: &Axes) {
    let mut is_kept = Vec::with_capacity(catalogue.requirements.len());
    let mut kept_of_id: Vec<&Requirement> = Vec::new();
    for rows in catalogue.requirements.chunk_by(|a, b| a.id == b.id) {
        kept_of_id.clear();
        for row in rows {
            let overlaps = |earlier: &&Requirement| !(earlier.revs & row.revs).is_empty();
            let earlier = kept_of_id.iter().copied().find(overlaps);
            is_kept.push(earlier.is_none());
            let Some(earlier) = earlier else {
                kept_of_id.push(row);
                continue;
            };
            if !say_the_same(earlier, row) {
                catalogue.diagnostics.push(duplicate(earlier, row, axes));
            }
            if is_collision(earlier, row) {
                let files = [earlier.span.path.clone(), row.span.path.clone()];
                catalogue.collisions.insert(files);
            }
        }
    }
    let mut is_kept = is_kept.into_iter();
    catalogue
        .requirements
        .retain(|_| is_kept.next() == Some(true));
}

fn say_the_same(a: &Requirement, b: &Requirement) -> bool {
    a.text == b.text
        && a.shown_level() == b.shown_level()
        && a.revs == b.revs
        && a.roles == b.roles
        && a.labels == b.labels
        && a.notes == b.notes
}

/// Whether two rows of one id come from files that each number their own requirements. The `spec.md`
/// files of two features may even say the same under one id, and each still needs its own test.
fn is_collision(a: &Requirement, b: &Requirement) -> bool {
    let (path_a, path_b) = (&a.span.path, &b.span.path);
    path_a != path_b
        && (paths::file_name(path_a) == paths::file_name(path_b) || !say_the_same(a, b))
}

fn duplicate(a: &Requirement, b: &Requirement, axes: &Axes) -> Diagnostic {
    let (first, second) = if a.span <= b.span { (a, b) } else { (b, a) };
    let mut help = "give one of them another id".to_owned();
    if axes.revs.is_named() {
        help += ", or revisions that do not overlap";
    }
    if first.span.path != second.span.path && first.prefix_len == 0 {
        help += "; where each folder or file numbers its own, set `id-prefix = \"{dir}/\"` or `\"{file}/\"`";
    }
    let message = format!("`{}` is defined twice, differently", a.id);
    Diagnostic::error(Code::DuplicateId, message, help)
        .at(&second.id_span())
        .related(&first.id_span(), "first defined here")
}
