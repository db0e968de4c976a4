//! `diff`: what a branch does to the cells.

use serde_json::Value;

use crate::support::{Project, Run, covering, table};

/// `ping` is tested for servers, `hello` is tested and `bye` is missing. The checkout is on a branch.
pub fn branch() -> Project {
    let project = Project::protocol(&[
        ("ping.rs", &covering("ping", "ping role=server rev=all")),
        ("hello.rs", &covering("hello", "hello rev=v2..v3")),
    ]);
    project.commit().git("checkout -q -b branch");
    project
}

#[track_caller]
pub fn changes(project: &Project, code: i32) -> Vec<String> {
    let json = project
        .run("diff --base main --format json")
        .exits(code)
        .json();
    let line = |it: &Value| {
        ["class", "code", "id"]
            .map(|key| it[key].as_str().unwrap())
            .join(" ")
    };
    json["changes"]
        .as_array()
        .unwrap()
        .iter()
        .map(line)
        .collect()
}

// req:covers diff-regressions
#[test]
fn a_cell_that_becomes_missing_or_is_new_and_missing_fails() {
    assert_eq!(changes(&branch(), 0), [""; 0]);
    let project = branch();
    assert_eq!(
        changes(project.remove("ping.rs"), 1),
        ["regression became-missing ping"]
    );
    project
        .run("diff --base main")
        .stdout_has(
            "`ping` (MUST, v1..v3 as server) is now missing (was tested); lost `ping.rs::ping`",
        )
        .stdout_has("tested 2 (-3)");
    project
        .run("diff --base main --allow became-missing")
        .exits(0);
    project.run("diff --base main --level SHOULD").exits(0);
    assert_eq!(
        changes(
            branch().append("catalogue/spec.md", "| new | v3 | server | MAY | | |\n"),
            1
        ),
        ["regression new-missing new"]
    );
}

// req:covers diff-review
#[test]
fn gaps_waivers_removals_and_rewordings_are_for_review() {
    let project = branch();
    project.write(
        "overrides/o.toml",
        "[[gap]]\nid = 'bye'\nissue = '#9'\n[[waive]]\nid = 'ping'\nrole = 'client'\nreason = 'never pinged'\n",
    );
    project.replace(
        "catalogue/spec.md",
        "SHOULD | core | Servers SHOULD",
        "MUST | core | Servers MUST",
    );
    assert_eq!(
        changes(&project, 0),
        [
            "review new-waiver ping",
            "review new-gap bye",
            "review level-changed hello",
            "review reworded hello"
        ]
    );
    project
        .run("diff --base main")
        .stdout_has(": never pinged")
        .stdout_has("Servers [-SHOULD-] {+MUST+} greet.; look again at `hello.rs::hello`");
    project.run("diff --base main --deny warnings").exits(1);
    assert_eq!(
        changes(
            branch().replace("catalogue/spec.md", "| bye |", "| ~~bye~~ |"),
            0
        ),
        ["review removed bye"]
    );
}

// req:covers diff-inherited
#[test]
fn a_new_revision_shows_what_it_inherits() {
    let project = branch();
    project
        .write(
            "overrides/o.toml",
            "[[waive]]\nid = 'ping'\nrole = 'client'\nreason = 'x'\n",
        )
        .commit()
        .git("branch -f main");
    project
        .replace("reqmatrix.toml", "'v3'", "'v3', 'v4'")
        .replace("hello.rs", "v2..v3", "v2..v4");
    assert_eq!(
        changes(&project, 0),
        [
            "review dropped bye",
            "review inherited ping",
            "review inherited ping",
            "progress now-tested hello"
        ]
    );
}

// req:covers diff-by-cell
#[test]
fn a_swap_is_seen_and_a_renamed_file_is_no_change() {
    let project = branch();
    project.git("mv ping.rs moved.rs");
    project.git("mv catalogue/spec.md catalogue/moved.md");
    assert_eq!(changes(project.commit(), 0), [""; 0]);
    project.write(
        "hello.rs",
        covering("hello", "hello rev=v2") + &covering("bye", "bye"),
    );
    assert_eq!(
        changes(&project, 1),
        ["regression became-missing hello", "progress now-tested bye"]
    );
}

