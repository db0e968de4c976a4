//! `run` with CTest and each library of C and C++ that is not GoogleTest.

use crate::runners::{IDS, assert_exact_and_honest, ran};
use crate::support::{Project, Run};

const RECORD: &str = r#"#include <stdio.h>
#include <stdlib.h>
static void record(const char *name) { FILE *log = fopen(getenv("RAN"), "a"); fprintf(log, "%s\n", name); fclose(log); }
"#;

/// For the libraries in which a test cannot skip itself. It also puts two libraries into one run.
const SKIPS: &str = "#include <gtest/gtest.h>\n// req:covers skipped\nTEST(Ping, Elsewhere) { if (getenv(\"RAN\")) GTEST_SKIP(); }\n";
const SKIPS_LISTS: &str = "find_package(GTest REQUIRED)\nadd_executable(g g.cc)\n\
                           target_link_libraries(g GTest::gtest_main)\ninclude(GoogleTest)\ngtest_discover_tests(g)\n";

/// Fails if it is ever run, as a test that has nothing to do with the selection must not be.
const UNRELATED: &str = "add_test(NAME unrelated COMMAND ${CMAKE_COMMAND} -E false)\n";
const WHOLE: &str = "add_test(NAME all COMMAND t)\n";

fn project(file: &str, source: &str, lists: &str) -> Project {
    let lists = format!(
        "cmake_minimum_required(VERSION 3.21)\nproject(t C CXX)\nenable_testing()\nadd_executable(t {file})\n{lists}\n{WHOLE}"
    );
    let source = format!("{RECORD}{source}");
    Project::with_ids(
        IDS,
        &[
            (file, &source),
            ("CMakeLists.txt", &lists),
            (".gitignore", "build"),
        ],
    )
}

fn with_skips(source: &str, lists: &str) -> Project {
    let project = project("t.cc", source, &format!("{SKIPS_LISTS}{lists}"));
    project.write("g.cc", SKIPS);
    project
}

/// The results that `report` takes from a plain run of CTest.
fn results_of_ctest(project: &Project) -> Vec<String> {
    let mut ctest = std::process::Command::new("ctest");
    ctest
        .args(["--output-junit", "r.xml"])
        .current_dir(project.path("build"));
    Run::of(ctest.env("RAN", project.path("ran.log"))).exits(8);
    project.cells("report --id good,partly --results build/r.xml", "result")
}

// req:covers run-c
#[test]
fn catch2() {
    let source = r#"#if __has_include(<catch2/catch_all.hpp>)
#include <catch2/catch_all.hpp>
#else
#include <catch2/catch.hpp>
#endif
// req:covers good
TEST_CASE("-works, [a/b] $x", "[tag]") { record("works"); CHECK(1); }
TEST_CASE("-works, [a/b] $x too") { record("decoy"); CHECK(1); }
// req:covers case case=char
// req:covers absent case=long
TEMPLATE_TEST_CASE("typed", "", int, char) { record("typed"); CHECK(1); }
// req:covers partly
SCENARIO("mixed") { GIVEN("one") { CHECK(1); } GIVEN("two") { FAIL("boom"); } }
"#;
    let lists = "find_package(Catch2 REQUIRED)\ninclude(Catch)\ntarget_link_libraries(t Catch2::Catch2WithMain)";
    let project = with_skips(source, lists);
    assert_exact_and_honest(&project, &["typed", "typed", "works"]);

    // Catch2's own discovery cannot list a name that starts with `-`.
    project.replace("t.cc", "\"-works, [a/b] $x\"", "\"works, a/b\"");
    project.replace("t.cc", "\"-works, [a/b] $x too\"", "\"works, a/b too\"");
    project.replace(
        "CMakeLists.txt",
        WHOLE,
        "catch_discover_tests(t TEST_PREFIX unit_ REPORTER console)\n",
    );
    assert_exact_and_honest(&project, &["typed", "typed", "works"]);
    assert_eq!(results_of_ctest(&project), ["good passed", "partly failed"]);
}

// req:covers run-c
#[test]
fn doctest() {
    let source = r#"#define DOCTEST_CONFIG_IMPLEMENT_WITH_MAIN
#include <doctest/doctest.h>
// req:covers good
SCENARIO("works, a/b") { record("works"); }
SCENARIO("works, a/b too") { record("decoy"); }
// req:covers case case=char
// req:covers absent case=long
TEST_CASE_TEMPLATE("typed", T, int, char) { record("typed"); }
// req:covers partly
TEST_CASE("mixed") { SUBCASE("one") { WARN(0); } SUBCASE("two") { FAIL("boom"); } }
"#;
    let project = with_skips(
        source,
        "find_package(doctest REQUIRED)\ninclude(${doctest_DIR}/doctest.cmake)",
    );
    assert_exact_and_honest(&project, &["typed", "typed", "works"]);
    project.replace("CMakeLists.txt", WHOLE, "doctest_discover_tests(t)\n");
    assert_exact_and_honest(&project, &["typed", "typed", "works"]);
    assert_eq!(results_of_ctest(&project), ["good passed", "partly failed"]);
}

