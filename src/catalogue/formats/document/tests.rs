//! What the reader of prose makes of whole documents.

use crate::catalogue::formats::testing::outline;

#[test]
fn a_heading_takes_its_whole_section() {
    let text = "## **FR-1**: Start\n\nSome history.\n\nIt MUST start.\n\nAn aside.\n\nIt MAY wait.\n\n\
                ## Requirement *4.1*\n\nIt SHOULD stop.\n\n\
                ## Requirement: Log in\n\nIt SHALL ask.\n\n### Scenario: Typo\n\nIt MUST say so.\n";
    assert_eq!(
        outline("a.md", text),
        [
            "4.1 <4.1> It SHOULD stop.",
            "FR-1 <FR-1> Some history. It MUST start. An aside. It MAY wait.",
            "Log in <Log in> It SHALL ask.",
        ]
    );
}

#[test]
fn an_item_takes_the_list_under_it() {
    let text = "- [ ] `FR-1`: It MUST send:\n  - a name\n  - a date\n- Another item.\n";
    assert_eq!(
        outline("a.md", text),
        ["FR-1 <FR-1> It MUST send: a name; a date"]
    );
}

#[test]
fn definitions_on_adjacent_lines_are_told_apart() {
    let text =
        "**FR-1**: It MUST start\nat once.\n     **FR\\-2** x\n     **FR-3**: It MUST stop.\n";
    assert_eq!(
        outline("a.md", text),
        [
            "FR-1 <FR-1> It MUST start at once. FR-2 x",
            "FR-3 <FR-3> It MUST stop."
        ]
    );
}

#[test]
fn criteria_are_numbered_under_their_heading() {
    let text = "### Requirement 3\n\n#### Acceptance Criteria\n\n1. It SHALL start.\n4. It SHALL stop.\n\n\
                3.7 It SHALL wait.\n\nNotes\n\n1. A remark.\n";
    assert_eq!(
        outline("a.md", text),
        [
            "3.1 <1> It SHALL start.",
            "3.4 <4> It SHALL stop.",
            "3.7 <3.7> It SHALL wait."
        ]
    );
}

#[test]
fn a_doubtful_id_counts_only_in_a_series_that_has_a_rule() {
    let text = "R1: It MUST start.\n\nR2: It stops.\n\nS3: It MUST be the store.\n\n\
                Q1: Why?\n\nQ2: It may be.\n\nRFC-2119: It MUST be read.\n";
    assert_eq!(
        outline("a.md", text),
        [
            "R1 <R1> It MUST start.",
            "R2 <R2> It stops.",
            "`RFC-2119` looks like a requirement, but is not read as one: it is not numbered in a series, so it may be a name <RFC-2119>",
            "`S3` looks like a requirement, but is not read as one: it is not numbered in a series, so it may be a name <S3>"
        ]
    );
}
