//! Which methods are tests, of which library, and what their attributes call them.

use super::attributes::{Argument, Attribute, has, short_name};
use super::class::{Part, Type};
use super::syntax::Method;
use super::types::Types;
use crate::model::TestId;

/// The attributes that make a method a test of NUnit.
const NUNIT_MARKS: [&str; 7] = [
    "Test",
    "TestCase",
    "TestCaseSource",
    "Combinatorial",
    "Pairwise",
    "Sequential",
    "UnityTest",
];
/// Those that the tests and classes of xUnit and MSTest have, or extend.
const OTHER_MARKS: [&str; 4] = ["Fact", "Theory", "TestMethod", "TestClass"];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Library {
    XUnit,
    NUnit,
    MsTest,
}

/// A method that some attribute makes a test.
#[derive(Clone, Copy)]
pub struct Test<'a> {
    pub owner: &'a Type,
    pub part: &'a Part,
    pub method: &'a Method,
    pub library: Library,
    /// Its own, or those of the test that it overrides if none of its own makes it a test.
    pub attributes: &'a [Attribute],
}

impl Library {
    /// By the name of an attribute. Packages name their own after the one that they extend.
    fn by_name(name: &str) -> Option<Self> {
        match name {
            _ if NUNIT_MARKS.contains(&name) => Some(Self::NUnit),
            _ if name.ends_with("Fact") || name.ends_with("Theory") => Some(Self::XUnit),
            _ if name.ends_with("TestMethod") => Some(Self::MsTest),
            _ => None,
        }
    }

    /// The library whose test `attribute` makes, if any.
    pub fn of(attribute: &Attribute, types: &Types) -> Option<Self> {
        Self::by_name(extended_name(attribute, types))
    }
}

/// The project's own classes behind `attribute`: its class, and then each that this inherits from.
pub fn classes_of<'a>(attribute: &Attribute, types: &'a Types) -> impl Iterator<Item = &'a Type> {
    let declared = |name: &str| types.with_simple_name(name).next();
    let class = declared(&format!("{}Attribute", attribute.name)).or_else(|| {
        // A class called `Test` is seldom an attribute.
        declared(&attribute.name).filter(|own| {
            let root = types.lineage(own).last();
            root.and_then(outside_base)
                .is_some_and(|it| it.ends_with("Attribute"))
        })
    });
    class.into_iter().flat_map(|class| types.lineage(class))
}

/// The name of `attribute`, or for one of the project's own, that of the library's which it extends.
pub fn extended_name<'a>(attribute: &'a Attribute, types: &'a Types) -> &'a str {
    // A project may hold the source of its library.
    let mut names = classes_of(attribute, types).map(|class| short_name(class.name()));
    let declared = names.find(|name| NUNIT_MARKS.contains(name) || OTHER_MARKS.contains(name));
    let outside = || classes_of(attribute, types).last().and_then(outside_base);
    declared
        .or_else(|| outside().map(short_name))
        .unwrap_or(&attribute.name)
}

/// The simple name of what `root` inherits from, where the project does not declare that.
fn outside_base(root: &Type) -> Option<&str> {
    let base = root.classes().find_map(|class| class.base.as_ref())?;
    base.dotted.rsplit('.').next()
}

impl<'a> Test<'a> {
    pub fn of(
        types: &'a Types,
        owner: &'a Type,
        part: &'a Part,
        method: &'a Method,
    ) -> Option<Self> {
        let marked = |marked: &'a Method| {
            let attributes = &marked.declaration.attributes;
            let library = attributes.iter().find_map(|own| Library::of(own, types))?;
            let is_nunit_theory = has(attributes, "Theory") && uses_nunit(types, owner, part);
            Some(Self {
                owner,
                part,
                method,
                library: if is_nunit_theory {
                    Library::NUnit
                } else {
                    library
                },
                attributes,
            })
        };
        let inherited = || {
            let bases = types.lineage(owner).skip(1);
            let mut overridden = bases.flat_map(|it| it.methods_called(&method.declaration.name));
            let test = overridden.find_map(|(_, method)| marked(method))?;
            // MSTest's attributes, and NUnit's for cases, are not inherited.
            (test.library == Library::XUnit || has(test.attributes, "Test")).then_some(test)
        };
        marked(method).or_else(|| method.declaration.is("override").then(inherited)?)
    }

    /// The tests of `owner` itself that are called `name`. Overloads share a name.
    pub fn called(
        types: &'a Types,
        owner: &'a Type,
        name: &str,
    ) -> impl Iterator<Item = Self> + use<'a> {
        let methods = owner.methods_called(name);
        methods.filter_map(|(part, method)| Self::of(types, owner, part, method))
    }

    pub fn all_in(types: &'a Types, owner: &'a Type, part: &'a Part) -> impl Iterator<Item = Self> {
        let methods = part.class().methods.iter();
        methods.filter_map(|method| Self::of(types, owner, part, method))
    }

    /// The tests that `class` declares, and those that it inherits and does not hide.
    pub fn all_of(types: &'a Types, class: &'a Type) -> Vec<Self> {
        let lineage: Vec<&Type> = types.lineage(class).collect();
        let mut all = Vec::new();
        for (depth, &owner) in lineage.iter().enumerate() {
            let is_hidden = |test: &Self| {
                let mut heirs = lineage[..depth].iter();
                heirs.any(|heir| heir.methods_called(test.name()).next().is_some())
            };
            let parts = owner.parts.iter();
            let tests = parts.flat_map(|part| Self::all_in(types, owner, part));
            all.extend(tests.filter(|test| !is_hidden(test)));
        }
        all
    }

    /// The tests that `id` names, or names a case of.
    pub fn with_id(types: &'a Types, id: &TestId) -> Vec<Self> {
        let classes = types.classes_of_test(id);
        classes
            .flat_map(|(class, method)| Self::called(types, class, method))
            .collect()
    }

    pub fn name(&self) -> &'a str {
        &self.method.declaration.name
    }

    /// The names that its attributes give it or its cases, in place of the method's.
    pub fn titles(&self) -> impl Iterator<Item = &'a Argument> + use<'a> {
        self.attributes.iter().filter_map(Attribute::title)
    }

    /// Whether it is an NUnit test whose cases may have names that only a run can tell.
    pub fn has_computed_names(&self) -> bool {
        let is_computed = |title: &Argument| title.text.as_ref().is_none_or(|it| it.contains('{'));
        self.library == Library::NUnit
            && (has(self.attributes, "TestCaseSource") || self.titles().any(is_computed))
    }
}

fn uses_nunit(types: &Types, owner: &Type, part: &Part) -> bool {
    let project = owner.project.as_ref();
    !types.is_imported("Xunit", part)
        && (types.is_imported("NUnit.Framework", part)
            || project.is_some_and(|project| project.references_nunit()))
}
