//! The targets of a package, each of which cargo builds into one test binary. They are worked out
//! from the files, so that `report` does not need cargo.

use std::sync::{Arc, OnceLock};

use super::manifest::{Manifest, TargetTable};
use super::modules::ModuleTree;
use crate::files::paths;
use crate::frameworks::TestFiles;

pub struct Package {
    pub name: String,
    /// The library comes first.
    pub targets: Vec<Target>,
}

pub struct Target {
    /// The id that nextest gives its test binary, such as `server` or `server::bin/admin`.
    pub binary_id: String,
    /// The options that make cargo build it.
    pub options: Vec<String>,
    /// The file at the top of its module tree.
    root: String,
    modules: OnceLock<ModuleTree>,
}

impl Package {
    /// The package whose manifest is in `folder`. Each is read only once.
    pub fn in_folder(files: &TestFiles, folder: &str) -> Option<Arc<Self>> {
        let cached = files.cached(folder, || Self::read(files, folder).map(Arc::new));
        Option::clone(&cached)
    }

    fn read(files: &TestFiles, folder: &str) -> Option<Self> {
        let manifest = Manifest::read(files, folder)?;
        let package = manifest.package?;
        let mut finder = TargetFinder {
            files,
            folder,
            package_name: &package.name,
            targets: Vec::new(),
        };
        finder.add(TargetKind::Lib, &manifest.lib);
        for (kind, declared) in [
            (TargetKind::Bin, &manifest.bin),
            (TargetKind::Test, &manifest.test),
            (TargetKind::Example, &manifest.example),
            (TargetKind::Bench, &manifest.bench),
        ] {
            for table in declared {
                finder.add(kind, table);
            }
            if kind != TargetKind::Test || package.autotests != Some(false) {
                finder.add_undeclared(kind);
            }
        }
        Some(Self {
            targets: finder.targets,
            name: package.name,
        })
    }
}

impl Target {
    /// This reads every file of the target, so it waits until it is needed.
    pub fn modules(&self, files: &TestFiles) -> &ModuleTree {
        self.modules
            .get_or_init(|| ModuleTree::read(files, &self.root))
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

struct TargetFinder<'a> {
    files: &'a TestFiles,
    /// The folder of the package.
    folder: &'a str,
    package_name: &'a str,
    targets: Vec<Target>,
}

impl TargetFinder<'_> {
    /// Adds a target, unless its file is missing, or an earlier target has its name or its file.
    fn add(&mut self, kind: TargetKind, table: &TargetTable) {
        let root = match &table.path {
            Some(path) => self.existing_file(path),
            None => self.default_root(kind, &table.name),
        };
        let Some(root) = root else {
            return;
        };
        let binary_id = kind.binary_id(self.package_name, &table.name);
        let is_duplicate = |known: &Target| known.binary_id == binary_id || known.root == root;
        if self.targets.iter().any(is_duplicate) {
            return;
        }
        let mut options = vec![
            format!("--package={}", self.package_name),
            kind.cargo_option(&table.name),
        ];
        for feature in &table.required_features {
            options.push(format!("--features={feature}"));
        }
        self.targets.push(Target {
            binary_id,
            options,
            root,
            modules: OnceLock::new(),
        });
    }

    /// Adds the targets that cargo discovers from the names of files alone.
    fn add_undeclared(&mut self, kind: TargetKind) {
        let files = self.files;
        let folder = self.project_path(kind.folder());
        for path in files.below(&folder) {
            if let Some(name) = target_name(path, &folder) {
                self.add_named(kind, name);
            }
        }
        // `src/main.rs` is a binary with the package's name.
        if kind == TargetKind::Bin {
            self.add_named(kind, self.package_name);
        }
    }

    fn add_named(&mut self, kind: TargetKind, name: &str) {
        let table = TargetTable {
            name: name.to_owned(),
            ..TargetTable::default()
        };
        self.add(kind, &table);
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
        if root.is_none() && kind == TargetKind::Bin && name == self.package_name {
            return self.existing_file("src/main.rs");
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
    (!name.contains('/')).then_some(name)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::frameworks::testing::project;

    /// A line for each target of a package called `app`, which has these empty `sources`.
    fn targets(rest_of_manifest: &str, sources: &[&str]) -> Vec<String> {
        let manifest = format!("[package]\nname = 'app'\n{rest_of_manifest}");
        let mut contents = vec![("Cargo.toml", manifest.as_str())];
        contents.extend(sources.iter().map(|&path| (path, "")));
        let (_folder, files) = project(&contents);
        let package = Package::in_folder(&files, "").unwrap();
        package.targets.iter().map(describe).collect()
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
            required-features = ['net']
            [[test]]
            name = 'has-no-file'";
        let expected = [
            "app code.rs --package=app --lib",
            "app::renamed tests/api.rs --package=app --test=renamed --features=net",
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
