//! Waiting for a runner, and stopping it and all that it started when the user interrupts.

use std::io;
use std::process::{Child, Command, ExitStatus};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

static INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| {
    let flag = Arc::new(AtomicBool::new(false));
    for &signal in signal_hook::consts::TERM_SIGNALS {
        // If this fails the signal still ends this process, as it does by default.
        let _ = signal_hook::flag::register(signal, flag.clone());
    }
    flag
});

pub fn was_interrupted() -> bool {
    INTERRUPTED.load(Ordering::Relaxed)
}

/// Runs `command` to its end. `tick` is told now and then how long it has taken.
pub fn run(mut command: Command, mut tick: impl FnMut(Duration)) -> io::Result<ExitStatus> {
    // In a group of its own, everything that the runner starts can be stopped with it.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    // The handlers must be in place before there is a child to leave behind.
    LazyLock::force(&INTERRUPTED);
    let started = Instant::now();
    let mut child = command.spawn()?;
    loop {
        if was_interrupted() {
            return stop(&mut child);
        }
        if let Some(status) = child.try_wait()? {
            return Ok(status);
        }
        tick(started.elapsed());
        std::thread::sleep(pause_after(started.elapsed()));
    }
}

/// Looks often at first, so that a quick process is not waited for much longer than it ran.
fn pause_after(elapsed: Duration) -> Duration {
    (elapsed / 100).clamp(Duration::from_millis(1), Duration::from_millis(20))
}

/// Asks the runner's group to stop, and kills what is left after a while.
#[cfg(unix)]
fn stop(child: &mut Child) -> io::Result<ExitStatus> {
    use rustix::process::{Pid, Signal, kill_process_group};
    const GRACE: Duration = Duration::from_secs(2);
    let group = Pid::from_child(child);
    let asked = Instant::now();
    // Either signal fails only if the group has ended already.
    let _ = kill_process_group(group, Signal::INT);
    while child.try_wait()?.is_none() && asked.elapsed() < GRACE {
        std::thread::sleep(Duration::from_millis(10));
    }
    let _ = kill_process_group(group, Signal::KILL);
    child.wait()
}

/// The console has sent Ctrl-C to every process on it already.
#[cfg(not(unix))]
fn stop(child: &mut Child) -> io::Result<ExitStatus> {
    child.kill()?;
    child.wait()
}
