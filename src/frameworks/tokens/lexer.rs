//! The lexer that every language shares. It reads words, punctuation and brackets, and asks the
//! language about comments and literals.
//!
//! Each method that consumes text returns the offset at which lexing goes on.

use std::ops::Range;

use super::{Kind, Token, Tokens, is_word_byte, past, past_unescaped_on_line};
use crate::diagnostic::limits;
use crate::files::line_end;

/// A language's own part of the lexer. It is called with the offset of each punctuation character
/// and opening bracket. If a comment or a literal starts there, it adds that to the tokens and
/// returns its end. Otherwise it returns `None`.
pub type Special<'s, 'a> = &'s mut dyn FnMut(&mut Tokens<'a>, usize) -> Option<usize>;

// Enough for most files, so that their lists are allocated only once.
const INITIAL_TOKENS: usize = 1024;
const INITIAL_COMMENTS: usize = 64;

impl<'a> Tokens<'a> {
    /// No tokens yet. Use this with [`Self::lex_from`] to lex a part of `text`.
    pub fn new(text: &'a str) -> Self {
        Self {
            text,
            list: Vec::new(),
            open_brackets: Vec::new(),
            comments: Vec::new(),
            skimmed_strings: Vec::new(),
            unbalanced: None,
        }
    }

    /// Lexes the whole of `text`.
    pub fn lex(text: &'a str, special: Special<'_, 'a>) -> Self {
        let mut tokens = Self::new(text);
        tokens.list.reserve(INITIAL_TOKENS);
        tokens.comments.reserve(INITIAL_COMMENTS);
        let mut stop = tokens.lex_from(0, special);
        // Go on after a stray closing bracket, so that the comments after it are still found.
        while stop < text.len() {
            tokens.mark_unbalanced(stop);
            stop = tokens.lex_from(stop + 1, special);
        }
        if let Some(&never_closed) = tokens.open_brackets.first() {
            tokens.mark_unbalanced(tokens.start(never_closed));
        }
        tokens
    }

    /// Lexes up to a closing bracket that was not opened, or else to the end of the text. Returns
    /// the offset at which it stopped.
    pub fn lex_from(&mut self, mut offset: usize, special: Special<'_, 'a>) -> usize {
        let bytes = self.text.as_bytes();
        while let Some(&byte) = bytes.get(offset) {
            offset = match byte {
                // White space and control characters.
                0..=b' ' => offset + 1,
                _ if is_word_byte(byte) => self.word(offset),
                b')' | b']' | b'}' => match self.open_brackets.pop() {
                    Some(opening) => self.closing_bracket(offset, opening),
                    None => return offset,
                },
                _ => match special(self, offset) {
                    Some(end) => end,
                    None if matches!(byte, b'(' | b'[' | b'{') => {
                        self.open_group(offset..offset + 1)
                    }
                    None => self.push(Kind::Punctuation, offset..offset + 1),
                },
            };
        }
        bytes.len()
    }

    fn word(&mut self, start: usize) -> usize {
        let rest = &self.text.as_bytes()[start..];
        let length = rest.iter().position(|&byte| !is_word_byte(byte));
        self.push(Kind::Word, start..start + length.unwrap_or(rest.len()))
    }

    /// Adds the bytes of `range` as a token that opens a group: a bracket, or a keyword such as `do`.
    pub fn open_group(&mut self, range: Range<usize>) -> usize {
        // The outlines recurse once for each level, so this limit also bounds their stack.
        if self.open_brackets.len() >= limits::NESTING {
            self.mark_unbalanced(range.start);
            return self.text.len();
        }
        self.open_brackets.push(self.list.len());
        self.push(Kind::Open, range)
    }

    /// Adds the bytes of `range` as the token that closes the innermost group, whatever opened that.
    pub fn close_group(&mut self, range: Range<usize>) -> usize {
        match self.open_brackets.pop() {
            Some(opening) => self.partner(opening, range),
            None => {
                self.mark_unbalanced(range.start);
                range.end
            }
        }
    }

    /// Adds the bracket at `offset` as the partner of the token at index `opening`.
    fn closing_bracket(&mut self, offset: usize, opening: usize) -> usize {
        let bytes = self.text.as_bytes();
        let pair = [bytes[self.start(opening)], bytes[offset]];
        if !matches!(&pair, b"()" | b"[]" | b"{}") {
            self.mark_unbalanced(offset);
        }
        self.partner(opening, offset..offset + 1)
    }

    fn partner(&mut self, opening: usize, range: Range<usize>) -> usize {
        self.list[opening].partner = self.list.len();
        self.list.push(Token {
            kind: Kind::Close,
            start: range.start,
            end: range.end,
            partner: opening,
        });
        range.end
    }

