//! Projects of any size, the same for each size.

use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

pub fn write(root: &Path, path: &str, text: impl AsRef<[u8]>) {
    let file = root.join(path);
    fs::create_dir_all(file.parent().unwrap_or(root))
        .and_then(|()| fs::write(file, text))
        .expect("room for a tree");
}

fn each(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(line).collect()
}

fn sentence(n: usize) -> String {
    let actor = ["ledger", "teller", "auditor", "branch", "clearing house"][n % 5];
    let level = [
        "MUST", "MUST", "SHOULD", "MUST NOT", "MUST", "MAY", "SHOULD",
    ][n % 7];
    let deed = ["settle", "reverse", "sign", "archive", "reconcile", "flag"][n % 6];
    format!(
        "The {actor} {level} {deed} each transfer of batch {n} within {} days of its booking.",
        n % 29 + 2
    )
}

/// Ten requirements to a section, or one table of them all.
fn catalogue(requirements: usize, section: usize) -> String {
    each(requirements, |n| {
        let heading = format!("\n## Part {}\n\n| id | text |\n|---|---|\n", n / section);
        format!(
            "{}| r-{n} | {} |\n",
            if n % section == 0 { &heading } else { "" },
            sentence(n)
        )
    })
}

fn prose(requirements: usize) -> String {
    each(requirements, |n| {
        let heading = format!("\n## Part {}\n", n / 10);
        format!(
            "{}\n{}\n",
            if n % 10 == 0 { &heading } else { "" },
            sentence(n)
        )
    })
}

/// About 5 KB of code that is not a test.
fn rust_code(seed: usize) -> String {
    each(14, |n| {
        format!(
            "/// The balance after every entry of round {n}.\npub fn balance_{n}(entries: &[(String, i64)]) -> Result<i64, String> {{\n    \
             let mut total = {seed};\n    for (account, amount) in entries {{\n        // An overdraft ends the round.\n        \
             if total + amount < 0 {{\n            return Err(format!(\"{{account}} is overdrawn\"));\n        }}\n        \
             total += amount;\n    }}\n    Ok(total)\n}}\n\n"
        )
    })
}

/// One test for each requirement, though they cover only four in five. `marker` annotates one.
fn rust_tests(root: &Path, requirements: usize, files: usize, marker: impl Fn(usize) -> String) {
    for file in 0..files {
        let test = |n: usize| {
            format!(
                "{}#[test]\nfn settles_{n}() {{\n    assert!(balance_0(&[]).is_ok());\n}}\n\n",
                marker(n - n % 5 / 4)
            )
        };
        let tests: String = (file..requirements).step_by(files).map(test).collect();
        write(
            root,
            &format!("src/d{}/f{file}.rs", file / 100),
            rust_code(file) + &tests,
        );
    }
    cargo_package(root, files);
}

/// Declares the files of `rust_tests`, so that each is looked up in a module tree, as a real one is.
fn cargo_package(root: &Path, files: usize) {
    write(
        root,
        "Cargo.toml",
        "[package]\nname = 'ledger'\nedition = '2024'\n",
    );
    let folders = files.div_ceil(100);
    write(
        root,
        "src/lib.rs",
        each(folders, |n| format!("mod d{n};\n")),
    );
    for folder in 0..folders {
        let count = (files - folder * 100).min(100);
        let modules = each(count, |n| format!("mod f{};\n", folder * 100 + n));
        write(root, &format!("src/d{folder}/mod.rs"), modules);
    }
}

fn project(root: &Path, config: &str, catalogue: &str) {
    write(root, "reqmatrix.toml", format!("require = false\n{config}"));
    write(root, "catalogue/ledger.md", catalogue);
}

pub fn for_reqmatrix(root: &Path, requirements: usize, files: usize) {
    project(root, "", &catalogue(requirements, 10));
    rust_tests(root, requirements, files, |n| {
        format!("// req:covers r-{n}\n")
    });
}

