//! Ruby as tokens. A keyword such as `do` or `def` opens a group, and its `end` closes that.
//!
//! The shared lexer will not do, because in Ruby a word or a line break changes what comes next.
//! Here a [`BREAK`] ends each statement, a label such as `skip:` is one word, and a symbol is a literal.

use std::ops::Range;

use super::literals::{self, Heredoc};
use crate::files::line_end;
use crate::frameworks::tokens::{Kind, Tokens, past};

/// The text of the token that ends a statement.
pub const BREAK: &str = "";

pub struct Lexed<'a> {
    pub tokens: Tokens<'a>,
    /// The bodies of the heredocs and the text after `__END__`, which are not tokens.
    pub data: Vec<Range<usize>>,
}

/// What the last token was, which decides how the next is read.
#[derive(Clone, Copy, PartialEq)]
enum After {
    /// A value must follow, even on the next line.
    Operator,
    StatementEnd,
    Value,
    /// A variable, or a method that may take arguments without parentheses.
    Name,
    /// The next word is a method, even if it is spelt as a keyword.
    Dot,
}

#[derive(Clone, Copy, PartialEq)]
enum Group {
    /// With the bracket that closes it.
    Bracket(u8),
    Keyword,
    /// The first line of a `while`, `until` or `for`, where a `do` opens nothing.
    LoopHead,
    /// The first line of a `def`, with the index of the token after its name.
    DefHead(usize),
    /// `def name = value`, which ends with its statement.
    EndlessDef,
}

struct Lexer<'a> {
    tokens: Tokens<'a>,
    text: &'a str,
    data: Vec<Range<usize>>,
    after: After,
    /// Each with its offset.
    groups: Vec<(Group, usize)>,
    /// Those whose bodies start on the next line.
    heredocs: Vec<Heredoc<'a>>,
    /// How many strings lie around this code.
    depth: usize,
}

pub fn lex(text: &str) -> Lexed<'_> {
    let mut lexer = Lexer::new(text, 0);
    let mut stop = lexer.run(0);
    while stop < text.len() {
        lexer.tokens.mark_unbalanced(stop);
        stop = lexer.run(stop + 1);
    }
    lexer.end_statement(text.len());
    if let Some(&(_, offset)) = lexer.groups.first() {
        lexer.tokens.mark_unbalanced(offset);
    }
    let Lexer { tokens, data, .. } = lexer;
    Lexed { tokens, data }
}

/// The offset after the `}` that ends the code of a `#{`, which starts at `from`.
pub fn interpolation_end(text: &str, from: usize, depth: usize) -> Option<usize> {
    let stop = Lexer::new(text, depth).run(from);
    (stop < text.len()).then_some(stop + 1)
}

impl<'a> Lexer<'a> {
    fn new(text: &'a str, depth: usize) -> Self {
        Self {
            tokens: Tokens::new(text),
            text,
            data: Vec::new(),
            after: After::StatementEnd,
            groups: Vec::new(),
            heredocs: Vec::new(),
            depth,
        }
    }

    /// Lexes up to a `}` that was not opened, or else to the end. Returns the offset of that.
    fn run(&mut self, mut offset: usize) -> usize {
        let bytes = self.text.as_bytes();
        while offset < bytes.len() {
            let opens_line = offset == 0 || bytes[offset - 1] == b'\n';
            offset = match &bytes[offset..] {
                [b'\n', ..] => self.line_break(offset),
                [b'\\', b'\n', ..] => offset + 2,
                [b'\\', b'\r', b'\n', ..] => offset + 3,
                [0..=b' ', ..] => offset + 1,
                [b'#', ..] => self.tokens.comment(offset..line_end(self.text, offset)),
                rest if opens_line && rest.starts_with(b"=begin") => self
                    .tokens
                    .comment(offset..past(self.text, offset, "\n=end")),
                rest if opens_line && rest.starts_with(b"__END__") => {
                    self.data.push(offset..bytes.len());
                    bytes.len()
                }
                [b';', ..] => self.end_statement(offset) + 1,
                [b'}', ..] if self.groups.is_empty() => return offset,
                [closer @ (b')' | b']' | b'}'), ..] => {
                    self.close(Group::Bracket(*closer), offset..offset + 1)
                }
                [b'(', ..] => self.open(Group::Bracket(b')'), offset..offset + 1),
                [b'[', ..] => self.open(Group::Bracket(b']'), offset..offset + 1),
                [b'{', ..] => self.block(Group::Bracket(b'}'), offset..offset + 1),
                [byte, ..] if literals::is_name_byte(*byte) => self.word(offset),
                _ => self
                    .literal(offset)
                    .unwrap_or_else(|| self.operator(offset)),
            };
        }
        bytes.len()
    }

