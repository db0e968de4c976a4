//! `init`: the starter project, and what it discovers.

use crate::support::Project;

// req:covers init-starter
#[test]
fn init_in_an_empty_folder_gives_a_working_project() {
    let project = Project::new(&[]);
    project
        .run("init")
        .exits(0)
        .stdout_has("req:covers example-greets");
    project.run("generate").exits(0);
    project.run("check --deny warnings").exits(0);
    project
        .append("reqmatrix.toml", "# mine\n")
        .run("init")
        .exits(2)
        .has_error("foreign-file", "exists already");
    assert!(project.read("reqmatrix.toml").ends_with("# mine\n"));
}

// req:covers init-discovers
#[test]
fn init_learns_the_revisions_and_roles_of_a_catalogue() {
    let project =
        Project::protocol(&[("catalogue/spec.md", "| old | v1..v2 | both | MAY | | |\n")]);
    let mut cells = project.statuses();
    project
        .remove("reqmatrix.toml")
        .run("init")
        .exits(0)
        .stdout_has("4 requirements");
    assert!(
        project
            .read("reqmatrix.toml")
            .contains(r#"revisions = ["v1", "v2", "v3"]"#)
    );
    // The roles may be found in another order, which is the order of the cells.
    let mut found = project.statuses();
    found.sort();
    cells.sort();
    assert_eq!(found, cells);
}

// req:covers init-discovers, list-suggest
#[test]
fn init_finds_feature_folders_and_suggest_finds_their_tests() {
    let project = Project::new(&[
        (
            "specs/001-login/spec.md",
            "- **FR-001**: It MUST log in.\n- **FR-002**: It MUST log out.\n",
        ),
        (
            "specs/002-search/spec.md",
            "- **FR-001**: It MUST search.\n",
        ),
        (
            "a_test.go",
            "// Spec 002, FR-001.\nfunc TestSearch(t *testing.T) {}\nfunc TestFR002LogsOut(t *testing.T) {}\nfunc TestFR0021(t *testing.T) {}\n",
        ),
    ]);
    project
        .run("init")
        .stdout_has("3 requirements in specs/*/spec.md");
    let suggested = project.run("list --suggest");
    suggested
        .stdout_has("a_test.go:2  TestSearch\n    // req:covers 002-search/FR-001\n")
        .stdout_has("// req:covers 001-login/FR-002")
        .stdout_has("2 suggestions");
    assert!(project.tests().is_empty());
    let project = Project::new(&[
        ("docs/requirements.csv", "id,text\na,x\n"),
        ("requirements.txt", "pytest\n"),
    ]);
    project
        .run("init")
        .stdout_has("1 requirement in docs/requirements.csv");
}

// req:covers init-prefix
#[test]
fn init_keeps_the_same_id_of_two_folders_apart() {
    let rule = "- **FR-001**: It MUST log.\n";
    let project = Project::new(&[("specs/001-a/spec.md", rule), ("specs/002-b/spec.md", rule)]);
    project.run("init").exits(0);
    assert_eq!(project.cells("list", ""), ["001-a/FR-001", "002-b/FR-001"]);
    let project = Project::new(&[
        ("a/docs/requirements.md", rule),
        ("b/docs/requirements.md", "- **FR-001**: It MAY.\n"),
    ]);
    project.run("init").exits(0);
    assert_eq!(
        project.cells("list", ""),
        ["a/docs/FR-001", "b/docs/FR-001"]
    );
}

// req:covers init-discovers
#[test]
fn init_proposes_a_folder_of_revisions() {
    let project = Project::new(&[
        ("docs/2026-01-05/io.md", "Servers MUST wait.\n"),
        (
            "docs/2026-11-01/io.md",
            "Servers MUST wait. Clients MAY go.\n",
        ),
    ]);
    project
        .run("init")
        .stdout_has("a specification in docs/{rev}/**/*.md")
        .stdout_has("reqmatrix extract");
    project.run("extract").exits(0);
    assert_eq!(
        project
            .cells("list --rev 2026-11-01 --status missing", "url")
            .join(" "),
        "io-client-go 2026-11-01 client docs/2026-11-01/io.md io-server-wait 2026-11-01 server docs/2026-11-01/io.md"
    );
    project.run("generate").exits(0);
    project.run("check").exits(0);
}

// req:covers list-suggest
#[test]
fn a_test_is_suggested_though_its_name_starts_that_of_a_cover() {
    let source = crate::support::covering("fr_1_twice", "FR-1") + "#[test]\nfn fr_1() {}\n";
    let project = Project::with_ids("FR-1", &[("a.rs", &source)]);
    let json = project.run("list --suggest --format json").json();
    let suggestions = json["suggestions"].as_array().unwrap();
    let tests: Vec<_> = suggestions.iter().map(|each| &each["test"]).collect();
    assert_eq!(tests, ["a.rs::fr_1"]);
}
