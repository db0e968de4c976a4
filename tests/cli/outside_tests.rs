//! Failures that are no test's own.

use crate::support::Project;

const TESTS: &str = "# req:covers a\ndef test_a(): pass\n# req:covers b\ndef test_b(): pass\n";
const A: &str = "<testcase classname='test_p' name='test_a'/>";
const B: &str = "<testcase classname='test_p' name='test_b'/>";

// req:covers outside-surrounded
#[test]
fn a_suites_failure_counts_against_its_own_tests() {
    for (attributes, inside) in [
        ("", "<testcase name=''><failure message='boom'/></testcase>"),
        ("", "<error message='boom'/>"),
        ("errors='1'", ""),
    ] {
        let xml = format!(
            "<testsuites><testsuite name='one' {attributes}>{A}{inside}</testsuite>\
             <testsuite name='two'>{B}</testsuite></testsuites>"
        );
        let project = Project::with_ids("a b", &[("test_p.py", TESTS), ("r.xml", &xml)]);
        let report = "report --results r.xml";
        assert_eq!(project.cells(report, "result"), ["a failed", "b passed"]);
        project
            .run(report)
            .exits(1)
            .has_error("runner-failed", "the suite `one`");
    }
}

/// Its runner is `script`, which finds results to copy in `r.xml`.
fn scripted(cases: &str, script: &str) -> Project {
    let config = "[[runner]]\nname = 'own'\npaths = '*.py'\nresults = 'out'\n\
                  command = ['sh', '.run/run.sh']\n";
    let files = [
        ("reqmatrix.toml", config),
        (".gitignore", ".run\n"),
        ("test_p.py", TESTS),
        (".run/r.xml", &format!("<testsuite>{cases}</testsuite>")),
        (".run/run.sh", script),
    ];
    Project::with_ids("a b", &files)
}

// req:covers outside-exit-code
#[test]
fn an_unexplained_exit_fails_the_run_and_every_later_report() {
    let project = scripted(&[A, B].concat(), "cp .run/r.xml out; exit 3");
    for line in ["run --out kept", "report --results kept", "report"] {
        assert_eq!(project.cells(line, "result"), ["a failed", "b failed"]);
        let run = project.run(line);
        assert_ne!(run.code, Some(0));
        run.has_error("runner-failed", "exit status: 3");
    }
    project
        .write(".run/run.sh", "cp .run/r.xml out")
        .run("run")
        .exits(0);
    project.run("report").exits(0);
}

// req:covers outside-exit-code
#[test]
fn a_crash_that_writes_nothing_does_not_leave_the_last_pass_standing() {
    let project = scripted(&[A, B].concat(), "cp .run/r.xml out");
    project.run("run").exits(0);
    project.write(".run/run.sh", "exit 3").run("run").exits(2);
    assert_eq!(project.cells("report", "result"), ["a failed", "b failed"]);
}

// req:covers outside-expected
#[test]
fn an_expected_failure_does_not_explain_a_signal() {
    let cases = format!("{A}<testcase classname='test_p' name='test_b'><failure/></testcase>");
    let project = scripted(&cases, "cp .run/r.xml out; exit 1");
    project.write("overrides/o.toml", "[[gap]]\nid = 'b'\nissue = '#1'\n");
    project.run("run").exits(0);
    project.write(".run/run.sh", "cp .run/r.xml out; kill -KILL $$");
    project
        .run("run")
        .exits(2)
        .has_error("runner-failed", "signal");
    project.write(".run/run.sh", "cp .run/r.xml out; exit 139");
    project
        .run("run")
        .exits(2)
        .has_error("runner-failed", "139");
}
