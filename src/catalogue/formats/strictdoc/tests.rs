use super::*;

const LAMP: &str = "[DOCUMENT]
TITLE: Lamp
UID: DOC

[GRAMMAR]
ELEMENTS:
- TAG: HAZARD

[FREETEXT]
[REQUIREMENT]
[/FREETEXT]

[[SECTION]]
UID: S
TITLE: Light

[COMPOSITE_REQUIREMENT]
MID: 0af3
UID: L-1
STATUS: Draft
STATEMENT: >>>
It lights.
[REQUIREMENT]
<<<
RELATIONS:
- TYPE: Child
  VALUE: L-2
- TYPE: File
  VALUE: lamp.c

[HAZARD]
UID: L-2
REFS:
- TYPE: Parent
  VALUE: SYS-1
  ROLE: Refines
DESCRIPTION: It burns.

[/COMPOSITE_REQUIREMENT]

[[/SECTION]]

[TEXT]
STATEMENT: Prose.

[REQUIREMENT]
STATEMENT: It has no id.
";

#[test]
fn nodes_become_records() {
    let records = read(&Source::new("a.sdoc", LAMP)).unwrap();
    let describe = |record: &Record| {
        let id = &LAMP[record.id.text_range.clone()];
        format!(
            "{id}|{}|{}|{}",
            record.area,
            record.text,
            record.parents.join(",")
        )
    };
    assert_eq!(
        records.iter().map(describe).collect::<Vec<_>>(),
        [
            "S|Lamp||",
            "L-1|Light|It lights. [REQUIREMENT]|",
            "L-2|Light|It burns.|SYS-1",
            "|Lamp|It has no id.|"
        ]
    );
    assert_eq!(records[1].children, ["L-2"]);
    assert_eq!(records[0].exclusion, Some("it is a section"));
    assert_eq!(records[1].attributes, [("STATUS".into(), "Draft".into())]);
}

#[test]
fn a_syntax_error_has_its_place() {
    for (text, place) in [
        ("[REQUIREMENT]\nSTATEMENT: >>>\na\n", "STATEMENT: >>>"),
        ("[REQUIREMENT]\nUID: A\nstray words\n", "stray words"),
        ("[REQUIREMENT]\nUID: A\n\nUID: B\n", "UID: B"),
        ("[GRAMMAR]\n\n[Requirement]\nUID: A\n", "[Requirement]"),
        ("[SECTION]\n", "[SECTION]"),
        ("[[/SECTION]]\n", "[[/SECTION]]"),
    ] {
        let failure = read(&Source::new("a.sdoc", text)).err().unwrap();
        assert_eq!(&text[failure.0[0].span.as_ref().unwrap().range()], place);
    }
}
