//! Results that seem to be a covering test's, and are not.

use serde_json::json;

use crate::results::junit;
use crate::support::{Project, covering};

/// The result of the requirement `a`, given these source files and this result file.
fn result(files: &[(&str, &str)], results: &str) -> String {
    let project = Project::with_ids("a", files);
    project
        .write("results/r.xml", results)
        .cells("report --results results/r.xml", "result")
        .concat()
}

/// `source` is the body of `TestA`. Each of `ends` is a test and its last action.
fn go(source: &str, ends: &[(&str, &str)]) -> String {
    let event = |(test, action): &(&str, &str)| {
        json!({"Action": action, "Package": "m", "Test": test}).to_string() + "\n"
    };
    let events = ends.iter().map(event).collect::<String>() + r#"{"Action":"fail","Package":"m"}"#;
    result(
        &[
            ("go.mod", "module m"),
            (
                "a_test.go",
                &format!("package m\nfunc TestA(t *testing.T) {{\n{source}\n}}"),
            ),
        ],
        &events,
    )
}

/// Each test is a title, a status and maybe a line.
fn jest(source: &str, tests: &[(&str, &str, Option<usize>)]) -> String {
    let test = |(title, status, line): &(&str, &str, Option<usize>)| {
        let location = line.map(|line| json!({"line": line}));
        json!({"ancestorTitles": [], "title": title, "status": status, "location": location})
    };
    let tests: Vec<_> = tests.iter().map(test).collect();
    result(
        &[("a.test.js", source)],
        &json!({"testResults": [{"name": "a.test.js", "assertionResults": tests}]}).to_string(),
    )
}

// req:covers result-parent
#[test]
fn a_parent_that_fails_by_itself_fails_its_cases() {
    let source =
        "// req:covers a\nt.Run(\"x\", func(t *testing.T) {})\nt.Run(\"y\", func(t *testing.T) {})";
    assert_eq!(
        go(source, &[("TestA/x", "pass"), ("TestA", "fail")]),
        "a partial"
    );
    assert_eq!(
        go(
            source,
            &[("TestA/x", "pass"), ("TestA/y", "fail"), ("TestA", "fail")]
        ),
        "a passed"
    );

    let files = [(
        "a.test.mjs",
        "// req:covers a\ntest('parent', async (t) => { await t.test('kid', () => {}) })",
    )];
    let xml = |failures| {
        format!(
            "<testsuites><testsuite name='parent'><testcase name='kid' classname='test'/></testsuite><!-- fail {failures} --></testsuites>"
        )
    };
    assert_eq!(
        [result(&files, &xml(0)), result(&files, &xml(1))],
        ["a passed", "a not-run"]
    );
}

// req:covers result-own-only
#[test]
fn a_neighbour_is_not_a_case() {
    let source = "// req:covers a\nt.Run(\"x\", func(t *testing.T) {})\nt.Run(\"x/y\", func(t *testing.T) {})";
    assert_eq!(
        go(
            source,
            &[
                ("TestA/x", "pass"),
                ("TestA/x/y", "fail"),
                ("TestA", "fail")
            ]
        ),
        "a passed"
    );
    let source = "// req:covers a\nit('size', () => {})\nit('size > limit', () => {})";
    assert_eq!(
        jest(
            source,
            &[("size", "passed", None), ("size > limit", "failed", None)]
        ),
        "a passed"
    );
    assert_eq!(
        jest(source, &[("size > limit", "passed", None)]),
        "a not-run"
    );
}

// req:covers result-own-only
#[test]
fn a_namesake_lends_no_pass() {
    let ends = [
        ("TestA/x", "pass"),
        ("TestA/x#01", "fail"),
        ("TestA", "fail"),
    ];
    assert_eq!(go("// req:covers a case=x\nrunRows(t)", &ends), "a partial");

    let source = "// req:covers a\nit.skipIf(isLinux)('same', () => {})\nit('same', () => {})";
    assert_eq!(
        jest(
            source,
            &[("same", "pending", None), ("same", "passed", None)]
        ),
        "a not-run"
    );
    assert_eq!(
        jest(
            source,
            &[("same", "passed", None), ("same", "passed", None)]
        ),
        "a passed"
    );

    let xml = "<testsuite><testcase classname='test_p' name='test_x'/></testsuite>";
    let twins = |second| {
        format!(
            "if old:\n  # req:covers a\n  def test_x(): pass\nelse:\n{second}  def test_x(): pass\n"
        )
    };
    assert_eq!(result(&[("test_p.py", &twins(""))], xml), "a not-run");
    assert_eq!(
        result(&[("test_p.py", &twins("  # req:covers a\n"))], xml),
        "a passed"
    );
}

