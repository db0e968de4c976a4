//! Which Java tests count, and which results are theirs.

use crate::support::Project;

const TEST: &str = "// @@\n@Test public void a() {}";

/// Whether the annotation at `@@` covers anything. If not, the warning must give the `cause`.
#[track_caller]
pub fn assert_verdict(files: &[(&str, &str)], cause: Option<&str>) {
    let project = Project::with_ids("a", &[]);
    for (path, text) in files {
        project.write(path, text.replace("@@", "req:covers a"));
    }
    let status = if cause.is_some() {
        "a missing"
    } else {
        "a tested"
    };
    assert_eq!(project.statuses(), [status], "{files:?}");
    if let Some(cause) = cause {
        project.run("list").has_diagnostic("warning[", cause);
    }
}

fn class(name: &str) -> String {
    format!("package p;\npublic class {name} {{\n{TEST}\n}}")
}

fn pom(plugin: &str, content: &str) -> String {
    format!(
        "<project><artifactId>top</artifactId><build><plugins><plugin><artifactId>{plugin}</artifactId>\
         {content}</plugin></plugins></build></project>"
    )
}

// req:covers junit-build
#[test]
fn a_class_counts_only_if_its_build_runs_it() {
    let surefire = |settings| {
        pom(
            "maven-surefire-plugin",
            &format!("<configuration>{settings}</configuration>"),
        )
    };
    let specs = surefire("<includes><include>**/*Spec.java</include></includes>");
    let excluding = surefire("<excludes><exclude>p/Slow*.java</exclude></excludes>");
    let regex = surefire("<includes><include>%regex[.*]</include></includes>");
    let failsafe = pom("maven-failsafe-plugin", "");
    let moved = "<project><build><testSourceDirectory>${basedir}/test</testSourceDirectory></build></project>";
    let (folder, name) = (
        Some("folder of test sources"),
        Some("includes and excludes"),
    );
    for (build, text, source, own, cause) in [
        ("README.md", "", "src/main/java", "ATest", folder),
        ("README.md", "", "checks", "Lamp", None),
        ("build.gradle", "", "src/it/java", "Lamp", None),
        ("build.gradle", "", "src/test/resources", "ATest", folder),
        ("build.gradle", "", "test", "ATest", folder),
        ("build.gradle", "srcDirs = ['test']", "test", "ATest", None),
        ("pom.xml", "<project/>", "src/test/java", "ATests", None),
        ("pom.xml", "<project/>", "src/test/java", "Lamp", name),
        ("pom.xml", "<project/>", "src/test/java", "AIT", name),
        ("pom.xml", "<project/>", "test", "ATest", folder),
        ("pom.xml", moved, "test", "ATest", None),
        ("pom.xml", &failsafe, "src/test/java", "AIT", None),
        ("pom.xml", &specs, "src/test/java", "ASpec", None),
        ("pom.xml", &specs, "src/test/java", "ATest", name),
        ("pom.xml", &excluding, "src/test/java", "SlowTest", name),
        ("pom.xml", &regex, "src/test/java", "Lamp", None),
        (
            "pom.xml",
            &surefire("<skip>true</skip>"),
            "src/test/java",
            "ATest",
            name,
        ),
    ] {
        let path = format!("{source}/p/{own}.java");
        assert_verdict(&[(build, text), (&path, &class(own))], cause);
    }
    let child = (
        "m/pom.xml",
        "<project><parent><artifactId>top</artifactId></parent></project>",
    );
    assert_verdict(
        &[
            ("pom.xml", &specs),
            child,
            ("m/src/test/java/p/ASpec.java", &class("ASpec")),
        ],
        None,
    );
}

