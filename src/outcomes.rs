//! The pipeline from result files to observations, for the commands that read what has already run.

use std::collections::BTreeSet;
use std::path::PathBuf;

use crate::catalogue::sets::{LATE, SetEntry};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::load::{Workspace, load_with};
use crate::model::{AxisSet, TestId, Unscored, natural_order};
use crate::project::Project;
use crate::results::{self, ResultFile};
use crate::runner::{Index, Observation, configured_results, observe};

pub struct Outcomes {
    /// With a cell for each scenario that only the results know of.
    pub workspace: Workspace,
    /// `None` if there is nowhere to look for results.
    pub observations: Option<Vec<Observation>>,
    /// The files that held results.
    pub files: Vec<PathBuf>,
    /// What is wrong with the results. The matrix's own warnings are in `workspace`.
    pub diagnostics: Vec<Diagnostic>,
}

/// With no `places`, reads those that the config names.
pub fn read(mut project: Project, places: &[PathBuf]) -> Result<Outcomes> {
    let mut diagnostics = Vec::new();
    if places.is_empty()
        && project
            .config
            .runner
            .iter()
            .all(|runner| runner.results.is_none())
    {
        return Ok(Outcomes {
            workspace: load_with(project, Vec::new())?.sound()?,
            observations: None,
            files: Vec::new(),
            diagnostics,
        });
    }
    let places = if places.is_empty() {
        configured_results(&project)
    } else {
        places.to_vec()
    };
    let files = results::read(&places, &mut diagnostics);
    if files.is_empty() {
        let help = "run the tests first, and point `--results` at their files or a folder of them";
        diagnostics.push(Diagnostic::error(
            Code::BadResults,
            "no results were found",
            help,
        ));
    }
    let mut workspace = load_with(project.clone(), Vec::new())?;
    let is_alone = workspace
        .diagnostics
        .iter()
        .any(|it| it.code == Code::EmptyCatalogue)
        && files.iter().any(|file| file.scenario.is_some());
    if is_alone {
        project = with_axes_of(project, &files)?;
        workspace = load_with(project.clone(), Vec::new())?;
    } else {
        workspace = workspace.sound()?;
    }
    let paths = files.iter().map(|file| file.path.clone()).collect();
    let observations = observe(&workspace, &Index::new(&project), files, &mut diagnostics);
    let unlisted = unlisted(&workspace, &observations, is_alone);
    if !unlisted.is_empty() {
        workspace = load_with(project, unlisted)?.with_digest_of(&workspace);
    }
    Ok(Outcomes {
        workspace: workspace.sound()?,
        observations: Some(observations),
        files: paths,
        diagnostics,
    })
}

/// With no catalogue, the revisions and roles that the config leaves out are those of the results.
fn with_axes_of(project: Project, files: &[ResultFile]) -> Result<Project> {
    let mut config = project.config;
    let scenarios = || files.iter().filter_map(|file| file.scenario.as_ref());
    if config.revisions.is_empty() && scenarios().all(|scenario| scenario.rev.is_some()) {
        let mut revisions: Vec<&String> = scenarios()
            .flat_map(|scenario| &scenario.rev)
            .collect::<BTreeSet<_>>()
            .into_iter()
            .collect();
        revisions.sort_by(|a, b| natural_order(a, b));
        config.revisions = revisions.into_iter().collect();
    }
    if config.roles.is_empty() && config.role_groups.is_empty() {
        config.roles = scenarios()
            .map(|scenario| &scenario.role)
            .collect::<BTreeSet<_>>()
            .into_iter()
            .rev()
            .collect();
    }
    Project::with_config(project.tree, config, &project.config_span.path)
}

/// The scenarios that a runner's set lacks came after it, and are unscored. With no catalogue, all are scored.
fn unlisted(workspace: &Workspace, observations: &[Observation], is_alone: bool) -> Vec<SetEntry> {
    let (matrix, config) = (&workspace.matrix, &workspace.project.config);
    let has_set = |runner: &str| {
        is_alone
            || config
                .set
                .iter()
                .any(|set| set.runner.as_deref() == Some(runner))
    };
    let mut ran = BTreeSet::new();
    for it in observations.iter().filter(|it| has_set(it.test.source())) {
        let test = it.test.without_check(true);
        ran.extend(
            it.scope
                .revs
                .iter()
                .flat_map(|rev| it.scope.roles.iter().map(move |role| (rev, role)))
                .map(|(rev, role)| (test.clone(), rev, role)),
        );
    }
    for cell in matrix
        .cells
        .iter()
        .filter(|_| !is_alone && !config.set.is_empty())
    {
        for test in matrix.covers(cell) {
            ran.remove(&(test, cell.rev, cell.role));
        }
    }
    let unscored = (!is_alone).then(|| Unscored {
        reason: LATE.into(),
        note: None,
    });
    let listed = |(test, rev, role): (TestId, usize, usize)| SetEntry {
        id: test.name().to_owned(),
        rev,
        roles: AxisSet::only(role),
        runner: Some(test.source().to_owned()),
        unscored: unscored.clone(),
        span: workspace.project.config_span.clone(),
    };
    ran.into_iter().map(listed).collect()
}
