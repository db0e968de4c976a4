//! `[[manual]]`: what a person has verified.

use crate::parents::catalogue;
use crate::support::{Project, csv_rows};

const PASSES: &str = "<testsuite><testcase classname='test_a' name='test_b'/></testsuite>";

fn record(id: &str, verdict: &str, date: &str, more: &str) -> String {
    format!(
        "[[manual]]\nid = '{id}'\nmethod = 'inspection'\nverdict = '{verdict}'\nby = 'Q<A>'\ndate = {date}\n{more}\n"
    )
}

/// `a` is under `top`, and `b` has a test that passes.
fn project(records: &[String]) -> Project {
    Project::new(&[
        ("catalogue/a.md", &catalogue(&["top", "a top", "b"])),
        ("overrides/a.toml", &records.concat()),
        ("records/lid 1.pdf", "%PDF"),
        ("test_a.py", "# req:covers b\ndef test_b(): assert f()\n"),
        ("r.xml", PASSES),
    ])
}

// req:covers record-status
#[test]
fn a_record_is_shown_in_every_output() {
    let project = project(&[record(
        "a",
        "pass",
        "2020-01-02",
        "evidence = 'records/lid 1.pdf'\nexpires = '2999-01-01'",
    )]);
    assert_eq!(project.statuses(), ["a manual", "b tested", "top manual"]);
    project.run("generate").stdout_has("1 manual");
    project.run("check").exits(0);
    let matrix = project.read("MATRIX.md");
    assert!(
        matrix
            .contains("on 2020-01-02, until 2999-01-01: [records/lid 1.pdf](records/lid%201.pdf)"),
        "{matrix}"
    );
    assert!(!matrix.contains("Q<A>"));
    let described = "inspection by Q<A> on 2020-01-02, until 2999-01-01: records/lid 1.pdf";
    for command in ["list", "show top", "report --results r.xml", "run --id a"] {
        project.run(command).exits(0).stdout_has(described);
    }
    for format in ["markdown", "html"] {
        let report = project.run(&format!("report --format {format}"));
        report
            .stdout_has("until 2999-01-01: records/lid 1.pdf")
            .stdout_lacks("Q<A>");
    }
    assert!(csv_rows(&project.run("report --format csv"))[1].contains(&described.to_owned()));
    let report = project.run("report --results r.xml --format json").json();
    assert_eq!(report["cells"][0]["manual"]["by"], "Q<A>");
    assert_eq!(report["totals"]["tested"], 1);
    assert_eq!(report["score"]["manual"], 2);
}

// req:covers record-status, record-failed
#[test]
fn the_newest_record_decides_and_of_one_day_the_failure() {
    for (failed_on, status) in [
        ("2020-01-01", "a manual"),
        ("2020-01-02", "a missing"),
        ("2020-01-03", "a missing"),
    ] {
        let mut records = [
            record("a", "pass", "2020-01-02", ""),
            record("a", "fail", failed_on, ""),
        ];
        assert_eq!(project(&records).statuses()[0], status);
        records.reverse();
        assert_eq!(project(&records).statuses()[0], status);
    }
}

// req:covers record-failed
#[test]
fn a_failed_record_outweighs_a_passing_test() {
    let project = project(&[record("b", "fail", "2020-01-02", "")]);
    assert_eq!(
        project.cells("report --results r.xml --id b", "result"),
        ["b failed"]
    );
    for command in ["report", "report --results r.xml"] {
        project
            .run(command)
            .exits(1)
            .has_error("record-failed", "`b` has a failed inspection");
    }
}

// req:covers record-expired
#[test]
fn an_expired_record_is_no_pass() {
    let project = project(&[record("a", "pass", "2020-01-02", "expires = 2020-06-01")]);
    project.run("generate").exits(0).stderr_is_empty();
    assert_eq!(
        project.cells("report --results r.xml --under top", "result"),
        ["a not-run", "top not-run"]
    );
    for command in ["check", "check --id top", "run --id a", "report --id top"] {
        project
            .run(command)
            .exits(1)
            .has_error("record-expired", "`a`");
    }
    project
        .run("report --format badge")
        .stdout_has("1 of 3 verified");
    project
        .run("report --format csv")
        .stdout_has("expired: inspection");
    project.write("reqmatrix.toml", "require = { id = 'b' }");
    project
        .run("check")
        .exits(0)
        .has_warning("record-expired", "`a`");
}

// req:covers record-errors
#[test]
fn a_bad_record_is_an_error_at_its_value() {
    for (date, more, message, line) in [
        ("2999-01-01", "", "is in the future", 6),
        ("'last week'", "", "is not a date", 6),
        (
            "2020-01-02",
            "expires = 2019-01-01",
            "before its own date",
            7,
        ),
        (
            "2020-01-02",
            "evidence = 'records/gone.pdf'",
            "is not there",
            7,
        ),
        ("2020-01-02", "evidence = ''", "is not there", 7),
    ] {
        let run = project(&[record("a", "pass", date, more)]).run("generate");
        run.exits(2)
            .stderr_has(message)
            .stderr_has(&format!("overrides/a.toml:{line}:"));
    }
    project(&[record("*", "pass", "2020-01-02", "")])
        .run("list")
        .exits(2)
        .stderr_has("name each id");
    let project = project(&[record("a", "pass", "2020-01-02", "")]);
    project.write("reqmatrix.toml", "revisions = ['v1', 'v2']");
    project
        .run("list")
        .has_error("unscoped-cover", "this record does not say");
}

// req:covers record-status
#[test]
fn a_record_may_be_written_in_json() {
    let project = project(&[]);
    let entry = r#"{"manual": [{"id": "a", "method": "test", "verdict": "pass", "by": "QA", "date": "2020-01-02", "evidence": "records"}]}"#;
    project.write("overrides/b.json", entry);
    assert_eq!(project.statuses()[0], "a manual");
}
