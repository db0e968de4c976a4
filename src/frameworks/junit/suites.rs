//! The classes that a suite class runs, whatever they are called.

use std::sync::OnceLock;

use rustc_hash::FxHashSet;

use super::maven::Module;
use super::syntax::{Language, SourceFile};
use crate::frameworks::TestFiles;

const SUITE_WORDS: [&str; 4] = [
    "SuiteClasses",
    "SelectClasses",
    "SelectPackages",
    "TestSuite",
];

#[derive(Default)]
struct Members {
    /// Each `Name` of a `Name.class` or `Name::class` in a suite.
    classes: FxHashSet<String>,
    packages: Vec<String>,
}

/// Whether a suite that `module` runs names the class or its package.
pub fn is_member(binary_name: &str, module: &Module, files: &TestFiles) -> bool {
    let once = files.cached(&module.folder, OnceLock::<Members>::new);
    let members = once.get_or_init(|| Members::of(module, files));
    let simple_name = binary_name.rsplit(['.', '$']).next().unwrap_or_default();
    let mut packages = members.packages.iter();
    members.classes.contains(simple_name) || packages.any(|name| binary_name.starts_with(name))
}

impl Members {
    fn of(module: &Module, files: &TestFiles) -> Self {
        let mut members = Self::default();
        let is_above_root = module.folder.starts_with("..");
        let below = files.below(if is_above_root { "" } else { &module.folder });
        let sources = below
            .iter()
            .filter(|path| module.is_test_source(path))
            .filter_map(|path| Some((Language::of(path)?, files.source(path)?)));
        let suites: Vec<_> = sources
            .filter(|(_, source)| SUITE_WORDS.iter().any(|word| source.text.contains(word)))
            .collect();
        let tokens: Vec<_> = suites
            .iter()
            .map(|(language, suite)| (language, language.lex(&suite.text)))
            .collect();
        let mut waiting: Vec<SourceFile> = tokens
            .iter()
            .map(|(language, tokens)| language.parse(tokens))
            .collect();
        // A suite runs if Maven takes it in, or if a suite that runs names it.
        while let Some(position) = waiting.iter().position(|suite| members.runs(suite, module)) {
            members.add(&waiting.swap_remove(position));
        }
        members
    }

    fn runs(&self, suite: &SourceFile, module: &Module) -> bool {
        suite.classes.first().is_some_and(|class| {
            self.classes.contains(class.name)
                || module.plugin_for(&suite.binary_name(class)).is_some()
        })
    }

    fn add(&mut self, suite: &SourceFile) {
        let tokens = suite.tokens;
        for index in 0..tokens.len() {
            if tokens.reads(index + 1, &[".", "class"])
                || tokens.reads(index + 1, &[":", ":", "class"])
            {
                self.classes.insert(tokens.at(index).to_owned());
            } else if tokens.reads(index, &["SelectPackages", "("]) {
                let names = tokens.inside(index + 1).filter_map(|at| tokens.string(at));
                self.packages.extend(names.map(|name| name + "."));
            }
        }
    }
}
