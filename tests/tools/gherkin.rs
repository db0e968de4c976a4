//! `run` and `report` with the real cucumber-js, behave and pytest-bdd.

use std::process::Command;

use crate::runners::{IDS, assert_exact_and_honest, ran};
use crate::support::{Project, Run, repository};

const FEATURE: &str = "Feature: Shop
  # req:covers good
  Scenario: -a (b) costs $5
    Given I record good

  Scenario: -a (b) costs $5 too
    Given I record decoy

  # req:covers absent
  @slow
  Scenario: Left out
    Given I record decoy

  # req:covers skipped
  Scenario: Elsewhere
    Given I skip

  Rule: Rows
    Scenario Outline: Same name
      Given I record <row>
      Examples:
        | row   |
        | decoy |
      # req:covers case
      Examples: Wanted
        | row |
        | one |
        | two |

    # req:covers partly
    Scenario Outline: Mixed <n>
      Given I check <n>
      Examples:
        | n |
        | 1 |
        | 2 |
";
const UNWRITTEN: &str = "Feature: Later
  # req:covers a
  Scenario: Fine
    Given I check 1
  # req:covers b
  Scenario: Undefined
    Given I check 1
    And nobody wrote this
  # req:covers c
  Scenario: Pending
    Given I am pending
";
const JAVASCRIPT_STEPS: &str = "const { Given } = require('@cucumber/cucumber');
Given('I record {word}', (word) => require('fs').appendFileSync(process.env.RAN, word + '\\n'));
Given('I skip', () => 'skipped');
Given('I am pending', () => 'pending');
Given('I check {int}', (n) => { if (n === 2) throw new Error('boom'); });
";
const BEHAVE_STEPS: &str = "import os
from behave import given
from behave.api.pending_step import StepNotImplementedError
@given('I record {word}')
def record(context, word): print(word, file=open(os.environ['RAN'], 'a'), flush=True)
@given('I skip')
def skip(context): context.scenario.skip()
@given('I am pending')
def pending(context): raise StepNotImplementedError('later')
@given('I check {n:d}')
def check(context, n): assert n != 2, 'boom'
";
const PYTEST_STEPS: &str = "import os, pytest
from pytest_bdd import given, parsers, scenarios
scenarios('.')
@given(parsers.parse('I record {word}'))
def record(word): print(word, file=open(os.environ['RAN'], 'a'), flush=True)
@given('I skip')
def skip(): pytest.skip()
@given('I am pending')
def pending(): pytest.xfail()
@given(parsers.parse('I check {n:d}'))
def check(n): assert n != 2, 'boom'
";

fn project(ids: &str, feature: &str, files: &[(&str, &str)]) -> Project {
    let project = Project::with_ids(ids, files);
    project.write("features/a.feature", feature);
    project
}

fn cucumber_project(ids: &str, feature: &str) -> Project {
    let manifest = r#"{"devDependencies": {"@cucumber/cucumber": "*"}}"#;
    let config = r#"{"default": {"paths": ["features"], "tags": "not @slow"}}"#;
    let files = [
        ("package.json", manifest),
        ("cucumber.json", config),
        ("features/steps.js", JAVASCRIPT_STEPS),
    ];
    let project = project(ids, feature, &files);
    let modules = repository("tests/tools/node_modules");
    project.link("node_modules", modules.to_str().unwrap());
    project
}

fn behave_project(ids: &str, feature: &str) -> Project {
    let files = [
        ("behave.ini", "[behave]\ndefault_tags = not @slow\n"),
        ("features/steps/steps.py", BEHAVE_STEPS),
    ];
    project(ids, feature, &files)
}

fn pytest_project(ids: &str, feature: &str) -> Project {
    let files = [
        ("pytest.ini", "[pytest]\nbdd_features_base_dir = features\n"),
        ("tests/test_shop.py", PYTEST_STEPS),
    ];
    project(ids, feature, &files)
}

