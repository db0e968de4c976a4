//! Splits Python source into tokens, statements and indented blocks.

use std::ops::Range;

use super::expression::{find, split, string_content};
use crate::files::{line_end, line_start};
use crate::frameworks::tokens::{Kind, Tokens, past_unescaped};

pub fn lex(text: &str) -> Tokens<'_> {
    Tokens::lex(text, &mut comment_or_string)
}

/// Takes the comment or string at `start`, if there is one, and returns its end.
fn comment_or_string(tokens: &mut Tokens, start: usize) -> Option<usize> {
    let text = tokens.text;
    match text.as_bytes()[start..] {
        [b'#', ..] => Some(tokens.comment(start..line_end(text, start))),
        [b'"', b'"', b'"', ..] | [b'\'', b'\'', b'\'', ..] => {
            let quotes = &text[start..start + 3];
            let end = past_unescaped(text, start + quotes.len(), quotes);
            Some(tokens.push(Kind::Str, start..end))
        }
        [b'"' | b'\'', ..] => Some(tokens.line_string(start)),
        _ => None,
    }
}

/// A logical line. It goes on over line breaks that are in brackets or after a backslash.
pub struct Statement {
    /// The indices of its tokens.
    pub tokens: Range<usize>,
    indent: usize,
}

impl Statement {
    /// The index of its first token.
    pub fn start(&self) -> usize {
        self.tokens.start
    }

    /// The index of its first token other than `async`.
    pub fn keyword(&self, tokens: &Tokens) -> usize {
        if tokens.at(self.start()) == "async" {
            self.start() + 1
        } else {
            self.start()
        }
    }

    fn is_compound(&self, tokens: &Tokens) -> bool {
        const KEYWORDS: [&str; 11] = [
            "if", "elif", "else", "for", "while", "try", "except", "finally", "with", "def",
            "class",
        ];
        KEYWORDS.contains(&tokens.at(self.keyword(tokens)))
    }

    /// The tokens of the body in `def test(): body`.
    fn after_colon(&self, tokens: &Tokens) -> Range<usize> {
        let colon = find(tokens, self.tokens.clone(), ":");
        colon.map_or(self.tokens.end, |colon| colon + 1)..self.tokens.end
    }
}

pub fn statements(tokens: &Tokens) -> Vec<Statement> {
    let mut statements: Vec<Statement> = Vec::new();
    for index in tokens.siblings(0..tokens.len()) {
        let continues = !tokens.opens_line(index) || tokens.before(index, 1) == "\\";
        match statements.last_mut() {
            Some(last) if continues => last.tokens.end = tokens.after(index),
            _ => statements.push(Statement {
                tokens: index..tokens.after(index),
                indent: column(tokens.text, tokens.start(index)),
            }),
        }
    }
    statements
}

fn column(text: &str, offset: usize) -> usize {
    offset - line_start(text, offset)
}

/// A statement, with all the statements that are indented below it.
#[derive(Clone, Copy)]
pub struct Block<'s> {
    pub head: &'s Statement,
    pub body: &'s [Statement],
}

impl<'s> Block<'s> {
    /// The block that opens `statements`.
    fn first_of(statements: &'s [Statement]) -> Option<Self> {
        let (head, later) = statements.split_first()?;
        let indented = later.iter().take_while(|next| next.indent > head.indent);
        let body = &later[..indented.count()];
        Some(Self { head, body })
    }

    /// The indices of all its tokens.
    pub fn tokens(self) -> Range<usize> {
        self.head.start()..self.body.last().unwrap_or(self.head).tokens.end
    }

    /// The tokens of each statement directly in its body, with all that is nested in that statement.
    pub fn steps(self, tokens: &Tokens) -> Vec<Range<usize>> {
        let mut steps = split(tokens, self.head.after_colon(tokens), ";");
        for block in blocks(self.body) {
            if block.head.is_compound(tokens) {
                steps.push(block.tokens());
            } else {
                steps.extend(split(tokens, block.tokens(), ";"));
            }
        }
        steps
    }

    /// Where the block ends in the text. Comments after its last statement are part of it for as
    /// long as they are indented below its head.
    pub fn end_offset(self, tokens: &Tokens) -> usize {
        let next_token = self.body.last().unwrap_or(self.head).tokens.end;
        let code_end = tokens.span(self.head.start(), next_token - 1).end;
        let first_later = tokens
            .comments
            .partition_point(|comment| comment.start < code_end);
        let last_comment = tokens.comments[first_later..]
            .iter()
            .take_while(|comment| comment.end <= tokens.start(next_token))
            .take_while(|comment| column(tokens.text, comment.start) > self.head.indent)
            .last();
        last_comment.map_or(code_end, |comment| comment.end)
    }
}

/// The outermost blocks of `statements`.
pub fn blocks(mut statements: &[Statement]) -> impl Iterator<Item = Block<'_>> {
    std::iter::from_fn(move || {
        let block = Block::first_of(statements)?;
        statements = &statements[1 + block.body.len()..];
        Some(block)
    })
}

/// The text between the quotes of the docstring of the module that `statements` make.
pub fn module_docstring(tokens: &Tokens, statements: &[Statement]) -> Option<Range<usize>> {
    string_content(tokens, statements.first()?.tokens.clone())
}

/// The same for a `def` or a `class`, whose `head` the statement `next` follows.
pub fn docstring(
    tokens: &Tokens,
    head: &Statement,
    next: Option<&Statement>,
) -> Option<Range<usize>> {
    if !matches!(tokens.at(head.keyword(tokens)), "def" | "class") {
        return None;
    }
    let same_line = head.after_colon(tokens);
    if same_line.is_empty() {
        string_content(tokens, next?.tokens.clone())
    } else {
        string_content(tokens, same_line)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_statement_continues_in_brackets_and_strings_and_after_a_backslash() {
        let tokens = lex("a = (1,\n2)\nb = \\\n3 # c\n  '''d\n\\'''' + \"#\"\n");
        let spelled: Vec<(usize, String)> = statements(&tokens)
            .into_iter()
            .map(|statement| (statement.indent, tokens.spelled(statement.tokens)))
            .collect();
        assert_eq!(
            spelled,
            [
                (0, "a=(1,2)".into()),
                (0, "b=\\3".into()),
                (2, "'''d\n\\''''+\"#\"".into())
            ]
        );
    }

    #[test]
    fn a_block_holds_everything_that_is_indented_below_it() {
        let tokens = lex("if a:\n  if b:\n    c\n  d\ne\n");
        let statements = statements(&tokens);
        let sizes: Vec<usize> = blocks(&statements).map(|block| block.body.len()).collect();
        assert_eq!(sizes, [3, 0]);
    }
}
