//! The fixtures that a test uses, and what they do to it.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::frameworks::ItemKind;
use crate::frameworks::python::module::{Function, Namespace};

/// pytest's own, of which none has parameters.
const BUILT_IN: [&str; 19] = [
    "cache",
    "capfd",
    "capfdbinary",
    "caplog",
    "capsys",
    "capsysbinary",
    "capteesys",
    "monkeypatch",
    "pytestconfig",
    "record_property",
    "record_testsuite_property",
    "recwarn",
    "request",
    "subtests",
    "tmp_path",
    "tmp_path_factory",
    "tmpdir",
    "tmpdir_factory",
    "doctest_namespace",
];
/// How many fixtures are followed for one test.
const MAX_FOLLOWED: usize = 100;
/// With one of these, code decides what the cases are or how they are named.
const HOOKS: [&str; 3] = [
    "pytest_generate_tests",
    "pytest_make_parametrize_id",
    "pytest_plugins",
];

/// The fixtures of one `conftest.py`, module or class.
struct Layer<'a> {
    namespace: &'a Namespace,
    by_name: FxHashMap<&'a str, &'a Function>,
    autouse: Vec<&'a str>,
}

/// Those that are visible in one place, from the farthest in.
#[derive(Clone, Default)]
pub struct Fixtures<'a>(Vec<Rc<Layer<'a>>>);

pub struct Usage {
    pub kind: ItemKind,
    /// None of them can add cases.
    pub is_plain: bool,
}

impl<'a> Fixtures<'a> {
    pub fn add(&mut self, namespace: &'a Namespace) {
        let mut layer = Layer {
            namespace,
            by_name: FxHashMap::default(),
            autouse: Vec::new(),
        };
        for (definition, function) in namespace.supporting_functions() {
            if let Some(fixture) = &function.marks.fixture {
                let name = fixture.name.as_deref().unwrap_or(&definition.name);
                layer.by_name.insert(name, function);
                layer.autouse.extend(fixture.is_autouse.then_some(name));
            }
        }
        self.0.push(Rc::new(layer));
    }

    /// What comes of the `wanted` fixtures, the autouse ones and all that those use. The names that
    /// are `given` by `parametrize` are no fixtures.
    pub fn usage<'n>(&self, mut wanted: Vec<&'n str>, mut given: FxHashSet<&'n str>) -> Usage
    where
        'a: 'n,
    {
        let has_hook = |layer: &Rc<Layer>| {
            layer.namespace.is_open || HOOKS.iter().any(|hook| layer.namespace.has(hook))
        };
        let mut usage = Usage {
            kind: ItemKind::Test,
            is_plain: !self.0.iter().any(has_hook),
        };
        wanted.extend(
            self.0
                .iter()
                .flat_map(|layer| &layer.autouse)
                .take(MAX_FOLLOWED),
        );
        for _ in 0..MAX_FOLLOWED {
            let Some(name) = wanted.pop() else { break };
            if !given.insert(name) {
                continue;
            }
            let Some(function) = self.find(name) else {
                usage.is_plain &= BUILT_IN.contains(&name);
                continue;
            };
            usage.kind = usage.kind.or(function.effect);
            // A fixture that asks for its own name wraps a farther one.
            usage.is_plain &= function
                .marks
                .fixture
                .as_ref()
                .is_some_and(|fixture| !fixture.has_parameters)
                && !function
                    .parameters
                    .iter()
                    .any(|parameter| parameter == name);
            wanted.extend(
                function
                    .parameters
                    .iter()
                    .take(MAX_FOLLOWED)
                    .map(String::as_str),
            );
        }
        usage.is_plain &= wanted.is_empty();
        usage
    }

    /// The nearest one. A name that is imported, or defined in several ways, could be any fixture.
    fn find(&self, name: &str) -> Option<&'a Function> {
        for layer in self.0.iter().rev() {
            if layer.namespace.has(name) && layer.namespace.function(name).is_none() {
                return None;
            }
            if let Some(function) = layer.by_name.get(name) {
                return Some(function);
            }
        }
        None
    }
}
