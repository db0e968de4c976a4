//! Waivers, gaps and covers in override files.

use crate::support::{Project, covering};

fn with(overrides: &str) -> Project {
    Project::protocol(&[("overrides/o.toml", overrides)])
}

// req:covers override-rank
#[test]
fn the_narrower_override_wins_and_applies_skips_to_the_covers() {
    let project = with(
        "[[waive]]\nid = 'p*'\nrev = 'all'\nrole = 'both'\nreason = 'wide'\n\
         [[gap]]\nid = 'ping'\nrole = 'client'\nissue = 7\n\
         [[applies]]\nid = 'ping'\nrole = 'client'\nrev = 'v2..'\n",
    );
    project.write("t.rs", covering("t", "ping role=client rev=v1,v3"));
    assert_eq!(
        project.cells("list --id ping --role client", "status"),
        [
            "ping v1 client gap",
            "ping v2 client missing",
            "ping v3 client tested"
        ]
    );
    assert_eq!(
        project.cells("list --status gap", "issue"),
        ["ping v1 client #7"]
    );
    assert_eq!(
        project.cells("list --id ping --role server --rev v1", "reason"),
        ["ping v1 server wide"]
    );
}

// req:covers override-ties, override-formats
#[test]
fn equals_share_their_reasons_or_conflict() {
    let project = with("[[waive]]\nid = 'bye'\nreason = 'second'\n");
    project.write(
        "overrides/more.json",
        r#"{"waive": [{"id": ["bye"], "reason": "first"}]}"#,
    );
    assert_eq!(
        project.cells("list --id bye --role client", "reason"),
        ["bye v3 client first; second"]
    );
    project.write(
        "overrides/more.json",
        r##"{"gap": {"id": "bye", "issue": "#1"}}"##,
    );
    project
        .run("list")
        .exits(2)
        .stderr_has("error[conflicting-overrides]")
        .stderr_has("more.json:1")
        .stderr_has("o.toml:1");
}

// req:covers override-invalid, diagnostic-all-at-once
#[test]
fn every_bad_override_is_reported_in_one_run() {
    let project = with(
        "[[waive]]\nid = 'bye'\n[[waive]]\nid = 'gone-*'\nreason = 'x'\n[[gap]]\nid = 'bye'\nissue = 'TODO'\n\
         [[waive]]\nid = 'bye'\nrev = 'v1'\nreason = 'x'\n[[gap]]\nid = 'bye'\nisue = '#1'\n[[waiver]]\nid = 'bye'\n",
    );
    project.write("overrides/b.json", "{\n\"waive\": [,]}");
    let run = project.run("check");
    run.exits(1)
        .has_error("invalid-value", "`reason` is required")
        .has_error("unknown-id", "`gone-*` matches no requirement")
        .has_error("invalid-value", "`TODO` does not name an issue");
    run.stderr_has("error[no-cell]")
        .stderr_has("did you mean `issue`?")
        .stderr_has("did you mean `waive`?")
        .stderr_has("b.json:2:");
}

// req:covers override-cover-exists
#[test]
fn a_written_cover_needs_a_test_that_runs() {
    let project = with("[[cover]]\nid = ['hello']\ntest = './p_test.go::TestHello/{rev}/{id}'\n");
    project.write("p_test.go", "func TestHello(t *testing.T) {}\n");
    assert_eq!(
        project.tests(),
        [
            "hello v2 server p_test.go::TestHello/v2/hello",
            "hello v3 server p_test.go::TestHello/v3/hello"
        ]
    );
    project
        .write("p_test.go", "func TestHello(t *testing.T) { t.Skip() }\n")
        .run("list")
        .exits(2)
        .stderr_has("error[skipped-test]");
    project.write("p_test.go", "func TestHallo(t *testing.T) {}\n");
    project
        .run("list")
        .exits(2)
        .has_error("unknown-test", "has no test `TestHello`")
        .stderr_has("did you mean `TestHallo`?")
        .stderr_has("o.toml:3");
    project
        .remove("p_test.go")
        .run("list")
        .exits(2)
        .has_error("unknown-test", "no file or runner `p_test.go`");
}

// req:covers override-outlived
#[test]
fn a_waiver_that_hides_a_test_is_reported() {
    let project = with("[[waive]]\nid = 'bye'\nreason = 'not built'\n");
    project
        .write("t.rs", covering("t", "bye"))
        .run("list")
        .exits(0)
        .stderr_has("warning[cover-waived]")
        .stderr_has("waived here");

    with("[[waive]]\nid = 'hello'\nrev = 'v2'\nreason = 'not built'\n")
        .write("t.rs", covering("t", "hello rev=all"))
        .run("list")
        .exits(0)
        .stderr_lacks("cover-waived");
}

// req:covers override-unless
#[test]
fn unless_asks_the_facts_and_a_doubt_waives_nothing() {
    let project = with(
        "[[waive]]\nid = 'hello'\nreason = 'mute'\nunless = \"init.can.greet is defined and rev == 'v3'\"\n",
    );
    project
        .append("reqmatrix.toml", "[facts]\ninit = 'init.json'\n")
        .write("init.json", r#"{"can": {"greet": {}}}"#);
    assert_eq!(
        project.cells("list --id hello --role server", "status"),
        ["hello v2 server n/a", "hello v3 server missing"]
    );
    project.run("generate").exits(0);
    assert!(
        project
            .read("MATRIX.md")
            .contains("n/a: mute (unless `init.can.greet is defined")
    );
    project
        .write("init.json", "{}")
        .run("list")
        .exits(2)
        .stderr_has("error[expression]")
        .stdout_lacks("n/a");
    project
        .replace("overrides/o.toml", "init.can.greet", "inti")
        .run("list")
        .exits(2)
        .has_error("expression", "unknown fact `inti`");
}

// req:covers override-formats
#[test]
fn every_kind_of_override_means_the_same_in_toml_and_json() {
    let toml = "[[waive]]\nid = 'ping'\nreason = 'mute'\n\
                [[applies]]\nid = 'ping'\nrev = 'v1'\n\
                [[gap]]\nid = 'bye'\nissue = 7\n\
                [[cover]]\nid = 'hello'\nrev = 'v2'\ntest = 'test.sh'\n\
                [[label]]\nid = 'hello'\nlabels = { kind = 'wire' }\n";
    let json = serde_json::to_string(&toml::from_str::<toml::Value>(toml).unwrap()).unwrap();
    let listed = |path: &str, text: &str| {
        Project::protocol(&[(path, text), ("test.sh", "true\n")])
            .run("list --format json")
            .exits(0)
            .json()
    };
    assert_eq!(
        listed("overrides/o.json", &json),
        listed("overrides/o.toml", toml)
    );
}

// req:covers override-ties
#[test]
fn equal_gaps_must_name_one_issue() {
    let gaps = |second: u8| {
        with(&format!(
            "[[gap]]\nid = 'bye'\nissue = 1\n[[gap]]\nid = 'bye'\nissue = {second}\n"
        ))
        .run("list")
    };
    gaps(1).exits(0);
    gaps(2).exits(2).has_error("conflicting-overrides", "`bye`");
}

// req:covers override-cover-exists
#[test]
fn a_cover_with_an_empty_test_name_still_needs_its_file() {
    let cover = "[[cover]]\nid = 'a'\ntest = 'gone.rs::'\n";
    Project::with_ids("a", &[("overrides/o.toml", cover)])
        .run("generate")
        .exits(2)
        .has_error("unknown-test", "there is no file or runner `gone.rs`");
}
