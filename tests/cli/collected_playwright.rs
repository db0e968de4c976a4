//! Which of Playwright's tests count, and which results are theirs.

use serde_json::{Value, json};

use crate::collected_junit::assert_verdict;
use crate::support::Project;

const IMPORT: &str = "import { test, test as it2 } from '@playwright/test';\n";

/// `source` with the import, and with an annotation in place of each `@`.
fn annotated(source: &str) -> String {
    IMPORT.to_owned() + &source.replace('@', "\n// @@\n")
}

// req:covers playwright-declarations
#[test]
fn a_test_counts_under_any_name_unless_it_never_has_to_pass() {
    let (skip, fail) = (Some("skip"), Some("expected to fail"));
    for (source, cause) in [
        ("@it2('a', f)", None),
        ("const mine = it2.extend({}); @mine('a', f)", None),
        ("test.describe(() => { @test('a', f) })", None),
        (
            "test.skip(({ isMobile }) => isMobile, 'why'); @test('a', f)",
            None,
        ),
        ("@test('a', () => { it2.skip(isSlow) })", None),
        ("@it2('a', () => { it2.skip() })", skip),
        ("@it2('a', () => { it2.info().fail() })", fail),
        ("it2.beforeEach(() => { it2.fixme() }); @it2('a', f)", skip),
        ("test.describe.fixme(() => { @test('a', f) })", skip),
        (
            "const off = test.describe.skip; off('s', () => { @test('a', f) })",
            skip,
        ),
        ("@test.fail.only('a', f)", fail),
    ] {
        assert_verdict(&[("a.spec.ts", &annotated(source))], cause);
    }
}

// req:covers js-focus
#[test]
fn an_only_skips_the_other_files_of_its_config() {
    let config = ("playwright.config.ts", "export default { testDir: 'e2e' }");
    let (plain, focused) = (annotated("@test('a', f)"), annotated("test.only('b', f)"));
    for (path, cause) in [
        ("e2e/sub/b.spec.ts", Some("another file")),
        ("unit/b.spec.ts", None),
    ] {
        assert_verdict(
            &[config, ("e2e/a.spec.ts", &plain), (path, &focused)],
            cause,
        );
    }
}

const SOURCE: &str = "import { test } from '@playwright/test';
test.describe('s', () => {
  test.afterAll(() => close());
  test.describe(() => {
    // req:covers inner
    test('t', f);
  });
  test('last', f);
});
// req:covers outer
test('t', f);";

fn project(report: &str) -> Project {
    Project::with_ids("inner outer", &[("e2e/a.spec.ts", SOURCE), ("r", report)])
}

fn results(report: &str) -> String {
    project(report)
        .cells("report --results r", "result")
        .join(", ")
}

/// What one project made of a test: the status that it expected, and that of each attempt.
fn run(expected: &str, attempts: &[&str]) -> Value {
    let results: Vec<Value> = attempts
        .iter()
        .map(|status| json!({ "status": status }))
        .collect();
    json!({ "expectedStatus": expected, "results": results })
}

/// A report in which the covering tests pass, but for the `runs` of the outer one.
fn report(runs: &[Value], last: Value, errors: Value) -> String {
    let spec = |title, line, tests| json!([{ "title": title, "file": "a.spec.ts", "line": line, "tests": tests }]);
    let suite = |title, specs, suites| json!([{ "title": title, "file": "a.spec.ts", "specs": specs, "suites": suites }]);
    let untitled = suite("", spec("t", 6, json!([passing()])), json!([]));
    let titled = suite("s", spec("last", 8, json!([last])), untitled);
    let file = suite("a.spec.ts", spec("t", 11, json!(runs)), titled);
    json!({ "config": { "rootDir": "/ci/e2e", "forbidOnly": false }, "errors": errors, "suites": file }).to_string()
}

fn passing() -> Value {
    run("passed", &["passed"])
}

// req:covers playwright-results
#[test]
fn a_test_passes_only_if_no_project_speaks_against_it() {
    for (runs, expected) in [
        (vec![passing(), run("skipped", &["skipped"])], "passed"),
        (vec![passing(), run("passed", &["timedOut"])], "partial"),
        (vec![passing(), run("passed", &["interrupted"])], "not-run"),
        (vec![run("passed", &["failed", "skipped"])], "failed"),
        (vec![run("passed", &["skipped"])], "not-run"),
        (vec![run("passed", &[])], "not-run"),
        (vec![run("failed", &["failed"])], "skipped"),
        (vec![run("failed", &["passed"])], "failed"),
    ] {
        let results = results(&report(&runs, passing(), json!([])));
        assert_eq!(
            results,
            format!("inner passed, outer {expected}"),
            "{runs:?}"
        );
    }
    let retried = report(
        &[run("passed", &["failed", "passed"])],
        passing(),
        json!([]),
    );
    project(&retried)
        .run("report --results r --format json")
        .stdout_has("\"flaky\"");
}

// req:covers playwright-results
#[test]
fn a_failed_hook_fails_its_suite_and_a_global_error_all() {
    let failing_at = |line: usize| {
        let mut last = run("passed", &["failed"]);
        last["results"][0]["errors"] =
            json!([{ "message": format!("boom\n    at /ci/e2e/a.spec.ts:{line}:9") }]);
        results(&report(&[passing()], last, json!([])))
    };
    assert_eq!(failing_at(8), "inner passed, outer passed");
    assert_eq!(failing_at(3), "inner failed, outer passed");
    let teardown = report(&[passing()], passing(), json!([{ "message": "boom" }]));
    assert_eq!(results(&teardown), "inner failed, outer failed");
}

// req:covers playwright-results
#[test]
fn junit_has_its_own_separator_and_shows_an_expected_failure_as_a_pass() {
    let xml = "<testsuite name='a.spec.ts' hostname='web'><testcase classname='a.spec.ts' name='[web] s › t'/>\
               <testcase classname='a.spec.ts' name='t'><properties><property name='fail' value=''/></properties></testcase></testsuite>";
    assert_eq!(results(xml), "inner passed, outer skipped");
}

// req:covers playwright-results
#[test]
fn a_hook_is_known_by_the_name_of_its_function() {
    let source = annotated(
        "function cleanUp() { f() }\ntest.afterAll(cleanUp);@test('one', f);\ntest('two', f);",
    );
    let project = Project::with_ids("a", &[("a.spec.ts", &source.replace("@@", "req:covers a"))]);
    for (stack, result) in [
        ("at cleanUp (/ci/a.spec.ts:2:9)", "a failed"),
        (
            "at f (/ci/lib.ts:1:1)\n at async cleanUp (/ci/lib.ts:9:9)",
            "a failed",
        ),
        (
            "at cleanUp (/ci/a.spec.ts:2:9)\n at /ci/a.spec.ts:6:9",
            "a passed",
        ),
    ] {
        let case = "<testcase classname='a.spec.ts'";
        let cases = format!(
            "{case} name='one'/>{case} name='two'><failure>Error\n {stack}</failure></testcase>"
        );
        project.write(
            "r.xml",
            format!("<testsuite name='a.spec.ts'>{cases}</testsuite>"),
        );
        assert_eq!(
            project.cells("report --results r.xml", "result"),
            [result],
            "{stack}"
        );
    }
}
