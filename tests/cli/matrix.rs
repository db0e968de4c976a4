//! What the matrix file holds, and what it depends on.

use crate::support::{Project, covering, files_in, html};

/// `a` is tested and `b` is a gap. The matrix is up to date.
pub fn generated() -> Project {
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

/// The branches `one` and `two` each test another row and regenerate. `two` is checked out.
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
fn equal_totals_cannot_merge_cleanly_and_generate_fixes_the_conflict() {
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

// req:covers matrix-breakdown
#[test]
fn a_breakdown_counts_labelled_pairs() {
    let project = Project::protocol(&[]);
    project.write(
        "overrides/o.toml",
        "[[label]]\nid = ['ping', 'bye']\nlabels = { kind = 'wire' }\n\
         [[label]]\nid = 'ping'\nrole = 'client'\nlabels = { kind = ['timer', 'retry'] }\n",
    );
    project
        .append(
            "reqmatrix.toml",
            "[[breakdown]]\ntitle = 'Kinds'\nby = 'kind'\n",
        )
        .run("generate")
        .exits(0);
    let matrix = project.read("MATRIX.md");
    for line in [
        "2 requirements, 3 requirement-role pairs",
        "| kind | wire | 2 |",
        "| kind | timer | 1 |",
        "| kind | retry | 1 |",
    ] {
        assert!(matrix.contains(line), "{line} in {matrix}");
    }
}

#[test]
fn a_breakdown_of_one_requirement_is_in_the_singular() {
    let project = Project::protocol(&[(
        "overrides/o.toml",
        "[[label]]\nid = 'ping'\nrole = 'client'\nlabels = { kind = 'timer' }\n",
    )]);
    project.append("reqmatrix.toml", "[[breakdown]]\nby = 'kind'\n");
    project.run("generate").exits(0);
    let matrix = project.read("MATRIX.md");
    let line = "\n1 requirement, 1 requirement-role pair.\n";
    assert!(matrix.contains(line), "{matrix}");
}

#[test]
fn links_lead_back_down_from_a_matrix_above_the_project_root() {
    let project = Project::new(&[
        (
            "app/reqmatrix.toml",
            "[[output]]\npath = '../docs/MATRIX.md'\n",
        ),
        (
            "app/catalogue/spec.md",
            "| ID | Text | URL |\n|---|---|---|\n| a | It MUST do a. | spec/a.md#one |\n",
        ),
        ("app/t.rs", &covering("first", "a")),
    ]);
    project.commit();
    project.run("generate --config app/reqmatrix.toml").exits(0);
    let matrix = project.read("docs/MATRIX.md");
    for link in [
        "[a](../app/catalogue/spec/a.md#one)",
        "[first](../app/t.rs)",
    ] {
        assert!(matrix.contains(link), "{link} in {matrix}");
    }
}

// req:covers matrix-label-columns
#[test]
fn chosen_labels_are_columns() {
    let project = Project::new(&[
        ("reqmatrix.toml", "[[output]]\nlabels = ['Owner']\n"),
        (
            "catalogue/a.csv",
            "id,text,owner,risk\na,It MUST hum.,a|b *x*,high\n",
        ),
    ]);
    project.run("generate").exits(0);
    let matrix = project.read("MATRIX.md");
    assert!(
        matrix.contains("| Requirement | Owner | Status |"),
        "{matrix}"
    );
    assert!(
        matrix.contains(r"| It MUST hum. | a, b \*x\* | ❌") && !matrix.contains("high"),
        "{matrix}"
    );
    project
        .replace("reqmatrix.toml", "Owner", "onwer")
        .run("generate")
        .has_error("unknown-selector", "onwer");
}

// req:covers matrix-title-first
#[test]
fn the_title_is_first_and_an_older_layout_is_only_to_be_regenerated() {
    let project = Project::with_ids("a", &[("t.rs", &covering("t", "a"))]);
    project.run("generate").exits(0);
    let matrix = project.read("MATRIX.md");
    let (title, rest) = matrix.split_once("\n\n").unwrap();
    assert_eq!(title, "# Requirements matrix");
    let older = rest.replace("<!-- reqmatrix layout 2 -->\n", "").replacen(
        "\n\n",
        &format!("\n\n{title}\n\n"),
        1,
    );
    project
        .write("MATRIX.md", older)
        .run("check")
        .exits(1)
        .has_error("stale-matrix", "only needs to be generated again");
    project.run("generate").exits(0);
    assert_eq!(project.read("MATRIX.md"), matrix);
}
