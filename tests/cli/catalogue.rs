//! Requirements in Markdown tables.

use crate::support::{Project, covering, table};

fn catalogue(text: &str) -> Project {
    Project::new(&[("catalogue/spec.md", text)])
}

// req:covers table-by-header, table-labels
#[test]
fn columns_are_read_by_header_and_the_rest_become_labels() {
    let project = catalogue(
        "## Pings\n\n| Status | Description | Req ID | Level |\n|-|-|-|-|\n\
         | | Answer. | **a** | must |\n| draft | Wait. | [`b`](https://example.com/b) | |\n\n\
         | revision | rows |\n|-|-|\n| v1 | 2 |\n",
    );
    assert_eq!(project.cells("list", "text"), ["a Answer.", "b Wait."]);
    assert_eq!(project.cells("list", "area"), ["a Pings", "b Pings"]);
    assert_eq!(
        project.cells("list --label status=draft", "url"),
        ["b https://example.com/b"]
    );
}

// req:covers table-any-id
#[test]
fn ids_have_any_shape() {
    let project = Project::with_ids(
        "RF01 K8S14 FR-008a LC3002.1.1 6.2.10 6.2.9 13",
        &[("t.rs", &covering("t", "13, 6.2.10, FR-008a"))],
    );
    assert_eq!(
        project.cells("list", ""),
        [
            "6.2.9",
            "6.2.10",
            "13",
            "FR-008a",
            "K8S14",
            "LC3002.1.1",
            "RF01"
        ]
    );
    assert_eq!(
        project.tests(),
        ["6.2.10 t.rs::t", "13 t.rs::t", "FR-008a t.rs::t"]
    );
}

// req:covers table-fences
#[test]
fn fences_define_nothing_and_hide_nothing() {
    let text = format!(
        "# Title\n```\n{}```\nSee `cited` and FR-001.\n\n{}",
        table("example"),
        table("real")
    );
    assert_eq!(catalogue(&text).statuses(), ["real missing"]);
    let unclosed = format!("{}\n```\ncode\n\n{}", table("a"), table("hidden"));
    catalogue(&unclosed)
        .run("list")
        .has_warning("syntax", "never closed")
        .stderr_has("spec.md:5");
    assert_eq!(
        catalogue(&unclosed).statuses(),
        ["a missing", "hidden missing"]
    );
}

// req:covers table-lost-rows
#[test]
fn rows_that_markdown_would_lose_are_errors() {
    for (tail, cause) in [
        ("\n| b | After a blank line. |\n", "not part of a table"),
        ("| b | Uses `x | y`. |\n", "more cells than its header"),
        (
            "\n| id | text |\n|---|\n| b | Short rule. |\n",
            "not part of a table",
        ),
    ] {
        catalogue(&(table("a") + tail))
            .run("check")
            .exits(1)
            .has_error("malformed-row", cause);
    }
}

// req:covers table-levels
#[test]
fn the_strongest_keyword_decides_the_level() {
    let project = catalogue(
        "| id | level | text |\n|-|-|-|\n| a | MAY / MUST | |\n| b | shall not / MUST | |\n| c | Not Recommended | |\n\
         | d | could | |\n| e | (definition) | It MUST. |\n| f | | It MAY omit a required field. |\n| g | | It shall run. |\n",
    );
    assert_eq!(
        project.cells("list", "level"),
        [
            "a MUST",
            "b MUST NOT",
            "c SHOULD NOT",
            "d MAY",
            "e other",
            "f MAY",
            "g MUST"
        ]
    );
    assert_eq!(project.cells("list --level must", ""), ["a", "b", "g"]);
}

