//! Requirements in the formats of other tools, and in data files.

use serde_json::json;

use crate::documents::{listed, read};
use crate::support::Project;

const LAMP: [&str; 2] = ["R-1 The lamp shall light.", "R-2 The lamp may hum."];

/// The parents of each requirement that has any.
fn parents(files: &[(&str, &str)]) -> serde_json::Value {
    let json = Project::new(files).run("list --format json").json();
    let cells = json["cells"].as_array().unwrap().iter();
    let with_parents = cells.filter(|cell| cell["parents"] != json!([]));
    with_parents
        .map(|cell| json!([cell["id"], cell["parents"]]))
        .collect()
}

// req:covers formats-data, formats-parents
#[test]
fn records_in_json_yaml_and_toml_give_the_same_requirements() {
    for (name, text) in [
        (
            "a.json",
            r#"{"v": 1, "requirements": [{"id": "R-1", "text": "The lamp shall light."}, {"id": "R-2", "title": "The lamp may hum.", "parent": "R-1"}]}"#,
        ),
        (
            "a.json",
            r#"{"R-1": "The lamp shall light.", "R-2": {"text": "The lamp may hum.", "refines": ["R-1"]}}"#,
        ),
        (
            "a.yaml",
            "- uid: R-1\n  wording: >\n    The lamp\n    shall light.\n  children:\n    - {uid: R-2, wording: The lamp may hum.}\n",
        ),
        (
            "a.toml",
            "[[req]]\nid = 'R-1'\ntext = 'The lamp shall light.'\n[[req]]\nid = 'R-2'\ntext = 'The lamp may hum.'\nparents = ['R-1']\n",
        ),
    ] {
        assert_eq!(read(name, text), LAMP, "{text}");
        let path = format!("catalogue/{name}");
        assert_eq!(parents(&[(&path, text)]), json!([["R-2", ["R-1"]]]));
    }
    assert_eq!(
        read("a.yaml", "- {id: 1.10, text: It shall run.}\n"),
        ["1.10 It shall run."]
    );
    listed("a.json", "[{\"id\": }]")
        .exits(2)
        .has_error("syntax", "invalid JSON");
}

// req:covers formats-markup, formats-parents
#[test]
fn directives_and_the_items_of_other_tools_give_the_same_requirements() {
    for (name, text) in [
        (
            "a.rst",
            ".. req:: Light\n   :id: R-1\n\n   The lamp shall light.\n\n.. spec:: The lamp may hum.\n   :id: R-2\n   :links: R-1\n\n.. test:: Look\n   :id: T-1\n",
        ),
        (
            "a.md",
            "```{req} Light\n:id: R-1\n\nThe lamp shall light.\n```\n\n:::{spec} The lamp may hum.\n:id: R-2\n:links: R-1\n:::\n",
        ),
        (
            "needs.json",
            r#"{"current_version": "1", "versions": {"0": {"needs": {"R-0": {}}}, "1": {"needs": {
            "R-1": {"type": "req", "title": "Light", "content": "The lamp shall light.", "lineno": 3},
            "R-2": {"type": "req", "title": "The lamp may hum.", "links": ["R-1"]}}}}}"#,
        ),
        (
            "a.adoc",
            "= Lamp\n\n|===\n|Code |Wording |Parent\n\n|<<one>>\n|[[one,R-1]] The lamp *shall* light.\n|\n\n|R-2 |The lamp may hum. |R-1\n|===\n",
        ),
        (
            "a.sdoc",
            "[DOCUMENT]\nTITLE: Lamp\n\n[REQUIREMENT]\nUID: R-1\nSTATEMENT: >>>\nThe lamp shall light.\n<<<\n\n[REQUIREMENT]\nUID: R-2\nSTATEMENT: The lamp may hum.\nRELATIONS:\n- TYPE: Parent\n  VALUE: R-1\n",
        ),
    ] {
        assert_eq!(read(name, text), LAMP, "{name}");
        let path = format!("catalogue/{name}");
        assert_eq!(
            parents(&[(&path, text)]),
            json!([["R-2", ["R-1"]]]),
            "{name}"
        );
    }
    assert_eq!(
        read(
            "a.adoc",
            "* *R-1*: The lamp shall light.\n* *R-2*: The lamp may hum.\n"
        ),
        LAMP
    );
    let own_directive = ".. requirement:: R-1\n\n   The lamp shall light.\n";
    assert_eq!(read("a.rst", own_directive), LAMP[..1]);
    let anchored = "[[R-1]]\nThe lamp shall light.\n\n[#R-2]\n== Hum\n\nThe lamp may hum.\n";
    assert_eq!(read("a.adoc", anchored), LAMP);
    assert_eq!(
        read(
            "a.rst",
            "R-1 Light\n---------\n\nThe lamp shall light.\n\nR-2: The lamp may hum.\n"
        ),
        LAMP
    );
}

