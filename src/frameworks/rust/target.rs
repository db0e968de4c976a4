//! The targets of a package, each of which cargo builds into one test binary. They are worked out
//! from the files, so that only `run` needs cargo.

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashSet;

use super::manifest::{Manifest, PackageTable, TargetTable};
use super::modules::{Depth, ModuleTree};
use crate::files::paths;
use crate::frameworks::TestFiles;

/// The crates that replace libtest, and collect functions by a `#[test]` of their own.
const COLLECTING_HARNESSES: [&str; 4] = ["libtest2", "test_r", "embedded_test", "defmt_test"];

pub struct Target {
    /// The id that nextest gives its test binary, such as `server` or `server::bin/admin`.
    pub binary_id: String,
    /// The options that make cargo build it, apart from features.
    pub options: Vec<String>,
    pub required_features: Vec<String>,
    /// Whether a plain `cargo test` runs it.
    pub is_tested: bool,
    pub harness: Harness,
    /// The file at the top of its module tree.
    pub root: String,
    package_folder: String,
    modules: OnceLock<ModuleTree>,
    plain_modules: OnceLock<ModuleTree>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Harness {
    /// It runs the functions that have a test attribute.
    Collecting,
    /// The target's own `main` is all that runs.
    None,
}

impl Target {
    /// This reads every file of the target, so it waits until it is needed.
    pub fn modules(&self, files: &TestFiles) -> &ModuleTree {
        self.modules_to(Depth::Whole, files)
    }

    pub fn modules_to(&self, depth: Depth, files: &TestFiles) -> &ModuleTree {
        let modules = match depth {
            Depth::Plain => &self.plain_modules,
            Depth::Whole => &self.modules,
        };
        modules.get_or_init(|| ModuleTree::read(files, &self.root, &self.package_folder, depth))
    }
}

#[derive(Clone, Copy, PartialEq)]
enum TargetKind {
    Lib,
    Bin,
    Test,
    Example,
    Bench,
}

impl TargetKind {
    /// Where cargo looks for targets of this kind.
    fn folder(self) -> &'static str {
        match self {
            Self::Lib => "src",
            Self::Bin => "src/bin",
            Self::Test => "tests",
            Self::Example => "examples",
            Self::Bench => "benches",
        }
    }

    fn cargo_option(self, target: &str) -> String {
        match self {
            Self::Lib => "--lib".to_owned(),
            Self::Bin => format!("--bin={target}"),
            Self::Test => format!("--test={target}"),
            Self::Example => format!("--example={target}"),
            Self::Bench => format!("--bench={target}"),
        }
    }

    fn binary_id(self, package: &str, target: &str) -> String {
        match self {
            Self::Lib => package.to_owned(),
            Self::Bin => format!("{package}::bin/{target}"),
            Self::Test => format!("{package}::{target}"),
            Self::Example => format!("{package}::example/{target}"),
            Self::Bench => format!("{package}::bench/{target}"),
        }
    }
}

pub struct TargetFinder<'a> {
    files: &'a TestFiles,
    /// The folder of the package.
    folder: &'a str,
    package: &'a PackageTable,
    binary_ids: FxHashSet<String>,
    roots: FxHashSet<String>,
    /// The library comes first.
    pub targets: Vec<Arc<Target>>,
    /// Cargo looks for targets in a folder above the project, which is not listed.
    pub may_have_missed_some: bool,
}

impl<'a> TargetFinder<'a> {
    pub fn new(files: &'a TestFiles, folder: &'a str, package: &'a PackageTable) -> Self {
        Self {
            files,
            folder,
            package,
            binary_ids: FxHashSet::default(),
            roots: FxHashSet::default(),
            targets: Vec::new(),
            may_have_missed_some: false,
        }
    }

