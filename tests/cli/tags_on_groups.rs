//! A cover on a class, suite or file, and the tests that run there without being written there.

use crate::support::Project;

fn tagged(files: &[(&str, &str)]) -> Project {
    let project = Project::with_ids("FR-1 FR-2", files);
    let config = "require = false\ntag = [{ marker = '@verifies' }]\n";
    project.write("reqmatrix.toml", config);
    project
}

/// `cases` has the attributes of each `<testcase>`. Only the first fails, and it is no listed test's.
/// It ran in the group of FR-1, and not in that of FR-2.
#[track_caller]
fn assert_counts_against_its_group(project: &Project, suite: &str, cases: [&str; 3]) {
    let [guest, first, second] = cases;
    let passes = format!("<testcase {first}/><testcase {second}/>");
    for (outcome, expected) in [("<failure message='boom'/>", "partial"), ("", "passed")] {
        let cases = format!("<testcase {guest}>{outcome}</testcase>{passes}");
        project.write(
            "r.xml",
            format!("<testsuite name='{suite}'>{cases}</testsuite>"),
        );
        assert_eq!(
            project.cells("report --results r.xml", "result"),
            [format!("FR-1 {expected}"), "FR-2 passed".into()]
        );
    }
}

/// What `{tests}` is for a command of the user's own that runs FR-1.
fn selection(project: &Project) -> crate::support::Run {
    let runner =
        "[[runner]]\nname = 'own'\npaths = '**'\ncommand = ['own', '{results}', '{tests}']\n";
    project.append("reqmatrix.toml", runner);
    project.run("run --dry-run --id FR-1")
}

// req:covers tag-group-results, tag-group-run
#[test]
fn computed_titles_and_imported_tests_of_javascript() {
    for guests in ["rows.forEach((c) => it(c.name, f));", "behaves();"] {
        let source = format!(
            "const {{ behaves }} = require('./shared');\n\
             // @verifies FR-1\ndescribe('a', () => {{ describe('b', () => {{ it('t', f); {guests} }}); }});\n\
             // @verifies FR-2\ndescribe('c', () => {{ it('t', f); }});"
        );
        let manifest = r#"{"devDependencies": {"jest": "*"}}"#;
        let project = tagged(&[("a.test.js", &source), ("package.json", manifest)]);
        for file in ["", "file='a.test.js'"] {
            let cases = ["a b is empty", "a b t", "c t"]
                .map(|name| format!("classname='{name}' name='{name}' {file}"));
            assert_counts_against_its_group(&project, "a", cases.each_ref().map(String::as_str));
        }
        project.run("run --dry-run --id FR-1").stdout_has("[^]*");
        project.run("run --dry-run --id FR-2").stdout_lacks("[^]*");
        selection(&project).has_warning("test-not-run", "all of `a.test.js::a > b`");
    }
}

// req:covers tag-group-results
#[test]
fn a_suite_of_the_same_title_is_another_suite() {
    let source = "// @verifies FR-2\ndescribe('a', () => { it('t', f); });\ndescribe('a', () => { it('u', f); });";
    let results = "<testsuite><testcase classname='a.test.js' name='a > t'/>\
                   <testcase classname='a.test.js' name='a > u'><failure/></testcase></testsuite>";
    let project = tagged(&[("a.test.js", source), ("r.xml", results)]);
    let cells = project.cells("report --results r.xml --id FR-2", "result");
    assert_eq!(cells, ["FR-2 passed"]);
}

// req:covers tag-group-results, tag-group-run
#[test]
fn inherited_tests_of_python() {
    let base = "class Base:\n    def test_saves(self): assert f()\n";
    let heirs = "# @verifies FR-1\nclass TestA(Base):\n    def test_t(self): assert f()\n\
                 # @verifies FR-2\nclass TestB(Base):\n    def test_t(self): assert f()\n";
    for opening in [base, "from base import Base\n"] {
        let project = tagged(&[("base.py", base), ("test_a.py", &[opening, heirs].concat())]);
        let cases = [
            "classname='test_a.TestA' name='test_saves'",
            "classname='test_a.TestA' name='test_t'",
            "classname='test_a.TestB' name='test_t'",
        ];
        assert_counts_against_its_group(&project, "pytest", cases);
        selection(&project)
            .stdout_has("TestA::test_saves")
            .stdout_lacks("TestB");
    }
}

