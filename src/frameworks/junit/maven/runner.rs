//! Runs tests with Maven. Each module gets a process of its own, because `-Dtest` would select a
//! name in every module.

use std::collections::BTreeMap;

use super::plugin::Plugin;
use super::{Module, POM, pom};
use crate::config::RunnerEntry;
use crate::diagnostic::Result;
use crate::files::paths;
use crate::frameworks::TestFiles;
use crate::frameworks::junit::build::Build;
use crate::frameworks::junit::selection::{self, Selector};
use crate::frameworks::runner::{Batch, Capture, Job, Runner, chunks, gives_own_results};

pub struct Maven;

const OPTIONS: [&str; 5] = [
    "--batch-mode",
    // The modules that this one needs are built too, and have none of the selected tests.
    "-DfailIfNoTests=false",
    "-Dsurefire.failIfNoSpecifiedTests=false",
    // A test of the same name may fail in one of those.
    "-Dmaven.test.failure.ignore=true",
    // The build cache would restore an earlier run's reports.
    "-Dmaven.build.cache.enabled=false",
];

/// Failsafe's tests run in `verify`, which would also run every unit test. Its option for a name
/// that matches nothing was renamed in version 3.
const FAILSAFE_OPTIONS: [&str; 3] = [
    "-Dtest=NoUnitTests",
    "-Dit.failIfNoSpecifiedTests=false",
    "-Dfailsafe.failIfNoSpecifiedTests=false",
];

impl Runner for Maven {
    fn name(&self) -> &'static str {
        "maven"
    }

    fn yields_to(&self, entry: &RunnerEntry) -> bool {
        gives_own_results(entry)
    }

    fn suits(&self, path: &str, files: &TestFiles) -> Option<bool> {
        Some(Build::of(path, files).maven().is_some() && files.has_named_tests(path))
    }

    /// The top of the reactor, from which the other modules can be built.
    fn home(&self, path: &str, files: &TestFiles) -> Option<String> {
        let mut folders = files.folders_with(path, &[POM]);
        let mut top = folders.next()?;
        for folder in folders {
            let project = pom::project(&paths::join(&folder, POM), files);
            let mut modules = project.all("modules/module").into_iter();
            if modules.any(|module| paths::join(&folder, module.text()) == top) {
                top = folder;
            }
        }
        Some(top)
    }

    fn batches(&self, job: &Job, files: &TestFiles) -> Result<Vec<Batch>> {
        let mut groups = BTreeMap::<(String, Plugin), Vec<Selector>>::new();
        for selector in selection::selectors(job, files) {
            let folder = files.folders_with(&selector.class.path, &[POM]).next();
            let module = Module::at(folder.as_ref().unwrap_or(&job.cwd), files);
            let of_top_class = || module.plugin_for(selector.top_class());
            let plugin = module
                .plugin_for(&selector.class.binary_name)
                .or_else(of_top_class);
            let key = (module.folder.clone(), plugin.unwrap_or(Plugin::Surefire));
            groups.entry(key).or_default().push(selector);
        }
        let mut batches = Vec::new();
        for ((module, plugin), selectors) in &groups {
            let chunks = chunks(selectors, Selector::size).into_iter();
            batches.extend(chunks.map(|chunk| batch(module, *plugin, chunk, job, files)));
        }
        Ok(batches)
    }
}

fn batch(
    module: &str,
    plugin: Plugin,
    selectors: &[Selector],
    job: &Job,
    files: &TestFiles,
) -> Batch {
    let mut options = OPTIONS.to_vec();
    let (phase, property, reports) = match plugin {
        Plugin::Surefire => ("test", "test", "target/surefire-reports"),
        Plugin::Failsafe => {
            options.extend(FAILSAFE_OPTIONS);
            ("verify", "it.test", "target/failsafe-reports")
        }
    };
    let project = format!("./{}", job.relative(module));
    if module != job.cwd {
        options.extend(["--projects", &project, "--also-make"]);
    }
    let program = selection::wrapper("mvnw", job, files).unwrap_or("mvn".into());
    let patterns = selection::patterns(selectors, "#");
    let reports = match &job.entry.results {
        Some(configured) => job.fill(configured),
        None => paths::join(module, reports),
    };
    Batch {
        binary: Some(selection::module_label(module)),
        failure_code: Some(1),
        ..job.batch(
            job.command(&[&program, phase], &options),
            vec![format!("-D{property}={}", patterns.join(","))],
            Capture::Reports(reports),
            selection::tests(selectors),
        )
    }
}
