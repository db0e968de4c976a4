//! Maven: what a module's pom.xml says of its tests, and the runner.

mod plugin;
mod pom;
mod runner;
mod xml;

use std::sync::Arc;

pub use runner::Maven;

use crate::files::paths;
use crate::frameworks::TestFiles;
use plugin::{Execution, Plugin};
use pom::Poms;
use xml::Element;

pub const POM: &str = "pom.xml";
const KOTLIN_PLUGIN: &str = "kotlin-maven-plugin";

pub struct Module {
    pub folder: String,
    /// From the project root. `None` if a property that is not known decides them.
    test_folders: Option<Vec<String>>,
    executions: Vec<Execution>,
    /// Whether it compiles Kotlin, or a parent that is not in the repository could make it.
    pub has_kotlin: bool,
}

impl Module {
    pub fn at(folder: &str, files: &TestFiles) -> Arc<Self> {
        files.cached(folder, || {
            let poms = Poms::of(folder, files);
            let in_module = |path: &str| Some(paths::join(folder, &poms.resolve(path)?));
            let plugins = [Plugin::Surefire, Plugin::Failsafe].into_iter();
            Self {
                folder: folder.to_owned(),
                has_kotlin: poms.has_outside_parent
                    || !declarations(&poms, KOTLIN_PLUGIN).is_empty(),
                test_folders: test_folders(&poms).into_iter().map(in_module).collect(),
                executions: plugins
                    .flat_map(|plugin| plugin.executions(&poms))
                    .collect(),
            }
        })
    }

    pub fn is_test_source(&self, path: &str) -> bool {
        match &self.test_folders {
            // From a folder above the project root, the way to `path` is not known.
            Some(folders) if !self.folder.starts_with("..") => {
                folders.iter().any(|folder| paths::is_within(path, folder))
            }
            _ => !paths::is_within(path, &paths::join(&self.folder, "src/main")),
        }
    }

    /// The first plugin that runs the class.
    pub fn plugin_for(&self, binary_name: &str) -> Option<Plugin> {
        let mut executions = self.executions.iter();
        let running = executions.find(|execution| execution.runs(binary_name))?;
        Some(running.plugin)
    }
}

/// Each declaration of the plugin called `artifact`, with those of the profiles.
fn declarations<'a>(poms: &'a Poms, artifact: &str) -> Vec<&'a Element> {
    let builds = [poms.all("build"), poms.all("profiles/profile/build")].concat();
    pom::plugins(&builds, artifact)
}

/// The `testSourceDirectory`, and the folders that plugins add to it.
fn test_folders(poms: &Poms) -> Vec<&str> {
    let configured = poms.all("build/testSourceDirectory");
    let mut folders = vec![configured.first().map_or("src/test/java", |own| own.text())];
    let kotlin = declarations(poms, KOTLIN_PLUGIN);
    // As an extension, Kotlin's plugin adds its usual folder by itself.
    if poms.has_outside_parent
        || kotlin
            .iter()
            .any(|own| own.text_at("extensions") == Some("true"))
    {
        folders.push("src/test/kotlin");
    }
    for (artifact, goal, setting) in [
        ("build-helper-maven-plugin", "add-test-source", "sources"),
        ("maven-compiler-plugin", "testCompile", "compileSourceRoots"),
        (KOTLIN_PLUGIN, "test-compile", "sourceDirs"),
    ] {
        let plugins = declarations(poms, artifact);
        let executions = plugins
            .iter()
            .flat_map(|own| own.all("executions/execution"));
        let lists = executions
            .filter(|own| {
                own.text_at("id") == Some(goal)
                    || own.all("goals/goal").iter().any(|own| own.text() == goal)
            })
            .flat_map(|execution| execution.all(&format!("configuration/{setting}")));
        folders.extend(lists.flat_map(|list| &list.children).map(|own| own.text()));
    }
    folders
}
