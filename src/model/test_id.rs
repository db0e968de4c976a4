//! The identity of a test, and the one rule for which results belong to it.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use serde::{Serialize, Serializer};

/// Where a test lives.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Owner {
    /// A file, by its path from the project root.
    File(Arc<str>),
    /// An outside suite, by the name of its `[[runner]]`.
    Suite(Arc<str>),
    /// Whatever a runner reported for a result that belongs to no known test.
    Unknown(Arc<str>),
}

/// A test within its owner. With no path and no case, it stands for all of the owner's tests.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TestName {
    /// The modules, classes or suites around the test, and then the test itself.
    pub path: Vec<Arc<str>>,
    /// The subtest, parameter or check, from the outermost in.
    pub case: Vec<Arc<str>>,
}

impl TestName {
    /// The name of a test or a group that is declared inside this group.
    pub fn child(&self, segment: &str) -> Self {
        Self {
            path: self.path.iter().cloned().chain([segment.into()]).collect(),
            case: Vec::new(),
        }
    }

    /// The name of a case of this test.
    pub fn with_case(&self, segment: &str) -> Self {
        Self {
            path: self.path.clone(),
            case: self.case.iter().cloned().chain([segment.into()]).collect(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.path.is_empty() && self.case.is_empty()
    }
}

/// How one framework writes the name of a test.
#[derive(Clone, Copy, Debug)]
pub struct Notation {
    /// What stands between the segments of a path.
    pub separator: &'static str,
    /// What stands before and after each segment of a case.
    pub case_open: &'static str,
    pub case_close: &'static str,
}

impl Notation {
    /// The notation of a framework that writes cases as it writes paths.
    pub const fn joined_by(separator: &'static str) -> Self {
        Self {
            separator,
            case_open: separator,
            case_close: "",
        }
    }

    pub fn spell(&self, name: &TestName) -> String {
        let mut text = name.path.join(self.separator);
        for segment in &name.case {
            let open = if text.is_empty() { "" } else { self.case_open };
            text.extend([open, segment, self.case_close]);
        }
        text
    }

    /// The segments of the case that `text` spells, where `text` is what follows a test's path.
    pub fn parse_case(&self, text: &str) -> Vec<Arc<str>> {
        if text.is_empty() {
            return Vec::new();
        }
        let opened = text.strip_prefix(self.case_open).unwrap_or(text);
        let Some(inside) = opened.strip_suffix(self.case_close) else {
            return vec![text.into()];
        };
        inside
            .split(&[self.case_close, self.case_open].concat())
            .map(Arc::from)
            .collect()
    }
}

/// What is compared when a result is held against a test.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum TestKey {
    Named(Owner, TestName),
    /// A check of an outside suite, whichever scenario emits it.
    Check(Vec<Arc<str>>),
}

/// A test, a case of one, or all the tests of a file. It prints as `PATH::NAME`, `PATH`,
/// `RUNNER::SCENARIO` or `RUNNER::SCENARIO#CHECK`.
///
/// Ids are sorted and compared as they print, because that is how a matrix lists them. Use
/// [`contains`](Self::contains) to ask whether a result belongs to a test.
#[derive(Clone, Debug)]
pub struct TestId(Arc<Parts>);

#[derive(Debug)]
struct Parts {
    owner: Owner,
    name: TestName,
    printed: Box<str>,
}

const OWNER_SEPARATOR: &str = "::";
const CHECK_MARK: char = '#';
/// In `RUNNER::*#CHECK`, stands for whichever scenario emits the check.
const ANY_SCENARIO: &str = "*";

impl TestId {
    /// `spelling` is the name as its author or its runner wrote it.
    pub fn new(owner: Owner, name: TestName, spelling: &str) -> Self {
        let (mark, owner_name) = match &owner {
            Owner::File(name) | Owner::Suite(name) => ("", name),
            // The mark keeps a stray result from passing for a test's.
            Owner::Unknown(name) => ("?", name),
        };
        let separator = if spelling.is_empty() {
            ""
        } else {
            OWNER_SEPARATOR
        };
        let printed = [mark, owner_name, separator, spelling].concat().into();
        Self(Arc::new(Parts {
            owner,
            name,
            printed,
        }))
    }

    /// A test of which nothing is known but how it is spelt.
    pub fn undeclared(owner: Owner, spelling: &str) -> Self {
        let name = if spelling.is_empty() {
            TestName::default()
        } else {
            TestName::default().child(spelling)
        };
        Self::new(owner, name, spelling)
    }

    /// Reads `SCENARIO`, `SCENARIO#CHECK` or `*#CHECK`.
    pub fn of_suite(runner: &str, spelling: &str) -> Self {
        let owner = Owner::Suite(runner.into());
        let name = match spelling.split_once(CHECK_MARK) {
            None => return Self::undeclared(owner, spelling),
            Some((ANY_SCENARIO, check)) => TestName::default().with_case(check),
            Some((scenario, check)) => TestName::default().child(scenario).with_case(check),
        };
        Self::new(owner, name, spelling)
    }

    /// The `check` of an outside suite, in one `scenario` or else in any.
    pub fn of_check(runner: &str, scenario: Option<&str>, check: &str) -> Self {
        Self::of_suite(
            runner,
            &format!("{}{CHECK_MARK}{check}", scenario.unwrap_or(ANY_SCENARIO)),
        )
    }

    /// Splits a printed id into its file or runner, and the spelling of the name in it.
    pub fn split(printed: &str) -> (&str, &str) {
        printed.split_once(OWNER_SEPARATOR).unwrap_or((printed, ""))
    }

