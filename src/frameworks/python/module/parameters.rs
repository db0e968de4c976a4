//! The rows of a `parametrize` mark, with the ids that pytest gives them.

use std::sync::LazyLock;

use regex::Regex;

use super::Marks;
use super::names::{Binding, Names};
use crate::frameworks::ItemKind;
use crate::frameworks::python::expression::{
    Arguments, Expression, elements, is_group, plain_string, ungrouped,
};
use crate::frameworks::tokens::Tokens;

pub struct Table {
    /// The parameters that it fills.
    pub names: Vec<String>,
    /// `None` if they are computed.
    pub rows: Option<Vec<Row>>,
}

#[derive(Clone)]
pub struct Row {
    /// `None` if only a run can tell.
    pub id: Option<String>,
    pub kind: ItemKind,
}

impl Table {
    pub(super) fn read(tokens: &Tokens, arguments: &Arguments, names: &Names) -> Self {
        let header = arguments
            .get(0, "argnames")
            .and_then(|list| Header::read(tokens, list));
        let ids = match arguments.get(3, "ids") {
            Some(ids) => elements(tokens, ids).map_or(Ids::Computed, Ids::Listed),
            None => Ids::FromValues,
        };
        let reader = RowReader {
            tokens,
            names,
            header,
            ids,
        };
        let rows = arguments
            .get(1, "argvalues")
            .and_then(|rows| elements(tokens, rows));
        let read = |(position, row)| reader.row(position, row);
        Self {
            rows: rows.map(|rows| rows.into_iter().enumerate().map(read).collect()),
            names: reader.header.map(|header| header.names).unwrap_or_default(),
        }
    }

    /// What it does to the whole test.
    pub(super) fn kind(&self) -> ItemKind {
        match self.rows.as_deref() {
            Some([]) => ItemKind::Skipped("it has no parameters to run with"),
            Some(rows) if rows.iter().all(|row| row.kind != ItemKind::Test) => {
                ItemKind::Skipped("each of its cases is skipped or expected to fail")
            }
            _ => ItemKind::Test,
        }
    }
}

struct Header {
    names: Vec<String>,
    /// Each row is the value itself, and not a tuple of values.
    has_bare_values: bool,
}

impl Header {
    fn read(tokens: &Tokens, list: Expression) -> Option<Self> {
        if let Some(text) = plain_string(tokens, list.clone()) {
            let names = text
                .split(',')
                .map(str::trim)
                .filter(|name| !name.is_empty());
            let names: Vec<String> = names.map(str::to_owned).collect();
            // Versions of pytest differ over what `"name,"` means.
            let has_bare_values = names.len() == 1;
            return (!has_bare_values || !text.contains(',')).then_some(Self {
                names,
                has_bare_values,
            });
        }
        let name_of = |name| plain_string(tokens, name).map(str::to_owned);
        let names = elements(tokens, list)?
            .into_iter()
            .map(name_of)
            .collect::<Option<_>>()?;
        Some(Self {
            names,
            has_bare_values: false,
        })
    }
}

enum Ids {
    FromValues,
    Listed(Vec<Expression>),
    Computed,
}

struct RowReader<'a> {
    tokens: &'a Tokens<'a>,
    names: &'a Names<'a>,
    header: Option<Header>,
    ids: Ids,
}

impl RowReader<'_> {
    fn row(&self, position: usize, row: Expression) -> Row {
        let tokens = self.tokens;
        let Some(param) = self.as_param(&row) else {
            return Row {
                id: self.id_of_plain_row(position, row),
                kind: ItemKind::Test,
            };
        };
        let id = match param.keyword("id") {
            Some(id) => plain_string(tokens, id).map(str::to_owned),
            None => self.id(position, Some(param.positional.clone())),
        };
        let marks = param
            .keyword("marks")
            .map(|marks| Marks::of(tokens, marks, self.names));
        Row {
            id,
            kind: marks.map_or(ItemKind::Test, |marks| marks.kind),
        }
    }

    /// The arguments of `pytest.param(…)`.
    fn as_param(&self, row: &Expression) -> Option<Arguments<'_>> {
        let arguments = Arguments::of_call(self.tokens, row)?;
        let binding = self.names.lookup(self.tokens, row.start);
        matches!(binding, Binding::Imported(name) if name == "pytest.param").then_some(arguments)
    }

    fn id_of_plain_row(&self, position: usize, row: Expression) -> Option<String> {
        let row = ungrouped(self.tokens, row);
        // Anything else may be a `pytest.param` with an id of its own.
        if !is_group(self.tokens, &row) {
            literal_id(self.tokens, row.clone())?;
        }
        if self.header.as_ref()?.has_bare_values {
            self.id(position, Some(vec![row]))
        } else {
            self.id(position, elements(self.tokens, row))
        }
    }

    fn id(&self, position: usize, values: Option<Vec<Expression>>) -> Option<String> {
        match &self.ids {
            Ids::Computed => return None,
            Ids::Listed(ids) => {
                let id = ids.get(position)?;
                if self.tokens.at(id.start) != "None" {
                    return literal_id(self.tokens, id.clone());
                }
            }
            Ids::FromValues => {}
        }
        let (names, values) = (&self.header.as_ref()?.names, values?);
        if names.len() != values.len() {
            return None;
        }
        let id_of = |(name, value)| {
            let value = ungrouped(self.tokens, value);
            // A generator is named after its type, and any other collection after its parameter.
            let is_generator = self.tokens.at(value.start) == "("
                && elements(self.tokens, value.clone()).is_none();
            if is_group(self.tokens, &value) && !is_generator {
                Some(format!("{name}{position}"))
            } else {
                literal_id(self.tokens, value)
            }
        };
        let parts: Option<Vec<String>> = names.iter().zip(values).map(id_of).collect();
        Some(parts?.join("-"))
    }
}

/// The id of a string, or of a constant that Python prints as it is written.
fn literal_id(tokens: &Tokens, value: Expression) -> Option<String> {
    static CONSTANT: LazyLock<Regex> = lazy_regex!(
        r"^(True|False|None|0|-?[1-9][0-9]*|-?(0|[1-9][0-9]{0,8})\.(0|[0-9]{0,3}[1-9]))$"
    );
    if let Some(text) = plain_string(tokens, value.clone()) {
        return Some(text.to_owned());
    }
    Some(tokens.spelled(value)).filter(|text| CONSTANT.is_match(text))
}
