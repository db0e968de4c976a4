//! A module's pom.xml, together with those of its parents that are in the repository.

use std::sync::Arc;

use super::POM;
use super::xml::Element;
use crate::files::paths;
use crate::frameworks::TestFiles;

/// How many parents, or properties in one value, are followed. It also ends a cycle.
const MAX_STEPS: usize = 16;

pub struct Poms {
    /// The module's own comes first.
    projects: Vec<Arc<Element>>,
    /// A parent is not in the repository, and may declare any plugin.
    pub has_outside_parent: bool,
}

/// The `<project>` of the file at `path`. It is empty if that cannot be read.
pub fn project(path: &str, files: &TestFiles) -> Arc<Element> {
    files.cached(path, || {
        let source = files.source(path);
        let project = source.and_then(|source| Element::parse(&source.text));
        project.unwrap_or_default()
    })
}

impl Poms {
    pub fn of(folder: &str, files: &TestFiles) -> Self {
        let mut path = paths::join(folder, POM);
        let mut poms = Self {
            projects: Vec::new(),
            has_outside_parent: false,
        };
        for _ in 0..MAX_STEPS {
            let own = project(&path, files);
            poms.projects.push(own.clone());
            let Some(parent) = own.first("parent") else {
                break;
            };
            let relative = parent.text_at("relativePath").unwrap_or("..");
            path = paths::join(paths::folder(&path), relative);
            if paths::extension(&path) != "xml" {
                path = paths::join(&path, POM);
            }
            let found = project(&path, files);
            if relative.is_empty() || found.text_at("artifactId") != parent.text_at("artifactId") {
                poms.has_outside_parent = true;
                break;
            }
        }
        poms
    }

    /// The elements at `path` of each project, with the one that wins first.
    pub fn all(&self, path: &str) -> Vec<&Element> {
        let projects = self.projects.iter();
        projects.flat_map(|project| project.all(path)).collect()
    }

    /// `text` with its `${properties}` filled in. `None` if one is not known, or a profile sets it.
    pub fn resolve(&self, text: &str) -> Option<String> {
        let mut text = text.to_owned();
        for _ in 0..MAX_STEPS {
            let Some((before, rest)) = text.split_once("${") else {
                return Some(text);
            };
            let (name, after) = rest.split_once('}')?;
            text = [before, self.property(name)?, after].concat();
        }
        None
    }

    fn property(&self, name: &str) -> Option<&str> {
        if matches!(name, "basedir" | "project.basedir") {
            return Some(".");
        }
        let path = format!("properties/{name}");
        let is_fixed = self.all(&format!("profiles/profile/{path}")).is_empty();
        let value = self.all(&path).first().copied().filter(|_| is_fixed)?;
        Some(value.text())
    }
}

/// The declarations of the plugin called `artifact` in each of `builds`, with the one that wins first.
pub fn plugins<'a>(builds: &[&'a Element], artifact: &str) -> Vec<&'a Element> {
    ["plugins/plugin", "pluginManagement/plugins/plugin"]
        .iter()
        .flat_map(|path| builds.iter().flat_map(move |build| build.all(path)))
        .filter(|plugin| plugin.text_at("artifactId") == Some(artifact))
        .collect()
}
