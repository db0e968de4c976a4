use super::read;
use crate::files::markup::Block;
use crate::files::markup::testing::{assert_survives_mutation, outline};

const PROSE: &str = r"===
Top
===

One
---

:Status: *open*
   still

**R-1**: é ``a*b`` :ref:`c <d>` `e
f <http://g>`_ 2 * 3 [1]_ \*::

   .. req:: Example

.. a comment
   that goes on

3. h
#. i

   - j

R-2
   k

.. note:: l

   m
";

const NEEDS: &str = "
.. req:: A long
   title
   :id: R_1_
   :links: A,
      B

   It shall.

   .. test:: Inner
      :id: T_1

   .. code:: c

      x;

.. needextend:: R_1
   :id: R_9

.. item:: R-2 Traced
";

const TABLES: &str = r#"
+-----+-------+
| ID  | Text  |
+=====+=======+
| R-1 | a | b |
|     | é     |
|     +-------+
|     | c     |
+-----+-------+
| both        |
+-----+-------+

===  ====
ID   Text
===  ====
R-2  d
     e and more
===  ====

.. list-table:: Title
   :header-rows: 1

   * - ID
     - Text
   * - R-3
     - f
       g

.. csv-table::
   :header: "ID", "Text"

   R-4, "h, ""i""
   j"
"#;

fn blocks(text: &str) -> Vec<String> {
    outline(text, |text, visit| read(text, visit))
}

#[test]
fn prose_and_lists_come_as_plain_text() {
    let expected = [
        "h1 Top",
        "h2 One",
        "p0 Status: open still",
        "p0 R-1: é `a*b` c e f 2 * 3 *:",
        "code .. req:: Example",
        "p1*3 h",
        "p1*4 i",
        "p2* j",
        "p1* R-2",
        "p2 k",
        "p0 l",
        "p0 m",
    ];
    assert_eq!(blocks(PROSE), expected);
    assert_eq!(blocks(&PROSE.replace('\n', "\r\n")), expected);
}

#[test]
fn a_need_comes_before_those_in_it() {
    assert_eq!(
        blocks(NEEDS),
        [
            "req A long title [id=R_1_, links=A, B] It shall. / x;",
            "test Inner [id=T_1] ",
            "item Traced [id=R-2] "
        ]
    );
}

#[test]
fn each_kind_of_table_gives_rows() {
    assert_eq!(
        blocks(TABLES),
        [
            "head ID|Text",
            "row R-1|a | b é",
            "row |c",
            "row both|",
            "head ID|Text",
            "row R-2|d e and more",
            "head ID|Text",
            "row R-3|f g",
            "head ID|Text",
            "row R-4|h, \"i\" j",
        ]
    );
}

#[test]
fn a_word_is_traced_back_to_the_file() {
    let text = "- *é* ``a``\n  **b R-1** c";
    let mut range = 0..0;
    read(text, |block| {
        if let Block::Paragraph(_, inline) = block {
            let start = inline.text.find("R-1").unwrap();
            range = inline.locate(start..start + 3);
        }
    });
    assert_eq!(&text[range], "R-1");
}

#[test]
fn damaged_documents_keep_their_ranges_valid() {
    assert_survives_mutation(&[PROSE, NEEDS, TABLES], |text, visit| read(text, visit));
    blocks("\u{a0}- a");
    blocks(&"- ".repeat(10_000));
}
