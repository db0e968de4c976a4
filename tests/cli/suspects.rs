//! Requirements that change under their evidence, the lock file, and `accept`.

use fastrand::Rng;

use crate::parents::catalogue;
use crate::support::{Project, covering};

const CATALOGUE: &str = "catalogue/a.md";
const LOCK: &str = "reqmatrix.lock";

/// `a` and `b` are tested, and the lock file has their wordings.
fn locked() -> Project {
    let project = Project::new(&[
        (CATALOGUE, &catalogue(&["a", "b"])),
        ("t.rs", &(covering("one", "a") + &covering("two", "b"))),
    ]);
    project.run("generate").exits(0);
    project
}

fn reword(project: &Project, id: &str) {
    project.replace(CATALOGUE, &format!("do {id}."), &format!("redo {id}."));
}

#[track_caller]
fn assert_after_generate(project: &Project, statuses: &[&str]) {
    project.run("generate").exits(0);
    assert_eq!(project.statuses(), statuses);
}

// req:covers suspect-reworded, suspect-no-pass
#[test]
fn every_kind_of_evidence_turns_suspect() {
    let rows = "| id | text | us as app |\n|-|-|-|\n| R-1 | It MUST wait. | |\n| R-2 | It MUST wait. | |\n| R-3 | It MUST wait. | |\n| R-4 | It MUST wait. | |\n| R-5 | It MUST wait. | |\n| R-6 | It MUST wait. | n/a (no) |\n| R-7 | It MUST wait. | |\n";
    let overrides = "cover = { id = 'R-3', test = 't.rs::one' }\nwaive = { id = 'R-4', reason = 'no' }\nmanual = { id = 'R-5', method = 'test', verdict = 'pass', by = 'QA', date = 2020-01-01 }\ngap = { id = 'R-7', issue = '#1' }";
    let project = Project::new(&[
        (
            "reqmatrix.toml",
            "roles = 'app'\ntag = { marker = 'Proves:' }",
        ),
        (CATALOGUE, rows),
        (
            "t.rs",
            &format!("// Proves: R-2\n{}", covering("one", "R-1, R-7")),
        ),
        ("overrides/a.toml", overrides),
    ]);
    project.run("generate").exits(0);
    let lock = project.read(LOCK);
    project.write(CATALOGUE, rows.replace("MUST", "MUST NOT"));
    project
        .run("generate")
        .stdout_has("1 gap, 6 suspect, 0 missing");
    assert_eq!(project.read(LOCK), lock);
    project.run("check --verbose").exits(1).has_error(
        "suspect-cell",
        "`R-4` (as app) is suspect: changed since it was waived",
    );
    project.write(CATALOGUE, rows);
    project.run("generate").stdout_lacks("suspect");
    assert!(!project.read("MATRIX.md").contains("suspect"));
}

// req:covers lock-fingerprint
#[test]
fn a_fingerprint_is_of_the_level_and_the_plain_text() {
    let project = Project::new(&[
        (
            CATALOGUE,
            "- **R-1**: It MUST lock after\n  *five* [tries](a.md) with `pin`.\n",
        ),
        ("t.rs", &covering("one", "R-1")),
    ]);
    project.run("generate");
    // The SHA-256 of "MUST\nIt MUST lock after five tries with pin."
    let entry = r#"{"id":"R-1","wordings":[{"fingerprint":"1221085a40c9b047"}],"witness":"7692c3ad3540bb80"}"#;
    assert_eq!(project.read(LOCK).lines().last(), Some(entry));
    project.remove(CATALOGUE).write(
        "catalogue/a.csv",
        "id,level,text\nR-1,shall,\"It MUST lock after five [tries](b.md#c)\nwith **pin**.\"\n",
    );
    assert_eq!(project.statuses(), ["R-1 tested"]);
    project.replace("catalogue/a.csv", "shall", "should");
    assert_eq!(project.statuses(), ["R-1 suspect"]);
}

// req:covers suspect-no-pass
#[test]
fn the_tests_of_a_suspect_cell_run_and_do_not_make_it_pass() {
    let project = Project::new(&[
        (CATALOGUE, &catalogue(&["top", "a top"])),
        ("test_a.py", "# req:covers a\ndef test_a(): assert f()\n"),
    ]);
    project.run("generate");
    reword(&project, "a");
    project.write(
        "r.xml",
        "<testsuite><testcase classname='test_a' name='test_a'/></testsuite>",
    );
    project.run("run --dry-run").stdout_has("test_a");
    let report = "report --results r.xml";
    assert_eq!(
        project.cells(report, "result"),
        ["a suspect", "top suspect"]
    );
    project
        .run(report)
        .stdout_has("0 of 1 passed (0.0%), 1 suspect")
        .has_warning("suspect-cell", "`a`");
    project
        .run(&format!("{report} --format badge"))
        .stdout_has("0 of 2 passed");
}

