//! `cfg` predicates: whether one can hold in a test build, and which features make it hold.

use super::features::{Features, Selection};
use super::lexer::argument_starts;
use crate::frameworks::tokens::Tokens;

/// Options that only tools other than the compiler set.
const SET_BY_OTHER_TOOLS: [&str; 5] = ["doc", "doctest", "clippy", "rustfmt", "rust_analyzer"];

/// Options that by convention nobody sets, in any letter case. `tests` is a slip for `test`.
const NEVER_SET: [&str; 12] = [
    "false", "never", "ignore", "ignored", "disable", "disabled", "skip", "off", "broken", "todo",
    "fixme", "tests",
];

#[derive(Clone, Debug, PartialEq)]
pub enum Cfg {
    Known(bool),
    Feature(String),
    /// It depends on the platform, or on the compiler's flags.
    Unknown,
    Not(Box<Self>),
    Any(Vec<Self>),
    All(Vec<Self>),
}

impl Cfg {
    pub const ALWAYS: Self = Self::Known(true);
    pub const NEVER: Self = Self::Known(false);

    /// The first predicate in the list whose `(` is at `list`.
    pub fn first_in(tokens: &Tokens, list: usize) -> Self {
        let first = argument_starts(tokens, list).next();
        first.map_or(Self::Unknown, |start| Self::read(tokens, start))
    }

    /// The predicate that starts at the token `start`.
    pub fn read(tokens: &Tokens, start: usize) -> Self {
        let list = start + 1;
        let operands = argument_starts(tokens, list).map(|operand| Self::read(tokens, operand));
        match tokens.at(start) {
            "feature" => tokens
                .string(start + 2)
                .map_or(Self::Unknown, Self::Feature),
            "not" => Self::first_in(tokens, list).negated(),
            "any" => operands.fold(Self::NEVER, Self::or),
            "all" => operands.fold(Self::ALWAYS, Self::and),
            _ if tokens.string(start + 2).is_some() && tokens.at(list) == "=" => Self::Unknown,
            "test" | "true" => Self::ALWAYS,
            name if SET_BY_OTHER_TOOLS.contains(&name) => Self::NEVER,
            name if NEVER_SET.iter().any(|word| word.eq_ignore_ascii_case(name)) => Self::NEVER,
            _ => Self::Unknown,
        }
    }

    pub fn negated(self) -> Self {
        match self {
            Self::Known(value) => Self::Known(!value),
            Self::Unknown => Self::Unknown,
            other => Self::Not(Box::new(other)),
        }
    }

    pub fn and(self, other: Self) -> Self {
        match (self, other) {
            (Self::Known(false), _) | (_, Self::Known(false)) => Self::NEVER,
            (Self::Known(true), only) | (only, Self::Known(true)) => only,
            (Self::Unknown, Self::Unknown) => Self::Unknown,
            (Self::All(operands), other) => Self::All(with_operand(operands, other)),
            (first, second) => Self::All(vec![first, second]),
        }
    }

    pub fn or(self, other: Self) -> Self {
        match (self, other) {
            (Self::Known(true), _) | (_, Self::Known(true)) => Self::ALWAYS,
            (Self::Known(false), only) | (only, Self::Known(false)) => only,
            (Self::Unknown, Self::Unknown) => Self::Unknown,
            (Self::Any(operands), other) => Self::Any(with_operand(operands, other)),
            (first, second) => Self::Any(vec![first, second]),
        }
    }

    /// Its value in every build of a package with these `features`. `None` if builds differ.
    pub fn value_in(&self, features: &Features) -> Option<bool> {
        self.value(&|name| (!features.has(name)).then_some(false))
    }

    fn value(&self, feature: &dyn Fn(&str) -> Option<bool>) -> Option<bool> {
        match self {
            Self::Known(value) => Some(*value),
            Self::Feature(name) => feature(name),
            Self::Unknown => None,
            Self::Not(operand) => operand.value(feature).map(|value| !value),
            Self::Any(operands) => decided_by(true, operands.iter().map(|o| o.value(feature))),
            Self::All(operands) => decided_by(false, operands.iter().map(|o| o.value(feature))),
        }
    }

