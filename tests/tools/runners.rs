//! `run` and `report` with each real test runner.

use std::process::Command;

use crate::support::{Project, Run, repository};

/// Each project covers these ids. Its tests append their names to `$RAN`.
pub const IDS: &str = "good case absent skipped partly";

pub fn ran(project: &Project, line: &str) -> (Run, Vec<String>) {
    project.write("ran.log", "");
    let run = Run::of(
        project
            .command(line)
            .env("RAN", project.path("ran.log"))
            .env("CGO_ENABLED", "0"),
    );
    let mut names: Vec<String> = project.read("ran.log").lines().map(str::to_owned).collect();
    names.sort();
    (run, names)
}

/// `good` and `case` run exactly `expected`, and each of the other ids fails the run in its own way.
#[track_caller]
pub fn assert_exact_and_honest(project: &Project, expected: &[&str]) {
    let (run, names) = ran(project, "run --id good,case");
    run.exits(0).stdout_has("2 of 2 passed");
    assert_eq!(names, expected);
    let (absent, _) = ran(project, "run --id absent");
    assert_ne!(absent.code, Some(0));
    absent
        .stderr_has("error[test-not-run]")
        .stdout_has("0 of 1 passed");
    ran(project, "run --id skipped")
        .0
        .exits(1)
        .stderr_has("error[test-skipped]");
    ran(project, "run --id partly")
        .0
        .exits(1)
        .has_error("test-failed", "`partly` fails")
        .stderr_has("boom");

    ran(project, "run --out kept").0.exits(1);
    let results = [
        "absent not-run",
        "case passed",
        "good passed",
        "partly partial",
        "skipped skipped",
    ];
    assert_eq!(project.cells("report --results kept", "result"), results);
}

fn rust_project(config: &str) -> Project {
    let record = "pub fn record(name: &str) { use std::io::Write; let mut log = std::fs::File::options().append(true)\
                  .open(std::env::var(\"RAN\").unwrap()).unwrap(); log.write_all(format!(\"{name}\\n\").as_bytes()).unwrap(); }\n";
    let manifest =
        |name: &str| format!("[package]\nname = '{name}'\nversion = '0.0.0'\nedition = '2021'\n");
    let tests = r#"
use crate::record;
// req:covers good
#[test] fn works() { record("one works") }
#[test] fn works_too() { record("decoy") }
// req:covers case case=case_2
#[rstest::rstest] #[case(1)] #[case(2)] fn table(#[case] n: u8) { record(&format!("table {n}")) }
// req:covers absent
#[cfg(not(debug_assertions))] #[test] fn gated() {}
// req:covers skipped
#[cfg_attr(unix, ignore)] #[test] fn elsewhere() {}
// req:covers partly
#[rstest::rstest] #[case(1)] #[case(2)] fn mixed(#[case] n: u8) { println!("test ghost ... ok"); assert!(n == 2, "boom") }
"#;
    let rstest = "[dev-dependencies]\nrstest = { version = '0.26', default-features = false }\n";
    Project::with_ids(
        IDS,
        &[
            ("reqmatrix.toml", config),
            (
                "Cargo.toml",
                "[workspace]\nmembers = ['one', 'two']\nresolver = '2'\n",
            ),
            ("one/Cargo.toml", &(manifest("one") + rstest)),
            (
                "one/src/lib.rs",
                &format!("{record}#[cfg(test)]\n#[path = \"odd/place.rs\"]\nmod tests;\n"),
            ),
            ("one/src/odd/place.rs", tests),
            (
                "one/tests/api.rs",
                "mod tests { #[test] fn works() { one::record(\"decoy\") } }\n",
            ),
            ("two/Cargo.toml", &manifest("two")),
            (
                "two/src/lib.rs",
                &format!(
                    "{record}#[cfg(test)] mod tests {{ #[test] fn works() {{ crate::record(\"decoy\") }} }}\n"
                ),
            ),
        ],
    )
}

// req:covers run-cargo, run-configurations
#[test]
fn cargo_test() {
    let project = rust_project("");
    assert_exact_and_honest(&project, &["one works", "table 2"]);
    project.write(
        "reqmatrix.toml",
        "[[runner]]\nname = 'cargo'\n[[runner]]\nname = 'cargo'\nargs = '--config=profile.dev.package.one.debug-assertions=false'\n",
    );
    let (run, names) = ran(&project, "run --id absent,good");
    run.exits(0);
    assert_eq!(names, ["one works", "one works"]);
}

