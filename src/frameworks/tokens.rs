//! The lexer that every language shares: words, punctuation and matched brackets. A language adds only its
//! comments and literals.

use std::ops::Range;

use memchr::memmem;

use crate::diagnostic::limits;
use crate::files::line_end;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Word,
    Str,
    Open,
    Close,
    Punctuation,
    /// A literal or a body whose content does not matter.
    Literal,
}

#[derive(Clone, Copy, Debug)]
struct Token {
    kind: Kind,
    start: usize,
    end: usize,
    /// The index of a bracket's partner, and otherwise the token's own.
    partner: usize,
}

pub struct Tokens<'a> {
    pub text: &'a str,
    list: Vec<Token>,
    open: Vec<usize>,
    pub comments: Vec<Range<usize>>,
    /// The offset of the first bracket that has no partner, or lies too deep.
    pub unbalanced: Option<usize>,
}

/// Given the offset of a punctuation byte, takes the comment or literal that starts there and returns its end.
pub type Special<'s, 'a> = &'s mut dyn FnMut(&mut Tokens<'a>, usize) -> Option<usize>;

impl<'a> Tokens<'a> {
    pub fn new(text: &'a str) -> Self {
        Self {
            text,
            list: Vec::new(),
            open: Vec::new(),
            comments: Vec::new(),
            unbalanced: None,
        }
    }

    pub fn lex(text: &'a str, special: Special<'_, 'a>) -> Self {
        // Enough for most files, which then never wait for the lists to grow.
        let mut tokens = Self {
            list: Vec::with_capacity(1024),
            comments: Vec::with_capacity(64),
            ..Self::new(text)
        };
        let mut at = tokens.lex_from(0, special);
        while at < text.len() {
            tokens.unbalanced.get_or_insert(at);
            at = tokens.lex_from(at + 1, special);
        }
        tokens.unbalanced = tokens
            .unbalanced
            .or(tokens.open.first().map(|&open| tokens.start(open)));
        tokens
    }

    /// Stops at the end of the text, or at a closing bracket that was not opened, and returns that offset.
    pub fn lex_from(&mut self, mut at: usize, special: Special<'_, 'a>) -> usize {
        let bytes = self.text.as_bytes();
        while let Some(&byte) = bytes.get(at) {
            at = match byte {
                0..=b' ' => at + 1,
                _ if is_word_byte(byte) => {
                    let length = bytes[at..].iter().position(|&byte| !is_word_byte(byte));
                    self.push(
                        Kind::Word,
                        at..length.map_or(bytes.len(), |length| at + length),
                    )
                }
                b')' | b']' | b'}' => {
                    let Some(open) = self.open.pop() else {
                        return at;
                    };
                    if !matches!(
                        [bytes[self.start(open)], byte],
                        [b'(', b')'] | [b'[', b']'] | [b'{', b'}']
                    ) {
                        self.unbalanced.get_or_insert(at);
                    }
                    self.list[open].partner = self.list.len();
                    self.list.push(Token {
                        kind: Kind::Close,
                        start: at,
                        end: at + 1,
                        partner: open,
                    });
                    at + 1
                }
                _ => special(self, at).unwrap_or_else(|| self.punctuation(at)),
            };
        }
        bytes.len()
    }

    fn punctuation(&mut self, at: usize) -> usize {
        if !matches!(self.text.as_bytes()[at], b'(' | b'[' | b'{') {
            return self.push(Kind::Punctuation, at..at + 1);
        }
        // The outlines recurse once a level, so this also bounds their stack.
        if self.open.len() >= limits::NESTING {
            self.unbalanced.get_or_insert(at);
            return self.text.len();
        }
        self.open.push(self.list.len());
        self.push(Kind::Open, at..at + 1)
    }

    pub fn push(&mut self, kind: Kind, range: Range<usize>) -> usize {
        self.list.push(Token {
            kind,
            start: range.start,
            end: range.end,
            partner: self.list.len(),
        });
        range.end
    }

    pub fn comment(&mut self, range: Range<usize>) -> usize {
        self.comments.push(range.clone());
        range.end
    }

    /// Takes a `//` or `/* */` comment, if one starts at `at`.
    pub fn slash_comment(&mut self, at: usize) -> Option<usize> {
        match self.text.as_bytes().get(at..at + 2)? {
            b"//" => Some(self.comment(at..line_end(self.text, at))),
            b"/*" => Some(self.comment(at..past(self.text, at + 2, "*/"))),
            _ => None,
        }
    }

    /// Takes the string that opens with the quote at `at` and ends on its line.
    pub fn line_string(&mut self, at: usize) -> usize {
        let end = past_unescaped(self.text, at + 1, &self.text[at..=at], true);
        self.push(Kind::Str, at..end)
    }

    pub fn len(&self) -> usize {
        self.list.len()
    }

    pub fn kind(&self, index: usize) -> Option<Kind> {
        self.list.get(index).map(|token| token.kind)
    }

