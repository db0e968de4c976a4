//! `extract`: the forms that a specification takes, and rows that can be read alone.

use crate::extract::{extracted, rows};
use crate::support::Project;

fn texts(path: &str, page: &str) -> Vec<String> {
    rows(&extracted(path, page), "io", &[5])
}

// req:covers extract-context
#[test]
fn a_sentence_that_points_elsewhere_says_where() {
    let page = "# Io\n\n## Tools\n\n- `name`: what it is called. This field MUST be a string.\n\
                - `icon`: what it looks like. This field MUST be a string.\n\n\
                Servers keep a log. It MUST be short. Clients MUST wait.\n";
    assert_eq!(
        texts("io.md", page),
        [
            "This field MUST be a string. (Context: Tools › `name`: what it is called.)",
            "This field MUST be a string. (Context: Tools › `icon`: what it looks like.)",
            "It MUST be short. (Context: Tools › Servers keep a log.)",
            "Clients MUST wait.",
        ]
    );
}

// req:covers extract-context
#[test]
fn a_sentence_after_a_list_has_that_list_and_the_headings_of_a_long_page() {
    let page = "# Io\n\n## One\n\nText.\n\n## Two\n\nText.\n\n## Lamps\n\n### Parts\n\n\
                A lamp has two parts:\n\n- a bulb\n- a switch\n\nThey MUST be dry.\n";
    assert_eq!(
        texts("io.md", page),
        [
            "They MUST be dry. (Context: Io › Lamps › Parts › A lamp has two parts: › a bulb; a switch)"
        ]
    );
}

// req:covers extract-context
#[test]
fn a_list_that_has_ended_is_no_context_of_a_table() {
    let page = "# Io\n\n## Lamps\n\n- Examples\n\nA lamp has fields.\n\n\
                | Field | Rule |\n|-|-|\n| Name | What it is called. This field MUST be short. |\n";
    let texts = texts("io.md", page);
    assert!(
        texts[0].contains("(Context: Lamps") && !texts[0].contains("Examples"),
        "{texts:?}"
    );
}

// req:covers extract-context
#[test]
fn a_context_reaches_past_the_sentence_before() {
    let page = "# Io\n\n## Modes\n\nThe `mode` option picks a speed.\n\nSlow speeds are deprecated.\n\n\
                Clients MAY ignore this field.\n\n\
                ## Flags\n\nServers show support with a flag:\n\n```\nfast=1\n```\n\n\
                Clients SHOULD look for this flag first.\n";
    assert_eq!(
        texts("io.md", page),
        [
            "Clients MAY ignore this field. (Context: Modes › The `mode` option picks a speed. Slow speeds are deprecated.)",
            "Clients SHOULD look for this flag first. (Context: Flags › Servers show support with a flag: › `fast=1`)",
        ]
    );
}

// req:covers extract-context
#[test]
fn an_item_has_the_item_or_the_condition_that_it_leans_on() {
    let page = "If a stream is open:\n\n- Servers send pings.\n- These messages SHOULD be short.\n\
                - Servers send a notice. The notice MAY be empty.\n\n\
                Streams end.\n\nClients SHOULD stop by:\n\n1. Closing the pipe\n2. If that fails, ending the process\n";
    assert_eq!(
        texts("io.md", page),
        [
            "If a stream is open: These messages SHOULD be short. (Context: Servers send pings.)",
            "The notice MAY be empty. (Context: If a stream is open: Servers send a notice.)",
            "Clients SHOULD stop by closing the pipe.",
            "Clients SHOULD stop by, if that fails, ending the process. (Context: After: Closing the pipe)",
        ]
    );
}

// req:covers extract-no-html
#[test]
fn no_html_reaches_a_text_or_an_id() {
    let page = "<p>Servers <b>MUST</b> send <code>a&lt;b</code> <a href=\"x\">twice</a>.</p>\n\n\
                Clients MUST send Bearer <token>.\n";
    assert_eq!(
        rows(&extracted("io.md", page), "io", &[0, 5]),
        [
            "io-server-send-twice | Servers MUST send `a<b` twice.",
            "io-client-send-bearer-token | Clients MUST send Bearer &lt;token\\>.",
        ]
    );
}

// req:covers extract-definitions
#[test]
fn a_definition_keeps_its_description_and_a_lead_in_stops_at_code() {
    let page = "\"state\":\n: RECOMMENDED. A value that the client keeps.\n\n\
                Servers MUST send this:\n\n```\nping\n```\n\n- Pings are cheap\n";
    assert_eq!(
        texts("io.md", page),
        [
            "\"state\": RECOMMENDED. A value that the client keeps.",
            "Servers MUST send this: (Context: `ping`)",
        ]
    );
}

