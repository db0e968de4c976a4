//! Robot Framework's tests, and the results that it writes.

use crate::support::Project;

fn suite(tests: &str) -> String {
    format!("*** Test Cases ***\n{tests}")
}

// req:covers robot-bind
#[test]
fn an_annotation_binds_above_inside_and_in_the_documentation() {
    let source = suite(
        "# req:covers a\nOne\n    Check\n    # req:covers b\n\
         Two\n    [Documentation]    req:covers c\n    ...    req:covers d\n    Log    req:covers e\n",
    );
    let project = Project::with_ids("a b c d e", &[("t.robot", &source)]);
    assert_eq!(
        project.tests(),
        [
            "a t.robot::One",
            "b t.robot::One",
            "c t.robot::Two",
            "d t.robot::Two"
        ]
    );
}

// req:covers robot-suite
#[test]
fn a_cover_of_the_file_holds_for_its_live_tests() {
    let tests = suite("Live\n    Check\nOff\n    Skip\n");
    let source = format!("*** Settings ***\nDocumentation    req:covers a\n{tests}");
    let cover = "[[cover]]\nid = 'b'\ntest = 't.robot'\n";
    let project = Project::with_ids("a b", &[("t.robot", &source), ("overrides/o.toml", cover)]);
    assert_eq!(project.tests(), ["a t.robot::Live", "b t.robot::Live"]);
}

// req:covers robot-collected
#[test]
fn what_robot_does_not_run_covers_nothing() {
    let live = "# req:covers a\nOne\n    Check\n";
    for (path, tests, why) in [
        ("_t.robot", live, "passes over"),
        ("_drafts/t.robot", live, "passes over"),
        (
            "t.robot",
            &format!("{live}    [Tags]    robot:skip\n"),
            "robot:skip",
        ),
        (
            "t.robot",
            &format!("*** Keywords ***\n{live}"),
            "not on a test",
        ),
        (
            "t.robot",
            "# req:covers a\n# Old\n#     Check    1\nNext\n    Check\n",
            "commented out",
        ),
    ] {
        let project = Project::with_ids("a", &[(path, &suite(tests))]);
        assert_eq!(project.statuses(), ["a missing"], "{path} {tests}");
        project.run("list").stderr_has(why);
    }
}

fn results(project: &Project, xml: &str) -> String {
    project.write("r.xml", xml);
    project.cells("report --results r.xml", "result").join(", ")
}

/// Two files of one name, each with a test of one name.
fn namesakes() -> Project {
    let test = |id: &str| suite(&format!("# req:covers {id}\nWorks\n    Check\n"));
    Project::with_ids(
        "a b",
        &[
            ("t/api/__init__.robot", ""),
            ("t/api/01__log_in.robot", &test("a")),
            ("t/web/log_in.robot", &test("b")),
        ],
    )
}

// req:covers robot-results
#[test]
fn an_xunit_case_is_traced_by_the_names_of_its_suites() {
    let project = namesakes();
    let passing = |suites: &[&str], class: &str| {
        let open: String = (suites.iter())
            .map(|name| format!("<testsuite name='{name}'>"))
            .collect();
        let close = "</testsuite>".repeat(suites.len());
        let case = format!("<testcase classname='{class}' name='Works'/>");
        results(&project, &format!("{open}{case}{close}"))
    };
    let (first, neither) = ("a passed, b not-run", "a not-run, b not-run");
    assert_eq!(passing(&["T", "Api", "Log In"], "T.Api.Log In"), first);
    assert_eq!(passing(&["Nightly"], "Nightly.Api.Log In"), first);
    assert_eq!(passing(&["Api", "Log In"], "Api.Log In"), first);
    assert_eq!(passing(&["Log In"], "Log In"), neither);
    assert_eq!(passing(&["T", "Cli", "Log In"], "T.Cli.Log In"), neither);
    assert_eq!(passing(&["pytest"], "Api.Log In"), neither);
}

// req:covers robot-results, robot-outside
#[test]
fn output_xml_is_traced_by_its_source_and_a_failure_around_a_test_fails_it() {
    let project = namesakes();
    let with = |teardown: &str, error: &str| {
        let test = "<test name='Works'><status status='PASS'/></test>";
        let xml = format!(
            "<robot generator='Robot'><suite name='T' source='/ci/t'>\
             <suite name='Log In' source='/ci/t/api/01__log_in.robot'>{test}{teardown}</suite>\
             <suite name='Log In' source='/ci/t/web/log_in.robot'>{test}</suite></suite>\
             <errors><msg level='ERROR'>{error}</msg></errors></robot>"
        );
        results(&project, &xml)
    };
    assert_eq!(with("", "logged by a test"), "a passed, b passed");
    let teardown = "<kw type='TEARDOWN'><status status='FAIL'/></kw>";
    assert_eq!(with(teardown, ""), "a failed, b passed");
    let error = "Error in file '/ci/t/web/log_in.robot' on line 2: Importing failed";
    assert_eq!(with("", error), "a passed, b failed");
}

// req:covers robot-results
#[test]
fn a_name_with_a_variable_takes_only_a_result_that_no_other_test_could_have() {
    let tests = "# req:covers a\nOn ${OS}\n    Check\n# req:covers b\nOn Linux\n    Check\n";
    let project = Project::with_ids("a b", &[("t.robot", &suite(tests))]);
    let passing = |name: &str| {
        let case = format!("<testcase classname='T' name='{name}'/>");
        results(&project, &format!("<testsuite name='T'>{case}</testsuite>"))
    };
    assert_eq!(passing("On BSD"), "a passed, b not-run");
    assert_eq!(passing("On Linux"), "a not-run, b not-run");
}

// req:covers robot-collected
#[test]
fn a_skip_is_followed_through_the_keywords_of_the_file() {
    for (steps, status) in [
        ("Skip", "a missing"),
        (
            "Switch Off\nswitch_off\n  [Arguments]  ${why}=no\n  Skip  ${why}",
            "a missing",
        ),
        ("IF  $x\n    Skip\n  END\n  Prepare", "a tested"),
        ("IF  $x  RETURN\n  Skip", "a tested"),
    ] {
        let test =
            "*** Test Cases ***\n# @@\nWorks\n  Prepare\n  Check".replace("@@", "req:covers a");
        let source = format!("{test}\n*** Keywords ***\nPrepare\n  {steps}\n");
        assert_eq!(
            Project::with_ids("a", &[("a.robot", &source)]).statuses(),
            [status],
            "{steps}"
        );
    }
}
