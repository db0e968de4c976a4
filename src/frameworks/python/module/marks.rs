//! What decorators and pytest's marks say about a function, a class or a module.

use std::sync::Arc;

use super::names::{Binding, Names};
use super::{ALWAYS_SKIPPED, EXPECTED_TO_FAIL, Table};
use crate::frameworks::ItemKind;
use crate::frameworks::python::expression::{
    Arguments, Expression, elements, plain_string, truth, ungrouped,
};
use crate::frameworks::tokens::Tokens;

/// The most tables and fixture names that are kept, since lists of aliases can double at each line.
const MAX_KEPT: usize = 32;
/// Marks by which well-known plugins add cases to a test.
const PLUGIN_PARAMETERS: [&str; 5] = [
    "anyio",
    "repeat",
    "trio",
    "datafiles",
    "parametrize_with_cases",
];

#[derive(Clone)]
pub struct Marks {
    pub kind: ItemKind,
    /// Those of `parametrize`, in the order in which their ids are joined.
    pub tables: Vec<Arc<Table>>,
    /// Those of `usefixtures`.
    pub used_fixtures: Vec<String>,
    pub fixture: Option<Fixture>,
    pub is_abstract: bool,
    pub adds_constructor: bool,
    /// One of them is not understood, and could add cases or wrap the function.
    pub has_unknown: bool,
}

#[derive(Clone)]
pub struct Fixture {
    /// Its `name=`.
    pub name: Option<String>,
    pub is_autouse: bool,
    pub has_parameters: bool,
}

impl Default for Marks {
    fn default() -> Self {
        Self {
            kind: ItemKind::Test,
            tables: Vec::new(),
            used_fixtures: Vec::new(),
            fixture: None,
            is_abstract: false,
            adds_constructor: false,
            has_unknown: false,
        }
    }
}

impl Marks {
    pub(super) fn unknown() -> Self {
        Self {
            has_unknown: true,
            ..Self::default()
        }
    }

    /// Those of one mark, or of a list of them.
    pub(super) fn of(tokens: &Tokens, expression: Expression, names: &Names) -> Self {
        Self::of_each(tokens, expression, names, |start| {
            names.resolve(tokens, start)
        })
    }

    /// Like `of`, for a value that is seldom a mark and so not worth reading another file for.
    pub(super) fn of_local(tokens: &Tokens, expression: Expression, names: &Names) -> Self {
        Self::of_each(tokens, expression, names, |start| {
            names.lookup(tokens, start)
        })
    }

    fn of_each(
        tokens: &Tokens,
        expression: Expression,
        names: &Names,
        binding_at: impl Fn(usize) -> Binding,
    ) -> Self {
        let mut all = Self::default();
        for mark in elements(tokens, expression.clone()).unwrap_or_else(|| vec![expression]) {
            let mark = ungrouped(tokens, mark);
            let arguments = Arguments::of_call(tokens, &mark);
            match arguments.map(|arguments| (binding_at(mark.start), arguments)) {
                Some((Binding::Marks(marks), _)) => all.add(&marks),
                Some((Binding::Imported(name), arguments)) => all.add(
                    &Call {
                        tokens,
                        names,
                        arguments,
                    }
                    .marks(&name),
                ),
                _ => all.has_unknown = true,
            }
        }
        all
    }

    pub fn add(&mut self, other: &Self) {
        self.kind = self.kind.or(other.kind);
        self.tables.extend_from_slice(&other.tables);
        self.used_fixtures.extend_from_slice(&other.used_fixtures);
        self.fixture = self.fixture.take().or_else(|| other.fixture.clone());
        self.is_abstract |= other.is_abstract;
        self.adds_constructor |= other.adds_constructor;
        self.has_unknown |=
            other.has_unknown || self.tables.len().max(self.used_fixtures.len()) > MAX_KEPT;
        self.tables.truncate(MAX_KEPT);
        self.used_fixtures.truncate(MAX_KEPT);
    }
}

/// One mark or decorator with its arguments.
struct Call<'a> {
    tokens: &'a Tokens<'a>,
    names: &'a Names<'a>,
    arguments: Arguments<'a>,
}

impl Call<'_> {
    fn marks(&self, name: &str) -> Marks {
        let (owner, last) = name.rsplit_once('.').unwrap_or(("", name));
        let mut marks = Marks::default();
        match (owner, last) {
            (_, "skip") => marks.kind = ALWAYS_SKIPPED,
            (_, "skipif" | "skipIf") if self.condition() == Some(true) => {
                marks.kind = ALWAYS_SKIPPED
            }
            (_, "skipUnless") if self.condition() == Some(false) => marks.kind = ALWAYS_SKIPPED,
            (_, "xfail") if self.condition() == Some(true) => marks.kind = EXPECTED_TO_FAIL,
            (_, "expectedFailure") => marks.kind = EXPECTED_TO_FAIL,
            (_, "skipif" | "skipIf" | "skipUnless" | "xfail" | "staticmethod" | "classmethod") => {}
            (_, "parametrize") => {
                let table = Table::read(self.tokens, &self.arguments, self.names);
                marks.kind = table.kind();
                marks.tables.push(Arc::new(table));
            }
            (_, "usefixtures") => {
                for argument in &self.arguments.positional {
                    match plain_string(self.tokens, argument.clone()) {
                        Some(name) => marks.used_fixtures.push(name.to_owned()),
                        None => marks.has_unknown = true,
                    }
                }
            }
            (_, "fixture" | "yield_fixture") => marks.fixture = Some(self.fixture()),
            (_, "abstractmethod" | "abstractproperty") => marks.is_abstract = true,
            (_, "dataclass")
            | ("attr" | "attrs", "s" | "attrs" | "define" | "frozen" | "mutable") => {
                marks.adds_constructor = self.flag("init") != Some(false);
            }
            _ => marks.has_unknown = owner != "pytest.mark" || PLUGIN_PARAMETERS.contains(&last),
        }
        marks
    }

    /// `None` if only a run can tell. A mark with no condition always applies.
    fn condition(&self) -> Option<bool> {
        let Some(condition) = self.arguments.get(0, "condition") else {
            return Some(true);
        };
        let is_negated = self.tokens.at(condition.start) == "not";
        let operand = condition.start + usize::from(is_negated)..condition.end;
        let value = match self.names.lookup(self.tokens, operand.start) {
            Binding::Constant(value) if operand.len() == 1 => value,
            _ => truth(self.tokens, operand)?,
        };
        Some(value != is_negated)
    }

    fn flag(&self, keyword: &str) -> Option<bool> {
        truth(self.tokens, self.arguments.keyword(keyword)?)
    }

    fn fixture(&self) -> Fixture {
        let name = self.arguments.keyword("name");
        Fixture {
            name: name
                .and_then(|name| plain_string(self.tokens, name))
                .map(str::to_owned),
            is_autouse: self.flag("autouse") == Some(true),
            has_parameters: self.arguments.keyword("params").is_some(),
        }
    }
}
