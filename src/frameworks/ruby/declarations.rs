//! What one Ruby file declares, with no regard to any other file.

use std::ops::Range;
use std::sync::Arc;

use super::title::Title;
use super::{lexer, reader};
use crate::frameworks::{ItemKind, TestFiles};
use crate::model::TestName;

#[derive(Default)]
pub struct Declarations {
    pub path: Arc<str>,
    /// Each comes after the one around it.
    pub scopes: Vec<Scope>,
    /// In order.
    pub examples: Vec<Example>,
    pub inclusions: Vec<Inclusion>,
    /// What the file says that it is written for.
    pub tool: Option<Tool>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Tool {
    RSpec,
    Minitest,
}

/// Something that holds tests.
pub struct Scope {
    pub parent: Option<usize>,
    pub form: Form,
    pub title: Title,
    /// Without its `end`, so that it is never taken for a module that is the whole file.
    pub span: Range<usize>,
    pub marks: Marks,
    /// Whether a hook of it always skips.
    pub hook: ItemKind,
    /// It has a `setup` that does not call that of its superclass.
    pub replaces_setup: bool,
    /// The positions of the examples, inclusions and groups that lie directly in it.
    pub examples: Vec<usize>,
    pub inclusions: Vec<usize>,
    pub groups: Vec<usize>,
}

#[derive(PartialEq)]
pub enum Form {
    Module,
    Class {
        superclass: Option<String>,
    },
    /// A `describe` or a `context`.
    Group,
    /// A `shared_examples` or a `shared_context`.
    Shared,
}

/// A test, in any of the ways to write one.
pub struct Example {
    pub scope: usize,
    pub style: Style,
    pub title: Title,
    pub span: Range<usize>,
    /// The offset of its `def`, `do` or `{`, by whose line a runner knows it.
    pub body: usize,
    pub marks: Marks,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    /// `def test_adds`
    Method,
    /// `test "adds" do`
    Declarative,
    /// `it "adds" do`
    Described,
    /// `it { is_expected.to add }`, whose title here is its code.
    OneLiner,
}

/// What the declaration of a test or a scope says of it.
pub struct Marks {
    pub kind: ItemKind,
    pub is_focused: bool,
    /// The bytes of its metadata.
    pub metadata: Option<Range<usize>>,
}

/// Brings the tests of a shared group or a module into a scope.
pub struct Inclusion {
    pub scope: usize,
    /// Of the shared group or the module.
    pub name: String,
    /// What comes before `name` in the description of the group that it makes, if it makes one.
    pub label: Option<&'static str>,
    pub is_conditional: bool,
    pub kind: ItemKind,
}

impl Declarations {
    pub fn of(path: &str, files: &TestFiles) -> Arc<Self> {
        files.cached(path, || match files.source(path) {
            Some(source) => reader::read(path, &lexer::lex(&source.text).tokens),
            None => Self::default(),
        })
    }

    pub fn add_example(&mut self, example: Example) {
        self.scopes[example.scope]
            .examples
            .push(self.examples.len());
        self.examples.push(example);
    }

    pub fn add_inclusion(&mut self, inclusion: Inclusion) {
        self.scopes[inclusion.scope]
            .inclusions
            .push(self.inclusions.len());
        self.inclusions.push(inclusion);
    }

    /// The position of the scope at `first`, and then of each around it.
    pub fn outwards(&self, first: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(first), |&position| self.scopes[position].parent)
    }

    /// The scope at `first`, and those around it up to the one in which its tests have their home.
    /// That is a class, a module, a shared group or the outermost `describe`.
    pub fn lineage(&self, first: usize) -> Vec<usize> {
        let mut lineage = Vec::new();
        for position in self.outwards(first) {
            let form = &self.scopes[position].form;
            if *form == Form::Module && position != first {
                break;
            }
            lineage.push(position);
            if *form != Form::Group {
                break;
            }
        }
        lineage
    }

    /// The last of the [`Self::lineage`].
    pub fn home(&self, first: usize) -> usize {
        self.lineage(first).pop().unwrap_or(first)
    }

    /// The classes and modules around the scope at `position`, itself included, outermost first.
    pub fn namespace(&self, position: usize) -> Vec<&str> {
        let scopes = self.outwards(position).map(|it| &self.scopes[it]);
        let constants = scopes.filter(|it| matches!(it.form, Form::Module | Form::Class { .. }));
        let mut names: Vec<&str> = constants.map(|scope| &*scope.title.text).collect();
        names.reverse();
        names
    }

    /// The full name of a class or a module, or the description of a group.
    pub fn name_of(&self, position: usize) -> String {
        let scope = &self.scopes[position];
        match scope.form {
            Form::Module | Form::Class { .. } => self.namespace(position).join("::"),
            Form::Group | Form::Shared => scope.title.text.clone(),
        }
    }

    pub fn test_name(&self, example: &Example) -> TestName {
        self.group_name(example.scope).child(&example.title.text)
    }

    /// What the names of the tests in a scope open with.
    pub fn group_name(&self, scope: usize) -> TestName {
        let mut name = TestName::default();
        for position in self.lineage(scope).into_iter().rev() {
            let segment = self.name_of(position);
            if !segment.is_empty() {
                name = name.child(&segment);
            }
        }
        name
    }

    /// Whether the marks or the hooks of a scope, or of one around it, skip its tests.
    pub fn kind_in(&self, first: usize) -> ItemKind {
        let scopes = self.lineage(first).into_iter().map(|it| &self.scopes[it]);
        scopes.fold(ItemKind::Test, |kind, it| {
            kind.or(it.marks.kind).or(it.hook)
        })
    }
}

impl Scope {
    /// Whether its tests run only where it is included.
    pub fn is_shared(&self) -> bool {
        matches!(self.form, Form::Shared | Form::Module)
    }
}

impl Example {
    /// Whether Ruby computes its title, so that it may run under several. Each of those is a case.
    pub fn has_cases(&self) -> bool {
        self.style != Style::OneLiner && self.title.is_computed()
    }
}
