//! How `diff` reads the base.

use crate::support::{Project, covering, lfs_pointer, table};

/// Commits the project on `main`, and checks out a new branch.
fn on_branch(project: &Project) -> &Project {
    project.commit().git("checkout -q -b branch");
    project
}

// req:covers base-from-commit
#[test]
fn paths_above_the_config_come_from_the_commit() {
    let project = Project::new(&[
        (
            "app/reqmatrix.toml",
            "catalogue = '../specs/*.md'\nsources = '../**/*.rs'\n",
        ),
        ("specs/a.md", &table("a b")),
        ("e2e/a.rs", &covering("t", "a")),
        ("app/b.rs", &covering("t", "b")),
    ]);
    on_branch(&project)
        .run("diff --base main --config app")
        .exits(0)
        .stdout_has("tested 2,");
    project.remove("e2e/a.rs").write("specs/c.md", table("c"));
    let run = project.run("diff --base main --config app");
    run.exits(1)
        .stdout_has("lost `../e2e/a.rs::t`")
        .stdout_has("`c` (MUST) is new, and missing");
}

// req:covers files-outside-root
#[test]
fn a_test_beside_the_project_counts_until_it_is_deleted() {
    let python = "# req:covers a\ndef test_a(): pass\n";
    let vitest = "import { test } from 'vitest'\n// req:covers a\ntest('t', f)\n";
    let go = "package a\nimport \"testing\"\n// req:covers a\nfunc TestA(t *testing.T) { f() }\n";
    let rust = &covering("t", "a");
    for (source, collected, left_out) in [
        (python, "e2e/test_a.py", "e2e/build/test_a.py"),
        (vitest, "e2e/a.test.js", "e2e/a.js"),
        (go, "e2e/a_test.go", "e2e/_old/a_test.go"),
        (rust, "e2e/tests/a.rs", "e2e/tests/old/a.rs"),
    ] {
        let project = Project::new(&[
            ("app/reqmatrix.toml", "sources = ['**', '../e2e/**']"),
            ("app/catalogue/a.md", &table("a")),
            ("e2e/Cargo.toml", "[package]\nname = 'e2e'"),
            (collected, source),
            (left_out, source),
        ]);
        on_branch(&project).remove(collected);
        project
            .run("diff --base main --config app")
            .exits(1)
            .stdout_has(&format!("lost `../{collected}::"))
            .stdout_has("missing 1");
    }
}

// req:covers files-outside-root
#[test]
fn a_go_test_beside_the_module_does_not_count() {
    let source =
        "package a\nimport \"testing\"\n// req:covers a\nfunc TestA(t *testing.T) { f() }\n";
    let project = Project::new(&[
        ("app/reqmatrix.toml", "sources = '../e2e/**'"),
        ("app/catalogue/a.md", &table("a")),
        ("app/go.mod", "module app"),
        ("e2e/a_test.go", source),
    ]);
    project
        .commit()
        .run("list --config app")
        .has_warning("not-a-test", "outside the project's module");
}

// req:covers base-from-commit
#[test]
fn a_link_leads_where_it_did_in_the_commit() {
    let project = Project::new(&[("v1/r.md", &table("a")), ("v2/r.md", &table("a b"))]);
    on_branch(project.link("catalogue/current", "../v1"))
        .remove("catalogue/current")
        .link("catalogue/current", "../v2");
    project
        .run("diff --base main")
        .exits(1)
        .stdout_has("`b` (MUST) is new, and missing");
}

// req:covers base-from-commit, base-unreadable
#[test]
fn a_submodule_is_read_at_its_recorded_commit() {
    let (upstream, project) = (
        Project::new(&[("r.md", &table("b"))]),
        Project::with_ids("a", &[]),
    );
    on_branch(project.add_submodule(upstream.commit(), "catalogue/upstream"));
    upstream.write("r.md", table("b c")).commit();
    project.git("-C catalogue/upstream -c protocol.file.allow=always pull -q");
    project
        .commit()
        .run("diff --base main")
        .exits(1)
        .stdout_has("`c` (MUST) is new, and missing");

    let clone = project.cloned("");
    clone.git(&format!(
        "clone -q --depth 1 file://{} catalogue/upstream",
        upstream.root().display()
    ));
    clone.run("diff --base origin/main").exits(2).has_error(
        "absent-input",
        "in the base, cannot read `catalogue/upstream`",
    );

    project.git("rm -q catalogue/upstream");
    project
        .run("diff --base main")
        .exits(0)
        .stdout_has("`b` (MUST) was removed");
}

// req:covers base-from-commit, base-unreadable
#[test]
fn an_lfs_file_is_read_from_the_store() {
    let (pointer, stored) = lfs_pointer(&table("a"));
    let project = Project::new(&[("catalogue/r.md", &pointer)]);
    on_branch(&project).write("catalogue/r.md", table("a b"));
    project
        .run("diff --base main")
        .exits(2)
        .has_error("absent-input", "in the base, cannot read `catalogue/r.md`");
    project
        .write(&stored, table("a"))
        .run("diff --base main")
        .exits(1)
        .stdout_has("`b` (MUST) is new");
}

// req:covers base-from-commit
#[test]
fn a_file_that_git_is_told_to_overlook_still_comes_from_the_commit() {
    let project = Project::with_ids("a", &[("t.rs", &covering("t", "a"))]);
    on_branch(&project).git("update-index --assume-unchanged t.rs");
    project
        .write("t.rs", "")
        .run("diff --base main")
        .exits(1)
        .stdout_has("is now missing");
}

