//! The names of a folder's files, with its links followed. Paths are from the project root.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::store::{Entry, EntryKind, Located, Store, entries_below};
use super::{Absence, Absent, paths};
use crate::diagnostic::{Code, Diagnostic, Result, limits};

#[derive(Clone, Default)]
pub struct Listing {
    /// Every name under which a file can be read. Sorted.
    pub names: Vec<Arc<str>>,
    /// For each name that goes through a link, the real path of its file.
    pub link_targets: FxHashMap<Arc<str>, Arc<str>>,
    pub absent: Vec<Absent>,
    /// Nested repositories, and links to ignored files and folders. git lists these, but not what
    /// they hold.
    pub opaque: Vec<Arc<str>>,
    /// A warning for each thing that could not be listed.
    pub problems: Vec<Diagnostic>,
}

impl Listing {
    /// Lists `folder`. Both it and the project's `root` are given from the top of the repository.
    pub fn read(store: &dyn Store, folder: &str, root: &str) -> Result<Self> {
        let entries = store.entries(folder)?;
        let mut builder = Builder {
            store,
            root,
            folder,
            entries: &entries,
            all_entries: None,
            followed_folders: Vec::new(),
            linked_names: 0,
            listing: Self::default(),
        };
        for entry in &entries {
            builder.add(entry, &entry.path)?;
        }
        let mut listing = builder.listing;
        listing.names.sort();
        listing.names.dedup();
        Ok(listing)
    }

    pub fn has_name(&self, path: &str) -> bool {
        self.names
            .binary_search_by(|name| (**name).cmp(path))
            .is_ok()
    }
}

struct Builder<'a> {
    store: &'a dyn Store,
    root: &'a str,
    folder: &'a str,
    entries: &'a [Entry],
    /// The whole repository, once a link has led out of `folder`.
    all_entries: Option<Vec<Entry>>,
    /// The targets of the links that are being followed. A link back to one of them is a loop.
    followed_folders: Vec<String>,
    linked_names: usize,
    listing: Listing,
}

impl Builder<'_> {
    /// Adds `entry` under `name`, which is its own path unless a link led to it.
    fn add(&mut self, entry: &Entry, name: &str) -> Result<()> {
        match &entry.kind {
            EntryKind::File => self.add_file(name, &entry.path),
            EntryKind::Link => self.add_link(name, &entry.path)?,
            EntryKind::NestedRepository => self.listing.opaque.push(self.project_path(name)),
            EntryKind::Absent(reason) => self.add_absent(name, reason.clone()),
            EntryKind::Unlistable(reason) => {
                let help = "nothing in it was read; fix it, or name it in .gitignore";
                self.listing
                    .problems
                    .push(Diagnostic::warning(Code::Unreadable, reason, help));
            }
        }
        Ok(())
    }

    fn add_file(&mut self, name: &str, real: &str) {
        let path = self.project_path(name);
        if name != real {
            self.listing
                .link_targets
                .insert(path.clone(), self.project_path(real));
        }
        self.listing.names.push(path);
    }

    fn add_absent(&mut self, name: &str, reason: Absence) {
        self.listing.absent.push(Absent {
            path: self.project_path(name),
            reason,
        });
    }

    fn add_link(&mut self, name: &str, link: &str) -> Result<()> {
        match self.store.locate(link) {
            Located::File(real) if self.is_listed(&real)? => self.add_file(name, &real),
            Located::File(_) => self.listing.opaque.push(self.project_path(name)),
            Located::Folder(real) => self.add_linked_folder(name, link, real)?,
            Located::Absent(reason) => self.add_absent(name, reason),
            Located::Outside => self.add_absent(name, Absence::LinkOutside),
            Located::Nothing => self.add_absent(name, Absence::BrokenLink),
            Located::Special => {}
        }
        Ok(())
    }

    fn add_linked_folder(&mut self, name: &str, link: &str, real: String) -> Result<()> {
        if paths::is_within(link, &real) || self.followed_folders.contains(&real) {
            return Ok(());
        }
        let known = self.entries_around(&real)?;
        let own_entry = known
            .binary_search_by(|entry| entry.path.cmp(&real))
            .map(|at| known[at].clone());
        let entries = entries_below(known, &real).to_vec();
        // An empty submodule has an entry of its own, and none below it.
        if let Ok(own_entry) = own_entry {
            return self.add(&own_entry, name);
        }
        if entries.is_empty() {
            self.listing.opaque.push(self.project_path(name));
        }
        // Links that lead to more links can multiply the names without end.
        self.linked_names += entries.len();
        if self.linked_names > limits::LINKED_FILES {
            let help = format!("remove or ignore some links to folders, such as `{link}`");
            return limits::exceeded(
                "the number of files behind links",
                limits::LINKED_FILES,
                &help,
            )
            .fail();
        }
        let real_length = real.len();
        self.followed_folders.push(real);
        for entry in &entries {
            self.add(entry, &format!("{name}{}", &entry.path[real_length..]))?;
        }
        self.followed_folders.pop();
        Ok(())
    }

    fn is_listed(&mut self, path: &str) -> Result<bool> {
        Ok(self
            .entries_around(path)?
            .binary_search_by(|entry| entry.path.as_str().cmp(path))
            .is_ok())
    }

    /// The entries of a folder that holds `path`.
    fn entries_around(&mut self, path: &str) -> Result<&[Entry]> {
        if paths::is_within(path, self.folder) {
            return Ok(self.entries);
        }
        let all_entries = match self.all_entries.take() {
            Some(known) => known,
            None => self.store.entries("")?,
        };
        Ok(self.all_entries.insert(all_entries))
    }

    fn project_path(&self, from_top: &str) -> Arc<str> {
        if self.root.is_empty() {
            from_top.into()
        } else {
            paths::relative(self.root, from_top).into()
        }
    }
}
