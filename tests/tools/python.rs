//! `run` with a real pytest and its common plugins.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use crate::support::{Project, Run, table};

const TEST: &str = "# req:covers a\ndef test_a(): pass\n";

// req:covers python-deselected
#[test]
fn a_deselected_case_holds_back_its_own_test_alone() {
    let source = r#"import pytest
ROWS = [1, pytest.param(2, marks=pytest.mark.slow)]
# req:covers a
@pytest.mark.parametrize("n", ROWS)
def test_a(n): assert n == 1
# req:covers b
@pytest.mark.parametrize("n", range(2))
def test_b(n): pass
"#;
    let project = Project::with_ids("a b", &[("test_a.py", source)]);
    for options in ["-qq", "-n 2"] {
        project.write("pytest.ini", format!("[pytest]\naddopts = {options}"));
        let runner = "[[runner]]\nname = 'pytest'\nargs = ['-m', 'not slow']";
        project.write("reqmatrix.toml", runner);
        assert_eq!(project.cells("run", "result"), ["a not-run", "b passed"]);
    }
}

const SLOW_TESTS: &str = r#"import pytest
# req:covers a
@pytest.mark.slow
def test_slow_a(): pass
@pytest.mark.slow
class TestSlow:
    # req:covers b
    def test_b(self): assert False
@pytest.mark.slow
def test_slow_other(): open("ran", "w")
"#;

// req:covers python-filters
#[test]
fn the_filters_of_addopts_are_lifted_for_the_covering_tests() {
    for (path, options) in [
        ("test_a.py", "-m 'not slow'"),
        ("test_a.py", "-qk 'not slow'"),
        ("test_a.py", "-m 'not slow' -n 2"),
        ("[id]/test_a.py", "-m 'not slow'"),
    ] {
        let config = format!("[pytest]\naddopts = {options}");
        let project = Project::with_ids("a b", &[(path, SLOW_TESTS), ("pytest.ini", &config)]);
        let results = project.cells("run", "result");
        assert_eq!(results, ["a passed", "b failed"], "{path} {options}");
        assert!(!project.path("ran").exists());
    }
}

// req:covers python-filters
#[test]
fn a_filter_that_is_given_to_the_run_still_applies() {
    let config = "[pytest]\naddopts = -m 'not slow'";
    let project = Project::with_ids("a b", &[("test_a.py", SLOW_TESTS), ("pytest.ini", config)]);
    project
        .run("run -- -k slow_a")
        .stdout_has("1 of 2 passed")
        .stderr_has("error[test-not-run]");
    for setting in [
        "args = ['-m', 'not slow']",
        "command = ['pytest', '-k', 'not slow']",
        "env.PYTEST_ADDOPTS = '-m \"not slow\"'",
    ] {
        project.write(
            "reqmatrix.toml",
            format!("[[runner]]\nname = 'pytest'\n{setting}"),
        );
        let results = project.cells("run", "result");
        assert_eq!(results, ["a not-run", "b not-run"], "{setting}");
    }
}

// req:covers files-outside-root
#[test]
fn a_test_beside_the_project_is_told_from_its_namesake_inside() {
    let project = Project::new(&[
        ("app/reqmatrix.toml", "sources = ['**', '../e2e/**']"),
        ("app/catalogue/a.md", &table("a b")),
        (
            "app/e2e/test_a.py",
            "# req:covers b\ndef test_a(): assert False\n",
        ),
        ("e2e/test_a.py", TEST),
    ]);
    let results = project.commit().cells("run --config app", "result");
    assert_eq!(results, ["a passed", "b failed"]);
}

// req:covers python-teardown
#[test]
fn a_failed_teardown_fails_the_tests_of_its_scope() {
    let source = r#"import pytest
@pytest.fixture(scope="SCOPE")
def shared():
    yield
    raise OSError
# req:covers b
def test_b(): pass
class TestC:
    # req:covers c
    def test_c(self): pass
    # req:covers d
    def test_d(self, shared): pass
"#;
    let project = Project::with_ids(
        "a b c d",
        &[
            ("test_a.py", TEST),
            ("pytest.ini", "[pytest]\naddopts = --tb=no"),
        ],
    );
    for (scope, passed_count) in [("function", 3), ("class", 2), ("module", 1), ("session", 0)] {
        project.write("test_b.py", source.replace("SCOPE", scope));
        let results = project.cells("run", "result");
        assert_eq!(
            results
                .iter()
                .filter(|result| result.ends_with("passed"))
                .count(),
            passed_count,
            "{scope}"
        );
    }
}

// req:covers python-teardown
#[test]
fn an_expected_failure_does_not_excuse_a_teardown() {
    let source = format!(
        "import pytest\ndef teardown_module(): raise OSError\n{TEST}\
         # req:covers b\n@pytest.mark.xfail(bool(pytest), reason='')\ndef test_b(): assert False\n"
    );
    let project = Project::with_ids("a b", &[("test_a.py", &source)]);
    assert_eq!(project.cells("run", "result"), ["a failed", "b failed"]);
}

// req:covers python-projects
#[test]
fn a_coverage_floor_is_lifted_unless_the_command_sets_it() {
    let source = format!("{TEST}def test_b():\n    assert True\n");
    let config = "[pytest]\naddopts = --cov=. --cov-fail-under=100";
    let project = Project::with_ids("a", &[("test_a.py", &source), ("pytest.ini", config)]);
    project.run("run").exits(0);
    project.run("run -- --cov-fail-under=100").exits(2);
}

// req:covers python-projects
#[test]
fn a_path_may_have_brackets() {
    let source = format!("{TEST}def test_other(): open('ran', 'w')\n");
    let project = Project::with_ids(
        "a",
        &[
            ("app/[id]/test_a.py", &source),
            ("app/test_b.py", "raise OSError"),
        ],
    );
    project.run("run").exits(0).stdout_has("1 of 1 passed");
    assert!(!project.path("ran").exists());
}

// req:covers python-projects
#[test]
fn a_lock_file_says_which_tool_starts_pytest() {
    for (tool, command) in [
        ("uv", "uv run --frozen python -m pytest"),
        ("poetry", "poetry run python -m pytest"),
    ] {
        let (lock, program) = (format!("{tool}.lock"), format!("bin/{tool}"));
        let files = [
            (&*lock, "name = \"pytest\""),
            (&*program, ""),
            ("app/pyproject.toml", ""),
            ("app/test_a.py", TEST),
        ];
        let project = Project::with_ids("a", &files);
        fs::set_permissions(project.path(&program), fs::Permissions::from_mode(0o755)).unwrap();
        Run::of(
            project
                .command("run --dry-run")
                .env("PATH", project.path("bin"))
                .env_remove("VIRTUAL_ENV"),
        )
        .stdout_has(command);
    }
}

// req:covers tag-group-run
#[test]
fn a_class_runs_the_tests_that_it_inherits_from_a_library() {
    let source = "from contracts import Contract\n# req:covers a\nclass TestA(Contract):\n    def test_own(self): pass\n";
    let library = "class Contract:\n    def test_inherited(self): assert False\n";
    for path in ["test_a.py", "[x]/test_a.py"] {
        let project = Project::with_ids(
            "a",
            &[
                (path, source),
                ("site/packages/contracts.py", library),
                (".gitignore", "site\n"),
                ("pytest.ini", "[pytest]\npythonpath = site/packages\n"),
            ],
        );
        assert_eq!(project.cells("run", "result"), ["a partial"], "{path}");
        project.replace("site/packages/contracts.py", "False", "True");
        project.run("run").exits(0).stderr_lacks("warning");
    }
}
