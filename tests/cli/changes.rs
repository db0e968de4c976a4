//! `changes`, and how `--carry` takes evidence into a new revision.

use crate::support::{Project, covering};

/// From v1 to v2, `same` and `also` stay, `text` is reworded, `level` is raised and `gone` is dropped.
fn project(config: &str, files: &[(&str, &str)]) -> Project {
    let project = Project::new(files);
    project.write(
        "reqmatrix.toml",
        format!("revisions = ['v1', 'v2']\n{config}"),
    );
    project.write(
        "catalogue/a.csv",
        "id,revs,text\nsame,all,It MUST hum.\nalso,all,It MUST glow.\n\
         text,v1,It MUST wait 30 seconds.\ntext,v2,It MUST wait 90 seconds.\n\
         level,v1,It SHOULD log.\nlevel,v2,It MUST log.\ngone,v1,It MUST beep.\nnew,v2,It MUST spin.\n",
    );
    project
}

/// The cells of v2 that are not missing.
fn settled(project: &Project) -> Vec<String> {
    project.cells(
        "list --rev v2 --status tested,gap,n/a,manual,suspect",
        "status",
    )
}

// req:covers changes-lists
#[test]
fn each_kind_of_change_is_listed_with_its_tests() {
    let project = project("", &[("a.rs", &covering("waits", "text, gone rev=v1"))]);
    project
        .run("changes v1 v2")
        .exits(0)
        .stdout_has("It MUST wait [-30-] {+90+} seconds.\n    look at a.rs::waits")
        .stdout_has("level (SHOULD → MUST)")
        .stdout_has("1 changed in level, 1 reworded, 1 dropped, 1 added, 2 unchanged");
    project
        .run("changes v1 v2 --format markdown")
        .stdout_has("~~30~~ **90**");
    let json = project.run("changes v1 v2 --format json --id gone").json();
    assert_eq!(
        json["changes"],
        serde_json::json!([{
            "change": "dropped", "id": "gone", "after": null, "tests": ["a.rs::waits"],
            "before": { "level": "MUST", "text": "It MUST beep." },
        }])
    );
    project
        .run("changes v1 v9")
        .has_error("unknown-revision", "v9");
}

// req:covers carry-unchanged, carry-splits
#[test]
fn an_annotation_is_extended_or_split_in_its_own_style() {
    for (before, after) in [
        (
            "// req:covers same, gone rev=v1",
            "// req:covers same, gone rev=v1..v2",
        ),
        ("// req:covers same", "// req:covers same rev=v1..v2"),
        (
            "\t/// req:covers text, same rev=v1 -- why",
            "\t/// req:covers same rev=v1..v2 -- why\r\n\t/// req:covers text rev=v1 -- why",
        ),
        (
            "/* req:covers same, level */",
            "/* req:covers same rev=v1..v2\r\nreq:covers level rev=v1 */",
        ),
        (
            "// req:covers same,\r\n// text rev=v1",
            "// req:covers same rev=v1..v2\r\n// req:covers text rev=v1",
        ),
    ] {
        let source = |comment: &str| format!("{comment}\r\n#[test]\r\nfn one() {{}}\r\n");
        let project = project("", &[("a.rs", &source(before))]);
        project
            .run("changes v1 v2 --carry --dry-run")
            .exits(0)
            .stdout_has("+++ a.rs");
        assert_eq!(project.read("a.rs"), source(before));
        for _ in 0..2 {
            project.run("changes v1 v2 --carry").exits(0);
            assert_eq!(project.read("a.rs"), source(after));
        }
        assert_eq!(settled(&project), ["same v2 tested"]);
    }
}

// req:covers carry-unchanged, carry-splits
#[test]
fn an_override_is_extended_or_split_with_its_comments() {
    let waiver = |ids: &str, rev: &str| {
        format!("[[waive]]\nid = [\n{ids}]\nrev = '{rev}'\nreason = 'x' # Old.")
    };
    let (same, text) = ("  'same', # One.\n", "  'text',\n");
    let gap = |entries: &str| format!("{{\"gap\": [{entries}]}}");
    let entry =
        |ids: &str, rev: &str| format!(r##"{{"id": [{ids}], "rev": "{rev}", "issue": "#1"}}"##);
    let label = "[[label]]\nid = ['same', 'text']\nrev = 'v1'\n[label.labels]\nkind = 'ui'\n";
    let project = project(
        "",
        &[
            ("overrides/a.toml", &waiver(&[same, text].concat(), "v1")),
            (
                "overrides/b.json",
                &gap(&entry("\"also\", \"level\"", "v1")),
            ),
            ("overrides/c.toml", label),
        ],
    );
    project
        .run("changes v1 v2 --carry")
        .exits(0)
        .stdout_has("`level`: changed");
    assert_eq!(
        project.read("overrides/a.toml"),
        [waiver(same, "v1..v2"), waiver(text, "v1")].join("\n\n")
    );
    let halves = [entry("\"also\"", "v1..v2"), entry("\"level\"", "v1")];
    assert_eq!(project.read("overrides/b.json"), gap(&halves.join(", ")));
    assert_eq!(settled(&project), ["also v2 gap", "same v2 n/a"]);
    assert_eq!(project.cells("list --label kind=ui", "id").len(), 3);
}

// req:covers carry-scopes
#[test]
fn a_scope_is_extended_unless_a_tag_in_it_has_to_stay() {
    let scope = "[[tag]]\nmarker = '@verifies'\n[[scope]]\npaths = '*.rs'\nrev = 'v1'\n";
    let source = covering("one", "same") + &covering("two", "text");
    let tag = |id: &str| format!("// @verifies {id}\n#[test]\nfn three() {{}}\n");
    let extended = project(scope, &[("a.rs", &source), ("b.rs", &tag("also"))]);
    extended.run("changes v1 v2 --carry").exits(0);
    assert!(extended.read("reqmatrix.toml").contains("rev = 'v1..v2'"));
    assert_eq!(extended.read("a.rs"), source.replace("text", "text rev=v1"));
    assert_eq!(settled(&extended), ["also v2 tested", "same v2 tested"]);

    let kept = project(scope, &[("a.rs", &source), ("b.rs", &tag("also, level"))]);
    kept.run("changes v1 v2 --carry")
        .exits(0)
        .stdout_has("b.rs:1: `also`: its [[scope]]");
    assert_eq!(settled(&kept), ["same v2 tested"]);
}

// req:covers carry-never-overclaims
#[test]
fn a_cover_stays_behind_with_a_gap_that_cannot_follow() {
    let gap = "[[gap]]\nid = '{same,text}'\nrev = 'v1'\nissue = '#1'";
    let source = covering("one", "same, also rev=v1");
    let project = project("", &[("overrides/a.toml", gap), ("a.rs", &source)]);
    project
        .run("changes v1 v2 --carry")
        .exits(0)
        .stdout_has("`same`: unchanged, but");
    assert_eq!(settled(&project), ["also v2 tested"]);
}

// req:covers carry-never-overclaims
#[test]
fn what_was_suspect_is_suspect_in_the_next_revision() {
    let project = project("", &[("a.rs", &covering("one", "same rev=v1"))]);
    project.run("generate").exits(0);
    project.replace("catalogue/a.csv", "MUST hum", "MUST NOT hum");
    project.run("changes v1 v2 --carry").exits(0);
    project.run("generate").exits(0);
    assert_eq!(settled(&project), ["same v2 suspect"]);
}
