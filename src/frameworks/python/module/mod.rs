//! What importing a Python file would define, as far as its text shows. Which of that is a test is
//! for `outline` to say.

mod class;
mod function;
mod marks;
mod names;
mod parameters;
mod reader;

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::syntax::{self, Statement};
use crate::frameworks::tokens::Tokens;
use crate::frameworks::{ItemKind, Refusal, TestFiles};
pub use class::Class;
pub use function::Function;
pub use marks::Marks;
use names::{Binding, Names};
pub use parameters::{Row, Table};

const ALWAYS_SKIPPED: ItemKind = ItemKind::Skipped("it is always skipped");
const EXPECTED_TO_FAIL: ItemKind = ItemKind::Skipped("it is expected to fail");
const REPLACED: ItemKind = ItemKind::Refused(&Refusal {
    why: "a later statement takes its name, or its class's",
    help: "give each test and class a name of its own",
});

#[derive(Default)]
pub struct Module {
    pub namespace: Namespace,
    bindings: FxHashMap<String, Binding>,
}

impl Module {
    pub fn read(path: &str, tokens: &Tokens, statements: &[Statement], files: &TestFiles) -> Self {
        reader::read(tokens, statements, Names::new(path, files, 0))
    }

    /// The module of another file, which is `depth` imports away. Counting those ends a cycle.
    pub fn load(path: &str, files: &TestFiles, depth: usize) -> Option<Arc<Self>> {
        let source = files.source(path)?;
        Some(files.cached(&format!("{depth} {path}"), || {
            let tokens = syntax::lex(&source.text);
            if tokens.unbalanced.is_some() {
                return Self::default();
            }
            reader::read(
                &tokens,
                &syntax::statements(&tokens),
                Names::new(path, files, depth),
            )
        }))
    }
}

/// The body of a module or a class.
#[derive(Default)]
pub struct Namespace {
    /// In the order of the source, with those that were replaced.
    pub definitions: Vec<Definition>,
    /// The positions of the definitions that each name may stand for in the end. There are none if
    /// it stands for another value.
    members: FxHashMap<String, Vec<usize>>,
    /// The positions of its fixtures and abstract methods, which each subclass has to look at.
    supporting: Vec<usize>,
    /// Its `pytestmark`, its decorators and any skip that it calls.
    pub marks: Marks,
    /// The bytes of each mark that its `pytestmark` is sure to have.
    pub attributes: Vec<Range<usize>>,
    /// Its `__test__`.
    pub is_test: Option<bool>,
    /// It has `import *`, and so members that cannot be seen.
    pub is_open: bool,
}

impl Namespace {
    pub fn has(&self, name: &str) -> bool {
        self.members.contains_key(name)
    }

    /// The function that `name` stands for, if it can only be one.
    pub fn function(&self, name: &str) -> Option<&Function> {
        let [position] = self.members.get(name)?[..] else {
            return None;
        };
        self.definitions[position].function()
    }

    /// The functions that are left in the end, with their definitions.
    pub fn functions(&self) -> impl Iterator<Item = (&Definition, &Function)> {
        self.definitions
            .iter()
            .filter_map(Definition::remaining_function)
    }

    /// Those of `functions` that are fixtures or abstract.
    pub fn supporting_functions(&self) -> impl Iterator<Item = (&Definition, &Function)> {
        let definitions = self
            .supporting
            .iter()
            .map(|&position| &self.definitions[position]);
        definitions.filter_map(Definition::remaining_function)
    }

    /// Adds a definition that takes its name from those at position `first` and later.
    fn define(&mut self, definition: Definition, first: usize) {
        let position = self.definitions.len();
        if definition.kind == ItemKind::Test {
            self.replace(&definition.name, first);
            self.members
                .entry(definition.name.clone())
                .or_default()
                .push(position);
        }
        if definition
            .function()
            .is_some_and(|function| function.marks.fixture.is_some() || function.marks.is_abstract)
        {
            self.supporting.push(position);
        }
        self.definitions.push(definition);
    }

    /// Takes `name` from the definitions at position `first` and later.
    fn replace(&mut self, name: &str, first: usize) {
        let positions = self.members.entry(name.to_owned()).or_default();
        while let Some(position) = positions.pop_if(|position| *position >= first) {
            self.definitions[position].kind = REPLACED;
        }
    }
}

/// A `def` or a `class`.
pub struct Definition {
    pub name: String,
    /// From its first decorator.
    pub span: Range<usize>,
    pub doc: Option<Range<usize>>,
    /// The bytes of its decorators.
    pub attributes: Vec<Range<usize>>,
    /// Why it is not there after the import, if it is not.
    pub kind: ItemKind,
    /// What a later `NAME.__test__ =` says.
    pub is_test: Option<bool>,
    pub value: Value,
}

pub enum Value {
    Function(Function),
    Class(Arc<Class>),
}

impl Definition {
    fn remaining_function(&self) -> Option<(&Self, &Function)> {
        Some((
            self,
            self.function().filter(|_| self.kind == ItemKind::Test)?,
        ))
    }

    fn function(&self) -> Option<&Function> {
        match &self.value {
            Value::Function(function) => Some(function),
            Value::Class(_) => None,
        }
    }
}