// req:covers tag-group-results, tag-group-run
#[test]
fn inherited_tests_of_java_and_kotlin() {
    let java = "import org.junit.jupiter.api.Test;\n// @verifies ID\nclass NAME extends BaseTest { @Test void t() { f(); } }";
    let kotlin = "import org.junit.jupiter.api.Test\n// @verifies ID\nclass NAME : BaseTest() { @Test fun t() { f() } }";
    for (modifier, heir, extension) in [
        ("abstract", java, "java"),
        ("", java, "java"),
        ("abstract", kotlin, "kt"),
    ] {
        let base = format!(
            "import org.junit.jupiter.api.Test;\n{modifier} class BaseTest {{ @Test void saves() {{ f(); }} }}"
        );
        let project = tagged(&[("src/test/java/BaseTest.java", &base)]);
        for (name, id) in [("ATest", "FR-1"), ("BTest", "FR-2")] {
            let path = format!("src/test/java/{name}.{extension}");
            project.write(&path, heir.replace("NAME", name).replace("ID", id));
        }
        let cases = [
            "classname='ATest' name='saves'",
            "classname='ATest' name='t'",
            "classname='BTest' name='t'",
        ];
        assert_counts_against_its_group(&project, "all", cases);
        selection(&project)
            .stdout_has("ATest#saves")
            .stdout_lacks("BTest");
    }
}

// req:covers tag-group-results, tag-group-run
#[test]
fn inherited_tests_of_csharp() {
    for modifier in ["abstract", ""] {
        let source = format!(
            "using Xunit;\npublic {modifier} class Base {{ [Fact] public void Saves() {{ F(); }} }}\n\
             // @verifies FR-1\npublic class A : Base {{ [Fact] public void T() {{ F(); }} }}\n\
             // @verifies FR-2\npublic class B : Base {{ [Fact] public void T() {{ F(); }} }}"
        );
        let project = tagged(&[("T/Tests.cs", &source)]);
        let cases = [
            "classname='A' name='Saves'",
            "classname='A' name='T'",
            "classname='B' name='T'",
        ];
        assert_counts_against_its_group(&project, "T.dll", cases);
        selection(&project)
            .stdout_has("Name=A.Saves")
            .stdout_lacks("Name=B.");
    }
}

// req:covers tag-group-results, tag-group-run
#[test]
fn inherited_tests_and_extensions_of_swift() {
    let source = "import XCTest\nclass Base: XCTestCase { func testSaves() { f() } }\n\
                  // @verifies FR-1\nclass A: Base { func testT() { f() } }\n\
                  // @verifies FR-2\nclass B: Base { func testT() { f() } }\n\
                  extension A { func testMore() { f() } }";
    let project = tagged(&[("Tests/ShopTests/A.swift", source)]);
    for guest in ["testSaves", "testMore"] {
        let cases = [
            &format!("classname='ShopTests.A' name='{guest}'"),
            "classname='ShopTests.A' name='testT'",
            "classname='ShopTests.B' name='testT'",
        ];
        assert_counts_against_its_group(&project, "all", cases);
    }
    selection(&project)
        .stdout_has("A/testSaves")
        .stdout_has("A/testMore");
}

// req:covers tag-group-results, tag-group-run
#[test]
fn inherited_tests_of_phpunit() {
    let heir = |name: &str, id: &str| {
        format!(
            "<?php\n/** @verifies {id} */\nclass {name} extends Base {{ public function testT() {{ f(); }} }}"
        )
    };
    let base = "<?php\nabstract class Base extends \\PHPUnit\\Framework\\TestCase { public function testSaves() { f(); } }";
    let project = tagged(&[
        ("tests/Base.php", base),
        ("tests/ATest.php", &heir("ATest", "FR-1")),
        ("tests/BTest.php", &heir("BTest", "FR-2")),
    ]);
    let cases = [
        "classname='ATest' name='testSaves' file='tests/Base.php'",
        "classname='ATest' name='testT' file='tests/ATest.php'",
        "classname='BTest' name='testT' file='tests/BTest.php'",
    ];
    assert_counts_against_its_group(&project, "all", cases);
    selection(&project).stdout_has("testSaves");
}

// req:covers tag-group-results, tag-group-run
#[test]
fn shared_examples_of_rspec() {
    let source = "RSpec.shared_examples 'a store' do\n  it('saves') { f }\nend\n\
                  # @verifies FR-1\nRSpec.describe 'A' do\n  it('t') { f }\n  it_behaves_like 'a store'\nend\n\
                  # @verifies FR-2\nRSpec.describe 'B' do\n  it('t') { f }\n  it_behaves_like 'a store'\nend\n";
    let project = tagged(&[("spec/a_spec.rb", source)]);
    let cases = ["A behaves like a store saves", "A t", "B t"]
        .map(|name| format!("classname='spec.a_spec' name='{name}' file='./spec/a_spec.rb'"));
    assert_counts_against_its_group(&project, "rspec", cases.each_ref().map(String::as_str));
    project
        .run("run --dry-run --id FR-1")
        .stdout_has("a_spec.rb:2:6");
}

