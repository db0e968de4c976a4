//! An id may stand on several rows only for different revisions, or to say the same thing again.

use super::Catalogue;
use crate::diagnostic::{Code, Diagnostic};
use crate::files::paths;
use crate::model::{Axes, Requirement, natural_order};

/// An order that depends on meaning alone.
pub fn sort(requirements: &mut [Requirement]) {
    requirements.sort_by(|a, b| {
        natural_order(&a.id, &b.id)
            .then_with(|| a.revs.iter().next().cmp(&b.revs.iter().next()))
            .then_with(|| (&a.area, &a.url).cmp(&(&b.area, &b.url)))
    });
}

pub fn settle(
    Catalogue {
        requirements,
        diagnostics,
        collisions,
        ..
    }: &mut Catalogue,
    axes: &Axes,
) {
    sort(requirements);
    let mut kept = Vec::with_capacity(requirements.len());
    for rows in requirements.chunk_by(|a, b| a.id == b.id) {
        let mut standing: Vec<&Requirement> = Vec::new();
        for row in rows {
            let earlier = standing
                .iter()
                .find(|earlier| !(earlier.revs & row.revs).is_empty());
            kept.push(earlier.is_none());
            let Some(earlier) = earlier else {
                standing.extend((rows.len() > 1).then_some(row));
                continue;
            };
            let (differs, here, there) = (!agree(earlier, row), &row.span.path, &earlier.span.path);
            diagnostics.extend(differs.then(|| duplicate(earlier, row, axes)));
            // Two features' `spec.md` may say the same under one id, and each still needs its own test.
            if here != there && (differs || paths::file_name(here) == paths::file_name(there)) {
                collisions.insert([there.clone(), here.clone()]);
            }
        }
    }
    let mut kept = kept.into_iter();
    requirements.retain(|_| kept.next() == Some(true));
}

fn agree(a: &Requirement, b: &Requirement) -> bool {
    (
        &a.text,
        a.shown_level(),
        a.revs,
        a.roles,
        &a.labels,
        &a.notes,
    ) == (
        &b.text,
        b.shown_level(),
        b.revs,
        b.roles,
        &b.labels,
        &b.notes,
    )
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
    Diagnostic::error(
        Code::DuplicateId,
        format!("`{}` is defined twice, differently", a.id),
        help,
    )
    .at(&second.span)
    .focus(second.bare_id())
    .related(&first.span, "first defined here")
}
