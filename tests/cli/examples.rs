//! The projects under `examples/`.

use std::fs;

use serde_json::json;

use crate::support::{Project, repository};

// req:covers matrix-example
#[test]
fn the_example_is_up_to_date_and_shows_every_status() {
    let example = repository("examples/beacon");
    Project::copy_of(&example)
        .run("check --deny warnings")
        .exits(0);
    let matrix = fs::read_to_string(example.join("MATRIX.md")).unwrap();
    for status in ["| ✅ tested", "| ⚠️ **gap**", "| ❌ **missing**", "| n/a"] {
        // The summary's header names each status too, so only the rows of requirements count.
        let mut rows = matrix
            .lines()
            .filter(|line| line.contains("| MUST") || line.contains("| SHOULD"));
        assert!(rows.any(|row| row.contains(status)), "{status}");
    }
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

// req:covers evidence-example
#[test]
fn the_example_of_a_device_is_up_to_date() {
    let project = Project::copy_of(&repository("examples/warmer"));
    project.run("check --deny warnings").exits(0);
    assert_eq!(
        project.cells("list --id 'HAZ-*,NEED-*'", "status"),
        ["HAZ-1 manual", "NEED-1 tested"]
    );
}
