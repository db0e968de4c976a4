//! From a mention to its requirement, and from that to every mention.

use gen_lsp_types::{
    BaseSymbolInformation, Contents, Hover, Location, MarkupContent, MarkupKind, SymbolKind,
    WorkspaceSymbol, WorkspaceSymbolLocation,
};

use super::completion;
use super::diagnostics::Places;
use super::projects::Served;
use super::view::View;
use crate::diagnostic::{Span, shorten};
use crate::matrix::Direction;
use crate::model::Requirement;
use crate::render::hover;

const MOST_SYMBOLS: usize = 200;
const MOST_SYMBOL_CHARS: usize = 80;

pub fn hover(view: &View, offset: usize) -> Option<Hover> {
    let mention = view.mention_at(offset)?;
    let value = hover::markdown(
        &view.workspace.matrix,
        mention.cells,
        view.snapshot.statuses(),
    );
    Some(Hover {
        contents: Contents::MarkupContent(MarkupContent {
            kind: MarkupKind::Markdown,
            value,
        }),
        range: Some(view.text.range(mention.range)),
    })
}

/// One for each wording, the newest first.
pub fn definition(view: &View, offset: usize) -> Option<Vec<Location>> {
    let rows = view
        .workspace
        .matrix
        .rows_of(view.mention_at(offset)?.cells);
    let mut places = Places::new(&view.snapshot.files);
    Some(
        rows.iter()
            .rev()
            .map(|row| places.location(&row.id_span()))
            .collect(),
    )
}

/// The annotations, tags and overrides that bear on it, and its children.
pub fn references(view: &View, offset: usize, with_definition: bool) -> Option<Vec<Location>> {
    let (matrix, cells) = (&view.workspace.matrix, view.mention_at(offset)?.cells);
    let mut places = Places::new(&view.snapshot.files);
    let mut spans = Vec::new();
    for cell in cells {
        let row = matrix.requirement(cell);
        spans.extend(with_definition.then(|| row.id_span()));
        spans.extend(matrix.claims_on(cell).map(|claim| claim.span_of_id(row)));
        let children = matrix.relatives(cell, Direction::Down);
        spans.extend(children.map(|child| in_child(matrix.requirement(child), row, &mut places)));
    }
    spans.sort();
    spans.dedup();
    Some(spans.iter().map(|span| places.location(span)).collect())
}

/// Where `child` names its `parent`, if that is in its own row, and else its id.
fn in_child(child: &Requirement, parent: &Requirement, places: &mut Places) -> Span {
    let (id, start) = (parent.bare_id(), child.span.range().start);
    let own_text = places
        .file(&child.span.path)
        .1
        .content
        .get(child.span.range())
        .unwrap_or_default();
    let is_whole = |(at, _): &(usize, &str)| {
        !own_text[at + id.len()..].starts_with(char::is_alphanumeric)
            && start + at != child.id_span().range().start
    };
    match own_text.match_indices(id).find(is_whole) {
        Some((at, _)) => Span::new(&child.span.path, start + at..start + at + id.len()),
        None => child.id_span(),
    }
}

pub fn symbols(served: &Served, query: &str) -> Vec<WorkspaceSymbol> {
    let (Some(snapshot), Some(workspace)) = (&served.snapshot, &served.workspace) else {
        return Vec::new();
    };
    let mut places = Places::new(&snapshot.files);
    let symbol = |row: &Requirement| WorkspaceSymbol {
        location: WorkspaceSymbolLocation::Location(places.location(&row.id_span())),
        data: None,
        base_symbol_information: BaseSymbolInformation {
            name: row.id.clone(),
            kind: SymbolKind::Key,
            tags: None,
            container_name: Some(shorten(&row.text, MOST_SYMBOL_CHARS)),
        },
    };
    let rows = completion::search(&workspace.matrix.requirements, query, MOST_SYMBOLS);
    rows.into_iter().map(symbol).collect()
}
