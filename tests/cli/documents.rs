//! Requirements in prose documents: headings, lists and paragraphs.

use crate::support::{Project, Run, table};

/// The id and text of each requirement in a catalogue of this one file.
pub fn read(name: &str, text: &str) -> Vec<String> {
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
            "REQ-7 It SHALL lock. Condition 4.2: Not one.",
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

/// `list` on a catalogue of this one file.
pub fn listed(name: &str, text: &str) -> Run {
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
            "Idle It MAY idle. An aside. It MUST close.",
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
            "REQ-4 It MUST log: Rationale: Users may ask.",
        ),
        (
            "- **FR-1**: It MUST wait:\n\n  | for | seconds |\n  |-|-|\n  | a ping | 30 |\n",
            "FR-1 It MUST wait: for, seconds; a ping, 30",
        ),
        (
            "### R-1: Fan\n\n| Attribute | Value |\n|-|-|\n| Statement | It shall stop. |\n| Status | draft |\n| Limit | 2 s |\n",
            "R-1 It shall stop. Limit, 2 s",
        ),
        (
            "- R-1: It shall wait:\n\n| for | s |\n|-|-|\n| a | 5 |\n| b | 6 |\n",
            "R-1 It shall wait: for, s; a, 5; b, 6",
        ),
        (
            "**R-1: Fan**\n\nIt shall send:\n\n```\nSTOP 2\n```\n\n**Lamp**\n\nIt must not be here.\n",
            "R-1 Fan; It shall send: `STOP 2`",
        ),
    ] {
        assert_eq!(read("a.md", text), [whole]);
    }
}

// req:covers documents-prose
#[test]
fn an_id_is_read_however_it_is_dressed() {
    for written in [
        "- ✅ **FR-2**: It MUST b.",
        "- **FR\u{2011}2**: It MUST b.",
        "- [P1] **FR-2**: It MUST b.",
        "- FR-2: It MUST b.",
        "**Later**  \nFR-2. It MUST b.",
        "# ID: FR-2\n\n# Wait\n\nIt MUST b.",
        "- (P1) FR-2: It MUST b.",
        "- NEW: FR-2: It MUST b.",
        "### 3.1 FR-2: Wait\n\nIt MUST b.",
        "### Lock out (FR-2)\n\nIt MUST b.",
        "### Lock out\n\n**ID:** FR-2\n**Status:** draft\n\nIt MUST b.",
        "FR-2\n\nIt MUST b.",
        "**Requirement ID** FR-2\n\n**Description** It MUST b.",
        "| ID | Text |\n|-|-|\n| FR-2 — Wait | It MUST b. |",
        "| ID | FR-2 |\n|-|-|\n| Description | It MUST b. |",
        "Otherwise, **FR-2: [** It MUST b. **]** A remark.",
        "<table><tr>\n<td>FR-2</td>\n<td>It MUST b.</td></tr>\n<tr><td>FR-1</td><td>It MUST do FR-1.</td></tr></table>",
        "| Kennung | Inhalt |\n|-|-|\n| FR-2 | It MUST b. |",
        "<details><summary>More</summary>\n- **FR-2**: It MUST b.\n</details>",
        "!!! note\n\n    - **FR-2**: It MUST b.",
    ] {
        let text = format!("{}\n{written}\n", table("FR-1"));
        assert_eq!(read("a.md", &text)[1..], ["FR-2 It MUST b."], "{written}");
    }
}

// req:covers documents-prose, documents-criteria
#[test]
fn chapters_and_subheadings_take_no_id_from_the_rules_under_them() {
    let table =
        |id: &str| format!("| # | Description |\n|-|-|\n| {id} | Verify that it locks. |\n");
    let text = format!(
        "## V1.1 Doors\n\nEach door must be checked.\n\n{}\n## V1.2 Gates\n\n{}\n## V1.3 Notes\n\nThese must be read too.\n",
        table("1.1.1"),
        table("1.2.1")
    );
    let project = Project::new(&[("catalogue/a.md", &text)]);
    assert_eq!(project.cells("list", ""), ["1.1.1", "1.2.1"]);
    let project = Project::new(&[
        ("reqmatrix.toml", "catalogue = '.kiro/*.md'\n"),
        (
            ".kiro/a.md",
            "### 要件1: 灯\n\n#### 受け入れ基準\n1. WHEN 押す THEN 光る\n",
        ),
    ]);
    assert_eq!(project.cells("list", ""), ["1.1"]);
}

// req:covers table-notes
#[test]
fn a_note_on_a_role_is_not_taken_for_the_text() {
    let project = Project::new(&[
        ("reqmatrix.toml", "roles = 'server'\n"),
        (
            "catalogue/a.md",
            "| id | demo as server |\n|-|-|\n| a | n/a since it must have no screen |\n",
        ),
    ]);
    assert_eq!(project.statuses(), ["a server n/a"]);
}