fn revised(cover: &str) -> Project {
    let project = Project::new(&[
        ("reqmatrix.toml", "revisions = ['v1', 'v2']"),
        (
            CATALOGUE,
            "| id | revs | text |\n|-|-|-|\n| a | all | It MUST wait. |\n",
        ),
        ("t.rs", &covering("one", &format!("a rev={cover}"))),
    ]);
    project.run("generate");
    project.replace("reqmatrix.toml", "'v2'", "'v2', 'v3'");
    project
}

fn reword_v3(project: &Project) {
    project
        .replace(CATALOGUE, "all", "v1..v2")
        .append(CATALOGUE, "| a | v3 | It MUST NOT wait. |\n");
}

// req:covers suspect-revision
#[test]
fn a_new_revision_is_suspect_until_evidence_names_it() {
    for cover in ["all", "v1.."] {
        let project = revised(cover);
        reword_v3(&project);
        assert_after_generate(&project, &["a v1 tested", "a v2 tested", "a v3 suspect"]);
        project
            .run("accept --dry-run")
            .stdout_has("was: It MUST wait.");
        project.append("t.rs", &covering("two", "a rev=v3.."));
        assert_after_generate(&project, &["a v1 tested", "a v2 tested", "a v3 tested"]);
    }
}

// req:covers suspect-revision, suspect-no-accident
#[test]
fn a_revision_that_was_recorded_is_not_new_under_another_name() {
    let project = revised("all");
    assert_after_generate(&project, &["a v1 tested", "a v2 tested", "a v3 tested"]);
    reword_v3(&project);
    project.replace("t.rs", "all", "v1..v3");
    assert_after_generate(&project, &["a v1 tested", "a v2 tested", "a v3 suspect"]);
    project.run("accept a --by QA");
    project.replace(CATALOGUE, "NOT wait", "NOT hurry");
    for file in ["reqmatrix.toml", CATALOGUE, "t.rs"] {
        project.replace(file, "v3", "final");
    }
    assert_after_generate(&project, &["a v1 tested", "a v2 tested", "a final suspect"]);
    assert_after_generate(&project, &["a v1 tested", "a v2 tested", "a final suspect"]);
}

// req:covers suspect-children, accept-only-named
#[test]
fn the_children_of_a_changed_parent_wait_for_its_acceptance() {
    let project = Project::new(&[
        (CATALOGUE, &catalogue(&["top", "a top", "b top", "c a"])),
        ("t.rs", &covering("one", "c")),
    ]);
    project.run("generate");
    reword(&project, "top");
    assert_after_generate(
        &project,
        &["a suspect", "b missing", "c tested", "top missing"],
    );
    project
        .run("accept a --by QA")
        .stdout_has("Nothing to accept")
        .has_warning("not-accepted", "its parent `top` has changed");
    project
        .run("accept top --by QA")
        .stdout_has("child: a It MUST do a.");
    assert_after_generate(
        &project,
        &["a tested", "b missing", "c tested", "top missing"],
    );
}

// req:covers suspect-other-tools
#[test]
fn a_version_is_its_tools_own_acceptance() {
    let items = "`req~see~1`\n\nUsers shall see.\n\n## Light\n`dsn~light~1`\n\nIt shall light.\n\nCovers:\n- `req~see~1`\n";
    let project = Project::new(&[
        ("reqmatrix.toml", "[openfasttrace]"),
        (CATALOGUE, items),
        ("t.rs", "// [utest->dsn~light~1]\n#[test]\nfn t() { f() }\n"),
    ]);
    let (tested, suspect) = (
        ["dsn~light tested", "req~see tested"],
        ["dsn~light suspect", "req~see suspect"],
    );
    assert_after_generate(&project, &tested);
    for (file, old, new, statuses) in [
        (CATALOGUE, "shall light", "shall glow", suspect),
        (CATALOGUE, "light~1", "light~2", suspect),
        ("t.rs", "light~1", "light~2", tested),
        (
            CATALOGUE,
            "`req~see~1`\n\nUsers shall",
            "`req~see~2`\n\nAll shall",
            suspect,
        ),
        (CATALOGUE, "see~1", "see~2", tested),
        (CATALOGUE, "shall glow", "shall blink", suspect),
    ] {
        project.replace(file, old, new);
        assert_after_generate(&project, &statuses);
    }
}

