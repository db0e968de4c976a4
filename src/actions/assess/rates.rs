//! The functions that a criterion's expression can call.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use minijinja::value::{Kwargs, Rest};
use minijinja::{Error, ErrorKind, Value};
use serde::Serialize;

use crate::diagnostic::{Failure, Result, did_you_mean};
use crate::files::{Source, document};
use crate::matrix::Filter;
use crate::model::{Cell, Selection, Status, Verb};
use crate::results::verdict::{TestResult, Verdict};
use crate::workspace::Workspace;

/// What lies behind one call of a rate function.
#[derive(Clone, Serialize)]
pub struct Rate {
    pub function: &'static str,
    pub count: usize,
    pub total: usize,
    /// The verbs of a `linked_rate`, and the cells that have some of them but not all.
    pub verbs: Vec<Verb>,
    pub partial: usize,
    /// The cells that fall short. For a `linked_rate`, every cell.
    pub rows: Vec<RateRow>,
}

#[derive(Clone, Serialize)]
pub struct RateRow {
    pub id: String,
    pub scope: String,
    pub state: &'static str,
    pub error: Option<String>,
    /// The files of each verb.
    pub links: Vec<Vec<String>>,
}

/// What the functions of an expression can see, and the rates that they have worked out.
pub struct Gauge {
    workspace: Arc<Workspace>,
    /// By cell, with the first error.
    results: Vec<(Option<TestResult>, Option<String>)>,
    rates: Mutex<Vec<Rate>>,
}

pub fn functions(gauge: &Arc<Gauge>) -> BTreeMap<&'static str, Value> {
    let [passing, tested, linked, files] = [(); 4].map(|()| gauge.clone());
    let linked_rate = move |verbs: Value, selection: Kwargs| {
        let names: Vec<String> = verbs.as_str().map_or_else(
            || {
                verbs
                    .try_iter()
                    .map(|verbs| verbs.map(|verb| verb.to_string()).collect())
            },
            |one| Ok(vec![one.into()]),
        )?;
        let verb = |name: &String| {
            Verb::ALL
                .into_iter()
                .find(|verb| verb.name() == name)
                .ok_or_else(|| refusal(did_you_mean(name, Verb::ALL.map(Verb::name))))
        };
        let verbs: Vec<Verb> = names.iter().map(verb).collect::<Result<_, _>>()?;
        if verbs.is_empty() {
            Err(refusal("name at least one verb".into()))
        } else {
            linked.rate("linked_rate", verbs, &selection)
        }
    };
    let exists = move |globs: Rest<String>| {
        let found = globs
            .iter()
            .map(|glob| files.workspace.project.tree.find(glob))
            .collect::<Result<Vec<_>>>();
        found
            .map(|found| found.iter().any(|files| !files.is_empty()))
            .map_err(from_failure)
    };
    BTreeMap::from([
        (
            "pass_rate",
            Value::from_function(move |selection: Kwargs| {
                passing.rate("pass_rate", Vec::new(), &selection)
            }),
        ),
        (
            "tested_rate",
            Value::from_function(move |selection: Kwargs| {
                tested.rate("tested_rate", Vec::new(), &selection)
            }),
        ),
        ("linked_rate", Value::from_function(linked_rate)),
        ("exists", Value::from_function(exists)),
    ])
}

fn refusal(message: String) -> Error {
    Error::new(ErrorKind::InvalidOperation, message)
}

fn from_failure(failure: Failure) -> Error {
    refusal(
        failure
            .0
            .iter()
            .map(|cause| format!("{}; {}", cause.message, cause.help))
            .collect(),
    )
}

impl Gauge {
    /// `verdict` is of every cell.
    pub fn new(workspace: &Arc<Workspace>, verdict: &Verdict) -> Arc<Self> {
        let results = verdict
            .cells
            .iter()
            .map(|it| {
                (
                    it.result,
                    it.evidence
                        .iter()
                        .find_map(|evidence| evidence.error.clone()),
                )
            })
            .collect();
        Arc::new(Self {
            workspace: workspace.clone(),
            results,
            rates: Mutex::default(),
        })
    }

    /// The rates worked out since the last call.
    pub fn take_rates(&self) -> Vec<Rate> {
        self.rates
            .lock()
            .map(|mut rates| std::mem::take(&mut *rates))
            .unwrap_or_default()
    }

    fn rate(
        &self,
        function: &'static str,
        verbs: Vec<Verb>,
        arguments: &Kwargs,
    ) -> Result<Value, Error> {
        let matrix = &self.workspace.matrix;
        let written = arguments
            .args()
            .map(|key| Ok((key, arguments.get::<Value>(key)?)))
            .collect::<Result<BTreeMap<_, _>, Error>>()?;
        let selection = document::spanned_json::<Selection>(&Source::new(
            "",
            serde_json::to_string(&written).unwrap_or_default(),
        ))
        .map_err(from_failure)?;
        let filter = Filter::new(&selection, matrix).map_err(from_failure)?;
        let counts =
            |cell: &Cell| cell.applies() && cell.is_scored() && filter.admits(matrix, cell);
        let mut rate = Rate {
            function,
            count: 0,
            total: 0,
            verbs,
            partial: 0,
            rows: Vec::new(),
        };
        for (cell, (result, error)) in matrix
            .cells
            .iter()
            .zip(&self.results)
            .filter(|(cell, _)| counts(cell))
        {
            let all_links = matrix.links(cell);
            let files = |verb: &Verb| {
                all_links
                    .iter()
                    .filter(|link| link.0 == *verb)
                    .map(|link| link.1.to_owned())
                    .collect()
            };
            let links: Vec<Vec<String>> = rate.verbs.iter().map(files).collect();
            let linked = links.iter().filter(|files| !files.is_empty()).count();
            let (state, counts) = match (function, result) {
                ("pass_rate", None) => continue,
                ("pass_rate", Some(TestResult::Passed)) if cell.status() == Status::Gap => {
                    ("gap", false)
                }
                ("pass_rate", Some(result)) => (result.name(), *result == TestResult::Passed),
                ("tested_rate", _) => (cell.status().name(), cell.status() == Status::Tested),
                _ if linked == links.len() => ("complete", true),
                _ => (if linked > 0 { "partial" } else { "nothing" }, false),
            };
            rate.total += 1;
            rate.count += usize::from(counts);
            rate.partial += usize::from(!counts && linked > 0);
            if !counts || !links.is_empty() {
                let error = error.clone().filter(|_| function == "pass_rate");
                rate.rows.push(RateRow {
                    id: matrix.requirement(cell).id.clone(),
                    scope: matrix.describe([cell]),
                    state,
                    error,
                    links,
                });
            }
        }
        let value = Value::from((rate.total > 0).then(|| rate.count as f64 / rate.total as f64));
        self.rates
            .lock()
            .map_err(|_| refusal("a rate was lost".into()))?
            .push(rate);
        Ok(value)
    }
}
