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
