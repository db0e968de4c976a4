//! `lsp`, driven over its standard input and output.

mod session;
mod steadiness;

use serde_json::json;

use crate::support::Project;
use crate::support::editor::Editor;
use session::{Session, strings};

const TEST: &str = "def test_pings():\n    assert 1\n";
const COVERED: &str = "# req:covers ping rev=v3 role=server\ndef test_pings():\n    assert 1\n";

fn protocol(files: &[(&str, &str)]) -> Session {
    let project = Project::protocol(files);
    let config = project.read("reqmatrix.toml");
    project
        .write("reqmatrix.toml", format!("require = false\n{config}"))
        .run("generate")
        .exits(0);
    Session::new(project)
}

// req:covers lsp-completion
#[test]
fn an_annotation_is_completed_by_id_by_words_and_by_setting() {
    let mut session = protocol(&[]);
    for (line, expected) in [
        ("# req:covers ‸", "bye hello ping"),
        ("# req:covers pi‸", "ping"),
        ("# req:covers LINGER‸", "bye"),
        ("# req:covers ping,\n#   hel‸", "hello"),
        ("# req:covers ping ro‸", "role="),
        ("# req:covers ping role=server ‸", "rev= role="),
        ("# req:covers ping rev=‸", "v3 v2 v1 all"),
        ("# req:covers ping rev=v1..v‸", "v3 v2 v1"),
        ("# req:covers ping role=server,c‸", "client"),
    ] {
        assert_eq!(
            session
                .labels("test_a.py", &format!("{line}\n{TEST}"))
                .join(" "),
            expected,
            "{line}"
        );
    }
}

// req:covers lsp-completion
#[test]
fn a_tag_an_override_and_a_catalogue_are_completed() {
    let mut session = protocol(&[("reqmatrix.toml", "[[tag]]\nmarker = '@verifies'\n")]);
    assert_eq!(
        session.labels("test_a.py", "# @verifies ping, he‸\n"),
        ["hello"]
    );
    assert_eq!(
        session.labels(
            "overrides/a.toml",
            "[[gap]]\nid = [\n  'ping',\n  \"by‸\",\n]\n"
        ),
        ["bye"]
    );
    assert_eq!(
        session.labels("overrides/a.toml", "[[gap]]\nrole = 's‸"),
        ["server"]
    );
    let catalogue = session.project.read("catalogue/spec.md");
    assert_eq!(
        session.labels("catalogue/spec.md", &format!("{catalogue}\nSee hel‸")),
        ["hello"]
    );
}

// req:covers lsp-own-places
#[test]
fn nothing_is_answered_elsewhere() {
    let mut session = protocol(&[]);
    assert!(
        session.editor.heard[0]["result"]["capabilities"]
            .get("semanticTokensProvider")
            .is_none()
    );
    for (path, text) in [
        ("test_a.py", "pi‸ng = 1\n"),
        ("test_a.py", "# a pi‸ng\n"),
        ("test_a.py", "x = '# req:covers pi‸ng'\n"),
        ("test_a.py", "# req:covers hello -- not pi‸ng\n"),
        ("test_a.py", "# req:covers hello\npi‸ng = 1\n"),
        ("overrides/a.toml", "[[gap]]\nreason = 'pi‸ng'\n"),
        ("pyproject.toml", "id = 'pi‸ng'\n"),
    ] {
        let at = session.typed(path, text);
        for method in ["completion", "hover", "definition", "prepareRename"] {
            assert_eq!(
                session.ask(method, at.clone()),
                json!(null),
                "{method}: {text}"
            );
        }
    }
}

// req:covers lsp-hover
#[test]
fn a_hover_has_the_text_the_statuses_and_the_other_tests() {
    let mut session = protocol(&[("test_a.py", COVERED)]);
    let at = session.typed("test_b.py", &COVERED.replace("ping ", "pi‸ng "));
    assert_eq!(
        session.hover(at.clone()),
        "`ping` · MUST\n\nPeers MUST answer a ping within 30 seconds.\n\n\
         - v1..v2 as server; v1..v3 as client: **missing** \n\
         - v3 as server: **tested** \n  - `test_a.py::test_pings`\n  - `test_b.py::test_pings`\n"
    );
    // The gap that this is meant to be would make the cell untested.
    session.typed("overrides/a.toml", "[[gap]\nid = 'ping'\n");
    let hover = session.hover(at);
    assert!(
        hover.contains("status unknown") && !hover.contains("tested"),
        "{hover}"
    );
}

