//! Loops over a table that a test spells out, and the names that they give their subtests.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::body::Body;
use super::functions::{elements, is_word, outside_closures, statements};
use crate::frameworks::outline::says_todo;
use crate::frameworks::tokens::{Kind, Tokens};

/// `for key, value := range TABLE { .. }`, as indices of tokens.
pub struct TableLoop<'a> {
    /// The `for`.
    pub start: usize,
    key: &'a str,
    value: Option<&'a str>,
    /// The table's literal, from its type to its `}`.
    literal: Range<usize>,
    /// The `{` of the loop.
    block: usize,
}

impl<'a> TableLoop<'a> {
    /// The loops that are statements of `body`, and whose table nothing can have changed.
    pub fn all_in(body: &Body<'a>) -> Vec<Self> {
        let tokens = body.code.tokens;
        let mut loops = body
            .statements
            .iter()
            .filter(|it| tokens.at(it.start) == "for")
            .peekable();
        if loops.peek().is_none() {
            return Vec::new();
        }
        let tables = local_tables(body);
        let table_named = |name: &str| match tables.get(name) {
            Some(local) => local.clone(),
            None => body.code.unwritten_tables.get(name).cloned(),
        };
        loops
            .filter_map(|statement| Self::parse(tokens, statement, &table_named))
            .collect()
    }

    fn parse(
        tokens: &Tokens<'a>,
        statement: &Range<usize>,
        table_named: &dyn Fn(&str) -> Option<Range<usize>>,
    ) -> Option<Self> {
        let start = statement.start;
        let value = (tokens.at(start + 2) == ",").then(|| tokens.at(start + 3));
        let assignment = start + if value.is_some() { 4 } else { 2 };
        if !tokens.reads(assignment, &[":", "=", "range"]) {
            return None;
        }
        let block = tokens.siblings(statement.clone()).last()?;
        let ranged = assignment + 3..block;
        let literal = match ranged.len() {
            1 => table_named(tokens.at(ranged.start))?,
            _ => ranged,
        };
        let is_literal = (tokens.reads(literal.start, &["[", "]"])
            || tokens.reads(literal.start, &["map", "["]))
            && tokens.before(literal.end, 1) == "}";
        is_literal.then(|| Self {
            start,
            key: tokens.at(start + 1),
            value,
            literal,
            block,
        })
    }

    pub fn is_empty(&self, tokens: &Tokens) -> bool {
        tokens.before(self.literal.end, 2) == "{"
    }

    fn rows(&self, tokens: &Tokens) -> Vec<Range<usize>> {
        let brace = tokens.siblings(self.literal.clone()).last();
        brace
            .map(|brace| elements(tokens, brace))
            .unwrap_or_default()
    }

    /// The string that names each row's subtest, if the `Run` at `call` is sure to be called once
    /// for each row, with the `name` that the row spells out.
    pub fn names(&self, tokens: &Tokens, call: usize, name: Range<usize>) -> Option<Vec<usize>> {
        if !self.always_calls(tokens, call, tokens.at(name.start)) {
            return None;
        }
        let is_map = tokens.at(self.literal.start) == "map";
        let is_value = self.value == Some(tokens.at(name.start));
        let field = (name.len() == 3 && tokens.at(name.start + 1) == ".")
            .then(|| tokens.at(name.start + 2));
        let position = field.and_then(|field| self.position_of(tokens, field));
        let name_of = |row: Range<usize>| {
            let literal = match field {
                None if name.len() != 1 => return None,
                None if is_map && tokens.at(name.start) == self.key => {
                    row.start
                        ..tokens
                            .siblings(row)
                            .find(|&index| tokens.at(index) == ":")?
                }
                None if is_value && !is_map => row,
                Some(field) if is_value => field_of(tokens, row, field, position)?,
                _ => return None,
            };
            let is_string = literal.len() == 1 && tokens.kind(literal.start) == Some(Kind::Str);
            is_string.then_some(literal.start)
        };
        self.rows(tokens).into_iter().map(name_of).collect()
    }

