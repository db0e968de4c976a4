//! Which of GoogleTest's tests count, and which results are theirs.

use crate::collected_junit::assert_verdict;
use crate::support::Project;

// req:covers googletest-declarations
#[test]
fn a_test_counts_only_if_it_can_run() {
    let (fixture, idle) = (Some("fixture"), Some("never instantiated"));
    let base = "struct B : Test { void SetUp() override { GTEST_SKIP(); } };";
    for (before, test, cause) in [
        (
            "struct F : Test { static void SetUpTestSuite() { GTEST_SKIP(); } };",
            "TEST_F(F, A) {}",
            fixture,
        ),
        (
            "struct F : Test { void SetUp(); }; void F::SetUp() { GTEST_SKIP(); }",
            "TEST_F(F, A) {}",
            fixture,
        ),
        (
            &format!("{base} class F : public B {{}};"),
            "TEST_F(F, A) {}",
            fixture,
        ),
        (&format!("{base} using F = B;"), "TEST_F(F, A) {}", fixture),
        (
            &format!("{base} struct F : B {{ void SetUp() {{ B::SetUp(); }} }};"),
            "TEST_F(F, A) {}",
            fixture,
        ),
        (
            &format!("{base} struct F : B {{ void SetUp() {{}} }};"),
            "TEST_F(F, A) {}",
            None,
        ),
        (
            "",
            "TEST(F, A) {\n#ifdef _WIN32\nGTEST_SKIP();\n#endif\n}",
            None,
        ),
        (
            "",
            "TEST(F, A) { FAIL() << \"Not implemented\"; }",
            Some("placeholder"),
        ),
        ("", "TEST(F, A) { /* TODO */ }", Some("placeholder")),
        ("", "TEST_P(F, A) {}", idle),
        (
            "",
            "TYPED_TEST_P(F, A) {} REGISTER_TYPED_TEST_SUITE_P(F, A);",
            idle,
        ),
        (
            "",
            "TEST_P(F, A) {} INSTANTIATE_TEST_SUITE_P(DISABLED_All, F, Values(1));",
            idle,
        ),
        ("", "TEST_P(Elsewhere, A) {}", None),
        (
            "#define ROWS(s) \\\n INSTANTIATE_TEST_SUITE_P(All, s, Values(1))",
            "TEST_P(F, A) {} ROWS(F);",
            None,
        ),
    ] {
        let other = (
            "u.cc",
            "INSTANTIATE_TEST_SUITE_P(All, Elsewhere, Values(1));",
        );
        assert_verdict(
            &[("t.cc", &format!("{before}\n// @@\n{test}")), other],
            cause,
        );
    }
}

// req:covers googletest-groups
#[test]
fn a_cover_on_a_fixture_holds_for_the_tests_that_follow_it() {
    let source = "// @@\nstruct F : Test {};\nTEST_F(F, A) {}\nTEST(G, B) {}\n";
    let project = Project::with_ids("a", &[("t.cc", &source.replace("@@", "req:covers a"))]);
    assert_eq!(project.tests(), ["a t.cc::F.A"]);
    project.append("t.cc", "TEST_F(F, C) {}");
    assert_eq!(project.statuses(), ["a missing"]);
}

// req:covers googletest-results
#[test]
fn results_are_known_by_their_whole_names() {
    let source = "// @@\nTEST(Lamp, Lights) {}".replace("@@", "req:covers a");
    let project = Project::with_ids("a", &[("t.cc", &source)]);
    let ctest = |name: &str, output: &str| {
        format!(
            "<testcase classname='{name}' name='{name}' status='run'><system-out>{output}</system-out></testcase>"
        )
    };
    let own = "<testcase classname='Lamp' name='Lights'/></testsuite>";
    let environment =
        "<testsuite name='NonTestSuiteFailure'><testcase name=''><failure/></testcase>";
    for (cases, result) in [
        (ctest("Lamp.Lights", ""), "a passed"),
        (
            ctest("unit_Lamp.Lights", "Note: Google Test filter = Lamp.Lights"),
            "a passed",
        ),
        (
            ctest(
                "Lamp.Lights",
                "[==========] Running 0 tests from 0 test suites.",
            ),
            "a not-run",
        ),
        (
            ctest("Lamp.Lights", "[  SKIPPED ] Lamp.Lights"),
            "a skipped",
        ),
        (ctest("Lamp.Lights", "[  FAILED  ] Lamp.Lights"), "a failed"),
        (ctest("Lamp.Lights", "Global test environment set-up.\n[ RUN      ] Lamp.Lights"), "a not-run"),
        ("<testcase classname='Lamp' name='Lights' result='completed' timestamp='1970-01-01T00:00:00.000'/>".into(), "a not-run"),
        (ctest("Lamp/Other.Lights", ""), "a not-run"),
        (
            "<testcase classname='Lamp' name='Lights' file='/ci/vendor/u.cc'/>".into(),
            "a not-run",
        ),
        (format!("{own}{environment}"), "a failed"),
    ] {
        project.write(
            "r.xml",
            format!("<testsuites><testsuite name='s'>{cases}</testsuite></testsuites>"),
        );
        assert_eq!(
            project.cells("report --results r.xml", "result"),
            [result],
            "{cases}"
        );
    }
}

