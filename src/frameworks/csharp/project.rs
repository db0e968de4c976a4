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
        let [mut before, mut after] = shared.each_ref().map(|file| file.as_ref()?.root());
        // A file that is not read could undo what the shared ones say.
        let has_import = |root: &Element| !root.find_all("Import").is_empty();
        if [before, Some(root), after]
            .into_iter()
            .flatten()
            .any(has_import)
        {
            (before, after) = (None, None);
        }
        let roots: Vec<&Element> = [before, Some(root), after].into_iter().flatten().collect();

        let names_sdk =
            |element: &Element| element.attribute("Sdk").is_some() || element.name == "Sdk";
        let is_off =
            |name| property(name, &roots).is_some_and(|it| it.eq_ignore_ascii_case("false"));
        // MSBuild adds the default items after the first shared file, which so cannot remove any.
        let mut changes = Vec::from_iter(default_excludes(&roots, folder).map(Change::Remove));
        let early = before.into_iter().flat_map(|it| changes_in(it, folder));
        changes.extend(early.filter(|change| matches!(change, Change::Include(_))));
        changes.extend(
            [root]
                .into_iter()
                .chain(after)
                .flat_map(|it| changes_in(it, folder)),
        );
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

fn default_excludes(roots: &[&Element], folder: &str) -> Option<Globs> {
    literal_globs(property("DefaultItemExcludes", roots)?, folder)
}

fn changes_in(project: &Element, folder: &str) -> Vec<Change> {
    let change = |(item, is_certain): (&Element, bool)| match item.attribute("Include") {
        Some(list) => Some(Change::Include(widest_globs(list, folder))),
        None if is_certain => literal_globs(item.attribute("Remove")?, folder).map(Change::Remove),
        None => None,
    };
    let items = entries(project, "ItemGroup", "Compile").into_iter();
    items.filter_map(change).collect()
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
