//! The tests of RSpec and minitest, and the files that those write.

use serde_json::json;

use crate::annotations::assert_covers_nothing;
use crate::support::Project;

const SPEC: &str = "spec/a_spec.rb";
const TEST: &str = "test/a_test.rb";

fn group(body: &str) -> String {
    format!("RSpec.describe A do\n{body}\nend\n")
}

fn class(body: &str) -> String {
    format!("class ATest < Minitest::Test\n{body}\nend\n")
}

fn report(project: &Project, path: &str, content: String) -> String {
    project.write(path, content);
    let line = format!("report --results {path}");
    project.cells(&line, "result").join(", ")
}

/// The result of each cell, given cases as their attributes and whether they passed.
fn from_xml(project: &Project, cases: &[(&str, bool)]) -> String {
    let cases = cases.iter().map(|(attributes, has_passed)| {
        let verdict = if *has_passed { "" } else { "<failure/>" };
        format!("<testcase {attributes}>{verdict}</testcase>")
    });
    let xml = format!("<testsuite>{}</testsuite>", cases.collect::<String>());
    report(project, "r.xml", xml)
}

fn from_rspec_xml(project: &Project, cases: &[(&str, bool)]) -> String {
    let attributes = |name| format!("classname='spec.a_spec' file='./{SPEC}' name='{name}'");
    let owned: Vec<_> = cases
        .iter()
        .map(|(name, ok)| (attributes(name), *ok))
        .collect();
    let cases: Vec<_> = owned.iter().map(|(it, ok)| (it.as_str(), *ok)).collect();
    from_xml(project, &cases)
}

/// Given examples as a line, a description and a status.
fn from_json(project: &Project, examples: &[(usize, &str, &str)], error_count: usize) -> String {
    let examples = examples.iter().map(|(line, description, status)| {
        json!({
            "description": description, "full_description": format!("A {description}"),
            "status": status, "file_path": format!("./{SPEC}"), "line_number": line,
        })
    });
    let json = json!({
        "examples": examples.collect::<Vec<_>>(),
        "summary": { "errors_outside_of_examples_count": error_count },
    });
    report(project, "r.json", json.to_string())
}

// req:covers bind-ruby
#[test]
fn an_annotation_binds_to_its_test_or_to_those_of_its_group() {
    let spec = group(
        "# req:covers a\ncontext 'b' do\n  it('c') { check }\n  xit('d') { check }\nend\n\
         it do\n  # req:covers b\n  check\nend\n# req:covers e\nlet(:x) { 1 }",
    );
    let test =
        class("# req:covers c\ndef test_c = check\ntest 'd e' do # req:covers d\ncheck\nend");
    let project = Project::with_ids("a b c d e", &[(SPEC, &spec), (TEST, &test)]);
    let expected = [
        "a spec/a_spec.rb::A > b > c",
        "b spec/a_spec.rb::A > it do check end",
        "c test/a_test.rb::ATest > test_c",
        "d test/a_test.rb::ATest > d e",
    ];
    assert_eq!(project.tests(), expected);
}

// req:covers ruby-collected
#[test]
fn a_test_that_is_not_loaded_covers_nothing() {
    let (example, method) = ("# @@\nit('a') { check }", "# @@\ndef test_a = check");
    assert_covers_nothing(&[
        ("spec/a.rb", &group(example), "does not load"),
        ("lib/a_spec.rb", &group(example), "does not load"),
        ("test/a.rb", &class(method), "not named as a test"),
        (TEST, &format!("class A\n{method}\nend"), "does not descend"),
        (TEST, &class(&format!("private\n{method}")), "not public"),
        (
            "test/clock.rb",
            "module Clock\n# @@\ndef now = 1\nend",
            "not on a test",
        ),
        (
            SPEC,
            &group("# @@\n# it('a') { check }\nit('b') { check }"),
            "commented out",
        ),
        (
            SPEC,
            "describe A do\n# @@\nit 'a' do\nend",
            "has no partner",
        ),
    ]);
}

// req:covers ruby-collected
#[test]
fn the_options_of_rspec_say_which_files_it_loads() {
    let counts = |options: &str, path: &str| {
        let spec = group("# req:covers a\nit('a') { check }");
        let files = [("gem/.rspec", options), (&format!("gem/{path}"), &spec)];
        Project::with_ids("a", &files).statuses() == ["a tested"]
    };
    assert!(counts("--color", SPEC) && !counts("--default-path checks", SPEC));
    assert!(counts("--default-path=checks", "checks/a_spec.rb"));
    assert!(counts("-P '**/*_{check,spec}.rb,x.rb'", "spec/a_check.rb"));
    assert!(!counts("--exclude-pattern spec/a_*.rb", SPEC));
}

