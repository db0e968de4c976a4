//! All of the project's classes: their names in results, and which inherits from which.

use std::sync::{Arc, OnceLock};

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::build::Build;
use super::classes::{KnownClass, in_file};
use super::syntax::Language;
use crate::frameworks::{ItemKind, TestFiles};

type ClassesByName = FxHashMap<String, Vec<Arc<KnownClass>>>;

#[derive(Default)]
pub struct Hierarchy {
    by_reported_name: ClassesByName,
    by_simple_name: ClassesByName,
    /// By the simple name of each of their supertypes.
    by_supertype: ClassesByName,
}

/// Marks that every source file has been read.
struct Preloaded;

impl Hierarchy {
    /// An outline may ask for this. So it is made on one thread, while any others wait.
    pub fn of(files: &TestFiles) -> Arc<Self> {
        let once = files.cached("", OnceLock::<Arc<Self>>::new);
        once.get_or_init(|| Arc::new(Self::read(files))).clone()
    }

    /// The same, from all cores. An outline must not ask for this.
    pub fn preloaded(files: &TestFiles) -> Arc<Self> {
        files.cached("", || {
            let paths = files.tree.files().par_iter();
            let sources = paths.filter(|path| Language::of(path).is_some());
            sources.for_each(|path| drop(in_file(path, files)));
            Preloaded
        });
        Self::of(files)
    }

    fn read(files: &TestFiles) -> Self {
        let mut all = Self::default();
        let paths = files.tree.files().iter();
        for path in paths.filter(|path| Language::of(path).is_some()) {
            for class in in_file(path, files).values() {
                let add = |index: &mut ClassesByName, name: &String| {
                    index.entry(name.clone()).or_default().push(class.clone());
                };
                for name in class.phrases.iter().chain(class.real_names()) {
                    add(&mut all.by_reported_name, name);
                }
                for name in &class.supertypes {
                    add(&mut all.by_supertype, name);
                }
                add(&mut all.by_simple_name, &class.name);
            }
        }
        all
    }

    pub fn reported_as(&self, name: &str) -> &[Arc<KnownClass>] {
        self.by_reported_name.get(name).map_or(&[], Vec::as_slice)
    }

    /// The class that `name` means in the file of `user`. Of several, it is the one in the nearest folder.
    fn resolve(&self, name: &str, user: &KnownClass) -> Option<&Arc<KnownClass>> {
        let imported = (user.imports.iter()).find(|own| own.rsplit('.').next() == Some(name));
        let is_visible = |class: &&Arc<KnownClass>| match imported {
            Some(import) => class.binary_name.replace('$', ".") == *import,
            None => {
                class.package == user.package
                    || user.imports.contains(&format!("{}.*", class.package))
            }
        };
        let shared_length = |class: &&Arc<KnownClass>| {
            let pairs = class.path.bytes().zip(user.path.bytes());
            pairs.take_while(|(a, b)| a == b).count()
        };
        let namesakes = self.by_simple_name.get(name)?.iter();
        namesakes.filter(is_visible).max_by_key(shared_length)
    }

    /// `class`, and then every class that it inherits from, nearest first.
    pub fn with_supertypes<'a>(&'a self, class: &'a KnownClass) -> Vec<&'a KnownClass> {
        let (mut found, mut seen, mut next) = (vec![class], FxHashSet::default(), 0);
        while let Some(&class) = found.get(next) {
            let names = class.supertypes.iter().filter(|name| seen.insert(*name));
            found.extend(names.filter_map(|name| Some(&**self.resolve(name, class)?)));
            next += 1;
        }
        found
    }

    /// The classes that the build runs, and that inherit from `base` without overriding `method`.
    pub fn heirs<'a>(
        &'a self,
        base: &'a KnownClass,
        method: Option<&'a str>,
        files: &'a TestFiles,
    ) -> impl Iterator<Item = &'a Arc<KnownClass>> {
        let (mut waiting, mut seen) = (vec![base], FxHashSet::default());
        let generations = std::iter::from_fn(move || {
            let parent = waiting.pop()?;
            let named = self.by_supertype.get(&parent.name).into_iter().flatten();
            let children: Vec<_> = named
                .filter(|child| method.is_none_or(|method| !child.declared.contains(method)))
                .filter(|child| {
                    self.resolve(&parent.name, child)
                        .is_some_and(|own| own.is(parent))
                })
                .filter(|child| seen.insert(Arc::as_ptr(child)))
                .collect();
            waiting.extend(children.iter().map(|&child| &**child));
            Some(children)
        });
        generations.flatten().filter(|heir| is_run(heir, files))
    }

    /// A nested class runs again, under its own name, for each subclass of a class around it.
    pub fn is_in_extended_class(&self, class: &KnownClass) -> bool {
        let mut around = class.spelling.rsplit("::").skip(1);
        around.any(|name| self.by_supertype.contains_key(name))
    }
}

fn is_run(class: &KnownClass, files: &TestFiles) -> bool {
    class.launched_as.as_ref().is_some_and(|name| {
        files.is_named_by_runner(&class.path)
            || Build::of(&class.path, files).kind_of(&class.path, name, files) == ItemKind::Test
    })
}
