//! Looks up the tests that a claim writes out by name, as `[[cover]]` and `case=` do.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::binding::{Unbound, runnable};
use crate::config::Config;
use crate::diagnostic::{Code, Diagnostic, Severity, closest, did_you_mean};
use crate::frameworks::{TestFile, TestFiles};
use crate::model::{Claim, Owner, ResolvedName, TestFault, TestId};

/// The files and runners whose tests `claims` write out.
pub fn files_named_by(claims: &[Claim]) -> FxHashSet<String> {
    claims
        .iter()
        .flat_map(Claim::written_covers)
        .map(|cover| cover.owner_name().to_owned())
        .collect()
}

/// The test that each of the printed `names` stands for, and what keeps it from counting.
pub fn resolve_names(
    names: BTreeSet<String>,
    config: &Config,
    files: &TestFiles,
) -> FxHashMap<String, ResolvedName> {
    let mut by_owner = BTreeMap::<&str, Vec<&String>>::new();
    for name in &names {
        by_owner
            .entry(TestId::split(name).0)
            .or_default()
            .push(name);
    }
    let resolve_all = |(owner, names): (&str, Vec<&String>)| -> Vec<(String, ResolvedName)> {
        let file = (!config.is_runner(owner)).then(|| read_file(owner, files));
        let resolve = |spelling: &str| match &file {
            None => ResolvedName {
                test: TestId::of_suite(owner, spelling),
                fault: None,
            },
            Some(Ok(file)) => ResolvedName {
                test: file.id(spelling),
                fault: fault_of(spelling, file),
            },
            Some(Err(fault)) => ResolvedName {
                test: TestId::undeclared(Owner::File(owner.into()), spelling),
                fault: fault.clone(),
            },
        };
        names
            .into_iter()
            .map(|name| (name.clone(), resolve(TestId::split(name).1)))
            .collect()
    };
    by_owner
        .into_par_iter()
        .flat_map_iter(resolve_all)
        .collect()
}

fn read_file(path: &str, files: &TestFiles) -> Result<std::sync::Arc<TestFile>, Option<TestFault>> {
    if files.tree.exists(path) {
        return files
            .read(path)
            .map_err(|failure| failure.0.into_iter().next().map(TestFault::Unusable));
    }
    let help = match closest(path, files.tree.files().iter().map(|file| &**file)) {
        Some(nearest) => format!("did you mean `{nearest}`?"),
        None => "write `PATH::NAME`, with the path from the project root".into(),
    };
    Err(Some(unknown(
        format!("there is no file or runner `{path}`"),
        help,
    )))
}

fn fault_of(spelling: &str, file: &TestFile) -> Option<TestFault> {
    if let Some(offset) = file.outline.unbalanced {
        return Some(refusal(&Unbound::Unbalanced(offset), file));
    }
    match file.find(spelling) {
        Some(item) if item.name.is_empty() && !mentions(file, spelling) => Some(unknown(
            format!("`{}` does not mention `{spelling}`", file.path()),
            "fix the name, or name the file alone",
        )),
        Some(item) => runnable(file, item)
            .err()
            .map(|unbound| refusal(&unbound, file)),
        None if spelling.is_empty() && file.framework.is_whole_file_a_test(&file.outline) => None,
        None => Some(no_such_test(spelling, file)),
    }
}

/// All that can be checked of a name in a file whose tests have no known names.
fn mentions(file: &TestFile, spelling: &str) -> bool {
    spelling
        .split([':', '.', '/', '#', '>'])
        .next_back()
        .is_none_or(|last| file.text().contains(last.trim()))
}

fn no_such_test(spelling: &str, file: &TestFile) -> TestFault {
    let declared: Vec<String> = file
        .outline
        .items
        .iter()
        .map(|item| file.spelling(item))
        .collect();
    let names = || declared.iter().map(String::as_str);
    let nearest = file
        .test_name_lengths(spelling)
        .find_map(|length| closest(&spelling[..length], names()));
    let help = if declared.is_empty() {
        "the file has no tests; fix the path, or remove the cover".into()
    } else {
        did_you_mean(nearest.unwrap_or(spelling), names())
    };
    unknown(
        format!(
            "`{}` has no test `{}`",
            file.path(),
            file.framework.without_case(spelling)
        ),
        help,
    )
}

fn refusal(unbound: &Unbound, file: &TestFile) -> TestFault {
    let diagnostic = unbound
        .explain("this", file.text())
        .with_severity(Severity::Error);
    if matches!(unbound, Unbound::Skipped(..)) {
        TestFault::Skipped(diagnostic)
    } else {
        TestFault::Unusable(diagnostic)
    }
}

fn unknown(message: String, help: impl Into<String>) -> TestFault {
    TestFault::Unusable(Diagnostic::error(Code::UnknownTest, message, help))
}
