//! Runs the processes one at a time, each with a new folder, and reads the results that they leave.

use std::io;
use std::path::Path;
use std::process::ExitStatus;
use std::time::Duration;

use jiff::Timestamp;

use super::kept::Kept;
use super::{Process, RunFolder, child};
use crate::config::Project;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::frameworks::runner::{Capture, last_lines};
use crate::model::Outcome;
use crate::results::{self, Exit, LOG, Manifest, Problem, ResultFile};

/// From here up, a shell's exit code says that a program could not be started, or died of a signal.
const FIRST_SHELL_CODE: usize = 126;

/// Is told how a run goes, so that a front end can show it.
pub trait Progress {
    /// `number` counts from 1.
    fn started(&mut self, process: &Process, number: usize, total: usize);
    fn is_running(&mut self, elapsed: Duration, log: &Path);
    fn ended(&mut self);
}

/// Runs `processes`, and keeps their results in `run_folder`. Fails only if the whole run must stop.
pub fn execute_all(
    processes: &[Process],
    project: &Project,
    run_folder: &RunFolder,
    progress: &mut dyn Progress,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<Vec<ResultFile>> {
    let mut kept = Kept::before(processes, project, run_folder)?;
    // If reqmatrix is stopped, these are left, and tell a later `report` which tests never finished.
    for (number, process) in (1..).zip(processes) {
        stopped(process).write(&run_folder.path.join(process.folder_name(number)))?;
    }
    let mut files = Vec::new();
    for (number, process) in (1..).zip(processes) {
        let folder = run_folder.path.join(process.folder_name(number));
        let mut process = process.clone();
        process.manifest.started = Some(Timestamp::now());
        progress.started(&process, number, processes.len());
        let ending = run_with_retries(process.clone(), project.tree.root(), &folder, progress);
        progress.ended();
        if child::was_interrupted() {
            let mut manifest = stopped(&process);
            manifest.write_with_inventory(&folder)?;
            kept.add(&process, manifest);
            kept.finish(diagnostics)?;
            let message = "the run was interrupted, so nothing is proved";
            return Diagnostic::error(Code::Interrupted, message, "run it again").fail();
        }
        files.extend(read_results(&mut process, &ending?, &folder, diagnostics)?);
        kept.add(&process, process.manifest.clone());
    }
    kept.finish(diagnostics)?;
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
        let has_failed = ending.status.as_ref().is_ok_and(|status| !status.success())
            && !child::was_interrupted();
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
    let log = folder.join(LOG);
    let status = process.run(root, folder, &log, |elapsed| {
        progress.is_running(elapsed, &log)
    });
    Ok(Ending {
        status,
        log: String::from_utf8_lossy(&std::fs::read(&log).unwrap_or_default()).into_owned(),
    })
}

/// The manifest of a process that has not come to its end.
fn stopped(process: &Process) -> Manifest {
    let message = format!("`{}` was stopped", process.program_name());
    Manifest {
        problem: Some(Problem::new(message, "")),
        ..process.manifest.clone()
    }
}

/// Completes the process's manifest, and reads the results through it, as a later `report` will.
fn read_results(
    process: &mut Process,
    ending: &Ending,
    folder: &Path,
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<Vec<ResultFile>> {
    let output = last_lines(&ending.log);
    if let (Capture::ExitCode, Ok(status)) = (&process.batch.capture, &ending.status) {
        process.manifest.exit = Some(Exit {
            is_success: status.success(),
            output: format!("{status}\n{output}"),
        });
    }
    process.manifest.write(folder)?;
    let mut files = results::read(&[folder.to_owned()], diagnostics);

    let failure = failure_outside_tests(process, ending, &files);
    process.manifest.problem = failure.map(|message| Problem::new(message, &output));
    process.manifest.write_with_inventory(folder)?;
    for file in &mut files {
        // A result file seldom has the cause of a problem, such as a compiler's error. The log does.
        for problem in &mut file.parsed.problems {
            if !problem.output.ends_with(&output) {
                problem.output = last_lines(&format!("{}\n{output}", problem.output));
            }
        }
        file.parsed
            .problems
            .extend(process.manifest.problem.clone());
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
    if !status.success() && !is_explained_by_tests(process, *status, files) {
        return Some(format!("`{name}` failed outside its tests ({status})"));
    }
    // Otherwise a pass in another configuration would stand in for this crash.
    let has_no_results = files.iter().all(|file| Manifest::is_file_name(&file.path));
    let was_told_to_write = matches!(
        process.batch.capture,
        Capture::Options(_) | Capture::OptionsFrom(_)
    );
    (was_told_to_write && has_no_results)
        .then(|| format!("`{name}` ended without writing its results"))
}

/// A failed test explains only the exit code that the runner gives for one. It explains no signal.
fn is_explained_by_tests(process: &Process, status: ExitStatus, files: &[ResultFile]) -> bool {
    if matches!(process.batch.capture, Capture::ExitCode) {
        return true;
    }
    let records = files.iter().flat_map(|file| &file.parsed.records);
    let failures = records
        .filter(|record| matches!(record.outcome, Outcome::Failed | Outcome::Warned))
        .count();
    let is_usual_code = match (status.code(), process.batch.failure_code) {
        (None, _) => false,
        (Some(code), Some(usual)) => code == usual,
        // Some runners exit with the number of their failures, however large.
        (Some(code), None) => usize::try_from(code).is_ok_and(|code| {
            code <= failures || code < FIRST_SHELL_CODE && !process.batch.counts_failures
        }),
    };
    is_usual_code && failures > 0
}
