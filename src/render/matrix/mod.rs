//! The committed matrix: the values that its template is given.

mod breakdown;
mod row;

use std::collections::BTreeMap;
use std::sync::Arc;

use minijinja::value::Serde;
use minijinja::{Value, context};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::summary;
use super::template::{self, Templates};
use crate::config::{Layout, Output};
use crate::diagnostic::Result;
use crate::files::markdown::anchor;
use crate::model::{AxisSet, Cell, Exemption, StatusDetail, Totals, natural_order};
use crate::workspace::Workspace;
use row::Row;

/// One file of the matrix.
pub struct Page {
    pub workspace: Arc<Workspace>,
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
    fn cells(&self) -> impl Iterator<Item = &Cell> {
        self.workspace
            .matrix
            .cells
            .iter()
            .filter(|cell| self.revs.contains(cell.rev) && self.roles.contains(cell.role))
    }

    pub fn render(self: &Arc<Self>) -> Result<Rendered> {
        let templates = Templates::new(&self.workspace);
        let is_whole = self.path == *self.output.path;
        let digest = || {
            if is_whole {
                self.workspace.digest().clone()
            } else {
                self.workspace.digest_of(self.cells())
            }
        };
        let (mut digest, values) = rayon::join(digest, || self.values());
        let render = |digest: String| {
            let name = self.output.template.as_deref().unwrap_or(template::MATRIX);
            let context = context! { digest => digest.clone(), ..values.clone() };
            Ok(Rendered {
                text: templates.render(name, context)?,
                digest,
            })
        };
        if self.output.template.is_some() {
            // Only rendering shows which files a template extends and includes.
            render(digest.hex())?;
            digest.add(templates.users_own().values().map(String::as_str));
        }
        render(digest.hex())
    }

    fn values(self: &Arc<Self>) -> Value {
        let (matrix, config) = (&self.workspace.matrix, &self.workspace.project.config);
        let has_text = matrix
            .requirements
            .iter()
            .any(|requirement| !requirement.text.is_empty());
        let column = |role: usize| match (config.subject.as_deref(), matrix.axes.roles.name(role)) {
            (Some(subject), Some(role)) => format!("{subject} as {role}"),
            (subject, role) => role.or(subject).unwrap_or("Status").to_owned(),
        };
        let unexplained = self.cells().filter(|cell| {
            cell.status_detail == StatusDetail::NotApplicable(Exemption::Unexplained)
        });
        context! {
            title => config.title(),
            subject => config.subject.clone(),
            mergeable => self.output.layout == Layout::Mergeable,
            has_revisions => matrix.axes.revs.is_named(),
            has_roles => matrix.axes.roles.is_named(),
            has_text,
            columns => self.roles.iter().map(column).collect::<Vec<_>>(),
            totals => Serde(self.cells().collect::<Totals>()),
            unexplained => unexplained.count(),
            summary => Serde(summary::by_level(matrix, self.cells())),
            revisions => self.revisions(has_text),
            breakdowns => config.breakdown.iter().map(|breakdown| breakdown::values(matrix, breakdown, self.cells())).collect::<Vec<_>>(),
        }
    }

    fn revisions(self: &Arc<Self>, has_text: bool) -> Vec<Value> {
        let matrix = &self.workspace.matrix;
        let mut revisions: BTreeMap<usize, (Totals, FxHashMap<&str, Vec<Value>>)> = self
            .revs
            .iter()
            .map(|rev| (rev, Default::default()))
            .collect();
        let role_count = matrix.axes.roles.len();
        let shown = matrix
            .cells
            .par_chunks(role_count)
            .enumerate()
            .filter(|(_, cells)| self.revs.contains(cells[0].rev));
        let row =
            |index: usize| Value::from_object(Row::new(self.clone(), index * role_count, has_text));
        for (cells, row) in shown
            .map(|(index, cells)| (cells, row(index)))
            .collect::<Vec<_>>()
        {
            let (totals, areas) = revisions.entry(cells[0].rev).or_default();
            self.roles.iter().for_each(|role| totals.add(&cells[role]));
            areas
                .entry(&matrix.requirement(&cells[0]).area)
                .or_default()
                .push(row);
        }
        let revision = |(rev, (totals, areas)): (usize, (Totals, FxHashMap<&str, Vec<Value>>))| {
            let mut areas: Vec<(&str, Vec<Value>)> = areas.into_iter().collect();
            areas.sort_by(|a, b| natural_order(a.0, b.0));
            let name = matrix.axes.revs.name(rev);
            context! {
                name,
                anchor => name.map(anchor),
                totals => Serde(totals),
                areas => areas.into_iter().map(|(name, rows)| context! { name, rows }).collect::<Vec<_>>(),
            }
        };
        revisions.into_iter().map(revision).collect()
    }
}
