//! Outside conformance suites: their sets, results and known failures.

use serde_json::{Value, json};

use crate::support::{Project, covering};

const SET: &str = "server:\n  - ping\n  - tools\n  - auth/basic\nnot_scored:\n  - scenario: extra\n    leg: server\n    reason: pending\n    note: not yet\n";

/// An outside suite with two frozen sets. In `r1`, `ping` passes, `tools` partly fails and the unscored `extra` fails.
pub fn suite() -> Project {
    let config = "revisions = ['r1', 'r2']\nroles = 'server'\nrequire = false\n\
                  [[runner]]\nname = 'mcp'\nresults = 'results/{rev}/{role}'\n[[set]]\npath = 'sets/{rev}.yaml'\nrunner = 'mcp'\n";
    let project = Project::new(&[
        ("reqmatrix.toml", config),
        ("sets/r1.yaml", SET),
        ("sets/r2.yaml", "server: [ping]\n"),
    ]);
    result(&project, "server-ping", 1, "a=SUCCESS log=INFO w=WARNING");
    result(&project, "server-tools", 1, "good=SUCCESS bad=FAILURE");
    result(&project, "server-extra", 1, "x=FAILURE");
    project
}

fn folder(scenario: &str, second: u8) -> String {
    format!("results/r1/server/{scenario}-2027-01-01T00-00-0{second}-000Z")
}

/// Saves one run of a scenario. `checks` is a list of `ID=STATUS`, and `second` orders the runs.
fn result(project: &Project, scenario: &str, second: u8, checks: &str) {
    let check = |(id, status): (&str, &str)| {
        // The length of the id picks the SEP, so that the checks fall into several groups.
        json!({
            "id": id,
            "status": status,
            "errorMessage": format!("{id} went wrong"),
            "specReferences": [{ "id": format!("sep-{}-Part", id.len()) }],
        })
    };
    let checks: Value = checks
        .split(' ')
        .filter_map(|check| check.split_once('='))
        .map(check)
        .collect();
    project.write(
        &format!("{}/checks.json", folder(scenario, second)),
        checks.to_string(),
    );
}

// req:covers set-scoring, result-denominator, report-own-revision, audit-summary
#[test]
fn a_set_scores_its_own_revision_and_shows_the_rest() {
    let project = suite();
    result(&project, "server-late", 1, "x=FAILURE");
    assert_eq!(
        project.cells("report", "result"),
        [
            "auth/basic r1 server not-run",
            "extra r1 server failed",
            "late r1 server failed",
            "ping r1 server passed",
            "ping r2 server not-run",
            "tools r1 server partial"
        ]
    );
    let run = project.run("report");
    run.exits(1)
        .stdout_has("1 of 3 passed")
        .stdout_has("[not scored: pending: not yet]")
        .stdout_has("[not scored: added-after-release]")
        .stderr_lacks("`late` (r1");
    project
        .run("report --format markdown")
        .stdout_has("### SEP-4 (1)")
        .stdout_has("| 1 pass / 1 fail | bad went wrong |")
        .stdout_has("| 6 | 2 | 3 | 1 | 0 | 1 |");
    let digest = |command: &str| {
        let json = project.run(&format!("{command} --format json")).json();
        json["digest"].as_str().unwrap().to_owned()
    };
    assert_eq!(digest("report"), digest("list"));
}

// req:covers audit-newest, report-broken-files
#[test]
fn the_newest_run_counts_even_if_it_is_broken() {
    let project = suite();
    result(&project, "server-tools", 2, "good=SUCCESS");
    assert_eq!(
        project.cells("report --id tools", "result"),
        ["tools r1 server passed"]
    );
    std::fs::create_dir(project.path(&folder("server-tools", 3))).unwrap();
    for (broken, cause) in [
        (None, "never wrote it"),
        (Some(""), "it is empty"),
        (Some("[]"), "holds no checks"),
        (
            Some(r#"[{"id": "good", "status": "SUCCESS"}"#),
            "EOF while parsing",
        ),
    ] {
        if let Some(text) = broken {
            project.write(&format!("{}/checks.json", folder("server-tools", 3)), text);
        }
        assert_eq!(
            project.cells("report --id tools", "result"),
            ["tools r1 server not-run"]
        );
        project
            .run("report --id tools")
            .exits(1)
            .has_warning("bad-results", cause);
    }
}

// req:covers audit-summary
#[test]
fn an_audit_needs_only_results() {
    let project = suite();
    result(&project, "auth/basic", 1, "a=SUCCESS");
    project.remove("reqmatrix.toml");
    assert_eq!(
        project.cells("report --results results", "result"),
        [
            "auth/basic server passed",
            "extra server failed",
            "ping server passed",
            "tools server partial"
        ]
    );

    project
        .run("report --results results --format markdown")
        .stdout_has("| 4 | 2 | 1 | 1 | 0 | 6 | 3 | 2 | 1 | 0 | 1 |")
        .stdout_has("### SEP-1 (3)")
        .stdout_has("### SEP-4 (1)");
}

// req:covers set-own-catalogue
#[test]
fn an_outside_suite_never_unscores_the_catalogue_and_shares_its_rows() {
    let project = suite();
    project
        .write(
            "catalogue/a.md",
            "| id | revs |\n|-|-|\n| own | r1 |\n| extra | r1 |\n",
        )
        .write("t.rs", covering("t", "extra"));
    assert_eq!(
        project.cells("list --id own,extra", "scored"),
        ["extra r1 server true", "own r1 server true"]
    );
    project.run("report").stdout_has("also covered by t.rs::t");
}

// req:covers known-failures
#[test]
fn expected_failures_are_gaps_down_to_the_check() {
    let project = suite();
    let report = || project.run("report --rev r1 --id ping,tools");
    project.write(
        "overrides/expected.yml",
        "server:\n  - tools:bad # no tool support\n  - unheard-of\n",
    );
    report()
        .exits(0)
        .stdout_has("gap no tool support")
        .stderr_has("warning[unknown-id]");
    result(&project, "server-tools", 2, "good=FAILURE bad=SUCCESS");
    report()
        .exits(1)
        .has_error("test-failed", "does not expect: `mcp::tools#good`")
        .has_error("gap-passes", "but `mcp::tools#bad` passes");
    project.write("overrides/expected.yml", "server:\n  - tools: bad\n");
    report().exits(2).stderr_has("no space after the colon");
}

// req:covers sep-join
#[test]
fn a_sep_row_is_joined_to_its_check() {
    let project = suite();
    let rows = "sep: 7\nrequirements:\n  - {check: a, text: It MUST a.}\n  - {check: w, text: It SHOULD w.}\n  - {check: z, text: It MUST z.}\n\
                \x20 - {excluded: unobservable, text: Servers SHOULD log errors.}\n  - {text: Servers MUST retry.}\n";
    project.write("catalogue/sep-7.yaml", rows);
    let cells = |field: &str| {
        project
            .cells("report --area SEP-7 --rev r1", field)
            .join(", ")
            .replace(" r1 server", "")
    };
    assert_eq!(
        cells("status"),
        "a tested, sep-7-servers-log-errors n/a, sep-7-servers-retry missing, w tested, z tested"
    );
    assert_eq!(
        cells("result"),
        "a passed, sep-7-servers-log-errors, sep-7-servers-retry not-run, w failed, z not-run"
    );
}
