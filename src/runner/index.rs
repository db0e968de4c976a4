//! The project's test files, as runners need to look them up. Everything is worked out on first use.

use std::cell::{OnceCell, RefCell};
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::cargo::Package;
use super::titles::Titles;
use crate::project::{Project, Tree, paths};
use crate::results::Manifest;
use crate::scan::declared::Declared;
use crate::scan::language::Language;

/// What is known of where a result came from.
pub struct Source<'a> {
    pub manifest: Option<&'a Manifest>,
    /// The folder of the result file, if that is in the project.
    pub folder: Option<String>,
}

/// Values by key, each made once.
pub struct Memo<T>(RefCell<FxHashMap<String, T>>);

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}

impl<T: Clone> Memo<T> {
    pub fn get(&self, key: &str, make: impl FnOnce() -> T) -> T {
        if let Some(known) = self.0.borrow().get(key) {
            return known.clone();
        }
        let made = make();
        self.0.borrow_mut().insert(key.to_owned(), made.clone());
        made
    }
}

pub type Files = FxHashMap<String, Vec<Arc<str>>>;

pub struct Index<'a> {
    pub tree: &'a Tree,
    declared: Memo<Option<Rc<Declared>>>,
    texts: Memo<Option<Rc<str>>>,
    by_file_name: OnceCell<FxHashMap<&'a str, Vec<&'a str>>>,
    by_test_name: Memo<Rc<Files>>,
    pub(super) packages: Memo<Option<Rc<Package>>>,
    pub(super) packages_by_name: OnceCell<Files>,
    pub(super) titles: Memo<Rc<Titles>>,
}

impl<'a> Index<'a> {
    pub fn new(project: &'a Project) -> Self {
        let (declared, texts, by_file_name, by_test_name, packages, packages_by_name, titles) =
            Default::default();
        Self {
            tree: &project.tree,
            declared,
            texts,
            by_file_name,
            by_test_name,
            packages,
            packages_by_name,
            titles,
        }
    }

    pub fn declared(&self, path: &str) -> Option<Rc<Declared>> {
        self.declared
            .get(path, || Declared::read(self.tree, path).ok().map(Rc::new))
    }

    pub fn text(&self, path: &str) -> Option<Rc<str>> {
        self.texts.get(path, || {
            self.tree
                .read_lossy(path)
                .ok()
                .map(|source| source.text.into())
        })
    }

    /// The folders above `path` that hold one of `names`, nearest first, up to the top of the repository.
    pub fn folders_with(&self, path: &str, names: &'a [&str]) -> impl Iterator<Item = String> {
        let above = (1..=self.tree.depth()).map(|levels| vec![".."; levels].join("/"));
        let folders = paths::ancestors(path)
            .map(str::to_owned)
            .chain(above)
            .collect::<Vec<_>>()
            .into_iter();
        folders.filter(move |folder| {
            names
                .iter()
                .any(|name| self.text(&paths::join(folder, name)).is_some())
        })
    }

    pub fn named(&self, file_name: &str) -> &[&'a str] {
        let by_name = self.by_file_name.get_or_init(|| {
            let mut by_name = FxHashMap::<&str, Vec<&str>>::default();
            self.tree.files().iter().for_each(|path| {
                by_name
                    .entry(paths::file_name(path))
                    .or_default()
                    .push(path)
            });
            by_name
        });
        by_name.get(file_name).map_or(&[], Vec::as_slice)
    }

    /// The files directly in `folder`.
    pub fn files_in(&self, folder: &str) -> impl Iterator<Item = &'a str> {
        self.files_under(folder)
            .filter(move |path| paths::folder(path) == folder)
    }

    pub fn files_under(&self, folder: &str) -> impl Iterator<Item = &'a str> + use<'a> {
        let (files, prefix) = (
            self.tree.files(),
            if folder.is_empty() {
                String::new()
            } else {
                format!("{folder}/")
            },
        );
        files[files.partition_point(|path| **path < *prefix)..]
            .iter()
            .map(|path| &**path)
            .take_while(move |path| path.starts_with(&prefix))
    }

    /// The files that a runner could mean by `reported`, which may be from another folder or machine.
    pub fn files_reported_as(&self, reported: &str, source: &Source) -> Vec<&'a str> {
        let reported = paths::normalize(reported.strip_prefix("file://").unwrap_or(reported));
        let candidates = self.named(paths::file_name(&reported)).iter().copied();
        if let Ok(inside) = Path::new(&reported).strip_prefix(self.tree.root()) {
            return candidates
                .filter(|path| Path::new(path) == inside)
                .collect();
        }
        let ends_with = |long: &str, short: &str| {
            long.strip_suffix(short)
                .is_some_and(|rest| rest.is_empty() || rest.ends_with('/'))
        };
        let deeper: Vec<&str> = candidates
            .clone()
            .filter(|path| ends_with(path, &reported))
            .collect();
        match deeper.is_empty() {
            true => candidates
                .filter(|path| ends_with(&reported, path))
                .max_by_key(|path| path.len())
                .into_iter()
                .collect(),
            false => source.nearest(deeper, |path| {
                path[..path.len() - reported.len()].trim_end_matches('/')
            }),
        }
    }

    /// The files of `language` that declare each test, by `key`. For results that do not name their file.
    pub fn by_test_name(
        &self,
        language: &'static Language,
        key: fn(&Declared, &str) -> String,
    ) -> Rc<Files> {
        let tree = self.tree;
        let keys_of = |path: &Arc<str>| {
            let declared = Declared::read(tree, path).ok();
            let keys = declared.iter().flat_map(|file| {
                file.outline
                    .items
                    .iter()
                    .map(|item| (key(file, &item.name), path.clone()))
            });
            keys.collect::<Vec<_>>()
        };
        self.by_test_name.get(language.extensions[0], || {
            let mut files = Files::default();
            for (key, path) in tree
                .files()
                .par_iter()
                .filter(|path| Language::of(path) == language)
                .flat_map_iter(keys_of)
                .collect::<Vec<_>>()
            {
                let declaring = files.entry(key).or_default();
                declaring.extend((declaring.last() != Some(&path)).then_some(path));
            }
            Rc::new(files)
        })
    }
}

impl Source<'_> {
    /// Of several candidates, the one whose `home` is nearest above where the runner ran or wrote.
    pub fn nearest<T>(&self, mut candidates: Vec<T>, home: impl Fn(&T) -> &str) -> Vec<T> {
        // A file at the root could have been copied there from anywhere.
        let written_in = || self.folder.as_deref().map(|folder| (folder, 1));
        let Some((from, shortest)) = self
            .manifest
            .map(|manifest| (&*manifest.cwd, 0))
            .or_else(written_in)
        else {
            return candidates;
        };
        let holds = |home: &str| home.len() >= shortest && Path::new(from).starts_with(home);
        if let Some(nearest) = candidates
            .iter()
            .map(&home)
            .filter(|home| holds(home))
            .map(str::len)
            .max()
        {
            candidates
                .retain(|candidate| holds(home(candidate)) && home(candidate).len() == nearest);
        }
        candidates
    }
}