pub fn for_duvet(root: &Path, requirements: usize, files: usize) {
    let config = "'$schema' = 'https://awslabs.github.io/duvet/config/v0.4.0.json'\n[[source]]\npattern = 'src/**/*.rs'\n\
                  [[specification]]\nsource = 'ledger.md'\n[report.html]\nenabled = false\n[report.snapshot]\nenabled = true\n";
    write(root, ".duvet/config.toml", config);
    write(root, "ledger.md", prose(requirements));
    rust_tests(root, requirements, files, |n| {
        format!(
            "//= ledger.md#part-{}\n//= type=test\n//# {}\n",
            n / 10,
            sentence(n)
        )
    });
}

/// Python tests in git, with results, and a work tree that has reworded one requirement in a hundred.
pub fn with_everything(root: &Path, requirements: usize) {
    let tiers = "[assess]\ntiers = ['A', 'B']\n[[assess.criterion]]\nname = 'passes'\nvalue = 'pass_rate()'\nat-least = { A = 1.0 }\n";
    let table = catalogue(requirements, 10);
    project(root, tiers, &table);
    in_language(root, requirements, &LANGUAGES[2]);
    let log = "a line of the log that the test printed\n".repeat(24);
    let case = |n: usize| {
        format!(
            "<testcase classname='t.test_{}' name='test_{n}'><system-out>{log}</system-out></testcase>\n",
            n / 20
        )
    };
    write(root, ".gitignore", "*.xml\nMATRIX.md\n");
    write(
        root,
        "results.xml",
        format!("<testsuite>{}</testsuite>", each(requirements, case)),
    );
    commit(root, 1);
    write(
        root,
        "catalogue/ledger.md",
        table.replace("00 within", "00 in no more than"),
    );
}

/// A test file's name, its opening, one test, and its end. `N` stands for a number.
pub struct Language(
    pub &'static str,
    &'static str,
    &'static str,
    &'static str,
    &'static str,
);

pub const LANGUAGES: [Language; 7] = [
    Language(
        "Rust",
        "t/fN.rs",
        "",
        "// req:covers r-N\n#[test]\nfn tN() { assert_eq!(f(\"{\"), N); }\n",
        "",
    ),
    Language(
        "Go",
        "t/fN_test.go",
        "package t\n",
        "// req:covers r-N\nfunc TestN(t *testing.T) { check(t, `{`, N) }\n",
        "",
    ),
    Language(
        "Python",
        "t/test_N.py",
        "",
        "# req:covers r-N\ndef test_N():\n    assert f('(') == N\n",
        "",
    ),
    Language(
        "TypeScript",
        "t/fN.test.ts",
        "describe('s', () => {\n",
        "// req:covers r-N\nit('t N', () => { expect(/[(]/).toBe(N) })\n",
        "})\n",
    ),
    Language(
        "Java",
        "t/FNTest.java",
        "class FNTest {\n",
        "// req:covers r-N\n@Test void tN() { assertEquals(f('{'), N); }\n",
        "}\n",
    ),
    Language(
        "C++",
        "t/fN.cc",
        "",
        "// req:covers r-N\nTEST(S, TN) { EXPECT_EQ(f('{'), N); }\n",
        "",
    ),
    Language(
        "shell",
        "t/fN.sh",
        "",
        "# req:covers r-N\ntest \"$(f)\" = N\n",
        "",
    ),
];

fn in_language(root: &Path, requirements: usize, Language(_, path, opening, test, end): &Language) {
    let fill = |text: &str, n: usize| text.replace('N', &n.to_string());
    for file in 0..requirements / 20 {
        write(
            root,
            &fill(path, file),
            fill(opening, file) + &each(20, |n| fill(test, file * 20 + n)) + end,
        );
    }
}

pub fn one_table_in(language: &Language, root: &Path, requirements: usize) {
    project(root, "", &catalogue(requirements, requirements));
    in_language(root, requirements, language);
}

