//! Finds the subtests that a Go test starts with `Run`, and which of them every run must report.

use std::ops::Range;

use super::body::{Body, method_at};
use super::functions::{closure_body, elements, first_parameter, string};
use super::names::{SubtestNames, is_predictable, runtime_name};
use super::table::TableLoop;
use crate::frameworks::tokens::Tokens;
use crate::frameworks::{Case, Item, ItemKind, Minimum, Refusal};

/// Stands for a subtest's name that is computed at run time.
const UNKNOWN_NAME: &str = "…";

pub const ALL_SUBTESTS_SKIP: ItemKind = ItemKind::Skipped("none of its subtests has to pass");

const EMPTY_TABLE: ItemKind = ItemKind::Refused(&Refusal {
    why: "its table has no rows",
    help: "add a row, or record a [[gap]] until then",
});

/// The methods of `testing.T` that start no subtest. A suite may have others that do.
const LEAF_METHODS: [&str; 20] = [
    "Chdir", "Cleanup", "Context", "Deadline", "Error", "Errorf", "Fail", "FailNow", "Failed",
    "Fatal", "Fatalf", "Helper", "Log", "Logf", "Name", "Parallel", "Setenv", "Skip", "Skipf",
    "TempDir",
];

/// `test`, and after it the subtests in its `body`. Its kind so far is the one that it inherits.
pub fn with_subtests(mut test: Item, body: &Body) -> Vec<Item> {
    let tokens = body.code.tokens;
    let calls: Vec<RunCall> = RunCall::all_in(body).collect();
    let mut subtests = Subtests {
        body,
        loops: TableLoop::all_in(body),
        names: SubtestNames::default(),
        items: Vec::new(),
        kinds: Vec::new(),
        listed: Vec::new(),
        are_all_listed: true,
    };
    for call in &calls {
        subtests.add(call, &test);
    }
    let is_run = |index: &usize| calls.binary_search_by_key(index, |call| call.start).is_ok();
    let others: Vec<usize> = body.uses().filter(|index| !is_run(index)).collect();
    let is_leaf = |&index: &usize| {
        method_at(tokens, index, body.variable).is_some_and(|name| LEAF_METHODS.contains(&name))
    };
    let checks = own_checks(body, &calls, &others);
    if !calls.is_empty() && checks.iter().all(|&index| body.skips_at(index)) {
        test.cases.minimum = Minimum::One;
    }
    test.kind = test
        .kind
        .or(body.kind())
        .or(subtests.kind_of_parent(&checks));
    // An empty body only stands in for a test, so it says nothing of the cases.
    test.cases.is_complete =
        subtests.are_all_listed && others.iter().all(is_leaf) && !body.statements.is_empty();
    test.cases.listed = subtests.listed;
    subtests.items.insert(0, test);
    subtests.items
}

/// Those of the `uses` of its `t` by which a test may check something outside its subtests.
fn own_checks(body: &Body, calls: &[RunCall], uses: &[usize]) -> Vec<usize> {
    let is_in_call = |index: usize| {
        let position = calls.partition_point(|call| call.end <= index);
        calls.get(position).is_some_and(|call| call.start <= index)
    };
    let is_check = |&index: &usize| !is_in_call(index) && !body.is_idle(index);
    uses.iter().copied().filter(is_check).collect()
}

/// The subtests of one body.
struct Subtests<'a> {
    body: &'a Body<'a>,
    loops: Vec<TableLoop<'a>>,
    names: SubtestNames,
    items: Vec<Item>,
    /// One for each call of `Run`.
    kinds: Vec<ItemKind>,
    listed: Vec<Case>,
    are_all_listed: bool,
}

impl<'a> Subtests<'a> {
    fn add(&mut self, call: &RunCall, parent: &Item) {
        let tokens = self.body.code.tokens;
        let literal = call.literal_name(tokens);
        let name = literal.as_ref().map(|name| self.names.unique(name));
        let subtest = Item {
            name: parent
                .name
                .with_case(name.as_deref().unwrap_or(UNKNOWN_NAME)),
            span: tokens.span(call.start, call.start + 3),
            kind: parent.kind.or(self.kind_at(call.start)),
            cases: Default::default(),
        };
        let mut items = call.items(subtest, self.body);
        let kind = items[0].kind;
        self.kinds.push(kind);
        match (literal, name) {
            (Some(literal), Some(name)) if self.body.always_reaches(call.start) => {
                self.list(call.name.start, &literal, &name, kind);
            }
            (Some(_), _) => self.are_all_listed = false,
            (None, _) => {
                self.list_rows(call, kind);
                // A subtest with no known name cannot be selected, so a comment in it belongs to the
                // parent. The parts that are skipped stay items, so that a comment there covers nothing.
                items.retain(|item| item.kind != parent.kind);
            }
        }
        self.items.append(&mut items);
    }

