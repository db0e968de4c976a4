//! `show`: the places that bear on a requirement.

use crate::support::{Project, covering};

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

// req:covers show-places
#[test]
fn show_places_every_kind_of_claim() {
    let overrides = "[[waive]]\nid = 'ping'\nrole = 'client'\nreason = 'mute'\n\
                     [[applies]]\nid = 'ping'\nrole = 'client'\nrev = 'v1'\n\
                     [[gap]]\nid = 'ping'\nrole = 'server'\nrev = 'v2'\nissue = 7\n\
                     [[cover]]\nid = 'ping'\nrole = 'server'\nrev = 'v3'\ntest = 'test.sh'\n\
                     [[label]]\nid = 'ping'\nlabels = { kind = 'wire' }\n";
    let project = Project::protocol(&[
        ("reqmatrix.toml", "[[set]]\npath = 'sets/{rev}.yaml'\n"),
        (
            "sets/v3.yaml",
            "server: [hello]\nclient: [ping, bye]\nnot_scored:\n  - { scenario: ping, leg: server, reason: pending }\n",
        ),
        ("overrides/o.toml", overrides),
        ("test.sh", "true\n"),
        ("t.rs", &covering("t", "ping role=server rev=v1")),
        (
            "links.rs",
            "// req:implements ping\n// req:documents ping\n// req:demonstrates ping\nfn f() {}\n",
        ),
    ]);
    let text = project.run("show ping");
    text.exits(0)
        .stdout_has("defined: catalogue/spec.md:3\n")
        .stdout_has("unscored pending  sets/v3.yaml:4");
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

// req:covers show-slip
#[test]
fn show_says_how_to_mend_a_row_that_no_test_can_cover() {
    let rows = "| id | text |\n|-|-|\n| a | It MUST open|shut. |\n| b | It MUST hum. |\n| b | It MAY rest. |\n";
    let project = Project::new(&[("catalogue/a.md", rows), ("t.rs", &covering("t", "a, b"))]);
    project
        .run("show a")
        .stdout_has("no test counts until this is mended: this row has more cells than its header")
        .stdout_has("write `\\|` for a `|` inside a cell")
        .stdout_lacks("on its test");
    project
        .run("show b")
        .stdout_has("give one of them another id")
        .stdout_lacks("on its test");
}
