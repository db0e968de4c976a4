//! `run` and `report` with Mocha.

use std::process::Command;

use crate::javascript::project;
use crate::runners::{assert_exact_and_honest, javascript_project};
use crate::support::Run;

/// A table that a loop declares, in the words of Mocha and of Playwright alike.
pub const LOOPS: &str = "for (const n of [1, 2, 23])\n// req:covers case case=\"row 2\"\nit(`row ${n}`, () => record(`row ${n}`));\n\
                         for (const n of [1, 2])\n// req:covers partly\nit(`mixed ${n}`, () => { if (n === 1) throw new Error('boom'); });";

// req:covers run-mocha
#[test]
fn exact_and_honest() {
    let skip = "it('is elsewhere', function () { if (process.pid) this.skip(); });";
    let project = javascript_project("const { appendFileSync } = require('fs');", LOOPS, skip);
    project.write(
        "package.json",
        r#"{"scripts": {"test": "mocha *.test.js"}}"#,
    );
    assert_exact_and_honest(&project, &["row 2", "works"]);
}

// req:covers run-mocha
#[test]
fn the_projects_own_set_up_is_kept_and_its_filters_and_reporter_are_not() {
    let source = "suite('s', () => { suite('', () => {\n// req:covers a\ntest('t', () => { required(); loaded(); }); }); });";
    let files = [
        (
            "package.json",
            r#"{"scripts": {"test": "mocha -u tdd -r ./env.js -R dot checks/"}}"#,
        ),
        (
            ".mocharc.json",
            r#"{"grep": "slow", "invert": true, "reporter": "xunit", "reporter-option": ["output=x.xml"]}"#,
        ),
        ("env.js", "global.required = () => {};"),
        ("checks/a.js", source),
        (
            "checks/setup.js",
            "suiteSetup(() => { global.loaded = () => {}; });",
        ),
    ];
    project("a", &files)
        .run("run")
        .exits(0)
        .stdout_has("1 of 1 passed");
}

// req:covers mocha-results
#[test]
fn hooks_retries_and_exits() {
    let source = "describe('s', () => {\n  after(() => { throw new Error('boom'); });\n  // req:covers hooked\n  it('t', () => {});\n});\n\
                  let attempts = 0;\n// req:covers flaky\nit('t', function () { this.retries(1); if (!attempts++) throw new Error('once'); });";
    let files = [
        (
            "package.json",
            r#"{"mocha": {}, "devDependencies": {"mocha": "*"}}"#,
        ),
        ("test/a.js", source),
    ];
    let project = project("flaky hooked", &files);
    let expected = ["flaky passed", "hooked failed"];
    assert_eq!(project.cells("run", "result"), expected);
    project
        .run("run --id flaky --format json")
        .stdout_has("\"flaky\": true");
    let mut mocha = Command::new(project.path("node_modules/.bin/mocha"));
    mocha.args(["-R", "xunit", "-O", "output=r.xml"]);
    Run::of(mocha.current_dir(project.root())).exits(1);
    assert_eq!(project.cells("report --results r.xml", "result"), expected);
    project.append("test/a.js", "\nafter(() => process.exit(0));");
    assert_eq!(project.cells("run --id flaky", "result"), ["flaky not-run"]);
}

// req:covers mocha-results
#[test]
fn failed_tests_do_not_explain_a_crash_after_the_last_test() {
    // Node exits with 7 here, so seven failures could pass for the reason.
    for count in [1, 7] {
        let source = format!(
            "for (let n = 0; n < {count}; n++)\n// req:covers failing\nit(`fails ${{n}}`, () => {{ throw new Error('boom'); }});\n\
             // req:covers late\nit('late', () => {{ setTimeout(() => {{ throw new Error('late'); }}, 200); }});"
        );
        let manifest = r#"{"mocha": {}, "devDependencies": {"mocha": "*"}}"#;
        let project = project(
            "failing late",
            &[("package.json", manifest), ("test/a.js", &source)],
        );
        assert_eq!(
            project.cells("run", "result"),
            ["failing failed", "late failed"]
        );
    }
}

// req:covers tag-group-run
#[test]
fn a_covering_suite_runs_with_the_tests_whose_titles_are_computed() {
    let source = "// req:covers a\ndescribe('s', () => {\n  it('t', () => {});\n  \
                  for (const name of ['u']) it(name, () => { throw new Error('boom'); });\n});";
    let manifest = r#"{"mocha": {}, "devDependencies": {"mocha": "*"}}"#;
    let project = project("a", &[("package.json", manifest), ("test/a.js", source)]);
    assert_eq!(project.cells("run", "result"), ["a partial"]);
}
