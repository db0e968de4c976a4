//! Which Kotlin tests count, and which results are theirs.

use crate::collected_junit::assert_verdict;
use crate::support::Project;

const PLAIN: &str = "package p\nclass ATest {\n// @@\n@Test fun a() {}\n}";

// req:covers kotlin-declarations
#[test]
fn a_function_counts_only_if_its_library_runs_it() {
    let (common, five, four) = ("kotlin.test.*", "org.junit.jupiter.api.*", "org.junit.*");
    let (value, disabled) = (Some("returns a value"), Some("disabled"));
    for (import, class, test, cause) in [
        (common, "class A", "fun `a b`() = runTest { f() }", None),
        (common, "class A", "@Ignore fun a() { f() }", disabled),
        (common, "@Ignore class A", "fun a() { f() }", disabled),
        (
            five,
            "class A",
            "@kotlin.test.Ignore fun a() { f() }",
            disabled,
        ),
        (five, "class A", "@org.junit.Ignore fun a() { f() }", None),
        (five, "private class A", "internal fun a() { f() }", None),
        (four, "private class A", "fun a() { f() }", Some("public")),
        (five, "object A", "fun a() { f() }", None),
        (four, "object A", "fun a() { f() }", Some("public")),
        (five, "class A", "private fun a() { f() }", Some("private")),
        (
            five,
            "class A",
            "suspend fun a() { f() }",
            Some("`suspend`"),
        ),
        (five, "class A", "fun a(): Int = f()", value),
        (five, "class A", "fun a() = assertThrows<E> { f() }", value),
        (five, "class A", "fun a() = TODO()", Some("placeholder")),
        (five, "sealed class A", "fun a() { f() }", Some("abstract")),
    ] {
        let text = format!("import {import}\n{class} {{\n// @@\n@Test {test}\n}}");
        assert_verdict(&[("A.kt", &text)], cause);
    }
    let top_level = ("ATest.kt", "// @@\n@Test fun a() { f() }");
    assert_verdict(&[top_level], Some("outside a class"));
}

// req:covers kotlin-declarations
#[test]
fn a_body_that_ends_in_a_librarys_value_is_no_test() {
    let assertj = "org.assertj.core.api.Assertions.assertThat";
    let truth = "com.google.common.truth.Truth.assertThat";
    let equal = "assertThat(f()).isEqualTo(1)";
    let both = format!("{truth}\nimport {assertj}");
    let shadowed = format!("org.assertj.core.api.Assertions.*\nimport {truth}");
    for (import, last, is_value) in [
        (assertj, equal, true),
        (assertj, "assertThat(f())\n.isTrue", true),
        ("org.assertj.core.api.Assertions.*", equal, true),
        (
            "org.assertj.core.api.Assertions",
            "Assertions.assertThatThrownBy { f() }.hasMessage(M)",
            true,
        ),
        (assertj, "assertThat(f()).isNull()", false),
        (assertj, "assertThat(f()).isEqualTo(1).let {}", false),
        (truth, equal, false),
        (&both, equal, false),
        (&shadowed, equal, false),
        ("kotlin.test.*", "assertIs<p.B>(f())", true),
        ("own.assertIs", "assertIs<B>(f())", false),
        (
            "org.junit.jupiter.api.Assertions.*",
            "assertInstanceOf(B::class.java, f())",
            true,
        ),
        ("kotlinx.coroutines.*", "launch(IO) { f() }", true),
        ("kotlinx.coroutines.*", "launch { f() }.join()", false),
        (
            "kotlin.test.*",
            "assertThrows(E::class.java, ::f).let { g(it) }",
            false,
        ),
    ] {
        let text = format!(
            "import {import}\nclass A {{\n// @@\n@Test fun a() = runBlocking {{\ng()\n{last}\n}}\n}}"
        );
        assert_verdict(&[("A.kt", &text)], is_value.then_some("returns a value"));
    }
}

