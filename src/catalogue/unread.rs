//! Warns about ids that look like definitions but were not read as requirements.
//!
//! A format collects candidates freely. A candidate gets a warning only if its file defines other
//! ids of the same shape, and no file defines the id itself.

use rustc_hash::FxHashSet;

use super::Catalogue;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::model::{Requirement, natural_order};

/// An id that stands where a definition would.
#[derive(Clone)]
pub struct Candidate {
    pub id: String,
    /// What it shares with the ids around it: the result of `shape`, or a marker's prefix.
    pub shape: String,
    pub span: Span,
}

/// `id` with a `0` for each number, and without a closing letter: `FR-0` for `FR-012a`.
pub fn shape(id: &str) -> String {
    let mut shape = String::new();
    for c in id
        .trim_end_matches(|c: char| c.is_ascii_lowercase())
        .chars()
    {
        if !c.is_ascii_digit() {
            shape.push(c);
        } else if !shape.ends_with('0') {
            shape.push('0');
        }
    }
    shape
}

/// Keeps the candidates that `file` neither defines nor retires, though it has ids of their shape.
pub fn narrow(mut candidates: Vec<Candidate>, file: &Catalogue) -> Vec<Candidate> {
    if candidates.is_empty() {
        return candidates;
    }
    // Only ids with the first letter of a candidate are collected, so that a heading such as "V2"
    // costs a large table little.
    let initials: FxHashSet<Option<char>> = candidates
        .iter()
        .map(|candidate| candidate.id.chars().next())
        .collect();
    let known_ids: FxHashSet<&String> = all_ids(file)
        .filter(|id| initials.contains(&id.chars().next()))
        .collect();
    candidates.retain(|candidate| !known_ids.contains(&candidate.id));
    if candidates.is_empty() {
        return candidates;
    }
    let mut known_shapes: FxHashSet<String> = known_ids.iter().map(|id| shape(id)).collect();
    known_shapes.extend(file.marker_prefixes.iter().cloned());
    candidates.retain(|candidate| known_shapes.contains(&candidate.shape));
    candidates
}

fn all_ids(file: &Catalogue) -> impl Iterator<Item = &String> {
    let defined = file.requirements.iter().map(|row| &row.id);
    let tentative = file.tentative.iter().map(|(_, row)| &row.id);
    let retired = file.retired.iter().map(|row| &row.id);
    defined
        .chain(tentative)
        .chain(retired)
        .chain(&file.broken_ids)
}

/// One warning for each id that is not among `requirements`, which must be sorted.
pub fn warnings(candidates: Vec<Candidate>, requirements: &[Requirement]) -> Vec<Diagnostic> {
    let mut warnings = Vec::new();
    let mut reported = FxHashSet::default();
    for candidate in &candidates {
        let is_defined = requirements
            .binary_search_by(|row| natural_order(&row.id, &candidate.id))
            .is_ok();
        if !is_defined && reported.insert(&candidate.id) {
            warnings.push(warning(candidate));
        }
    }
    warnings
}

fn warning(Candidate { id, span, .. }: &Candidate) -> Diagnostic {
    let message = format!("`{id}` looks like a requirement, but is not read as one");
    let help = "write it as its neighbours are written: one id, with a plain hyphen, that opens a \
                heading, a list item or a row of their table, outside HTML and code; if it is only \
                cited, put it in backticks";
    Diagnostic::warning(Code::UnreadRequirement, message, help).at(span)
}