// req:covers run-nextest
#[test]
fn nextest() {
    assert_exact_and_honest(
        &rust_project("[[runner]]\nname = 'nextest'\n"),
        &["one works", "table 2"],
    );
}

// req:covers run-bats
#[test]
fn bats() {
    let source = r#"record() { echo "$BATS_TEST_DESCRIPTION" >>"$RAN"; }
# req:covers good
@test "-a (b) <costs> \$5 & \"more\"" { record; }
@test "-a (b) <costs> \$5 & \"more\" too" { record; }
# req:covers case
by_comment() { # @test
  record
}
# req:covers absent case=gone
@test "has no cases" { :; }
# req:covers skipped
@test "elsewhere" { [ -z "$RAN" ] || skip; }
# req:covers partly
@test "passes" { :; }
# req:covers partly
@test "fails" { boom; }
"#;
    let namesake = "@test by_comment { false; }\n# req:covers good\n@test other { :; }\n";
    let project = Project::with_ids(IDS, &[("test/a.bats", source), ("a.bats", namesake)]);
    assert_exact_and_honest(&project, &["-a (b) <costs> $5 & \"more\"", "by_comment"]);
}

// req:covers run-bats, run-never-green
#[test]
fn bats_passes_no_test_that_broke_off_or_whose_file_failed() {
    let results = |before: &str, second: &str| {
        let source = format!(
            "{before}\n# req:covers a\n@test a {{ :; }}\n# req:covers b\n@test b {{ {second}; }}\n"
        );
        let project = Project::with_ids("a b", &[("t.bats", &source)]);
        assert_ne!(project.run("run --out kept").code, Some(0));
        project.cells("report --results kept", "result").join(", ")
    };
    assert_eq!(results("", "exec true"), "a passed, b failed");
    assert_eq!(
        results("BATS_TEST_RETRIES=1", "false"),
        "a passed, b failed"
    );
    assert_eq!(
        results("setup_file() { false; }", ":"),
        "a not-run, b not-run"
    );
    assert_eq!(
        results("teardown_file() { false; }", ":"),
        "a failed, b failed"
    );
}

// req:covers run-own-command, report-formats
#[test]
fn bats_through_a_command_of_the_users_own() {
    let source = "# req:covers a\n@test 'a (1)' { :; }\n# req:covers b\n@test b { :; }\n@test ab { echo ab >>\"$RAN\"; }\n";
    let config = r#"[[runner]]
name = "own"
paths = "test/*.bats"
command = ["sh", "-c", 'bats --formatter junit --filter "$0" "$1" >"$2/r.xml"', "({tests})", "{file}", "{results}"]
"#;
    let project = Project::with_ids(
        "a b",
        &[("test/t.bats", source), ("reqmatrix.toml", config)],
    );
    let (run, decoys) = ran(&project, "run");
    run.exits(0).stdout_has("2 of 2 passed");
    assert_eq!(decoys, [""; 0]);
}

// req:covers run-go
#[test]
fn go_test() {
    let source = r#"package p
import ("os"; "testing")
func record(t *testing.T) { f, _ := os.OpenFile(os.Getenv("RAN"), os.O_APPEND|os.O_WRONLY, 0); f.WriteString(t.Name() + "\n") }
// req:covers good
func TestWorks(t *testing.T) { record(t) }
func TestWorksToo(t *testing.T) { record(t) }
// req:covers case case="a (b)"
// req:covers absent case=gone
func TestTable(t *testing.T) { for _, name := range rows { t.Run(name, record) } }
var rows = []string{"a (b)", "a (b) c", "a b"}
// req:covers skipped
func TestElsewhere(t *testing.T) { for _, name := range []string{"x"} { t.Run(name, func(t *testing.T) { if name != "" { t.Skip() } }) } }
// req:covers partly
func TestMixed(t *testing.T) { for _, name := range []string{"x", "y"} { t.Run(name, func(t *testing.T) { if name == "x" { t.Fatal("boom") } }) } }
"#;
    let namesake = "package p\nimport \"testing\"\nfunc TestWorks(t *testing.T) { t.Fatal() }\n";
    let project = Project::with_ids(
        IDS,
        &[
            ("one/go.mod", "module example.test/one\ngo 1.18\n"),
            ("one/p/p_test.go", source),
            ("two/go.mod", "module example.test/two\ngo 1.18\n"),
            ("two/p/p_test.go", namesake),
        ],
    );
    assert_exact_and_honest(&project, &["TestTable/a_(b)", "TestWorks"]);

    let pasted = project.run("run --id case --dry-run").stdout;
    project.write("ran.log", "");
    Run::of(
        Command::new("sh")
            .args(["-c", &pasted])
            .current_dir(project.root())
            .env("RAN", project.path("ran.log")),
    )
    .exits(0);
    assert_eq!(project.read("ran.log"), "TestTable/a_(b)\n");
    project.append("one/p/p_test.go", "var _ = undefinedName\n");
    ran(&project, "run --id good")
        .0
        .exits(2)
        .stderr_has("undefinedName");
}

