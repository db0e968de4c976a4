//! Learns the project's own test macros from how its test files use them.
//!
//! Tests come in series, and most of them assert. A macro for set-up or teardown stands alone
//! before its tests, and the body of a mock seldom asserts.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use rayon::prelude::*;
use regex::Regex;
use toml_edit::{Array, Table, Value, value};

use crate::config::{Config, TestMacros};
use crate::diagnostic::count;
use crate::files::Tree;
use crate::frameworks::{self, MacroRole, MacroUse, TestFiles};

/// The macros that are taken for tests, each with the number of its uses.
pub struct Macros(BTreeMap<(MacroRole, String), usize>);

impl Macros {
    pub fn find(tree: &Arc<Tree>) -> Self {
        let files = TestFiles::new(tree.clone(), &Config::default());
        let paths = tree.files().par_iter();
        let uses: Vec<MacroUse> = paths
            .filter(|path| frameworks::says_test(path))
            .flat_map_iter(|path| frameworks::of(path).unknown_macros(path, &files))
            .collect();
        let mut by_macro = BTreeMap::<_, Vec<MacroUse>>::new();
        for used in uses {
            by_macro
                .entry((used.role, used.name.clone()))
                .or_default()
                .push(used);
        }
        let taken = by_macro
            .iter()
            .filter(|((_, name), uses)| are_tests(uses) && !is_switched_off(name))
            .map(|(key, uses)| (key.clone(), uses.len()));
        Self(taken.collect())
    }

    fn with_role(&self, role: MacroRole) -> impl Iterator<Item = (&str, usize)> {
        let found = self.0.iter().filter(move |((own, _), _)| *own == role);
        found.map(|((_, name), uses)| (name.as_str(), *uses))
    }

    pub fn settings(&self) -> TestMacros {
        let names = |role| self.with_role(role).map(|(name, _)| name).collect();
        TestMacros {
            define: names(MacroRole::Defines),
            run: names(MacroRole::Runs),
        }
    }

    /// `[test-macros]`, with the counts in comments. `None` if no macro was found.
    pub fn table(&self) -> Option<Table> {
        let mut table = Table::new();
        for (key, role) in [("define", MacroRole::Defines), ("run", MacroRole::Runs)] {
            let (names, counts): (Array, Vec<String>) = self
                .with_role(role)
                .map(|(name, uses)| (name, count(uses, "test")))
                .unzip();
            if !names.is_empty() {
                let comment = format!(" # {}", counts.join(", "));
                table[key] = value(Value::from(names).decorated(" ", comment));
            }
        }
        (!table.is_empty()).then_some(table)
    }
}

/// Whether at least a third of the `uses` continue a series, and at least half assert.
fn are_tests(uses: &[MacroUse]) -> bool {
    let in_series = uses.iter().filter(|used| used.continues_series).count();
    let asserting = uses.iter().filter(|used| used.asserts).count();
    in_series * 3 >= uses.len() && asserting * 2 >= uses.len()
}

/// A macro that switches a test off has the shape of one that does not, so only its name can tell.
fn is_switched_off(name: &str) -> bool {
    static OFF: LazyLock<Regex> = lazy_regex!(
        r"(?i)disable|skip|ignore|pending|todo|broken|fail|manual|^(x|no)_?(test|run|it)"
    );
    OFF.is_match(name)
}
