//! The `.csproj` that a file belongs to: the name of its assembly, and which files it compiles.

use std::sync::Arc;

use crate::files::xml_tree::{self, Element};
use crate::files::{Globs, Source, paths};
use crate::frameworks::TestFiles;

/// MSBuild reads the nearest of the first before a project, and the nearest of the second after it.
const SHARED_FILES: [&str; 2] = ["Directory.Build.props", "Directory.Build.targets"];

/// These open a property, a list of items and an item's metadata.
const COMPUTED: [char; 3] = ['$', '@', '%'];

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
            .filter_map(|path| Self::read(files.source(path)?, files))
            .map(Arc::new)
            .collect()
    }

    fn read(source: Arc<Source>, files: &TestFiles) -> Option<Self> {
        let document = xml_tree::parse(&source).ok()?;
        let root = document.child("Project")?;
        let folder = paths::folder(&source.path);
        let own_name = paths::file_name(&source.path).trim_end_matches(".csproj");
        let assembly = root.find_all("AssemblyName").pop().map(Element::text);
        let assembly = assembly.filter(|name| !name.contains('$'));

        let shared = SHARED_FILES.map(|name| SharedFile::nearest(name, &source.path, files));
        let [before, after] = shared_roots(&shared, root);
        let roots: Vec<&Element> = [before, Some(root), after].into_iter().flatten().collect();

        let names_sdk =
            |element: &Element| element.attribute("Sdk").is_some() || element.name == "Sdk";
        let is_off =
            |name| property(name, &roots).is_some_and(|it| it.eq_ignore_ascii_case("false"));
        let of_shared = |root: Option<&Element>| {
            root.map_or(Vec::new(), |it| changes_in(it, folder, literal_include))
        };
        let mut changes = default_excludes(&roots, folder);
        // The default items are added after the first shared file, so it can remove none of them.
        changes.extend(
            of_shared(before)
                .into_iter()
                .filter(|it| matches!(it, Change::Include(_))),
        );
        changes.extend(changes_in(root, folder, possible_include));
        changes.extend(of_shared(after));
        Some(Self {
            folder: folder.to_owned(),
            assembly: assembly.unwrap_or(own_name).to_owned(),
            has_default_items: (names_sdk(root) || root.children().any(names_sdk))
                && !is_off("EnableDefaultCompileItems")
                && !is_off("EnableDefaultItems"),
            changes,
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

/// One of `SHARED_FILES`, if it can be parsed.
struct SharedFile(Option<Element>);

impl SharedFile {
    fn nearest(name: &str, project: &str, files: &TestFiles) -> Option<Arc<Self>> {
        let folder = files.folders_with(project, &[name]).next()?;
        let source = files.source(&paths::join(&folder, name))?;
        Some(files.cached(&source.path, || Self(xml_tree::parse(&source).ok())))
    }

    fn root(&self) -> Option<&Element> {
        self.0.as_ref()?.child("Project")
    }
}

/// The `<Project>` of each shared file. There are none if any file has an `<Import>`, since a file
/// that is not read could undo what the shared ones say.
fn shared_roots<'a>(
    shared: &'a [Option<Arc<SharedFile>>; 2],
    own: &'a Element,
) -> [Option<&'a Element>; 2] {
    let roots = shared.each_ref().map(|file| file.as_ref()?.root());
    let mut all = roots.into_iter().flatten().chain([own]);
    let has_import = all.any(|root| !root.find_all("Import").is_empty());
    if has_import { [None, None] } else { roots }
}

/// Each element called `name` in a `group` of `project`, with whether it holds in every build.
fn entries<'a>(project: &'a Element, group: &str, name: &str) -> Vec<(&'a Element, bool)> {
    let is_plain = |element: &Element| element.attribute("Condition").is_none();
    let mut entries = Vec::new();
    for child in project.children() {
        // A group in a `<Choose>` or a `<Target>` is conditional too.
        let is_certain = child.name == group && is_plain(child);
        let found = child.find_all(name).into_iter();
        entries.extend(found.map(|entry| (entry, is_certain && is_plain(entry))));
    }
    entries
}

/// The value that a property ends up with, if that is the same in every build.
fn property<'a>(name: &str, roots: &[&'a Element]) -> Option<&'a str> {
    let last_in = |root: &&'a Element| entries(root, "PropertyGroup", name).pop();
    let (last, is_certain) = roots.iter().rev().find_map(last_in)?;
    is_certain.then(|| last.text())
}

/// Each setting of the property adds to the last one if it names that, and otherwise replaces it.
fn default_excludes(roots: &[&Element], folder: &str) -> Vec<Change> {
    let settings = roots
        .iter()
        .flat_map(|root| entries(root, "PropertyGroup", "DefaultItemExcludes"));
    let mut excludes = Vec::new();
    for (setting, is_certain) in settings {
        if !setting.text().contains("$(DefaultItemExcludes)") {
            excludes.clear();
        }
        let globs = literal_globs(setting.text(), folder).filter(|_| is_certain);
        excludes.extend(globs.map(Change::Remove));
    }
    excludes
}

/// `include` reads the list of an `Include`.
fn changes_in(
    project: &Element,
    folder: &str,
    include: fn(&str, &str) -> Option<Change>,
) -> Vec<Change> {
    let change = |(item, is_certain): (&Element, bool)| match item.attribute("Include") {
        Some(list) => include(list, folder),
        None if is_certain => literal_globs(item.attribute("Remove")?, folder).map(Change::Remove),
        None => None,
    };
    let items = entries(project, "ItemGroup", "Compile").into_iter();
    items.filter_map(change).collect()
}

fn possible_include(list: &str, folder: &str) -> Option<Change> {
    Some(Change::Include(widest_globs(list, folder)))
}

/// What a shared file computes is for every project, and so is no sign that one's own files are meant.
fn literal_include(list: &str, folder: &str) -> Option<Change> {
    Some(Change::Include(Some(literal_globs(list, folder)?)))
}

/// The files that `list` is sure to name.
fn literal_globs(list: &str, folder: &str) -> Option<Globs> {
    let literals = patterns(list).filter(|pattern| !pattern.contains(COMPUTED));
    globs(
        literals
            .map(|pattern| paths::join(folder, pattern))
            .collect(),
    )
}

/// The files that `list` may name, or `None` if it may name any. `$(Root)Shared.cs` still shows how
/// its file's path ends.
fn widest_globs(list: &str, folder: &str) -> Option<Globs> {
    let widest = |pattern: &str| {
        if !pattern.contains(COMPUTED) {
            return Some(paths::join(folder, pattern));
        }
        let after_computed = paths::normalize(pattern.rsplit_once(')')?.1);
        let ending = after_computed
            .trim_start_matches("../")
            .trim_start_matches(['/', '*']);
        ending.ends_with(".cs").then(|| format!("**/*{ending}"))
    };
    globs(patterns(list).map(widest).collect::<Option<_>>()?)
}

fn patterns(list: &str) -> impl Iterator<Item = &str> {
    list.split(';').map(str::trim).filter(|it| !it.is_empty())
}

/// In lower case, since a project that is built on Windows need not spell a path as the disk does.
fn globs(patterns: Vec<String>) -> Option<Globs> {
    let patterns: Vec<String> = patterns.iter().map(|it| it.to_lowercase()).collect();
    Globs::new(patterns.iter().map(String::as_str)).ok()
}
