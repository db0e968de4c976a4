//! Which Go tests count, and which results count for them.

use crate::support::Project;

const TEST: &str = "// @@\nfunc TestA(t *testing.T) { check(t) }\n";

/// A module in which `@@` covers the requirement `a`.
fn module(files: &[(&str, &str)]) -> Project {
    let project = Project::with_ids("a", &[("go.mod", "module m\ngo 1.25\nignore ./old\n")]);
    for (path, text) in files {
        project.write(path, text.replace("@@", "req:covers a"));
    }
    project
}

#[track_caller]
fn assert_refused(files: &[(&str, &str)], why: &str) {
    let project = module(files);
    assert_eq!(project.statuses(), ["a missing"], "{files:?}");
    project.run("list").stderr_has(why);
}

#[track_caller]
fn assert_counts(files: &[(&str, &str)]) {
    assert_eq!(module(files).statuses(), ["a tested"], "{files:?}");
}

/// The result of `a`, after the package `m` has reported these outcomes.
fn result(project: &Project, outcomes: &[(&str, &str)]) -> String {
    let event = |(action, test): &(&str, &str)| {
        format!("{{\"Action\":\"{action}\",\"Package\":\"m\",\"Test\":\"{test}\"}}\n")
    };
    let end = if outcomes.iter().any(|(action, _)| *action == "fail") {
        "fail"
    } else {
        "pass"
    };
    let events: String = outcomes.iter().map(event).collect();
    project.write(
        "r.json",
        events + &format!("{{\"Action\":\"{end}\",\"Package\":\"m\"}}\n"),
    );
    project.cells("report --results r.json", "result").concat()
}

// req:covers go-collected
#[test]
fn only_what_go_test_looks_at_counts() {
    for folder in ["_old", "p/testdata", "p/vendor/q"] {
        assert_refused(&[(&format!("{folder}/a_test.go"), TEST)], "leaves out");
    }
    assert_refused(&[("old/p/a_test.go", TEST)], "`ignore` in `go.mod`");
    assert_refused(&[("_a_test.go", TEST)], "rename the file");
    assert_refused(
        &[(
            "a_plan9_test.go",
            &format!("//go:build unix\npackage a\n{TEST}"),
        )],
        "never hold",
    );
    assert_counts(&[("cmd/vendor/a_test.go", TEST)]);
    assert_counts(&[("p/old/a_test.go", TEST)]);
    assert_counts(&[
        ("_tools/a_test.go", TEST),
        ("_tools/go.mod", "module tools"),
    ]);
    assert_counts(&[
        ("_e2e/a_test.go", TEST),
        (
            "reqmatrix.toml",
            "[[runner]]\nname = 'go'\npaths = '_e2e/**'",
        ),
    ]);
}

// req:covers go-collected
#[test]
fn a_function_counts_only_if_go_test_calls_it() {
    let fuzz = "// @@\nfunc FuzzA(f *testing.F) { f.Fuzz(func(t *testing.T, n int) { check(t) }) }";
    for (source, why) in [
        ("// @@\nfunc TestA(n int, t *testing.T) {}", "signature"),
        ("// @@\nfunc BenchmarkA(b *testing.B) {}", "benchmark"),
        (
            "// @@\nfunc ExampleA() { print(\"output: 1\") }",
            "`Output:`",
        ),
        (
            "func ExampleA() {\nrun()\n// @@\n// Output: 1\n}",
            "`Output:`",
        ),
        (fuzz, "no seed"),
    ] {
        assert_refused(&[("a_test.go", source)], why);
    }
    assert_counts(&[(
        "a_test.go",
        "func ExampleA() {\nrun() // @@\n// Unordered output: 1\n}",
    )]);
    assert_counts(&[("a_test.go", fuzz), ("testdata/fuzz/FuzzA/seed", "")]);
}

// req:covers go-collected
#[test]
fn a_test_main_that_runs_nothing_stops_its_package() {
    let main = |body: &str| format!("package a\nfunc TestMain(m *testing.M) {{\n{body}\n}}");
    for body in ["setUp()", "os.Exit(0)\nm.Run()", "return\nm.Run()"] {
        assert_refused(
            &[("a_test.go", TEST), ("main_test.go", &main(body))],
            "`TestMain`",
        );
    }
    for body in [
        "os.Exit(m.Run())",
        "_ = m.Run()",
        "if off { os.Exit(0) }\nverify(m)",
    ] {
        assert_counts(&[("a_test.go", TEST), ("main_test.go", &main(body))]);
    }
    assert_counts(&[("a_test.go", TEST), ("main_plan9_test.go", &main(""))]);
}

