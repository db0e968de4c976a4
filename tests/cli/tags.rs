//! `[[tag]]`: the ids that a project already has on its tests.

use crate::support::Project;

const IDS: &str = "FR-1 FR-2 FR-3 FR-4 FR-12 NFR-1";

fn tagged(tags: &str, files: &[(&str, &str)]) -> Project {
    let project = Project::with_ids(IDS, files);
    project.write(
        "reqmatrix.toml",
        format!("require = false\ntag = [{tags}]\n"),
    );
    project
}

// req:covers tag-comments
#[test]
fn ids_follow_a_marker_in_a_comment() {
    let go = "package a\n\n// Locks it. **Validates:** Requirements FR-1,\n// FR-2 (soon)\n\nfunc TestA(t *testing.T) {}\n";
    let python = "def test_b():\n    \"\"\"Locks it.\n\n    Validates: Requirements\n    - FR-3: unlike\n      FR-4\n    - FR-12\n    \"\"\"\n    assert 1\n";
    let project = tagged(
        "{ marker = 'Validates: Requirements' }",
        &[("a_test.go", go), ("test_b.py", python)],
    );
    assert_eq!(
        project.tests(),
        [
            "FR-1 a_test.go::TestA",
            "FR-2 a_test.go::TestA",
            "FR-3 test_b.py::test_b",
            "FR-12 test_b.py::test_b"
        ]
    );
    project.run("generate").stderr_is_empty();
}

// req:covers tag-attributes
#[test]
fn ids_are_given_to_a_marker_in_code() {
    let python = r#"
import pytest
pytestmark = [pytest.mark.slow, pytest.mark.requirement("FR-1")]

@pytest.mark.parametrize("x", [
    pytest.param(1, marks=pytest.mark.requirement("FR-2")),
    pytest.param(2, marks=[pytest.mark.skip, pytest.mark.requirement("NFR-1")]),
])
def test_a(x): assert x
"#;
    let java = "@Tag(\"FR-3\") @Tag(\"slow\")\nclass ATest {\n  @Test void b() { f(); }\n  @Test @Disabled void c() { f(); }\n}\n";
    let cpp = "TEST(S, D) {\n  RecordProperty(\"requirement\", \"FR-4\");\n}\n";
    let robot = "*** Test Cases ***\nLogs In\n    [Tags]    smoke    req:FR-12    blocked:NFR-1\n    Log    1\n";
    let project = tagged(
        "{ marker = 'pytest.mark.requirement' }, { marker = 'Tag' }, { marker = 'RecordProperty' }, { marker = '[Tags]' }",
        &[
            ("test_a.py", python),
            ("ATest.java", java),
            ("s_test.cc", cpp),
            ("a.robot", robot),
        ],
    );
    assert_eq!(
        project.tests(),
        [
            "FR-1 test_a.py::test_a",
            "FR-2 test_a.py::test_a",
            "FR-3 ATest.java::ATest::b",
            "FR-4 s_test.cc::S.D",
            "FR-12 a.robot::Logs In"
        ]
    );
}

// req:covers tag-names
#[test]
fn ids_are_read_in_names_and_titles() {
    let script = "describe('FR-2/3: locks', () => {\n  it('a', () => { f() })\n  it.skip('b', () => { f() })\n})\n";
    let java = "class ATest {\n  @Test @DisplayName(\"locks (FR-4)\") void c() { f(); }\n}\n";
    let project = tagged(
        "{ in = 'name' }",
        &[
            ("test_a.py", "def test_fr_1_locks(): assert 1\n"),
            ("a.test.js", script),
            ("ATest.java", java),
        ],
    );
    assert_eq!(
        project.tests(),
        [
            "FR-1 test_a.py::test_fr_1_locks",
            "FR-2 a.test.js::FR-2/3: locks > a",
            "FR-3 a.test.js::FR-2/3: locks > a",
            "FR-4 ATest.java::ATest::c"
        ]
    );
}

// req:covers tag-mentions
#[test]
fn a_mention_counts_only_by_choice() {
    let python = "def test_a():\n    # As FR-1 has it.\n    # TODO: FR-2\n    # req:implements FR-3\n    assert 'FR-4'\n";
    let files = [("test_a.py", python)];
    assert!(tagged("{ in = 'name' }", &files).tests().is_empty());
    assert_eq!(
        tagged("{ in = 'comment' }", &files).tests(),
        ["FR-1 test_a.py::test_a"]
    );
}

