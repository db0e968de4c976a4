//! A selection, checked against what the project knows and made ready to test cells.

use std::collections::BTreeMap;

use super::labels;
use super::selectable::{Selectable, unknown};
use super::{Matrix, TestPatterns};
use crate::diagnostic::{Code, Diagnostic, Failure, Result, Span, Spanned, did_you_mean};
use crate::model::{Axis, AxisSet, Cell, Level, List, Requirement, Selection, Status};

#[derive(Default)]
pub struct Filter {
    /// `None` if the selection names no id, level, area or text.
    rows: Option<Indices>,
    /// `None` if the selection has no label.
    cells: Option<Indices>,
    /// Whether each node is selected. `None` if the selection has no `under`.
    nodes: Option<Vec<bool>>,
    revs: AxisSet,
    roles: AxisSet,
    statuses: Vec<Status>,
    tests: TestPatterns,
}

/// Some rows or cells, in order and each once.
struct Indices(Vec<usize>);

impl FromIterator<usize> for Indices {
    fn from_iter<I: IntoIterator<Item = usize>>(indices: I) -> Self {
        let mut indices = Vec::from_iter(indices);
        indices.sort_unstable();
        indices.dedup();
        Self(indices)
    }
}

impl Indices {
    fn contains(&self, index: usize) -> bool {
        self.0.binary_search(&index).is_ok()
    }

    fn intersection(mut self, other: Self) -> Self {
        self.0.retain(|&index| other.contains(index));
        self
    }
}

/// A value in a selection that a matrix does not know.
pub struct UnknownValue<'a> {
    /// The item of the selection that it is written in.
    item: &'a Spanned<String>,
    /// All of the item, or one of its parts if it is a list such as `a,b` or a label's `key=value`.
    part: &'a str,
    /// It has no span.
    pub error: Failure,
}

impl UnknownValue<'_> {
    pub fn is_same_value(&self, other: &Self) -> bool {
        self.item == other.item && self.part == other.part
    }
}

impl Filter {
    /// Fails on every value that the matrix does not know.
    pub fn new(selection: &Selection, matrix: &Matrix) -> Result<Self> {
        let selectable = Selectable::new(matrix, Vec::new());
        Self::strict(selection, &selectable, |unknown| unknown.error)
    }

    /// Like `new`, for a selection that is written in the config. Each error points at its value.
    pub fn from_config(selection: &Selection, matrix: &Matrix, config: &Span) -> Result<Self> {
        Self::from_file(selection, &Selectable::new(matrix, Vec::new()), config)
    }

    /// Like `from_config`, for one of the many selections that a file of overrides may have.
    pub(super) fn from_file(
        selection: &Selection,
        selectable: &Selectable,
        file: &Span,
    ) -> Result<Self> {
        Self::strict(selection, selectable, |unknown| {
            unknown.error.at(&file.of(unknown.item))
        })
    }

    fn strict(
        selection: &Selection,
        selectable: &Selectable,
        error_of: impl Fn(UnknownValue) -> Failure,
    ) -> Result<Self> {
        let (filter, unknown) = Self::read(selection, selectable);
        if unknown.is_empty() {
            return Ok(filter);
        }
        let errors = unknown.into_iter().flat_map(|value| error_of(value).0);
        Err(Failure(errors.collect()))
    }

