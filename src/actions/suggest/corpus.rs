//! The requirements as queries, and the tests as documents. The weights were chosen on projects whose
//! links are known, as `docs/linking.md` describes.

use rayon::prelude::*;

use super::bm25::{Bag, Index};
use super::terms::{Term, Token, Tokenizer, Vocabulary, words};
use crate::catalogue::shape::is_coded;
use crate::claims::comments::block_above;
use crate::frameworks::range_around;
use crate::matrix::Matrix;
use crate::model::Requirement;
use crate::workspace::LiveTest;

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
    documents: Vec<Document>,
    pub tests: Index,
    /// For each test, a number for its file.
    pub file_of: Vec<usize>,
}

/// One test.
struct Document {
    terms: Bag,
    /// The words of its own name. `None` for one that no requirement has.
    name: Vec<Option<Term>>,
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
        let documents: Vec<Document> = (by_file.par_iter())
            .with_min_len(by_file.len() / (4 * rayon::current_num_threads()) + 1)
            .map_init(
                || Tokenizer::new(&vocabulary),
                |tokenizer, tests| read_file(tests, tokenizer),
            )
            .flatten_iter()
            .collect();
        let positions = by_file.iter().enumerate();
        Self {
            tests: Index::new(documents.iter().map(|it| &it.terms), vocabulary.len()),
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
        // Every test of a project may have the `FR` of `FR-001` in its name.
        let worded_id = Some(requirement.bare_id()).filter(|id| !is_coded(id));
        for text in requirement.text_and_title().chain(worded_id) {
            let known =
                words(text).filter_map(|(_, word)| Some((self.vocabulary.term_of(word)?, word)));
            shared.extend(known.filter(|&(term, _)| self.documents[test].terms.has(term)));
        }
        shared.sort_by_key(|&(term, _)| term);
        shared.dedup_by_key(|&mut (term, _)| term);
        shared.sort_by(|a, b| self.tests.rarity(b.0).total_cmp(&self.tests.rarity(a.0)));
        let shown = shared.into_iter().take(MOST_WORDS_SHOWN);
        shown.map(|(_, word)| word.to_lowercase()).collect()
    }

    /// The share of the words in the name of `test` that the query has. A test that is about
    /// something else as well has less. One word is added, so that a name of one says less.
    pub fn share_of_name(&self, query: &Bag, test: usize) -> f32 {
        let name = &self.documents[test].name;
        let shared = name.iter().flatten().filter(|&&term| query.has(term));
        shared.count() as f32 / (name.len() + 1) as f32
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

/// The documents of some `tests` of one file.
fn read_file(tests: &[LiveTest], tokenizer: &mut Tokenizer) -> Vec<Document> {
    let file = &tests[0].file;
    let (tokens, path) = (tokenizer.tokens(file.text()), tokenizer.tokens(file.path()));
    let document = |test: &LiveTest| {
        let segments = test.item().name.path.iter();
        let mut suites: Vec<Vec<Token>> = segments.map(|it| tokenizer.tokens(it)).collect();
        let name = suites.pop().unwrap_or_default();
        let mut terms = Bag::default();
        terms.add(&path, PATH);
        terms.add(&suites.concat(), SUITE);
        terms.add(&name, NAME);
        add_source(&mut terms, test, &tokens);
        Document {
            terms: terms.merge(),
            name: name.iter().map(|token| token.word).collect(),
        }
    };
    tests.iter().map(document).collect()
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
