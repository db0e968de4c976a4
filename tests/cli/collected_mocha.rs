//! Which of Mocha's tests an `.only` leaves, and which results are theirs.

use serde_json::{Value, json};

use crate::collected_junit::assert_verdict;
use crate::support::Project;

const MANIFEST: (&str, &str) = ("package.json", r#"{"scripts": {"test": "mocha"}}"#);

// req:covers js-focus
#[test]
fn an_only_skips_the_other_files_of_its_run() {
    let plain = ("test/a.js", "// @@\nit('a', f)");
    let elsewhere = Some("another file of its run");
    for (path, text, cause) in [
        ("test/b.js", "it.only('b', f)", elsewhere),
        ("test/b.js", "describe.only('b', () => {})", elsewhere),
        ("test/b.js", "// it.only('b', f)\nx.only('b')", None),
        ("test/deeper/b.js", "it.only('b', f)", None),
    ] {
        assert_verdict(&[MANIFEST, plain, (path, text)], cause);
    }
    let focused = ("test/b.js", "it.only('b', f)");
    assert_verdict(
        &[MANIFEST, focused, ("test/a.js", "// @@\nit.only('a', f)")],
        None,
    );
    let jest = ("package.json", r#"{"jest": {}}"#);
    assert_verdict(
        &[jest, ("a.test.js", plain.1), ("b.test.js", focused.1)],
        None,
    );
}

// req:covers js-focus
#[test]
fn no_suite_runs_beside_a_test_with_only() {
    let inner = "describe('t', () => {\n// @@\nit.only('a', f) })";
    let beside = format!("describe('s', () => {{ it.only('b', f); {inner} }})");
    assert_verdict(&[MANIFEST, ("test/a.js", &beside)], Some("`.only`"));
    let apart = format!("describe('s', () => {{ it.only('b', f) }}); {inner}");
    assert_verdict(&[MANIFEST, ("test/a.js", &apart)], None);
}

const SOURCE: &str = "describe('res', () => {
  describe('send', () => {
    // req:covers inner
    it('works', f)
  })
  // req:covers outer
  it('send works', f)
  for (const n of rows)
    // req:covers row case=\"row 2\"
    it(`row ${n}`, f)
})
// req:covers top
it('works', f)";

fn project(report: impl ToString) -> Project {
    let files = [MANIFEST, ("test/a.js", SOURCE), ("r", &report.to_string())];
    Project::with_ids("inner outer row top", &files)
}

fn results(report: impl ToString) -> String {
    project(report)
        .cells("report --results r", "result")
        .join(", ")
}

fn test(suites: &str, title: &str) -> Value {
    json!({ "title": title, "fullTitle": format!("{suites} {title}").trim(), "file": "/ci/test/a.js", "err": {} })
}

fn report(passes: &[Value], pending: &[Value], failures: &[Value]) -> String {
    let lists = json!({ "passes": passes, "pending": pending, "failures": failures }).to_string();
    lists.replacen('{', r#"{"stats": {},"#, 1)
}

// req:covers mocha-results
#[test]
fn a_result_counts_only_for_the_test_with_its_titles() {
    let passes = [
        test("res send", "works"),
        test("res", "row 2"),
        test("other", "works"),
    ];
    let json = report(&passes, &[test("res", "send works")], &[]);
    let expected = "inner passed, outer skipped, row passed, top not-run";
    assert_eq!(results(&json), expected);
    let xunit = "<testsuite name='Mocha Tests'><testcase classname='res send' name='works'/>\
                 <testcase classname='res' name='row 2'/><testcase classname='other' name='works' file='test/a.js'/>\
                 <testcase classname='res' name='send works'><skipped/></testcase></testsuite>";
    assert_eq!(results(xunit), expected);
    assert!(!results(json.replace("a.js", "b.js")).contains("passed"));
    project(&json[..json.len() - 9])
        .run("report --results r")
        .stderr_has("error[bad-results]");
}

// req:covers mocha-results
#[test]
fn a_failure_outside_a_test_or_after_it_leaves_no_pass() {
    let passes = [
        test("res send", "works"),
        test("res", "send works"),
        test("", "works"),
    ];
    let with = |failure| results(report(&passes, &[], &[failure]));
    assert_eq!(
        with(test("res send", "\"after all\" hook for \"works\"")),
        "inner failed, outer passed, row not-run, top passed"
    );
    assert_eq!(
        with(test("", "Uncaught error outside test suite")),
        "inner failed, outer failed, row not-run, top failed"
    );
    let mut late = [test("", "works")];
    late[0]["err"]["message"] = "done() called multiple times".into();
    assert!(results(report(&late, &[], &late)).ends_with("top failed"));
}
