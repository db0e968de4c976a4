use std::fs;

use crate::support::{Project, covering, files_in, html, repository, table};

fn generated() -> Project {
    let project = Project::with_ids(
        "a b",
        &[
            ("t.rs", &covering("first", "a")),
            ("overrides/o.toml", "[[gap]]\nid = 'b'\nissue = '#1'\n"),
        ],
    );
    project
        .run("generate")
        .exits(0)
        .stdout_has("Wrote MATRIX.md");
    project.run("check").exits(0);
    project
}

// req:covers check-stale
#[test]
fn check_fails_and_says_why() {
    generated()
        .replace("MATRIX.md", "**gap**", "fine")
        .run("check")
        .exits(1)
        .has_error("stale-matrix", "edited by hand")
        .stderr_has("- | b |");
    generated()
        .replace("t.rs", "first", "renamed")
        .run("check")
        .exits(1)
        .has_error("stale-matrix", "is out of date")
        .stderr_has("[renamed]");
    generated()
        .remove("MATRIX.md")
        .run("check")
        .exits(1)
        .has_error("stale-matrix", "has not been generated");
    let project = generated();
    let before = project.read("MATRIX.md");
    project
        .write("catalogue/spec.md", table("a b c"))
        .run("check")
        .exits(1)
        .has_error("stale-matrix", "is out of date");
    assert_eq!(project.read("MATRIX.md"), before);
}

// req:covers check-missing
#[test]
fn check_fails_on_the_required_cells_only() {
    let project = Project::protocol(&[(
        "t.rs",
        &(covering("t", "ping role=both rev=all") + &covering("u", "bye")),
    )]);
    project.run("generate").exits(0);
    project
        .run("check")
        .exits(1)
        .has_error("missing-cell", "`hello` (v2..v3 as server) is missing")
        .stderr_has("req:covers hello role=server rev=v2");
    project.run("check --role client").exits(0);
    project
        .append("reqmatrix.toml", "[require]\nlevel = 'MUST'\n")
        .run("check")
        .exits(0);
    project
        .replace("t.rs", "req:covers bye", "")
        .run("generate")
        .exits(0);
    project
        .run("check")
        .exits(1)
        .has_error("missing-cell", "`bye` (v3 as client) is missing");
}

// req:covers matrix-meaning-only
#[test]
fn the_matrix_depends_on_meaning_alone() {
    let project = Project::copy_of(generated().root());
    project.write(
        "t.rs",
        format!("\n\nfn helper() {{}}\n\n{}", project.read("t.rs")),
    );
    project
        .write(
            "catalogue/spec.md",
            "text|ID\n:--|--:\nIt MUST   do b.|b\nIt **MUST** do a.|a\n",
        )
        .commit();
    for path in files_in(project.root())
        .iter()
        .filter(|path| !path.starts_with(".git"))
    {
        project.write(
            path,
            format!("\u{feff}{}", project.read(path).replace('\n', "\r\n")),
        );
    }
    project.run("check").exits(0);
    project.run("generate").stdout_has("is up to date");
    project
        .replace("t.rs", "first", "second")
        .run("generate")
        .stdout_has("Wrote");
    assert!(project.read("MATRIX.md").ends_with("-->\r\n"));
}

// req:covers generate-keeps-old
#[test]
fn an_error_leaves_the_old_matrix_whole() {
    let project = generated();
    let before = project.read("MATRIX.md");
    project
        .replace("t.rs", "covers a", "covers z")
        .run("generate")
        .exits(2)
        .stderr_has("error[unknown-id]");
    assert_eq!(project.read("MATRIX.md"), before);
}

// req:covers generate-foreign, write-own-only
#[test]
fn a_file_of_someone_elses_needs_force() {
    let project = Project::with_ids("a", &[("MATRIX.md", "My notes\n")]);
    project
        .run("generate")
        .exits(2)
        .stderr_has("error[foreign-file]");
    assert_eq!(project.read("MATRIX.md"), "My notes\n");
    project.run("generate --force").exits(0);
    assert!(project.read("MATRIX.md").contains("| a |"));
}

// req:covers generate-region
#[test]
fn only_a_marked_region_is_written() {
    let (head, tail) = (
        "# Mine\n\n```\n<!-- reqmatrix:begin -->\n```\n\n<!-- reqmatrix:begin -->\n",
        "<!-- reqmatrix:end -->\nMore.\n",
    );
    let project = Project::with_ids(
        "a",
        &[(
            "reqmatrix.toml",
            "require = false\noutput.path = 'README.md'\n",
        )],
    );
    project
        .write("README.md", format!("{head}stale\n{tail}"))
        .run("generate")
        .exits(0);
    let readme = project.read("README.md");
    assert!(
        readme.starts_with(head)
            && readme.ends_with(tail)
            && readme.contains("| a |")
            && !readme.contains("stale")
    );
    project
        .append("README.md", "Even more.\n")
        .run("check")
        .exits(0);
    project
        .replace("README.md", "<!-- reqmatrix:end -->", "")
        .run("generate --force")
        .exits(2)
        .stderr_has("error[malformed-region]");
}

// req:covers generate-split
#[test]
fn split_files_link_from_their_folder_and_leftovers_are_reported() {
    let project = Project::protocol(&[
        (
            "reqmatrix.toml",
            "require = false\n[[output]]\npath = 'docs/{rev}/{role}.md'\n",
        ),
        ("my tests/t (1).rs", &covering("t", "bye")),
        ("docs/notes/mine.md", "Mine"),
    ]);
    project.run("generate").exits(0);
    assert!(
        project
            .read("docs/v3/client.md")
            .contains("[t](../../my%20tests/t%20%281%29.rs)")
    );
    assert!(!project.read("docs/v2/client.md").contains("bye"));
    project
        .replace("reqmatrix.toml", "'v1', ", "")
        .run("generate")
        .exits(0)
        .stderr_has("warning[leftover-output]");
    project
        .run("check")
        .exits(1)
        .has_error("leftover-output", "`docs/v1/client.md` is left over")
        .stderr_lacks("mine.md");
}