// req:covers tag-data
#[test]
fn data_and_parts_of_other_ids_are_no_tags() {
    let java = r#"class ATest {
  @Test void a() {
    var tag = new Tag("FR-1");
    check(
      Tag("FR-1"));
    parse("@verifies FR-1");
  }
  // @verifies FR-12, NFR-1
  // Write `@verifies FR-1` to link it.
  @Test void b() { f(); }
}
"#;
    let rust = "#[test]\nfn c() {\n    parse(r#\"\n    Tag(\"FR-1\")\n    \"#);\n}\n";
    let project = tagged(
        "{ marker = 'Tag' }, { marker = '@verifies' }",
        &[
            ("ATest.java", java),
            ("tests/c.rs", rust),
            ("README.md", "<!-- @verifies FR-1 -->\n"),
        ],
    );
    assert_eq!(
        project.tests(),
        ["FR-12 ATest.java::ATest::b", "NFR-1 ATest.java::ATest::b"]
    );
    project.run("generate").stderr_is_empty();
}

// req:covers tag-misses
#[test]
fn a_tag_that_counts_for_nothing_gives_a_warning() {
    let test = "func TestA(t *testing.T) { f() }";
    for (source, code, message) in [
        (
            format!("// Covers: FR-9\n{test}"),
            "unknown-id",
            "no requirement `FR-9`",
        ),
        (
            format!("// Covers: 8A-FR-1\n{test}"),
            "unknown-id",
            "`8A-FR-1`",
        ),
        (
            format!("// Covers: FR-1\n\n\n{test}"),
            "not-a-test",
            "a blank line",
        ),
        (
            format!("// Covers: FR-1\n\n// func TestOld(t *testing.T) {{}}\n{test}"),
            "not-a-test",
            "covers nothing",
        ),
        (
            format!("// TODO: add, Covers: FR-1\n{test}"),
            "misplaced-annotation",
            "work to do",
        ),
        (
            format!("// It hardly covers: FR-1\n{test}"),
            "misplaced-annotation",
            "sentence",
        ),
        (
            "// Covers: FR-1\nfunc helper() {}".into(),
            "not-a-test",
            "not on a test",
        ),
        (
            "// Covers: FR-1\nfunc TestA(t *testing.T) { t.Skip() }".into(),
            "skipped-test",
            "TestA",
        ),
    ] {
        let source = format!("package a\n\n{source}\n");
        let project = tagged("{ marker = 'Covers:' }", &[("a_test.go", &source)]);
        assert!(project.tests().is_empty(), "{source}");
        project.run("generate").exits(0).has_warning(code, message);
    }
}

// req:covers tag-misses
#[test]
fn a_range_does_not_reach_over_a_gap_in_the_catalogue() {
    let source = "# @req FR-2..FR-12\ndef test_a(): assert 1\n";
    let project = tagged("{ marker = '@req' }", &[("test_a.py", source)]);
    assert_eq!(
        project.tests(),
        ["FR-2 test_a.py::test_a", "FR-12 test_a.py::test_a"]
    );
    project
        .run("generate")
        .has_warning("unknown-id", "only the ends");
}

// req:covers tag-misses
#[test]
fn the_end_of_a_range_of_lines_is_not_on_the_next_test() {
    let source = "package a\n\n// @relation(FR-1, scope=range_start)\nfunc TestA(t *testing.T) { f() }\n\n// @relation(FR-1, scope=range_end)\n\nfunc TestB(t *testing.T) { f() }\n";
    let project = tagged("{ marker = '@relation' }", &[("a_test.go", source)]);
    assert_eq!(project.tests(), ["FR-1 a_test.go::TestA"]);
}

fn two_features(test: &str) -> Project {
    let config = "catalogue = 'specs/*/spec.md'\nid-prefix = '{dir}/'\nrequire = false\n[[tag]]\nmarker = '@req'\n";
    Project::new(&[
        ("reqmatrix.toml", config),
        (
            "specs/08a-login/spec.md",
            "- **FR-1**: It MUST log in.\n- **FR-2**: It MUST lock.\n",
        ),
        ("specs/search/spec.md", "- **FR-1**: It MUST find.\n"),
        ("tests/test_a.py", test),
    ])
}

