//! The rows and cells of a matrix by the values that a selection may name. Each part is made on
//! first use, so that a thousand overrides do not each search the whole matrix.

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::labels::{is_same_word, items, lower_case, values_of};
use super::{Ids, Matrix};
use crate::diagnostic::{Code, Diagnostic, Failure, Result, Speller};

pub struct Selectable<'m> {
    pub matrix: &'m Matrix,
    /// The ids and globs that will be asked for, as far as they are known.
    patterns: Vec<&'m str>,
    ids: OnceCell<Ids<'m>>,
    /// By the area in lower case.
    rows_by_area: OnceCell<FxHashMap<String, Vec<usize>>>,
    known_labels: OnceCell<BTreeMap<&'m str, BTreeSet<&'m str>>>,
    /// By the key in lower case.
    labels: RefCell<FxHashMap<String, Rc<LabelKey<'m>>>>,
    speller: Speller,
}

/// The cells that have the labels of one key.
pub struct LabelKey<'m> {
    pub name: &'m str,
    values: BTreeSet<&'m str>,
    /// By each of the `values` in lower case.
    cells_by_value: FxHashMap<String, Vec<usize>>,
}

impl LabelKey<'_> {
    /// In no order.
    pub fn cells(&self) -> impl Iterator<Item = usize> {
        self.cells_by_value.values().flatten().copied()
    }
}

impl<'m> Selectable<'m> {
    pub fn new(matrix: &'m Matrix, patterns: Vec<&'m str>) -> Self {
        Self {
            matrix,
            patterns,
            ids: OnceCell::new(),
            rows_by_area: OnceCell::new(),
            known_labels: OnceCell::new(),
            labels: RefCell::default(),
            speller: Speller::default(),
        }
    }

    /// The rows that an id or a glob names.
    pub fn rows_of_id(&self, pattern: &str) -> Result<Vec<usize>> {
        let patterns = self.patterns.iter().copied();
        let ids =
            (self.ids).get_or_init(|| Ids::new(&self.matrix.requirements).expecting(patterns));
        match ids.matching(pattern, None) {
            Ok(matched) => Ok(matched.into_iter().flatten().collect()),
            Err(error) => ids.explain(pattern, error).0.fail(),
        }
    }

    pub fn rows_of_area(&self, name: &str) -> Result<Vec<usize>> {
        let requirements = &self.matrix.requirements;
        let by_area = self.rows_by_area.get_or_init(|| {
            let mut by_area = FxHashMap::<_, Vec<_>>::default();
            for (row, requirement) in requirements.iter().enumerate() {
                let area = lower_case(&requirement.area).collect();
                by_area.entry(area).or_default().push(row);
            }
            by_area
        });
        let rows = by_area.get(&String::from_iter(lower_case(name))).cloned();
        rows.ok_or_else(|| {
            let areas = requirements.iter().map(|row| &*row.area);
            self.unknown("area", name, areas.filter(|area| !area.is_empty()))
        })
    }

    pub fn label_key(&self, name: &str) -> Result<Rc<LabelKey<'m>>> {
        let in_lower_case = String::from_iter(lower_case(name));
        if let Some(key) = self.labels.borrow().get(&in_lower_case) {
            return Ok(key.clone());
        }
        let known = self.known_labels.get_or_init(|| self.matrix.known_labels());
        let alike = known.iter().filter(|(key, _)| is_same_word(key, name));
        let Some((&name, _)) = alike.clone().next() else {
            return Err(self.unknown("label", name, known.keys().copied()));
        };
        let values = alike.flat_map(|(_, values)| values);
        let key = Rc::new(self.index_label(name, values.flat_map(|it| items(it)).collect()));
        self.labels.borrow_mut().insert(in_lower_case, key.clone());
        Ok(key)
    }

    fn index_label(&self, name: &'m str, values: BTreeSet<&'m str>) -> LabelKey<'m> {
        let empty = |value: &&str| (lower_case(value).collect(), Vec::new());
        let mut cells_by_value: FxHashMap<String, _> = values.iter().map(empty).collect();
        for (index, cell) in self.matrix.cells.iter().enumerate() {
            for value in values_of(&self.matrix.labels(cell), name) {
                let cells = cells_by_value.entry(lower_case(value).collect());
                cells.or_default().push(index);
            }
        }
        LabelKey {
            name,
            values,
            cells_by_value,
        }
    }

    pub fn cells_of_label(&self, key: &LabelKey, value: &str) -> Result<Vec<usize>> {
        let cells = key
            .cells_by_value
            .get(&String::from_iter(lower_case(value)));
        cells.cloned().ok_or_else(|| {
            let what = format!("value of `{}`:", key.name);
            self.unknown(&what, value, key.values.iter().copied())
        })
    }

    fn unknown<'a>(
        &self,
        what: &str,
        value: &str,
        known: impl Iterator<Item = &'a str>,
    ) -> Failure {
        let known = std::iter::once_with(|| BTreeSet::from_iter(known)).flatten();
        unknown(what, value, self.speller.did_you_mean(value, known))
    }
}

pub fn unknown(what: &str, value: &str, help: String) -> Failure {
    let message = format!("unknown {what} `{value}`");
    Diagnostic::error(Code::UnknownSelector, message, help).into()
}
