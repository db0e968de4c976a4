//! `run` and `report` with Playwright Test. No test here uses a page, so none needs a browser.

use std::process::Command;

use crate::javascript::project;
use crate::mocha::LOOPS;
use crate::runners::{assert_exact_and_honest, javascript_project};
use crate::support::Run;

// req:covers run-playwright
#[test]
fn exact_and_honest() {
    let imports = "const { appendFileSync } = require('fs'); const { test } = require('@playwright/test');\n\
                   const it = test; const describe = test.describe;";
    let skip = "it('is elsewhere', () => { test.skip(process.pid > 0); });";
    let project = javascript_project(imports, LOOPS, skip);
    assert_exact_and_honest(project.write("package.json", "{}"), &["row 2", "works"]);
}

const SOURCE: &str = "import { test } from '@playwright/test';
test.describe('s @smoke', { tag: '@a' }, () => {
  test.describe(() => {
    // req:covers tagged
    test('t', { tag: ['@b', '@c'] }, () => {});
  });
  // req:covers flaky
  test('u', ({}, info) => { if (!info.retry && info.project.name === 'one') throw new Error('once'); });
  // req:covers expected
  test('v', () => { test.fail(process.pid > 0); throw new Error('known'); });
});
test.describe('closing', () => {
  test.afterAll(() => { throw new Error('boom'); });
  // req:covers hooked
  test('first', () => {});
  // req:covers last
  test('last', () => {});
});
";

// req:covers run-playwright, playwright-results
#[test]
fn tags_projects_retries_and_hooks() {
    let config = "export default { testDir: 'checks', retries: 1, projects: [{ name: 'one' }, { name: 'two' }] };";
    let files = [
        (
            "package.json",
            r#"{"scripts": {"e2e": "playwright test -c e2e.config.ts"}}"#,
        ),
        ("e2e.config.ts", config),
        ("checks/[a].spec.ts", SOURCE),
    ];
    let project = project("expected flaky hooked last tagged", &files);
    let expected = [
        "expected skipped",
        "flaky passed",
        "hooked failed",
        "last failed",
        "tagged passed",
    ];
    assert_eq!(project.cells("run", "result"), expected);

    let mut playwright = Command::new(project.path("node_modules/.bin/playwright"));
    playwright.args([
        "test",
        "-c",
        "e2e.config.ts",
        "--project=two",
        "--reporter=junit",
    ]);
    playwright.env("PLAYWRIGHT_JUNIT_OUTPUT_FILE", "r.xml");
    Run::of(playwright.current_dir(project.root())).exits(1);
    assert_eq!(project.cells("report --results r.xml", "result"), expected);

    project
        .write(
            "down.ts",
            "export default () => { throw new Error('boom'); };",
        )
        .replace(
            "e2e.config.ts",
            "retries",
            "globalTeardown: './down.ts', retries",
        );
    assert_eq!(
        project.cells("run --id tagged", "result"),
        ["tagged failed"]
    );
}