// req:covers formats-markup
#[test]
fn reqif_is_known_by_its_content() {
    let text = r#"<REQ-IF><CORE-CONTENT><REQ-IF-CONTENT>
        <SPEC-TYPES><SPEC-OBJECT-TYPE IDENTIFIER="t" LONG-NAME="Requirement"><SPEC-ATTRIBUTES>
          <ATTRIBUTE-DEFINITION-STRING IDENTIFIER="i" LONG-NAME="ReqIF.ForeignID"/>
          <ATTRIBUTE-DEFINITION-STRING IDENTIFIER="x" LONG-NAME="ReqIF.Text"/>
        </SPEC-ATTRIBUTES></SPEC-OBJECT-TYPE></SPEC-TYPES>
        <SPEC-OBJECTS><SPEC-OBJECT IDENTIFIER="o"><TYPE><SPEC-OBJECT-TYPE-REF>t</SPEC-OBJECT-TYPE-REF></TYPE><VALUES>
          <ATTRIBUTE-VALUE-STRING THE-VALUE="R-1"><DEFINITION><ATTRIBUTE-DEFINITION-STRING-REF>i</ATTRIBUTE-DEFINITION-STRING-REF></DEFINITION></ATTRIBUTE-VALUE-STRING>
          <ATTRIBUTE-VALUE-STRING THE-VALUE="The lamp shall light."><DEFINITION><ATTRIBUTE-DEFINITION-STRING-REF>x</ATTRIBUTE-DEFINITION-STRING-REF></DEFINITION></ATTRIBUTE-VALUE-STRING>
        </VALUES></SPEC-OBJECT></SPEC-OBJECTS></REQ-IF-CONTENT></CORE-CONTENT></REQ-IF>"#;
    for name in ["a.reqif", "a.xml"] {
        assert_eq!(read(name, text), LAMP[..1]);
    }
}

// req:covers formats-openfasttrace, formats-parents
#[test]
fn an_item_of_openfasttrace_keeps_its_revision_apart() {
    let text = "### Light\n`dsn~light~2`\n\nIt shall light.\n\nCovers:\n- `req~see~1`\n\nNeeds: impl, utest\n\n### Look\n`utest~light~1`\n";
    let files = [("catalogue/a.md", text)];
    let project = Project::new(&files);
    assert_eq!(
        project.cells("list --label version=2", "text"),
        ["dsn~light It shall light."]
    );
    assert_eq!(project.cells("list", ""), ["dsn~light"]);
    let files = [
        files[0],
        ("catalogue/b.md", "`req~see~1`\n\nUsers shall see.\n"),
    ];
    assert_eq!(parents(&files), json!([["dsn~light", ["req~see"]]]));
}

// req:covers formats-file-each, formats-parents
#[test]
fn a_file_may_be_one_requirement() {
    let files = [
        (
            "catalogue/R-1.yml",
            "active: true\nlevel: 1.2\nlinks: []\nnormative: true\ntext: |\n  The lamp shall light.\n",
        ),
        (
            "catalogue/R-2.md",
            "---\nactive: true\nlinks:\n- R-1: c2lnbg==\n---\n\nThe lamp may hum.\n",
        ),
        (
            "catalogue/R-3.yml",
            "active: false\nlinks: []\ntext: It shall be gone.\n",
        ),
        (
            "catalogue/R-4.yml",
            "active: true\nnormative: false\ntext: Overview\n",
        ),
        (
            "catalogue/fan.md",
            "---\nid: R-5\ntitle: Fan\nparent: R-1\n---\n# Fan\n\nThe fan shall turn.\n\n- AC-1: It turns left\n- AC-2: It turns right\n",
        ),
        (
            "catalogue/REQ-6-stop.md",
            "# Description\n\nThe fan shall stop.\n",
        ),
    ];
    let project = Project::new(&files);
    assert_eq!(
        project.cells("list", "text"),
        [
            LAMP[0],
            LAMP[1],
            "R-5 The fan shall turn. AC-1: It turns left; AC-2: It turns right",
            "REQ-6 The fan shall stop."
        ]
    );
    assert_eq!(parents(&files), json!([["R-2", ["R-1"]], ["R-5", ["R-1"]]]));
    project
        .run("list --verbose")
        .stderr_has("it is not active")
        .stderr_has("it is not normative")
        .stderr_lacks("warning");
}

