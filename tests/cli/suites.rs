use serde_json::{Value, json};

use crate::support::{Project, covering, repository};

const SET: &str = "server:\n  - ping\n  - tools\n  - auth/basic\nnot_scored:\n  - scenario: extra\n    leg: server\n    reason: pending\n    note: not yet\n";

fn suite() -> Project {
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

fn result(project: &Project, scenario: &str, second: u8, checks: &str) {
    let check = |(id, status): (&str, &str)| json!({ "id": id, "status": status, "errorMessage": format!("{id} went wrong"), "specReferences": [{ "id": format!("sep-{}-Part", id.len()) }] });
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

// req:covers freeze-set
#[test]
fn a_frozen_revision_does_not_grow_and_cannot_be_edited() {
    let project = Project::protocol(&[("catalogue/spec.md", "| 1.10 | v3 | server | MAY | | |\n")]);
    project
        .run("freeze v3")
        .exits(0)
        .stdout_has("requirements/v3.yaml");
    project
        .run("freeze v3")
        .exits(2)
        .has_error("foreign-file", "requirements/v3.yaml");
    project
        .commit()
        .append("catalogue/spec.md", "| later | v3 | server | MUST | | |\n");
    assert_eq!(
        project.cells("list --id later,1.10 --role server", "scored"),
        ["1.10 v3 server true", "later v3 server false"]
    );
    project
        .append("requirements/v3.yaml", "# A remark.\n")
        .run("diff --base main")
        .exits(0);
    project
        .replace("requirements/v3.yaml", "  - hello\n", "")
        .run("diff --base main")
        .exits(1)
        .stdout_has("frozen set, and was edited: it differs in `hello`");
}

// req:covers gates-example
#[test]
fn the_example_gates_waive_what_a_server_does_not_offer() {
    let project = Project::copy_of(&repository("examples/mcp-server"));
    for revision in ["2025-11-25", "2026-07-28"] {
        let gates: toml::Value =
            toml::from_str(&project.read(&format!("overrides/gates-{revision}.toml"))).unwrap();
        let ids = gates["waive"].as_array().unwrap().iter().flat_map(|gate| {
            gate["id"]
                .as_array()
                .cloned()
                .unwrap_or(vec![gate["id"].clone()])
        });
        let ids: std::collections::BTreeSet<String> =
            ids.map(|id| id.as_str().unwrap().to_owned()).collect();
        project.write(
            &format!("requirements/{revision}.yaml"),
            json!({ "server": ids }).to_string(),
        );
        for list in ["prompts", "resources", "resources-templates"] {
            project.write(
                &format!("discovery/{revision}/{list}.json"),
                r#"{"error": {"code": -32601}}"#,
            );
        }
        project.write(
            &format!("discovery/{revision}/capabilities.json"),
            r#"{"result": {"capabilities": {"tools": {}}}}"#,
        );
        project.write(
            &format!("discovery/{revision}/tools.json"),
            r#"{"result": {"tools": [{"name": "test_simple_text"}]}}"#,
        );
    }
    assert_eq!(
        project.cells("list --rev 2025-11-25 --status tested", ""),
        [
            "tools-call-simple-text 2025-11-25 server",
            "tools-list 2025-11-25 server"
        ]
    );
    let plan = project.run("run --rev 2025-11-25 --dry-run");
    plan.exits(0)
        .stdout_has("--scenario tools-call-simple-text")
        .stdout_has("--scenario tools-list");
    assert_eq!(plan.stdout.lines().count(), 2);
    // A list that goes on to another page does not show that any tool is absent.
    project.write(
        "discovery/2025-11-25/tools.json",
        r#"{"result": {"tools": [], "nextCursor": "2"}}"#,
    );
    assert_eq!(
        project.cells(
            "list --rev 2025-11-25 --role server --id tools-call-image",
            "status"
        ),
        ["tools-call-image 2025-11-25 server tested"]
    );
    project
        .write("discovery/2026-07-28/tools.json", r#"{"error": {}}"#)
        .run("list")
        .exits(2)
        .stderr_has("error[expression]");
}

// req:covers assess-tiers
#[test]
fn assess_names_the_tier_and_what_blocks_the_next() {
    let project = suite();
    let criteria = [
        (
            "Conformance",
            "pass_rate(rev='r1')",
            "at-least = { Gold = 1.0, Silver = 0.3 }",
        ),
        (
            "Docs",
            "linked_rate(['documents', 'demonstrates'], id='ping', rev='r1')",
            "at-least = { Gold = 1 }",
        ),
        (
            "Open bugs",
            "tracker.open",
            "at-most = { Gold = 0, Silver = 3 }",
        ),
        (
            "Roadmap",
            "exists('ROADMAP.md', 'docs/roadmap*')",
            "at-least = { Gold = true }",
        ),
    ];
    project.append(
        "reqmatrix.toml",
        "[facts]\ntracker = 'tracker.json'\n[assess]\ntiers = ['Gold', 'Silver', 'None']\n",
    );
    for (name, value, bounds) in criteria {
        project.append(
            "reqmatrix.toml",
            &format!("[[assess.criterion]]\nname = '{name}'\nvalue = \"{value}\"\n{bounds}\n"),
        );
    }
    project
        .write("tracker.json", r#"{"open": 2}"#)
        .write("ROADMAP.md", "<!-- req:documents ping -->\n");
    let run = project.run("assess --at-least Silver");
    run.exits(0)
        .stdout_has("Reached: Silver")
        .stdout_has("33.3% (1 of 3)")
        .stdout_has("To reach Gold, meet: Conformance, Docs, Open bugs");
    run.stdout_has("0 complete, 1 partial, 0 with nothing")
        .stdout_has("partial   tools  r1 as server  bad went wrong");
    project
        .run("assess --at-least gold --format markdown")
        .exits(1)
        .stderr_has("error[below-tier]")
        .stdout_has("| **Met** | | **1 of 4** | **2 of 2** |");
    project.write("tracker.json", "{}");
    assert_eq!(
        project
            .run("assess --format json")
            .has_warning("unmeasured", "cannot be measured")
            .json()["tier"],
        "None"
    );
}

fn with_facts(config: &str) -> Project {
    let project = Project::with_ids("a", &[]);
    let facts = r#"{"null": null, "text": "5", "n": 2, "or": 1, "all": [1, null], "tools": {}}"#;
    project
        .write("reqmatrix.toml", format!("[facts]\nf = 'f.json'\n{config}"))
        .write("f.json", facts);
    project
}

// req:covers expression-ordering
#[test]
fn only_values_of_one_type_are_ordered() {
    let assess = |value: &str| {
        let criterion = format!(
            "[[assess.criterion]]\nname = 'c'\nvalue = \"{value}\"\nat-least = {{ T1 = true }}\n"
        );
        with_facts(&format!("[assess]\ntiers = ['T1', 'T2']\n{criterion}"))
            .run("assess --at-least T1")
    };
    for value in [
        "f.null < 3",
        "f.text > 90",
        "not f.null >= 3",
        "f.null <= f.null",
        "f.n > 1 and (1 < f.n < f.text)",
        "f.null is lt 3",
        "f.all | select('<', 3) | list | length == 2",
    ] {
        assess(value)
            .exits(2)
            .has_error("expression", "cannot order")
            .stdout_lacks("Reached: T1");
    }
    assess("f.absent < 3").exits(2).stderr_has("is defined");
    for value in [
        "f.n<2.5",
        "1 < f.n <= 2 and not(f.n + 1 > 3)",
        "f.text | float > 4 and f.text >= '4 < é'",
        "f.null is not none and f.null > 1 or f.or < f['n']",
        "f.n > 1 if f.all[:1] | length >= 1 else f.null < 1",
        "tested_rate(id='a') < 1",
    ] {
        assess(value).exits(0);
    }
    assess("3 > f.n > 2").exits(1);

    with_facts("")
        .write(
            "overrides/o.toml",
            "[[waive]]\nid = 'a'\nreason = 'x'\nunless = 'f.null > 3'\n",
        )
        .run("list")
        .exits(2)
        .has_error("expression", "cannot order");
}

// req:covers expression-empty-map
#[test]
fn a_declared_capability_is_not_taken_for_false() {
    let project = with_facts("");
    project.write(
        "overrides/o.toml",
        "[[waive]]\nid = 'a'\nreason = 'no tools'\nunless = 'f.tools'\n",
    );
    project
        .run("list")
        .exits(2)
        .stderr_has("error[expression]")
        .stderr_has("`is defined`");
    project.replace("overrides/o.toml", "f.tools", "f.tools is defined");
    assert_eq!(project.cells("list", "status"), ["a missing"]);
}

// req:covers example-discover
#[cfg(unix)]
#[test]
fn discovery_refuses_a_revision_that_the_server_does_not_speak() {
    let project = Project::new(&[]);
    let reply = r#"{"result": {"protocolVersion": "2025-06-18"}}"#;
    let discover = |revision: &str| {
        // A function stands in for curl, and answers everything with one event.
        let script = r#"curl() { : >"$folder/.headers"; printf 'event: message\ndata:%s\n\n' "$REPLY"; }; source "$@""#;
        let mut bash = std::process::Command::new("bash");
        bash.args(["-c", script, "bash"])
            .arg(repository("examples/mcp-server/discover.sh"))
            .args(["URL", revision]);
        crate::support::Run::of(bash.env("REPLY", reply).current_dir(project.root()))
    };
    for revision in ["2025-11-25", "2026-07-28"] {
        discover(revision)
            .exits(1)
            .stderr_has(&format!("does not speak {revision}"));
    }
    assert!(!project.path("discovery").exists());
    discover("2025-06-18").exits(0);
    assert_eq!(
        project
            .read("discovery/2025-06-18/capabilities.json")
            .trim(),
        reply
    );
}
