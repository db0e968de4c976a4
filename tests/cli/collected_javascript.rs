//! Which JavaScript tests count, and which results count for them.

use serde_json::{Value, json};

use crate::support::Project;

const VITEST: &str = "import { test } from 'vitest';";
const NODE: &str = "import test from 'node:test';";
const PLAYWRIGHT: &str = "import { test } from '@playwright/test';";

/// With these `settings`, a test counts in each file of `collected`, and in none of `others`.
#[track_caller]
fn assert_collects(settings: &[(&str, &str)], imports: &str, collected: &str, others: &str) {
    let project = Project::with_ids("a", settings);
    for path in collected.split(' ').chain(others.split(' ')) {
        project.write(path, format!("{imports}\n// req:covers a\ntest('t', f);\n"));
    }
    let tests: Vec<String> = collected
        .split(' ')
        .map(|path| format!("{path}::t"))
        .collect();
    assert_eq!(project.tests(), [format!("a {}", tests.join(" "))]);
    project
        .run("check")
        .stderr_has("name it in the `paths` of a [[runner]]");
}

fn scripted(script: &str) -> String {
    json!({ "scripts": { "test": script } }).to_string()
}

// req:covers js-collected
#[test]
fn each_runner_has_its_default_names() {
    assert_collects(&[], VITEST, "a.spec.mts", "__tests__/a.js a.test.off.js");
    assert_collects(&[], NODE, "a_test.js test/deep/a.js", "a.spec.js");
    assert_collects(&[], PLAYWRIGHT, "a.spec.ts", "e2e/a.ts");
    assert_collects(&[], "", "spec/a.js", "src/a.js");
    let jest = [("package.json", r#"{"devDependencies": {"jest": "*"}}"#)];
    assert_collects(&jest, "", "__tests__/a.js test.js", "test/a.js");
    let mocha = scripted("c8 mocha");
    assert_collects(
        &[("package.json", &mocha)],
        "",
        "test/a.js",
        "a.test.js test/deep/a.js",
    );
}

// req:covers js-collected
#[test]
fn a_runner_is_told_by_where_the_test_function_comes_from() {
    let imports = "// import test from 'node:test'\nimport { mock } from 'node:test'\nimport { test } from 'vitest'";
    assert_collects(&[], imports, "a.spec.js", "a_test.js");
}

// req:covers js-settings
#[test]
fn the_plain_settings_of_vitest_are_read() {
    let base = "export default { test: { exclude: [...configDefaults.exclude, 'src/old'] } }";
    let own = "import base from './base.js'\nconst include = ['src/**/*.check.ts']\n\
               export default mergeConfig(base, defineConfig({ test: { include } }))";
    let files = [("base.ts", base), ("vitest.config.ts", own)];
    assert_collects(
        &files,
        VITEST,
        "src/a.check.ts",
        "src/a.test.ts src/old/a.check.ts",
    );

    let files = [
        (
            "vitest.config.ts",
            "export default { test: { projects: ['p/*', { test: { include: ['i/*'] } }] } }",
        ),
        (
            "p/b/vite.config.ts",
            "export default { test: { dir: 'unit' } }",
        ),
    ];
    assert_collects(
        &files,
        VITEST,
        "i/a.ts p/a/a.test.ts p/b/unit/a.test.ts",
        "a.test.ts p/b/a.test.ts",
    );

    let in_source = [(
        "vite.config.js",
        "export default { test: { includeSource: ['src/*.js'] } }",
    )];
    assert_collects(
        &in_source,
        "const { test } = import.meta.vitest",
        "src/a.js",
        "lib/a.js",
    );
}

// req:covers js-settings
#[test]
fn a_setting_that_is_code_gives_way_to_the_default() {
    for config in [
        "export default { test: { include: ['x/*'].concat(more) } }",
        "export default { test: { include: ['x/*'], ...more } }",
        "const c = { test: { include: ['x/*'] } }; c.test.include = more; export default c",
        "const a = b, c = 1; const b = a; export default a",
    ] {
        assert_collects(
            &[("vitest.config.js", config)],
            VITEST,
            "a.test.js",
            "x/a.js",
        );
    }
}

// req:covers js-settings
#[test]
fn the_plain_settings_of_other_runners_are_read() {
    let jest = r#"{"jest": {"roots": ["<rootDir>/src"], "testRegex": "\\.t\\.js$", "testPathIgnorePatterns": ["<rootDir>/src/old/"]}}"#;
    assert_collects(
        &[("package.json", jest)],
        "",
        "src/a.t.js",
        "a.t.js src/a.test.js src/old/a.t.js",
    );
    let script = scripted("jest && jest -c e2e/jest.json");
    let files = [
        ("package.json", &*script),
        ("e2e/jest.json", r#"{"testMatch": ["**/*.e2e.js"]}"#),
    ];
    assert_collects(&files, "", "a.test.js e2e/a.e2e.js", "a.e2e.js");

    let files = [(
        ".mocharc.yml",
        "spec: unit\nrecursive: true\nextension: [ts]\nignore: unit/off.ts",
    )];
    assert_collects(
        &files,
        "",
        "unit/deep/a.ts",
        "test/a.ts unit/a.js unit/off.ts",
    );

    let config = r"export default defineConfig({ testDir: './e2e', testIgnore: /\/old\//, projects: [{}, { testMatch: '*.setup.ts' }] })";
    let files = [("playwright.config.ts", config)];
    assert_collects(
        &files,
        PLAYWRIGHT,
        "e2e/a.setup.ts e2e/a.spec.ts",
        "a.spec.ts e2e/old/a.spec.ts",
    );
}

// req:covers js-settings
#[test]
fn a_glob_in_a_script_is_read_as_the_shell_reads_it() {
    let quoted = scripted("node --import tsx --test 't/**/*.ts'");
    assert_collects(
        &[("package.json", &quoted)],
        NODE,
        "t/a.ts t/u/a.ts",
        "a.test.ts",
    );
    let bare = scripted("node --test t/**/*.ts");
    assert_collects(&[("package.json", &bare)], NODE, "t/u/a.ts", "t/a.ts");
}

// req:covers js-collected
#[test]
fn the_paths_of_a_runner_say_that_a_file_is_collected() {
    let config = [(
        "reqmatrix.toml",
        "[[runner]]\nname = 'node'\npaths = 'checks.js'\n",
    )];
    assert_collects(&config, NODE, "checks.js", "others.js");
}

fn counts(source: &str) -> bool {
    let source = source.replace('@', "\n// req:covers a\n");
    !Project::with_ids("a", &[("test/a.test.js", &source)])
        .tests()
        .is_empty()
}

// req:covers js-skips
#[test]
fn a_test_that_never_has_to_pass_does_not_count() {
    for source in [
        "@test('a', async ({ page }) => { test.skip(); })",
        "@test('a', async () => { await go(); test.fail(true, 'bug'); })",
        "@test.fail('a', f)",
        "test.describe('s', () => { test.fixme(); @test('a', f) })",
        "@test('a', ({}, info) => { info.skip() })",
        "@test('a', ({ expect, skip }) => skip())",
        "@it('a', function () { return this.skip() })",
        "describe('s', () => { describe('t', () => { @it('a', f) }); before(function () { this.skip() }) })",
        "beforeEach((context) => { context.skip() }); @it('a', f)",
        "describe.only('s', () => { it.only('b', f); @it('a', f) })",
        "import test from 'node:test'; @test('a', { expectFailure: /x/ }, f)",
        "import test from 'node:test'; @test('a', (t) => { t.skip(why) })",
        "import test from 'node:test'; @test('a', async (t) => { await t.test('b', { skip: true }, f); })",
        "@it('a', () => { throw new Error('Not implemented') })",
        "@it('a', () => { /* TODO */ })",
        "@it('a', () => {}, { skip: true })",
        "describe('s', () => { return; @it('a', f) })",
        "before(() => { @it('a', f) })",
        "import { it } from 'mocha'; describe('s', async () => { await load(); @it('a', f) })",
    ] {
        assert!(!counts(source), "{source}");
    }
}

// req:covers js-skips
#[test]
fn a_test_that_is_skipped_only_sometimes_counts() {
    for source in [
        "@test('a', () => { test.skip(isSlow, 'slow') })",
        "test.skip('b', f); @test('a', f)",
        "before(function () { if (offline) this.skip() }); @it('a', f)",
        "describe('s', () => { before(function () { this.skip() }) }); @it('a', f)",
        "@it('a', (t) => { offline &&\n t.skip() })",
        "@it('a', () => { cursor.skip() })",
        "@it('a', { skip: '' }, f)",
        "@it('a', () => {})",
        "describe('s', () => { test(app) }); function test(app) { @it('a', f) }",
        "describe('s', () => { if (offline) return; @it('a', f) })",
        "describe('s', () => { if (offline) { return; } @it('a', f) })",
        "import { it } from 'mocha'; describe('s', () => { before(async () => { await load() }); @it('a', f) })",
        "@it('a', () => { throw new Error('todo list is empty') })",
    ] {
        assert!(counts(source), "{source}");
    }
}

// req:covers js-suites
#[test]
fn a_cover_on_a_suite_holds_for_its_live_tests() {
    let source =
        "// req:covers a\ndescribe('s', () => { it('x', f); it.skip('y', f) })\nit('z', f)";
    let project = Project::with_ids("a", &[("a.test.js", source)]);
    assert_eq!(project.tests(), ["a a.test.js::s > x"]);
}

const TWO_TESTS: &str = "describe('s', () => {\n// req:covers inner\nit('t', f) })\n// req:covers outer\nit('t', f)\nit('u', f)";

fn results(report: impl ToString) -> String {
    let files = [("a.test.js", TWO_TESTS), ("r", &report.to_string())];
    let project = Project::with_ids("inner outer", &files);
    project.cells("report --results r", "result").join(", ")
}

/// A report in which both covering tests pass, and `u` fails.
fn json_report(mut report: Value, message: &str) -> Value {
    report["testResults"] = json!([{ "name": "a.test.js", "status": "failed", "message": message, "assertionResults": [
        { "ancestorTitles": ["s"], "title": "t", "status": "passed" },
        { "ancestorTitles": [], "title": "t", "status": "passed" },
        { "ancestorTitles": [], "title": "u", "status": "failed" },
    ]}]);
    report
}

// req:covers js-outside
#[test]
fn a_failed_test_hides_no_failure_outside_the_tests_in_json() {
    let vitest = |count: usize, message| {
        results(json_report(
            json!({ "numFailedTestSuites": count }),
            message,
        ))
    };
    assert_eq!(vitest(1, ""), "inner passed, outer passed");
    assert_eq!(vitest(2, ""), "inner failed, outer passed");
    assert_eq!(vitest(1, "boom"), "inner failed, outer failed");
    let jest = |message| {
        results(json_report(
            json!({ "numFailedTestSuites": 2, "numRuntimeErrorTestSuites": 0 }),
            message,
        ))
    };
    assert_eq!(jest("● u"), "inner passed, outer passed");
    assert_eq!(
        jest("● u\n● Test suite failed to run"),
        "inner failed, outer failed"
    );
}

fn junit(cases: &str) -> String {
    results(format!(
        "<testsuites><testsuite name='a.test.js'>{cases}</testsuite></testsuites>"
    ))
}

// req:covers js-outside
#[test]
fn a_failed_junit_case_may_stand_for_a_suite_a_file_or_the_run() {
    let with_failure = |class: &str, name: &str| {
        junit(&format!(
            "<testcase classname='a.test.js' name='s &gt; t'/><testcase classname='a.test.js' name='t'/>\
             <testcase classname='{class}' name='{name}'><failure/></testcase>"
        ))
    };
    assert_eq!(with_failure("a.test.js", "u"), "inner passed, outer passed");
    assert_eq!(with_failure("a.test.js", "s"), "inner failed, outer passed");
    for (class, name) in [
        ("a.test.js", "a.test.js"),
        ("vitest unhandled errors", "boom"),
        (
            "",
            " Test execution failure: could be caused by test hooks like afterAll.",
        ),
    ] {
        assert_eq!(with_failure(class, name), "inner failed, outer failed");
    }
    let mocha = "<testcase classname='s' name='t'/><testcase classname='' name='t'/>\
                 <testcase classname='s' name='\"after all\" hook'><failure/></testcase>";
    assert_eq!(junit(mocha), "inner failed, outer passed");
    let node = "<testsuites><testcase classname='test' name='t'/>\
                <testcase classname='test' name='/ci/a.test.js'><failure/></testcase></testsuites>";
    assert_eq!(results(node), "inner not-run, outer failed");
}

// req:covers js-whole-path
#[test]
fn a_junit_class_is_part_of_the_name() {
    assert_eq!(
        junit("<testcase classname='s' name='t'/>"),
        "inner passed, outer not-run"
    );
    assert_eq!(
        junit("<testcase classname='org.ATest' name='t'/>"),
        "inner not-run, outer not-run"
    );
}

// req:covers js-whole-path
#[test]
fn the_result_of_a_file_elsewhere_in_the_repository_does_not_count() {
    let source = "// req:covers a\ntest('t', f)";
    let project = Project::new(&[
        ("apps/api/reqmatrix.toml", ""),
        ("apps/api/catalogue/a.md", &crate::support::table("a")),
        ("apps/api/a.test.js", source),
        ("tools/a.test.js", source),
        ("old/apps/api/a.test.js", source),
    ]);
    project.commit();
    let here = |folder: &str| project.path(folder).display().to_string();
    let result_from = |folder: &str| {
        let test = json!({ "ancestorTitles": [], "title": "t", "status": "passed" });
        let file = json!({ "name": format!("{folder}/a.test.js"), "assertionResults": [test] });
        project.write("r.json", json!({ "testResults": [file] }).to_string());
        let mut command = project.command("report --results ../../r.json --format json");
        let report = crate::support::Run::of(command.current_dir(project.path("apps/api"))).json();
        report["cells"][0]["result"].clone()
    };
    for own in [
        &here("apps/api"),
        "/ci/apps/api",
        "/container",
        "apps/api",
        "api",
    ] {
        assert_eq!(result_from(own), "passed", "{own}");
    }
    for other in [
        &here("gone"),
        "/ci/tools",
        "/ci/old/apps/api",
        "/ci/apps/gone",
        "/ci/node_modules/x",
        "gone",
    ] {
        assert_eq!(result_from(other), "not-run", "{other}");
    }
}

// req:covers js-subtests
#[test]
fn each_literal_subtest_of_node_needs_a_result() {
    let source = "import test from 'node:test'\n// req:covers a\ntest('t', async (t) => {\n\
                  await t.test('x', f)\nawait t.test('y', f)\nif (slow) await t.test('z', f)\n})";
    let result_of = |subtests: &[&str]| {
        let event = |name: &str, nesting: usize| {
            format!(
                r#"{{"type":"test:pass","name":"{name}","nesting":{nesting},"file":"a.test.js"}}"#
            ) + "\n"
        };
        let events = subtests
            .iter()
            .map(|name| event(name, 1))
            .collect::<String>()
            + &event("t", 0);
        Project::with_ids("a", &[("a.test.js", source), ("r", &events)])
            .cells("report --results r", "result")
    };
    assert_eq!(result_of(&["x", "y"]), ["a passed"]);
    assert_ne!(result_of(&["x"]), ["a passed"]);
}

// req:covers js-untitled
#[test]
fn the_warning_about_a_test_with_no_title_speaks_of_the_test() {
    let source = "// req:covers a\ntest('', () => {})\n";
    Project::with_ids("a", &[("a.test.js", source)])
        .run("list")
        .has_warning(
            "not-a-test",
            "the test does not count, since it has no title",
        );
}

/// The tests that count in a file for Deno, with a cover above each of its `lines`.
fn deno_tests(lines: &[&str]) -> Vec<String> {
    let covered = lines
        .iter()
        .map(|line| format!("// req:covers a\n{line}\n"));
    Project::with_ids("a", &[("a_test.ts", &covered.collect::<String>())]).tests()
}

// req:covers js-deno
#[test]
fn each_form_of_a_deno_test_has_its_name() {
    for form in [
        "Deno.test('t', () => f())",
        "Deno.test('t', { ignore: isWindows }, function other() { f() })",
        "Deno.test({ name: 't', ignore: false, only: false, fn: () => f() })",
        "Deno.test({ async fn(t) { f() }, 'name': 't', })",
        "Deno.test({ name: 't', fn })",
        "Deno.test({ name: 't' }, function other() { f() })",
        "Deno.test({ fn: function t() { f() } })",
        "Deno.test({ permissions: { ignore: true } }, function t() { f() })",
        "Deno.test(async function t(): Promise<void> { f() })",
        "Deno.test.only('t', f)",
    ] {
        assert_eq!(deno_tests(&[form]), ["a a_test.ts::t"], "{form}");
    }
}

// req:covers js-deno
#[test]
fn a_deno_test_that_never_runs_or_has_no_name_does_not_count() {
    let forms = [
        "Deno.test.ignore('a', f)",
        "Deno.test.ignore(function b() { f() })",
        "Deno.test('c', { ignore: true }, f)",
        "Deno.test({ name: 'd', fn() { f() }, ignore: true })",
        "Deno.test({ ignore: true }, function e() { f() })",
        "Deno.test({ name: 'f' })",
        "Deno.test({ name: 'g', fn() { throw new Error('not implemented') } })",
        "Deno.test('h', async (t) => { await t.step({ name: 's', ignore: true, fn }) })",
        "Deno.test({ name, fn })",
        "Deno.test(definition)",
        "Deno.test(() => f())",
        "Deno.test()",
        "Deno.test.beforeEach(f)",
        "// Deno.test('i', f)\nDeno.test('j', f)",
    ];
    let counting: Vec<_> = forms
        .iter()
        .filter(|form| !deno_tests(&[form]).is_empty())
        .collect();
    assert!(counting.is_empty(), "{counting:?}");
    for only in [
        "Deno.test.only('t', f)",
        "Deno.test({ name: 't', only: true, fn })",
    ] {
        assert_eq!(deno_tests(&["Deno.test('u', f)", only]), ["a a_test.ts::t"]);
    }
}

// req:covers js-deno
#[test]
fn a_cover_on_a_deno_step_is_for_that_step() {
    let source = "Deno.test(async function t(context) {\n\
                  // req:covers a\nawait context.step('x', f)\n\
                  // req:covers b\nawait context.step({ name: 'y', ignore: true, fn })\n})";
    let project = Project::with_ids("a b", &[("a_test.ts", source)]);
    assert_eq!(project.tests(), ["a a_test.ts::t > x"]);
}

// req:covers js-deno
#[test]
fn deno_collects_its_default_names_or_what_its_config_says() {
    let deno = "Deno.test('uncovered', f)";
    let names = "__tests__/a.ts a.test.tsx a_test.mjs test.ts";
    assert_collects(&[], deno, names, "a.spec.ts a-test.ts latest.ts test/a.ts");
    let config = r#"{
        // A comment.
        "exclude": ["src/old", "member/old"],
        "test": { "include": ["src/", "checks/*.ts", "member"], "exclude": ["**/slow_test.ts"] }
    }"#;
    assert_collects(
        &[
            ("deno.jsonc", config),
            ("member/deno.json", r#"{"exclude": ["own"]}"#),
        ],
        deno,
        "checks/a.ts member/a_test.ts src/a_test.ts",
        "a_test.ts src/a.ts src/old/a_test.ts src/slow_test.ts member/old/a_test.ts member/own/a_test.ts",
    );
}

// req:covers js-deno
#[test]
fn the_paths_of_denos_tasks_choose_its_files() {
    for (tasks, status) in [
        (
            r#""test": "deno test -A --filter x src/ -- old""#,
            "a missing",
        ),
        (
            r#""test": "deno test src/", "more": {"command": "cd old && deno test a_test.ts"}"#,
            "a tested",
        ),
        (
            r#""test": "deno test src/", "all": "deno test -A""#,
            "a tested",
        ),
        (r#""test": "deno test absent/""#, "a missing"),
        (r#""test": "deno test $FOLDER""#, "a tested"),
        (r#""test:unit": "deno test src/""#, "a tested"),
    ] {
        let test = "// @@\nDeno.test('x', () => { f() });".replace("@@", "req:covers a");
        let config = format!(r#"{{"tasks": {{{tasks}}}}}"#);
        let project = Project::with_ids(
            "a",
            &[
                ("deno.json", &config),
                ("old/a_test.ts", &test),
                ("src/b_test.ts", ""),
            ],
        );
        assert_eq!(project.statuses(), [status], "{tasks}");
    }
}
