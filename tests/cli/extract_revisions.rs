//! `extract`: which row a changed sentence is, and what a new revision leaves as it was.

use std::collections::BTreeSet;

use crate::extract::{extracted, rows};
use crate::support::Project;

fn with_v2(v1: &str, v2_path: &str, v2: &str) -> Project {
    let project = extracted("io.md", v1);
    project
        .replace("reqmatrix.toml", "['v1']", "['v1', 'v2']")
        .write(&format!("spec/v2/{v2_path}"), v2)
        .run("extract")
        .exits(0);
    project
}

// req:covers extract-sense
#[test]
fn an_id_goes_to_the_best_successor_and_never_to_the_opposite() {
    let project = with_v2(
        "Servers MUST accept a late data frame.\n\nClients MUST retry a lost call twice.\n",
        "io.md",
        "Servers MUST reject a late data frame.\n\nClients MUST retry a lost ping call once.\n\n\
         Clients SHOULD retry a lost call twice.\n",
    );
    let rows = rows(&project, "io", &[0, 1, 5]);
    for row in [
        "io-server-accept-late-data | v1 | Servers MUST accept a late data frame.",
        "io-server-reject-late-data | v2 | Servers MUST reject a late data frame.",
        "io-client-retry-lost-call | v2 | Clients SHOULD retry a lost call twice.",
    ] {
        assert!(rows.iter().any(|it| it == row), "{rows:#?}");
    }
}

// req:covers extract-sense
#[test]
fn a_row_whose_sentence_is_reversed_is_withdrawn() {
    let (old, new) = (
        "Servers MUST accept old keys.\n",
        "Servers MUST NOT accept old keys.\n",
    );
    let project = with_v2(old, "io.md", old);
    project
        .write("spec/v2/io.md", new)
        .run("extract")
        .stderr_is_empty();
    assert_eq!(
        rows(&project, "io", &[0, 1]),
        [
            "io-server-accept-old-keys | v1",
            "io-server-not-accept-old-keys | v2"
        ]
    );
    project
        .write("spec/v1/io.md", new)
        .run("extract")
        .stderr_is_empty();
    assert_eq!(
        rows(&project, "io", &[0, 1]),
        [
            "~~io-server-accept-old-keys~~ | v1",
            "io-server-not-accept-old-keys | v1..v2"
        ]
    );

    // The id lives on in the revision whose wording was another.
    let project = with_v2(old, "io.md", &old.replace("MUST", "SHOULD"));
    project
        .write("spec/v2/io.md", new)
        .run("extract")
        .exits(0)
        .stderr_is_empty();
    assert_eq!(
        project.cells("list --role server", "level"),
        [
            "io-server-accept-old-keys v1 server MUST",
            "io-server-not-accept-old-keys v2 server MUST NOT"
        ]
    );
}

// req:covers extract-links-by-revision
#[test]
fn each_revision_links_to_its_own_text() {
    let sentence = "Servers MUST hum.\n";
    for (page, link) in [("io.md", "v2/io"), ("moved.md", "v2/moved")] {
        assert_eq!(
            with_v2(sentence, page, sentence).cells("list --role server", "url"),
            [
                "io-server-hum v1 server https://example.com/v1/io".to_owned(),
                format!("io-server-hum v2 server https://example.com/{link}"),
            ]
        );
    }
}

// req:covers extract-restates
#[test]
fn a_row_with_no_context_or_with_markup_keeps_its_id() {
    let project = Project::new(&[
        (
            "reqmatrix.toml",
            "require = false\n[[spec]]\npaths = 'io.md'\n",
        ),
        (
            "io.md",
            "# Io\n\n## Logs\n\nThere is a log. It MUST be short.\n\nServers MUST <u>hum</u>.\n\n\
             Lamps MUST use the following:\n\n| A | B |\n|-|-|\n| red | 1 |\n| blue | 2 |\n",
        ),
        (
            "catalogue/io.md",
            "| id | text | url |\n|-|-|-|\n| short | It MUST be short. | ../io.md#logs |\n\
             | hum | Servers MUST \\<u>hum\\</u>. | ../io.md#logs |\n\
             | hue | Lamps MUST use the following: red; blue. | ../io.md#logs |\n",
        ),
    ]);
    project
        .run("extract")
        .exits(0)
        .stderr_is_empty()
        .stdout_has("3 rows restated");
    assert_eq!(
        project.cells("list", "text"),
        [
            "hue Lamps MUST use the following: red, 1; blue, 2.",
            "hum Servers MUST hum.",
            "short It MUST be short. (Context: Logs › There is a log.)",
        ]
    );
    project.run("extract").stdout_has("up to date");
}