    /// Whether every round gets to `call`, with `variable` as the loop has set it.
    fn always_calls(&self, tokens: &Tokens, call: usize, variable: &str) -> bool {
        let may_leave = outside_closures(tokens, tokens.inside(self.block))
            .any(|index| matches!(tokens.at(index), "continue" | "break" | "return" | "goto"));
        let copy = [variable, ":=", variable].concat();
        for mut statement in statements(tokens, self.block) {
            if statement.start == call {
                return !may_leave;
            }
            if tokens.spelled(statement.clone()) != copy
                && statement.any(|index| tokens.at(index) == variable)
            {
                break;
            }
        }
        false
    }

    /// The position of `field` in the table's `struct`, if the table declares that itself.
    fn position_of(&self, tokens: &Tokens, field: &str) -> Option<usize> {
        let mut parts = tokens.siblings(self.literal.clone());
        let keyword = parts.find(|&index| tokens.at(index) == "struct")?;
        let declarations = statements(tokens, keyword + 1);
        let mut names = declarations.into_iter().flat_map(|declaration| {
            let first = declaration.start;
            let parts = tokens.siblings(declaration);
            parts.filter(move |&index| index == first || tokens.before(index, 1) == ",")
        });
        names.position(|index| tokens.at(index) == field)
    }
}

/// The value that a `row` gives a `field`, by its name or else by its `position`.
fn field_of(
    tokens: &Tokens,
    row: Range<usize>,
    field: &str,
    position: Option<usize>,
) -> Option<Range<usize>> {
    let brace = tokens
        .siblings(row)
        .last()
        .filter(|&last| tokens.at(last) == "{")?;
    let values = elements(tokens, brace);
    if tokens.at(values.first()?.start + 1) != ":" {
        return values.get(position?).cloned();
    }
    let keyed = values
        .iter()
        .find(|value| tokens.reads(value.start, &[field, ":"]))?;
    Some(keyed.start + 2..keyed.end)
}

/// The literal of each `var rows = []Row{ /* TODO */ }` of a file. Any other table of a package may
/// be filled or changed from anywhere in it.
pub fn unwritten_tables<'a>(tokens: &Tokens<'a>) -> FxHashMap<&'a str, Range<usize>> {
    let table_at = |keyword: usize| {
        let on_line = tokens.siblings(keyword + 3..tokens.len());
        let brace = on_line
            .take_while(|&index| !tokens.opens_line(index) && tokens.at(index) != ";")
            .last()?;
        let is_unwritten =
            tokens.reads(brace, &["{", "}"]) && says_todo(&tokens.text[tokens.span(brace, brace)]);
        is_unwritten.then(|| (tokens.at(keyword + 1), keyword + 3..brace + 2))
    };
    let top_level = tokens.siblings(0..tokens.len());
    top_level
        .filter(|&index| tokens.at(index) == "var" && tokens.at(index + 2) == "=")
        .filter_map(table_at)
        .collect()
}

/// The variables that `body` declares, each with its value if it is mentioned only once after that.
fn local_tables<'a>(body: &Body<'a>) -> FxHashMap<&'a str, Option<Range<usize>>> {
    let tokens = body.code.tokens;
    let mut tables = FxHashMap::default();
    for statement in &body.statements {
        let start = statement.start;
        if tokens.reads(start + 1, &[":", "="]) {
            tables.insert(tokens.at(start), start + 3..statement.end);
        } else if tokens.at(start) == "var" && tokens.at(start + 2) == "=" {
            tables.insert(tokens.at(start + 1), start + 3..statement.end);
        }
    }
    let mut mentions = FxHashMap::<&str, usize>::default();
    for index in tokens
        .inside(body.brace)
        .filter(|&index| is_word(tokens, index))
    {
        *mentions.entry(tokens.at(index)).or_default() += 1;
    }
    let if_unchanged = |(name, value)| (name, (mentions.get(name) == Some(&2)).then_some(value));
    tables.into_iter().map(if_unchanged).collect()
}
