//! Ranks the tests for each requirement by the words that they share.

use rayon::prelude::*;

use super::bm25::Scores;
use super::corpus::Corpus;
use super::nearby::{Areas, Nearby};
use super::neighbours::Neighbours;
use crate::matrix::Matrix;
use crate::model::{Cell, Requirement};
use crate::workspace::LiveTest;

/// How many tests are kept for each requirement.
pub const SHORTLIST: usize = 50;
/// What each counts at most, against 1 for the words of the test that fits best.
const OF_NAME: f32 = 0.4;
const OF_NEIGHBOURS: f32 = 0.7;
/// A test that fits several requirements well is marked down by this share of how well it does.
const RIVALRY: f32 = 0.5;
const RIVALS: usize = 5;
/// A test with less than this share of the best one's score is no candidate.
const LEAST_SHARE: f32 = 0.25;
/// Nothing fits unless the best test has this share of the score that a perfect one would.
const LEAST_FIT: f32 = 0.07;

#[derive(Clone, Copy)]
pub struct Candidate {
    /// A position among the tests.
    pub test: usize,
    pub score: f32,
}

/// The candidates of one requirement.
struct Shortlist {
    /// Their scores are relative to the best.
    candidates: Vec<Candidate>,
    /// The share of a perfect score that the best has.
    fit: f32,
}

/// For each of the corpus's queries, which has one of `cells`, the tests that fit, best first.
pub fn rank(
    corpus: &Corpus,
    matrix: &Matrix,
    cells: &[&Cell],
    tests: &[LiveTest],
) -> Vec<Vec<Candidate>> {
    let areas = Areas::of(matrix);
    let new_ranker = || Ranker {
        corpus,
        tests,
        scores: corpus.tests.new_scores(),
    };
    let mut lists: Vec<Shortlist> = (cells.par_iter().enumerate())
        .map_init(new_ranker, |ranker, (query, cell)| {
            ranker.shortlist(query, &areas.near(matrix, cell))
        })
        .collect();
    let requirements = Vec::from_iter(cells.iter().map(|cell| matrix.requirement(cell)));
    add_neighbours_support(&mut lists, &requirements, &corpus.file_of);
    let rivalry = rivalry(&lists, tests.len());
    let finish = |list: Shortlist| {
        let (mut candidates, fit) = (list.candidates, list.fit);
        if fit < LEAST_FIT {
            return Vec::new();
        }
        for candidate in &mut candidates {
            // The fit makes the scores of different requirements comparable.
            candidate.score = (candidate.score - RIVALRY * rivalry[candidate.test]) * fit.sqrt();
        }
        candidates.retain(|candidate| candidate.score > 0.0);
        candidates.sort_by(best_first);
        candidates
    };
    lists.into_par_iter().map(finish).collect()
}

pub fn best_first(a: &Candidate, b: &Candidate) -> std::cmp::Ordering {
    b.score.total_cmp(&a.score).then(a.test.cmp(&b.test))
}

fn add_neighbours_support(lists: &mut [Shortlist], rows: &[&Requirement], file_of: &[usize]) {
    let candidates = Vec::from_iter(lists.iter().map(|list| &list.candidates[..]));
    let neighbours = Neighbours::new(rows, &candidates, file_of);
    lists.par_iter_mut().enumerate().for_each(|(row, list)| {
        for Candidate { test, score } in &mut list.candidates {
            *score += OF_NEIGHBOURS * neighbours.support(row, *test);
        }
    });
}

/// For each test, the mean of its best few scores.
fn rivalry(lists: &[Shortlist], test_count: usize) -> Vec<f32> {
    let mut best = vec![[0.0_f32; RIVALS]; test_count];
    for candidate in lists.iter().flat_map(|list| &list.candidates) {
        let scores = &mut best[candidate.test];
        if candidate.score > scores[0] {
            scores[0] = candidate.score;
            scores.sort_by(f32::total_cmp);
        }
    }
    best.iter()
        .map(|scores| scores.iter().sum::<f32>() / RIVALS as f32)
        .collect()
}

struct Ranker<'a> {
    corpus: &'a Corpus,
    tests: &'a [LiveTest],
    scores: Scores,
}

impl Ranker<'_> {
    fn shortlist(&mut self, query: usize, nearby: &Nearby) -> Shortlist {
        let (corpus, query) = (self.corpus, &self.corpus.queries[query]);
        let best = corpus.tests.score(query, &mut self.scores);
        let by_words = self.scores.touched.iter().map(|&test| Candidate {
            test: test as usize,
            score: self.scores.of_documents[test as usize] / best,
        });
        // The rest can only reorder those whose own words fit.
        let mut candidates: Vec<Candidate> = by_words.filter(|it| it.score > LEAST_SHARE).collect();
        keep_best(&mut candidates, 4 * SHORTLIST);
        for Candidate { test, score } in &mut candidates {
            *score += OF_NAME * corpus.share_of_name(query, *test)
                + nearby.bonus(self.tests[*test].file.path());
        }
        keep_best(&mut candidates, SHORTLIST);
        Shortlist {
            candidates,
            fit: best / corpus.ideal_score(query).max(f32::MIN_POSITIVE),
        }
    }
}

fn keep_best(candidates: &mut Vec<Candidate>, count: usize) {
    if candidates.len() > count {
        candidates.select_nth_unstable_by(count, best_first);
        candidates.truncate(count);
        candidates.shrink_to_fit();
    }
}
