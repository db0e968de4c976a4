//! A C# file as its `using` directives, classes and methods.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::attributes::Attribute;
use super::body::Body;
use crate::model::TestName;

#[derive(Default)]
pub struct File {
    /// The namespaces that it imports.
    pub usings: Vec<String>,
    /// Those that it imports for its whole project.
    pub global_usings: Vec<String>,
    pub assembly_attributes: Vec<Attribute>,
    /// Each comes after the class that holds it.
    pub classes: Vec<Class>,
}

/// What a class and a method both have.
pub struct Declaration {
    pub name: String,
    pub attributes: Vec<Attribute>,
    pub modifiers: Vec<&'static str>,
    /// From the first attribute to the end of the body.
    pub span: Range<usize>,
    /// It is under `#if false`.
    pub is_dead: bool,
}

/// A class, record or struct, or one part of it.
pub struct Class {
    pub declaration: Declaration,
    pub namespace: String,
    /// How many type parameters it has.
    pub arity: usize,
    /// The position of the class that holds it.
    pub outer: Option<usize>,
    /// The first of its supertypes, which is the only one that can be a class.
    pub base: Option<TypeName>,
    /// With its constructors.
    pub methods: Vec<Method>,
}

pub struct TypeName {
    /// With any namespace that is written, and without its type arguments.
    pub dotted: String,
    pub arity: usize,
}

pub struct Method {
    pub declaration: Declaration,
    pub return_type: String,
    pub has_parameters: bool,
    pub body: Body,
}

impl Declaration {
    pub fn is(&self, modifier: &str) -> bool {
        self.modifiers.contains(&modifier)
    }
}

impl File {
    /// The name of each class within the file. It has the namespace only if that tells two apart.
    pub fn class_names(&self) -> Vec<TestName> {
        let mut namespaces = FxHashMap::<&str, FxHashSet<&str>>::default();
        for class in self.classes.iter().filter(|class| class.outer.is_none()) {
            let of_name = namespaces.entry(&class.declaration.name).or_default();
            of_name.insert(&class.namespace);
        }
        let mut names: Vec<TestName> = Vec::new();
        for class in &self.classes {
            let name = &*class.declaration.name;
            names.push(match class.outer {
                Some(outer) => names[outer].child(name),
                None if namespaces[name].len() == 1 => TestName::default().child(name),
                None => TestName::default().child(&dotted(&class.namespace, name)),
            });
        }
        names
    }
}

/// `name` inside the namespace or class `container`, which may be empty.
pub fn dotted(container: &str, name: &str) -> String {
    match container {
        "" => name.to_owned(),
        _ => format!("{container}.{name}"),
    }
}
