//! The library call, as a user's own test would make it.

mod support;

use support::{Project, covering};

#[test]
fn this_repositorys_matrix_is_true() -> Result<(), reqmatrix::CheckError> {
    reqmatrix::check(env!("CARGO_MANIFEST_DIR"))
}

// req:covers check-stale, check-missing, config-found, config-strict, library-readable
#[test]
fn it_fails_as_the_command_does_and_writes_nothing() {
    let project = Project::with_ids(
        "a",
        &[("reqmatrix.toml", ""), ("tests/t.rs", &covering("t", "a"))],
    );
    let failure = || format!("{:?}", reqmatrix::check(project.path("tests")).unwrap_err());
    assert!(failure().contains("has not been generated") && !project.path("MATRIX.md").exists());

    project.run("generate").exits(0);
    reqmatrix::check(project.path("tests")).unwrap();

    project.write("tests/t.rs", "");
    assert!(
        failure().contains("error[stale-matrix]")
            && failure().contains("error[missing-cell]: `a` is missing")
    );
    project.write("reqmatrix.toml", "titel = 1\n");
    assert!(failure().contains("\n1 | titel = 1\n"), "{}", failure());
}
