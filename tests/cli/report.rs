use serde_json::json;

use crate::support::{Project, Run, covering, html, repository};

fn junit(cases: &str) -> String {
    format!("<testsuites><testsuite name='s'>{cases}</testsuite></testsuites>")
}

/// Tests `x` and `y` both cover `a`.
fn python(cases: &[(&str, &str)]) -> Project {
    let source = "# req:covers a\ndef test_x(): pass\n# req:covers a\ndef test_y(): pass\n";
    let case = |(name, inside): &(&str, &str)| {
        format!("<testcase classname='test_p' name='test_{name}'>{inside}</testcase>")
    };
    Project::with_ids(
        "a",
        &[
            ("test_p.py", source),
            ("r.xml", &junit(&cases.iter().map(case).collect::<String>())),
        ],
    )
}

const FAILS: &str = "<failure message='boom'>trace</failure>";

// req:covers result-worst-wins
#[test]
fn the_worst_evidence_wins() {
    for (cases, result, code) in [
        (&[("x", ""), ("y", "")][..], "passed", 0),
        (&[("x", ""), ("y", "<skipped/>")], "passed", 0),
        (&[("x", "<skipped/>"), ("y", "<skipped/>")], "skipped", 1),
        (&[("x", ""), ("y_too", "")], "not-run", 1),
        (&[("x", FAILS)], "failed", 1),
        (&[("x[1]", FAILS), ("x[2]", ""), ("y", "")], "partial", 1),
    ] {
        assert_eq!(
            python(cases).cells("report --results r.xml", "result"),
            [format!("a {result}")]
        );
        python(cases).run("report --results r.xml").exits(code);
    }
    let report = python(&[("x[1]", FAILS), ("x[2]", ""), ("z", "")])
        .run("report --results r.xml --format json")
        .json();
    let evidence = &report["cells"][0]["evidence"][0];
    assert_eq!(
        json!([evidence["passed"], evidence["failed"], evidence["error"]]),
        json!([1, 1, "boom"])
    );
    assert_eq!(report["unmatched"][0]["test"], "test_p.py::test_z");
}

// req:covers result-denominator
#[test]
fn skipped_and_absent_tests_stay_in_the_denominator() {
    let project = python(&[("x", "<skipped/>"), ("y", "<skipped/>")]);
    project
        .append("catalogue/spec.md", "| untested | |\n| waived | |\n")
        .write(
            "overrides/o.toml",
            "[[waive]]\nid = 'waived'\nreason = 'x'\n",
        );
    project
        .run("report --results r.xml")
        .stdout_has("0 of 2 passed (0.0%), 1 skipped, 1 not run");

    project
        .append("overrides/o.toml", "[[gap]]\nid = 'untested'\nissue = 1\n")
        .run("report --results r.xml")
        .stdout_has(" 0 of 2 passed");
}

// req:covers result-gaps
#[test]
fn a_gap_hides_neither_a_swap_nor_its_own_end() {
    let gap = |cases: &[(&str, &str)], test: &str| {
        let project = python(cases);
        project
            .write(
                "overrides/o.toml",
                format!("[[gap]]\nid = 'a'\nissue = '#1'\n{test}"),
            )
            .run("report --results r.xml")
    };
    gap(&[("x", FAILS), ("y", "")], "")
        .exits(0)
        .stderr_lacks("warning");
    gap(&[("x", ""), ("y", "")], "")
        .exits(0)
        .stderr_has("warning[gap-passes]")
        .stdout_has("0 of 1 passed");
    gap(&[("x", FAILS), ("y", "")], "test = 'test_p.py::test_x'").exits(0);
    gap(&[("x", ""), ("y", FAILS)], "test = 'test_p.py::test_x'")
        .exits(1)
        .stderr_has("error[gap-passes]")
        .has_error("test-failed", "does not expect");
}

// req:covers result-namesakes
#[test]
fn one_tests_result_is_never_taken_for_its_namesakes() {
    let project = Project::with_ids(
        "one two",
        &[(
            "r.xml",
            &junit("<testcase classname='one' name='tests::works'/>"),
        )],
    );
    for name in ["one", "two"] {
        project.write(
            &format!("{name}/Cargo.toml"),
            format!("[package]\nname = '{name}'\n"),
        );
        project.write(
            &format!("{name}/src/lib.rs"),
            format!("mod tests {{\n{}}}", covering("works", name)),
        );
    }
    assert_eq!(
        project.cells("report --results r.xml", "result"),
        ["one passed", "two not-run"]
    );

    let project = Project::with_ids(
        "a",
        &[(
            "r.xml",
            "<testsuites><testcase classname='test' name='works'/></testsuites>",
        )],
    );
    project.write("a.test.js", "// req:covers a\nit('works', () => {})");
    project.run("report --results r.xml").exits(0);
    project
        .write("b.test.js", "it('works', () => {})")
        .run("report --results r.xml")
        .exits(1)
        .stderr_has("warning[ambiguous-result]");
}

