//! Which files of any other language are tests, and annotations that are not read.

use crate::annotations::assert_covers_nothing;
use crate::collected_junit::assert_verdict;
use crate::support::{Project, table};

const SCRIPT: &str = "# req:covers a\n./check\n";
const OWN_RUNNER: &str =
    "[[runner]]\nname = 'own'\npaths = 'checks'\ncommand = ['run', '{file}']\n";

fn cover(test: &str) -> String {
    format!("[[cover]]\nid = 'a'\ntest = '{test}'\n")
}

// req:covers other-needs-proof
#[test]
fn prose_config_and_product_code_are_no_tests() {
    assert_covers_nothing(&[
        ("tests/plan.md", "<!-- @@ -->\nNot run yet.", "a document"),
        ("tests/app.yaml", "# @@\nport: 1", "configuration"),
        (
            "tests/a.sh.off",
            "#!/bin/sh\n# @@\n./check",
            "switches it off",
        ),
        ("tests/a.hurl", "# @@\nGET /", "not a program"),
        ("lib/latest.cr", "# @@\ndef login; end", "its path"),
        ("spec/spec_helper.cr", "# @@\nrequire 'a'", "its path"),
    ]);
}

// req:covers other-needs-proof
#[test]
fn a_runner_of_the_users_own_makes_a_test_of_a_program_or_of_test_data() {
    let names = ["a.hurl", "a.sh", "a.md", "a.toml", "a.sh.disabled"];
    let project = Project::with_ids("a", &[("reqmatrix.toml", OWN_RUNNER)]);
    for name in names {
        project.write(&format!("checks/{name}"), SCRIPT);
    }
    project.write("checks/a.md", "<!-- req:covers a -->\nText.\n");
    assert_eq!(project.tests(), ["a checks/a.hurl checks/a.sh"]);
    project.write(
        "reqmatrix.toml",
        "[[runner]]\nname = 'pytest'\npaths = 'checks'\n",
    );
    assert_eq!(project.statuses(), ["a missing"]);
}

// req:covers other-switched-off
#[test]
fn a_test_that_is_not_there_or_is_switched_off_covers_nothing() {
    assert_covers_nothing(&[
        (
            "tests/a.sh",
            "#!/bin/sh\nset -eu\n# @@",
            "nothing but comments",
        ),
        ("tests/a.sh", "# @@\necho TODO\nexit 0", "placeholder"),
        ("tests/a.sh", "# @@\nexit 0\n./check", "exits before"),
        (
            "tests/A.vala",
            "class A {\n// @@\n// [Fact]\n// void B() {}\n}",
            "commented out",
        ),
        (
            "tests/A.vala",
            "class A {\n// @@\n[Test]\n[Ignore(\"x\")]\nvoid B() {}\n}",
            "skipped",
        ),
        (
            "spec/a_spec.cr",
            "a do\n# # @@\n# check\nend",
            "commented out",
        ),
        (
            "spec/a_spec.rb",
            "a do\n=begin\n# @@\ncheck\n=end\nend",
            "commented out",
        ),
        ("spec/a_spec.cr", "# @@\nxit 'a' do\nend", "skipped"),
        (
            "tests/A.groovy",
            "@Disabled\nclass A {\n  // @@\n  @Test void b() {}\n}",
            "skipped",
        ),
        (
            "tests/A.vala",
            "[Ignore]\n// Why.\nvoid B()\n{\n  // @@\n  C();\n}",
            "skipped",
        ),
        (
            "tests/A.vala",
            "class A {\n#if false\n// @@\nvoid B() {}\n#endif\n}",
            "commented out",
        ),
        ("tests/a.sh", "# @@\nexit 77", "exits before"),
    ]);
    let beside =
        "class A {\n@Disabled @Test void a() { f() }\n// req:covers a\n@Test void b() {}\n}";
    let project = Project::with_ids("a", &[("ATest.groovy", beside)]);
    assert_eq!(project.tests(), ["a ATest.groovy"]);
}

// req:covers other-placeholder
#[test]
fn an_unwritten_test_covers_nothing_beside_written_ones() {
    let placeholder = Some("placeholder");
    for (extension, test, cause) in [
        ("sh", "# @@\ntest_b() {\n  # TODO\n  :\n}", placeholder),
        ("sh", "test_b() { # FIXME\n  # @@\n  true\n}", placeholder),
        ("cr", "# @@\nit \"b\" do\n  # TODO\nend", placeholder),
        (
            "cr",
            "# @@\nit \"gives {x}\" do\n  # TODO\nend",
            placeholder,
        ),
        ("dart", "// @@\ntest('b', () {\n  // TODO\n});", placeholder),
        (
            "groovy",
            "// @@\n@Test\nvoid b() {\n  // TODO\n}",
            placeholder,
        ),
        ("sh", "# @@\ntest_b() {\n  # TODO: more\n  ./check\n}", None),
        ("sh", "# @@\ntest_b() {\n  # TODO: more\n./check\n}", None),
        ("sh", "# @@\ntest_b() { ./check\n  # TODO: more\n}", None),
        ("sh", "test_b() {\n  echo TODO\n}\n# @@\n./check", None),
    ] {
        let path = format!("tests/a.{extension}");
        assert_verdict(&[(&path, &format!("check()\n\n{test}\n"))], cause);
    }
}

