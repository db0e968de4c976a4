//! Reads the simple expressions that settings and marks are made of: names, calls and literals.

use std::ops::Range;

use crate::frameworks::tokens::{Kind, Tokens};

/// The indices of the tokens of an expression.
pub type Expression = Range<usize>;

/// The first token of `range` that reads `text` and is in no bracket.
pub fn find(tokens: &Tokens, range: Range<usize>, text: &str) -> Option<usize> {
    tokens
        .siblings(range)
        .find(|&index| tokens.at(index) == text)
}

/// The parts of `range` between the separators that are in no bracket.
pub fn split(tokens: &Tokens, range: Range<usize>, separator: &str) -> Vec<Expression> {
    let (mut parts, mut start) = (Vec::new(), range.start);
    for index in tokens.siblings(range.clone()) {
        if tokens.at(index) == separator {
            parts.push(start..index);
            start = index + 1;
        }
    }
    parts.push(start..range.end);
    parts.retain(|part| !part.is_empty());
    parts
}

/// The index after the dotted name at `start`.
pub fn name_end(tokens: &Tokens, start: usize) -> usize {
    let mut part = start;
    while tokens.at(part + 1) == "." {
        part += 2;
    }
    part + 1
}

pub fn is_name(tokens: &Tokens, expression: &Expression) -> bool {
    tokens.kind(expression.start) == Some(Kind::Word)
        && name_end(tokens, expression.start) == expression.end
}

/// Whether the expression is one pair of brackets with what they hold.
pub fn is_group(tokens: &Tokens, expression: &Expression) -> bool {
    tokens.kind(expression.start) == Some(Kind::Open)
        && tokens.after(expression.start) == expression.end
}

/// `expression` without the parentheses that only group it.
pub fn ungrouped(tokens: &Tokens, mut expression: Expression) -> Expression {
    while tokens.at(expression.start) == "(" && is_group(tokens, &expression) {
        let inside = tokens.inside(expression.start);
        if inside.is_empty()
            || [",", "for"]
                .iter()
                .any(|text| find(tokens, inside.clone(), text).is_some())
        {
            break;
        }
        expression = inside;
    }
    expression
}

/// The elements of a list or a tuple that is written out.
pub fn elements(tokens: &Tokens, expression: Expression) -> Option<Vec<Expression>> {
    let expression = ungrouped(tokens, expression);
    let inside = if is_group(tokens, &expression) && tokens.at(expression.start) != "{" {
        tokens.inside(expression.start)
    } else {
        find(tokens, expression.clone(), ",")?;
        expression
    };
    // The commas of a comprehension or a lambda part no elements.
    let is_computed = |index| matches!(tokens.at(index), "for" | "lambda");
    if tokens.siblings(inside.clone()).any(is_computed) {
        return None;
    }
    let elements = split(tokens, inside, ",");
    let is_unpacked = |element: &Expression| tokens.at(element.start) == "*";
    (!elements.iter().any(is_unpacked)).then_some(elements)
}

/// The bytes between the quotes, if the expression is one string that is no f-string.
pub fn string_content(tokens: &Tokens, expression: Expression) -> Option<Range<usize>> {
    let has_prefix = matches!(
        tokens.at(expression.start),
        "r" | "R" | "u" | "U" | "b" | "B"
    );
    let index = expression.start + usize::from(has_prefix);
    if index + 1 != expression.end || tokens.kind(index) != Some(Kind::Str) {
        return None;
    }
    let literal = tokens.at(index);
    let quotes = ["\"\"\"", "'''", "\"", "'"]
        .into_iter()
        .find(|quotes| literal.starts_with(quotes))?;
    let content = literal.strip_prefix(quotes)?.strip_suffix(quotes)?;
    let start = tokens.start(index) + quotes.len();
    Some(start..start + content.len())
}

/// The value of a string that has no escapes and no control characters.
pub fn plain_string<'a>(tokens: &Tokens<'a>, expression: Expression) -> Option<&'a str> {
    let text = &tokens.text[string_content(tokens, ungrouped(tokens, expression))?];
    (!text.contains(|c: char| c == '\\' || c.is_control())).then_some(text)
}

/// Whether a constant is true.
pub fn truth(tokens: &Tokens, expression: Expression) -> Option<bool> {
    match tokens.spelled(ungrouped(tokens, expression)).as_str() {
        "True" | "1" => Some(true),
        "False" | "0" | "None" => Some(false),
        _ => None,
    }
}

/// `TARGET = VALUE`, `TARGET: TYPE = VALUE` or `TARGET += VALUE`, where the target is a dotted name.
pub struct Assignment {
    pub target: Expression,
    pub value: Expression,
    pub is_addition: bool,
}

impl Assignment {
    /// `TARGET.append(VALUE)` and `TARGET.extend(VALUE)` are additions too.
    pub fn of(tokens: &Tokens, statement: Range<usize>) -> Option<Self> {
        let (start, end) = (statement.start, name_end(tokens, statement.start));
        if tokens.kind(start) != Some(Kind::Word) || end >= statement.end {
            return None;
        }
        let (target, value) = match [tokens.at(end), tokens.at(end + 1)] {
            ["=", next] if next != "=" => (start..end, end + 1..statement.end),
            ["+", "="] => (start..end, end + 2..statement.end),
            [":", _] => (
                start..end,
                find(tokens, end..statement.end, "=")? + 1..statement.end,
            ),
            ["(", _] if end > start + 2 && matches!(tokens.at(end - 1), "append" | "extend") => {
                (start..end - 2, tokens.inside(end))
            }
            _ => return None,
        };
        Some(Self {
            target,
            value,
            is_addition: matches!(tokens.at(end), "+" | "("),
        })
    }
}

/// What is in the parentheses of a call, or of the head of a class.
#[derive(Default)]
pub struct Arguments<'a> {
    pub positional: Vec<Expression>,
    keywords: Vec<(&'a str, Expression)>,
}

impl<'a> Arguments<'a> {
    pub fn at(tokens: &Tokens<'a>, open: usize) -> Self {
        let mut arguments = Self::default();
        for part in split(tokens, tokens.inside(open), ",") {
            if tokens.at(part.start + 1) == "=" && tokens.at(part.start + 2) != "=" {
                arguments
                    .keywords
                    .push((tokens.at(part.start), part.start + 2..part.end));
            } else {
                arguments.positional.push(part);
            }
        }
        arguments
    }

    /// Those of `NAME(ARGUMENTS)`. A name alone has none, and any other expression gives `None`.
    pub fn of_call(tokens: &Tokens<'a>, expression: &Expression) -> Option<Self> {
        if is_name(tokens, expression) {
            return Some(Self::default());
        }
        let open = name_end(tokens, expression.start);
        (tokens.at(open) == "(" && tokens.after(open) == expression.end)
            .then(|| Self::at(tokens, open))
    }

    pub fn keyword(&self, name: &str) -> Option<Expression> {
        let found = self.keywords.iter().find(|(keyword, _)| *keyword == name);
        found.map(|(_, value)| value.clone())
    }

    /// An argument that may be given by its position or by its name.
    pub fn get(&self, position: usize, name: &str) -> Option<Expression> {
        self.positional
            .get(position)
            .cloned()
            .or_else(|| self.keyword(name))
    }
}
