//! Looks up the tests that a claim writes out by name, as `[[cover]]` and `case=` do.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::binding::{Subject, Unbound, runnable};
use crate::config::Config;
use crate::diagnostic::{Code, Diagnostic, Severity, Speller, did_you_mean, quoted_list};
use crate::frameworks::{CaseLookup, ItemKind, TestFile, TestFiles};
use crate::model::{Claim, Owner, ResolvedName, TestFault, TestId};

/// The files and runners whose tests `claims` write out.
pub fn files_named_by(claims: &[Claim]) -> FxHashSet<String> {
    claims
        .iter()
        .flat_map(Claim::written_covers)
        .map(|cover| cover.owner_name().to_owned())
        .collect()
}

/// The test that each of the printed `names` stands for, and any fault that keeps it from counting.
pub fn resolve_names(
    names: BTreeSet<String>,
    config: &Config,
    files: &TestFiles,
) -> FxHashMap<String, ResolvedName> {
    let mut by_owner = BTreeMap::<&str, Vec<&String>>::new();
    for name in &names {
        let (owner, _) = TestId::split(name);
        by_owner.entry(owner).or_default().push(name);
    }
    let lookups: Vec<(&str, Option<Lookup>, Vec<&String>)> = by_owner
        .into_par_iter()
        .map(|(owner, names)| (owner, Lookup::new(owner, config, files), names))
        .collect();
    // This goes in order, so that the same misspellings get a suggestion in every run.
    let speller = Speller::default();
    let mut resolved = FxHashMap::default();
    for (owner, lookup, names) in lookups {
        let missing = || Lookup::BadFile(Some(no_such_file(owner, files, &speller)));
        let lookup = lookup.unwrap_or_else(missing);
        for name in names {
            resolved.insert(name.clone(), lookup.resolve(name, files, &speller));
        }
    }
    resolved
}

/// Where the names of one file or runner are looked up.
enum Lookup {
    /// The tests of an outside suite cannot be listed, so every name is accepted.
    Suite,
    File(Arc<TestFile>),
    /// The file is missing or unreadable, which is the fault of every name in it.
    BadFile(Option<TestFault>),
}

impl Lookup {
    /// `None` if there is no such runner or file.
    fn new(owner: &str, config: &Config, files: &TestFiles) -> Option<Self> {
        if config.is_runner(owner) {
            return Some(Self::Suite);
        }
        files.tree.exists(owner).then(|| match files.read(owner) {
            Ok(file) => Self::File(file),
            Err(failure) => Self::BadFile(failure.0.into_iter().next().map(TestFault::Unusable)),
        })
    }

    fn resolve(&self, name: &str, files: &TestFiles, speller: &Speller) -> ResolvedName {
        let (owner, spelling) = TestId::split(name);
        match self {
            Self::Suite => ResolvedName {
                test: TestId::of_suite(owner, spelling),
                fault: None,
            },
            Self::File(file) => ResolvedName {
                test: file.id(spelling),
                fault: fault_of(spelling, file, files, speller),
            },
            Self::BadFile(fault) => ResolvedName {
                test: TestId::undeclared(Owner::File(owner.into()), spelling),
                fault: fault.clone(),
            },
        }
    }
}

fn no_such_file(path: &str, files: &TestFiles, speller: &Speller) -> TestFault {
    let help = match speller.closest(path, files.tree.files().iter().map(|file| &**file)) {
        Some(nearest) => format!("did you mean `{nearest}`?"),
        None => "write `PATH::NAME`, with the path from the project root".into(),
    };
    unknown(format!("there is no file or runner `{path}`"), help)
}

