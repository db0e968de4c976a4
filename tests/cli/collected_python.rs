//! Which Python tests count, and which results of pytest are theirs.

use crate::support::Project;

const TEST: &str = "# req:covers a\ndef test_a(): pass\n";
const TEST_CASE: &str =
    "import unittest\nclass A(unittest.TestCase):\n  # req:covers a\n  def test_a(self): pass\n";

fn counts(files: &[(&str, &str)]) -> bool {
    !Project::with_ids("a", files).tests().is_empty()
}

fn junit(cases: &[(&str, &str, &str)]) -> String {
    let case = |(class, name, body): &(&str, &str, &str)| {
        format!("<testcase classname='{class}' name='{name}'>{body}</testcase>")
    };
    format!(
        "<testsuite name='pytest'>{}</testsuite>",
        cases.iter().map(case).collect::<String>()
    )
}

// req:covers python-files
#[test]
fn settings_decide_which_files_are_found() {
    for (options, found, left_out) in [
        ("", "a/b_test.py", "tests/helpers.py"),
        ("", "builder/test_a.py", "build/test_a.py"),
        (
            "python_files =\n  check_*.py\n  it/*.py",
            "a/it/b.py",
            "test_a.py",
        ),
        ("testpaths = */unit", "a/unit/test_a.py", "a/slow/test_a.py"),
        ("testpaths = smoke.py", "smoke.py", "test_a.py"),
        ("testpaths = gone", "test_a.py", "a.py"),
        (
            "norecursedirs = old*",
            "build/test_a.py",
            "a/older/test_a.py",
        ),
        (
            "addopts = --ignore ./old/",
            "a/old/test_a.py",
            "old/test_a.py",
        ),
        (
            "addopts = --ignore-glob='*_v1.py'",
            "test_v2.py",
            "a/test_v1.py",
        ),
        (
            "addopts = --deselect=test_b.py::test_a",
            "test_a.py",
            "test_b.py",
        ),
    ] {
        let config = format!("[pytest]\n{options}\n");
        assert!(
            counts(&[("pytest.ini", &config), (found, TEST)]),
            "{options}"
        );
        assert!(
            !counts(&[("pytest.ini", &config), (found, ""), (left_out, TEST)]),
            "{options}"
        );
    }
    let runner = "[[runner]]\nname = 'pytest'\npaths = 'checks.py'\n";
    assert!(counts(&[("reqmatrix.toml", runner), ("checks.py", TEST)]));
}

// req:covers python-files
#[test]
fn a_conftest_leaves_out_what_it_always_lists() {
    let counts_with = |conftest| counts(&[("conftest.py", conftest), ("old/test_a.py", TEST)]);
    assert!(!counts_with("collect_ignore = ['old']"));
    assert!(!counts_with(
        "collect_ignore_glob = []\ncollect_ignore_glob.append('*_a.py')"
    ));
    assert!(counts_with(
        "collect_ignore = []\nif OLD:\n  collect_ignore.append('old')"
    ));
    assert!(counts_with(
        "collect_ignore = ['old']\nif NEW:\n  collect_ignore = []"
    ));
}

// req:covers python-files
#[test]
fn unittest_finds_more_files_where_pytest_is_not_set_up() {
    assert!(counts(&[("app/tests.py", TEST_CASE)]));
    assert!(!counts(&[("app/tests.py", TEST)]));
    assert!(!counts(&[("app/tests.py", TEST_CASE), ("pytest.ini", "")]));
}

