//! Each output format of each command.

use super::{assert_output, assert_snapshot, lantern, transcript};
use crate::support::Project;

const TEXT_AND_JSON: &[&str] = &["text", "json"];
const REVIEW_FORMATS: &[&str] = &["text", "markdown", "json", "github", "sarif"];

/// One snapshot for each format, named `NAME_FORMAT`.
fn assert_formats(name: &str, project: &Project, line: &str, formats: &[&str]) {
    for format in formats {
        assert_output(
            &format!("{name}_{format}"),
            project,
            &format!("{line} --format {format}"),
        );
    }
}

#[test]
fn generate() {
    for format in TEXT_AND_JSON {
        assert_formats("generate", &lantern(), "generate", &[format]);
    }
}

#[test]
fn matrix() {
    for layout in ["full", "mergeable"] {
        let project = lantern();
        project
            .append(
                "reqmatrix.toml",
                &format!("[[output]]\nlayout = '{layout}'\n"),
            )
            .run("generate")
            .exits(0);
        assert_snapshot(&format!("matrix_{layout}"), &project.read("MATRIX.md"));
    }
}

#[test]
fn list() {
    assert_formats("list", &lantern(), "list", TEXT_AND_JSON);
}

#[test]
fn suggest() {
    assert_formats("suggest", &lantern(), "list --suggest", TEXT_AND_JSON);
}

#[test]
fn show() {
    assert_formats("show", &lantern(), "show ping-reply", TEXT_AND_JSON);
}

#[test]
fn check() {
    let project = lantern();
    project.run("generate").exits(0);
    assert_output("check_passing", &project, "check --role server");
    assert_formats("check", &project, "check", REVIEW_FORMATS);
}

#[test]
fn diff() {
    let project = lantern();
    // A regression, a change for review, and progress.
    project
        .commit()
        .remove("client/test_client.py")
        .replace("catalogue/lantern.md", "greet first", "greet at once")
        .write(
            "client/test_ping.py",
            "# req:covers ping-reply role=client rev=v2\ndef test_answers(): ...\n",
        );
    let commit = project.git("rev-parse main");
    for format in REVIEW_FORMATS {
        let line = format!("diff --base main --format {format}");
        let text = transcript(&line, &project.run(&line)).replace(commit.trim(), "[commit]");
        assert_snapshot(&format!("diff_{format}"), &text);
    }
}

#[test]
fn report() {
    let formats = ["text", "markdown", "json", "csv", "badge"];
    assert_formats("report", &lantern(), "report --results results", &formats);
}

#[test]
fn report_without_results() {
    assert_formats(
        "report_no_results",
        &lantern(),
        "report",
        &["text", "markdown"],
    );
}

#[test]
fn report_page() {
    let line = "report --results results --format html";
    let mut run = lantern().run(line);
    // The style and the script are copied from `templates/html`, and `tests/tools` tries them in a browser.
    for (open, close) in [("<style>", "</style>"), ("<script>", "</script>")] {
        let start = run.stdout.find(open).unwrap() + open.len();
        let length = run.stdout[start..].find(close).unwrap();
        run.stdout.replace_range(start..start + length, "…");
    }
    assert_snapshot("report_html", &transcript(line, &run));
}

#[test]
fn assess() {
    assert_formats(
        "assess",
        &lantern(),
        "assess --results results",
        &["text", "markdown", "json"],
    );
}

#[test]
fn run_dry() {
    // Without a `command`, the way to start pytest depends on what is installed.
    let project = lantern();
    project.append(
        "reqmatrix.toml",
        "[[runner]]\nname = 'pytest'\ncommand = ['python3', '-m', 'pytest']\n",
    );
    assert_output("run_dry", &project, "run --dry-run");
}

/// Two revisions of a specification. The second keeps, rewords, drops and adds a sentence.
fn specification() -> Project {
    Project::new(&[
        (
            "reqmatrix.toml",
            "revisions = ['v1', 'v2']\nroles = ['server', 'client']\n[[spec]]\npaths = 'spec/{rev}/*.md'\n",
        ),
        (
            "spec/v1/ping.md",
            "# Ping\n\nServers MUST answer a ping. Clients SHOULD wait 30 seconds for a reply. Servers MAY hum.\n",
        ),
        (
            "spec/v2/ping.md",
            "# Ping\n\nServers MUST answer a ping. Clients SHOULD wait 90 seconds for a reply. Clients MUST say goodbye.\n",
        ),
    ])
}

#[test]
fn extract() {
    let project = specification();
    assert_output("extract_dry_run", &project, "extract --dry-run");
    assert_output("extract_text", &project, "extract");
    assert_snapshot("extract_catalogue", &project.read("catalogue/ping.md"));
    assert_output("extract_json", &specification(), "extract --format json");
}

#[test]
fn init_in_an_empty_folder() {
    let project = Project::new(&[]);
    assert_output("init_text", &project, "init");
    assert_snapshot("init_config", &project.read("reqmatrix.toml"));
    assert_snapshot("init_catalogue", &project.read("catalogue/requirements.md"));
    assert_output("init_json", &Project::new(&[]), "init --format json");
}

#[test]
fn init_beside_a_catalogue() {
    let project = lantern();
    assert_output("init_found_text", project.remove("reqmatrix.toml"), "init");
    assert_snapshot("init_found_config", &project.read("reqmatrix.toml"));
}

#[test]
fn freeze() {
    let project = lantern();
    assert_output("freeze_text", &project, "freeze v2");
    assert_snapshot("freeze_set", &project.read("requirements/v2.yaml"));
}