fn merge_two_branches(config: &str) -> Project {
    let project = Project::with_ids("a b c d e f", &[("reqmatrix.toml", config)]);
    project.run("generate").exits(0);
    project.commit();
    for (branch, id) in [("one", "a"), ("two", "f")] {
        project.git(&format!("checkout -q -b {branch} main"));
        project
            .write(&format!("{branch}.rs"), covering("t", id))
            .run("generate")
            .exits(0);
        project.commit();
    }
    project
}

// req:covers matrix-mergeable
#[test]
fn mergeable_branches_merge_into_a_true_matrix() {
    let project = merge_two_branches("require = false\n[[output]]\nlayout = 'mergeable'\n");
    project.git("merge -q one");
    project.run("check").exits(0).stdout_has("2 of 6 tested");
    project
        .replace("MATRIX.md", "**missing**", "fine")
        .run("check")
        .exits(1)
        .has_error("stale-matrix", "edited by hand");
}

// req:covers generate-mends-conflict
#[test]
fn equal_totals_cannot_merge_cleanly_and_generate_mends_the_conflict() {
    let project = merge_two_branches("require = false\n");
    project.try_git("merge one").exits(1);
    project
        .run("check")
        .exits(1)
        .has_error("stale-matrix", "conflict markers");
    project.run("generate").exits(0);
    project.run("check").exits(0).stdout_has("2 of 6 tested");
}

// req:covers matrix-template
#[test]
fn a_template_extends_the_built_in_one_and_is_in_the_digest() {
    let project = Project::with_ids(
        "a",
        &[
            (
                "reqmatrix.toml",
                "title = '<b>'\nrequire = false\n[[output]]\ntemplate = 'm.jinja'\n",
            ),
            (
                "m.jinja",
                "{% extends 'reqmatrix/matrix.md' %}{% block summary %}{% include 'part.jinja' %}{% endblock %}",
            ),
            (
                "part.jinja",
                "{{ totals.missing }} open in {{ title }}: {{ revisions[0].areas[0].rows[0].cells[0].status }}\n",
            ),
        ],
    );
    project.run("generate").exits(0);
    let matrix = project.read("MATRIX.md");
    assert!(
        matrix.contains("1 open in &lt;b\\>: missing")
            && matrix.contains("| a |")
            && !matrix.contains("Summary"),
        "{matrix}"
    );
    project
        .append("part.jinja", "{# a remark #}")
        .run("check")
        .exits(1)
        .has_error("stale-matrix", "is out of date");
    project
        .append("part.jinja", "{{ titel }}")
        .run("generate")
        .exits(2)
        .stderr_has("part.jinja:2:");
}

// req:covers matrix-text-stays-text, matrix-linters
#[test]
fn users_text_cannot_corrupt_the_table() {
    let project = Project::new(&[
        (
            "catalogue/a.md",
            "| id | text | url |\n|-|-|-|\n| a | Use <s> or `x\\|y` for @name. | javascript:alert(1) |\n",
        ),
        (
            "overrides/o.toml",
            "[[waive]]\nid = 'a'\nreason = \"one | two\\n*three* [x](y) <!--\"\n",
        ),
    ]);
    project.run("generate").exits(0);
    let matrix = project.read("MATRIX.md");
    let row = "<td>a</td><td>other</td><td>Use &lt;s&gt; or <code>x|y</code> for <code>@name</code>.</td>\
               <td>n/a: one | two *three* [x](y) &lt;!--</td>";
    assert!(html(&matrix).contains(row), "{}", html(&matrix));
    assert!(
        matrix.contains("<!-- markdownlint-disable -->\n<!-- prettier-ignore-start -->")
            && matrix.ends_with("<!-- prettier-ignore-end -->\n")
    );
}

// req:covers matrix-unnamed-axes
#[test]
fn a_project_with_no_revisions_or_roles_never_sees_those_words() {
    let project = generated();
    let mut seen = project.read("MATRIX.md");
    project
        .commit()
        .append("catalogue/spec.md", "| c | It MUST do c. |\n");
    for (line, code) in [
        ("check", 1),
        ("check --format markdown", 1),
        ("diff --base main", 1),
        ("diff --base main --format markdown", 1),
        ("list", 0),
        ("show c", 0),
        ("report", 0),
        ("report --format markdown", 0),
        ("report --format csv", 0),
        ("generate", 0),
    ] {
        let run = project.run(line);
        run.exits(code);
        seen.extend([run.stdout, run.stderr]);
    }
    for word in ["revision", "role"] {
        assert!(!seen.to_lowercase().contains(word), "{word} in {seen}");
    }
    let cell = &project.run("list --format json").json()["cells"][0];
    assert_eq!(cell.get("rev"), Some(&serde_json::Value::Null));
}

// req:covers matrix-example
#[test]
fn the_example_is_up_to_date_and_shows_every_status() {
    let example = repository("examples/beacon");
    Project::copy_of(&example)
        .run("check --deny warnings")
        .exits(0);
    let matrix = fs::read_to_string(example.join("MATRIX.md")).unwrap();
    for status in ["| ✅ tested", "| ⚠️ **gap**", "| ❌ **missing**", "| n/a"] {
        // The summary's header names each status too, so only the rows of requirements count.
        let mut rows = matrix
            .lines()
            .filter(|line| line.contains("| MUST") || line.contains("| SHOULD"));
        assert!(rows.any(|row| row.contains(status)), "{status}");
    }
}