// req:covers extract-own-ids
#[test]
fn the_ids_of_a_specification_are_those_of_its_rows() {
    let page = "Clients MUST connect first [LAMP-3.1.0-1]. Servers MUST close a second one. [LAMP-3.1.0-2]\n\n\
                Servers MUST read JSON [RFC-8259].\n";
    assert_eq!(
        rows(&extracted("io.md", page), "io", &[0]),
        ["LAMP-3.1.0-1", "LAMP-3.1.0-2", "io-server-read-json-rfc"]
    );
}

// req:covers extract-formats
#[test]
fn asciidoc_and_restructuredtext_are_read() {
    let expected = ["Servers MUST hum.", "Clients MUST wait."];
    let asciidoc = "= Io\n\nServers *MUST* hum.\n\n----\nIt MUST not count.\n----\n\nClients MUST:\n\n* wait\n";
    assert_eq!(texts("io.adoc", asciidoc), expected);
    let rst = "Io\n==\n\nServers **MUST** hum.\n\n.. code::\n\n   It MUST not count.\n\nClients MUST:\n\n- wait\n";
    assert_eq!(texts("io.rst", rst), expected);
}

// req:covers extract-formats
#[test]
fn a_page_in_another_format_is_an_error() {
    extracted("io.md", "Servers MUST hum.\n")
        .write("spec/v1/logo.png", "")
        .write("spec/v1/more.html", "<p>Clients MUST wait.</p>")
        .run("extract")
        .exits(2)
        .has_error("unreadable-file", "spec/v1/more.html")
        .stderr_lacks("logo.png");
}

// req:covers extract-not-own-files
#[test]
fn the_matrix_and_the_catalogue_are_no_specification() {
    let project = Project::new(&[
        (
            "reqmatrix.toml",
            "require = false\n[[spec]]\npaths = '**/*.md'\n",
        ),
        ("io.md", "Servers MUST hum.\n"),
    ]);
    project.run("extract").exits(0);
    project.run("generate").exits(0);
    project.run("extract").stdout_has("up to date");
    project.run("check").exits(0);
}

// req:covers check-every-keyword
#[test]
fn an_ellipsis_cannot_drop_a_keyword() {
    let project = extracted(
        "io.md",
        "Servers MUST log each call and MUST NOT log keys.\n",
    );
    project.replace("catalogue/io.md", "and MUST NOT log keys.", "…");
    project.run("generate");
    project
        .run("check")
        .exits(1)
        .has_error("unquoted-sentence", "MUST NOT log keys");
    project.write(
        "catalogue/more.md",
        "| id | text |\n|-|-|\n| keys | Servers … MUST NOT log keys. |\n",
    );
    project.run("generate");
    project.run("check").exits(0);
}

// req:covers init-specification
#[test]
fn init_proposes_a_specification_with_no_revisions_and_its_other_subjects() {
    let page = "Servers MUST hum. Clients MUST wait. Authorization servers MUST sign. Proxies MUST forward.\n";
    let project = Project::new(&[("specification/io.md", page)]);
    project.run("init").exits(0);
    let config = project.read("reqmatrix.toml");
    for line in [
        "paths = \"specification/**/*.md\"",
        "\"authorization server\" = [\"server\"]",
        "proxy = [\"server\", \"client\"]",
    ] {
        assert!(config.contains(line), "{config}");
    }
    project.run("extract").exits(0).stdout_has("4 added");
}

// req:covers extract-formats
#[test]
fn no_rule_is_lost_in_a_footnote_a_version_note_or_a_substitution() {
    let rst = "Servers |must| follow :rfc:`2616` [1]_.\n\n.. versionadded:: 2.0\n   Clients MUST wait.\n\n\
               .. [1] Servers MAY cache.\n.. |must| replace:: **MUST**\n\n\
               .. csv-table::\n\n   Late, Clients MUST stop.\n";
    assert_eq!(
        texts("io.rst", rst),
        [
            "Servers MUST follow RFC 2616.",
            "Clients MUST wait.",
            "Servers MAY cache.",
            "Late: Clients MUST stop."
        ]
    );
    let asciidoc = ":max: 30\n\nServers MUST answer in {max} seconds.footnote:[See {other}.]\n\n\
                    Pings exist.footnote:[Clients *MAY* send one]\n";
    assert_eq!(
        texts("io.adoc", asciidoc),
        [
            "Servers MUST answer in 30 seconds.",
            "(Clients MAY send one). (Context: Pings exist.)"
        ]
    );
}

// req:covers extract-own-ids
#[test]
fn an_id_of_words_opens_its_sentence() {
    let item = |id, text| format!("* [kit-testable {id}]#[yellow-background]*[{id}] {text}*#\n");
    let page = item("kit-id-hum", "Servers MUST hum.") + &item("kit-id-wait", "Clients MUST wait.");
    assert_eq!(
        rows(&extracted("io.adoc", &page), "io", &[0, 5]),
        [
            "kit-id-hum | Servers MUST hum.",
            "kit-id-wait | Clients MUST wait."
        ]
    );
}