    /// Switches features of `selection` on or off, so that this has the `wanted` value as far as
    /// features decide that.
    pub fn select<'a>(&'a self, wanted: bool, selection: &mut Selection<'a>) {
        match (self, wanted) {
            (Self::Known(_) | Self::Unknown, _) => {}
            (Self::Feature(name), true) => selection.enable(name),
            (Self::Feature(name), false) => selection.disable(name),
            (Self::Not(operand), _) => operand.select(!wanted, selection),
            (Self::All(operands), true) | (Self::Any(operands), false) => {
                for operand in operands {
                    operand.select(wanted, selection);
                }
            }
            (Self::Any(operands), true) | (Self::All(operands), false) => {
                if let Some(operand) = Self::easiest(operands, wanted, selection) {
                    operand.select(wanted, selection);
                }
            }
        }
    }

    /// The operand that has the `wanted` value already, or else the first that features can give it.
    fn easiest<'a>(operands: &'a [Self], wanted: bool, selection: &Selection) -> Option<&'a Self> {
        let is_on = |name: &str| Some(selection.is_on(name));
        let has_value = |operand: &&Self| operand.value(&is_on) == Some(wanted);
        let can_get_value = |operand: &&Self| {
            **operand != Self::Unknown && operand.value_in(selection.features) != Some(!wanted)
        };
        let found = operands.iter().find(has_value);
        found.or_else(|| operands.iter().find(can_get_value))
    }
}

/// A predicate is copied to each item below it, so one that grows beyond reason becomes unknown.
fn with_operand(mut operands: Vec<Cfg>, operand: Cfg) -> Vec<Cfg> {
    const MAX_OPERANDS: usize = 64;
    if operands.len() < MAX_OPERANDS {
        operands.push(operand);
    } else if let Some(last) = operands.last_mut() {
        *last = Cfg::Unknown;
    }
    operands
}

/// One operand with the `decisive` value decides the result, even if others are unknown.
fn decided_by(decisive: bool, operands: impl Iterator<Item = Option<bool>>) -> Option<bool> {
    let mut result = Some(!decisive);
    for operand in operands {
        match operand {
            Some(value) if value == decisive => return operand,
            Some(_) => {}
            None => result = None,
        }
    }
    result
}

#[cfg(test)]
mod tests {
    use super::super::lexer::lex;
    use super::*;

    fn features() -> Features {
        let manifest = "[features]\ndefault = ['std', 'log']\nstd = ['alloc']\n\
            alloc = []\nlog = []\nnet = []\ntls = ['net']";
        Features::of(&toml::from_str(manifest).unwrap())
    }

    #[test]
    fn a_predicate_has_a_value_only_if_every_test_build_agrees() {
        let cases = [
            ("test", Some(true)),
            ("not(test)", Some(false)),
            ("unix", None),
            ("not(feature = \"net\")", None),
            ("feature = \"test\"", Some(false)),
            ("not(feature = \"gone\")", Some(true)),
            ("any(feature = \"gone\", unix)", None),
            ("any()", Some(false)),
            ("all()", Some(true)),
            ("any(unix, test)", Some(true)),
            ("any(unix, false)", None),
            ("all(unix, FALSE,)", Some(false)),
            ("all(unix, test)", None),
            ("all(test, not(any()))", Some(true)),
            ("doctest", Some(false)),
        ];
        for (predicate, value) in cases {
            let cfg = Cfg::read(&lex(predicate), 0);
            assert_eq!(cfg.value_in(&features()), value, "{predicate}");
        }
    }

    #[test]
    fn no_more_features_are_switched_than_a_predicate_needs() {
        let cases = [
            ("feature = \"alloc\"", ""),
            ("all(unix, feature = \"tls\")", "--features=tls"),
            ("any(feature = \"net\", feature = \"log\")", ""),
            (
                "any(feature = \"gone\", feature = \"net\")",
                "--features=net",
            ),
            ("not(feature = \"net\")", ""),
            (
                "not(feature = \"alloc\")",
                "--no-default-features --features=log",
            ),
            (
                "all(feature = \"alloc\", not(feature = \"std\"))",
                "--no-default-features --features=alloc --features=log",
            ),
        ];
        let features = features();
        for (predicate, options) in cases {
            let cfg = Cfg::read(&lex(predicate), 0);
            let mut selection = Selection::new(&features);
            cfg.select(true, &mut selection);
            assert_eq!(selection.options().join(" "), options, "{predicate}");
        }
    }
}
