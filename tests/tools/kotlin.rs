//! `run` with Kotlin's plugins for Maven and Gradle, as Debian has them.

use crate::junit::{REPOSITORY, assert_honest, local_repository, plugins, version};
use crate::runners::IDS;
use crate::support::Project;

const SOURCE: &str = r#"package p
import org.junit.*
import org.junit.runner.RunWith
import org.junit.runners.Parameterized
fun log(name: String) = java.io.File(System.getenv("RAN")).appendText(name + "\n")
@RunWith(Parameterized::class)
class PingTest(val n: Int) {
    companion object {
        @JvmStatic @Parameterized.Parameters fun rows() = listOf(1, 2)
    }
    // req:covers good
    // req:covers absent case=9
    @Test fun `works, as 1 + 1 (#2) does!`() = log("works $n")
    @Test fun works() = log("decoy")
    // req:covers case case=1
    // req:covers partly
    @Test internal fun mixed() { Assert.assertEquals(2, n) }
    // req:covers skipped
    @Test fun `is elsewhere`() { Assume.assumeTrue(n > 2) }
}
"#;

fn project(build_files: &[(&str, &str)]) -> Project {
    let project = Project::with_ids(IDS, build_files);
    project
        .write(".gitignore", "build\ntarget\n.gradle\n")
        .write("src/test/kotlin/Ping.kt", SOURCE);
    project
}

fn kotlin_version() -> String {
    version("org/jetbrains/kotlin/kotlin-stdlib")
}

// req:covers run-kotlin
#[test]
fn maven() {
    let (_local, config) = local_repository();
    let of_kotlin = |name: &str| {
        let version = kotlin_version();
        format!(
            "<groupId>org.jetbrains.kotlin</groupId><artifactId>{name}</artifactId><version>{version}</version>"
        )
    };
    let pom = format!(
        "<project><modelVersion>4.0.0</modelVersion><groupId>p</groupId><artifactId>p</artifactId><version>1</version>\
         <dependencies><dependency>{}</dependency>\
         <dependency><groupId>junit</groupId><artifactId>junit</artifactId><version>4.x</version></dependency></dependencies>\
         <build><plugins>{}<plugin>{}<executions><execution><goals><goal>test-compile</goal></goals>\
         <configuration><sourceDirs><sourceDir>src/test/kotlin</sourceDir></sourceDirs></configuration>\
         </execution></executions></plugin></plugins></build></project>",
        of_kotlin("kotlin-stdlib"),
        plugins(),
        of_kotlin("kotlin-maven-plugin"),
    );
    let project = project(&[("pom.xml", &pom), ("reqmatrix.toml", &config)]);
    assert_honest(&project, "-Dmaven.test.skip");
}

// req:covers run-kotlin
#[test]
fn gradle() {
    let repositories = format!("repositories {{ maven {{ url 'file://{REPOSITORY}' }} }}");
    let build = format!(
        "buildscript {{ {repositories}\n dependencies {{ classpath 'org.jetbrains.kotlin:kotlin-gradle-plugin:{}' }} }}\n\
         apply plugin: 'kotlin'\n{repositories}\n\
         dependencies {{ testImplementation files(['junit4', 'hamcrest', 'kotlin-stdlib'].collect {{ \"/usr/share/java/${{it}}.jar\" }}) }}\n\
         test.onlyIf {{ !project.hasProperty('off') }}\n",
        kotlin_version(),
    );
    let config = "[[runner]]\nname = 'gradle'\n\
                  args = ['--offline', '--no-daemon', '-Dkotlin.compiler.execution.strategy=in-process']";
    let project = project(&[
        ("settings.gradle", "rootProject.name = 'ping'"),
        ("build.gradle", &build),
        ("reqmatrix.toml", config),
    ]);
    assert_honest(&project, "-Poff");
}
