//! A class, with what it inherits.

use std::sync::Arc;

use super::names::{Binding, Names};
use super::{Function, Namespace, Value};
use crate::frameworks::ItemKind;
use crate::frameworks::python::expression::{Arguments, name_end};
use crate::frameworks::tokens::Tokens;

/// No real class has more. The limit keeps a long chain of classes linear, and its drop shallow.
const MAX_ANCESTORS: usize = 32;
/// Common bases from libraries that bring `__init__` or `__new__`.
const WITH_CONSTRUCTOR: [&str; 11] = [
    "Exception",
    "dict",
    "list",
    "set",
    "str",
    "int",
    "tuple",
    "Enum",
    "NamedTuple",
    "BaseModel",
    "Thread",
];

pub struct Class {
    pub body: Arc<Namespace>,
    /// The bodies of the ancestors that could be read, in the order in which a member is looked for.
    ancestors: Vec<Arc<Namespace>>,
    /// The dotted names of the other ancestors, and of its metaclass.
    foreign: Vec<String>,
}

impl Class {
    pub(super) fn new(tokens: &Tokens, body: Namespace, head: &Arguments, names: &Names) -> Self {
        let mut class = Self {
            body: Arc::new(body),
            ancestors: Vec::new(),
            foreign: Vec::new(),
        };
        for base in head
            .positional
            .iter()
            .cloned()
            .chain(head.keyword("metaclass"))
            .take(MAX_ANCESTORS)
        {
            match names.resolve(tokens, base.start) {
                Binding::Class(base) => class.inherit(&base),
                Binding::Imported(name) => class.foreign.push(name),
                _ => class
                    .foreign
                    .push(tokens.at(name_end(tokens, base.start) - 1).to_owned()),
            }
        }
        class.ancestors.truncate(MAX_ANCESTORS);
        class.foreign.sort();
        class.foreign.dedup();
        class.foreign.truncate(MAX_ANCESTORS);
        class
    }

    fn inherit(&mut self, base: &Self) {
        for body in std::iter::once(&base.body).chain(&base.ancestors) {
            // An ancestor that two bases share comes after both.
            self.ancestors.retain(|earlier| !Arc::ptr_eq(earlier, body));
            self.ancestors.push(body.clone());
        }
        self.foreign.extend_from_slice(&base.foreign);
    }

    /// Its own body, and then those of its ancestors.
    pub fn lineage(&self) -> impl DoubleEndedIterator<Item = &Namespace> {
        std::iter::once(&self.body)
            .chain(&self.ancestors)
            .map(|body| &**body)
    }

    /// The body that it takes the member `name` from.
    pub fn provider(&self, name: &str) -> Option<&Namespace> {
        self.lineage().find(|body| body.has(name))
    }

    /// What a call of the method `name` does to a test, with the methods that it calls through `super()`.
    pub fn effect_of(&self, name: &str) -> ItemKind {
        let mut effect = ItemKind::Test;
        for body in self.lineage().filter(|body| body.has(name)) {
            let Some(method) = body.function(name) else {
                break;
            };
            effect = effect.or(method.effect);
            if !method.calls_super {
                break;
            }
        }
        effect
    }

    fn method(&self, name: &str) -> Option<&Function> {
        self.provider(name)?.function(name)
    }

    pub(super) fn nested(&self, name: &str) -> Option<Arc<Self>> {
        let body = self.provider(name)?;
        match &body.definitions[*body.members.get(name)?.last()?].value {
            Value::Class(class) => Some(class.clone()),
            Value::Function(_) => None,
        }
    }

    /// The last parts of the names in `foreign`.
    fn foreign_names(&self) -> impl Iterator<Item = &str> {
        self.foreign
            .iter()
            .filter_map(|name| name.rsplit('.').next())
    }

    pub fn has_unknown_base(&self) -> bool {
        self.foreign_names()
            .any(|name| !matches!(name, "object" | "ABC" | "ABCMeta" | "Generic" | "TestCase"))
    }

    /// Whether it derives from `unittest.TestCase`. For a base from a library, its name has to tell.
    pub fn is_test_case(&self) -> bool {
        self.foreign_names().any(|name| {
            name.contains("TestCase")
                || ["Test", "Tests", "TestBase"]
                    .iter()
                    .any(|suffix| name.ends_with(suffix))
        })
    }

    /// Whether it is a plain `unittest.TestCase`, which calls an `async def` and never awaits it.
    pub fn drops_coroutines(&self) -> bool {
        self.foreign == ["unittest.TestCase"]
            && [
                "run",
                "__call__",
                "__init__",
                "__init_subclass__",
                "_callTestMethod",
            ]
            .iter()
            .all(|name| self.provider(name).is_none())
            && self.lineage().all(|body| !body.marks.has_unknown)
    }

    pub fn has_constructor(&self) -> bool {
        self.foreign_names()
            .any(|name| WITH_CONSTRUCTOR.contains(&name))
            || self.lineage().any(|body| {
                body.marks.adds_constructor || body.has("__init__") || body.has("__new__")
            })
    }

    pub fn is_abstract(&self) -> bool {
        if !self
            .foreign_names()
            .any(|name| matches!(name, "ABC" | "ABCMeta" | "Protocol"))
        {
            return false;
        }
        // A base that cannot be read may implement the methods of another.
        let sure_count = if self.has_unknown_base() {
            1
        } else {
            usize::MAX
        };
        let mut methods = self
            .lineage()
            .take(sure_count)
            .flat_map(Namespace::supporting_functions);
        methods.any(|(definition, function)| {
            function.marks.is_abstract
                && self
                    .method(&definition.name)
                    .is_some_and(|used| used.marks.is_abstract)
        })
    }

    /// Its `__test__`, which is inherited.
    pub fn is_test(&self) -> Option<bool> {
        self.lineage().find_map(|body| body.is_test)
    }
}