    pub fn add_all(&mut self, manifest: &Manifest) {
        let package = self.package;
        match &manifest.lib {
            Some(table) => self.add(TargetKind::Lib, table),
            None if package.autolib != Some(false) => self.add_named(TargetKind::Lib, ""),
            None => {}
        }
        for (kind, declared, discovers) in [
            (TargetKind::Bin, &manifest.bin, package.autobins),
            (TargetKind::Test, &manifest.test, package.autotests),
            (TargetKind::Example, &manifest.example, package.autoexamples),
            (TargetKind::Bench, &manifest.bench, package.autobenches),
        ] {
            for table in declared {
                self.add(kind, table);
            }
            // In the 2015 edition, declaring one target of a kind stops the search for others.
            if discovers.unwrap_or(declared.is_empty() || !self.is_edition_2015()) {
                self.add_undeclared(kind);
            }
        }
    }

    fn is_edition_2015(&self) -> bool {
        let edition = self.package.edition.as_ref();
        edition.is_none_or(|edition| edition.as_str() == Some("2015"))
    }

    /// Adds a target, unless its file is missing, or an earlier target has its name.
    fn add(&mut self, kind: TargetKind, table: &TargetTable) {
        let root = match &table.path {
            Some(path) => self.existing_file(path),
            None => self.default_root(kind, &table.name),
        };
        let Some(root) = root else {
            return;
        };
        let binary_id = kind.binary_id(&self.package.name, &table.name);
        if !self.binary_ids.insert(binary_id.clone()) {
            return;
        }
        self.roots.insert(root.clone());
        let is_tested_by_default = !matches!(kind, TargetKind::Example | TargetKind::Bench);
        self.targets.push(Arc::new(Target {
            binary_id,
            options: vec![
                format!("--package={}", self.package.name),
                kind.cargo_option(&table.name),
            ],
            required_features: table.required_features.clone(),
            is_tested: table.test.unwrap_or(is_tested_by_default),
            harness: self.harness(table, &root),
            root,
            package_folder: self.folder.to_owned(),
            modules: OnceLock::new(),
            plain_modules: OnceLock::new(),
        }));
    }

    fn harness(&self, table: &TargetTable, root: &str) -> Harness {
        let uses_collecting_harness = || {
            let source = self.files.source(root);
            let uses = |text: &str, name| text.contains(&format!("{name}::"));
            source.is_some_and(|it| COLLECTING_HARNESSES.iter().any(|name| uses(&it.text, name)))
        };
        if table.harness != Some(false) || uses_collecting_harness() {
            Harness::Collecting
        } else {
            Harness::None
        }
    }

    /// Adds the targets that cargo discovers from the names of files alone.
    fn add_undeclared(&mut self, kind: TargetKind) {
        let files = self.files;
        let folder = self.project_path(kind.folder());
        if folder.ends_with("..") {
            self.may_have_missed_some = true;
            // The project's own folder may be a target, with a `main.rs`.
            self.add_named(kind, paths::file_name(&files.tree.in_repository("")));
        } else {
            for path in files.names_below(&folder) {
                if let Some(name) = target_name(&path, &folder) {
                    self.add_named(kind, name);
                }
            }
        }
        // `src/main.rs` is a binary with the package's name.
        if kind == TargetKind::Bin {
            self.add_named(kind, &self.package.name);
        }
    }

    /// Adds a target that is not declared, unless a declared one has its file.
    fn add_named(&mut self, kind: TargetKind, name: &str) {
        let root = self.default_root(kind, name);
        if root.is_some_and(|root| !self.roots.contains(&root)) {
            let table = TargetTable {
                name: name.to_owned(),
                ..TargetTable::default()
            };
            self.add(kind, &table);
        }
    }

