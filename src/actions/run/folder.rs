//! The folder in which a run keeps its results. It takes the place of the last run's.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tempfile::TempDir;

use crate::diagnostic::{Code, Diagnostic, Result};
use crate::files::{Overwrite, Ownership, files_below, may_replace};
use crate::results::{self, Fingerprint, Manifest, Shard};
use crate::workspace::Protected;

pub struct RunFolder {
    pub path: PathBuf,
    /// One for each earlier run that stays because someone has renamed it.
    pub warnings: Vec<Diagnostic>,
    /// Where the user keeps no results, the folder lies in this, and goes with it.
    scratch: Option<TempDir>,
    shard: Option<Shard>,
}

/// A folder that a run made.
struct EarlierRun {
    folder: PathBuf,
    shard: Option<Shard>,
}

impl RunFolder {
    /// A folder that is removed when the command ends.
    pub fn temporary(shard: Option<Shard>) -> Result<Self> {
        let scratch = tempfile::Builder::new()
            .prefix("reqmatrix-")
            .tempdir()
            .map_err(|error| {
                Diagnostic::error(
                    Code::Unwritable,
                    format!("cannot make a folder for results: {error}"),
                    "check TMPDIR",
                )
            })?;
        Ok(Self {
            path: create(scratch.path(), shard)?,
            warnings: Vec::new(),
            scratch: Some(scratch),
            shard,
        })
    }

    /// A folder in `out`. Those of earlier runs are removed, but for the other shards of this one.
    pub fn kept_in(
        out: &Path,
        shard: Option<Shard>,
        protected: &Protected,
        overwrite: Overwrite,
    ) -> Result<Self> {
        let (mut replaced, mut warnings) = (Vec::new(), Vec::new());
        for earlier in earlier_runs(out).map_err(|error| unwritable(out, &error))? {
            if !earlier.folder.ends_with(folder_name(earlier.shard)) {
                warnings.push(archive_warning(&earlier.folder));
            } else if !are_parts_of_one_run(shard, earlier.shard) {
                check_removable(&earlier.folder, protected, overwrite)?;
                replaced.push(earlier.folder);
            }
        }
        replaced
            .iter()
            .try_for_each(fs::remove_dir_all)
            .map_err(|error| unwritable(out, &error))?;
        Ok(Self {
            path: create(out, shard)?,
            warnings,
            scratch: None,
            shard,
        })
    }

    pub fn is_kept(&self) -> bool {
        self.scratch.is_none()
    }

    /// Notes the tree that the run is of, and the `folders` of its processes.
    pub fn write_manifest(&self, tree: Arc<Fingerprint>, folders: Vec<String>) -> Result<()> {
        let manifest = Manifest {
            tree: Some(tree),
            folders,
            ..run_manifest(self.shard)
        };
        manifest.write(&self.path)
    }
}

fn create(out: &Path, shard: Option<Shard>) -> Result<PathBuf> {
    let folder = out.join(folder_name(shard));
    // This fails if a folder of the user's has that name.
    let created = fs::create_dir(&folder).and_then(|()| dunce::canonicalize(&folder));
    let folder = created.map_err(|error| unwritable(out, &error))?;
    run_manifest(shard).write(&folder)?;
    Ok(folder)
}

fn run_manifest(shard: Option<Shard>) -> Manifest {
    Manifest {
        shard: shard.map(|shard| shard.to_string()),
        ..Manifest::default()
    }
}

fn unwritable(out: &Path, error: &io::Error) -> Diagnostic {
    Diagnostic::error(
        Code::Unwritable,
        format!("cannot keep results in `{}`: {error}", out.display()),
        "choose another `--out`",
    )
}

fn folder_name(shard: Option<Shard>) -> String {
    shard.map_or("run".into(), |shard| {
        format!("shard-{}-of-{}", shard.index, shard.count)
    })
}

fn are_parts_of_one_run(shard: Option<Shard>, other: Option<Shard>) -> bool {
    shard
        .zip(other)
        .is_some_and(|(a, b)| a.count == b.count && a.index != b.index)
}

/// The runs in `out`, which is made if it is not there. A link to a run is the user's.
fn earlier_runs(out: &Path) -> io::Result<Vec<EarlierRun>> {
    fs::create_dir_all(out)?;
    let mut runs = Vec::new();
    for entry in fs::read_dir(dunce::canonicalize(out)?)? {
        let folder = entry?.path();
        if let Some(manifest) = manifest_of(&folder) {
            runs.push(EarlierRun {
                folder,
                shard: manifest.shard.and_then(|shard| shard.parse().ok()),
            });
        }
    }
    Ok(runs)
}

fn manifest_of(folder: &Path) -> Option<Manifest> {
    if folder.is_symlink() {
        None
    } else {
        Manifest::read(folder)?.ok()
    }
}

fn archive_warning(folder: &Path) -> Diagnostic {
    let message = format!(
        "the earlier run in `{}` is kept, because it has been renamed",
        results::shown(folder)
    );
    Diagnostic::warning(
        Code::BadResults,
        message,
        "move it elsewhere, or `report --results` on this folder reads its results too",
    )
}

/// Fails if the folder of an earlier `run` holds anything that the run did not leave there.
fn check_removable(run: &Path, protected: &Protected, overwrite: Overwrite) -> Result<()> {
    let help = "move it, or rename the run's folder to keep all of it; `--force` deletes it";
    for entry in fs::read_dir(run)
        .map_err(|error| unwritable(run, &error))?
        .flatten()
    {
        for (path, owner) in owners_in(&entry.path()) {
            let owner = if protected.contains(&path) {
                Ownership::Input
            } else {
                owner
            };
            may_replace(&results::shown(&path), owner, overwrite, help)?;
        }
    }
    Ok(())
}

/// The owner of each file at or below one `entry` of a run's folder. A run leaves its own manifest
/// there, and a folder for each process with a manifest that lists its files.
fn owners_in(entry: &Path) -> Vec<(PathBuf, Ownership)> {
    if Manifest::is_file_name(entry) {
        return Vec::new();
    }
    let manifest = manifest_of(entry);
    let is_folder = entry.is_dir() && !entry.is_symlink();
    let mut owners = Vec::new();
    for name in if is_folder {
        files_below(entry)
    } else {
        Vec::new()
    } {
        let is_own = manifest
            .as_ref()
            .is_some_and(|manifest| manifest.accounts_for(entry, &name));
        owners.push((
            entry.join(&*name),
            if is_own {
                Ownership::Reqmatrix
            } else {
                Ownership::User
            },
        ));
    }
    if manifest.is_none() {
        owners.push((entry.to_owned(), Ownership::User));
    }
    owners
}
