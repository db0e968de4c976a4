//! The project's test files and manifests. Each is read on first use, and only once.

use std::any::{Any, TypeId};
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{Framework, Item, ResultOrigin, TestFile, reported_path};
use crate::config::{Config, RunnerEntry, TestMacros};
use crate::diagnostic::Result;
use crate::files::{Globs, Source, Tree, paths};
use crate::model::{Owner, TestId};

/// Files, by a name that leads to them.
pub type FilesByName = FxHashMap<String, Vec<Arc<str>>>;

/// Values of any type, by that type and a key.
type Cache = FxHashMap<(TypeId, String), Arc<dyn Any + Send + Sync>>;

pub struct TestFiles {
    pub tree: Arc<Tree>,
    pub test_macros: TestMacros,
    /// The `paths` of each `[[runner]]`.
    runner_paths: Vec<Globs>,
    /// Those of the runners that are not built in.
    own_runner_paths: Vec<Globs>,
    cache: Mutex<Cache>,
}

struct ByFileName(FilesByName);

/// The files of one name, by each tail of their paths in the repository, with dots for slashes.
struct ByTail(FilesByName);

/// The file of the project that a longer path stands for.
struct OwnFile(Option<Arc<str>>);

impl TestFiles {
    pub fn new(tree: Arc<Tree>, config: &Config) -> Self {
        let runners = &config.runner;
        // A glob that is not valid names nothing here, and `run` says what is wrong with it.
        let globs_of = |runner: &RunnerEntry| Globs::new(runner.paths.as_ref()?.strs()).ok();
        let is_own = |entry: &&RunnerEntry| super::built_in_runner(entry).is_none();
        Self {
            tree,
            test_macros: config.test_macros.clone(),
            runner_paths: runners.iter().filter_map(globs_of).collect(),
            own_runner_paths: runners.iter().filter(is_own).filter_map(globs_of).collect(),
            cache: Mutex::default(),
        }
    }

    /// Whether the `paths` of a `[[runner]]` name the file. That is the user's word that it is
    /// collected, whatever it is called.
    pub fn is_named_by_runner(&self, path: &str) -> bool {
        self.runner_paths.iter().any(|globs| globs.is_match(path))
    }

    /// Whether a runner of the user's own names the file. A built-in runner runs only the tests of
    /// its framework, so its `paths` say nothing of any other file.
    pub fn is_named_by_own_runner(&self, path: &str) -> bool {
        self.own_runner_paths
            .iter()
            .any(|globs| globs.is_match(path))
    }

    /// The value of type `T` for `key`, which is made only if it has not been made before.
    /// Frameworks keep what they work out from several files here.
    pub fn cached<T: Any + Send + Sync>(&self, key: &str, make: impl FnOnce() -> T) -> Arc<T> {
        let key = (TypeId::of::<T>(), key.to_owned());
        let known = self.cache().get(&key).cloned();
        if let Some(known) = known.and_then(|known| known.downcast().ok()) {
            return known;
        }
        // The lock is not held here, because making one value may need another.
        let made = Arc::new(make());
        self.cache().insert(key, made.clone());
        made
    }

    fn cache(&self) -> MutexGuard<'_, Cache> {
        self.cache.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Takes in a file that the search for annotations has read already.
    pub fn keep(&self, file: TestFile) {
        let path = file.path().clone();
        self.cached::<Result<Arc<Source>>>(&path, || Ok(file.source.clone()));
        self.cached::<Result<Arc<TestFile>>>(&path, || Ok(Arc::new(file)));
    }

    fn read_source(&self, path: &str) -> Result<Arc<Source>> {
        Result::clone(&self.cached(path, || self.tree.read_lossy(path).map(Arc::new)))
    }

    pub fn read(&self, path: &str) -> Result<Arc<TestFile>> {
        Result::clone(&self.cached(path, || {
            self.read_source(path)
                .map(|source| Arc::new(TestFile::new(source, self)))
        }))
    }

    /// The tests of a file, or `None` if it cannot be read.
    pub fn get(&self, path: &str) -> Option<Arc<TestFile>> {
        self.read(path).ok()
    }

    pub fn has_named_tests(&self, path: &str) -> bool {
        self.get(path)
            .is_some_and(|file| file.outline.items.iter().any(|item| !item.name.is_empty()))
    }

    /// The text of any file, such as a manifest, or `None` if it cannot be read.
    pub fn source(&self, path: &str) -> Option<Arc<Source>> {
        self.read_source(path).ok()
    }

    /// Like `source`, for a file that is looked for in every folder and counts only if every
    /// checkout has it. Asking the system for each would be most of a large project's time.
    pub fn shared_source(&self, path: &str) -> Option<Arc<Source>> {
        (!self.tree.is_never_checked_out(path)).then(|| self.source(path))?
    }

    /// The id of the test of the file at `path` that is spelt so.
    pub fn id(&self, path: &str, spelling: &str) -> TestId {
        match self.get(path) {
            Some(file) => file.id(spelling),
            None => TestId::undeclared(Owner::File(path.into()), spelling),
        }
    }

