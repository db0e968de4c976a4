//! The committed matrix: the variables that its template is given.

mod breakdown;
mod row;

use std::collections::BTreeMap;
use std::sync::Arc;

use minijinja::value::Serde;
use minijinja::{Value, context};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::cells::is_unexplained;
use super::links::LinkBase;
use super::summary;
use super::template::{self, Templates};
use crate::config::{Layout, Output};
use crate::diagnostic::Result;
use crate::files::markdown::anchor;
use crate::matrix::Digest;
use crate::model::{AxisSet, Cell, Totals, natural_order};
use crate::workspace::Workspace;
use row::{Row, Rows};

const ROWS_OF_A_TASK: usize = 256;
const USUAL_LINE_BYTES: usize = 300;

/// One file of the matrix. An output whose path has `{rev}` or `{role}` makes several.
pub struct Page {
    pub output: Output,
    /// The output's path, with its placeholders filled.
    pub path: String,
    pub revs: AxisSet,
    pub roles: AxisSet,
}

pub struct Rendered {
    pub text: String,
    pub digest: String,
}

impl Page {
    /// `root_from_top` is the path of the project root in its repository. `templates` must be
    /// unused, because the digest takes in every template that they have loaded.
    pub fn render(
        self,
        workspace: &Arc<Workspace>,
        root_from_top: &str,
        templates: &Templates,
    ) -> Result<Rendered> {
        let requirements = &workspace.matrix.requirements;
        let view = Arc::new(PageView {
            workspace: workspace.clone(),
            links: LinkBase::of_page(&self.path, root_from_top),
            has_text: requirements.iter().any(|row| !row.text.is_empty()),
            page: self,
        });
        let (mut digest, variables) = rayon::join(|| view.digest(), || view.variables());
        let user_template = view.page.output.template.as_ref().map(|name| name.as_str());
        let name = user_template.unwrap_or(template::MATRIX);
        let context = |digest: &Digest| context! { digest => digest.hex(), ..variables.clone() };
        if user_template.is_some() {
            // The digest covers the user's templates, and only a trial rendering shows which files
            // those extend and include.
            templates.render(name, context(&digest))?;
            digest.add(
                templates
                    .loaded_user_templates()
                    .values()
                    .map(String::as_str),
            );
        }
        Ok(Rendered {
            text: templates.render(name, context(&digest))?,
            digest: digest.hex(),
        })
    }
}

/// A page with all that its rows need. They share it through an `Arc`, because minijinja's values
/// cannot borrow.
struct PageView {
    workspace: Arc<Workspace>,
    page: Page,
    links: LinkBase,
    /// Whether there is a column for the requirements' text.
    has_text: bool,
}

/// What a page shows of one revision.
#[derive(Default)]
struct Revision<'a> {
    totals: Totals,
    /// Each row is given by the index of its first cell.
    rows_by_area: FxHashMap<&'a str, Vec<usize>>,
}

impl PageView {
    fn cells(&self) -> impl Iterator<Item = &Cell> {
        let Page { revs, roles, .. } = self.page;
        let all = self.workspace.matrix.cells.iter();
        all.filter(move |cell| revs.contains(cell.rev) && roles.contains(cell.role))
    }

    fn is_mergeable(&self) -> bool {
        self.page.output.layout == Layout::Mergeable
    }

    fn digest(&self) -> Digest {
        let is_only_page = self.page.path == *self.page.output.path;
        let mut digest = match is_only_page {
            true => self.workspace.digest().clone(),
            false => self.workspace.digest_of(self.cells()),
        };
        if !self.page.output.labels.is_empty() {
            digest.add(self.page.output.labels.strs());
        }
        digest
    }

    /// All the variables but `digest`.
    fn variables(self: &Arc<Self>) -> Value {
        let (matrix, config) = (&self.workspace.matrix, &self.workspace.project.config);
        let roles = self.page.roles.iter();
        let columns: Vec<String> = roles.map(|role| self.column_title(role)).collect();
        let breakdowns: Vec<Value> = config
            .breakdown
            .iter()
            .map(|breakdown| breakdown::context(matrix, breakdown, self.cells()))
            .collect();
        context! {
            title => config.title(),
            subject => config.subject.clone(),
            mergeable => self.is_mergeable(),
            has_revisions => matrix.axes.revs.is_named(),
            has_roles => matrix.axes.roles.is_named(),
            has_text => self.has_text,
            label_columns => self.page.output.labels.strings(),
            columns,
            totals => Serde(self.cells().collect::<Totals>()),
            unexplained => self.cells().filter(|cell| is_unexplained(cell)).count(),
            summary => Serde(summary::by_level(matrix, self.cells())),
            layers => Serde(summary::by_layer(matrix, self.cells())),
            orphans => Serde(matrix.orphans(self.cells())),
            revisions => self.revisions(),
            breakdowns,
        }
    }

    fn column_title(&self, role: usize) -> String {
        let subject = self.workspace.project.config.subject.as_deref();
        match (subject, self.workspace.matrix.axes.roles.name(role)) {
            (Some(subject), Some(role)) => format!("{subject} as {role}"),
            (Some(name), None) | (None, Some(name)) => name.to_owned(),
            (None, None) => "Status".to_owned(),
        }
    }

    fn revisions(self: &Arc<Self>) -> Vec<Value> {
        let matrix = &self.workspace.matrix;
        let revs = self.page.revs.iter();
        let mut revisions: BTreeMap<usize, Revision> =
            revs.map(|rev| (rev, Revision::default())).collect();
        // The matrix keeps the cells of one requirement in one revision together, one for each role.
        let role_count = matrix.axes.roles.len();
        for (index, cells) in matrix.cells.chunks(role_count).enumerate() {
            let Some(revision) = revisions.get_mut(&cells[0].rev) else {
                continue;
            };
            for role in self.page.roles.iter() {
                revision.totals.add(&cells[role]);
            }
            let area = &matrix.requirement(&cells[0]).area;
            let rows = revision.rows_by_area.entry(area).or_default();
            rows.push(index * role_count);
        }
        let value = |(rev, revision)| self.revision(matrix.axes.revs.name(rev), revision);
        revisions.into_iter().map(value).collect()
    }

    fn revision(self: &Arc<Self>, name: Option<&str>, revision: Revision) -> Value {
        let mut areas = Vec::from_iter(revision.rows_by_area);
        areas.sort_by(|(a, _), (b, _)| natural_order(a, b));
        let area = |(name, first_cells): (&str, Vec<usize>)| {
            let lines = Value::from_safe_string(self.lines(&first_cells));
            let rows = Value::from_object(Rows::new(self.clone(), first_cells));
            context! { name, lines, rows }
        };
        let areas: Vec<Value> = areas.into_par_iter().map(area).collect();
        context! { name, anchor => name.map(anchor), totals => Serde(revision.totals), areas }
    }

    /// The rows of one table. Writing them is most of the work of a page, so it is parallel.
    fn lines(&self, first_cells: &[usize]) -> String {
        let write = |first_cells: &[usize]| {
            let mut lines = String::with_capacity(first_cells.len() * USUAL_LINE_BYTES);
            for &first_cell in first_cells {
                Row::new(self, first_cell).write_line(&mut lines);
                lines.push('\n');
            }
            lines
        };
        let mut lines: String = first_cells.par_chunks(ROWS_OF_A_TASK).map(write).collect();
        lines.pop();
        lines
    }
}