    pub fn owner(&self) -> &Owner {
        &self.0.owner
    }

    /// The path of its file, or the name of its runner.
    pub fn owner_name(&self) -> &str {
        let (Owner::File(name) | Owner::Suite(name) | Owner::Unknown(name)) = self.owner();
        name
    }

    pub fn file(&self) -> Option<&str> {
        if let Owner::File(path) = self.owner() {
            Some(path)
        } else {
            None
        }
    }

    pub fn is_of_suite(&self) -> bool {
        matches!(self.owner(), Owner::Suite(_))
    }

    pub fn is_check(&self) -> bool {
        self.is_of_suite() && !self.name().case.is_empty()
    }

    pub fn name(&self) -> &TestName {
        &self.0.name
    }

    /// The name as it is printed after the owner.
    pub fn spelling(&self) -> &str {
        let mark_length = usize::from(matches!(self.owner(), Owner::Unknown(_)));
        self.as_str()
            .get(mark_length + self.owner_name().len() + OWNER_SEPARATOR.len()..)
            .unwrap_or_default()
    }

    pub fn as_str(&self) -> &str {
        &self.0.printed
    }

    /// The scenario that holds this check, or else the test itself. `None` for a check of any scenario.
    pub fn without_check(&self) -> Option<Self> {
        if !self.is_check() {
            return Some(self.clone());
        }
        Some(Self::of_suite(self.owner_name(), self.name().path.first()?))
    }

    pub fn key(&self) -> TestKey {
        if self.is_check() && self.name().path.is_empty() {
            return TestKey::Check(self.name().case.clone());
        }
        TestKey::Named(self.owner().clone(), self.name().clone())
    }

    /// The tests that this is a case of, from the nearest outwards.
    pub fn parents(&self) -> impl Iterator<Item = TestKey> {
        let TestName { path, case } = self.name();
        let parent = |depth: usize| TestName {
            path: path.clone(),
            case: case[..depth].to_vec(),
        };
        let names = (0..case.len())
            .rev()
            .map(parent)
            .filter(|name| !name.is_empty());
        names.map(|name| TestKey::Named(self.owner().clone(), name))
    }

    /// The keys of everything else that contains this: its parents, its whole file or suite, and
    /// for a check the same check in any scenario. A module or a class is no test, and contains nothing.
    pub fn containers(&self) -> impl Iterator<Item = TestKey> {
        let name = self.name();
        let whole_owner =
            (!name.is_empty()).then(|| TestKey::Named(self.owner().clone(), TestName::default()));
        let in_any_scenario =
            (self.is_check() && !name.path.is_empty()).then(|| TestKey::Check(name.case.clone()));
        self.parents().chain(whole_owner).chain(in_any_scenario)
    }

    /// Whether a result for `other` is a result for this test.
    pub fn contains(&self, other: &Self) -> bool {
        let key = self.key();
        other.key() == key || other.containers().any(|container| container == key)
    }
}

impl PartialEq for TestId {
    fn eq(&self, other: &Self) -> bool {
        self.as_str() == other.as_str()
    }
}

impl Eq for TestId {}

impl PartialOrd for TestId {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for TestId {
    fn cmp(&self, other: &Self) -> Ordering {
        self.as_str().cmp(other.as_str())
    }
}

impl Hash for TestId {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.as_str().hash(state);
    }
}

impl fmt::Display for TestId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

impl Serialize for TestId {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn id(file: &str, path: &[&str], case: &[&str]) -> TestId {
        let segments = |texts: &[&str]| texts.iter().map(|&text| text.into()).collect();
        let name = TestName {
            path: segments(path),
            case: segments(case),
        };
        let spelling = Notation::joined_by("::").spell(&name);
        TestId::new(Owner::File(file.into()), name, &spelling)
    }

    #[test]
    fn a_test_contains_itself_and_its_cases() {
        let test = id("a.rs", &["adds"], &[]);
        assert!(test.contains(&test));
        assert!(test.contains(&id("a.rs", &["adds"], &["one", "two"])));
        assert!(id("a.rs", &["adds"], &["one"]).contains(&id("a.rs", &["adds"], &["one", "two"])));
        assert!(id("a.rs", &[], &[]).contains(&test));
    }

    #[test]
    fn a_name_that_only_starts_alike_is_another_test() {
        let test = id("a.rs", &["adds"], &[]);
        assert!(!test.contains(&id("a.rs", &["adds twice"], &[])));
        assert!(!test.contains(&id("a.rs", &["adds", "in_a_module"], &[])));
        assert!(!test.contains(&id("b.rs", &["adds"], &[])));
        assert!(!id("a.rs", &["adds"], &["one"]).contains(&test));
    }

    #[test]
    fn a_check_of_any_scenario_contains_only_that_check() {
        let any = TestId::of_check("suite", None, "ping");
        assert_eq!(any.as_str(), "suite::*#ping");
        assert!(any.contains(&TestId::of_suite("suite", "basic#ping")));
        assert!(!any.contains(&TestId::of_suite("suite", "basic#pong")));
        assert!(!any.contains(&TestId::of_suite("suite", "ping")));
    }

    #[test]
    fn brackets_inside_a_parameter_do_not_split_it() {
        let brackets = Notation {
            separator: "::",
            case_open: "[",
            case_close: "]",
        };
        assert_eq!(brackets.parse_case("[a[b]]"), [Arc::from("a[b]")]);
        assert_eq!(
            brackets.parse_case("[1][2]"),
            [Arc::from("1"), Arc::from("2")]
        );
    }
}