// req:covers tag-ambiguous
#[test]
fn an_id_that_several_documents_number_is_not_guessed() {
    let project = two_features("# @req FR-1, FR-2\ndef test_a(): assert 1\n");
    assert!(project.tests().is_empty());
    project
        .run("generate")
        .has_warning("ambiguous-id", "`FR-2`");
    project.append(
        "reqmatrix.toml",
        "[[scope]]\npaths = 'tests/**'\nid-prefix = 'search/'\n",
    );
    assert_eq!(project.tests(), ["search/FR-1 tests/test_a.py::test_a"]);
    project
        .run("generate")
        .has_warning("unknown-id", "`search/FR-2`");

    let named =
        two_features("# Feature: search, Property 1\n# @req FR-1\ndef test_a(): assert 1\n");
    assert_eq!(named.tests(), ["search/FR-1 tests/test_a.py::test_a"]);
}

// req:covers tag-summary, tag-ambiguous
#[test]
fn many_misses_are_summed_up_with_the_settings_that_would_settle_them() {
    let test = |n| format!("# @req FR-1, 8A-FR-2\ndef test_{n}(): assert 1\n");
    let project = two_features(&(0..20).map(test).collect::<String>());
    project
        .run("generate")
        .has_warning("unsettled-tags", "40 tags count for nothing")
        .stderr_has("paths = \"tests/**\"")
        .stderr_has("\"8A-\" = \"08a-login/\"")
        .stderr_lacks("ambiguous-id");
    project
        .run("generate --verbose")
        .has_warning("ambiguous-id", "`FR-1`");
    let diagnostics = &project.run("check --format json").json()["diagnostics"];
    assert_eq!(diagnostics.as_array().unwrap().len(), 41);

    project.append("reqmatrix.toml", "[tag-prefixes]\n'8A-' = '08a-login/'\n");
    assert_eq!(
        project.statuses(),
        [
            "08a-login/FR-1 missing",
            "08a-login/FR-2 tested",
            "search/FR-1 missing"
        ]
    );
}

// req:covers tag-implements
#[test]
fn one_marker_covers_on_a_test_and_implements_in_the_product() {
    let source = "// @req FR-1\n// Codes_FR-3\nfn lock() {}\n\n// @req FR-2\n// Codes_FR-4\n#[test]\nfn locks() { lock() }\n";
    let project = tagged(
        "{ marker = '@req' }, { marker = '@req', verb = 'implements' }, { marker = 'Codes_', verb = 'implements' }",
        &[("src/lib.rs", source)],
    );
    assert_eq!(project.tests(), ["FR-2 src/lib.rs::locks"]);
    project
        .run("show FR-1")
        .stdout_has("implements  src/lib.rs:1")
        .stderr_is_empty();
    project
        .run("show FR-4")
        .stdout_has("implements  src/lib.rs:6");
}

// req:covers tag-config
#[test]
fn a_tag_must_say_where_its_ids_stand() {
    for (tag, message) in [
        ("{ verb = 'covers' }", "does not say where"),
        ("{ marker = 'x', in = 'name' }", "both"),
        ("{ marker = ' ' }", "empty"),
    ] {
        tagged(tag, &[])
            .run("generate")
            .has_error("invalid-value", message);
    }
    tagged("{ marker = 'x', paths = 'nowhere/**' }", &[])
        .run("generate")
        .has_error("unmatched-glob", "nowhere");
}

fn after_init(files: &[(&str, &str)]) -> Project {
    let project = Project::new(files);
    let row = |id| format!("- **{id}**: The system shall do the work of {id}.\n");
    project.write(
        "docs/requirements.md",
        IDS.split(' ').map(row).collect::<String>(),
    );
    project.run("init").exits(0);
    project
}

