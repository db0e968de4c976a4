//! `init`: the starter project, and what it discovers.

use crate::support::Project;

// req:covers init-starter
#[test]
fn init_in_an_empty_folder_gives_a_working_project() {
    let project = Project::new(&[]);
    project
        .run("init")
        .exits(0)
        .stdout_has("req:covers example-greets");
    project.run("generate").exits(0);
    project.run("check --deny warnings").exits(0);
    project
        .append("reqmatrix.toml", "# mine\n")
        .run("init")
        .exits(2)
        .has_error("foreign-file", "exists already");
    assert!(project.read("reqmatrix.toml").ends_with("# mine\n"));
}

// req:covers init-discovers
#[test]
fn init_learns_the_revisions_and_roles_of_a_catalogue() {
    let project =
        Project::protocol(&[("catalogue/spec.md", "| old | v1..v2 | both | MAY | | |\n")]);
    let mut cells = project.statuses();
    project
        .remove("reqmatrix.toml")
        .run("init")
        .exits(0)
        .stdout_has("4 requirements");
    assert!(
        project
            .read("reqmatrix.toml")
            .contains(r#"revisions = ["v1", "v2", "v3"]"#)
    );
    // The roles may be found in another order, which is the order of the cells.
    let mut found = project.statuses();
    found.sort();
    cells.sort();
    assert_eq!(found, cells);
}

// req:covers init-discovers, list-suggest
#[test]
fn init_finds_feature_folders_and_suggest_finds_their_tests() {
    let project = Project::new(&[
        (
            "specs/001-login/spec.md",
            "- **FR-001**: It MUST log in.\n- **FR-002**: It MUST log out.\n",
        ),
        (
            "specs/002-search/spec.md",
            "- **FR-001**: It MUST search.\n",
        ),
        (
            "a_test.go",
            "// Spec 002, FR-001.\nfunc TestSearch(t *testing.T) {}\nfunc TestFR002LogsOut(t *testing.T) {}\nfunc TestFR0021(t *testing.T) {}\n",
        ),
    ]);
    project
        .run("init")
        .stdout_has("3 requirements in specs/*/spec.md");
    let suggested = project.run("list --suggest --limit 1");
    suggested
        .stdout_has("a_test.go:2\n      names the id\n      // req:covers 002-search/FR-001\n")
        .stdout_has("// req:covers 001-login/FR-002")
        .stdout_lacks("req:covers 001-login/FR-001");
    assert!(project.tests().is_empty());
    let project = Project::new(&[
        ("docs/requirements.csv", "id,text\na,x\n"),
        ("requirements.txt", "pytest\n"),
    ]);
    project
        .run("init")
        .stdout_has("1 requirement in docs/requirements.csv");
}

// req:covers init-prefix
#[test]
fn init_keeps_the_same_id_of_two_folders_apart() {
    let rule = "- **FR-001**: It MUST log.\n";
    let project = Project::new(&[("specs/001-a/spec.md", rule), ("specs/002-b/spec.md", rule)]);
    project.run("init").exits(0);
    assert_eq!(project.cells("list", ""), ["001-a/FR-001", "002-b/FR-001"]);
    let project = Project::new(&[
        ("a/docs/requirements.md", rule),
        ("b/docs/requirements.md", "- **FR-001**: It MAY.\n"),
    ]);
    project.run("init").exits(0);
    assert_eq!(
        project.cells("list", ""),
        ["a/docs/FR-001", "b/docs/FR-001"]
    );
}

// req:covers init-discovers
#[test]
fn init_proposes_a_folder_of_revisions() {
    let project = Project::new(&[
        ("docs/2026-01-05/io.md", "Servers MUST wait.\n"),
        (
            "docs/2026-11-01/io.md",
            "Servers MUST wait. Clients MAY go.\n",
        ),
    ]);
    project
        .run("init")
        .stdout_has("a specification in docs/{rev}/**/*.md")
        .stdout_has("reqmatrix extract");
    project.run("extract").exits(0);
    assert_eq!(
        project
            .cells("list --rev 2026-11-01 --status missing", "url")
            .join(" "),
        "io-client-go 2026-11-01 client docs/2026-11-01/io.md io-server-wait 2026-11-01 server docs/2026-11-01/io.md"
    );
    project.run("generate").exits(0);
    project.run("check").exits(0);
}

// req:covers list-suggest
#[test]
fn a_test_is_suggested_though_its_name_starts_that_of_a_cover() {
    let source = crate::support::covering("fr_1_twice", "FR-1") + "#[test]\nfn fr_1() {}\n";
    let project = Project::with_ids("FR-1", &[("a.rs", &source)]);
    let json = project.run("list --suggest --format json").json();
    let suggestions = json["suggestions"].as_array().unwrap();
    let tests: Vec<_> = suggestions.iter().map(|each| &each["test"]).collect();
    assert_eq!(tests, ["a.rs::fr_1"]);
}

// req:covers init-by-content
#[test]
fn init_takes_the_sources_and_names_what_it_passes_over() {
    let item = |n: u8| format!("# REQ-{n}: Mode {n}\n\nThe lamp shall blink {n} times.\n");
    let project = Project::new(&[
        ("doc/lamp/REQ-1.md", &item(1)),
        ("doc/lamp/REQ-2.md", &item(2)),
        (
            "doc/lamp/INDEX.md",
            "| ID | Title |\n|-|-|\n| [REQ-1](REQ-1.md) | Mode 1 |\n| [REQ-2](REQ-2.md) | Mode 2 |\n",
        ),
        (
            "doc/all.md",
            &format!("Generated by a script.\n\n#{}\n#{}", item(1), item(2)),
        ),
        (
            "doc/templates/new.md",
            "### REQ-0: Title\n\nThe system shall do this.\n",
        ),
        ("data/parts.csv", "id,price\nBULB-1,3\nBULB-2,4\n"),
    ]);
    project
        .run("init")
        .stdout_has("2 requirements in doc/lamp/*.md")
        .stdout_has("Passed over doc/all.md: it has 2 ids such as REQ-1, but it restates")
        .stdout_has("Passed over doc/lamp/INDEX.md")
        .stdout_has("Passed over doc/templates/new.md");
    assert_eq!(project.cells("list", ""), ["REQ-1", "REQ-2"]);
    project.write("doc/lamp/REQ-3.md", item(3));
    assert_eq!(project.cells("list", "").len(), 3);
}

// req:covers init-by-content
#[test]
fn init_prefers_the_ids_that_tests_cite() {
    let list = |prefix: &str| {
        format!("- {prefix}-1: Die Lampe leuchtet hell.\n- {prefix}-2: Die Lampe geht aus.\n")
    };
    let project = Project::new(&[
        ("a.md", &list("IDEE")),
        ("b.md", &list("LAMPE")),
        ("test_a.py", "def test_a(): pass  # LAMPE-1, LAMPE-2\n"),
    ]);
    project
        .run("init")
        .stdout_has("2 requirements in b.md")
        .stdout_has("Passed over a.md");
}

// req:covers init-prefix
#[test]
fn one_slip_among_many_ids_sets_no_prefix() {
    let rules = |prefix: &str| {
        (1..=9)
            .map(|n| format!("- FR-{prefix}{n}: It shall {prefix} {n}.\n"))
            .collect::<String>()
    };
    let project = Project::new(&[
        ("requirements/a.md", &rules("A")),
        (
            "requirements/b.md",
            &(rules("B") + "- FR-A1: The fan shall turn.\n"),
        ),
    ]);
    project.run("init").has_warning("duplicate-id", "`FR-A1`");
    assert!(!project.read("reqmatrix.toml").contains("id-prefix"));
}

// req:covers init-by-content
#[test]
fn init_names_a_file_with_ids_that_it_cannot_read() {
    Project::new(&[("notes.md", "We need QA-1, then QA-2, and later QA-3.\n")])
        .run("init")
        .stdout_has("Passed over notes.md: it has ids such as QA-1");
}

// req:covers init-by-content
#[test]
fn the_number_of_a_chapter_is_not_the_id_of_its_file() {
    let text = "| ID | Text |\n|-|-|\n| FR-1 | It shall light. |\n| FR-2 | It shall hum. |\n| 02 | It shall be cheap. |\n";
    Project::new(&[
        ("02-lamp.md", text),
        (
            "notes.md",
            "- FR-1: It shall light.\n- FR-2: It shall hum.\n",
        ),
    ])
    .run("init")
    .stdout_has("3 requirements in 02-lamp.md");
}

fn rules(ids: impl IntoIterator<Item = String>) -> String {
    let row = |(n, id)| format!("| {id} | The lamp shall have mode {n} of its modes. |\n");
    "| ID | Requirement |\n|-|-|\n".to_owned()
        + &ids.into_iter().enumerate().map(row).collect::<String>()
}

// req:covers init-by-content, init-prefix
#[test]
fn the_specification_of_one_release_restates_the_whole() {
    let ids = |count| (1..=count).map(|n| format!("FR-{n}"));
    let release = format!(
        "# SPEC-R1: The first release\n\nIt is due soon.\n\n{}",
        rules(ids(9))
    );
    let release = release.replace("of its modes", "of modes");
    let project = Project::new(&[
        ("specs/SPEC-ALL.md", &rules(ids(12))),
        ("specs/SPEC-R1.md", &release),
    ]);
    project
        .run("init")
        .stdout_has("12 requirements")
        .stdout_has("Passed over specs/SPEC-R1.md");
    assert!(!project.read("reqmatrix.toml").contains("id-prefix"));
}

// req:covers init-by-content
#[test]
fn a_checklist_and_a_renumbered_copy_define_nothing() {
    let checklist = "| ID | Criterion |\n|-|-|\n| REQ_01 | Is it atomic? |\n| REQ_02 | Can it be tested at all? |\n";
    Project::new(&[
        (
            "requirements/lamp.md",
            &rules((1..=4).map(|n| format!("FR-{n}"))),
        ),
        (
            "requirements/compliance.md",
            &rules((1..=4).map(|n| n.to_string())),
        ),
        ("requirements/inspection.md", checklist),
    ])
    .run("init")
    .stdout_has("4 requirements in requirements/lamp.md")
    .stdout_has("under other numbers")
    .stdout_has("they are questions");
}

// req:covers init-by-content
#[test]
fn a_template_that_is_filled_in_is_taken_where_there_is_nothing_else() {
    let item =
        |n| format!("[REQUIREMENT]\nUID: P-{n}\nSTATEMENT: The lamp shall have mode {n}.\n\n");
    let document = format!(
        "[DOCUMENT]\nTITLE: Lamp\n\n{}",
        (1..=20).map(item).collect::<String>()
    );
    Project::new(&[("templates/lamp.sdoc", &document)])
        .run("init")
        .stdout_has("20 requirements");
}

// req:covers init-by-content
#[test]
fn the_ids_of_other_things_beside_requirements_are_not_taken() {
    for (path, text, ids) in [
        (
            "srs.md",
            "### 1-F\nIt must light.\n\n### 2-F\nIt must dim.\n\n### 3.1 Notes\n",
            "1-F 2-F",
        ),
        (
            "srs.md",
            "| For | Test ID | Text |\n|-|-|-|\n| HL1 | LL1 | It shall light. |\n| HL2 | LL2 | It shall dim. |\n",
            "LL1 LL2",
        ),
        (
            "srs.md",
            "| Field | Value |\n|-|-|\n| Document ID | RS-001 |\n\n- FR-1: It shall light.\n- FR-2: It shall dim.\n",
            "FR-1 FR-2",
        ),
        (
            "srs.rst",
            "SWE.1 Analysis\n==============\n\n.. req:: Light\n   :id: FR_1\n\n   It shall light.\n",
            "FR_1",
        ),
    ] {
        let project = Project::new(&[(path, text)]);
        project.run("init").stderr_is_empty();
        assert_eq!(project.statuses().join(" ").replace(" missing", ""), ids);
    }
}

// req:covers init-by-content
#[test]
fn a_scale_a_range_and_a_lone_reference_are_no_requirements() {
    let document = "# Lamp\n\n## Requirement priority\n\n- **P0**: Must have\n- **P1**: Should have\n\n## Light\n\n- **FR-1**: It shall light.\n- **FR-2**: It shall dim.\n\n## Traceability\n\n| Requirement ID | Tests |\n|-|-|\n| FR-1 to 2 | 3 |\n\n## Links\n\n- **TASK-001**: Write the documents\n";
    let project = Project::new(&[("srs.md", document)]);
    project.run("init").stdout_has("a step of a scale");
    assert_eq!(project.statuses(), ["FR-1 missing", "FR-2 missing"]);
}

// req:covers init-by-content
#[test]
fn the_document_that_the_tests_cite_outranks_papers_about_the_work() {
    let line = |n| format!("<!-- REQ-{n} --> The lamp has the mode {n}.\n");
    let decisions = "### ADR-1: Use a relay\n\nIt must be cheap.\n\n### ADR-2: Use a fuse\n\nIt must be safe.\n";
    let project = Project::new(&[
        ("docs/lamp.md", &(1..=4).map(line).collect::<String>()),
        ("docs/adr/power.md", decisions),
        ("specs/001-new/spec.md", "- **REQ-4**: It has the mode 4.\n"),
        ("a_test.go", "// REQ-1 REQ-2 REQ-3 ADR-1 ADR-2\npackage a\n"),
    ]);
    project
        .run("init")
        .stdout_has("4 requirements in docs/lamp.md")
        .stdout_has("a paper about the work");
}

// req:covers init-by-content
#[test]
fn a_layer_s_title_and_an_id_s_pattern_hide_and_add_nothing() {
    let card = |id, title| {
        format!(
            "<table>\n<tr><td><b>{id}:</b></td><td>{title}</td></tr>\n<tr><td>Version:</td><td>1.0</td></tr>\n<tr><td>Description:</td><td>It shall {title}.</td></tr>\n</table>\n\n"
        )
    };
    for (text, ids) in [
        (
            "# L2 — Details\n\n### L2-01 — Light\nIt shall light.\n\n### L2-02 — Dim\nIt shall dim.\n".to_owned(),
            "L2-01 L2-02",
        ),
        (
            "## Form\n\n**Requirement ID:** REQ-UVW-XYZ\n\nA name.\n\n## Rules\n\n**Requirement ID:** REQ-FUN-100\n\nIt shall light.\n".to_owned(),
            "REQ-FUN-100",
        ),
        (format!("## Lamp\n\n{}{}", card("FR-01", "light"), card("FR-02", "dim")), "FR-01 FR-02"),
    ] {
        let project = Project::new(&[("srs.md", &text)]);
        project.run("init").stderr_is_empty();
        assert_eq!(project.statuses().join(" ").replace(" missing", ""), ids);
    }
}

// req:covers init-by-content
#[test]
fn a_theme_in_the_folder_of_overrides_is_left_alone() {
    let project = Project::new(&[
        ("srs.md", &rules((1..=2).map(|n| format!("FR-{n}")))),
        ("overrides/partials/footer.html", "<footer></footer>"),
    ]);
    project.run("init");
    project.run("generate").exits(0);
}
