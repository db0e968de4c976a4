//! The cases that a test's `parametrize` marks make together.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::frameworks::python::module::{Row, Table};
use crate::frameworks::python::pytest::escaped_to_ascii;
use crate::frameworks::{Case, Cases, ItemKind};

/// Stacked tables multiply, so their product is worked out only up to this size.
const MAX_PRODUCT: usize = 1000;

/// Whether anything but the tables may add to the ids.
#[derive(Clone, Copy, PartialEq)]
pub enum Ids {
    FromTablesAlone,
    Uncertain,
}

/// Where a name is in doubt, only skipped cases are listed, since those need no result.
pub fn of_tables(tables: &[Arc<Table>], ids: Ids) -> Cases {
    if tables.is_empty() {
        return Cases {
            listed: Vec::new(),
            is_complete: ids == Ids::FromTablesAlone,
            ..Cases::default()
        };
    }
    let Some(rows) = product(tables) else {
        return Cases::default();
    };
    let case_of = |row: &Row| {
        // An empty id, or one with brackets, cannot be told from the notation around it.
        let id = row
            .id
            .as_deref()
            .filter(|id| !id.is_empty() && !id.contains(['[', ']']))?;
        Some(Case {
            name: escaped_to_ascii(id),
            kind: row.kind,
        })
    };
    let mut listed: Vec<Case> = rows.iter().filter_map(case_of).collect();
    let is_complete =
        ids == Ids::FromTablesAlone && listed.len() == rows.len() && are_distinct(&listed);
    listed.retain(|case| is_complete || case.kind != ItemKind::Test);
    Cases {
        listed,
        is_complete,
        ..Cases::default()
    }
}

fn product(tables: &[Arc<Table>]) -> Option<Vec<Row>> {
    let (first, later) = tables.split_first()?;
    let mut rows = distinct_rows(first)?.to_vec();
    for table in later {
        let next = distinct_rows(table)?;
        if rows.len().saturating_mul(next.len()) > MAX_PRODUCT {
            return None;
        }
        rows = rows
            .iter()
            .flat_map(|left| next.iter().map(|right| joined(left, right)))
            .collect();
    }
    Some(rows)
}

/// pytest numbers the ids that a table repeats, in a way that differs between its versions.
fn distinct_rows(table: &Table) -> Option<&[Row]> {
    let (rows, mut seen) = (table.rows.as_deref()?, FxHashSet::default());
    let mut ids = rows.iter().filter_map(|row| row.id.as_deref());
    ids.all(|id| seen.insert(id)).then_some(rows)
}

fn are_distinct(cases: &[Case]) -> bool {
    let mut seen = FxHashSet::default();
    cases.iter().all(|case| seen.insert(&case.name))
}

fn joined(left: &Row, right: &Row) -> Row {
    let ids = left.id.as_ref().zip(right.id.as_ref());
    Row {
        id: ids.map(|(left, right)| format!("{left}-{right}")),
        kind: left.kind.or(right.kind),
    }
}
