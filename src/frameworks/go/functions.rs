//! The functions of a Go file, and the statements and comments around them.

use std::iter::successors;
use std::ops::Range;

use crate::frameworks::tokens::{Kind, Tokens, past};

pub fn lex(text: &str) -> Tokens<'_> {
    Tokens::lex(text, &mut comment_or_literal)
}

fn comment_or_literal(tokens: &mut Tokens, start: usize) -> Option<usize> {
    match tokens.text.as_bytes()[start] {
        b'"' | b'\'' => Some(tokens.line_string(start)),
        b'`' => {
            let end = past(tokens.text, start + 1, "`");
            Some(tokens.push(Kind::Str, start..end))
        }
        _ => tokens.slash_comment(start),
    }
}

/// `func (receiver) name(parameters) result { body }`, as indices of tokens.
pub struct Function<'a> {
    /// The `func`.
    pub keyword: usize,
    pub receiver: Option<Receiver<'a>>,
    pub name: &'a str,
    /// The `(`.
    pub parameters: usize,
    /// The `{`.
    pub body: usize,
}

/// `(variable *type_name)`
#[derive(Clone, Copy)]
pub struct Receiver<'a> {
    pub variable: &'a str,
    pub type_name: &'a str,
}

impl<'a> Function<'a> {
    /// The functions and methods of a file, but for those with type parameters of their own.
    pub fn all(tokens: &Tokens<'a>) -> Vec<Self> {
        tokens
            .siblings(0..tokens.len())
            .filter(|&index| tokens.at(index) == "func")
            .filter_map(|keyword| Self::parse(tokens, keyword))
            .collect()
    }

    fn parse(tokens: &Tokens<'a>, keyword: usize) -> Option<Self> {
        let mut next = keyword + 1;
        let mut receiver = None;
        if tokens.at(next) == "(" {
            let words = tokens
                .children(next)
                .filter(|&index| is_word(tokens, index));
            receiver = Some(Receiver {
                variable: tokens.at(next + 1),
                type_name: tokens.at(words.last()?),
            });
            next = tokens.after(next);
        }
        let parameters = next + 1;
        if !is_word(tokens, next) || tokens.at(parameters) != "(" {
            return None;
        }
        Some(Self {
            keyword,
            receiver,
            name: tokens.at(next),
            parameters,
            body: body_after(tokens, parameters)?,
        })
    }

    pub fn span(&self, tokens: &Tokens) -> Range<usize> {
        tokens.span(self.keyword, self.body)
    }

    /// The tokens between the parameters and the body.
    pub fn result(&self, tokens: &Tokens) -> Range<usize> {
        tokens.after(self.parameters)..self.body
    }

    pub fn is_plain(&self, tokens: &Tokens) -> bool {
        tokens.inside(self.parameters).is_empty() && self.result(tokens).is_empty()
    }

    /// The `T` of `(t *testing.T)`, if that is the only parameter and there is no result.
    pub fn testing_type(&self, tokens: &Tokens<'a>) -> Option<&'a str> {
        let [parameter] = &elements(tokens, self.parameters)[..] else {
            return None;
        };
        let is_pointer = parameter
            .clone()
            .take(2)
            .any(|index| tokens.at(index) == "*");
        (is_pointer && self.result(tokens).is_empty()).then(|| tokens.before(parameter.end, 1))
    }

    /// The name of the first parameter, or `_` if it has none.
    pub fn variable(&self, tokens: &Tokens<'a>) -> &'a str {
        first_parameter(tokens, self.parameters).unwrap_or("_")
    }
}

pub fn first_parameter<'a>(tokens: &Tokens<'a>, bracket: usize) -> Option<&'a str> {
    is_word(tokens, bracket + 1).then(|| tokens.at(bracket + 1))
}

pub fn is_word(tokens: &Tokens, index: usize) -> bool {
    tokens.kind(index) == Some(Kind::Word)
}

/// The `{` that follows the `parameters` of a function.
///
/// `func` can also start a type, which has no body. To tell them apart, the `{` must come soon and
/// in the same expression.
fn body_after(tokens: &Tokens, parameters: usize) -> Option<usize> {
    const MAX_RESULT_TOKENS: usize = 12;
    tokens
        .siblings(tokens.after(parameters)..tokens.len())
        .take(MAX_RESULT_TOKENS)
        .take_while(|&index| !tokens.opens_line(index) && tokens.kind(index) != Some(Kind::Close))
        .take_while(|&index| !matches!(tokens.at(index), "," | ";"))
        .find(|&index| tokens.at(index) == "{")
}

