//! The parts of JavaScript that depend on what came before: regular expressions, templates and JSX.

use crate::diagnostic::limits;
use crate::frameworks::tokens::{Kind, Tokens, is_word_byte, past};

const BEFORE_EXPRESSION: [&str; 14] = [
    "return",
    "typeof",
    "instanceof",
    "in",
    "of",
    "new",
    "delete",
    "void",
    "throw",
    "case",
    "do",
    "else",
    "yield",
    "await",
];

pub fn lex(text: &str, has_jsx: bool) -> Tokens<'_> {
    let mut lexer = Lexer {
        text,
        has_jsx,
        depth: 0,
        retries: 4 * text.len() + 10_000,
    };
    Tokens::lex(text, &mut |tokens, at| lexer.special(tokens, at))
}

struct Lexer<'a> {
    text: &'a str,
    has_jsx: bool,
    depth: usize,
    /// Bytes that may still be read in vain, on a `<` or a `/` that turns out to be an operator.
    retries: usize,
}

impl<'a> Lexer<'a> {
    fn special(&mut self, tokens: &mut Tokens<'a>, at: usize) -> Option<usize> {
        let end = match self.text.as_bytes()[at] {
            b'"' | b'\'' => return Some(tokens.line_string(at)),
            b'`' => {
                let end = self.template(tokens, at).unwrap_or(self.text.len());
                return Some(tokens.push(Kind::Str, at..end));
            }
            b'#' if at == 0 => past(self.text, at, "\n"),
            b'/' if matches!(self.text.as_bytes().get(at + 1), Some(b'/' | b'*')) => {
                return tokens.slash_comment(at);
            }
            b'/' if self.may_open_literal(tokens) => self.regex(at)?,
            b'<' if self.has_jsx
                && self.may_open_literal(tokens)
                && !self.text[..at].ends_with('<') =>
            {
                let (comments, mut reached) = (tokens.comments.len(), at);
                if self.element(tokens, &mut reached).is_none() {
                    tokens.comments.truncate(comments);
                    self.retries = self.retries.saturating_sub(reached - at);
                    return None;
                }
                reached
            }
            _ => return None,
        };
        Some(tokens.push(Kind::Literal, at..end))
    }

    /// Whether an operand comes next, and not an operator.
    fn may_open_literal(&self, tokens: &Tokens) -> bool {
        let last = tokens.len().wrapping_sub(1);
        let is_operand = |index: usize| {
            matches!(tokens.kind(index), Some(Kind::Word | Kind::Close))
                && !BEFORE_EXPRESSION.contains(&tokens.at(index))
        };
        self.retries > 0
            && match (tokens.kind(last), tokens.at(last)) {
                (Some(Kind::Str | Kind::Literal), _) => false,
                (_, "}") => true,
                (_, ")") => tokens
                    .earlier_siblings(last + 1)
                    .nth(1)
                    .is_some_and(|at| matches!(tokens.at(at), "if" | "while")),
                // After `x++` and TypeScript's `x!`, the operand has already been.
                (_, "!") => !is_operand(last.wrapping_sub(1)) || tokens.opens_line(last),
                (_, sign @ ("+" | "-")) => tokens.before(last, 1) != sign,
                _ => !is_operand(last),
            }
    }

    fn regex(&mut self, open: usize) -> Option<usize> {
        let (bytes, mut at, mut in_class) = (self.text.as_bytes(), open + 1, false);
        loop {
            match bytes.get(at) {
                None | Some(b'\n') => {
                    self.retries = self.retries.saturating_sub(at - open);
                    return None;
                }
                Some(b'/') if !in_class => return Some(at + 1),
                Some(b'\\') => at += 1,
                Some(bracket @ (b'[' | b']')) => in_class = *bracket == b'[',
                _ => {}
            }
            at += 1;
        }
    }

    fn template(&mut self, tokens: &mut Tokens<'a>, open: usize) -> Option<usize> {
        let mut at = open + 1;
        loop {
            at = match self.text.as_bytes().get(at..)? {
                [] => return None,
                [b'`', ..] => return Some(at + 1),
                [b'\\', ..] => at + 2,
                [b'$', b'{', ..] => self.embedded(tokens, at + 1),
                _ => at + 1,
            };
        }
    }

    /// The offset after the code in the braces at `open`. Only its comments are kept.
    fn embedded(&mut self, tokens: &mut Tokens<'a>, open: usize) -> usize {
        if self.depth >= limits::NESTING {
            return self.text.len();
        }
        let mut inner = Tokens::new(self.text);
        self.depth += 1;
        let close = inner.lex_from(open + 1, &mut |tokens, at| self.special(tokens, at));
        self.depth -= 1;
        tokens.comments.append(&mut inner.comments);
        (close + 1).min(self.text.len())
    }

    /// Moves `at` past a JSX element. Fails on anything else that opens with `<`, such as type parameters.
    fn element(&mut self, tokens: &mut Tokens<'a>, at: &mut usize) -> Option<()> {
        let bytes = self.text.as_bytes();
        let mut open = 0usize;
        loop {
            match bytes.get(*at..)? {
                [b'<', b'/', ..] => {
                    open = open.checked_sub(1)?;
                    *at = past(self.text, *at, ">");
                }
                [b'<', ..] => open += usize::from(self.tag(tokens, at)?),
                [b'{', ..] => *at = self.embedded(tokens, *at),
                [] | [b'>' | b'}', ..] => return None,
                _ => *at += 1,
            }
            if open == 0 {
                return Some(());
            }
        }
    }

    /// Moves `at` past an opening tag, and says whether it needs a closing one.
    fn tag(&mut self, tokens: &mut Tokens<'a>, at: &mut usize) -> Option<bool> {
        let mut type_arguments = 0usize;
        *at += 1;
        loop {
            *at = match *self.text.as_bytes().get(*at..)? {
                [b'/', b'>', ..] => {
                    *at += 2;
                    return Some(false);
                }
                [b'>', ..] if type_arguments == 0 => {
                    *at += 1;
                    return Some(true);
                }
                [angle @ (b'<' | b'>'), ..] => {
                    type_arguments = if angle == b'<' {
                        type_arguments + 1
                    } else {
                        type_arguments - 1
                    };
                    *at + 1
                }
                [b'/', ..] => tokens.slash_comment(*at)?,
                [b'"' | b'\'', ..] => past(self.text, *at + 1, &self.text[*at..=*at]),
                [b'{', ..] => self.embedded(tokens, *at),
                [byte, ..]
                    if type_arguments > 0 || is_word_byte(byte) || b" \t\n=.:-".contains(&byte) =>
                {
                    *at + 1
                }
                _ => return None,
            };
        }
    }
}
