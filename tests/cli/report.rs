//! `report`: its formats, and a report that is committed.

use serde_json::json;

use crate::results::{junit, python};
use crate::support::{Project, covering, csv_rows, html, repository};

// req:covers report-committed
#[test]
fn a_report_can_be_committed_and_checked() {
    let project = python(&[("x", "<failure message='&lt;b>|@all'/>"), ("y", "")]);
    project
        .run("report --results r.xml --out AUDIT.md")
        .exits(1);
    assert!(html(&project.read("AUDIT.md")).contains("&lt;b&gt;|<code>@all</code></td>"));
    project.write("test_p.py", format!("\n\n{}", project.read("test_p.py")));
    project
        .run("report --results r.xml --out AUDIT.md --check")
        .exits(0)
        .stdout_has("up to date");
    project
        .replace("r.xml", "all", "other")
        .run("report --results r.xml --out AUDIT.md --check")
        .exits(1)
        .stderr_has("error[stale-report]");
    project
        .write("NOTES.md", "Mine")
        .run("report --out NOTES.md")
        .exits(2)
        .stderr_has("error[foreign-file]");
    project
        .write("t.jinja", "{{ cells[0].id }} is {{ cells[0].result }}")
        .run("report --results r.xml --template t.jinja")
        .stdout_has("a is partial");
}

// req:covers totals-agree
#[test]
fn the_totals_of_every_format_agree() {
    let project = Project::copy_of(&repository("examples/beacon"));
    let cells = project.run("list --format json").json()["cells"]
        .as_array()
        .unwrap()
        .clone();
    let [tested, gap, missing, na] = ["tested", "gap", "missing", "n/a"]
        .map(|status| cells.iter().filter(|it| it["status"] == status).count());
    let applies = tested + gap + missing;
    let totals = json!({ "applies": applies, "tested": tested, "gap": gap, "missing": missing, "na": na, "unscored": 0 });
    project.commit();
    for (line, key) in [
        ("generate", "totals"),
        ("check", "totals"),
        ("report", "totals"),
        ("diff --base main", "after"),
    ] {
        assert_eq!(
            project.run(&format!("{line} --format json")).json()[key],
            totals,
            "{line}"
        );
    }
    let summary = format!("{tested} of {applies} tested, {gap} gap, {missing} missing; {na} n/a");
    for line in ["generate", "check", "report", "report --format markdown"] {
        project.run(line).stdout_has(&summary);
    }
    project.run("list").stderr_has(&summary);
    project.run("check --format markdown").stdout_has(&format!(
        "| {applies} | {tested} | {gap} | {missing} | {na} |"
    ));
    project
        .run("report --format badge")
        .stdout_has(&format!(">{tested} of {applies} tested<"));
    project
        .run("report --format html")
        .stdout_has(&format!("{tested} of {applies} tested"))
        .stdout_has(&format!(">{gap} gap<"))
        .stdout_has(&format!(">{missing} missing<"))
        .stdout_has(&format!(">{na} n/a<"));
    assert!(project.read("MATRIX.md").contains(&format!(
        "**{tested} of {applies} tested**, {gap} gap, {missing} missing; {na} n/a"
    )));
    let statuses: Vec<String> = csv_rows(&project.run("report --format csv"))[1..]
        .iter()
        .map(|row| row[6].clone())
        .collect();
    assert_eq!(
        json!(statuses),
        cells
            .iter()
            .map(|cell| cell["status"].clone())
            .collect::<serde_json::Value>()
    );
}

// req:covers csv-spreadsheet
#[test]
fn a_spreadsheet_gets_text_and_no_formula() {
    let project = Project::new(&[(
        "catalogue/a.md",
        "| id | text |\n|-|-|\n| 1.10 | =cmd(\"a,b\") |\n| 2 | Größe |\n| 3e3 | |\n",
    )]);
    let run = project.run("report --format csv");
    assert!(run.stdout.starts_with("\u{feff}id,level") && run.stdout.ends_with("\r\n"));
    let rows = csv_rows(&run);
    assert_eq!(
        [&rows[1][0], &rows[1][3], &rows[2][0], &rows[2][3]],
        ["'1.10", "'=cmd(\"a,b\")", "2", "Größe"]
    );
    assert_eq!(rows[3][0], "'3e3");
}