// req:covers run-c
#[test]
fn boost_test() {
    let source = r#"#define BOOST_TEST_MODULE t
#include <boost/test/unit_test.hpp>
#include <boost/test/data/test_case.hpp>
namespace utf = boost::unit_test;
struct Room { ~Room() { /* teardown */ } };
BOOST_AUTO_TEST_SUITE(ping, *utf::fixture<Room>())
// req:covers good
BOOST_AUTO_TEST_CASE(works) { record("works"); }
BOOST_AUTO_TEST_CASE(works_too) { record("decoy"); }
// req:covers case case=1
// req:covers absent case=9
BOOST_DATA_TEST_CASE(table, utf::data::make({1, 2})) { record("row"); }
// req:covers partly
BOOST_DATA_TEST_CASE(mixed, utf::data::make({1, 2})) { BOOST_TEST(sample == 2, "boom"); }
// req:covers skipped
BOOST_AUTO_TEST_CASE(elsewhere, *utf::precondition([](utf::test_unit_id) { return false; })) {}
BOOST_AUTO_TEST_SUITE_END()
"#;
    let lists = "target_compile_definitions(t PRIVATE BOOST_TEST_DYN_LINK)\ntarget_link_libraries(t boost_unit_test_framework)";
    let project = project("t.cc", source, &format!("{UNRELATED}{lists}"));
    assert_exact_and_honest(&project, &["row", "row", "works"]);
    let each = "foreach(name works works_too table mixed elsewhere)\n\
                add_test(NAME ${name} COMMAND t --log_level=all --run_test=ping/${name})\nendforeach()\n";
    project.replace("CMakeLists.txt", WHOLE, each);
    assert_exact_and_honest(&project, &["row", "row", "works"]);

    project.replace("t.cc", "/* teardown */", "BOOST_TEST(false);");
    ran(&project, "run --id good").0.stdout_has("0 of 1 passed");
}

// req:covers run-c
#[test]
fn cpputest() {
    let source = r#"#include <CppUTest/CommandLineTestRunner.h>
#include <CppUTest/TestHarness.h>
TEST_GROUP(Ping) {};
// req:covers good, partly
TEST(Ping, Works) { record("works"); }
TEST(Ping, WorksToo) { record("decoy"); }
// req:covers case
// req:covers absent case=9
TEST(Ping, Prints) { record("prints"); puts("text"); }
// req:covers partly
TEST(Ping, Fails) { FAIL("boom"); }
int main(int count, char **words) { return RUN_ALL_TESTS(count, words); }
"#;
    let project = with_skips(source, "target_link_libraries(t CppUTest)");
    assert_exact_and_honest(&project, &["prints", "works"]);
    let each = "foreach(name Works WorksToo Prints Fails)\n\
                add_test(NAME Ping.${name} COMMAND t -sg Ping -sn ${name})\nendforeach()\n";
    project.replace("CMakeLists.txt", WHOLE, each);
    assert_exact_and_honest(&project, &["prints", "works"]);
    assert_eq!(
        results_of_ctest(&project),
        ["good passed", "partly partial"]
    );
}

fn cmocka_program(tests: &str, names: &[&str]) -> String {
    let listed: Vec<String> = names
        .iter()
        .map(|name| format!("cmocka_unit_test({name})"))
        .collect();
    format!(
        "#include <stdarg.h>\n#include <stddef.h>\n#include <stdint.h>\n#include <setjmp.h>\n#include <cmocka.h>\n{tests}\n\
         static int leave(void **state) {{ return 0; }}\n\
         int main(void) {{ const struct CMUnitTest tests[] = {{ {} }}; return cmocka_run_group_tests(tests, NULL, leave); }}\n",
        listed.join(", ")
    )
}

// req:covers run-c
#[test]
fn cmocka() {
    let tests = r#"// req:covers good, partly
static void pings(void **state) { record("works"); assert_true(1); }
// req:covers case
// req:covers absent case=9
static void prints(void **state) { printf("text"); }
// req:covers skipped
static void elsewhere(void **state) { if (getenv("RAN")) skip(); }"#;
    let others = r#"static void pings(void **state) { fail_msg("a namesake"); }
// req:covers partly
static void breaks(void **state) { fail_msg("boom"); }"#;
    let lists = format!(
        "{UNRELATED}add_executable(u u.c)\nadd_test(u u)\ntarget_link_libraries(u cmocka)\ntarget_link_libraries(t cmocka)"
    );
    let project = project(
        "t.c",
        &cmocka_program(tests, &["pings", "prints", "elsewhere"]),
        &lists,
    );
    project.write("u.c", cmocka_program(others, &["pings", "breaks"]));
    assert_exact_and_honest(&project, &["works"]);

    // Neither the exit code nor cmocka's own XML shows this.
    project.replace("t.c", "return 0;", "return 1;");
    ran(&project, "run --id case").0.stdout_has("0 of 1 passed");
}
