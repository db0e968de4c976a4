//! What a class inherits, and which classes PHPUnit runs.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::classes::{self, Class, Form, Method};
use super::collection::is_collected;
use super::names::short;
use super::{PhpUnit, lexer};
use crate::files::paths;
use crate::frameworks::{TestFiles, is_file_of};

/// Ends a lineage that goes round in a circle.
const MAX_ANCESTORS: usize = 64;

/// A class with all that it inherits from in the project.
pub struct Lineage {
    /// In the order in which PHP looks for a method, so the class itself is first.
    members: Vec<Arc<Class>>,
    /// The ancestor that is not in the project.
    outside_base: Option<String>,
    /// For each method's name in lower case, the position of each member that has it and of the
    /// method in that member.
    methods: FxHashMap<String, Vec<(usize, usize)>>,
}

/// The classes that PHPUnit runs, by the full name of each class and trait that they inherit from.
struct Heirs(FxHashMap<String, Vec<Arc<Lineage>>>);

pub fn classes_in(path: &str, files: &TestFiles) -> Arc<Vec<Arc<Class>>> {
    files.cached(path, || match files.source(path) {
        Some(source) => classes::classes(path, &lexer::lex(&source.text)),
        None => Vec::new(),
    })
}

impl Lineage {
    /// `siblings` are the classes of the same file.
    pub fn of(class: &Arc<Class>, siblings: &[Arc<Class>], files: &TestFiles) -> Self {
        let (mut members, mut outside_base) = (Vec::new(), None);
        let mut pending = vec![class.clone()];
        while let Some(next) = pending.pop().filter(|_| members.len() < MAX_ANCESTORS) {
            let look_up = |name: &String| {
                named(name, siblings.iter()).or_else(|| find_class(name, &next.path, files))
            };
            match next.parent.as_ref().map(look_up) {
                Some(Some(parent)) => pending.push(parent),
                Some(None) => outside_base.clone_from(&next.parent),
                None => {}
            }
            pending.extend(next.traits.iter().rev().filter_map(look_up));
            members.push(next);
        }
        let mut methods = FxHashMap::<String, Vec<_>>::default();
        for (member, class) in members.iter().enumerate() {
            for (position, method) in class.methods.iter().enumerate() {
                let name = method.name.to_lowercase();
                methods.entry(name).or_default().push((member, position));
            }
        }
        Self {
            members,
            outside_base,
            methods,
        }
    }

    /// That of the one class of a file that PHPUnit runs, which is the one that is named after it.
    pub fn of_file(path: &str, siblings: &[Arc<Class>], files: &TestFiles) -> Option<Self> {
        let is_candidate =
            |class: &&Arc<Class>| class.form == Form::Concrete && is_named_after(class, path);
        let candidates = siblings.iter().filter(is_candidate);
        candidates
            .map(|class| Self::of(class, siblings, files))
            .find(Self::is_test_case)
    }

    pub fn class(&self) -> &Arc<Class> {
        &self.members[0]
    }

    /// A base outside the project cannot be read, so its name has to say that it is for tests.
    pub fn is_test_case(&self) -> bool {
        let says_test = |name: &String| name.to_lowercase().contains("test");
        let is_root = |class: &Arc<Class>| class.name == r"PHPUnit\Framework\TestCase";
        self.outside_base.as_ref().is_some_and(says_test) || self.members.iter().any(is_root)
    }

    /// The method called `name`, and then each that it overrides.
    pub fn versions_of(&self, name: &str) -> impl Iterator<Item = (&Class, &Method)> + use<'_> {
        let positions = self.methods.get(&name.to_lowercase()).into_iter().flatten();
        positions.map(|&(member, position)| {
            let class = &*self.members[member];
            (class, &class.methods[position])
        })
    }

    pub fn method(&self, name: &str) -> Option<(&Class, &Method)> {
        self.versions_of(name).next()
    }

    /// The methods that nothing overrides.
    pub fn methods(&self) -> impl Iterator<Item = &Method> {
        let all = self.members.iter().flat_map(|class| &class.methods);
        all.filter(|method| {
            let used = self.method(&method.name);
            used.is_some_and(|(_, used)| std::ptr::eq(used, *method))
        })
    }
}

pub fn is_named_after(class: &Class, path: &str) -> bool {
    let stem = paths::file_name(path).split('.').next().unwrap_or_default();
    let name = short(&class.name).to_lowercase();
    name.ends_with(&stem.to_lowercase())
}

/// The class that PHPUnit runs when it loads the file at `path`.
pub fn test_class(path: &str, files: &TestFiles) -> Option<Arc<Lineage>> {
    let read = || Lineage::of_file(path, &classes_in(path, files), files).map(Arc::new);
    Option::clone(&files.cached(path, read))
}

/// The classes that PHPUnit runs, and that inherit from `ancestor`.
pub fn heirs(ancestor: &Class, files: &TestFiles) -> Vec<Arc<Lineage>> {
    let index = files.cached("", || Heirs::of_project(files));
    let namesakes = index.0.get(&ancestor.name).into_iter().flatten();
    let inherits = |heir: &&Arc<Lineage>| {
        let mut members = heir.members.iter();
        members.any(|class| class.name == ancestor.name && class.path == ancestor.path)
    };
    namesakes.filter(inherits).cloned().collect()
}

impl Heirs {
    fn of_project(files: &TestFiles) -> Self {
        let mut heirs = FxHashMap::<String, Vec<_>>::default();
        let is_loaded = |path: &&Arc<str>| is_file_of(&PhpUnit, path) && is_collected(path, files);
        let loaded = files.tree.files().iter().filter(is_loaded);
        for heir in loaded.filter_map(|path| test_class(path, files)) {
            for ancestor in &heir.members[1..] {
                let list: &mut Vec<Arc<Lineage>> = heirs.entry(ancestor.name.clone()).or_default();
                if !list.last().is_some_and(|last| Arc::ptr_eq(last, &heir)) {
                    list.push(heir.clone());
                }
            }
        }
        Self(heirs)
    }
}

/// The class with this full `name`, in a file that is named after it as an autoloader needs. Of
/// several, it is the one nearest to the file at `from`.
pub fn find_class(name: &str, from: &str, files: &TestFiles) -> Option<Arc<Class>> {
    let nearness = |class: &Arc<Class>| {
        let pairs = class.path.split('/').zip(from.split('/'));
        pairs.take_while(|(a, b)| a == b).count()
    };
    let paths = files.named(&format!("{}.php", short(name)));
    let candidates = paths.iter().map(|path| &**path).chain([from]);
    candidates
        .filter_map(|path| named(name, classes_in(path, files).iter()))
        .max_by_key(nearness)
}

fn named<'a>(name: &str, mut classes: impl Iterator<Item = &'a Arc<Class>>) -> Option<Arc<Class>> {
    classes.find(|class| class.name == name).cloned()
}
