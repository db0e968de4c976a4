//! What the test files of a project make of each other: superclasses, modules and shared groups.

use std::collections::BTreeSet;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Ruby;
use super::collection::{self, is_base_of_tests, is_collected};
use super::declarations::{Declarations, Form, Inclusion, Tool};
use crate::frameworks::{ItemKind, TestFiles, is_file_of};

/// Ends a line of superclasses that goes round in a circle.
const MAX_ANCESTORS: usize = 64;

/// A scope of some file.
#[derive(Clone)]
pub struct Located {
    pub file: Arc<Declarations>,
    pub scope: usize,
}

#[derive(Default)]
pub struct Suite {
    /// Each with the tool that it is for.
    pub files: Vec<(Arc<Declarations>, Tool)>,
    /// The classes that name a superclass, the modules and the shared groups, by [`key`].
    named: FxHashMap<String, Vec<Located>>,
    /// For a module or a shared group, by its path and position, the scopes that include it and are
    /// not skipped.
    includers: FxHashMap<(Arc<str>, usize), Includers>,
}

type Includers = Vec<(Located, Tool)>;

/// What a class descends from.
#[derive(Clone, Copy, PartialEq)]
pub enum Ancestry {
    /// With whether the `setup` of a superclass always skips.
    Minitest(ItemKind),
    TestUnit,
    Other,
}

/// A constant may be written with or without its namespace.
fn key(name: &str) -> &str {
    name.rsplit("::").next().unwrap_or(name)
}

impl Suite {
    pub fn of(files: &TestFiles) -> Arc<Self> {
        files.cached("", || Self::read(files))
    }

    fn read(files: &TestFiles) -> Self {
        let mut suite = Self::default();
        for path in files.tree.files() {
            if is_file_of(&Ruby, path) && collection::is_test_code(path, files) {
                let file = Declarations::of(path, files);
                suite.add_names(&file);
                let tool = collection::tool(&file, files);
                suite.files.push((file, tool));
            }
        }
        let mut includers = FxHashMap::<_, Vec<_>>::default();
        for (file, tool) in &suite.files {
            for inclusion in &file.inclusions {
                if inclusion.kind.or(file.kind_in(inclusion.scope)) == ItemKind::Test
                    && let Some(shared) = suite.included_by(file, inclusion)
                {
                    let (file, scope) = (file.clone(), inclusion.scope);
                    let list = includers.entry((shared.file.path.clone(), shared.scope));
                    list.or_default().push((Located { file, scope }, *tool));
                }
            }
        }
        Self { includers, ..suite }
    }

    fn add_names(&mut self, file: &Arc<Declarations>) {
        for (scope, declared) in file.scopes.iter().enumerate() {
            // Any other module is only a namespace, of which there may be one in every file.
            let is_wanted = match &declared.form {
                Form::Class { superclass } => superclass.is_some(),
                Form::Module => {
                    !declared.examples.is_empty()
                        || !declared.inclusions.is_empty()
                        || declared.hook != ItemKind::Test
                }
                Form::Shared => true,
                Form::Group => false,
            };
            if is_wanted {
                let list = self.named.entry(key(&declared.title.text).to_owned());
                let file = file.clone();
                list.or_default().push(Located { file, scope });
            }
        }
    }

    /// What `name` stands for in the scope at `from` of `file`. Of several, the nearest wins.
    fn find(
        &self,
        name: &str,
        (file, from): (&Declarations, usize),
        is_wanted: impl Fn(&Located) -> bool,
    ) -> Option<&Located> {
        let around: Vec<usize> = file.outwards(from).collect();
        let nearness = |it: &&Located| {
            let parent = it.file.scopes[it.scope]
                .parent
                .filter(|_| it.file.path == file.path);
            let shared_scope = parent.filter(|parent| around.contains(parent));
            let pairs = it.file.path.split('/').zip(file.path.split('/'));
            (shared_scope, pairs.take_while(|(a, b)| a == b).count())
        };
        let has_name = |it: &&Located| {
            let full = it.file.name_of(it.scope);
            let namespace = full.strip_suffix(name);
            namespace.is_some_and(|it| it.is_empty() || it.ends_with("::"))
        };
        let candidates = self.named.get(key(name))?.iter();
        candidates
            .filter(|it| is_wanted(it))
            .filter(has_name)
            .max_by_key(nearness)
    }

