//! All of the project's Swift types and tests. A type's extensions and its base class may be in any file.

use std::iter::successors;
use std::sync::{Arc, OnceLock};

use rustc_hash::{FxHashMap, FxHashSet};

use super::FRAMEWORK;
use super::body::{EXCUSES, SKIPS};
use super::package::Module;
use super::syntax::{File, Function};
use crate::diagnostic::limits;
use crate::frameworks::{TestFiles, is_file_of};
use crate::model::TestName;

/// What a type's declaration and its extensions say of it.
#[derive(Default)]
pub struct Type {
    /// The file of its declaration. `None` if the project only extends it.
    pub path: Option<Arc<str>>,
    /// The names of its methods that may be tests.
    pub tests: Vec<Arc<str>>,
    base: Option<String>,
    pub is_generic: bool,
    pub is_private: bool,
    pub is_disabled: bool,
    pub set_up_always_skips: bool,
    /// What its set-up and teardown call.
    pub calls_of_hooks: Vec<String>,
}

/// A function that may be a test.
pub struct Candidate {
    pub path: Arc<str>,
    pub module: Module,
    pub name: TestName,
    pub is_marked: bool,
    pub calls: Vec<String>,
}

#[derive(Default)]
pub struct Index {
    /// By their dotted names, and then by module.
    types: FxHashMap<String, Vec<(Module, Type)>>,
    /// By `key_of` their names.
    candidates: FxHashMap<String, Vec<Candidate>>,
    paths: FxHashSet<Arc<str>>,
    modules: FxHashSet<String>,
    /// The names of the functions that may skip a test of XCTest, however many calls away.
    pub skipping: FxHashSet<String>,
    /// Likewise for those that may excuse a failure.
    pub excusing: FxHashSet<String>,
}

/// The names of the helpers that call each name.
type Callers = FxHashMap<String, FxHashSet<String>>;

impl Index {
    /// An outline asks for this. So it is made on one thread, while any others wait.
    pub fn of(files: &TestFiles) -> Arc<Self> {
        let read = || {
            let paths = files.tree.files().iter();
            let sources = paths.filter(|path| is_file_of(&FRAMEWORK, path));
            let sources: Vec<_> = sources.filter_map(|path| files.source(path)).collect();
            Arc::new(Self::new(
                sources.iter().map(|it| (&*it.path, &*it.text)),
                files,
            ))
        };
        let once = files.cached("", OnceLock::<Arc<Self>>::new);
        once.get_or_init(read).clone()
    }

    /// The project's index, or that of `text` alone if the project does not list its file.
    pub fn around(path: &str, text: &str, files: &TestFiles) -> Arc<Self> {
        Some(Self::of(files))
            .filter(|all| all.paths.contains(path))
            .unwrap_or_else(|| Arc::new(Self::new([(path, text)], files)))
    }

