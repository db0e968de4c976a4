//! A workspace together with results that were written before the command started.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use same_file::Handle;

use super::inputs::{Inputs, Requirements};
use super::{Purpose, Workspace, protected};
use crate::catalogue::sets::{LATE, SetEntry};
use crate::config::Project;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::frameworks;
use crate::interop::mcp;
use crate::model::{AxisSet, TestId, Unscored};
use crate::results::{self, Observation, ResultFile, Source};

pub struct WithResults {
    /// It has a cell for each scenario that only the results know of.
    pub workspace: Workspace,
    /// `None` if there is nowhere to look for results.
    pub observations: Option<Vec<Observation>>,
    /// The files that held results, whether or not those count.
    pub files: Vec<PathBuf>,
    pub sources: Vec<Source>,
    /// Some results were refused as out of date, and `diagnostics` says which.
    pub has_stale_results: bool,
    /// What is wrong with the results. The matrix's own warnings are in `workspace`.
    pub diagnostics: Vec<Diagnostic>,
}

/// Whether a text is one of reqmatrix's own outputs. Only the code that writes those can tell.
type IsGenerated = fn(&str) -> bool;

/// Which of a suite's scenarios get a cell, though no file lists them.
#[derive(Clone, Copy, PartialEq)]
enum Unlisted {
    None,
    /// Those that a runner's frozen set lacks. They came after it, so they are not scored.
    AfterTheirSet,
    /// The project has no catalogue, so the scenarios are its requirements.
    All,
}

impl Unlisted {
    fn of(project: &Project, requirements: &Requirements, scenarios: &[&mcp::Scenario]) -> Self {
        let has_catalogue = !requirements.is_empty() || project.config.duvet.is_some();
        if !has_catalogue && !scenarios.is_empty() {
            Self::All
        } else if project.config.set.iter().any(|set| set.runner.is_some()) {
            Self::AfterTheirSet
        } else {
            Self::None
        }
    }
}

impl WithResults {
    /// Reads the results at `paths` or, if there are none, those that the config names. Fails if
    /// the project has an error.
    pub fn open(
        mut project: Project,
        paths: &[PathBuf],
        is_generated: IsGenerated,
    ) -> Result<Self> {
        let mut diagnostics = Vec::new();
        let runners = &project.config.runner;
        if paths.is_empty() && runners.iter().all(|runner| runner.results.is_none()) {
            return Ok(Self {
                workspace: Workspace::open(project, Purpose::Matrix)?.without_errors()?,
                observations: None,
                files: Vec::new(),
                sources: Vec::new(),
                has_stale_results: false,
                diagnostics,
            });
        }
        let files = read_results(&project, paths, &mut diagnostics);
        let requirements = Requirements::read(&project);
        let scenarios: Vec<&mcp::Scenario> = files
            .iter()
            .filter_map(|file| file.scenario.as_ref())
            .collect();
        let unlisted = Unlisted::of(&project, &requirements, &scenarios);
        if unlisted == Unlisted::All {
            let config = mcp::with_axes_of(project.config, &scenarios);
            project = Project::with_config(project.tree, config, &project.config_span.path)?;
        }
        let inputs = Inputs::read(project, Purpose::Tests, |_| requirements, None)?;
        Self::join(inputs, files, unlisted, is_generated, diagnostics)
    }

