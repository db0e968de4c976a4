//! Which Swift tests count, how they are selected, and which results are theirs.

use crate::collected_junit::assert_verdict;
use crate::results_csharp::assert_results;
use crate::support::Project;

// req:covers swift-declarations
#[test]
fn a_function_counts_only_if_its_library_runs_it() {
    let (disabled, hidden) = (Some("disabled"), Some("does not find"));
    let (skips, fails) = (Some("skips"), Some("expected to fail"));
    let (case, plain) = ("class T: XCTestCase", "func testA() {}");
    for (block, function, other, cause) in [
        (case, plain, "", None),
        (case, "fileprivate func testA() {}", "", hidden),
        ("private class T: XCTestCase", plain, "", hidden),
        ("class T<V: P>: XCTestCase", plain, "", hidden),
        ("class T: NSObject", plain, "", Some("XCTestCase")),
        (
            "extension T",
            plain,
            "class T: B {}\nclass B: XCTestCase {}",
            None,
        ),
        ("class T: B", plain, "class B: T {}", Some("XCTestCase")),
        (
            "class T: B",
            plain,
            "class B: XCTestCase { override func setUpWithError() throws { throw XCTSkip() } }",
            skips,
        ),
        (
            case,
            "func testA() throws { try XCTSkipIf(true, \"x\") }",
            "",
            skips,
        ),
        (
            case,
            "func testA() throws { try XCTSkipIf(isSlow) }",
            "",
            None,
        ),
        (
            case,
            "func testA() throws {\n#if os(Linux)\nthrow XCTSkip()\n#endif\n}",
            "",
            None,
        ),
        (case, "func testA() { XCTExpectFailure(\"x\") }", "", fails),
        (case, "func testA() { /* TODO */ }", "", Some("placeholder")),
        (
            case,
            "// func testA() {}\nfunc testB() {}",
            "",
            Some("commented out"),
        ),
        ("struct T", "@Test private static func a() {}", "", None),
        (
            "struct T",
            "@Test(\"x\", .disabled()) func a() {}",
            "",
            disabled,
        ),
        (
            "struct T",
            "@Test(.disabled { isSlow }) func a() {}",
            "",
            None,
        ),
        (
            "struct T",
            "@Test(arguments: []) func a(n: Int) {}",
            "",
            disabled,
        ),
        (
            "struct T",
            "@available(*, unavailable) @Test func a() {}",
            "",
            disabled,
        ),
        (
            "extension T",
            "@Test func a() {}",
            "@Suite(.disabled(\"x\")) struct T {}",
            disabled,
        ),
        (
            "struct T",
            "@Test func a() { withKnownIssue(\"x\") { b() } }",
            "",
            fails,
        ),
        (
            "struct T",
            "@Test func a() { withKnownIssue { b() } when: { isSlow } }",
            "",
            None,
        ),
    ] {
        let source = format!("import XCTest\n{block} {{\n// @@\n{function}\n}}");
        assert_verdict(&[("T.swift", &source), ("Other.swift", other)], cause);
    }
}