// req:covers tag-learn
#[test]
fn init_learns_each_convention_with_its_count() {
    let python = "import pytest\n\n@pytest.mark.srs('FR-1', 'FR-2')\ndef test_a(): assert 1\n\ndef test_nfr_1(): assert 1\n";
    let project = after_init(&[
        ("tests/test_a.py", python),
        (
            "b_test.go",
            "package b\n\n//@verifies FR-3\nfunc TestB(t *testing.T) { f() }\n",
        ),
        (
            "c_test.cc",
            "TEST(S, C) {\n  RecordProperty(\"req\", \"FR-4\");\n}\n",
        ),
        (
            "src/lock.c",
            "/* Codes_FR-12: [It locks.] */\nvoid lock(void) {}\n",
        ),
    ]);
    let config = project.read("reqmatrix.toml");
    assert!(
        config.contains("[[tag]] # 1 tag of 2 ids\nmarker = \"pytest.mark.srs\""),
        "{config}"
    );
    assert!(
        config.contains("marker = \"Codes_\"\nverb = \"implements\""),
        "{config}"
    );
    assert_eq!(
        project.statuses(),
        [
            "FR-1 tested",
            "FR-2 tested",
            "FR-3 tested",
            "FR-4 tested",
            "FR-12 missing",
            "NFR-1 tested"
        ]
    );
    project
        .run("init --force")
        .stdout_has("Found 1 tag of 1 id after `@verifies`");
}

// req:covers tag-learn-mentions
#[test]
fn init_leaves_mentions_and_data_off() {
    let python = r#"import pytest

# See: FR-1, FR-2, FR-3
# Not tested: FR-1, FR-2, FR-3
@pytest.mark.parametrize("id", ["FR-1", "FR-2", "FR-3"])
def test_a(id):
    """FR-4 says so."""
    add_requirement("FR-1")
    add_requirement("FR-2")
    add_requirement("FR-3")
"#;
    let project = after_init(&[("tests/test_a.py", python)]);
    assert!(project.tests().is_empty());
    let config = project.read("reqmatrix.toml");
    assert!(
        config.contains("# [[tag]]\n# marker = \"See:\"\n"),
        "{config}"
    );
    project.replace("reqmatrix.toml", "# [[tag]]\n# in = ", "[[tag]]\nin = ");
    assert!(
        project
            .tests()
            .contains(&"FR-4 tests/test_a.py::test_a".to_owned())
    );
}

// req:covers tag-properties
#[test]
fn report_lists_the_properties_that_no_tag_claims() {
    let source = "def test_a(record_property):\n    record_property('req', 'FR-1')\n    record_property('req', OTHER)\n";
    let results = r#"<testsuite><testcase classname="test_a" name="test_a"><properties>
        <property name="req" value="FR-1"/><property name="req" value="FR-2"/>
        </properties></testcase></testsuite>"#;
    let project = tagged("", &[("test_a.py", source)]);
    project.write("results.xml", results);
    project
        .run("report --results results.xml")
        .has_warning("unclaimed-property", "`FR-1`")
        .stderr_has("marker = \"record_property('req'\"")
        .stderr_has("put `req:covers FR-2`");
    project.replace(
        "reqmatrix.toml",
        "[]",
        "[{ marker = \"record_property('req'\" }]",
    );
    project.write("results.xml", results);
    project
        .run("report --results results.xml")
        .stderr_lacks("`FR-1`")
        .has_warning("unclaimed-property", "`FR-2`");
}

// req:covers oft-tags, oft-needs
#[test]
fn openfasttrace_s_tags_cover_by_their_type_and_revision() {
    let item = |name, needs| {
        format!(
            "## Item {name}\n`dsn~{name}~2`\n\nThe system shall do {name}.\n\nNeeds: {needs}\n\n"
        )
    };
    let design = item("a", "impl, utest, itest") + &item("b", "utest") + &item("c", "impl");
    let source =
        "//[utest -> dsn~a~2]\n// [utest->dsn~b~1]\n// [impl->dsn~c~2]\n#[test]\nfn t() { f() }\n";
    let project = Project::new(&[("doc/design.md", &design), ("src/lib.rs", source)]);
    project.run("init").stdout_has("OpenFastTrace");
    assert_eq!(project.tests(), ["dsn~a src/lib.rs::t"]);
    project
        .run("show dsn~c")
        .stdout_has("implements  src/lib.rs:3")
        .stderr_has("write `dsn~b~2`")
        .has_warning(
            "unmet-need",
            "`dsn~a` needs a kind of test that it lacks: `itest`",
        )
        .has_warning("unmet-need", "`dsn~b`")
        .stderr_lacks("`dsn~c` needs");
}

