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

// req:covers hook-tracked-only
#[test]
fn a_hook_counts_no_test_that_the_commit_would_lack() {
    let project = Project::with_ids("a b", &[("old.rs", &covering("t", "a"))]);
    project.commit();
    project.write("new.rs", covering("t", "b"));
    project.run("generate").exits(0);
    project.run("check").exits(0);
    project
        .run("check --tracked")
        .exits(1)
        .has_error("missing-cell", "`b`")
        .stderr_has("does not track them: `MATRIX.md`, `new.rs`");
    let cover = "[[cover]]\nid = 'b'\ntest = 'new.rs::t'\n";
    project
        .write("overrides/a.toml", cover)
        .git("add overrides");
    project
        .run("check --tracked")
        .stderr_has("error[unknown-test]");
    project.git("add new.rs");
    project.run("check --tracked").exits(0);
}

// req:covers hook-tracked-only
#[test]
fn a_lock_file_that_is_not_yet_tracked_still_counts_in_a_hook() {
    let project = Project::with_ids("a", &[("t.rs", &covering("t", "a"))]);
    project.commit().run("generate").exits(0);
    project.replace("catalogue/spec.md", "MUST", "MUST NOT");
    project.run("generate --tracked").exits(0);
    assert_eq!(project.statuses(), ["a suspect"]);
}