// req:covers swift-packages
#[test]
fn a_file_counts_only_if_a_test_target_has_it() {
    let left_out = Some("no test target");
    for (target, other, cause) in [
        (r#"name: "A""#, "README", None),
        (r#"name: "B""#, "README", left_out),
        (r#"name: "B""#, "App.xcodeproj/project.pbxproj", None),
        (r#"name: "B", path: "Tests""#, "README", None),
        (r#"name: "A", exclude: ["T.swift"]"#, "README", left_out),
        (r#"name: "A", sources: ["U.swift"]"#, "README", left_out),
        (r#"name: "\(name)Tests""#, "README", None),
    ] {
        let manifest = format!("let package = Package(targets: [.testTarget({target})])");
        let test = ("Tests/A/T.swift", "// @@\n@Test func a() {}");
        assert_verdict(&[test, ("Package.swift", &manifest), (other, "")], cause);
    }
}

const SOURCE: &str = "import XCTest
class Cart: XCTestCase {
    // req:covers plain
    func testAdds() {}
    // req:covers skips
    func testOnline() throws { try connect() }
}
struct Till {
    struct Inner {
        // req:covers rows
        @Test(arguments: [1]) func sums(_ n: Int) {}
    }
    // req:covers known
    @Test func known() { if isSlow { withKnownIssue { b() } } }
}
// req:covers free
@Test func free() {}
";

fn project() -> Project {
    let helpers = "import XCTest\nfunc connect() throws { try check() }\nfunc check() throws { try XCTSkipIf(isOffline) }";
    let manifest = r#"Package(targets: [.testTarget(name: "A-Tests"), .testTarget(name: "B")])"#;
    let files = [
        ("Package.swift", manifest),
        ("Tests/A-Tests/T.swift", SOURCE),
        ("Tests/A-Tests/Helpers.swift", helpers),
    ];
    Project::with_ids("free known plain rows skips", &files)
}

fn xml(failures: usize, cases: &[(&str, &str)]) -> String {
    let case =
        |(class, name): &(&str, &str)| format!("<testcase classname='{class}' name='{name}'/>");
    let cases: String = cases.iter().map(case).collect();
    format!(
        "<testsuites><testsuite name='TestResults' failures='{failures}'>{cases}</testsuite></testsuites>"
    )
}

/// `ending` follows the start of the one test.
fn log(case: &str, ending: &str) -> String {
    let start = "Build complete!\nTest Suite 'All tests' started at 2099-01-01 10:00:00.000\n";
    format!(
        "{start}Test Case '{case}' started.\n{}\n",
        ending.replace("@@", case)
    )
}

const PASSED: &str =
    "no newlineTest Case '@@' passed (0.1 seconds).\nTest Suite 'All tests' passed at 0";

// req:covers swift-results
#[test]
fn results_are_known_by_module_type_and_labels() {
    let project = project();
    let own = [
        ("A_Tests", "free()"),
        ("A_Tests.Cart", "testAdds"),
        ("A_Tests.Till.Inner", "sums(_:)"),
    ];
    assert_results(
        &project,
        &xml(0, &own),
        &["free passed", "plain passed", "rows passed"],
    );
    assert_results(&project, &xml(1, &own[..1]), &["free failed"]);
    let others = [
        ("B", "free()"),
        ("Cart", "testAdds"),
        ("A_Tests.Till.Inner", "sums()"),
    ];
    assert_results(&project, &xml(0, &others), &[]);

    let (apple, linux) = ("-[A_Tests.Cart testAdds]", "Cart.testAdds");
    for (case, ending, expected) in [
        (apple, PASSED, "plain passed"),
        (linux, PASSED, "plain passed"),
        (
            linux,
            &PASSED.replacen("passed", "skipped", 1),
            "plain skipped",
        ),
        (
            linux,
            &PASSED.replace("tests' passed", "tests' failed"),
            "plain failed",
        ),
        (linux, "Test Case '@@' passed (0.1 seconds)", "plain failed"),
        (linux, "Fatal error", "plain failed"),
    ] {
        assert_results(&project, &log(case, ending), &[expected]);
    }
    project.write(
        "Tests/B/T.swift",
        "class Cart: XCTestCase { func testAdds() {} }",
    );
    assert_results(&project, &log(linux, PASSED), &[]);
    assert_results(&project, &log(apple, PASSED), &["plain passed"]);
}

// req:covers swift-hidden-skips
#[test]
fn a_pass_that_may_be_a_skip_or_a_known_issue_does_not_count() {
    let project = project();
    let cases = [("A_Tests.Cart", "testOnline"), ("A_Tests.Till", "known()")];
    assert_results(&project, &xml(0, &cases), &[]);
    project
        .run("report --results results.xml")
        .has_warning("bad-results", "XCTSkip")
        .has_warning("bad-results", "known issue");
    assert_results(&project, &log("Cart.testOnline", PASSED), &["skips passed"]);

    let hook = "extension Cart { override func setUpWithError() throws { try check() } }";
    project.write("Tests/A-Tests/SetUp.swift", hook);
    assert_results(&project, &xml(0, &[("A_Tests.Cart", "testAdds")]), &[]);
}

// req:covers run-swift
#[test]
fn each_library_gets_a_command_that_selects_its_tests() {
    let commands = project().run("run --dry-run --id free,plain,rows").stdout;
    let of_xctest = r"swift test --filter '^A_Tests\.Cart/testAdds(/|$)'";
    let of_testing =
        r"swift test --filter '^A_Tests\.Till/Inner/sums\(_:\)(/|$)|^A_Tests\.free\(\)(/|$)'";
    assert!(
        commands.contains(of_xctest) && commands.contains(of_testing),
        "{commands}"
    );
}
