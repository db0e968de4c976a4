//! What `diff`, `run --base`, selections and `check` must not hide from a reviewer.

use crate::diff::changes;
use crate::run::{ran, scripts};
use crate::support::{Project, covering, table};

fn test_with_body(name: &str, ids: &str, body: &str) -> String {
    format!("// req:covers {ids}\n#[test]\nfn {name}() {{\n{body}\n}}\n")
}

// req:covers diff-covers
#[test]
fn a_lost_an_edited_and_a_gained_test_are_listed() {
    let source =
        |body: &str| test_with_body("one", "a", body) + &test_with_body("two", "b", "g();");
    let project = Project::with_ids(
        "a b c",
        &[
            ("a.rs", &source("f(1);")),
            ("more.rs", &covering("three", "b")),
            ("overrides/a.toml", "[[gap]]\nid = 'c'\nissue = '#1'"),
        ],
    );
    project
        .commit()
        .write("a.rs", source("// Why.\n\nf(1); // So."));
    assert_eq!(changes(&project, 0), [""; 0]);
    project
        .write("a.rs", source("f(2);"))
        .write("more.rs", covering("four", "c"));
    assert_eq!(
        changes(&project, 0),
        [
            "review cover-lost b",
            "review test-edited a",
            "review gap-gained-test c"
        ]
    );
    project
        .run("diff --base main")
        .stdout_has("lost `more.rs::three`")
        .stdout_has("look again at `a.rs::one`")
        .stdout_lacks("two");
}

// req:covers diff-labels
#[test]
fn a_changed_label_is_listed_and_a_new_column_is_not() {
    let catalogue = "id,text,Class\na,It MUST hum.,C\nb,It MUST stop.,C\nc,It MUST beep.,B\n";
    let project = Project::new(&[("catalogue/a.csv", catalogue)]);
    project.commit().write(
        "catalogue/a.csv",
        "id,text,Class,Team\na,It MUST hum.,A,x\nb,It MUST stop.,,x\nc,It MUST beep.,B,x\n",
    );
    assert_eq!(
        changes(&project, 0),
        ["review label-changed a", "review label-changed b"]
    );
    project
        .run("diff --base main")
        .stdout_has("has another `Class`: [-C-] {+A+}")
        .stdout_has("has lost its `Class`, which was C");
}

// req:covers diff-renames
#[test]
fn a_renamed_id_is_only_a_rename() {
    let catalogue = "id,parent,text\nFR-1,,It MUST hum.\nFR-2,FR-1,It MUST log as FR-1 does.\nFR-3,,It MUST stop.\n";
    let project = Project::new(&[
        ("catalogue/a.csv", catalogue),
        ("a.rs", &covering("one", "FR-2")),
    ]);
    project.run("freeze").exits(0);
    project.run("generate").exits(0);
    project.commit();
    project.run("rename FR-1 FR-7").exits(0);
    project.run("rename FR-3 FR-9").exits(0);
    assert_eq!(
        changes(&project, 0),
        ["review renamed FR-7", "review renamed FR-9"]
    );
    project.run("rename FR-2 FR-8").exits(0);
    assert_eq!(changes(&project, 0).len(), 3);
    project.remove("a.rs");
    assert!(changes(&project, 1).contains(&"regression became-missing FR-8".to_owned()));
}

// req:covers diff-new-revision
#[test]
fn what_was_missing_in_the_revision_before_is_no_regression() {
    let catalogue =
        "id,revs,text\nhum,v1..,It MUST hum.\nbeep,v1..,It MUST beep.\ngone,v1,It MUST go.\n";
    let project = Project::new(&[
        ("reqmatrix.toml", "revisions = ['v1']"),
        ("catalogue/a.csv", catalogue),
        ("a.rs", &covering("one", "beep rev=v1")),
    ]);
    project
        .commit()
        .replace("reqmatrix.toml", "'v1'", "'v1', 'v2'");
    assert_eq!(
        changes(&project, 1),
        ["regression new-missing beep", "review dropped gone"]
    );
    project
        .run("diff --base main --format github")
        .stdout_has("changes v1 v2 --carry");
}

// req:covers diff-two-commits
#[test]
fn two_releases_are_compared_with_no_merge_base() {
    let project = Project::with_ids("a b", &[]);
    project.commit().git("checkout -q -b old");
    project
        .write("a.rs", covering("one", "a"))
        .commit()
        .git("tag v1");
    project.git("checkout -q main");
    project
        .write("b.rs", covering("two", "b"))
        .commit()
        .git("tag v2");
    project.write("catalogue/spec.md", table("a b c"));
    let run = project.run("diff --from v1 --to v2");
    run.exits(1)
        .stdout_has("lost `a.rs::one`")
        .stdout_has("b.rs:1")
        .stdout_lacks("`c`");
    project.run("diff --from v2").exits(1).stdout_has("`c`");
    let json = project
        .run("diff --from v2 --to v2 --format json")
        .exits(0)
        .json();
    assert_eq!(json["base"], json["head"]);
    project
        .run("diff --from v9")
        .has_error("git", "knows no commit `v9`");
}