/// The ids that have one row for both revisions, which is what lets their evidence be carried.
fn unchanged(v1: &str, v2: &str) -> Vec<String> {
    let mut rows = rows(&with_v2(v1, "io.md", v2), "io", &[1, 5]);
    rows.retain(|row| row.starts_with("v1..v2"));
    rows
}

// req:covers extract-same-place
#[test]
fn the_same_words_about_another_thing_are_another_rule() {
    let object = |name| format!("## {name} Object\n### Fields\nThis object MAY be extended.\n\n");
    let (v1, v2) = (
        object("Lamp") + &object("Fan"),
        object("Pump") + &object("Fan"),
    );
    let project = with_v2(&v1, "io.md", &v2);
    assert_eq!(
        rows(&project, "io", &[0, 1])
            .into_iter()
            .collect::<BTreeSet<_>>(),
        [
            "io-object-extended | v1",
            "io-object-extended-2 | v1..v2",
            "io-object-extended-3 | v2"
        ]
        .map(String::from)
        .into()
    );

    let methods = |get, put| {
        format!(
            "## GET\nServers MUST send status {get}.\n\n## PUT\nServers MUST send status {put}.\n"
        )
    };
    assert_eq!(unchanged(&methods(200, 201), &methods(204, 200)), [""; 0]);
    let answer = |method| format!("## {method}\nThe server MUST respond with 200.\n");
    assert_eq!(unchanged(&answer("GET"), &answer("DELETE")), [""; 0]);
    assert_eq!(unchanged(&answer("1.1 GET"), &answer("1.2 GET")).len(), 1);
}

// req:covers extract-definitions
#[test]
fn a_changed_table_changes_the_rule_that_introduces_it() {
    let page = |code| {
        format!(
            "Servers MUST use the following codes:\n\n| Case | Code |\n|-|-|\n| Gone | {code} |\n"
        )
    };
    assert_eq!(
        rows(&with_v2(&page(404), "io.md", &page(410)), "io", &[1, 5]),
        [
            "v1 | Servers MUST use the following codes: Gone, 404.",
            "v2 | Servers MUST use the following codes: Gone, 410."
        ]
    );
}

// req:covers extract-same-place
#[test]
fn a_changed_condition_list_exception_or_symbol_changes_the_rule() {
    for (page, old, new) in [
        ("Servers MUST match `/api/@`.", "*", "**"),
        ("- For @ requests\n  - Servers MUST stop.", "late", "signed"),
        (
            "If the request is @:\n\nServers MUST stop.",
            "late",
            "signed",
        ),
        (
            "If `ttl` is @, it is stale. Clients MAY fetch again.",
            "0",
            "60",
        ),
        (
            "Servers MUST support these ciphers.\n\n- AES\n- @",
            "DES",
            "ChaCha",
        ),
        (
            "Servers MUST reject calls. This does not apply to @.",
            "pings",
            "admins",
        ),
    ] {
        let (v1, v2) = (page.replace('@', old), page.replace('@', new));
        assert_eq!(unchanged(&v1, &v1).len(), 1, "{page}");
        assert_eq!(unchanged(&v1, &v2), [""; 0], "{page}");
    }
}

// req:covers extract-context, extract-same-place
#[test]
fn a_row_that_was_copied_without_its_context_does_not_pass_to_another_field() {
    let project = Project::new(&[
        ("reqmatrix.toml", "[[spec]]\npaths = 'io.md'\n"),
        (
            "io.md",
            "# Io\n\n## Fields\n\n- `name`: what it is. This field MUST be a string.\n",
        ),
        (
            "catalogue/io.md",
            "| id | text | url |\n|-|-|-|\n| a | This field MUST be a string. | ../io.md#fields |\n",
        ),
        ("t.rs", &crate::support::covering("t", "a")),
    ]);
    project.run("generate").exits(0);
    project.replace("io.md", "`name`", "`size`");
    project.run("check").has_warning("missing-context", "`a`");
    project.run("extract").exits(0).stderr_is_empty();
    assert!(project.read("catalogue/io.md").contains("`size`"));
    assert_eq!(project.statuses(), ["a suspect"]);
}
