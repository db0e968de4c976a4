//! `rename`.

use std::collections::BTreeMap;

use crate::support::{Project, covering};

const DOCUMENT: &str = "# Door\n\n\
    ## FR-1 Locking\n\nThe door MUST lock.\n\n\
    ## FR-12 Alarm\n\nThe alarm MUST sound if FR-1 is broken (not NFR-1).\n\n\
    ## FR-2 Bolt\n\nThe bolt MUST move.\n\n- Parent: FR-1\n";

fn contents(project: &Project, paths: &[&str]) -> BTreeMap<String, String> {
    let read = |path: &&str| (path.to_string(), project.read(path));
    paths.iter().map(read).collect()
}

// req:covers rename-everywhere, rename-keeps-status
#[test]
fn an_id_changes_in_every_kind_of_file_and_nothing_else_does() {
    let files = [
        ("catalogue/door.md", DOCUMENT.replace('\n', "\r\n")),
        (
            "reqmatrix.toml",
            "require = { under = ['FR-1'] } # why\n[[tag]]\nmarker = '@verifies'\n[[set]]\npath = 'set.yml'\n".into(),
        ),
        (
            "overrides/a.toml",
            "\u{feff}# Kept.\n[[label]]\nid = [ 'FR-12',  \"FR-1\" ]\nlabels = { risk = 'high' }\n".into(),
        ),
        (
            "a.rs",
            covering("one", "FR-12, FR-1 -- both") + &covering("two", "FR-2")
                + "// @verifies FR-1\n#[test]\nfn three() {}\n\
                   // req:covers FR-1\n#[test]\n#[ignore]\nfn off() {}\n",
        ),
    ];
    let project = Project::new(&[("notes.txt", "One\nFR-1 is hard.\n")]);
    for (path, text) in &files {
        project.write(path, text);
    }
    project.run("freeze").exits(0);
    project.run("generate").exits(0);
    let (statuses, set) = (project.statuses(), project.read("set.yml"));

    project.run("rename FR-1 FR-7 --dry-run").exits(0);
    assert_eq!(project.read("a.rs"), files[3].1);
    project
        .run("rename FR-1 FR-7")
        .exits(0)
        .stdout_has("notes.txt:2");
    let word = regex::Regex::new(r"\bFR-1\b").unwrap();
    for (path, text) in files.iter().chain([&("set.yml", set)]) {
        assert_eq!(project.read(path), word.replace_all(text, "FR-7"), "{path}");
    }
    assert_eq!(statuses, ["FR-1 tested", "FR-2 tested", "FR-12 tested"]);
    assert_eq!(
        project.statuses(),
        ["FR-2 tested", "FR-7 tested", "FR-12 tested"]
    );
    let lock = project.read("reqmatrix.lock");
    project.run("generate").exits(0);
    assert_eq!(project.read("reqmatrix.lock"), lock);
}

// req:covers rename-everywhere
#[test]
fn an_id_that_is_a_word_changes_only_where_it_is_an_id() {
    let catalogue = |id: &str| {
        format!(
            "id,area,parent,text\n{id},ping,,A `ping` MUST be answered.\n\
             quick,ping,{id},A ping MUST take no time.\n"
        )
    };
    let source = |id: &str| covering("ping", &format!("{id} -- a ping"));
    let project = Project::new(&[
        ("catalogue/a.csv", &catalogue("ping")),
        ("a.rs", &source("ping")),
    ]);
    project.run("rename ping echo").exits(0);
    assert_eq!(project.read("catalogue/a.csv"), catalogue("echo"));
    assert_eq!(project.read("a.rs"), source("echo"));
}

