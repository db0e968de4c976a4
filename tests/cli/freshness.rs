//! Results that are of another tree, or older than their test.

use std::fs::File;
use std::process::Command;

use jiff::Timestamp;

use crate::support::{Project, Run};

const TEST: &str = "# req:covers a\ndef test_a(): assert True\n";
const PASS: &str = "<testsuite><testcase classname='test_a' name='test_a'/></testsuite>";

/// Its runner copies a pass to `{results}`, and then runs `after`.
fn runnable(settings: &str, after: &str) -> Project {
    let config = format!(
        "[[runner]]\nname = 'own'\npaths = '*.py'\ncommand = ['sh', 'run.sh', '{{results}}']\n{settings}"
    );
    let script = format!("echo \"{PASS}\" >\"$1/r.xml\"\n{after}\n");
    let files = [
        ("reqmatrix.toml", &*config),
        ("run.sh", &script),
        ("test_a.py", TEST),
        ("lamp.py", "ON = 1\n"),
        ("data.txt", "1\n"),
    ];
    Project::with_ids("a", &files)
}

#[track_caller]
fn assert_counts(project: &Project, results: &str) {
    let run = project.run(&format!("report {results}"));
    run.exits(0).stdout_has("1 of 1 passed").stderr_is_empty();
}

#[track_caller]
fn assert_stale(project: &Project, results: &str, cause: &str) {
    let run = project.run(&format!("report {results}"));
    run.exits(1)
        .stdout_has("0 of 1 passed")
        .has_error("stale-results", "do not count")
        .stderr_has(cause)
        .stderr_lacks("test-not-run");
}

// req:covers fresh-tree
#[test]
fn kept_results_count_only_for_their_tree() {
    type Edit = fn(&Project) -> &Project;
    let edits: [(Edit, &str); 5] = [
        (
            |project| project.replace("test_a.py", "True", "False"),
            "changed test_a.py",
        ),
        (
            |project| project.write("lamp.py", "ON = 0\n"),
            "changed lamp.py",
        ),
        (
            |project| project.write("data.txt", "2\n"),
            "changed data.txt",
        ),
        (
            |project| project.write("conftest.py", ""),
            "added   conftest.py",
        ),
        (|project| project.remove("lamp.py"), "removed lamp.py"),
    ];
    for (edit, cause) in edits {
        for is_in_git in [true, false] {
            let project = runnable("", "");
            if is_in_git {
                project.commit();
            }
            project.run("run --out kept").exits(0);
            assert_counts(&project, "--results kept");
            assert_stale(edit(&project), "--results kept", cause);
        }
    }
}

// req:covers fresh-tree
#[test]
fn a_runners_own_results_are_tied_to_the_tree_until_they_are_written_again() {
    let project = runnable("results = 'out'\n", "");
    project.run("run").exits(0);
    assert_counts(&project, "");
    assert_stale(project.write("lamp.py", "ON = 0\n"), "", "changed lamp.py");
    assert_counts(project.append("out/r.xml", "\n"), "");
}

// req:covers fresh-tree
#[test]
fn the_tree_is_the_whole_repository() {
    let project = runnable("", "");
    for file in ["reqmatrix.toml", "run.sh", "test_a.py"] {
        project
            .write(&format!("api/{file}"), project.read(file))
            .remove(file);
    }
    project
        .write("api/catalogue/a.md", crate::support::table("a"))
        .commit();
    let config = "--config api/reqmatrix.toml";
    project.run(&format!("run {config} --out kept")).exits(0);
    let results = format!("{config} --results kept");
    assert_counts(&project, &results);
    assert_stale(project.write("lamp.py", ""), &results, "changed ../lamp.py");
}

// req:covers fresh-by-products
#[test]
fn what_no_test_depends_on_leaves_results_fresh() {
    let project = runnable(
        "",
        "echo $$ >run.log; echo 2 >deps.lock; echo 1 >coverage.js",
    );
    project
        .write("run.log", "0")
        .commit()
        .git("rm -q --cached run.log");
    project
        .write("py.typed", "")
        .write("deps.lock", "1")
        .git("add deps.lock");
    project
        .run("run --out kept")
        .exits(0)
        .has_warning("stale-results", "`deps.lock` changed during the run");
    project.run("generate").exits(0);
    for report in ["report.html", "report.json", "report.md"] {
        project
            .run(&format!("report --results kept --out {report}"))
            .exits(0);
    }
    project
        .write("overrides/o.toml", "# Nothing yet.\n")
        .append("catalogue/spec.md", "\nA remark.\n")
        .write("lamp.py", "ON = 1\r\n")
        .write("run.log", "again")
        .write("notes.txt", "new");
    assert_counts(&project, "--results kept");

    project.remove("run.log").remove("notes.txt").commit();
    assert_counts(&project.cloned(""), "--results kept");
    assert_stale(
        project.write("deps.lock", "3"),
        "--results kept",
        "deps.lock",
    );
}