// req:covers table-axes
#[test]
fn ranges_groups_and_remarks_give_the_cells() {
    let project = Project::new(&[
        (
            "reqmatrix.toml",
            "revisions = [1, 2, 3]\nroles = ['server', 'client']\n[role-groups]\nproxy = ['server', 'client']\nauth = []\n",
        ),
        (
            "catalogue/a.md",
            "| id | revs | side |\n|-|-|-|\n| a | ..2 (draft) | Server |\n| b | 1,3 | proxy |\n| c | 3.. | client, auth |\n| d | 2 | auth |\n",
        ),
    ]);
    assert_eq!(
        project.cells("list --status missing", ""),
        [
            "a 1 server",
            "a 2 server",
            "b 1 server",
            "b 1 client",
            "b 3 server",
            "b 3 client",
            "c 3 client"
        ]
    );
}

// req:covers table-unknown-axis, diagnostic-all-at-once
#[test]
fn a_mistyped_revision_or_role_is_an_error_that_does_not_echo() {
    let project = Project::protocol(&[
        (
            "catalogue/spec.md",
            "| x | v4 | sever | MUST | | |\n| y | v3..v1 | both | MUST | | |\n",
        ),
        ("t.rs", &covering("t", "x")),
    ]);
    let run = project.run("list");
    run.exits(2)
        .has_error("unknown-revision", "unknown revision `v4`")
        .stderr_has("did you mean `server`?")
        .has_error("unknown-revision", "runs backwards")
        .stderr_lacks("unknown-id");
    assert_eq!(run.stdout, "");
}

// req:covers table-notes
#[test]
fn notes_waive_and_a_waiver_with_no_reason_is_counted() {
    let project = Project::new(&[
        ("reqmatrix.toml", "roles = 'server'\nrequire = false\n"),
        (
            "catalogue/a.md",
            "| id | demo-as-server |\n|-|-|\n| a | n/a (no UI) |\n| b | N/A |\n| c | n/a? ask |\n| d | gap: soon |\n",
        ),
        ("t.rs", &covering("t", "d")),
    ]);
    assert_eq!(
        project.statuses(),
        [
            "a server n/a",
            "b server n/a",
            "c server missing",
            "d server tested"
        ]
    );
    assert_eq!(project.cells("list --id a", "reason"), ["a server no UI"]);
    project
        .run("generate")
        .exits(0)
        .has_warning("unexplained-waiver", "waives 1 cell with no reason")
        .stderr_has("warning[stale-gap-note]");
    assert!(project.read("MATRIX.md").contains("no reason for 1 of"));
    project.run("check").exits(0);
    project.run("check --deny warnings").exits(1);
}

// req:covers table-repeats
#[test]
fn an_id_repeats_only_for_other_revisions_or_the_same_words() {
    let project = Project::protocol(&[(
        "catalogue/spec.md",
        "| bye | v1 | client | MAY | close | Old words. |\n",
    )]);
    assert_eq!(
        project.cells("list --id bye --role client", "level"),
        ["bye v1 client MAY", "bye v3 client MUST NOT"]
    );
    project
        .append(
            "catalogue/spec.md",
            "| bye | v1 | client | MAY | close | Old words. |\n",
        )
        .run("list")
        .exits(0);
    project.append(
        "catalogue/spec.md",
        "| bye | v1..v2 | client | MAY | close | Other. |\n",
    );
    project
        .run("check")
        .exits(1)
        .stderr_has("error[duplicate-id]")
        .stderr_has("first defined here");
}

// req:covers catalogue-empty
#[test]
fn nothing_to_trace_never_passes() {
    let project = catalogue("# Only prose\n");
    project
        .run("check")
        .exits(1)
        .stderr_has("warning[no-requirements]")
        .stderr_has("error[empty-catalogue]");
    project.write(
        "reqmatrix.toml",
        "catalogue = ['catalogue/**', 'dcos/*.md']\nsources = 'srcs/**'\n",
    );
    project
        .run("check")
        .exits(1)
        .has_error("unmatched-glob", "`dcos/*.md` matches no file")
        .has_error("unmatched-glob", "`srcs/**` matches no file");
}