// req:covers rename-everywhere
#[test]
fn a_namesake_under_another_prefix_is_left_alone() {
    let table = "| id | text |\n|-|-|\n| FR-1 | It MUST hum. |\n";
    let source = covering("one", "a/FR-1") + &covering("two", "b/FR-1");
    let project = Project::new(&[
        ("reqmatrix.toml", "id-prefix = '{file}/'"),
        ("catalogue/a.md", table),
        ("catalogue/b.md", table),
        ("a.rs", &source),
    ]);
    project
        .run("rename FR-1 FR-2")
        .has_error("ambiguous-id", "any of 2");
    project.run("rename a/FR-1 FR-2").exits(0);
    assert_eq!(project.tests(), ["a/FR-2 a.rs::one", "b/FR-1 a.rs::two"]);
    assert_eq!(project.read("catalogue/b.md"), table);
}

// req:covers rename-keeps-status
#[test]
fn a_suspect_cell_stays_suspect() {
    let source = covering("one", "FR-12");
    let project = Project::new(&[("catalogue/door.md", DOCUMENT), ("a.rs", &source)]);
    project.run("generate").exits(0);
    project.replace("catalogue/door.md", "MUST sound", "MUST NOT sound");
    project.run("rename FR-1 FR-3").exits(0);
    project.run("rename FR-12 FR-4").exits(0);
    assert!(project.statuses().contains(&"FR-4 suspect".to_owned()));
}

// req:covers rename-clash
#[test]
fn an_id_that_is_taken_is_refused() {
    let source = covering("one", "a") + &covering("two", "b");
    let project = Project::with_ids("a b", &[("a.rs", &source)]);
    project.append("catalogue/spec.md", "| ~~c~~ | ~~It MUST go.~~ |\n");
    project.run("generate").exits(0);
    for new in ["a", "b", "B", "c"] {
        project
            .run(&format!("rename a {new}"))
            .has_error("duplicate-id", "");
    }
    project
        .run("rename a 'x*'")
        .has_error("invalid-value", "cannot be an id");
    project.run("rename z y").has_error("unknown-id", "`z`");
    // The tests of a deleted requirement do not pass to one that has its own.
    project.write("catalogue/spec.md", crate::support::table("b"));
    project
        .run("rename a b --finish")
        .has_error("duplicate-id", "`b`");
    assert_eq!(project.read("a.rs"), source);
}

// req:covers rename-keeps-status
#[test]
fn a_glob_or_a_range_that_would_mean_something_else_stops_it() {
    let project = Project::with_ids(
        "old-a old-b FR-1 FR-2 FR-3 FR-5 FR-8",
        &[
            ("reqmatrix.toml", "[[tag]]\nmarker = '@verifies'"),
            ("overrides/a.toml", "[[waive]]\nid = 'old-*'\nreason = 'x'"),
            (
                "a.rs",
                "// @verifies FR-1..FR-3\n#[test]\nfn a() {}\n// @verifies FR-3..FR-5\n#[test]\nfn b() {}\n",
            ),
        ],
    );
    let paths = ["catalogue/spec.md", "overrides/a.toml", "a.rs"];
    let before = contents(&project, &paths);
    for (names, message) in [
        ("old-a new-a", "would not select `new-a`"),
        ("FR-8 old-c", "but would select `old-c`"),
        ("FR-2 FR-9", "in a range"),
        ("FR-1 FR-9", "in a range"),
        ("FR-8 FR-4", "but would select `FR-4`"),
    ] {
        project
            .run(&format!("rename {names}"))
            .has_error("not-renamed", message);
        assert_eq!(contents(&project, &paths), before);
    }
}

