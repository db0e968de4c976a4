use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::symlink;
use std::process::{Command, Stdio};

use crate::support::{BINARY, Project, Run, covering, files_in, table};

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
    .has_error("limit-exceeded", "limit of 128");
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
    .has_error("limit-exceeded", "number of cells");
    // Every bracket has its partner, so that only the depth is at fault.
    let nested = |depth: usize| "[".repeat(depth) + &"]".repeat(depth);
    let script = |depth| format!("// req:covers a\nit('t', () => {})", nested(depth));
    assert_eq!(
        Project::with_ids("a", &[("t.js", &script(100))]).statuses(),
        ["a tested"]
    );
    refused(&[("t.js", &script(100_000))], "list").has_warning("syntax", "too deep");
    refused(
        &[("r.xml", &"<testsuite>".repeat(100_000))],
        "report --results r.xml",
    )
    .exits(1)
    .has_error("bad-results", "nests past");
    refused(
        &[("overrides/o.toml", &format!("x = {}", nested(100_000)))],
        "list",
    )
    .exits(2)
    .has_error("syntax", "recursion");

    let laughs: String = (1..30)
        .map(|n| format!("a{n}: &a{n} [*a{0}, *a{0}, *a{0}]\n", n - 1))
        .collect();
    refused(
        &[("overrides/o.yml", &format!("a0: &a0 [x]\n{laughs}"))],
        "list",
    )
    .exits(2)
    .has_error("syntax", "budget");
    let spin = "{% for a in range(9999) %}{% for b in range(9999) %}{% endfor %}{% endfor %}";
    refused(&[("t.jinja", spin)], "report --template t.jinja")
        .exits(2)
        .has_error("limit-exceeded", "too much work");

    let project = Project::with_ids("a", &[]);
    std::fs::File::create(project.path("catalogue/huge.md"))
        .unwrap()
        .set_len(65 << 20)
        .unwrap();
    project
        .run("list")
        .exits(2)
        .has_error("limit-exceeded", "limit of 64 MiB");
}

// req:covers sturdy-limits
#[test]
fn too_many_roles_deep_data_long_expressions_and_huge_results_are_refused() {
    let roles: Vec<String> = (0..129).map(|n| format!("n{n}")).collect();
    let nested = "[".repeat(200) + &"]".repeat(200);
    let slow = "[[waive]]\nid = 'a'\nreason = 'x'\nunless = \"('x' * 99999999) | length > 1\"\n";
    for (path, text, code, message) in [
        (
            "reqmatrix.toml",
            format!("roles = {roles:?}"),
            "limit-exceeded",
            "roles is past the limit of 128",
        ),
        ("facts.json", nested.clone(), "syntax", "recursion limit"),
        (
            "overrides/o.yml",
            format!("server: {nested}"),
            "syntax",
            "Depth",
        ),
        (
            "overrides/o.toml",
            slow.to_owned(),
            "expression",
            "ran out of fuel",
        ),
    ] {
        Project::with_ids(
            "a",
            &[
                ("reqmatrix.toml", "[facts]\nf = 'facts.json'\n"),
                ("facts.json", "{}"),
                (path, &text),
            ],
        )
        .run("list")
        .exits(2)
        .has_error(code, message);
    }

    let project = Project::with_ids("a", &[]);
    std::fs::File::create(project.path("r.xml"))
        .unwrap()
        .set_len(513 << 20)
        .unwrap();
    project
        .run("report --results r.xml")
        .has_error("limit-exceeded", "limit of 512 MiB");
}