// req:covers suspect-no-accident
#[test]
fn a_suspect_cell_survives_a_new_id_and_a_spell_with_no_cover() {
    let project = locked();
    reword(&project, "a");
    let tests = project.read("t.rs");
    project.write("t.rs", covering("two", "b"));
    assert_after_generate(&project, &["a missing", "b tested"]);
    project.write("t.rs", tests);
    assert_after_generate(&project, &["a suspect", "b tested"]);
    for (old, new) in [("a", "c"), ("b", "d")] {
        project
            .replace(CATALOGUE, &format!("| {old} |"), &format!("| {new} |"))
            .replace("t.rs", &format!("covers {old}"), &format!("covers {new}"));
    }
    assert_after_generate(&project, &["c suspect", "d tested"]);
    assert_after_generate(&project, &["c suspect", "d tested"]);
}

// req:covers suspect-no-accident
#[test]
fn an_error_in_the_catalogue_loses_no_entry() {
    let project = locked();
    reword(&project, "a");
    let (rows, lock) = (project.read(CATALOGUE), project.read(LOCK));
    project.write("t.rs", covering("two", "b"));
    for broken in [
        format!("{rows}| a | It MUST be. | |\n"),
        rows.replace("| a |", "| |"),
    ] {
        project.write(CATALOGUE, broken).run("generate").exits(0);
        assert_eq!(project.read(LOCK), lock);
    }
}

// req:covers suspect-no-accident
#[test]
fn no_order_of_edits_and_generate_clears_a_suspect_cell() {
    for seed in 0..10 {
        let mut rng = Rng::with_seed(seed);
        let (mut id, mut revs, mut wording, mut test) = (0, vec![0], 0, 0);
        let (mut has_parent, mut has_other_test) = (false, false);
        let project = Project::new(&[]);
        for step in 0..14 {
            // The first step records the evidence, and the second rewords the requirement.
            match (step, rng.u8(..7)) {
                (0, _) => {}
                (1, _) | (_, 0) => wording = step,
                (_, 1) => id = step,
                (_, 2) => revs.push(step),
                (_, 3) => revs[0] = step,
                (_, 4) => has_parent ^= true,
                (_, 5) => has_other_test ^= true,
                _ => test = step,
            }
            let names: Vec<String> = revs.iter().map(|rev| format!("v{rev}")).collect();
            let parent = if has_parent { "P-1" } else { "" };
            let rows = format!(
                "id,text,parent\nP-1,It MUST be.,\nR-{id},It MUST do {wording}.,{parent}\n"
            );
            let rev = if rng.bool() {
                "all".to_owned()
            } else {
                names.join(",")
            };
            let cover = |name: String| covering(&name, &format!("R-{id} rev={rev}"));
            let other = if has_other_test {
                cover("other".into())
            } else {
                String::new()
            };
            project
                .write("reqmatrix.toml", format!("revisions = {names:?}"))
                .write("catalogue/a.csv", rows)
                .write("t.rs", cover(format!("t{test}")) + &other);
            project.run("generate").exits(0);
            let statuses = project.cells("list --id 'R-*'", "status");
            let is_suspect = statuses.iter().all(|status| status.ends_with("suspect"));
            assert_eq!(
                is_suspect,
                step > 0,
                "seed {seed}, step {step}: {statuses:?}"
            );
        }
    }
}

// req:covers lock-optional
#[test]
fn a_project_may_do_without_a_lock_file() {
    let project = locked();
    project.remove(LOCK).run("check").exits(0);
    project
        .run("accept a")
        .has_error("not-accepted", "no lock file");
    project.run("generate");
    reword(&project, "a");
    project.write("reqmatrix.toml", "lock = false");
    assert_after_generate(&project, &["a tested", "b tested"]);
    project.remove(LOCK).run("generate");
    assert!(!project.path(LOCK).exists());
}

// req:covers lock-entries
#[test]
fn entries_come_and_go_with_their_evidence() {
    let project = locked();
    let lock = project.read(LOCK);
    project.write("t.rs", covering("one", "a")).run("generate");
    assert!(!project.read(LOCK).contains("\"b\""));
    project.write(LOCK, lock.replace('\n', "\r\n"));
    project
        .run("check")
        .has_error("stale-lock", "is out of date");
    project.append("t.rs", &covering("two", "b"));
    project.run("generate").stdout_lacks(LOCK);
    project.run("check").exits(0);
}