// req:covers report-states-selection
#[test]
fn every_format_says_that_it_is_of_a_selection() {
    let project = Project::with_ids("a b", &[("t.rs", &covering("t", "a"))]);
    for format in ["text", "markdown", "html", "csv", "badge"] {
        let line = format!("report --format {format}");
        project.run(&line).stdout_lacks("status tested");
        project
            .run(&format!("{line} --status tested"))
            .stdout_has("status tested");
    }
    let json = project.run("report --format json --status tested").json();
    assert_eq!(json["selection"], json!({ "status": ["tested"] }));
    for file in ["r.json", "r.csv", "r.svg"] {
        for id in ["a", "b"] {
            project
                .run(&format!("report --id {id} --out {file}"))
                .exits(0);
        }
    }
}

// req:covers report-fits-summary
#[test]
fn a_long_markdown_report_says_what_it_leaves_out() {
    let row = |number| format!("r{number},It MUST {}.\n", "hum ".repeat(100));
    let rows: String = (1..=3000).map(row).collect();
    let project = Project::new(&[("catalogue/a.csv", &format!("id,text\n{rows}"))]);
    let run = project.run("report --format markdown");
    run.stdout_has("| It MUST hum hum")
        .stdout_has("of 3000 rows are left out");
    assert!((900_000..1 << 20).contains(&run.stdout.len()));
    let whole = project.run("report --format markdown --verbose");
    assert_eq!(whole.stdout.matches("| It MUST").count(), 3000);
}

// req:covers html-source-links
#[test]
fn the_page_links_to_the_repositorys_web_view() {
    let project = Project::with_ids(
        "a",
        &[(
            "reqmatrix.toml",
            "source-url = 'https://example.com/r/{path}#L{line}'\n",
        )],
    );
    project
        .write("my t.rs", format!("\n{}", covering("t", "a")))
        .run("report --format html")
        .stdout_has("https://example.com/r/my%20t.rs#L2");
}

// req:covers report-committed
#[test]
fn the_order_timing_and_path_of_results_do_not_make_a_report_stale() {
    for file in ["r.md", "r.txt", "r.json", "r.csv", "r.svg", "r.html"] {
        let project = python(&[("x", ""), ("y", "")]);
        project
            .run(&format!("report --results r.xml --out {file}"))
            .exits(0);
        let cases = "<testcase classname='test_p' name='test_y' time='9'/><testcase classname='test_p' name='test_x' time='8'/>";
        project
            .write("later.xml", junit(cases))
            .write("test_p.py", format!("\n\n{}", project.read("test_p.py")))
            .commit()
            .run(&format!("report --results later.xml --out {file} --check"))
            .exits(0);
    }
}

// req:covers csv-spreadsheet
#[test]
fn each_sign_that_opens_a_formula_is_quoted() {
    for text in ["=A1", "+A1", "-A1", "@SUM(A1)"] {
        let project = Project::new(&[("catalogue/a.csv", &format!("id,text\na,{text}\n"))]);
        assert_eq!(
            csv_rows(&project.run("report --format csv"))[1][3],
            format!("'{text}")
        );
    }
}

// req:covers report-unread-results
#[test]
fn a_report_says_that_some_results_were_not_read() {
    let project = Project::new(&[
        ("catalogue/a.csv", "id,text\nr1,It MUST hum.\n"),
        (
            "test_a.py",
            "# req:covers r1\ndef test_a():\n    assert 1\n",
        ),
        (
            "r/a.xml",
            "<testsuite><testcase classname='test_a' name='test_a'/></testsuite>",
        ),
    ]);
    let whole = project.run("report --results r --format markdown");
    whole.exits(0).stdout_lacks("not read");
    project.write(
        "r/b.xml",
        "<testsuite><testcase classname='test_a' name='test_a'><failure>",
    );
    for (format, words) in [
        ("markdown", "results were not read"),
        ("html", "results were not read"),
        ("badge", "results unread"),
    ] {
        let run = project.run(&format!("report --results r --format {format}"));
        run.exits(1).stdout_has(words);
    }
}