// req:covers oft-tags
#[test]
fn openfasttrace_s_items_are_read_in_asciidoc() {
    let design = "= Lamp\n\n[.specitem,oft-sid=\"dsn~light~1\",oft-needs=\"utest\"]\n--\nIt *MUST* light.\n\nAt once.\n--\n\nProse.\n\n----\n[.specitem,oft-sid=\"dsn~example~1\"]\n----\n";
    let source = "// [utest->dsn~light~1]\n#[test]\nfn t() { f() }\n";
    let project = Project::new(&[("lamp.adoc", design), ("src/lib.rs", source)]);
    project.run("init").stdout_has("1 requirement");
    assert_eq!(
        project.cells("list", "text"),
        ["dsn~light It MUST light. At once."]
    );
    assert_eq!(project.statuses(), ["dsn~light tested"]);
}

// req:covers tag-file
#[test]
fn a_tag_at_the_head_of_a_test_file_holds_for_its_live_tests() {
    let go = "package a\n\n// Traces: FR-1\n\nimport \"testing\"\n\n// Traces: FR-4\nfunc helper() {}\n\nfunc TestA(t *testing.T) { helper() }\nfunc TestB(t *testing.T) { t.Skip() }\n";
    let script = "// Traces: FR-2\n\nconst a = require('a');\ntest('b', () => { a() });\n";
    let helper = "// Traces: FR-12\nfunction a() {}\ntest('c', () => { a() });\n";
    let product = "// Traces: FR-3\nuse std::fmt;\n#[test]\nfn t() { f() }\n";
    let project = tagged(
        "{ marker = 'Traces:' }",
        &[
            ("a_test.go", go),
            ("a.test.js", script),
            ("b.test.js", helper),
            ("src/lib.rs", product),
        ],
    );
    assert_eq!(
        project.tests(),
        ["FR-1 a_test.go::TestA", "FR-2 a.test.js::b"]
    );
}

/// The ids that are tested, without their tests.
fn tested_ids(project: &Project) -> Vec<String> {
    let id = |cell: &String| cell.split(' ').next().map(str::to_owned);
    project.tests().iter().filter_map(id).collect()
}

// req:covers tag-file-list
#[test]
fn a_list_of_tags_below_the_imports_holds_for_the_file() {
    let head = "package a\n\nimport (\n\t\"testing\"\n)\n\n";
    let list = "//fusa:test FR-1\n//fusa:test FR-2\n";
    let (helper, test) = ("const n = 1\n\n", "func TestA(t *testing.T) { f() }\n");
    let tested = |parts: &[&str]| {
        let source = [head, &parts.concat()].concat();
        tested_ids(&tagged(
            "{ marker = 'fusa:test' }",
            &[("a_test.go", &source)],
        ))
    };
    assert_eq!(tested(&[list, "\n", helper, test]), ["FR-1", "FR-2"]);
    for left_over in [
        &["//fusa:test FR-1\n\n", helper, test][..],
        &["// TestOld locks.\n", list, "\n", helper, test],
        &[list, "\n// func TestOld(t *testing.T) {}\n\n", helper, test],
        &[list, helper, test],
        &[list, "\n\n", test],
        &[helper, list, "\n", helper, test],
    ] {
        assert!(tested(left_over).is_empty(), "{left_over:?}");
    }
    assert_eq!(
        tested(&[list, "\n", helper, "//fusa:test FR-3\n", test]),
        ["FR-3"]
    );
}

// req:covers tag-file, oft-tags
#[test]
fn openfasttrace_s_tags_may_head_a_file_and_init_writes_none() {
    let design = "# Log in\n`dsn~log-in~1`\n\nThe system shall log in.\n\nNeeds: utest\n";
    let source = "// [utest->dsn~log-in~1]\n\n#include <gtest/gtest.h>\nTEST(A, B) { f(); }\n";
    let project = Project::new(&[("doc/spec.md", design), ("tests/a_test.cpp", source)]);
    project.run("init").exits(0);
    project.run("generate").stderr_is_empty();
    assert_eq!(project.tests(), ["dsn~log-in tests/a_test.cpp::A.B"]);
}