// req:covers lsp-hover
#[test]
fn a_half_typed_or_ignored_test_is_not_shown_as_tested() {
    let mut session = protocol(&[(".gitignore", "scratch/\n"), ("test_a.py", COVERED)]);
    session.project.commit();
    let at = session.on("catalogue/spec.md", "ping");
    assert!(session.hover(at.clone()).contains("**tested**"));
    session.typed("test_a.py", "x = (\n");
    assert!(session.hover(at.clone()).contains("status unknown"));
    session.typed("test_a.py", "x = ()\n");
    session.typed("scratch/test_b.py", COVERED);
    let hover = session.hover(at);
    assert!(
        hover.contains("missing") && !hover.contains("tested"),
        "{hover}"
    );
}

// req:covers lsp-unwatched
#[test]
fn a_hover_sees_the_disk_where_the_editor_reports_no_change() {
    let project = Project::protocol(&[("test_a.py", COVERED)]);
    let editor = Editor::with_capabilities(project.command("lsp"), project.root(), json!({}));
    let mut session = Session { editor, project };
    let at = session.on("catalogue/spec.md", "ping");
    assert!(session.hover(at.clone()).contains("**tested**"));
    session.project.write("test_a.py", TEST);
    std::thread::sleep(std::time::Duration::from_millis(1200));
    assert!(!session.hover(at).contains("tested"));
}

// req:covers lsp-positions
#[test]
fn a_bom_in_the_editors_text_is_a_column() {
    let marked = "\u{feff}# req:covers pi‸ng rev=v3 role=server\ndef test_pings():\n    assert 1\n";
    let mut session = protocol(&[("test_a.py", &marked.replace('‸', ""))]);
    let mut at = session.typed("test_a.py", marked);
    at["newName"] = json!("pong");
    let uri = session.editor.uri("test_a.py");
    let range = &session.ask("rename", at)["changes"][uri][0]["range"];
    assert_eq!(
        [&range["start"]["character"], &range["end"]["character"]],
        [14, 18]
    );
}

// req:covers lsp-navigation, lsp-positions
#[test]
fn a_mention_leads_to_its_requirement_and_that_to_each_mention() {
    let project = Project::new(&[
        (
            "catalogue/a b.md",
            "| text | id | parent |\r\n|-|-|-|\r\n| é😀 | R-1 | |\r\n| It MUST hum. | R-2 | R-1 |\r\n",
        ),
        (
            "overrides/a.toml",
            "[[label]]\nid = 'R-1'\nlabels = { owner = 'me' }\n",
        ),
        ("reqmatrix.toml", "[[tag]]\nin = 'name'\n"),
        ("a.test.js", "test('😀 R-1 holds', () => { f() });\r\n"),
    ]);
    let mut session = Session::new(project);
    let at = session.on("a.test.js", "R-1");
    let definition = session.ask("definition", at);
    assert_eq!(session.locations(&definition), ["catalogue/a b.md:2:8-11"]);
    let mut at = session.on("catalogue/a b.md", "R-1");
    at["context"] = json!({ "includeDeclaration": false });
    let references = session.ask("references", at);
    assert_eq!(
        session.locations(&references),
        [
            "a.test.js:0:9-12",
            "catalogue/a b.md:3:23-26",
            "overrides/a.toml:1:5-10"
        ]
    );
    let symbols = session
        .editor
        .request("workspace/symbol", json!({ "query": "must hum" }));
    assert_eq!(strings(&symbols["result"], "/name"), ["R-2"]);
}

