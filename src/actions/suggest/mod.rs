//! The likeliest tests for a requirement, and the likeliest requirements for a test. A suggestion
//! changes no status.

mod bm25;
mod corpus;
mod mentions;
mod named;
mod nearby;
mod neighbours;
mod rank;
mod terms;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::claims::Scopes;
use crate::matrix::{Matrix, TestPatterns};
use crate::model::{Cell, Requirement, Status, StatusDetail, Target};
use crate::workspace::{LiveTest, Workspace};
use corpus::Corpus;

const DEFAULT_LIMIT: usize = 5;
/// Words alone stay below this.
const SCORE_OF_NAMING: f32 = 2.0;
/// One shared word is chance, unless it is all that the requirement says.
const FEWEST_WORDS: usize = 2;

pub struct Suggestion<'a> {
    pub test: LiveTest,
    /// Those of one requirement, in its newest selected revision, that the test could cover.
    pub cells: Vec<&'a Cell>,
    pub score: f32,
    pub reason: Reason,
}

pub enum Reason {
    /// The test's name or comments have the id.
    Named {
        /// The bare id is also that of other requirements, and nothing says which is meant.
        is_ambiguous: bool,
    },
    /// The rarest first.
    Words(Vec<String>),
}

/// The suggestions for one requirement or one test, best first. None if nothing fits.
pub struct Answer<'a, S> {
    pub subject: S,
    pub suggestions: Vec<Suggestion<'a>>,
}

pub struct Suggester<'a> {
    scopes: &'a Scopes,
    /// Those that are no subtests come first, since the corpus has only those.
    tests: Vec<LiveTest>,
    corpus: Corpus,
    /// The newest row of every id. The other lists have an entry for each.
    requirements: Vec<&'a Requirement>,
    /// The cells that apply, in its newest selected revision. Empty if it is not selected.
    selected: Vec<Vec<&'a Cell>>,
    matches: Vec<Vec<Match>>,
}

#[derive(Clone, Copy)]
struct Match {
    test: usize,
    score: f32,
    /// Whether the naming is ambiguous, if the test names the id.
    naming: Option<bool>,
}

impl<'a> Suggester<'a> {
    /// Every requirement is ranked, so that a selection does not change the order of suggestions.
    pub fn new(workspace: &'a Workspace, selected: &[&'a Cell]) -> Self {
        let matrix = &workspace.matrix;
        let mut tests = workspace.live_tests();
        tests.sort_by_key(LiveTest::is_subtest);
        let outermost = &tests[..tests.partition_point(|test| !test.is_subtest())];

        let all: Vec<&Cell> = matrix.cells.iter().collect();
        let mut of_selected: FxHashMap<&str, Vec<&Cell>> = by_id(matrix, selected)
            .map(|cells| (&*matrix.requirement(cells[0]).id, in_newest_revision(cells)))
            .collect();
        let (mut newest, mut selected) = (Vec::new(), Vec::new());
        for cells in by_id(matrix, &all) {
            let chosen = of_selected
                .remove(&*matrix.requirement(cells[0]).id)
                .unwrap_or_default();
            newest.push(*chosen.first().unwrap_or(&cells[cells.len() - 1]));
            selected.push(chosen);
        }
        let requirements: Vec<&Requirement> =
            newest.iter().map(|it| matrix.requirement(it)).collect();

        let corpus = Corpus::new(matrix, &requirements, outermost);
        let ranked = rank::rank(&corpus, matrix, &newest, outermost);
        Self {
            scopes: &workspace.scopes,
            matches: with_namings(ranked, named::namings(&requirements, &tests)),
            tests,
            corpus,
            requirements,
            selected,
        }
    }

    /// For each selected requirement that lacks a cover, or that some other test names.
    pub fn for_requirements(&self, limit: Option<usize>) -> Vec<Answer<'a, Vec<&'a Cell>>> {
        let answer = |(row, cells): (usize, &Vec<&'a Cell>)| {
            let lacks_cover = cells.iter().any(|cell| lacks_cover(cell));
            let matches = self.matches[row]
                .iter()
                .filter(|it| lacks_cover || it.naming.is_some());
            let suggestions = first(matches.filter_map(|it| self.suggestion(row, it)), limit);
            (lacks_cover || !suggestions.is_empty()).then(|| Answer {
                subject: cells.clone(),
                suggestions,
            })
        };
        self.selected
            .par_iter()
            .enumerate()
            .filter_map(answer)
            .collect()
    }

    pub fn for_tests(
        &self,
        patterns: &TestPatterns,
        limit: Option<usize>,
    ) -> Vec<Answer<'a, LiveTest>> {
        let mut by_test: Vec<Vec<(usize, &Match)>> = vec![Vec::new(); self.tests.len()];
        for (row, matches) in self.matches.iter().enumerate() {
            matches
                .iter()
                .for_each(|it| by_test[it.test].push((row, it)));
        }
        let answer = |(test, mut matches): (&LiveTest, Vec<(usize, &Match)>)| {
            if !patterns.admit(&test.id) || test.is_subtest() && matches.is_empty() {
                return None;
            }
            matches.sort_by(|a, b| b.1.score.total_cmp(&a.1.score));
            let suggestions = matches
                .into_iter()
                .filter_map(|(row, it)| self.suggestion(row, it));
            Some(Answer {
                subject: test.clone(),
                suggestions: first(suggestions, limit),
            })
        };
        self.tests
            .par_iter()
            .zip(by_test)
            .filter_map(answer)
            .collect()
    }

    pub fn tests(&self) -> &[LiveTest] {
        &self.tests
    }

    /// `None` if the test covers the requirement already, or is of other roles, or fits by chance.
    fn suggestion(&self, row: usize, found: &Match) -> Option<Suggestion<'a>> {
        let (test, requirement) = (&self.tests[found.test], self.requirements[row]);
        let mut cells = self.selected[row].clone();
        if cells
            .iter()
            .flat_map(|cell| &cell.tests)
            .any(|cover| test.id.contains(cover))
        {
            return None;
        }
        if cells.iter().any(|cell| lacks_cover(cell)) {
            cells.retain(|cell| lacks_cover(cell));
        }
        let roles = self
            .scopes
            .complete(Target::default(), test.file.path())
            .roles;
        cells.retain(|cell| roles.is_none_or(|roles| roles.contains(cell.role)));
        cells.first()?;
        let reason = match found.naming {
            Some(is_ambiguous) => Reason::Named { is_ambiguous },
            None => {
                let words = self.corpus.shared_words(requirement, found.test);
                let is_terse = !requirement.text.trim().contains(' ');
                (words.len() >= FEWEST_WORDS || is_terse && !words.is_empty())
                    .then_some(Reason::Words(words))?
            }
        };
        Some(Suggestion {
            test: test.clone(),
            cells,
            score: found.score,
            reason,
        })
    }
}

