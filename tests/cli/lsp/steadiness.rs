//! The diagnostics of `lsp`, through edits, changes on the disk and bad input.

use serde_json::{Value, json};

use super::session::Session;
use crate::support::{Project, covering, table};

fn generated(ids: &str, files: &[(&str, &str)]) -> Session {
    let project = Project::with_ids(ids, files);
    project.run("generate").exits(0);
    Session::new(project)
}

// req:covers lsp-diagnostics
#[test]
fn the_diagnostics_are_those_of_check() {
    let project = Project::with_ids(
        "a b",
        &[(
            "test_a.py",
            "# req:covers a\n@pytest.mark.skip\ndef test_a():\n    assert 1\n",
        )],
    );
    let of_check = project.run("check --format json").json();
    let describe = |it: &Value| {
        format!(
            "{} {}",
            it["code"],
            it["message"].as_str().unwrap().lines().next().unwrap()
        )
    };
    let mut expected = Vec::from_iter(
        of_check["diagnostics"]
            .as_array()
            .unwrap()
            .iter()
            .map(describe),
    );
    let mut session = Session::new(project);
    session.findings();
    let mut shown = Vec::from_iter(session.editor.diagnostics.values().flatten().map(describe));
    expected.sort();
    shown.sort();
    assert!(expected.len() >= 3);
    assert_eq!(shown, expected);
}

// req:covers lsp-diagnostics, lsp-steady
#[test]
fn they_follow_unsaved_text_and_stay_put_while_it_is_half_typed() {
    let test = "# req:covers a\ndef test_a():\n    assert 1\n";
    let mut session = generated("a b", &[("test_a.py", test)]);
    let missing = session.findings();
    assert_eq!(missing.len(), 1);
    session.typed("test_a.py", test);
    let insert = |line, character, text| {
        let at = json!({ "line": line, "character": character });
        json!({ "range": { "start": at, "end": at }, "text": text })
    };
    session.editor.change("test_a.py", insert(2, 12, " + f(["));
    assert_eq!(session.findings(), missing);
    session.editor.change("test_a.py", insert(2, 18, "])"));
    session.editor.change("test_a.py", insert(0, 14, ", bx"));
    assert_eq!(
        session.findings(),
        [&missing[0], "test_a.py:0:16-18 unknown-id"]
    );
    session.editor.change(
        "test_a.py",
        json!({ "text": test.replace(" a\n", " a, b\n") }),
    );
    assert_eq!(session.findings(), [""; 0]);
    let document = json!({ "textDocument": { "uri": session.editor.uri("test_a.py") } });
    session.editor.notify("textDocument/didClose", document);
    assert_eq!(session.findings(), missing);
}

// req:covers lsp-diagnostics
#[test]
fn a_keystroke_in_code_is_held_against_the_catalogue_as_it_is_now() {
    let test = |id: &str| covering("t", id);
    let mut session = generated("a", &[("t.rs", &test("a"))]);
    let is_unknown = |session: &mut Session, id: &str| {
        session.typed("t.rs", &test(id));
        let findings = session.findings();
        findings.iter().any(|it| it.ends_with("unknown-id"))
    };
    assert!(is_unknown(&mut session, "b"));
    session.project.write("catalogue/spec.md", table("a b"));
    session.changed_on_disk("catalogue/spec.md");
    assert!(!is_unknown(&mut session, "b"));
    session.typed("catalogue/spec.md", &table("c"));
    assert!(is_unknown(&mut session, "b") && !is_unknown(&mut session, "c"));
}

// req:covers lsp-disk
#[test]
fn they_follow_the_disk_and_leave_ignored_files_alone() {
    let mut session = generated("a", &[(".gitignore", "build/\n"), ("build/old.rs", "")]);
    session.project.commit();
    assert_eq!(session.findings().len(), 1);
    assert!(
        session
            .editor
            .heard
            .iter()
            .any(|it| it["method"] == "client/registerCapability")
    );
    session.typed("build/old.rs", &covering("old", "a"));
    assert_eq!(session.findings().len(), 1);
    session.project.write("a.rs", covering("a", "a"));
    session.changed_on_disk("a.rs");
    let findings = session.findings();
    assert!(
        findings.len() == 1 && findings[0].starts_with("MATRIX.md"),
        "{findings:?}"
    );
    session.project.run("generate");
    session.changed_on_disk("MATRIX.md");
    assert_eq!(session.findings(), [""; 0]);
}

