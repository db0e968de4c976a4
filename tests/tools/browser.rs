//! The HTML report in Chromium. The steps are in `browser.mjs`.

use std::process::Command;

use crate::support::{Project, Run, repository};

// req:covers html-interactive, html-offline, html-text-stays-text
#[test]
fn the_page_works_in_a_browser() {
    let project = Project::copy_of(&repository("examples/beacon"));
    let hostile = "| id | revs | roles | text | url |\n|-|-|-|-|-|\n\
                   | hostile | v3 | server | </script><img src=x onerror=alert(1)> MUST | javascript:alert(1) |\n";
    project
        .write("catalogue/hostile.md", hostile)
        .run("report --out report.html")
        .exits(0);
    Run::of(
        Command::new("node")
            .arg(repository("tests/tools/browser.mjs"))
            .arg(project.path("report.html")),
    )
    .exits(0)
    .stdout_has("done");
}