// req:covers run-base-untraced
#[test]
fn a_changed_file_that_no_link_accounts_for_runs_every_cover() {
    let project = scripts();
    project
        .write("src/lamp.c", "int on;\n")
        .write("data.json", "1")
        .commit();
    project
        .write("README.md", "Words.\n")
        .write("notes.log", "x");
    project.run("generate").exits(0);
    assert_eq!(ran(&project, "run --base main"), "");
    for path in ["src/lamp.c", "data.json"] {
        project.append(path, " ").append("b.sh", "# Edited.\n");
        assert_eq!(ran(&project, "run --base main"), "a b c");
        project.run("run --base main").stderr_has(path);
        project.commit();
    }
    assert_eq!(ran(project.remove("c.sh"), "run --base main"), "a b");
}

// req:covers run-base-untraced
#[test]
fn a_cover_does_not_account_for_the_product_code_beside_it() {
    let library = |product: &str, body: &str| {
        format!("pub fn f() {{ {product} }}\n") + &test_with_body("one", "a", body)
    };
    let project = Project::with_ids(
        "a b",
        &[
            (
                "Cargo.toml",
                "[package]\nname = 'lamp'\nversion = '0.1.0'\n",
            ),
            ("src/lib.rs", &library("", "f();")),
            (
                "b_test.go",
                "package b\nimport \"testing\"\n// req:covers b\nfunc TestB(t *testing.T) { f(t) }\n",
            ),
            ("go.mod", "module b\n"),
        ],
    );
    project
        .commit()
        .write("src/lib.rs", library("", "f(); f();"));
    project
        .run("run --base main --id b")
        .exits(0)
        .stdout_has("Nothing was run");
    project.write("src/lib.rs", library("panic!()", "f();"));
    project
        .run("run --base main --id b --dry-run")
        .stderr_has("src/lib.rs")
        .stdout_has("TestB");
}

// req:covers freeze-hides-nothing, run-last-line
#[test]
fn a_test_that_fails_after_a_freeze_fails_the_run() {
    let project = scripts();
    project.run("freeze").exits(0);
    project.write("catalogue/late.md", table("late untested"));
    project.write("late.sh", "# req:covers late\nexit 1\n");
    let run = project.run("run");
    run.exits(1)
        .has_error("test-failed", "`late`")
        .stdout_has("4 of 4 passed");
    assert_eq!(
        run.stdout.lines().last(),
        Some("4 tests: 3 passed, 1 failed. Apart from those, 1 cell with no test.")
    );
}

// req:covers selection-labels
#[test]
fn a_label_is_selected_in_any_case_and_by_each_of_its_values() {
    let project = Project::new(&[
        ("reqmatrix.toml", "[[breakdown]]\nby = 'risk'"),
        (
            "catalogue/a.csv",
            "id,text,Risk\na,It MUST hum.,HAZ-1\nb,It MUST stop.,\"HAZ-1, HAZ-2\"\n",
        ),
        (
            "catalogue/b.csv",
            "id,text,risk\nc,It MUST beep.,haz-1\nd,It MUST go.,HAZ-10\n",
        ),
    ]);
    let selected = |label: &str| project.cells(&format!("list --label {label}"), "id").len();
    assert_eq!(
        ["RISK=Haz-1", "risk=HAZ-2", "risk=HAZ-2,HAZ-10", "risk"].map(selected),
        [3, 1, 2, 4]
    );
    project
        .run("list --label risk=HAZ-3")
        .has_error("unknown-selector", "HAZ-3");
    project.run("generate").exits(0);
    assert!(project.read("MATRIX.md").contains("| HAZ-1 | 3 |"));
}

// req:covers check-stale-visible
#[test]
fn the_difference_in_a_stale_line_is_shown() {
    let text = format!(
        "- **FR-1**: It MUST shine{} for thirty seconds.\n",
        " and glow".repeat(60)
    );
    let project = Project::new(&[("catalogue/a.md", &text)]);
    project.run("generate").exits(0);
    project.replace("catalogue/a.md", "thirty", "ninety");
    project
        .run("check")
        .stderr_has("for thirty")
        .stderr_has("for ninety");
    project.run("generate").exits(0);
    project.replace("MATRIX.md", "for ninety", "for\u{a0}ninety");
    project.run("check").stderr_has("for\\u{a0}ninety");
}
