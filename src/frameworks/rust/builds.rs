//! The targets that build a file, and whether `cargo test` runs the tests that it has there.

use std::sync::Arc;

use super::cfg::Cfg;
use super::features::Features;
use super::manifest::{MANIFEST, Manifest};
use super::modules::{Depth, Placement};
use super::package::{Package, Packages};
use super::target::{Harness, Target};
use crate::files::paths;
use crate::frameworks::{ItemKind, Refusal, TestFiles};

const IN_NO_TARGET: Refusal = Refusal {
    why: "no Cargo target builds its file",
    help: "declare the file with `mod` or as a [[test]] of its package; \
        if it is built some other way, name it in the `paths` of a [[runner]]",
};
const TARGET_NOT_TESTED: Refusal = Refusal {
    why: "`cargo test` does not run the tests of its target",
    help: "set `test = true` for the target in Cargo.toml, \
        or name the file in the `paths` of a [[runner]]",
};
const NO_HARNESS: Refusal = Refusal {
    why: "its target has `harness = false`, so nothing calls it",
    help: "remove `harness = false` or move the cover to `fn main`; \
        if the harness does collect it, name the file in the `paths` of a [[runner]]",
};
const UNDECLARED_FEATURE: Refusal = Refusal {
    why: "it needs a feature that Cargo.toml does not declare",
    help: "correct the feature's name, or add it to [features]",
};

static UNKNOWN_FEATURES: Features = Features::UNKNOWN;

/// A file as one module of one target.
pub struct Build {
    pub package: Arc<Package>,
    pub target: Arc<Target>,
    pub placement: Placement,
}

pub struct Builds {
    all: Vec<Build>,
    /// The user says that the file is collected, whatever the manifest says.
    is_named_by_runner: bool,
    /// The file is in no target that is known, but may be in another.
    may_be_in_unknown_target: bool,
}

impl Builds {
    pub fn of(path: &str, files: &TestFiles) -> Self {
        Self::to_depth(path, Depth::Whole, files)
    }

    /// Those that are quick to find, if there are any. One that runs a test settles that it counts.
    pub fn plain(path: &str, files: &TestFiles) -> Option<Self> {
        Some(Self::to_depth(path, Depth::Plain, files)).filter(|builds| !builds.all.is_empty())
    }

    fn to_depth(path: &str, depth: Depth, files: &TestFiles) -> Self {
        let around = files.cached(paths::folder(path), || Surroundings::of(path, files));
        let builds_in = |packages: &[Arc<Package>]| -> Vec<Build> {
            let builds = packages
                .iter()
                .flat_map(|it| it.builds_of(path, depth, files));
            builds.collect()
        };
        let mut all = builds_in(&around.packages);
        // `path` and `#[path]` can reach out of their package.
        if all.is_empty() && depth == Depth::Whole {
            all = builds_in(Packages::of(files).reaching(path, files));
        }
        Self {
            may_be_in_unknown_target: all.is_empty() && !around.is_fully_known,
            is_named_by_runner: files.is_named_by_runner(path),
            all,
        }
    }

    /// Those of the package that builds the file.
    pub fn features(&self) -> &Features {
        match self.all.as_slice() {
            [first, .., last] if !Arc::ptr_eq(&first.package, &last.package) => &UNKNOWN_FEATURES,
            [first, ..] => &first.package.features,
            [] => &UNKNOWN_FEATURES,
        }
    }

    /// Whether the file is the root of a target that `cargo test` runs as a program.
    pub fn is_test_program(&self) -> bool {
        self.programs().next().is_some()
    }

    pub fn programs(&self) -> impl Iterator<Item = &Build> {
        self.all.iter().filter(|build| {
            let is_tested = build.target.is_tested || self.is_named_by_runner;
            is_tested && build.target.harness == Harness::None && build.placement.is_root
        })
    }

    /// The builds in which a test function with this `cfg` runs.
    pub fn running<'a>(&'a self, built_if: &'a Cfg) -> impl Iterator<Item = &'a Build> {
        let all = self.all.iter();
        all.filter(|build| self.kind_in(build, built_if) == ItemKind::Test)
    }

    pub fn kind_of_test(&self, built_if: &Cfg) -> ItemKind {
        let kinds = self.all.iter().map(|build| self.kind_in(build, built_if));
        best_of(kinds).unwrap_or_else(|| {
            let is_vouched_for = self.may_be_in_unknown_target || self.is_named_by_runner;
            kind_under(built_if, &UNKNOWN_FEATURES)
                .or(ItemKind::refused_if(!is_vouched_for, &IN_NO_TARGET))
        })
    }

    pub fn kind_of_program(&self, built_if: &Cfg) -> ItemKind {
        let kinds = self.programs().map(|build| build.kind_under(built_if));
        best_of(kinds).unwrap_or(ItemKind::Refused(&TARGET_NOT_TESTED))
    }

    fn kind_in(&self, build: &Build, built_if: &Cfg) -> ItemKind {
        let kind = build.kind_under(built_if);
        if self.is_named_by_runner {
            return kind;
        }
        let target = &build.target;
        kind.or(ItemKind::refused_if(
            target.harness == Harness::None,
            &NO_HARNESS,
        ))
        .or(ItemKind::refused_if(!target.is_tested, &TARGET_NOT_TESTED))
    }
}

impl Build {
    /// Whether any choice of features builds an item of the file that has this `cfg`.
    fn kind_under(&self, built_if: &Cfg) -> ItemKind {
        let features = &self.package.features;
        // `dependency/feature` is not for this package to declare.
        let is_undeclared = |name: &String| !name.contains('/') && !features.has(name);
        let is_unbuildable = self.target.required_features.iter().any(is_undeclared);
        kind_under(built_if, features)
            .or(kind_under(&self.placement.built_if, features))
            .or(ItemKind::refused_if(is_unbuildable, &UNDECLARED_FEATURE))
    }
}

fn kind_under(cfg: &Cfg, features: &Features) -> ItemKind {
    let lacks_feature = cfg.value_in(features) == Some(false);
    ItemKind::skipped_if(*cfg == Cfg::NEVER, "its `cfg` is never true")
        .or(ItemKind::refused_if(lacks_feature, &UNDECLARED_FEATURE))
}

/// One build that runs a test is enough. If none does, the first gives the reason.
fn best_of(kinds: impl Iterator<Item = ItemKind>) -> Option<ItemKind> {
    kinds.min_by_key(|kind| *kind != ItemKind::Test)
}

/// The manifests above a folder.
struct Surroundings {
    /// Nearest first.
    packages: Vec<Arc<Package>>,
    /// There is a manifest, and all that the manifests build can be told.
    is_fully_known: bool,
}

impl Surroundings {
    fn of(path: &str, files: &TestFiles) -> Self {
        let folders: Vec<String> = files.folders_with(path, &[MANIFEST]).collect();
        let mut packages = Vec::new();
        let mut is_fully_known = !folders.is_empty();
        for folder in &folders {
            if let Some(package) = Package::in_folder(files, folder) {
                is_fully_known &= package.is_fully_known;
                packages.push(package);
            } else {
                is_fully_known &= Manifest::read(files, folder).is_some_and(|it| it.is_workspace());
            }
        }
        Self {
            packages,
            is_fully_known,
        }
    }
}