    /// Never fails. A value that the matrix does not know selects nothing, and is returned.
    pub fn lenient<'a>(selection: &'a Selection, matrix: &Matrix) -> (Self, Vec<UnknownValue<'a>>) {
        Self::read(selection, &Selectable::new(matrix, Vec::new()))
    }

    fn read<'a>(
        selection: &'a Selection,
        selectable: &Selectable,
    ) -> (Self, Vec<UnknownValue<'a>>) {
        let matrix = selectable.matrix;
        let mut reader = SelectionReader {
            matrix,
            selectable,
            unknown: Vec::new(),
        };
        let filter = Self {
            revs: reader.axis_set(&matrix.axes.revs, &selection.rev),
            roles: reader.axis_set(&matrix.axes.roles, &selection.role),
            statuses: reader.statuses(&selection.status),
            rows: reader.rows(selection),
            tests: reader.tests(&selection.test),
            nodes: reader.subtrees(&selection.under),
            cells: reader.labelled_cells(&selection.label),
        };
        (filter, reader.unknown)
    }

    pub fn admits(&self, matrix: &Matrix, cell: &Cell) -> bool {
        self.rows
            .as_ref()
            .is_none_or(|rows| rows.contains(cell.row))
            && (self.cells.as_ref()).is_none_or(|cells| cells.contains(matrix.index_of(cell)))
            && (self.nodes.as_ref()).is_none_or(|nodes| nodes[matrix.node_of(cell)])
            && self.revs.contains(cell.rev)
            && self.roles.contains(cell.role)
            && (self.tests.is_empty() || cell.tests_to_run().any(|test| self.tests.admit(test)))
            && self.statuses.contains(&cell.status())
    }

    /// The cells that it admits, in order.
    pub fn cells<'m>(&self, matrix: &'m Matrix) -> Vec<&'m Cell> {
        let admits = |cell: &&Cell| self.admits(matrix, cell);
        match (&self.rows, &self.cells) {
            (Some(rows), cells) if cells.as_ref().is_none_or(|it| it.0.len() > rows.0.len()) => {
                let of_row = |&row: &usize| matrix.cells_of_rows(row..row + 1);
                rows.0.iter().flat_map(of_row).filter(admits).collect()
            }
            (_, Some(cells)) => {
                let cells = cells.0.iter().map(|&index| &matrix.cells[index]);
                cells.filter(admits).collect()
            }
            _ => matrix.cells.iter().filter(admits).collect(),
        }
    }
}

impl Matrix {
    pub fn select(&self, selection: &Selection) -> Result<Vec<&Cell>> {
        Ok(Filter::new(selection, self)?.cells(self))
    }
}

/// Looks up the values of a selection in a matrix, and collects those that are not there.
struct SelectionReader<'a, 's, 'm> {
    matrix: &'m Matrix,
    selectable: &'s Selectable<'m>,
    unknown: Vec<UnknownValue<'a>>,
}

impl<'a> SelectionReader<'a, '_, '_> {
    /// The value that `part` of `item` was read as. If it gave an error, records it as unknown.
    fn known<T>(&mut self, item: &'a Spanned<String>, part: &'a str, read: Result<T>) -> Option<T> {
        read.map_err(|error| self.unknown.push(UnknownValue { item, part, error }))
            .ok()
    }

