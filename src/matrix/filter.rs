//! A selection, checked against what the project knows and made ready to test cells.

use std::collections::{BTreeMap, BTreeSet};

use super::ids::Ids;
use super::labels::{self, is_same_word, values_of};
use super::{Matrix, TestPatterns};
use crate::diagnostic::{Code, Diagnostic, Failure, Result, Span, Spanned, did_you_mean};
use crate::model::{Axis, AxisSet, Cell, Level, List, Selection, Status};

#[derive(Default)]
pub struct Filter {
    /// Whether each row is selected. `None` if the selection names no id, level, area or text.
    rows: Option<Vec<bool>>,
    /// Whether each node is selected. `None` if the selection has no `under`.
    nodes: Option<Vec<bool>>,
    revs: AxisSet,
    roles: AxisSet,
    statuses: Vec<Status>,
    tests: TestPatterns,
    /// The values wanted for each key. With none, any value of the key fits.
    labels: BTreeMap<String, Vec<String>>,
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
        Self::strict(selection, matrix, |unknown| unknown.error)
    }

    /// Like `new`, for a selection that is written in the config. Each error points at its value.
    pub fn from_config(selection: &Selection, matrix: &Matrix, config: &Span) -> Result<Self> {
        Self::strict(selection, matrix, |unknown| {
            unknown.error.at(&config.of(unknown.item))
        })
    }

    fn strict(
        selection: &Selection,
        matrix: &Matrix,
        error_of: impl Fn(UnknownValue) -> Failure,
    ) -> Result<Self> {
        let (filter, unknown) = Self::lenient(selection, matrix);
        if unknown.is_empty() {
            return Ok(filter);
        }
        let errors = unknown.into_iter().flat_map(|value| error_of(value).0);
        Err(Failure(errors.collect()))
    }

    /// Never fails. A value that the matrix does not know selects nothing, and is returned.
    pub fn lenient<'a>(selection: &'a Selection, matrix: &Matrix) -> (Self, Vec<UnknownValue<'a>>) {
        let mut reader = SelectionReader {
            matrix,
            unknown: Vec::new(),
        };
        let filter = Self {
            revs: reader.axis_set(&matrix.axes.revs, &selection.rev),
            roles: reader.axis_set(&matrix.axes.roles, &selection.role),
            statuses: reader.statuses(&selection.status),
            rows: reader.rows(selection),
            tests: reader.tests(&selection.test),
            nodes: reader.subtrees(&selection.under),
            labels: reader.labels(&selection.label),
        };
        (filter, reader.unknown)
    }

    pub fn admits(&self, matrix: &Matrix, cell: &Cell) -> bool {
        self.rows.as_ref().is_none_or(|rows| rows[cell.row])
            && (self.nodes.as_ref()).is_none_or(|nodes| nodes[matrix.node_of(cell)])
            && self.revs.contains(cell.rev)
            && self.roles.contains(cell.role)
            && (self.tests.is_empty() || cell.tests_to_run().any(|test| self.tests.admit(test)))
            && self.statuses.contains(&cell.status())
            && self
                .labels
                .iter()
                .all(|(key, wanted)| has_label(matrix, cell, key, wanted))
    }
}

fn has_label(matrix: &Matrix, cell: &Cell, key: &str, wanted: &[String]) -> bool {
    let labels = matrix.labels(cell);
    let mut values = values_of(&labels, key);
    values.any(|value| wanted.is_empty() || wanted.iter().any(|it| is_same_word(it, value)))
}

impl Matrix {
    pub fn select(&self, selection: &Selection) -> Result<Vec<&Cell>> {
        let filter = Filter::new(selection, self)?;
        Ok(self
            .cells
            .iter()
            .filter(|cell| filter.admits(self, cell))
            .collect())
    }
}

/// Looks up the values of a selection in a matrix, and collects those that are not there.
struct SelectionReader<'a, 'm> {
    matrix: &'m Matrix,
    unknown: Vec<UnknownValue<'a>>,
}

