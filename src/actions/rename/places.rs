//! Finds each place that has the old id, and makes the edits.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::{Names, parents};
use crate::catalogue::sets::SetKind;
use crate::catalogue::shape::is_coded;
use crate::claims::annotation;
use crate::config::Require;
use crate::diagnostic::{Code, Edit, Result, Span, Spanned};
use crate::files::{Draft, Source};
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
    places.extend(citations(workspace, names));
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

    let mut draft = Draft::default();
    for in_file in places.chunk_by(|a, b| a.span.path == b.span.path) {
        let source = workspace.project.tree.read_lossy(&in_file[0].span.path)?;
        // A workbook or an archive has no text to edit. The comparison says what is left in it.
        if !source.text.contains('\0') {
            let edits = in_file.iter().flat_map(|it| edits_in(it, &source, names));
            let edits: Vec<Edit> = edits.collect();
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

/// An id such as `FR-1` means the requirement anywhere in the catalogue, but `ping` may be just a
/// word. A text that is quoted from a specification has to stay as it is.
fn citations(workspace: &Workspace, names: &Names) -> Vec<Place> {
    if !is_coded(names.old_bare()) || !workspace.project.config.spec.is_empty() {
        return Vec::new();
    }
    let rows = workspace.matrix.requirements.iter();
    let own_files = rows
        .clone()
        .filter(|row| row.id[..row.prefix_len] == *names.prefix());
    let own_files: BTreeSet<&Arc<str>> = own_files.map(|row| &row.span.path).collect();
    let files: BTreeSet<&Arc<str>> = rows.map(|row| &row.span.path).collect();
    let is_shared = is_bare_id_shared(workspace, names);
    let place = |path: &Arc<str>| Place {
        needs_prefix: is_shared && !own_files.contains(path),
        ..Place::new(Span::whole_file(path))
    };
    files.into_iter().map(place).collect()
}

fn is_bare_id_shared(workspace: &Workspace, names: &Names) -> bool {
    let mut rows = workspace.matrix.requirements.iter();
    rows.any(|row| row.bare_id() == names.old_bare() && row.id != names.old)
}

fn in_claims(workspace: &Workspace, names: &Names) -> Vec<Place> {
    let matrix = &workspace.matrix;
    let cells = matrix.cells.iter();
    let own_cells = cells.filter(|cell| matrix.requirement(cell).id == names.old);
    let claims = own_cells.flat_map(|cell| matrix.claims_on(cell));
    claims.flat_map(|claim| in_claim(claim, names)).collect()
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
    let is_old = |id: &&Spanned<String>| is_old_id(id, names);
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

fn is_old_id(id: &str, names: &Names) -> bool {
    [&*names.old, names.old_bare()].contains(&&*canonical_id(id))
}

/// An annotation or a tag on a skipped test claims nothing now, but will when the test is back.
fn in_idle_claims(workspace: &Workspace, names: &Names) -> Vec<Place> {
    let diagnostics = workspace.diagnostics.iter();
    let idle = diagnostics.filter(|it| matches!(it.code, Code::SkippedTest | Code::NotATest));
    let needs_prefix = is_bare_id_shared(workspace, names);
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
    let (config, file) = (&workspace.project.config, &workspace.project.config_span);
    let mut lists = Vec::from_iter(config.runner.iter().map(|runner| &runner.id));
    if let Require::Only(selection) = &*config.require {
        lists.extend([&selection.id, &selection.under]);
    }
    let ids = lists.into_iter().flat_map(|list| list.iter());
    let named = ids.filter(|id| is_old_id(id, names));
    // In an expression, a word could as well be an area or a role.
    let criteria = config.assess.criterion.iter().map(|it| &it.value);
    let criteria = criteria.filter(|_| is_coded(names.old_bare()));
    let needs_prefix = is_bare_id_shared(workspace, names);
    let place = |value| Place {
        needs_prefix,
        ..Place::new(file.of(value))
    };
    named.chain(criteria).map(place).collect()
}
