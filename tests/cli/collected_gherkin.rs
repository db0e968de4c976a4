//! Gherkin's scenarios, and the results that its runners write.

use serde_json::json;

use crate::support::Project;

const EATING: &str = "Feature: Eating
  # req:covers plain
  Scenario: Eat one
    Given food

  Rule: Counting
    # req:covers all
    # req:covers second case=1/2
    Scenario Outline: Eat <n>
      Given <n> left
      Examples: Few
        | n |
        | 2 |
        | 3 |
";

fn eating() -> Project {
    Project::with_ids("all plain second", &[("features/shop/eat.feature", EATING)])
}

/// The ids that pass on `report`.
fn passed(project: &Project, report: &str) -> String {
    project.write("report", report);
    let cells = project.cells("report --results report", "result");
    let ids: Vec<&str> = (cells.iter())
        .filter_map(|cell| cell.strip_suffix(" passed"))
        .collect();
    ids.join(" ")
}

fn junit(suite: &str, class: &str, names: &[&str]) -> String {
    let case = |name: &&str| {
        let name = name.replace('<', "&lt;");
        format!("<testcase classname='{class}' name='{name}'/>")
    };
    let cases: String = names.iter().map(case).collect();
    format!("<testsuite name='{suite}'>{cases}</testsuite>")
}

// req:covers gherkin-bind
#[test]
fn an_annotation_binds_to_what_it_is_on() {
    let source = "# req:covers a
@tag
Feature: F
  Scenario: One
    req:covers b
    Given req:covers e

  Rule: R
    req:covers c

    @skip
    Scenario: Off
      * x
    Scenario Outline: Two
      * <n>
      # req:covers d
      Examples:
        | n |
        | 1 |
";
    let cover = "[[cover]]\nid = 'f'\ntest = 'f.feature'\n";
    let files = [("f.feature", source), ("overrides/o.toml", cover)];
    assert_eq!(
        Project::with_ids("a b c d e f", &files).tests(),
        [
            "a f.feature::One f.feature::R::Two",
            "b f.feature::One",
            "c f.feature::R::Two",
            "d f.feature::R::Two/1",
            "f f.feature::One f.feature::R::Two",
        ]
    );
}

// req:covers gherkin-collected
#[test]
fn what_no_runner_would_prove_covers_nothing() {
    for (scenario, why) in [
        ("@wip\nScenario: A\n* x", "@wip"),
        ("Scenario: A", "no steps"),
        ("Scenario: A\n* x\nstray", "not valid Gherkin"),
        ("# Scenario: A\n# * x\nScenario: B\n* x", "commented out"),
    ] {
        let source = format!("Feature: F\n\n# req:covers a\n{scenario}\n");
        let project = Project::with_ids("a", &[("f.feature", &source)]);
        assert_eq!(project.statuses(), ["a missing"], "{scenario}");
        project.run("list").stderr_has(why);
    }
}

// req:covers gherkin-results, gherkin-rows
#[test]
fn junit_xml_is_traced_in_the_form_of_each_runner() {
    let project = eating();
    let passing = |suite, class, names: &[&str]| passed(&project, &junit(suite, class, names));
    let formatter = [
        "Eat one",
        "Counting - Eat <n> - Few - #1.1: Eat 2",
        "Counting - Eat <n> - Few - #1.2: Eat 3",
    ];
    assert_eq!(
        passing("Cucumber", "Eating", &formatter),
        "all plain second"
    );
    assert_eq!(passing("Cucumber", "Eating", &formatter[2..]), "second");
    assert_eq!(passing("Cucumber", "Drinking", &formatter), "");
    let engine = ["Eating - Counting - Eat <n> - Few - Example #1.2"];
    assert_eq!(passing("a.RunTest", "RunTest", &engine), "second");
    assert_eq!(passing("a.RunTest", "Eating", &["Eat 3"]), "second");
    let behave = |class| passing(class, class, &["Eat 3 -- @1.2 Few"]);
    assert_eq!(behave("shop.eat.Eating"), "second");
    assert_eq!(behave("bar.eat.Eating"), "");
}