// req:covers tag-names
#[test]
fn a_title_of_phpunit_names_only_what_is_below_it() {
    let source = "<?php\n/** @testdox FR-1 all */\nclass ATest extends \\PHPUnit\\Framework\\TestCase {\n\
                  /** @testdox FR-2 locks */\npublic function testA() { f(); }\n\
                  #[TestDox('FR-3 logs')]\npublic function testB() { f(); }\n\
                  /** @testdox FR-4 waits */\npublic function testC() { $this->markTestSkipped(); }\n}";
    let project = tagged("{ in = 'name' }", &[("ATest.php", source)]);
    assert_eq!(
        project.tests(),
        [
            "FR-1 ATest.php::ATest::testA ATest.php::ATest::testB",
            "FR-2 ATest.php::ATest::testA",
            "FR-3 ATest.php::ATest::testB"
        ]
    );
}

// req:covers tag-commented-out
#[test]
fn a_tag_that_is_code_counts_for_nothing_in_a_comment() {
    let robot = "*** Test Cases ***\nOne\n    LINE\n    Log    1\n";
    let gherkin = "Feature: A\n  LINE\n  Scenario: b\n    Given c\n";
    let java = "class ATest {\nLINE\n@Test void a() { f(); } }";
    let python = "LINE\ndef test_a(): assert f()\n";
    let csharp = "public class A {\nLINE\n[Fact] public void B() { F(); } }";
    let script = "test('a', {\nLINE\n}, () => { f() });";
    let cpp = "TEST(A, B) {\nLINE\nf(); }";
    let with = |path, source: &str, marker: &str, line| {
        let source = source.replace("LINE", line);
        tagged(&format!("{{ marker = '{marker}' }}"), &[(path, &source)])
    };
    for (path, source, marker, line) in [
        ("a.robot", robot, "[Tags]", "# [Tags]    FR-1"),
        ("a.feature", gherkin, "@", "#@FR-1"),
        ("a.feature", gherkin, "@", "# @smoke @FR-1"),
        ("ATest.java", java, "@Tag", "// @Tag(\"FR-1\")"),
        ("ATest.java", java, "Tag", "/* @Tag(\"FR-1\") */"),
        (
            "test_a.py",
            python,
            "pytest.mark.req",
            "#@pytest.mark.req('FR-1')",
        ),
        ("A.cs", csharp, "Category", "//[Category(\"FR-1\")]"),
        ("a.test.js", script, "@", "// tag: '@FR-1',"),
        ("a.cc", cpp, "Verify", "// Verify(\"FR-1\");"),
    ] {
        let project = with(path, source, marker, line);
        assert!(project.tests().is_empty(), "{line}");
        project
            .run("list")
            .has_warning("not-a-test", "commented out");
    }
    for (path, source, marker, line) in [
        ("a.feature", gherkin, "@req", "# @req FR-1"),
        ("ATest.java", java, "@req", "// @req FR-1 (see \"locks\")"),
        ("ATest.java", java, "@req", "/** @req(\"FR-1\") */"),
        (
            "test_a.py",
            python,
            "@relation",
            "# @relation(FR-1, scope=function)",
        ),
        ("a.test.js", script, "@req", "// @req('FR-1')"),
    ] {
        assert_eq!(
            tested_ids(&with(path, source, marker, line)),
            ["FR-1"],
            "{line}"
        );
    }
}

// req:covers tag-commented-out
#[test]
fn the_tags_of_a_commented_out_scenario_are_not_the_next_one_s() {
    let source = "Feature: A\n  @FR-1\n  # Scenario: old\n  #   Given a\n\n  @FR-2\n  Scenario Outline: new\n    Given <n>\n\n\
                  @FR-3\n# Examples:\n# | n |\n# | 1 |\nExamples:\n| n |\n| 2 |\n";
    let project = tagged("{ marker = '@' }", &[("a.feature", source)]);
    assert_eq!(project.tests(), ["FR-2 a.feature::new"]);
    project.run("list").has_warning("not-a-test", "`# old`");
}

