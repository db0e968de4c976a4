//! One C# class as the compiler sees it, whichever files its parts are in.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::attributes::Attribute;
use super::project::Project;
use super::syntax::{Class, File, Method};
use crate::model::TestName;

/// A class, with all its parts if it is `partial`.
pub struct Type {
    /// Among all the types.
    pub position: usize,
    /// Such as `Shop.Outer+Inner`. The runtime adds the number of any type parameters.
    pub runtime_name: String,
    /// The namespace and the classes that hold it, with dots between them.
    pub container: String,
    pub project: Option<Arc<Project>>,
    pub parts: Vec<Part>,
    /// The positions of the class around it, of its base class, and of its direct heirs.
    pub outer: Option<usize>,
    pub base: Option<usize>,
    pub children: Vec<usize>,
    /// The position of the part, and of the method in it.
    pub methods: FxHashMap<String, Vec<(usize, usize)>>,
}

pub struct Part {
    pub path: Arc<str>,
    /// What the names of its tests start with.
    pub name: TestName,
    pub file: Arc<File>,
    pub position: usize,
}

impl Part {
    pub fn class(&self) -> &Class {
        &self.file.classes[self.position]
    }
}

impl Type {
    pub fn name(&self) -> &str {
        &self.parts[0].class().declaration.name
    }

    pub fn is(&self, modifier: &str) -> bool {
        self.classes().any(|class| class.declaration.is(modifier))
    }

    pub fn arity(&self) -> usize {
        self.parts[0].class().arity
    }

    pub fn classes(&self) -> impl Iterator<Item = &Class> {
        self.parts.iter().map(Part::class)
    }

    pub fn attributes(&self) -> impl Iterator<Item = &Attribute> {
        self.classes()
            .flat_map(|class| &class.declaration.attributes)
    }

    pub fn methods(&self) -> impl Iterator<Item = &Method> {
        self.classes().flat_map(|class| &class.methods)
    }

    pub fn methods_called(&self, name: &str) -> impl Iterator<Item = (&Part, &Method)> + use<'_> {
        let positions = self.methods.get(name).into_iter().flatten();
        positions.map(|&(part, method)| {
            let part = &self.parts[part];
            (part, &part.class().methods[method])
        })
    }

    /// Empty if it has no project.
    pub fn folder(&self) -> &str {
        self.project.as_ref().map_or("", |project| &project.folder)
    }
}

impl PartialEq for Type {
    fn eq(&self, other: &Self) -> bool {
        self.position == other.position
    }
}
