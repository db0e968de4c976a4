//! Tests of one file that have the same name, so that the pass of one could stand in for another.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::observe::Identified;
use crate::diagnostic::{Code, Diagnostic};
use crate::frameworks::{ItemKind, TestFiles};
use crate::matrix::Matrix;
use crate::model::{Cell, ClaimKind, Origin, Outcome, Owner, TestId};

/// Several declarations of one name.
struct Collision {
    declared: usize,
    /// How many of them are not always skipped.
    runnable: usize,
    /// The positions of their results.
    results: Vec<usize>,
}

/// Turns the passes of one result file into unfinished results where it is not known which of
/// several namesakes ran. Gives a warning for each such name.
pub fn void_doubtful_passes(
    results: &mut [Identified],
    covering_owners: &FxHashSet<&Owner>,
    matrix: &Matrix,
    files: &TestFiles,
) -> Vec<Diagnostic> {
    let mut warnings = Vec::new();
    for (test, collision) in collisions(results, covering_owners, files) {
        if !collision.is_doubtful(results) || are_all_covers(matrix, &test, collision.runnable) {
            continue;
        }
        for position in collision.results {
            let outcome = &mut results[position].record.outcome;
            if *outcome == Outcome::Passed {
                *outcome = Outcome::Unfinished;
            }
        }
        let message = format!(
            "{} tests are named `{test}` and not all of them ran, so a pass counts for none",
            collision.runnable
        );
        warnings.push(Diagnostic::warning(
            Code::AmbiguousResult,
            message,
            "rename one, or annotate each of them",
        ));
    }
    warnings
}

fn collisions(
    results: &[Identified],
    covering_owners: &FxHashSet<&Owner>,
    files: &TestFiles,
) -> BTreeMap<TestId, Collision> {
    let mut collisions = BTreeMap::new();
    for (position, Identified { test, .. }) in results.iter().enumerate() {
        if !covering_owners.contains(test.owner()) {
            continue;
        }
        let Some(file) = test.file().and_then(|path| files.get(path)) else {
            continue;
        };
        let Some(item) = file.find(test.spelling()) else {
            continue;
        };
        let namesakes = file.namesakes(&file.spelling(item));
        let declared = namesakes.clone().count();
        if declared > 1 {
            let runnable = namesakes.filter(|item| item.kind == ItemKind::Test).count();
            let collision = collisions.entry(file.id_of(item)).or_insert(Collision {
                declared,
                runnable,
                results: Vec::new(),
            });
            collision.results.push(position);
        }
    }
    collisions
}

impl Collision {
    /// Whether one of the namesakes passed, and another may not have run.
    fn is_doubtful(&self, results: &[Identified]) -> bool {
        let count = |outcome: Outcome| {
            self.results
                .iter()
                .filter(|&&position| results[position].record.outcome == outcome)
                .count()
        };
        let ran = count(Outcome::Passed) + count(Outcome::Failed);
        let all_ran =
            ran >= self.runnable && count(Outcome::Skipped) <= self.declared - self.runnable;
        count(Outcome::Passed) > 0 && !all_ran
    }
}

/// Whether every cell that rests on `test` is covered by all its `count` namesakes, so that it
/// does not matter which of them ran.
fn are_all_covers(matrix: &Matrix, test: &TestId, count: usize) -> bool {
    let mut resting = matrix
        .cells
        .iter()
        .filter(|cell| cell.tests.iter().any(|cover| test.contains(cover)));
    resting.all(|cell| covered_namesakes(matrix, cell, test, count) >= count)
}

fn covered_namesakes(matrix: &Matrix, cell: &Cell, test: &TestId, count: usize) -> usize {
    let mut declarations = FxHashSet::default();
    for claim in matrix.claims_on(cell) {
        let ClaimKind::Cover(cover) = &claim.kind else {
            continue;
        };
        if test.contains(&matrix.test_of(cover, cell)) {
            // An annotation stands on one declaration, and a name that is written out means them all.
            let (Origin::Annotation { test_start, .. } | Origin::Tag { test_start, .. }) =
                claim.origin
            else {
                return count;
            };
            declarations.insert(test_start);
        }
    }
    declarations.len()
}
