//! Attaches the overrides that pick their requirements by area, level or label.

use super::selectable::Selectable;
use super::{Filter, Matrix, unscoped};
use crate::diagnostic::{Code, Diagnostic, OrReport, Result};
use crate::model::{AxisSet, Cell, Claim, ClaimKind, Selection};

/// Those that give labels come first, so that the others can select by those labels.
pub fn attach(matrix: &mut Matrix, diagnostics: &mut Vec<Diagnostic>) {
    let claims = (0..).zip(&matrix.claims);
    let selecting = claims.filter(|(_, claim)| claim.target.selection.is_some());
    let (labelling, others): (Vec<_>, Vec<_>) = selecting
        .map(|(index, claim)| (index, matches!(claim.kind, ClaimKind::Label(_))))
        .partition(|&(_, is_label)| is_label);
    for stage in [labelling, others] {
        let ids_of = |&(index, _): &(u32, bool)| matrix.claim(index).target.written_ids();
        let patterns = stage.iter().flat_map(ids_of).map(|id| id.as_str());
        let selectable = Selectable::new(matrix, patterns.collect());
        // No claim of a stage sees another, so their order does not matter.
        let selected = |&(index, _): &(u32, bool)| {
            let claim = matrix.claim(index);
            let cells = selected_cells(&selectable, claim, claim.target.selection.as_ref()?);
            Some((index, cells.or_report(diagnostics)?))
        };
        let attachments: Vec<(u32, Vec<usize>)> = stage.iter().filter_map(selected).collect();
        for (index, cells) in attachments {
            cells
                .into_iter()
                .for_each(|cell| matrix.cells[cell].claims.push(index));
        }
    }
}

fn selected_cells(
    selectable: &Selectable,
    claim: &Claim,
    selection: &Selection,
) -> Result<Vec<usize>> {
    let matrix = selectable.matrix;
    let mut cells = Filter::from_file(selection, selectable, &claim.span)?.cells(matrix);
    let is_named = |cell: &&Cell| {
        matrix.requirement(cell).roles.contains(cell.role)
            && claim.target.revs.is_none_or(|revs| revs.contains(cell.rev))
            && claim
                .target
                .roles
                .is_none_or(|roles| roles.contains(cell.role))
    };
    cells.retain(is_named);
    if cells.is_empty() {
        let help = "widen it, or remove it if its requirements are gone";
        return Diagnostic::error(Code::NoCell, "this entry selects no cell", help)
            .at(&claim.span)
            .fail();
    }
    for of_id in cells.chunk_by(|a, b| matrix.requirement(a).id == matrix.requirement(b).id) {
        let revs: AxisSet = of_id.iter().map(|cell| cell.rev).collect();
        let roles: AxisSet = of_id.iter().map(|cell| cell.role).collect();
        let id = &matrix.requirement(of_id[0]).id;
        unscoped::check(claim, id, revs, roles, &matrix.axes).map_err(|it| it.at(&claim.span))?;
    }
    Ok(cells
        .into_iter()
        .map(|cell| matrix.index_of(cell))
        .collect())
}
