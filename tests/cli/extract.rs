//! `extract`: from the text of a specification to a catalogue.

use crate::support::Project;

const CONFIG: &str = "revisions = ['v1']\nroles = ['server', 'client']\nrequire = false\n[role-groups]\n'key server' = []\n\
                      [[spec]]\npaths = 'spec/{rev}/**'\nurl = 'https://example.com/{rev}/{page}#{anchor}'\n";

pub fn extracted(path: &str, text: &str) -> Project {
    let project = Project::new(&[
        ("reqmatrix.toml", CONFIG),
        (&format!("spec/v1/{path}"), text),
    ]);
    project.run("extract").exits(0);
    project
}

/// Some columns of a catalogue file's rows, in order.
pub fn rows(project: &Project, page: &str, columns: &[usize]) -> Vec<String> {
    let text = project.read(&format!("catalogue/{page}.md"));
    let rows = text
        .lines()
        .filter(|line| line.starts_with("| ") && !line.starts_with("| id"));
    rows.map(|row| {
        columns
            .iter()
            .map(|&at| row.split(" | ").nth(at).unwrap().trim_matches(['|', ' ']))
            .collect::<Vec<_>>()
            .join(" | ")
    })
    .collect()
}

// req:covers extract-sentences, extract-lists
#[test]
fn markdown_gives_whole_sentences_in_order() {
    let page = r#"---
title: It MUST not count
---
The key words "MUST", "SHOULD" and "MAY" are as in RFC 2119.

## Using tools

A tool is a function. Servers (e.g. proxies) **MUST
NOT** drop a [call](/call). The `MUST` flag is text. {/* It MUST not count. */}

```
It MUST not count.
```

<Note>
    Clients SHOULD wait 1.5 s. Then they go on.
</Note>

1. Servers **MUST**:
   - Validate all tool inputs
   - Log calls
2. Clients MUST send one of the following:
   - a name
   - a number, which MUST be odd

| Case | Duty |
|---|---|
| No token | Server MUST refuse |
"#;
    let project = extracted("tools.mdx", page);
    assert_eq!(
        rows(&project, "tools", &[0, 3, 5]),
        [
            "tools-server-not-drop-call | MUST NOT | Servers (e.g. proxies) MUST NOT drop a call.",
            "tools-client-wait-1-5 | SHOULD | Clients SHOULD wait 1.5 s.",
            "tools-server-validate-inputs | MUST | Servers MUST validate all tool inputs.",
            "tools-server-log-calls | MUST | Servers MUST log calls.",
            "tools-clients-send-name-number | MUST | Clients MUST send one of the following: a name; a number, which MUST be odd.",
            "tools-server-refuse | MUST | No token: Server MUST refuse.",
        ]
    );
    assert_eq!(
        rows(&project, "tools", &[4, 6])[0],
        "tools | https://example.com/v1/tools#using-tools"
    );
}

// req:covers extract-sentences
#[test]
fn an_rfc_is_read_across_its_pages() {
    let text = "1.  Frames\n\n1.1.  Sizes\n\n   A server MUST drop an over-\n   long frame and\n\n\nEditor    Standards Track    [Page 1]\n\u{c}\n\
                RFC 9999   Frames   May 2027\n\n\n   close the stream.  Clients SHOULD:\n\n   o  retry once,\n\n   o  report the error.\n";
    assert_eq!(
        rows(&extracted("rfc9999.txt", text), "rfc9999", &[4, 5, 6]),
        [
            "A server MUST drop an over-long frame and close the stream.",
            "Clients SHOULD retry once.",
            "Clients SHOULD report the error."
        ]
        .map(|text| format!("Frames | {text} | https://example.com/v1/rfc9999#section-1.1"))
    );
}

