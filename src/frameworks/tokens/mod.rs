//! A source file as a flat list of tokens, and the ways to move around in it.
//!
//! Finding tests needs no full parser. Words, punctuation and matched brackets are enough, and
//! those are the same in every language. A token is named by its index in the list, and a place in
//! the text by its byte offset. A *group* is a pair of brackets with all that is between them.
//!
//! Any index is safe to ask about, so a caller can look ahead without checking for the end.

mod lexer;
mod text;

use std::iter::successors;
use std::ops::Range;

pub use text::{is_word_byte, past, past_unescaped, past_unescaped_on_line};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// A name, a keyword or a number.
    Word,
    /// A string literal, with its quotes.
    Str,
    /// `(`, `[` or `{`.
    Open,
    /// `)`, `]` or `}`.
    Close,
    /// Any other single character, so `::` is two tokens.
    Punctuation,
    /// A literal or a body whose content does not matter.
    Literal,
}

#[derive(Clone, Copy, Debug)]
struct Token {
    kind: Kind,
    start: usize,
    end: usize,
    /// The index of a bracket's partner. Any other token has its own index here.
    partner: usize,
}

pub struct Tokens<'a> {
    pub text: &'a str,
    list: Vec<Token>,
    /// The indices of the brackets that the lexer has not yet seen closed, outermost first.
    open_brackets: Vec<usize>,
    /// The byte ranges of the comments, which are not tokens.
    pub comments: Vec<Range<usize>>,
    /// The bytes of the string literals inside a [`Kind::Literal`], which are not tokens either.
    pub skimmed_strings: Vec<Range<usize>>,
    /// The offset of the first bracket that has no partner, or is nested too deeply.
    pub unbalanced: Option<usize>,
}

impl<'a> Tokens<'a> {
    pub fn len(&self) -> usize {
        self.list.len()
    }

    pub fn kind(&self, index: usize) -> Option<Kind> {
        self.list.get(index).map(|token| token.kind)
    }

    /// The text of a token, or `""` if there is none at `index`.
    pub fn at(&self, index: usize) -> &'a str {
        self.list
            .get(index)
            .and_then(|token| self.text.get(token.start..token.end))
            .unwrap_or("")
    }

    /// The text of the token `distance` places before `index`, or `""` if there is none.
    pub fn before(&self, index: usize, distance: usize) -> &'a str {
        self.at(index.wrapping_sub(distance))
    }

    /// Whether the tokens from `index` on have the `expected` texts.
    pub fn reads(&self, index: usize, expected: &[&str]) -> bool {
        expected
            .iter()
            .enumerate()
            .all(|(distance, text)| self.at(index.wrapping_add(distance)) == *text)
    }

    /// The offset of a token, or the end of the text if there is none at `index`.
    pub fn start(&self, index: usize) -> usize {
        self.list
            .get(index)
            .map_or(self.text.len(), |token| token.start)
    }

    /// The index of the last token of the group that opens at `index`. For a token that opens no
    /// group, this is `index` itself.
    pub fn group_end(&self, index: usize) -> usize {
        self.list
            .get(index)
            .map_or(index, |token| token.partner.max(index))
    }

    /// The index after a token, or after the whole group that it opens.
    pub fn after(&self, index: usize) -> usize {
        self.group_end(index) + 1
    }

    /// The indices between the bracket at `index` and its partner. Empty if it opens no group.
    pub fn inside(&self, index: usize) -> Range<usize> {
        index + 1..self.group_end(index)
    }

    /// The bytes from the token at `first` through the token or group at `last`.
    pub fn span(&self, first: usize, last: usize) -> Range<usize> {
        let last_token = self.list.get(self.group_end(last));
        self.start(first)..last_token.map_or(self.text.len(), |token| token.end)
    }

    /// The indices in `range`, with each group represented by its opening bracket alone. In
    /// `f(x, y);` these are `f`, `(` and `;`.
    pub fn siblings(&self, range: Range<usize>) -> impl Iterator<Item = usize> {
        let end = range.end.min(self.len());
        successors(Some(range.start), |&index| Some(self.after(index)))
            .take_while(move |&index| index < end)
    }

    /// The siblings directly inside the group that opens at `index`.
    pub fn children(&self, index: usize) -> impl Iterator<Item = usize> {
        self.siblings(self.inside(index))
    }

    /// What stands between the commas of the group that opens at `index`, such as each argument.
    pub fn split_at_commas(&self, index: usize) -> Vec<Range<usize>> {
        let inside = self.inside(index);
        let commas = self.children(index).filter(|&child| self.at(child) == ",");
        let mut start = inside.start;
        commas
            .chain((!inside.is_empty()).then_some(inside.end))
            .map(|end| std::mem::replace(&mut start, end + 1)..end)
            .collect()
    }

    /// The siblings before `index`, nearest first, back to the bracket that holds them.
    pub fn earlier_siblings(&self, index: usize) -> impl Iterator<Item = usize> {
        successors(self.previous_sibling(index), |&index| {
            self.previous_sibling(index)
        })
    }

    fn previous_sibling(&self, index: usize) -> Option<usize> {
        let previous = self.previous_token(index)?;
        (previous.kind != Kind::Open).then_some(previous.partner)
    }

    fn previous_token(&self, index: usize) -> Option<&Token> {
        self.list.get(index.checked_sub(1)?)
    }

    /// Whether the token is the first on its line.
    pub fn opens_line(&self, index: usize) -> bool {
        let Some(previous) = self.previous_token(index) else {
            return true;
        };
        let gap = self.text.get(previous.end..self.start(index));
        gap.is_some_and(|gap| gap.contains('\n'))
    }

    /// Whether the token is the first of a statement, in a language that ends those with `;`.
    pub fn opens_statement(&self, index: usize) -> bool {
        matches!(self.before(index, 1), "{" | "}" | ";")
    }

    /// The tokens of `range` with nothing between them. It is for comparing with a short phrase,
    /// so a long range is cut off.
    pub fn spelled(&self, range: Range<usize>) -> String {
        const MAX_TOKENS: usize = 32;
        range.take(MAX_TOKENS).map(|index| self.at(index)).collect()
    }

    /// The bytes of each string literal.
    pub fn strings(&self) -> impl Iterator<Item = Range<usize>> {
        let strings = self.list.iter().filter(|token| token.kind == Kind::Str);
        let own = strings.map(|token| token.start..token.end);
        let mut all: Vec<_> = own.chain(self.skimmed_strings.iter().cloned()).collect();
        all.sort_by_key(|string| string.start);
        all.into_iter()
    }

    /// The bytes of each string, and of each other literal.
    pub fn literals(&self) -> impl Iterator<Item = Range<usize>> {
        let is_literal = |token: &&Token| matches!(token.kind, Kind::Str | Kind::Literal);
        self.list
            .iter()
            .filter(is_literal)
            .map(|token| token.start..token.end)
    }

    /// The value of the token at `index`, if it is a string literal.
    pub fn string(&self, index: usize) -> Option<String> {
        if self.kind(index)? != Kind::Str {
            return None;
        }
        let literal = self.at(index);
        let between_quotes = literal.get(1..literal.len().saturating_sub(1))?;
        Some(text::unescape(between_quotes))
    }
}

