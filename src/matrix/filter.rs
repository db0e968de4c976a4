//! A selection, checked against what the project knows and made ready to test cells.

use std::collections::{BTreeMap, BTreeSet};

use super::{Ids, Matrix};
use crate::diagnostic::{Code, Diagnostic, Failure, OrReport, Result, Span, did_you_mean};
use crate::model::{Axis, AxisSet, Cell, ClaimKind, Level, List, Selection, Status};

#[derive(Default)]
pub struct Filter {
    /// By row, where the selection names ids, levels or areas.
    rows: Option<Vec<bool>>,
    revs: AxisSet,
    roles: AxisSet,
    statuses: Vec<Status>,
    /// With no values, any value of the key fits.
    labels: BTreeMap<String, Vec<String>>,
}

impl Filter {
    pub fn new(selection: &Selection, matrix: &Matrix) -> Result<Self> {
        match Self::lenient(selection, matrix) {
            (filter, errors) if errors.is_empty() => Ok(filter),
            (_, errors) => Err(Failure(errors)),
        }
    }

    /// Like `new`, for a selection that is written in the config.
    pub fn from_config(selection: &Selection, matrix: &Matrix, config: &Span) -> Result<Self> {
        Self::new(selection, matrix).map_err(|failure| failure.at(config))
    }

    /// A value that this matrix does not know selects nothing, and is returned as an error.
    pub fn lenient(selection: &Selection, matrix: &Matrix) -> (Self, Vec<Diagnostic>) {
        let mut errors = Vec::new();
        let mut on_axis = |axis: &Axis, values: &List| match values.is_empty() {
            true => axis.all(),
            false => values
                .strs()
                .filter_map(|value| axis.parse(value).or_report(&mut errors))
                .fold(AxisSet::default(), |a, b| a | b),
        };
        let (revs, roles) = (
            on_axis(&matrix.axes.revs, &selection.rev),
            on_axis(&matrix.axes.roles, &selection.role),
        );
        let statuses = match selection.status.is_empty() {
            true => Status::ALL.to_vec(),
            false => split(&selection.status)
                .filter_map(|name| status(name).or_report(&mut errors))
                .collect(),
        };
        let rows = rows(selection, matrix, &mut errors);
        let labels = labels(&selection.label, matrix, &mut errors);
        (
            Self {
                rows,
                revs,
                roles,
                statuses,
                labels,
            },
            errors,
        )
    }