// req:covers base-unreadable
#[test]
fn an_unreadable_catalogue_is_not_taken_for_none() {
    let project = Project::new(&[]);
    on_branch(project.write("catalogue/r.md", b"| id |\n|-|\n| \xff |\n"))
        .write("catalogue/r.md", table("a"));
    project
        .run("diff --base main")
        .exits(2)
        .has_error("unreadable-file", "in the base's `catalogue/r.md`");
}

// req:covers diff-follows-moves
#[test]
fn a_moved_project_with_no_config_is_found() {
    let project = Project::new(&[
        ("old/catalogue/r.md", &table("a")),
        ("old/t.rs", &covering("t", "a")),
    ]);
    on_branch(&project).git("mv old new");
    project.write("new/reqmatrix.toml", "").remove("new/t.rs");
    project
        .run("diff --base main --config new")
        .exits(1)
        .stdout_has("is now missing");
}

// req:covers base-ignored-input
#[test]
fn an_ignored_input_is_named() {
    let config = ("reqmatrix.toml", "catalogue = 'built/*.md'\n");
    let project = Project::new(&[
        config,
        (".gitignore", "built/\n"),
        ("built/r.md", &table("a")),
    ]);
    on_branch(&project)
        .run("diff --base main")
        .exits(0)
        .has_warning("git", "git ignores `built/r.md`");
}

// req:covers base-no-side-effects
#[test]
fn no_filter_is_started() {
    let project = Project::with_ids("a", &[(".gitattributes", "* filter=mark diff=mark\n")]);
    on_branch(&project).append("catalogue/spec.md", "\n");
    for setting in [
        "filter.mark.clean",
        "filter.mark.smudge",
        "diff.mark.textconv",
        "core.fsmonitor",
    ] {
        project.git(&format!(
            "config {setting} 'touch .git/started; cat </dev/null'"
        ));
    }
    project
        .write(".gitattributes", project.read(".gitattributes"))
        .run("diff --base main")
        .exits(0);
    assert!(!project.path(".git/started").exists());

    // git itself does start them, so the settings are live.
    project.git("diff");
    assert!(project.path(".git/started").exists());
}

// req:covers base-no-side-effects, base-unreadable
#[test]
fn a_partial_clone_fetches_nothing() {
    let project = Project::with_ids("a", &[("t.rs", &covering("t", "a"))]);
    on_branch(&project)
        .write("t.rs", "")
        .commit()
        .git("config uploadpack.allowFilter true");
    let clone = project.cloned("--filter=blob:none");
    let objects = || clone.git("count-objects -v");
    let before = objects();
    clone
        .run("diff --base origin/main")
        .exits(2)
        .has_error("absent-input", "in the base, cannot read `t.rs`");
    assert_eq!(objects(), before);
    clone.git("diff --stat origin/main");
    clone
        .run("diff --base origin/main")
        .exits(1)
        .stdout_has("is now missing");
}

// req:covers diff-broken-base
#[test]
fn a_branch_can_remove_an_input_that_the_clone_lacks() {
    let (upstream, project) = (
        Project::new(&[("r.md", &table("b"))]),
        Project::with_ids("a", &[]),
    );
    on_branch(
        project
            .link("catalogue/l.md", "../nowhere.md")
            .add_submodule(upstream.commit(), "catalogue/upstream"),
    );
    project.git("rm -q catalogue/l.md catalogue/upstream");
    let clone = project.commit().cloned("");
    clone.run("diff --base origin/main").exits(2).has_error(
        "absent-input",
        "in the base, cannot read `catalogue/upstream`",
    );
    clone.write("reqmatrix.toml", "exclude = 'catalogue/upstream'\n");
    clone
        .run("diff --base origin/main")
        .exits(0)
        .stderr_has("warning[absent-input]: in the base");
}

// req:covers diff-follows-moves
#[test]
fn a_renamed_config_is_found() {
    let project = Project::new(&[
        ("a.toml", "catalogue = 'r.md'\n"),
        ("r.md", &table("a")),
        ("t.rs", &covering("t", "a")),
    ]);
    on_branch(&project).git("mv a.toml reqmatrix.toml");
    project
        .remove("t.rs")
        .run("diff --base main")
        .exits(1)
        .stdout_has("is now missing");
}

// req:covers run-base-named
#[test]
fn a_file_that_a_test_names_is_worth_a_run() {
    let test = "# See cited.md\n# @@\ndef test_a(): check('docs/usage.md', DATA / 'rows 1.csv')\n";
    for (path, is_named) in [
        ("app/docs/usage.md", true),
        ("data/rows 1.csv", true),
        ("app/cited.md", false),
        ("data/other.csv", false),
    ] {
        let project = Project::new(&[
            (
                "app/reqmatrix.toml",
                "[[runner]]\nname = 'own'\npaths = '*.py'\ncommand = ['false', '{test}']\ntrust-exit-code = true",
            ),
            ("app/catalogue/a.md", &table("a")),
            ("app/test_a.py", &test.replace("@@", "req:covers a")),
            (path, "old\n"),
        ]);
        on_branch(&project).write(path, "new\n");
        project
            .run("run --base main --config app")
            .exits(is_named.into());
    }
}
