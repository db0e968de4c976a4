//! The Maven or Gradle module that a file belongs to, and which of its classes that module runs.

use std::sync::{Arc, LazyLock};

use regex::Regex;

use super::maven::{self, Module};
use super::syntax::Language;
use super::{gradle, suites};
use crate::files::paths;
use crate::frameworks::{ItemKind, Refusal, TestFiles};

const PRODUCT_CODE: Refusal = Refusal {
    why: "it is not in a folder of test sources",
    help: "move it to src/test/java or src/test/kotlin, or name the file in the `paths` of a [[runner]]",
};
const NOT_COMPILED: Refusal = Refusal {
    why: "its Maven build does not compile Kotlin",
    help: "add `kotlin-maven-plugin` to pom.xml, or name the file in the `paths` of a [[runner]]",
};
const NOT_INCLUDED: Refusal = Refusal {
    why: "Maven's includes and excludes leave its class out",
    help: "give a top-level class a name that they take in, such as `…Test`, or name the file in the `paths` of a [[runner]]",
};

/// The nearest build files above a folder. A module may have both kinds, or none.
pub struct Build {
    folder: String,
    maven: Option<Arc<Module>>,
    has_gradle: bool,
}

impl Build {
    pub fn of(path: &str, files: &TestFiles) -> Arc<Self> {
        files.cached(paths::folder(path), || {
            let pom = files.folders_with(path, &[maven::POM]).next();
            let script = files.folders_with(path, &gradle::SCRIPTS).next();
            let nearest = [&pom, &script].into_iter().flatten();
            let folder = nearest.max_by_key(|folder| depth(folder)).cloned();
            Self {
                has_gradle: script.is_some() && script == folder,
                maven: pom
                    .filter(|pom| Some(pom) == folder.as_ref())
                    .map(|pom| Module::at(&pom, files)),
                folder: folder.unwrap_or_default(),
            }
        })
    }

    pub fn maven(&self) -> Option<&Module> {
        self.maven.as_deref()
    }

    pub fn has_gradle(&self) -> bool {
        self.has_gradle
    }

    /// Where the file at `path` lies by the standard layout, `MODULE/src/SET/LANGUAGE/`.
    pub fn layout<'a>(&self, path: &'a str) -> Option<Layout<'a>> {
        let from = if paths::is_within(path, &self.folder) {
            self.folder.len()
        } else {
            0
        };
        let mut starts = path.match_indices("src/").map(|(start, _)| start);
        let start =
            starts.find(|&start| start >= from && (start == 0 || path[..start].ends_with('/')))?;
        let mut folders = paths::folder(&path[start..]).split('/').skip(1);
        Some(Layout {
            module: path[..start].trim_end_matches('/'),
            source_set: folders.next()?,
            language: folders.next()?,
        })
    }

    /// The folder of the module. A Gradle module needs no build file of its own.
    pub fn module_of<'a>(&'a self, path: &'a str) -> &'a str {
        let layout = self.layout(path).filter(|_| self.maven.is_none());
        layout.map_or(&self.folder, |layout| layout.module)
    }

    /// Whether the build runs the class with this `binary_name`, which the file at `path` declares.
    pub fn kind_of(&self, path: &str, binary_name: &str, files: &TestFiles) -> ItemKind {
        let is_run_by_gradle = || self.is_gradle_test_source(path, files);
        let Some(module) = &self.maven else {
            return ItemKind::refused_if(!is_run_by_gradle(), &PRODUCT_CODE);
        };
        if self.has_gradle && is_run_by_gradle() {
            ItemKind::Test
        } else if !module.has_kotlin && Language::of(path) == Some(Language::Kotlin) {
            ItemKind::Refused(&NOT_COMPILED)
        } else if !module.is_test_source(path) {
            ItemKind::Refused(&PRODUCT_CODE)
        } else {
            let is_run = module.plugin_for(binary_name).is_some()
                || suites::is_member(binary_name, module, files);
            ItemKind::refused_if(!is_run, &NOT_INCLUDED)
        }
    }

    /// Gradle runs any class of a test source set. Its rule also serves where there is no build file.
    fn is_gradle_test_source(&self, path: &str, files: &TestFiles) -> bool {
        match self.layout(path) {
            Some(layout) => {
                !matches!(layout.source_set, "main" | "testFixtures")
                    // A multiplatform build has `commonMain`, `jvmMain` and so on.
                    && !layout.source_set.ends_with("Main")
                    && layout.language != "resources"
            }
            None => !self.has_gradle || gradle::moves_sources(path, files),
        }
    }
}

/// The major version of Jupiter that the nearest build file or version catalog above `path` gives.
pub fn jupiter_version(path: &str, files: &TestFiles) -> Option<u32> {
    // As in `junit = "6.0.1"`, `org.junit:junit-bom:6.0.1` and `<junit.version>6.0.1`.
    static VERSION: LazyLock<Regex> = lazy_regex!(
        r#"(?im)(?:^|[^\w-])junit(?:\d|[.-]?(?:bom|jupiter[\w-]*))?(?:[.-]?version)?\s*[:=>]\s*["']?([5-9])\."#
    );
    let names = [&gradle::SCRIPTS[..], &[gradle::CATALOG, maven::POM]].concat();
    let mut folders = files.folders_with(path, &names);
    folders.find_map(|folder| {
        names.iter().find_map(|name| {
            let source = files.source(&paths::join(&folder, name))?;
            VERSION.captures(&source.text)?[1].parse().ok()
        })
    })
}

pub struct Layout<'a> {
    module: &'a str,
    pub source_set: &'a str,
    pub language: &'a str,
}

/// How far `folder` lies below the project root. It is negative above the root.
fn depth(folder: &str) -> isize {
    let names = folder.split('/').filter(|name| !name.is_empty());
    names.map(|name| if name == ".." { -1 } else { 1 }).sum()
}
