//! Running one process at a time, each with a new folder for its results.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant, SystemTime};

use super::{Process, custom};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::files::{files_below, paths};
use crate::frameworks::runner::{self, Capture, last_lines};
use crate::model::Outcome;
use crate::results::{self, Manifest, Problem, ResultFile};

const LOG: &str = "output.log";

/// Told now and then how long the process has run, and where its log is.
pub type Progress<'a> = &'a mut dyn FnMut(Duration, &Path);

static INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| {
    let flag = Arc::new(AtomicBool::new(false));
    for &signal in signal_hook::consts::TERM_SIGNALS {
        // Without the handler the signal still ends this process, as it does by default.
        let _ = signal_hook::flag::register(signal, flag.clone());
    }
    flag
});

/// Runs `batch` with `folder` for its results, and reads them. Fails only if the whole run must stop.
pub fn execute(
    process: &Process,
    root: &Path,
    folder: &Path,
    progress: Progress,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<Vec<ResultFile>> {
    let (batch, mut manifest) = (&process.batch, process.manifest.clone());
    let name = batch
        .command
        .first()
        .map_or("", |program| paths::file_name(program));
    // Left as it is, this tells a later `report` that the process never finished.
    let stopped = Manifest {
        problem: Some(Problem::new(format!("`{name}` was stopped"), "")),
        ..manifest.clone()
    };
    stopped.write(folder)?;
    let status = run(process, root, folder, progress);
    if INTERRUPTED.load(Ordering::Relaxed) {
        stopped.write_with_inventory(folder)?;
        return Diagnostic::error(
            Code::Interrupted,
            "the run was interrupted, so nothing is proved",
            "run it again",
        )
        .fail();
    }
    let log = String::from_utf8_lossy(&fs::read(folder.join(LOG)).unwrap_or_default()).into_owned();
    let narrower = batch
        .retry
        .filter(|_| status.as_ref().is_ok_and(|status| !status.success()))
        .map(|retry| retry(&batch.selection, &log));
    if let Some(selection) =
        narrower.filter(|selection| !selection.is_empty() && *selection != batch.selection)
    {
        return execute(
            &Process {
                batch: runner::Batch {
                    selection,
                    ..batch.clone()
                },
                manifest,
            },
            root,
            folder,
            progress,
            diagnostics,
        );
    }

    let output = last_lines(&log);
    manifest.left_out = (batch.has_deselected)(&log);
    if let (Capture::ExitCode, Ok(status)) = (&batch.capture, &status) {
        manifest.exit = Some((status.success(), format!("{status}\n{output}")));
    }
    manifest.write(folder)?;
    let mut files = results::read(&[folder.to_owned()], diagnostics);
    let records = || files.iter().flat_map(|file| &file.parsed.records);
    let is_explained =
        records().any(|record| matches!(record.outcome, Outcome::Failed | Outcome::Warned));
    let problem = match status {
        Err(error) => Some(format!("cannot run `{name}`: {error}")),
        Ok(_) if files.iter().any(|file| !file.parsed.problems.is_empty()) => None,
        Ok(status) if !status.success() && !is_explained => {
            Some(format!("`{name}` failed outside its tests ({status})"))
        }
        // The one file is the manifest. Another configuration's pass must not stand in for a crash.
        Ok(_) if matches!(batch.capture, Capture::Options(_)) && files.len() < 2 => {
            Some(format!("`{name}` ended without writing its results"))
        }
        Ok(_) => None,
    };
    manifest.problem = problem.map(|message| Problem::new(message, output.clone()));
    manifest.write_with_inventory(folder)?;
    for file in &mut files {
        file.parsed.problems.extend(manifest.problem.take());
        file.parsed
            .problems
            .iter_mut()
            .filter(|problem| !problem.output.ends_with(&output))
            .for_each(|problem| {
                problem.output = last_lines(&format!("{}\n{output}", problem.output))
            });
    }
    Ok(files)
}

fn run(
    process: &Process,
    root: &Path,
    folder: &Path,
    progress: Progress,
) -> io::Result<ExitStatus> {
    let batch = &process.batch;
    let log = File::create(folder.join(LOG))?;
    let (mut words, mut env, mut stdout) =
        (batch.command.clone(), batch.env.clone(), log.try_clone()?);
    let mut shared = None;
    match &batch.capture {
        Capture::Stdout(name) => stdout = File::create(folder.join(name))?,
        Capture::Options(options) => words.extend(options(folder)?),
        Capture::Results(place) => {
            let place = place
                .as_ref()
                .map_or(folder.to_owned(), |place| root.join(place));
            fs::create_dir_all(
                place
                    .parent()
                    .filter(|_| custom::is_file(&place))
                    .unwrap_or(&place),
            )?;
            let texts = words
                .iter_mut()
                .chain(env.iter_mut().map(|(_, value)| value));
            texts.for_each(|text| *text = text.replace(custom::RESULTS, &place.to_string_lossy()));
            shared = (place != folder).then(|| (stamps(&place), place));
        }
        Capture::ExitCode => {}
    }
    words.extend(batch.selection.iter().cloned());
    let mut command = runner::process(&words, &env, &root.join(&process.manifest.cwd))?;
    command.stdout(stdout).stderr(log);
    let status = wait(command, &mut |elapsed| progress(elapsed, &folder.join(LOG)))?;

    // A place that outlives the run holds earlier results too, so only what was just written is taken.
    if let Some((before, place)) = shared {
        for (file, _) in stamps(&place)
            .into_iter()
            .filter(|(file, stamp)| before.get(file) != Some(stamp))
        {
            let base = place.parent().filter(|_| file == place).unwrap_or(&place);
            let copy = folder.join(file.strip_prefix(base).unwrap_or(Path::new("result")));
            fs::create_dir_all(copy.parent().unwrap_or(folder))?;
            fs::copy(file, copy)?;
        }
    }
    Ok(status)
}

fn stamps(place: &Path) -> BTreeMap<PathBuf, (SystemTime, u64)> {
    let files = if place.is_dir() {
        files_below(place)
            .iter()
            .map(|file| place.join(&**file))
            .collect()
    } else {
        vec![place.to_owned()]
    };
    let stamp = |file: PathBuf| {
        let metadata = file.metadata().ok()?;
        Some((file, (metadata.modified().ok()?, metadata.len())))
    };
    files.into_iter().filter_map(stamp).collect()
}

fn wait(mut command: Command, tick: &mut dyn FnMut(Duration)) -> io::Result<ExitStatus> {
    // In a group of its own, everything that the runner starts can be stopped with it.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    let (interrupted, started) = (&*INTERRUPTED, Instant::now());
    let mut child = command.spawn()?;
    loop {
        if interrupted.load(Ordering::Relaxed) {
            return stop(&mut child);
        }
        if let Some(status) = child.try_wait()? {
            return Ok(status);
        }
        tick(started.elapsed());
        std::thread::sleep(
            (started.elapsed() / 20).clamp(Duration::from_millis(1), Duration::from_millis(50)),
        );
    }
}

#[cfg(unix)]
fn stop(child: &mut Child) -> io::Result<ExitStatus> {
    use rustix::process::{Pid, Signal, kill_process_group};
    const GRACE: Duration = Duration::from_secs(2);
    let (group, asked) = (Pid::from_child(child), Instant::now());
    // Either signal fails only if the group has ended already.
    let _ = kill_process_group(group, Signal::INT);
    while child.try_wait()?.is_none() && asked.elapsed() < GRACE {
        std::thread::sleep(Duration::from_millis(10));
    }
    let _ = kill_process_group(group, Signal::KILL);
    child.wait()
}

/// The console sends Ctrl-C to every process on it.
#[cfg(not(unix))]
fn stop(child: &mut Child) -> io::Result<ExitStatus> {
    child.kill()?;
    child.wait()
}
