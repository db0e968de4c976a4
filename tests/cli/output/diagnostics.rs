//! Diagnostics as a terminal shows them.

use super::{assert_output, lantern};
use crate::support::Project;

#[test]
fn config_keys() {
    let project = lantern();
    project
        .replace("reqmatrix.toml", "issue-url", "isue-url")
        .append("reqmatrix.toml", "\n[require]\nlevl = \"MUST\"\n");
    assert_output("diagnostics_config_keys", &project, "list");
}

#[test]
fn config_syntax() {
    let project = lantern();
    project.replace("reqmatrix.toml", "\"v1\", ", "\"v1\" ");
    assert_output("diagnostics_config_syntax", &project, "list");
}

#[test]
fn config_globs() {
    let project = Project::with_ids(
        "a",
        &[(
            "reqmatrix.toml",
            "catalogue = [\"catalogue\", \"dcos/*.md\"]\n",
        )],
    );
    assert_output("diagnostics_config_globs", &project, "list");
}

#[test]
fn selection() {
    assert_output("diagnostics_selection", &lantern(), "list --area Sesions");
}

#[test]
fn catalogue() {
    let rows = "\
| greet-first | v2 | server | Servers MAY stay silent. |
| retry | v3 | client | Clients MAY retry. |
| log | v1 | sever | Servers MAY log. |
| | v1 | server | Servers MUST have an id. |
| pipe | v1 | server | Servers MUST take `a | b`. |
";
    let project = lantern();
    project
        .append("catalogue/lantern.md", rows)
        .write("catalogue/notes.md", "# Notes\n");
    assert_output("diagnostics_catalogue", &project, "generate");
}

#[test]
fn annotations() {
    let source = "\
// req:cover quit-cleanly
// req:covers quit-claenly
// req:covers quit-cleanly rol=client
// req:covers quit-cleanly rev=v1
// req:covers ping-reply
// This one req:covers quit-cleanly
#[test]
fn slips() {}

// req:covers quit-cleanly
#[test]
#[ignore]
fn ignored() {}

// req:covers quit-cleanly
fn helper() {}
";
    let project = lantern();
    project.write("tests.rs", source);
    assert_output("diagnostics_annotations", &project, "generate");
}

#[test]
fn overrides() {
    let overrides = r#"[[waive]]
id = "greet-first"
reason = "disagrees with the gap"

[[gap]]
id = "ping-reply"
issue = "TODO"

[[cover]]
id = "quit-cleanly"
test = "client/test_client.py::test_quit"

[[waive]]
id = "quit-cleanly"
reason = "hides a test"

[[waive]]
id = "ping-reply"
reason = "asks for a fact that is not there"
unless = "init.ping is defined"
"#;
    let project = lantern();
    project.write("overrides/more.toml", overrides);
    assert_output("diagnostics_overrides", &project, "generate");
}

#[test]
fn results() {
    let results = r#"<testsuite>
  <testcase classname="server.test_server" name="test_answers"><skipped/></testcase>
  <testcase classname="server.test_server" name="test_greets"/>
</testsuite>"#;
    let project = lantern();
    project
        .replace(
            "server/test_server.py",
            "Will verify greet-first.",
            "req:covers greet-first",
        )
        .write("results/junit.xml", results)
        .write("results/cut.xml", "<testsuite>");
    assert_output("diagnostics_results", &project, "report --results results");
}

#[test]
fn stale_matrix() {
    let (project, line) = (lantern(), "check --role server");
    assert_output("diagnostics_matrix_absent", &project, line);

    project.run("generate").exits(0);
    project.replace("MATRIX.md", "greet first", "greet last");
    assert_output("diagnostics_matrix_edited", &project, line);

    project.run("generate").exits(0);
    project.replace("client/test_client.py", "test_quits", "test_leaves");
    assert_output("diagnostics_matrix_stale", &project, line);
}

#[test]
fn specification() {
    let project = Project::new(&[
        (
            "reqmatrix.toml",
            "require = false\n[[spec]]\npaths = 'spec/*.md'\n",
        ),
        ("spec/ping.md", "Servers MUST answer within 30 seconds.\n"),
    ]);
    project.run("extract").exits(0);
    project.run("generate").exits(0);
    project.replace("spec/ping.md", "30", "90");
    assert_output("diagnostics_specification", &project, "check");
}

#[test]
fn folding() {
    let project = Project::with_ids("a b c d e f g h i j k l m n o", &[]);
    project.run("generate").exits(0);
    assert_output("diagnostics_folding", &project, "check");
}
