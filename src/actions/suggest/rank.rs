//! Ranks the tests for each requirement by the words that they share.

use rayon::prelude::*;

use super::bm25::Scores;
use super::corpus::Corpus;
use super::nearby::{Areas, Nearby};
use crate::matrix::Matrix;
use crate::model::Cell;
use crate::workspace::LiveTest;

/// How many tests are kept for each requirement.
pub const SHORTLIST: usize = 50;
/// What the words of a test's whole file count, against 1 for its own.
const FILE_WEIGHT: f32 = 0.15;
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
        of_tests: corpus.tests.new_scores(),
        of_files: corpus.files.new_scores(),
    };
    let lists: Vec<Shortlist> = (cells.par_iter().enumerate())
        .map_init(new_ranker, |ranker, (query, cell)| {
            ranker.shortlist(query, &areas.near(matrix, cell))
        })
        .collect();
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
    of_tests: Scores,
    of_files: Scores,
}

impl Ranker<'_> {
    fn shortlist(&mut self, query: usize, nearby: &Nearby) -> Shortlist {
        let (corpus, query) = (self.corpus, &self.corpus.queries[query]);
        let best = corpus.tests.score(query, &mut self.of_tests);
        let best_file = corpus
            .files
            .score(query, &mut self.of_files)
            .max(f32::MIN_POSITIVE);
        let by_words = self.of_tests.touched.iter().map(|&test| Candidate {
            test: test as usize,
            score: self.of_tests.of_documents[test as usize] / best,
        });
        // The rest can only reorder those whose own words fit.
        let mut candidates: Vec<Candidate> = by_words.filter(|it| it.score > LEAST_SHARE).collect();
        keep_best(&mut candidates, 4 * SHORTLIST);
        for Candidate { test, score } in &mut candidates {
            let of_file = self.of_files.of_documents[corpus.file_of[*test]] / best_file;
            *score += FILE_WEIGHT * of_file + nearby.bonus(self.tests[*test].file.path());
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
