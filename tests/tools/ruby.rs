//! `run` with the real RSpec and minitest.

use crate::runners::{IDS, assert_exact_and_honest, ran};
use crate::support::Project;

const RECORD: &str = "def record(name) = File.write(ENV['RAN'], \"#{name}\\n\", mode: 'a')\n";

fn rspec_project(ids: &str, body: &str) -> Project {
    let spec = |body: &str| format!("RSpec.describe 'A' do\n{body}\nend\n");
    Project::with_ids(
        ids,
        &[
            ("gem/.rspec", "--require spec_helper\n"),
            ("gem/spec/spec_helper.rb", RECORD),
            ("gem/spec/a_spec.rb", &spec(body)),
            (
                "gem/spec/b_spec.rb",
                &spec("it('works') { record 'decoy' }"),
            ),
        ],
    )
}

fn minitest_project(ids: &str, body: &str) -> Project {
    let helper = format!(
        "require 'minitest/autorun'\nrequire 'active_support'\nrequire 'active_support/test_case'\n{RECORD}"
    );
    let test =
        format!("require 'test_helper'\nclass ATest < ActiveSupport::TestCase\n{body}\nend\n");
    Project::with_ids(
        ids,
        &[
            ("gem/test/test_helper.rb", &helper),
            ("gem/test/a_test.rb", &test),
        ],
    )
}

/// Tests that both tools can read, if `it` is their word for one.
const TESTS: &str = r#"
# req:covers good
it "-works " \
   "well" do
  record "works"
end
it("-works well too") { record "decoy" }
[1, 2].each do |n|
  # req:covers case case=row2
  # req:covers absent case=row3
  it("row#{n}") { record "row #{n}" }
  # req:covers partly
  it("mixed #{n}") { raise "boom" if n == 1 }
end
# req:covers skipped
it("elsewhere") { skip if ENV["RAN"] }
"#;
const EXPECTED: &[&str] = &["row 1", "row 2", "works"];

// req:covers run-ruby
#[test]
fn rspec_runs_the_covering_tests() {
    assert_exact_and_honest(&rspec_project(IDS, TESTS), EXPECTED);
}

// req:covers run-ruby
#[test]
fn minitest_runs_the_covering_tests() {
    let declarative = TESTS.replace("it(", "test(").replace("it \"", "test \"");
    assert_exact_and_honest(&minitest_project(IDS, &declarative), EXPECTED);
    let described = format!("describe 'b' do\n{TESTS}\nend");
    assert_exact_and_honest(&minitest_project(IDS, &described), EXPECTED);
}

// req:covers ruby-shared
#[test]
fn a_shared_test_runs_wherever_it_is_included() {
    let rspec = rspec_project(
        "a",
        "%w[x y].each { |name| it_behaves_like 'shared', name }",
    );
    let shared =
        "RSpec.shared_examples 'shared' do |name|\n# req:covers a\nit { record name }\nend\n";
    rspec
        .write("gem/spec/shared.rb", shared)
        .append("gem/.rspec", "--require shared\n");
    let minitest = minitest_project(
        "a",
        "include Shared\ndef place = 'x'\ndef test_other = record('decoy')",
    );
    let heir =
        "require 'test_helper'\nclass BTest < Minitest::Test\ninclude Shared\ndef place = 'y'\nend";
    minitest
        .write(
            "gem/test/shared.rb",
            "module Shared\n# req:covers a\ndef test_a = record(place)\nend",
        )
        .write("gem/test/b_test.rb", heir)
        .append("gem/test/test_helper.rb", "require 'shared'");
    for project in [rspec, minitest] {
        let (run, names) = ran(&project, "run");
        run.exits(0);
        assert_eq!(names, ["x", "y"]);
    }
}

#[track_caller]
fn assert_no_pass(project: &Project, line: &str) {
    let (run, _) = ran(project, line);
    assert_ne!(run.code, Some(0));
    run.stdout_has("0 of 2 passed");
}

// req:covers ruby-outside
#[test]
fn a_failure_outside_the_tests_leaves_no_pass() {
    let tests = |body: &str, rest: &str| {
        format!(
            "describe 'b' do\nit('a') {{}} # req:covers a\nit('b') {{ {body} }} # req:covers b\n{rest}\nend"
        )
    };
    for body in [
        tests("exit 0", ""),
        tests("exit! 0", ""),
        tests("", "require 'absent'"),
    ] {
        assert_no_pass(&rspec_project("a b", &body), "run");
        assert_no_pass(&minitest_project("a b", &body), "run");
    }
    assert_no_pass(
        &rspec_project("a b", &tests("raise", "after(:context) { raise }")),
        "run",
    );
    assert_no_pass(
        &minitest_project("a b", &tests("raise", "Minitest.after_run { raise }")),
        "run",
    );
    assert_no_pass(&rspec_project("a b", &tests("", "")), "run -- --dry-run");
}

// req:covers run-ruby
#[test]
fn a_test_of_which_a_filter_left_out_a_case_does_not_pass() {
    let body =
        "describe 'b' do\n[1, 2].each do |n|\nit(\"row #{n}\") {} # req:covers a, b\nend\nend";
    assert_no_pass(&rspec_project("a b", body), "run -- --example 'row 1'");
    assert_no_pass(&minitest_project("a b", body), "run -- --name '/row 1/'");
}

// req:covers run-ruby
#[test]
fn a_pass_on_a_retry_is_flaky() {
    let rspec = rspec_project(
        "a",
        "it('a', retry: 2) { raise if ($n = $n.to_i + 1) == 1 } # req:covers a",
    );
    rspec.append("gem/spec/spec_helper.rb", "require 'rspec/retry'");
    let minitest = minitest_project(
        "a",
        "def test_a = assert(($n = $n.to_i + 1) > 1) # req:covers a",
    );
    let retrying =
        "def Minitest.run_one_method(test, name) = [test.new(name).run, test.new(name).run].last";
    minitest.append("gem/test/test_helper.rb", retrying);
    for project in [rspec, minitest] {
        project
            .run("run")
            .exits(0)
            .has_warning("test-flaky", "`gem/");
    }
}