// req:covers lock-damaged
#[test]
fn a_damaged_lock_file_stops_every_command() {
    let project = locked();
    let lock = project.read(LOCK);
    for (damaged, place) in [
        (lock[..lock.len() - 9].to_owned(), "reqmatrix.lock:6:1"),
        (
            lock.replacen("print\":\"", "print\":\"x", 1),
            "reqmatrix.lock:4:1",
        ),
        (String::new(), LOCK),
    ] {
        project.write(LOCK, &damaged);
        project
            .run("generate")
            .exits(2)
            .has_error("damaged-lock", "")
            .stderr_has(place);
        assert_eq!(project.read(LOCK), damaged);
    }
}

// req:covers lock-ignored
#[test]
fn an_ignored_lock_file_gives_a_warning() {
    let project = locked();
    project.remove(LOCK).write(".gitignore", "*.lock").commit();
    project
        .run("generate")
        .has_warning("git", "git ignores `reqmatrix.lock`");
}

// req:covers accept-records
#[test]
fn accept_shows_the_wording_from_git_and_edits_only_the_lock() {
    let project = locked();
    project.commit();
    reword(&project, "a");
    project.commit();
    project
        .run("accept")
        .has_error("not-accepted", "say what to accept");
    project
        .run("accept a --dry-run")
        .stdout_has("  was: It MUST do a.\n  now: It MUST redo a.\n  cover: t.rs::one  t.rs:1\n");
    assert_eq!(project.git("status --porcelain"), "");
    project.git("config user.name 'Q A'");
    project
        .run("accept --status suspect --reason 'still so'")
        .exits(0);
    assert_eq!(project.git("status --porcelain").trim(), "M reqmatrix.lock");
    assert_after_generate(&project, &["a tested", "b tested"]);
    let today = jiff::Timestamp::now().strftime("%F");
    project
        .run("show a")
        .stdout_has(&format!("wording accepted by Q A on {today}: still so"));
}

// req:covers accept-only-named
#[test]
fn accept_takes_in_no_revision_or_role_that_is_not_selected() {
    let project = Project::new(&[
        (
            "reqmatrix.toml",
            "revisions = ['v1', 'v2']\nroles = ['x', 'y']",
        ),
        (CATALOGUE, &catalogue(&["a"])),
        ("t.rs", &covering("one", "a rev=all role=all")),
    ]);
    project.run("generate");
    reword(&project, "a");
    project
        .run("accept a --role x --by QA")
        .has_error("not-accepted", "as y");
    project.run("accept a --rev v2 --by QA").exits(0);
    assert_after_generate(
        &project,
        &[
            "a v1 x suspect",
            "a v1 y suspect",
            "a v2 x tested",
            "a v2 y tested",
        ],
    );
}

/// Makes each edit on a branch of its own, merges the two, and says whether the lock had a conflict.
fn merge(project: &Project, edits: [&dyn Fn(); 2]) -> bool {
    project.commit().git("branch start");
    for (name, edit) in ["left", "right"].into_iter().zip(edits) {
        project.git(&format!("checkout -q -b {name} start"));
        edit();
        project.commit();
    }
    project.try_git("-c merge.conflictStyle=diff3 merge left");
    project.read(LOCK).contains("<<<<<<<")
}

// req:covers lock-merge
#[test]
fn acceptances_of_neighbours_merge() {
    let project = locked();
    reword(&project, "a");
    reword(&project, "b");
    let accept = |id: &str| drop(project.run(&format!("accept {id} --by QA")));
    assert!(!merge(&project, [&|| accept("a"), &|| accept("b")]));
    assert_eq!(project.statuses(), ["a tested", "b tested"]);
}

// req:covers lock-merge
#[test]
fn a_conflict_is_repaired_and_accepts_nothing() {
    let project = locked();
    let accept = |text: &str| {
        project.replace(CATALOGUE, "do a.", text);
        project.run("accept a --by QA");
    };
    assert!(merge(
        &project,
        [&|| accept("go left."), &|| accept("go right.")]
    ));
    project.git("checkout --ours catalogue");
    project
        .run("check")
        .has_error("stale-lock", "merge conflict");
    assert_after_generate(&project, &["a suspect", "b tested"]);
    assert!(!project.read(LOCK).contains("<<<<<<<"));
}

// req:covers lock-merge
#[test]
fn an_acceptance_survives_a_conflict_with_what_it_replaced() {
    let project = locked();
    let accept = || {
        reword(&project, "a");
        project.run("accept a --by QA");
    };
    let rename_test = || {
        drop(
            project
                .replace("t.rs", "fn one", "fn first")
                .run("generate"),
        )
    };
    assert!(merge(&project, [&accept, &rename_test]));
    assert_after_generate(&project, &["a tested", "b tested"]);
}