    /// The folders above `path` that hold one of `names`, nearest first, up to the top of the repository.
    pub fn folders_with<'a>(
        &'a self,
        path: &str,
        names: &'a [&str],
    ) -> impl Iterator<Item = String> + use<'a> {
        let above_root = (1..=self.tree.depth()).map(|levels| vec![".."; levels].join("/"));
        let folders: Vec<String> = paths::ancestors(path)
            .map(str::to_owned)
            .chain(above_root)
            .collect();
        folders.into_iter().filter(|folder| {
            names
                .iter()
                .any(|name| self.source(&paths::join(folder, name)).is_some())
        })
    }

    /// The paths of the files called `file_name`, in any folder.
    pub fn named(&self, file_name: &str) -> Vec<Arc<str>> {
        let index = self.cached("", || {
            let mut by_name = FilesByName::default();
            for path in self.tree.files() {
                by_name
                    .entry(paths::file_name(path).to_owned())
                    .or_default()
                    .push(path.clone());
            }
            ByFileName(by_name)
        });
        index.0.get(file_name).cloned().unwrap_or_default()
    }

    /// The files called `file_name` whose paths in the repository end with `tail`, if a dot may
    /// stand for a slash, as in the name of a module. Every package may have a file of that name.
    pub fn ending_like(&self, tail: &str, file_name: &str) -> Vec<Arc<str>> {
        let dotted = |path: &str| path.replace('/', ".");
        let index = self.cached(file_name, || {
            let mut by_tail = FilesByName::default();
            for path in self.named(file_name) {
                for tail in paths::tails(&self.tree.in_repository(&path)) {
                    by_tail.entry(dotted(tail)).or_default().push(path.clone());
                }
            }
            ByTail(by_tail)
        });
        index.0.get(&dotted(tail)).cloned().unwrap_or_default()
    }

    fn listed(&self, path: &str) -> Option<Arc<str>> {
        let files = self.tree.files();
        let position = files.binary_search_by(|file| (**file).cmp(path)).ok()?;
        Some(files[position].clone())
    }

    /// The paths of the files in `folder` and below it.
    pub fn below(&self, folder: &str) -> &[Arc<str>] {
        paths::sorted_below(self.tree.files(), folder, |path| path)
    }

    /// The files in `folder` and below it, under every name. The project's own listing ends at its
    /// root, so a folder outside it is listed here.
    pub fn names_below(&self, folder: &str) -> Vec<Arc<str>> {
        if !paths::is_within(folder, "..") {
            return self.tree.names_below(folder).to_vec();
        }
        let glob = format!("{}/**", globset::escape(folder));
        let matches = self.tree.find_listed(&glob);
        matches.map(|matches| matches.files).unwrap_or_default()
    }

    /// The files that a runner could mean by `reported`, which may be from another folder or machine.
    pub fn reported_as(&self, reported: &str, origin: &ResultOrigin) -> Vec<Arc<str>> {
        let reported = paths::normalize(reported.strip_prefix("file://").unwrap_or(reported));
        if let Ok(inside) = Path::new(&reported).strip_prefix(self.tree.root()) {
            return Vec::from_iter(self.listed(&inside.to_string_lossy()));
        }
        let mut longer = self.ending_like(&reported, paths::file_name(&reported));
        longer.retain(|path| paths::tails(path).any(|tail| tail == reported));
        if !longer.is_empty() {
            // The runner ran in a folder of the project, and gave the path from there.
            return origin.nearest(longer, |path| {
                path[..path.len() - reported.len()].trim_end_matches('/')
            });
        }
        // The runner gave a path from further up, or of another machine.
        let fitting = paths::tails(&reported).filter_map(|tail| self.listed(tail));
        let own = self.cached(&reported, || {
            OwnFile(reported_path::own_file(&reported, fitting, &self.tree))
        });
        own.0.iter().cloned().collect()
    }

    /// The files of `framework` that declare each test, by the test's `key`. This serves results
    /// that do not name their file. Each framework may ask with only one kind of key.
    pub fn by_test(
        &self,
        framework: &dyn Framework,
        key: fn(&TestFile, &Item) -> String,
    ) -> Arc<FilesByName> {
        self.cached(framework.name(), || {
            let paths = self
                .tree
                .files()
                .par_iter()
                .filter(|path| super::is_file_of(framework, path));
            let files: Vec<Arc<TestFile>> = paths.filter_map(|path| self.get(path)).collect();
            let mut by_key = FilesByName::default();
            for file in &files {
                for item in &file.outline.items {
                    let declaring = by_key.entry(key(file, item)).or_default();
                    if declaring.last() != Some(file.path()) {
                        declaring.push(file.path().clone());
                    }
                }
            }
            by_key
        })
    }
}

/// Where a runner starts for a file that no manifest claims. That is the project's root, or for a
/// file outside it, the nearest folder that holds both.
pub fn default_home(path: &str) -> String {
    let steps_up: Vec<&str> = path.split('/').take_while(|name| *name == "..").collect();
    steps_up.join("/")
}