// req:covers extract-includes
#[test]
fn a_chapter_has_the_names_of_its_page_and_is_held_to_its_rows() {
    let rst = ".. |max| replace:: 512\n\n.. include:: ../parts/a.inc\n";
    for (page, text, name) in [
        (
            "spec/io.adoc",
            ":max: 512\n\ninclude::../parts/a.inc[]\n",
            "{max}",
        ),
        ("spec/io.rst", rst, "|max|"),
    ] {
        let config = format!("require = false\n[[spec]]\npaths = '{page}'\n");
        let chapter = format!("Lamps MUST refuse more than {name} bytes.\n");
        let project = Project::new(&[
            ("reqmatrix.toml", &config),
            (page, text),
            ("parts/a.inc", &chapter),
        ]);
        project.run("extract").exits(0);
        project.run("list").stdout_has("more than 512 bytes");
        project.run("generate").exits(0);
        project.run("check").exits(0);
        project.replace(page, "512", "64").run("check").exits(1);
    }
}

// req:covers formats-included-names
#[test]
fn a_keyword_may_come_from_an_included_attribute() {
    let project = Project::new(&[
        ("reqmatrix.toml", "[[spec]]\npaths = 'spec/*'\n"),
        (
            "spec/io.adoc",
            "include::../names.adoc[]\n\nLamps {must} light.\n",
        ),
        ("names.adoc", ":must: MUST\n"),
    ]);
    project.run("extract").exits(0);
    assert_eq!(
        project.cells("list", "text"),
        ["io-lamps-light Lamps MUST light."]
    );
}

// req:covers extract-includes
#[test]
fn a_page_of_the_same_name_is_not_taken_for_an_included_file() {
    let include = "include::{parts}/errors.adoc[]\n";
    let project = Project::new(&[
        ("reqmatrix.toml", "[[spec]]\npaths = 'spec/*'\n"),
        ("spec/io.adoc", include),
        ("spec/errors.adoc", "Lamps MUST light.\n"),
        ("parts/errors.adoc", "Bells MUST ring.\n"),
    ]);
    project
        .run("extract")
        .has_error("unreadable-file", "could be any of");
    project.write("spec/io.adoc", format!(":parts: ../parts\n\n{include}"));
    project.run("extract").exits(0);
    project.run("list").stdout_has("Bells MUST ring.");
}

// req:covers extract-includes
#[test]
fn the_files_that_a_page_includes_are_read_or_reported() {
    let config = "[[spec]]\npaths = 'spec/*'\nurl = 'https://example.com/{page}'\n";
    let project = Project::new(&[
        ("reqmatrix.toml", config),
        (
            "spec/io.adoc",
            "= Io\n\nLamps MUST light.\n\ninclude::../parts/hum.adoc[]\n",
        ),
        (
            "parts/hum.adoc",
            "Lamps MUST hum.\n\ninclude::ring.adoc[]\n",
        ),
        (
            "parts/ring.adoc",
            "Bells MUST ring.\n\ninclude::hum.adoc[]\n",
        ),
        (
            "spec/net.rst",
            "Net\n===\n\n.. include:: ../parts/ping.rst\n",
        ),
        ("parts/ping.rst", "Peers MUST ping.\n"),
    ]);
    project.run("extract").exits(0);
    let mut texts = project.cells("list", "text");
    texts.sort_by_key(|row| row.split_once(' ').map(|(_, text)| text.to_owned()));
    let expected = [
        "Bells MUST ring.",
        "Lamps MUST hum.",
        "Lamps MUST light.",
        "Peers MUST ping.",
    ];
    assert_eq!(texts.len(), expected.len(), "{texts:?}");
    assert!(
        texts
            .iter()
            .zip(expected)
            .all(|(row, text)| row.ends_with(text)),
        "{texts:?}"
    );
    assert!(!project.read("catalogue/io.md").contains("example.com/hum"));

    project
        .append(
            "spec/io.adoc",
            "\ninclude::{built}/api.adoc[]\n\ninclude::../parts/rules.csv[]\n",
        )
        .write("parts/rules.csv", "It MUST be read.\n")
        .run("extract")
        .exits(2)
        .has_error(
            "unreadable-file",
            "`{built}/api.adoc` is included here and cannot be found",
        )
        .has_error("unreadable-file", "`parts/rules.csv` is in no format");
    project
        .append("reqmatrix.toml", "exclude = ['**/api.adoc', '**/*.csv']\n")
        .run("extract")
        .exits(0);
}