pub fn with_axes(root: &Path, cells: usize) {
    let config = format!(
        "revisions = [{}]\nroles = ['a', 'b', 'c', 'd']\n",
        each(20, |n| format!("'v{n}',"))
    );
    project(root, &config, &catalogue(cells / 80, 10));
    rust_tests(root, cells / 80, cells / 800, |n| {
        format!("// req:covers r-{n} rev=v{}.. role=a,c\n", n % 20)
    });
}

pub fn with_globs(root: &Path, requirements: usize) {
    project(root, "", &catalogue(requirements, 10));
    let waiver = |n: usize| {
        format!(
            "[[waive]]\nid = '{}-{}?'\nreason = 'not ours'\n",
            ["r", "*"][n % 2],
            n + 1
        )
    };
    write(
        root,
        "overrides/waivers.toml",
        each(requirements / 20, waiver),
    );
}

pub fn with_areas(root: &Path, requirements: usize) {
    project(root, "", &catalogue(requirements, 10));
    let waiver = |n: usize| format!("[[waive]]\narea = 'Part {n}'\nreason = 'not ours'\n");
    write(
        root,
        "overrides/waivers.toml",
        each(requirements / 10, waiver),
    );
}

/// A catalogue's extension, its opening, and one requirement. `N` stands for its number, and `TEXT` for its text.
pub struct Format(pub &'static str, &'static str, &'static str);

pub const FORMATS: [Format; 6] = [
    Format("csv", "id,text\n", "R-N,TEXT\n"),
    Format("md", "# Needs\n", "\n## R-N: A title\n\nTEXT\n"),
    Format("yaml", "requirements:\n", "  - id: R-N\n    text: TEXT\n"),
    Format("rst", "", ".. req:: A title\n   :id: R_N\n\n   TEXT\n\n"),
    Format("adoc", "= Needs\n", "\n* *R-N*: TEXT\n"),
    Format(
        "sdoc",
        "[DOCUMENT]\nTITLE: Needs\n",
        "\n[REQUIREMENT]\nUID: R-N\nSTATEMENT: TEXT\n",
    ),
];

pub fn in_format(format: &Format, root: &Path, requirements: usize) {
    let Format(extension, opening, item) = format;
    let item = |n: usize| {
        let numbered = item
            .replace("-N", &format!("-{n}"))
            .replace("_N", &format!("_{n}"));
        numbered.replace("TEXT", &sentence(n))
    };
    let text = opening.to_string() + &each(requirements, item);
    write(root, &format!("catalogue/ledger.{extension}"), text);
}

pub fn with_spec(root: &Path, requirements: usize) {
    write(root, "reqmatrix.toml", "[[spec]]\npaths = 'ledger.md'\n");
    write(root, "ledger.md", prose(requirements));
}

pub fn with_history(root: &Path, commits: usize) {
    for_reqmatrix(root, 1000, 500);
    commit(root, commits);
}

fn commit(root: &Path, commits: usize) {
    let git = |line: &str, input: &str| {
        let mut git = Command::new("git");
        git.args([
            "-c",
            "user.name=bench",
            "-c",
            "user.email=bench@example.invalid",
        ])
        .args(line.split(' '));
        let mut git = git
            .current_dir(root)
            .stdin(Stdio::piped())
            .spawn()
            .expect("git starts");
        git.stdin
            .take()
            .expect("a pipe")
            .write_all(input.as_bytes())
            .expect("git reads");
        assert!(
            git.wait().is_ok_and(|status| status.success()),
            "git {line}"
        );
    };
    for line in [
        "init -q -b main",
        "add -A",
        "commit -q -m first",
        "branch first",
    ] {
        git(line, "");
    }
    let empty = |n: usize| {
        let parent = if n == 0 {
            "from refs/heads/first\n"
        } else {
            ""
        };
        format!(
            "commit refs/heads/main\ncommitter bench <bench@example.invalid> {} +0000\ndata 0\n{parent}\n",
            2_000_000_000 + n
        )
    };
    git("fast-import --quiet", &each(commits, empty));
}
