//! Which files are searched for annotations.

use std::sync::Arc;

use crate::config::{CONFIG_FILE, DEFAULT_SOURCES, Project};
use crate::diagnostic::{Diagnostic, OrReport, Severity};
use crate::files::{Absence, Absent, Globs, paths};
use crate::frameworks;
use crate::model::List;

/// The extensions of backups, patches, logs and generated data. They may quote an annotation, but
/// hold no tests.
const NOT_SOURCE: [&str; 11] = [
    "orig", "rej", "bak", "swp", "patch", "diff", "snap", "log", "json", "jsonl", "map",
];

/// The files to search, sorted. A file that links give several paths is listed once.
pub fn source_files(project: &Project, diagnostics: &mut Vec<Diagnostic>) -> Vec<Arc<str>> {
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
    let other_projects = nested_projects(files.iter().chain(absent_paths));
    files.retain(|path| is_source(path, &other_projects));

    let mut to_report = Vec::new();
    for (absent, glob) in absent {
        if is_source(&absent.path, &other_projects)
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
    !is_copy(path) && !other_projects.iter().any(is_inside)
}

/// A folder with its own config is another project, whose annotations name its own ids.
fn nested_projects<'a>(paths: impl Iterator<Item = &'a Arc<str>>) -> Vec<String> {
    let folders = paths.filter_map(|path| path.strip_suffix(CONFIG_FILE)?.strip_suffix('/'));
    folders
        .filter(|folder| paths::file_name(folder) != "..")
        .map(str::to_owned)
        .collect()
}

fn is_copy(path: &str) -> bool {
    path.ends_with('~')
        || path
            .rsplit_once('.')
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
