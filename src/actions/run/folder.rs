//! The folder in which a run keeps its results. It takes the place of the last run's.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use crate::diagnostic::{Code, Diagnostic, Result};
use crate::files::{Overwrite, Owner, files_below, may_replace};
use crate::results::{self, Manifest, Shard};

/// Makes the folder of this run in `out`, and removes those of earlier runs, but for the other
/// shards'. Gives a warning for each run that stays because someone has renamed it.
pub fn prepare(
    out: &Path,
    shard: Option<Shard>,
    overwrite: Overwrite,
    is_input: &dyn Fn(&Path) -> bool,
    warnings: &mut Vec<Diagnostic>,
) -> Result<PathBuf> {
    let unwritable = |error: io::Error| {
        let message = format!("cannot keep results in `{}`: {error}", out.display());
        Diagnostic::error(Code::Unwritable, message, "choose another `--out`")
    };
    fs::create_dir_all(out).map_err(unwritable)?;
    let out = dunce::canonicalize(out).map_err(unwritable)?;
    let mut replaced = Vec::new();
    for (folder, earlier_shard) in earlier_runs(&out).map_err(unwritable)? {
        if !folder.ends_with(folder_name(earlier_shard)) {
            warnings.push(archive_warning(&folder));
        } else if !are_parts_of_one_run(shard, earlier_shard) {
            check_removable(&folder, overwrite, is_input)?;
            replaced.push(folder);
        }
    }
    replaced
        .iter()
        .try_for_each(fs::remove_dir_all)
        .map_err(unwritable)?;
    let folder = out.join(folder_name(shard));
    fs::create_dir(&folder).map_err(unwritable)?;
    let shard = shard.map(|shard| shard.to_string());
    Manifest {
        shard,
        ..Manifest::default()
    }
    .write(&folder)?;
    Ok(folder)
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

/// The folders in `out` that a run made, each with its shard. A link to one is the user's.
fn earlier_runs(out: &Path) -> io::Result<Vec<(PathBuf, Option<Shard>)>> {
    let mut runs = Vec::new();
    for entry in fs::read_dir(out)? {
        let entry = entry?;
        if let (true, Some(Ok(manifest))) =
            (entry.file_type()?.is_dir(), Manifest::read(&entry.path()))
        {
            runs.push((
                entry.path(),
                manifest.shard.and_then(|shard| shard.parse().ok()),
            ));
        }
    }
    Ok(runs)
}

fn archive_warning(folder: &Path) -> Diagnostic {
    let message = format!(
        "the earlier run in `{}` is kept, because it has been renamed",
        results::shown(folder)
    );
    let help = "move it elsewhere, or `report --results` on this folder reads its results too";
    Diagnostic::warning(Code::BadResults, message, help)
}

/// Fails if the folder of an earlier run holds anything that the run did not leave there.
fn check_removable(
    run: &Path,
    overwrite: Overwrite,
    is_input: &dyn Fn(&Path) -> bool,
) -> Result<()> {
    let help = "move it, or rename the run's folder to keep all of it; `--force` deletes it";
    for entry in fs::read_dir(run).into_iter().flatten().flatten() {
        let (path, is_folder) = (
            entry.path(),
            entry.file_type().is_ok_and(|kind| kind.is_dir()),
        );
        // Each process has a folder, with a manifest that lists its files.
        let manifest = is_folder
            .then(|| Manifest::read(&path))
            .flatten()
            .and_then(Result::ok);
        let files = if is_folder {
            files_below(&path)
                .iter()
                .map(|name| path.join(&**name))
                .collect()
        } else {
            Vec::new()
        };
        let is_own_entry = manifest.is_some() || Manifest::is_file_name(&path);
        for file in files.iter().chain([&path]) {
            let owner = match &manifest {
                _ if is_input(file) => Owner::Input,
                Some(manifest) if *file != path && !manifest.accounts_for(&path, file) => {
                    Owner::User
                }
                _ if is_own_entry => Owner::Reqmatrix,
                _ => Owner::User,
            };
            may_replace(&results::shown(file), owner, overwrite, help)?;
        }
    }
    Ok(())
}
