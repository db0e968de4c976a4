//! `run` and `report` with the real Robot Framework.

use std::process::Command;

use crate::runners::{IDS, assert_exact_and_honest};
use crate::support::{Project, Run};

const RECORD: &str = "*** Settings ***\nLibrary  OperatingSystem\n\
                      *** Keywords ***\nRecord\n  Append To File  %{RAN}  ${TEST NAME}\\n\n";

fn start(project: &Project, line: &str) {
    let words: Vec<&str> = line.split(' ').collect();
    let mut command = Command::new(words[0]);
    Run::of(command.args(&words[1..]).current_dir(project.root()));
}

fn results(project: &Project, file: &str) -> String {
    let line = format!("report --results {file}");
    project.cells(&line, "result").join(", ")
}

// req:covers robot-run
#[test]
fn robot() {
    let tests = "*** Test Cases ***
# req:covers good
-a [b] * for ${READY}
  Record
-a b too for ${READY}
  Record
# req:covers absent
Left out
  [Tags]  slow
  Record
# req:covers skipped
Elsewhere
  Skip If  $READY
# req:covers partly
Passes
  Should Be True  1
# req:covers partly
Fails
  Fail  boom
";
    let namesake = "*** Test Cases ***\nPasses\n  Fail\n# req:covers good\nOther\n  Record\n";
    let driven = "*** Settings ***\nLibrary  DataDriver\nTest Template  Row\n\
                  *** Test Cases ***\n# req:covers case case=\"Row 2\"\nRow ${n}  0\n\
                  *** Keywords ***\nRow\n  [Arguments]  ${n}\n  Record\n";
    let init = "*** Settings ***\nSuite Setup  Set Global Variable  ${READY}  all\n";
    let config = "[[runner]]\nname = 'robot'\nargs = ['--exclude', 'slow']\n";
    let project = Project::with_ids(
        IDS,
        &[
            ("reqmatrix.toml", config),
            ("t/__init__.robot", init),
            ("t/deep/a.robot", &format!("{RECORD}{tests}")),
            ("t/b.robot", &format!("{RECORD}{namesake}")),
            ("rows.robot", &format!("{RECORD}{driven}")),
            ("rows.csv", "*** Test Cases ***;${n}\n;1\n;2\n"),
        ],
    );
    assert_exact_and_honest(&project, &["-a [b] * for all", "Other", "Row 1", "Row 2"]);
}

// req:covers robot-outside, robot-results
#[test]
fn a_failed_teardown_or_a_dry_run_gives_no_pass() {
    let test = |id: &str| {
        let steps = "  IF  False\n    Fail\n  END\n  Pass Execution If  1  done\n  Fail\n";
        format!("*** Test Cases ***\n# req:covers {id}\nWorks\n{steps}")
    };
    let init = "*** Settings ***\nName  Renamed\nSuite Teardown  Fail\n";
    let project = Project::with_ids(
        "a b",
        &[
            ("t/one/x.robot", &test("a")),
            ("t/two/x.robot", &test("b")),
            ("t/two/__init__.robot", init),
        ],
    );
    start(&project, "robot --xunit xunit.xml t");
    assert_eq!(results(&project, "output.xml"), "a passed, b failed");
    assert_eq!(results(&project, "xunit.xml"), "a passed, b failed");
    start(&project, "robot --dryrun t");
    project
        .run("report --results output.xml")
        .has_error("bad-results", "dry run");
}

// req:covers robot-results
#[test]
fn a_pass_that_was_merged_over_a_failure_is_flaky() {
    let source = "*** Test Cases ***\n# req:covers a\nWorks\n  Should Be True  ${OK}\n";
    let project = Project::with_ids("a", &[("t.robot", source)]);
    start(&project, "robot -v OK:0 -o first.xml t.robot");
    start(&project, "robot -v OK:1 -o second.xml t.robot");
    start(&project, "rebot --merge -o all.xml first.xml second.xml");
    project
        .run("report --results all.xml")
        .has_warning("test-flaky", "t.robot::Works");
}
