//! Cells for a terminal: `list` and `show`.

use std::fmt::Write;

use super::locate::Locator;
use super::terminal::{Paint, Tone, clean};
use crate::matrix::Matrix;
use crate::model::{Cell, Claim, ClaimKind, Exemption, StatusDetail, TestId};

/// A line for each cell, status first.
pub fn list(matrix: &Matrix, cells: &[&Cell], paint: Paint) -> String {
    const WIDEST: usize = 48;
    let fields = |cell: &'_ Cell| -> [&str; 4] {
        let requirement = matrix.requirement(cell);
        [
            &requirement.id,
            matrix.rev(cell).unwrap_or_default(),
            matrix.role(cell).unwrap_or_default(),
            requirement.level.name(),
        ]
    };
    let mut widths = [0; 4];
    for cell in cells {
        widths
            .iter_mut()
            .zip(fields(cell))
            .for_each(|(width, field)| *width = field.len().min(WIDEST).max(*width));
    }
    let mut out = String::new();
    for cell in cells {
        out += &paint.tone(cell.status().into(), &format!("{:7}", cell.status().name()));
        for (field, width) in fields(cell)
            .into_iter()
            .zip(widths)
            .filter(|(_, width)| *width > 0)
        {
            let _ = write!(out, "  {:width$}", clean(field));
        }
        let grounds = match cell.status_detail {
            StatusDetail::Tested => {
                cell.tests
                    .iter()
                    .map(TestId::as_str)
                    .collect::<Vec<_>>()
                    .join(", ")
                    + &grounds(cell)
            }
            StatusDetail::Missing => matrix.requirement(cell).text.clone() + &grounds(cell),
            _ => grounds(cell).trim_start().to_owned(),
        };
        out.extend(["  ", &clean(&grounds)]);
        out.truncate(out.trim_end().len());
        out.push('\n');
    }
    out
}

/// A cell's issue, reason and conditions, each after a space.
pub fn grounds(cell: &Cell) -> String {
    let unexplained = (cell.status_detail == StatusDetail::NotApplicable(Exemption::Unexplained))
        .then_some("no reason given");
    let unless = cell.unless().map(|unless| format!("(unless `{unless}`)"));
    let unscored = cell
        .unscored
        .as_ref()
        .map(|unscored| format!("[not scored: {}]", unscored.describe()));
    [
        cell.issue(),
        cell.reason(),
        unexplained,
        unless.as_deref(),
        unscored.as_deref(),
    ]
    .into_iter()
    .flatten()
    .flat_map(|part| [" ", part])
    .collect()
}

/// Everything about the rows that `cells` belong to, with file and line.
pub fn show(matrix: &Matrix, cells: &[&Cell], locator: &mut Locator, paint: Paint) -> String {
    let mut out = String::new();
    for cells in cells.chunk_by(|a, b| a.row == b.row) {
        let requirement = matrix.requirement(cells[0]);
        let _ = writeln!(
            out,
            "{}  {}",
            paint.tone(Tone::Strong, &requirement.id),
            clean(requirement.shown_level())
        );
        if !requirement.text.is_empty() {
            let _ = writeln!(out, "  {}", clean(&requirement.text));
        }
        let mut facts = vec![
            ("defined".to_owned(), locator.cite(&requirement.span, None)),
            ("area".to_owned(), requirement.area.to_string()),
            (
                "url".to_owned(),
                requirement.url.as_deref().unwrap_or_default().to_owned(),
            ),
        ];
        facts.extend(
            requirement
                .labels
                .iter()
                .map(|(key, label)| (key.clone(), label.values().join(", "))),
        );
        facts.extend(requirement.notes.iter().map(|note| {
            (
                format!("as {}", matrix.axes.roles.spell(note.roles)),
                note.text.clone(),
            )
        }));
        for (key, value) in facts.iter().filter(|(_, value)| !value.is_empty()) {
            let _ = writeln!(
                out,
                "  {} {}",
                paint.tone(Tone::Quiet, &format!("{key}:")),
                clean(value)
            );
        }

        let mut groups: Vec<(String, Vec<&Cell>)> = Vec::new();
        for cell in cells {
            let account = account(matrix, cell, locator, paint);
            match groups.iter_mut().find(|(known, _)| *known == account) {
                Some((_, alike)) => alike.push(cell),
                None => groups.push((account, vec![cell])),
            }
        }
        for (account, alike) in groups {
            let scope = matrix.describe(alike.iter().copied());
            let _ = write!(
                out,
                "\n  {}{}{account}",
                clean(&scope),
                if scope.is_empty() { "" } else { ": " }
            );
            if alike[0].status_detail == StatusDetail::Missing {
                let _ = writeln!(out, "    {}", clean(&matrix.how_to_cover(alike[0])));
            }
        }
        out.push('\n');
    }
    out.trim_end().to_owned() + "\n"
}

fn account(matrix: &Matrix, cell: &Cell, locator: &mut Locator, paint: Paint) -> String {
    let mut out = format!(
        "{}{}\n",
        paint.tone(cell.status().into(), cell.status().name()),
        clean(&grounds(cell))
    );
    for claim in matrix.claims_on(cell) {
        let (kind, what) = describe(matrix, cell, claim);
        let what = if cell.reason() == Some(&what) {
            ""
        } else {
            &what
        };
        let span = paint.tone(Tone::Quiet, &locator.cite(&claim.span, None));
        let _ = writeln!(
            out,
            "    {}  {span}",
            clean(format!("{kind} {what}").trim_end())
        );
    }
    out
}

/// The kind of a claim, and what it says of this cell.
pub fn describe(matrix: &Matrix, cell: &Cell, claim: &Claim) -> (&'static str, String) {
    match &claim.kind {
        ClaimKind::Cover(cover) => ("cover", matrix.test_of(cover, cell).to_string()),
        ClaimKind::Link(verb) => (verb.name(), String::new()),
        ClaimKind::Override(status_override) => {
            (status_override.name(), status_override.reason().to_owned())
        }
        ClaimKind::Unscored(unscored) => ("unscored", unscored.describe()),
        ClaimKind::Label(labels) => {
            let pairs: Vec<String> = labels
                .iter()
                .map(|(key, label)| format!("{key}={}", label.values().join(",")))
                .collect();
            ("label", pairs.join(" "))
        }
    }
}