// req:covers other-needs-proof
#[test]
fn a_cover_of_a_whole_file_follows_the_same_rule() {
    let with = |path: &str, text: &str| {
        Project::with_ids("a", &[(path, text), ("overrides/o.toml", &cover(path))])
    };
    for (path, text, cause) in [
        ("app.py", "serve()\n", "its path"),
        ("tests/conftest.py", "serve()\n", "its path"),
        ("tests/smoke.py", "# Later.\n", "nothing but comments"),
        ("README.md", "Text.\n", "a document"),
    ] {
        with(path, text).run("list").has_error("not-a-test", cause);
    }
    assert_eq!(
        with("tests/smoke.py", "serve()\n").tests(),
        ["a tests/smoke.py"]
    );
}

// req:covers other-submodule
#[test]
fn a_submodule_counts_only_if_it_holds_this_projects_tests() {
    let with = |folder: &str, own_file: &str| {
        let submodule = Project::new(&[("a_test.sh", SCRIPT), (own_file, "")]);
        let project = Project::with_ids("a", &[]);
        project.add_submodule(submodule.commit(), folder);
        project
    };
    assert_eq!(with("tests", "notes").statuses(), ["a tested"]);
    for (folder, own_file) in [
        ("lib", "notes"),
        ("vendor/tests", "notes"),
        ("tests", "catalogue/spec.md"),
        ("tests", "reqmatrix.toml"),
    ] {
        let project = with(folder, own_file);
        assert_eq!(project.statuses(), ["a missing"]);
        let submodule = format!("the submodule `{folder}`");
        project
            .run("list")
            .has_warning("misplaced-annotation", &submodule);
        project.write("reqmatrix.toml", format!("exclude = '{folder}'"));
        project.run("list").stderr_lacks("warning");
        project.write("reqmatrix.toml", format!("sources = ['**', '{folder}']"));
        assert_eq!(project.statuses(), ["a tested"]);
    }
}

// req:covers annotation-unread
#[test]
fn an_annotation_that_is_not_read_is_reported() {
    for (path, text, cause) in [
        (
            "a.test.js",
            "test('req:covers typo', () => {})",
            "not in a comment",
        ),
        (
            "a.test.js",
            "describe('req:covers a', () => { it('b', f) })",
            "not in a comment",
        ),
        (
            "test_a.py",
            "def test_a():\n    log('req:covers a')",
            "not in a comment",
        ),
        ("a_spec.rb", "it 'req:covers a' do\nend", "not in a comment"),
        (
            "test_a.py",
            "# req_covers a\ndef test_a(): f()",
            "`req_covers`",
        ),
        (
            "test_a.py",
            "# reqs:covers a\ndef test_a(): f()",
            "`reqs:covers`",
        ),
        (
            "test_a.py",
            "# @req:covers a\ndef test_a(): f()",
            "`@req:covers`",
        ),
        ("a_test.sh.bak", SCRIPT, "backup"),
    ] {
        let project = Project::with_ids("a", &[(path, text)]);
        assert_eq!(project.statuses(), ["a missing"]);
        project
            .run("list")
            .has_warning("misplaced-annotation", cause);
    }
}

// req:covers annotation-unread
#[test]
fn test_data_and_a_backup_that_loses_nothing_are_not_reported() {
    let data = "def test_a():\n    parse('req:covers other', '# req:covers a')";
    let files = [
        ("test_a.py", data),
        ("a_test.sh", SCRIPT),
        ("a_test.sh~", SCRIPT),
    ];
    let project = Project::new(&files);
    project.write("catalogue/spec.md", table("a"));
    project.run("list").exits(0).stderr_lacks("warning");
}

// req:covers annotation-group
#[test]
fn a_cover_may_name_a_suite() {
    let source = "describe('s', () => { it('a', f); it.skip('b', f); describe('t', () => { it('c', f) }) })\nit('d', f)";
    let project = Project::with_ids(
        "a",
        &[
            ("a.test.js", source),
            ("overrides/o.toml", &cover("a.test.js::s")),
        ],
    );
    assert_eq!(project.tests(), ["a a.test.js::s > a a.test.js::s > t > c"]);
}

const MODULE: &str = "// req:covers a\nmod m {\n//! req:covers b\n// req:covers c\n#[test] fn one() {}\n\
                      #[test] fn two() {}\n#[test] #[ignore] fn off() {}\n}\n#[test] fn out() {}\n";

// req:covers annotation-group
#[test]
fn an_annotation_on_a_module_or_in_its_documentation_covers_its_live_tests() {
    let project = Project::with_ids("a b c", &[("t.rs", MODULE)]);
    assert_eq!(
        project.tests(),
        [
            "a t.rs::m::one t.rs::m::two",
            "b t.rs::m::one t.rs::m::two",
            "c t.rs::m::one"
        ]
    );
    let run = project.replace("t.rs", "covers a", "covers z").run("list");
    assert_eq!(run.stderr.matches("error[unknown-id]").count(), 1);
}

// req:covers annotation-group, result-namesakes
#[test]
fn two_annotations_on_one_test_do_not_stand_for_its_namesake() {
    let source = "if old:\n  # req:covers a\n  # req:covers a\n  def test_x(): f()\nelse:\n  def test_x(): f()\n";
    let xml = "<testsuite><testcase classname='test_a' name='test_x'/></testsuite>";
    let project = Project::with_ids("a", &[("test_a.py", source), ("r.xml", xml)]);
    assert_eq!(
        project.cells("report --results r.xml", "result"),
        ["a not-run"]
    );
}