// req:covers documents-prose
#[test]
fn an_attribute_table_may_have_more_than_the_id_in_its_id_row() {
    let text = "| Field | Value |\n|-|-|\n| ID and name | (H) QA-1. Wait |\n| Description | It MUST b. |\n";
    assert_eq!(
        read("a.md", text),
        ["QA-1 ID and name, (H) QA-1. Wait; It MUST b."]
    );
    let text = "| ID | REQ-LOG-IN |\n|-|-|\n| Description | It MUST b. |\n";
    assert_eq!(read("a.md", text), ["REQ-LOG-IN It MUST b."]);
}

// req:covers documents-prose
#[test]
fn an_unknown_attribute_does_not_hide_the_id_above_it() {
    let text = "# Card\n\n**ID:** FR-1\n**User:** a clerk\n\nIt MUST b.\n";
    assert_eq!(read("a.md", text), ["FR-1 User: a clerk; It MUST b."]);
}

// req:covers documents-account
#[test]
fn verbose_shows_what_became_of_each_id() {
    let text = "## Attestation\n\n- AT-1: It shall sign.\n- PR-1: It shall print.\n- SHA-256: a hash\n- ~~AT-2: It shall go.~~\n\n\
                ## Summary\n\n- AT-1: signing\n\n## Acceptance tests\n\n| id | description |\n|-|-|\n| X-1 | Leave it alone |\n";
    Project::new(&[("catalogue/a.md", text)])
        .run("list --verbose")
        .stderr_has(
            "defined   AT-1  catalogue/a.md:3\n\
             defined   PR-1  catalogue/a.md:4\n\
             ignored   SHA-256  catalogue/a.md:5  it is not numbered in a series, so it may be a name\n\
             ignored   AT-2  catalogue/a.md:6  it is struck out\n\
             restated  AT-1  catalogue/a.md:10  defined at catalogue/a.md:3\n\
             ignored   X-1  catalogue/a.md:16  it is listed as a test case\n",
        )
        .stderr_lacks("warning");
}

// req:covers table-by-shape
#[test]
fn a_table_is_known_by_its_cells_in_any_language() {
    let table = "| Stand | Kennung | Inhalt |\n|-|-|-|\n| neu | K-1 | Die Lampe leuchtet hell. |\n| neu | K-2 | Die Lampe geht aus. |\n";
    let trace = "\n| Fall | Anforderungen |\n|-|-|\n| F-1: Einschalten | K-1, K-2, K-3 |\n| F-2: Ausschalten | K-2, K-3, K-4 |\n";
    let history = "\n| Version | Änderung |\n|-|-|\n| v1.0 | Die erste Fassung des Textes |\n";
    assert_eq!(
        read("a.md", &format!("{table}{history}{trace}")),
        ["K-1 Die Lampe leuchtet hell.", "K-2 Die Lampe geht aus."]
    );
    listed(
        "a.csv",
        "Alt,Neu,Inhalt\nA-1,B-1,Die Lampe leuchtet hell.\nA-2,B-2,Die Lampe geht aus.\n",
    )
    .has_warning(
        "ambiguous-columns",
        "read from `Alt`, but could be those of `Neu`",
    );
    listed(
        "a.md",
        &format!("- FR-1: It shall run.\n\n## Codes\n\n{table}"),
    )
    .has_warning("unread-requirement", "`K-1` looks like a requirement");
}