// req:covers lsp-rename
#[test]
fn a_rename_is_whole_or_refused() {
    let mut session = protocol(&[
        ("test_a.py", COVERED),
        (
            "overrides/a.toml",
            "[[gap]]\nid = 'ping'\nrev = 'v1'\nissue = '#1'\n",
        ),
    ]);
    let mut at = session.on("overrides/a.toml", "ping");
    assert_eq!(
        session.ask("prepareRename", at.clone())["range"]["start"]["character"],
        6
    );
    at["newName"] = json!("hello");
    let refusal = session.editor.request("textDocument/rename", at.clone());
    assert!(
        refusal["error"]["message"]
            .as_str()
            .unwrap()
            .contains("`hello`"),
        "{refusal}"
    );

    // The edits have to fit what the editor has, and not what is on the disk.
    let unsaved = format!("import os\n\n{COVERED}");
    session.typed("test_a.py", &unsaved);
    at["newName"] = json!("echo");
    let edit = session.ask("rename", at);
    assert_eq!(session.project.read("test_a.py"), COVERED);
    session.project.write("test_a.py", &unsaved);
    session.apply(&edit);
    assert_eq!(
        session.project.read("test_a.py"),
        unsaved.replace("ping ", "echo ")
    );
    assert!(session.project.read("reqmatrix.lock").contains("echo"));
    session.project.run("generate").exits(0).stdout_has("1 gap");
}

// req:covers lsp-quick-fix
#[test]
fn a_quick_fix_makes_the_edit_of_its_diagnostic() {
    let mut session = protocol(&[]);
    session
        .project
        .write("test_a.py", format!("# req:covers helo\n{TEST}"));
    for title in ["Change to `hello`", "Add `rev=v3`"] {
        let at = session.on("test_a.py", "req");
        let actions = session.actions(at);
        assert_eq!(strings(&actions, "/title"), [title]);
        session.apply(&actions[0]["edit"]);
    }
    assert_eq!(
        session.project.read("test_a.py"),
        format!("# req:covers hello rev=v3\n{TEST}")
    );
}

// req:covers lsp-suggestions, lsp-positions
#[test]
fn a_test_with_no_link_is_offered_one() {
    let test = "def test_answers_a_ping_in_30_seconds():\r\n    assert 1\r\n";
    let mut session = protocol(&[("test_a.py", test)]);
    let at = session.on("test_a.py", "assert");
    let actions = session.actions(at);
    let titles = strings(&actions, "/title");
    assert!(
        titles.len() == 2
            && titles[1].starts_with("Add `req:covers ping role=client rev=v3`: Peers"),
        "{titles:?}"
    );
    session.apply(&actions[1]["edit"]);
    assert_eq!(
        session.project.read("test_a.py"),
        format!("# req:covers ping role=client rev=v3\r\n{test}")
    );
    let at = session.on("test_a.py", "assert");
    assert_eq!(session.actions(at), json!([]));
}

// req:covers lsp-lens
#[cfg(unix)]
#[test]
fn only_the_command_of_a_lens_runs_a_test() {
    let project = Project::with_ids(
        "a b",
        &[
            (
                "reqmatrix.toml",
                "[[runner]]\nname = 'sh'\npaths = 'tests/*.sh'\ncommand = ['sh', '{file}']\n",
            ),
            (
                "tests/a.sh",
                "# req:covers a\necho noise; touch ran; test -e ok\n",
            ),
        ],
    );
    let mut session = Session::new(project);
    let at = session.on("catalogue/spec.md", "id");
    let lenses = session.ask("codeLens", at);
    assert_eq!(
        strings(&lenses, "/command/title"),
        ["tested · 1 test · run", "missing"]
    );
    assert!(!session.project.path("ran").exists());
    for passes in [false, true] {
        let answer = session
            .editor
            .request("workspace/executeCommand", lenses[0]["command"].clone());
        assert_eq!(answer["result"]["success"], passes, "{answer}");
        session.project.write("ok", "");
    }
    let other = json!({ "command": "reqmatrix.run", "arguments": ["--help"] });
    assert!(
        session
            .editor
            .request("workspace/executeCommand", other)
            .get("error")
            .is_some()
    );
}
