//! Which files are searched for annotations.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::submodules::Submodules;
use crate::config::{CONFIG_FILE, DEFAULT_SOURCES, Project};
use crate::diagnostic::{Diagnostic, OrReport, Severity};
use crate::files::{Absence, Absent, Globs, paths};
use crate::frameworks;
use crate::model::List;

/// The extensions of patches, logs and generated data. They may quote an annotation, but hold no tests.
const NOT_SOURCE: [&str; 10] = [
    "rej", "swp", "patch", "diff", "snap", "log", "json", "jsonl", "map", "lock",
];
const BACKUP_ENDINGS: [&str; 3] = ["~", ".orig", ".bak"];

/// The files that `sources` names. Each list is sorted, and has a file that links give several paths once.
#[derive(Default)]
pub struct Sources {
    /// Those whose annotations are read.
    pub own: Vec<Arc<str>>,
    pub backups: Vec<Arc<str>>,
    /// Those of other projects' submodules, by the submodule's folder.
    pub foreign: BTreeMap<String, Vec<Arc<str>>>,
}

pub fn source_files(project: &Project, diagnostics: &mut Vec<Diagnostic>) -> Sources {
    let submodules = Submodules::of(project);
    let mut sources = Sources::default();
    for path in named_files(project, &submodules, diagnostics) {
        let list = match submodules.holding(&path) {
            Some(submodule) if submodule.is_foreign => {
                sources.foreign.entry(submodule.folder.clone()).or_default()
            }
            _ if original_of(&path).is_some() => &mut sources.backups,
            _ => &mut sources.own,
        };
        list.push(path);
    }
    sources
}

/// The file that `path` is a backup of, if it is named as one.
pub fn original_of(path: &str) -> Option<&str> {
    BACKUP_ENDINGS
        .iter()
        .find_map(|ending| path.strip_suffix(ending))
}

fn named_files(
    project: &Project,
    submodules: &Submodules,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<Arc<str>> {
    let globs = project
        .config
        .sources
        .clone()
        .unwrap_or_else(|| List::from_iter([DEFAULT_SOURCES]));
    let mut files = Vec::new();
    let mut absent = Vec::new();
    for glob in globs.iter() {
        let Some(matches) = project.find(glob, DEFAULT_SOURCES).or_report(diagnostics) else {
            continue;
        };
        let mut matches = project.without_excluded(matches, glob);
        files.append(&mut matches.files);
        absent.extend(matches.absent.into_iter().map(|absent| (absent, glob)));
    }
    files.sort();
    files.dedup();

    let absent_paths = absent.iter().map(|(absent, _)| &absent.path);
    let mut other_projects = nested_projects(files.iter().chain(absent_paths));
    // A submodule has a rule of its own.
    other_projects.retain(|folder| {
        submodules
            .holding(folder)
            .is_none_or(|it| it.folder != *folder)
    });
    files.retain(|path| is_source(path, &other_projects));

    let mut to_report = Vec::new();
    for (absent, glob) in absent {
        if is_source(&absent.path, &other_projects)
            && original_of(&absent.path).is_none()
            && let Some(severity) = severity_of(project, &absent, glob)
        {
            to_report.push((absent, severity));
        }
    }
    diagnostics.extend(project.tree.report_absent(to_report));
    project.tree.without_aliases(files)
}

fn is_source(path: &str, other_projects: &[String]) -> bool {
    let is_inside = |folder: &String| paths::is_within(path, folder);
    !is_data(path) && !other_projects.iter().any(is_inside)
}

/// A folder with its own config is another project, whose annotations name its own ids.
fn nested_projects<'a>(paths: impl Iterator<Item = &'a Arc<str>>) -> Vec<String> {
    let folders = paths.filter_map(|path| path.strip_suffix(CONFIG_FILE)?.strip_suffix('/'));
    folders
        .filter(|folder| paths::file_name(folder) != "..")
        .map(str::to_owned)
        .collect()
}

fn is_data(path: &str) -> bool {
    path.rsplit_once('.')
        .is_some_and(|(_, extension)| NOT_SOURCE.contains(&extension))
}

/// How much it matters that a source which `glob` names is not there.
///
/// The default glob names everything, down to pictures and vendored libraries that CI never checks
/// out. So it is an error only where something says that the path holds annotations.
fn severity_of(project: &Project, absent: &Absent, glob: &str) -> Option<Severity> {
    let holds_whole_glob = paths::is_within(&Globs::literal_prefix(glob), &absent.path);
    if holds_whole_glob || project.matrix_links_to(&absent.path) {
        return Some(Severity::Error);
    }
    let is_asked_for = glob != DEFAULT_SOURCES;
    let may_hold_annotations = is_asked_for || frameworks::of(&absent.path).names_tests();
    let is_bad_link = match absent.reason {
        Absence::BrokenLink | Absence::LinkOutside => true,
        Absence::LinkAsFile => !is_asked_for,
        _ => false,
    };
    match (is_bad_link, may_hold_annotations) {
        (true, false) => None,
        (true, true) | (false, false) => Some(Severity::Warning),
        (false, true) => Some(Severity::Error),
    }
}