    /// The module or the shared group that `inclusion` names. One that is declared in a `describe`
    /// is known only there.
    pub fn included_by(&self, file: &Declarations, inclusion: &Inclusion) -> Option<&Located> {
        self.find(&inclusion.name, (file, inclusion.scope), |it| {
            let scope = &it.file.scopes[it.scope];
            let is_local = scope
                .parent
                .is_some_and(|parent| it.file.scopes[parent].form == Form::Group);
            scope.is_shared() && (!is_local || it.file.path == file.path)
        })
    }

    /// Whether a hook always skips, of the shared groups and modules that the scope at `position`
    /// takes in as its own.
    pub fn included_hook(&self, file: &Declarations, position: usize) -> ItemKind {
        let (mut pending, mut seen) = (vec![(file, position)], FxHashSet::default());
        while let Some((file, position)) = pending.pop() {
            let scope = &file.scopes[position];
            let inclusions = scope.inclusions.iter().map(|&it| &file.inclusions[it]);
            let certain = inclusions.filter(|it| it.label.is_none() && !it.is_conditional);
            for shared in certain.filter_map(|it| self.included_by(file, it)) {
                let included = &shared.file.scopes[shared.scope];
                if included.form == Form::Module && scope.replaces_setup {
                    continue;
                }
                if included.hook != ItemKind::Test {
                    return included.hook;
                }
                if seen.insert((&shared.file.path, shared.scope)) {
                    pending.push((&shared.file, shared.scope));
                }
            }
        }
        ItemKind::Test
    }

    /// The files in which the tests of a module or a shared group run.
    pub fn hosts(&self, path: &Arc<str>, scope: usize, files: &TestFiles) -> BTreeSet<Arc<str>> {
        let (mut hosts, mut seen) = (BTreeSet::new(), FxHashSet::default());
        let mut pending = vec![(path.clone(), scope)];
        while let Some(shared) = pending.pop() {
            for (Located { file, scope }, tool) in self.includers.get(&shared).into_iter().flatten()
            {
                let home = file.home(*scope);
                if !seen.insert((&file.path, home)) {
                    continue;
                }
                if file.scopes[home].is_shared() {
                    pending.push((file.path.clone(), home));
                } else if is_collected(&file.path, *tool, files) && self.runs_tests(file, home) {
                    hosts.insert(file.path.clone());
                }
            }
        }
        hosts
    }

    fn runs_tests(&self, file: &Declarations, home: usize) -> bool {
        file.scopes[home].form == Form::Group
            || self.ancestry(file, home) == Ancestry::Minitest(ItemKind::Test)
    }

    /// The superclass of the class at `position`. A class with none may reopen one that has.
    fn parent(&self, file: &Declarations, position: usize) -> Option<&Located> {
        let Form::Class { superclass } = &file.scopes[position].form else {
            return None;
        };
        let name = superclass.clone().unwrap_or_else(|| file.name_of(position));
        self.find(&name, (file, position), |it| {
            let is_itself = it.file.path == file.path && it.scope == position;
            !is_itself && !it.file.scopes[it.scope].is_shared()
        })
    }

    /// The classes of the project that the one at `position` inherits from.
    pub fn ancestors(
        &self,
        file: &Declarations,
        position: usize,
    ) -> impl Iterator<Item = &Located> {
        let first = self.parent(file, position);
        std::iter::successors(first, |it| self.parent(&it.file, it.scope)).take(MAX_ANCESTORS)
    }

    /// That of the class at `position` of `file`.
    pub fn ancestry(&self, file: &Declarations, position: usize) -> Ancestry {
        let (mut file, mut position) = (file, position);
        let (mut setup, mut is_setup_inherited) = (ItemKind::Test, true);
        for _ in 0..MAX_ANCESTORS {
            let class = &file.scopes[position];
            is_setup_inherited &= !class.replaces_setup;
            let Form::Class { superclass } = &class.form else {
                break;
            };
            let name = superclass.as_deref().unwrap_or_default();
            match self.parent(file, position) {
                Some(parent) => (file, position) = (&parent.file, parent.scope),
                None if name.starts_with("Test::Unit::") => return Ancestry::TestUnit,
                None if superclass.is_some() && is_base_of_tests(name) => {
                    return Ancestry::Minitest(setup);
                }
                None => break,
            }
            if is_setup_inherited {
                setup = setup.or(file.scopes[position].hook);
            }
        }
        Ancestry::Other
    }
}
