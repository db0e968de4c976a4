//! Whether a test, or the code under test, has provably changed since a result that came with no fingerprint.
//!
//! Neither clock proves that alone. A checkout gives every file a new time on the disk, and a commit
//! is often made after its tests have run. So a change counts only if both put it after the result.
//! Results that lay on this disk before the change are surer, since git knows what was checked out then.

use std::cell::{LazyCell, OnceCell, RefCell};
use std::collections::BTreeMap;
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use jiff::{SignedDuration, Timestamp};
use rustc_hash::{FxHashMap, FxHashSet};

use super::code::{Code, Part};
use super::observe::Identified;
use super::{ResultFile, stale};
use crate::diagnostic::Diagnostic;
use crate::files::Tree;
use crate::files::history::{self, History, Reflog};
use crate::frameworks::{self, TestFile, TestFiles};
use crate::model::{Date, Owner};

const HEAD: &str = "HEAD";

/// Runners and git round their times down to a whole second.
const ROUNDING: SignedDuration = SignedDuration::from_secs(1);

/// How long results may wait on someone's disk before they are committed along with their test.
const WAIT_FOR_COMMIT: SignedDuration = SignedDuration::from_hours(7 * 24);

/// How long a checkout may take between writing one file and another.
const CHECKOUT: SignedDuration = SignedDuration::from_secs(60);

/// A commit, which is `None` for the working tree, and a path in it.
type FileVersion = (Option<String>, String);

pub struct Ages<'a> {
    tree: &'a Tree,
    test_files: &'a TestFiles,
    /// The date of the oldest result that will be asked about.
    oldest: Timestamp,
    history: OnceCell<History>,
    reflog: OnceCell<Reflog>,
    /// The tree of each commit that has been looked at.
    commits: RefCell<FxHashMap<String, Option<Arc<Tree>>>>,
    codes: RefCell<FxHashMap<FileVersion, Option<Code>>>,
    /// The commit that the branch was at, at each time that has been asked about.
    commits_by_time: RefCell<FxHashMap<Timestamp, Option<String>>>,
    changed_code: OnceCell<Vec<String>>,
}

impl<'a> Ages<'a> {
    pub fn new(test_files: &'a TestFiles, results: &[ResultFile]) -> Self {
        let dates = results.iter().flat_map(|file| {
            let records = file.parsed.records.iter();
            records.filter_map(|record| file.date_of(record))
        });
        Self {
            tree: &test_files.tree,
            test_files,
            oldest: dates.map(Date::latest).min().unwrap_or_default(),
            history: OnceCell::new(),
            reflog: OnceCell::new(),
            codes: RefCell::default(),
            commits: RefCell::default(),
            commits_by_time: RefCell::default(),
            changed_code: OnceCell::new(),
        }
    }

    /// Takes out the `results` of `file` that are older than their covering test, with an error for
    /// each test file, or else all of them if they are older than the code under test. Where `run`
    /// has left a fingerprint, that decides instead.
    pub fn drop_outdated(
        &self,
        results: &mut Vec<Identified>,
        file: &ResultFile,
        covering_owners: &FxHashSet<&Owner>,
    ) -> Vec<Diagnostic> {
        let mut errors = BTreeMap::new();
        for (path, date) in oldest_dates(results, file, covering_owners) {
            let is_fingerprinted = file
                .origin
                .tree
                .as_ref()
                .is_some_and(|tree| tree.has(&path));
            if !is_fingerprinted
                && let Some(changed) =
                    self.change_after(&path, Part::Whole, date.latest(), &file.path)
            {
                let error = stale::older_than_test(&file.path, date, &path, changed);
                errors.insert(path, error);
            }
        }
        results.retain(|result| !errors.contains_key(result.test.owner_name()));
        let of_code = self.check_code_under_test(results, file, covering_owners);
        if of_code.is_some() {
            results.clear();
        }
        errors.into_values().chain(of_code).collect()
    }

    /// An error if any of the project's code has changed since the `results` of `file`.
    fn check_code_under_test(
        &self,
        results: &[Identified],
        file: &ResultFile,
        covering_owners: &FxHashSet<&Owner>,
    ) -> Option<Diagnostic> {
        if file.origin.tree.is_some() || file.origin.was_started_by_run() {
            return None;
        }
        let covering = results
            .iter()
            .filter(|it| covering_owners.contains(it.test.owner()));
        let dates = covering.filter_map(|it| file.date_of(&it.record));
        let date = dates.min_by_key(|date| date.latest())?;
        let changed_code = self
            .changed_code
            .get_or_init(|| self.find_changed_code(covering_owners));
        changed_code.iter().find_map(|path| {
            let changed = self.change_after(path, Part::OutsideTests, date.latest(), &file.path)?;
            // A history that starts later does not say what the code was like before.
            let in_checkout = self.reflog().head_at(date.latest()).map(str::to_owned);
            let then = in_checkout.or_else(|| self.commit_at(date.latest()))?;
            let is_new_test = frameworks::has_only_tests(path)
                && self.test_files.has_named_tests(path)
                && self.code(Some(&then), path, Part::Whole).is_none();
            (!is_new_test).then(|| stale::older_than_code(&file.path, date, path, changed))
        })
    }