// req:covers diff-evidence
#[test]
fn diff_fails_on_a_suspect_cell_until_it_is_accepted() {
    let project = locked();
    project.commit();
    reword(&project, "a");
    let diff = "diff --base HEAD";
    project
        .run(diff)
        .exits(1)
        .stdout_has("is now suspect (was tested)")
        .stdout_has("suspect 1 (+1)");
    project
        .run(&format!("{diff} --allow became-suspect"))
        .exits(0);
    project.run("accept a --by QA --reason fine");
    project
        .run(diff)
        .exits(0)
        .stdout_has("was accepted in its new wording by QA");
}

// req:covers diff-evidence
#[test]
fn diff_fails_on_a_lock_that_has_forgotten() {
    let project = locked();
    project.commit();
    let diff = "diff --base HEAD";
    project
        .remove(LOCK)
        .run(diff)
        .exits(1)
        .stdout_has("was deleted or turned off");
    reword(&project, "a");
    project.run("generate");
    project.run(diff).exits(1).stdout_has("with no acceptance");
    project.run("accept a --again --by QA");
    project.run(diff).exits(0);
    project.git("checkout .");
    let lock = project.read(LOCK);
    project.write(LOCK, &lock[..lock.find("\n{\"id\":\"b\"").unwrap()]);
    project
        .run(diff)
        .exits(1)
        .stdout_has("`b` (MUST) has lost its entry");
}

// req:covers diff-evidence
#[test]
fn diff_lists_records_and_parents_for_review() {
    let project = Project::new(&[(CATALOGUE, &catalogue(&["a", "b", "c a"]))]);
    project.commit();
    project.replace(CATALOGUE, "| a |\n", "| b |\n").write(
        "overrides/a.toml",
        "manual = { id = 'a', method = 'analysis', verdict = 'pass', by = 'QA', date = 2020-01-01 }",
    );
    project
        .run("diff --base HEAD")
        .exits(0)
        .stdout_has("`a` (MUST) has a new record: analysis by QA on 2020-01-01")
        .stdout_has("`c` (MUST) has other parents: b (was a)")
        .stdout_has("2 for review");
}

// req:covers suspect-reworded, lock-fingerprint
#[test]
fn what_only_looks_like_markup_or_an_attribute_is_part_of_the_wording() {
    for (text, old, new, status) in [
        (
            "It shall answer:\n  - Body: none\n  - Status: 401",
            "401",
            "200",
            "suspect",
        ),
        ("It shall give 2*3*4.", "2*3*4", "234", "suspect"),
        (
            "It shall log the status: ok.",
            " status",
            "\n  status",
            "tested",
        ),
    ] {
        let project = Project::new(&[
            (CATALOGUE, &format!("- **R-1**: {text}\n")),
            ("t.rs", &covering("one", "R-1")),
        ]);
        project.run("generate");
        project.replace(CATALOGUE, old, new);
        assert_eq!(project.statuses(), [format!("R-1 {status}")], "{text}");
    }
}

// req:covers suspect-no-accident
#[test]
fn a_changed_parent_is_followed_when_every_id_changes() {
    let project = Project::new(&[
        (CATALOGUE, &catalogue(&["A-1", "B-1 A-1"])),
        ("t.rs", &covering("one", "B-1")),
    ]);
    project.run("generate");
    reword(&project, "A-1");
    project.write(CATALOGUE, project.read(CATALOGUE).replace("-1 |", "-01 |"));
    project
        .remove("t.rs")
        .write("moved.rs", covering("one", "B-01"));
    assert_after_generate(&project, &["A-01 suspect", "B-01 suspect"]);
}

// req:covers suspect-title
#[test]
fn a_title_is_part_of_the_wording() {
    let project = Project::new(&[
        (
            CATALOGUE,
            "### REQ-1: Lock after 5 failures\n\nIt shall lock the account.\n",
        ),
        ("t.rs", &covering("one", "REQ-1")),
    ]);
    assert_after_generate(&project, &["REQ-1 tested"]);
    project
        .commit()
        .replace(CATALOGUE, "5 failures", "3 failures");
    assert_after_generate(&project, &["REQ-1 suspect"]);
    project
        .run("accept REQ-1 --by QA")
        .stdout_has("was: Lock after 5 failures: It shall")
        .stdout_has("now: Lock after 3 failures: It shall");
    assert_after_generate(&project, &["REQ-1 tested"]);
}