// req:covers extract-roles
#[test]
fn roles_come_from_the_subject_and_a_doubt_addresses_everyone() {
    let sentences = [
        (
            "server",
            "If the client is slow, the server MUST wait and MAY warn.",
        ),
        ("client", "Clients that talk to a server MUST greet."),
        ("server", "When a server is full, it MUST refuse."),
        ("key server", "Key servers MUST rotate keys."),
        ("all", "Clients and servers MUST agree."),
        (
            "all",
            "Servers MUST send keys, and clients MUST check keys.",
        ),
        ("all", "When a server calls a client, it MUST answer."),
        ("all", "The client token MUST be checked."),
        ("all", "Servers MUST be authenticated."),
        ("all", "Proxies, gateways, and servers MUST forward calls."),
        ("all", "Servers as well as clients MUST hop."),
        ("all", "Servers and, where present, clients MUST flush."),
        ("all", "The server (or client) MUST stop."),
        ("all", "A server (and any client) MUST log."),
        ("all", "A server (like the client) MUST rest."),
        ("all", "Neither the client nor the server MAY cheat."),
        ("server", "A server (such as a relay) MUST hum."),
    ];
    let project = extracted("io.md", &sentences.map(|(_, text)| text).join("\n\n"));
    assert_eq!(
        rows(&project, "io", &[2, 5]),
        sentences.map(|(roles, text)| format!("{roles} | {text}"))
    );
}

// req:covers extract-revisions, extract-keeps-edits
#[test]
fn a_new_revision_keeps_every_id_and_every_edit() {
    let project = extracted(
        "io.md",
        "Servers MUST answer a [ping](/old).\n\nClients SHOULD wait 30 seconds for a reply.\n\nServers MAY hum.\n\nServers MUST end.\n",
    );
    project
        .write("spec/v1/ui.md", "Servers MUST end.\n")
        .run("extract")
        .exits(0);
    project.replace(
        "catalogue/io.md",
        "io-server-answer-ping | v1 | server | MUST | io",
        "ping | v1 | all | MUST | Mine",
    );
    project
        .replace("catalogue/io.md", "| url |\n|", "| url | owner |\n|---|")
        .replace("catalogue/io.md", "/v1/io |", "/v1/io | team |");
    project.append(
        "catalogue/io.md",
        "\nMy prose.\n\n| id | text | url |\n|-|-|-|\n| own | We MUST smile. | https://example.org |\n",
    );
    let edited = project.read("catalogue/io.md");
    project.run("extract").stdout_has("up to date");

    project
        .replace("reqmatrix.toml", "['v1']", "['v1', 'v2']")
        .write(
            "spec/v2/ui.md",
            "Servers MUST end.\n\nServers MUST\nanswer a [ping](/new).\n",
        );
    project.write(
        "spec/v2/io.md",
        "Clients MUST wait 90 seconds for a reply.\n\nClients MUST say goodbye.\n\nServers MUST end.\n",
    );
    project
        .run("extract --dry-run")
        .exits(0)
        .stdout_has("+| io-client-say-goodbye");
    assert_eq!(project.read("catalogue/io.md"), edited);
    project
        .run("extract")
        .stdout_has("v2: 1 added, 1 reworded, 1 dropped, 3 carried over")
        .stdout_has("dropped   io-server-hum");
    assert_eq!(
        rows(&project, "io", &[0, 1, 2])[..6],
        [
            "ping | v1..v2 | all",
            "io-client-wait-30-seconds | v1 | client",
            "io-client-wait-30-seconds | v2 | client",
            "io-client-say-goodbye | v2 | client",
            "io-server-hum | v1 | server",
            "io-server-end | v1..v2 | server",
        ]
    );
    let text = project.read("catalogue/io.md");
    assert!(
        text.contains("| Mine | Servers MUST answer a ping. | https://example.com/v1/io; from v2: https://example.com/v2/ui | team |")
            && text.contains("My prose.\n\n| id"),
        "{text}"
    );
    assert_eq!(rows(&project, "ui", &[0, 1]), ["ui-server-end | v1..v2"]);
    project.run("extract").stdout_has("up to date");
    project.run("generate").exits(0);
    project.run("check --deny warnings").exits(0);
}

