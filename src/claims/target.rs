//! Reads the revisions and roles that a claim or a scope names.

use crate::diagnostic::{Result, Span, Spanned};
use crate::model::{Axis, AxisSet, List};

/// Reads the value of an annotation's `rev=` or `role=`. An error points at the name that is
/// unknown, or else at the whole value.
pub fn parse_value(
    axis: &Axis,
    value: Option<&Spanned<String>>,
    annotation: &Span,
) -> Result<Option<AxisSet>> {
    let Some(value) = value else {
        return Ok(None);
    };
    let result = axis.parse(value);
    if result.is_err() {
        check_each(axis, &names_in(value), annotation)?;
    }
    result
        .map(Some)
        .map_err(|failure| failure.at(&annotation.of(value)))
}

/// Reads a list that is written in `file`. An error points at the item that is unknown.
pub fn parse_list(axis: &Axis, list: Option<&List>, file: &Span) -> Result<Option<AxisSet>> {
    let Some(list) = list else {
        return Ok(None);
    };
    let result = axis.parse(&list.joined());
    if result.is_err() {
        check_each(axis, list, file)?;
    }
    result.map(Some).map_err(|failure| failure.at(file))
}

/// Fails at the first of `parts` that the axis cannot read.
fn check_each(axis: &Axis, parts: &[Spanned<String>], file: &Span) -> Result<()> {
    for part in parts {
        axis.parse(part)
            .map_err(|failure| failure.at(&file.of(part)))?;
    }
    Ok(())
}

/// The names in a value such as `v1,v3..v5`. A quoted value gives none, because it may run over
/// several comment lines.
fn names_in(value: &Spanned<String>) -> Vec<Spanned<String>> {
    let Some(range) = value.range().filter(|range| range.len() == value.len()) else {
        return Vec::new();
    };
    let mut names = Vec::new();
    let mut item_start = range.start;
    for item in value.split(',') {
        let mut start = item_start;
        for name in item.split("..") {
            if !name.is_empty() {
                names.push(Spanned::new(name.to_owned(), start..start + name.len()));
            }
            start += name.len() + "..".len();
        }
        item_start += item.len() + ",".len();
    }
    names
}
