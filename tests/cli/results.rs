//! Reading result files, and the result that they give a cell.

use serde_json::json;

use crate::support::Project;

const FAILS: &str = "<failure message='boom'>trace</failure>";

/// A JUnit XML file of these `<testcase>` elements.
pub fn junit(cases: &str) -> String {
    format!("<testsuites><testsuite name='s'>{cases}</testsuite></testsuites>")
}

/// Tests `x` and `y` both cover `a`.
pub fn python(cases: &[(&str, &str)]) -> Project {
    let source = "# req:covers a\ndef test_x(): pass\n# req:covers a\ndef test_y(): pass\n";
    let case = |(name, inside): &(&str, &str)| {
        format!("<testcase classname='test_p' name='test_{name}'>{inside}</testcase>")
    };
    Project::with_ids(
        "a",
        &[
            ("test_p.py", source),
            ("r.xml", &junit(&cases.iter().map(case).collect::<String>())),
        ],
    )
}

// req:covers result-worst-wins
#[test]
fn the_worst_evidence_wins() {
    for (cases, result, code) in [
        (&[("x", ""), ("y", "")][..], "passed", 0),
        (&[("x", ""), ("y", "<skipped/>")], "passed", 0),
        (&[("x", "<skipped/>"), ("y", "<skipped/>")], "skipped", 1),
        (&[("x", ""), ("y_too", "")], "not-run", 1),
        (&[("x", FAILS)], "failed", 1),
        (&[("x[1]", FAILS), ("x[2]", ""), ("y", "")], "partial", 1),
    ] {
        assert_eq!(
            python(cases).cells("report --results r.xml", "result"),
            [format!("a {result}")]
        );
        python(cases).run("report --results r.xml").exits(code);
    }
    let report = python(&[("x[1]", FAILS), ("x[2]", ""), ("z", "")])
        .run("report --results r.xml --format json")
        .json();
    let evidence = &report["cells"][0]["evidence"][0];
    assert_eq!(
        json!([evidence["passed"], evidence["failed"], evidence["error"]]),
        json!([1, 1, "boom"])
    );
    assert_eq!(report["unmatched"][0]["test"], "test_p.py::test_z");
}

// req:covers result-denominator
#[test]
fn skipped_and_absent_tests_stay_in_the_denominator() {
    let project = python(&[("x", "<skipped/>"), ("y", "<skipped/>")]);
    project
        .append("catalogue/spec.md", "| untested | |\n| waived | |\n")
        .write(
            "overrides/o.toml",
            "[[waive]]\nid = 'waived'\nreason = 'x'\n",
        );
    project
        .run("report --results r.xml")
        .stdout_has("0 of 2 passed (0.0%), 1 skipped, 1 not run");

    project
        .append("overrides/o.toml", "[[gap]]\nid = 'untested'\nissue = 1\n")
        .run("report --results r.xml")
        .stdout_has(" 0 of 2 passed");
}

// req:covers result-gaps
#[test]
fn a_gap_hides_neither_a_swap_nor_its_own_end() {
    let gap = |cases: &[(&str, &str)], test: &str| {
        let project = python(cases);
        project
            .write(
                "overrides/o.toml",
                format!("[[gap]]\nid = 'a'\nissue = '#1'\n{test}"),
            )
            .run("report --results r.xml")
    };
    gap(&[("x", FAILS), ("y", "")], "")
        .exits(0)
        .stderr_lacks("warning");
    gap(&[("x", ""), ("y", "")], "")
        .exits(0)
        .stderr_has("warning[gap-passes]")
        .stdout_has("0 of 1 passed");
    gap(&[("x", FAILS), ("y", "")], "test = 'test_p.py::test_x'").exits(0);
    gap(&[("x", ""), ("y", FAILS)], "test = 'test_p.py::test_x'")
        .exits(1)
        .stderr_has("error[gap-passes]")
        .has_error("test-failed", "does not expect");
}

