//! The output of `show`: everything about a requirement, with the file and line it comes from.

use std::collections::BTreeMap;
use std::fmt::Write;

use serde::Serialize;

use super::cells::explanation;
use super::chain;
use super::json::{self, CellView};
use super::locate::Locator;
use super::terminal::{Paint, Tone, clean};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::matrix::{Direction, Matrix};
use crate::model::{Anchor, Cell, Claim, ClaimKind, Labels, StatusDetail};
use crate::workspace::Workspace;

/// A place that says something about a cell: its row of the catalogue, or a claim.
pub struct Source<'a> {
    pub kind: &'static str,
    pub detail: String,
    pub span: &'a Span,
}

impl<'a> Source<'a> {
    pub fn view(self, locator: &Locator) -> SourceView<'a> {
        SourceView {
            kind: self.kind,
            detail: self.detail,
            path: &self.span.path,
            line: locator.line_number(self.span),
        }
    }

    pub fn of_claim(matrix: &Matrix, cell: &Cell, claim: &'a Claim) -> Self {
        let (kind, detail) = match &claim.kind {
            ClaimKind::Cover(cover) if claim.anchor() == Anchor::Outdated => {
                ("outdated cover", matrix.test_of(cover, cell).to_string())
            }
            ClaimKind::Manual(record) => ("manual", record.describe()),
            ClaimKind::Cover(cover) => ("cover", matrix.test_of(cover, cell).to_string()),
            ClaimKind::Link(verb) => (verb.name(), String::new()),
            ClaimKind::Override(entry) => (entry.name(), entry.reason().to_owned()),
            ClaimKind::Unscored(unscored) => ("unscored", unscored.describe()),
            ClaimKind::Label(labels) => ("label", label_pairs(labels)),
        };
        Self {
            kind,
            detail,
            span: &claim.span,
        }
    }
}

/// `kind=timer,retry owner=core`.
fn label_pairs(labels: &Labels) -> String {
    let pairs: Vec<String> = labels
        .iter()
        .map(|(key, label)| format!("{key}={}", label.values().join(",")))
        .collect();
    pairs.join(" ")
}

/// The files that `text` and `json` point into.
pub fn files<'a>(matrix: &'a Matrix, cells: &[&'a Cell]) -> Vec<&'a str> {
    let mut files = Vec::new();
    for cell in cells {
        files.push(&*matrix.requirement(cell).span.path);
        files.extend(matrix.claims_on(cell).map(|claim| &*claim.span.path));
    }
    files
}

pub fn text(workspace: &Workspace, cells: &[&Cell], locator: &Locator, paint: Paint) -> String {
    let printer = Printer {
        matrix: &workspace.matrix,
        slips: slips_by_place(workspace),
        locator,
        paint,
    };
    let mut out = String::new();
    for row_cells in cells.chunk_by(|a, b| a.row == b.row) {
        printer.write_requirement(&mut out, row_cells);
        printer.write_cells(&mut out, row_cells);
        out.push('\n');
    }
    out.trim_end().to_owned() + "\n"
}

/// The errors that can keep a row missing, by each place that they point at.
fn slips_by_place(workspace: &Workspace) -> BTreeMap<&Span, &Diagnostic> {
    let all = workspace.diagnostics.iter().chain(&workspace.slips);
    let slips = all.filter(|it| {
        matches!(
            it.code,
            Code::MalformedRow | Code::DuplicateId | Code::UnknownParent
        )
    });
    let mut by_place = BTreeMap::new();
    for slip in slips {
        for span in slip
            .span
            .iter()
            .chain(slip.related.iter().map(|(span, _)| span))
        {
            by_place.entry(span).or_insert(slip);
        }
    }
    by_place
}

struct Printer<'a> {
    matrix: &'a Matrix,
    slips: BTreeMap<&'a Span, &'a Diagnostic>,
    locator: &'a Locator,
    paint: Paint,
}

