//! A package's test binaries and their module trees, read from its files so that `report` needs no cargo.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::OnceLock;

use rustc_hash::FxHashMap;
use serde::Deserialize;

use super::outline;
use crate::diagnostic::limits;
use crate::files::paths;
use crate::frameworks::TestFiles;
use crate::frameworks::tokens::{Kind, Tokens};
use crate::model::TestId;

#[derive(Default, Deserialize)]
#[serde(default)]
struct CargoToml {
    package: Option<Section>,
    workspace: Option<Workspace>,
    lib: Option<Section>,
    bin: Vec<Section>,
    test: Vec<Section>,
    example: Vec<Section>,
    bench: Vec<Section>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
struct Section {
    name: String,
    path: Option<String>,
    required_features: Vec<String>,
    autotests: Option<bool>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Workspace {
    exclude: Vec<String>,
}

fn manifest(files: &TestFiles, folder: &str) -> Option<CargoToml> {
    toml::from_str(&files.source(&paths::join(folder, "Cargo.toml"))?.text).ok()
}

pub fn is_workspace_of(files: &TestFiles, folder: &str, member: &str) -> bool {
    let excludes =
        |excluded: &String| std::path::Path::new(member).starts_with(paths::join(folder, excluded));
    manifest(files, folder)
        .and_then(|manifest| manifest.workspace)
        .is_some_and(|workspace| !workspace.exclude.iter().any(excludes))
}

pub struct Package {
    pub name: String,
    pub targets: Vec<Target>,
}

pub struct Target {
    pub id: String,
    pub options: Vec<String>,
    root: String,
    modules: OnceLock<Modules>,
}

#[derive(Default)]
struct Modules {
    /// By module path, which is empty or ends in `::`. An inline module has no file of its own.
    files: BTreeMap<String, Vec<String>>,
    paths: FxHashMap<String, String>,
}

impl Package {
    pub fn read(files: &TestFiles, folder: &str) -> Option<Self> {
        let CargoToml {
            package,
            lib,
            bin,
            test,
            example,
            bench,
            ..
        } = manifest(files, folder)?;
        let Section {
            name, autotests, ..
        } = package?;
        let existing = |path: &str| {
            Some(files.tree.shortest(&paths::join(folder, path)))
                .filter(|path| files.source(path).is_some())
        };
        let mut targets: Vec<Target> = Vec::new();
        let mut add = |id: String, option: String, section: &Section, root: Option<String>| {
            let root = section.path.as_deref().map_or(root, existing);
            let features = section
                .required_features
                .iter()
                .map(|feature| format!("--features={feature}"));
            let options = [format!("--package={name}"), option]
                .into_iter()
                .chain(features)
                .collect();
            let root = root.filter(|root| {
                targets
                    .iter()
                    .all(|known| known.id != id && known.root != *root)
            });
            targets.extend(root.map(|root| Target {
                id,
                options,
                root,
                modules: OnceLock::new(),
            }));
        };
        add(
            name.clone(),
            "--lib".into(),
            &lib.unwrap_or_default(),
            existing("src/lib.rs"),
        );
        for (kind, home, declared) in [
            ("bin", "src/bin", bin),
            ("test", "tests", test),
            ("example", "examples", example),
            ("bench", "benches", bench),
        ] {
            let inside = files.tree.shortest(&paths::join(folder, home));
            let names = files
                .below(&inside)
                .iter()
                .map(|path| &**path)
                .filter_map(|path| {
                    let name = path.get(inside.len()..)?.trim_start_matches('/');
                    name.strip_suffix("/main.rs")
                        .or(name.strip_suffix(".rs"))
                        .filter(|name| !name.contains('/'))
                });
            let names = names
                .filter(|_| kind != "test" || autotests != Some(false))
                .chain((kind == "bin").then_some(&*name));
            for section in declared.into_iter().chain(names.map(|name| Section {
                name: name.into(),
                ..Section::default()
            })) {
                let own = &section.name;
                let main = || {
                    (kind == "bin" && *own == name)
                        .then(|| existing("src/main.rs"))
                        .flatten()
                };
                let root = existing(&format!("{home}/{own}.rs"))
                    .or_else(|| existing(&format!("{home}/{own}/main.rs")))
                    .or_else(main);
                let id = if kind == "test" {
                    format!("{name}::{own}")
                } else {
                    format!("{name}::{kind}/{own}")
                };
                add(id, format!("--{kind}={own}"), &section, root);
            }
        }
        Some(Self { name, targets })
    }
}

impl Target {
    fn modules(&self, files: &TestFiles) -> &Modules {
        self.modules.get_or_init(|| {
            let mut modules = Modules::default();
            modules.add_file(files, &self.root, "", paths::folder(&self.root), 0);
            modules.add_undeclared(files, &self.root);
            modules
        })
    }

    pub fn module_of(&self, path: &str, files: &TestFiles) -> Option<String> {
        self.modules(files).paths.get(path).cloned()
    }

