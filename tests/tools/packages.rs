//! The release's archive and npm packages, made from the program under test and installed as users do.
#![cfg(all(target_os = "linux", target_arch = "x86_64"))]

use std::process::Command;

use crate::support::{BINARY, Project, Run, covering, files_in, repository};

const TARGET: &str = "x86_64-unknown-linux-musl";
const VERSION: &str = env!("CARGO_PKG_VERSION");

fn script(interpreter: &str, path: &str) -> Command {
    let mut command = Command::new(interpreter);
    command.arg(repository(path));
    command
}

/// A debug build takes long to compress, so a script that starts it stands in for it.
fn program_in(folder: &Project) -> std::path::PathBuf {
    folder.write("reqmatrix", format!("#!/bin/sh\nexec '{BINARY}' \"$@\"\n"));
    let mut chmod = Command::new("chmod");
    Run::of(chmod.arg("+x").arg(folder.path("reqmatrix"))).exits(0);
    folder.path("reqmatrix")
}

// req:covers install-npm
#[test]
fn the_launcher_runs_the_program_of_its_platform_and_passes_on_its_exit_code() {
    let dist = Project::new(&[]);
    let pack = || script("node", "packaging/npm/pack.js");
    Run::of(pack().arg(dist.path("npm"))).exits(0);
    let program = program_in(&dist);
    Run::of(pack().arg(dist.path("npm")).arg(TARGET).arg(program)).exits(0);

    let project = Project::with_ids("a b", &[("t.rs", &covering("t", "a"))]);
    project.write("package.json", "{}");
    let install = |package: &str| {
        let mut npm = Command::new("npm");
        npm.args(["install", "--offline", "--no-audit"]);
        let tarball = dist.path(&format!("npm/{package}-{VERSION}.tgz"));
        Run::of(npm.arg(tarball).current_dir(project.root())).exits(0);
    };
    let launch = |argument: &str| {
        let mut launcher = Command::new(project.path("node_modules/.bin/reqmatrix"));
        Run::of(launcher.arg(argument).current_dir(project.root()))
    };
    install("reqmatrix");
    launch("generate")
        .exits(2)
        .stderr_has("@reqmatrix/linux-x64 is not installed");
    install("reqmatrix-linux-x64");
    launch("generate").exits(0).stdout_has("1 of 2 tested");
    launch("check").exits(1).has_error("missing-cell", "`b`");
}

// req:covers action-verified-release
#[test]
fn the_action_takes_only_a_sound_release_of_its_own_source() {
    let server = Project::new(&[]);
    let release = format!("o/r/releases/download/v{VERSION}");
    let mut archive = script("bash", "packaging/archive.sh");
    let program = program_in(&server);
    Run::of(archive.arg(TARGET).arg(program).arg(server.path(&release))).exits(0);
    let mut checksums = script("bash", "packaging/checksums.sh");
    Run::of(checksums.arg(server.path(&release))).exits(0);

    // Gives what the script said, if it left the program to be built.
    let download = || {
        let runner = Project::new(&[("output", "")]);
        let mut bash = script("bash", "action/download.sh");
        bash.env("RUNNER_TEMP", runner.root())
            .env("GITHUB_OUTPUT", runner.path("output"))
            .env(
                "GITHUB_SERVER_URL",
                format!("file://{}", server.root().display()),
            )
            .envs([("ACTION_REPOSITORY", "o/r"), ("ImageOS", "ubuntu24")])
            .envs([("RUNNER_OS", "Linux"), ("RUNNER_ARCH", "X64")]);
        let run = Run::of(&mut bash);
        run.exits(0);
        if runner.read("output").is_empty() {
            let mut installed = Command::new(runner.path("reqmatrix/bin/reqmatrix"));
            Run::of(installed.arg("--version")).stdout_has(VERSION);
            return None;
        }
        let output = runner.read("output");
        assert!(output.starts_with("cache-key=reqmatrix-Linux-X64-ubuntu24-"));
        assert_eq!(files_in(runner.root()), ["output"]);
        Some(run.stdout)
    };
    assert_eq!(download(), None);
    server.write(
        &format!("{release}/reqmatrix-v{VERSION}-{TARGET}.tar.gz"),
        "other",
    );
    assert!(download().unwrap().contains("::warning"));
    server.write(&format!("{release}/SOURCE"), "other");
    assert!(download().unwrap().contains("has changed since"));
    server.remove(&format!("{release}/SOURCE"));
    assert!(download().unwrap().contains("has no release"));
}
