//! Runs the processes one at a time, each with a new folder, and reads the results that they leave.

use std::io;
use std::path::Path;
use std::process::ExitStatus;
use std::time::Duration;

use super::{Process, child};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::files::paths;
use crate::frameworks::runner::{Capture, last_lines};
use crate::model::Outcome;
use crate::results::{self, Exit, Manifest, Problem, ResultFile};

const LOG: &str = "output.log";

/// Is told how a run goes, so that a front end can show it.
pub trait Progress {
    /// `number` counts from 1.
    fn started(&mut self, process: &Process, number: usize, total: usize);
    fn is_running(&mut self, elapsed: Duration, log: &Path);
    fn ended(&mut self);
}

/// Runs `processes` in the project at `root`, and keeps their results in `run_folder`. Fails only
/// if the whole run must stop.
pub fn execute_all(
    processes: &[Process],
    root: &Path,
    run_folder: &Path,
    progress: &mut dyn Progress,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<Vec<ResultFile>> {
    let mut files = Vec::new();
    for (number, process) in (1..).zip(processes) {
        let folder = run_folder.join(format!(
            "{number:03}-{}",
            paths::file_safe(&process.manifest.runner)
        ));
        progress.started(process, number, processes.len());
        let ending = run_with_retries(process.clone(), root, &folder, progress);
        progress.ended();
        files.extend(read_results(process, &ending?, &folder, diagnostics)?);
    }
    Ok(files)
}

/// How a process ended.
struct Ending {
    /// An error if it could not be started.
    status: io::Result<ExitStatus>,
    log: String,
}

/// Some runners run nothing if one name is unknown. They are run again without it.
fn run_with_retries(
    mut process: Process,
    root: &Path,
    folder: &Path,
    progress: &mut dyn Progress,
) -> Result<Ending> {
    loop {
        let ending = run_once(&process, root, folder, progress)?;
        let has_failed = ending.status.as_ref().is_ok_and(|status| !status.success());
        let (Some(retry), true) = (process.batch.retry, has_failed) else {
            return Ok(ending);
        };
        let narrower = retry(&process.batch.selection, &ending.log);
        if narrower.is_empty() || narrower == process.batch.selection {
            return Ok(ending);
        }
        process.batch.selection = narrower;
    }
}

fn run_once(
    process: &Process,
    root: &Path,
    folder: &Path,
    progress: &mut dyn Progress,
) -> Result<Ending> {
    // If reqmatrix is killed, this is left, and tells a later `report` that the process never finished.
    let problem = Some(Problem::new(
        format!("`{}` was stopped", process.program_name()),
        "",
    ));
    let stopped = Manifest {
        problem,
        ..process.manifest.clone()
    };
    stopped.write(folder)?;
    let log = folder.join(LOG);
    let status = process.run(root, folder, &log, |elapsed| {
        progress.is_running(elapsed, &log)
    });
    if child::was_interrupted() {
        stopped.write_with_inventory(folder)?;
        return Diagnostic::error(
            Code::Interrupted,
            "the run was interrupted, so nothing is proved",
            "run it again",
        )
        .fail();
    }
    Ok(Ending {
        status,
        log: String::from_utf8_lossy(&std::fs::read(&log).unwrap_or_default()).into_owned(),
    })
}

/// Reads the results as a later `report` will, through the manifest that is left beside them.
fn read_results(
    process: &Process,
    ending: &Ending,
    folder: &Path,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<Vec<ResultFile>> {
    let output = last_lines(&ending.log);
    let mut manifest = process.manifest.clone();
    manifest.left_out = (process.batch.has_deselected)(&ending.log);
    if let (Capture::ExitCode, Ok(status)) = (&process.batch.capture, &ending.status) {
        manifest.exit = Some(Exit {
            is_success: status.success(),
            output: format!("{status}\n{output}"),
        });
    }
    manifest.write(folder)?;
    let mut files = results::read(&[folder.to_owned()], diagnostics);

    manifest.problem = failure_outside_tests(process, ending, &files)
        .map(|message| Problem::new(message, &output));
    manifest.write_with_inventory(folder)?;
    if let Some(first) = files.first_mut() {
        first.parsed.problems.extend(manifest.problem);
    }
    // A result file seldom has the cause of a problem, such as a compiler's error. The log does.
    for problem in files.iter_mut().flat_map(|file| &mut file.parsed.problems) {
        if !problem.output.ends_with(&output) {
            problem.output = last_lines(&format!("{}\n{output}", problem.output));
        }
    }
    Ok(files)
}

/// What went wrong with the process, if its result `files` do not say so themselves.
fn failure_outside_tests(
    process: &Process,
    ending: &Ending,
    files: &[ResultFile],
) -> Option<String> {
    let name = process.program_name();
    let status = match &ending.status {
        Ok(status) => status,
        Err(error) => return Some(format!("cannot run `{name}`: {error}")),
    };
    if files.iter().any(|file| !file.parsed.problems.is_empty()) {
        return None;
    }
    let mut records = files.iter().flat_map(|file| &file.parsed.records);
    if !status.success()
        && !records.any(|record| matches!(record.outcome, Outcome::Failed | Outcome::Warned))
    {
        return Some(format!("`{name}` failed outside its tests ({status})"));
    }
    // Otherwise a pass in another configuration would stand in for this crash.
    let has_no_results = files.iter().all(|file| Manifest::is_file_name(&file.path));
    let was_told_to_write = matches!(process.batch.capture, Capture::Options(_));
    (was_told_to_write && has_no_results)
        .then(|| format!("`{name}` ended without writing its results"))
}
