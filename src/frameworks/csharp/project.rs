//! The `.csproj` that a file belongs to: the name of its assembly, and which files it compiles.

use std::sync::Arc;

use crate::files::xml_tree::{self, Element};
use crate::files::{Globs, Source, paths};
use crate::frameworks::TestFiles;

pub struct Project {
    pub folder: String,
    pub assembly: String,
    source: Arc<Source>,
    /// Whether it compiles the files in its folder that it does not name.
    has_default_items: bool,
    /// Its `<Compile>` items, in order.
    changes: Vec<Change>,
}

enum Change {
    /// `None` if the files depend on a property.
    Include(Option<Globs>),
    Remove(Globs),
}

impl Project {
    /// Every project that can be read, by the order of their paths.
    pub fn all(files: &TestFiles) -> Vec<Arc<Self>> {
        let paths = files.tree.files().iter();
        paths
            .filter(|path| path.ends_with(".csproj"))
            .filter_map(|path| Self::read(files.source(path)?))
            .map(Arc::new)
            .collect()
    }

    fn read(source: Arc<Source>) -> Option<Self> {
        let document = xml_tree::parse(&source).ok()?;
        let root = document.child("Project")?;
        let property = |name| root.find_all(name).last().map(|element| element.text());
        let folder = paths::folder(&source.path);
        let own_name = paths::file_name(&source.path).trim_end_matches(".csproj");
        let assembly = property("AssemblyName").filter(|name| !name.contains('$'));
        let names_sdk =
            |element: &Element| element.attribute("Sdk").is_some() || element.name == "Sdk";
        let is_off = |name| property(name).is_some_and(|it| it.eq_ignore_ascii_case("false"));
        Some(Self {
            folder: folder.to_owned(),
            assembly: assembly.unwrap_or(own_name).to_owned(),
            has_default_items: (names_sdk(root) || root.children().any(names_sdk))
                && !is_off("EnableDefaultCompileItems")
                && !is_off("EnableDefaultItems"),
            changes: changes(root, folder),
            source,
        })
    }

    /// Whether some configuration of it may compile the file at `path`.
    pub fn compiles(&self, path: &str) -> bool {
        let lowercase = path.to_lowercase();
        let decision = self.changes.iter().rev().find_map(|change| match change {
            Change::Include(None) => Some(true),
            Change::Include(Some(globs)) => globs.is_match(&lowercase).then_some(true),
            Change::Remove(globs) => globs.is_match(&lowercase).then_some(false),
        });
        decision.unwrap_or_else(|| self.has_default_items && paths::is_within(path, &self.folder))
    }

    /// Whether it imports `namespace` for all its files.
    pub fn imports(&self, namespace: &str) -> bool {
        self.source
            .text
            .contains(&format!("<Using Include=\"{namespace}\""))
    }

    pub fn references_nunit(&self) -> bool {
        self.source.text.contains("Include=\"NUnit\"")
    }
}

fn changes(project: &Element, folder: &str) -> Vec<Change> {
    let is_certain = |element: &Element| element.attribute("Condition").is_none();
    let mut changes = Vec::new();
    for group in project.find_all("ItemGroup") {
        // A group in a `<Choose>` or a `<Target>` is conditional too.
        let is_top = project.children().any(|own| own.range == group.range);
        for item in group.find_all("Compile") {
            if let Some(list) = item.attribute("Include") {
                changes.push(Change::Include(globs(list, folder)));
            } else if is_top && is_certain(group) && is_certain(item) {
                let removed = item.attribute("Remove").and_then(|it| globs(it, folder));
                changes.extend(removed.map(Change::Remove));
            }
        }
    }
    changes
}

/// In lower case, since a project that is built on Windows need not spell a path as the disk does.
fn globs(list: &str, folder: &str) -> Option<Globs> {
    if list.contains(['$', '@', '%']) {
        return None;
    }
    let patterns = list.split(';').map(str::trim).filter(|it| !it.is_empty());
    let patterns: Vec<String> = patterns
        .map(|pattern| paths::join(folder, pattern).to_lowercase())
        .collect();
    Globs::new(patterns.iter().map(String::as_str)).ok()
}