// req:covers check-against-text
#[test]
fn check_holds_the_catalogue_to_the_text_both_ways() {
    let checked = |old: &str, new: &str| {
        let project = extracted(
            "io.md",
            "# A\n\nServers MUST answer within 30 seconds.\nServers MAY hum a tune.\n",
        );
        project.run("generate").exits(0);
        project.replace("spec/v1/io.md", old, new);
        project
    };
    checked("answer within", "**answer**\nwithin")
        .run("check")
        .exits(0);
    checked("MUST", "MAY")
        .run("check")
        .exits(1)
        .stderr_has("error[quote-not-found]")
        .stderr_has("the nearest sentence")
        .stderr_has("::: spec/v1/io.md:3:");
    checked("30", "90")
        .run("check")
        .exits(1)
        .stderr_has("text: Servers MUST answer within 90 seconds.");
    checked("Servers MUST", "Old Servers MUST")
        .run("check")
        .exits(1)
        .stderr_has("error[unquoted-sentence]");
    let project = checked("Servers MAY hum a tune.", "");
    project
        .run("extract")
        .exits(0)
        .stderr_has("warning[quote-not-found]");
    assert!(project.read("catalogue/io.md").contains("hum a tune"));

    let project = checked("tune.", "tune.\nAuthors SHOULD rest.");
    project
        .run("check")
        .exits(1)
        .has_error("unquoted-sentence", "has no row: Authors SHOULD rest.")
        .stderr_has("spec/v1/io.md:5");
    project
        .append(
            "reqmatrix.toml",
            "[[dismiss]]\ntext = 'Authors SHOULD rest.'\nreason = 'not for software'\n",
        )
        .run("check")
        .exits(0);
    project
        .replace("reqmatrix.toml", "['v1']", "['v1', 'v2']")
        .write("spec/v2/io.md", "# A\n\nServers MAY hum a tune.\n");
    project
        .replace("catalogue/io.md", "| v1 |", "| all |")
        .run("check")
        .exits(1)
        .has_error(
            "quote-wrong-revision",
            "is claimed for v2, which lacks its text",
        );
}

// req:covers extract-retired
#[test]
fn a_struck_row_keeps_its_id_and_does_not_come_back() {
    let project = extracted("io.md", "Servers MUST answer each ping quickly.\n");
    project.replace(
        "catalogue/io.md",
        "io-server-answer-ping-quickly",
        "~~io-server-answer-ping-quickly~~",
    );
    project
        .run("extract")
        .exits(0)
        .has_warning("unquoted-sentence", "its row is struck out")
        .stdout_has("No row was changed");
    project
        .write(
            "spec/v1/io.md",
            "Servers MUST answer each ping quickly in order.\n",
        )
        .run("extract")
        .exits(0);
    assert_eq!(
        rows(&project, "io", &[0]),
        [
            "~~io-server-answer-ping-quickly~~",
            "io-server-answer-ping-quickly-order"
        ]
    );
}

// req:covers extract-keeps-edits
#[test]
fn a_remark_outlives_the_change_of_its_cell() {
    let project = extracted(
        "io.md",
        "Servers MUST answer each ping within 30 seconds.\n",
    );
    project
        .replace("catalogue/io.md", "| v1 |", "| v1 (checked) |")
        .replace("catalogue/io.md", "seconds. |", "seconds. <!-- ask --> |");
    let text = "Servers MUST answer each ping within 90 seconds.\n";
    project
        .write("spec/v1/io.md", text)
        .write("spec/v2/io.md", text);
    project
        .replace("reqmatrix.toml", "['v1']", "['v1', 'v2']")
        .run("extract")
        .exits(0);
    assert_eq!(
        rows(&project, "io", &[1, 5]),
        [format!("v1..v2 (checked) | {} <!-- ask -->", text.trim())]
    );
}

// req:covers extract-roles
#[test]
fn a_heading_does_not_say_who_makes_a_thing() {
    let text = "# Auth\n\n## Server Requirements\n\nRequests MUST include an Authorization header.\n\n\
                Requests MUST be signed.\n\nRequests MUST be sent over TLS.\n";
    let statuses = extracted("auth.md", text).statuses();
    assert_eq!(statuses.len(), 6);
    assert!(
        statuses.iter().all(|it| it.ends_with("missing")),
        "{statuses:?}"
    );
}
