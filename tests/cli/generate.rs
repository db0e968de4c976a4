//! `generate`: which files it writes, and which it leaves.

use crate::matrix::generated;
use crate::support::{Project, covering};

// req:covers generate-keeps-old
#[test]
fn an_error_leaves_the_old_matrix_whole() {
    let project = generated();
    let before = project.read("MATRIX.md");
    project
        .replace("t.rs", "covers a", "covers z")
        .run("generate")
        .exits(2)
        .stderr_has("error[unknown-id]");
    assert_eq!(project.read("MATRIX.md"), before);
}

// req:covers generate-foreign, write-own-only
#[test]
fn a_file_of_someone_elses_needs_force() {
    let project = Project::with_ids("a", &[("MATRIX.md", "My notes\n")]);
    project
        .run("generate")
        .exits(2)
        .stderr_has("error[foreign-file]");
    assert_eq!(project.read("MATRIX.md"), "My notes\n");
    project.run("generate --force").exits(0);
    assert!(project.read("MATRIX.md").contains("| a |"));
}

// req:covers generate-region
#[test]
fn only_a_marked_region_is_written() {
    let (head, tail) = (
        "# Mine\n\n```\n<!-- reqmatrix:begin -->\n```\n\n<!-- reqmatrix:begin -->\n",
        "<!-- reqmatrix:end -->\nMore.\n",
    );
    let project = Project::with_ids(
        "a",
        &[(
            "reqmatrix.toml",
            "require = false\noutput.path = 'README.md'\n",
        )],
    );
    project
        .write("README.md", format!("{head}stale\n{tail}"))
        .run("generate")
        .exits(0);
    let readme = project.read("README.md");
    assert!(
        readme.starts_with(head)
            && readme.ends_with(tail)
            && readme.contains("| a |")
            && !readme.contains("stale")
    );
    project
        .append("README.md", "Even more.\n")
        .run("check")
        .exits(0);
    project
        .replace("README.md", "<!-- reqmatrix:end -->", "")
        .run("generate --force")
        .exits(2)
        .stderr_has("error[malformed-region]");
}

// req:covers generate-split
#[test]
fn split_files_link_from_their_folder_and_leftovers_are_reported() {
    let project = Project::protocol(&[
        (
            "reqmatrix.toml",
            "require = false\n[[output]]\npath = 'docs/{rev}/{role}.md'\n",
        ),
        ("my tests/t (1).rs", &covering("t", "bye")),
        ("docs/notes/mine.md", "Mine"),
    ]);
    project.run("generate").exits(0);
    assert!(
        project
            .read("docs/v3/client.md")
            .contains("[t](../../my%20tests/t%20%281%29.rs)")
    );
    assert!(!project.read("docs/v2/client.md").contains("bye"));
    project
        .replace("reqmatrix.toml", "'v1', ", "")
        .run("generate")
        .exits(0)
        .stderr_has("warning[leftover-output]");
    project
        .run("check")
        .exits(1)
        .has_error("leftover-output", "`docs/v1/client.md` is left over")
        .stderr_lacks("mine.md");
}
