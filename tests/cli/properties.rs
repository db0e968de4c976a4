//! Properties over random projects. The seeds are fixed, so a failure repeats.

use fastrand::Rng;
use serde_json::json;

use crate::support::{Project, covering, csv_rows, html};

const SEEDS: std::ops::Range<u64> = 0..12;
const STATUSES: [&str; 4] = ["tested", "gap", "missing", "n/a"];

/// Gives each requirement its status, with `order` shuffling the rows, entries and files.
fn project(statuses: &[&str], order: &mut Rng) -> Project {
    let project = Project::new(&[(
        "reqmatrix.toml",
        "revisions = ['v1', 'v2']\nroles = ['server', 'client']\n",
    )]);
    let mut lines: Vec<(String, String)> = Vec::new();
    for (n, status) in statuses.iter().enumerate() {
        let row = format!(
            "| id | area | text |\n|-|-|-|\n| r{n} | area {} | It {} do it. |\n\n",
            n % 3,
            ["MUST", "MAY"][n % 2]
        );
        lines.push((format!("catalogue/{}.md", order.u8(..3)), row));
        for twin in ["x", "y"] {
            let entry = format!("id = 'r{n}'\nreason = '{twin}'\n");
            let overrides = format!("overrides/{}.toml", order.u8(..3));
            lines.push((
                overrides.clone(),
                format!("[[label]]\nid = 'r{n}'\nlabels = {{ twin = '{twin}' }}\n"),
            ));
            lines.extend(match *status {
                "tested" => Some((
                    "t.rs".into(),
                    covering(&format!("{twin}{n}"), &format!("r{n} rev=all role=all")),
                )),
                "gap" => Some((overrides, format!("[[gap]]\nissue = '#1'\n{entry}"))),
                "n/a" => Some((overrides, format!("[[waive]]\n{entry}"))),
                _ => None,
            });
        }
    }
    order.shuffle(&mut lines);
    for (path, text) in lines {
        project.append(&path, &text);
    }
    project
}

fn random_statuses(rng: &mut Rng) -> Vec<&'static str> {
    (0..rng.usize(1..15))
        .map(|_| STATUSES[rng.usize(..4)])
        .collect()
}

// req:covers digest-order, digest-status, totals-agree
#[test]
fn the_digest_follows_status_and_never_order() {
    for seed in SEEDS {
        let rng = &mut Rng::with_seed(seed);
        let mut statuses = random_statuses(rng);
        let generate = |project: Project| {
            (
                project.run("generate --format json").exits(0).json(),
                project.read("MATRIX.md"),
            )
        };
        let (first, matrix) = generate(project(&statuses, rng));
        assert_eq!(
            generate(project(&statuses, rng)),
            (first.clone(), matrix),
            "seed {seed}"
        );

        let [tested, gap, missing, na] =
            STATUSES.map(|wanted| 4 * statuses.iter().filter(|it| **it == wanted).count());
        let totals = json!({ "applies": tested + gap + missing, "tested": tested, "gap": gap, "missing": missing, "na": na, "unscored": 0 });
        assert_eq!(first["totals"], totals, "seed {seed}");

        let at = rng.usize(..statuses.len());
        statuses[at] = STATUSES
            .into_iter()
            .filter(|other| *other != statuses[at])
            .nth(rng.usize(..3))
            .unwrap();
        assert_ne!(
            generate(project(&statuses, rng)).0["digest"],
            first["digest"],
            "seed {seed}"
        );
    }
}

fn unescaped(html: &str) -> String {
    let text = html.replace("<code>", "").replace("</code>", "");
    text.replace("&lt;", "<")
        .replace("&gt;", ">")
        .replace("&quot;", "\"")
        .replace("&amp;", "&")
}

// req:covers any-text-survives
#[test]
fn any_text_survives_every_renderer() {
    let pieces = [
        "|",
        "\\",
        "*",
        "_",
        "~~",
        "<b>",
        "</script>",
        "&amp;",
        "& ",
        "[a](b)",
        "![",
        "@x",
        "#1",
        "$x$",
        "\"",
        "'",
        ",",
        "é😀",
        "a",
        " z",
        "<!--",
        "{{",
        "%0A",
    ];
    for seed in SEEDS {
        let rng = &mut Rng::with_seed(seed);
        let reasons: Vec<String> = (0..10)
            .map(|n| {
                format!(
                    "w{n}{}w",
                    (0..8)
                        .map(|_| pieces[rng.usize(..pieces.len())])
                        .collect::<String>()
                        .replace("  ", " ")
                )
            })
            .collect();
        let project = Project::with_ids("r0 r1 r2 r3 r4 r5 r6 r7 r8 r9", &[]);
        let gaps: Vec<_> = reasons
            .iter()
            .enumerate()
            .map(|(n, reason)| json!({ "id": format!("r{n}"), "issue": "#1", "reason": reason }))
            .collect();
        project
            .commit()
            .write("overrides/o.json", json!({ "gap": gaps }).to_string())
            .run("generate")
            .exits(0);

        let pages = [
            project.read("MATRIX.md"),
            project.run("diff --base main --format markdown").stdout,
            project.run("report --format markdown").stdout,
        ];
        let page = project.run("report --format html").stdout;
        let data = page
            .split_once("id=\"data\">")
            .unwrap()
            .1
            .split_once("</script>")
            .unwrap()
            .0;
        let (data, csv, list) = (
            serde_json::from_str::<serde_json::Value>(data).unwrap(),
            csv_rows(&project.run("report --format csv")),
            project.run("list"),
        );
        let texts = ["show r*", "diff --base main"].map(|line| project.run(line));
        let in_json = project.cells("list", "reason");
        for reason in &reasons {
            for page in pages.iter().map(|page| html(page)) {
                assert!(
                    unescaped(&page).contains(reason) && !page.contains("<b>"),
                    "seed {seed}: {reason} in {page}"
                );
            }
            assert!(
                data["strings"]
                    .as_array()
                    .unwrap()
                    .contains(&json!(format!("#1 {reason}"))),
                "seed {seed}"
            );
            assert!(
                csv.iter().flatten().any(|field| field == reason),
                "seed {seed}"
            );
            list.stdout_has(reason);
            for text in &texts {
                text.stdout_has(reason);
            }
            assert!(
                in_json.iter().any(|cell| cell.ends_with(reason)),
                "seed {seed}"
            );
        }
    }
}

// req:covers digest-status
#[test]
fn each_status_has_a_digest_of_its_own() {
    let digests = STATUSES.map(|status| {
        let json = project(&[status], &mut Rng::with_seed(0))
            .run("list --format json")
            .json();
        json["digest"].as_str().unwrap().to_owned()
    });
    assert_eq!(
        std::collections::BTreeSet::from(digests).len(),
        STATUSES.len()
    );
}
