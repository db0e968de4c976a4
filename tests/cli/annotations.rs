//! What an annotation may say, and when it covers nothing.

use crate::support::{Project, covering};

/// The annotation in each source covers nothing, and a warning gives the cause.
#[track_caller]
pub fn assert_covers_nothing(cases: &[(&str, &str, &str)]) {
    for (path, source, cause) in cases {
        let project = Project::with_ids("a", &[(path, &source.replace("@@", "req:covers a"))]);
        assert_eq!(project.statuses(), ["a missing"], "{source}");
        project
            .run("list")
            .exits(0)
            .has_diagnostic("warning[", "this annotation covers nothing")
            .has_diagnostic("warning[", cause);
    }
}

// req:covers annotation-needs-live-test
#[test]
fn only_a_test_that_runs_covers() {
    assert_covers_nothing(&[
        (
            "t.rs",
            "// @@\n#[test]\n#[ignore = \"slow\"]\nfn t() {}",
            "#[ignore]",
        ),
        (
            "t.rs",
            "#[cfg(any())]\nmod off {\n// @@\n#[test]\nfn t() {}\n}",
            "never true",
        ),
        (
            "t.rs",
            "// @@\nfn helper() {}\n#[test]\nfn t() {}",
            "not on a test",
        ),
        (
            "t.rs",
            "// @@\n// #[test]\n// fn old() {}\n#[test]\nfn t() {}",
            "commented out",
        ),
        (
            "t.rs",
            "// fn old() {\n//     // @@\n// }\n#[test]\nfn t() {}",
            "commented out",
        ),
        ("t.rs", "// @@\n\n#[test]\nfn t() {}", "blank line"),
        (
            "t.rs",
            "fn helper() {} // @@\n#[test]\nfn t() {}",
            "not on a test",
        ),
        (
            "t.rs",
            "macro_rules! m { () => {\n// @@\n#[test]\nfn t() {}\n} }",
            "not on a test",
        ),
        (
            "t.rs",
            "mod open {\n// @@\n#[test]\nfn t() {}",
            "no partner",
        ),
        (
            "t_test.go",
            "// @@\nfunc TestA(t *testing.T) {\n setup()\n t.Skip(\"later\")\n}",
            "always calls `Skip`",
        ),
        (
            "t_test.go",
            "func TestA(t *testing.T) {\n// @@\nt.Run(\"x\", func(t *testing.T) { t.SkipNow() })\n}",
            "`Skip`",
        ),
        (
            "t_test.go",
            "func TestA(t *testing.T) {\n// @@\n// t.Run(\"x\", check)\n}",
            "commented out",
        ),
        (
            "t_test.go",
            "//go:build ignore\n\npackage p\n// @@\nfunc TestA(t *testing.T) {}",
            "needs `ignore`",
        ),
        (
            "t_test.go",
            "// @@\nfunc Testify(t *testing.T) {}",
            "lower-case",
        ),
        ("t.go", "// @@\nfunc TestA(t *testing.T) {}", "_test.go"),
    ]);
}

// req:covers annotation-not-in-text
#[test]
fn a_marker_in_a_string_or_an_example_is_not_an_annotation() {
    let project = Project::with_ids(
        "a",
        &[
            (
                "s.rs",
                "#[test]\nfn t() {\n let _ = \"\n// req:covers a\n\";\n // Write `req:covers a` here.\n}\n",
            ),
            (
                "d.rs",
                "/// ```\n/// // req:covers a\n/// ```\n#[test]\nfn t() {}\n",
            ),
            (
                "g_test.go",
                "func TestA(t *testing.T) { _ = `\n// req:covers a\n` }\n",
            ),
            (
                "README.md",
                "```sh\n# req:covers a\n```\n\nUse `<!-- req:covers a -->`.\n",
            ),
            (
                "run.sh",
                "echo \" # req:covers a\"\ncat <<EOF\n# req:covers a\nEOF\n",
            ),
            ("t.rs.patch", &covering("t", "a")),
        ],
    );
    assert_eq!(project.statuses(), ["a missing"]);
    project.run("list").stderr_lacks("warning");
}

