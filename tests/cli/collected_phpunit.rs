//! PHPUnit's tests, and the files that it writes.

use crate::annotations::assert_covers_nothing;
use crate::support::Project;

const PATH: &str = "tests/ATest.php";
const TEST: &str = "// req:covers a\nfunction testA() { check(); }";

fn class(opening: &str, members: &str) -> String {
    format!(
        "<?php\nnamespace App;\nuse PHPUnit\\Framework\\{{TestCase, Attributes\\Test}};\n\
         {opening} {{\n{members}\n}}\n"
    )
}

fn test_class(members: &str) -> String {
    class("class ATest extends TestCase", members)
}

fn status(files: &[(&str, &str)]) -> String {
    Project::with_ids("a", files).statuses().concat()
}

/// The result of each cell, given cases as a file, a class, a name and what the element holds.
fn results(project: &Project, cases: &[(&str, &str, &str, &str)]) -> String {
    let cases = cases.iter().map(|(file, class, name, content)| {
        format!(
            "<testcase file='/ci/{file}' classname='{class}' name='{name}'>{content}</testcase>"
        )
    });
    let xml = format!("<testsuite>{}</testsuite>", cases.collect::<String>());
    project.write("out/junit.xml", xml);
    project.cells("report --results out", "result").join(", ")
}

// req:covers bind-php
#[test]
fn an_annotation_binds_to_its_method_or_to_those_of_its_class() {
    let members = "/**\n * req:covers a\n * @test\n */\npublic function adds() { check(); }\n\
                   # req:covers b\n#[Test]\npublic function takes() { check(); }\n\
                   public function testLast() {\n  // req:covers c\n  check();\n}\n\
                   // req:covers e\nprivate function helper() {}";
    let source = class(
        "// req:covers d\nfinal class ATest extends TestCase",
        members,
    );
    let project = Project::with_ids("a b c d e", &[(PATH, &source)]);
    let tests = project.tests().join(", ");
    assert_eq!(
        tests.replace("tests/ATest.php::ATest::", ""),
        "a adds, b takes, c testLast, d adds takes testLast"
    );
}

// req:covers bind-php, phpunit-results
#[test]
fn an_inherited_test_has_to_pass_in_each_class_that_runs_it() {
    let heir = |name: &str, members| class(&format!("class {name} extends Base"), members);
    let base = class("abstract class Base extends TestCase", TEST);
    let project = Project::with_ids(
        "a",
        &[
            ("tests/Base.php", &base),
            (PATH, &heir("ATest", "")),
            ("tests/BTest.php", &heir("BTest", "")),
            ("tests/CTest.php", &heir("CTest", "function testA() {}")),
        ],
    );
    assert_eq!(
        project.tests(),
        [r"a tests/Base.php::App\ATest::testA tests/Base.php::App\BTest::testA"]
    );
    // PHPUnit 9 gives the file of the class, and later versions that of the method.
    let first = (PATH, "App.ATest", "testA", "");
    let second = ("tests/Base.php", "App.BTest", "testA", "");
    let overriding = ("tests/CTest.php", "App.CTest", "testA", "");
    assert_eq!(results(&project, &[first, second]), "a passed");
    assert_eq!(results(&project, &[first, overriding]), "a not-run");
}

// req:covers phpunit-collected
#[test]
fn a_method_that_phpunit_does_not_run_covers_nothing() {
    let test = "// @@\nfunction testA() { check(); }";
    let unimported = "<?php class ATest extends TestCase {\n// @@\n#[Test]\nfunction a() {} }";
    assert_covers_nothing(&[
        (
            "tests/A.php",
            &class("class A extends TestCase", test),
            "does not load",
        ),
        ("tests/BTest.php", &test_class(test), "named after the file"),
        (PATH, &class("class ATest", test), "does not extend"),
        (
            PATH,
            &class("abstract class ATest extends TestCase", test),
            "inherits it",
        ),
        (
            PATH,
            &test_class("// @@\nprivate function testA() {}"),
            "not public",
        ),
        (PATH, unimported, "not on a test"),
        (
            "tests/Clock.php",
            &class("class Clock", test),
            "not on a test",
        ),
        (
            PATH,
            &test_class("// @@\n// public function testA() {}\nfunction testB() {}"),
            "commented out",
        ),
    ]);
}

// req:covers phpunit-collected
#[test]
fn the_suites_of_the_config_say_which_files_are_loaded() {
    let status = |suite: &str| {
        let config =
            format!("<phpunit><testsuites><testsuite>{suite}</testsuite></testsuites></phpunit>");
        status(&[
            ("shop/phpunit.xml.dist", &config),
            ("shop/tests/unit/ATest.php", &test_class(TEST)),
        ])
    };
    for suite in [
        "<directory>./tests/</directory>",
        "<directory suffix='.php' prefix='A'>*/unit</directory>",
        "<file>tests/unit/ATest.php</file>",
    ] {
        assert_eq!(status(suite), "a tested", "{suite}");
    }
    for suite in [
        "<directory>tests/other</directory>",
        "<directory suffix='Spec.php'>tests</directory>",
        "<directory>tests</directory><exclude>tests/unit</exclude>",
    ] {
        assert_eq!(status(suite), "a missing", "{suite}");
    }
}