    /// The text of a token, and `""` past either end.
    pub fn at(&self, index: usize) -> &'a str {
        self.list
            .get(index)
            .and_then(|token| self.text.get(token.start..token.end))
            .unwrap_or("")
    }

    pub fn before(&self, index: usize, distance: usize) -> &'a str {
        self.at(index.wrapping_sub(distance))
    }

    /// Whether these tokens stand one after another from `index`.
    pub fn reads(&self, index: usize, expected: &[&str]) -> bool {
        expected
            .iter()
            .enumerate()
            .all(|(offset, word)| self.at(index.wrapping_add(offset)) == *word)
    }

    pub fn start(&self, index: usize) -> usize {
        self.list
            .get(index)
            .map_or(self.text.len(), |token| token.start)
    }

    /// The index after a token, or after the whole group that it opens.
    pub fn after(&self, index: usize) -> usize {
        self.list
            .get(index)
            .map_or(index, |token| token.partner.max(index))
            + 1
    }

    /// The indices between the bracket at `index` and its partner.
    pub fn inside(&self, index: usize) -> Range<usize> {
        index + 1..self.after(index) - 1
    }

    /// The bytes from the token at `first` through the token or group at `last`.
    pub fn span(&self, first: usize, last: usize) -> Range<usize> {
        self.start(first)
            ..self
                .list
                .get(self.after(last) - 1)
                .map_or(self.text.len(), |token| token.end)
    }

    /// The indices in `range` that are not inside a nested group.
    pub fn siblings(&self, range: Range<usize>) -> impl Iterator<Item = usize> {
        let end = range.end.min(self.len());
        std::iter::successors(Some(range.start), |&index| Some(self.after(index)))
            .take_while(move |&index| index < end)
    }

    /// The siblings before `index`, nearest first, back to the bracket that holds them.
    pub fn earlier_siblings(&self, index: usize) -> impl Iterator<Item = usize> {
        let previous = |&index: &usize| {
            self.list
                .get(index.checked_sub(1)?)
                .filter(|token| token.kind != Kind::Open)
                .map(|token| token.partner)
        };
        std::iter::successors(previous(&index), previous)
    }

    pub fn opens_line(&self, index: usize) -> bool {
        let previous = index
            .checked_sub(1)
            .and_then(|previous| self.list.get(previous));
        previous.is_none_or(|previous| {
            self.text
                .get(previous.end..self.start(index))
                .is_some_and(|gap| gap.contains('\n'))
        })
    }

    pub fn opens_statement(&self, index: usize) -> bool {
        matches!(self.before(index, 1), "{" | "}" | ";")
    }

    /// The tokens of `range` with nothing between them, for comparing short phrases.
    pub fn spelled(&self, range: Range<usize>) -> String {
        range.take(32).map(|index| self.at(index)).collect()
    }

    /// The value of the string literal at `index`, for the escapes that languages have in common.
    pub fn string(&self, index: usize) -> Option<String> {
        let literal = (self.kind(index)? == Kind::Str).then(|| self.at(index))?;
        let mut chars = literal.get(1..literal.len() - 1)?.chars();
        let mut value = String::new();
        while let Some(c) = chars.next() {
            value.extend(if c == '\\' {
                escaped(&mut chars)
            } else {
                Some(c)
            });
        }
        Some(value)
    }
}

fn escaped(chars: &mut std::str::Chars) -> Option<char> {
    let digits: String = match chars.next()? {
        'n' => return Some('\n'),
        'r' => return Some('\r'),
        't' => return Some('\t'),
        '\n' => return None,
        'u' if chars.as_str().starts_with('{') => chars.skip(1).take_while(|&c| c != '}').collect(),
        'u' => chars.take(4).collect(),
        'x' => chars.take(2).collect(),
        other => return Some(other),
    };
    char::from_u32(u32::from_str_radix(&digits, 16).ok()?)
}

pub fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'$' || !byte.is_ascii()
}

/// The offset after the next `close`, or the end of the text.
pub fn past(text: &str, from: usize, close: &str) -> usize {
    let rest = text.as_bytes().get(from..).unwrap_or_default();
    memmem::find(rest, close.as_bytes()).map_or(text.len(), |at| from + at + close.len())
}

/// Like `past`, where a backslash escapes. With `one_line`, an unclosed literal cannot swallow the file.
pub fn past_unescaped(text: &str, mut at: usize, close: &str, one_line: bool) -> usize {
    let (bytes, close) = (text.as_bytes(), close.as_bytes());
    while let Some(offset) = bytes
        .get(at..)
        .and_then(|rest| memchr::memchr3(b'\\', b'\n', close[0], rest))
    {
        at += offset;
        match bytes[at] {
            b'\\' => at += 2,
            b'\n' if one_line => return at,
            _ if bytes[at..].starts_with(close) => return at + close.len(),
            _ => at += 1,
        }
    }
    text.len()
}