    /// Reads each of the parts that commas divide `item` into.
    fn parts<T>(
        &mut self,
        item: &'a Spanned<String>,
        read: impl Fn(&'a str) -> Result<T>,
    ) -> Vec<T> {
        let mut values = Vec::new();
        for part in item.split(',').map(str::trim) {
            values.extend(self.known(item, part, read(part)));
        }
        values
    }

    /// Ids and areas may hold commas, so an item is split only if it names nothing as a whole.
    fn whole_or_parts<T>(
        &mut self,
        items: &'a List,
        read: impl Fn(&'a str) -> Result<T>,
    ) -> Vec<T> {
        let mut values = Vec::new();
        for item in items.iter() {
            match read(item) {
                Err(_) if item.contains(',') => values.extend(self.parts(item, &read)),
                whole => values.extend(self.known(item, item, whole)),
            }
        }
        values
    }

    fn axis_set(&mut self, axis: &Axis, items: &'a List) -> AxisSet {
        if items.is_empty() {
            return axis.all();
        }
        let mut set = AxisSet::default();
        for item in items.iter() {
            set |= self.known(item, item, axis.parse(item)).unwrap_or_default();
        }
        set
    }

    fn statuses(&mut self, items: &'a List) -> Vec<Status> {
        if items.is_empty() {
            return Status::ALL.to_vec();
        }
        items
            .iter()
            .flat_map(|item| self.parts(item, parse_status))
            .collect()
    }

    fn rows(&mut self, selection: &'a Selection) -> Option<Indices> {
        let selectable = self.selectable;
        let of_ids = self.named_rows(&selection.id, |id| selectable.rows_of_id(id));
        let levels = selection.level.iter();
        let levels = Vec::from_iter(levels.flat_map(|item| self.parts(item, parse_level)));
        let of_areas = self.named_rows(&selection.area, |area| selectable.rows_of_area(area));
        let named = of_ids
            .into_iter()
            .chain(of_areas)
            .reduce(Indices::intersection);
        if selection.level.is_empty() && selection.text.is_empty() {
            return named;
        }
        let texts = Vec::from_iter(selection.text.strs().map(str::to_lowercase));
        let requirements = &self.matrix.requirements;
        let mut rows = named.unwrap_or_else(|| (0..requirements.len()).collect());
        rows.0.retain(|&row| {
            let requirement = &requirements[row];
            (selection.level.is_empty() || has_level(requirement, &levels))
                && (texts.is_empty() || has_text(requirement, &texts))
        });
        Some(rows)
    }

    /// `None` if there are no `items`.
    fn named_rows(
        &mut self,
        items: &'a List,
        rows_of: impl Fn(&'a str) -> Result<Vec<usize>>,
    ) -> Option<Indices> {
        let rows = self.whole_or_parts(items, rows_of).into_iter().flatten();
        (!items.is_empty()).then(|| rows.collect())
    }

    fn tests(&mut self, items: &'a List) -> TestPatterns {
        for item in items.iter() {
            let pattern = TestPatterns::new([item.as_str()]);
            let mut covering = self.matrix.cells.iter().flat_map(Cell::tests_to_run);
            if !covering.any(|test| pattern.admit(test)) {
                let message = format!("`{item}` names no test that covers anything");
                let help =
                    "`reqmatrix list --by test` shows those that do, and `--unlinked` the others";
                let error = Diagnostic::error(Code::UnknownSelector, message, help).into();
                self.unknown.push(UnknownValue {
                    item,
                    part: item,
                    error,
                });
            }
        }
        TestPatterns::new(items.strs())
    }

    fn subtrees(&mut self, patterns: &'a List) -> Option<Vec<bool>> {
        let selectable = self.selectable;
        let tops = self.named_rows(patterns, |id| selectable.rows_of_id(id))?;
        let is_top = (0..self.matrix.requirements.len()).map(|row| tops.contains(row));
        Some(self.matrix.subtrees(&Vec::from_iter(is_top)))
    }

    /// The cells that have, for each key, one of the values that are asked for, or else any.
    fn labelled_cells(&mut self, items: &'a List) -> Option<Indices> {
        let selectable = self.selectable;
        let (mut of_keys, mut of_values) = (BTreeMap::new(), BTreeMap::<_, Vec<_>>::new());
        for item in items.iter() {
            let (name, value) = match item.split_once('=') {
                Some((key, value)) => (key.trim(), Some(value.trim())),
                None => (item.as_str(), None),
            };
            let Some(key) = self.known(item, name, selectable.label_key(name)) else {
                // No cell has this key, so wanting it selects nothing.
                of_values.insert(name, Vec::new());
                continue;
            };
            let Some(value) = value else {
                of_keys.insert(key.name, Vec::from_iter(key.cells()));
                continue;
            };
            let mut asked = labels::items(value);
            // An empty value is an unknown one, and not the key alone.
            asked.extend(asked.is_empty().then_some(value));
            for part in asked {
                let cells = self.known(item, part, selectable.cells_of_label(&key, part));
                let of_key = of_values.entry(key.name).or_default();
                of_key.extend(cells.unwrap_or_default());
            }
        }
        of_keys.extend(of_values);
        let cells = of_keys.into_values().map(Indices::from_iter);
        cells.reduce(Indices::intersection)
    }
}

fn has_level(requirement: &Requirement, levels: &[Level]) -> bool {
    levels.contains(&requirement.level) || levels.contains(&requirement.level.strength())
}

/// Whether it has all the words of one of `texts`, which are in lower case.
fn has_text(requirement: &Requirement, texts: &[String]) -> bool {
    let own = Vec::from_iter(requirement.text_and_title()).join(" ");
    let own = own.to_lowercase();
    let has_all = |text: &String| text.split_whitespace().all(|word| own.contains(word));
    texts.iter().any(has_all)
}

/// Reads a keyword such as `must`, `should-not` or `REQUIRED`, or `other`.
fn parse_level(name: &str) -> Result<Level> {
    let words = name.replace(['-', '_'], " ").to_ascii_uppercase();
    let without_not = words.replace("NOT", "");
    let is_keyword = Level::keywords(&words).any(|(range, _)| without_not.trim() == &words[range]);
    if is_keyword || words == "OTHER" {
        Ok(Level::of_cell(&words))
    } else {
        Err(unknown(
            "level",
            name,
            did_you_mean(name, Level::ALL.map(Level::name)),
        ))
    }
}

/// `n/a` may be written `na`.
fn parse_status(name: &str) -> Result<Status> {
    let normalize = |name: &str| name.replace('/', "").to_ascii_lowercase();
    Status::ALL
        .into_iter()
        .find(|status| normalize(status.name()) == normalize(name))
        .ok_or_else(|| {
            unknown(
                "status",
                name,
                did_you_mean(name, Status::ALL.map(Status::name)),
            )
        })
}
