//! `report --out x.xlsx`.

use std::io::{Cursor, Read};

use calamine::{Reader, Xlsx};

use crate::results::junit;
use crate::support::Project;

const REPORT: &str = "report --results r.xml --out r.xlsx";

fn project() -> Project {
    let project = Project::new(&[
        (
            "catalogue/a.csv",
            "id,text\n1.10,=1+1\nb,It MUST hum.\nc,It MUST spin.\nd,It MUST beep.\n",
        ),
        (
            "overrides/a.toml",
            "[[gap]]\nid = 'c'\nissue = 'LAMP-7'\n[[waive]]\nid = 'd'\nreason = 'no speaker'\n",
        ),
        (
            "test_p.py",
            "# req:covers 1.10\ndef test_x():\n    assert 1\n\n# req:covers b\ndef test_y():\n    assert 1\n\n\
             def test_z():\n    assert 1\n",
        ),
    ]);
    let cases = "<testcase classname='test_p' name='test_x'/>\
                 <testcase classname='test_p' name='test_y'><failure message='silent'/></testcase>";
    project.write("r.xml", junit(cases));
    project
}

fn sheet(project: &Project, name: &str) -> Vec<String> {
    let mut workbook: Xlsx<_> = calamine::open_workbook(project.path("r.xlsx")).unwrap();
    assert!(workbook.worksheet_formula(name).unwrap().is_empty());
    let line =
        |row: &[calamine::Data]| Vec::from_iter(row.iter().map(|it| it.to_string())).join("|");
    workbook
        .worksheet_range(name)
        .unwrap()
        .rows()
        .map(line)
        .collect()
}

// req:covers workbook-sheets
#[test]
fn each_sheet_has_its_view_and_text_stays_text() {
    let project = project();
    project.commit().run(REPORT).exits(1);
    assert_eq!(
        sheet(&project, "Summary")[..2],
        [
            "cells|level|apply|passed|gap|failed|pass rate|n/a|not scored",
            "Everything|all|3|1|1|1|0.3333333333333333|1|0"
        ]
    );
    assert!(
        sheet(&project, "Requirements")[1]
            .starts_with("1.10|other|=1+1|tested|passed|yes|test_p.py::test_x (passed)")
    );
    assert_eq!(
        sheet(&project, "Tests")[1..],
        [
            "test_p.py::test_x|1.10|=1+1|yes|passed|",
            "test_p.py::test_y|b|It MUST hum.|yes|failed|silent",
            "test_p.py::test_z|(nothing)||||",
        ]
    );
    assert_eq!(
        sheet(&project, "Exceptions")[1..],
        [
            "c|gap|gap|MUST|It MUST spin.|LAMP-7|overrides/a.toml",
            "d|waiver|n/a|MUST|It MUST beep.|no speaker|overrides/a.toml",
        ]
    );
    let bytes = std::fs::read(project.path("r.xlsx")).unwrap();
    let (mut archive, mut xml) = (
        zip::ZipArchive::new(Cursor::new(bytes)).unwrap(),
        String::new(),
    );
    archive
        .by_name("xl/worksheets/sheet2.xml")
        .unwrap()
        .read_to_string(&mut xml)
        .unwrap();
    assert!(xml.contains("state=\"frozen\"") && xml.contains("<autoFilter"));
}

// req:covers workbook-provenance, report-states-selection
#[test]
fn the_provenance_names_the_commit_the_selection_and_the_results() {
    let project = project();
    project.commit().run(REPORT);
    let provenance = sheet(&project, "Provenance").join("\n");
    assert!(provenance.contains("Results|r.xml") && provenance.contains(env!("CARGO_PKG_VERSION")));
    let commit = provenance
        .lines()
        .find_map(|it| it.strip_prefix("Commit|"))
        .unwrap();
    assert!(commit.len() >= 40 && !commit.contains(' '), "{commit}");

    project
        .append("catalogue/a.csv", "e,It MUST glow.\n")
        .run(&format!("{REPORT} --id b"));
    let provenance = sheet(&project, "Provenance").join("\n");
    assert!(provenance.contains(&format!("{commit}, with changes that are not committed")));
    assert!(provenance.contains("Selection: id b (1 of 5 cells)"));
}

// req:covers workbook-replaced
#[test]
fn a_workbook_that_someone_saved_again_is_theirs() {
    let project = project();
    project.run(REPORT).exits(1).stdout_has("Wrote r.xlsx");
    project.commit().run(&format!("{REPORT} --check")).exits(0);
    project.replace("catalogue/a.csv", "hum", "sing");
    project
        .run(&format!("{REPORT} --check"))
        .exits(1)
        .has_error("stale-report", "r.xlsx");
    project.write("r.xlsx", include_bytes!("workbooks/lamp.xlsx"));
    project
        .run(REPORT)
        .exits(2)
        .has_error("foreign-file", "r.xlsx");
    project
        .run(&format!("{REPORT} --force"))
        .stdout_has("Wrote r.xlsx");
    project
        .run("report --format xlsx")
        .exits(2)
        .has_error("invalid-value", "cannot be printed");
}