/// Runs `line` as a user would, and gives the results that `report` takes from each of `files`.
fn reported(project: &Project, line: &str, files: &[&str]) -> Vec<String> {
    let mut shell = Command::new("sh");
    shell.args(["-c", line]).current_dir(project.root());
    Run::of(shell.env("RAN", project.path("ran.log")));
    files.iter().map(|file| results(project, file)).collect()
}

fn results(project: &Project, file: &str) -> String {
    let line = format!("report --results {file}");
    project.cells(&line, "result").join(", ")
}

fn results_of_run(project: &Project) -> String {
    assert_ne!(project.run("run --out kept").code, Some(0));
    results(project, "kept")
}

// req:covers gherkin-run
#[test]
fn cucumber_js() {
    let project = cucumber_project(IDS, FEATURE);
    let other = "Feature: Other\nScenario: Other\nGiven I record decoy\n";
    project.write("features/other.feature", other);
    assert_exact_and_honest(&project, &["good", "one", "two"]);
}

// req:covers gherkin-run
#[test]
fn behave() {
    assert_exact_and_honest(&behave_project(IDS, FEATURE), &["good", "one", "two"]);
}

// req:covers gherkin-run
#[test]
fn pytest_bdd() {
    let project = pytest_project(IDS, &FEATURE.replace("| decoy |", "| zero |"));
    let config = "[[runner]]\nname = 'pytest-bdd'\nargs = ['-m', 'not slow']\n";
    project.write("reqmatrix.toml", config);
    assert_exact_and_honest(&project, &["good", "one", "two", "zero"]);
}

// req:covers gherkin-undefined
#[test]
fn an_undefined_or_pending_step_is_no_pass_in_any_report() {
    let expected = "a passed, b failed, c failed";
    let project = cucumber_project("a b c", UNWRITTEN);
    let line =
        "node_modules/.bin/cucumber-js --no-strict -f json:r.json -f junit:r.xml -f message:r.nd";
    let files = ["r.json", "r.xml", "r.nd"];
    assert_eq!(reported(&project, line, &files), [expected; 3]);

    let project = behave_project("a b c", UNWRITTEN);
    let line = "behave --junit -f json -o r.json";
    assert_eq!(
        reported(&project, line, &["r.json", "reports"]),
        [expected; 2]
    );

    let project = pytest_project("a b c", UNWRITTEN);
    let line = "pytest --junitxml r.xml --cucumberjson r.json";
    let expected = ["a passed, b failed, c skipped"];
    assert_eq!(reported(&project, line, &["r.xml"]), expected);
    project
        .run("report --results r.json")
        .has_error("bad-results", "pytest-bdd");
}

// req:covers gherkin-undefined
#[test]
fn a_hook_that_fails_after_the_scenarios_takes_their_passes() {
    let expected = "a failed, b failed, c failed";
    for hook in ["after_all(context)", "after_feature(context, feature)"] {
        let project = behave_project("a b c", UNWRITTEN);
        project.write("features/environment.py", format!("def {hook}: 1 / 0\n"));
        assert_eq!(results_of_run(&project), expected, "{hook}");
    }
    let project = cucumber_project("a b c", UNWRITTEN);
    let hook = "require('@cucumber/cucumber').AfterAll(() => { throw new Error('no'); });\n";
    project.append("features/steps.js", hook);
    assert!(!results_of_run(&project).contains("passed"));
}

// req:covers gherkin-rows
#[test]
fn the_rows_that_behave_was_not_asked_for_do_not_pass() {
    let line = "behave --junit -f json -o r.json features/a.feature:27";
    for results in reported(&behave_project(IDS, FEATURE), line, &["r.json", "reports"]) {
        assert!(results.contains("case not-run"), "{results}");
    }
}

// req:covers gherkin-results
#[test]
fn a_scenario_that_passes_on_a_retry_is_flaky() {
    let feature = "Feature: F\n# req:covers a\nScenario: S\nGiven I waver\n";
    let project = cucumber_project("a", feature);
    let step =
        "let tries = 0;\nGiven('I waver', () => { if (!tries++) throw new Error('no'); });\n";
    project.append("features/steps.js", step);
    let (run, _) = ran(&project, "run -- --retry 1");
    run.exits(0).has_warning("test-flaky", "a.feature::S");
}
