//! Which cells the results of one file may count for.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::{Manifest, ResultFile, shown};
use crate::config::{Project, RunnerEntry};
use crate::diagnostic::{Code, Diagnostic};
use crate::model::{Axes, Axis, AxisSet, Cell, List, fill};

pub struct Reach {
    pub revs: AxisSet,
    pub roles: AxisSet,
    /// The only requirements, where runners are told apart by id.
    ids: Option<FxHashSet<String>>,
}

impl Reach {
    /// What `run` noted comes first, then the `[[runner]]` that writes there, then the file's path.
    pub(super) fn of(
        file: &ResultFile,
        manifest: Option<&Manifest>,
        destination: Option<&Destination>,
        axes: &Axes,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Self {
        let mut revs = manifest
            .and_then(|run| known(&run.revs, &axes.revs))
            .or(destination.and_then(|to| to.revs));
        let mut roles = manifest
            .and_then(|run| known(&run.roles, &axes.roles))
            .or(destination.and_then(|to| to.roles));
        if let (Some(scenario), None) = (&file.scenario, manifest) {
            revs = revs.or(scenario.revisions(&axes.revs));
            roles = roles.or(scenario.roles(&axes.roles));
            if revs.is_none() {
                diagnostics.push(unknown_revision(&file.path));
                revs = Some(AxisSet::default());
            }
        }
        Self {
            revs: revs.unwrap_or(axes.revs.all()),
            roles: roles.unwrap_or(axes.roles.all()),
            ids: manifest
                .and_then(|run| run.ids.as_ref())
                .map(|ids| ids.iter().cloned().collect()),
        }
    }

    /// `id` is that of the cell's requirement.
    pub fn includes(&self, cell: &Cell, id: &str) -> bool {
        self.revs.contains(cell.rev)
            && self.roles.contains(cell.role)
            && self.ids.as_ref().is_none_or(|ids| ids.contains(id))
    }
}

/// Those of `names` that the axis still has.
fn known(names: &Option<Vec<String>>, axis: &Axis) -> Option<AxisSet> {
    Some(
        names
            .as_ref()?
            .iter()
            .filter_map(|name| axis.position(name))
            .collect(),
    )
}

fn unknown_revision(checks_file: &Path) -> Diagnostic {
    let folder_of_runs = checks_file
        .parent()
        .and_then(Path::parent)
        .unwrap_or(checks_file);
    let message = format!(
        "nothing says which revision `{}` is of, so it counts for none",
        shown(folder_of_runs)
    );
    Diagnostic::warning(
        Code::BadResults,
        message,
        "keep each revision's results under a folder of its name",
    )
}

/// A path that a `[[runner]]` writes to, with the revisions and roles that results there count for.
pub(super) struct Destination<'a> {
    pub entry: &'a RunnerEntry,
    path: PathBuf,
    revs: Option<AxisSet>,
    roles: Option<AxisSet>,
}

pub(super) struct Destinations<'a>(Vec<Destination<'a>>);

impl<'a> Destinations<'a> {
    pub fn of(project: &'a Project) -> Self {
        let mut destinations = Vec::new();
        for entry in project.config.runner.iter() {
            let Some(pattern) = &entry.results else {
                continue;
            };
            for (revs, rev) in values_of("{rev}", pattern, &project.axes.revs, &entry.rev) {
                for (roles, role) in values_of("{role}", pattern, &project.axes.roles, &entry.role)
                {
                    if let Ok(path) = project
                        .tree
                        .resolve(&fill(pattern, &[("rev", rev), ("role", role)]))
                    {
                        destinations.push(Destination {
                            entry,
                            path,
                            revs,
                            roles,
                        });
                    }
                }
            }
        }
        Self(destinations)
    }

    /// The nearest one that holds `file`.
    pub fn holding(&self, file: &Path) -> Option<&Destination<'a>> {
        let holding = self
            .0
            .iter()
            .filter(|destination| file.starts_with(&destination.path));
        holding.max_by_key(|destination| destination.path.as_os_str().len())
    }
}

/// Each name that `placeholder` takes in `pattern`, with its set. If the pattern lacks it, there
/// is one path, for whatever the entry is `narrowed` to.
fn values_of<'a>(
    placeholder: &str,
    pattern: &str,
    axis: &'a Axis,
    narrowed: &List,
) -> Vec<(Option<AxisSet>, &'a str)> {
    if !pattern.contains(placeholder) {
        return vec![(axis.parse(&narrowed.joined()).ok(), "")];
    }
    axis.names()
        .iter()
        .enumerate()
        .map(|(position, name)| (Some(AxisSet::only(position)), name.as_str()))
        .collect()
}

/// The paths in the repository that the config says results are written to, and that exist.
pub fn configured_paths(project: &Project) -> Vec<PathBuf> {
    Destinations::of(project)
        .0
        .into_iter()
        .map(|destination| destination.path)
        .filter(|path| path.exists())
        .collect()
}