// req:covers report-formats
#[test]
fn each_runners_own_format_is_read() {
    let project = Project::with_ids(
        "go go-gone js js-row cpp",
        &[
            ("go.mod", "module example.test/m\n"),
            (
                "p/p_test.go",
                "// req:covers go case=\"a b\"\n// req:covers go-gone case=gone\nfunc TestA(t *testing.T) {}",
            ),
            (
                "web/a.test.ts",
                "describe('s', () => {\n// req:covers js\nit('t', () => {})\n// req:covers js-row\nit.each(rows)('row %i', () => {}) })",
            ),
            ("t.cc", "// req:covers cpp\nTYPED_TEST(Kinds, A) {}"),
        ],
    );
    let event = |action: &str, test: Option<&str>| {
        json!({ "Action": action, "Package": "example.test/m/p", "Test": test }).to_string() + "\n"
    };
    project.write(
        "r/go.json",
        event("pass", Some("TestA/a_b")) + &event("pass", Some("TestA")) + &event("pass", None),
    );
    project.write(
        "r/gtest.xml",
        junit("<testcase classname='Kinds/0' name='A' status='notrun'/>"),
    );
    let test = |title: &str, status: &str| json!({ "ancestorTitles": ["s"], "title": title, "status": status });
    let tests = [
        test("t", "passed"),
        test("row 1", "failed"),
        test("row 2", "passed"),
    ];
    let cases = |class: &str, join: &str| {
        junit(&format!(
            "<testcase classname='{class}' name='s{join}t'/><testcase classname='{class}' name='s{join}row 1'>{FAILS}</testcase><testcase classname='{class}' name='s{join}row 2'/>"
        ))
    };
    let jest =
        json!({ "testResults": [{ "name": "C:\\ci\\web\\a.test.ts", "assertionResults": tests }] })
            .to_string();
    for javascript in [jest, cases("a.test.ts", " &gt; "), cases("", " ")] {
        project.write("r/js.json", javascript);
        assert_eq!(
            project.cells("report --results r", "result"),
            [
                "cpp skipped",
                "go passed",
                "go-gone not-run",
                "js passed",
                "js-row partial"
            ]
        );
    }
}

// req:covers report-broken-files
#[test]
fn a_broken_result_file_proves_nothing() {
    for (broken, cause) in [
        ("", "it is empty"),
        (
            "<testsuite><testcase classname='test_p' name='test_x'/><testcase classname='test_p' name='test_y'/>",
            "it is cut short",
        ),
        ("hello", "it is in no format"),
    ] {
        python(&[])
            .write("r.xml", broken)
            .run("report --results r.xml")
            .exits(1)
            .has_error("bad-results", cause)
            .stdout_has("0 of 1 passed");
    }
    python(&[])
        .run("report --results nowhere")
        .exits(1)
        .has_error("unreadable-file", "cannot read `nowhere`");

    let go = Project::with_ids(
        "a",
        &[
            ("go.mod", "module m\n"),
            (
                "a_test.go",
                "package m\n// req:covers a\nfunc TestA(t *testing.T) {}\n",
            ),
        ],
    );
    let test_passed = r#"{"Action":"pass","Package":"m","Test":"TestA"}"#;
    let package_passed = r#"{"Action":"pass","Package":"m"}"#;
    go.write("r.json", format!("{test_passed}\n{package_passed}\n"))
        .run("report --results r.json")
        .exits(0)
        .stdout_has("1 of 1 passed");
    go.write("r.json", format!("{test_passed}\n{{\"Action\":\"pa"))
        .run("report --results r.json")
        .exits(1)
        .has_error("runner-failed", "cut short")
        .stdout_has("0 of 1 passed");
}

// req:covers report-broken-files
#[test]
fn cut_off_jest_results_prove_nothing() {
    let whole = r#"{"testResults": [{"name": "a.test.js", "assertionResults": [{"ancestorTitles": [], "title": "t", "status": "passed"}]}]}"#;
    let project = Project::with_ids(
        "a",
        &[
            ("a.test.js", "// req:covers a\nit('t', () => {})\n"),
            ("r.json", whole),
        ],
    );
    assert_eq!(
        project.cells("report --results r.json", "result"),
        ["a passed"]
    );
    project
        .write("r.json", &whole[..whole.len() - 2])
        .run("report --results r.json")
        .exits(1)
        .has_error("bad-results", "`r.json`");
    assert_eq!(
        project.cells("report --results r.json", "result"),
        ["a not-run"]
    );
}

// req:covers report-broken-files
#[test]
fn cut_off_go_results_are_an_error() {
    let project = Project::with_ids(
        "a",
        &[
            ("go.mod", "module m\n"),
            (
                "a_test.go",
                "// req:covers a\nfunc TestA(t *testing.T) {}\n",
            ),
            (
                "r.json",
                "{\"Action\":\"pass\",\"Package\":\"m\",\"Test\":\"TestA\"}\n{\"Action\":\"pa",
            ),
        ],
    );
    project
        .run("report --results r.json")
        .exits(1)
        .has_error("runner-failed", "cut short");
}
