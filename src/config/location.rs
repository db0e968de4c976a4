//! Finds a project's root folder and its config file.

use std::path::{Path, PathBuf};

use super::CONFIG_FILE;
use crate::diagnostic::Result;
use crate::files::{paths, unreadable};

/// Where a project is. It is known before anything is read, so that an error in the config can be
/// shown with its line.
#[derive(Clone, Debug)]
pub struct Location {
    pub root: PathBuf,
    /// The name of the config in `root`. The file need not exist.
    pub config_file: String,
}

impl Location {
    /// The project that the folder `start` is in, or else a project at `start`.
    pub fn above(start: &Path) -> Result<Self> {
        let start = canonical(start)?;
        Self::at(find_root(&start).unwrap_or(&start))
    }

    pub fn at(folder: &Path) -> Result<Self> {
        Ok(Self {
            root: canonical(folder)?,
            config_file: CONFIG_FILE.into(),
        })
    }

    /// Whether there is a config, or a catalogue where a project with no config has it.
    pub fn has_project(&self) -> bool {
        self.root.join(&self.config_file).exists() || has_catalogue(&self.root)
    }

    /// `path` is a config that exists, or its folder.
    pub fn of_config(path: &Path) -> Result<Self> {
        let path = if path.is_dir() {
            path.join(CONFIG_FILE)
        } else {
            path.to_owned()
        };
        // This fails if the file is not there.
        canonical(&path)?;
        Self::of_new_config(&path)
    }

    /// `path` is a config that need not exist yet, though its folder must.
    pub fn of_new_config(path: &Path) -> Result<Self> {
        let folder = match path.parent() {
            Some(folder) if folder != Path::new("") => folder,
            _ => Path::new("."),
        };
        let name = path.file_name().unwrap_or_default();
        Ok(Self {
            root: canonical(folder)?,
            config_file: name.to_string_lossy().into_owned(),
        })
    }
}

/// The nearest folder that has a config, up to the top of the repository. Inside a repository, the
/// nearest that has a `catalogue` folder will do too.
fn find_root(start: &Path) -> Option<&Path> {
    let has_config = |folder: &&Path| folder.join(CONFIG_FILE).exists();
    let Some(top) = paths::repository_top(start) else {
        return start.ancestors().find(has_config);
    };
    let folders = || {
        start
            .ancestors()
            .take_while(|folder| folder.starts_with(top))
    };
    folders()
        .find(has_config)
        .or_else(|| folders().find(|folder| has_catalogue(folder)))
}

fn has_catalogue(folder: &Path) -> bool {
    folder.join("catalogue").is_dir()
}

fn canonical(path: &Path) -> Result<PathBuf> {
    dunce::canonicalize(path).map_err(|error| unreadable(&path.to_string_lossy(), &error).into())
}