// req:covers fresh-tree
#[test]
fn a_link_and_the_written_part_of_a_page_are_part_of_the_tree() {
    let page = "Intro\n\n<!-- reqmatrix:begin -->\n<!-- reqmatrix:end -->\n";
    let project = runnable("[[output]]\npath = 'README.md'\n", "");
    project
        .write("README.md", page)
        .write("one/a.txt", "1")
        .write("two/a.txt", "2");
    project
        .link("current", "one")
        .commit()
        .run("run --out kept")
        .exits(0);
    project.run("generate").exits(0);
    assert_counts(&project, "--results kept");

    project
        .replace("README.md", "Intro", "Example")
        .remove("current")
        .link("current", "two");
    assert_stale(&project, "--results kept", "changed README.md");
    assert_stale(&project, "--results kept", "changed current");
}

// req:covers fresh-by-products
#[test]
fn a_clone_without_its_submodules_is_the_same_tree() {
    let project = runnable("", "");
    project.add_submodule(Project::new(&[("lib.py", "")]).commit(), "lib");
    project.run("run --out kept").exits(0);
    let report = project.commit().cloned("").run("report --results kept");
    report.exits(0).stdout_has("1 of 1 passed");
}

// req:covers fresh-by-products
#[test]
fn a_report_may_be_redirected_into_a_tracked_file() {
    let project = runnable("", "");
    project
        .write("summary.md", "Old")
        .commit()
        .run("run --out kept")
        .exits(0);
    let summary = File::create(project.path("summary.md")).unwrap();
    let status = project
        .command("report --results kept")
        .stdout(summary)
        .status();
    assert!(status.unwrap().success());
}

// req:covers fresh-whole-run
#[test]
fn a_kept_run_that_has_lost_a_part_passes_nothing_that_the_part_was_for() {
    let again =
        "[[runner]]\nname = 'two'\npaths = '*.py'\ncommand = ['sh', 'run.sh', '{results}']\n";
    type Damage = fn(&Project) -> &Project;
    let damages: [(Damage, &str); 3] = [
        (
            |project| project.remove("kept/run/002-two/r.xml"),
            "is missing from its run",
        ),
        (
            |project| project.remove("kept/run/reqmatrix-run.json"),
            "parted from the note",
        ),
        (
            |project| project.write("kept/run/reqmatrix-run.json", ""),
            "no result beside this note",
        ),
    ];
    for (damage, message) in damages {
        let project = runnable(again, "");
        project.run("run --out kept").exits(0);
        let report = damage(&project).run("report --results kept");
        report
            .exits(1)
            .stdout_has("0 of 1 passed")
            .stderr_has(message);
    }
}

// req:covers fresh-tree
#[test]
fn merged_and_moved_results_keep_their_trees() {
    let project = runnable(
        "results = 'out'\n",
        "mv out/r.xml out/$(cat data.txt).xml; cat data.txt >>out/$(cat data.txt).xml",
    );
    project.run("run").exits(0);
    project.write("data.txt", "2\n").run("run").exits(0);
    project
        .write("out/old/1.xml", project.read("out/1.xml"))
        .remove("out/1.xml");
    let report = project.run("report");
    report
        .exits(1)
        .has_error("stale-results", "`out/old/1.xml`")
        .stdout_has("Results from out/2.xml");
}

