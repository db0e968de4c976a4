//! The requirements as queries, and the tests as documents. The weights were chosen on projects whose
//! links are known, as `docs/linking.md` describes.

use rayon::prelude::*;

use super::bm25::{Bag, Index, Parameters};
use super::terms::{Token, Tokenizer, Vocabulary, words};
use crate::claims::comments::block_above;
use crate::frameworks::range_around;
use crate::matrix::Matrix;
use crate::model::Requirement;
use crate::workspace::LiveTest;

/// BM25's `k1` and `b`. A word that a test repeats says more than one that a file repeats.
const OF_TESTS: Parameters = Parameters {
    saturation: 5.0,
    length_effect: 0.5,
};
const OF_FILES: Parameters = Parameters {
    saturation: 1.2,
    length_effect: 0.75,
};

/// What a word counts in each part of a test, against 1 in its code.
const NAME: f32 = 4.0;
const PATH: f32 = 6.0;
const SUITE: f32 = 1.0;
const PROSE: f32 = 3.0;

/// What a word counts in each part of a requirement, against 1 in its text and title.
const ID_AND_TOPICS: f32 = 0.5;
const AREA: f32 = 0.3;
const PAIR: f32 = 0.5;
/// A word that is repeated counts this power of its number.
const REPEAT_POWER: f32 = 0.75;
/// The labels that say what a requirement is about.
const TOPIC_LABELS: [&str; 6] = [
    "tags",
    "component",
    "category",
    "module",
    "feature",
    "domain",
];

const MOST_WORDS_SHOWN: usize = 8;

pub struct Corpus {
    vocabulary: Vocabulary,
    pub queries: Vec<Bag>,
    documents: Vec<Bag>,
    pub tests: Index,
    /// Each file that has tests, with all its text.
    pub files: Index,
    /// For each test, its position among the `files`.
    pub file_of: Vec<usize>,
}

impl Corpus {
    /// The `tests` of one file must stand together.
    pub fn new(matrix: &Matrix, requirements: &[&Requirement], tests: &[LiveTest]) -> Self {
        let mut vocabulary = Vocabulary::default();
        let queries = requirements
            .iter()
            .map(|row| query(matrix, row, &mut vocabulary));
        let queries: Vec<Bag> = queries.collect();
        let by_file: Vec<&[LiveTest]> = tests
            .chunk_by(|a, b| a.file.path() == b.file.path())
            .collect();
        let (files, documents): (Vec<Bag>, Vec<Vec<Bag>>) = (by_file.par_iter())
            .with_min_len(by_file.len() / (4 * rayon::current_num_threads()) + 1)
            .map_init(
                || Tokenizer::new(&vocabulary),
                |tokenizer, tests| read_file(tests, tokenizer),
            )
            .unzip();
        let documents: Vec<Bag> = documents.into_iter().flatten().collect();
        let positions = by_file.iter().enumerate();
        Self {
            tests: Index::new(&documents, vocabulary.len(), OF_TESTS),
            files: Index::new(&files, vocabulary.len(), OF_FILES),
            file_of: positions
                .flat_map(|(file, tests)| vec![file; tests.len()])
                .collect(),
            vocabulary,
            queries,
            documents,
        }
    }

    /// The words of `requirement` that the test at position `test` has too, the rarest first.
    pub fn shared_words(&self, requirement: &Requirement, test: usize) -> Vec<String> {
        let mut shared = Vec::new();
        for text in requirement.text_and_title().chain([requirement.bare_id()]) {
            let known =
                words(text).filter_map(|(_, word)| Some((self.vocabulary.term_of(word)?, word)));
            shared.extend(known.filter(|&(term, _)| self.documents[test].has(term)));
        }
        shared.sort_by_key(|&(term, _)| term);
        shared.dedup_by_key(|&mut (term, _)| term);
        shared.sort_by(|a, b| self.tests.rarity(b.0).total_cmp(&self.tests.rarity(a.0)));
        let shown = shared.into_iter().take(MOST_WORDS_SHOWN);
        shown.map(|(_, word)| word.to_lowercase()).collect()
    }

    /// The score of a test that had every word of the query very often.
    pub fn ideal_score(&self, query: &Bag) -> f32 {
        let words = query
            .weights
            .iter()
            .filter(|(term, _)| !self.vocabulary.is_pair(*term));
        words
            .map(|&(term, weight)| weight * self.tests.rarity(term))
            .sum()
    }
}

fn query(matrix: &Matrix, requirement: &Requirement, vocabulary: &mut Vocabulary) -> Bag {
    let roles = &matrix.axes.roles;
    let own_roles = requirement
        .roles
        .iter()
        .filter(|_| requirement.roles != roles.all());
    let name = requirement.bare_id().rsplit('~').next();
    let topics = requirement.label_values(&TOPIC_LABELS).chain(name);
    let topics = topics.chain(own_roles.filter_map(|role| roles.name(role)));
    let texts = (requirement.text_and_title().map(|text| (text, 1.0)))
        .chain(topics.map(|text| (text, ID_AND_TOPICS)))
        .chain([(&*requirement.area, AREA)]);
    let mut bag = Bag::default();
    for (text, weight) in texts {
        bag.weights.extend(
            vocabulary
                .learn(text)
                .into_iter()
                .map(|term| (term, weight)),
        );
    }
    let mut bag = bag.merge();
    for (term, weight) in &mut bag.weights {
        *weight = weight.powf(REPEAT_POWER) * if vocabulary.is_pair(*term) { PAIR } else { 1.0 };
    }
    bag
}

/// The document of the file that all the `tests` are in, and that of each test.
fn read_file(tests: &[LiveTest], tokenizer: &mut Tokenizer) -> (Bag, Vec<Bag>) {
    let file = &tests[0].file;
    let (tokens, path) = (tokenizer.tokens(file.text()), tokenizer.tokens(file.path()));
    let mut whole = Bag::default();
    whole.add(&tokens, 1.0);
    let document = |test: &LiveTest| {
        let mut bag = Bag::default();
        bag.add(&path, PATH);
        for (height, segment) in test.item().name.path.iter().rev().enumerate() {
            bag.add(
                &tokenizer.tokens(segment),
                if height == 0 { NAME } else { SUITE },
            );
        }
        add_source(&mut bag, test, &tokens);
        bag.merge()
    };
    (whole.merge(), tests.iter().map(document).collect())
}

/// Adds the test's code and the comments above it. `tokens` are those of its file.
fn add_source(bag: &mut Bag, test: &LiveTest, tokens: &[Token]) {
    let (outline, text, span) = (&test.file.outline, test.file.text(), test.span().range());
    let above = block_above(text, &outline.comments, span.start);
    let start = above.map_or(span.start, |block| block.span.start);
    let count_before = |offset| tokens.partition_point(|token| token.offset < offset);
    let mut sentence: Option<(usize, bool)> = None;
    for token in &tokens[count_before(start)..count_before(span.end)] {
        // A string that has a space is a message, and so is prose as a comment is.
        sentence = sentence.filter(|&(end, _)| token.offset < end).or_else(|| {
            let string = range_around(&outline.strings, token.offset);
            let string = string.map(|range| (range.end, text[range.clone()].contains(' ')));
            string.or_else(|| Some((range_around(&outline.comments, token.offset)?.end, true)))
        });
        let is_prose = sentence.is_some_and(|(_, is_prose)| is_prose);
        bag.add(
            std::slice::from_ref(token),
            if is_prose { PROSE } else { 1.0 },
        );
    }
}