    fn loop_around(&self, index: usize) -> Option<&TableLoop<'a>> {
        let start = self.body.statement_around(index)?.start;
        let position = self.loops.binary_search_by_key(&start, |it| it.start);
        self.loops.get(position.ok()?)
    }

    fn kind_at(&self, index: usize) -> ItemKind {
        match self.loop_around(index) {
            Some(table) if table.is_empty(self.body.code.tokens) => EMPTY_TABLE,
            _ => self.body.kind_at(index),
        }
    }

    fn list_rows(&mut self, call: &RunCall, kind: ItemKind) {
        let tokens = self.body.code.tokens;
        // Only a loop's first call is looked into, so that many calls do not each read the table.
        let table = self.loop_around(call.start).filter(|table| {
            self.body.always_reaches(table.start) && table.start >= call.previous_end
        });
        let names = table.and_then(|table| table.names(tokens, call.start, call.name.clone()));
        self.are_all_listed &= names.is_some();
        for index in names.into_iter().flatten() {
            let literal = string(tokens, index).unwrap_or_default();
            let name = self.names.unique(&literal);
            self.list(index, &literal, &name, kind);
        }
    }

    /// Lists the subtest that is called `name`, after the `literal` at `index`.
    fn list(&mut self, index: usize, literal: &str, name: &str, kind: ItemKind) {
        // The number of a repeated name depends on every call before it.
        let is_certain = is_predictable(self.body.code.tokens.at(index))
            && (self.are_all_listed || literal == name);
        // A slash makes the name read as several levels.
        self.are_all_listed &= is_certain && !name.contains('/');
        if is_certain {
            let name = runtime_name(name);
            self.listed.push(Case { name, kind });
        }
    }

    /// Go passes a test whose subtests all skip. That proves nothing, unless it has `checks` of its own.
    fn kind_of_parent(&self, checks: &[usize]) -> ItemKind {
        let checks = checks.iter().map(|&index| self.kind_at(index));
        let kinds: Vec<ItemKind> = self.kinds.iter().copied().chain(checks).collect();
        match kinds.first() {
            None => ItemKind::Test,
            _ if kinds.contains(&ItemKind::Test) => ItemKind::Test,
            Some(&refused @ ItemKind::Refused(_)) => refused,
            Some(_) => ALL_SUBTESTS_SKIP,
        }
    }
}

/// `t.Run("name", func(t *testing.T) { .. })`, as indices of tokens.
struct RunCall {
    start: usize,
    end: usize,
    /// The `end` of the call before it.
    previous_end: usize,
    name: Range<usize>,
    function: Range<usize>,
}

impl RunCall {
    /// The calls on the `t` of `body`, but not those inside its subtests.
    fn all_in(body: &Body) -> impl Iterator<Item = Self> {
        let tokens = body.code.tokens;
        let mut last_end = 0;
        body.uses()
            .filter(|&start| tokens.reads(start, &[body.variable, ".", "Run", "("]))
            .filter_map(move |start| {
                let [name, function] = elements(tokens, start + 3).try_into().ok()?;
                let end = tokens.after(start + 3);
                (start >= last_end).then(|| Self {
                    start,
                    end,
                    previous_end: std::mem::replace(&mut last_end, end),
                    name,
                    function,
                })
            })
    }

    /// The first argument, if it is one string literal and nothing more.
    fn literal_name(&self, tokens: &Tokens) -> Option<String> {
        string(tokens, self.name.start).filter(|_| self.name.len() == 1)
    }

    /// `subtest`, and after it its own subtests if it is written as a function literal.
    fn items(&self, mut subtest: Item, outer: &Body) -> Vec<Item> {
        let (code, start) = (outer.code, self.function.start);
        let Some(brace) = closure_body(code.tokens, start) else {
            if self.function.len() == 1 {
                subtest.kind = subtest.kind.or(code.kind_of_named(code.tokens.at(start)));
            }
            return vec![subtest];
        };
        // A suite's subtest is `func() { .. }`, and goes on using the suite.
        let variable = first_parameter(code.tokens, start + 1).unwrap_or(outer.variable);
        with_subtests(subtest, &Body::new(code, brace, variable))
    }
}