// req:covers fresh-format-1
#[test]
fn a_folder_with_no_fingerprint_still_opens() {
    let process =
        r#"{"runner": "pytest", "cwd": "", "tests": ["test_a.py::test_a"], "left_out": false}"#;
    let files = [
        ("test_a.py", TEST),
        ("kept/run/reqmatrix-run.json", r#"{"runner": ""}"#),
        ("kept/run/001-pytest/reqmatrix-run.json", process),
        ("kept/run/001-pytest/output.log", "1 passed"),
        ("kept/run/001-pytest/junit.xml", PASS),
    ];
    assert_counts(&Project::with_ids("a", &files), "--results kept");
}

fn set_modified(project: &Project, path: &str, time: &str) {
    let time: Timestamp = time.parse().unwrap();
    let file = File::options()
        .write(true)
        .open(project.path(path))
        .unwrap();
    file.set_modified(time.try_into().unwrap()).unwrap();
}

fn commit_at(project: &Project, time: &str) {
    project.commit();
    let mut git = Command::new("git");
    git.args([
        "-c",
        "user.name=test",
        "-c",
        "user.email=test@example.invalid",
    ])
    .args(["commit", "-q", "--amend", "--no-edit", "--date", time])
    .env("GIT_COMMITTER_DATE", time)
    .env("GIT_CONFIG_GLOBAL", project.path(".git/none"))
    .env_remove("GIT_DIR")
    .env_remove("GIT_INDEX_FILE");
    Run::of(git.current_dir(project.root())).exits(0);
}

/// Its test was written in 2019, and changed and committed at noon on 1 June 2020.
fn changed_in_2020() -> Project {
    let project = Project::with_ids("a", &[("test_a.py", "def test_a(): pass\n")]);
    commit_at(&project, "2019-01-01T00:00:00Z");
    project.write("test_a.py", TEST);
    commit_at(&project, "2020-06-01T12:00:00Z");
    project
}

fn ran_at<'a>(project: &'a Project, time: &str) -> &'a Project {
    let suite = format!("<testsuite timestamp='{time}'>");
    project.write("r.xml", PASS.replace("<testsuite>", &suite))
}

const RESULTS: &str = "--results r.xml";

// req:covers fresh-code
#[test]
fn results_from_before_a_change_to_the_code_under_test_do_not_count() {
    let project = changed_in_2020();
    project
        .write("lamp.py", "ON = 1\n")
        .write("test_b.py", "def test_b(): assert 1\n")
        .write(".git/info/exclude", "r.xml");
    commit_at(&project, "2020-07-01T00:00:00Z");
    ran_at(&project, "2021-01-01T00:00:00Z");

    project
        .write("lamp.py", "# req:implements a\nON = 1\n")
        .write("test_b.py", "def test_b(): assert 2\n")
        .write("htmlcov/script.js", "sort();\n");
    assert_counts(&project, RESULTS);

    assert_stale(project.write("lamp.py", "ON = 0\n"), RESULTS, "`lamp.py`");
    commit_at(&project, "2021-06-01T00:00:00Z");
    let checkout = project.cloned("");
    assert_stale(
        ran_at(&checkout, "2021-01-01T00:00:00Z"),
        RESULTS,
        "was changed at 2021-06-01",
    );
    assert_counts(ran_at(&checkout, "2021-07-01T00:00:00Z"), RESULTS);
}

// req:covers fresh-code
#[test]
fn a_helper_beside_tests_is_code_under_test_and_a_new_file_of_tests_is_not() {
    let project = changed_in_2020();
    project
        .write("test_base.py", "LIMIT = 1\ndef test_b(): assert 1\n")
        .write(".git/info/exclude", "r.xml");
    commit_at(&project, "2020-07-01T00:00:00Z");
    ran_at(&project, "2021-01-01T00:00:00Z")
        .write("test_c.py", "import os\ndef test_c(): assert os\n");
    assert_counts(project.commit(), RESULTS);
    assert_stale(
        project.replace("test_base.py", "LIMIT = 1", "LIMIT = 2"),
        RESULTS,
        "`test_base.py`",
    );
}

// req:covers fresh-code
#[test]
fn a_pass_on_code_that_was_taken_back_does_not_count_beside_an_older_one() {
    let project = changed_in_2020();
    project.write(".git/info/exclude", "*.xml");
    for (code, month) in [("ON = 1", "07"), ("ON = 2", "09"), ("ON = 1", "11")] {
        commit_at(
            project.write("lamp.py", code),
            &format!("2020-{month}-01T00:00:00Z"),
        );
    }
    let older = ran_at(&project, "2020-08-01T00:00:00Z").read("r.xml");
    ran_at(&project, "2020-10-01T00:00:00Z")
        .write("older.xml", older)
        .run("report --results older.xml --results r.xml")
        .has_error("stale-results", "in `r.xml`")
        .stderr_lacks("in `older.xml`");
}

