//! Whether the runner finds a file, going by the settings and the `conftest.py` files above it.

use std::sync::Arc;

use super::config::{self, Config};
use super::conftest::Conftest;
use super::settings::Settings;
use crate::files::paths;
use crate::frameworks::test_files::default_home;
use crate::frameworks::{ItemKind, Refusal, TestFiles};

const NOT_A_TEST_FILE: Refusal = Refusal {
    why: "its file's name does not match pytest's `python_files`",
    help: "rename the file (by default to `test_*.py` or `*_test.py`), or name it in `python_files` or in the `paths` of a [[runner]]",
};
const OUTSIDE_TESTPATHS: Refusal = Refusal {
    why: "its file is outside pytest's `testpaths`",
    help: "move the file, or name it in `testpaths` or in the `paths` of a [[runner]]",
};
const NOT_SEARCHED: Refusal = Refusal {
    why: "a folder above it matches pytest's `norecursedirs`",
    help: "move the file, change `norecursedirs`, or name the file in the `paths` of a [[runner]]",
};
const IGNORED_BY_OPTION: Refusal = Refusal {
    why: "`--ignore` or `--ignore-glob` in pytest's `addopts` leaves its file out",
    help: "remove that option, or name the file in the `paths` of a [[runner]]",
};
const IGNORED_BY_CONFTEST: Refusal = Refusal {
    why: "`collect_ignore` or `collect_ignore_glob` in a conftest.py leaves its file out",
    help: "remove that entry, or name the file in the `paths` of a [[runner]]",
};

/// What holds for all the files of one folder.
#[derive(Clone)]
pub struct Folder {
    pub settings: Arc<Settings>,
    /// Nearest first.
    pub conftests: Vec<Arc<Conftest>>,
    /// The nearest folder that is a Python project, from the project's root.
    project: Option<String>,
}

/// What the runner makes of one file.
#[derive(Clone, Copy)]
pub struct Discovery {
    pub kind: ItemKind,
    /// The same for its `unittest.TestCase` classes, which unittest and Django find in `test*.py`.
    pub test_cases: ItemKind,
}

impl Folder {
    /// That of the file at `path`.
    pub fn holding(path: &str, files: &TestFiles) -> Arc<Self> {
        Self::at(paths::folder(path), files)
    }

    fn at(folder: &str, files: &TestFiles) -> Arc<Self> {
        files.cached(folder, || {
            let mut own = match parent(folder, files) {
                Some(parent) => Self::clone(&Self::at(&parent, files)),
                None => Self {
                    settings: Arc::new(Settings::new(&Config::default(), None, &files.tree)),
                    conftests: Vec::new(),
                    project: None,
                },
            };
            if let Some(config) = Config::in_folder(folder, files) {
                own.settings = Arc::new(Settings::new(&config, Some(folder), &files.tree));
                // pytest loads no conftest.py from above its config file.
                own.conftests.clear();
            }
            own.conftests
                .splice(0..0, Conftest::in_folder(folder, files).map(Arc::new));
            let mut manifests = config::FILE_NAMES.iter().chain(&["setup.py"]);
            if manifests.any(|name| files.shared_source(&paths::below(folder, name)).is_some()) {
                own.project = Some(folder.to_owned());
            }
            own
        })
    }

    /// The folder in which pytest is run for the file at `path`.
    pub fn home(&self, path: &str) -> String {
        self.project.clone().unwrap_or_else(|| default_home(path))
    }

    pub fn discover(&self, path: &str, files: &TestFiles) -> Discovery {
        if files.is_named_by_runner(path) {
            return Discovery {
                kind: ItemKind::Test,
                test_cases: ItemKind::Test,
            };
        }
        let (path, home) = (
            files.tree.in_repository(path),
            files.tree.in_repository(&self.home(path)),
        );
        let kind = self.search_for(&path, &home);
        let uses_pytest = self.settings.root.is_some() || !self.conftests.is_empty();
        let is_for_unittest =
            !uses_pytest && is_unittest_file(&path) && kind == ItemKind::Refused(&NOT_A_TEST_FILE);
        Discovery {
            kind,
            test_cases: if is_for_unittest {
                ItemKind::Test
            } else {
                kind
            },
        }
    }

    /// Follows pytest from where it starts down to the file. Nothing leaves out a starting point.
    fn search_for(&self, path: &str, home: &str) -> ItemKind {
        let settings = &self.settings;
        let root = settings.root.as_deref().unwrap_or(home);
        // `testpaths` count only for a run from the folder of the config file.
        let testpaths = settings.testpaths.as_ref().filter(|_| root == home);
        let is_start = |step: &str| testpaths.map_or(step == root, |set| set.is_match(step));
        let steps: Vec<&str> = std::iter::once(path)
            .chain(paths::ancestors(path))
            .collect();
        match steps.iter().position(|step| is_start(step)) {
            None => ItemKind::Refused(&OUTSIDE_TESTPATHS),
            Some(0) => ItemKind::Test,
            Some(start) => {
                let is_pruned = steps[1..start]
                    .iter()
                    .any(|folder| settings.norecursedirs.is_match(folder));
                let ignored = steps[..start].iter().map(|step| self.ignoring(step));
                ignored
                    .fold(ItemKind::refused_if(is_pruned, &NOT_SEARCHED), ItemKind::or)
                    .or(ItemKind::refused_if(
                        !settings.files.is_match(path) || !path.ends_with(".py"),
                        &NOT_A_TEST_FILE,
                    ))
            }
        }
    }

    /// Of each list, only that of the nearest `conftest.py` above `path` counts.
    fn ignoring(&self, path: &str) -> ItemKind {
        let above = self
            .conftests
            .iter()
            .filter(|conftest| paths::is_within(paths::folder(path), &conftest.folder));
        let names = above
            .clone()
            .find_map(|conftest| conftest.ignored_names.as_ref());
        let globs = above
            .clone()
            .find_map(|conftest| conftest.ignored_globs.as_ref());
        let is_listed = names
            .into_iter()
            .chain(globs)
            .any(|list| list.is_match(path));
        ItemKind::refused_if(is_listed, &IGNORED_BY_CONFTEST).or(ItemKind::refused_if(
            self.settings.ignored.is_match(path),
            &IGNORED_BY_OPTION,
        ))
    }
}

/// The folder above, up to the top of the repository.
fn parent(folder: &str, files: &TestFiles) -> Option<String> {
    let levels_up = folder.split('/').filter(|part| *part == "..").count();
    if folder.is_empty() || folder.rsplit('/').next() == Some("..") {
        (levels_up < files.tree.depth()).then(|| paths::below(folder, ".."))
    } else {
        Some(paths::folder(folder).to_owned())
    }
}

/// unittest imports each `test*.py` whose name is that of a module.
fn is_unittest_file(path: &str) -> bool {
    let stem = paths::file_name(path)
        .strip_suffix(".py")
        .unwrap_or_default();
    stem.starts_with("test") && stem.chars().all(|c| c.is_alphanumeric() || c == '_')
}
