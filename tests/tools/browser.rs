//! The HTML report in Chromium and Firefox. The steps are in `browser.mjs`.

use std::process::Command;

use crate::support::{Project, Run, repository};

fn in_each_browser(project: &Project, scenarios: &str) {
    for browser in ["chromium", "firefox"] {
        let mut node = Command::new("node");
        node.arg(repository("tests/tools/browser.mjs"))
            .args([browser, scenarios])
            .arg(project.path("report.html"));
        Run::of(&mut node).exits(0).stdout_has("done");
    }
}

/// The first 99 of its 5,100 requirements are SHOULDs. Two fail, and one is a gap.
fn lamp() -> Project {
    let row = |number| {
        let level = if number < 100 {
            format!("SHOULD {}", "(or so) ".repeat(9))
        } else {
            "MUST".into()
        };
        format!(
            "r{number},area {},{level},It MUST do job {number}.\n",
            number % 300
        )
    };
    let rows: String = (1..=5100).map(row).collect();
    let traceback = format!(
        "{}ValueError: the fuse blew",
        "  File \"lamp.py\", in light\n".repeat(1000)
    );
    let case = |name: &str, failure: &str| {
        let body = if failure.is_empty() {
            String::new()
        } else {
            format!("<failure>{failure}</failure>")
        };
        format!("<testcase classname='test_lamp' name='test_{name}'>{body}</testcase>")
    };
    let cases = [
        case("lights[dry]", ""),
        case("lights[hot]", &traceback),
        case("lights[wet]", "a short"),
        case("dims", "too bright"),
        case("stray", "lost"),
    ];
    let project = Project::new(&[
        ("catalogue/a.csv", &format!("id,area,level,text\n{rows}")),
        (
            "overrides/a.toml",
            "[[gap]]\nid = 'r3'\nissue = 'LAMP-7'\nreason = 'no part yet'\n",
        ),
        (
            "test_lamp.py",
            "# req:covers r1\n@pytest.mark.parametrize('air', AIRS)\ndef test_lights(air):\n    assert air\n\n\
             # req:covers r2\ndef test_dims():\n    assert 1\n\ndef test_stray():\n    assert 1\n",
        ),
    ]);
    project
        .write(
            "r.xml",
            format!("<testsuite>{}</testsuite>", cases.concat()),
        )
        .run("report --results r.xml --out report.html")
        .exits(1);
    project
}

// req:covers html-interactive, html-offline, html-text-stays-text, html-unknown-filter
#[test]
fn the_page_filters_and_searches() {
    let project = Project::copy_of(&repository("examples/beacon"));
    let hostile = "| id | revs | roles | text | url |\n|-|-|-|-|-|\n\
                   | hostile | v3 | server | </script><img src=x onerror=alert(1)> MUST | javascript:alert(1) |\n";
    project
        .write("catalogue/hostile.md", hostile)
        .run("report --out report.html")
        .exits(0);
    in_each_browser(&project, "filters");
}

// req:covers html-failures, html-history, html-print, html-keyboard, html-many-areas
#[test]
fn the_page_explains_failures_goes_back_and_prints() {
    in_each_browser(&lamp(), "failures,history,printing,keyboard");
}

// req:covers html-tree
#[test]
fn parents_open_to_their_children() {
    let project = Project::copy_of(&repository("examples/warmer"));
    project.run("report --out report.html").exits(0);
    in_each_browser(&project, "tree");
}