// req:covers annotation-malformed, diagnostic-help
#[test]
fn a_mistake_in_an_annotation_is_reported() {
    for (comment, code, message) in [
        ("req:cover ping", "unknown-verb", "did you mean `covers`?"),
        ("req:verifies ping", "unknown-verb", "unknown verb"),
        ("req:covers", "malformed-annotation", "names no requirement"),
        ("req:covers pnig", "unknown-id", "did you mean `ping`?"),
        (
            "req:covers ping,",
            "malformed-annotation",
            "ends in a comma",
        ),
        (
            "req:covers ping rol=server",
            "malformed-annotation",
            "did you mean `role`?",
        ),
        (
            "req:covers ping rev=v9",
            "unknown-revision",
            "unknown revision",
        ),
        ("req:covers p*", "unknown-id", "name each id"),
        (
            "req:covers bye role=server",
            "no-cell",
            "it holds for v3 as client",
        ),
        (
            "req:covers bye case={revision}",
            "invalid-value",
            "has no value",
        ),
    ] {
        let project =
            Project::protocol(&[("t.rs", &format!("\n// {comment}\n#[test]\nfn t() {{}}\n"))]);
        project
            .run("check")
            .exits(1)
            .stderr_has(&format!("error[{code}]"))
            .stderr_has(message)
            .stderr_has("t.rs:2:")
            .stderr_has(&format!("\n2 | // {comment}\n"));
    }
    let project = Project::with_ids(
        "a",
        &[("t.rs", "// Checks it. req:covers a\n#[test]\nfn t() {}\n")],
    );
    project
        .run("list")
        .exits(0)
        .stderr_has("warning[misplaced-annotation]");
    assert_eq!(project.statuses(), ["a missing"]);
}

// req:covers cover-says-where, cover-scope
#[test]
fn a_cover_must_say_where_it_holds() {
    let project = Project::protocol(&[("server/t.rs", &covering("t", "ping"))]);
    project
        .run("list")
        .exits(2)
        .stderr_has("error[unscoped-cover]")
        .stderr_has("`role=server,client` and `rev=v1..v3`");
    project.append(
        "reqmatrix.toml",
        "[[scope]]\npaths = 'server/**'\nrole = 'server'\nrev = '..v2'\n",
    );
    project.write(
        "c_test.go",
        "// req:covers ping role=client case={rev}\nfunc TestC(t *testing.T) {}\n",
    );
    assert_eq!(
        project.tests(),
        [
            "ping v1 server server/t.rs::t",
            "ping v1 client c_test.go::TestC/v1",
            "ping v2 server server/t.rs::t",
            "ping v2 client c_test.go::TestC/v2",
            "ping v3 client c_test.go::TestC/v3",
        ]
    );
}

// req:covers annotation-links
#[test]
fn links_are_shown_and_change_no_status() {
    let project = Project::protocol(&[
        ("src/a.rs", "// req:implements hello\nfn greet() {}\n"),
        ("guide.md", "<!-- req:documents hello rev=v3 -->\n"),
        ("demo.rs", "// req:demonstrates hello\n#[test]\nfn t() {}\n"),
    ]);
    assert_eq!(project.statuses(), Project::protocol(&[]).statuses());
    project
        .run("show hello")
        .exits(0)
        .stdout_has("implements  src/a.rs:1")
        .stdout_has("documents  guide.md:1")
        .stdout_has("demonstrates  demo.rs:1");
    project.run("generate").exits(0);
    assert_eq!(
        project
            .read("MATRIX.md")
            .matches("implements: [src/a.rs](src/a.rs)")
            .count(),
        2
    );
    assert_eq!(
        project
            .read("MATRIX.md")
            .matches("documents: [guide.md]")
            .count(),
        1
    );
}

// req:covers cover-says-where
#[test]
fn naming_only_the_revision_or_only_the_role_is_not_enough() {
    for (annotation, lacking) in [("ping rev=v1", "roles"), ("ping role=server", "revisions")] {
        Project::protocol(&[("t.rs", &covering("t", annotation))])
            .run("list")
            .exits(2)
            .has_error("unscoped-cover", &format!("has several {lacking},"));
    }
}

// req:covers cover-scope
#[test]
fn a_scope_supplies_only_what_the_annotation_leaves_out() {
    let project = Project::protocol(&[
        (
            "reqmatrix.toml",
            "[[scope]]\npaths = '*.rs'\nrole = 'server'\nrev = 'v1'\n",
        ),
        ("role.rs", &covering("t", "ping role=client")),
        ("rev.rs", &covering("t", "ping rev=v3")),
    ]);
    assert_eq!(
        project.tests(),
        ["ping v1 client role.rs::t", "ping v3 server rev.rs::t"]
    );
}

// req:covers cover-says-where
#[test]
fn a_cover_of_another_role_is_explained_without_revisions() {
    Project::new(&[
        ("reqmatrix.toml", "roles = ['server', 'client']\n"),
        (
            "catalogue/a.md",
            "| id | roles | text |\n|-|-|-|\n| a | client | It MUST hum. |\n",
        ),
        ("t.rs", &crate::support::covering("t", "a role=server")),
    ])
    .run("check")
    .stderr_has("it holds as client;");
}
