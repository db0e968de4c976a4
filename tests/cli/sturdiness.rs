//! Odd files, failed writes and paths that leave the repository.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::symlink;
use std::process::{Command, Stdio};

use crate::support::{BINARY, Project, Run, covering, files_in, table};

/// Runs `line` in a shell, with the binary as `$0`.
fn shell(project: &Project, line: &str) -> Run {
    Run::of(
        Command::new("sh")
            .args(["-c", line, BINARY])
            .current_dir(project.root()),
    )
}

// req:covers sturdy-odd-files
#[test]
fn odd_files_neither_hang_nor_crash() {
    let project = Project::with_ids("a b", &[("t.rs", &covering("t", "a"))]);
    symlink(".", project.path("loop")).unwrap();
    symlink("self.rs", project.path("self.rs")).unwrap();
    shell(&project, "mkfifo pipe.rs catalogue/pipe.md").exits(0);
    // Some file systems refuse such a name, and then there is nothing to withstand.
    let is_written = std::fs::write(project.root().join(OsStr::from_bytes(b"\xff.rs")), "").is_ok();
    project.write(
        "min.test.js",
        "a=b/c<d?'e':[f];".repeat(50_000) + "\n// req:covers b\nit('t', () => {})",
    );
    assert_eq!(project.tests(), ["a t.rs::t", "b min.test.js::t"]);
    assert_eq!(
        project.run("list").stderr.contains("is not UTF-8"),
        is_written
    );
    for line in [
        "generate",
        "check",
        "show a",
        "list --suggest",
        "report",
        "init",
    ] {
        project.run(line).exits(0);
    }
    project
        .write("reqmatrix.toml", "[facts]\nf = 'pipe.rs'\n")
        .run("list")
        .exits(2)
        .has_error("unreadable-file", "not a regular file");
}

// req:covers sturdy-fence
#[test]
fn nothing_but_run_reaches_outside_the_repository() {
    // The project and the files that it must not reach are neighbours in one temporary folder.
    let secret = table("secret");
    let folder = Project::new(&[
        ("outside/secret.md", &secret),
        ("outside/secret.json", "{}"),
        ("project/catalogue/spec.md", &table("a")),
        ("project/t.jinja", "{% include 'link/secret.md' %}"),
    ]);
    let refuses = |config: &str, code: &str, message: &str| {
        folder.write("project/reqmatrix.toml", config);
        let before = files_in(folder.root()).len();
        folder
            .run("generate --force --config project")
            .exits(2)
            .has_error(code, message);
        assert_eq!(files_in(folder.root()).len(), before, "{config}");
        assert_eq!(folder.read("outside/secret.md"), secret);
    };
    let absolute = format!("catalogue = '{}/*.md'", folder.path("outside").display());
    for (config, path) in [
        (absolute.as_str(), "outside"),
        ("catalogue = '../outside/*.md'", "outside"),
        ("[[output]]\npath = '../escaped.md'", "`../escaped.md`"),
        (
            "[[output]]\npath = '.git/hooks/pre-commit'",
            "`.git/hooks/pre-commit`",
        ),
    ] {
        refuses(config, "outside-repository", path);
    }

    folder
        .link("project/link", "../outside")
        .link("project/file.md", "../outside/secret.md");
    for (config, path) in [
        ("catalogue = 'link/*.md'", "`link`"),
        ("catalogue = ['catalogue', 'file.md']", "`file.md`"),
        ("[facts]\nf = 'link/secret.json'", "`link/secret.json`"),
        ("[[output]]\npath = 'link/new/out.md'", "`link/new/out.md`"),
        ("[[output]]\npath = 'file.md'", "`file.md`"),
    ] {
        refuses(config, "outside-repository", path);
    }
    refuses(
        "[[output]]\ntemplate = 't.jinja'",
        "template",
        "`link/secret.md` does not lead to a place inside the repository",
    );
}

// req:covers sturdy-fence
#[test]
fn nothing_but_run_starts_a_configured_command() {
    let project = Project::with_ids("a", &[("t.sh", "# req:covers a\ntrue\n")]);
    project
        .write(
            "reqmatrix.toml",
            "require = false\n[[runner]]\nname = 'x'\npaths = 't.sh'\ncommand = ['touch', 'started']\n",
        )
        .commit();
    for line in [
        "generate",
        "check",
        "list --suggest",
        "show a",
        "report",
        "diff --base main",
        "run --dry-run",
    ] {
        project.run(line).exits(0);
    }
    assert!(!project.path("started").exists());

    project.run("run");
    assert!(project.path("started").exists());
}

// req:covers sturdy-writes
#[test]
fn a_failed_or_a_racing_write_leaves_a_whole_file() {
    let project = Project::with_ids("a", &[("reqmatrix.toml", "require = false\n")]);
    project.run("generate").exits(0);
    let old = project.read("MATRIX.md");
    let ids: Vec<String> = (0..300).map(|n| format!("r{n}")).collect();
    project.write("catalogue/spec.md", table(&ids.join(" ")));
    // A limit on file size kills the process in the middle of its write or, if ignored, fails as a full disk does.
    assert_eq!(shell(&project, "ulimit -f 2; exec $0 generate").code, None);
    shell(&project, "trap '' XFSZ; ulimit -f 2; exec $0 generate")
        .exits(2)
        .stderr_has("error[unwritable-file]");
    assert_eq!(project.read("MATRIX.md"), old);

    let racers: Vec<_> = (0..4)
        .map(|_| {
            project
                .command("generate")
                .stdout(Stdio::null())
                .spawn()
                .unwrap()
        })
        .collect();
    assert!(
        racers
            .into_iter()
            .all(|mut racer| racer.wait().unwrap().success())
    );
    project.run("check").exits(0);
}
