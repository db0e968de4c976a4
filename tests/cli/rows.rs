//! Tests whose source has literal rows, and whose results have only some of them.

use crate::support::Project;

/// A project in which `@@` covers the requirement `a`.
fn project(manifest: (&str, &str), path: &str, source: &str) -> Project {
    Project::with_ids(
        "a",
        &[manifest, (path, &source.replace("@@", "req:covers a"))],
    )
}

/// The result of `a`, after a pass under each of `names` in each of two configurations.
fn result(project: &Project, suite: &str, class: &str, names: &[&str]) -> String {
    let case = |name| format!("<testcase classname='{class}' name='{name}'/>");
    let cases: String = names.iter().map(case).collect();
    for path in ["out/1.xml", "out/2.xml"] {
        project.write(
            path,
            format!("<testsuite name='{suite}'>{cases}</testsuite>"),
        );
    }
    project.cells("report --results out", "result").concat()
}

// req:covers csharp-rows
#[test]
fn a_theory_needs_a_result_for_each_row_that_runs() {
    let source = "using Xunit;\npublic class A {\n// @@\n[Theory, InlineData(1), InlineData(2), InlineData(2)]\n\
                  [InlineData(3, Skip = \"no\")]\n#if X\n[InlineData(4)]\n#endif\npublic void X(int n) { F(n); }\n}";
    let project = project(("T.csproj", "<Project Sdk='S'/>"), "A.cs", source);
    let result = |names: &[&str]| result(&project, "T.dll", "A", names);
    assert_eq!(result(&["X(n: 1)"]), "a not-run");
    assert_eq!(result(&["X(n: 1)", "X(n: 2)"]), "a passed");
    // xUnit shortens long arguments, so two rows may have one name.
    assert_eq!(result(&["X(n: ...)", "X(n: ...)"]), "a passed");
    assert_eq!(result(&["X"]), "a passed");
}

// req:covers rust-cases
#[test]
fn each_test_case_needs_a_result() {
    let source = "// @@\n#[test_case(1 ; \"one\")]\n#[test_case(2 ; \"two\")]\n#[test_case(3 => ignore)]\n\
                  #[cfg_attr(windows, test_case(4))]\nfn t(n: u8) { f(n) }";
    let project = project(
        ("Cargo.toml", "[package]\nname = 'd'"),
        "src/lib.rs",
        source,
    );
    assert_eq!(result(&project, "d", "d", &["t::one"]), "a not-run");
    assert_eq!(
        result(&project, "d", "d", &["t::one", "t::two"]),
        "a passed"
    );
}

// req:covers junit-rows
#[test]
fn each_value_of_a_parameterized_test_needs_a_result() {
    for (path, test) in [
        (
            "src/test/java/ATest.java",
            "@ValueSource(ints = {1, 2,}) void x(int n) { f(n); }",
        ),
        (
            "src/test/java/ATest.java",
            "@NullSource @CsvSource({\"a, b\"}) void x(String s) { f(s); }",
        ),
        (
            "src/test/kotlin/ATest.kt",
            "@ValueSource(ints = [1, 2]) fun x(n: Int) { f(n) }",
        ),
    ] {
        let source = format!(
            "import org.junit.jupiter.params.*;\nclass ATest {{\n// @@\n@ParameterizedTest {test}\n}}"
        );
        let project = project(("build.gradle", ""), path, &source);
        let result = |names: &[&str]| result(&project, "ATest", "ATest", names);
        assert_eq!(result(&["[1] 1"]), "a not-run", "{test}");
        assert_eq!(result(&["[1] 1", "[2] 2"]), "a passed", "{test}");
    }
}
