//! The comments and annotations that `check` and `diff` write for GitHub.

use crate::diff::branch;
use crate::support::{Project, covering, html};

// req:covers forge-limits
#[test]
fn thousands_of_changes_fit_the_forges_limits() {
    let project = branch();
    let rows: String = (0..5000)
        .map(|n| format!("| {}{n} | v3 | server | MUST | | |\n", "long-".repeat(30)))
        .collect();
    project
        .append("catalogue/spec.md", &rows)
        .write("bye.rs", covering("bye", "bye"));
    for line in ["diff --base main", "check"] {
        let comment = project.run(&format!("{line} --format markdown"));
        assert!(
            comment
                .exits(1)
                .stdout_has("more are left out")
                .stdout
                .chars()
                .count()
                < 65_536
        );
        assert_eq!(
            project
                .run(&format!("{line} --format github"))
                .stdout_has("not annotated")
                .stdout
                .matches("::error ")
                .count(),
            10
        );
    }
    project
        .run("diff --base main --format markdown")
        .stdout_has("`bye` (MUST NOT, v3 as client) is now tested");
}

// req:covers forge-limits
#[test]
fn warnings_have_a_limit_of_their_own() {
    let ids: Vec<String> = (0..25).map(|n| format!("r{n}")).collect();
    let project = Project::with_ids(&ids.join(" "), &[]);
    let run = project
        .commit()
        .write("overrides/o.toml", "[[gap]]\nid = 'r*'\nissue = 1\n")
        .run("diff --base main --format github");
    run.exits(0).stdout_has("15 more warnings not annotated");
    assert_eq!(run.stdout.matches("::warning ").count(), 10);
}

// req:covers forge-text-stays-text
#[test]
fn users_text_cannot_mention_tag_or_command() {
    let project = branch();
    project.write(
        "overrides/a,b.toml",
        "[[waive]]\nid = 'bye'\nreason = \"@team <img src=x> 100%\\n::error::x [y](z)\"\n",
    );
    let comment = html(&project.run("diff --base main --format markdown").stdout);
    assert!(
        comment.contains("<code>@team</code> &lt;img src=x&gt; 100% ::error::x [y](z)"),
        "{comment}"
    );
    let annotations = project.run("diff --base main --format github").stdout;
    assert!(
        annotations.starts_with("::warning file=overrides/a%2Cb.toml,line=1,")
            && annotations.contains("100%25"),
        "{annotations}"
    );
    assert_eq!(
        annotations
            .lines()
            .filter(|line| line.starts_with("::"))
            .count(),
        1
    );
    let sarif = project.run("diff --base main --format sarif").json();
    let result = &sarif["runs"][0]["results"][0];
    assert_eq!(
        [&sarif["version"], &result["ruleId"], &result["level"]],
        ["2.1.0", "new-waiver", "warning"]
    );
    assert!(
        result["message"]["text"]
            .as_str()
            .unwrap()
            .contains("\\[y\\](z)")
    );
}

// req:covers forge-text-stays-text
#[test]
fn users_text_in_a_diagnostic_cannot_mention_tag_or_command() {
    let project = Project::with_ids(
        "a",
        &[(
            "overrides/o.toml",
            "[[gap]]\nid = 'a'\nissue = \"x` @team <img src=x>\\n::error::x\"\n",
        )],
    );
    let comment = html(&project.run("check --format markdown").exits(1).stdout);
    // A mention inside a code span notifies nobody.
    let prose: String = comment
        .split("<code>")
        .map(|part| part.rsplit("</code>").next().unwrap())
        .collect();
    assert!(
        comment.contains("@team") && !prose.contains("@team") && !comment.contains("<img"),
        "{comment}"
    );
    project
        .run("check --format github")
        .stdout_has("::error file=overrides/o.toml")
        .stdout_lacks("\n::error::x");
}

// req:covers sarif-complete
#[test]
fn an_alert_has_its_help_its_end_and_an_identity_that_outlasts_a_move() {
    let tests = covering("t", "nowhere") + &covering("u", "nowhere");
    let project = Project::with_ids("a", &[("t.rs", &tests)]);
    let run = || project.run("check --format sarif").json()["runs"][0].clone();
    let before = run();
    let rule = &before["tool"]["driver"]["rules"][0];
    for text in [&rule["fullDescription"]["text"], &rule["help"]["text"]] {
        assert!(text.as_str().unwrap().ends_with('.'), "{rule}");
    }
    let region = &before["results"][0]["locations"][0]["physicalLocation"]["region"];
    assert_eq!([&region["startColumn"], &region["endColumn"]], [15, 22]);

    project.write("t.rs", format!("\n\n{tests}"));
    let after = run();
    let fingerprints = |run: &serde_json::Value| {
        [0, 1].map(|index| run["results"][index]["partialFingerprints"].clone())
    };
    assert_eq!(fingerprints(&before), fingerprints(&after));
    assert_ne!(fingerprints(&before)[0], fingerprints(&before)[1]);
}