    /// How many brackets are open.
    pub fn depth(&self) -> usize {
        self.open_brackets.len()
    }

    /// Records a problem with the bracket at `offset`, unless one has been recorded already.
    pub fn mark_unbalanced(&mut self, offset: usize) {
        self.unbalanced.get_or_insert(offset);
    }

    /// Adds the bytes of `range` as one token.
    pub fn push(&mut self, kind: Kind, range: Range<usize>) -> usize {
        self.list.push(Token {
            kind,
            start: range.start,
            end: range.end,
            partner: self.list.len(),
        });
        range.end
    }

    /// Adds the bytes of `range` as a comment.
    pub fn comment(&mut self, range: Range<usize>) -> usize {
        self.comments.push(range.clone());
        range.end
    }

    /// Adds a `//` or `/* */` comment, if one begins at `start`.
    pub fn slash_comment(&mut self, start: usize) -> Option<usize> {
        let after_opener = start + 2;
        let end = match self.text.as_bytes().get(start..after_opener)? {
            b"//" => line_end(self.text, start),
            b"/*" => past(self.text, after_opener, "*/"),
            _ => return None,
        };
        Some(self.comment(start..end))
    }

    /// Like [`Self::slash_comment`], in a language whose block comments nest.
    pub fn nesting_slash_comment(&mut self, start: usize) -> Option<usize> {
        let bytes = self.text.as_bytes();
        if !bytes[start..].starts_with(b"/*") {
            return self.slash_comment(start);
        }
        let mut end = start + 2;
        let mut depth = 1_usize;
        while depth > 0 && end < bytes.len() {
            match &bytes[end..] {
                [b'/', b'*', ..] => {
                    depth += 1;
                    end += 2;
                }
                [b'*', b'/', ..] => {
                    depth -= 1;
                    end += 2;
                }
                _ => end += 1,
            }
        }
        Some(self.comment(start..end))
    }

    /// Adds the string that opens with the quote at `start`, and cannot go past the end of its line.
    pub fn line_string(&mut self, start: usize) -> usize {
        let quote = &self.text[start..=start];
        let end = past_unescaped_on_line(self.text, start + 1, quote);
        self.push(Kind::Str, start..end)
    }
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;

    /// Lexes a language that has C's comments and strings.
    pub fn lex(text: &str) -> Tokens<'_> {
        Tokens::lex(text, &mut |tokens, offset| match text.as_bytes()[offset] {
            b'"' => Some(tokens.line_string(offset)),
            _ => tokens.slash_comment(offset),
        })
    }

    fn comments(text: &str) -> Vec<&str> {
        let ranges = lex(text).comments.into_iter();
        ranges.map(|range| &text[range]).collect()
    }

    #[test]
    fn each_kind_of_token() {
        let tokens = lex(r#"naïve_$1 ::("a)\"")"#);
        let described: Vec<_> = (0..tokens.len())
            .map(|index| (tokens.kind(index).unwrap(), tokens.at(index)))
            .collect();
        let expected = [
            (Kind::Word, "naïve_$1"),
            (Kind::Punctuation, ":"),
            (Kind::Punctuation, ":"),
            (Kind::Open, "("),
            (Kind::Str, r#""a)\"""#),
            (Kind::Close, ")"),
        ];
        assert_eq!(described, expected);
        assert_eq!(tokens.unbalanced, None);
    }

    #[test]
    fn comments_are_kept_apart_from_tokens() {
        let text = "a / b // one (\n/*/ two */ \"// three\" /* never closed";
        assert_eq!(
            comments(text),
            ["// one (", "/*/ two */", "/* never closed"]
        );
        assert_eq!(lex(text).spelled(0..9), "a/b\"// three\"");
    }

    #[test]
    fn the_first_bad_bracket_is_recorded() {
        assert_eq!(lex("a ) )").unbalanced, Some(2));
        assert_eq!(lex("a ( ]").unbalanced, Some(4));
        assert_eq!(lex("() { (").unbalanced, Some(3));
    }

    #[test]
    fn comments_after_a_stray_bracket_are_found() {
        assert_eq!(comments("} // here"), ["// here"]);
    }

    #[test]
    fn nesting_is_limited() {
        let nested = |depth: usize| "(".repeat(depth) + &")".repeat(depth);
        let limit = limits::NESTING;
        assert_eq!(lex(&nested(limit)).unbalanced, None);
        assert_eq!(lex(&nested(limit + 1)).unbalanced, Some(limit));
    }

    #[test]
    fn lexing_a_part_stops_at_the_bracket_that_closes_it() {
        let mut tokens = Tokens::new("${ f({}) } rest");
        assert_eq!(tokens.lex_from(2, &mut |_, _| None), 9);
        assert_eq!(tokens.spelled(0..9), "f({})");
    }
}
