//! `extract` on a catalogue that people have worked on.

use crate::support::Project;

const SENTENCE: &str = "Servers SHOULD answer each call within 30 seconds.\n";
const CATALOGUE: &str = "catalogue/io.md";

fn extracted() -> Project {
    let config =
        "revisions = ['v1']\nroles = ['server', 'client']\n[[spec]]\npaths = 'spec/{rev}/*.md'\n";
    let project = Project::new(&[("reqmatrix.toml", config), ("spec/v1/io.md", SENTENCE)]);
    project
        .run("extract")
        .exits(0)
        .stdout_has("Wrote reqmatrix-extract.lock");
    project
}

fn with_v2<'a>(project: &'a Project, text: &str) -> &'a Project {
    project
        .replace("reqmatrix.toml", "['v1']", "['v1', 'v2']")
        .write("spec/v2/io.md", text)
}

/// Running `extract`, even twice, leaves the catalogue and says which `cell` is in the way.
#[track_caller]
fn leaves_the_row(project: &Project, cell: &str) {
    let before = project.read(CATALOGUE);
    for _ in 0..2 {
        let run = project.run("extract");
        run.exits(0)
            .stderr_has("warning[edited-row]")
            .stderr_has("catalogue/io.md:5");
        run.stderr_has(&format!("did not write its {cell}"));
        assert_eq!(project.read(CATALOGUE), before);
    }
}

// req:covers extract-own-cells, extract-conflict
#[test]
fn an_edited_text_stays_until_forced() {
    for (old, new) in [
        ("30 seconds", "5 seconds"),
        ("seconds.", "seconds (or less)."),
    ] {
        let project = extracted();
        leaves_the_row(project.replace(CATALOGUE, old, new), "text");
        leaves_the_row(project.replace("spec/v1/io.md", "30", "60"), "text");
        project.run("extract --force").exits(0).stderr_is_empty();
        assert!(
            project
                .read(CATALOGUE)
                .contains("| Servers SHOULD answer each call within 60 seconds. |")
        );
    }
    let project = extracted();
    leaves_the_row(
        project
            .replace(CATALOGUE, "each call", "**each** call")
            .replace("spec/v1/io.md", "30", "60"),
        "text",
    );
}

// req:covers extract-own-cells, extract-conflict
#[test]
fn a_raised_level_and_set_roles_stay() {
    let project = extracted();
    leaves_the_row(
        project
            .replace(CATALOGUE, "| SHOULD |", "| MUST |")
            .replace("spec/v1/io.md", "30", "60"),
        "level",
    );

    let project = extracted();
    project
        .replace(CATALOGUE, "| server |", "| client |")
        .replace("spec/v1/io.md", "Servers", "Servers and clients");
    leaves_the_row(&project, "roles");

    let project = extracted();
    with_v2(
        project.replace(CATALOGUE, "| SHOULD |", "| MUST |"),
        &SENTENCE.replace("30", "60"),
    )
    .run("extract")
    .exits(0);
    assert_eq!(project.read(CATALOGUE).matches("| MUST |").count(), 2);
}

// req:covers extract-own-cells, extract-conflict
#[test]
fn revisions_that_someone_set_stay() {
    let project = extracted();
    with_v2(&project, SENTENCE).run("extract").exits(0);
    leaves_the_row(
        project.replace(CATALOGUE, "| v1..v2 |", "| v1 |"),
        "revisions",
    );

    let project = extracted();
    leaves_the_row(
        with_v2(
            project.replace(CATALOGUE, "| v1 |", "| all |"),
            &SENTENCE.replace("30", "60"),
        ),
        "revisions",
    );
}

// req:covers extract-own-cells
#[test]
fn a_row_with_no_link_is_the_projects_own() {
    let project = extracted();
    let own = "| id | text |\n|-|-|\n| own | Servers SHOULD answer each call within 5 seconds. |\n";
    project
        .remove(CATALOGUE)
        .write("catalogue/ours.md", own)
        .run("extract")
        .exits(0)
        .stdout_has("1 added");
    assert_eq!(project.read("catalogue/ours.md"), own);
}

// req:covers extract-own-cells
#[test]
fn a_catalogue_with_no_record_is_taken_up_where_it_quotes_the_text() {
    let project = extracted();
    project
        .remove("reqmatrix-extract.lock")
        .run("extract")
        .stdout_has("The catalogue is up to date");
    project
        .replace("spec/v1/io.md", "30", "60")
        .run("extract")
        .exits(0)
        .stdout_has("1 reworded");
    leaves_the_row(
        project
            .remove("reqmatrix-extract.lock")
            .replace("spec/v1/io.md", "60", "90"),
        "text",
    );
}

// req:covers extract-own-cells
#[test]
fn a_rewording_goes_to_the_row_that_quoted_the_sentence() {
    let project = extracted();
    let own = "| own | v1 | server | MUST | io | Servers MUST answer each call within 5 seconds. | ../spec/v1/io.md |\n";
    project
        .append(CATALOGUE, own)
        .replace("spec/v1/io.md", "30", "60");
    project
        .run("extract --force")
        .stdout_has("reworded  io-server-answer-call-30");
    assert!(project.read(CATALOGUE).ends_with(own));
}

// req:covers extract-own-cells
#[test]
fn a_copied_row_follows_the_specification_and_its_cover_turns_suspect() {
    for is_committed in [false, true] {
        let project = extracted();
        let id = project.cells("list --role server", "id").remove(0);
        let cover = crate::support::covering("answers", id.split(' ').next().unwrap());
        project
            .remove("reqmatrix-extract.lock")
            .write("t.rs", cover);
        project.run("generate").exits(0);
        project.commit().replace("spec/v1/io.md", "30", "60");
        if is_committed {
            project.commit();
        }
        project.run("extract").exits(0);
        assert!(project.read(CATALOGUE).contains("within 60 seconds"));
        project.run("list --role server").stdout_has("suspect");
    }
}