// req:covers fresh-code
#[test]
fn a_change_that_comes_with_an_older_commit_outdates_the_results_on_this_disk() {
    let project = changed_in_2020();
    project.write(".git/info/exclude", "r.xml");
    commit_at(project.write("lamp.py", "ON = 0\n"), "2020-07-01T00:00:00Z");
    commit_at(project.write("lamp.py", "ON = 1\n"), "2020-08-01T00:00:00Z");
    ran_at(&project, "2021-01-01T00:00:00Z");
    let later = (Timestamp::now() + jiff::SignedDuration::from_mins(1)).to_string();

    project.git("checkout -q HEAD~");
    set_modified(&project, "lamp.py", &later);
    assert_stale(&project, RESULTS, "`lamp.py`");

    project.git("checkout -q -");
    set_modified(&project, "lamp.py", &later);
    assert_counts(&project, RESULTS);
}

// req:covers fresh-dates
#[test]
fn results_from_before_a_change_to_their_test_do_not_count() {
    let project = changed_in_2020();
    let cause = "changed at 2020-06-01T12:00:00Z";
    assert_stale(ran_at(&project, "2020-06-01T11:00:00Z"), RESULTS, cause);
    assert_counts(ran_at(&project, "2020-06-01T13:00:00Z"), RESULTS);

    project.write("r.xml", PASS);
    set_modified(&project, "r.xml", "2020-05-01T00:00:00Z");
    assert_stale(&project, RESULTS, cause);

    ran_at(&project, "2021-01-01T00:00:00Z").replace("test_a.py", "True", "1");
    assert_stale(&project, RESULTS, "`test_a.py`");
}

// req:covers fresh-dates-unproved
#[test]
fn a_date_with_no_zone_gets_the_benefit_of_every_zone() {
    let project = changed_in_2020();
    assert_counts(ran_at(&project, "2020-06-01T01:00:00"), RESULTS);
    assert_stale(
        ran_at(&project, "2020-05-31T23:00:00"),
        RESULTS,
        "test_a.py",
    );
}

// req:covers fresh-dates-unproved
#[test]
fn a_commit_after_the_run_is_no_change() {
    let project = changed_in_2020();
    set_modified(&project, "test_a.py", "2020-06-01T10:00:00Z");
    assert_counts(ran_at(&project, "2020-06-01T11:00:00Z"), RESULTS);

    commit_at(&project, "2020-06-01T12:01:00Z");
    assert_counts(&project.cloned(""), RESULTS);
}

// req:covers fresh-dates-unproved
#[test]
fn a_new_checkout_or_copy_is_no_change() {
    let project = changed_in_2020();
    commit_at(project.write("README.md", ""), "2022-01-01T00:00:00Z");
    let copy = Project::with_ids("a", &[("test_a.py", TEST)]);
    for checkout in [project.cloned(""), project.cloned("--depth 1"), copy] {
        assert_counts(ran_at(&checkout, "2021-01-01T00:00:00Z"), RESULTS);
    }
}

// req:covers fresh-dates-unproved
#[test]
fn an_annotation_is_no_change() {
    let project = Project::with_ids("a", &[("test_a.py", "def test_a(): assert True\n")]);
    commit_at(&project, "2019-01-01T00:00:00Z");
    project
        .write("test_a.py", TEST)
        .write(".git/info/exclude", "r.xml");
    assert_counts(ran_at(&project, "2020-01-01T00:00:00Z"), RESULTS);
    assert_counts(project.commit(), RESULTS);
}

// req:covers fresh-tree
#[test]
fn a_script_that_loses_its_executable_bit_makes_results_stale() {
    use std::os::unix::fs::PermissionsExt;
    let project = runnable("", "");
    let set_mode = |path: &str, mode| {
        std::fs::set_permissions(project.path(path), PermissionsExt::from_mode(mode)).unwrap();
    };
    set_mode("run.sh", 0o755);
    project.commit();
    // A bit that was never committed is not in a fresh checkout either.
    set_mode("lamp.py", 0o755);
    project.run("run --out kept").exits(0);
    set_mode("lamp.py", 0o644);
    assert_counts(&project, "--results kept");
    set_mode("run.sh", 0o644);
    assert_stale(&project, "--results kept", "chmod -x run.sh");
}

// req:covers fresh-tree
#[test]
fn a_fingerprint_with_no_modes_fits_a_tree_that_has_a_script() {
    use std::os::unix::fs::PermissionsExt;
    let project = runnable("", "");
    project.commit().run("run --out kept").exits(0);
    std::fs::set_permissions(project.path("run.sh"), PermissionsExt::from_mode(0o755)).unwrap();
    project.git("add run.sh");
    assert_counts(&project, "--results kept");
}
