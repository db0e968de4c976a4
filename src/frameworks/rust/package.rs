//! A package with its targets and features, and the index of all packages.

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use toml::Value;

use super::builds::Build;
use super::features::Features;
use super::manifest::{MANIFEST, Manifest, PackageTable};
use super::modules::Depth;
use super::target::{Target, TargetFinder};
use crate::files::{Source, paths};
use crate::frameworks::TestFiles;

/// Values by the path of a file.
type ByFile<T> = FxHashMap<Arc<str>, SmallVec<[Arc<T>; 1]>>;

pub struct Package {
    pub name: String,
    pub folder: String,
    pub features: Features,
    /// The library comes first.
    pub targets: Vec<Arc<Target>>,
    /// Whether a file that is in none of its module trees is certain not to be built.
    pub is_fully_known: bool,
    targets_by_file: OnceLock<ByFile<Target>>,
    targets_by_plain_file: OnceLock<ByFile<Target>>,
}

impl Package {
    /// The package whose manifest is in `folder`. Each is read only once.
    pub fn in_folder(files: &TestFiles, folder: &str) -> Option<Arc<Self>> {
        let cached = files.cached(folder, || Self::read(files, folder).map(Arc::new));
        Option::clone(&cached)
    }

    fn read(files: &TestFiles, folder: &str) -> Option<Self> {
        let manifest = Manifest::read(files, folder)?;
        let package = manifest.package.as_ref()?;
        let mut finder = TargetFinder::new(files, folder, package);
        finder.add_all(&manifest);

        // A build script can set features, and write modules that name the package's files.
        let script = build_script(files, folder, package);
        let script = script.as_ref().map_or("", |source| &source.text);
        let mut features = Features::of(&manifest);
        features.is_open = script.contains("rustc-cfg=feature");
        let writes_modules = script.contains("#[path") || script.contains("include!(\\");
        Some(Self {
            name: package.name.clone(),
            folder: folder.to_owned(),
            features,
            is_fully_known: !finder.may_have_missed_some && !writes_modules,
            targets: finder.targets,
            targets_by_file: OnceLock::new(),
            targets_by_plain_file: OnceLock::new(),
        })
    }

    /// Each place that the file at `path` has in the package's targets.
    pub fn builds_of(self: &Arc<Self>, path: &str, depth: Depth, files: &TestFiles) -> Vec<Build> {
        let mut builds = Vec::new();
        for target in self
            .targets_by_file(depth, files)
            .get(path)
            .into_iter()
            .flatten()
        {
            let placements = target.modules_to(depth, files).placements_of(path);
            builds.extend(placements.iter().map(|placement| Build {
                package: self.clone(),
                target: target.clone(),
                placement: placement.clone(),
            }));
        }
        builds
    }

    fn targets_by_file(&self, depth: Depth, files: &TestFiles) -> &ByFile<Target> {
        let known = match depth {
            Depth::Plain => &self.targets_by_plain_file,
            Depth::Whole => &self.targets_by_file,
        };
        known.get_or_init(|| {
            let mut by_file = ByFile::default();
            for target in &self.targets {
                for file in target.modules_to(depth, files).files() {
                    by_file
                        .entry(file.clone())
                        .or_default()
                        .push(target.clone());
                }
            }
            by_file
        })
    }
}

fn build_script(files: &TestFiles, folder: &str, package: &PackageTable) -> Option<Arc<Source>> {
    let path = package.build.as_ref().and_then(Value::as_str);
    files.source(&paths::join(folder, path.unwrap_or("build.rs")))
}

/// Every package in the project, or around it.
pub struct Packages {
    by_name: FxHashMap<String, Vec<Arc<Package>>>,
    by_file: OnceLock<ByFile<Package>>,
}

impl Packages {
    pub fn of(files: &TestFiles) -> Arc<Self> {
        files.cached("", || Self::read(files))
    }

    fn read(files: &TestFiles) -> Self {
        let in_project = files
            .named(MANIFEST)
            .into_iter()
            .map(|manifest| paths::folder(&manifest).to_owned());
        let above_project = files
            .folders_with("", &[MANIFEST])
            .filter(|folder| !folder.is_empty());
        let mut by_name = FxHashMap::<String, Vec<_>>::default();
        for folder in in_project.chain(above_project) {
            if let Some(package) = Package::in_folder(files, &folder) {
                by_name
                    .entry(package.name.clone())
                    .or_default()
                    .push(package);
            }
        }
        Self {
            by_name,
            by_file: OnceLock::new(),
        }
    }

    /// Separate workspaces can each have a package of one name.
    pub fn named(&self, name: &str) -> Vec<Arc<Package>> {
        self.by_name.get(name).cloned().unwrap_or_default()
    }

    /// The packages that build the file at `path`. This reads the module trees of all.
    pub fn reaching(&self, path: &str, files: &TestFiles) -> &[Arc<Package>] {
        let by_file = self.by_file.get_or_init(|| {
            let mut packages: Vec<_> = self.by_name.values().flatten().collect();
            packages.sort_by_key(|package| &package.folder);
            let mut by_file = ByFile::default();
            for package in packages {
                for file in package.targets_by_file(Depth::Whole, files).keys() {
                    by_file
                        .entry(file.clone())
                        .or_default()
                        .push(package.clone());
                }
            }
            by_file
        });
        by_file.get(path).map_or(&[], SmallVec::as_slice)
    }
}
