//! Which results are those of a C# test, in each of .NET's formats.

use crate::support::Project;

const SOURCE: &str = r#"namespace Shop;
public class Cart {
    // req:covers plain
    [Fact(DisplayName = "It adds")] public void Adds() {}
    // req:covers rows
    // req:covers row case="n: 1"
    [Theory, InlineData(1), InlineData(2)] public void Rows(int n) {}
}
public abstract class Base<T> {
    // req:covers inherited
    [Test] public void Works() {}
}
[TestFixture("a.b")] public class Heir : Base<int> {
    // req:covers named
    [TestCase(1, TestName = "one.only")] public void Counts(int n) { Assume.That(n > 0); }
}
"#;

fn project() -> Project {
    let files = [("a/T.cs", SOURCE), ("a/A.csproj", "<Project Sdk='S'/>")];
    Project::with_ids("inherited named plain row rows", &files)
}

/// Holds the cells that have a result in `xml` against those `expected`.
#[track_caller]
pub fn assert_results(project: &Project, xml: &str, expected: &[&str]) {
    project.write("results.xml", xml);
    let mut cells = project.cells("report --results results.xml", "result");
    cells.retain(|cell| !cell.ends_with("not-run"));
    assert_eq!(cells, expected, "{xml}");
}

/// Each of the `results` is `OUTCOME|CLASS|METHOD|TITLE`.
fn trx(results: &[&str], summary: &str, error: &str) -> String {
    let (mut outcomes, mut definitions) = (String::new(), String::new());
    for (id, result) in results.iter().enumerate() {
        let [outcome, class, method, title] = result.split('|').collect::<Vec<_>>()[..] else {
            panic!("{result}");
        };
        outcomes +=
            &format!("<UnitTestResult testId='{id}' testName='{title}' outcome='{outcome}'/>");
        definitions += &format!(
            r"<UnitTest id='{id}'><TestMethod codeBase='C:\bin\A.dll' className='{class}' name='{method}'/></UnitTest>"
        );
    }
    let info = match error {
        "" => String::new(),
        _ => format!("<RunInfo outcome='Error'><Text>{error}</Text></RunInfo>"),
    };
    format!(
        "<TestRun><Results>{outcomes}</Results><TestDefinitions>{definitions}</TestDefinitions>\
         <ResultSummary outcome='{summary}'><RunInfos>{info}</RunInfos></ResultSummary></TestRun>"
    )
}

const ADDS: &str = "Passed|Shop.Cart|Adds|It adds";
const WORKS: &str = "Passed|Shop.Heir(\"a.b\")|Works|Works";

// req:covers csharp-results
#[test]
fn trx_names_lead_to_their_tests() {
    let project = project();
    let cases: &[(&[&str], &[&str])] = &[
        (&[ADDS, WORKS], &["inherited passed", "plain passed"]),
        (&["Passed|Shop.Cart|It adds|It adds"], &["plain passed"]),
        (
            &["Passed|Shop.Cart, A, Version=1.0|Adds|Adds"],
            &["plain passed"],
        ),
        (&["NotExecuted|Shop.Cart|Adds|Adds"], &["plain skipped"]),
        (&["Timeout|Shop.Cart|Adds|Adds"], &["plain failed"]),
        (&["InProgress|Shop.Cart|Adds|Adds"], &[]),
        (
            &[
                "Passed|Other.Cart|Adds|Adds",
                "Passed|Shop.Cart|AddsMore|AddsMore",
            ],
            &[],
        ),
        (&["Passed|Shop.Heir|one.only|one.only"], &["named passed"]),
        (
            &[
                "Passed|Shop.Cart|Rows|Shop.Cart.Rows(n: 1)",
                "Failed|Shop.Cart|Rows|second",
            ],
            &["row passed", "rows partial"],
        ),
    ];
    for (results, expected) in cases {
        assert_results(&project, &trx(results, "Completed", ""), expected);
    }
    let rows = "><InnerResults><UnitTestResult testName='Rows (n: 1)' outcome='Passed'/>\
                <UnitTestResult testName='Rows (n: 2)' outcome='Passed'/></InnerResults></UnitTestResult>";
    let nested = trx(&["Passed|Shop.Cart|Rows|Rows"], "Completed", "").replacen("/>", rows, 1);
    assert_results(&project, &nested, &["row passed", "rows passed"]);

    project.write("cut.trx", &nested[..nested.len() - "</TestRun>".len()]);
    project
        .run("report --results cut.trx")
        .has_error("bad-results", "cut short");
}

// req:covers csharp-results
#[test]
fn a_namesake_in_another_project_is_told_apart_by_its_assembly() {
    let project = project();
    project.write("b/B.csproj", "<Project Sdk='S'/>").write(
        "b/T.cs",
        "namespace Shop; public class Cart { [Fact] void Adds() {} }",
    );
    let xml = trx(&[ADDS], "Completed", "");
    assert_results(&project, &xml, &["plain passed"]);
    assert_results(&project, &xml.replace("A.dll", "B.dll"), &[]);
    assert_results(&project, &xml.replace("A.dll", "Unknown.dll"), &[]);
    let of_java =
        "<testsuite name='Shop.Cart'><testcase classname='Shop.Cart' name='Rows'/></testsuite>";
    assert_results(&project, of_java, &[]);
}

