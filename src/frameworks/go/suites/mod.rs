//! The testify suites of a package. Each `Test` method runs as a subtest of the test that gives its
//! suite to `suite.Run`, which may be in another file.

mod declarations;

use std::collections::{BTreeSet, VecDeque};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

pub use declarations::{import_name, method_items, struct_declarations, suite_calls};

use super::subtests::ALL_SUBTESTS_SKIP;
use crate::frameworks::{Case, Cases, ItemKind, Refusal, TestFiles};
use crate::model::TestName;
use declarations::{Declarations, Method, Place, SuiteCall};

const NEVER_RUN: ItemKind = ItemKind::Refused(&Refusal {
    why: "no test of its package gives its suite to `suite.Run`",
    help: "add a `Test` function that calls `suite.Run(t, new(TheSuite))`",
});

const UNNAMED: ItemKind = ItemKind::Refused(&Refusal {
    why: "its suite is run under a name that is computed",
    help: "move the cover to the `Test` function that runs the suite",
});

const SET_UP_HOOKS: [&str; 3] = ["SetupSuite", "SetupTest", "BeforeTest"];

#[derive(Default)]
pub struct Suites {
    /// By the name of the type that declares the method, and then its own.
    methods: FxHashMap<(String, String), Parent>,
    /// By file and name.
    runners: FxHashMap<(Arc<str>, String), Runner>,
    /// The first function that runs each type, by its file and the type.
    functions: FxHashMap<(Arc<str>, String), String>,
}

/// The test that a method is a subtest of.
#[derive(Clone)]
pub struct Parent {
    pub name: TestName,
    /// What the method inherits.
    pub kind: ItemKind,
}

/// A test function that runs suites.
pub struct Runner {
    pub kind: ItemKind,
    /// The methods in its own file. The results of the others belong to their files.
    pub cases: Cases,
    /// Its own file, and those of its methods.
    pub paths: BTreeSet<Arc<str>>,
}

impl Suites {
    pub fn of(folder: &str, files: &TestFiles) -> Arc<Self> {
        files.cached(folder, || {
            let declarations = Declarations::read(folder, files);
            let mut suites = Self::default();
            for call in &declarations.calls {
                if let Some(suite) = declarations.type_given_to(call) {
                    suites.add(call, suite, &declarations.method_set(suite));
                }
            }
            suites
        })
    }

    fn add(&mut self, call: &SuiteCall, suite: &str, set: &MethodSet) {
        let hook_skips = set.methods.iter().any(|(_, method)| {
            SET_UP_HOOKS.contains(&&*method.name) && matches!(method.kind, ItemKind::Skipped(_))
        });
        let hooks = ItemKind::skipped_if(hook_skips, "its suite's set-up always calls `Skip`");
        let naming = if call.place == Place::Unnamed {
            UNNAMED
        } else {
            ItemKind::Test
        };
        let parent = Parent {
            name: call.test.clone(),
            kind: call.kind.or(hooks).or(naming),
        };
        let function = call.test.path.concat();
        let of_type = self.functions.entry((call.path.clone(), suite.to_owned()));
        of_type.or_insert(function.clone());
        let runner = self
            .runners
            .entry((call.path.clone(), function))
            .or_insert(Runner {
                kind: ItemKind::Test,
                cases: Cases::default(),
                paths: BTreeSet::from([call.path.clone()]),
            });
        runner.add(call, set, hooks);
        for (owner, method) in set.tests() {
            let key = ((*owner).to_owned(), method.name.clone());
            let known = self.methods.entry(key).or_insert(parent.clone());
            if known.kind != ItemKind::Test && parent.kind == ItemKind::Test {
                *known = parent.clone();
            }
        }
    }

    /// Of several tests that run the method, the first in which it has to pass.
    pub fn parent_of(&self, type_name: &str, method: &str) -> Result<&Parent, ItemKind> {
        self.methods
            .get(&(type_name.to_owned(), method.to_owned()))
            .ok_or(NEVER_RUN)
    }

    pub fn runner(&self, path: &str, function: &str) -> Option<&Runner> {
        self.runners.get(&(path.into(), function.to_owned()))
    }

    /// The function in the file at `path` that runs the suite.
    pub fn function_of(&self, path: &str, type_name: &str) -> Option<&str> {
        self.functions
            .get(&(path.into(), type_name.to_owned()))
            .map(String::as_str)
    }
}

impl Runner {
    fn add(&mut self, call: &SuiteCall, set: &MethodSet, hooks: ItemKind) {
        let tests = set.tests().map(|(_, method)| method);
        self.paths
            .extend(tests.clone().map(|method| method.path.clone()));
        if matches!(call.place, Place::Alone | Place::Certain) {
            let own = tests.clone().filter(|method| method.path == call.path);
            self.cases.listed.extend(own.map(|method| Case {
                name: method.name.clone(),
                kind: hooks.or(method.kind),
            }));
        }
        if call.place == Place::Alone {
            let has_live_test = tests.clone().any(|method| method.kind == ItemKind::Test);
            let is_idle = !has_live_test && !set.has_unseen_methods;
            self.kind = hooks.or(if is_idle {
                ALL_SUBTESTS_SKIP
            } else {
                ItemKind::Test
            });
        }
    }
}

/// The methods of a type, with those that it gets from the types that it embeds.
#[derive(Default)]
struct MethodSet<'a> {
    /// Each after the name of the type that declares it.
    methods: Vec<(&'a str, &'a Method)>,
    has_unseen_methods: bool,
}

impl<'a> MethodSet<'a> {
    fn tests(&self) -> impl Iterator<Item = &(&'a str, &'a Method)> + Clone {
        self.methods
            .iter()
            .filter(|(_, method)| method.name.starts_with("Test"))
    }
}

impl Declarations {
    /// The type that the argument names or that its constructor returns. For a variable, it is the
    /// last type with tests that the function has named.
    fn type_given_to<'a>(&'a self, call: &'a SuiteCall) -> Option<&'a str> {
        let with_results = |words: &'a [String]| {
            words.iter().flat_map(|word| {
                let result = self.results.get(word).into_iter().flatten();
                std::iter::once(word).chain(result).map(String::as_str)
            })
        };
        let has_tests = |name: &&str| self.method_set(name).tests().next().is_some();
        let mut named = with_results(&call.argument);
        (named.find(|name| self.types.contains_key(*name)))
            .or_else(|| with_results(&call.earlier_words).find(has_tests))
    }

    /// A method hides one of its name in a type that is embedded more deeply.
    fn method_set<'a>(&'a self, type_name: &'a str) -> MethodSet<'a> {
        let mut set = MethodSet::default();
        let (mut seen_types, mut seen_methods) = (FxHashSet::default(), FxHashSet::default());
        let mut queue = VecDeque::from([type_name]);
        while let Some(name) = queue.pop_front() {
            let Some(declared) = self.types.get(name) else {
                set.has_unseen_methods = true;
                continue;
            };
            if seen_types.insert(name) {
                let methods = declared
                    .methods
                    .iter()
                    .filter(|method| seen_methods.insert(&method.name));
                set.methods.extend(methods.map(|method| (name, method)));
                set.has_unseen_methods |= declared.has_unseen_methods || !declared.is_declared;
                queue.extend(declared.embedded.iter().map(String::as_str));
            }
        }
        set
    }
}
