//! The features of a package, and the options that select some of them.

use std::collections::{BTreeMap, BTreeSet};

use super::manifest::Manifest;

const DEFAULT: &str = "default";

pub struct Features {
    /// What each feature enables.
    declared: BTreeMap<String, Vec<String>>,
    /// There may be others, which the manifest does not show.
    pub is_open: bool,
}

impl Features {
    /// Those of a file with no manifest, for which any feature may exist.
    pub const UNKNOWN: Self = Self {
        declared: BTreeMap::new(),
        is_open: true,
    };

    pub fn of(manifest: &Manifest) -> Self {
        let mut declared = manifest.features.clone();
        // An optional dependency is a feature too, unless some feature names it as `dep:NAME`.
        let enabled = manifest.features.values().flatten();
        let hidden: BTreeSet<&str> = enabled.filter_map(|it| it.strip_prefix("dep:")).collect();
        for name in manifest.optional_dependencies() {
            if !hidden.contains(name) {
                declared.entry(name.to_owned()).or_default();
            }
        }
        Self {
            declared,
            is_open: false,
        }
    }

    pub fn has(&self, name: &str) -> bool {
        self.is_open || self.declared.contains_key(name)
    }

    /// `name`, and all that it enables.
    fn closure<'a>(&'a self, name: &'a str) -> BTreeSet<&'a str> {
        let mut closure = BTreeSet::new();
        let mut unread = vec![name];
        while let Some(name) = unread.pop() {
            if closure.insert(name) {
                // `serde/std` enables `serde`. `serde?/std` does not, and `serde?` is no feature.
                unread.extend(self.enabled_by(name).filter_map(|it| it.split('/').next()));
            }
        }
        closure
    }

    fn enabled_by(&self, name: &str) -> impl Iterator<Item = &str> {
        let enabled = self.declared.get(name).into_iter().flatten();
        enabled.map(String::as_str)
    }
}

/// The features that one build must have, and must not have.
pub struct Selection<'a> {
    pub features: &'a Features,
    defaults: BTreeSet<&'a str>,
    on: BTreeSet<&'a str>,
    off: BTreeSet<&'a str>,
}

impl<'a> Selection<'a> {
    pub fn new(features: &'a Features) -> Self {
        Self {
            features,
            defaults: features.closure(DEFAULT),
            on: BTreeSet::new(),
            off: BTreeSet::new(),
        }
    }

    /// Cargo refuses a feature that the manifest does not declare, so that is left alone.
    pub fn enable(&mut self, name: &'a str) {
        if self.features.declared.contains_key(name) || name.contains('/') {
            self.on.insert(name);
        }
    }

    pub fn disable(&mut self, name: &'a str) {
        self.off.insert(name);
    }

    pub fn is_on(&self, name: &str) -> bool {
        self.on.contains(name) || (self.defaults.contains(name) && !self.off.contains(name))
    }

    /// Cargo's options for it. They keep as many of the default features as they can.
    pub fn options(&self) -> Vec<String> {
        let option = |name: &&str| format!("--features={name}");
        if self.off.is_disjoint(&self.defaults) {
            return self.on.difference(&self.defaults).map(option).collect();
        }
        let is_harmless = |name: &&str| {
            !name.starts_with("dep:") && self.features.closure(name).is_disjoint(&self.off)
        };
        let mut on = self.on.clone();
        on.extend(self.features.enabled_by(DEFAULT).filter(is_harmless));
        let mut options = vec!["--no-default-features".to_owned()];
        options.extend(on.iter().map(option));
        options
    }
}