// req:covers tag-group-results, tag-group-run
#[test]
fn modules_and_superclasses_of_minitest() {
    let source = "require 'minitest/autorun'\nmodule Contract\n  def test_loads; f; end\nend\n\
                  class Base < Minitest::Test\n  def test_saves; f; end\nend\n\
                  # @verifies FR-1\nclass A < Base\n  include Contract\n  def test_t; f; end\nend\n\
                  # @verifies FR-2\nclass B < Base\n  include Contract\n  def test_t; f; end\nend\n";
    let project = tagged(&[("test/a_test.rb", source)]);
    for guest in ["test_loads", "test_saves"] {
        let cases = [
            &format!("classname='A' name='{guest}'"),
            "classname='A' name='test_t'",
            "classname='B' name='test_t'",
        ];
        assert_counts_against_its_group(&project, "all", cases);
    }
    project
        .run("run --dry-run --id FR-1")
        .stdout_has("a_test.rb:3:6:11");
}

// req:covers tag-group-results
#[test]
fn tests_that_a_macro_of_rust_makes() {
    let source = "// @verifies FR-1\nmod a { #[test] fn t() { f() } cases! { empty: 0 } }\n\
                  // @verifies FR-2\nmod b { #[test] fn t() { f() } }";
    let manifest = "[package]\nname = 'shop'\nversion = '0.1.0'\n";
    let project = tagged(&[("src/lib.rs", source), ("Cargo.toml", manifest)]);
    let cases = ["a::empty", "a::t", "b::t"].map(|name| format!("classname='shop' name='{name}'"));
    assert_counts_against_its_group(&project, "shop", cases.each_ref().map(String::as_str));
}

fn boost_suite(head: &str, test: &str) -> String {
    format!(
        "BOOST_AUTO_TEST_SUITE({head})\nBOOST_AUTO_TEST_CASE({test}) {{ f(); }}\nBOOST_AUTO_TEST_SUITE_END()\n"
    )
}

// req:covers tag-group-results, tag-group-run
#[test]
fn a_suite_of_boost_that_another_file_opens() {
    let [a, b] = ["a", "b"].map(|suite| boost_suite(suite, "t"));
    let project = tagged(&[
        (
            "tests/a.cpp",
            &format!("// @verifies FR-1\n{a}// @verifies FR-2\n{b}"),
        ),
        ("tests/more.cpp", &boost_suite("a", "more")),
    ]);
    let cases = [
        "classname='a' name='more'",
        "classname='a' name='t'",
        "classname='b' name='t'",
    ];
    assert_counts_against_its_group(&project, "all", cases);
    selection(&project).stdout_has("a/more");
}

// req:covers tag-group-reopened
#[test]
fn a_suite_of_boost_that_is_opened_twice() {
    let source = [
        "// @verifies FR-1\n",
        &boost_suite("on", "x"),
        &boost_suite("on", "y"),
        "// @verifies FR-2\n",
        &boost_suite("off", "x"),
        &boost_suite("off, *utf::disabled()", "y"),
    ];
    let project = tagged(&[("a.cpp", &source.concat())]);
    assert_eq!(project.tests(), ["FR-1 a.cpp::on.x a.cpp::on.y"]);
}

// req:covers tag-group-results, tag-group-run
#[test]
fn an_annotation_and_an_override_hold_for_the_whole_group_too() {
    let source = "class TestA:\n    def test_t(self): assert f()\n    def test_later(self): raise NotImplementedError\n\
                  # @verifies FR-2\ndef test_u(): assert f()\n";
    let annotated = tagged(&[("test_a.py", &format!("# req{}covers FR-1\n{source}", ':'))]);
    let overridden = tagged(&[
        ("test_a.py", source),
        (
            "overrides.toml",
            "[[cover]]\nid = 'FR-1'\ntest = 'test_a.py::TestA'\n",
        ),
    ]);
    overridden.append("reqmatrix.toml", "overrides = 'overrides.toml'\n");
    for project in [annotated, overridden] {
        let cases = [
            "classname='test_a.TestA' name='test_later'",
            "classname='test_a.TestA' name='test_t'",
            "classname='test_a' name='test_u'",
        ];
        assert_counts_against_its_group(&project, "pytest", cases);
        selection(&project).stdout_has("test_later");
    }
}
