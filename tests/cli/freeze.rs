//! `freeze`, and what a frozen set then holds fixed.

use crate::support::{Project, covering, table};

// req:covers freeze-set
#[test]
fn a_frozen_revision_does_not_grow_and_cannot_be_edited() {
    let project = Project::protocol(&[("catalogue/spec.md", "| 1.10 | v3 | server | MAY | | |\n")]);
    project
        .run("freeze v3")
        .exits(0)
        .stdout_has("requirements/v3.yaml");
    project
        .run("freeze v3")
        .exits(2)
        .has_error("foreign-file", "requirements/v3.yaml");
    project
        .commit()
        .append("catalogue/spec.md", "| later | v3 | server | MUST | | |\n");
    assert_eq!(
        project.cells("list --id later,1.10 --role server", "scored"),
        ["1.10 v3 server true", "later v3 server false"]
    );
    project
        .append("requirements/v3.yaml", "# A remark.\n")
        .run("diff --base main")
        .exits(0);
    project
        .replace("requirements/v3.yaml", "  - hello\n", "")
        .run("diff --base main")
        .exits(1)
        .stdout_has("frozen set, and was edited: it differs in `hello`");
}

// req:covers set-lost
#[test]
fn a_frozen_requirement_cannot_leave_the_catalogue_unseen() {
    let project = Project::with_ids(
        "a b",
        &[
            ("reqmatrix.toml", "[require]\nlevel = 'MUST'\n"),
            ("t.rs", &covering("t", "a")),
        ],
    );
    project.run("freeze").exits(0);
    project
        .write("catalogue/spec.md", table("a"))
        .run("generate")
        .has_warning("lost-requirement", "`b` is frozen");
    project
        .run("check")
        .exits(1)
        .has_error("missing-cell", "`b` is missing");
    project.run("freeze --force").exits(0);
    project
        .run("generate")
        .exits(0)
        .stderr_lacks("lost-requirement");
    project.run("check").exits(0);
}
