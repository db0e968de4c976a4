//! `assess`: tiers and their criteria.

use crate::suites::suite;

// req:covers assess-tiers
#[test]
fn assess_names_the_tier_and_what_blocks_the_next() {
    let project = suite();
    let criteria = [
        (
            "Conformance",
            "pass_rate(rev='r1')",
            "at-least = { Gold = 1.0, Silver = 0.3 }",
        ),
        (
            "Docs",
            "linked_rate(['documents', 'demonstrates'], id='ping', rev='r1')",
            "at-least = { Gold = 1 }",
        ),
        (
            "Open bugs",
            "tracker.open",
            "at-most = { Gold = 0, Silver = 3 }",
        ),
        (
            "Roadmap",
            "exists('ROADMAP.md', 'docs/roadmap*')",
            "at-least = { Gold = true }",
        ),
    ];
    project.append(
        "reqmatrix.toml",
        "[facts]\ntracker = 'tracker.json'\n[assess]\ntiers = ['Gold', 'Silver', 'None']\n",
    );
    for (name, value, bounds) in criteria {
        project.append(
            "reqmatrix.toml",
            &format!("[[assess.criterion]]\nname = '{name}'\nvalue = \"{value}\"\n{bounds}\n"),
        );
    }
    project
        .write("tracker.json", r#"{"open": 2}"#)
        .write("ROADMAP.md", "<!-- req:documents ping -->\n");
    let run = project.run("assess --at-least Silver");
    run.exits(0)
        .stdout_has("Reached: Silver")
        .stdout_has("33.3% (1 of 3)")
        .stdout_has("To reach Gold, meet: Conformance, Docs, Open bugs");
    run.stdout_has("0 complete, 1 partial, 0 with nothing")
        .stdout_has("partial   tools  r1 as server  bad went wrong");
    project
        .run("assess --at-least gold --format markdown")
        .exits(1)
        .stderr_has("error[below-tier]")
        .stdout_has("| **Met** | | **1 of 4** | **2 of 2** |");
    project.write("tracker.json", "{}");
    assert_eq!(
        project
            .run("assess --format json")
            .has_warning("unmeasured", "cannot be measured")
            .json()["tier"],
        "None"
    );
}