    pub fn admits(&self, matrix: &Matrix, cell: &Cell) -> bool {
        let has_label = |(key, wanted): (&String, &Vec<String>)| {
            matrix.labels(cell).get(key).is_some_and(|label| {
                wanted.is_empty() || label.values().iter().any(|value| wanted.contains(value))
            })
        };
        self.rows.as_ref().is_none_or(|rows| rows[cell.row])
            && self.revs.contains(cell.rev)
            && self.roles.contains(cell.role)
            && self.statuses.contains(&cell.status())
            && self.labels.iter().all(has_label)
    }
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

fn split(values: &List) -> impl Iterator<Item = &str> {
    values
        .strs()
        .flat_map(|value| value.split(','))
        .map(str::trim)
}

/// Ids and areas may hold commas, so a value is split only if it names nothing whole.
fn whole_or_split<T>(
    values: &List,
    find: impl Fn(&str) -> Result<T>,
    errors: &mut Vec<Diagnostic>,
) -> Vec<T> {
    let each = |value: &str| match find(value) {
        Err(_) if value.contains(',') => value.split(',').map(|part| find(part.trim())).collect(),
        whole => vec![whole],
    };
    values
        .strs()
        .flat_map(each)
        .filter_map(|found| found.or_report(errors))
        .collect()
}

fn rows(selection: &Selection, matrix: &Matrix, errors: &mut Vec<Diagnostic>) -> Option<Vec<bool>> {
    let Selection {
        id, level, area, ..
    } = selection;
    if id.is_empty() && level.is_empty() && area.is_empty() {
        return None;
    }
    let requirements = &matrix.requirements;
    let mut rows = vec![id.is_empty(); requirements.len()];
    if !id.is_empty() {
        let ids = Ids::new(requirements);
        whole_or_split(id, |pattern| ids.matching(pattern, None), errors)
            .into_iter()
            .flatten()
            .for_each(|named| rows[named].fill(true));
    }
    let levels: Vec<Level> = split(level)
        .filter_map(|name| level_named(name).or_report(errors))
        .collect();
    let known_areas: BTreeSet<&str> = requirements
        .iter()
        .filter(|_| !area.is_empty())
        .map(|row| &*row.area)
        .collect();
    let find_area = |name: &str| {
        let found = known_areas
            .iter()
            .any(|known| known.eq_ignore_ascii_case(name))
            .then(|| name.to_owned());
        found.ok_or_else(|| {
            unknown(
                "area",
                name,
                known_areas
                    .iter()
                    .copied()
                    .filter(|known| !known.is_empty()),
            )
        })
    };
    let areas = whole_or_split(area, find_area, errors);
    for (selected, requirement) in rows.iter_mut().zip(requirements) {
        *selected &= level.is_empty()
            || levels.contains(&requirement.level)
            || levels.contains(&requirement.level.strength());
        *selected &= area.is_empty()
            || areas
                .iter()
                .any(|area| area.eq_ignore_ascii_case(&requirement.area));
    }
    Some(rows)
}

fn level_named(name: &str) -> Result<Level> {
    let words = name.replace(['-', '_'], " ").to_ascii_uppercase();
    let is_keyword =
        Level::keywords(&words).any(|(range, _)| words.replace("NOT", "").trim() == &words[range]);
    if is_keyword || words == "OTHER" {
        Ok(Level::of_cell(&words))
    } else {
        Err(unknown("level", name, Level::ALL.map(Level::name)))
    }
}

fn status(name: &str) -> Result<Status> {
    let is_it = |status: &Status| {
        status
            .name()
            .replace('/', "")
            .eq_ignore_ascii_case(&name.replace('/', ""))
    };
    Status::ALL
        .into_iter()
        .find(is_it)
        .ok_or_else(|| unknown("status", name, Status::ALL.map(Status::name)))
}

fn labels(
    wanted: &List,
    matrix: &Matrix,
    errors: &mut Vec<Diagnostic>,
) -> BTreeMap<String, Vec<String>> {
    let mut filter = BTreeMap::<String, Vec<String>>::new();
    if wanted.is_empty() {
        return filter;
    }
    let known = matrix.known_labels();
    for label in wanted.strs() {
        let (key, value) = label.split_once('=').map_or((label, None), |(key, value)| {
            (key.trim(), Some(value.trim()))
        });
        let key = known
            .keys()
            .copied()
            .find(|known| known.eq_ignore_ascii_case(key))
            .unwrap_or(key);
        filter
            .entry(key.to_owned())
            .or_default()
            .extend(value.map(str::to_owned));
        match (known.get(key), value) {
            (None, _) => errors.extend(unknown("label", key, known.keys().copied()).0),
            (Some(values), Some(value)) if !values.contains(value) => {
                errors.extend(
                    unknown(&format!("value of `{key}`:"), value, values.iter().copied()).0,
                );
            }
            _ => {}
        }
    }
    filter
}

impl Matrix {
    /// The values of each label's key, anywhere in the project.
    pub fn known_labels(&self) -> BTreeMap<&str, BTreeSet<&str>> {
        let overrides = self.claims.iter().filter_map(|claim| {
            if let ClaimKind::Label(labels) = &claim.kind {
                Some(labels)
            } else {
                None
            }
        });
        let mut known = BTreeMap::<&str, BTreeSet<&str>>::new();
        for (key, label) in self
            .requirements
            .iter()
            .map(|requirement| &requirement.labels)
            .chain(overrides)
            .flatten()
        {
            known
                .entry(key)
                .or_default()
                .extend(label.values().iter().map(String::as_str));
        }
        known
    }
}

fn unknown<'a>(what: &str, value: &str, known: impl IntoIterator<Item = &'a str>) -> Failure {
    Diagnostic::error(
        Code::UnknownSelector,
        format!("unknown {what} `{value}`"),
        did_you_mean(value, known),
    )
    .focus(value)
    .into()
}