    /// Results can be traced only to the tests of a matrix, and they may bring scenarios that the
    /// matrix lacks. The same inputs are then joined again, with those scenarios.
    fn join(
        inputs: Inputs,
        mut files: Vec<ResultFile>,
        unlisted: Unlisted,
        is_generated: IsGenerated,
        mut diagnostics: Vec<Diagnostic>,
    ) -> Result<Self> {
        let for_second_join = (unlisted != Unlisted::None).then(|| inputs.clone());
        let mut workspace = inputs.join(&[])?;
        if unlisted != Unlisted::All {
            workspace = workspace.without_errors()?;
        }

        let paths: Vec<PathBuf> = files.iter().map(|file| file.path.clone()).collect();
        let is_beyond = |path: &str| is_beyond_tests(path, &workspace, &paths, is_generated);
        let stale = results::drop_other_trees(&mut files, &workspace.project, &is_beyond);
        let has_other_trees = !stale.is_empty();
        diagnostics.extend(stale);
        let mut observed = workspace.observe(files);
        diagnostics.append(&mut observed.diagnostics);
        diagnostics.extend(results::unclaimed_properties(
            &workspace.project,
            &workspace.matrix,
            &workspace.test_files,
            &observed.all,
        ));
        let entries = unlisted_scenarios(&workspace, &observed.all, unlisted);
        if let Some(inputs) = for_second_join
            && !entries.is_empty()
        {
            // The digest stays that of the committed matrix, so that it does not depend on results.
            workspace = Workspace {
                digest: workspace.digest().clone().into(),
                ..inputs.join(&entries)?
            };
        }
        Ok(Self {
            workspace: workspace.without_errors()?,
            observations: Some(observed.all),
            files: paths,
            sources: observed.sources,
            has_stale_results: has_other_trees || observed.has_stale_results,
            diagnostics,
        })
    }
}

/// Reads the results at `paths` or, if there are none, those that the config names.
fn read_results(
    project: &Project,
    paths: &[PathBuf],
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<ResultFile> {
    let files = if paths.is_empty() {
        results::read(&results::configured_paths(project), diagnostics)
    } else {
        results::read(paths, diagnostics)
    };
    if files.is_empty() {
        diagnostics.push(Diagnostic::error(
            Code::BadResults,
            "no results were found",
            "run the tests first, and point `--results` at their files or a folder of them",
        ));
    }
    files
}

/// Whether `path` is reqmatrix's own business: a catalogue, an override file, a result file, or
/// something that it generates. So a gap can be recorded, or a report written, with no new run.
fn is_beyond_tests(
    path: &str,
    workspace: &Workspace,
    result_files: &[PathBuf],
    is_generated: IsGenerated,
) -> bool {
    let project = &workspace.project;
    let is_result_file = |file: &PathBuf| project.tree.path_to(file) == path;
    let is_output = || match project.tree.read_output(path) {
        Some(text) => is_generated(&text),
        None => project.outputs_pattern().is_match(path),
    };
    !frameworks::is_code(path)
        && (protected::is_catalogue_or_overrides(project, path)
            || result_files.iter().any(is_result_file)
            || is_output()
            || is_standard_output(&project.tree.root().join(path)))
}

/// Whether the shell has sent this command's output to `file`.
fn is_standard_output(file: &Path) -> bool {
    let stdout = Handle::stdout().ok();
    stdout.is_some() && Handle::from_path(file).ok() == stdout
}

/// A set entry for each scenario, revision and role that has results and no cell.
fn unlisted_scenarios(
    workspace: &Workspace,
    observations: &[Observation],
    unlisted: Unlisted,
) -> Vec<SetEntry> {
    let (matrix, config) = (&workspace.matrix, &workspace.project.config);
    let gets_cell = |test: &TestId| match unlisted {
        Unlisted::None => false,
        Unlisted::AfterTheirSet => config
            .set
            .iter()
            .any(|set| set.runner_name() == Some(test.owner_name())),
        Unlisted::All => true,
    };
    let mut ran = BTreeSet::new();
    for observation in observations
        .iter()
        .filter(|observation| gets_cell(&observation.test))
    {
        let (Some(scenario), reach) =
            (observation.test.without_check(), &observation.context.reach)
        else {
            continue;
        };
        for rev in reach.revs.iter() {
            ran.extend(reach.roles.iter().map(|role| (scenario.clone(), rev, role)));
        }
    }
    if unlisted == Unlisted::AfterTheirSet {
        for cell in &matrix.cells {
            for test in matrix.covers(cell) {
                ran.remove(&(test, cell.rev, cell.role));
            }
        }
    }
    let unscored = (unlisted == Unlisted::AfterTheirSet).then(|| Unscored {
        reason: LATE.into(),
        note: None,
    });
    let entry = |(test, rev, role): (TestId, usize, usize)| SetEntry {
        id: test.spelling().to_owned(),
        rev,
        roles: AxisSet::only(role),
        test: Some(test),
        unscored: unscored.clone(),
        span: workspace.project.config_span.clone(),
    };
    ran.into_iter().map(entry).collect()
}