// req:covers csharp-results
#[test]
fn a_computed_name_counts_only_if_one_test_could_have_it() {
    let source =
        "class T {\n// req:covers a\n[TestCaseSource(nameof(S))] public void A(int n) {}\n}";
    let project = Project::with_ids("a", &[("T.cs", source)]);
    let (own, other) = ("Passed|T|A(1)|A(1)", "Passed|T|Small|Small");
    assert_results(&project, &trx(&[other], "Completed", ""), &[]);
    assert_results(
        &project,
        &trx(&[own, "Failed|T|Big|Big"], "Failed", ""),
        &[],
    );
    project.replace("T.cs", "\n}", "\nobject S = Row.SetName(\"Small\");\n}");
    assert_results(&project, &trx(&[other], "Completed", ""), &["a passed"]);
    project.replace(
        "T.cs",
        "\n}",
        "\n[TestCaseSource(nameof(S))] public void B(int n) {}\n}",
    );
    assert_results(&project, &trx(&[other], "Completed", ""), &[]);
}

// req:covers csharp-results
#[test]
fn overloads_share_their_results() {
    let source = "class T {\n// req:covers a\n[Test] public void A() {} [TestCase(1)] public void A(int n) {} }";
    let project = Project::with_ids("a", &[("T.cs", source)]);
    let results = ["Passed|T|A|A", "Passed|T|A(1)|A(1)"];
    assert_results(&project, &trx(&results, "Completed", ""), &["a passed"]);
    assert_results(&project, &trx(&results[1..], "Completed", ""), &[]);
}

// req:covers csharp-outside
#[test]
fn a_failure_outside_the_tests_fails_those_around_it() {
    let project = project();
    let (cart, all) = (
        ["inherited passed", "plain failed"],
        ["inherited failed", "plain failed"],
    );
    for (summary, error, expected) in [
        (
            "Failed",
            "[xUnit.net] [Test Class Cleanup Failure (Shop.Cart)] E",
            cart,
        ),
        (
            "Failed",
            "[xUnit.net] [Test Collection Cleanup Failure (shop)] E",
            all,
        ),
        ("Failed", "TearDown failed for test fixture Shop.Cart", cart),
        (
            "Completed",
            "Class Cleanup method Cart.Stop failed. E",
            cart,
        ),
        ("Failed", "The active test run was aborted.", all),
        ("Failed", "", all),
        ("Aborted", "", all),
    ] {
        assert_results(&project, &trx(&[ADDS, WORKS], summary, error), &expected);
    }
    let made_up = "[Test Class Cleanup Failure (Shop.Cart.Adds)]";
    let results = [ADDS, WORKS, &format!("Failed||{made_up}|{made_up}")];
    assert_results(
        &project,
        &trx(&results, "Failed", "Exit code indicates failure: '2'."),
        &cart,
    );
    let ordinary = trx(&[ADDS, "Failed|X|Y|Y"], "Failed", "[xUnit.net] X.Y [FAIL]");
    assert_results(&project, &ordinary, &["plain passed"]);
}

// req:covers csharp-results, csharp-outside
#[test]
fn the_xml_of_nunit() {
    let project = project();
    for (fixture, case, expected) in [
        ("result='Passed'", "Passed", "inherited passed"),
        ("result='Passed'", "Inconclusive", "inherited skipped"),
        ("result='Warning'", "Warning", "inherited skipped"),
        (
            "result='Failed' site='TearDown'",
            "Passed",
            "inherited failed",
        ),
    ] {
        let xml = format!(
            "<test-run><test-suite type='Assembly' name='A.dll'>\
             <test-suite type='TestFixture' fullname='Shop.Heir(\"a.b\")' {fixture}>\
             <test-case name='Works' methodname='Works' classname='Shop.Base`1' result='{case}'/>\
             </test-suite></test-suite></test-run>"
        );
        assert_results(&project, &xml, &[expected]);
    }
}

// req:covers csharp-results, csharp-outside
#[test]
fn the_xml_of_xunit() {
    let project = project();
    for (errors, result, expected) in [
        ("", "Pass", "plain passed"),
        ("", "NotRun", "plain skipped"),
        (
            "<error type='test-class-cleanup' name='Shop.Cart'/>",
            "Pass",
            "plain failed",
        ),
        ("<error type='fatal'/>", "Pass", "plain failed"),
    ] {
        let xml = format!(
            "<assemblies><assembly name='/bin/A.dll'><errors>{errors}</errors><collection>\
             <test name='It adds' type='Shop.Cart' method='Adds' result='{result}'/>\
             </collection></assembly></assemblies>"
        );
        assert_results(&project, &xml, &[expected]);
    }
}

// req:covers csharp-results, csharp-outside
#[test]
fn the_xml_of_the_junit_logger() {
    let project = project();
    let xml = |class: &str, name: &str, log: &str| {
        format!(
            "<testsuites><testsuite name='A.dll'><testcase classname='{class}' name='{name}'/>\
             <system-err>{log}</system-err></testsuite></testsuites>"
        )
    };
    for name in ["Adds", "Cart.Adds", "Shop.Cart.Adds", "It adds"] {
        assert_results(&project, &xml("Shop.Cart", name, ""), &["plain passed"]);
    }
    let crash = "Warning - slow\nError - The active test run was aborted.";
    assert_results(
        &project,
        &xml("Shop.Cart", "Adds", crash),
        &["plain failed"],
    );
    assert_results(&project, &xml("Shop.Heir.one", "only", ""), &[]);
    project
        .run("report --results results.xml")
        .has_warning("bad-results", "inconclusive");
}
