//! The user's own `git`, asked only to read.

use std::path::Path;
use std::process::{Command, Stdio};

fn command(folder: &Path, args: &[&str]) -> Command {
    let mut command = Command::new("git");
    // No lock, so the index is never refreshed, and no monitor, so no other program is started.
    command
        .current_dir(folder)
        .args(["--no-optional-locks", "-c", "core.fsmonitor=false"])
        .args(args)
        .stdin(Stdio::null());
    command
}

/// The first line that git prints, if it succeeds.
fn ask(folder: &Path, args: &[&str]) -> Option<String> {
    let output = command(folder, args).output().ok().filter(|output| output.status.success())?;
    Some(String::from_utf8_lossy(&output.stdout).lines().next().unwrap_or_default().to_owned())
}

/// The repository's page on GitHub, GitLab or Codeberg, without any credentials of its remote.
pub fn web_address(folder: &Path) -> Option<String> {
    let remote = ask(folder, &["config", "--get", "remote.origin.url"])?;
    let address = remote.split_once("://").map_or(&*remote, |(_, address)| address);
    let (host, path) = address.rsplit('@').next()?.split_once([':', '/'])?;
    let path = path.trim_end_matches('/').trim_end_matches(".git");
    ["github.com", "gitlab.com", "codeberg.org"].contains(&host).then(|| format!("https://{host}/{path}"))
}
