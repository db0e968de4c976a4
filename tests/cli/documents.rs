//! Requirements as people already keep them.

use crate::support::{Project, Run, table};

fn read(name: &str, text: &str) -> Vec<String> {
    Project::new(&[(&format!("catalogue/{name}"), text)]).cells("list", "text")
}

// req:covers documents-prose
#[test]
fn items_paragraphs_and_headings_that_open_with_an_id() {
    let text = "# Spec\n\n## V2 Login\n\n- **FR-001**: It MUST log in with:\n  - a name\n  - a key\n- ~~**FR-002**: Retired.~~\n- **FR-003 (Later)** It MAY wait.\n\
                - E2E tests come later\n- UTF-8: it MUST be used\n\nFR-001 is cited here.\n\n**NFR-1**: It is fast.\n**NFR-2**: It is small.\n\n\
                ### REQ-7: Locking\n\nIt SHALL lock.\n\n#### Requirement 4.1\n\n> Hooks **MUST** run.\n\n#### Condition 4.2\n\n> Not one.\n\n\
                ### Requirement: Bulk export\nIt SHALL export.\n\n#### Scenario: Empty\n- **WHEN** it is empty\n";
    assert_eq!(
        read("spec.md", text),
        [
            "4.1 Hooks MUST run.",
            "Bulk export It SHALL export.",
            "FR-001 It MUST log in with: a name; a key",
            "FR-003 (Later) It MAY wait.",
            "NFR-1 It is fast.",
            "NFR-2 It is small.",
            "REQ-7 It SHALL lock.",
        ]
    );
    let kiro = "### Requirement 2\n\n**User Story:** As a user.\n\n#### Acceptance Criteria\n\n1. WHEN x THEN it SHALL y\n2. IF z THEN it SHALL w\n";
    assert_eq!(
        read("requirements.md", kiro),
        ["2.1 WHEN x THEN it SHALL y", "2.2 IF z THEN it SHALL w"]
    );
}

// req:covers documents-restated
#[test]
fn a_summary_or_a_test_plan_defines_nothing_twice() {
    let text = "# Spec\n\n| ID | Title | Owner |\n|-|-|-|\n| FR-1 | Login | web |\n\n## Details\n\n### FR-1: Login\n\nIt MUST log in.\n\n\
                ## Traceability\n\n- **FR-1**: see the login test\n\n## Plan\n\n| ID | Steps | Expected result |\n|-|-|-|\n| X-1 | Log in | Works |\n\n\
                | Test ID | Req ID |\n|-|-|\n| TC-1 | FR-1 |\n\n## Hardware\n\n| Requirement | Description |\n|-|-|\n| Some RAM | 8 GB |\n| HW-1 | It shall boot. |\n";
    assert_eq!(
        read("spec.md", text),
        ["FR-1 It MUST log in.", "HW-1 It shall boot."]
    );
}

// req:covers documents-csv
#[test]
fn a_spreadsheet_gives_the_same_rows_however_it_was_saved() {
    for (name, text) in [
        (
            "a.csv",
            "id,text\n1.10,\"One, \"\"two\"\"\nthree\"\nb,Größe\n",
        ),
        (
            "a.CSV",
            "\u{feff}sep=;\r\nMy requirements;\r\n;\r\nText;ID;\r\n\"One, \"\"two\"\"\r\nthree\";1.10;\r\n;;\r\nGröße; b \r\n",
        ),
        (
            "a.tsv",
            "Description\tCustom field (Requirement ID)\n\"One, \"\"two\"\" three\"\t1.10\n\nGröße\tb",
        ),
    ] {
        assert_eq!(
            read(name, text),
            ["1.10 One, \"two\" three", "b Größe"],
            "{name}"
        );
    }
    let fails = |bytes: &[u8]| {
        Project::new(&[])
            .write("catalogue/a.csv", bytes)
            .run("list")
    };
    fails(b"id,text\na,one, two\n")
        .exits(2)
        .has_error("malformed-row", "more cells than its header")
        .stderr_has("a.csv:2");
    fails(b"id,text\na,\"open\nb,lost\n")
        .exits(2)
        .has_error("malformed-row", "never closed");
    fails(b"id,text\na,Gr\xf6\xdfe\n")
        .exits(2)
        .stderr_has("save it as UTF-8")
        .stderr_has("a.csv:2");
}

