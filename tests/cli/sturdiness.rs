use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::symlink;
use std::process::{Command, Stdio};

use crate::support::{BINARY, Project, Run, covering, table};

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
        "min.js",
        "a=b/c<d?'e':[f];".repeat(50_000) + "\n// req:covers b\nit('t', () => {})",
    );
    assert_eq!(project.tests(), ["a t.rs::t", "b min.js::t"]);
    assert_eq!(
        project.run("list").stderr.contains("is not UTF-8"),
        is_written
    );
    project
        .write("reqmatrix.toml", "[facts]\nf = 'pipe.rs'\n")
        .run("list")
        .exits(2)
        .stderr_has("not a regular file");
}

// req:covers sturdy-fence
#[test]
fn nothing_but_run_reaches_outside_the_repository() {
    let outside = Project::new(&[("secret.md", &table("secret")), ("secret.json", "{}")]);
    let away = outside.root().display();
    for config in [
        format!("catalogue = '{away}/*.md'"),
        "catalogue = 'link/*.md'".into(),
        "catalogue = ['catalogue', 'file.md']".into(),
        "[facts]\nf = 'link/secret.json'".into(),
        "[[output]]\npath = '../escaped.md'".into(),
        "[[output]]\npath = 'link/new/out.md'".into(),
        "[[output]]\npath = 'file.md'".into(),
        "[[output]]\npath = '.git/hooks/pre-commit'".into(),
        "[[output]]\ntemplate = 't.jinja'".into(),
    ] {
        let project = Project::with_ids(
            "a",
            &[
                ("reqmatrix.toml", &config),
                ("t.jinja", "{% include 'link/secret.md' %}"),
            ],
        );
        symlink(outside.root(), project.path("link")).unwrap();
        symlink(outside.path("secret.md"), project.path("file.md")).unwrap();
        project
            .run("generate --force")
            .exits(2)
            .stderr_has("inside the repository")
            .stdout_lacks("It MUST do secret");
    }
    assert_eq!(crate::support::files_in(outside.root()).len(), 2);

    let project = Project::with_ids("a", &[("t.sh", "# req:covers a\n")]);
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
        .stderr_has("unwritable-file");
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

// req:covers sturdy-limits
#[test]
fn input_past_a_limit_is_refused() {
    let refused = |files: &[(&str, &str)], line: &str| Project::with_ids("a", files).run(line);
    let names = |count: usize| {
        format!(
            "{:?}",
            (0..count).map(|n| format!("n{n}")).collect::<Vec<_>>()
        )
    };
    refused(
        &[("reqmatrix.toml", &format!("revisions = {}", names(129)))],
        "list",
    )
    .exits(2)
    .stderr_has("limit of 128");
    let ids: Vec<String> = (0..400).map(|n| format!("r{n}")).collect();
    let config = format!("revisions = {0}\nroles = {0}", names(128));
    refused(
        &[
            ("reqmatrix.toml", &config),
            ("catalogue/b.md", &table(&ids.join(" "))),
        ],
        "list",
    )
    .exits(2)
    .stderr_has("number of cells");
    refused(
        &[("t.js", &format!("// req:covers a\n{}", "(".repeat(100_000)))],
        "list",
    )
    .stderr_has("too deep");
    refused(
        &[("r.xml", &"<testsuite>".repeat(100_000))],
        "report --results r.xml",
    )
    .exits(1)
    .stderr_has("nests past");
    refused(
        &[("overrides/o.toml", &format!("x = {}", "[".repeat(100_000)))],
        "list",
    )
    .exits(2)
    .stderr_has("invalid TOML");

    let laughs: String = (1..30)
        .map(|n| format!("a{n}: &a{n} [*a{0}, *a{0}, *a{0}]\n", n - 1))
        .collect();
    refused(
        &[("overrides/o.yml", &format!("a0: &a0 [x]\n{laughs}"))],
        "list",
    )
    .exits(2)
    .stderr_has("invalid YAML");
    let spin = "{% for a in range(9999) %}{% for b in range(9999) %}{% endfor %}{% endfor %}";
    refused(&[("t.jinja", spin)], "report --template t.jinja")
        .exits(2)
        .stderr_has("too much work");

    let project = Project::with_ids("a", &[]);
    std::fs::File::create(project.path("catalogue/huge.md"))
        .unwrap()
        .set_len(65 << 20)
        .unwrap();
    project.run("list").exits(2).stderr_has("limit of 64 MiB");
}
