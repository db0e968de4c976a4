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
    let mut cells = project.statuses();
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
    // The roles may be found in another order, which is the order of the cells.
    let mut found = project.statuses();
    found.sort();
    cells.sort();
    assert_eq!(found, cells);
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
    project.commit();
    for (slip, code) in [
        ("--rev v4", "unknown-revision"),
        ("--role sever", "unknown-role"),
        ("--level MUTS", "unknown-selector"),
        ("--area cor", "unknown-selector"),
        ("--status tseted", "unknown-selector"),
        ("--label a=b", "unknown-selector"),
        ("--id 'z*'", "unknown-id"),
    ] {
        for command in [
            "list",
            "show ping",
            "check",
            "diff --base main",
            "run",
            "report",
        ] {
            let run = project.run(&format!("{command} {slip}"));
            run.exits(2).stderr_has(&format!("error[{code}]"));
            assert_eq!(run.stdout, "", "{command} {slip}");
        }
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

// req:covers terminal-colour
#[test]
fn a_pipe_gets_colour_only_on_request() {
    // `list` prints a cell on stdout, and a warning on stderr.
    let project = Project::with_ids("a", &[("t.rs", "// req:covers a\nfn helper() {}\n")]);
    let (force, forbid) = (("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1"));
    for (line, variables, coloured) in [
        ("list", &[][..], false),
        ("list", &[force], true),
        ("list", &[force, forbid], false),
        ("list --color always", &[forbid], true),
        ("list --color never", &[force], false),
    ] {
        let run = Run::of(project.command(line).envs(variables.iter().copied()));
        run.exits(0)
            .stdout_has("It MUST do a.")
            .stderr_has("not-a-test");
        for stream in [&run.stdout, &run.stderr] {
            assert_eq!(stream.contains("\x1b["), coloured, "{line} {variables:?}");
        }
    }
}

// req:covers terminal-text-stays-text
#[test]
fn users_text_is_never_an_escape_sequence_or_a_ci_command() {
    let text = "::error::x \x1b]0;title\x07 ##[error] ##vso[task]";
    let project = Project::with_ids("a", &[]);
    project
        .commit()
        .append("catalogue/spec.md", &format!("| b | {text} |\n"))
        .write(
            "overrides/o.json",
            serde_json::json!({ "waive": { "id": "a", "reason": text } }).to_string(),
        );
    for line in ["list", "show a", "show b", "diff --base main", "check"] {
        for colour in ["always", "never"] {
            let run = project.run(&format!("{line} --color {colour}"));
            // `check` quotes the row in a diagnostic. The others print the text as a result.
            let shown = if line == "check" {
                &run.stderr
            } else {
                &run.stdout
            };
            assert!(shown.contains("]0;title"), "{line}: {run:?}");
            for command in ["\x1b]", "\x07", "##[", "##vso["] {
                run.stdout_lacks(command).stderr_lacks(command);
            }
            assert!(
                !shown.lines().any(|it| it.trim_start().starts_with("::e")),
                "{line}: {shown}"
            );
        }
    }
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

// req:covers show-places
#[test]
fn show_places_every_kind_of_claim() {
    let overrides = "[[waive]]\nid = 'ping'\nrole = 'client'\nreason = 'mute'\n\
                     [[applies]]\nid = 'ping'\nrole = 'client'\nrev = 'v1'\n\
                     [[gap]]\nid = 'ping'\nrole = 'server'\nrev = 'v2'\nissue = 7\n\
                     [[cover]]\nid = 'ping'\nrole = 'server'\nrev = 'v3'\ntest = 't.sh'\n\
                     [[label]]\nid = 'ping'\nlabels = { kind = 'wire' }\n";
    let project = Project::protocol(&[
        ("reqmatrix.toml", "[[set]]\npath = 'sets/{rev}.yaml'\n"),
        (
            "sets/v3.yaml",
            "server: [hello]\nclient: [ping, bye]\nnot_scored:\n  - { scenario: ping, leg: server, reason: pending }\n",
        ),
        ("overrides/o.toml", overrides),
        ("t.sh", "true\n"),
        ("t.rs", &covering("t", "ping role=server rev=v1")),
        (
            "links.rs",
            "// req:implements ping\n// req:documents ping\n// req:demonstrates ping\nfn f() {}\n",
        ),
    ]);
    let text = project.run("show ping");
    text.exits(0)
        .stdout_has("defined: catalogue/spec.md:3\n")
        .stdout_has("unscored pending  sets/v3.yaml");
    let json = project.run("show ping --format json").json();
    let sources: Vec<_> = json["cells"]
        .as_array()
        .unwrap()
        .iter()
        .flat_map(|cell| cell["sources"].as_array().unwrap())
        .collect();
    for (kind, path, line) in [
        ("waive", "overrides/o.toml", 1),
        ("applies", "overrides/o.toml", 5),
        ("gap", "overrides/o.toml", 9),
        ("cover", "overrides/o.toml", 14),
        ("label", "overrides/o.toml", 19),
        ("cover", "t.rs", 1),
        ("implements", "links.rs", 1),
        ("documents", "links.rs", 2),
        ("demonstrates", "links.rs", 3),
    ] {
        let place = format!("  {path}:{line}");
        assert!(
            text.stdout
                .lines()
                .any(|shown| shown.trim_start().starts_with(kind) && shown.ends_with(&place)),
            "no {kind} at{place} in:\n{}",
            text.stdout
        );
        assert!(
            sources.iter().any(|source| source["kind"] == kind
                && source["path"] == path
                && source["line"] == line),
            "no {kind} at{place} in {sources:?}"
        );
    }
}

/// One fault in each of the catalogue, a source file and the overrides, none of which causes another.
fn faulty() -> Project {
    Project::protocol(&[
        (
            "catalogue/spec.md",
            "| x | v4 | both | MUST | | |\n| y | v1 | sever | MUST | | |\n| bye | v3 | client | MAY | | Other. |\n| | v1 | both | MUST | | No id. |\n",
        ),
        (
            "t.rs",
            "// req:cover ping\n// req:covers pnig\n// req:covers ping\n// req:covers hello rev=v1\n#[test]\nfn t() {}\n\
                  // req:covers hello rev=v2\nfn helper() {}\n",
        ),
        (
            "overrides/o.toml",
            "[[gap]]\nid = 'hello'\nissue = 'TODO'\n[[cover]]\nid = 'hello'\nrev = 'v2'\ntest = 't.rs::gone'\n",
        ),
        ("overrides/p.json", "{\"waive\": [,]}\n"),
    ])
}

// req:covers diagnostic-all-at-once
#[test]
fn one_run_reports_the_errors_of_every_kind_of_input() {
    let run = faulty().run("generate");
    run.exits(2);
    for code in [
        "unknown-revision",
        "unknown-role",
        "duplicate-id",
        "malformed-row",
        "unknown-verb",
        "unknown-id",
        "unscoped-cover",
        "no-cell",
        "invalid-value",
        "unknown-test",
        "syntax",
    ] {
        run.stderr_has(&format!("error[{code}]"));
    }
}

// req:covers diagnostic-help
#[test]
fn each_diagnostic_about_a_line_has_a_code_that_line_and_a_fix() {
    let bad_config = Project::protocol(&[("reqmatrix.toml", "titel = 'x'\n")]);
    let untested = Project::protocol(&[]);
    untested.run("generate").exits(0);
    for project in [faulty(), bad_config, untested] {
        let json = project.run("check --format json").json();
        let diagnostics = json["diagnostics"].as_array().unwrap();
        assert!(!diagnostics.is_empty());
        let shown = project.run("check --verbose").stderr;
        for diagnostic in diagnostics {
            let field = |key: &str| diagnostic[key].as_str().unwrap();
            let heading = format!(
                "{}[{}]: {}\n",
                field("severity"),
                field("code"),
                field("message")
            );
            let (_, below) = shown.split_once(&heading).expect(&heading);
            let block = below.split("\n\n").next().unwrap();

            let number = diagnostic["line"].as_u64().unwrap() as usize;
            let source = project.read(field("path"));
            let line = source.lines().nth(number - 1).unwrap();
            assert!(
                block.contains(&format!("{number} | {line}\n")),
                "{heading}{block}"
            );
            let fix = field("mend").lines().next().expect("a fix");
            assert!(
                block.contains(&format!("= help: {fix}")),
                "{heading}{block}"
            );
        }
    }
}

// req:covers terminal-closed-pipe
#[test]
fn a_closed_pipe_for_diagnostics_keeps_the_exit_code() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    Run::of(Project::protocol(&[]).command("check").stderr(writer)).exits(1);
}