// req:covers ruby-collected
#[test]
fn a_superclass_and_the_tool_are_found_in_the_helper() {
    let helper =
        "require 'minitest/autorun'\nclass Base < Minitest::Test; end\nclass FakeTest < Fake; end";
    let test =
        |id, base| format!("class T{id} < {base}\n# req:covers {id}\ndef test_a = check\nend\n");
    let project = Project::with_ids(
        "a b c",
        &[
            ("test/test_helper.rb", helper),
            (TEST, &(test("a", "Base") + &test("b", "FakeTest"))),
            (
                "test/c_spec.rb",
                "describe C do\n# req:covers c\nit('c') { check }\nend",
            ),
        ],
    );
    assert_eq!(project.statuses(), ["a tested", "b missing", "c tested"]);
    project.run("run --dry-run --id c").stdout_has("minitest");
}

// req:covers ruby-skipped
#[test]
fn a_test_that_never_has_to_pass_covers_nothing() {
    assert_covers_nothing(&[
        (SPEC, &group("# @@\nxit('a') { check }"), "`xit`"),
        (SPEC, &group("# @@\nit('a', :pending) { check }"), "pending"),
        (
            SPEC,
            &group("# @@\nit('a') { check }\nfit('b') { check }"),
            "focus",
        ),
        (
            TEST,
            &class("# @@\ndef test_a = check\nfocus\ndef test_b = check"),
            "focus",
        ),
        (
            TEST,
            &class("setup { skip }\n# @@\ndef test_a = check"),
            "`skip`",
        ),
        (TEST, &class("# @@\ndef test_a\n# TODO\nend"), "placeholder"),
    ]);
}

// req:covers ruby-shared
#[test]
fn a_shared_example_counts_where_it_is_included() {
    let shared = "shared_examples 'a list' do\n# req:covers a\nit('counts') { check }\nend";
    let project = Project::with_ids("a", &[("spec/support/list.rb", shared)]);
    project.write(SPEC, group("xcontext('b') { it_behaves_like 'a list' }"));
    project.run("list").stderr_has("includes it");
    project.write(
        SPEC,
        group("it_behaves_like 'a list'\ncontext('b') { include_examples 'a list' }"),
    );
    assert_eq!(project.tests(), ["a spec/support/list.rb::a list > counts"]);
    let first = ("A behaves like a list counts", true);
    assert_eq!(
        from_rspec_xml(&project, &[first, ("A b counts", true)]),
        "a passed"
    );
    assert_eq!(
        from_rspec_xml(&project, &[first, ("A b counts", false)]),
        "a partial"
    );
    assert_eq!(from_rspec_xml(&project, &[("A counts", true)]), "a not-run");
}

// req:covers ruby-results, ruby-outside
#[test]
fn the_json_of_rspec_is_joined_by_line_and_title() {
    let spec = group(
        "it { check } # req:covers a\nit { other } # req:covers b\n\
         it(\"adds #{n}\") { check } # req:covers c case=\"adds 2\"",
    );
    let project = Project::with_ids("a b c", &[(SPEC, &spec)]);
    let passes = [(2, "is expected to", "passed"), (4, "adds 2", "passed")];
    assert_eq!(
        from_json(&project, &passes, 0),
        "a passed, b not-run, c passed"
    );
    assert_eq!(
        from_json(&project, &passes, 1),
        "a failed, b not-run, c failed"
    );
    let broken_off = [passes[0], (3, "", "")];
    assert_eq!(
        from_json(&project, &broken_off, 0),
        "a failed, b not-run, c not-run"
    );
    let others = [
        (3, "", "pending"),
        (4, "takes 2", "passed"),
        (9, "adds 2", "passed"),
    ];
    assert_eq!(
        from_json(&project, &others, 0),
        "a not-run, b skipped, c not-run"
    );
}