// req:covers kotlin-build
#[test]
fn a_class_counts_only_if_its_build_compiles_and_runs_it() {
    let pom = |content: &str| {
        format!(
            "<project><build><plugins><plugin><artifactId>kotlin-maven-plugin</artifactId>\
             {content}</plugin></plugins></build></project>"
        )
    };
    let (bare, extension) = (pom(""), pom("<extensions>true</extensions>"));
    let listing = pom(
        "<executions><execution><id>test-compile</id><configuration>\
         <sourceDirs><source>checks</source></sourceDirs></configuration></execution></executions>",
    );
    let elsewhere = Some("folder of test sources");
    for (build, text, folder, cause) in [
        ("build.gradle.kts", "", "src/test/kotlin", None),
        ("build.gradle.kts", "", "src/commonTest/kotlin", None),
        ("build.gradle.kts", "", "src/jvmMain/kotlin", elsewhere),
        (
            "pom.xml",
            "<project/>",
            "src/test/java",
            Some("does not compile Kotlin"),
        ),
        ("pom.xml", &bare, "src/test/java", None),
        ("pom.xml", &bare, "src/test/kotlin", elsewhere),
        ("pom.xml", &extension, "src/test/kotlin", None),
        ("pom.xml", &listing, "checks", None),
    ] {
        assert_verdict(&[(build, text), (&format!("{folder}/A.kt"), PLAIN)], cause);
    }
}

// req:covers kotlin-build
#[test]
fn a_suspend_function_counts_with_junit_6() {
    let test = PLAIN.replace("fun", "suspend fun");
    let refused = Some("`suspend`");
    for (build, text, cause) in [
        ("gradle/libs.versions.toml", "junit = \"6.0.1\"", None),
        ("build.gradle", "api 'org.junit:junit-bom:6.0.1'", None),
        ("build.gradle", "api 'org.junit:junit-bom:5.9.0'", refused),
        (
            "build.gradle",
            "api 'io.kotest:kotest-runner-junit5:6.0.1'",
            refused,
        ),
    ] {
        assert_verdict(&[(build, text), ("src/test/kotlin/A.kt", &test)], cause);
    }
}

// req:covers kotlin-build
#[test]
fn inheritance_and_suites_reach_from_one_language_into_the_other() {
    let base = PLAIN.replace("class", "abstract class");
    let heir = ("B.java", "package p; class B extends ATest {}");
    assert_verdict(&[("A.kt", &base), heir], None);
    let base = ("A.java", "abstract class A {\n// @@\n@Test void a() {}\n}");
    assert_verdict(&[base, ("B.kt", "class B : Closeable, A()")], None);
    let overriding = ("B.kt", "class B : A() { override fun a() = Unit }");
    assert_verdict(&[base, overriding], Some("abstract"));
    let lamp = "class Lamp {\n// @@\n@Test void a() {}\n}";
    let suite = "@Suite @SelectClasses(Lamp::class) class AllTests";
    let files = [
        (
            "pom.xml",
            "<project><parent><artifactId>outside</artifactId></parent></project>",
        ),
        ("src/test/java/Lamp.java", lamp),
        ("src/test/kotlin/All.kt", suite),
    ];
    assert_verdict(&files, None);
}

const LAMP: &str = "package p
class LampTest {
    // req:covers a
    @Test fun `is on`() {}
    // req:covers b
    @Test internal fun `is on (at last)`() {}
    // req:covers c case=2
    @ParameterizedTest fun `has a colour`(name: String) {}
    @Nested inner class Off {
        // req:covers d
        @Test fun dark() {}
    }
}";

fn lamp() -> Project {
    let files = [
        ("build.gradle.kts", ""),
        ("src/commonTest/kotlin/Lamp.kt", LAMP),
    ];
    Project::with_ids("a b c d", &files)
}

/// The results that these cases give, each as a class, a name and what is in its element.
fn results(project: &Project, cases: &[(&str, &str, &str)]) -> String {
    let case = |(class, name, inside): &(&str, &str, &str)| {
        format!("<testcase classname='{class}' name='{name}'>{inside}</testcase>")
    };
    let cases: String = cases.iter().map(case).collect();
    project.write("r.xml", format!("<testsuite name='s'>{cases}</testsuite>"));
    project.cells("report --results r.xml", "result").join(", ")
}

