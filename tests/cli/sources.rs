//! Which files a report takes results from, and what it says of them.

use crate::support::Project;

const TEST: &str = "# req:covers a\ndef test_a(): pass\n";
const CASE: &str = "<testcase classname='test_a' name='test_a'/>";

fn suite(time: &str, cases: &str) -> String {
    format!("<testsuite name='pytest' timestamp='{time}'>{cases}</testsuite>")
}

fn project(cases: &str) -> Project {
    let results = suite("2024-05-01T12:00:00+02:00", cases);
    Project::with_ids("a", &[("test_a.py", TEST), ("out/unit.xml", &results)])
}

const FORMATS: [&str; 6] = ["txt", "md", "json", "html", "csv", "svg"];

// req:covers sources-named
#[test]
fn every_format_names_its_result_files_with_their_dates() {
    let project = project(CASE);
    for format in FORMATS {
        project
            .run(&format!("report --results out --out r.{format}"))
            .exits(0);
        let report = project.read(&format!("r.{format}"));
        assert!(report.contains("unit.xml"), "{report}");
        assert!(report.contains("2024-05-01T10:00:00Z"), "{report}");
    }
}

// req:covers report-committed
#[test]
fn a_committed_report_outlasts_a_new_run_with_the_same_results() {
    for format in FORMATS {
        let project = project(CASE);
        let line = format!("report --results out --out r.{format}");
        project.run(&line).exits(0);
        project.write("out/again.xml", suite("2025-01-01T00:00:00Z", CASE));
        project.remove("out/unit.xml");
        project.run(&format!("{line} --check")).exits(0);
        project.replace("out/again.xml", "/>", "><failure/></testcase>");
        project.run(&format!("{line} --check")).exits(1);
    }
}

// req:covers sources-by-content
#[test]
fn a_file_in_a_folder_is_read_whatever_its_name_or_is_named() {
    let project = project(CASE);
    project
        .write("out/TEST-A.xml", "<testsuite/>")
        .write("out/A.txt", "Tests run: 0");
    project
        .run("report --results out")
        .exits(0)
        .stderr_is_empty();

    project
        .write("out/notes.tap", "not ok 1")
        .write("out/video.webm", [0, 1]);
    project
        .run("report --results out")
        .exits(0)
        .has_warning("bad-results", "`out/notes.tap`, `out/video.webm`");

    let failing = CASE.replace("/>", "><failure/></testcase>");
    project.write("out/other.out", suite("2024-05-01T12:00:00Z", &failing));
    assert_eq!(
        project.cells("report --results out", "result"),
        ["a partial"]
    );
}

// req:covers result-flaky
#[test]
fn a_pass_on_a_retry_is_flaky() {
    let surefire = CASE.replace("/>", "><flakyFailure message='no'/></testcase>");
    for cases in [surefire, CASE.repeat(2)] {
        let project = project(&cases);
        project
            .run("report --results out")
            .exits(0)
            .stdout_has("flaky, passed on a retry")
            .has_warning("test-flaky", "test_a.py::test_a");
        let report = project.run("report --results out --format json").json();
        let evidence = &report["cells"][0]["evidence"][0];
        assert_eq!(evidence["flaky"], true);
        assert_eq!(evidence["passed"], 1);
    }
    project(CASE)
        .run("report --results out")
        .stdout_lacks("flaky")
        .stderr_is_empty();
}
