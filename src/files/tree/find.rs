//! Finding files by glob.

use std::sync::Arc;

use super::{Tree, outside_repository};
use crate::diagnostic::Result;
use crate::files::store::Located;
use crate::files::{Absent, Globs, paths};

/// What a glob names.
#[derive(Default)]
pub struct Matches {
    /// The files that git lists. If it lists none, those of the ignored folder that the glob points into.
    pub files: Vec<Arc<str>>,
    pub absent: Vec<Absent>,
    /// The nested repositories, and the links to ignored places, that the glob reaches.
    pub opaque: Vec<Arc<str>>,
}

impl Matches {
    pub fn is_empty(&self) -> bool {
        self.files.is_empty() && self.absent.is_empty()
    }
}

impl Tree {
    /// The files that git lists and `glob` names.
    pub fn find_listed(&self, glob: &str) -> Result<Matches> {
        let (globs, prefix) = (Globs::new([glob])?, Globs::literal_prefix(glob));
        let listing = self.listing_around(&prefix)?;
        let mut files = Vec::new();
        if paths::is_within(&prefix, "..") {
            let is_named = |name: &&Arc<str>| globs.is_match(&self.spelt_from(&prefix, name));
            files.extend(listing.names.iter().filter(is_named).cloned());
        } else {
            files.extend(
                listing
                    .has_name(&prefix)
                    .then(|| Arc::from(prefix.as_str())),
            );
            files.extend_from_slice(paths::sorted_below(&listing.names, &prefix, |name| name));
            files.retain(|name| globs.is_match(name));
        }
        let reaches = |folder: &str| Globs::reaches_into(glob, &self.spelt_from(&prefix, folder));
        let is_named = |absent: &&Absent| {
            globs.is_match(&self.spelt_from(&prefix, &absent.path))
                || absent.reason.may_be_folder() && reaches(&absent.path)
        };
        Ok(Matches {
            files,
            absent: listing.absent.iter().filter(is_named).cloned().collect(),
            opaque: listing
                .opaque
                .iter()
                .filter(|path| reaches(path))
                .cloned()
                .collect(),
        })
    }

    /// `path` by way of `folder`, if it lies there. A glob may go above the root and come back
    /// down, and then it spells the project's own files differently.
    fn spelt_from(&self, folder: &str, path: &str) -> String {
        let (folder_from_top, path_from_top) =
            (self.in_repository(folder), self.in_repository(path));
        if !paths::is_within(&path_from_top, &folder_from_top) {
            return path.to_owned();
        }
        paths::join(folder, &paths::relative(&folder_from_top, &path_from_top))
    }

    /// Like `find_listed`, for a glob that a user wrote. If it points into an ignored folder, they
    /// want that folder's files.
    pub fn find(&self, glob: &str) -> Result<Matches> {
        let mut matches = self.find_listed(glob)?;
        let prefix = Globs::literal_prefix(glob);
        if matches.is_empty() && !prefix.is_empty() {
            matches.files = self.unlisted_files(&prefix, glob)?;
        }
        Ok(matches)
    }

    /// The files of `find`, for a caller that needs no account of the absent ones.
    pub fn matching(&self, glob: &str) -> Result<Vec<Arc<str>>> {
        Ok(self.find(glob)?.files)
    }

    /// The files that `glob` names at or below `start`, which git does not list.
    pub fn unlisted_files(&self, start: &str, glob: &str) -> Result<Vec<Arc<str>>> {
        let globs = Globs::new([glob])?;
        let files = match self.locate(start) {
            Located::File(_) | Located::Special => vec![start.to_owned()],
            Located::Folder(real) => {
                let files = self.store().unlisted_files(&real);
                files
                    .iter()
                    .map(|file| paths::below(start, &paths::relative(&real, file)))
                    .collect()
            }
            Located::Outside => return outside_repository(start).fail(),
            Located::Absent(_) | Located::Nothing => Vec::new(),
        };
        Ok(files
            .into_iter()
            .filter(|path| globs.is_match(path))
            .map(Arc::from)
            .collect())
    }
}
