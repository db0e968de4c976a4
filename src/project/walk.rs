//! Listing the files of a folder.

use std::path::Path;
use std::sync::{Arc, mpsc};

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use ignore::{DirEntry, WalkBuilder, WalkState};
use rustc_hash::FxHashMap;

use super::paths;
use crate::diagnostic::{Code, Diagnostic};

#[derive(Clone, Default)]
pub struct Listing {
    /// Sorted. Special files and links to folders are left out.
    pub files: Vec<Arc<str>>,
    /// Those of `files` that are symbolic links.
    pub links: Vec<Arc<str>>,
    pub problems: Vec<Diagnostic>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Ignored {
    Skip,
    Include,
}

enum Found {
    File(Arc<str>),
    Link(Arc<str>),
    Problem(String),
}

pub fn list(folder: &Path, ignored: Ignored) -> Listing {
    let in_git = paths::repository_top(folder).is_some();
    let honour = ignored == Ignored::Skip;
    let mut walker = WalkBuilder::new(folder);
    // Only committed ignore files count: a user's own would make the matrix differ between machines.
    walker.standard_filters(false).git_ignore(honour).parents(honour && in_git).require_git(in_git);
    walker.filter_entry(|entry| !is_tool_folder(entry));

    let (sender, receiver) = mpsc::channel();
    walker.build_parallel().run(|| {
        Box::new(|entry| {
            let found =
                entry.map_or_else(|error| Some(Found::Problem(error.to_string())), |entry| classify(folder, &entry));
            found.map(|found| sender.send(found));
            WalkState::Continue
        })
    });
    drop(sender);

    let mut listing = Listing::default();
    for found in receiver {
        match found {
            Found::File(path) => listing.files.push(path),
            Found::Link(path) => listing.links.push(path),
            Found::Problem(problem) => {
                let mend = "nothing in it was read; mend it, or name it in .gitignore";
                listing.problems.push(Diagnostic::warning(Code::Unreadable, problem, mend));
            }
        }
    }
    listing.files.extend(listing.links.iter().cloned());
    listing.files.sort_unstable();
    listing.links.sort_unstable();
    listing
}

fn classify(folder: &Path, entry: &DirEntry) -> Option<Found> {
    let is_link = entry.path_is_symlink() && entry.path().is_file();
    if !is_link && !entry.file_type()?.is_file() {
        return None;
    }
    let bytes = entry.path().as_os_str().as_encoded_bytes().get(folder.as_os_str().len()..)?;
    let Ok(path) = std::str::from_utf8(bytes).map(|path| path.trim_start_matches(std::path::MAIN_SEPARATOR)) else {
        return Some(Found::Problem(format!("the name of `{}` is not UTF-8", entry.path().display())));
    };
    let path: Arc<str> = if cfg!(windows) { path.replace('\\', "/").into() } else { path.into() };
    Some(if is_link { Found::Link(path) } else { Found::File(path) })
}

/// These hold copies of source that is not the project's, even where no .gitignore says so.
fn is_tool_folder(entry: &DirEntry) -> bool {
    let name = entry.file_name();
    name == ".git" || name == "node_modules" || name == "target" && entry.path().join("CACHEDIR.TAG").exists()
}

/// Every file in `folder`, ignored or not, by its path from there.
pub fn files_below(folder: &Path) -> Vec<Arc<str>> {
    list(folder, Ignored::Include).files
}

/// Those of `files` that a walk would list, where `read` gives the text of each .gitignore.
pub fn not_ignored<'a>(files: impl Iterator<Item = &'a String>, read: impl Fn(&str) -> Option<String>) -> Vec<&'a str> {
    let mut rules = FxHashMap::<&str, Gitignore>::default();
    let rules_of = |folder: &str| {
        let mut builder = GitignoreBuilder::new("");
        read(&paths::join(folder, ".gitignore"))
            .unwrap_or_default()
            .lines()
            .for_each(|line| drop(builder.add_line(None, line)));
        builder.build().unwrap_or_else(|_| Gitignore::empty())
    };
    let is_listed = |path: &&'a str| {
        let verdict = paths::ancestors(path).find_map(|folder| {
            let found = rules
                .entry(folder)
                .or_insert_with(|| rules_of(folder))
                .matched_path_or_any_parents(paths::relative(folder, path), false);
            (!found.is_none()).then(|| found.is_whitelist())
        });
        verdict.unwrap_or(true) && !path.split('/').any(|part| part == "node_modules")
    };
    files.map(String::as_str).filter(is_listed).collect()
}