// req:covers rename-by-hand
#[test]
fn what_cannot_be_edited_is_listed_and_the_rest_follows_it() {
    let tests =
        |id: &str, name: &str| covering("one", id) + &format!("#[test]\nfn {name}() {{}}\n");
    let item = "active: true\nlevel: 1.0\nlinks: []\nnormative: true\ntext: It shall hum.\n";
    let project = Project::new(&[
        ("reqmatrix.toml", "[[tag]]\nin = 'name'"),
        ("catalogue/REQ001.yml", item),
        ("a.rs", &tests("REQ001", "req001_hums")),
    ]);
    project.run("generate").exits(0);
    let run = project.run("rename REQ001 REQ009");
    run.exits(2)
        .stderr_has("catalogue/REQ001.yml")
        .stderr_has("a.rs:5");
    assert_eq!(project.read("a.rs"), tests("REQ001", "req001_hums"));

    project
        .remove("catalogue/REQ001.yml")
        .write("catalogue/REQ009.yml", item);
    project.replace("a.rs", "req001", "req009");
    project
        .run("rename REQ001 REQ009")
        .stderr_has("pass `--finish`");
    project.run("rename REQ001 REQ009 --finish").exits(0);
    assert_eq!(project.read("a.rs"), tests("REQ009", "req009_hums"));
    assert!(!project.read("reqmatrix.lock").contains("REQ001"));
    assert_eq!(project.statuses(), ["REQ009 tested"]);
    project
        .run("rename REQ001 REQ009 --finish")
        .has_error("unknown-id", "nothing names");
}

// req:covers rename-by-hand
#[test]
fn a_workbook_is_never_written() {
    let workbook = include_bytes!("workbooks/lamp.xlsx");
    let project = Project::new(&[("a.rs", &covering("one", "1.1"))]);
    project.write("catalogue/lamp.xlsx", workbook);
    let run = project.run("rename 1.1 1.9");
    run.has_error("not-renamed", "cannot be changed here")
        .stderr_has("sheet 2");
    assert_eq!(
        std::fs::read(project.path("catalogue/lamp.xlsx")).unwrap(),
        workbook
    );
    assert_eq!(project.read("a.rs"), covering("one", "1.1"));
}

// req:covers rename-keeps-status
#[test]
fn what_has_the_new_id_already_does_not_pass_to_the_requirement() {
    let catalogue = "id,parent,text\nFR-1,,It MUST hum.\nFR-5,FR-3,It MUST log.\n";
    let project = Project::new(&[
        (
            "reqmatrix.toml",
            "[[tag]]\nmarker = '@verifies'\n[assess]\ntiers = ['A', 'B']\n\
          [[assess.criterion]]\nname = 'n'\nvalue = \"tested_rate(id='FR-*')\"\nat-least = { A = 1.0 }",
        ),
        ("catalogue/a.csv", catalogue),
        (
            "a.rs",
            "// @verifies FR-2\n#[test]\nfn of_a_deleted_row() {}\n",
        ),
    ]);
    for new in ["FR-2", "FR-3"] {
        project
            .run(&format!("rename FR-1 {new}"))
            .has_error("not-renamed", "already");
    }
    project
        .run("rename FR-1 X-1")
        .has_error("not-renamed", "would not select `X-1`");
    assert_eq!(project.read("catalogue/a.csv"), catalogue);
}

// req:covers rename-keeps-status
#[test]
fn a_namesake_gains_and_loses_nothing() {
    let table = "| id | text |\n|-|-|\n| FR-1 | It MUST hum. |\n| SYS-2 | It MUST log FR-1. |\n";
    let project = Project::new(&[
        (
            "reqmatrix.toml",
            "id-prefix = '{file}/'\n[[tag]]\nmarker = '@verifies'",
        ),
        ("catalogue/a.md", table),
        ("catalogue/b.md", table),
        ("a.rs", &covering("one", "a/SYS-2, b/SYS-2")),
        ("b.rs", "// @verifies FR-1\n#[test]\nfn either() {}\n"),
    ]);
    project.run("generate").exits(0);
    project
        .run("rename a/FR-1 b/FR-9")
        .has_error("invalid-value", "another prefix");
    project
        .run("rename a/FR-1 FR-9")
        .has_error("not-renamed", "come to mean `b/FR-1`");
    project.remove("b.rs").run("rename a/FR-1 FR-9").exits(0);
    assert_eq!(
        project.statuses(),
        [
            "a/FR-9 missing",
            "a/SYS-2 tested",
            "b/FR-1 missing",
            "b/SYS-2 tested"
        ]
    );
}

