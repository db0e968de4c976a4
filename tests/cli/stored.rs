//! A project as version 0.1.0 left it: its config, catalogue, annotations, overrides, frozen set, template, matrices and
//! kept results. `format-1.json` is what that version reported of it.

use serde_json::Value;

use crate::support::{Project, repository};

fn stored() -> Project {
    let project = Project::copy_of(&repository("tests/fixtures/format-1"));
    // Copying loses the times of the files, and results must be newer than their tests.
    let results = "kept/run/001-recorded/junit.xml";
    project.write(results, project.read(results));
    project
}

/// A later version may add fields, and change none.
fn assert_has_all_of(new: &Value, old: &Value) {
    match (new, old) {
        (_, Value::Object(fields)) => {
            for (key, value) in fields {
                assert_has_all_of(new.get(key).expect(key), value);
            }
        }
        (Value::Array(new), Value::Array(old)) => {
            assert_eq!(new.len(), old.len());
            for (new, old) in new.iter().zip(old) {
                assert_has_all_of(new, old);
            }
        }
        _ => assert_eq!(new, old),
    }
}

// req:covers stored-format-1
#[test]
fn it_gives_the_digest_the_cells_and_the_results_that_it_gave_then() {
    let then = std::fs::read(repository("tests/fixtures/format-1.json")).unwrap();
    let now = stored().run("report --results kept --format json");
    now.stderr_lacks("warning");
    assert_has_all_of(&now.json(), &serde_json::from_slice(&then).unwrap());
}

// req:covers stored-format-1
#[test]
fn one_generate_brings_it_up_to_date_and_keeps_every_row() {
    let project = stored();
    let rows = || {
        let text = project.read("MATRIX.md") + &project.read("docs/v2.md");
        let rows = text.lines().filter(|line| line.starts_with(['|', '-']));
        Vec::from_iter(rows.map(str::to_owned))
    };
    let before = rows();
    project
        .run("check")
        .exits(1)
        .has_error("stale-matrix", "has the right digest");
    project.run("generate").exits(0).stderr_is_empty();
    project.run("check --deny warnings").exits(0);
    assert_eq!(rows(), before);
}

// req:covers stored-format-1
#[cfg(unix)]
#[test]
fn a_new_run_replaces_the_kept_one() {
    stored()
        .run("run --id boil-stops --out kept")
        .exits(0)
        .stdout_has("passed   boil-stops");
}

// req:covers documents-title
#[test]
fn a_title_that_opens_with_the_name_of_a_standard_gives_no_row() {
    let then = stored().run("list --format json").json();
    for title in ["IEC-60335: Kettle", "SEP-1686 Kettles", "RFC-9000"] {
        let project = stored();
        project.replace("catalogue/kettle.md", "# Kettle", &format!("# {title}"));
        let now = project.run("list --format json");
        now.stderr_is_empty();
        assert_eq!(now.json(), then, "{title}");
    }
}