// req:covers gherkin-results
#[test]
fn a_case_that_two_tests_could_have_counts_for_neither() {
    let report = junit("Eating", "Eating", &["Eat one"]);
    assert_eq!(passed(&eating(), &report), "plain");
    let namesake = "Feature: Eating\nScenario: Eat one\n* x\n";
    assert_eq!(passed(eating().write("b.feature", namesake), &report), "");
    let mocha = "describe('Eating', () => { it('Eat one', () => { eat(); }); });\n";
    assert_eq!(passed(eating().write("a.test.js", mocha), &report), "");
}

// req:covers gherkin-results
#[test]
fn a_line_tells_apart_the_scenarios_of_one_name() {
    let source =
        "Feature: F\n# req:covers a\nScenario: Same\n* x\n# req:covers b\nScenario: Same\n* x\n";
    let path = "src/test/resources/my shop/f.feature";
    let project = Project::with_ids("a b", &[(path, source)]);
    assert_eq!(project.tests()[1], format!("b {path}::Same (2)"));
    let on_line = |line: usize| {
        let steps = json!([{"result": {"status": "passed"}}]);
        let elements =
            json!([{"keyword": "Scenario", "name": "Same", "line": line, "steps": steps}]);
        let report = json!([{"uri": "classpath:my%20shop/f.feature", "elements": elements}]);
        passed(&project, &report.to_string())
    };
    assert_eq!([3, 6, 7].map(on_line), ["a", "b", ""]);
}

// req:covers gherkin-undefined
#[test]
fn messages_give_a_pass_only_for_a_whole_scenario_in_a_whole_run() {
    let passing = |statuses: &[&str], is_finished: bool| {
        let mut messages = vec![
            json!({"meta": {"protocolVersion": "32.0.0"}}),
            json!({"pickle": {"id": "p", "uri": "features/shop/eat.feature", "name": "Eat one", "astNodeIds": []}}),
            json!({"testCase": {"id": "c", "pickleId": "p", "testSteps": [{}, {}]}}),
            json!({"testCaseStarted": {"id": "s", "testCaseId": "c", "timestamp": {"seconds": 0, "nanos": 0}}}),
        ];
        messages.extend(statuses.iter().map(|status| {
            json!({"testStepFinished": {"testCaseStartedId": "s", "testStepResult": {"status": status}}})
        }));
        messages.extend(is_finished.then(|| json!({"testRunFinished": {"success": true}})));
        let lines: String = messages.iter().map(|it| format!("{it}\n")).collect();
        passed(&eating(), &lines)
    };
    assert_eq!(passing(&["PASSED", "PASSED"], true), "plain");
    assert_eq!(passing(&["PASSED", "PASSED"], false), "");
    assert_eq!(passing(&["PASSED"], true), "");
    assert_eq!(passing(&["PASSED", "PENDING"], true), "");
    assert_eq!(passing(&["PASSED", "UNDEFINED"], true), "");
}

// req:covers gherkin-results, gherkin-rows
#[test]
fn a_pytest_result_counts_for_the_scenario_that_its_module_binds() {
    let passing = |calls: &str, names: &[&str]| {
        let project = eating();
        project.write(
            "t/test_eat.py",
            format!("from pytest_bdd import *\n{calls}\n"),
        );
        passed(&project, &junit("pytest", "t.test_eat", names))
    };
    let names = ["test_eat_one", "test_eat_n[2]", "test_eat_n[3]"];
    let all = "scenarios('../features')";
    assert_eq!(passing(all, &names), "all plain second");
    assert_eq!(passing(all, &["test_eat_n[3]", "test_eat_n[9]"]), "second");
    assert_eq!(passing(&format!("{all}\nscenarios(MORE)"), &names), "");
    let own = format!("def test_eat_one():\n    eat()\n{all}");
    assert_eq!(passing(&own, &names[..1]), "");
    let decorated = "@scenario('../features/shop/eat.feature', 'Eat one')\ndef test_x():\n    pass";
    assert_eq!(passing(decorated, &["test_x", "test_eat_n[3]"]), "plain");
}