    fn push(&mut self, kind: Kind, range: Range<usize>, after: After) -> usize {
        self.after = after;
        self.tokens.push(kind, range)
    }

    fn line_break(&mut self, offset: usize) -> usize {
        let mut next = offset + 1;
        for heredoc in self.heredocs.drain(..) {
            let end = heredoc.end(self.text, next).unwrap_or_else(|| {
                self.tokens.mark_unbalanced(offset);
                self.text.len()
            });
            self.data.push(next..end);
            next = end;
        }
        if matches!(self.after, After::Value | After::Name) {
            if continues_chain(&self.text[next..]) {
                self.after = After::Operator;
            } else {
                self.end_statement(offset);
            }
        }
        next
    }

    fn end_statement(&mut self, offset: usize) -> usize {
        self.close_endless_defs(offset);
        if let Some((group @ (Group::LoopHead | Group::DefHead(_)), _)) = self.groups.last_mut() {
            *group = Group::Keyword;
        }
        self.push(Kind::Punctuation, offset..offset, After::StatementEnd)
    }

    fn close_endless_defs(&mut self, offset: usize) {
        let is_endless = |(group, _): &mut (Group, usize)| *group == Group::EndlessDef;
        while self.groups.pop_if(is_endless).is_some() {
            self.tokens.close_group(offset..offset);
        }
    }

    fn open(&mut self, group: Group, range: Range<usize>) -> usize {
        self.groups.push((group, range.start));
        self.after = After::Operator;
        self.tokens.open_group(range)
    }

    fn close(&mut self, expected: Group, range: Range<usize>) -> usize {
        self.close_endless_defs(range.start);
        let fits = match self.groups.pop() {
            Some((group @ Group::Bracket(_), _)) => group == expected,
            Some(_) => expected == Group::Keyword,
            None => false,
        };
        if !fits {
            self.tokens.mark_unbalanced(range.start);
        }
        self.after = After::Value;
        self.tokens.close_group(range)
    }

    /// Opens a `do` or a `{`, and passes over any parameters between bars.
    fn block(&mut self, group: Group, range: Range<usize>) -> usize {
        let end = self.open(group, range);
        self.after = After::StatementEnd;
        match self.text[end..].trim_start_matches(' ').strip_prefix('|') {
            Some(rest) => past(self.text, self.text.len() - rest.len(), "|"),
            None => end,
        }
    }

    fn word(&mut self, start: usize) -> usize {
        let end = literals::name_end(self.text, start);
        let (word, range) = (&self.text[start..end], start..end);
        if self.after == After::Dot {
            return self.push(Kind::Word, range, After::Name);
        }
        if self.text[end..].starts_with(':') && !self.text[end..].starts_with("::") {
            return self.push(Kind::Word, start..end + 1, After::Operator);
        }
        let expects_value = self.expects_value();
        let is_in_loop_head = matches!(self.groups.last(), Some((Group::LoopHead, _)));
        match word {
            "end" => self.close(Group::Keyword, range),
            "def" => {
                let end = self.open(Group::DefHead(self.tokens.len() + 2), range);
                self.method_name(end)
            }
            "do" if is_in_loop_head => self.end_statement(end),
            "do" => self.block(Group::Keyword, range),
            "begin" | "case" | "class" | "module" => self.open(Group::Keyword, range),
            "if" | "unless" if expects_value => self.open(Group::Keyword, range),
            "while" | "until" | "for" if expects_value => self.open(Group::LoopHead, range),
            "then" => self.end_statement(end),
            "else" | "ensure" | "rescue" => {
                self.tokens.push(Kind::Word, range);
                self.end_statement(end)
            }
            "and" | "elsif" | "if" | "in" | "not" | "or" | "unless" | "until" | "when"
            | "while" => self.push(Kind::Word, range, After::Operator),
            "alias" | "undef" => {
                self.tokens.push(Kind::Word, range);
                self.method_name(end)
            }
            "false" | "nil" | "self" | "true" => self.push(Kind::Word, range, After::Value),
            _ if word.starts_with(|c: char| c.is_ascii_digit()) => {
                self.push(Kind::Word, range, After::Value)
            }
            _ => self.push(Kind::Word, range, After::Name),
        }
    }