// req:covers junit-build
#[test]
fn a_suite_or_a_runner_takes_in_a_class_of_any_name() {
    let (pom, lamp) = (("pom.xml", "<project/>"), class("Lamp"));
    let lamp = ("src/test/java/p/Lamp.java", &*lamp);
    let suite = |name: &str| format!("@Suite @SelectClasses({{Lamp.class}}) class {name} {{}}");
    assert_verdict(
        &[
            pom,
            lamp,
            ("src/test/java/AllTests.java", &suite("AllTests")),
        ],
        None,
    );
    assert_verdict(
        &[pom, lamp, ("src/test/java/All.java", &suite("All"))],
        Some("includes"),
    );
    assert_verdict(
        &[
            pom,
            lamp,
            (
                "reqmatrix.toml",
                "[[runner]]\nname = 'maven'\npaths = 'src/**'",
            ),
        ],
        None,
    );
    for (opening, cause) in [
        ("class ATest { static class InnerTest", Some("includes")),
        ("class ATest { @Nested class Inner", None),
        (
            "@RunWith(Enclosed.class) class ATest { static class Inner",
            None,
        ),
    ] {
        assert_verdict(
            &[
                pom,
                (
                    "src/test/java/ATest.java",
                    &format!("{opening} {{\n{TEST} }} }}"),
                ),
            ],
            cause,
        );
    }
}

// req:covers junit-declarations
#[test]
fn each_library_has_its_own_rules() {
    let (four, five, ng) = (
        "org.junit.Test",
        "org.junit.jupiter.api.*",
        "org.testng.annotations.Test",
    );
    for (import, members, cause) in [
        (four, "@Test void a() {}", Some("public")),
        (five, "@Test void a() {}", None),
        (five, "@Test int a() { return 1; }", Some("returns a value")),
        (five, "@TestFactory void a() {}", Some("gives no tests")),
        (five, "@Ignore @Test void a() {}", None),
        (four, "@Ignore @Test public void a() {}", Some("disabled")),
        (ng, "@Test static void a() {}", None),
        (
            ng,
            "@Test(invocationCount = 0) void a() {}",
            Some("disabled"),
        ),
        (
            ng,
            "@Test void a() { throw new SkipException(\"\"); }",
            Some("never holds"),
        ),
        (
            four,
            "@Test public void a() { org.junit.Assume.assumeTrue(\"why\", false); }",
            Some("never holds"),
        ),
        (
            five,
            "@Test void a() { if (ok()) return; assumeTrue(false); }",
            None,
        ),
        (five, "@Test void a() { abort(); }", None),
        (
            five,
            "@Test void a() {} @BeforeAll static void up() { Assumptions.abort(); }",
            Some("set-up"),
        ),
        (
            five,
            "@Test void a() {} @Before void up() { assumeTrue(false); }",
            None,
        ),
        (
            five,
            "@Test void a() { fail(\"Not yet implemented\"); }",
            Some("placeholder"),
        ),
        (five, "@Test void a() { /* TODO */ }", Some("placeholder")),
        (five, "@Test void a() { run(); /* TODO */ }", None),
    ] {
        let source = format!("import {import};\npublic class A {{\n// @@\n{members} }}");
        assert_verdict(&[("A.java", &source)], cause);
    }
    let base = (
        "Base.java",
        "class Base { @BeforeEach void up() { assumeTrue(false); } }",
    );
    for (members, cause) in [("", Some("set-up")), ("@BeforeEach void up() {}", None)] {
        assert_verdict(
            &[
                base,
                (
                    "A.java",
                    &format!("class A extends Base {{\n{TEST} {members} }}"),
                ),
            ],
            cause,
        );
    }
    let old = "public class A extends TestCase {\n// @@\npublic void testA() {} }";
    assert_eq!(
        Project::with_ids("a", &[("A.java", &old.replace("@@", "req:covers a"))]).tests(),
        ["a A.java::A::testA"]
    );
}

