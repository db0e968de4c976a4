//! A name with arguments in parentheses: the use of a macro, a call, or the head of a function.

use std::ops::Range;

use crate::frameworks::tokens::{Kind, Tokens};

#[derive(Clone, Copy)]
pub struct Call<'a> {
    pub tokens: &'a Tokens<'a>,
    /// The index of the name.
    pub start: usize,
}

impl<'a> Call<'a> {
    pub fn at(tokens: &'a Tokens<'a>, start: usize) -> Option<Self> {
        let is_call = tokens.at(start + 1) == "(" && is_name(tokens, start);
        is_call.then_some(Self { tokens, start })
    }

    /// Those that start in `range`, at any depth.
    pub fn within(tokens: &'a Tokens<'a>, range: Range<usize>) -> impl Iterator<Item = Self> {
        range.filter_map(move |index| Self::at(tokens, index))
    }

    /// Those in `range` that are not inside any brackets there.
    pub fn among(tokens: &'a Tokens<'a>, range: Range<usize>) -> impl Iterator<Item = Self> {
        tokens
            .siblings(range)
            .filter_map(move |index| Self::at(tokens, index))
    }

    /// The bytes from the name to the `)`.
    pub fn span(self) -> Range<usize> {
        self.tokens.span(self.start, self.start + 1)
    }

    /// The bytes of an `argument` that is not empty.
    pub fn span_of(self, argument: &Range<usize>) -> Range<usize> {
        self.tokens
            .span(argument.start, argument.end.saturating_sub(1))
    }

    pub fn spelled_arguments(self) -> String {
        self.tokens.spelled(self.tokens.inside(self.start + 1))
    }

    /// The first two arguments, if each is one word.
    pub fn pair(self) -> Option<[&'a str; 2]> {
        let [first, comma, second, end] =
            [2, 3, 4, 5].map(|step| self.tokens.at(self.start + step));
        (comma == "," && matches!(end, "," | ")")).then_some([first, second])
    }

    pub fn name(self) -> &'a str {
        self.tokens.at(self.start)
    }

    pub fn offset(self) -> usize {
        self.tokens.start(self.start)
    }

    /// The index after the `)`.
    pub fn end(self) -> usize {
        self.tokens.after(self.start + 1)
    }

    /// The index of the `{` that follows the arguments.
    pub fn body(self) -> Option<usize> {
        (self.tokens.at(self.end()) == "{").then(|| self.end())
    }

    /// The tokens of each argument. As for the preprocessor, a comma in `<>` ends one too.
    pub fn arguments(self) -> Vec<Range<usize>> {
        self.tokens.split_at_commas(self.start + 1)
    }

    /// The value of `argument`, if it is one plain name.
    pub fn word(self, argument: &Range<usize>) -> Option<&'a str> {
        let is_plain = argument.len() == 1 && is_name(self.tokens, argument.start);
        is_plain.then(|| self.tokens.at(argument.start))
    }

    /// The value of `argument`, if it is one string literal or several in a row.
    pub fn text(self, argument: &Range<usize>) -> Option<String> {
        let parts = argument.clone().map(|index| self.tokens.string(index));
        parts
            .collect::<Option<String>>()
            .filter(|_| !argument.is_empty())
    }
}

fn is_name(tokens: &Tokens, index: usize) -> bool {
    tokens.kind(index) == Some(Kind::Word)
        && !tokens
            .at(index)
            .starts_with(|first: char| first.is_ascii_digit())
}

/// Each function, and each use of a macro that has a body, which is not inside another.
pub fn definitions<'a>(tokens: &'a Tokens<'a>) -> Vec<Call<'a>> {
    let (mut found, mut index) = (Vec::new(), 0);
    while index < tokens.len() {
        let call = Call::at(tokens, index);
        match call.and_then(Call::body) {
            Some(body) => {
                found.extend(call);
                index = tokens.after(body);
            }
            None => index += 1,
        }
    }
    found
}
