//! Splits Bash into words. The shared lexer goes by brackets, which a `case` pattern or a
//! here-document leaves unbalanced.

use std::ops::Range;

use super::commands::is_keyword_position;
use super::header::Header;
use crate::diagnostic::limits;
use crate::files::line_end;

pub const BLANKS: [char; 3] = [' ', '\t', '\r'];

/// A word with all its quotes and substitutions, an operator or a line break.
#[derive(Clone, Copy)]
pub struct Token<'a> {
    pub text: &'a str,
    pub start: usize,
    pub end: usize,
    /// A test's header is one `{`, which has the test's name as it is written.
    pub test: Option<&'a str>,
}

/// The offset of a quote or a bracket that is never closed, or that lies too deep.
pub struct Unclosed(pub usize);

struct HereDocument {
    delimiter: String,
    strips_tabs: bool,
}

pub struct Lexer<'a> {
    text: &'a str,
    at: usize,
    /// How many quotes and substitutions lie around `at`.
    depth: usize,
    pub comments: Vec<Range<usize>>,
    /// Those whose text starts on the next line.
    here_documents: Vec<HereDocument>,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str) -> Self {
        Self {
            text,
            at: 0,
            depth: 0,
            comments: Vec::new(),
            here_documents: Vec::new(),
        }
    }

    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn eat(&mut self, text: &str) -> bool {
        let is_next = self.rest().starts_with(text);
        if is_next {
            self.at += text.len();
        }
        is_next
    }

    fn skip_char(&mut self) {
        self.at += self.rest().chars().next().map_or(0, char::len_utf8);
    }

    fn skip_blanks(&mut self) {
        loop {
            self.at = self.text.len() - self.rest().trim_start_matches(BLANKS).len();
            if !self.eat("\\\n") && !self.eat("\\\r\n") {
                return;
            }
        }
    }

    pub fn commands(&mut self) -> Result<Vec<Token<'a>>, Unclosed> {
        let mut tokens: Vec<Token> = Vec::new();
        while let Some(token) = self.token(tokens.last())? {
            tokens.push(token);
        }
        Ok(tokens)
    }

    fn token(&mut self, previous: Option<&Token>) -> Result<Option<Token<'a>>, Unclosed> {
        self.skip_blanks();
        self.skip_comment();
        let start = self.at;
        let opens_line = previous.is_none_or(|previous| previous.text == "\n");
        let test = opens_line.then(|| self.header()).flatten();
        let text = match test {
            Some(_) => "{",
            None if self.rest().is_empty() => return Ok(None),
            None if self.eat("\n") => {
                self.skip_here_documents();
                "\n"
            }
            None => {
                self.operator_or_word()?;
                &self.text[start..self.at]
            }
        };
        Ok(Some(Token {
            text,
            start,
            end: self.at,
            test,
        }))
    }

    fn skip_comment(&mut self) {
        // After `(` or `|`, a `#` is more often part of a pattern.
        let may_open = self.at == 0 || self.text[..self.at].ends_with([' ', '\t', '\n', ';']);
        if may_open && self.rest().starts_with('#') {
            let end = line_end(self.text, self.at);
            self.comments.push(self.at..end);
            self.at = end;
        }
    }

    /// Bash never sees a header as it is written, so a lone quote in a name does no harm.
    fn header(&mut self) -> Option<&'a str> {
        let header = Header::of(&self.text[self.at..line_end(self.text, self.at)])?;
        self.at += header.body;
        Some(header.name)
    }

    fn operator_or_word(&mut self) -> Result<(), Unclosed> {
        const OPERATORS: [&str; 9] = ["&&", "||", "&", "|", ";", "(", ")", "<", ">"];
        if self.rest().starts_with("((") {
            return self.enclosed("(", Self::arithmetic);
        }
        if self.eat("<<<") {
            return Ok(());
        }
        if self.eat("<<") {
            return self.here_document();
        }
        if OPERATORS.iter().any(|operator| self.eat(operator)) {
            return Ok(());
        }
        self.word()
    }

    fn word(&mut self) -> Result<(), Unclosed> {
        while self.rest().starts_with(|c| !" \t\r\n&|;()<>".contains(c)) {
            self.unquoted_part()?;
        }
        Ok(())
    }

    fn unquoted_part(&mut self) -> Result<(), Unclosed> {
        match self.rest().as_bytes() {
            [b'\'', ..] => self.enclosed("'", |lexer| lexer.up_to("'", Self::plain_char)),
            [b'$', b'\'', ..] => self.enclosed("$'", |lexer| lexer.up_to("'", Self::escaped_char)),
            [b'"', ..] => self.enclosed("\"", |lexer| lexer.up_to("\"", Self::quoted_part)),
            _ => self.quoted_part(),
        }
    }

    /// A character or a substitution, as between double quotes.
    fn quoted_part(&mut self) -> Result<(), Unclosed> {
        match self.rest().as_bytes() {
            [b'$', b'(', b'(', ..] => self.enclosed("$(", Self::arithmetic),
            [b'$', b'(', ..] => self.enclosed("$(", Self::substitution),
            [b'$', b'{', ..] => self.enclosed("${", |lexer| lexer.up_to("}", Self::unquoted_part)),
            [b'`', ..] => self.enclosed("`", |lexer| lexer.up_to("`", Self::escaped_char)),
            _ if self.eat("$$") => Ok(()),
            _ => self.escaped_char(),
        }
    }

    fn escaped_char(&mut self) -> Result<(), Unclosed> {
        self.eat("\\");
        self.plain_char()
    }

    fn plain_char(&mut self) -> Result<(), Unclosed> {
        self.skip_char();
        Ok(())
    }

    /// Passes `opener`, and then what `inside` reads, which says whether it found the end.
    fn enclosed(
        &mut self,
        opener: &str,
        inside: fn(&mut Self) -> Result<bool, Unclosed>,
    ) -> Result<(), Unclosed> {
        let start = self.at;
        self.eat(opener);
        self.depth += 1;
        let is_closed = self.depth <= limits::NESTING && inside(self)?;
        self.depth -= 1;
        is_closed.then_some(()).ok_or(Unclosed(start))
    }

    fn up_to(
        &mut self,
        closer: &str,
        part: fn(&mut Self) -> Result<(), Unclosed>,
    ) -> Result<bool, Unclosed> {
        while !self.rest().is_empty() {
            if self.eat(closer) {
                return Ok(true);
            }
            part(self)?;
        }
        Ok(false)
    }

    /// Here `<<` is a shift and `#` gives a base.
    fn arithmetic(&mut self) -> Result<bool, Unclosed> {
        self.up_to(")", |lexer| {
            if lexer.rest().starts_with('(') {
                lexer.enclosed("(", Self::arithmetic)
            } else {
                lexer.unquoted_part()
            }
        })
    }

    /// The commands of `$(…)`, where the `)` of a `case` pattern closes nothing.
    fn substitution(&mut self) -> Result<bool, Unclosed> {
        let (mut tokens, mut closers) = (Vec::new(), vec![")"]);
        while let Some(token) = self.token(tokens.last())? {
            tokens.push(token);
            match token.text {
                "(" => closers.push(")"),
                "case" if is_keyword_position(&tokens, tokens.len() - 1) => closers.push("esac"),
                word => drop(closers.pop_if(|closer| *closer == word)),
            }
            if closers.is_empty() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// What follows `<<`.
    fn here_document(&mut self) -> Result<(), Unclosed> {
        let strips_tabs = self.eat("-");
        self.skip_blanks();
        let start = self.at;
        self.word()?;
        self.here_documents.push(HereDocument {
            delimiter: self.text[start..self.at].replace(['"', '\'', '\\'], ""),
            strips_tabs,
        });
        Ok(())
    }

    fn skip_here_documents(&mut self) {
        for document in std::mem::take(&mut self.here_documents) {
            for line in self.rest().split_inclusive('\n') {
                self.at += line.len();
                let line = line.trim_start_matches(|c| document.strips_tabs && c == '\t');
                if line.trim_end_matches(['\r', '\n']) == document.delimiter {
                    break;
                }
            }
        }
    }
}
