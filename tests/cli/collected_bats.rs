//! bats tests, and the JUnit XML that bats writes.

use crate::support::Project;

fn test(name: &str, id: &str) -> String {
    format!("# req:covers {id}\n@test \"{name}\" {{\n  :\n}}\n")
}

/// The result of each cell, given cases as a class, a name and whether it passed.
fn results(project: &Project, cases: &[(&str, &str, bool)]) -> Vec<String> {
    let cases = cases.iter().map(|(class, name, has_passed)| {
        let verdict = if *has_passed { "" } else { "<failure/>" };
        format!("<testcase classname='{class}' name='{name}'>{verdict}</testcase>")
    });
    let xml = format!("<testsuite>{}</testsuite>", cases.collect::<String>());
    project.write("test/report.xml", xml);
    project.cells("report --results test/report.xml", "result")
}

// req:covers bind-bats
#[test]
fn an_annotation_binds_to_the_name_that_bats_reports() {
    let source = "# req:covers a\n# bats test_tags=slow\n@test 'costs \\$5' { :; }\n\
                  b() { # @test\n  # req:covers b\n  :\n}\n\
                  # req:covers c\n# @test \"gone\" { :; }\n@test \"next\" { :; }\n";
    let project = Project::with_ids("a b c", &[("t.bats", source)]);
    assert_eq!(project.tests(), ["a t.bats::costs $5", "b t.bats::b"]);
}

// req:covers result-namesakes
#[test]
fn a_result_without_its_folder_counts_only_where_one_file_has_the_test() {
    let project = Project::with_ids(
        "a b c",
        &[
            ("test/x.bats", &(test("same", "a") + &test("own", "b"))),
            ("test/deep/x.bats", &test("same", "c")),
            // pytest would take the class `x.bats` for a class of this module.
            ("x.py", ""),
        ],
    );
    let cases = [("x.bats", "same", true), ("x.bats", "own", true)];
    assert_eq!(
        results(&project, &cases),
        ["a not-run", "b passed", "c not-run"]
    );
}

// req:covers result-own-only
#[test]
fn a_longer_name_is_no_case_of_a_test() {
    let project = Project::with_ids("a", &[("x.bats", &test("a", "a"))]);
    assert_eq!(
        results(&project, &[("x.bats", "a::b", true)]),
        ["a not-run"]
    );
}

#[test]
fn failures_that_bats_misnames_reach_their_tests() {
    let project = Project::with_ids("a", &[("x.bats", &test("a", "a"))]);
    assert_eq!(results(&project, &[("x.bats", "", false)]), ["a not-run"]);
    let retried = [("x.bats", "a", true), ("x.bats", "begin 2 a", false)];
    assert_eq!(results(&project, &retried), ["a partial"]);
}

#[test]
fn a_cover_may_name_a_file_unless_all_its_tests_are_skipped() {
    let project = Project::with_ids(
        "a",
        &[
            ("x.bats", "@test \"for $USER\" { :; }\n"),
            ("overrides/o.toml", "[[cover]]\nid = 'a'\ntest = 'x.bats'\n"),
        ],
    );
    assert_eq!(
        results(&project, &[("x.bats", "for me", true)]),
        ["a passed"]
    );
    project.write("x.bats", "@test \"a\" { skip; }\n");
    project.run("list").stderr_has("`a` never has to pass");
    project.write("x.bats", "helper() { :; }\n");
    project
        .run("list")
        .has_error("unknown-test", "`x.bats` has no tests");
    project.append("x.bats", "bats_test_function -- helper\n");
    assert_eq!(project.tests(), ["a x.bats"]);
}

// req:covers bats-placeholder
#[test]
fn a_placeholder_covers_nothing() {
    let status = |body: &str| {
        let source = format!("# req:covers a\n@test 'lists a TODO' {{\n{body}\n}}\n");
        Project::with_ids("a", &[("x.bats", &source)])
            .statuses()
            .concat()
    };
    for body in [
        ": # TODO",
        "fail 'not implemented'",
        "echo FIXME >&2; return 1",
    ] {
        assert_eq!(status(body), "a missing", "{body}");
    }
    for body in [":", "run list # TODO: more", "echo TODO | check"] {
        assert_eq!(status(body), "a tested", "{body}");
    }
}

// req:covers bats-hooks
#[test]
fn a_hook_that_has_a_case_of_its_own_fails_the_tests_around_it() {
    let project = Project::with_ids("a", &[("x.bats", &test("a", "a"))]);
    for hook in ["teardown_file failed", "teardown_suite"] {
        let cases = [("x.bats", "a", true), ("x.bats", hook, false)];
        assert_eq!(results(&project, &cases), ["a failed"]);
    }
}

#[test]
fn an_entry_named_bats_that_writes_its_own_results_is_told_what_to_change() {
    let config = "[[runner]]\nname = 'bats'\npaths = '*.bats'\ncommand = ['./all', '{results}']\n";
    let project = Project::with_ids(
        "a",
        &[("x.bats", &test("a", "a")), ("reqmatrix.toml", config)],
    );
    project
        .run("run --dry-run")
        .has_error("invalid-value", "`bats` is a built-in runner");
}

// req:covers bats-skipping-function
#[test]
fn a_skip_is_followed_through_functions() {
    for (functions, status) in [
        ("prepare() { skip; }", "a missing"),
        ("function prepare {\n off\n}\nload helper", "a missing"),
        ("prepare() { [ -e x ] || skip; prepare; }", "a tested"),
        ("prepare() { [ -e x ] && return; skip; }", "a tested"),
        (
            "prepare() { :; }\nif x; then prepare() { skip; }; fi",
            "a tested",
        ),
    ] {
        let test = "# @@\n@test x {\n prepare\n false\n}".replace("@@", "req:covers a");
        let project = Project::with_ids(
            "a",
            &[
                ("a.bats", &format!("{test}\n{functions}\n")),
                ("helper.bash", "off() { skip; }"),
            ],
        );
        assert_eq!(project.statuses(), [status], "{functions}");
    }
}
