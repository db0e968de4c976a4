//! `run` with CMake and CTest.

use crate::runners::{IDS, assert_exact_and_honest, ran};
use crate::support::Project;

/// The values are not in the order of their indices, which CTest's names do not show.
pub const SOURCE: &str = r#"#include <gtest/gtest.h>
#include <fstream>
void record(std::string name) { std::ofstream(getenv("RAN"), std::ios::app) << name << "\n"; }
// req:covers good
TEST(Ping, Works) { record("works"); }
TEST(Ping, WorksToo) { record("decoy"); }
struct Table : testing::TestWithParam<int> {};
// req:covers case case=1
// req:covers absent case=9
TEST_P(Table, Row) { record("row " + std::to_string(GetParam())); }
// req:covers partly
TEST_P(Table, Mixed) { ASSERT_EQ(GetParam(), 2) << "boom"; }
INSTANTIATE_TEST_SUITE_P(All, Table, testing::Values(9, 2));
// req:covers skipped
TEST(Ping, Elsewhere) { if (getenv("RAN")) GTEST_SKIP(); }
"#;

const LISTS: &str = "cmake_minimum_required(VERSION 3.21)\nproject(t CXX)\nenable_testing()\n\
                     find_package(GTest REQUIRED)\ninclude(GoogleTest)\nadd_executable(t t.cc)\n\
                     target_link_libraries(t GTest::gtest_main)\ngtest_discover_tests(t TEST_PREFIX unit_)\n";

// req:covers run-ctest
#[test]
fn ctest() {
    let project = Project::with_ids(
        IDS,
        &[
            ("t.cc", SOURCE),
            ("CMakeLists.txt", LISTS),
            (".gitignore", "build"),
        ],
    );
    assert_exact_and_honest(&project, &["row 2", "row 9", "works"]);

    project.replace(
        "CMakeLists.txt",
        "gtest_discover_tests(t TEST_PREFIX unit_)",
        "add_test(NAME all COMMAND t)",
    );
    assert_exact_and_honest(&project, &["row 2", "works"]);

    // The last build's program would pass.
    project.append("t.cc", "#error broken\n");
    ran(&project, "run --id good").0.stdout_has("0 of 1 passed");
}