// req:covers kotlin-results
#[test]
fn a_result_is_found_whatever_the_compiler_and_the_target_add_to_its_name() {
    let project = lamp();
    let plain = [
        ("p.LampTest", "is on (at last)$app_test()", ""),
        ("p.LampTest", "has a colour(String)[2]", ""),
        ("p.LampTest$Off", "dark", ""),
    ];
    assert_eq!(
        results(&project, &plain),
        "a not-run, b passed, c passed, d passed"
    );
    let of_targets = [
        ("p.LampTest", "is on()[jvm]", ""),
        ("jsNodeTest.p.LampTest", "is on[js, node]", "<skipped/>"),
        (
            "linuxX64Test.p.LampTest",
            "is on (at last)[linuxX64]",
            "<failure/>",
        ),
        ("p.LampTest", "[2] red[jvm]", ""),
        ("p.LampTest.Off", "dark()[jvm]", ""),
    ];
    assert_eq!(
        results(&project, &of_targets),
        "a passed, b failed, c passed, d passed"
    );
    let of_others = [
        ("other.p.LampTest", "is on[jvm]", ""),
        ("p.LampTest", "is on fire()[jvm]", ""),
        ("p.LampTest.Off", "dark$1()", ""),
    ];
    assert_eq!(
        results(&project, &of_others),
        "a not-run, b not-run, c not-run, d not-run"
    );
}

// req:covers kotlin-results
#[test]
fn the_failure_of_a_class_on_a_target_counts_against_the_classes_in_it() {
    let cases = [
        ("p.LampTest", "is on()[jvm]", ""),
        ("p.LampTest.Off", "dark()[jvm]", ""),
        ("p.LampTest", "executionError[jvm]", "<failure/>"),
    ];
    assert_eq!(
        results(&lamp(), &cases),
        "a failed, b not-run, c not-run, d failed"
    );
}

// req:covers kotlin-results
#[test]
fn a_class_of_one_target_takes_no_result_of_its_namesake_in_another() {
    let files = [
        (
            "src/jvmTest/kotlin/A.kt",
            &*PLAIN.replace("@@", "req:covers a"),
        ),
        (
            "src/jsTest/kotlin/A.kt",
            &PLAIN.replace("@@", "req:covers b"),
        ),
    ];
    let project = Project::with_ids("a b", &files);
    assert_eq!(
        results(&project, &[("p.ATest", "a[js, node]", "")]),
        "a not-run, b passed"
    );
    assert_eq!(
        results(&project, &[("p.ATest", "a", "")]),
        "a not-run, b not-run"
    );
}

// req:covers run-kotlin
#[test]
fn the_shared_tests_run_on_the_target_for_the_jvm() {
    let project = lamp();
    let run = project.run("run --id b --dry-run");
    run.stdout_has("gradle jvmTest ")
        .stdout_has("--tests=p.LampTest.is on (at last)$*");
    project.write("build.gradle.kts", "kotlin {\n  jvm(\"desktop\")\n}");
    project
        .run("run --id b --dry-run")
        .stdout_has("gradle desktopTest ");
}

// req:covers kotlin-whole-file
#[test]
fn a_cover_may_name_a_whole_file_and_a_spec_is_one_test() {
    let project = lamp();
    let spec = "import io.kotest.core.spec.style.StringSpec\nclass ATest : StringSpec({\n\
                // req:covers spec\n\"works\" { f() }\n})";
    let cover = "[[cover]]\nid = 'file'\ntest = 'src/commonTest/kotlin/Lamp.kt'";
    project
        .write(
            "catalogue/spec.md",
            crate::support::table("a b c d file spec"),
        )
        .write("src/test/kotlin/ATest.kt", spec)
        .write("overrides/all.toml", cover);
    assert_eq!(
        project.tests()[4..],
        [
            "file src/commonTest/kotlin/Lamp.kt",
            "spec src/test/kotlin/ATest.kt"
        ]
    );
    let run = project.run("run --id file --dry-run");
    run.stdout_has("p.LampTest.is on'")
        .stdout_has("p.LampTest$Off.dark");
}
