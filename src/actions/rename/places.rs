//! Finds each place that has the old id, and makes the edits.

use std::sync::Arc;

use super::citations::Examples;
use super::obstacle::Obstacle;
use super::{Names, citations, columns, parents, settings};
use crate::catalogue::sets::SetKind;
use crate::catalogue::shape::is_coded;
use crate::claims::annotation;
use crate::diagnostic::{Code, Edit, Result, Span, Spanned};
use crate::files::{Draft, Source, paths};
use crate::model::{Claim, Origin, canonical_id};
use crate::workspace::Workspace;

/// Some text in which the id, wherever it stands as a word, means the requirement.
struct Place {
    span: Span,
    /// Its bare id may be another requirement's.
    needs_prefix: bool,
    kind: Kind,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Text,
    /// A file of the catalogue.
    Prose,
    /// One id of an annotation, which needs quotes if it has a space.
    AnnotatedId,
    /// All of a claim, in which settings, a remark or the name of a test may follow the ids.
    WholeClaim,
}

impl Place {
    fn new(span: Span) -> Self {
        Self {
            span,
            needs_prefix: false,
            kind: Kind::Text,
        }
    }
}

pub fn edits(workspace: &Workspace, names: &Names) -> Result<Draft> {
    let mut places = definitions(workspace, names);
    places.extend(in_prose(workspace, names));
    places.extend(
        parents::mentions(workspace, names)
            .into_iter()
            .map(Place::new),
    );
    places.extend(in_claims(workspace, names));
    places.extend(in_idle_claims(workspace, names));
    places.extend(in_sets(workspace, names));
    places.extend(in_config(workspace, names));
    places.sort_by(|a, b| a.span.cmp(&b.span));

    let anchors = citations::anchors(workspace, names);
    let mut draft = Draft::default();
    for in_file in places.chunk_by(|a, b| a.span.path == b.span.path) {
        let source = workspace.project.tree.read_lossy(&in_file[0].span.path)?;
        // A workbook or an archive has no text to edit. The comparison says what is left in it.
        if !source.text.contains('\0') {
            let examples = Examples::in_document(&source);
            let mut edits = Vec::new();
            for place in in_file {
                let found = edits_in(place, &source, names).into_iter();
                edits.extend(found.filter(|it| place.kind != Kind::Prose || !examples.contain(it)));
            }
            edits.sort_by(|a, b| a.span.cmp(&b.span));
            edits.dedup();
            if matches!(&*paths::extension(&source.path), "rst" | "rest" | "txt") {
                let aligning = columns::keep_aligned(&source, &edits);
                edits.extend(aligning.map_err(|cell| Obstacle::NoRoom.diagnostic(&cell, names))?);
            }
            let links = anchors
                .iter()
                .flat_map(|it| citations::link_edits(&source, it));
            edits.extend(links.filter(|it| !examples.contain(it)));
            draft.add(source, edits);
        }
    }
    Ok(draft)
}

fn edits_in(place: &Place, source: &Source, names: &Names) -> Vec<Edit> {
    let range = match place.span.is_whole_file() {
        true => 0..source.text.len(),
        false => place.span.range(),
    };
    let mut text = source.text.get(range.clone()).unwrap_or_default();
    if place.kind == Kind::WholeClaim && !is_coded(names.old_bare()) {
        let ends = ["=", " --", " —", "::"].map(|sign| text.find(sign));
        text = &text[..ends.into_iter().flatten().min().unwrap_or(text.len())];
    }
    let is_unquoted = text == names.old || text == names.old_bare();
    if place.kind == Kind::AnnotatedId && is_unquoted {
        let new = text.replace(names.old_bare(), "") + names.new_bare();
        if annotation::spell_id(&new) != new {
            return vec![Edit::new(place.span.clone(), annotation::spell_id(&new))];
        }
    }
    // A word processor may have put its own hyphen in the id.
    if !is_unquoted && canonical_id(text) == names.old_bare() {
        return vec![Edit::new(place.span.clone(), names.new_bare())];
    }
    let mentions = names.mentions(text);
    let meant = mentions.filter(|mention| mention.is_whole || !place.needs_prefix);
    let in_file = meant.map(|it| range.start + it.range.start..range.start + it.range.end);
    in_file
        .filter(|range| place.kind != Kind::Prose || citations::is_citation(&source.text, range))
        .map(|range| Edit::new(source.span(range), names.new_bare()))
        .collect()
}

