//! The JUnit XML that the real bats writes.

use std::process::Command;

use crate::support::{Project, Run};

/// The results of `a` and `b`, which are in one file, and of `c`, which is in an earlier one.
fn results(files: &[(&str, &str)], second_body: &str) -> String {
    let test = |id: &str, body: &str| format!("# req:covers {id}\n@test {id} {{\n{body}\n}}\n");
    let project = Project::with_ids("a b c", files);
    project
        .write("test/first.bats", test("c", ":"))
        .append("test/t.bats", &(test("a", ":") + &test("b", second_body)));
    let mut bats = Command::new("bats");
    let run = Run::of(
        bats.args(["--formatter", "junit", "test"])
            .current_dir(project.root()),
    );
    project.write("r.xml", run.stdout);
    project.cells("report --results r.xml", "result").join(", ")
}

// req:covers bats-hooks
#[test]
fn a_failed_teardown_counts_against_each_test_around_it() {
    let of_file = ("test/t.bats", "teardown_file() { false; }\n");
    assert_eq!(results(&[of_file], ":"), "a failed, b failed, c passed");
    let of_suite = (
        "test/setup_suite.bash",
        "setup_suite() { :; }\nteardown_suite() { false; }\n",
    );
    assert_eq!(results(&[of_suite], ":"), "a failed, b failed, c failed");
    assert_eq!(results(&[], "false"), "a passed, b failed, c passed");
}

// req:covers bats-broken-off
#[test]
fn a_test_that_broke_off_does_not_pass() {
    let results = results(&[], "exec true");
    assert!(
        results.starts_with("a passed") && !results.contains("b passed"),
        "{results}"
    );
}

// req:covers run-bats
#[test]
fn a_pass_on_a_retry_is_flaky() {
    let source =
        "BATS_TEST_RETRIES=1\n# req:covers a\n@test a {\n[ $BATS_TEST_TRY_NUMBER = 2 ]\n}\n";
    let project = Project::with_ids("a", &[("t.bats", source)]);
    project
        .run("run")
        .exits(0)
        .has_warning("test-flaky", "t.bats::a");
}