// req:covers run-pytest
#[test]
fn pytest() {
    let source = r#"import os, unittest, pytest
def record(name): open(os.environ["RAN"], "a").write(name + "\n")
class Works(unittest.TestCase):
    # req:covers good
    def test_it(self): record("works")
    def test_it_too(self): record("decoy")
class TestOuter:
    class TestInner:
        # req:covers case case="größe 1"
        # req:covers absent case=gone
        @pytest.mark.parametrize("name", sorted(["größe 1", "größe 12"]))
        def test_table(self, name): record(name)
# req:covers skipped
@pytest.mark.skipif(os.name == "posix", reason="elsewhere")
def test_elsewhere(): pass
# req:covers partly
@pytest.mark.parametrize("n", [1, 2])
def test_mixed(n): assert n == 2, "boom"
"#;
    let project = Project::with_ids(
        IDS,
        &[("app/pyproject.toml", ""), ("app/tests/test_a.py", source)],
    );
    assert_exact_and_honest(&project, &["größe 1", "works"]);
    project.replace("app/tests/test_a.py", "record(\"works\")", "os._exit(0)");
    ran(&project, "run --id good")
        .0
        .exits(2)
        .stderr_has("error[test-not-run]")
        .stderr_has("without writing its results");
}

// req:covers run-configurations
#[test]
fn no_configuration_of_pytest_passes_for_another() {
    let source = r#"import os, pytest
# req:covers a, b
def test_mode():
    if os.environ["MODE"] == "b": pytest.skip()
# req:covers c
@pytest.mark.parametrize("n", [1, pytest.param(2, marks=pytest.mark.slow)])
def test_table(n): assert n == 1
"#;
    let entry = |id: &str| format!("[[runner]]\nname = 'pytest'\nid = '{id}'\nenv.MODE = '{id}'\n");
    let files = [
        ("test_a.py", source),
        ("pytest.ini", "[pytest]\naddopts = -m 'not slow'"),
        ("reqmatrix.toml", &(entry("a") + &entry("b"))),
    ];
    let project = Project::with_ids("a b c", &files);
    assert_eq!(
        project.cells("run", "result"),
        ["a passed", "b skipped", "c partial"]
    );
}

pub fn javascript_project(imports: &str, table: &str, skip: &str) -> Project {
    let prelude = format!(
        "{imports}\nconst record = (name) => appendFileSync(process.env.RAN, name + '\\n');\n"
    );
    let tests = format!(
        r#"describe('f(x) + [1]', () => {{
  // req:covers good
  it('works', () => record('works'));
  it('works too', () => record('decoy'));
  if (process.env.NEVER) {{
    // req:covers absent
    it('is conditional', () => {{}});
  }}
}});
// req:covers skipped
{skip}
{table}
"#
    );
    let project = Project::with_ids(IDS, &[("a.test.js", &(prelude.clone() + &tests))]);
    project.write(
        "data.test.js",
        prelude + "describe('f(x) + [1]', () => { it('works', () => record('decoy')); });\n",
    );
    std::os::unix::fs::symlink(
        repository("tests/tools/node_modules"),
        project.path("node_modules"),
    )
    .unwrap();
    project
}

const EACH: &str = "// req:covers case case=\"row 2\"\nit.each([1, 2, 23])('row %i', (n) => record(`row ${n}`));\n\
                    // req:covers partly\nit.each([1, 2])('mixed %i', (n) => { if (n === 1) throw new Error('boom'); });";

