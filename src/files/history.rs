//! When files were changed, according to git and to the disk.

use std::fs::Metadata;
use std::path::Path;
use std::time::SystemTime;

use jiff::{SignedDuration, Timestamp};
use rustc_hash::FxHashMap;

use super::git;
use crate::model::Date;

/// The commits that a checkout has had since some moment.
pub struct History {
    /// When each file was last committed, by its path from the top of the repository.
    last_commits: FxHashMap<String, Timestamp>,
}

impl History {
    /// It is empty where git has nothing to say.
    pub fn since(folder: &Path, start: Timestamp) -> Self {
        // A slash opens each commit's line, since no path can start with one.
        let log = git::output(git::command(folder).args([
            "log",
            "-z",
            "--name-only",
            "--no-renames",
            "--no-relative",
            "--no-show-signature",
            "--root",
            "--format=/%at %P",
            &format!("--since=@{}", start.as_second()),
        ]));
        Self::parse(&log.unwrap_or_default(), &|| {
            git::is_shallow(folder).unwrap_or(true)
        })
    }

    fn parse(log: &[u8], is_shallow: &dyn Fn() -> bool) -> Self {
        let mut last_commits = FxHashMap::default();
        let mut commit_time = None;
        for record in git::records(log) {
            let record = String::from_utf8_lossy(record);
            if let Some(header) = record.strip_prefix('/') {
                let (seconds, parents) = header.split_once(' ').unwrap_or((header, ""));
                // The oldest commit of a shallow clone seems to add every file.
                let is_cut_off = parents.is_empty() && is_shallow();
                commit_time = if is_cut_off { None } else { time_of(seconds) };
            } else if let Some(time) = commit_time {
                let path = record.trim_start_matches('\n').to_owned();
                let last = last_commits.entry(path).or_insert(time);
                *last = time.max(*last);
            }
        }
        Self { last_commits }
    }

    /// The author's date, which a rebase leaves alone. `path` is from the top of the repository.
    pub fn last_commit_of(&self, path: &str) -> Option<Timestamp> {
        self.last_commits.get(path).copied()
    }
}

fn time_of(seconds: &str) -> Option<Timestamp> {
    Timestamp::from_second(seconds.parse().ok()?).ok()
}

/// The commit that the checkout's branch was at, at `time`.
pub fn commit_at(folder: &Path, time: Timestamp) -> Option<String> {
    let before = format!("--before=@{}", time.as_second());
    let arguments = ["rev-list", "-1", "--first-parent", &before, "HEAD"];
    git::first_line(git::command(folder).args(arguments)).filter(|commit| !commit.is_empty())
}

/// The commits that this checkout has had as its HEAD, newest first, each with when it came.
pub struct Reflog(Vec<(Timestamp, String)>);

impl Reflog {
    /// It is empty where git keeps none.
    pub fn of(folder: &Path) -> Self {
        let arguments = [
            "log",
            "--walk-reflogs",
            "--no-show-signature",
            "--date=unix",
            "--format=%H %gd",
            "HEAD",
        ];
        let log = git::output(git::command(folder).args(arguments)).unwrap_or_default();
        let entry = |line: &str| {
            let (commit, seconds) = line.strip_suffix('}')?.split_once(" HEAD@{")?;
            Some((time_of(seconds)?, commit.to_owned()))
        };
        Self(
            String::from_utf8_lossy(&log)
                .lines()
                .filter_map(entry)
                .collect(),
        )
    }

    /// `None` if the checkout is younger than `time`, or has forgotten.
    pub fn head_at(&self, time: Timestamp) -> Option<&str> {
        let (_, commit) = self.0.iter().find(|(since, _)| *since <= time)?;
        Some(commit)
    }
}

/// When `file` came to this disk, whatever time an archive has given it.
pub fn arrived(file: &Path) -> Option<Timestamp> {
    arrival(&file.metadata().ok()?)
}

/// When `file` was last written. An archive may have set that time from another time zone's clock.
pub fn date_on_disk(file: &Path) -> Option<Date> {
    const SAME_MOMENT: SignedDuration = SignedDuration::from_secs(2);
    const FURTHEST_EAST: SignedDuration = SignedDuration::from_hours(14);
    let metadata = file.metadata().ok()?;
    let modified = timestamp(metadata.modified().ok()?)?;
    if arrival(&metadata).is_some_and(|time| time.duration_since(modified) < SAME_MOMENT) {
        Date::exact(modified)
    } else {
        Date::local(modified.checked_add(FURTHEST_EAST).ok()?)
    }
}

/// A time that only this machine's clock can have set.
#[cfg(unix)]
fn arrival(metadata: &Metadata) -> Option<Timestamp> {
    Timestamp::from_second(std::os::unix::fs::MetadataExt::ctime(metadata)).ok()
}

#[cfg(not(unix))]
fn arrival(metadata: &Metadata) -> Option<Timestamp> {
    timestamp(metadata.created().ok()?)
}

pub fn modified(file: &Path) -> Option<Timestamp> {
    timestamp(file.metadata().ok()?.modified().ok()?)
}

pub fn created(file: &Path) -> Option<Timestamp> {
    timestamp(file.metadata().ok()?.created().ok()?)
}

fn timestamp(time: SystemTime) -> Option<Timestamp> {
    time.try_into().ok()
}

#[cfg(test)]
mod tests {
    use super::History;

    const LOG: &[u8] = b"/300 b\0\na.py\0/400 a\0\na.py\0b.py\0/100 \0\na.py\0c.py\0";

    fn seconds(history: &History) -> [Option<i64>; 3] {
        ["a.py", "b.py", "c.py"].map(|path| Some(history.last_commit_of(path)?.as_second()))
    }

    #[test]
    fn a_file_has_the_date_of_its_newest_commit() {
        let history = History::parse(LOG, &|| false);
        assert_eq!(seconds(&history), [Some(400), Some(400), Some(100)]);
    }

    #[test]
    fn the_edge_of_a_shallow_clone_dates_nothing() {
        let history = History::parse(LOG, &|| true);
        assert_eq!(seconds(&history), [Some(400), Some(400), None]);
    }
}
