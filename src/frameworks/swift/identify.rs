//! The way back from the name of a result to its test, and whether its pass can be believed.

use super::FRAMEWORK;
use super::index::{Candidate, Index, key_of};
use super::package::Module;
use super::syntax::without_backticks;
use crate::frameworks::runner::{SWIFTPM_SUITE, XCTEST_LOG_SUITE};
use crate::frameworks::{Framework, Refusal, ResultOrigin, TestFiles};
use crate::model::{Owner, ReportedName, TestId};

const MAY_HAVE_SKIPPED: Refusal = Refusal {
    why: "`--xunit-output` writes an `XCTSkip` as a pass",
    help: "use `reqmatrix run`, or give `report` the output of `swift test` without `--parallel`",
};
const MAY_BE_EXCUSED: Refusal = Refusal {
    why: "a known issue, an expected failure or a cancelled test is written as a pass",
    help: "move that part to a test of its own, or disable the test under a condition",
};

/// What a result says of its test.
struct Reported {
    module: Option<String>,
    /// The dotted name of its type. It is empty if the test is in none.
    owner: String,
    name: String,
    /// It is in one of Swift's own formats, which are sure to be about Swift.
    is_of_swift: bool,
}

impl Reported {
    fn of(reported: &ReportedName, origin: &ResultOrigin) -> Option<Self> {
        let ReportedName::Case {
            class, name, file, ..
        } = reported
        else {
            return None;
        };
        if file.as_ref().is_some_and(|file| !file.ends_with(".swift")) {
            return None;
        }
        let class = without_backticks(class);
        let is_log = is_in_suite(reported, XCTEST_LOG_SUITE);
        let (module, owner) = match class.split_once('.') {
            Some((module, owner)) => (Some(module), owner),
            // On Linux, XCTest prints no module.
            None if is_log => (origin.binary, &*class),
            None => (Some(&*class), ""),
        };
        Some(Self {
            module: module.map(str::to_owned),
            owner: owner.to_owned(),
            name: without_backticks(name).to_string(),
            is_of_swift: is_log || is_in_suite(reported, SWIFTPM_SUITE),
        })
    }

    fn may_be_in(&self, module: &Module, index: &Index) -> bool {
        self.module.as_ref().is_none_or(|reported| {
            // A module outside any package has a name that is only guessed.
            let may_differ = self.is_of_swift && !index.has_module(reported);
            module.name == *reported || may_differ && module.package.is_none()
        })
    }
}

/// The ids of the types that a result could be of.
pub fn hosts(reported: &ReportedName, origin: &ResultOrigin, files: &TestFiles) -> Vec<TestId> {
    let Some(reported) = Reported::of(reported, origin) else {
        return Vec::new();
    };
    let index = Index::of(files);
    let spelling = reported.owner.replace('.', FRAMEWORK.notation().separator);
    let types = index.types_called(&reported.owner).iter();
    types
        .filter(|(module, _)| reported.may_be_in(module, &index))
        .filter_map(|(_, own)| own.path.clone())
        .map(|path| TestId::undeclared(Owner::File(path), &spelling))
        .collect()
}

pub fn identify(reported: &ReportedName, origin: &ResultOrigin, files: &TestFiles) -> Vec<TestId> {
    let Some(reported) = Reported::of(reported, origin) else {
        return Vec::new();
    };
    let index = Index::of(files);
    let mut found = match &*reported.owner {
        "" => called(&reported.name, &index),
        owner => called(&format!("{owner}.{}", reported.name), &index),
    };
    found.retain(|it| reported.may_be_in(&it.module, &index));
    let nearest = origin.nearest(found, |it| it.module.package.as_deref().unwrap_or_default());
    let id = |it: &Candidate| files.id(&it.path, &FRAMEWORK.notation().spell(&it.name));
    let mut tests: Vec<TestId> = nearest.into_iter().map(id).collect();
    tests.dedup();
    tests
}

/// Tools that convert Xcode's results put `()` after the name of a test of XCTest too.
fn called<'a>(key: &str, index: &'a Index) -> Vec<&'a Candidate> {
    match (index.candidates(key), key.strip_suffix("()")) {
        ([], Some(bare)) => index.candidates(bare).iter().collect(),
        (found, _) => found.iter().collect(),
    }
}

fn is_in_suite(reported: &ReportedName, suite: &str) -> bool {
    matches!(reported, ReportedName::Case { suites, .. } if suites[..] == [suite])
}

pub fn doubt_of_pass(
    test: &TestId,
    reported: &ReportedName,
    files: &TestFiles,
) -> Option<&'static Refusal> {
    let index = Index::of(files);
    let (_, owner) = test.name().path.split_last()?;
    let mut namesakes = index.candidates(&key_of(test.name())).iter();
    let own = namesakes.find(|it| *it.path == *test.owner_name())?;
    let of_hooks = index
        .lineage(owner, &own.module)
        .flat_map(|it| &it.calls_of_hooks);
    let hides_skips = !own.is_marked && is_in_suite(reported, SWIFTPM_SUITE);
    own.calls.iter().chain(of_hooks).find_map(|name| {
        if index.excusing.contains(name) {
            Some(&MAY_BE_EXCUSED)
        } else {
            (hides_skips && index.skipping.contains(name)).then_some(&MAY_HAVE_SKIPPED)
        }
    })
}
