//! Prints the tables of `docs/speed.md`. `cargo bench -- WORD` keeps the rows that have WORD.

mod editing;
#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../../tests/support/editor.rs"]
mod editor;
mod measure;
mod trees;

use std::path::Path;

use measure::{Job, is_installed, side_by_side};

/// Makes this program the caller of the library, so that the call is measured as a process like the rest.
const LIBRARY: &str = "reqmatrix::check";

const COMMANDS: &[&str] = &[
    "generate",
    "check",
    "check --format json",
    "check --format github",
    "check --format sarif",
    LIBRARY,
    "list",
    "list --format json",
    "list --by test",
    "list --suggest",
    "rename r-7 r-seven --dry-run",
    "show r-7",
    "show r-7 --format json",
    "diff --base first",
    "diff --base first --format markdown",
    "diff --base first --format json",
    "diff --base first --format github",
    "diff --base first --format sarif",
    "run --dry-run",
    "run --dry-run --base first",
    "report --results results.xml",
    "report --results results.xml --format markdown",
    "report --results results.xml --format json",
    "report --results results.xml --format html",
    "report --results results.xml --out report.xlsx --force",
    "report --results results.xml --format csv",
    "report --results results.xml --format badge",
    "assess --results results.xml",
    "assess --results results.xml --format markdown",
    "assess --results results.xml --format json",
];

fn program() -> String {
    std::env::var("REQMATRIX").unwrap_or(env!("CARGO_BIN_EXE_reqmatrix").into())
}

fn job(folder: &Path, line: &str) -> Job {
    let mut words: Vec<String> = line.split(' ').map(str::to_owned).collect();
    let own = || {
        std::env::current_exe()
            .expect("its own path")
            .display()
            .to_string()
    };
    match &*words[0] {
        "duvet" | "rg" => {}
        LIBRARY => words.insert(0, own()),
        _ => words.insert(0, program()),
    }
    let fresh = [
        ("generate", "MATRIX.md"),
        ("duvet", ".duvet/requirements"),
        ("extract", "catalogue"),
    ];
    let fresh = fresh
        .into_iter()
        .find(|(command, _)| line.starts_with(command))
        .map(|(_, written)| written);
    Job {
        folder: folder.to_owned(),
        words,
        fresh,
    }
}

fn scratch() -> tempfile::TempDir {
    tempfile::Builder::new()
        .prefix("reqmatrix-bench")
        .tempdir()
        .expect("a temporary folder")
}

fn peers() {
    println!(
        "| Requirements | Files | `generate` | `check` | `rg -c` | `duvet report` |\n|--:|--:|--:|--:|--:|--:|"
    );
    for (requirements, files) in [
        (1_000, 500),
        (10_000, 5_000),
        (100_000, 20_000),
        (500, 50_000),
    ] {
        let (ours, theirs) = (scratch(), scratch());
        trees::for_reqmatrix(ours.path(), requirements, files);
        let mut jobs = vec![job(ours.path(), "generate"), job(ours.path(), "check")];
        let has = [true, true, is_installed("rg"), is_installed("duvet")];
        jobs.extend(has[2].then(|| job(ours.path(), "rg -c req:covers .")));
        if has[3] {
            trees::for_duvet(theirs.path(), requirements, files);
            jobs.push(job(theirs.path(), "duvet report"));
        }
        let mut costs = side_by_side(&jobs, 7).into_iter();
        let cells = has.map(|has| {
            has.then(|| costs.next())
                .flatten()
                .map_or("not installed".into(), |it| it.to_string())
        });
        println!("| {requirements} | {files} | {} |", cells.join(" | "));
    }
}

/// Each of `lines` on a tree of 10,000 of something, and on one of 100,000.
fn growth(wanted: &str, shape: &str, make: impl Fn(&Path, usize), lines: &[&str]) {
    let rows: Vec<&&str> = lines
        .iter()
        .filter(|line| format!("{shape} {line}").contains(wanted))
        .collect();
    if rows.is_empty() {
        return;
    }
    let trees = [10_000, 100_000].map(|size| {
        let tree = scratch();
        make(tree.path(), size);
        if lines.contains(&"check") {
            job(tree.path(), "generate").milliseconds();
        }
        tree
    });
    for line in rows {
        let costs = side_by_side(&trees.each_ref().map(|tree| job(tree.path(), line)), 5);
        let (small, large) = (costs[0], costs[1]);
        let (time, memory) = (
            large.milliseconds / small.milliseconds,
            large.mebibytes / small.mebibytes,
        );
        println!("| {shape} | `{line}` | {small} | {large} | {time:.1}, {memory:.1} |");
    }
}

fn main() -> Result<(), reqmatrix::CheckError> {
    let wanted = std::env::args()
        .skip(1)
        .find(|word| !word.starts_with('-'))
        .unwrap_or_default();
    if wanted == LIBRARY {
        return reqmatrix::check(".");
    }
    if "peers".contains(&wanted) {
        peers();
    }
    if "editor".contains(&wanted) {
        let tree = scratch();
        trees::for_reqmatrix(tree.path(), 10_000, 5_000);
        editing::print_table(&program(), tree.path());
    }
    println!("\n| Of | Command | 10,000 | 100,000 | Growth |\n|---|---|--:|--:|--:|");
    growth(&wanted, "requirements", trees::with_everything, COMMANDS);
    growth(&wanted, "sentences", trees::with_spec, &["extract"]);
    growth(
        &wanted,
        "cells, in 20 revisions and 4 roles",
        trees::with_axes,
        &["generate", "report --format html"],
    );
    growth(
        &wanted,
        "requirements, and a glob override for each 20",
        trees::with_globs,
        &["generate"],
    );
    growth(
        &wanted,
        "commits since the base",
        trees::with_history,
        &["diff --base first"],
    );
    growth(
        &wanted,
        "requirements, and an override for each area",
        trees::with_areas,
        &["generate"],
    );
    for format in &trees::FORMATS {
        let make = |root: &Path, size: usize| trees::in_format(format, root, size);
        let shape = format!("requirements in a .{} file", format.0);
        growth(&wanted, &shape, make, &["generate"]);
    }
    for language in &trees::LANGUAGES {
        let make = |root: &Path, size: usize| trees::one_table_in(language, root, size);
        growth(
            &wanted,
            &format!("rows of one table, tested in {}", language.0),
            make,
            &["generate"],
        );
    }
    Ok(())
}