// req:covers phpunit-collected
#[test]
fn a_mark_counts_if_a_version_that_the_project_allows_reads_it() {
    let counts = |version: &str, mark: &str| {
        let manifest = format!(r#"{{"require-dev": {{"phpunit/phpunit": "{version}"}}}}"#);
        let source = test_class(&format!(
            "// req:covers a\n{mark}\nfunction a() {{ check(); }}"
        ));
        status(&[("composer.json", &manifest), (PATH, &source)]) == "a tested"
    };
    let beside_attribute = r"/** @test */ #[\PHPUnit\Framework\Attributes\Group('x')]";
    assert!(counts("^9.6 || ^10.5", "#[Test]") && !counts("^9.6.12", "#[Test]"));
    assert!(counts(">=11", "/** @test */") && !counts("^12.0", "/** @test */"));
    assert!(counts("^9", beside_attribute) && !counts("^10", beside_attribute));
}

// req:covers phpunit-skipped
#[test]
fn a_hook_that_always_skips_reaches_the_classes_that_run_it() {
    let hook = "function setUp(): void { $this->markTestSkipped(); }";
    let base = class("abstract class Base extends TestCase", hook);
    let status = |own_hook: &str| {
        let source = class("class ATest extends Base", &format!("{own_hook}\n{TEST}"));
        status(&[("tests/Base.php", &base), (PATH, &source)])
    };
    assert_eq!(status(""), "a missing");
    assert_eq!(
        status("function setUp(): void { parent::setUp(); }"),
        "a missing"
    );
    assert_eq!(status("function setUp(): void {}"), "a tested");
    assert_covers_nothing(&[
        (
            PATH,
            &test_class("// @@\nfunction testA() { self::markTestIncomplete(); }"),
            "markTestIncomplete",
        ),
        (
            PATH,
            &test_class("// @@\nfunction testA() { /* TODO */ }"),
            "placeholder",
        ),
    ]);
}

// req:covers phpunit-data-sets
#[test]
fn each_data_set_that_is_spelt_out_needs_a_result() {
    let members = "// req:covers a\n// req:covers b case=\"x y\"\n// req:covers c case=#0\n\
                   /** @dataProvider rows */\nfunction testA($n) { check(); }\n\
                   static function rows() { return ['x y' => [1], [2]]; }";
    let project = Project::with_ids("a b c", &[(PATH, &test_class(members))]);
    let named = (PATH, "App.ATest", "testA with data set \"x y\"", "");
    let numbered = (PATH, "App.ATest", "testA with data set #0", "");
    assert_eq!(
        results(&project, &[named]),
        "a not-run, b passed, c not-run"
    );
    assert_eq!(
        results(&project, &[named, numbered]),
        "a passed, b passed, c passed"
    );
    project.replace(PATH, "case=#0", "case=#1");
    project.run("list").stderr_has("has no case");
}

// req:covers phpunit-results
#[test]
fn only_a_pass_of_the_method_itself_counts() {
    let project = Project::with_ids("a", &[(PATH, &test_class(TEST))]);
    for (case, expected) in [
        ((PATH, "App.ATest", "testA", ""), "a passed"),
        ((PATH, "App.ATest", "testA", "<warning/>"), "a failed"),
        ((PATH, "App.ATest", "testAB", ""), "a not-run"),
        ((PATH, "Other.ATest", "testA", ""), "a not-run"),
        (("ATest.java", "App.ATest", "testA", ""), "a not-run"),
    ] {
        assert_eq!(results(&project, &[case]), expected, "{case:?}");
    }
}

// req:covers phpunit-hooks
#[test]
fn a_failed_hook_is_read_from_the_xml_or_from_the_log_of_events() {
    let project = Project::with_ids("a", &[(PATH, &test_class(TEST))]);
    let pass = (PATH, "App.ATest", "testA", "");
    let hook = (PATH, "App.ATest", "tearDownAfterClass", "<failure/>");
    assert_eq!(results(&project, &[pass, hook]), "a failed");
    for (class, expected) in [("ATest", "a failed"), ("BTest", "a passed")] {
        let events = format!(
            "PHPUnit Started (PHPUnit 10.5.0)\nTest Suite Started (App\\{class}, 1 test)\n\
             After Last Test Method Errored (App\\Base::cleanUp)\nboom\n"
        );
        project.write("out/events.txt", events);
        assert_eq!(results(&project, &[pass]), expected);
    }
}

// req:covers phpunit-whole-file
#[test]
fn a_file_may_still_be_the_test() {
    let cover = format!("[[cover]]\nid = 'a'\ntest = '{PATH}'\n");
    let project = Project::with_ids(
        "a b",
        &[
            ("overrides/o.toml", &cover),
            (
                PATH,
                &class("class ATest extends Base", "function testA() { check(); }"),
            ),
            (
                "tests/Base.php",
                &class(
                    "abstract class Base extends TestCase",
                    "function testB() {}",
                ),
            ),
            (
                "tests/PestTest.php",
                "<?php\n// req:covers b\nit('adds', fn () => check());\n",
            ),
        ],
    );
    assert_eq!(
        project.tests(),
        ["a tests/ATest.php", "b tests/PestTest.php"]
    );
    let own = (PATH, "App.ATest", "testA", "");
    let of_pest = ("tests/PestTest.php", "Tests.PestTest", "it adds", "");
    assert_eq!(results(&project, &[own, of_pest]), "a passed, b passed");
    let inherited = ("tests/Base.php", "App.ATest", "testB", "<failure/>");
    assert_eq!(results(&project, &[own, inherited]), "a partial, b not-run");
}