#[cfg(test)]
mod tests {
    use super::lexer::tests::lex;

    /// The texts of the tokens at `indices` in `source`.
    fn texts(source: &str, indices: impl Iterator<Item = usize>) -> Vec<&str> {
        let tokens = lex(source);
        indices.map(|index| tokens.at(index)).collect()
    }

    #[test]
    fn a_group_is_stepped_over_whole() {
        let source = "f(a, [b]) ; g";
        let tokens = lex(source);
        assert_eq!(tokens.inside(1), 2..7);
        assert_eq!(tokens.after(1), 8);
        assert_eq!(&source[tokens.span(0, 1)], "f(a, [b])");
        assert_eq!(texts(source, tokens.siblings(0..99)), ["f", "(", ";", "g"]);
        assert_eq!(texts(source, tokens.children(1)), ["a", ",", "["]);
    }

    #[test]
    fn earlier_siblings_stop_at_the_bracket_that_holds_them() {
        let source = "x { a (b) c }";
        let tokens = lex(source);
        assert_eq!(tokens.at(6), "c");
        assert_eq!(texts(source, tokens.earlier_siblings(6)), ["(", "a"]);
    }

    #[test]
    fn an_index_past_either_end_reads_as_nothing() {
        let tokens = lex("a b");
        assert_eq!(tokens.at(2), "");
        assert_eq!(tokens.before(0, 1), "");
        assert_eq!(tokens.kind(2), None);
        assert_eq!(tokens.span(7, 9), 3..3);
        assert!(tokens.inside(2).is_empty());
        assert!(tokens.reads(0, &["a", "b"]));
        assert!(!tokens.reads(1, &["b", "c"]));
    }

    #[test]
    fn lines_and_statements_start_at_different_tokens() {
        let source = "a; b // comment\n c";
        let tokens = lex(source);
        let line_starts = (0..tokens.len()).filter(|&index| tokens.opens_line(index));
        assert_eq!(texts(source, line_starts), ["a", "c"]);
        let statement_starts = (0..tokens.len()).filter(|&index| tokens.opens_statement(index));
        assert_eq!(texts(source, statement_starts), ["b"]);
    }

    #[test]
    fn only_a_string_has_a_value() {
        let tokens = lex(r#"word "a\tb""#);
        assert_eq!(tokens.string(0), None);
        assert_eq!(tokens.string(1).as_deref(), Some("a\tb"));
    }
}