// req:covers formats-file-each
#[test]
fn a_bare_number_is_an_id_only_among_requirements() {
    let page = "---\nid: 001\n---\n\nThe lamp shall light.\n";
    assert_eq!(
        read("requirements/a.md", page),
        ["001 The lamp shall light."]
    );
    listed("blog/a.md", page).has_warning("no-requirements", "blog/a.md");
}

// req:covers formats-workbooks
#[test]
fn a_workbook_gives_the_same_rows_in_each_format() {
    let workbooks: [(&str, &[u8]); 3] = [
        ("xlsx", include_bytes!("workbooks/lamp.xlsx")),
        ("xls", include_bytes!("workbooks/lamp.xls")),
        ("ods", include_bytes!("workbooks/lamp.ods")),
    ];
    let mut texts = Vec::new();
    for (extension, bytes) in workbooks {
        let project = Project::new(&[]);
        project.write(&format!("catalogue/lamp.{extension}"), bytes);
        assert_eq!(
            project.cells("list", "area"),
            ["1.1 Light", "1.2 Light", "2 Light"]
        );
        project.run("list --verbose").stderr_has("(sheet 2, row 5)");
        texts.push(project.cells("list", "text"));
    }
    assert!(texts.iter().all(|text| *text == texts[0]), "{texts:?}");
    listed("a.xlsx", "not a workbook")
        .exits(2)
        .stderr_has("a.xlsx");
}

// req:covers formats-unreadable
#[test]
fn a_word_file_is_named_with_how_to_export_it() {
    listed("a.docx", "PK")
        .has_warning("no-requirements", "a.docx")
        .stderr_has("pandoc");
    let project = Project::new(&[("docs/Requirements.pdf", "%PDF")]);
    project
        .run("init")
        .stderr_has("docs/Requirements.pdf")
        .stderr_has("export");
    assert!(!project.run("list").stdout.contains("example-greets"));
}

// req:covers formats-parents, parent-unknown
#[test]
fn a_strictdoc_child_may_be_in_another_file() {
    let item = |id: &str| format!("[REQUIREMENT]\nUID: {id}\nSTATEMENT: It shall do its part.\n");
    let relations = "RELATIONS:\n- TYPE: Child\n  VALUE: SW-1\n- TYPE: Child\n  VALUE: SW-2\n\n";
    let project = Project::new(&[
        (
            "catalogue/a.sdoc",
            &(item("SYS-1") + relations + &item("SW-1")),
        ),
        ("catalogue/b.sdoc", &item("SW-2")),
        ("t.rs", &crate::support::covering("t", "SW-1")),
    ]);
    assert_eq!(
        project.statuses(),
        ["SW-1 tested", "SW-2 missing", "SYS-1 missing"]
    );
    project.run("rename SW-2 SW-3").exits(0);
    project.run("list").stdout_has("through SW-3");

    project.remove("catalogue/b.sdoc");
    assert_eq!(project.statuses(), ["SW-1 tested", "SYS-1 missing"]);
    project
        .run("check")
        .has_error("unknown-parent", "the child `SW-3` of `SYS-1`");
}

// req:covers formats-workbooks, documents-struck
#[test]
fn words_that_are_struck_out_in_a_cell_are_not_read() {
    use rust_xlsxwriter::{Format, Workbook};
    let (plain, struck) = (Format::new(), Format::new().set_font_strikethrough());
    let bold = Format::new().set_bold();
    let mut workbook = Workbook::new();
    let sheet = workbook.add_worksheet();
    sheet
        .write_column(0, 0, ["id", "R-1", "R-2", "R-3", "R-4"])
        .unwrap();
    sheet
        .write_column(0, 1, ["text", "It shall not hum."])
        .unwrap();
    let in_part = [(&plain, "It shall "), (&struck, "not "), (&plain, "hum.")];
    sheet.write_rich_string(2, 1, &in_part).unwrap();
    // Excel gives the font of a text's first words to the cell.
    let at_start = [(&plain, "At night: "), (&bold, "It shall dim.")];
    sheet
        .write_rich_string_with_format(3, 1, &at_start, &struck)
        .unwrap();
    sheet
        .write_rich_string(4, 1, &[(&struck, "It shall "), (&struck, "go.")])
        .unwrap();
    assert_eq!(
        Project::new(&[])
            .write("catalogue/a.xlsx", workbook.save_to_buffer().unwrap())
            .cells("list", "text"),
        [
            "R-1 It shall not hum.",
            "R-2 It shall hum.",
            "R-3 It shall dim."
        ]
    );
}

