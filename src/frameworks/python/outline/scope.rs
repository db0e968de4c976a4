//! What a module or a class hands on to the tests in it.

use super::cases::{self, Ids};
use super::fixtures::Fixtures;
use super::refusals;
use crate::frameworks::python::folder::{Discovery, Folder};
use crate::frameworks::python::module::{Class, Definition, Function, Marks, Namespace};
use crate::frameworks::python::settings::Settings;
use crate::frameworks::{Cases, ItemKind};
use crate::model::TestName;

/// The functions that run before tests. A skip in one skips them all.
const MODULE_HOOKS: [&str; 2] = ["setup_module", "setUpModule"];
const CLASS_HOOKS: [&str; 2] = ["setup_class", "setup_method"];
const TEST_CASE_HOOKS: [&str; 3] = ["setUp", "setUpClass", "asyncSetUp"];

pub struct Scope<'a> {
    /// The enclosing classes.
    pub name: TestName,
    settings: &'a Settings,
    discovery: Discovery,
    /// Why the tests in it are not collected or are skipped, whatever their file.
    kind: ItemKind,
    /// The innermost first.
    marks: Marks,
    fixtures: Fixtures<'a>,
    owner: Owner<'a>,
}

#[derive(Clone, Copy)]
enum Owner<'a> {
    Module(&'a Namespace),
    Class,
    TestCase(&'a Class),
}

/// What comes of a function that looks like a test.
pub struct Verdict {
    pub kind: ItemKind,
    pub cases: Cases,
}

impl<'a> Scope<'a> {
    pub fn of_module(module: &'a Namespace, folder: &'a Folder, discovery: Discovery) -> Self {
        let mut kind = ItemKind::refused_if(module.is_test == Some(false), &refusals::OPTED_OUT)
            .or(effect_of(
                MODULE_HOOKS.iter().filter_map(|name| module.function(name)),
            ));
        let mut fixtures = Fixtures::default();
        for conftest in folder.conftests.iter().rev() {
            let namespace = &conftest.module.namespace;
            // A `pytestmark` means nothing in a conftest.py, but a call to `skip` does.
            if !namespace.has("pytestmark") {
                kind = kind.or(namespace.marks.kind);
            }
            kind = kind.or(effect_of(
                namespace.function("pytest_runtest_setup").into_iter(),
            ));
            fixtures.add(namespace);
        }
        fixtures.add(module);
        Self {
            name: TestName::default(),
            settings: &folder.settings,
            discovery,
            kind,
            marks: module.marks.clone(),
            fixtures,
            owner: Owner::Module(module),
        }
    }

    pub fn of_class(&self, definition: &Definition, class: &'a Class) -> Self {
        let is_test_case = class.is_test_case();
        let hooks = CLASS_HOOKS
            .iter()
            .chain(TEST_CASE_HOOKS.iter().filter(|_| is_test_case));
        let (mut marks, mut fixtures) = (Marks::default(), self.fixtures.clone());
        for body in class.lineage().rev() {
            marks.add(&body.marks);
            fixtures.add(body);
        }
        // The order in which inherited tables are joined differs between versions of pytest.
        let inherits_tables = marks.tables.len() > class.body.marks.tables.len();
        marks.has_unknown |= inherits_tables || class.has_unknown_base();
        marks.add(&self.marks);
        Self {
            name: self.name.child(&definition.name),
            settings: self.settings,
            discovery: self.discovery,
            kind: (self
                .kind
                .or(definition.kind)
                .or(self.collection_of(definition, class)))
            .or(hooks
                .map(|name| class.effect_of(name))
                .fold(ItemKind::Test, ItemKind::or)),
            marks,
            fixtures,
            owner: if is_test_case {
                Owner::TestCase(class)
            } else {
                Owner::Class
            },
        }
    }

    fn collection_of(&self, definition: &Definition, class: &Class) -> ItemKind {
        let is_test = definition.is_test.or(class.is_test());
        let is_plain = !class.is_test_case();
        let is_named = is_test == Some(true) || self.settings.classes.is_match(&definition.name);
        ItemKind::refused_if(
            matches!(self.owner, Owner::TestCase(_)),
            &refusals::IN_TEST_CASE,
        )
        .or(ItemKind::refused_if(
            is_test == Some(false),
            &refusals::OPTED_OUT,
        ))
        .or(ItemKind::refused_if(
            is_plain && !is_named,
            &refusals::CLASS_NAME,
        ))
        .or(ItemKind::refused_if(
            is_plain && class.has_constructor(),
            &refusals::CONSTRUCTOR,
        ))
        .or(ItemKind::refused_if(
            class.is_abstract(),
            &refusals::ABSTRACT,
        ))
    }

    /// Whether any test in it can count.
    pub fn is_live(&self) -> bool {
        self.inherited_kind() == ItemKind::Test
    }

    fn inherited_kind(&self) -> ItemKind {
        let file = match self.owner {
            Owner::TestCase(_) => self.discovery.test_cases,
            _ => self.discovery.kind,
        };
        file.or(self.kind).or(self.marks.kind)
    }

    /// `None` for a function that does not even look like a test.
    pub fn judge(&self, definition: &Definition, function: &Function) -> Option<Verdict> {
        let is_named = self.is_named_as_test(definition);
        if !is_named && !definition.name.starts_with("test") {
            return None;
        }
        let mut marks = function.marks.clone();
        marks.add(&self.marks);
        let wanted = function.parameters.iter().chain(&marks.used_fixtures);
        let given = marks.tables.iter().flat_map(|table| &table.names);
        let usage = self.fixtures.usage(
            wanted.map(String::as_str).collect(),
            given.map(String::as_str).collect(),
        );
        let kind = (self.inherited_kind().or(definition.kind))
            .or(ItemKind::refused_if(
                function.marks.fixture.is_some(),
                &refusals::FIXTURE,
            ))
            .or(ItemKind::refused_if(!is_named, &refusals::FUNCTION_NAME))
            .or(ItemKind::refused_if(
                definition.is_test == Some(false),
                &refusals::OPTED_OUT,
            ))
            .or(marks.kind)
            .or(usage.kind)
            .or(self.kind_of_body(function));
        // Plugins run an `async def` once for each event loop.
        let is_certain = usage.is_plain
            && !marks.has_unknown
            && !function.is_async
            && !self.settings.repeats_tests;
        let cases = match self.owner {
            Owner::TestCase(_) => Cases::default(),
            _ => cases::of_tables(
                &marks.tables,
                if is_certain {
                    Ids::FromTablesAlone
                } else {
                    Ids::Uncertain
                },
            ),
        };
        Some(Verdict { kind, cases })
    }

    /// unittest has its own rule, which `python_functions` does not change.
    fn is_named_as_test(&self, definition: &Definition) -> bool {
        let name = &definition.name;
        match self.owner {
            Owner::TestCase(class) if name == "runTest" => {
                let mut methods = class.lineage().flat_map(Namespace::functions);
                definition.kind == ItemKind::Test
                    && !methods.any(|(method, _)| method.name.starts_with("test"))
            }
            Owner::TestCase(_) => name.starts_with("test"),
            _ => definition.is_test == Some(true) || self.settings.functions.is_match(name),
        }
    }

    fn kind_of_body(&self, function: &Function) -> ItemKind {
        // A decorator may drive a generator or a coroutine to its end.
        let is_bare = !function.marks.has_unknown;
        let around = match self.owner {
            Owner::Module(module) => effect_of(module.function("setup_function").into_iter()),
            Owner::TestCase(class) => ItemKind::refused_if(
                is_bare && function.is_async && class.drops_coroutines(),
                &refusals::NOT_AWAITED,
            ),
            Owner::Class => ItemKind::Test,
        };
        around
            .or(function.effect)
            .or(ItemKind::refused_if(
                is_bare && function.is_generator,
                &refusals::GENERATOR,
            ))
            .or(if function.is_placeholder {
                ItemKind::PLACEHOLDER
            } else {
                ItemKind::Test
            })
    }
}

fn effect_of<'f>(hooks: impl Iterator<Item = &'f Function>) -> ItemKind {
    hooks
        .map(|hook| hook.effect)
        .fold(ItemKind::Test, ItemKind::or)
}
