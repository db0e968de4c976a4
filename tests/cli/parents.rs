//! Requirements that refine others.

use serde_json::json;

use crate::support::{Project, covering, csv_rows};

/// Each row is an id, and then its parents.
pub fn catalogue(rows: &[&str]) -> String {
    let row = |row: &&str| {
        let (id, parents) = row.split_once(' ').unwrap_or((row, ""));
        format!("| {id} | It MUST do {id}. | {parents} |\n")
    };
    "| id | text | parents |\n|-|-|-|\n".to_owned() + &rows.iter().map(row).collect::<String>()
}

/// Each of `covered` gets a test of its own name in lower case.
fn project(rows: &[&str], covered: &str) -> Project {
    let test = |id: &str| covering(&id.to_lowercase().replace('-', "_"), id);
    Project::new(&[
        ("catalogue/a.md", &catalogue(rows)),
        ("t.rs", &covered.split(' ').map(test).collect::<String>()),
    ])
}

const DEVICE: &[&str] = &[
    "HAZ-1",
    "SYS-1 HAZ-1",
    "SYS-2 HAZ-1",
    "SRS-1 SYS-1",
    "SRS-2 SYS-1; SYS-2",
    "SRS-3",
];

fn status_of(project: &Project, id: &str) -> String {
    project
        .cells(&format!("list --id {id}"), "status")
        .join(", ")
}

// req:covers parent-status
#[test]
fn a_parent_is_as_bad_as_its_worst_child_that_applies() {
    let project = project(DEVICE, "SRS-2");
    assert_eq!(status_of(&project, "HAZ-1"), "HAZ-1 missing");
    assert_eq!(status_of(&project, "SYS-2"), "SYS-2 tested");
    project.write("overrides/a.toml", "gap = { id = 'SRS-1', issue = '#1' }");
    assert_eq!(status_of(&project, "HAZ-1"), "HAZ-1 gap");
    project.write(
        "overrides/a.toml",
        "waive = { id = 'SRS-1', reason = 'no' }",
    );
    assert_eq!(status_of(&project, "HAZ-1"), "HAZ-1 tested");
}

// req:covers parent-status
#[test]
fn each_revision_and_role_rolls_up_by_itself() {
    let rows = "| id | revs | roles | text | refines |\n|-|-|-|-|-|\n| top | all | all | It MUST. | |\n| a | all | all | It MUST a. | top |\n| b | v2 | client | It MUST b. | top |\n";
    let project = Project::new(&[
        (
            "reqmatrix.toml",
            "revisions = ['v1', 'v2']\nroles = ['server', 'client']",
        ),
        ("catalogue/a.md", rows),
        ("t.rs", &covering("t", "a rev=all role=all")),
    ]);
    assert_eq!(
        status_of(&project, "top"),
        "top v1 server tested, top v1 client tested, top v2 server tested, top v2 client missing"
    );
}

// req:covers parent-own-tests
#[test]
fn a_parents_own_tests_decide_only_where_no_child_applies() {
    let project = project(&["SYS-1", "SRS-1 SYS-1"], "SYS-1");
    assert_eq!(status_of(&project, "SYS-1"), "SYS-1 missing");
    assert_eq!(
        project.cells("list --id SYS-1", "tests"),
        ["SYS-1 t.rs::sys_1"]
    );
    project.write(
        "overrides/a.toml",
        "waive = { id = 'SRS-1', reason = 'no' }",
    );
    assert_eq!(status_of(&project, "SYS-1"), "SYS-1 tested");
    project.write("t.rs", "");
    assert_eq!(status_of(&project, "SYS-1"), "SYS-1 missing");
    project.write("overrides/a.toml", "gap = { id = 'SYS-1', issue = '#1' }");
    assert_eq!(status_of(&project, "SYS-1"), "SYS-1 gap");
}

fn write_results(project: &Project, passed: &str, failed: &str) {
    let case = |name: &str, body| {
        format!("<testcase classname='test_a' name='test_{name}'>{body}</testcase>")
    };
    let passes = passed.split_whitespace().map(|name| case(name, ""));
    let failures = failed
        .split_whitespace()
        .map(|name| case(name, "<failure/>"));
    let cases: String = passes.chain(failures).collect();
    project.write("results.xml", format!("<testsuite>{cases}</testsuite>"));
}