// req:covers googletest-results
#[test]
fn output_that_ctest_cut_is_a_pass_only_with_its_verdict() {
    let source = "// @@\nTEST(Lamp, Lights) {}".replace("@@", "req:covers a");
    let project = Project::with_ids("a", &[("t.cc", &source)]);
    let start = "[----------] Global test environment set-up.\n[ RUN      ] Lamp.Lights";
    let report = |output: &str| {
        let cut = "The rest of the test output was removed since it exceeds the threshold";
        let case = "<testcase classname='Lamp.Lights' name='Lamp.Lights' status='run'>";
        project.write(
            "r.xml",
            format!(
                "<testsuite>{case}<system-out>{output}\n{cut}</system-out></testcase></testsuite>"
            ),
        );
        project.run("report --results r.xml")
    };
    for output in [start, "noise before the tests"] {
        report(output)
            .exits(1)
            .has_warning("bad-results", "CTest cut off")
            .stderr_has("--test-output-size-passed");
    }
    report(&format!("{start}\n[       OK ] Lamp.Lights")).exits(0);
}

// req:covers googletest-declarations
#[test]
fn a_fixture_is_read_in_the_header_that_its_test_includes() {
    let header = "class F : public testing::Test { void SetUp() override { GTEST_SKIP(); } };";
    let skips = Some("its fixture always");
    for (before, fixture, cause) in [
        ("#include \"support/f.h\"", "F", skips),
        ("#include <support/f.h>\nstruct G : F {};", "G", skips),
        (
            "#include <support/f.h>\nstruct G : F { void SetUp() override {} };",
            "G",
            None,
        ),
        ("#include \"other.h\"", "F", None),
    ] {
        let test = format!("{before}\n// @@\nTEST_F({fixture}, A) {{ f(); }}");
        assert_verdict(
            &[("tests/t.cc", &test), ("include/support/f.h", header)],
            cause,
        );
    }
}

// req:covers c-cmake-lists
#[test]
fn a_file_that_a_hand_written_cmake_list_leaves_out_is_not_built() {
    let check = |script: &str, others: &[(&str, &str)], cause| {
        let script = format!("add_executable(all old_test.cc)\n{script}");
        let project = [
            ("t/CMakeLists.txt", &*script),
            ("t/old_test.cc", "TEST(Old, A) { f(); }"),
            ("t/new_test.cc", "// @@\nTEST(New, A) { f(); }"),
        ];
        assert_verdict(&[&project, others].concat(), cause);
    };
    for script in [
        "",
        "# target_sources(all PRIVATE new_test.cc)",
        "#[[\ntarget_sources(all PRIVATE new_test.cc)\n]]",
        "target_sources(all PRIVATE ${DIR}/renew_test.cc)",
        "new_test(all)",
    ] {
        check(script, &[], Some("CMake lists"));
    }
    for script in [
        "message(\"#\") target_sources(all PRIVATE \"${DIR}/new_test.cc\")",
        "target_sources(all PRIVATE $<$<BOOL:${X}>:new_test.cc>)",
        "add_unit(new_test)",
        "add_executable(${name} ${name}_test.cc)",
        "file(GLOB more *.cc)",
        "aux_source_directory(. more)",
        "file(STRINGS list.txt more)",
        "include(${PLATFORM}.cmake)",
    ] {
        check(script, &[], None);
    }
    for module in ["add_executable(${n} test_${n}.cc)", "set(more new_test.cc)"] {
        let module = [("cmake/Unit.cmake", module)];
        check("include(Unit)", &module, None);
        check("", &module, Some("CMake lists"));
    }
    let written_by_cmake = [("t/Makefile", ""), (".gitignore", "Makefile")];
    check("", &written_by_cmake, Some("CMake lists"));
    let runner = "[[runner]]\nname = 'ctest'\npaths = 't'";
    for other in [
        ("CMakeLists.txt", "file(GLOB_RECURSE more *.cc)"),
        ("other/CMakeLists.txt", "add_executable(b ../t/new_test.cc)"),
        ("other/CMakeLists.txt", "file(GLOB more ../t/*_test.cc)"),
        ("all.cc", "#include \"t/new_test.cc\""),
        ("t/BUILD.bazel", ""),
        ("t/third_test.cc", "TEST(Third, A) { f(); }"),
        ("reqmatrix.toml", runner),
    ] {
        check("", &[other], None);
    }
}