// req:covers result-own-only
#[test]
fn a_row_is_told_from_a_test_of_the_same_title() {
    let source =
        "// req:covers a\nit.each(rows)('rejects %s', () => {})\nit('rejects empty', () => {})";
    for [table, plain] in [[Some(2), Some(3)], [None, None]] {
        let tests = [
            ("rejects null", "passed", table),
            ("rejects empty", "failed", table),
            ("rejects empty", "passed", plain),
        ];
        assert_eq!(jest(source, &tests), "a partial");
    }
    assert_eq!(
        jest(
            source,
            &[("rejects what a helper declares", "passed", Some(40))]
        ),
        "a not-run"
    );
    let template = "setUp()\n\n// req:covers a\nit.each`\nn\n${1}`('takes $n', () => {})";
    assert_eq!(
        jest(template, &[("takes 1", "passed", Some(1))]),
        "a passed"
    );

    let files = [
        (
            "a.test.mjs",
            "// req:covers a\ntest('rejects bad', () => {})",
        ),
        ("b.test.mjs", "test(`rejects ${k}`, () => {})"),
    ];
    assert_eq!(
        result(
            &files,
            "<testsuites><testsuite><testcase classname='x' name='rejects bad'/></testsuite></testsuites>"
        ),
        "a not-run"
    );
}

// req:covers result-worst-wins
#[test]
fn cases_that_did_not_run_are_never_passed_over() {
    let files = [(
        "tests/v1.2/test_p.py",
        "# req:covers a\ndef test_x(n): pass",
    )];
    let xml = |more| {
        format!(
            "<testsuite><testcase classname='tests.v1.2.test_p' name='test_x[1]'/>{more}</testsuite>"
        )
    };
    assert_eq!(
        [
            result(&files, &xml("")),
            result(&files, &xml("<testcase time='0'/>"))
        ],
        ["a passed", "a not-run"]
    );
    let skipped =
        xml("<testcase classname='tests.v1.2.test_p' name='test_x[2]'><skipped/></testcase>");
    Project::with_ids("a", &files)
        .write("r.xml", skipped)
        .run("report --results r.xml")
        .exits(0)
        .stderr_has("warning[test-skipped]");
}

// req:covers result-own-only
#[test]
fn aliases_name_tests_as_the_runner_will() {
    let source = "const unix = isUnix ? describe : describe.skip\nconst never = describe.skip\nif (x) /[/'(]/.test(y)\n\
                  unix('net', () => { describe('', () => {\n// req:covers a\nit('dials', () => {}) }) })\n\
                  never('old', () => {\n// req:covers b\nit('rings', () => {}) })\n// req:covers b\ntest('', () => {})";
    let python = "from unittest import skip as off\n# req:covers b\n@off('x')\ndef test_x(): pass";
    assert_eq!(
        Project::with_ids("a b", &[("a.test.js", source), ("test_p.py", python)]).tests(),
        ["a a.test.js::net > dials"]
    );
}

// req:covers result-namesakes
#[test]
fn one_tests_result_is_never_taken_for_its_namesakes() {
    let project = Project::with_ids(
        "one two",
        &[(
            "r.xml",
            &junit("<testcase classname='one' name='tests::works'/>"),
        )],
    );
    for name in ["one", "two"] {
        project.write(
            &format!("{name}/Cargo.toml"),
            format!("[package]\nname = '{name}'\n"),
        );
        project.write(
            &format!("{name}/src/lib.rs"),
            format!("mod tests {{\n{}}}", covering("works", name)),
        );
    }
    assert_eq!(
        project.cells("report --results r.xml", "result"),
        ["one passed", "two not-run"]
    );

    let project = Project::with_ids(
        "a",
        &[(
            "r.xml",
            "<testsuites><testcase classname='test' name='works'/></testsuites>",
        )],
    );
    project.write("a.test.js", "// req:covers a\nit('works', () => {})");
    project.run("report --results r.xml").exits(0);
    project
        .write("b.test.js", "it('works', () => {})")
        .run("report --results r.xml")
        .exits(1)
        .stderr_has("warning[ambiguous-result]");
}

// req:covers result-gaps
#[test]
fn the_test_of_a_gap_counts_though_its_name_starts_like_a_cover() {
    let source = "// req:covers a\ntest('adds', () => {});\ntest('adds twice', () => {});\n";
    let gap = "[[gap]]\nid = 'a'\nissue = 1\ntest = 'a.test.js::adds twice'\n";
    let results = json!({"testResults": [{"name": "a.test.js", "assertionResults": [
        {"ancestorTitles": [], "title": "adds", "status": "passed"},
        {"ancestorTitles": [], "title": "adds twice", "status": "failed"},
    ]}]});
    let files = [("a.test.js", source), ("overrides/gaps.toml", gap)];
    assert_eq!(result(&files, &results.to_string()), "a partial");
}
