//! Reading a tracey project as it is.

use crate::support::Project;

// req:covers tracey-references
#[test]
fn a_tracey_project_needs_no_edit_and_an_old_version_is_stale() {
    let spec = "r[auth.login]\nIt MUST log in.\n\n> r[auth.expiry+2]\n> It MUST expire.\n>\n> ```\n> r[example]\n> ```\n\nr[auth.logout]\n\nIt MUST log out, as r[auth.login] says.\n";
    let source = "// r[verify auth.login]\n// r[verify auth.expiry]\n#[test]\nfn t() { let _ = \"// r[verify auth.logout]\"; }\n// r[auth.logout]\nfn code() {}\n";
    let config = "specs ({ include (docs/*.md) impls ({ include (src/**/*.rs) }) })";
    let project = Project::new(&[
        (".config/tracey/config.styx", config),
        ("docs/spec.md", spec),
        ("src/lib.rs", source),
    ]);
    project.run("init").stdout_has("3 requirements");
    assert_eq!(
        project.statuses(),
        [
            "auth.expiry missing",
            "auth.login tested",
            "auth.logout missing"
        ]
    );
    project
        .run("show auth.logout")
        .stderr_has("warning[stale-reference]")
        .stderr_has("write `auth.expiry+2`")
        .stdout_has("implements  src/lib.rs:5");
    assert_eq!(
        project
            .replace("src/lib.rs", "expiry]", "expiry+2]")
            .tests(),
        ["auth.expiry src/lib.rs::t", "auth.login src/lib.rs::t"]
    );
}

// req:covers tracey-misplaced
#[test]
fn a_comment_that_speaks_of_a_reference_covers_nothing() {
    let source = "#[test]\nfn t() {\n    // TODO: add r[verify a] once this works\n    go(); // r[verify b], r[verify c]\n    /* r[impl a] and r[verify d] */\n}\n";
    let project = Project::with_ids(
        "a b c d",
        &[
            ("reqmatrix.toml", "[tracey]\nprefix = 'r'\n"),
            ("t.rs", source),
        ],
    );
    assert_eq!(
        project.statuses(),
        ["a missing", "b tested", "c tested", "d tested"]
    );
    project
        .run("list")
        .stderr_has("warning[misplaced-annotation]")
        .stderr_has("t.rs:3");
}

fn go_project(ids: &str, comments: &[&str]) -> Project {
    let test = |(number, comment)| format!("{comment}\nfunc Test{number}(t *testing.T) {{}}\n\n");
    let source: String = comments.iter().enumerate().map(test).collect();
    Project::with_ids(
        ids,
        &[
            ("reqmatrix.toml", "[tracey]\nprefix = 'r'\n"),
            ("a_test.go", &source),
        ],
    )
}

// req:covers tracey-ignored
#[test]
fn ignore_comments_switch_references_off() {
    let comments = [
        "// @tracey:ignore-next-line\n// r[verify a]\n// r[verify b]",
        "// @tracey:ignore-start",
        "// r[verify c] r[nonsense c]",
        "// @tracey:ignore-end\n// @tracey:ignore-next-line\n\n// r[verify d]",
    ];
    let project = go_project("a b c d", &comments);
    assert_eq!(
        project.statuses(),
        ["a missing", "b tested", "c missing", "d tested"]
    );
    project.run("list").stderr_lacks("warning");
}

// req:covers tracey-relations
#[test]
fn a_relation_covers_only_if_it_verifies() {
    let comments = [
        "// @relation(a, b, scope=function, role=Verifies)",
        "// @relation(c)",
        "// @relation(d, role=Refines)",
    ];
    let project = go_project("a b c d", &comments);
    assert_eq!(
        project.statuses(),
        ["a tested", "b tested", "c missing", "d missing"]
    );
    project.run("list").has_warning("unknown-verb", "`Refines`");
}

// req:covers tracey-relations
#[test]
fn init_takes_the_strictdoc_files_that_the_config_names() {
    for globs in ["docs/**", "docs/*.md docs/*.sdoc"] {
        let config = format!("specs ({{ include ({globs}) impls ({{ include (src/*.rs) }}) }})");
        let project = Project::new(&[
            (".config/tracey/config.styx", &config),
            ("docs/a.md", "r[auth.login]\nIt MUST log in.\n"),
            (
                "docs/b.sdoc",
                "[REQUIREMENT]\nUID: BR-1\nSTATEMENT: It shall log out.\n",
            ),
            (
                "src/lib.rs",
                "// @relation(BR-1, role=Verifies)\n#[test]\nfn t() {}\n",
            ),
        ]);
        project.run("init").exits(0);
        assert_eq!(project.tests(), ["BR-1 src/lib.rs::t"], "{globs}");
        assert_eq!(project.statuses().len(), 2);
    }
}

// req:covers tracey-implementations
#[test]
fn a_test_counts_only_for_its_own_implementation() {
    let config = "specs (
        { include (docs/core.md) impls (
            { name rust, include (*.rs), exclude (port/** old/**) }
            { name port, include (port/*.rs) }
        ) }
        { include (docs/cli.md) impls ({ name rust, include (*.rs), exclude (port/** old/**) }) }
    )";
    let test = |id: &str| format!("// r[verify {id}]\n#[test]\nfn t() {{ go(); }}\n");
    let project = Project::new(&[
        (".config/tracey/config.styx", config),
        (
            "docs/core.md",
            "r[a]\nIt MUST open.\n\nr[b]\nIt MUST shut.\n",
        ),
        ("docs/cli.md", "r[c]\nIt MUST print.\n"),
        ("t.rs", &(test("a") + &test("c").replace("t()", "u()"))),
        ("port/t.rs", &test("b")),
        ("old/t.rs", &test("b")),
    ]);
    project.run("init").exits(0);
    project.run("list").stderr_lacks("warning");
    let statuses = |role: &str| {
        let json = project
            .run(&format!("list --role {role} --format json"))
            .json();
        let cells = json["cells"].as_array().unwrap().iter();
        Vec::from_iter(cells.map(|cell| cell["status"].as_str().unwrap().to_owned()))
    };
    assert_eq!(statuses("rust"), ["tested", "missing", "tested"]);
    assert_eq!(statuses("port"), ["missing", "tested", "n/a"]);

    project
        .write(
            "reqmatrix.toml",
            "catalogue = 'docs'\n[tracey]\nprefix = 'r'\n",
        )
        .run("list")
        .has_warning("merged-implementations", "`rust`, `port`")
        .stderr_has(r#"roles = ["rust", "port"]"#);
}
