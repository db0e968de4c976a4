//! Whether a library runs a test, and in which classes.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use super::attributes::{Attribute, has};
use super::class::{Part, Type};
use super::library::{Library, Test, classes_of, extended_name};
use super::syntax::Method;
use super::types::Types;
use crate::frameworks::{ItemKind, Refusal, TestFiles};

const NOT_COMPILED: Refusal = Refusal {
    why: "its project does not compile the file",
    help: "include the file in the `.csproj`, or name it in the `paths` of a [[runner]]",
};
const NO_HEIR: Refusal = Refusal {
    why: "its class is abstract or generic, and no class that runs inherits it",
    help: "add a subclass that runs and that does not override it",
};
const CLASS_NOT_PUBLIC: Refusal = Refusal {
    why: "its class is not public",
    help: "make the class, and each class around it, `public`",
};
const NO_TEST_CLASS: Refusal = Refusal {
    why: "its class has no `[TestClass]`, or is static",
    help: "mark the class `[TestClass]`",
};
const NOT_PUBLIC: Refusal = Refusal {
    why: "it is not public",
    help: "make the method `public`",
};
const BAD_SIGNATURE: Refusal = Refusal {
    why: "its library cannot run a method with that signature",
    help: "return `void` or `Task`, avoid `async void` and `static`, and give any parameters their data",
};

/// The attributes of the methods that run before a test.
const SET_UPS: [&str; 4] = ["SetUp", "OneTimeSetUp", "TestInitialize", "ClassInitialize"];
/// The attributes that each give a test some cases.
const ROWS: [&str; 7] = [
    "InlineData",
    "MemberData",
    "ClassData",
    "TestCase",
    "TestCaseSource",
    "DataRow",
    "DynamicData",
];

pub struct Rules<'a> {
    types: &'a Types,
    files: &'a TestFiles,
    /// What `class_kind` has given, by the position of the class.
    class_kinds: RefCell<FxHashMap<(usize, Library), ItemKind>>,
}

impl<'a> Rules<'a> {
    pub fn new(types: &'a Types, files: &'a TestFiles) -> Self {
        Self {
            types,
            files,
            class_kinds: RefCell::default(),
        }
    }

    pub fn kind_of(&self, test: &Test<'a>) -> ItemKind {
        let method = test.method;
        let in_some_class = if self.classes_running(test).next().is_some() {
            ItemKind::Test
        } else {
            self.class_kind(test.owner, test.library)
        };
        let kind = ItemKind::skipped_if(method.declaration.is_dead, "it is under `#if false`")
            .or(ItemKind::refused_if(
                !self.is_compiled(test.owner, &test.part.path),
                &NOT_COMPILED,
            ))
            .or(ItemKind::skipped_if(
                self.is_skipped(test),
                "it is marked as skipped or explicit",
            ))
            .or(self.signature_kind(test))
            .or(in_some_class)
            .or(ItemKind::skipped_if(
                method.body.always_skips,
                "it always skips itself",
            ));
        if method.body.is_placeholder {
            kind.or(ItemKind::PLACEHOLDER)
        } else {
            kind
        }
    }

