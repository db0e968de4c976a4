//! BM25 over documents whose parts have different weights.

use super::terms::{Term, Token};

/// The terms of a document, or of a query.
#[derive(Default)]
pub struct Bag {
    /// After `merge`, each term is here once, in order.
    pub weights: Vec<(Term, f32)>,
    /// Of all its words, known or not.
    length: f32,
}

impl Bag {
    pub fn add(&mut self, tokens: &[Token], weight: f32) {
        let terms = tokens
            .iter()
            .flat_map(|token| [token.word, token.pair])
            .flatten();
        self.weights.extend(terms.map(|term| (term, weight)));
        self.length += tokens.len() as f32 * weight;
    }

    pub fn merge(mut self) -> Self {
        self.weights.sort_unstable_by_key(|&(term, _)| term);
        self.weights.dedup_by(|later, first| {
            let is_same = later.0 == first.0;
            first.1 += if is_same { later.1 } else { 0.0 };
            is_same
        });
        self.weights.shrink_to_fit();
        self
    }

    pub fn has(&self, term: Term) -> bool {
        self.weights
            .binary_search_by_key(&term, |&(term, _)| term)
            .is_ok()
    }
}

/// `k1`: how often a term can stand in a document and still add to its score.
const SATURATION: f32 = 3.0;
/// `b`: how much a long document is marked down.
const LENGTH_EFFECT: f32 = 0.5;

pub struct Index {
    /// For each term, the documents that have it, each with what the term is worth there.
    postings: Vec<Vec<(u32, f32)>>,
    document_count: usize,
}

/// The scores of one query. They are reused, since clearing them all would take longer than a query.
pub struct Scores {
    pub of_documents: Vec<f32>,
    /// The documents whose score is not 0.
    pub touched: Vec<u32>,
}

/// A query reads about this many postings at most. Its commonest terms, which say least, are left out.
const POSTINGS_BUDGET: usize = 60_000;
/// A term that is less rare than this is in nearly every document. It tells none from another, and
/// would make each query visit them all.
const LEAST_RARITY: f32 = 0.05;

impl Index {
    pub fn new<'a>(
        documents: impl ExactSizeIterator<Item = &'a Bag> + Clone,
        term_count: usize,
    ) -> Self {
        let document_count = documents.len();
        let total_length: f32 = documents.clone().map(|bag| bag.length).sum();
        let mean_length = (total_length / document_count as f32).max(1.0);
        let mut postings = vec![Vec::new(); term_count];
        for (document, bag) in (0..).zip(documents) {
            let damping =
                SATURATION * (1.0 - LENGTH_EFFECT + LENGTH_EFFECT * bag.length / mean_length);
            for &(term, count) in &bag.weights {
                postings[term as usize].push((document, count / (count + damping)));
            }
        }
        Self {
            postings,
            document_count,
        }
    }

    /// The inverse document frequency.
    pub fn rarity(&self, term: Term) -> f32 {
        let having = self.postings[term as usize].len() as f32;
        ((self.document_count as f32 - having + 0.5) / (having + 0.5)).ln_1p()
    }

    pub fn new_scores(&self) -> Scores {
        Scores {
            of_documents: vec![0.0; self.document_count],
            touched: Vec::new(),
        }
    }

    /// Gives the best score.
    pub fn score(&self, query: &Bag, scores: &mut Scores) -> f32 {
        for document in scores.touched.drain(..) {
            scores.of_documents[document as usize] = 0.0;
        }
        let mut terms = query.weights.clone();
        terms.sort_by_key(|&(term, _)| self.postings[term as usize].len());
        let mut read = 0;
        for (term, weight) in terms {
            if read > POSTINGS_BUDGET || self.rarity(term) < LEAST_RARITY {
                break;
            }
            let (postings, weight) = (&self.postings[term as usize], weight * self.rarity(term));
            read += postings.len();
            let mut touched = scores.touched.len();
            scores.touched.resize(touched + postings.len(), 0);
            for &(document, worth) in postings {
                let score = &mut scores.of_documents[document as usize];
                // A branch here could not be predicted, and would cost more than all the rest.
                scores.touched[touched] = document;
                touched += usize::from(*score == 0.0);
                *score += weight * worth;
            }
            scores.touched.truncate(touched);
        }
        let of_touched = scores
            .touched
            .iter()
            .map(|&it| scores.of_documents[it as usize]);
        of_touched.max_by(f32::total_cmp).unwrap_or(0.0)
    }
}