/// With the summaries and indexes that restate them.
fn definitions(workspace: &Workspace, names: &Names) -> Vec<Place> {
    let rows = workspace.matrix.requirements.iter();
    let defined = rows.filter(|row| row.id == names.old && !names.is_begun);
    let restated = workspace.decisions.iter().filter(|it| it.id == names.old);
    let spans = (defined.map(|row| row.id_span())).chain(restated.map(|it| it.span.clone()));
    spans.map(Place::new).collect()
}

fn in_prose(workspace: &Workspace, names: &Names) -> Vec<Place> {
    let place = |(path, needs_prefix): (&Arc<str>, bool)| Place {
        span: Span::whole_file(path),
        needs_prefix,
        kind: Kind::Prose,
    };
    citations::files(workspace, names)
        .into_iter()
        .map(place)
        .collect()
}

fn in_claims(workspace: &Workspace, names: &Names) -> Vec<Place> {
    let matrix = &workspace.matrix;
    let cells = matrix.cells.iter();
    let own_cells = cells.filter(|cell| matrix.requirement(cell).id == names.old);
    let claims = own_cells.flat_map(|cell| matrix.claims_on(cell));
    let mut places = Vec::from_iter(claims.flat_map(|claim| in_claim(claim, names)));
    // A label that cites the id changes with the rest of the catalogue.
    for claim in matrix.claims.iter().filter(|_| names.is_unmistakable()) {
        let labels = claim.target.selection.iter().flat_map(|it| it.label.iter());
        places.extend(labels.map(|label| Place::new(claim.span.of(label))));
    }
    places
}

fn in_claim(claim: &Claim, names: &Names) -> Vec<Place> {
    let kind = match claim.origin {
        Origin::Annotation { .. } => Kind::AnnotatedId,
        // Other files and kept results may have the test's name, and other code may call it.
        Origin::Tag {
            is_in_name: true, ..
        } => return Vec::new(),
        _ => Kind::Text,
    };
    // Under another prefix, the bare id is another requirement's.
    let is_in_own_scope = (claim.target.id_prefix.as_deref()).is_none_or(|it| it == names.prefix());
    let is_old =
        |id: &&Spanned<String>| id.value == names.old || is_in_own_scope && names.is_old(id);
    let ids = claim.target.written_ids().filter(is_old);
    let spans = ids.map(|id| claim.span.of(id));
    // The claims of a set are about the whole file, and `in_sets` has its entries.
    let spans = spans.filter(|span| !span.is_whole_file());
    let place = |span| Place {
        kind,
        ..Place::new(span)
    };
    spans.map(place).collect()
}

/// An annotation or a tag on a skipped test claims nothing now, but will when the test is back.
fn in_idle_claims(workspace: &Workspace, names: &Names) -> Vec<Place> {
    let diagnostics = workspace.diagnostics.iter();
    let idle = diagnostics.filter(|it| matches!(it.code, Code::SkippedTest | Code::NotATest));
    let needs_prefix = names.is_bare_id_shared(workspace);
    let place = |span: &Span| Place {
        span: span.clone(),
        needs_prefix,
        kind: Kind::WholeClaim,
    };
    let spans = idle.filter_map(|it| it.span.as_ref());
    spans.filter(|it| !it.is_whole_file()).map(place).collect()
}

/// The entries of an outside suite's set are the names of its tests, which are not ours to change.
fn in_sets(workspace: &Workspace, names: &Names) -> Vec<Place> {
    let sets = workspace.sets.iter();
    let own = sets.filter(|set| set.kind == SetKind::Catalogue);
    let entries = own.flat_map(|set| &set.entries);
    let named = entries.filter(|entry| entry.id == names.old);
    named.map(|it| Place::new(it.span.clone())).collect()
}

fn in_config(workspace: &Workspace, names: &Names) -> Vec<Place> {
    let patterns = settings::patterns(&workspace.project).into_iter();
    let named = patterns.filter(|(id, _)| names.is_old(id));
    named.map(|(_, span)| Place::new(span)).collect()
}
