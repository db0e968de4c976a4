//! Tests of one file whose names collide, so that one's result could pass for another's.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Index, Observation, titles};
use crate::diagnostic::{Code, Diagnostic};
use crate::matrix::Matrix;
use crate::model::{Cell, ClaimKind, Origin, TestId};
use crate::results::Outcome;
use crate::scan::declared::Declared;
use crate::scan::language::{GO, Language};
use crate::scan::outline::{Item, ItemKind};

/// Goes over the observations of one result file, and warns of the passes that it has to void.
pub fn tell_apart(
    observations: &mut Vec<Observation>,
    covered_files: &FxHashSet<&str>,
    matrix: &Matrix,
    index: &Index,
) -> Vec<Diagnostic> {
    let mut shared = BTreeMap::<TestId, Vec<usize>>::new();
    let mut runs = FxHashMap::<TestId, usize>::default();
    for (at, it) in observations
        .iter_mut()
        .enumerate()
        .filter(|(_, it)| covered_files.contains(it.test.source()))
    {
        let Some(file) = index.declared(it.test.source()) else {
            continue;
        };
        let Some(item) = file.find(it.test.name()) else {
            continue;
        };
        it.strangers = strangers(&file, item);
        if file.namesakes(&item.name).len() > 1 {
            shared
                .entry(TestId::new(it.test.source(), &item.name))
                .or_default()
                .push(at);
        } else if item.name == it.test.name() {
            *runs.entry(it.test.clone()).or_default() += 1;
        }
    }

    let unpassed = observations
        .iter()
        .filter(|it| it.outcome != Outcome::Passed);
    let rows: Vec<Observation> = unpassed
        .flat_map(|it| {
            // A name that ran more often than it is declared is also a row of a table.
            let is_repeated = runs.get(&it.test) > Some(&1);
            let rows =
                is_repeated.then(|| titles::rows_titled(it.test.source(), it.test.name(), index));
            let names = rows
                .into_iter()
                .flatten()
                .chain(before_numbering(&it.test, index));
            names.map(|test| Observation { test, ..it.clone() })
        })
        .collect();

    let mut diagnostics = Vec::new();
    for (test, positions) in shared {
        let Some(file) = index.declared(test.source()) else {
            continue;
        };
        let twins = file.namesakes(test.name());
        let runnable = twins
            .iter()
            .filter(|&&at| file.outline.items[at].kind == ItemKind::Test)
            .count();
        let ended = |outcome: Outcome| {
            positions
                .iter()
                .filter(|&&at| observations[at].outcome == outcome)
                .count()
        };
        let ran = ended(Outcome::Passed) + ended(Outcome::Failed);
        let all_ran = ran >= runnable && ended(Outcome::Skipped) <= twins.len() - runnable;
        if all_ran || ended(Outcome::Passed) == 0 || covers_all(matrix, &test, runnable) {
            continue;
        }
        for at in positions {
            let outcome = &mut observations[at].outcome;
            *outcome = if *outcome == Outcome::Passed {
                Outcome::Unfinished
            } else {
                *outcome
            };
        }
        let message = format!(
            "{runnable} tests are named `{test}` and not all of them ran, so a pass counts for none"
        );
        diagnostics.push(Diagnostic::warning(
            Code::AmbiguousResult,
            message,
            "rename one, or annotate each of them",
        ));
    }
    observations.extend(rows);
    diagnostics
}

/// Go calls a table's second row named `x` by `x#01`. One that is written out is a test of its own.
fn before_numbering(test: &TestId, index: &Index) -> Option<TestId> {
    let (source, name) = test.split();
    let (written, number) = name
        .rsplit_once('#')
        .filter(|_| Language::of(source) == &GO)?;
    let is_row = number.len() > 1
        && number.parse::<u32>().is_ok()
        && index.declared(source)?.namesakes(name).is_empty();
    is_row.then(|| TestId::new(source, written))
}

/// The lengths of the names that `item` only seems to be a case of, since it is declared outside them.
fn strangers(file: &Declared, item: &Item) -> Vec<usize> {
    // A Go suite's methods stand beside the function that runs them.
    let could_hold = |name: &&str| file.language != &GO || name.contains('/');
    let stands_apart = |name: &&str| {
        let others = file.namesakes(name);
        !others.is_empty()
            && others
                .iter()
                .all(|&at| !file.outline.items[at].span.contains(&item.span.start))
    };
    let name = (file.language.runtime_name)(&item.name);
    file.language
        .lineage(&name)
        .skip(1)
        .filter(could_hold)
        .filter(stands_apart)
        .map(str::len)
        .collect()
}

/// Whether it does not matter which of the `count` tests named `test` ran.
fn covers_all(matrix: &Matrix, test: &TestId, count: usize) -> bool {
    let mark = Language::of(test.source()).case_marks.0;
    let is_it = |name: &TestId| {
        let rest = name.as_str().strip_prefix(test.as_str());
        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(mark))
    };
    let claims_all = |cell: &Cell| {
        let weights = matrix
            .claims_on(cell)
            .map(|claim| match (&claim.kind, claim.origin) {
                (ClaimKind::Cover(cover), _) if !is_it(&cover.test(&matrix.placeholders(cell))) => {
                    0
                }
                (ClaimKind::Cover(_), Origin::Annotation) => 1,
                (ClaimKind::Cover(_), _) => count,
                _ => 0,
            });
        weights.sum::<usize>() >= count
    };
    matrix
        .cells
        .iter()
        .filter(|cell| cell.tests.iter().any(is_it))
        .all(claims_all)
}