// req:covers parent-result
#[test]
fn a_parent_fails_with_a_child_or_a_test_of_its_own() {
    let test = |id: &str| format!("# req:covers {id}\ndef test_{id}(): assert f()\n");
    let project = Project::new(&[
        (
            "catalogue/a.md",
            &catalogue(&["top", "mid top", "a mid", "b mid"]),
        ),
        ("test_a.py", &["top", "a", "b"].map(test).concat()),
    ]);
    let report = "report --results results.xml --id top";
    for (passed, failed, result, code) in [
        ("top a b", "", "top passed", 0),
        ("top a", "b", "top failed", 1),
        ("a b", "top", "top failed", 1),
        ("top a", "", "top not-run", 1),
    ] {
        write_results(&project, passed, failed);
        assert_eq!(project.cells(report, "result"), [result]);
        project.run(report).exits(code);
    }
}

// req:covers parent-under
#[test]
fn under_selects_a_subtree() {
    let project = project(DEVICE, "SRS-1 SRS-2 SRS-3");
    assert_eq!(project.cells("list --under SYS-2", ""), ["SRS-2", "SYS-2"]);
    assert_eq!(
        project.cells("list --under HAZ-1 --id 'SRS-*'", ""),
        ["SRS-1", "SRS-2"]
    );
    project.write(
        "reqmatrix.toml",
        "[[runner]]\nname = 'own'\npaths = 't.rs'\ncommand = ['echo', '{tests}', '{results}']",
    );
    project
        .run("run --dry-run --under SYS-1")
        .stdout_has("srs_1 srs_2")
        .stdout_lacks("srs_3");
    project
        .run("run --dry-run --id SYS-2")
        .stdout_has("srs_2")
        .stdout_lacks("srs_1");
    project
        .run("list --under SYS-9")
        .has_error("unknown-id", "SYS-9");
}

// req:covers parent-status
#[test]
fn check_names_the_child_and_else_the_parent() {
    let project = project(DEVICE, "SRS-2 SRS-3");
    project.run("generate");
    project
        .run("check")
        .has_error("missing-cell", "`SRS-1`")
        .stderr_lacks("`SYS-1`");
    project
        .run("check --id SYS-1")
        .has_error("missing-cell", "`SYS-1` is missing through SRS-1");
}

// req:covers parent-unknown
#[test]
fn an_unknown_parent_fails_check_and_stops_nothing_else() {
    for (rows, message) in [
        (["SYS-1", "SRS-1 SYS-7"], "`SYS-7` of `SRS-1`"),
        (["SYS-1", "SRS-1 SYS-1, UC-3"], "`UC-3` of `SRS-1`"),
        (["SYS-1", "SRS-1 SYS-1..SYS-3"], "is a range"),
        (["top", "a top, tpo"], "`tpo` of `a`"),
    ] {
        let project = Project::new(&[("catalogue/a.md", &catalogue(&rows))]);
        project
            .run("generate")
            .exits(0)
            .has_warning("unknown-parent", message);
        project.run("check").has_error("unknown-parent", message);
    }
    for rows in [
        ["SYS-1 Billing", "SRS-1 JIRA-7"],
        ["SYS-1 none", "SRS-1 SYS-1 (in part)"],
    ] {
        let project = Project::new(&[("catalogue/a.md", &catalogue(&rows))]);
        project.run("generate").stderr_is_empty();
    }
}

// req:covers parent-status
#[test]
fn parents_may_be_parted_and_adorned_in_any_way() {
    for cell in [
        "A-1/A-2",
        "A-1+A-2",
        "A-1，A-2",
        "A-1 and A-2(a)",
        "a.md#A-1 [A-2](a.md)",
    ] {
        let project = project(&["A-1", "A-2", &format!("B-1 {cell}")], "B-1");
        assert_eq!(
            project.cells("list --id B-1", "parents"),
            ["B-1 A-1 A-2"],
            "{cell}"
        );
    }
}

// req:covers parent-cycle
#[test]
fn a_cycle_and_all_above_it_are_missing() {
    let project = project(
        &["R-1", "R-2 R-1, R-3", "R-3 R-2", "R-4 R-3", "R-5 R-5"],
        "R-2 R-4 R-5",
    );
    assert_eq!(
        project.statuses(),
        [
            "R-1 missing",
            "R-2 missing",
            "R-3 missing",
            "R-4 tested",
            "R-5 missing"
        ]
    );
    project.write(
        "results.xml",
        "<testsuite><testcase classname='t' name='r_5'/></testsuite>",
    );
    assert_eq!(
        project.cells("report --results results.xml --id R-5", "result"),
        ["R-5 not-run"]
    );
    project
        .run("check")
        .has_error("parent-cycle", "R-2 → R-3 → R-2")
        .has_error("parent-cycle", "R-5 → R-5");
}

