//! The attributes of a class or a method, with their arguments.

use std::ops::Range;

use crate::frameworks::tokens::{Kind, Tokens};

pub struct Attribute {
    /// Without its namespace, and without `Attribute` at the end.
    pub name: String,
    pub span: Range<usize>,
    pub arguments: Vec<Argument>,
    /// It is under an `#if` that its class or method is not.
    pub is_conditional: bool,
}

pub struct Argument {
    /// What stands before `=` or `:`. It is empty if the argument has no name.
    pub name: String,
    /// The code of its value, which is cut off if it is long.
    pub code: String,
    /// Its value, if that is one string literal.
    pub text: Option<String>,
    /// The bytes of its value, without the quotes of such a literal.
    pub span: Range<usize>,
}

impl Attribute {
    /// The attributes between the `[` at `list` and its partner.
    pub fn all_in(tokens: &Tokens, list: usize) -> Vec<Self> {
        let parts = tokens.split_at_commas(list).into_iter();
        parts.filter_map(|part| Self::read(tokens, part)).collect()
    }

    fn read(tokens: &Tokens, range: Range<usize>) -> Option<Self> {
        let last = tokens.siblings(range.clone()).last()?;
        let name = tokens
            .siblings(range.clone())
            .take_while(|&index| !matches!(tokens.at(index), "(" | "<"))
            .last()?;
        let arguments = tokens.split_at_commas(last).into_iter();
        Some(Self {
            name: short_name(tokens.at(name)).to_owned(),
            span: tokens.span(range.start, last),
            arguments: arguments.map(|part| Argument::read(tokens, part)).collect(),
            is_conditional: false,
        })
    }

    /// The argument called `name`, unless its value is one that stands for none.
    pub fn get(&self, name: &str) -> Option<&Argument> {
        let is_set = |argument: &&Argument| {
            !matches!(&*argument.code, "null" | "false" | "\"\"" | "string.Empty")
        };
        let mut arguments = self.arguments.iter();
        arguments.find(|own| own.name == name).filter(is_set)
    }

    pub fn sets(&self, name: &str) -> bool {
        self.get(name).is_some()
    }

    /// The name that it gives a test or a case, in place of the method's.
    pub fn title(&self) -> Option<&Argument> {
        let first = self.get("").filter(|_| self.name.ends_with("TestMethod"));
        self.get("DisplayName").or(self.get("TestName")).or(first)
    }
}

impl Argument {
    fn read(tokens: &Tokens, range: Range<usize>) -> Self {
        let first = range.start;
        let is_named = tokens.kind(first) == Some(Kind::Word)
            && matches!(tokens.at(first + 1), "=" | ":")
            && tokens.at(first + 1) != tokens.at(first + 2);
        let (name, value) = if is_named {
            (tokens.at(first), first + 2..range.end)
        } else {
            ("", range)
        };
        let text = tokens.string(value.start).filter(|_| value.len() == 1);
        let span = tokens.span(value.start, value.end.max(value.start + 1) - 1);
        let quote = usize::from(text.is_some());
        Self {
            name: name.to_owned(),
            code: tokens.spelled(value),
            text,
            span: span.start + quote..span.end - quote,
        }
    }
}

/// The name by which the attribute class `name` is applied.
pub fn short_name(name: &str) -> &str {
    name.strip_suffix("Attribute").unwrap_or(name)
}

/// Whether one of `attributes` is called `name`.
pub fn has(attributes: &[Attribute], name: &str) -> bool {
    attributes.iter().any(|attribute| attribute.name == name)
}
