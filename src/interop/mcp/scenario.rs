//! The suite's folders of results: `[server-]SCENARIO-TIMESTAMP/checks.json`. Only the path says
//! which scenario ran, in which role, and for which revision.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use jiff::civil::DateTime;
use jiff::tz::Offset;
use regex::Regex;

use super::checks::FILE;
use crate::config::Config;
use crate::model::{Axis, AxisSet, Date, Record, TestId, natural_order};

static STAMPED: LazyLock<Regex> = lazy_regex!(r"^(.+)-(\d{4}-\d\d-\d\dT\d\d-\d\d-\d\d-\d{3}Z)$");
static REVISION: LazyLock<Regex> = lazy_regex!(r"^(\d{4}-\d\d-\d\d|draft)$");
const ROLES: [&str; 2] = ["server", "client"];
/// How many folders above a run are looked at, for its group or its revision.
const FOLDERS_ABOVE: usize = 3;

/// One run of one scenario.
#[derive(Clone, Debug)]
pub struct Scenario {
    /// The proposal that its checks cite first.
    pub group: Option<String>,
    folder: PathBuf,
    name: String,
    /// The name with each number of the folders above it that could be part of it, longest first.
    longer_names: Vec<String>,
    role: &'static str,
    rev: Option<String>,
    started: String,
}

impl Scenario {
    /// `None` unless `file` is a file of checks. `given` is what the user pointed at. The folders
    /// above that may give the role and the revision, but not the name.
    pub fn of_file(file: &Path, given: &Path) -> Option<Self> {
        if !file.ends_with(FILE) {
            return None;
        }
        let folder = file.parent()?;
        let mut parts = folder.iter().rev().filter_map(|part| part.to_str());
        let own_name = parts.next()?;
        let [own_name, started] = STAMPED
            .captures(own_name)
            .map_or([own_name, ""], |found| found.extract().1);
        // Nearest first. Those before the first that names a role or a revision may be groups, as in `auth/scope`.
        let above: Vec<&str> = parts.collect();
        let groups = above
            .iter()
            .take_while(|part| !names_role(part) && !REVISION.is_match(part))
            .count();
        let below_given = folder
            .strip_prefix(given)
            .map_or(0, |below| below.iter().count().saturating_sub(1));

        let by_folder = ROLES
            .into_iter()
            .find(|role| above.get(groups) == Some(role));
        // Only a client's run keeps the output of the program under test.
        let is_server_run = own_name.starts_with("server-") && !folder.join("stdout.txt").exists();
        let role = by_folder.unwrap_or(if is_server_run { "server" } else { "client" });
        let own_name = if role == "server" {
            own_name.strip_prefix("server-").unwrap_or(own_name)
        } else {
            own_name
        };
        let name_with = |depth: usize| {
            above[..depth]
                .iter()
                .rev()
                .chain([&own_name])
                .copied()
                .collect::<Vec<_>>()
                .join("/")
        };
        let rev = above
            .iter()
            .take(below_given + FOLDERS_ABOVE)
            .find(|part| REVISION.is_match(part));
        Some(Self {
            group: None,
            folder: folder.to_owned(),
            name: name_with(groups.min(below_given)),
            longer_names: (0..=groups.min(FOLDERS_ABOVE))
                .rev()
                .map(name_with)
                .collect(),
            role,
            rev: rev.map(|&rev| rev.to_owned()),
            started: started.to_owned(),
        })
    }

    /// When it started, going by its folder's name.
    pub fn date(&self) -> Option<Date> {
        let time = DateTime::strptime("%Y-%m-%dT%H-%M-%S-%fZ", &self.started).ok()?;
        Date::exact(Offset::UTC.to_timestamp(time).ok()?)
    }

    /// Takes the scenario's group from its `checks`.
    pub fn with_checks(self, checks: &[Record]) -> Self {
        static SEP: LazyLock<Regex> = lazy_regex!(r"^(?i)SEP-\d+");
        let mut references = checks.iter().flat_map(|check| &check.references);
        Self {
            group: references.find_map(|id| Some(SEP.find(id)?.as_str().to_uppercase())),
            ..self
        }
    }