// req:covers documents-columns
#[test]
fn unknown_headers_are_shown_with_the_lines_to_add() {
    let project = Project::new(&[("catalogue/a.md", "| 编号 | 需求 |\n|-|-|\n| 一 | 必须 |\n")]);
    project
        .run("list")
        .exits(2)
        .stderr_has("`编号`, `需求`")
        .stderr_has("[columns]\n")
        .stderr_has("id = \"编号\"")
        .stderr_has("text = \"需求\"");
    assert_eq!(
        project
            .write("reqmatrix.toml", "[columns]\nid = '编号'\ntext = '需求'\n")
            .cells("list", "text"),
        ["一 必须"]
    );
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
    let suggested = project.run("list --suggest");
    suggested
        .stdout_has("a_test.go:2  TestSearch\n    // req:covers 002-search/FR-001\n")
        .stdout_has("// req:covers 001-login/FR-002")
        .stdout_has("2 suggestions");
    assert!(project.tests().is_empty());
    let project = Project::new(&[
        ("docs/requirements.csv", "id,text\na,x\n"),
        ("requirements.txt", "pytest\n"),
    ]);
    project
        .run("init")
        .stdout_has("1 requirement in docs/requirements.csv");
}

fn listed(name: &str, text: &str) -> Run {
    Project::new(&[(&format!("catalogue/{name}"), text)]).run("list")
}

// req:covers documents-criteria
#[test]
fn criteria_keep_their_written_numbers_in_every_form() {
    let criteria = |list: &str| {
        read(
            "a.md",
            &format!("### Requirement 1\n\nA story.\n\n#### Acceptance Criteria\n\n{list}"),
        )
    };
    assert_eq!(
        criteria("1. It SHALL a\n3. It SHALL c\n4. It SHALL d\n"),
        ["1.1 It SHALL a", "1.3 It SHALL c", "1.4 It SHALL d"]
    );
    for list in [
        "1. It SHALL a\n1. It SHALL b\n",
        "1.1 It SHALL a\n1.2 It SHALL b\n",
        "- 1.1 It SHALL a\n- 1.2 It SHALL b\n",
        "- It SHALL a\n- It SHALL b\n",
        "Notes:\n\n1. See wiki\n\nCriteria:\n\n1. It SHALL a\n2. It SHALL b\n",
        "1. It SHALL a\n2. ~~It SHALL x~~ It SHALL b\n3. ~~It SHALL c~~\n",
        "1. It SHALL a\n2. It SHALL b\n\n#### Notes\n\n1. See wiki\n2. Ask\n3. Wait\n",
    ] {
        assert_eq!(
            criteria(list),
            ["1.1 It SHALL a", "1.2 It SHALL b"],
            "{list}"
        );
    }
}

// req:covers documents-whole-text
#[test]
fn a_requirement_has_all_its_rules() {
    for (text, whole) in [
        (
            "### Requirement: Idle\nIt MAY idle.\n\nAn aside.\n\nIt MUST close.\n\n### Next\n\nIt MUST not be here.\n",
            "Idle It MAY idle. It MUST close.",
        ),
        (
            "### Requirement: Idle\nIt MAY idle.\n\n#### Scenario: Busy\n- It SHALL go on\n",
            "Idle It MAY idle.",
        ),
        (
            "> r[a]\n> It MAY idle.\n>\n> It MUST close.\n\nIt MUST not be here.\n",
            "a It MAY idle. It MUST close.",
        ),
        (
            "### REQ-4: Log\n#### Description\nIt MUST log.\n",
            "REQ-4 It MUST log.",
        ),
        (
            "### REQ-4: It MUST log\n#### Rationale\nUsers may ask.\n",
            "REQ-4 It MUST log: Users may ask.",
        ),
        (
            "- **FR-1**: It MUST wait:\n\n  | for | seconds |\n  |-|-|\n  | a ping | 30 |\n",
            "FR-1 It MUST wait: a ping, 30",
        ),
    ] {
        assert_eq!(read("a.md", text), [whole]);
    }
}