/// Why the test that is spelt so in `file` cannot cover anything, if it cannot.
fn fault_of(
    spelling: &str,
    file: &TestFile,
    files: &TestFiles,
    speller: &Speller,
) -> Option<TestFault> {
    if let Some(offset) = file.outline.unbalanced {
        return Some(not_runnable(&Unbound::Unbalanced(offset), file));
    }
    match file.find(spelling) {
        Some(item) if item.name.is_empty() && !mentions(file, spelling) => Some(unknown(
            format!("`{}` does not mention `{spelling}`", file.path()),
            "fix the name, or name the file alone",
        )),
        Some(item) => match runnable(file, item) {
            Ok(_) => fault_of_case(spelling, file),
            Err(unbound) => Some(not_runnable(&unbound, file)),
        },
        None if spelling.is_empty() => fault_of_file(file, files),
        None => Some(no_such_test(spelling, file, speller)),
    }
}

/// Why a cover cannot name `file` alone, if it cannot.
fn fault_of_file(file: &TestFile, files: &TestFiles) -> Option<TestFault> {
    if let Some(kind) = file.kind_as_whole(files) {
        let unbound = Unbound::of_kind(kind, || Subject::WholeFile)?;
        return Some(not_runnable(&unbound, file));
    }
    let items = &file.outline.items;
    let live = items.iter().find(|item| item.kind == ItemKind::Test);
    let path = file.path();
    match live.or(items.first()).map(|item| runnable(file, item)) {
        Some(Ok(item)) => Some(unknown(
            format!("`{path}` is not one test"),
            format!("name a test in it, such as `{}`", file.id_of(item)),
        )),
        Some(Err(unbound)) => Some(not_runnable(&unbound, file)),
        None => Some(unknown(
            format!("`{path}` has no tests"),
            "fix the path, or remove the cover",
        )),
    }
}

fn fault_of_case(spelling: &str, file: &TestFile) -> Option<TestFault> {
    match file.find_case(spelling) {
        CaseLookup::Unknown => None,
        CaseLookup::Listed(case) => {
            let unbound = Unbound::of_kind(case.kind, || Subject::Named(spelling.to_owned()))?;
            Some(not_runnable(&unbound, file))
        }
        CaseLookup::Absent(item) => {
            let names = item.cases.listed.iter().map(|case| case.name.as_str());
            let help = if item.cases.listed.is_empty() {
                "the test has no cases, so name it alone".to_owned()
            } else {
                format!("its cases are {}", quoted_list(names))
            };
            Some(unknown(
                format!("`{}` has no case `{spelling}`", file.path()),
                help,
            ))
        }
    }
}

/// Whether the last segment of the name stands anywhere in the file. No more can be checked in a
/// file whose tests have no known names.
fn mentions(file: &TestFile, spelling: &str) -> bool {
    spelling
        .split([':', '.', '/', '#', '>'])
        .next_back()
        .is_none_or(|last| file.text().contains(last.trim()))
}

fn no_such_test(spelling: &str, file: &TestFile, speller: &Speller) -> TestFault {
    let name = file.framework.without_case(spelling);
    unknown(
        format!("`{}` has no test `{name}`", file.path()),
        names_to_try(spelling, file, speller),
    )
}

fn names_to_try(spelling: &str, file: &TestFile, speller: &Speller) -> String {
    let items = &file.outline.items;
    if items.is_empty() {
        return "the file has no tests; fix the path, or remove the cover".into();
    }
    if speller.is_spent() {
        return "fix the name, or remove the cover".into();
    }
    let declared: Vec<String> = items.iter().map(|item| file.spelling(item)).collect();
    let names = || declared.iter().map(String::as_str);
    // The name may end in a case, so each part that could be the test's own name is tried.
    let nearest = file
        .test_name_lengths(spelling)
        .find_map(|length| speller.closest(&spelling[..length], names()));
    did_you_mean(nearest.unwrap_or(spelling), names())
}

fn not_runnable(unbound: &Unbound, file: &TestFile) -> TestFault {
    let diagnostic = unbound
        .explain("this", file.text())
        .with_severity(Severity::Error);
    if matches!(unbound, Unbound::Skipped { .. }) {
        TestFault::Skipped(diagnostic)
    } else {
        TestFault::Unusable(diagnostic)
    }
}

fn unknown(message: String, help: impl Into<String>) -> TestFault {
    TestFault::Unusable(Diagnostic::error(Code::UnknownTest, message, help))
}
