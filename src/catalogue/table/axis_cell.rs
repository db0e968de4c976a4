//! Reads a cell that names revisions or roles, and reports its errors at the cell.

use crate::diagnostic::{Diagnostic, Edit, Span};
use crate::files::markup::Inline;
use crate::model::{Axis, AxisSet, NotationError};

pub struct AxisCell<'a> {
    cell: &'a Inline,
    /// That of the cell's row.
    row: &'a Span,
    axis: &'a Axis,
}

impl<'a> AxisCell<'a> {
    pub fn new(cell: &'a Inline, row: &'a Span, axis: &'a Axis) -> Self {
        Self { cell, row, axis }
    }

    /// `None` if the cell has an error, which is then reported.
    pub fn parse(
        &self,
        diagnostics: &mut Vec<Diagnostic>,
        unknown_names: &mut Vec<String>,
    ) -> Option<AxisSet> {
        match self.axis.try_parse(&self.cell.text) {
            Ok(set) => Some(set),
            Err(error) => {
                self.report(error, diagnostics, unknown_names);
                None
            }
        }
    }

    pub fn report(
        &self,
        error: NotationError,
        diagnostics: &mut Vec<Diagnostic>,
        unknown_names: &mut Vec<String>,
    ) {
        let is_placed = !self.cell.text_range.is_empty();
        let span = if is_placed {
            Span::new(&self.row.path, self.cell.text_range.clone())
        } else {
            self.row.clone()
        };
        let mut diagnostic = self.axis.explain(&error).at(&span);
        if let NotationError::UnknownName(name) = error {
            // The fix replaces the whole cell, so it is right only if the name is all of it.
            if is_placed
                && name == self.cell.text
                && let Some(closest) = self.axis.closest_name(&name)
            {
                diagnostic = diagnostic.with_fix(Edit::new(span, closest));
            }
            unknown_names.push(name);
        }
        diagnostics.push(diagnostic);
    }
}