    fn new<'a>(sources: impl IntoIterator<Item = (&'a str, &'a str)>, files: &TestFiles) -> Self {
        let (mut index, mut callers) = (Self::default(), Callers::default());
        for (path, text) in sources {
            let file = File::parse(text);
            // The code under test cannot skip a test, and shares many names with what can.
            if file.imports_xctest || text.contains("import Testing") {
                add_helpers(&file, &mut callers);
            }
            index.add_file(path.into(), &file, &Module::of(path, files));
        }
        index.skipping = with_callers(&SKIPS, &callers);
        index.excusing = with_callers(&EXCUSES, &callers);
        index
    }

    fn add_file(&mut self, path: Arc<str>, file: &File, module: &Module) {
        for block in &file.blocks {
            let own = self.entry(&block.name, module);
            own.is_disabled |= block
                .attributes
                .iter()
                .any(|it| it.disables && !block.is_extension);
            if !block.is_extension {
                own.path = Some(path.clone());
                own.base = block.base.clone().or(own.base.take());
                own.is_generic |= block.is_generic;
                own.is_private |= block.is_private;
            }
        }
        for function in &file.functions {
            if let Some(block) = file.block_of(function).filter(|_| function.is_hook()) {
                let own = self.entry(&block.name, module);
                own.set_up_always_skips |=
                    function.is_set_up() && function.body.always_skips && !function.is_dead;
                own.calls_of_hooks.extend_from_slice(&function.body.calls);
            } else if let Some(name) = test_name(file, function) {
                if let Some(block) = file.block_of(function) {
                    let own = self.entry(&block.name, module);
                    own.tests.extend(name.path.last().cloned());
                }
                self.candidates
                    .entry(key_of(&name))
                    .or_default()
                    .push(Candidate {
                        path: path.clone(),
                        module: module.clone(),
                        name,
                        is_marked: function.is_marked(),
                        calls: function.body.calls.clone(),
                    });
            }
        }
        self.paths.insert(path);
        self.modules.insert(module.name.clone());
    }

    fn entry(&mut self, name: &TestName, module: &Module) -> &mut Type {
        let namesakes = self.types.entry(key_of(name)).or_default();
        let position = namesakes.iter().position(|(own, _)| own == module);
        let position = position.unwrap_or_else(|| {
            namesakes.push((module.clone(), Type::default()));
            namesakes.len() - 1
        });
        &mut namesakes[position].1
    }

    /// The types with this dotted `name`, each with its module.
    pub fn types_called(&self, name: &str) -> &[(Module, Type)] {
        self.types.get(name).map_or(&[], Vec::as_slice)
    }

    /// The type that `name` means in `module`: its own, or else one that it could import.
    fn resolve(&self, name: &str, module: &Module) -> Option<&(Module, Type)> {
        let declared = self
            .types_called(name)
            .iter()
            .filter(|(_, it)| it.path.is_some());
        declared.max_by_key(|(own, _)| (own == module, own.package == module.package))
    }

    /// The type with this `path`, and then each class of the project that it inherits from.
    pub fn lineage(
        &self,
        path: &[Arc<str>],
        module: &Module,
    ) -> impl Iterator<Item = &Type> + use<'_> {
        let own = self.resolve(&path.join("."), module);
        successors(own, |(module, own)| {
            self.resolve(own.base.as_ref()?, module)
        })
        .take(limits::NESTING)
        .map(|(_, own)| own)
    }

    /// A base class from a library is known only by its name, as `FBSnapshotTestCase` is.
    pub fn is_test_case(&self, path: &[Arc<str>], module: &Module) -> bool {
        let root = self.lineage(path, module).last();
        let base = root.and_then(|root| root.base.as_ref());
        base.is_some_and(|name| {
            ["TestCase", "Tests", "Test", "Spec"]
                .iter()
                .any(|it| name.ends_with(it))
        })
    }

    /// Whether the type with this `path`, or one around it, is a disabled suite.
    pub fn is_disabled(&self, path: &[Arc<str>], module: &Module) -> bool {
        let mut around =
            (1..=path.len()).filter_map(|end| self.lineage(&path[..end], module).next());
        around.any(|own| own.is_disabled)
    }

    pub fn has_module(&self, name: &str) -> bool {
        self.modules.contains(name)
    }

    pub fn candidates(&self, key: &str) -> &[Candidate] {
        self.candidates.get(key).map_or(&[], Vec::as_slice)
    }
}

/// `Outer.Inner.name`, as results have it.
pub fn key_of(name: &TestName) -> String {
    name.path.join(".")
}

/// The name that `function` has if it is a test. Swift Testing adds the labels, and XCTest does not.
pub fn test_name(file: &File, function: &Function) -> Option<TestName> {
    let owner = file.block_of(function).map(|block| &block.name);
    if function.is_marked() {
        let name = format!("{}({})", function.name, function.labels);
        Some(owner.cloned().unwrap_or_default().child(&name))
    } else {
        let is_test = function.name.starts_with("test") && function.labels.is_empty();
        Some(owner.filter(|_| is_test)?.child(&function.name))
    }
}

fn add_helpers(file: &File, callers: &mut Callers) {
    for helper in file
        .functions
        .iter()
        .filter(|it| !it.is_hook() && !it.is_marked())
    {
        for called in &helper.body.calls {
            callers
                .entry(called.clone())
                .or_default()
                .insert(helper.name.clone());
        }
    }
}

/// The `names`, and those of all the helpers that lead to one of them.
fn with_callers(names: &[&str], callers: &Callers) -> FxHashSet<String> {
    let (mut found, mut waiting) = (FxHashSet::default(), names.to_vec());
    while let Some(name) = waiting.pop() {
        if found.insert(name.to_owned()) {
            waiting.extend(callers.get(name).into_iter().flatten().map(String::as_str));
        }
    }
    found
}