    /// The tests that the binary could mean by `name`.
    pub fn tests_named(&self, name: &str, files: &TestFiles) -> Vec<TestId> {
        let in_module = |length: usize| {
            let (module, rest) = name.split_at(length);
            let in_module = self.modules(files).files.get(module).into_iter().flatten();
            let declaring = in_module.filter(|path| {
                files
                    .get(path)
                    .is_some_and(|file| file.find(rest).is_some())
            });
            declaring
                .map(|path| files.id(path, rest))
                .collect::<Vec<_>>()
        };
        name.rmatch_indices("::")
            .map(|(at, _)| at + 2)
            .chain([0])
            .map(in_module)
            .find(|tests| !tests.is_empty())
            .unwrap_or_default()
    }
}

/// Where the items that are being read stand.
struct Position<'a> {
    file: &'a str,
    module: &'a str,
    /// The folder of the modules that they declare.
    folder: &'a str,
    is_inline: bool,
    depth: usize,
}

impl Modules {
    fn add_file(
        &mut self,
        files: &TestFiles,
        file: &str,
        module: &str,
        folder: &str,
        depth: usize,
    ) {
        let Some(text) = files
            .source(file)
            .filter(|_| depth < limits::NESTING && !self.paths.contains_key(file))
        else {
            return;
        };
        self.paths.insert(file.to_owned(), module.to_owned());
        self.files
            .entry(module.to_owned())
            .or_default()
            .push(file.to_owned());
        let tokens = outline::lex(&text.text);
        self.add_items(
            files,
            &tokens,
            0..tokens.len(),
            &Position {
                file,
                module,
                folder,
                is_inline: false,
                depth,
            },
        );
    }

    fn add_items(
        &mut self,
        files: &TestFiles,
        tokens: &Tokens,
        range: Range<usize>,
        here: &Position,
    ) {
        let mut written_paths: Vec<String> = Vec::new();
        let depth = here.depth + 1;
        let first_string = |group: usize| {
            tokens
                .inside(group)
                .find(|&at| tokens.kind(at) == Some(Kind::Str))
                .and_then(|at| tokens.string(at))
        };
        for at in tokens.siblings(range).filter(|_| depth < limits::NESTING) {
            match tokens.at(at) {
                "[" => written_paths.extend(
                    tokens
                        .inside(at)
                        .filter(|&key| tokens.reads(key, &["path", "="]))
                        .filter_map(|key| tokens.string(key + 2)),
                ),
                "include" if tokens.reads(at + 1, &["!", "("]) => {
                    let file = paths::join(
                        paths::folder(here.file),
                        &first_string(at + 2).unwrap_or_default(),
                    );
                    self.add_file(files, &file, here.module, paths::folder(&file), depth);
                }
                "mod" => {
                    let (name, next) = outline::identifier(tokens, at + 1);
                    let module = format!("{}{name}::", here.module);
                    let base = if here.is_inline {
                        here.folder
                    } else {
                        paths::folder(here.file)
                    };
                    let written: Vec<String> = written_paths
                        .drain(..)
                        .map(|path| paths::join(base, &path))
                        .collect();
                    let folder = paths::join(here.folder, name.trim_start_matches("r#"));
                    self.files.entry(module.clone()).or_default();
                    if tokens.at(next) == "{" {
                        let folder = written.first().unwrap_or(&folder);
                        self.add_items(
                            files,
                            tokens,
                            tokens.inside(next),
                            &Position {
                                module: &module,
                                folder,
                                is_inline: true,
                                depth,
                                ..*here
                            },
                        );
                    } else if written.is_empty() {
                        [format!("{folder}.rs"), format!("{folder}/mod.rs")]
                            .iter()
                            .for_each(|file| self.add_file(files, file, &module, &folder, depth));
                    } else {
                        written.iter().for_each(|file| {
                            self.add_file(files, file, &module, paths::folder(file), depth)
                        });
                    }
                }
                "{" if tokens
                    .earlier_siblings(at)
                    .take(3)
                    .all(|before| tokens.at(before) != "mod") =>
                {
                    self.add_items(
                        files,
                        tokens,
                        tokens.inside(at),
                        &Position { depth, ..*here },
                    );
                }
                _ => {}
            }
        }
    }

    /// A macro may declare modules, so a file that no `mod` names is given the path that convention would.
    /// If it is not built after all, its tests have no result.
    fn add_undeclared(&mut self, files: &TestFiles, root: &str) {
        let folder = paths::folder(root);
        for file in files
            .below(folder)
            .iter()
            .map(|path| &**path)
            .filter(|_| matches!(paths::file_name(root), "lib.rs" | "main.rs"))
        {
            let Some(inside) = file[folder.len()..]
                .trim_start_matches('/')
                .strip_suffix(".rs")
            else {
                continue;
            };
            let module = format!("{}::", inside.trim_end_matches("/mod").replace('/', "::"));
            let parent = module[..module.len() - 2]
                .rfind("::")
                .map_or("", |at| &module[..at + 2]);
            let uses_macros = |parent: &String| {
                files.source(parent).is_some_and(|source| {
                    source.text.contains("automod") || source.text.contains("mod $")
                })
            };
            if !self.files.contains_key(&module)
                && !self.paths.contains_key(file)
                && self
                    .files
                    .get(parent)
                    .is_some_and(|files| files.iter().any(uses_macros))
            {
                self.add_file(
                    files,
                    file,
                    &module,
                    &paths::join(folder, inside.trim_end_matches("/mod")),
                    0,
                );
            }
        }
    }
}
