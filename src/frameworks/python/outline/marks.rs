//! What decorators and pytest's marks say about whether a test runs.

use rustc_hash::FxHashMap;

use super::syntax::{Statement, last_of_dotted_name};
use super::{ALWAYS_SKIPPED, EXPECTED_TO_FAIL};
use crate::frameworks::ItemKind;
use crate::frameworks::tokens::Tokens;

pub struct Marks<'a> {
    tokens: &'a Tokens<'a>,
    /// The names that the file has given to marks so far.
    aliases: FxHashMap<&'a str, ItemKind>,
}

impl<'a> Marks<'a> {
    pub fn new(tokens: &'a Tokens<'a>) -> Self {
        Self {
            tokens,
            aliases: FxHashMap::default(),
        }
    }

    /// Remembers the `broken` of `broken = pytest.mark.skip(...)` or of
    /// `from unittest import skip as broken`.
    pub fn note_aliases(&mut self, statement: &Statement) {
        let tokens = self.tokens;
        let start = statement.keyword(tokens);
        if tokens.at(start) == "from" {
            for imported in statement.tokens.clone() {
                // `IMPORTED as ALIAS`
                if tokens.at(imported + 1) == "as" && self.kind_at(imported) == ALWAYS_SKIPPED {
                    self.aliases.insert(tokens.at(imported + 2), ALWAYS_SKIPPED);
                }
            }
        } else if tokens.at(start + 1) == "=" {
            // `ALIAS = MARK`
            self.aliases
                .insert(tokens.at(start), self.kind_at(start + 2));
        }
    }

    /// What the decorator or mark at `start`, such as `pytest.mark.skipif(True)`, does to a test.
    pub fn kind_at(&self, start: usize) -> ItemKind {
        let tokens = self.tokens;
        let name = last_of_dotted_name(tokens, start);
        let arguments = name + 1;
        match (tokens.at(name), Condition::of(tokens, arguments)) {
            ("skip", _)
            | ("skipif" | "skipIf", Condition::True)
            | ("skipUnless", Condition::False) => ALWAYS_SKIPPED,
            ("expectedFailure", _) | ("xfail", Condition::True | Condition::Absent) => {
                EXPECTED_TO_FAIL
            }
            ("fixture", _) => ItemKind::Unreachable("it is a fixture"),
            // `("names", [])`
            ("parametrize", _) if tokens.reads(arguments + 2, &[",", "[", "]"]) => {
                ItemKind::Skipped("it has no parameters to run with")
            }
            (other, _) => self.aliases.get(other).copied().unwrap_or(ItemKind::Test),
        }
    }

    /// Like [`kind_at`](Self::kind_at), where `start` may also open a list or a tuple of marks.
    pub fn kind_of_one_or_list(&self, start: usize) -> ItemKind {
        let tokens = self.tokens;
        if !matches!(tokens.at(start), "[" | "(") {
            return self.kind_at(start);
        }
        tokens
            .siblings(tokens.inside(start))
            .filter(|&index| index == start + 1 || tokens.before(index, 1) == ",")
            .map(|element| self.kind_at(element))
            .fold(ItemKind::Test, ItemKind::or)
    }
}

/// The first argument of a mark such as `skipif` or `xfail`.
enum Condition {
    Absent,
    True,
    False,
    /// It is known only at run time.
    Unknown,
}

impl Condition {
    /// The condition in the parentheses at `open`, if there are any.
    fn of(tokens: &Tokens, open: usize) -> Self {
        if tokens.at(open) != "(" {
            return Self::Absent;
        }
        const KEYWORD: [&str; 2] = ["condition", "="];
        let mut value = open + 1;
        if tokens.reads(value, &KEYWORD) {
            value += KEYWORD.len();
        }
        match [tokens.at(value), tokens.at(value + 1), tokens.at(value + 2)] {
            ["True" | "1", "," | ")", _] => Self::True,
            ["False" | "0", "," | ")", _] => Self::False,
            [")", ..] => Self::Absent,
            // `(version == 2)`
            [_, "=", "="] => Self::Unknown,
            // `(reason="why")`
            [_, "=", _] => Self::Absent,
            _ => Self::Unknown,
        }
    }
}