impl<'a> SelectionReader<'a, '_> {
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

    fn rows(&mut self, selection: &'a Selection) -> Option<Vec<bool>> {
        let Selection {
            id,
            level,
            area,
            text,
            ..
        } = selection;
        if [id, level, area, text].iter().all(|list| list.is_empty()) {
            return None;
        }
        let mut rows = self.rows_by_id(&selection.id);
        if !selection.level.is_empty() {
            self.keep_levels(&selection.level, &mut rows);
        }
        if !selection.area.is_empty() {
            self.keep_areas(&selection.area, &mut rows);
        }
        if !text.is_empty() {
            self.keep_texts(text, &mut rows);
        }
        Some(rows)
    }

    fn keep_texts(&self, items: &List, rows: &mut [bool]) {
        let items: Vec<String> = items.strs().map(str::to_lowercase).collect();
        for (is_selected, row) in rows.iter_mut().zip(&self.matrix.requirements) {
            let text = Vec::from_iter(row.text_and_title())
                .join(" ")
                .to_lowercase();
            *is_selected &= items
                .iter()
                .any(|item| item.split_whitespace().all(|word| text.contains(word)));
        }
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
        (!patterns.is_empty()).then(|| self.matrix.subtrees(&self.rows_by_id(patterns)))
    }

    fn rows_by_id(&mut self, patterns: &'a List) -> Vec<bool> {
        let requirements = &self.matrix.requirements;
        if patterns.is_empty() {
            return vec![true; requirements.len()];
        }
        let ids = Ids::new(requirements);
        let matched = self.whole_or_parts(patterns, |pattern| {
            ids.matching(pattern, None)
                .map_err(|error| ids.explain(pattern, error).0.into())
        });
        let mut rows = vec![false; requirements.len()];
        for rows_of_id in matched.into_iter().flatten() {
            rows[rows_of_id].fill(true);
        }
        rows
    }

    fn keep_levels(&mut self, items: &'a List, rows: &mut [bool]) {
        let levels: Vec<Level> = items
            .iter()
            .flat_map(|item| self.parts(item, parse_level))
            .collect();
        for (is_selected, row) in rows.iter_mut().zip(&self.matrix.requirements) {
            *is_selected &= levels.contains(&row.level) || levels.contains(&row.level.strength());
        }
    }

    fn keep_areas(&mut self, items: &'a List, rows: &mut [bool]) {
        let requirements = &self.matrix.requirements;
        let known: BTreeSet<&str> = requirements.iter().map(|row| &*row.area).collect();
        let areas = self.whole_or_parts(items, |name| check_area(name, &known));
        for (is_selected, row) in rows.iter_mut().zip(requirements) {
            *is_selected &= areas.iter().any(|area| is_same_word(area, &row.area));
        }
    }

    fn labels(&mut self, items: &'a List) -> BTreeMap<String, Vec<String>> {
        let mut wanted = BTreeMap::<String, Vec<String>>::new();
        if items.is_empty() {
            return wanted;
        }
        let known = self.matrix.known_labels();
        for item in items.iter() {
            let (part, value) = match item.split_once('=') {
                Some((key, value)) => (key.trim(), Some(value.trim())),
                None => (item.as_str(), None),
            };
            let mut of_key = known
                .iter()
                .filter(|(key, _)| is_same_word(key, part))
                .peekable();
            let Some(&(&key, _)) = of_key.peek() else {
                let error = unknown("label", part, known.keys().copied());
                self.unknown.push(UnknownValue { item, part, error });
                // No cell has this key, so wanting it selects nothing.
                wanted.entry(part.to_owned()).or_default();
                continue;
            };
            let cells = of_key.flat_map(|(_, values)| values);
            let values: BTreeSet<&str> = cells.flat_map(|cell| labels::items(cell)).collect();
            let mut asked = value.map(labels::items).unwrap_or_default();
            // An empty value is an unknown one, and not the key alone.
            asked.extend(value.filter(|_| asked.is_empty()));
            for &part in &asked {
                if !values.iter().any(|value| is_same_word(value, part)) {
                    let error = unknown(&format!("value of `{key}`:"), part, values.clone());
                    self.unknown.push(UnknownValue { item, part, error });
                }
            }
            let of_key = wanted.entry(key.to_owned()).or_default();
            of_key.extend(asked.into_iter().map(str::to_owned));
        }
        wanted
    }
}

fn check_area<'a>(name: &'a str, known: &BTreeSet<&str>) -> Result<&'a str> {
    if known.iter().any(|area| is_same_word(area, name)) {
        return Ok(name);
    }
    let named_areas = known.iter().copied().filter(|area| !area.is_empty());
    Err(unknown("area", name, named_areas))
}

/// Reads a keyword such as `must`, `should-not` or `REQUIRED`, or `other`.
fn parse_level(name: &str) -> Result<Level> {
    let words = name.replace(['-', '_'], " ").to_ascii_uppercase();
    let without_not = words.replace("NOT", "");
    let is_keyword = Level::keywords(&words).any(|(range, _)| without_not.trim() == &words[range]);
    if is_keyword || words == "OTHER" {
        Ok(Level::of_cell(&words))
    } else {
        Err(unknown("level", name, Level::ALL.map(Level::name)))
    }
}

/// `n/a` may be written `na`.
fn parse_status(name: &str) -> Result<Status> {
    let normalize = |name: &str| name.replace('/', "").to_ascii_lowercase();
    Status::ALL
        .into_iter()
        .find(|status| normalize(status.name()) == normalize(name))
        .ok_or_else(|| unknown("status", name, Status::ALL.map(Status::name)))
}

fn unknown<'a>(what: &str, value: &str, known: impl IntoIterator<Item = &'a str>) -> Failure {
    let message = format!("unknown {what} `{value}`");
    Diagnostic::error(Code::UnknownSelector, message, did_you_mean(value, known)).into()
}