// req:covers run-javascript
#[test]
fn vitest() {
    let imports =
        "import { appendFileSync } from 'node:fs'; import { describe, it } from 'vitest';";
    let project = javascript_project(
        imports,
        EACH,
        "it.skipIf(process.pid)('is elsewhere', () => {});",
    );
    assert_exact_and_honest(
        project.write("package.json", r#"{"type": "module"}"#),
        &["row 2", "works"],
    );
}

// req:covers run-javascript
#[test]
fn jest() {
    let skip = "it('is elsewhere', () => {}, 1000);";
    let project = javascript_project("const { appendFileSync } = require('fs');", EACH, skip);
    // Jest has no conditional skip, so its set-up swaps `it` for that one title.
    project.write("skip.js", "const real = it; it = Object.assign((title, ...rest) => (title === 'is elsewhere' ? real.skip : real)(title, ...rest), real);");
    project.write(
        "package.json",
        r#"{"jest": {"setupFilesAfterEnv": ["./skip.js"]}}"#,
    );
    assert_exact_and_honest(&project, &["row 2", "works"]);
}

// req:covers run-javascript
#[test]
fn node() {
    let imports =
        "import { appendFileSync } from 'node:fs'; import { describe, it, test } from 'node:test';";
    let table = "for (const n of [1, 2, 23])\n// req:covers case case=\"row 2\"\nit(`row ${n}`, () => record(`row ${n}`));\n\
                 // req:covers partly\ntest('mixed', async (t) => { for (const n of [1, 2]) await t.test(`n ${n}`, () => { if (n === 1) throw new Error('boom'); }); });";
    let project = javascript_project(
        imports,
        table,
        "it('is elsewhere', { skip: process.pid > 0 }, () => {});",
    );
    assert_exact_and_honest(
        project.write("package.json", r#"{"type": "module"}"#),
        &["row 2", "works"],
    );
}

// req:covers run-own-command, report-formats
#[test]
fn googletest_through_a_command() {
    let source = &crate::googletest::SOURCE.replace("Values(9, 2)", "Values(1, 2)");
    let config = "[[runner]]\nname = 'gtest'\npaths = '*.cc'\ncommand = ['./t', '--gtest_filter={tests}', '--gtest_output=xml:{results}/t.xml']\n";
    let project = Project::with_ids(IDS, &[("t.cc", source), ("reqmatrix.toml", config)]);
    Run::of(
        Command::new("g++")
            .args(["t.cc", "-o", "t", "-lgtest", "-lgtest_main", "-pthread"])
            .current_dir(project.root()),
    )
    .exits(0);
    assert_exact_and_honest(&project, &["row 2", "works"]);
}

// req:covers report-formats
#[test]
fn junit_results_as_its_launcher_writes_them() {
    let source = r#"package com.example;
import org.junit.jupiter.api.*;
import org.junit.jupiter.params.*;
import org.junit.jupiter.params.provider.*;
class PingTest {
    @Nested class Inner {
        // req:covers good
        @Test @DisplayName("a name") void works() {}
    }
    // req:covers case case=2
    // req:covers absent case=9
    // req:covers partly
    @ParameterizedTest @ValueSource(ints = {1, 2}) void mixed(int n) { Assertions.assertEquals(2, n); }
    // req:covers skipped
    @Test void elsewhere() { Assumptions.assumeTrue(1 > 2); }
}
"#;
    let project = Project::with_ids(IDS, &[("src/test/java/com/example/PingTest.java", source)]);
    let wanted = [
        "junit-jupiter",
        "junit-platform",
        "opentest4j",
        "apiguardian",
        "picocli.jar",
        "univocity",
    ];
    let jars = std::fs::read_dir("/usr/share/java")
        .unwrap()
        .map(|entry| entry.unwrap().path().display().to_string());
    let classes = jars
        .filter(|jar| wanted.iter().any(|name| jar.contains(name)))
        .collect::<Vec<_>>()
        .join(":")
        + ":out";
    let java = |program: &str, line: &str| {
        Run::of(
            Command::new(program)
                .args(["-cp", &classes])
                .args(line.split(' '))
                .current_dir(project.root()),
        )
    };
    java("javac", "-d out src/test/java/com/example/PingTest.java").exits(0);
    java(
        "java",
        "org.junit.platform.console.ConsoleLauncher -c com.example.PingTest --reports-dir reports",
    )
    .exits(1);
    let results = [
        "absent not-run",
        "case passed",
        "good passed",
        "partly partial",
        "skipped skipped",
    ];
    assert_eq!(project.cells("report --results reports", "result"), results);
}
