//! `run` with Maven and Gradle, on the libraries of Debian's own Maven repository.

use std::process::Command;

use tempfile::TempDir;

use crate::runners::ran;
use crate::support::{Project, Run};

pub const REPOSITORY: &str = "/usr/share/maven-repo";

/// JUnit 4, since Debian's Gradle knows no later one.
const SOURCE: &str = r#"package p;
import org.junit.*;
import org.junit.runner.RunWith;
import org.junit.runners.Parameterized;
@RunWith(Parameterized.class)
public class PingTest {
    @Parameterized.Parameters public static Object[] rows() { return new Object[] {1, 2}; }
    @Parameterized.Parameter public int n;
    // req:covers good
    // req:covers absent case=9
    @Test public void works() throws Exception { Log.add("works " + n); }
    @Test public void worksToo() throws Exception { Log.add("decoy"); }
    // req:covers case case=1
    // req:covers partly
    @Test public void mixed() { Assert.assertEquals(2, n); }
    // req:covers skipped
    @Test public void elsewhere() { Assume.assumeTrue(n > 2); }
}
"#;

/// The tests are in the module `app`, which needs `core`. That has a failing test of the same name.
fn modules(build_files: &[(&str, &str)]) -> Project {
    let log = r#"package p; public class Log { public static void add(String name) throws Exception {
        try (var log = new java.io.FileWriter(System.getenv("RAN"), true)) { log.write(name + "\n"); } } }"#;
    let namesake = "package p; public class PingTest { @org.junit.Test public void works() { throw new Error(); } }";
    let project = Project::with_ids("good case absent skipped partly", build_files);
    project
        .write(".gitignore", "build\ntarget\n.gradle\n")
        .write("app/src/test/java/p/PingTest.java", SOURCE)
        .write("core/src/main/java/p/Log.java", log)
        .write("core/src/test/java/p/PingTest.java", namesake);
    project
}

/// These tools start slowly, so one run serves for every result.
#[track_caller]
pub fn assert_honest(project: &Project, skipping_args: &str) {
    let (run, names) = ran(project, "run --out kept");
    assert_eq!(names, ["works 1", "works 2"], "{}", run.stderr);
    let results = [
        "absent not-run",
        "case passed",
        "good passed",
        "partly partial",
        "skipped skipped",
    ];
    let report = "report --results kept";
    assert_eq!(
        project.cells(report, "result"),
        results,
        "{}",
        project.run(report).stderr
    );
    // The first run's reports are still there.
    let (run, _) = ran(project, &format!("run --id good -- {skipping_args}"));
    run.stdout_has("0 of 1 passed");
}

/// The version that Debian has of the artifact in this `folder` of its repository.
pub fn version(folder: &str) -> String {
    let folders = std::fs::read_dir(format!("{REPOSITORY}/{folder}"));
    let versions = folders.unwrap().map(|entry| entry.unwrap().file_name());
    versions.min().unwrap().into_string().unwrap()
}

/// The plugins that `mvn test` needs.
pub fn plugins() -> String {
    let plugin = |name| {
        let version = version(&format!("org/apache/maven/plugins/maven-{name}-plugin"));
        format!(
            "<plugin><artifactId>maven-{name}-plugin</artifactId><version>{version}</version></plugin>"
        )
    };
    ["resources", "compiler", "surefire"].map(plugin).concat()
}

/// Maven writes into its repository, so it gets a tree of links to Debian's, and a config that names it.
pub fn local_repository() -> (TempDir, String) {
    let local = TempDir::new().unwrap();
    Run::of(
        Command::new("cp")
            .args(["-rs", REPOSITORY])
            .arg(local.path()),
    )
    .exits(0);
    let config = format!(
        "[[runner]]\nname = 'maven'\nargs = ['--offline', '-Dmaven.repo.local={}/maven-repo']",
        local.path().display()
    );
    (local, config)
}

// req:covers run-maven
#[test]
fn maven() {
    let (_local, config) = local_repository();
    let pom =
        |content: &str| format!("<project><modelVersion>4.0.0</modelVersion>{content}</project>");
    let id = |name: &str| {
        format!("<groupId>p</groupId><artifactId>{name}</artifactId><version>1</version>")
    };
    let needs = |id: &str| format!("<dependencies><dependency>{id}</dependency></dependencies>");
    let module =
        |name: &str, rest: &str| pom(&format!("<parent>{}</parent>{}{rest}", id("top"), id(name)));
    let top = pom(&format!(
        "{}<packaging>pom</packaging><modules><module>app</module><module>core</module></modules>\
         <properties><maven.compiler.source>11</maven.compiler.source><maven.compiler.target>11</maven.compiler.target></properties>\
         {}<build><plugins>{}</plugins></build>",
        id("top"),
        needs("<groupId>junit</groupId><artifactId>junit</artifactId><version>4.x</version>"),
        plugins(),
    ));
    let project = modules(&[
        ("pom.xml", &top),
        ("app/pom.xml", &module("app", &needs(&id("core")))),
        ("core/pom.xml", &module("core", "")),
        ("reqmatrix.toml", &config),
    ]);
    assert_honest(&project, "-DskipTests");
}

// req:covers run-gradle
#[test]
fn gradle() {
    let build = "subprojects {\n apply plugin: 'java'\n\
                 dependencies { testImplementation files('/usr/share/java/junit4.jar', '/usr/share/java/hamcrest.jar') }\n\
                 test.onlyIf { !project.hasProperty('off') }\n}\n\
                 project(':app') { dependencies { implementation project(':core') } }";
    let project = modules(&[
        ("settings.gradle", "include 'app', 'core'"),
        ("build.gradle", build),
        (
            "reqmatrix.toml",
            "[[runner]]\nname = 'gradle'\nargs = ['--offline', '--no-daemon']",
        ),
    ]);
    assert_honest(&project, "-Poff");
    // Nothing has changed, so Gradle would call the task up to date.
    for _ in 0..2 {
        let (run, names) = ran(&project, "run --id good");
        run.exits(0);
        assert_eq!(names, ["works 1", "works 2"]);
    }
}
