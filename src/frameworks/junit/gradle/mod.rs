//! Runs tests with Gradle. Each source set of each module gets a process of its own.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::LazyLock;
use std::{fs, io};

use regex::Regex;

use super::build::Build;
use super::selection::{self, Selector};
use crate::config::RunnerEntry;
use crate::diagnostic::Result;
use crate::files::paths;
use crate::frameworks::TestFiles;
use crate::frameworks::runner::{Batch, Capture, Job, Runner, chunks, gives_own_results};

const SETTINGS: [&str; 2] = ["settings.gradle", "settings.gradle.kts"];
pub const SCRIPTS: [&str; 4] = ["build.gradle", "build.gradle.kts", SETTINGS[0], SETTINGS[1]];
pub const CATALOG: &str = "gradle/libs.versions.toml";

/// Whether a script above `path` names source folders of its own.
pub fn moves_sources(path: &str, files: &TestFiles) -> bool {
    files
        .folders_with(path, &SCRIPTS)
        .flat_map(|folder| SCRIPTS.map(|name| files.source(&paths::join(&folder, name))))
        .flatten()
        .any(|script| script.text.contains("srcDir") || script.text.contains("SrcDir"))
}

/// The name that the script of a multiplatform `module` gives to its target for the JVM.
fn jvm_target(module: &str, files: &TestFiles) -> String {
    static NAMED: LazyLock<Regex> = lazy_regex!(r#"(?m)^\s*jvm\(\s*["'](\w+)["']"#);
    let named = SCRIPTS.iter().find_map(|name| {
        let script = files.source(&paths::join(module, name))?;
        Some(NAMED.captures(&script.text)?[1].to_owned())
    });
    named.unwrap_or("jvm".to_owned())
}

pub struct Gradle;

/// A task of the module in a folder.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Task {
    module: String,
    name: String,
}

impl Runner for Gradle {
    fn name(&self) -> &'static str {
        "gradle"
    }

    fn yields_to(&self, entry: &RunnerEntry) -> bool {
        gives_own_results(entry)
    }

    fn suits(&self, path: &str, files: &TestFiles) -> Option<bool> {
        Some(Build::of(path, files).has_gradle() && files.has_named_tests(path))
    }

    fn home(&self, path: &str, files: &TestFiles) -> Option<String> {
        let mut roots = files.folders_with(path, &SETTINGS);
        roots
            .next()
            .or_else(|| files.folders_with(path, &SCRIPTS).next())
    }

    fn batches(&self, job: &Job, files: &TestFiles) -> Result<Vec<Batch>> {
        let mut by_task = BTreeMap::<Task, Vec<Selector>>::new();
        for selector in selection::selectors(job, files) {
            let task = Task::of(&selector.class.path, files);
            by_task.entry(task).or_default().push(selector);
        }
        let mut batches = Vec::new();
        for (task, selectors) in &by_task {
            let chunks = chunks(selectors, Selector::size).into_iter();
            batches.extend(chunks.map(|chunk| task.batch(chunk, job, files)));
        }
        Ok(batches)
    }
}

impl Task {
    /// By Gradle's convention, a source set's tests are run by the task of the same name.
    fn of(path: &str, files: &TestFiles) -> Self {
        let build = Build::of(path, files);
        let layout = build.layout(path);
        let standard =
            layout.filter(|layout| matches!(layout.language, "java" | "kotlin" | "groovy"));
        let module = build.module_of(path).to_owned();
        let name = match standard.map_or("test", |layout| layout.source_set) {
            // The tests that all of Kotlin's targets share have no task of their own.
            "commonTest" => format!("{}Test", jvm_target(&module, files)),
            source_set => source_set.to_owned(),
        };
        Self { module, name }
    }

    fn batch(&self, selectors: &[Selector], job: &Job, files: &TestFiles) -> Batch {
        let program = selection::wrapper("gradlew", job, files).unwrap_or("gradle".into());
        let project = format!("--project-dir=./{}", job.relative(&self.module));
        // The configuration cache would keep the init script's listener from running.
        let mut options = vec!["-Dorg.gradle.configuration-cache=false"];
        options.extend((self.module != job.cwd).then_some(&*project));
        let patterns = selection::patterns(selectors, ".").into_iter();
        Batch {
            binary: Some(selection::module_label(&self.module)),
            // The init script keeps a failed test from failing the build, so it explains no other code.
            failure_code: Some(0),
            ..job.batch(
                job.command(&[&program, &self.name], &options),
                patterns.map(|name| format!("--tests={name}")).collect(),
                Capture::Options(init_script_options),
                selection::tests(selectors),
            )
        }
    }
}

fn init_script_options(folder: &Path) -> io::Result<Vec<String>> {
    let script = folder.join("reqmatrix.gradle");
    fs::write(&script, include_str!("init.gradle"))?;
    Ok(vec![format!("--init-script={}", script.display())])
}
