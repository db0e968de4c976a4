//! Which files a project has.

use crate::support::{Project, covering, lfs_pointer, table};

// req:covers files-as-git-lists
#[test]
fn tracked_files_count_and_excluded_ones_do_not() {
    let project = Project::with_ids(
        "a b c d",
        &[
            ("catalogue/more.csv", "id,text\ne,It MUST.\n"),
            ("out/a.rs", &covering("t", "a")),
        ],
    );
    project
        .write("gone.rs", covering("t", "d"))
        .commit()
        .remove("gone.rs");
    project
        .write(".gitignore", "*.csv\nout/\n")
        .write("out/b.rs", covering("t", "b"));
    project
        .write(".git/info/exclude", "copy/\noverrides/\n")
        .write("copy/b.rs", covering("t", "b"));
    project.write(
        "overrides/o.toml",
        "[[waive]]\nid = 'b'\nreason = 'only on this machine'\n",
    );
    project
        .write(".git/mine", "*.local.rs\n")
        .write("b.local.rs", covering("t", "b"));
    project.git("config core.excludesFile .git/mine");
    project.git("worktree add -q other");
    project.write("new.rs", covering("t", "c"));
    assert_eq!(
        project.statuses(),
        [
            "a tested",
            "b missing",
            "c tested",
            "d missing",
            "e missing"
        ]
    );
}

// req:covers files-as-git-lists
#[test]
fn an_ignored_or_nested_checkout_is_read_where_the_config_points_into_it() {
    let project = Project::with_ids(
        "a",
        &[(".gitignore", "cache/\n"), ("cache/spec/r.md", &table("b"))],
    );
    project
        .commit()
        .write("catalogue/upstream/r.md", table("c"))
        .git("init -q catalogue/upstream");
    assert_eq!(project.statuses(), ["a missing", "c missing"]);
    project.write("reqmatrix.toml", "catalogue = 'cache/spec/*.md'\n");
    assert_eq!(project.statuses(), ["b missing"]);
}

// req:covers files-as-git-lists
#[test]
fn a_project_in_an_ignored_folder_has_its_own_files() {
    let project = Project::new(&[
        (".gitignore", "tmp/\n"),
        ("tmp/p/reqmatrix.toml", ""),
        ("tmp/p/catalogue/r.md", &table("a")),
    ]);
    project.write("tmp/p/t.rs", covering("t", "a")).commit();
    assert_eq!(project.cells("list --config tmp/p", "status"), ["a tested"]);
}

// req:covers files-linked
#[test]
fn links_inside_the_repository_are_read() {
    let project = Project::new(&[
        ("app/reqmatrix.toml", ""),
        ("docs/security/r.md", &table("a b c")),
        ("common/a.rs", &covering("t", "a")),
        ("b.rs", &covering("t", "b")),
        ("app/src/c.rs", &covering("t", "c")),
    ]);
    project
        .link("app/catalogue/security", "../../docs/security")
        .link("app/common", "../common");
    project
        .link("app/b.rs", "../b.rs")
        .link("app/alias", "src")
        .link("common/back", "../app")
        .commit();
    assert_eq!(
        project.cells("list --config app", "tests"),
        ["a common/a.rs::t", "b b.rs::t", "c src/c.rs::t"]
    );
}

/// `generate` fails with `cause`, names `path`, and leaves the committed matrix.
#[track_caller]
fn refuses(project: &Project, path: &str, cause: &str) {
    let matrix = project.read("MATRIX.md");
    project
        .run("generate")
        .exits(2)
        .has_error("absent-input", path)
        .has_error("absent-input", cause);
    project
        .run("check")
        .exits(1)
        .has_error("absent-input", path);
    assert_eq!(project.read("MATRIX.md"), matrix);
}

/// Generates the matrix and commits it.
fn generated(project: Project) -> Project {
    project
        .append("reqmatrix.toml", "require = false\n")
        .run("generate")
        .exits(0)
        .stderr_is_empty();
    project.commit();
    project
}

// req:covers files-absent
#[test]
fn an_input_that_is_not_there_is_an_error() {
    let (upstream, project) = (
        Project::new(&[("r.md", &table("b"))]),
        Project::with_ids("a", &[]),
    );
    project
        .write("catalogue/deep/r.md", table("c"))
        .write("overrides/o.toml", "");
    project.add_submodule(upstream.commit(), "catalogue/upstream");
    let project = generated(project);
    assert_eq!(project.statuses().len(), 3);
    refuses(
        &project.cloned(""),
        "`catalogue/upstream`",
        "not checked out",
    );

    project.git("sparse-checkout set --no-cone /* !/catalogue/deep");
    refuses(&project, "`catalogue/deep/r.md`", "sparse checkout");
    project.git("sparse-checkout disable");
    refuses(
        project.write("overrides/o.toml", lfs_pointer("").0),
        "`overrides/o.toml`",
        "LFS pointer",
    );
    refuses(
        project
            .write("overrides/o.toml", "")
            .link("catalogue/more", "../gone"),
        "`catalogue/more`",
        "leads nowhere",
    );
    project
        .append("reqmatrix.toml", "exclude = 'catalogue/more'\n")
        .run("check")
        .exits(0);
}

