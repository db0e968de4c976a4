//! The projects that are served, and the building of their snapshots.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::Sender;
use std::thread;
use std::time::{Duration, Instant};

use super::Event;
use super::diagnostics::Standing;
use super::documents::Documents;
use super::snapshot::{Order, Snapshot};
use crate::config::{CONFIG_FILE, Location};
use crate::files::{Tree, paths};
use crate::frameworks;
use crate::workspace::{Kept, Workspace};

/// That of the main thread, on which the other commands read a project.
const STACK_BYTES: usize = 8 << 20;

/// How long a snapshot is believed, where nothing reports changes on the disk.
const SHELF_LIFE: Duration = Duration::from_secs(1);

pub struct Served {
    pub location: Location,
    shown_root: PathBuf,
    disk: Arc<Tree>,
    pub snapshot: Option<Box<Snapshot>>,
    /// That of the snapshot or, while the config is broken, the last that there was.
    pub workspace: Option<Arc<Workspace>>,
    pub standing: Standing,
    /// The number of the last change that concerns it.
    wanted: u64,
    /// The number of the last change after which nothing can be kept. Typing in code is no such change.
    whole_read_wanted: u64,
    is_building: bool,
    built: Instant,
}

impl Served {
    /// Whether its snapshot has every change up to `generation`.
    pub fn has_seen(&self, generation: u64) -> bool {
        self.snapshot
            .as_ref()
            .is_some_and(|it| it.generation >= generation.min(self.wanted))
    }

    fn kept(&self) -> Option<Arc<Kept>> {
        let snapshot = self.snapshot.as_ref()?;
        let is_current = snapshot.generation >= self.whole_read_wanted;
        is_current.then(|| snapshot.kept.clone())
    }

    /// `generation` is the number of the last change. No snapshot up to that one has the new listing.
    fn forget_listing(&mut self, generation: u64) {
        self.whole_read_wanted = generation + 1;
        self.disk = Arc::new(Tree::new(&self.location.root));
    }

    pub fn take(&mut self, snapshot: Box<Snapshot>) {
        self.is_building = false;
        self.built = Instant::now();
        self.standing.update(&snapshot, &self.location.config_file);
        let workspace = snapshot.workspace.clone().or(self.workspace.clone());
        let old = (
            self.snapshot.replace(snapshot),
            std::mem::replace(&mut self.workspace, workspace),
        );
        // Freeing a large one takes longer than a request may wait.
        thread::spawn(move || drop(old));
    }
}

/// By their roots.
#[derive(Default)]
pub struct Projects {
    all: BTreeMap<PathBuf, Served>,
    /// How many changes there have been.
    pub generation: u64,
}

impl Projects {
    pub fn iter(&self) -> impl Iterator<Item = &Served> {
        self.all.values()
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut Served> {
        self.all.values_mut()
    }

    pub fn at_mut(&mut self, root: &Path) -> Option<&mut Served> {
        self.all.get_mut(root)
    }

    /// The innermost that holds a real `file`, and then the others, whose globs may reach it.
    pub fn around(&self, file: &Path) -> impl Iterator<Item = &Served> {
        let innermost = self
            .all
            .values()
            .rfind(|it| file.starts_with(&it.location.root));
        innermost
            .into_iter()
            .chain(self.all.values().filter(move |_| innermost.is_none()))
    }

    /// `shown` is a folder in it, as the editor names that.
    pub fn add(&mut self, location: Location, shown: &Path) {
        let is_root =
            |folder: &&Path| dunce::canonicalize(folder).is_ok_and(|it| it == location.root);
        let shown_root = shown
            .ancestors()
            .find(is_root)
            .unwrap_or(&location.root)
            .to_owned();
        self.generation += 1;
        self.all.entry(location.root.clone()).or_insert(Served {
            disk: Arc::new(Tree::new(&location.root)),
            location,
            shown_root,
            snapshot: None,
            workspace: None,
            standing: Standing::default(),
            wanted: self.generation,
            whole_read_wanted: 0,
            is_building: false,
            built: Instant::now(),
        });
    }

    /// Adds the project that `path` is in, and says whether there is one.
    pub fn add_around(&mut self, path: &Path) -> bool {
        let Some(folder) = path.ancestors().find(|it| it.is_dir()) else {
            return false;
        };
        let location = Location::above(folder).ok().filter(Location::has_project);
        location
            .map(|location| self.add(location, folder))
            .is_some()
    }

    /// Adds the project of a workspace's `folder`, or else those below it. One that lies in another,
    /// as a test's fixture may, waits until a file of it is opened.
    pub fn add_folder(&mut self, folder: &Path) {
        if self.add_around(folder) || paths::repository_top(folder).is_none() {
            return;
        }
        let Ok(Location { root, .. }) = Location::at(folder) else {
            return;
        };
        let tree = Tree::new(&root);
        let configs = tree
            .files()
            .iter()
            .filter(|path| paths::file_name(path) == CONFIG_FILE);
        let homes = Vec::from_iter(configs.map(|path| paths::folder(path)));
        for home in homes
            .iter()
            .filter(|home| !paths::ancestors(home).any(|it| homes.contains(&it)))
        {
            self.add_around(&folder.join(home));
        }
    }

    pub fn remove_below(&mut self, folder: &Path) {
        self.all.retain(|_, it| !it.shown_root.starts_with(folder));
    }

    /// Files may have come or gone, so the next snapshots list them again.
    pub fn forget_listings(&mut self) {
        for served in self.all.values_mut() {
            served.forget_listing(self.generation);
        }
    }

    /// Counts it as a change that a snapshot has grown old.
    pub fn expire_snapshots(&mut self) {
        let is_old = |it: &&mut Served| !it.is_building && it.built.elapsed() > SHELF_LIFE;
        for served in self.all.values_mut().filter(is_old) {
            served.forget_listing(self.generation);
            self.generation += 1;
            served.wanted = self.generation;
        }
    }

    /// A real `file` has changed, in the editor or on the disk.
    pub fn note_change(&mut self, file: &Path) {
        self.generation += 1;
        self.all
            .retain(|root, it| !file.starts_with(root) || it.location.has_project());
        for served in self.all.values_mut() {
            if served
                .snapshot
                .as_ref()
                .is_none_or(|it| it.files.path_to(file).is_some())
            {
                served.wanted = self.generation;
                if !frameworks::is_code(&file.to_string_lossy()) {
                    served.whole_read_wanted = served.whole_read_wanted.max(self.generation);
                }
            }
        }
    }

    /// Builds each snapshot that is behind. One that is being built has to finish first.
    pub fn start_builds(&mut self, documents: &Documents, events: &Sender<Event>) {
        let generation = self.generation;
        for served in self
            .all
            .values_mut()
            .filter(|it| !it.is_building && !it.has_seen(generation))
        {
            let order = Order {
                location: served.location.clone(),
                shown_root: served.shown_root.clone(),
                disk: served.disk.clone(),
                documents: documents.clone(),
                generation,
                earlier_buffers: served
                    .snapshot
                    .as_ref()
                    .map(|it| it.files.buffers.clone())
                    .unwrap_or_default(),
                kept: served.kept(),
            };
            let (root, events) = (served.location.root.clone(), events.clone());
            let build = move || {
                events
                    .send(Event::Built(root, Box::new(Snapshot::build(order))))
                    .is_ok()
            };
            served.is_building = thread::Builder::new()
                .stack_size(STACK_BYTES)
                .spawn(build)
                .is_ok();
        }
    }
}
