//! The functions that a criterion's expression can call.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use minijinja::value::{Kwargs, Rest};
use minijinja::{Error, ErrorKind, Value};

use super::rates::{CellResult, Rate, RateKind};
use crate::diagnostic::{Failure, did_you_mean};
use crate::files::{Source, document};
use crate::matrix::Filter;
use crate::model::{Selection, Verb};
use crate::results::verdict::Verdict;
use crate::workspace::Workspace;

/// What the functions read. minijinja lets a function borrow nothing, so they share this in an
/// `Arc`.
pub struct Functions {
    workspace: Arc<Workspace>,
    /// In the order of the matrix's cells.
    results: Vec<CellResult>,
    /// An expression is given only a number, so the details of each rate are kept for the report.
    rates: Mutex<Vec<Rate>>,
}

impl Functions {
    /// `verdict` must be of every cell.
    pub fn new(workspace: &Arc<Workspace>, verdict: &Verdict) -> Arc<Self> {
        let mut results = Vec::new();
        for cell in &verdict.cells {
            let mut evidence = cell.evidence.iter();
            results.push(CellResult {
                result: cell.result,
                error: evidence.find_map(|evidence| evidence.error.clone()),
            });
        }
        Arc::new(Self {
            workspace: workspace.clone(),
            results,
            rates: Mutex::default(),
        })
    }

    pub fn by_name(self: &Arc<Self>) -> BTreeMap<&'static str, Value> {
        let this = self.clone();
        let pass_rate = move |selection: Kwargs| this.rate(RateKind::Pass, Vec::new(), &selection);
        let this = self.clone();
        let tested_rate =
            move |selection: Kwargs| this.rate(RateKind::Tested, Vec::new(), &selection);
        let this = self.clone();
        let linked_rate = move |verbs: Value, selection: Kwargs| {
            this.rate(RateKind::Linked, parse_verbs(&verbs)?, &selection)
        };
        let this = self.clone();
        let exists = move |globs: Rest<String>| this.exists(&globs);
        BTreeMap::from([
            (RateKind::Pass.function(), Value::from_function(pass_rate)),
            (
                RateKind::Tested.function(),
                Value::from_function(tested_rate),
            ),
            (
                RateKind::Linked.function(),
                Value::from_function(linked_rate),
            ),
            ("exists", Value::from_function(exists)),
        ])
    }

    /// The rates that were worked out since the last call.
    pub fn take_rates(&self) -> Vec<Rate> {
        std::mem::take(&mut *self.lock_rates())
    }

    fn lock_rates(&self) -> MutexGuard<'_, Vec<Rate>> {
        self.rates.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The share of the selected cells that count, or `none` if there are no such cells.
    fn rate(&self, kind: RateKind, verbs: Vec<Verb>, arguments: &Kwargs) -> Result<Value, Error> {
        let matrix = &self.workspace.matrix;
        let filter = Filter::new(&parse_selection(arguments)?, matrix).map_err(from_failure)?;
        let mut rate = Rate::new(kind, verbs);
        for (cell, result) in matrix.cells.iter().zip(&self.results) {
            if cell.applies() && cell.is_scored() && filter.admits(matrix, cell) {
                rate.add(matrix, cell, result);
            }
        }
        let share = Value::from(rate.share());
        self.lock_rates().push(rate);
        Ok(share)
    }

    /// Every glob is tried, so that a malformed one is an error even after a match.
    fn exists(&self, globs: &[String]) -> Result<bool, Error> {
        let mut exists = false;
        for glob in globs {
            let matches = self
                .workspace
                .project
                .tree
                .find(glob)
                .map_err(from_failure)?;
            exists |= !matches.is_empty();
        }
        Ok(exists)
    }
}

/// One verb, or a list of them.
fn parse_verbs(argument: &Value) -> Result<Vec<Verb>, Error> {
    if let Some(name) = argument.as_str() {
        return Ok(vec![parse_verb(name)?]);
    }
    let mut verbs = Vec::new();
    for name in argument.try_iter()? {
        verbs.push(parse_verb(&name.to_string())?);
    }
    if verbs.is_empty() {
        return Err(invalid_call("name at least one verb".into()));
    }
    Ok(verbs)
}

fn parse_verb(name: &str) -> Result<Verb, Error> {
    let verb = Verb::ALL.into_iter().find(|verb| verb.name() == name);
    verb.ok_or_else(|| invalid_call(did_you_mean(name, Verb::ALL.map(Verb::name))))
}

/// Reads keyword arguments such as `level='MUST'`. They go through JSON, so that they follow the
/// same rules, and get the same errors, as a selection in the config.
fn parse_selection(arguments: &Kwargs) -> Result<Selection, Error> {
    let mut values = BTreeMap::new();
    for key in arguments.args() {
        values.insert(key, arguments.get::<Value>(key)?);
    }
    let json = serde_json::to_string(&values).unwrap_or_default();
    document::spanned_json(&Source::new("", json)).map_err(from_failure)
}

fn invalid_call(message: String) -> Error {
    Error::new(ErrorKind::InvalidOperation, message)
}

/// Only text can pass through minijinja. It comes out as the cause in the expression's error.
fn from_failure(failure: Failure) -> Error {
    let causes = failure.0.iter();
    invalid_call(
        causes
            .map(|cause| format!("{}; {}", cause.message, cause.help))
            .collect(),
    )
}
