//! The module that a file is compiled into, as far as `Package.swift` spells that out.

use std::ops::Range;
use std::sync::Arc;

use super::lexer;
use crate::files::paths;
use crate::frameworks::TestFiles;
use crate::frameworks::tokens::Tokens;

pub const MANIFEST: &str = "Package.swift";
/// Where SwiftPM looks for a test target that has no `path`.
const TARGET_FOLDERS: [&str; 5] = ["Tests", "Sources", "Source", "src", "srcs"];
/// The files of Xcode and Bazel, and of the tools that generate an Xcode project.
const OTHER_BUILDS: [&str; 6] = [
    "project.pbxproj",
    "Project.swift",
    "project.yml",
    "BUILD",
    "BUILD.bazel",
    "MODULE.bazel",
];

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Module {
    /// The folder of its package, if a test target of that has the file.
    pub package: Option<String>,
    /// Without such a target, this is guessed from a folder whose name ends with `Tests`.
    pub name: String,
}

struct Package {
    targets: Vec<TestTarget>,
    /// The manifest computes some of what it says of a test target.
    is_computed: bool,
}

struct TestTarget {
    name: String,
    /// The files and folders that it takes, and those that it then leaves out.
    sources: Vec<String>,
    excluded: Vec<String>,
}

/// The folder of the nearest package around `path`.
pub fn folder_of(path: &str, files: &TestFiles) -> Option<String> {
    files.folders_with(path, &[MANIFEST]).next()
}

impl Module {
    pub fn of(path: &str, files: &TestFiles) -> Self {
        let of_target = folder_of(path, files).and_then(|folder| {
            let name = identifier(&Package::at(&folder, files).target_of(path)?.name);
            Some(Self {
                package: Some(folder),
                name,
            })
        });
        of_target.unwrap_or_else(|| {
            let mut folders = paths::ancestors(path).map(paths::file_name);
            let name = folders
                .find(|name| name.ends_with("Tests"))
                .unwrap_or_default();
            Self {
                package: None,
                name: identifier(name),
            }
        })
    }
}

/// Whether the file is in a package and in none of its test targets, with no other build to take it.
pub fn is_left_out(path: &str, files: &TestFiles) -> bool {
    let is_in_no_target = folder_of(path, files).is_some_and(|folder| {
        let package = Package::at(&folder, files);
        !package.is_computed && package.target_of(path).is_none()
    });
    is_in_no_target
        && !files.is_named_by_runner(path)
        && OTHER_BUILDS.iter().all(|name| files.named(name).is_empty())
}

/// The name of a target as that of a module.
fn identifier(name: &str) -> String {
    name.replace(|c: char| !c.is_alphanumeric(), "_")
}

impl Package {
    fn at(folder: &str, files: &TestFiles) -> Arc<Self> {
        files.cached(folder, || {
            let source = files.source(&paths::join(folder, MANIFEST));
            let (tokens, _) = lexer::lex(source.as_ref().map_or("", |source| &source.text));
            let calls =
                (0..tokens.len()).filter(|&index| tokens.reads(index, &[".", "testTarget", "("]));
            let targets: Vec<_> = calls
                .map(|dot| TestTarget::read(&tokens, dot + 2, folder))
                .collect();
            Self {
                is_computed: tokens.unbalanced.is_some() || targets.iter().any(Option::is_none),
                targets: targets.into_iter().flatten().collect(),
            }
        })
    }

    fn target_of(&self, path: &str) -> Option<&TestTarget> {
        let is_in = |places: &[String]| places.iter().any(|it| paths::is_within(path, it));
        let mut targets = self.targets.iter();
        targets.find(|target| is_in(&target.sources) && !is_in(&target.excluded))
    }
}

impl TestTarget {
    /// `None` if its name or its folder is not a plain string.
    fn read(tokens: &Tokens, call: usize, package: &str) -> Option<Self> {
        let arguments = tokens.split_at_commas(call);
        let value = |label: &str| {
            let labelled = arguments
                .iter()
                .find(|it| tokens.reads(it.start, &[label, ":"]))?;
            Some(labelled.start + 2..labelled.end)
        };
        let name = plain_string(tokens, value("name")?)?;
        let folders = match value("path") {
            Some(path) => vec![plain_string(tokens, path)?],
            None => TARGET_FOLDERS
                .map(|parent| paths::join(parent, &name))
                .into(),
        };
        let folders: Vec<String> = folders.iter().map(|it| paths::join(package, it)).collect();
        let listed = |label: &str| {
            let list = value(label)
                .filter(|it| tokens.at(it.start) == "[" && tokens.after(it.start) == it.end)?;
            let items = tokens.split_at_commas(list.start).into_iter();
            let names: Option<Vec<_>> = items.map(|item| plain_string(tokens, item)).collect();
            let in_folders = |name: String| folders.iter().map(move |it| paths::join(it, &name));
            Some(names?.into_iter().flat_map(in_folders).collect::<Vec<_>>())
        };
        Some(Self {
            excluded: listed("exclude").unwrap_or_default(),
            sources: listed("sources").unwrap_or_else(|| folders.clone()),
            name,
        })
    }
}

fn plain_string(tokens: &Tokens, range: Range<usize>) -> Option<String> {
    let is_plain = range.len() == 1 && !tokens.at(range.start).contains("\\(");
    tokens.string(range.start).filter(|_| is_plain)
}
