use super::*;

const LAMP: &str = r#"<!-- exported --><?xml version="1.0"?>
<REQ-IF xmlns:x="http://www.w3.org/1999/xhtml">
<ENUM-VALUE IDENTIFIER="high" LONG-NAME="High"/>
<SPEC-OBJECT-TYPE IDENTIFIER="module" LONG-NAME="Module"><SPEC-ATTRIBUTES>
  <ATTRIBUTE-DEFINITION-STRING IDENTIFIER="id" LONG-NAME="ReqIF.ForeignID"/>
  <ATTRIBUTE-DEFINITION-STRING IDENTIFIER="chapter" LONG-NAME="ReqIF.ChapterName"/>
  <ATTRIBUTE-DEFINITION-STRING IDENTIFIER="by" LONG-NAME="ReqIF.ForeignCreatedBy"/>
  <ATTRIBUTE-DEFINITION-XHTML IDENTIFIER="text" LONG-NAME="ReqIF.Text"/>
  <ATTRIBUTE-DEFINITION-ENUMERATION IDENTIFIER="priority" LONG-NAME="Priority"><DEFAULT-VALUE>
    <ATTRIBUTE-VALUE-ENUMERATION><VALUES><ENUM-VALUE-REF>high</ENUM-VALUE-REF></VALUES></ATTRIBUTE-VALUE-ENUMERATION>
  </DEFAULT-VALUE></ATTRIBUTE-DEFINITION-ENUMERATION>
</SPEC-ATTRIBUTES></SPEC-OBJECT-TYPE>
<SPEC-RELATION-TYPE IDENTIFIER="down" LONG-NAME="is refined by"/>
<SPEC-OBJECT IDENTIFIER="a"><TYPE><REF>module</REF></TYPE><VALUES>
  <ATTRIBUTE-VALUE-STRING THE-VALUE="Light"><DEFINITION><REF>chapter</REF></DEFINITION></ATTRIBUTE-VALUE-STRING>
</VALUES></SPEC-OBJECT>
<SPEC-OBJECT IDENTIFIER="b"><TYPE><REF>module</REF></TYPE><VALUES>
  <ATTRIBUTE-VALUE-STRING THE-VALUE="L-1"><DEFINITION><REF>id</REF></DEFINITION></ATTRIBUTE-VALUE-STRING>
  <ATTRIBUTE-VALUE-STRING THE-VALUE="Ada"><DEFINITION><REF>by</REF></DEFINITION></ATTRIBUTE-VALUE-STRING>
  <ATTRIBUTE-VALUE-XHTML><DEFINITION><REF>text</REF></DEFINITION>
    <THE-VALUE><x:div><x:p>It <x:b>light</x:b>s</x:p><x:p>&amp; dims.</x:p></x:div></THE-VALUE></ATTRIBUTE-VALUE-XHTML>
</VALUES></SPEC-OBJECT>
<SPEC-OBJECT IDENTIFIER="c" LONG-NAME="L-2" DESC="It has steps."/>
<SPEC-RELATION><TYPE><REF>down</REF></TYPE><SOURCE><REF>b</REF></SOURCE><TARGET><REF>c</REF></TARGET></SPEC-RELATION>
<SPECIFICATION LONG-NAME="Lamp"><CHILDREN><SPEC-HIERARCHY><OBJECT><REF>a</REF></OBJECT><CHILDREN>
  <SPEC-HIERARCHY><OBJECT><REF>b</REF></OBJECT></SPEC-HIERARCHY>
</CHILDREN></SPEC-HIERARCHY></CHILDREN></SPECIFICATION>
</REQ-IF>"#;

#[test]
fn objects_become_records() {
    let records = read(&Source::new("a.reqif", LAMP)).unwrap();
    let [heading, first, second] = &records[..] else {
        panic!("three records are expected");
    };
    assert_eq!(
        (&*heading.id.text, heading.exclusion),
        ("a", Some("it is a heading"))
    );
    assert_eq!(&LAMP[first.id.text_range.clone()], "L-1");
    assert_eq!((&*first.text, &*first.area), ("It lights & dims.", "Light"));
    assert_eq!(first.attributes, [("Priority".into(), "High".into())]);
    assert_eq!((&*second.id.text, &*second.text), ("L-2", "It has steps."));
    assert_eq!(second.parents, ["L-1"]);
}

#[test]
fn an_archive_has_no_places() {
    let bytes = archive::pack(&[("a.png", ""), ("a.reqif", LAMP)]);
    let records = read_archive("a.reqifz", &bytes).unwrap();
    assert_eq!(records.len(), 3);
    assert!(records[1].span.is_whole_file() && records[1].id.range.is_empty());
    assert!(read_archive("a.reqifz", &archive::pack(&[("a.png", "")])).is_err());
}

#[test]
fn only_the_root_makes_a_document_reqif() {
    assert!(is_reqif(LAMP));
    assert!(!is_reqif("<a><REQ-IF/></a>") && !is_reqif("See <REQ-IF>."));
    assert!(read(&Source::new("a.reqif", "<a/>")).is_err());
}