// req:covers report-formats
#[test]
fn each_runners_own_format_is_read() {
    let project = Project::with_ids(
        "go go-gone js js-row cpp",
        &[
            ("go.mod", "module example.test/m\n"),
            (
                "p/p_test.go",
                "// req:covers go case=\"a b\"\n// req:covers go-gone case=gone\nfunc TestA(t *testing.T) {}",
            ),
            (
                "web/a.test.ts",
                "describe('s', () => {\n// req:covers js\nit('t', () => {})\n// req:covers js-row\nit.each(rows)('row %i', () => {}) })",
            ),
            ("t.cc", "// req:covers cpp\nTYPED_TEST(Kinds, A) {}"),
        ],
    );
    let event = |action: &str, test: Option<&str>| {
        json!({ "Action": action, "Package": "example.test/m/p", "Test": test }).to_string() + "\n"
    };
    project.write(
        "r/go.json",
        event("pass", Some("TestA/a_b")) + &event("pass", Some("TestA")) + &event("pass", None),
    );
    project.write(
        "r/gtest.xml",
        junit("<testcase classname='Kinds/0' name='A' status='notrun'/>"),
    );
    let test = |title: &str, status: &str| json!({ "ancestorTitles": ["s"], "title": title, "status": status });
    let tests = [
        test("t", "passed"),
        test("row 1", "failed"),
        test("row 2", "passed"),
    ];
    let cases = |class: &str, join: &str| {
        junit(&format!(
            "<testcase classname='{class}' name='s{join}t'/><testcase classname='{class}' name='s{join}row 1'>{FAILS}</testcase><testcase classname='{class}' name='s{join}row 2'/>"
        ))
    };
    let jest =
        json!({ "testResults": [{ "name": "C:\\ci\\web\\a.test.ts", "assertionResults": tests }] })
            .to_string();
    for javascript in [jest, cases("a.test.ts", " &gt; "), cases("jest-junit", " ")] {
        project.write("r/js.json", javascript);
        assert_eq!(
            project.cells("report --results r", "result"),
            [
                "cpp skipped",
                "go passed",
                "go-gone not-run",
                "js passed",
                "js-row partial"
            ]
        );
    }
}

// req:covers report-broken-files
#[test]
fn a_broken_result_file_proves_nothing() {
    for (broken, cause) in [
        ("", "it is empty"),
        (
            "<testsuite><testcase classname='test_p' name='test_x'/><testcase classname='test_p' name='test_y'/>",
            "it is cut short",
        ),
        ("hello", "it is in no format"),
    ] {
        python(&[])
            .write("r.xml", broken)
            .run("report --results r.xml")
            .exits(1)
            .has_error("bad-results", cause)
            .stdout_has("0 of 1 passed");
    }
    python(&[])
        .run("report --results nowhere")
        .exits(1)
        .has_error("unreadable-file", "cannot read `nowhere`");
}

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
        .stdout_has(&format!("{gap} gap, {missing} missing, {na} n/a"));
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

pub fn csv_rows(run: &Run) -> Vec<Vec<String>> {
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .from_reader(run.stdout.as_bytes());
    reader
        .records()
        .map(|row| row.unwrap().iter().map(str::to_owned).collect())
        .collect()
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

// req:covers html-many-areas
#[test]
fn a_long_heat_map_keeps_the_areas_with_the_most_holes() {
    let rows: String = (1..=201)
        .map(|at| format!("| r{at} | area{at} |\n"))
        .collect();
    let catalogue = format!("| id | area |\n|-|-|\n{rows}");
    let run = Project::new(&[
        ("catalogue/a.md", &catalogue),
        ("t.rs", &covering("t", "r1")),
    ])
    .run("report --format html");
    run.stdout_has("Of 201 areas")
        .stdout_has("data-area=\"area201\"")
        .stdout_lacks("data-area=\"area1\"");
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

// req:covers report-broken-files
#[test]
fn cut_off_jest_results_prove_nothing() {
    let whole = r#"{"testResults": [{"name": "a.test.js", "assertionResults": [{"ancestorTitles": [], "title": "t", "status": "passed"}]}]}"#;
    let project = Project::with_ids(
        "a",
        &[
            ("a.test.js", "// req:covers a\nit('t', () => {})\n"),
            ("r.json", whole),
        ],
    );
    assert_eq!(
        project.cells("report --results r.json", "result"),
        ["a passed"]
    );
    project
        .write("r.json", &whole[..whole.len() - 2])
        .run("report --results r.json")
        .exits(1)
        .has_error("bad-results", "`r.json`");
    assert_eq!(
        project.cells("report --results r.json", "result"),
        ["a not-run"]
    );
}

// req:covers report-broken-files
#[test]
fn cut_off_go_results_are_an_error() {
    let project = Project::with_ids(
        "a",
        &[
            ("go.mod", "module m\n"),
            (
                "a_test.go",
                "// req:covers a\nfunc TestA(t *testing.T) {}\n",
            ),
            (
                "r.json",
                "{\"Action\":\"pass\",\"Package\":\"m\",\"Test\":\"TestA\"}\n{\"Action\":\"pa",
            ),
        ],
    );
    project
        .run("report --results r.json")
        .exits(1)
        .has_error("runner-failed", "cut short");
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
