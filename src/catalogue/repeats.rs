//! Ids that stand on several rows. That is allowed for different revisions, or to say the same thing
//! again. Anything else is a duplicate.

use super::candidate::{Decision, Outcome};
use super::{Catalogue, says_the_same_in_part};
use crate::diagnostic::{Code, Diagnostic};
use crate::files::paths;
use crate::model::{Axes, Requirement, natural_order};

/// Sorts by id, then by first revision. Ties go by what the rows say, so that the order does not
/// depend on which file a row is in.
pub fn sort(requirements: &mut [Requirement]) {
    requirements.sort_by(|a, b| {
        natural_order(&a.id, &b.id)
            .then_with(|| a.revs.iter().next().cmp(&b.revs.iter().next()))
            .then_with(|| (&a.area, &a.url, &a.text).cmp(&(&b.area, &b.url, &b.text)))
    });
}

/// Leaves one row for each id and revision. The rows must be sorted.
pub fn remove(catalogue: &mut Catalogue, axes: &Axes) {
    let mut requirements = std::mem::take(&mut catalogue.requirements);
    let mut is_kept = Vec::with_capacity(requirements.len());
    for rows in requirements.chunk_by_mut(|a, b| a.id == b.id) {
        let first = is_kept.len();
        for position in 0..rows.len() {
            let (earlier, later) = rows.split_at_mut(position);
            let row = &mut later[0];
            let kept = earlier.iter_mut().zip(&is_kept[first..]);
            for (earlier, _) in kept.filter(|(_, is_kept)| **is_kept) {
                if !(earlier.revs & row.revs).is_empty() {
                    give_way(row, earlier, catalogue, axes);
                }
            }
            is_kept.push(!row.revs.is_empty());
        }
    }
    let mut is_kept = is_kept.into_iter();
    requirements.retain(|_| is_kept.next() == Some(true));
    catalogue.requirements = requirements;
}

/// Leaves to `earlier` the revisions that `row` shares with it.
fn give_way(row: &mut Requirement, earlier: &mut Requirement, all: &mut Catalogue, axes: &Axes) {
    let are_same = say_the_same(earlier, row);
    // The `spec.md` files of two features may say the same under one id, and each needs its own test.
    // A copy in other words is a slip, which no prefix should hide.
    let are_strangers =
        || earlier.span.path != row.span.path && !are_same && !says_the_same_in_part(earlier, row);
    if are_in_namesakes(earlier, row) || are_strangers() {
        let files = [earlier.span.path.clone(), row.span.path.clone()];
        all.collisions.push(files);
    }
    if are_same {
        let outcome = Outcome::Restated(earlier.id_span());
        all.decisions.push(Decision::new(row, outcome));
    } else {
        all.slips.push(duplicate(earlier, row, axes));
        earlier.roles |= row.roles;
        (earlier.has_slip, row.has_slip) = (true, true);
    }
    row.revs = row.revs.without(earlier.revs);
}

fn say_the_same(a: &Requirement, b: &Requirement) -> bool {
    a.text == b.text
        && a.shown_level() == b.shown_level()
        && a.revs == b.revs
        && a.roles == b.roles
        && a.labels == b.labels
        && a.notes == b.notes
        && a.children == b.children
}

/// Whether the rows are in two files of one name.
pub fn are_in_namesakes(a: &Requirement, b: &Requirement) -> bool {
    let (a, b) = (&a.span.path, &b.span.path);
    a != b && paths::file_name(a) == paths::file_name(b)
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
    let message = format!("`{}` is defined twice, differently, so it is missing", a.id);
    Diagnostic::error(Code::DuplicateId, message, help)
        .at(&second.id_span())
        .related(&first.id_span(), "first defined here")
}
