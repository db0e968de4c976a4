//! Turns prose and code into terms: stemmed words, and pairs of those that stand together.

use rust_stemmers::{Algorithm, Stemmer};
use rustc_hash::FxHashMap;

use crate::claims::tags::ids::parts;

/// They are left out of a pair, so that "close the stream" meets `close_stream`. They are rare in
/// code, where they would otherwise pass for telling.
const FUNCTION_WORDS: &str = "\
    an and any are as at be been by can for from has have if in into is it its may must of on or shall should such \
    that the their then there these this those to was were when where which will with";

/// An index into the vocabulary.
pub type Term = u32;

/// The terms that the requirements have. No other can match, so no other is kept.
#[derive(Default)]
pub struct Vocabulary {
    words: FxHashMap<String, Term>,
    pairs: FxHashMap<(Term, Term), Term>,
    /// The term of each spelling that has been met. `None` for a function word.
    spellings: FxHashMap<String, Option<Term>>,
    is_pair: Vec<bool>,
}

/// One word of a test's file.
#[derive(Clone, Copy)]
pub struct Token {
    pub offset: usize,
    pub word: Option<Term>,
    /// That of the word before it and this one.
    pub pair: Option<Term>,
}

/// The words of `text`, each with its offset. Chinese and Japanese have one for each character.
pub fn words(text: &str) -> impl Iterator<Item = (usize, &str)> {
    parts(text).into_iter().flat_map(move |part| {
        let is_unspaced = |c: char| ('\u{3040}'..='\u{9fff}').contains(&c);
        let pieces = text[part.clone()].split_inclusive(is_unspaced);
        pieces.scan(part.start, |offset, piece| {
            *offset += piece.len();
            Some((*offset - piece.len(), piece))
        })
    })
}

/// `None` for a function word, or a single letter or digit.
fn stem(word: &str) -> Option<String> {
    let word = word.to_lowercase();
    let is_telling = word.len() > 1 && !FUNCTION_WORDS.split(' ').any(|known| known == word);
    is_telling.then(|| Stemmer::create(Algorithm::English).stem(&word).into_owned())
}

impl Vocabulary {
    pub fn len(&self) -> usize {
        self.is_pair.len()
    }

    pub fn is_pair(&self, term: Term) -> bool {
        self.is_pair[term as usize]
    }

    /// The terms of a requirement's `text`, which are added if they are new.
    pub fn learn(&mut self, text: &str) -> Vec<Term> {
        let mut terms: Vec<Term> = words(text)
            .filter_map(|(_, word)| self.learn_word(word))
            .collect();
        for index in 1..terms.len() {
            let next = self.is_pair.len() as Term;
            let pair = *self
                .pairs
                .entry((terms[index - 1], terms[index]))
                .or_insert(next);
            self.is_pair.extend((pair == next).then_some(true));
            terms.push(pair);
        }
        terms
    }

    fn learn_word(&mut self, word: &str) -> Option<Term> {
        if let Some(&known) = self.spellings.get(word) {
            return known;
        }
        let next = self.is_pair.len() as Term;
        let term = stem(word).map(|stem| *self.words.entry(stem).or_insert(next));
        self.is_pair.extend((term == Some(next)).then_some(false));
        self.spellings.insert(word.to_owned(), term);
        term
    }

    /// The term of a `word` of some requirement.
    pub fn term_of(&self, word: &str) -> Option<Term> {
        *self.spellings.get(word)?
    }
}

/// Reads tests. It remembers each spelling, since stemming is slow.
pub struct Tokenizer<'a> {
    vocabulary: &'a Vocabulary,
    spellings: FxHashMap<Box<str>, Spelling>,
}

#[derive(Clone, Copy)]
enum Spelling {
    FunctionWord,
    Unknown,
    Known(Term),
}

impl<'a> Tokenizer<'a> {
    pub fn new(vocabulary: &'a Vocabulary) -> Self {
        Self {
            vocabulary,
            spellings: FxHashMap::default(),
        }
    }

    pub fn tokens(&mut self, text: &str) -> Vec<Token> {
        let mut tokens: Vec<Token> = Vec::new();
        for (offset, spelling) in words(text) {
            let word = match self.look_up(spelling) {
                Spelling::FunctionWord => continue,
                Spelling::Unknown => None,
                Spelling::Known(term) => Some(term),
            };
            let both = tokens.last().and_then(|last| last.word).zip(word);
            let pair = both.and_then(|both| self.vocabulary.pairs.get(&both).copied());
            tokens.push(Token { offset, word, pair });
        }
        tokens
    }

    fn look_up(&mut self, word: &str) -> Spelling {
        if let Some(&known) = self.spellings.get(word) {
            return known;
        }
        let spelling = match stem(word).map(|stem| self.vocabulary.words.get(&stem)) {
            None => Spelling::FunctionWord,
            Some(None) => Spelling::Unknown,
            Some(Some(&term)) => Spelling::Known(term),
        };
        self.spellings.insert(word.into(), spelling);
        spelling
    }
}

#[cfg(test)]
mod tests {
    use super::{Tokenizer, Vocabulary};

    #[test]
    fn prose_meets_code_in_words_and_pairs() {
        let mut vocabulary = Vocabulary::default();
        let terms = vocabulary.learn("It MUST close the streams with 404. 记录");
        let tokens =
            Tokenizer::new(&vocabulary).tokens("fn closesStream(x: u8) { is(404) } // 记录");
        let met: Vec<_> = tokens
            .iter()
            .flat_map(|token| [token.word, token.pair])
            .flatten()
            .collect();
        assert_eq!((terms.len(), met.len()), (9, 9));
        let others = Tokenizer::new(&vocabulary).tokens("fn opens_file() { is(200) }");
        assert!(others.iter().all(|token| token.word.is_none()));
    }
}