// req:covers catalogue-id-prefix
#[test]
fn one_features_test_never_covers_anothers_id() {
    let project = Project::new(&[
        ("reqmatrix.toml", "id-prefix = '{dir}/'\n"),
        ("catalogue/login/spec.md", &table("FR-001 FR-002")),
        ("catalogue/search/spec.md", &table("FR-001")),
        ("tests/search/t.rs", &covering("t", "FR-001")),
        ("tests/u.rs", &covering("u", "FR-002")),
    ]);
    project
        .run("list")
        .exits(2)
        .stderr_has("error[ambiguous-id]")
        .stderr_has("`login/FR-001`, `search/FR-001`");
    project.append(
        "reqmatrix.toml",
        "[[scope]]\npaths = 'tests/search'\nid-prefix = '{dir}/'\n",
    );
    assert_eq!(
        project.statuses(),
        [
            "login/FR-001 missing",
            "login/FR-002 tested",
            "search/FR-001 tested"
        ]
    );
    project
        .append("tests/search/t.rs", &covering("v", "FR-002"))
        .run("list")
        .exits(2)
        .has_error("unknown-id", "no requirement `search/FR-002`");
}

// req:covers table-level-unknown, require-selects
#[test]
fn a_level_with_no_keyword_hides_no_must() {
    let project = catalogue(
        "| id | level | text |\n|-|-|-|\n| a | Mandatory | It MUST a. |\n| b | MSUT | It MUST b. |\n| c | Not required | |\n| d | other | It MUST d. |\n| e | (a remark) | It MUST e. |\n",
    );
    assert_eq!(
        project.cells("list", "level"),
        ["a MUST", "b MUST", "c MAY", "d other", "e other"]
    );
    project
        .write("reqmatrix.toml", "[require]\nlevel = 'SHOULD'\n")
        .run("generate")
        .has_warning("empty-selection", "[require] selects no cell");
}

// req:covers catalogue-slips
#[test]
fn a_duplicate_or_a_row_with_no_id_fails_check_and_stops_nothing_else() {
    let rows = "| a | It MUST do other things. |\n| | It MUST have an id. |\n| c | It MUST take x | y. |\n";
    let project = Project::new(&[
        ("catalogue/spec.md", &(table("a b") + rows)),
        ("t.rs", &covering("t", "a, b, c")),
        ("overrides/o.toml", "[[waive]]\nid = 'a'\nreason = 'none'\n"),
    ]);
    assert_eq!(project.statuses(), ["a missing", "b tested", "c missing"]);
    assert_eq!(project.tests(), ["b t.rs::t"]);
    project
        .run("generate")
        .exits(0)
        .has_warning("duplicate-id", "`a` is defined twice")
        .has_warning("malformed-row", "has no id");
    project
        .run("check")
        .exits(1)
        .has_error("duplicate-id", "`a` is defined twice")
        .has_error("malformed-row", "has no id")
        .stderr_lacks("missing-cell");
}

// req:covers catalogue-id-spelling
#[test]
fn ids_that_only_differ_invisibly_are_one() {
    let project = Project::with_ids(
        "R\u{2011}1 R-2\u{200b} cafe\u{301} R-4",
        &[("t.rs", &covering("t", "R-1, R-2, café, R\u{2011}4"))],
    );
    assert_eq!(
        project.statuses(),
        ["R-1 tested", "R-2 tested", "R-4 tested", "café tested"]
    );
}

// req:covers table-axes, table-unknown-axis
#[test]
fn a_remark_may_not_name_what_its_cell_leaves_out() {
    let list = |revs: &str, roles: &str| {
        let row = format!("| x | {revs} | {roles} | MUST | core | It MUST hum. |\n");
        Project::protocol(&[("catalogue/spec.md", &row)]).run("list")
    };
    for roles in ["server (and client)", "server (Clients too)"] {
        list("v1", roles)
            .exits(2)
            .has_error("invalid-value", "`client` is named only in a remark");
    }
    list("v1 (and v2)", "server").has_error("invalid-value", "`v2` is named only in a remark");
    list("v1 (removed in v2)", "server (any HTTP server)").exits(0);
    list("v1", "both (the client first)").exits(0);
}