// req:covers go-idle
#[test]
fn a_test_that_checks_nothing_covers_nothing() {
    let test = |body: &str| {
        format!(
            "// @@\nfunc TestA(t *testing.T) {{\n{body}\n}}\nfunc later(t *testing.T) {{ t.Skip() }}\nvar unwritten = []string{{ /* TODO */ }}"
        )
    };
    for (body, why) in [
        (
            "t.Parallel()\nfor _, n := range rows { t.Run(n, func(t *testing.T) { t.Skip() }) }",
            "subtests",
        ),
        ("t.Run(\"x\", later)", "subtests"),
        ("later(t)\ncheck(t)", "`Skip`"),
        ("if true { t.Skip() }\ncheck(t)", "`Skip`"),
        ("defer t.Skip()\ncheck(t)", "`Skip`"),
        ("for _, r := range unwritten { t.Run(r, check) }", "no rows"),
        ("return\ncheck(t)", "never reached"),
        ("if false { check(t) }", "never reached"),
        (
            "rows := []row{\n}\nfor _, r := range rows { t.Run(r.name, check) }",
            "no rows",
        ),
        (
            "rows := []row{}\nfor _, r := range rows { check(t, r) }",
            "no rows",
        ),
        ("t.Parallel() // TODO", "placeholder"),
        ("t.Fatal(\"not implemented\")", "placeholder"),
    ] {
        assert_refused(&[("a_test.go", &test(body))], why);
    }
    for body in [
        "",
        "check(t) // TODO: more",
        "check(t)\nt.Run(\"x\", later)",
        "if slow { later(t) }",
    ] {
        assert_counts(&[("a_test.go", &test(body))]);
    }
}

const RUNNER: &str = "import s \"github.com/stretchr/testify/suite\"\ntype Outer struct { Base }\n\
                      func newSuite() *Outer { return nil }\nfunc TestAll(t *testing.T) { s.Run(t, newSuite()) }\n";
const METHOD: &str = "// @@\nfunc (b *Base) TestOne() { b.True(works()) }\n";

// req:covers go-suites
#[test]
fn a_suite_may_be_spread_over_its_package() {
    let project = module(&[("all_test.go", RUNNER), ("one_test.go", METHOD)]);
    assert_eq!(project.tests(), ["a one_test.go::TestAll/TestOne"]);
    let passed = ("pass", "TestAll/TestOne");
    assert_eq!(result(&project, &[passed, ("pass", "TestAll")]), "a passed");
    assert_ne!(result(&project, &[passed, ("fail", "TestAll")]), "a passed");
    assert_eq!(
        result(
            &project,
            &[passed, ("fail", "TestAll/TestTwo"), ("fail", "TestAll")]
        ),
        "a passed"
    );

    for (addition, why) in [
        (
            "func (o *Outer) SetupTest() { t := o.T(); t.Skip() }",
            "set-up",
        ),
        ("func (o *Outer) TestOne() {}", "no test of its package"),
    ] {
        assert_refused(
            &[
                ("all_test.go", &format!("{RUNNER}{addition}")),
                ("one_test.go", METHOD),
            ],
            why,
        );
    }
}

// req:covers go-subtests
#[test]
fn each_subtest_that_is_spelt_out_needs_a_result() {
    let source = r#"// @@
func TestA(t *testing.T) {
    for _, row := range []struct{ name string }{{"a b"}} { t.Run(row.name, check) }
    t.Run("outer", func(t *testing.T) { needsNetwork(t); t.Run("inner", check) })
}"#;
    let project = module(&[("a_test.go", source)]);
    let names = ["TestA", "TestA/a_b", "TestA/outer", "TestA/outer/inner"];
    let [test, row, outer, inner] = names.map(|name| ("pass", name));
    assert_eq!(result(&project, &[test, row, outer, inner]), "a passed");
    assert_eq!(result(&project, &[test, outer, inner]), "a not-run");
    assert_eq!(result(&project, &[test, row, outer]), "a not-run");
    assert_ne!(
        result(&project, &[test, row, ("skip", "TestA/outer")]),
        "a not-run"
    );
    assert_refused(
        &[("a_test.go", &source.replace("@@", "@@ case=gone"))],
        "has no case",
    );
}

