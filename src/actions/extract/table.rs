//! The catalogue's Markdown tables as they stand in their files, cell by cell.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::ops::Range;
use std::sync::Arc;

use crate::catalogue::Context;
use crate::catalogue::columns::{self, Column, Field};
use crate::config::Project;
use crate::diagnostic::Result;
use crate::files::markdown::{self, is_markdown};
use crate::files::markup::Block;
use crate::files::{Source, generated};
use crate::interop;
use crate::model::Requirement;

/// The files that have been opened, by path.
#[derive(Default)]
pub struct Tables(BTreeMap<String, TableFile>);

pub struct TableFile {
    pub source: Source,
    /// By the offset at which each starts.
    rows: BTreeMap<usize, TableRow>,
}

#[derive(Clone)]
pub struct TableRow {
    pub columns: Arc<[Column]>,
    cells: Vec<Range<usize>>,
    /// Where its line ends, before any spaces.
    pub end: usize,
}

impl Tables {
    /// Opens the files that hold `requirements`.
    pub fn read(project: &Project, requirements: &[Requirement]) -> Result<Self> {
        let mut tables = Self::default();
        for requirement in requirements {
            tables.open(project, &requirement.span.path)?;
        }
        Ok(tables)
    }

    /// A file that does not exist yet is empty.
    pub fn open(&mut self, project: &Project, path: &str) -> Result<&TableFile> {
        Ok(match self.0.entry(path.to_owned()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(TableFile::read(project, path)?),
        })
    }

    /// The row of a requirement, with the text of its file. `None` if it is not in a Markdown table.
    pub fn row_of(&self, requirement: &Requirement) -> Option<(&TableRow, &str)> {
        let file = self.0.get(&*requirement.span.path)?;
        Some((
            file.rows.get(&requirement.span.range().start)?,
            &file.source.text,
        ))
    }
}

impl TableFile {
    fn read(project: &Project, path: &str) -> Result<Self> {
        let source = if project.tree.exists(path) {
            project.tree.read(path)?
        } else {
            Source::new(path, "")
        };
        let mut rows = if is_markdown(path) {
            table_rows(&source.text, &interop::catalogue_reader(project).context())
        } else {
            BTreeMap::new()
        };
        if let Some(matrix) = generated::region(&source).ok().flatten() {
            rows.retain(|start, _| !matrix.contains(start));
        }
        Ok(Self { source, rows })
    }

    pub fn last_row(&self) -> Option<&TableRow> {
        self.rows.values().next_back()
    }
}

/// The rows of the tables that hold requirements.
fn table_rows(text: &str, context: &Context) -> BTreeMap<usize, TableRow> {
    let mut rows = BTreeMap::new();
    let mut columns: Option<Arc<[Column]>> = None;
    markdown::read(text, |block| match block {
        Block::TableHead(cells) => {
            let headers: Vec<&str> = cells.iter().map(|cell| cell.text.as_str()).collect();
            columns = columns::classify(&headers, context)
                .ok()
                .flatten()
                .map(Arc::from);
        }
        Block::TableRow(cells, range) => {
            let Some(columns) = columns.clone() else {
                return;
            };
            let cells = cells.iter().map(|cell| cell.range.clone()).collect();
            let end = range.start + text[range.clone()].trim_end().len();
            rows.insert(
                range.start,
                TableRow {
                    columns,
                    cells,
                    end,
                },
            );
        }
        _ => {}
    });
    rows
}

impl TableRow {
    /// The bytes of a field's cell. `None` if the table has no such column, or the row stops short.
    pub fn cell(&self, field: Field) -> Option<Range<usize>> {
        let position = self
            .columns
            .iter()
            .position(|column| *column == Column::Field(field))?;
        self.cells
            .get(position)
            .filter(|cell| cell.start < self.end)
            .cloned()
    }
}