// req:covers parent-layers
#[test]
fn each_layer_has_its_own_totals() {
    let project = project(DEVICE, "SRS-2");
    project
        .run("generate")
        .stdout_has("With no parent, unlike their layer: `SRS-3`");
    let matrix = project.read("MATRIX.md");
    for part in [
        "- SYS: **1 of 2 tested**",
        "- SRS: **1 of 3 tested**",
        "*under:* SYS-1, SYS-2",
        "\n- SRS-3\n",
    ] {
        assert!(matrix.contains(part), "{part} is not in {matrix}");
    }
    let report = project.run("report --format json").json();
    let layers = report["layers"].as_array().unwrap().iter();
    let applying: Vec<_> = layers
        .map(|it| json!([it["name"], it["totals"]["applies"]]))
        .collect();
    assert_eq!(json!(applying), json!([["HAZ", 1], ["SYS", 2], ["SRS", 3]]));
    assert_eq!(report["orphans"], json!(["SRS-3"]));
    assert_eq!(report["cells"][0]["children"], json!(["SYS-1", "SYS-2"]));
    project
        .run("report --format markdown")
        .stdout_has("- SYS: 1 of 2 tested");
    project
        .run("report --format html")
        .stdout_has("href=\"#layer=3\"");
    let rows = csv_rows(&project.run("report --format csv --id SYS-2"));
    assert!(rows[1].join(",").contains("SYS,HAZ-1,SRS-2"), "{rows:?}");
}

// req:covers parent-layers
#[test]
fn ids_of_one_series_are_layered_by_file_or_else_by_depth() {
    let project = project(&["R-1", "R-2 R-1"], "R-2");
    assert_eq!(
        project.cells("list", "layer"),
        ["R-1 Layer 1", "R-2 Layer 2"]
    );
    project.write("catalogue/b.md", catalogue(&["R-3 R-1", "R-4 R-2"]));
    assert_eq!(
        project.cells("list --id R-4", "layer"),
        ["R-4 catalogue/b.md"]
    );
}

// req:covers parent-chain
#[test]
fn show_prints_the_chain_up_and_down() {
    let project = project(DEVICE, "SRS-2");
    let up = "    parents:\n      missing  SYS-1  It MUST do SYS-1.\n        missing  HAZ-1  It MUST do HAZ-1.\n      tested   SYS-2  It MUST do SYS-2.\n        missing  HAZ-1  (shown above)\n";
    project.run("show SRS-2").stdout_has(up);
    let down = "        tested   SRS-2  It MUST do SRS-2.\n                 t.rs::srs_2\n";
    project.run("show HAZ-1").stdout_has(down);
}

// req:covers parent-scale
#[test]
fn a_long_chain_and_a_wide_family_work() {
    for (count, parent_of) in [
        (10_000, (|n| n - 1) as fn(usize) -> usize),
        (100_000, |_| 0),
    ] {
        let rows: String = (1..=count)
            .map(|n| format!("R-{n},It MUST.,R-{}\n", parent_of(n)))
            .collect();
        let project = Project::new(&[
            (
                "catalogue/a.csv",
                &format!("id,text,parent\nR-0,It MUST.,\n{rows}"),
            ),
            (
                "overrides/a.toml",
                &format!("gap = {{ id = 'R-{count}', issue = '#1' }}"),
            ),
        ]);
        let status = if count == 10_000 {
            "gap through R-1"
        } else {
            "and 99994 more"
        };
        let shown = project.run("show R-0");
        shown
            .stdout_has(status)
            .stdout_has(&format!("R-{count}  It MUST."));
        assert!(shown.stdout.len() < 100 * count);
    }
}