impl Printer<'_> {
    fn write_requirement(&self, out: &mut String, cells: &[&Cell]) {
        let requirement = self.matrix.requirement(cells[0]);
        let id = self.paint.tone(Tone::Strong, &requirement.id);
        let _ = writeln!(out, "{id}  {}", clean(requirement.shown_level()));
        if !requirement.text.is_empty() {
            let _ = writeln!(out, "  {}", clean(&requirement.text));
        }
        self.write_field(out, "defined", &self.locator.cite(&requirement.span));
        self.write_field(out, "area", &requirement.area);
        let mut urls = Vec::from_iter(cells.iter().filter_map(|cell| self.matrix.url(cell)));
        urls.dedup();
        urls.iter()
            .for_each(|url| self.write_field(out, "url", url));
        for (key, label) in requirement.labels.iter() {
            self.write_field(out, key, &label.values().join(", "));
        }
        for note in requirement.notes.iter() {
            let roles = self.matrix.axes.roles.spell(note.roles);
            self.write_field(out, &format!("as {roles}"), &note.text);
        }
    }

    fn write_field(&self, out: &mut String, name: &str, value: &str) {
        if !value.is_empty() {
            let name = self.paint.tone(Tone::Quiet, &format!("{name}:"));
            let _ = writeln!(out, "  {name} {}", clean(value));
        }
    }

    /// Cells that would read the same are shown once, under all their revisions and roles.
    fn write_cells(&self, out: &mut String, cells: &[&Cell]) {
        let mut groups: Vec<(String, Vec<&Cell>)> = Vec::new();
        for cell in cells {
            let description = self.describe(cell);
            match groups.iter_mut().find(|(known, _)| *known == description) {
                Some((_, group)) => group.push(cell),
                None => groups.push((description, vec![cell])),
            }
        }
        for (description, group) in groups {
            let scope = self.matrix.describe(group.iter().copied());
            let separator = if scope.is_empty() { "" } else { ": " };
            let _ = write!(out, "\n  {}{separator}{description}", clean(&scope));
            if matches!(
                group[0].status_detail,
                StatusDetail::Missing | StatusDetail::Suspect(_)
            ) {
                self.write_advice(out, group[group.len() - 1]);
            }
        }
    }

    /// No claim counts for a row with a slip, so its error takes the place of the usual advice.
    fn write_advice(&self, out: &mut String, cell: &Cell) {
        let row = self.matrix.requirement(cell);
        let slip = self.slips.get(&row.span).or(self.slips.get(&row.id_span()));
        let advice = match slip.filter(|_| row.has_slip) {
            Some(slip) => {
                let _ = writeln!(
                    out,
                    "    no test counts until this is mended: {}",
                    clean(&slip.message)
                );
                slip.help.clone()
            }
            None => self.matrix.how_to_cover(cell),
        };
        let _ = writeln!(out, "    {}", clean(&advice));
    }

    /// The cell's status, and a line for each claim on it.
    fn describe(&self, cell: &Cell) -> String {
        let status = self.paint.tone(cell.status().into(), cell.status().name());
        let mut out = format!("{status}{}\n", clean(&explanation(cell)));
        for claim in self.matrix.claims_on(cell) {
            let Source { kind, detail, span } = Source::of_claim(self.matrix, cell, claim);
            // The cell's own reason stands beside its status already.
            let summary = if cell.reason() == Some(&detail) {
                kind.to_owned()
            } else {
                format!("{kind} {detail}")
            };
            let place = self.paint.tone(Tone::Quiet, &self.locator.cite(span));
            let _ = writeln!(out, "    {}  {place}", clean(summary.trim_end()));
        }
        if let Some(acceptance) = self.matrix.acceptance(cell) {
            let _ = writeln!(
                out,
                "    wording accepted {}",
                clean(&acceptance.describe())
            );
        }
        for (title, direction) in [("parents:", Direction::Up), ("children:", Direction::Down)] {
            let tree = chain::tree(self.matrix, cell, direction, self.paint);
            if !tree.is_empty() {
                let _ = write!(out, "    {}\n{tree}", self.paint.tone(Tone::Quiet, title));
            }
        }
        out
    }
}

#[derive(Serialize)]
struct Document<'a> {
    digest: String,
    cells: Vec<CellWithSources<'a>>,
}

#[derive(Serialize)]
struct CellWithSources<'a> {
    #[serde(flatten)]
    cell: CellView<'a>,
    sources: Vec<SourceView<'a>>,
}

#[derive(Serialize)]
pub struct SourceView<'a> {
    kind: &'static str,
    detail: String,
    path: &'a str,
    line: Option<usize>,
}

pub fn json(workspace: &Workspace, cells: &[&Cell], locator: &Locator) -> String {
    let matrix = &workspace.matrix;
    let views = cells.iter().map(|cell| CellWithSources {
        cell: CellView::new(matrix, cell),
        sources: source_views(matrix, cell, locator),
    });
    json::document(Document {
        digest: workspace.digest().hex(),
        cells: views.collect(),
    })
}

fn source_views<'a>(matrix: &'a Matrix, cell: &'a Cell, locator: &Locator) -> Vec<SourceView<'a>> {
    let mut sources = vec![Source {
        kind: "row",
        detail: String::new(),
        span: &matrix.requirement(cell).span,
    }];
    for claim in matrix.claims_on(cell) {
        sources.push(Source::of_claim(matrix, cell, claim));
    }
    sources.into_iter().map(|it| it.view(locator)).collect()
}
