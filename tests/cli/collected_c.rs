//! Which tests of the libraries of C and C++ count, and which results are theirs.

use crate::collected_junit::assert_verdict;
use crate::support::Project;

const CATCH2: &str = "#include <catch2/catch_test_macros.hpp>\n";
const DOCTEST: &str = "#include \"doctest.h\"\n";
const CPPUTEST: &str = "#include \"CppUTest/TestHarness.h\"\n";
const UNITY: &str = "#include \"unity.h\"\n";
const FIXTURE: &str = "#include \"unity_fixture.h\"\n";
const CMOCKA: &str = "#include <cmocka.h>\n";

/// `source` after its `header`, with a cover in place of its `@@`.
fn covered(header: &str, source: &str) -> String {
    format!("{header}{}", source.replace("@@", "\n// req:covers a\n"))
}

// req:covers c-declarations
#[test]
fn a_test_counts_only_if_it_runs_and_has_to_pass() {
    let idle = Some("no macro runs it");
    for (header, source, cause) in [
        (
            CATCH2,
            r#"@@TEST_CASE("a", "[fast]") { if (x) SKIP(); }"#,
            None,
        ),
        (CATCH2, r#"@@TEST_CASE("a", "[.slow]") {}"#, Some("hides")),
        (
            CATCH2,
            r#"@@SCENARIO("a", "[!mayfail]") {}"#,
            Some("lets it fail"),
        ),
        (
            CATCH2,
            r#"@@TEST_CASE("a") { SKIP("later"); }"#,
            Some("SKIP"),
        ),
        (CATCH2, "@@TEST_CASE(NAME) {}", Some("string literal")),
        (
            DOCTEST,
            r#"@@TEST_CASE("a" * doctest::skip(is_slow())) {}"#,
            None,
        ),
        (
            DOCTEST,
            r#"TEST_SUITE("s" * doctest::skip()) { @@TEST_CASE("a") {} }"#,
            Some("`skip`"),
        ),
        (
            DOCTEST,
            r#"@@TEST_CASE_TEMPLATE_DEFINE("a", T, id) {}"#,
            Some("any types"),
        ),
        (
            "",
            "BOOST_AUTO_TEST_SUITE(s, *utf::disabled()) @@BOOST_AUTO_TEST_CASE(a) {}",
            Some("disabled"),
        ),
        (
            "",
            "@@BOOST_TEST_DECORATOR(*utf::expected_failures(1)) BOOST_AUTO_TEST_CASE(a) {}",
            Some("expected"),
        ),
        (CPPUTEST, "@@IGNORE_TEST(G, a) {}", Some("IGNORE_TEST")),
        (
            UNITY,
            "@@void opens(void) {} int main() { RUN_TEST(opens); }",
            None,
        ),
        (
            UNITY,
            "@@void test_a(void) {} int main() { /* RUN_TEST(test_a); */ }",
            idle,
        ),
        (UNITY, "@@void test_a(void) {}", idle),
        (
            UNITY,
            "@@void test_a(void) { TEST_IGNORE(); } int main() { RUN_TEST(test_a); }",
            Some("skips"),
        ),
        (
            FIXTURE,
            "@@TEST(G, a) {} void all() { RUN_TEST_CASE(G, a); }",
            None,
        ),
        (FIXTURE, "@@TEST(G, a) {}", Some("RUN_TEST_CASE")),
        (
            FIXTURE,
            "@@TEST(G, a) {} TEST_GROUP_RUNNER(G) { RUN_TEST_CASE(G, a); }",
            Some("RUN_TEST_GROUP"),
        ),
        (
            CMOCKA,
            "@@void a(void **s) {} struct CMUnitTest all[] = { cmocka_unit_test(a) };",
            None,
        ),
        (
            CMOCKA,
            "@@void test_up(void **s) {} T all[] = { cmocka_unit_test_setup(a, test_up) };",
            idle,
        ),
        (
            "",
            "@@ZTEST(s, test_a) { ztest_test_skip(); }",
            Some("ztest_test_skip"),
        ),
        (
            "",
            "ZTEST_EXPECT_FAIL(s, test_a); @@ZTEST(s, test_a) {}",
            Some("expected"),
        ),
    ] {
        assert_verdict(&[("t.c", &covered(header, source))], cause);
    }
}

// req:covers c-declarations
#[test]
fn a_generated_runner_collects_functions_by_their_names() {
    let source = covered("#include \"common.h\"\n", "@@void should_open(void) {}");
    for (path, build, cause) in [
        ("test_a.c", ("project.yml", ":project:"), None),
        (
            "a.c",
            ("project.yml", ":project:"),
            Some("no macro runs it"),
        ),
        (
            "TestA.c",
            ("project.yml", ":project:\n  :test_file_prefix: Test"),
            None,
        ),
        (
            "a.c",
            ("Makefile", "\truby generate_test_runner.rb a.c"),
            None,
        ),
    ] {
        assert_verdict(
            &[(path, &source), build, ("support/common.h", UNITY)],
            cause,
        );
    }
}

// req:covers c-groups
#[test]
fn a_cover_on_a_suite_holds_for_its_live_tests() {
    for (header, source, test) in [
        (
            DOCTEST,
            r#"@@TEST_SUITE("s") { TEST_CASE("a") {} } TEST_CASE("b") {}"#,
            "a",
        ),
        (
            DOCTEST,
            r#"@@TEST_SUITE_BEGIN("s"); TEST_CASE("a") {} TEST_SUITE_END(); TEST_CASE("b") {}"#,
            "a",
        ),
        (
            "",
            "@@BOOST_AUTO_TEST_SUITE(s) BOOST_AUTO_TEST_CASE(a) {} BOOST_AUTO_TEST_SUITE_END() BOOST_AUTO_TEST_CASE(b) {}",
            "s.a",
        ),
        (
            CPPUTEST,
            "@@TEST_GROUP(G) {}; TEST(G, a) {} IGNORE_TEST(G, b) {} TEST(H, c) {}",
            "G.a",
        ),
        (
            FIXTURE,
            "@@TEST_GROUP(G); TEST(G, a) {} TEST(G, b) {} void all() { RUN_TEST_CASE(G, a); }",
            "G.a",
        ),
        (
            "",
            "@@ZTEST_SUITE(s, 0, 0, 0, 0, 0); ZTEST(s, test_a) {} ZTEST(t, test_b) {}",
            "s.test_a",
        ),
    ] {
        let project = Project::with_ids("a", &[("t.cc", &covered(header, source))]);
        assert_eq!(project.tests(), [format!("a t.cc::{test}")], "{source}");
    }
}

// req:covers c-whole-file
#[test]
fn a_cover_may_name_a_whole_file() {
    let cover = (
        "overrides/a.toml",
        "[[cover]]\nid = 'a'\ntest = 'tests/t.cc'\n",
    );
    let project = Project::with_ids("a", &[("tests/t.cc", "TEST_CASE(\"a\") {}"), cover]);
    assert_eq!(project.tests(), ["a tests/t.cc"]);
    project.write("tests/t.cc", "TEST(S, A) {}");
    project.run("list").stderr_has("is not one test");
}

#[track_caller]
fn assert_results(files: &[(&str, &str)], expected: &[(&str, &str)]) {
    let project = Project::with_ids("a", files);
    for (results, result) in expected {
        project.write("results", results);
        let cells = project.cells("report --results results", "result");
        assert_eq!(cells, [format!("a {result}")], "{results}");
    }
}

fn suite(name: &str, cases: &str) -> String {
    format!("<testsuites><testsuite name='{name}'>{cases}</testsuite></testsuites>")
}

fn case(class: &str, name: &str) -> String {
    format!("<testcase classname='{class}' name='{name}'/>")
}

fn failed(class: &str, name: &str) -> String {
    format!("<testcase classname='{class}' name='{name}'><failure/></testcase>")
}

fn ctest(name: &str, status: &str, output: &str) -> String {
    let case = format!(
        "<testcase classname='{name}' name='{name}' status='{status}'><system-out>{output}</system-out></testcase>"
    );
    suite("Linux", &case)
}

// req:covers c-results
#[test]
fn results_of_catch2() {
    let source = covered(
        CATCH2,
        r#"@@TEST_CASE("lamp") { SECTION("on") {} } TEST_CASE("lamp/off") {}"#,
    );
    let own = |name| case("t.global", name);
    let by_name = |summary| ctest("unit.lamp", "run", &format!("Filters: \"lamp\"\n{summary}"));
    assert_results(
        &[("t.cc", &source), ("t.py", "def test_a(): pass")],
        &[
            (&suite("t", &own("lamp/on")), "passed"),
            (
                &suite("t", &(own("lamp") + &failed("t.global", "lamp/on"))),
                "failed",
            ),
            (&suite("t", &own("lamp/off")), "not-run"),
            (&suite("t", &case("org.Lamps", "lamp")), "not-run"),
            (
                &by_name("All tests passed (2 assertions in 1 test case)"),
                "passed",
            ),
            (&by_name("No tests ran"), "not-run"),
            (&by_name("test cases: 1 | 1 skipped"), "skipped"),
            (&ctest("lamp", "run", ""), "not-run"),
        ],
    );
}

// req:covers c-results
#[test]
fn results_of_doctest() {
    let source = covered(DOCTEST, r#"@@TEST_CASE("lamp") {}"#);
    let junit = |version| {
        format!(
            "<testsuite name='t' doctest_version='{version}'>{}</testsuite>",
            case("../t.cc", "lamp")
        )
    };
    let xml = |content| {
        format!(
            "<?xml version='1.0'?><doctest binary='t'><TestCase name='lamp' filename='t.cc'>{content}</TestCase></doctest>"
        )
    };
    assert_results(
        &[
            ("t.cc", &source),
            ("u.cc", &format!("{DOCTEST}TEST_CASE(\"lamp\") {{}}")),
        ],
        &[
            (&junit("2.4.11"), "passed"),
            (&suite("t", &case("u.cc", "lamp")), "not-run"),
            (
                &xml("<OverallResultsAsserts test_case_success='true'/>"),
                "passed",
            ),
            (
                &xml("<SubCase name='on'/><OverallResultsAsserts test_case_success='false'/>"),
                "failed",
            ),
            (&xml(""), "not-run"),
        ],
    );
    let project = Project::with_ids("a", &[("t.cc", &source), ("r.xml", &junit("2.4.9"))]);
    project
        .run("report --results r.xml")
        .has_error("bad-results", "--reporters=xml");
}

// req:covers c-results
#[test]
fn results_of_boost() {
    let source = covered(
        "",
        "BOOST_AUTO_TEST_SUITE(s) @@BOOST_AUTO_TEST_CASE_TEMPLATE(lamp, T, types) {}",
    );
    let own = case("s", "lamp&lt;int>");
    assert_results(
        &[("t.cc", &source)],
        &[
            (&suite("all", &own), "passed"),
            (&suite("all", &case("", "lamp&lt;int>")), "not-run"),
            (
                &suite("all", &(failed("", "s-setup-teardown") + &own)),
                "failed",
            ),
            (
                &suite("all", &(failed("", "all-setup-teardown") + &own)),
                "failed",
            ),
            (
                &suite("all", &(failed("", "t-setup-teardown") + &own)),
                "passed",
            ),
        ],
    );
}

// req:covers c-results
#[test]
fn results_of_unity() {
    let source = covered(UNITY, "@@void test_a(void) {}");
    let main = ("main.c", "int main() { RUN_TEST(test_a); }");
    let end = |tests, failures| format!("\n-----\n{tests} Tests {failures} Failures 0 Ignored \n");
    let (pass, crashed) = (
        "test/t.c:3:test_a:PASS\n",
        "test/t.c:3:test_a:PASS\nu.c:1:test_b:PASS\n",
    );
    assert_results(
        &[("test/t.c", &source), main],
        &[
            (&(pass.to_owned() + &end(1, 0)), "passed"),
            (
                &("../main.c:1:test_a:\u{1b}[42mPASS\u{1b}[0m (2 ms)".to_owned() + &end(1, 0)),
                "passed",
            ),
            (
                &("other/u.c:3:test_a:PASS".to_owned() + &end(1, 0)),
                "not-run",
            ),
            (
                &("t.c:3:test_a:IGNORE: later".to_owned() + &end(1, 0)),
                "skipped",
            ),
            (
                &("t.c:3:test_a(1):PASS\nt.c:4:test_a(2):FAIL: x:1:y:PASS".to_owned() + &end(2, 1)),
                "partial",
            ),
            (pass, "failed"),
            (&(crashed.to_owned() + &end(1, 0)), "failed"),
            (
                &ctest("t", "run", &(pass.to_owned() + &end(1, 0))),
                "passed",
            ),
            (
                &ctest("t", "fail", &(pass.to_owned() + &end(1, 0))),
                "failed",
            ),
            (&suite("test/t", "<testcase name='test_a'/>"), "passed"),
            (&suite("test/u", "<testcase name='test_a'/>"), "not-run"),
        ],
    );
    let source = covered(
        FIXTURE,
        "@@TEST(G, a) {} void all() { RUN_TEST_CASE(G, a); }",
    );
    assert_results(
        &[("t.c", &source)],
        &[
            (&("TEST(G, a)text\n PASS".to_owned() + &end(1, 0)), "passed"),
            (
                &("TEST(G, a)t.c:4::FAIL: boom".to_owned() + &end(1, 1)),
                "failed",
            ),
            (
                &("..t.c:4:TEST(G, a):FAIL: boom".to_owned() + &end(2, 1)),
                "failed",
            ),
            (&("..".to_owned() + &end(2, 0)), "not-run"),
        ],
    );
}

// req:covers c-results
#[test]
fn results_of_cmocka() {
    let source = covered(
        CMOCKA,
        "@@void lamp(void **s) {} T all[] = { cmocka_unit_test(lamp) };",
    );
    let printed = "[==========] Running 2 test(s).\n[ RUN      ] lamp\n[       OK ] lamp\n";
    let xml = suite("tests", "<testcase name='lamp'/>");
    assert_results(
        &[("t.c", &source)],
        &[
            (&xml, "passed"),
            (&suite("tests", &case("org.Lamps", "lamp")), "not-run"),
            (&ctest("t", "run", printed), "passed"),
            (
                &ctest("t", "run", &format!("{printed}[ RUN      ] exits\n")),
                "failed",
            ),
            (
                &ctest(
                    "t",
                    "run",
                    &format!("{printed}[  FAILED  ] GROUP TEARDOWN\n"),
                ),
                "failed",
            ),
        ],
    );
    let namesake = source.replace("req:", "");
    assert_results(
        &[("t.c", &source), ("u.c", &namesake)],
        &[(&xml, "not-run")],
    );
}

// req:covers c-results
#[test]
fn results_of_twister() {
    let source = covered(
        "",
        "@@ZTEST(lamp, test_lights) {} ZTEST(fan, test_spins) {}",
    );
    let result = |class, name| suite("native_sim", &case(class, name));
    assert_results(
        &[
            ("app/src/main.c", &source),
            ("app/testcase.yaml", "tests:\n  room.unit:\n"),
            ("copy/src/main.c", "ZTEST(lamp, test_lights) {}"),
            ("copy/testcase.yaml", "tests:\n  hall.unit:\n"),
        ],
        &[
            (&result("room.unit", "room.unit.lamp.lights"), "passed"),
            (&result("room.unit", "room.unit.lights"), "passed"),
            (&result("room.unit", "room.unit.fan.lights"), "not-run"),
            (&result("hall.unit", "hall.unit.lamp.lights"), "not-run"),
            (&result("native_sim:room.unit", "room.unit"), "not-run"),
        ],
    );
}

// req:covers c-declarations
#[test]
fn an_array_that_nothing_uses_runs_no_test() {
    for (rest, status) in [
        (
            "return cmocka_run_group_tests(all, NULL, NULL);",
            "a tested",
        ),
        (
            "#define RUN \\\n cmocka_run_group_tests(all, NULL, NULL)\nreturn RUN;",
            "a tested",
        ),
        ("return 0;", "a missing"),
        (
            "#if 0\nreturn cmocka_run_group_tests(all, NULL, NULL);\n#endif",
            "a missing",
        ),
    ] {
        let test = "#include <cmocka.h>\n// @@\nstatic void test_x(void **state) { f(); }"
            .replace("@@", "req:covers a");
        let array = "const struct CMUnitTest all[] = { cmocka_unit_test(test_x) };";
        let source = format!("{test}\nint main(void) {{\n{array}\n{rest}\n}}");
        assert_eq!(
            Project::with_ids("a", &[("a.c", &source)]).statuses(),
            [status],
            "{rest}"
        );
    }
}

// req:covers c-declarations
#[test]
fn a_boost_suite_is_disabled_by_another_file_of_its_program() {
    let file = |main: &str, suite: &str, body: &str| {
        format!(
            "{main}\n#include <boost/test/unit_test.hpp>\nBOOST_AUTO_TEST_SUITE({suite})\n{body}\nBOOST_AUTO_TEST_SUITE_END()"
        )
    };
    for (main, other_suite, cause) in [
        ("", "s, *utf::disabled()", Some("another file disables")),
        ("", "other, *utf::disabled()", None),
        ("#define BOOST_TEST_MAIN", "s, *utf::disabled()", None),
    ] {
        let test = file(main, "s", "// @@\nBOOST_AUTO_TEST_CASE(x) { f(); }");
        crate::collected_junit::assert_verdict(
            &[("a.cc", &test), ("b.cc", &file(main, other_suite, ""))],
            cause,
        );
    }
}
