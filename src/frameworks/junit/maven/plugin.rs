//! Which classes Surefire and Failsafe run.

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};

use super::pom::{Poms, plugins};
use super::xml::Element;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Plugin {
    Surefire,
    Failsafe,
}

/// The classes that one execution of a plugin runs.
pub struct Execution {
    pub plugin: Plugin,
    includes: GlobSet,
    excludes: GlobSet,
}

/// Settings that choose classes in ways that are not read, so that any class may run.
const OTHER_SELECTIONS: [&str; 3] = ["includesFile", "suiteXmlFiles", "test"];

impl Plugin {
    fn artifact(self) -> &'static str {
        match self {
            Self::Surefire => "maven-surefire-plugin",
            Self::Failsafe => "maven-failsafe-plugin",
        }
    }

    fn default_includes(self) -> &'static str {
        match self {
            Self::Surefire => "Test*,*Test,*Tests,*TestCase",
            Self::Failsafe => "IT*,*IT,*ITCase",
        }
    }

    /// Each way in which the plugin may be run: as it is configured, and as each `<execution>` and
    /// each profile changes that.
    pub fn executions(self, poms: &Poms) -> Vec<Execution> {
        let declared = plugins(&poms.all("build"), self.artifact());
        let in_profiles = plugins(&poms.all("profiles/profile/build"), self.artifact());
        let is_declared = !declared.is_empty() || !in_profiles.is_empty();
        if self == Self::Failsafe && !is_declared && !poms.has_outside_parent {
            return Vec::new();
        }
        let (default, others): (Vec<&Element>, Vec<&Element>) = declared
            .iter()
            .flat_map(|plugin| plugin.all("executions/execution"))
            .partition(|execution| execution.text_at("id") == Some("default-test"));
        // Each of these lists holds elements with a `<configuration>`, which override `declared`.
        let mut overrides = vec![default];
        overrides.extend(others.into_iter().map(|execution| vec![execution]));
        for plugin in in_profiles {
            overrides.push(vec![plugin]);
            let executions = plugin.all("executions/execution").into_iter();
            overrides.extend(executions.map(|execution| vec![execution, plugin]));
        }
        let layers = overrides.iter().map(|own| [&own[..], &declared].concat());
        layers
            .filter_map(|layers| self.execution(&layers, poms))
            .collect()
    }

    /// Each setting comes from the first of `layers` that has it. `None` if they skip the tests.
    fn execution(self, layers: &[&Element], poms: &Poms) -> Option<Execution> {
        let setting = |name: &str| {
            let path = format!("configuration/{name}");
            layers.iter().find_map(|layer| layer.first(&path))
        };
        let is_on = |name| setting(name).is_some_and(|value| value.text() == "true");
        if is_on("skip") || is_on("skipTests") {
            return None;
        }
        let patterns = |name: &str, default: &str| match setting(name) {
            Some(list) if !list.children.is_empty() => {
                let items = list.children.iter();
                items.map(|item| poms.resolve(item.text())).collect()
            }
            _ => vec![Some(default.to_owned())],
        };
        let mut includes = patterns("includes", self.default_includes());
        if OTHER_SELECTIONS.iter().any(|name| setting(name).is_some()) {
            includes.push(None);
        }
        Some(Execution {
            plugin: self,
            includes: glob_set(&includes, "**"),
            excludes: glob_set(&patterns("excludes", "*$*"), ""),
        })
    }
}

impl Execution {
    pub fn runs(&self, binary_name: &str) -> bool {
        let class_file = binary_name.replace('.', "/");
        self.includes.is_match(&class_file) && !self.excludes.is_match(&class_file)
    }
}

/// Each of `lists` holds patterns with commas between them. `fallback` stands in for one that is not
/// a plain pattern of classes.
fn glob_set(lists: &[Option<String>], fallback: &str) -> GlobSet {
    let mut set = GlobSetBuilder::new();
    for list in lists {
        let plain = list
            .as_deref()
            .filter(|list| !list.contains(['%', '!', '#']));
        let patterns = plain.unwrap_or(fallback).split(',').map(str::trim);
        for pattern in patterns.filter(|pattern| !pattern.is_empty()) {
            let glob = class_glob(pattern);
            if let Ok(glob) = GlobBuilder::new(&glob).literal_separator(true).build() {
                set.add(glob);
            }
        }
    }
    set.build().unwrap_or_default()
}

/// Surefire takes `a/B.java`, `a/B.class` and `a.B` alike, and matches them in any package.
fn class_glob(pattern: &str) -> String {
    let extensions = [".java", ".class"];
    let stem = extensions.iter().find_map(|end| pattern.strip_suffix(end));
    let stem = match stem.or(pattern.strip_suffix(".*")) {
        Some(stem) => stem.to_owned(),
        None => pattern.replace('.', "/"),
    };
    format!("**/{}", stem.trim_start_matches("**/"))
}