// req:covers python-config
#[test]
fn each_config_file_hides_those_after_it() {
    let configs = [
        ("pytest.toml", "[pytest]\npython_functions = ['NAME']"),
        (".pytest.toml", "[pytest]\npython_functions = ['NAME']"),
        ("pytest.ini", "[pytest]\npython_functions = NAME"),
        (".pytest.ini", "[pytest]\npython_functions: NAME"),
        (
            "pyproject.toml",
            "[tool.pytest.ini_options]\npython_functions = 'x NAME'",
        ),
        (
            "tox.ini",
            "[testenv]\ndeps =\n  [base\n[pytest]\npython_functions = NAME",
        ),
        ("setup.cfg", "[tool:pytest]\npython_functions = NAME"),
    ];
    let project = Project::with_ids(
        "a",
        &[("tests/test_a.py", "# req:covers a\ndef check_a(): pass\n")],
    );
    for (path, text) in configs.iter().rev() {
        project.write(path, text.replace("NAME", "check_*"));
        assert_eq!(project.statuses(), ["a tested"], "{path}");
        project.replace(path, "check_*", "other");
    }
    project.write(
        "tests/pyproject.toml",
        "[tool.pytest]\npython_functions = ['check']",
    );
    assert_eq!(project.statuses(), ["a tested"]);
}

// req:covers python-collected
#[test]
fn what_is_not_collected_or_always_skipped_says_why() {
    let base =
        "import pytest\nclass Base:\n  def __init__(self): pass\nbroken = pytest.mark.skip\n";
    let conftest = "import pytest\n@pytest.fixture\ndef db(): pytest.skip()\n@pytest.fixture\ndef app(db): pass\n";
    for (source, why) in [
        (
            "from base import Base\nclass TestA(Base):\n  @@\n  def test_a(self): pass",
            "`__init__`",
        ),
        (
            "@dataclass\nclass TestA:\n  @@\n  def test_a(self): pass",
            "`__init__`",
        ),
        (
            "class TestA(ABC):\n  @abstractmethod\n  def f(self): ...\n  @@\n  def test_a(self): pass",
            "abstract",
        ),
        (
            "class A:\n  __test__ = False\nclass TestA(A):\n  @@\n  def test_a(self): pass",
            "`__test__`",
        ),
        ("@@\ndef test_a(): pass\ndel test_a", "a later statement"),
        (
            "if __name__ == '__main__':\n  @@\n  def test_a(): pass",
            "an `if`",
        ),
        (
            "class A(unittest.TestCase):\n  @@\n  async def test_a(self): pass",
            "never awaits",
        ),
        (
            "from base import broken\n@@\n@broken\ndef test_a(): pass",
            "always skipped",
        ),
        (
            "class A(TestCase):\n  def setUp(self): self.skipTest('')\nclass B(A):\n  def setUp(self): super().setUp()\n  @@\n  def test_a(self): pass",
            "always skipped",
        ),
        ("@@\ndef test_a(app): pass", "always skipped"),
        (
            "@pytest.fixture(autouse=True)\ndef f(): pytest.skip()\n@@\ndef test_a(): pass",
            "always skipped",
        ),
        ("@@\ndef test_a(): raise NotImplementedError", "placeholder"),
        ("@@\ndef test_a():\n  pass  # TODO", "placeholder"),
    ] {
        let source = source.replace("@@", "# req:covers a");
        let project = Project::with_ids(
            "a",
            &[
                ("base.py", base),
                ("conftest.py", conftest),
                ("test_a.py", &source),
            ],
        );
        assert_eq!(project.statuses(), ["a missing"], "{source}");
        project.run("check").stderr_has(why);
    }
}

// req:covers python-collected
#[test]
fn a_conftest_can_skip_all_below_it() {
    for conftest in [
        "def pytest_runtest_setup(item): pytest.skip()",
        "@pytest.fixture(autouse=True)\ndef f(): pytest.skip()",
    ] {
        assert!(!counts(&[
            ("a/conftest.py", conftest),
            ("a/b/test_a.py", TEST)
        ]));
        assert!(counts(&[("a/conftest.py", conftest), ("test_a.py", TEST)]));
    }
}

// req:covers python-inherited
#[test]
fn a_method_of_a_mixin_is_a_test_of_each_heir() {
    let source = "class Shared:\n  # req:covers a\n  def test_a(self): pass\n\
                  class TestB(Shared): pass\nclass TestC(Shared): pass\nclass TestD(Shared):\n  test_a = None\n";
    assert_eq!(
        Project::with_ids("a", &[("test_a.py", source)]).tests(),
        ["a test_a.py::TestB::test_a test_a.py::TestC::test_a"]
    );
}