// req:covers junit-inherited
#[test]
fn an_abstract_class_runs_through_its_subclasses() {
    let base = format!("package p; abstract class Base {{\n{TEST} }}");
    let no_heir = Some("no class that runs inherits it");
    for (heir, cause) in [
        ("package p; class A extends Base {}", None),
        (
            "package q; import p.Base; abstract class Mid extends Base {} class A extends Mid {}",
            None,
        ),
        ("package q; class A extends Base {}", no_heir),
        ("package p; abstract class A extends Base {}", no_heir),
        ("package p; @Disabled class A extends Base {}", no_heir),
        (
            "package p; class A extends Base { public void a() {} }",
            no_heir,
        ),
    ] {
        assert_verdict(&[("Base.java", &base), ("A.java", heir)], cause);
    }
    let heirs = "package p; class A extends Base {} class B extends Base {}";
    let project = Project::with_ids(
        "a",
        &[
            ("Base.java", &base.replace("@@", "req:covers a")),
            ("A.java", heirs),
            ("build.gradle", "srcDir"),
        ],
    );
    project
        .run("run --dry-run")
        .stdout_has("--tests=p.A.a --tests=p.B.a");
    project.write("r/a.xml", suite("p.A", &["a()"]));
    assert_eq!(results(&project), "a passed");
    project.write("r/b.xml", suite("p.B", &["!a()"]));
    assert_ne!(results(&project), "a passed");
}

// req:covers junit-groups
#[test]
fn a_cover_on_a_class_holds_for_its_live_tests() {
    let source = "class A { @Test void outside() {}\n// @@\n@Nested class B { @Test void b() {} @Disabled @Test void c() {} } }";
    let project = Project::with_ids("a", &[("A.java", &source.replace("@@", "req:covers a"))]);
    assert_eq!(project.tests(), ["a A.java::A::B::b"]);
}

const LAMP: &str = r#"package p;
@DisplayName("A lamp") class LampTest {
  // @@ a
  @Test @DisplayName("hums when lit") void hums() {}
  // @@ b case=2
  @ParameterizedTest void shows(String colour) {}
  // @@ c
  @ParameterizedTest(name = "{0} is bright") void bright(String colour) {}
  @Nested class Off {
    // @@ d
    @Test void dark() {}
  }
}"#;

fn lamp() -> Project {
    Project::with_ids(
        "a b c d",
        &[(
            "m/src/test/java/p/LampTest.java",
            &LAMP.replace("@@", "req:covers"),
        )],
    )
}

/// A name that starts with `!` has failed.
fn suite(class: &str, names: &[&str]) -> String {
    let case = |name: &&str| {
        let failure = if name.starts_with('!') {
            "<failure/>"
        } else {
            ""
        };
        format!(
            "<testcase classname='{class}' name='{}'>{failure}</testcase>",
            name.trim_start_matches('!')
        )
    };
    format!(
        "<testsuite name='{class}'>{}</testsuite>",
        names.iter().map(case).collect::<String>()
    )
}

fn results(project: &Project) -> String {
    project.cells("report --results r", "result").join(", ")
}

// req:covers junit-result-names
#[test]
fn results_are_known_by_each_tools_names() {
    let project = lamp();
    for (class, nested, names) in [
        (
            "p.LampTest",
            "p.LampTest$Off",
            ["hums when lit", "[2] green", "red is bright"],
        ),
        (
            "p.LampTest",
            "p.LampTest$Off",
            ["hums", "shows(String)[2]", "bright{String}[1]"],
        ),
        (
            "A lamp",
            "A lamp Off",
            [
                "hums when lit",
                "shows(String)[2] green",
                "bright(String) red is bright",
            ],
        ),
    ] {
        project
            .write("r/a.xml", suite(class, &names))
            .write("r/b.xml", suite(nested, &["dark()"]));
        assert_eq!(results(&project), "a passed, b passed, c passed, d passed");
    }
    project.write("r/a.xml", suite("p.LampTest", &["[2] red is bright"]));
    project.write("r/b.xml", suite("LampTest$Off", &["dark()"]));
    assert_eq!(
        results(&project),
        "a not-run, b not-run, c not-run, d not-run"
    );
    project
        .run("report --results r")
        .has_warning("ambiguous-result", "counts for none");
}

