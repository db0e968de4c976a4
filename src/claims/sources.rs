//! Which files are searched for annotations.

use std::sync::Arc;

use crate::config::{CONFIG_FILE, DEFAULT_SOURCES, Project};
use crate::diagnostic::{Diagnostic, OrReport, Severity};
use crate::files::{Absence, Absent, Globs, paths};
use crate::frameworks;
use crate::model::List;

/// The extensions of copies and records of code. A marker in one says nothing about today's tests.
const NOT_SOURCE: [&str; 11] = [
    "orig", "rej", "bak", "swp", "patch", "diff", "snap", "log", "json", "jsonl", "map",
];

/// The files to search, sorted, and each under one name.
pub fn source_files(project: &Project, diagnostics: &mut Vec<Diagnostic>) -> Vec<Arc<str>> {
    let globs = project
        .config
        .sources
        .clone()
        .unwrap_or_else(|| List::from_iter([DEFAULT_SOURCES]));
    let (mut files, mut absent) = (Vec::new(), Vec::new());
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

    let other_projects = nested_projects(
        files
            .iter()
            .chain(absent.iter().map(|(absent, _)| &absent.path)),
    );
    let is_source = |path: &str| {
        !is_copy(path)
            && !other_projects
                .iter()
                .any(|folder| paths::is_within(path, folder))
    };
    files.retain(|path| is_source(path));
    absent.retain(|(absent, _)| is_source(&absent.path));
    let rated = absent.into_iter().filter_map(|(absent, glob)| {
        severity_of(project, &absent, glob).map(|severity| (absent, severity))
    });
    diagnostics.extend(project.tree.report_absent(rated.collect()));
    project.tree.without_aliases(files)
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
    let is_code = frameworks::of(&absent.path).names_tests();
    let is_asked_for = glob != DEFAULT_SOURCES;
    match absent.reason {
        _ if project.matrix_links_to(&absent.path) => Some(Severity::Error),
        _ if paths::is_within(&Globs::literal_prefix(glob), &absent.path) => Some(Severity::Error),
        Absence::BrokenLink | Absence::LinkOutside => {
            (is_code || is_asked_for).then_some(Severity::Warning)
        }
        Absence::LinkAsFile if !is_asked_for => is_code.then_some(Severity::Warning),
        _ if is_code || is_asked_for => Some(Severity::Error),
        _ => Some(Severity::Warning),
    }
}
