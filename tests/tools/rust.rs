//! `run` with the real Cargo and nextest, under a project's own settings.

use crate::support::Project;

const RUNNERS: [&str; 2] = ["cargo", "nextest"];

fn package(ids: &str, rest_of_manifest: &str, files: &[(&str, &str)]) -> Project {
    let project = Project::with_ids(ids, files);
    let manifest = "[package]\nname = 'app'\nedition = '2021'\n[workspace]\n";
    project.write("Cargo.toml", format!("{manifest}{rest_of_manifest}"));
    project
}

fn results(project: &Project, runner: &str, args: &str) -> String {
    let config = format!("[[runner]]\nname = '{runner}'\nargs = [{args}]");
    project.write("reqmatrix.toml", config);
    project.cells("run", "result").join(", ")
}

// req:covers rust-run-features
#[test]
fn each_test_is_built_with_its_features() {
    let library = r#"
#[cfg(all(feature = "std", feature = "bare"))] compile_error!("choose one");
#[cfg(feature = "net")] mod net;
// req:covers b
#[cfg(all(feature = "bare", not(feature = "std")))] #[test] fn bare() {}
"#;
    let project = package(
        "a b",
        "[features]\ndefault = ['std']\nstd = []\nbare = []\nnet = []",
        &[
            ("src/lib.rs", library),
            ("src/net.rs", "// req:covers a\n#[test] fn connects() {}"),
        ],
    );
    for runner in RUNNERS {
        assert_eq!(results(&project, runner, ""), "a passed, b passed");
        assert_eq!(
            results(&project, runner, "'-F', 'net'"),
            "a passed, b not-run"
        );
    }
}

// req:covers rust-run-settings
#[test]
fn the_projects_settings_apply() {
    let passes_on_retry = "// req:covers a\n#[test] fn a() { \
        assert_ne!(std::env::var(\"NEXTEST_ATTEMPT\").as_deref(), Ok(\"1\")) }";
    let profiles = "[profile.ci]\nretries = 1\ndefault-filter = 'none()'\njunit.path = 'own.xml'";
    let project = package(
        "a",
        "",
        &[
            ("src/lib.rs", passes_on_retry),
            (".cargo/config.toml", "[term]\nquiet = true"),
            (".config/nextest.toml", profiles),
        ],
    );
    assert_eq!(results(&project, "cargo", ""), "a passed");
    assert_eq!(results(&project, "nextest", ""), "a failed");
    assert_eq!(
        results(&project, "nextest", "'-P', 'ci', '--fail-fast'"),
        "a passed"
    );
}

// req:covers rust-run-filters
#[test]
fn a_skipped_case_leaves_its_own_test_not_run() {
    let library = "// req:covers a\n#[rstest::rstest] fn a(#[values(1, 77)] n: u8) { assert_eq!(n, 1) }\n\
        // req:covers b\n#[rstest::rstest] fn b(#[values(1, 2)] n: u8) { assert!(n < 3) }\n\
        // req:covers c\n#[test] fn c_77() {}";
    let rstest = "[dev-dependencies]\nrstest = { version = '0.26', default-features = false }";
    let project = package("a b c", rstest, &[("src/lib.rs", library)]);
    for runner in RUNNERS {
        let results = results(&project, runner, "'--', '--skip', '77'");
        assert_eq!(results, "a not-run, b passed, c not-run", "{runner}");
    }
}

// req:covers rust-program
#[test]
fn a_program_with_no_harness_is_judged_by_its_exit_code() {
    let project = package(
        "a b",
        "[[test]]\nname = 'a'\nharness = false\n[[test]]\nname = 'b'\nharness = false",
        &[
            ("tests/a.rs", "// req:covers a\nfn main() {}"),
            (
                "tests/b.rs",
                "// req:covers b\nfn main() { assert_eq!(1, 2) }",
            ),
        ],
    );
    assert_eq!(results(&project, "cargo", ""), "a passed, b failed");
    assert_eq!(
        results(&project, "cargo", "'--no-run'"),
        "a not-run, b not-run"
    );
}

// req:covers rust-whole-path
#[test]
fn a_test_is_judged_by_the_binaries_that_have_it_and_no_other() {
    let shared = "// req:covers a\n#[test] fn a() { assert!(crate::HOLDS) }";
    let project = package(
        "a b",
        "",
        &[
            ("src/lib.rs", "#[test] fn b() {}"),
            ("tests/common/mod.rs", shared),
            ("tests/x.rs", "mod common; const HOLDS: bool = true;"),
            ("tests/y.rs", "mod common; const HOLDS: bool = false;"),
            (
                "tests/z.rs",
                "// req:covers b\n#[cfg(windows)] #[test] fn b() {}",
            ),
        ],
    );
    for runner in RUNNERS {
        assert_eq!(results(&project, runner, "'--lib'"), "a partial, b not-run");
    }
}

// req:covers rust-run-shared-build
#[test]
fn the_binaries_of_a_package_are_built_together_and_fail_apart() {
    // The first binary passes only if the second has been built by the time that it runs.
    let first = r#"// req:covers a
#[test] fn sees_sibling() {
    let own = std::env::current_exe().unwrap();
    let mut built = std::fs::read_dir(own.parent().unwrap()).unwrap();
    assert!(built.any(|it| it.unwrap().file_name().to_string_lossy().starts_with("b-")));
}"#;
    let second = "// req:covers b\n#[test] fn holds() {}";
    let project = package("a b", "", &[("tests/a.rs", first), ("tests/b.rs", second)]);
    assert_eq!(results(&project, "cargo", ""), "a passed, b passed");
    project.write("tests/b.rs", second.replace("{}", "{ broken }"));
    assert_eq!(results(&project, "cargo", ""), "a passed, b not-run");
}