    /// The classes whose results are those of `test`: its own if that runs, and else its heirs that do.
    pub fn classes_running(&self, test: &Test<'a>) -> impl Iterator<Item = &'a Type> {
        let library = test.library;
        let runs = move |class: &&Type| self.class_kind(class, library) == ItemKind::Test;
        let own = Some(test.owner).filter(runs);
        let is_inherited = own.is_none() && test.method.declaration.is("public");
        let heirs = is_inherited.then(|| self.types.heirs(test.owner, test.name()));
        own.into_iter()
            .chain(heirs.into_iter().flatten().filter(runs))
    }

    /// Whether `library` runs the tests that `class` declares or inherits.
    pub fn class_kind(&self, class: &Type, library: Library) -> ItemKind {
        let mut known = self.class_kinds.borrow_mut();
        *known.entry((class.position, library)).or_insert_with(|| {
            let is_compiled = |part: &Part| {
                !part.class().declaration.is_dead && self.is_compiled(class, &part.path)
            };
            let mut methods = self.types.lineage(class).flat_map(Type::methods);
            let skips = methods.any(|method| method.body.always_skips && is_set_up(method));
            ItemKind::refused_if(!class.parts.iter().any(is_compiled), &NOT_COMPILED)
                .or(ItemKind::skipped_if(
                    self.is_ignored(class, library),
                    "its class is marked as ignored or explicit",
                ))
                .or(self.discovery_kind(class, library))
                .or(ItemKind::skipped_if(skips, "its set-up always skips it"))
        })
    }

    fn discovery_kind(&self, class: &Type, library: Library) -> ItemKind {
        let is_generic = self.types.outwards(class).any(|own| own.arity() > 0);
        let gets_type_arguments =
            library == Library::NUnit && has_fixture_arguments(class, self.types);
        let is_public = || {
            let mut around = self.types.outwards(class);
            around.all(|own| own.is("public")) || self.finds_internals(class, library)
        };
        let is_marked = || {
            let mut names = class.attributes().map(|own| extended_name(own, self.types));
            names.any(|name| name.ends_with("TestClass")) && !class.is("static")
        };
        ItemKind::refused_if(
            class.is("abstract") || is_generic && !gets_type_arguments,
            &NO_HEIR,
        )
        .or(ItemKind::refused_if(
            library != Library::NUnit && !is_public(),
            &CLASS_NOT_PUBLIC,
        ))
        .or(ItemKind::refused_if(
            library == Library::MsTest && !is_marked(),
            &NO_TEST_CLASS,
        ))
    }

    fn finds_internals(&self, class: &Type, library: Library) -> bool {
        library == Library::MsTest && self.types.assembly_has(class, "DiscoverInternals")
    }

    /// Some versions of NUnit pass the attribute on to nested classes, and some of MSTest to heirs.
    fn is_ignored(&self, class: &Type, library: Library) -> bool {
        let is_marked = |own: &Type| own.attributes().any(switches_off);
        match library {
            Library::XUnit => false,
            Library::MsTest => self.types.lineage(class).any(is_marked),
            Library::NUnit => {
                let fixtures = class.attributes().filter(|own| own.name == "TestFixture");
                self.types.outwards(class).any(is_marked)
                    || are_all(fixtures, has_skip_argument)
                    || self.types.assembly_has(class, "Ignore")
                    || self.types.assembly_has(class, "Explicit")
            }
        }
    }

    fn is_compiled(&self, class: &Type, path: &str) -> bool {
        class.project.as_ref().is_none_or(|own| own.compiles(path))
            || self.files.is_named_by_runner(path)
    }

    fn is_skipped(&self, test: &Test) -> bool {
        let is_row = |attribute: &&Attribute| ROWS.contains(&&*attribute.name);
        let marks = test
            .attributes
            .iter()
            .filter(|attribute| !is_row(attribute) && Library::of(attribute, self.types).is_some());
        let skips = |attribute: &Attribute| {
            has_skip_argument(attribute) || self.constructor_skips(attribute)
        };
        // An attribute of the project's own may give rows too.
        let rows = test
            .attributes
            .iter()
            .filter(|own| is_row(own) || own.name.ends_with("Data"));
        let mut own_and_inherited = test
            .attributes
            .iter()
            .chain(&test.method.declaration.attributes);
        test.library != Library::XUnit && own_and_inherited.any(switches_off)
            || are_all(marks, skips)
            || are_all(rows, has_skip_argument)
    }

    /// Whether `attribute` is one of the project's own, each of whose constructors sets `Skip`.
    fn constructor_skips(&self, attribute: &Attribute) -> bool {
        classes_of(attribute, self.types).any(|class| {
            are_all(class.methods_called(class.name()), |(_, it)| {
                it.body.sets_skip
            })
        })
    }

    fn signature_kind(&self, test: &Test) -> ItemKind {
        let Method {
            declaration,
            return_type,
            has_parameters,
            ..
        } = test.method;
        let is_async_void = declaration.is("async") && return_type == "void";
        let is_valid = match test.library {
            Library::XUnit => !(*has_parameters && has(test.attributes, "Fact")),
            Library::NUnit => !is_async_void,
            Library::MsTest => {
                let returns_nothing = return_type == "void" || return_type.contains("Task");
                returns_nothing && !is_async_void && !declaration.is("static")
            }
        };
        let is_visible = test.library == Library::XUnit
            || declaration.is("public")
            || declaration.is("internal") && self.finds_internals(test.owner, test.library);
        ItemKind::refused_if(!is_visible, &NOT_PUBLIC)
            .or(ItemKind::refused_if(!is_valid, &BAD_SIGNATURE))
    }
}

/// Whether NUnit makes the class with arguments, which it then adds to the name of the class.
pub fn has_fixture_arguments(class: &Type, types: &Types) -> bool {
    let mut attributes = types.lineage(class).flat_map(Type::attributes);
    attributes.any(|attribute| match &*attribute.name {
        "TestFixture" => attribute
            .arguments
            .iter()
            .any(|it| it.name.is_empty() || it.name == "TypeArgs"),
        name => name == "TestFixtureSource",
    })
}

/// A constructor has no return type.
pub fn is_set_up(method: &Method) -> bool {
    let attributes = &method.declaration.attributes;
    method.return_type.is_empty()
        || method.declaration.name == "InitializeAsync"
        || SET_UPS.iter().any(|name| has(attributes, name))
}

fn switches_off(attribute: &Attribute) -> bool {
    matches!(&*attribute.name, "Ignore" | "Explicit" | "Skip") && !attribute.is_conditional
}

pub fn has_skip_argument(attribute: &Attribute) -> bool {
    let sets_any = |names: &[&str]| names.iter().any(|name| attribute.sets(name));
    attribute.sets("Skip") && !sets_any(&["SkipUnless", "SkipWhen"])
        || sets_any(&["Explicit", "Ignore", "IgnoreReason", "IgnoreMessage"])
}

/// Whether there is an item, and each meets the `condition`.
fn are_all<T>(items: impl Iterator<Item = T>, condition: impl Fn(T) -> bool) -> bool {
    let mut items = items.peekable();
    items.peek().is_some() && items.all(condition)
}