/// A parent's tests are those of its children.
fn lacks_cover(cell: &Cell) -> bool {
    let is_open = cell.status_detail == StatusDetail::Missing || cell.status() == Status::Gap;
    is_open && cell.tests.is_empty()
}

fn by_id<'c, 'a>(
    matrix: &'a Matrix,
    cells: &'c [&'a Cell],
) -> impl Iterator<Item = &'c [&'a Cell]> {
    cells.chunk_by(|a, b| a.row == b.row || matrix.requirement(a).id == matrix.requirement(b).id)
}

fn in_newest_revision<'a>(cells: &[&'a Cell]) -> Vec<&'a Cell> {
    let applying = cells.iter().copied().filter(|cell| cell.applies());
    let newest = applying.clone().map(|cell| cell.rev).max();
    applying.filter(|cell| Some(cell.rev) == newest).collect()
}

/// Puts the tests that name each id in front of the others.
fn with_namings(ranked: Vec<Vec<rank::Candidate>>, namings: Vec<named::Naming>) -> Vec<Vec<Match>> {
    let by_words = |it: rank::Candidate| Match {
        test: it.test,
        score: SCORE_OF_NAMING * it.score / (1.0 + it.score),
        naming: None,
    };
    let mut all: Vec<Vec<Match>> = ranked
        .into_iter()
        .map(|list| list.into_iter().map(by_words).collect())
        .collect();
    for named::Naming {
        requirement,
        test,
        is_ambiguous,
    } in namings
    {
        let matches = &mut all[requirement];
        let known = matches
            .iter()
            .take(rank::SHORTLIST)
            .position(|it| it.test == test);
        let of_words = known.map_or(0.0, |position| matches.remove(position).score);
        matches.push(Match {
            test,
            score: SCORE_OF_NAMING + of_words,
            naming: Some(is_ambiguous),
        });
    }
    for matches in &mut all {
        matches.sort_by(|a, b| b.score.total_cmp(&a.score));
    }
    all
}

/// With no `limit`, every test that names the id is kept.
fn first<'a>(
    best_first: impl Iterator<Item = Suggestion<'a>>,
    limit: Option<usize>,
) -> Vec<Suggestion<'a>> {
    let is_kept = |(rank, suggestion): &(usize, Suggestion)| match limit {
        Some(limit) => *rank < limit,
        None => *rank < DEFAULT_LIMIT || matches!(suggestion.reason, Reason::Named { .. }),
    };
    best_first
        .enumerate()
        .take_while(is_kept)
        .map(|(_, it)| it)
        .collect()
}
