use super::read;
use crate::files::markup::testing::{assert_survives_mutation, outline};

const PROSE: &str = "= Top
:toc:

[[one]]
== One

.Title
*R-1*: é `+a*b+` <<c,d>> https://e[f] snake_case_name C++ and C++
// comment
[.line-through]#old# _new_

. g
+
h
** i
. j

//
R-2:: k
R-3::
  l

////
hidden
////

[source]
----
[req,id=X]
----

====
m
====
";

const NEEDS: &str = r#"
.The title
[req,id=R-1,tags="a, b"]
--
It shall.

[.requirement#R-1.1]
Inner.
--

[#R-2]
[requirement]
== Section

Body.

[[next]]
== Next
"#;

const TABLES: &str = r#"
[cols="1,2*"]
|===
h|ID |Text |Note

.2+|R-1
a|b \| é
c
|a
2+|d
|===

|===
|ID|Text
|R-2|a
|===

,===
ID,Text
R-3,"e, f"
,===
"#;

fn blocks(text: &str) -> Vec<String> {
    outline(text, |text, visit| read(text, visit))
}

#[test]
fn prose_and_lists_come_as_plain_text() {
    assert_eq!(
        blocks(PROSE),
        [
            "h1 Top",
            "h2 One",
            "p0 Title",
            "p0 R-1: é `a*b` d f snake_case_name C++ and C++ new",
            "p1*1 g",
            "p1 h",
            "p2* i",
            "p1*2 j",
            "p1* R-2: k",
            "p1* R-3: l",
            "code ----\n[req,id=X]\n----",
            "p0 m",
        ]
    );
}

#[test]
fn a_block_with_the_style_or_role_of_a_requirement_is_a_directive() {
    assert_eq!(
        blocks(NEEDS),
        [
            "req The title [id=R-1, tags=a, b] It shall.",
            "requirement  [id=R-1.1] Inner.",
            "requirement Section [id=R-2] Body.",
            "h2 Next"
        ]
    );
}

#[test]
fn an_underline_makes_a_heading_and_opens_no_block() {
    assert_eq!(blocks("Scope\n-----\n\na"), ["h2 Scope", "p0 a"]);
}

#[test]
fn cells_are_put_into_rows() {
    assert_eq!(
        blocks(TABLES),
        [
            "head ID|Text|Note",
            "row R-1|b | é c|a",
            "row |d|",
            "head ID|Text",
            "row R-2|a",
            "head ID|Text",
            "row R-3|e, f"
        ]
    );
}

#[test]
fn damaged_documents_keep_their_ranges_valid() {
    assert_survives_mutation(&[PROSE, NEEDS, TABLES], |text, visit| read(text, visit));
    let nested: String = (4..1000).map(|width| "=".repeat(width) + "\n").collect();
    blocks(&nested);
}