// req:covers diff-merge-base
#[test]
fn the_base_is_the_merge_base_and_the_checkout_is_untouched() {
    let project = branch();
    project.git("checkout -q main");
    project
        .write("bye.rs", covering("bye", "bye"))
        .commit()
        .git("checkout -q branch");
    project.write("untracked.rs", covering("t", "ping role=client rev=v1"));
    let index = std::fs::read(project.path(".git/index")).unwrap();
    assert_eq!(changes(&project, 0), ["progress now-tested ping"]);
    assert_eq!(std::fs::read(project.path(".git/index")).unwrap(), index);
    assert_eq!(project.git("status --short"), "?? untracked.rs\n");
}

// req:covers diff-anywhere
#[test]
fn it_works_below_the_top_in_a_worktree_and_explains_a_shallow_clone() {
    let project = Project::new(&[
        ("app/reqmatrix.toml", ""),
        ("app/catalogue/a.md", &table("a")),
        ("app/src/t.rs", &covering("t", "a")),
    ]);
    let elsewhere = Project::new(&[]);
    project.commit().git(&format!(
        "worktree add -q -b linked {}",
        elsewhere.path("linked").display()
    ));
    let diff_in = |folder: &str, base: &str| {
        Run::of(
            project
                .command(&format!("diff --base {base} --format github"))
                .current_dir(elsewhere.path(folder)),
        )
    };
    elsewhere.write("linked/app/src/t.rs", "");
    diff_in("linked/app/src", "main")
        .exits(1)
        .stdout_has("::error file=app/catalogue/a.md,line=3,");
    elsewhere.git(&format!(
        "clone -q --depth 1 file://{} shallow",
        project.commit().root().display()
    ));
    diff_in("shallow/app", "origin/linked")
        .exits(2)
        .stderr_has("git fetch --unshallow origin linked:");
}

// req:covers diff-broken-base
#[test]
fn errors_in_the_base_do_not_block_the_branch_that_fixes_them() {
    for (path, good, bad) in [
        ("catalogue/spec.md", "| v3 | client", "| v9 | client"),
        ("reqmatrix.toml", "roles", "rolez"),
        ("hello.rs", "hello rev", "helo rev"),
    ] {
        let project = branch();
        project
            .replace(path, good, bad)
            .run("diff --base main")
            .exits(1 + i32::from(path == "reqmatrix.toml"));
        project.commit().git("branch -f main");
        project
            .replace(path, bad, good)
            .run("diff --base main")
            .exits(0);
    }
    let project = Project::new(&[("README.md", "")]);
    project
        .commit()
        .write("catalogue/a.md", table("a"))
        .run("diff --base main")
        .exits(0)
        .stdout_has("the base has no catalogue");
}

// req:covers diff-follows-moves
#[test]
fn a_renamed_project_or_prefix_is_still_compared() {
    let project = Project::new(&[
        ("old/reqmatrix.toml", "id-prefix = '{dir}/'\n"),
        ("old/catalogue/one/spec.md", &table("a b")),
        ("old/t.rs", &covering("t", "a")),
    ]);
    project
        .commit()
        .git("mv old/catalogue/one old/catalogue/two");
    project.git("mv old new");
    project
        .run("diff --base main --config new")
        .exits(0)
        .stdout_has("no change to conformance");
    project
        .remove("new/t.rs")
        .run("diff --base main --config new")
        .exits(1)
        .stdout_has("two/a")
        .stdout_lacks("two/b");
}

// req:covers diff-brief
#[test]
fn long_test_names_are_counted_after_the_first() {
    let tests = |stem: &str, id: &str| {
        ["1", "2", "3"]
            .map(|end| covering(&format!("{stem}{end}"), id))
            .concat()
    };
    let project = Project::with_ids(
        "a b",
        &[("t.rs", &(tests("t", "a") + &tests(&"long".repeat(20), "b")))],
    );
    project.commit().remove("t.rs");
    project
        .run("diff --base main")
        .stdout_has("lost `t.rs::t1`, `t.rs::t2`, `t.rs::t3` ")
        .stdout_has("long1` and 2 more");
}
