//! The tests of one file as the libraries find them, with what an outline does not keep.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::calls::Call;
use super::code::Code;
use super::library::Library;
use crate::frameworks::{Cases, DeadCode, Group, Header, Item, ItemKind, Refusal, TestFiles};
use crate::model::TestName;

/// A file that is being read.
pub struct File<'a> {
    pub path: &'a str,
    pub code: &'a Code<'a>,
    pub files: &'a TestFiles,
    /// Those whose headers it includes.
    pub libraries: Vec<Library>,
}

impl File<'_> {
    pub fn includes(&self, library: Library) -> bool {
        self.libraries.contains(&library)
    }

    pub fn calls_any(&self, names: &[&str]) -> bool {
        self.code.calls().any(|call| names.contains(&call.name()))
    }
}

#[derive(Default)]
pub struct Found {
    pub tests: Vec<Test>,
    pub groups: Vec<Group>,
    pub headers: Vec<Header>,
    pub dead: Vec<DeadCode>,
}

#[derive(Clone)]
pub struct Test {
    pub item: Item,
    pub library: Library,
    /// The library makes a test of its own for each type or each row of data.
    pub has_variants: bool,
    /// The name that the library's filter knows it by, where that has spaces around it.
    pub untrimmed_name: Option<String>,
}

const COMPUTED_NAME: Refusal = Refusal {
    why: "its name is not a string literal",
    help: "give it one",
};

impl Test {
    pub fn new(library: Library, path: &[&str], span: Range<usize>, kind: ItemKind) -> Self {
        let name = TestName {
            path: path.iter().map(|&segment| segment.into()).collect(),
            case: Vec::new(),
        };
        let cases = Cases::default();
        Self::of_item(
            library,
            Item {
                name,
                span,
                kind,
                cases,
            },
        )
    }

    pub fn of_item(library: Library, item: Item) -> Self {
        Self {
            item,
            library,
            has_variants: false,
            untrimmed_name: None,
        }
    }

    /// A test that a string names. Without a `title` it is refused, under the name of its macro.
    pub fn titled(library: Library, title: Option<String>, call: Call, kind: ItemKind) -> Self {
        let span = call.tokens.span(call.start, call.end());
        let Some(title) = title.filter(|title| !title.trim().is_empty()) else {
            return Self::new(
                library,
                &[call.name()],
                span,
                ItemKind::Refused(&COMPUTED_NAME),
            );
        };
        Self {
            untrimmed_name: (title != title.trim()).then(|| title.clone()),
            ..Self::new(library, &[title.trim()], span, kind)
        }
    }

    pub fn has_computed_name(&self) -> bool {
        self.item.kind == ItemKind::Refused(&COMPUTED_NAME)
    }

    pub fn with_variants(self, has_variants: bool) -> Self {
        Self {
            has_variants,
            ..self
        }
    }

    /// The segments of its name, with `separator` between them.
    pub fn joined(&self, separator: &str) -> String {
        self.item.name.path.join(separator)
    }
}

impl Found {
    pub fn add_group(&mut self, span: Range<usize>) {
        self.groups.push(Group::unnamed(span));
    }

    /// Makes a group of each of the `declarations` whose tests follow it, with no other among them.
    /// Each is the name of a suite, with the offset at which it is declared.
    pub fn group_by_suite<'a>(&mut self, declarations: impl Iterator<Item = (&'a str, usize)>) {
        let starts: FxHashMap<&str, usize> = declarations.collect();
        self.tests.sort_by_key(|test| test.item.span.start);
        let items: Vec<&Item> = self.tests.iter().map(|test| &test.item).collect();
        let last_of: FxHashMap<&str, usize> = items
            .iter()
            .map(|item| (&*item.name.path[0], item.span.end))
            .collect();
        let mut previous_end = 0;
        for run in items.chunk_by(|a, b| a.name.path[0] == b.name.path[0]) {
            let (suite, end) = (&*run[0].name.path[0], run[run.len() - 1].span.end);
            if let Some(&start) = starts.get(suite)
                && last_of[suite] == end
                && (previous_end..run[0].span.start).contains(&start)
            {
                self.groups.push(Group::unnamed(start..end));
            }
            previous_end = end;
        }
    }
}