    /// The tracked code that may have changed since the oldest result. A file that is one test as a
    /// whole outdates only its own results.
    fn find_changed_code(&self, covering_owners: &FxHashSet<&Owner>) -> Vec<String> {
        let is_newer = |path: &str| {
            history::modified(&self.tree.root().join(path)).is_some_and(|time| time > self.oldest)
        };
        // A new checkout has made every file newer.
        let is_new_checkout = LazyCell::new(|| self.reflog().head_at(self.oldest).is_none());
        let is_touched = |path: &str| {
            !*is_new_checkout
                || self.last_commit_of(path).is_some()
                || self
                    .tree_of(HEAD)
                    .is_some_and(|head| self.tree.differs_from(&head, path))
        };
        let is_one_test = |path: &str| {
            covering_owners.contains(&Owner::File(path.into()))
                && !self.test_files.has_named_tests(path)
        };
        let tracked = self.tree.tracked_files().into_iter();
        tracked
            .filter(|path| frameworks::is_code(path) && is_newer(path))
            .filter(|path| is_touched(path) && !is_one_test(path))
            .collect()
    }

    /// When `part` of the file at `path` was changed, if that was after a result in `result_file` that
    /// was produced no later than `ran`.
    fn change_after(
        &self,
        path: &str,
        part: Part,
        ran: Timestamp,
        result_file: &Path,
    ) -> Option<Timestamp> {
        let is_later = |time: Timestamp| time.duration_since(ran) > ROUNDING;
        let on_disk = history::modified(&self.tree.root().join(path))?;
        if !is_later(on_disk) {
            return None;
        }
        let were_here_first = history::arrived(result_file)
            .is_some_and(|time| on_disk.duration_since(time) > ROUNDING);
        if were_here_first && let Some(then) = self.reflog().head_at(ran) {
            return (self.code(Some(then), path, part) != self.code(None, path, part))
                .then_some(on_disk);
        }
        let changed = match self.committed_version(path, part) {
            Version::Same if self.came_with_results(path, on_disk, ran, result_file) => {
                return None;
            }
            Version::Same => self.last_commit_of(path)?.min(on_disk),
            Version::Other => on_disk,
            // With no commit to go by, a copy of the project looks like an edit of every file.
            Version::None if is_later(history::created(self.tree.root())?) => return None,
            Version::None => on_disk,
        };
        (is_later(changed) && !self.was_the_same_at(path, part, ran)).then_some(changed)
    }

    /// Whether the results were committed with the test or after it, and checked out with it too.
    /// The test was then written at some unknown time before that commit.
    fn came_with_results(
        &self,
        path: &str,
        on_disk: Timestamp,
        ran: Timestamp,
        result_file: &Path,
    ) -> bool {
        let Some(committed) = self.last_commit_of(path) else {
            return false;
        };
        let arrived = history::modified(result_file);
        self.last_commit_of(&result_file.to_string_lossy()) >= Some(committed)
            && committed.duration_since(ran) < WAIT_FOR_COMMIT
            && arrived.is_some_and(|arrived| on_disk.duration_since(arrived) < CHECKOUT)
    }

    fn reflog(&self) -> &Reflog {
        self.reflog.get_or_init(|| Reflog::of(self.tree.root()))
    }

    fn last_commit_of(&self, path: &str) -> Option<Timestamp> {
        let history = self
            .history
            .get_or_init(|| History::since(self.tree.root(), self.oldest));
        history.last_commit_of(&self.tree.in_repository(path))
    }

    fn tree_of(&self, commit: &str) -> Option<Arc<Tree>> {
        let mut commits = self.commits.borrow_mut();
        let read = || self.tree.at_commit(commit).ok().map(Arc::new);
        commits
            .entry(commit.to_owned())
            .or_insert_with(read)
            .clone()
    }

    fn commit_at(&self, time: Timestamp) -> Option<String> {
        let mut known = self.commits_by_time.borrow_mut();
        known
            .entry(time)
            .or_insert_with(|| history::commit_at(self.tree.root(), time))
            .clone()
    }

    fn committed_version(&self, path: &str, part: Part) -> Version {
        match self.code(Some(HEAD), path, part) {
            None => Version::None,
            code if code == self.code(None, path, part) => Version::Same,
            Some(_) => Version::Other,
        }
    }

    /// Whether the branch had this very code at `time`, so that only annotations have changed since.
    fn was_the_same_at(&self, path: &str, part: Part, time: Timestamp) -> bool {
        let then = self
            .commit_at(time)
            .and_then(|commit| self.code(Some(&commit), path, part));
        then.is_some() && then == self.code(None, path, part)
    }

    /// `None` if the `commit`, or else the working tree, has no such file.
    fn code(&self, commit: Option<&str>, path: &str, part: Part) -> Option<Rc<str>> {
        let read = || {
            let file = match commit {
                None => self.test_files.get(path)?,
                Some(commit) => {
                    let source = self.tree_of(commit)?.read_lossy(path).ok()?;
                    Arc::new(TestFile::new(Arc::new(source), self.test_files))
                }
            };
            Some(Code::of(&file))
        };
        let mut codes = self.codes.borrow_mut();
        let code = codes
            .entry((commit.map(str::to_owned), path.to_owned()))
            .or_insert_with(read);
        Some(code.as_ref()?.part(part))
    }
}

/// The date of the oldest of the `results` of each covering test file.
fn oldest_dates(
    results: &[Identified],
    file: &ResultFile,
    covering_owners: &FxHashSet<&Owner>,
) -> BTreeMap<Arc<str>, Date> {
    let mut dates = BTreeMap::new();
    for Identified { test, record, .. } in results {
        if let Owner::File(path) = test.owner()
            && covering_owners.contains(test.owner())
            && let Some(date) = file.date_of(record)
        {
            let oldest = dates.entry(path.clone()).or_insert(date);
            *oldest = std::cmp::min_by_key(*oldest, date, |date| date.latest());
        }
    }
    dates
}

/// What HEAD has of a file.
enum Version {
    Same,
    Other,
    None,
}