// req:covers junit-result-names
#[test]
fn a_result_of_another_module_or_an_inherited_test_does_not_count() {
    let project = lamp();
    project.write("n/src/test/kotlin/LampTest.kt", "");
    project.write(
        "n/build/test-results/a.xml",
        suite("p.LampTest", &["hums when lit"]),
    );
    assert_eq!(
        project.cells("report --results n/build", "result")[0],
        "a not-run"
    );
    project.replace(
        "m/src/test/java/p/LampTest.java",
        "class LampTest",
        "class LampTest extends Base",
    );
    project.write(
        "Base.java",
        "package p; abstract class Base { @ParameterizedTest void inherited(int n) {} }",
    );
    project.write("r/a.xml", suite("p.LampTest", &["[2] 7", "hums when lit"]));
    assert_eq!(
        results(&project),
        "a passed, b not-run, c not-run, d not-run"
    );
}

// req:covers junit-class-failures
#[test]
fn the_failure_of_a_class_counts_against_the_classes_in_it() {
    let project = lamp();
    project.write("r/b.xml", suite("p.LampTest$Off", &["dark()"]));
    for name in [
        "!executionError",
        "!initializationError",
        "!classMethod",
        "!p.LampTest",
    ] {
        project.write("r/a.xml", suite("p.LampTest", &["hums when lit", name]));
        assert_eq!(
            results(&project),
            "a failed, b not-run, c not-run, d failed"
        );
    }
    project.write("r/a.xml", suite("p.LampTest", &["hums when lit"]));
    project.write(
        "r/b.xml",
        suite("p.LampTest$Off", &["dark()", "!executionError"]),
    );
    assert_eq!(
        results(&project),
        "a passed, b not-run, c not-run, d failed"
    );
}

// req:covers junit-retries
#[test]
fn only_a_test_that_runs_once_can_have_been_retried() {
    let project = lamp();
    project.write("r/a.xml", suite("p.LampTest$Off", &["!dark()", "dark()"]));
    project.write(
        "r/b.xml",
        suite("p.LampTest", &["!red is bright", "red is bright"]),
    );
    let results = project.cells("report --results r", "result");
    assert_ne!(results[2], "c passed");
    assert_eq!(results[3], "d passed");
    project
        .run("report --results r")
        .has_warning("test-flaky", "dark");
}

// req:covers run-own-build-command
#[test]
fn a_command_that_gives_its_own_results_is_not_the_built_in_runner() {
    let project = lamp();
    project.write("settings.gradle", "").write("gradlew", "");
    let line = "./gradlew test -Dorg.gradle.configuration-cache=false --project-dir=./m --tests=p.LampTest.hums";
    project.run("run --dry-run --id a").stdout_has(line);
    project.write(
        "reqmatrix.toml",
        "[[runner]]\nname = 'gradle'\npaths = 'm/**'\ncommand = ['make', 'check']\nresults = 'r'",
    );
    assert_eq!(project.run("run --dry-run --id a").stdout, "make check\n");
}

// req:covers junit-declarations
#[test]
fn the_set_up_of_a_superclass_is_found_through_imports() {
    let base = "package b; import org.junit.jupiter.api.*;\npublic class Base { @BeforeEach void up() { Assumptions.assumeTrue(false); } }";
    for (import, cause) in [
        ("b.Middle", Some("assumption")),
        ("b.*", Some("assumption")),
        ("library.Middle", None),
    ] {
        let test = format!(
            "package a; import {import}; import org.junit.jupiter.api.*;\nclass ATest extends Middle {{\n// @@\n@Test void x() {{ f(); }}\n}}"
        );
        assert_verdict(
            &[
                ("build.gradle", ""),
                ("src/test/java/a/ATest.java", &test),
                (
                    "src/test/java/b/Middle.java",
                    "package b; public class Middle extends Base {}",
                ),
                ("src/test/java/b/Base.java", base),
            ],
            cause,
        );
    }
}