/// The `{` of the function literal that starts at `index`, if one does.
pub fn closure_body(tokens: &Tokens, index: usize) -> Option<usize> {
    if !tokens.reads(index, &["func", "("]) {
        return None;
    }
    body_after(tokens, index + 1)
}

/// The tokens of `range`, with each function literal represented by its `func` alone.
pub fn outside_closures(tokens: &Tokens, range: Range<usize>) -> impl Iterator<Item = usize> {
    outside_closures_where(tokens, range, |_| true)
}

/// As `outside_closures`, but it enters a function literal unless `is_left_out` accepts its `func`.
pub fn outside_closures_where(
    tokens: &Tokens,
    range: Range<usize>,
    is_left_out: impl Fn(usize) -> bool,
) -> impl Iterator<Item = usize> {
    let next = move |&index: &usize| match closure_body(tokens, index) {
        Some(body) if is_left_out(index) => Some(tokens.after(body)),
        _ => Some(index + 1),
    };
    successors(Some(range.start), next).take_while(move |&index| index < range.end)
}

/// What stands between the commas inside `bracket`.
pub fn elements(tokens: &Tokens, bracket: usize) -> Vec<Range<usize>> {
    let inside = tokens.inside(bracket);
    let commas = tokens
        .children(bracket)
        .filter(|&index| tokens.at(index) == ",");
    let mut start = inside.start;
    commas
        .chain([inside.end])
        .map(|end| std::mem::replace(&mut start, end + 1)..end)
        .filter(|element| !element.is_empty())
        .collect()
}

/// The statements of a block, or the fields of a struct.
pub fn statements(tokens: &Tokens, brace: usize) -> Vec<Range<usize>> {
    let inside = tokens.inside(brace);
    let mut statements = Vec::new();
    let mut start = inside.start;
    for index in tokens.children(brace) {
        if tokens.at(index) == ";" {
            let is_in_header = matches!(tokens.at(start), "if" | "for" | "switch")
                && tokens.before(index, 1) != "}";
            if !is_in_header {
                statements.push(start..index);
                start = index + 1;
            }
        } else if follows_implied_semicolon(tokens, index) {
            statements.push(start..index);
            start = index;
        }
    }
    statements.push(start..inside.end);
    statements.retain(|statement| !statement.is_empty());
    statements
}

/// A line that ends in an operator goes on.
fn follows_implied_semicolon(tokens: &Tokens, index: usize) -> bool {
    let goes_on = tokens.kind(index - 1) == Some(Kind::Punctuation)
        && !matches!(
            &*tokens.spelled(index.saturating_sub(2)..index),
            "++" | "--"
        );
    tokens.opens_line(index) && !goes_on
}

/// The value of the string literal at `index`.
pub fn string(tokens: &Tokens, index: usize) -> Option<String> {
    let raw = tokens.at(index).strip_prefix('`');
    match raw.and_then(|rest| rest.strip_suffix('`')) {
        Some(raw) => Some(raw.replace('\r', "")),
        None => tokens.string(index),
    }
}

/// The last group of comments within the bytes of `span`. Code or a blank line ends a group, and a
/// comment that follows code on its line is a group of its own.
pub fn last_comment_group<'t>(tokens: &'t Tokens, span: Range<usize>) -> &'t [Range<usize>] {
    let (text, comments) = (tokens.text, &tokens.comments);
    let position = |offset| comments.partition_point(|comment| comment.start < offset);
    let inside = &comments[position(span.start)..position(span.end)];
    let opens_line = |comment: &Range<usize>| {
        let before = text[..comment.start].trim_end_matches([' ', '\t']);
        before.is_empty() || before.ends_with('\n')
    };
    let mut groups = inside.chunk_by(|earlier, later| {
        opens_line(earlier) && are_adjacent(text, earlier.end..later.start)
    });
    groups.next_back().unwrap_or_default()
}

/// Whether the `gap` between two things has neither code nor a blank line.
pub fn are_adjacent(text: &str, gap: Range<usize>) -> bool {
    let gap = text.get(gap).unwrap_or_default();
    gap.trim_start().is_empty() && gap.matches('\n').count() <= 1
}