// req:covers python-docstrings
#[test]
fn a_docstring_is_a_comment() {
    let source = r#"# A licence.
"""req:covers module"""
def test_a():
    r'''req:covers function'''
class TestB:
    """Prose.

    req:covers class
    """
    def test_b(self):
        assert "req:covers string"
    @pytest.mark.skip
    def test_c(self): pass
"#;
    assert_eq!(
        Project::with_ids("class function module string", &[("test_a.py", source)]).tests(),
        [
            "class test_a.py::TestB::test_b",
            "function test_a.py::test_a",
            "module test_a.py::TestB::test_b test_a.py::test_a"
        ]
    );
}

// req:covers python-cases
#[test]
fn each_literal_case_needs_a_result() {
    let source = "# req:covers a\n@pytest.mark.parametrize('n', [1, 'é'])\ndef test_a(n): pass\n";
    let project = Project::with_ids("a", &[("test_a.py", source)]);
    let cases = [("test_a", "test_a[1]", ""), ("test_a", r"test_a[\xe9]", "")];
    project.write("r.xml", junit(&cases));
    assert_eq!(
        project.cells("report --results r.xml", "result"),
        ["a passed"]
    );
    project.write("r.xml", junit(&cases[..1]));
    assert_eq!(
        project.cells("report --results r.xml", "result"),
        ["a not-run"]
    );
}

// req:covers python-whole-path
#[test]
fn a_result_needs_the_whole_path_from_a_possible_rootdir() {
    let project = Project::with_ids("a", &[("pytest.ini", ""), ("tests/test_a.py", TEST)]);
    for (class, result) in [
        ("tests.test_a", "a passed"),
        ("worker.tests.test_a", "a not-run"),
        ("test_a", "a not-run"),
    ] {
        project.write("r.xml", junit(&[(class, "test_a", "")]));
        assert_eq!(
            project.cells("report --results r.xml", "result"),
            [result],
            "{class}"
        );
    }
}

// req:covers python-teardown
#[test]
fn a_traceback_shows_whose_teardown_failed() {
    let source = "class TestA:\n  # req:covers a\n  def test_a(self): pass\n# req:covers b\ndef test_b(): pass\n";
    let project = Project::with_ids("a b", &[("test_a.py", source)]);
    for (traceback, results) in [
        ("def teardown_method(self):", ["a passed", "b passed"]),
        ("def teardown_class(cls):", ["a failed", "b passed"]),
        ("@pytest.fixture(scope='module')", ["a failed", "b failed"]),
    ] {
        let error = format!("<error message='failed on teardown with x'>{traceback}</error>");
        let cases = [
            ("test_a", "test_b", ""),
            ("test_a.TestA", "test_a", ""),
            ("test_a.TestA", "test_z", &*error),
        ];
        project.write("r.xml", junit(&cases));
        assert_eq!(project.cells("report --results r.xml", "result"), results);
    }
}

// req:covers python-teardown
#[test]
fn a_short_traceback_leads_to_the_scope_of_its_fixture() {
    let test = |id: &str| {
        format!(
            "# {}\ndef test_a(db): f()\ndef test_last(db): f()\n",
            ["req:covers", id].join(" ")
        )
    };
    let project = Project::with_ids(
        "a b",
        &[("test_a.py", &test("a")), ("test_b.py", &test("b"))],
    );
    project.write(
        "r.xml",
        "<testsuite name='pytest'><testcase classname='test_a' name='test_a'/>\
         <testcase classname='test_a' name='test_last'><error message='failed on teardown with OSError'>\
         conftest.py:5: in db\n    raise OSError</error></testcase>\
         <testcase classname='test_b' name='test_a'/></testsuite>",
    );
    for (scope, results) in [
        ("function", ["a passed", "b passed"]),
        ("module", ["a failed", "b passed"]),
        ("session", ["a failed", "b failed"]),
    ] {
        let fixture = format!(
            "import pytest\n@pytest.fixture(scope='{scope}')\ndef db():\n    yield\n    raise OSError\n"
        );
        project.write("conftest.py", fixture);
        assert_eq!(project.cells("report --results r.xml", "result"), results);
    }
}