// req:covers documents-unread
#[test]
fn an_id_that_is_written_like_the_others_and_not_read_is_reported() {
    for lost in [
        "- **FR-2/FR-3**: It MUST b.",
        "### On FR-2 and others",
        "It MUST b. [FR-2]",
        "- FR-2 the lamp MUST b.",
        "<p>FR-2: It MUST b.</p>",
        "Code:\n\n    FR-2: It MUST b.",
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
        .has_warning("malformed-row", "not part of a table");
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
    under("It MUST close idle links.").stderr_lacks("duplicate-id");
    under("It MUST show totals.").has_warning("duplicate-id", "`FR-1`");
    under("It MUST close idle links after 90 s.").has_warning("duplicate-id", "`FR-1`");
}

// req:covers documents-restated
#[test]
fn another_rule_under_the_same_id_is_never_merged() {
    let first = "- FR-1: The system shall lock accounts.\n\n";
    for second in [
        "## Search index\n\n- FR-1: Documents are indexed each night.",
        "## Summary\n\n- FR-1: The system shall unlock accounts.",
        "| ID | Requirement |\n|-|-|\n| FR-1 | The system shall export invoices as PDF. |\n\n### FR-1\n\nIt shall reset passwords by email.",
    ] {
        listed("a.md", &format!("{first}{second}\n")).has_warning("duplicate-id", "`FR-1`");
    }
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

// req:covers documents-prose
#[test]
fn a_struck_heading_item_or_paragraph_defines_nothing() {
    let text = "**FR-1**: It MUST stay.\n\n~~**FR-2**: It MUST go.~~\n\n- ~~**FR-3**: It MUST go.~~\n\n### ~~FR-4: Gone~~\n\nIt MUST go.\n";
    assert_eq!(read("a.md", text), ["FR-1 It MUST stay."]);
}

// req:covers documents-restated, table-repeats
#[test]
fn the_opposite_of_a_rule_does_not_restate_it() {
    let rule =
        "The system shall lock the account after five failed attempts, and shall not say why.";
    let summary = |text: &str| format!("- **FR-1**: {rule}\n\n## Summary\n\n- **FR-1**: {text}\n");
    let section =
        |text: &str| format!("| id | text |\n|-|-|\n| FR-1 | {rule} |\n\n### FR-1\n\n{text}\n");
    for opposite in [
        "The system shall not lock the account.",
        "The account shall never be locked.",
        "The system shall unlock the account.",
    ] {
        listed("a.md", &summary(opposite)).has_warning("duplicate-id", "FR-1");
        listed("a.md", &section(opposite)).has_warning("duplicate-id", "FR-1");
    }
    for part in [
        "The system shall lock the account.",
        "The system shall not say why.",
    ] {
        listed("a.md", &summary(part)).stderr_lacks("warning");
    }
}

// req:covers table-by-shape, documents-whole-text
#[test]
fn a_rule_in_the_cell_of_its_id_is_the_text() {
    for table in [
        "| Feature | Notes |\n|-|-|\n| Opening | FR-1: The door MUST open. |\n",
        "| Feature | Notes |\n|-|-|\n| Opening of the front door | FR-1: The door MUST open. |\n",
        "| Field | Value |\n|-|-|\n| ID | FR-1: The door MUST open. |\n| Owner | Ada |\n",
    ] {
        assert_eq!(read("a.md", table), ["FR-1 The door MUST open."], "{table}");
    }
}

// req:covers documents-unread
#[test]
fn a_lone_letter_and_number_before_a_rule_is_reported() {
    let beside = |item: &str| {
        listed(
            "a.md",
            &format!("- **FR-1**: It MUST open.\n- **FR-2**: It MUST close.\n- {item}\n"),
        )
    };
    beside("**S1**: The system shall encrypt data.").has_warning("unread-requirement", "`S1`");
    beside("**Q1**: Must the system encrypt data?").stderr_lacks("warning");
}

// req:covers documents-criteria
#[test]
fn a_rule_outside_the_list_of_criteria_is_reported() {
    let after_criteria = |more: &str| {
        let criteria =
            "### Requirement 1\n\n#### Acceptance Criteria\n\n1. WHEN x THEN it SHALL y\n";
        listed("requirements.md", &format!("{criteria}\n{more}\n"))
    };
    for list in [
        "Also:\n\n1. The app shall lock the screen",
        "Also:\n\n- The app must lock",
    ] {
        after_criteria(list).has_warning("unread-requirement", "outside the list of criteria");
    }
    after_criteria("Notes:\n\n1. We must ask the users").stderr_lacks("warning");
}

// req:covers documents-title
#[test]
fn a_title_is_a_requirement_if_it_stands_alone_or_in_a_series() {
    let items = "- **FR-1**: It MUST open.\n- **FR-2**: It MUST shut.\n";
    let titled =
        |title: &str| Project::new(&[("catalogue/a.md", &format!("# {title}\n\n{items}"))]);
    assert_eq!(
        titled("RFC-9000: Doors").cells("list", "area"),
        ["FR-1 RFC-9000: Doors", "FR-2 RFC-9000: Doors"]
    );
    assert_eq!(titled("DOOR-17: Doors").statuses().len(), 3);
    assert_eq!(
        titled("DOOR-170: Doors\n\n**Parents:** FR-1")
            .statuses()
            .len(),
        3
    );
    assert_eq!(
        titled("DOOR-170: Doors\n\n## DOOR-170.1: Hinge\n\nIt MUST turn.")
            .statuses()
            .len(),
        4
    );
    let project = titled("DOOR-170: Doors\n\nIt MUST be red.");
    project
        .run("list")
        .has_warning("unread-requirement", "it names the document");
    project.write("catalogue/b.md", "# DOOR-171: Bolts\n\nIt MUST slide.\n");
    assert_eq!(project.statuses().len(), 4);
}