// req:covers ruby-results, ruby-outside
#[test]
fn the_xml_of_rspec_is_joined_by_description() {
    let spec = group(
        "describe '#b' do\nit('adds 1') { check } # req:covers a\n\
         it(\"adds #{n}\") { check } # req:covers b\nend\nit { one } # req:covers c\nit { two }",
    );
    let project = Project::with_ids("a b c", &[(SPEC, &spec)]);
    let (fixed, row) = (("A#b adds 1", true), ("A#b adds 2", true));
    let either = ("A is expected to eq 1", true);
    assert_eq!(
        from_rspec_xml(&project, &[fixed, either]),
        "a passed, b not-run, c not-run"
    );
    assert_eq!(
        from_rspec_xml(&project, &[row]),
        "a not-run, b passed, c not-run"
    );
    let namesakes = [fixed, row, ("A#b adds 1", false)];
    assert_eq!(
        from_rspec_xml(&project, &namesakes),
        "a partial, b partial, c not-run"
    );
    from_rspec_xml(&project, &[fixed, ("A other", false)]);
    project.replace(
        "r.xml",
        "<testsuite>",
        "<testsuite name='rspec' errors='1'>",
    );
    assert_eq!(
        project.cells("report --results r.xml", "result")[0],
        "a failed"
    );
}

// req:covers ruby-results
#[test]
fn the_xml_of_minitest_is_joined_by_class_and_method() {
    let test = "module M\nclass ATest < ActiveSupport::TestCase\ntest('a  b') { check } # req:covers a\nend\n\
                describe B do\ndescribe 'c' do\nit('d') { check } # req:covers b\nend\nend\nend";
    let project = Project::with_ids("a b", &[(TEST, test), ("test/b_test.rb", "")]);
    let results = |attributes: &str| from_xml(&project, &[(attributes, true)]);
    assert_eq!(
        results("classname='M::ATest' name='test_a_b'"),
        "a passed, b not-run"
    );
    assert_eq!(
        results("classname='M::B::c' name='test_0007_d'"),
        "a not-run, b passed"
    );
    for other in [
        "classname='ATest' name='test_a_b'",
        "classname='M::ATest' name='test_a_b' file='test/b_test.rb'",
        "classname='M::ATest' name='test_a_b' file='test/a_test.py'",
    ] {
        assert_eq!(results(other), "a not-run, b not-run", "{other}");
    }
    project.write("test/b_test.rb", test.replace("req:", ""));
    assert_eq!(
        results("classname='M::ATest' name='test_a_b'"),
        "a not-run, b not-run"
    );
    let with_file = "classname='M::ATest' name='test_a_b' file='test/a_test.rb'";
    assert_eq!(results(with_file), "a passed, b not-run");
}

// req:covers ruby-whole-file
#[test]
fn a_file_may_still_be_the_test() {
    let cover = format!("[[cover]]\nid = 'a'\ntest = '{SPEC}'\n");
    let of_test_unit = "class T < Test::Unit::TestCase\n# req:covers b\ndef test_b = check\nend";
    let project = Project::with_ids(
        "a b",
        &[
            ("overrides/o.toml", &cover),
            (SPEC, &group("it('b') { check }\ninclude_examples 'c'")),
            (
                "spec/support/c.rb",
                "shared_examples('c') { it('d') { check } }",
            ),
            (TEST, of_test_unit),
        ],
    );
    assert_eq!(project.tests(), ["a spec/a_spec.rb", "b test/a_test.rb"]);
    assert_eq!(
        from_rspec_xml(&project, &[("A b", true)]),
        "a passed, b not-run"
    );
    let with_shared = [("A b", true), ("A d", false)];
    assert_eq!(
        from_rspec_xml(&project, &with_shared),
        "a partial, b not-run"
    );
    let of_file = ("classname='T' name='test_b' file='test/a_test.rb'", true);
    assert_eq!(from_xml(&project, &[of_file]), "a not-run, b passed");
}

// req:covers ruby-skipped
#[test]
fn a_focus_reaches_other_files_if_rspec_filters_by_it() {
    let filter = "RSpec.configure do |config|\nconfig.filter_run_when_matching :focus\nend";
    let left_out = Some("another file has the focus");
    for (helper, other, cause) in [
        (filter, "spec/b_spec.rb", left_out),
        (
            &*filter.replace("config.", "# config."),
            "spec/b_spec.rb",
            None,
        ),
        (filter, "gems/b/spec/b_spec.rb", None),
    ] {
        crate::collected_junit::assert_verdict(
            &[
                ("spec/spec_helper.rb", helper),
                ("spec/a_spec.rb", &group("# @@\nit('a') { check }")),
                (other, &group("fit('b') { check }")),
            ],
            cause,
        );
    }
}
