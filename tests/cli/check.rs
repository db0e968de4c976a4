//! `check`: a stale matrix and missing cells.

use crate::matrix::generated;
use crate::support::{Project, covering, table};

// req:covers check-stale
#[test]
fn check_fails_and_says_why() {
    generated()
        .replace("MATRIX.md", "**gap**", "fine")
        .run("check")
        .exits(1)
        .has_error("stale-matrix", "edited by hand")
        .stderr_has("- | b |");
    generated()
        .replace("t.rs", "first", "renamed")
        .run("check")
        .exits(1)
        .has_error("stale-matrix", "is out of date")
        .stderr_has("[renamed]");
    generated()
        .remove("MATRIX.md")
        .run("check")
        .exits(1)
        .has_error("stale-matrix", "has not been generated");
    let project = generated();
    let before = project.read("MATRIX.md");
    project
        .write("catalogue/spec.md", table("a b c"))
        .run("check")
        .exits(1)
        .has_error("stale-matrix", "is out of date");
    assert_eq!(project.read("MATRIX.md"), before);
}

// req:covers check-missing
#[test]
fn check_fails_on_the_required_cells_only() {
    let project = Project::protocol(&[(
        "t.rs",
        &(covering("t", "ping role=both rev=all") + &covering("u", "bye")),
    )]);
    project.run("generate").exits(0);
    project
        .run("check")
        .exits(1)
        .has_error("missing-cell", "`hello` (v2..v3 as server) is missing")
        .stderr_has("req:covers hello role=server rev=v3");
    project.run("check --role client").exits(0);
    project
        .append("reqmatrix.toml", "[require]\nlevel = 'MUST'\n")
        .run("check")
        .exits(0);
    project
        .replace("t.rs", "req:covers bye", "")
        .run("generate")
        .exits(0);
    project
        .run("check")
        .exits(1)
        .has_error("missing-cell", "`bye` (v3 as client) is missing");
}