// req:covers rename-everywhere
#[test]
fn links_follow_the_heading_and_a_range_or_a_product_name_stays() {
    let document = |id: &str, anchor: &str| {
        format!(
            "## {id}: Locking\n\nIt MUST lock.\n\n## FR-2: Alarm\n\n\
             It MUST sound after [{id}](#{anchor}-locking), and meet FR-1 through FR-3.\n"
        )
    };
    let short = |id: &str| format!("id,text\nS2,It MUST upload to Amazon S3.\n{id},It MUST hum.\n");
    let columns = |id: &str| {
        format!(
            "===== ==========\nid    text\n===== ==========\n{id:5} No user shall hum.\nQ-2   It shall log.\n===== ==========\n"
        )
    };
    let project = Project::new(&[
        ("catalogue/a.md", &document("FR-1", "fr-1")),
        ("catalogue/b.csv", &short("S3")),
        ("catalogue/c.rst", &columns("Q-10")),
    ]);
    project
        .run("rename FR-1 FR-9")
        .exits(0)
        .stdout_has("catalogue/a.md:7");
    project.run("rename S3 S9").exits(0);
    project.run("rename Q-10 Q-1").exits(0);
    project
        .run("rename Q-1 Q-100000")
        .has_error("not-renamed", "does not fit");
    assert_eq!(project.read("catalogue/a.md"), document("FR-9", "fr-9"));
    assert_eq!(project.read("catalogue/b.csv"), short("S9"));
    assert_eq!(project.read("catalogue/c.rst"), columns("Q-1"));
}

// req:covers rename-read-only
#[test]
fn a_read_only_file_stops_the_whole_rename() {
    let project = Project::new(&[
        ("catalogue/door.md", DOCUMENT),
        ("t.rs", &covering("t", "FR-1")),
    ]);
    let mut permissions = project.path("t.rs").metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(project.path("t.rs"), permissions).unwrap();
    let before = contents(&project, &["catalogue/door.md", "t.rs"]);
    project
        .run("rename FR-1 FR-7")
        .exits(2)
        .has_error("unwritable-file", "`t.rs`, since it is read-only");
    assert_eq!(contents(&project, &["catalogue/door.md", "t.rs"]), before);
}

// req:covers rename-examples
#[test]
fn an_id_in_a_block_of_code_stays_and_is_listed() {
    for (path, code) in [
        ("catalogue/a.md", "```\nlog FR-1\n```"),
        ("catalogue/a.adoc", "----\nlog FR-1\n----"),
        ("catalogue/a.rst", ".. code:: text\n\n   log FR-1"),
    ] {
        let text = |id: &str| {
            format!("{id}: It MUST lock.\n\nFR-2: It MUST log, as {id} does.\n\n{code}\n")
        };
        let project = Project::new(&[(path, &text("FR-1"))]);
        project
            .run("rename FR-1 FR-7")
            .exits(0)
            .stdout_has("may still be meant here");
        assert_eq!(project.read(path), text("FR-7"));
    }
}

// req:covers rename-everywhere
#[test]
fn a_file_in_utf_16_stays_in_it() {
    for to_bytes in [u16::to_le_bytes, u16::to_be_bytes] {
        let encoded = |id: &str| {
            let text =
                format!("\u{feff}text\tid\r\nThe 🚪 MUST lock.\t{id}\r\nIt MUST ring.\tFR-2\r\n");
            Vec::from_iter(text.encode_utf16().flat_map(to_bytes))
        };
        let project = Project::new(&[]);
        project
            .write("catalogue/a.tsv", encoded("FR-1"))
            .run("rename FR-1 FR-70")
            .exits(0);
        assert_eq!(
            std::fs::read(project.path("catalogue/a.tsv")).unwrap(),
            encoded("FR-70")
        );
    }
}
