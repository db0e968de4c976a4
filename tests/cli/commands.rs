use std::process::Stdio;

use crate::support::{Project, Run, covering, table};

// req:covers init-starter
#[test]
fn init_in_an_empty_folder_gives_a_working_project() {
    let project = Project::new(&[]);
    project
        .run("init")
        .exits(0)
        .stdout_has("req:covers example-greets");
    project.run("generate").exits(0);
    project.run("check --deny warnings").exits(0);
    project
        .append("reqmatrix.toml", "# mine\n")
        .run("init")
        .exits(2)
        .has_error("foreign-file", "exists already");
    assert!(project.read("reqmatrix.toml").ends_with("# mine\n"));
}

// req:covers init-discovers
#[test]
fn init_learns_the_revisions_and_roles_of_a_catalogue() {
    let project =
        Project::protocol(&[("catalogue/spec.md", "| old | v1..v2 | both | MAY | | |\n")]);
    let cells = project.statuses().len();
    project
        .remove("reqmatrix.toml")
        .run("init")
        .exits(0)
        .stdout_has("4 requirements");
    assert!(
        project
            .read("reqmatrix.toml")
            .contains(r#"revisions = ["v1", "v2", "v3"]"#)
    );
    assert_eq!(project.statuses().len(), cells);
}

// req:covers selection-flags
#[test]
fn a_selection_narrows_and_a_slip_in_it_is_an_error() {
    let project = Project::protocol(&[]);
    assert_eq!(
        project.cells("list --id 'b*,hello' --rev v3 --status missing", ""),
        ["bye v3 client", "hello v3 server"]
    );
    assert_eq!(
        project.cells("list --area close --role server", "status"),
        ["bye v3 server n/a"]
    );
    for (slip, code) in [
        ("--rev v4", "unknown-revision"),
        ("--role sever", "unknown-role"),
        ("--level MUTS", "unknown-selector"),
        ("--area cor", "unknown-selector"),
        ("--status tseted", "unknown-selector"),
        ("--label a=b", "unknown-selector"),
        ("--id 'z*'", "unknown-id"),
    ] {
        let run = project.run(&format!("list {slip}"));
        run.exits(2).stderr_has(&format!("error[{code}]"));
        assert_eq!(run.stdout, "");
    }
}

// req:covers show-places
#[test]
fn show_gives_each_file_and_line() {
    let project = Project::protocol(&[("t.rs", &format!("\n{}", covering("t", "hello rev=v2")))]);
    project
        .run("show hello")
        .exits(0)
        .stdout_has("catalogue/spec.md:4")
        .stdout_has("cover t.rs::t  t.rs:2")
        .stdout_has("v3 as server: missing");
    assert_eq!(
        project.run("show hello --format json").json()["cells"][0]["sources"][1]["line"],
        2
    );
    project
        .run("show helo")
        .exits(2)
        .stderr_has("did you mean `hello`?");
}

// req:covers config-found, config-strict
#[test]
fn the_config_is_found_from_below_and_read_strictly() {
    let project = Project::protocol(&[("deep/er/file", "")]);
    Run::of(
        project
            .command("generate")
            .current_dir(project.path("deep/er")),
    )
    .exits(0);
    assert!(project.path("MATRIX.md").exists());
    Run::of(
        project
            .command("list --config ../reqmatrix.toml")
            .current_dir(project.path("deep")),
    )
    .exits(0)
    .stdout_has("ping");
    project.append("reqmatrix.toml", "titel = 'x'\n[require]\nlevl = 'MUST'\n");
    project
        .run("check")
        .exits(2)
        .stderr_has("did you mean `title`?")
        .stderr_has("did you mean `level`?")
        .stderr_has("reqmatrix.toml:5:1");
}

// req:covers diagnostic-folded
#[test]
fn repeats_of_one_code_are_folded() {
    let ids: Vec<String> = (0..40).map(|n| format!("r{n}")).collect();
    let project = Project::new(&[("catalogue/a.md", &table(&ids.join(" ")))]);
    project.run("generate").exits(0);
    assert_eq!(
        project
            .run("check")
            .stderr_has("37 more of `missing-cell`")
            .stderr
            .matches("error[")
            .count(),
        3
    );
    assert_eq!(
        project
            .run("check --verbose")
            .stderr
            .matches("error[")
            .count(),
        40
    );
    assert_eq!(
        project.run("check --format json").exits(1).json()["diagnostics"][39]["line"],
        42
    );
}

// req:covers terminal-colour, terminal-text-stays-text
#[test]
fn colour_follows_the_terminal_and_never_the_users_text() {
    let project = Project::with_ids(
        "a",
        &[(
            "overrides/o.toml",
            "[[waive]]\nid = 'a'\nreason = \"x\\u001b]0;title\\u0007 ##[error]\"\n",
        )],
    );
    project
        .run("list")
        .exits(0)
        .stdout_has("]0;title")
        .stdout_lacks("\x1b")
        .stdout_lacks("##[");
    Run::of(project.command("list").env("CLICOLOR_FORCE", "1"))
        .stdout_has("\x1b[")
        .stdout_lacks("\x1b]");
    Run::of(
        project
            .command("list")
            .env("CLICOLOR_FORCE", "1")
            .env("NO_COLOR", "1"),
    )
    .stdout_has("]0;title")
    .stdout_lacks("\x1b");
}

// req:covers terminal-closed-pipe
#[test]
fn a_closed_pipe_is_quiet() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let run = Run::of(
        Project::protocol(&[])
            .command("list --format json")
            .stdout(Stdio::from(writer)),
    );
    assert_eq!(run.exits(0).stderr, "");
}