// req:covers documents-unread
#[test]
fn an_id_that_is_written_like_the_others_and_not_read_is_reported() {
    for lost in [
        "- ✅ **FR-2**: It MUST b.",
        "- **FR-2/FR-3**: It MUST b.",
        "- **FR\u{2011}2**: It MUST b.",
        "- [P1] **FR-2**: It MUST b.",
        "### 3.1 FR-2: Wait",
        "### Lock out (FR-2)",
        "<table><tr>\n<td>FR-2</td>\n<td>It MUST b.</td></tr></table>",
        "| Kennung | Inhalt |\n|-|-|\n| FR-2 | Es muss. |",
        "<details><summary>More</summary>\n- **FR-2**: MUST b\n</details>",
        "!!! note\n\n    - **FR-2**: MUST b",
    ] {
        listed("a.md", &format!("{}\n{lost}\n", table("FR-1")))
            .has_warning("unread-requirement", "`FR-2` looks like a requirement");
    }
    for lost in [
        "r[a.two] It MUST two.",
        "- r[a.two]",
        "r[a.three]\nr[a.two]\nIt MUST two.",
    ] {
        listed("a.md", &format!("r[a.one]\nIt MUST one.\n\n{lost}\n"))
            .has_warning("unread-requirement", "`a.two` looks like a requirement");
    }
    listed("a.md", "id | text\n-|-\na | It MUST a.\n\nb | It MUST b.\n")
        .exits(2)
        .has_error("malformed-row", "not part of a table");
    let calm = "\nFR-9 is why it MUST be so, as FR-8 says.\n\n- ~~FR-7: It MUST c.~~\n\n## V2 (FR-1, FR-7)\n";
    listed("a.md", &(table("FR-1") + calm))
        .exits(0)
        .stderr_lacks("warning");
}

// req:covers documents-restated
#[test]
fn a_rule_is_not_taken_for_a_test_case_or_a_summary() {
    let plan = "| ID | Requirement | Expected result |\n|-|-|-|\n| R-1 | Users can log in | Works |\n| X-1 | R-1, R-2 | Works |\n";
    assert_eq!(read("a.md", plan), ["R-1 Users can log in"]);
    assert_eq!(
        read(
            "a.csv",
            "ID,Requirement,Expected result\nR-1,It MUST log.,Works\n"
        ),
        ["R-1 It MUST log."]
    );
    let under = |rule: &str| {
        listed(
            "a.md",
            &format!(
                "- FR-1: It MUST close idle links after 30 s.\n\n## Order summary page\n\n- FR-1: {rule}\n"
            ),
        )
    };
    under("It MUST close idle links.").exits(0);
    under("It MUST show totals.")
        .exits(2)
        .stderr_has("error[duplicate-id]");
    under("It MUST close idle links after 90 s.")
        .exits(2)
        .stderr_has("error[duplicate-id]");
}

// req:covers documents-struck
#[test]
fn struck_words_are_not_read() {
    let text = "| id | text |\n|-|-|\n| R-1 | It ~~MUST~~ MAY wait ~~30~~ 90 s. |\n| ~~R-2~~ R-3 | New. |\n| ~~R-4~~ (dropped) | Old. |\n\n\
                - ~~R-5~~ R-6: It MUST go.\n- ~~R-7~~: It MUST stay.\n";
    assert_eq!(
        read("a.md", text),
        ["R-1 It MAY wait 90 s.", "R-3 New.", "R-6 It MUST go."]
    );
}

// req:covers documents-csv
#[test]
fn a_stray_quote_or_a_fence_changes_no_row() {
    assert_eq!(
        read("a.tsv", "id\ttext\na\t\"Quit\" MUST exit\n"),
        ["a \"Quit\" MUST exit"]
    );
    assert_eq!(read("a.csv", "```csv\nid,text\na,One\n```\n"), ["a One"]);
    for below in ["b\tsay \"hi", "b\tis 5\""] {
        listed("a.tsv", &format!("id\ttext\na\t\"open\n{below}\n"))
            .exits(2)
            .has_error("malformed-row", "swallows the rows below");
    }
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

// req:covers documents-prose
#[test]
fn a_struck_heading_item_or_paragraph_defines_nothing() {
    let text = "**FR-1**: It MUST stay.\n\n~~**FR-2**: It MUST go.~~\n\n- ~~**FR-3**: It MUST go.~~\n\n### ~~FR-4: Gone~~\n\nIt MUST go.\n";
    assert_eq!(read("a.md", text), ["FR-1 It MUST stay."]);
}

// req:covers documents-csv
#[test]
fn a_spreadsheet_may_be_utf_16() {
    let units = || "\u{feff}id\ttext\r\nb\tGröße\r\n".encode_utf16();
    let little_endian: Vec<u8> = units().flat_map(u16::to_le_bytes).collect();
    let big_endian: Vec<u8> = units().flat_map(u16::to_be_bytes).collect();
    for bytes in [little_endian, big_endian] {
        assert_eq!(
            Project::new(&[])
                .write("catalogue/a.tsv", bytes)
                .cells("list", "text"),
            ["b Größe"]
        );
    }
}
