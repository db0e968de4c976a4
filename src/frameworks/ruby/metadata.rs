//! The arguments of an example or a group that follow its description, such as `:slow, skip: true`.

use std::ops::Range;

use crate::frameworks::ItemKind;
use crate::frameworks::tokens::{Kind, Tokens};

pub struct Metadata {
    pub kind: ItemKind,
    pub is_focused: bool,
    /// The bytes of all the arguments, if there are any.
    pub span: Option<Range<usize>>,
}

/// Whether `argument` is a key with its value.
pub fn is_pair(tokens: &Tokens, argument: &Range<usize>) -> bool {
    tokens.at(argument.start).ends_with(':') || tokens.at(argument.start + 1) == "=>"
}

impl Metadata {
    pub fn of(tokens: &Tokens, arguments: &[Range<usize>]) -> Self {
        let ends = arguments.first().zip(arguments.last());
        let mut metadata = Self {
            kind: ItemKind::Test,
            is_focused: false,
            span: ends.map(|(first, last)| tokens.span(first.start, last.end - 1)),
        };
        for argument in arguments {
            let key = tokens.at(argument.start).trim_matches(':');
            let reason = match (key, truth(tokens, argument)) {
                ("skip", Some(true)) => "it has the metadata `skip`",
                ("pending", Some(true)) => "it has the metadata `pending`",
                ("if", Some(false)) | ("unless", Some(true)) => "its metadata rules it out",
                ("focus", Some(true)) => {
                    metadata.is_focused = true;
                    continue;
                }
                _ => continue,
            };
            metadata.kind = metadata.kind.or(ItemKind::Skipped(reason));
        }
        metadata
    }
}

/// Whether the value of a key is true, if that is a literal. A symbol alone is true.
fn truth(tokens: &Tokens, argument: &Range<usize>) -> Option<bool> {
    if !is_pair(tokens, argument) {
        return (argument.len() == 1 && tokens.at(argument.start).starts_with(':')).then_some(true);
    }
    let first = argument.start + 1 + usize::from(tokens.at(argument.start + 1) == "=>");
    let mut value = first..argument.end;
    match tokens.at(first) {
        "true" if value.len() == 1 => Some(true),
        "false" | "nil" if value.len() == 1 => Some(false),
        _ => value
            .all(|index| tokens.kind(index) == Some(Kind::Str))
            .then_some(true),
    }
}
