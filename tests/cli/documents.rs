//! Requirements as people already keep them.

use crate::support::Project;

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
    assert_eq!(read("requirements.md", kiro), ["2.1 WHEN x THEN it SHALL y", "2.2 IF z THEN it SHALL w"]);
}

// req:covers documents-restated
#[test]
fn a_summary_or_a_test_plan_defines_nothing_twice() {
    let text = "# Spec\n\n| ID | Title | Owner |\n|-|-|-|\n| FR-1 | Login | web |\n\n## Details\n\n### FR-1: Login\n\nIt MUST log in.\n\n\
                ## Traceability\n\n- **FR-1**: see the login test\n\n## Plan\n\n| ID | Steps | Expected result |\n|-|-|-|\n| X-1 | Log in | Works |\n\n\
                | Test ID | Req ID |\n|-|-|\n| TC-1 | FR-1 |\n\n## Hardware\n\n| Requirement | Description |\n|-|-|\n| Some RAM | 8 GB |\n| HW-1 | It shall boot. |\n";
    assert_eq!(read("spec.md", text), ["FR-1 It MUST log in.", "HW-1 It shall boot."]);
}

// req:covers documents-csv
#[test]
fn a_spreadsheet_gives_the_same_rows_however_it_was_saved() {
    for (name, text) in [
        ("a.csv", "id,text\n1.10,\"One, \"\"two\"\"\nthree\"\nb,Größe\n"),
        (
            "a.CSV",
            "\u{feff}sep=;\r\nMy requirements;\r\n;\r\nText;ID;\r\n\"One, \"\"two\"\"\r\nthree\";1.10;\r\n;;\r\nGröße; b \r\n",
        ),
        ("a.tsv", "Description\tCustom field (Requirement ID)\n\"One, \"\"two\"\" three\"\t1.10\n\nGröße\tb"),
    ] {
        assert_eq!(read(name, text), ["1.10 One, \"two\" three", "b Größe"], "{name}");
    }
    let fails = |bytes: &[u8]| Project::new(&[]).write("catalogue/a.csv", bytes).run("list");
    fails(b"id,text\na,one, two\n").exits(2).says("more cells than its header").says("a.csv:2");
    fails(b"id,text\na,\"open\nb,lost\n").exits(2).says("never closed");
    fails(b"id,text\na,Gr\xf6\xdfe\n").exits(2).says("save it as UTF-8").says("a.csv:2");
}

// req:covers documents-columns
#[test]
fn unknown_headers_are_shown_with_the_lines_to_add() {
    let project = Project::new(&[("catalogue/a.md", "| 编号 | 需求 |\n|-|-|\n| 一 | 必须 |\n")]);
    project.run("list").exits(2).says("`编号`, `需求`").says("id = \"编号\"");
    assert_eq!(
        project.write("reqmatrix.toml", "[columns]\nid = '编号'\ntext = '需求'\n").cells("list", "text"),
        ["一 必须"]
    );
}

// req:covers init-discovers, list-suggest
#[test]
fn init_finds_feature_folders_and_suggest_finds_their_tests() {
    let project = Project::new(&[
        ("specs/001-login/spec.md", "- **FR-001**: It MUST log in.\n- **FR-002**: It MUST log out.\n"),
        ("specs/002-search/spec.md", "- **FR-001**: It MUST search.\n"),
        (
            "a_test.go",
            "// Spec 002, FR-001.\nfunc TestSearch(t *testing.T) {}\nfunc TestFR002LogsOut(t *testing.T) {}\nfunc TestFR0021(t *testing.T) {}\n",
        ),
    ]);
    project.run("init").says("3 requirements in specs/*/spec.md");
    let suggested = project.run("list --suggest");
    suggested
        .says("a_test.go:2  TestSearch\n    // req:covers 002-search/FR-001\n")
        .says("// req:covers 001-login/FR-002")
        .says("2 suggestions");
    assert!(project.tests().is_empty());
    let project = Project::new(&[("docs/requirements.csv", "id,text\na,x\n"), ("requirements.txt", "pytest\n")]);
    project.run("init").says("1 requirement in docs/requirements.csv");
}