// req:covers tag-parts, tag-dead-parts
#[test]
fn only_the_live_parts_of_a_test_count() {
    let catch2 = r#"TEST_CASE("a") {
  SECTION("FR-1: locks") { f(); }
#if 0
  // @verifies FR-2
  SECTION("FR-3: logs") { f(); }
#endif
  // @verifies FR-4
  // SECTION("waits") { f(); }

  // @verifies NFR-1
  SECTION("FR-12") { SKIP(); }
}"#;
    let doctest = catch2.replace("SECTION", "SUBCASE");
    let playwright = "import { test } from '@playwright/test';\ntest('a', async () => {\n\
                      await test.step('FR-1: locks', async () => { f('FR-2') });\n\
                      // @verifies FR-4\nawait test.step.skip('FR-3: logs', async () => { f() });\n});";
    let nunit = r#"public class A {
  [TestCase(1, TestName = "FR-1 locks")]
  [TestCase(2, TestName = "FR-2 logs", Ignore = "later")] // @verifies FR-3
  [TestCase(3, Category = "FR-4", Explicit = true)]
  public void B(int n) {
#if false
    // @verifies FR-12
#endif
    F(n);
  }
}"#;
    for file in [
        ("a.cc", catch2),
        ("a.cc", &doctest),
        ("a.spec.js", playwright),
        ("A.cs", nunit),
    ] {
        let project = tagged(
            "{ in = 'name' }, { marker = '@verifies' }, { marker = 'Category' }",
            &[file],
        );
        assert_eq!(tested_ids(&project), ["FR-1"], "{}", file.1);
        project
            .run("list")
            .has_warning("skipped-test", "never has to pass");
    }
}

// req:covers tag-attributes, tag-misses
#[test]
fn rspec_has_lists_of_words_and_contexts_that_skip() {
    let source = "RSpec.shared_context('rig') { before { skip } }\nRSpec.shared_context('lab') { include_context 'rig' }\n\
                  RSpec.describe 'A' do\n  it('a', req: %w[FR-1 FR-2], not: 'FR-12') { f }\n\
                  context('b') do\n  include_context 'lab'\n  it('c', req: 'FR-3') { f }\nend\n\
                  context('d') do\n  include_context 'rig' if ci?\n  it('e', req: %w(FR-4)) { f }\nend\nend\n";
    let project = tagged("{ marker = 'req' }", &[("spec/a_spec.rb", source)]);
    assert_eq!(tested_ids(&project), ["FR-1", "FR-2", "FR-4"]);
}

const DOCUMENT: (&str, &str) = (
    "docs/requirements.md",
    "- **FR-1**: It shall lock.\n- **FR-2**: It shall log.\n- **FR-3**: It shall wait.\n",
);

// req:covers tag-learn-mentions
#[test]
fn init_turns_on_no_marker_whose_other_words_may_take_its_claim_back() {
    for marker in [
        "Manually verified:",
        "Previously verified:",
        "Verified elsewhere:",
    ] {
        let source = format!("# {marker} FR-1\ndef test_a(): assert f()\n");
        let project = Project::new(&[DOCUMENT, ("test_a.py", &source)]);
        project.run("init").exits(0);
        assert!(project.tests().is_empty(), "{marker}");
    }
}

// req:covers tag-learn-idle, tag-comments
#[test]
fn init_learns_a_marker_on_tests_that_do_not_count() {
    let source = "def test_a():\n    \"\"\"\n    Covers the requirements FR-1, FR-2\n    and FR-3.\n    \"\"\"\n    assert f()\n";
    let project = Project::new(&[DOCUMENT, ("tests/ut001.py", source)]);
    project
        .run("init")
        .stdout_has("3 ids after `Covers the requirements`, on tests that do not count");
    project
        .run("generate")
        .has_warning("not-a-test", "`test_a` does not count");
    project.write("tests/test_a.py", source);
    assert_eq!(tested_ids(&project), ["FR-1", "FR-2", "FR-3"]);
}

// req:covers tag-learn-idle
#[test]
fn init_tells_of_ids_in_the_titles_of_an_unknown_framework() {
    let source = "Describe 'A' {\n  It 'locks [FR-1]' -Tag 'FR-1' {\n    Lock 'FR-2'\n  }\n  It 'waits [FR-3]' -Skip {\n    Wait\n  }\n}\n";
    let project = Project::new(&[DOCUMENT, ("tests/A.Tests.ps1", source)]);
    project
        .run("init")
        .stdout_has("1 id in the titles of tests whose framework is not known");
    assert!(project.tests().is_empty());
}