// req:covers files-absent-source
#[test]
fn an_absent_source_is_an_error_where_it_may_hold_covers() {
    let (tests, library) = (
        Project::new(&[("t.sh", "# req:covers a\ntrue\n")]),
        Project::new(&[("lib.txt", "")]),
    );
    let project = Project::with_ids(
        "a",
        &[("logo.png", &lfs_pointer("picture").0), ("src/lib.rs", "")],
    );
    project.add_submodule(library.commit(), "vendor");
    let project = generated(project);
    let clone = project.cloned("");
    clone
        .run("check")
        .exits(0)
        .stderr_has("warning[absent-input]: cannot read `vendor`");
    refuses(
        clone.append("reqmatrix.toml", "sources = ['src', 'vendor']\n"),
        "`vendor`",
        "not checked out",
    );

    project
        .add_submodule(tests.commit(), "tests")
        .run("generate")
        .exits(0);
    refuses(&project.commit().cloned(""), "`tests`", "not checked out");
    project.git("sparse-checkout set --no-cone /* !/src");
    refuses(&project, "`src/lib.rs`", "sparse checkout");
    project.git("sparse-checkout disable");
    refuses(
        project.write("src/lib.rs", lfs_pointer("").0),
        "`src/lib.rs`",
        "LFS pointer",
    );
}

// req:covers files-matrix-no-input
#[test]
fn a_catalogue_beside_or_around_the_matrix_is_read() {
    let config = "revisions = 'v1'\nrequire = false\n[[output]]\npath = 'catalogue/{rev}.md'\n[[output]]\npath = 'catalogue/spec.md'\n";
    let project = Project::with_ids(
        "a",
        &[
            ("reqmatrix.toml", config),
            ("catalogue/more.md", &table("b")),
        ],
    );
    project
        .append(
            "catalogue/spec.md",
            "\n<!-- reqmatrix:begin -->\n<!-- reqmatrix:end -->\n",
        )
        .run("generate")
        .exits(0);
    project
        .replace("catalogue/more.md", "| b |", "| c |")
        .run("generate")
        .exits(0)
        .stderr_is_empty();
    assert_eq!(project.statuses(), ["a v1 missing", "c v1 missing"]);
}

// req:covers files-absent, files-absent-source
#[test]
fn a_link_that_cannot_be_followed_is_an_error() {
    let project = Project::with_ids(
        "a",
        &[
            ("common/t.rs", &covering("t", "a")),
            ("reqmatrix.toml", "sources = 'tests'\n"),
        ],
    );
    project.link("tests/common", "../common");
    let project = generated(project);
    refuses(
        &project.cloned("-c core.symlinks=false"),
        "`tests/common`",
        "as a plain file",
    );
    project
        .link("e2e", "/")
        .replace("reqmatrix.toml", "'tests'", "['tests', 'e2e/**']");
    project
        .run("list")
        .exits(2)
        .stderr_has("error[outside-repository]: cannot read `e2e`");
}

// req:covers files-as-git-lists
#[test]
fn an_ignored_default_folder_is_named() {
    let project = Project::with_ids(
        "a",
        &[
            (".gitignore", "overrides/\n"),
            ("overrides/o.toml", "[[gap]]\nid = 'a'\nissue = 1\n"),
        ],
    );
    project
        .commit()
        .run("list")
        .has_warning("git", "git ignores the files in `overrides`");
    assert_eq!(
        project
            .write("reqmatrix.toml", "overrides = 'overrides'\n")
            .statuses(),
        ["a gap"]
    );
}

// req:covers files-ignored-input
#[test]
fn an_ignored_file_among_the_catalogues_is_named() {
    let project = Project::with_ids(
        "a",
        &[
            (".gitignore", "build/\n*.bak\n"),
            ("catalogue/build/b.md", &crate::support::table("b")),
            ("catalogue/a.bak", "old"),
        ],
    );
    project
        .commit()
        .run("list")
        .has_warning("git", "git ignores `catalogue/build/b.md`")
        .stderr_lacks("more");
    project.write("reqmatrix.toml", "exclude = 'catalogue/build'\n");
    project.run("list").stderr_lacks("warning");
    project.write(
        "reqmatrix.toml",
        "catalogue = ['catalogue/**', 'catalogue/build/b.md']\n",
    );
    project.run("list").stderr_lacks("warning");
    assert_eq!(project.statuses(), ["a missing", "b missing"]);
}