// req:covers lsp-projects
#[test]
fn each_project_of_a_workspace_has_its_own_ids() {
    let project = Project::new(&[
        ("one/reqmatrix.toml", ""),
        ("one/catalogue/a.md", &table("first")),
        ("two/reqmatrix.toml", ""),
        ("two/catalogue/a.md", &table("second")),
    ]);
    project.commit();
    let mut session = Session::new(project);
    assert_eq!(
        session
            .findings()
            .iter()
            .filter(|it| it.contains("catalogue/a.md"))
            .count(),
        2
    );
    assert_eq!(session.labels("one/test_a.py", "# req:covers ‸"), ["first"]);
    assert_eq!(
        session.labels("two/test_a.py", "# req:covers ‸"),
        ["second"]
    );
    let removed = json!([{ "uri": session.editor.uri("two"), "name": "two" }]);
    session.editor.notify(
        "workspace/didChangeWorkspaceFolders",
        json!({ "event": { "added": [], "removed": removed } }),
    );
    assert!(session.findings().iter().all(|it| it.starts_with("one/")));
}

// req:covers lsp-survives
#[test]
fn a_broken_config_or_message_is_an_error_and_not_the_end() {
    let mut session = generated("a", &[("reqmatrix.toml", "require = false\n")]);
    assert_eq!(session.findings(), [""; 0]);
    session.typed("reqmatrix.toml", "require = \n");
    assert_eq!(session.findings(), ["reqmatrix.toml:0:10-10 syntax"]);
    assert_eq!(session.labels("test_a.py", "# req:covers ‸"), ["a"]);

    for bytes in [
        "Content-Length: 4\r\n\r\n{{{{",
        "Content-Length: many\r\n\r\n{}",
    ] {
        session.editor.send_raw(bytes);
        assert_eq!(
            session.editor.wait_for(|it| it.get("error").is_some())["error"]["code"],
            -32700
        );
    }
    session.editor.notify("textDocument/didChange", json!(7));
    assert_eq!(
        session.editor.request("textDocument/hover", json!([]))["error"]["code"],
        -32602
    );
    assert_eq!(
        session.editor.request("no/such", json!({}))["error"]["code"],
        -32601
    );
    assert_eq!(
        session.hover(session.editor.at("test_a.py", 99, 99)),
        "nothing"
    );

    session.typed("reqmatrix.toml", "require = false\n");
    session.typed("test_a.py", "");
    assert_eq!(session.findings(), [""; 0]);
    assert_eq!(
        session
            .editor
            .request("shutdown", json!(null))
            .get("result"),
        Some(&json!(null))
    );
    session.editor.notify("exit", json!(null));
    assert!(session.editor.server.wait().unwrap().success());
}

// req:covers lsp-diagnostics
#[test]
fn typing_in_one_file_is_felt_in_those_that_depend_on_it() {
    let test = |id| format!("// req:covers {id}\n#[test]\nfn works() {{\n    run();\n}}\n");
    let modules = "mod a;\nmod b;\n";
    let mut session = generated(
        "a b",
        &[
            ("Cargo.toml", "[package]\nname = 'p'\n"),
            ("src/lib.rs", modules),
            ("src/a.rs", &test("a")),
            ("src/b.rs", &test("b")),
        ],
    );
    session.typed("src/lib.rs", modules);
    session.typed("src/a.rs", &test("a"));
    assert_eq!(session.findings(), [""; 0]);
    let mut files_with_findings = |path, text: &str| {
        session.editor.change(path, json!({ "text": text }));
        let findings = session.findings();
        let in_code = findings.iter().filter(|it| it.starts_with("src/"));
        Vec::from_iter(in_code.map(|it| it.split(':').next().unwrap().to_owned()))
    };
    assert_eq!(files_with_findings("src/a.rs", &test("x")), ["src/a.rs"]);
    assert_eq!(files_with_findings("src/a.rs", &test("a")), [""; 0]);
    assert_eq!(files_with_findings("src/lib.rs", "mod a;\n"), ["src/b.rs"]);
    assert_eq!(files_with_findings("src/lib.rs", modules), [""; 0]);
}