// req:covers formats-includes
#[test]
fn an_included_file_that_is_not_read_is_named() {
    for (extension, before, after) in [
        ("adoc", "include::", "[leveloffset=+1]"),
        ("adoc", "Some words.\ninclude::", "[]"),
        ("rst", ".. include:: ", ""),
        ("md", "```{include} ", "\n```"),
    ] {
        let include = |name: &str| format!("\n{before}{name}.{extension}{after}\n");
        let (main, more) = (
            format!("catalogue/a.{extension}"),
            format!("more.{extension}"),
        );
        let project = Project::new(&[
            (
                &main,
                &format!("FR-1: The door MUST open.\n{}", include("../parts")),
            ),
            (
                &format!("parts.{extension}"),
                &(include("more") + &include("parts")),
            ),
            (&more, "FR-2: The door MUST close.\n"),
        ]);
        let unread = format!("`{more}` is included here, but");
        project
            .run("list")
            .has_warning("unread-requirement", &unread);
        project.write(
            "reqmatrix.toml",
            format!("catalogue = ['catalogue', '{more}']\n"),
        );
        project.run("list").stderr_lacks("warning");
        project.append(&main, &include("gone"));
        project
            .run("list")
            .has_warning("unread-requirement", "cannot be found");
    }
    let code = "FR-1: The door MUST open.\n\n----\ninclude::door.c[]\n----\n";
    listed("a.adoc", code).stderr_lacks("warning");
}

// req:covers formats-markup, documents-unread
#[test]
fn a_requirement_in_a_nested_table_is_reported() {
    let nesting = |row: &str| {
        let outer = "|===\n|ID |Text\n\n|REQ-1\na|The door shall open.\n\n";
        listed("a.adoc", &format!("{outer}!===\n{row}\n!===\n|===\n"))
    };
    nesting("!REQ-2 !The door shall close.").has_warning("unread-requirement", "`REQ-2`");
    nesting("!UTF-8 !2 seconds").stderr_lacks("warning");
}

// req:covers inputs-hidden-cause
#[test]
fn an_error_names_a_cause_that_the_parser_does_not_show() {
    for (path, text, help) in [
        (
            "catalogue/a.toml",
            "[[req]]\nid =\u{a0}'R-1'\n",
            "line 2 has U+00A0",
        ),
        (
            "catalogue/a.yaml",
            "- id:\u{a0}R-1\n  text: It shall.\n",
            "line 1 has U+00A0",
        ),
        (
            "catalogue/a.toml",
            "a = '5\u{a0}kg'\nb = \n",
            "fix the TOML here",
        ),
        (
            "reqmatrix.toml",
            "```toml\ntitle = 'a'\n```\n",
            "remove the Markdown code fence",
        ),
        ("catalogue/a.json", "// exported\n[]", "remove the comment"),
        ("catalogue/a.json", "", "the file is empty"),
        (
            "catalogue/a.rst",
            "R-1: It shall.\0\n",
            "remove the NUL character",
        ),
        ("set.yaml", "", "the file is empty"),
    ] {
        Project::with_ids(
            "a",
            &[
                ("reqmatrix.toml", "[[set]]\npath = 'set.yaml'\n"),
                ("set.yaml", "all: [a]"),
            ],
        )
        .write(path, text)
        .run("list")
        .exits(2)
        .stderr_has(help);
    }
}

// req:covers formats-included-names
#[test]
fn what_an_included_file_defines_is_filled_in() {
    let project = Project::new(&[
        (
            "catalogue/a.adoc",
            ":parts: ../parts\ninclude::{parts}/one.adoc[]\ninclude::../parts/some.adoc[tag=x]\n\n\
             * *R-1*: It {must} lock after {tries} tries{end}\n",
        ),
        (
            "parts/one.adoc",
            ":must: MUST\ninclude::two.adoc[]\n\n----\n:must: MAY\n----\n",
        ),
        ("parts/two.adoc", "include::one.adoc[]\n:tries: five\n"),
        ("parts/some.adoc", ":end: !\n"),
        (
            "catalogue/b.rst",
            "- **R-2**: It shall wait |delay|.\n\n.. include:: ../parts/names.rst\n",
        ),
        ("parts/names.rst", ".. |delay| replace:: a second\n"),
    ]);
    assert_eq!(
        project.cells("list", "text"),
        [
            "R-1 It MUST lock after five tries{end}",
            "R-2 It shall wait a second."
        ]
    );
    project.run("list").stderr_lacks("warning");
}
