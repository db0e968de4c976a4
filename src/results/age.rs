//! Whether a test, or the code under test, has provably changed since a result that came with no fingerprint.
//!
//! Neither clock proves that alone. A checkout gives every file a new time on the disk, and a commit
//! is often made after its tests have run. So a change counts only if both put it after the result.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use jiff::{SignedDuration, Timestamp};
use rustc_hash::{FxHashMap, FxHashSet};

use super::observe::Identified;
use super::{ResultFile, stale};
use crate::claims::annotation;
use crate::diagnostic::Diagnostic;
use crate::files::history::{self, History};
use crate::files::{Source, Tree, paths};
use crate::frameworks::{self, TestFile, TestFiles};
use crate::model::{Date, Owner};

/// Runners and git round their times down to a whole second.
const ROUNDING: SignedDuration = SignedDuration::from_secs(1);

/// How long results may wait on someone's disk before they are committed along with their test.
const WAIT_FOR_COMMIT: SignedDuration = SignedDuration::from_hours(7 * 24);

/// How long a checkout may take between writing one file and another.
const CHECKOUT: SignedDuration = SignedDuration::from_secs(60);

pub struct Ages<'a> {
    tree: &'a Tree,
    test_files: &'a TestFiles,
    /// The date of the oldest result that will be asked about.
    oldest: Timestamp,
    history: OnceCell<History>,
    head: OnceCell<Option<Tree>>,
    /// The tree of each commit that has been looked at.
    commits: RefCell<FxHashMap<String, Option<Tree>>>,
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
            head: OnceCell::new(),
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
                && let Some(changed) = self.change_after(&path, date.latest(), &file.path)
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
        let process = file.origin.process.as_ref();
        if file.origin.tree.is_some() || process.is_some_and(|it| it.started.is_some()) {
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
            let changed = self.change_after(path, date.latest(), &file.path)?;
            // A history that starts later does not say what the code was like before.
            self.commit_at(date.latest())?;
            Some(stale::older_than_code(&file.path, date, path, changed))
        })
    }

    /// The tracked code that may have changed since the oldest result. A file of tests is left out,
    /// since it outdates only its own results.
    fn find_changed_code(&self, covering_owners: &FxHashSet<&Owner>) -> Vec<String> {
        let is_newer = |path: &String| {
            history::modified(&self.tree.root().join(path)).is_some_and(|time| time > self.oldest)
        };
        // A new checkout has made every file newer.
        let is_touched = |path: &String| {
            self.last_commit_of(path).is_some()
                || self
                    .head()
                    .is_some_and(|head| self.tree.differs_from(head, path))
        };
        let is_file_of_tests = |path: &String| {
            frameworks::has_only_tests(path)
                && (covering_owners.contains(&Owner::File(path.as_str().into()))
                    || self.test_files.has_named_tests(path))
        };
        let tracked = self.tree.tracked_files().into_iter();
        tracked
            .filter(|path| !paths::is_within(path, "..") && frameworks::is_code(path))
            .filter(|path| is_newer(path) && is_touched(path) && !is_file_of_tests(path))
            .filter(|path| !self.was_the_same_at(path, self.oldest))
            .collect()
    }

    /// When the file at `path` was changed, if that was after a result in `result_file` that
    /// was produced no later than `ran`.
    fn change_after(&self, path: &str, ran: Timestamp, result_file: &Path) -> Option<Timestamp> {
        let is_later = |time: Timestamp| time.duration_since(ran) > ROUNDING;
        let on_disk = history::modified(&self.tree.root().join(path))?;
        if !is_later(on_disk) {
            return None;
        }
        let changed = match self.committed_version(path) {
            Version::Same if self.came_with_results(path, on_disk, ran, result_file) => {
                return None;
            }
            Version::Same => self.last_commit_of(path)?.min(on_disk),
            Version::Other => on_disk,
            // With no commit to go by, a copy of the project looks like an edit of every file.
            Version::None if is_later(history::created(self.tree.root())?) => return None,
            Version::None => on_disk,
        };
        (is_later(changed) && !self.was_the_same_at(path, ran)).then_some(changed)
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

    fn last_commit_of(&self, path: &str) -> Option<Timestamp> {
        let history = self
            .history
            .get_or_init(|| History::since(self.tree.root(), self.oldest));
        history.last_commit_of(&self.tree.in_repository(path))
    }

    fn head(&self) -> Option<&Tree> {
        self.head
            .get_or_init(|| self.tree.at_commit("HEAD").ok())
            .as_ref()
    }

    fn commit_at(&self, time: Timestamp) -> Option<String> {
        let mut known = self.commits_by_time.borrow_mut();
        known
            .entry(time)
            .or_insert_with(|| history::commit_at(self.tree.root(), time))
            .clone()
    }

    fn committed_version(&self, path: &str) -> Version {
        match self.head().and_then(|head| self.code_in(head, path)) {
            None => Version::None,
            Some(code) if Some(&code) == self.code_now(path).as_ref() => Version::Same,
            Some(_) => Version::Other,
        }
    }

    /// Whether the branch had this very code at `time`, so that only annotations have changed since.
    fn was_the_same_at(&self, path: &str, time: Timestamp) -> bool {
        let Some(commit) = self.commit_at(time) else {
            return false;
        };
        let mut commits = self.commits.borrow_mut();
        let then = commits
            .entry(commit)
            .or_insert_with_key(|commit| self.tree.at_commit(commit).ok());
        let code = then.as_ref().and_then(|then| self.code_in(then, path));
        code.is_some() && code == self.code_now(path)
    }

    fn code_now(&self, path: &str) -> Option<String> {
        Some(code_of(&*self.test_files.get(path)?))
    }

    fn code_in(&self, tree: &Tree, path: &str) -> Option<String> {
        let source: Source = tree.read_lossy(path).ok()?;
        Some(code_of(&TestFile::new(Arc::new(source), self.test_files)))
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

/// The file without its annotations and blank lines. Annotating a test does not outdate its results.
fn code_of(file: &TestFile) -> String {
    let text = file.text();
    let (mut code, mut copied) = (String::new(), 0);
    for comment in &file.outline.comments {
        if text
            .get(comment.clone())
            .is_some_and(annotation::has_marker)
        {
            code.push_str(text.get(copied..comment.start).unwrap_or_default());
            copied = comment.end;
        }
    }
    code.push_str(text.get(copied..).unwrap_or_default());
    let lines = code.lines().map(str::trim_end);
    lines
        .filter(|line| !line.is_empty())
        .collect::<Vec<_>>()
        .join("\n")
}
