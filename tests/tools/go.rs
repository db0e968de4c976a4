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
