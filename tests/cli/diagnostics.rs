//! What a diagnostic holds, and how many are shown.

use crate::support::{Project, table};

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

// req:covers override-invalid
#[test]
fn a_fix_never_names_an_empty_or_a_wrong_thing() {
    for role in ["[]", "''"] {
        let waiver = format!("[[waive]]\nid = 'ping'\nreason = 'no'\nrole = {role}\n");
        Project::protocol(&[("overrides/o.toml", &waiver)])
            .run("list")
            .exits(2)
            .has_error("invalid-value", "`role` is empty");
    }
    Project::protocol(&[("overrides/o.yaml", "waive:\n  - id: ping\n")])
        .run("list")
        .exits(2)
        .stderr_has("`.toml` or `.json`");
    Project::with_ids("a", &[])
        .run("list --area x")
        .exits(2)
        .stderr_has("the project has none");
}