    /// The root file of a target that has no `path` in the manifest.
    fn default_root(&self, kind: TargetKind, name: &str) -> Option<String> {
        let folder = kind.folder();
        if kind == TargetKind::Lib {
            return self.existing_file(&format!("{folder}/lib.rs"));
        }
        let root = self
            .existing_file(&format!("{folder}/{name}.rs"))
            .or_else(|| self.existing_file(&format!("{folder}/{name}/main.rs")));
        if root.is_none() && kind == TargetKind::Bin {
            // The 2015 edition also looks in `src`, and takes `src/main.rs` for any name.
            let is_legacy = self.is_edition_2015();
            let legacy = self.existing_file(&format!("src/{name}.rs"));
            let main = self.existing_file("src/main.rs");
            let main = main.filter(|_| is_legacy || name == self.package.name);
            return main.or(legacy.filter(|_| is_legacy));
        }
        root
    }

    fn existing_file(&self, path_in_package: &str) -> Option<String> {
        let path = self.project_path(path_in_package);
        self.files.source(&path).is_some().then_some(path)
    }

    fn project_path(&self, path_in_package: &str) -> String {
        let path = paths::join(self.folder, path_in_package);
        self.files.tree.shortest(&path)
    }
}

/// The `NAME` of a `path` that is `folder/NAME.rs` or `folder/NAME/main.rs`.
fn target_name<'a>(path: &'a str, folder: &str) -> Option<&'a str> {
    let in_folder = path.get(folder.len()..)?.trim_start_matches('/');
    let name = in_folder
        .strip_suffix("/main.rs")
        .or(in_folder.strip_suffix(".rs"))?;
    (!name.contains('/') && !name.starts_with('.')).then_some(name)
}

#[cfg(test)]
mod tests {
    use super::super::package::Package;
    use super::*;
    use crate::frameworks::testing::project;

    /// A line for each target of a package called `app`, which has these empty `sources`.
    fn targets(rest_of_manifest: &str, sources: &[&str]) -> Vec<String> {
        let manifest = format!("[package]\nname = 'app'\nedition = '2021'\n{rest_of_manifest}");
        let mut contents = vec![("Cargo.toml", manifest.as_str())];
        contents.extend(sources.iter().map(|&path| (path, "")));
        let (_folder, files) = project(&contents);
        let package = Package::in_folder(&files, "").unwrap();
        package.targets.iter().map(|it| describe(it)).collect()
    }

    fn describe(target: &Target) -> String {
        let options = target.options.join(" ");
        format!("{} {} {options}", target.binary_id, target.root)
    }

    #[test]
    fn targets_are_discovered_by_their_paths() {
        let sources = [
            "src/lib.rs",
            "src/main.rs",
            "src/bin/admin.rs",
            "tests/api/main.rs",
            "tests/common/mod.rs",
            "examples/demo.rs",
            "benches/speed.rs",
        ];
        let expected = [
            "app src/lib.rs --package=app --lib",
            "app::bin/admin src/bin/admin.rs --package=app --bin=admin",
            "app::bin/app src/main.rs --package=app --bin=app",
            "app::api tests/api/main.rs --package=app --test=api",
            "app::example/demo examples/demo.rs --package=app --example=demo",
            "app::bench/speed benches/speed.rs --package=app --bench=speed",
        ];
        assert_eq!(targets("", &sources), expected);
    }

    #[test]
    fn a_declared_target_replaces_the_discovered_one() {
        let manifest = "
            [lib]
            path = 'code.rs'
            [[test]]
            name = 'renamed'
            path = 'tests/api.rs'
            [[test]]
            name = 'has-no-file'";
        let expected = [
            "app code.rs --package=app --lib",
            "app::renamed tests/api.rs --package=app --test=renamed",
        ];
        assert_eq!(targets(manifest, &["code.rs", "tests/api.rs"]), expected);
    }

    #[test]
    fn without_autotests_only_declared_tests_are_targets() {
        let manifest = "autotests = false\n[[test]]\nname = 'a'";
        assert_eq!(
            targets(manifest, &["tests/a.rs", "tests/b.rs"]),
            ["app::a tests/a.rs --package=app --test=a"]
        );
    }
}
