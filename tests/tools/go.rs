//! `run` with the real `go test`, where a filter or a crash could leave a pass.

use crate::support::{Project, Run};

const SOURCE: &str = r#"package m
import "testing"
// req:covers whole
func TestWhole(t *testing.T) { t.Run("good", func(t *testing.T) {}) }
var rows = []string{"good", "bad"}
// req:covers part
func TestPart(t *testing.T) {
    for _, name := range rows { t.Run(name, func(t *testing.T) { if name == "bad" { t.Fail() } }) }
}
"#;

fn module() -> Project {
    Project::with_ids(
        "whole part",
        &[("go.mod", "module m\ngo 1.18\n"), ("a_test.go", SOURCE)],
    )
}

fn results(project: &Project, arguments: &str) -> Vec<String> {
    let mut command = project.command(&format!("run --out kept -- {arguments}"));
    Run::of(
        command
            .env("CGO_ENABLED", "0")
            .env("GOENV", project.path("go.env")),
    );
    project.cells("report --results kept", "result")
}

// req:covers go-filters
#[test]
fn a_filter_gives_no_pass_to_the_tests_that_it_cuts() {
    let project = module();
    assert_eq!(
        results(&project, "-run TestPart/good"),
        ["part partial", "whole passed"]
    );
    let expected = ["part not-run", "whole passed"];
    assert_eq!(
        results(&project, "-args -test.run=Whole|Part/good"),
        expected
    );
    // Go before 1.20 has no `-skip`, and then the subtest runs and fails.
    project.write("go.env", "GOFLAGS=-skip=/bad\n");
    assert!(!results(&project, "").contains(&"part passed".to_owned()));
}

// req:covers go-package
#[test]
fn a_failed_test_does_not_hide_a_failed_teardown() {
    let project = module();
    let main = "package m\nimport \"testing\"\nfunc TestMain(m *testing.M) { m.Run(); panic(\"teardown\") }\n";
    project.write("main_test.go", main);
    assert_eq!(results(&project, ""), ["part failed", "whole failed"]);
}

// req:covers go-side-by-side
#[test]
fn packages_share_a_process_unless_a_name_would_select_too_much() {
    let test = |id: &str, name: &str| {
        format!(
            "package p\nimport \"testing\"\n// req:covers {id}\nfunc {name}(t *testing.T) {{}}\n"
        )
    };
    let with_namesake = test("c", "TestC") + "func TestA(t *testing.T) { panic(1) }\n";
    let project = Project::with_ids(
        "a b c d",
        &[
            ("go.mod", "module m\ngo 1.18\n"),
            ("a/a_test.go", &test("a", "TestA")),
            ("b/b_test.go", &test("b", "TestB")),
            ("c/c_test.go", &with_namesake),
            ("d/d_test.go", &(test("d", "TestD") + "var x = broken\n")),
        ],
    );
    project
        .run("run --dry-run")
        .stdout_has("go test ./a ./b ./d -json -count=1 -run '^(TestA|TestB|TestD)$'\n")
        .stdout_has("go test ./c -json -count=1 -run '^TestC$'\n");
    assert_eq!(
        results(&project, ""),
        ["a passed", "b passed", "c passed", "d not-run"]
    );
    project
        .run("report --results kept")
        .has_error("runner-failed", "the package `m/d` failed");
}

// req:covers go-subtests
#[test]
fn a_case_runs_each_row_of_its_name() {
    let source = r#"package m
import "testing"
// req:covers a case=x
func TestA(t *testing.T) {
    for _, row := range []struct{ name string; ok bool }{{"x", true}, {"x", false}, {"xy", true}} {
        t.Run(row.name, func(t *testing.T) { if !row.ok { t.Fail() } })
    }
}
"#;
    let project = Project::with_ids(
        "a",
        &[("go.mod", "module m\ngo 1.18\n"), ("a_test.go", source)],
    );
    assert_eq!(results(&project, ""), ["a partial"]);
    project
        .replace("a_test.go", r#""x", false"#, r#""x", true"#)
        .replace("a_test.go", r#""xy", true"#, r#""xy", false"#);
    assert_eq!(results(&project, ""), ["a passed"]);
}