// req:covers go-subtests
#[test]
fn a_pass_of_one_part_of_a_test_is_not_that_of_another() {
    let whole = module(&[("a_test.go", TEST)]);
    assert_eq!(
        result(&whole, &[("pass", "TestA/x"), ("skip", "TestA")]),
        "a skipped"
    );
    let source = "func TestA(t *testing.T) {\nunused := func() {\n// @@\nt.Run(\"x\", check)\n}\n}";
    assert_eq!(
        result(&module(&[("a_test.go", source)]), &[("pass", "TestA")]),
        "a not-run"
    );
}

// req:covers go-package
#[test]
fn junit_results_count_for_the_package_with_their_whole_path() {
    let project = module(&[("a_test.go", TEST)]);
    let result = |project: &Project, suite: &str, cases: &str| {
        project.write(
            "r.xml",
            format!("<testsuites><testsuite name='{suite}'>{cases}</testsuite></testsuites>"),
        );
        project.cells("report --results r.xml", "result").concat()
    };
    let pass = "<testcase classname='m' name='TestA'/>";
    assert_eq!(result(&project, "m", pass), "a passed");
    assert_eq!(result(&project, "other/m", pass), "a not-run");
    for made_up in [
        "classname='' name='TestMain'",
        "classname='m' name='Failure'",
    ] {
        let cases = format!("{pass}<testcase {made_up}><failure/></testcase>");
        assert_eq!(result(&project, "m", &cases), "a failed");
    }

    let nested = module(&[("p/a_test.go", TEST), ("p/go.mod", "module elsewhere/q")]);
    assert_eq!(
        result(&nested, "m/p", "<testcase classname='m/p' name='TestA'/>"),
        "a not-run"
    );
    assert_eq!(
        result(
            &nested,
            "elsewhere/q",
            "<testcase classname='q' name='TestA'/>"
        ),
        "a passed"
    );
}

// req:covers go-package
#[test]
fn a_goroutines_panic_in_junit_results_fails_the_package() {
    let project = module(&[("a_test.go", TEST)]);
    for (panic, result) in [
        ("boom", "a failed"),
        ("boom [recovered]", "a passed"),
        ("test timed out after 1s", "a passed"),
    ] {
        let failure = format!(
            "<failure message='Failed'>panic: {panic}\n\ngoroutine 7 [running]:\n</failure>"
        );
        let cases = format!(
            "<testcase classname='m' name='TestA'/><testcase classname='m' name='TestB'>{failure}</testcase>"
        );
        project.write("r.xml", format!("<testsuite name='m'>{cases}</testsuite>"));
        assert_eq!(project.cells("report --results r.xml", "result"), [result]);
    }
}

// req:covers go-subtests
#[test]
fn a_test_that_only_starts_subtests_needs_one() {
    let source = "// @@\nfunc TestA(t *testing.T) {\nif short() { t.Skip() }\nfor _, row := range rows { t.Run(row, check) }\n}";
    let (test, row) = (("pass", "TestA"), ("pass", "TestA/x"));
    let project = module(&[("a_test.go", source)]);
    assert_eq!(result(&project, &[test, row]), "a passed");
    assert_eq!(result(&project, &[test]), "a not-run");
    project
        .run("report --results r.json")
        .has_error("test-not-run", "results for 0 of its cases");
    project.replace("a_test.go", "t.Skip()", "t.Fatal()");
    assert_eq!(result(&project, &[test]), "a passed");
}

// req:covers go-idle
#[test]
fn a_skip_in_a_helper_of_another_file_is_seen() {
    let test = ("a_test.go", &*format!("package m\n{TEST}"));
    let helper = "package m\nfunc check(t *testing.T) {\n\tt.Helper()\n\tt.Skip()\n}\n";
    assert_refused(&[test, ("b_test.go", helper)], "always calls `Skip`");
    assert_counts(&[test, ("b_windows_test.go", helper)]);
    assert_counts(&[
        test,
        ("b_test.go", &helper.replace("package m", "package m_test")),
    ]);
}
