//! Input past the limits in `docs/limits.md`.

use crate::support::{Project, table};

// req:covers sturdy-limits
#[test]
fn input_past_a_limit_is_refused() {
    let refused = |files: &[(&str, &str)], line: &str| Project::with_ids("a", files).run(line);
    let names = |count: usize| {
        format!(
            "{:?}",
            (0..count).map(|n| format!("n{n}")).collect::<Vec<_>>()
        )
    };
    refused(
        &[("reqmatrix.toml", &format!("revisions = {}", names(129)))],
        "list",
    )
    .exits(2)
    .has_error("limit-exceeded", "limit of 128");
    let ids: Vec<String> = (0..400).map(|n| format!("r{n}")).collect();
    let config = format!("revisions = {0}\nroles = {0}", names(128));
    refused(
        &[
            ("reqmatrix.toml", &config),
            ("catalogue/b.md", &table(&ids.join(" "))),
        ],
        "list",
    )
    .exits(2)
    .has_error("limit-exceeded", "number of cells");
    // Every bracket has its partner, so that only the depth is at fault.
    let nested = |depth: usize| "[".repeat(depth) + &"]".repeat(depth);
    let script = |depth| format!("// req:covers a\nit('t', () => {})", nested(depth));
    assert_eq!(
        Project::with_ids("a", &[("t.test.js", &script(100))]).statuses(),
        ["a tested"]
    );
    refused(&[("t.test.js", &script(100_000))], "list").has_warning("syntax", "too deep");
    let cpp = format!("// req:covers a\nTEST(A, B) {{ {}; }}", nested(100_000));
    refused(&[("a_test.cc", &cpp)], "list").has_warning("syntax", "too deep");
    let rust = |depth| format!("// req:covers a\n#[test] fn t() {{ {}; }}", nested(depth));
    assert_eq!(
        Project::with_ids("a", &[("t.rs", &rust(100))]).statuses(),
        ["a tested"]
    );
    refused(&[("t.rs", &rust(100_000))], "list").has_warning("syntax", "too deep");
    refused(
        &[("r.xml", &"<testsuite>".repeat(100_000))],
        "report --results r.xml",
    )
    .exits(1)
    .has_error("bad-results", "nests past");
    refused(
        &[("overrides/o.toml", &format!("x = {}", nested(100_000)))],
        "list",
    )
    .exits(2)
    .has_error("syntax", "recursion");

    let laughs: String = (1..30)
        .map(|n| format!("a{n}: &a{n} [*a{0}, *a{0}, *a{0}]\n", n - 1))
        .collect();
    refused(
        &[("overrides/o.yml", &format!("a0: &a0 [x]\n{laughs}"))],
        "list",
    )
    .exits(2)
    .has_error("syntax", "budget");
    let spin = "{% for a in range(9999) %}{% for b in range(9999) %}{% endfor %}{% endfor %}";
    refused(&[("t.jinja", spin)], "report --template t.jinja")
        .exits(2)
        .has_error("limit-exceeded", "too much work");

    let project = Project::with_ids("a", &[]);
    std::fs::File::create(project.path("catalogue/huge.md"))
        .unwrap()
        .set_len(65 << 20)
        .unwrap();
    project
        .run("list")
        .exits(2)
        .has_error("limit-exceeded", "limit of 64 MiB");
}

// req:covers sturdy-limits
#[test]
fn too_many_roles_deep_data_long_expressions_and_huge_results_are_refused() {
    let roles: Vec<String> = (0..129).map(|n| format!("n{n}")).collect();
    let nested = "[".repeat(200) + &"]".repeat(200);
    let slow = "[[waive]]\nid = 'a'\nreason = 'x'\nunless = \"('x' * 99999999) | length > 1\"\n";
    for (path, text, code, message) in [
        (
            "reqmatrix.toml",
            format!("roles = {roles:?}"),
            "limit-exceeded",
            "roles is past the limit of 128",
        ),
        ("facts.json", nested.clone(), "syntax", "recursion limit"),
        (
            "overrides/o.yml",
            format!("server: {nested}"),
            "syntax",
            "Depth",
        ),
        (
            "overrides/o.toml",
            slow.to_owned(),
            "expression",
            "ran out of fuel",
        ),
        (
            "overrides/o.toml",
            format!(
                "[[waive]]\nid = 'a'\nreason = 'x'\nunless = '{}1'\n",
                "1 or ".repeat(100_000)
            ),
            "limit-exceeded",
            "limit of 6000 bytes",
        ),
    ] {
        Project::with_ids(
            "a",
            &[
                ("reqmatrix.toml", "[facts]\nf = 'facts.json'\n"),
                ("facts.json", "{}"),
                (path, &text),
            ],
        )
        .run("list")
        .exits(2)
        .has_error(code, message);
    }

    let project = Project::with_ids("a", &[]);
    std::fs::File::create(project.path("r.xml"))
        .unwrap()
        .set_len(513 << 20)
        .unwrap();
    project
        .run("report --results r.xml")
        .has_error("limit-exceeded", "limit of 512 MiB");
}