    /// Takes the name that follows a keyword as one word, be it `self.a`, `end` or `[]=`.
    fn method_name(&mut self, end: usize) -> usize {
        let name = self.text[end..].trim_start_matches(' ');
        let start = self.text.len() - name.len();
        let length = name.find(|c: char| c.is_whitespace() || "(;".contains(c));
        let range = start..start + length.unwrap_or(name.len());
        self.push(Kind::Word, range, After::Value)
    }

    fn expects_value(&self) -> bool {
        matches!(self.after, After::Operator | After::StatementEnd) || self.ends_parameters()
    }

    /// Whether the last token closes the parameters of a `def`, whose body may go on on this line.
    fn ends_parameters(&self) -> bool {
        matches!(self.groups.last(), Some(&(Group::DefHead(first), _))
            if self.tokens.at(first) == "(" && self.tokens.after(first) == self.tokens.len())
    }

    /// Whether `/`, `%`, `?` or `<<` opens a literal here. As in Ruby, `a /b/` is a call and `a / b` is not.
    fn may_open_literal(&self, offset: usize) -> bool {
        let is_argument = self.after == After::Name
            && self.text[..offset].ends_with(' ')
            && !self.text[offset + 1..].starts_with([' ', '=', '\r', '\n']);
        self.expects_value() || is_argument
    }

    fn literal(&mut self, start: usize) -> Option<usize> {
        let may_open = self.may_open_literal(start);
        if let Some((heredoc, end)) = Heredoc::at(self.text, start, may_open)
            && self.tokens.before(self.tokens.len(), 1) != "class"
        {
            self.heredocs.push(heredoc);
            return Some(self.push(Kind::Literal, start..end, After::Value));
        }
        let (kind, end) = literals::at(self.text, start, may_open, self.depth)?;
        let end = end.unwrap_or_else(|| {
            self.tokens.mark_unbalanced(start);
            self.text.len()
        });
        Some(self.push(kind, start..end, After::Value))
    }

    fn operator(&mut self, start: usize) -> usize {
        let (length, after) = match &self.text.as_bytes()[start..] {
            [b'.', b'.', b'.', ..] => (3, After::Operator),
            [b'.', b'.', ..] | [b'=', b'=' | b'>' | b'~', ..] | [b'<', b'<', ..] => {
                (2, After::Operator)
            }
            [b':', b':', ..] => (2, After::Dot),
            [b'.', ..] => (1, After::Dot),
            _ => (1, After::Operator),
        };
        let (ends_parameters, count) = (self.ends_parameters(), self.tokens.len());
        if &self.text[start..start + length] == "="
            && let Some((group, _)) = self.groups.last_mut()
            && (ends_parameters || *group == Group::DefHead(count))
        {
            // A break stands in for the `=`, so that the value is the first statement.
            *group = Group::EndlessDef;
            return self.push(Kind::Punctuation, start..start, After::Operator) + 1;
        }
        self.push(Kind::Punctuation, start..start + length, after)
    }
}

/// Whether the next line of code opens with a `.`, and so goes on with the statement before it.
fn continues_chain(rest: &str) -> bool {
    let mut lines = rest.lines().map(str::trim_start);
    let code = lines.find(|line| !line.starts_with('#')).unwrap_or("");
    code.starts_with("&.") || (code.starts_with('.') && !code.starts_with(".."))
}
