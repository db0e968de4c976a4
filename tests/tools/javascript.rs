//! Vitest, Jest and node, where something fails outside a test or the project is laid out unusually.

use crate::support::{Project, repository};

pub fn project(ids: &str, files: &[(&str, &str)]) -> Project {
    let project = Project::with_ids(ids, files);
    let modules = repository("tests/tools/node_modules");
    std::os::unix::fs::symlink(modules, project.path("node_modules")).unwrap();
    project
}

const FAIL: &str = "() => { throw new Error('boom') }";

/// The results of a test in a suite and of one outside it, in a file where a gap's test fails too.
fn results_beside_a_gap(imports: &str, in_suite: &str, in_file: &str) -> String {
    let source = format!(
        "{imports}\n{in_file}\ndescribe('s', () => {{\n{in_suite}\n// req:covers inner\ntest('a', () => {{}});\n}});\n\
         // req:covers outer\ntest('b', () => new Promise((done) => setTimeout(done, 50)));\n\
         // req:covers known\ntest('c', {FAIL});\n"
    );
    let (name, manifest) = match imports {
        "" => ("a.test.js", r#"{"jest": {}}"#),
        _ => ("a.test.mjs", "{}"),
    };
    let gap = "[[gap]]\nid = 'known'\nissue = '#1'\n";
    let files = [
        (name, &*source),
        ("package.json", manifest),
        ("overrides/gaps.toml", gap),
    ];
    let mut cells = project("inner known outer", &files).cells("run", "result");
    cells.retain(|cell| !cell.starts_with("known"));
    cells.join(", ")
}

const LATE_ERROR: &str = "setTimeout(() => Promise.reject(new Error('boom')), 0);";

// req:covers js-outside
#[test]
fn vitest_failures_outside_tests() {
    let imports = "import { afterAll, describe, test } from 'vitest';";
    let results = |in_suite, in_file| results_beside_a_gap(imports, in_suite, in_file);
    let hook = format!("afterAll({FAIL});");
    assert_eq!(results("", ""), "inner passed, outer passed");
    assert_eq!(results(&hook, ""), "inner failed, outer passed");
    assert_eq!(results("", LATE_ERROR), "inner failed, outer failed");
}

// req:covers js-outside
#[test]
fn vitest_fails_a_run_whose_global_teardown_fails() {
    let files = [
        (
            "vitest.config.mjs",
            "export default { test: { globals: true, globalSetup: './global.mjs' } }",
        ),
        ("global.mjs", &format!("export const teardown = {FAIL}")),
        ("a.test.js", "// req:covers a\ntest('a', () => {})"),
    ];
    assert_eq!(project("a", &files).cells("run", "result"), ["a failed"]);
}

// req:covers js-outside
#[test]
fn jest_failures_outside_tests() {
    assert_eq!(
        results_beside_a_gap("", "", ""),
        "inner passed, outer passed"
    );
    assert_eq!(
        results_beside_a_gap("", &format!("afterAll({FAIL});"), ""),
        "inner failed, outer failed"
    );
}

// req:covers js-outside
#[test]
fn node_failures_outside_tests() {
    let imports = "import { after, describe, test } from 'node:test';";
    let results = |in_suite, in_file| results_beside_a_gap(imports, in_suite, in_file);
    let hook = format!("after({FAIL});");
    assert_eq!(results("", ""), "inner passed, outer passed");
    assert_eq!(results(&hook, ""), "inner failed, outer passed");
    for in_file in [
        &hook,
        LATE_ERROR,
        "process.on('exit', () => { process.exitCode = 3 });",
    ] {
        assert_eq!(
            results("", in_file),
            "inner failed, outer failed",
            "{in_file}"
        );
    }
}

// req:covers js-run-home
#[test]
fn a_workspace_runs_from_its_config() {
    let jest = "module.exports = { setupFiles: ['./setup.js'], collectCoverage: true, coverageThreshold: { global: { functions: 100 } } }";
    let vitest = "export default { test: { globals: true, setupFiles: ['./setup.js'] } }";
    for (name, config, script) in [
        ("jest.config.js", jest, "jest"),
        ("unit.mjs", vitest, "vitest -c unit.mjs"),
    ] {
        let manifest = format!(r#"{{"workspaces": ["p"], "scripts": {{"test": "{script}"}}}}"#);
        let files = [
            (name, config),
            ("package.json", &manifest),
            ("setup.js", "globalThis.isSetUp = true"),
            ("p/package.json", "{}"),
            ("p/lib.js", "exports.unused = () => 1"),
            (
                "p/[id]/a.test.js",
                "require('../lib.js')\n// req:covers a\ntest('a', () => { expect(isSetUp).toBe(true) })",
            ),
        ];
        project("a", &files)
            .run("run")
            .exits(0)
            .stdout_has("1 of 1 passed");
    }
}

// req:covers js-run-home
#[test]
fn node_runs_a_path_that_looks_like_a_glob() {
    let source = "import test from 'node:test'\n// req:covers a\ntest('a', () => {})";
    let project = project("a", &[("[id]/@(x)/{a,b}.test.mjs", source)]);
    project.run("run").exits(0).stdout_has("1 of 1 passed");
}