// req:covers parent-status, parent-result
#[test]
fn no_parent_is_ever_better_than_its_worst_child() {
    const STATUSES: [&str; 5] = ["missing", "suspect", "gap", "manual", "tested"];
    const RESULTS: [&str; 6] = [
        "failed", "partial", "not-run", "skipped", "suspect", "passed",
    ];
    let mut links = 0;
    for seed in 0..12 {
        let project = random_hierarchy(&mut fastrand::Rng::with_seed(seed));
        let report = project
            .run("report --results results.xml --format json")
            .json();
        let cells = report["cells"].as_array().unwrap();
        let applying = || cells.iter().filter(|cell| cell["status"] != "n/a");
        for (parent, child) in
            applying().flat_map(|parent| applying().map(move |child| (parent, child)))
        {
            // What is said of the parent itself decides first.
            let is_overridden =
                parent["issue"].is_string() || parent["id"].as_str().unwrap().ends_with('w');
            if is_overridden
                || !parent["children"]
                    .as_array()
                    .unwrap()
                    .contains(&child["id"])
            {
                continue;
            }
            links += 1;
            for (key, order) in [("status", &STATUSES[..]), ("result", &RESULTS[..])] {
                let rank = |cell: &serde_json::Value| {
                    order.iter().position(|name| cell[key] == *name).unwrap()
                };
                assert!(
                    rank(parent) <= rank(child),
                    "seed {seed}: {parent} over {child}"
                );
            }
        }
    }
    assert!(links > 100, "{links}");
}

/// Twenty requirements with any evidence and results, some reworded since. A waived id ends in `w`.
fn random_hierarchy(rng: &mut fastrand::Rng) -> Project {
    let project = Project::new(&[("overrides/a.toml", ""), ("test_a.py", "")]);
    let (mut ids, mut rows) = (Vec::<String>::new(), Vec::new());
    let (mut passed, mut failed) = (String::new(), String::new());
    for n in 0..20 {
        let kind = rng.u8(..12);
        let id = format!("R{n}{}", if kind == 0 { "w" } else { "" });
        let parents: Vec<&str> = (0..2)
            .filter_map(|_| rng.choice(&ids))
            .map(String::as_str)
            .collect();
        rows.push(format!("{id} {}", parents.join(", ")));
        let verdict = ["pass", "pass", "fail"][rng.usize(..3)];
        let entry = match kind {
            0 => "[[waive]]\nreason = 'no'".to_owned(),
            1 => "[[gap]]\nissue = '#1'".to_owned(),
            2 | 3 => format!(
                "[[manual]]\nmethod = 'test'\nverdict = '{verdict}'\nby = 'QA'\ndate = 2020-01-01"
            ),
            _ => "[[label]]\nlabels = {}".to_owned(),
        };
        project.append("overrides/a.toml", &format!("{entry}\nid = '{id}'\n"));
        if kind > 2 && rng.u8(..10) > 0 {
            project.append(
                "test_a.py",
                &format!("# req:covers {id}\ndef test_{id}(): assert f()\n"),
            );
            match rng.u8(..12) {
                0 => failed += &format!("{id} "),
                1 => {}
                _ => passed += &format!("{id} "),
            }
        }
        ids.push(id);
    }
    let rows: Vec<&str> = rows.iter().map(String::as_str).collect();
    project
        .write("catalogue/a.md", catalogue(&rows))
        .run("generate")
        .exits(0);
    for id in ids.iter().filter(|_| rng.u8(..10) == 0) {
        project.replace("catalogue/a.md", &format!("do {id}."), "change.");
    }
    write_results(&project, &passed, &failed);
    project
}

// req:covers parent-misspelt
#[test]
fn a_misspelt_name_for_the_column_is_reported() {
    let headed = |header: &str, config: &str| {
        let text = catalogue(&["SYS-1", "SRS-1 SYS-1"]).replace("parents", header);
        Project::new(&[("catalogue/a.md", &text), ("reqmatrix.toml", config)]).run("list")
    };
    headed("Parnets", "")
        .has_warning("ambiguous-columns", "`Parnets` names other requirements")
        .stderr_has("did you mean `parents`?");
    headed("Upstream", "[columns]\nparent = 'Up'")
        .has_warning("ambiguous-columns", "no requirement has a value under `Up`");
    headed("Trace to", "[columns]\nparent = 'Traces to'")
        .has_warning("ambiguous-columns", "`Trace to`");
    headed("Parnets", "[columns]\nparent = []").stderr_lacks("warning");
    headed("Satisfied by", "").stderr_lacks("warning");
    let patents = catalogue(&["SYS-1 US-1234"]).replace("parents", "patents");
    Project::new(&[("catalogue/a.md", &patents)])
        .run("list")
        .stderr_lacks("warning");
}
