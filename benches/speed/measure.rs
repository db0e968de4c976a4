//! Wall time and peak memory of whole processes.

use std::fmt;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Instant;

#[derive(Clone)]
pub struct Job {
    pub folder: PathBuf,
    pub words: Vec<String>,
    /// What an earlier run wrote, and must not find.
    pub fresh: Option<&'static str>,
}

#[derive(Clone, Copy)]
pub struct Cost {
    pub milliseconds: f64,
    /// Not a number without GNU time.
    pub mebibytes: f64,
}

impl fmt::Display for Cost {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:.0} ms, {:.0} MiB", self.milliseconds, self.mebibytes)
    }
}

impl Job {
    fn command(&self, wrapper: &[&str]) -> Command {
        if let Some(path) = self.fresh.map(|name| self.folder.join(name)) {
            // It is not there before the first run.
            let _ = std::fs::remove_file(&path).or_else(|_| std::fs::remove_dir_all(&path));
        }
        let words: Vec<&str> = wrapper
            .iter()
            .copied()
            .chain(self.words.iter().map(String::as_str))
            .collect();
        let mut command = Command::new(words[0]);
        command
            .args(&words[1..])
            .current_dir(&self.folder)
            .stdin(Stdio::null())
            .stdout(Stdio::null());
        command
    }

    /// A run that fails has not done the job, so it ends the benchmark.
    pub fn milliseconds(&self) -> f64 {
        let mut command = self.command(&[]);
        let started = Instant::now();
        let output = command.output().expect("the program starts");
        assert!(
            output.status.success(),
            "{:?}: {:.2000}",
            self.words,
            String::from_utf8_lossy(&output.stderr)
        );
        started.elapsed().as_secs_f64() * 1000.0
    }

    fn mebibytes(&self) -> Option<f64> {
        let output = self.command(&["time", "-f", "%M"]).output().ok()?;
        Some(
            String::from_utf8_lossy(&output.stderr)
                .lines()
                .last()?
                .parse::<f64>()
                .ok()?
                / 1024.0,
        )
    }
}

/// The median of `rounds`, after one run that warms the cache. The jobs take turns, so noise hits them alike.
pub fn side_by_side(jobs: &[Job], rounds: usize) -> Vec<Cost> {
    let memory: Vec<f64> = jobs
        .iter()
        .map(|job| job.mebibytes().unwrap_or(f64::NAN))
        .collect();
    let mut times: Vec<Vec<f64>> = vec![Vec::new(); jobs.len()];
    for _ in 0..rounds {
        times
            .iter_mut()
            .zip(jobs)
            .for_each(|(times, job)| times.push(job.milliseconds()));
    }
    let cost = |(mut times, mebibytes): (Vec<f64>, f64)| {
        times.sort_by(f64::total_cmp);
        Cost {
            milliseconds: times[times.len() / 2],
            mebibytes,
        }
    };
    times.into_iter().zip(memory).map(cost).collect()
}

pub fn is_installed(program: &str) -> bool {
    Command::new(program).arg("--version").output().is_ok()
}