    /// Its id as a test of `runner`. A path that points inside a group of scenarios has lost the
    /// group from the name, so a name with the folders above is taken if a cover has that one.
    pub fn id(&self, runner: &str, is_covering: impl Fn(&TestId) -> bool) -> TestId {
        let own = TestId::of_suite(runner, &self.name);
        if is_covering(&own) {
            return own;
        }
        let other = self
            .longer_names
            .iter()
            .map(|name| TestId::of_suite(runner, name))
            .find(is_covering);
        other
            .filter(|other| other.spelling().len() > self.name.len() || self.rev.is_none())
            .unwrap_or(own)
    }

    /// The project's revisions that the run counts for. `None` if nothing says which it is of.
    pub fn revisions(&self, revs: &Axis) -> Option<AxisSet> {
        if let Some(position) = self
            .folder
            .iter()
            .rev()
            .find_map(|part| revs.position(part.to_str()?))
        {
            return Some(AxisSet::only(position));
        }
        match self.rev {
            _ if !revs.is_named() => Some(revs.all()),
            // It is of a revision that the project does not have.
            Some(_) => Some(AxisSet::default()),
            None => (revs.len() == 1).then(|| revs.all()),
        }
    }

    /// The project's roles that the run counts for. `None` if the project names none.
    pub fn roles(&self, roles: &Axis) -> Option<AxisSet> {
        roles
            .is_named()
            .then(|| roles.position(self.role).into_iter().collect())
    }

    /// What the runs of one scenario in one folder have in common.
    fn series(&self) -> (Option<PathBuf>, String, &'static str) {
        (
            self.folder.parent().map(Path::to_owned),
            self.name.clone(),
            self.role,
        )
    }
}

fn names_role(folder: &str) -> bool {
    folder.split(['-', '_']).any(|word| ROLES.contains(&word))
}

/// The files that are missing below `folder` because a run made its own folder and then crashed.
pub fn unwritten_check_files(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let entries = ignore::WalkBuilder::new(folder)
        .standard_filters(false)
        .build()
        .flatten();
    let folders = entries.filter(|entry| entry.file_type().is_some_and(|kind| kind.is_dir()));
    let runs = folders.filter(|entry| STAMPED.is_match(&entry.file_name().to_string_lossy()));
    runs.map(|run| run.path().join(FILE))
        .filter(|file| !file.exists())
}

/// Of a scenario's runs in one folder only the newest counts, even if it is broken.
pub fn keep_newest_runs<T>(items: &mut Vec<T>, scenario_of: impl Fn(&T) -> Option<&Scenario>) {
    let mut newest = BTreeMap::<_, String>::new();
    for run in items.iter().filter_map(&scenario_of) {
        let started = newest.entry(run.series()).or_default();
        if run.started > *started {
            started.clone_from(&run.started);
        }
    }
    items.retain(|item| {
        scenario_of(item).is_none_or(|run| newest.get(&run.series()) == Some(&run.started))
    });
}

/// For a project with no catalogue: the revisions and roles that `config` leaves out are those of the `runs`.
pub fn with_axes_of(mut config: Config, runs: &[&Scenario]) -> Config {
    let revisions: Option<BTreeSet<&str>> = runs.iter().map(|run| run.rev.as_deref()).collect();
    if let (true, Some(revisions)) = (config.revisions.is_empty(), revisions) {
        let mut revisions = Vec::from_iter(revisions);
        revisions.sort_by(|a, b| natural_order(a, b));
        config.revisions = revisions.into_iter().collect();
    }
    if config.roles.is_empty() && config.role_groups.is_empty() {
        config.roles = ROLES
            .into_iter()
            .filter(|role| runs.iter().any(|run| run.role == *role))
            .collect();
    }
    config
}
