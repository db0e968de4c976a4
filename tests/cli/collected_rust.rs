//! Which Rust tests count, and which results are theirs.

use crate::support::{Project, covering};

fn package(ids: &str, rest_of_manifest: &str, files: &[(&str, &str)]) -> Project {
    let project = Project::with_ids(ids, files);
    let manifest = format!("[package]\nname = 'app'\nedition = '2021'\n{rest_of_manifest}");
    project.write("Cargo.toml", manifest);
    project
}

/// A package with a test in each of `paths`. Each covers the id that is its file's stem.
fn with_tests_in(paths: &str, rest_of_manifest: &str, library: &str) -> Project {
    let id_of = |path: &str| path.rsplit('/').next().unwrap().replace(".rs", "");
    let ids: Vec<String> = paths.split(' ').map(id_of).collect();
    let project = package(&ids.join(" "), rest_of_manifest, &[("src/lib.rs", library)]);
    for (path, id) in paths.split(' ').zip(&ids) {
        project.write(path, covering("works", id));
    }
    project
}

fn tested(project: &Project) -> String {
    let cells = project.cells("list --status tested", "status");
    cells.join(" ").replace(" tested", "")
}

// req:covers rust-module-tree
#[test]
fn only_a_file_that_a_target_reaches_counts() {
    let library = "mod a;\n// mod b;\n#[cfg_attr(windows, path = \"c.rs\")] mod d;";
    let paths = "src/a.rs src/b.rs src/c.rs src/d.rs tests/e.rs tests/old/f.rs build.rs";
    let project = with_tests_in(paths, "", library);
    assert_eq!(tested(&project), "a c d e");
    project
        .run("list")
        .stderr_has("no Cargo target builds its file");

    project.write("other/Cargo.toml", "[package]\nname = 'other'");
    project.write("other/src/lib.rs", "#[path = \"../../src/b.rs\"] mod b;");
    assert_eq!(tested(&project), "a b c d e");

    project.write("Cargo.toml", "[workspace]");
    assert_eq!(tested(&project), "b");
    project.write("Cargo.toml", "not toml");
    assert_eq!(tested(&project), "a b build c d e f");
}

// req:covers rust-module-tree
#[cfg(unix)]
#[test]
fn a_file_that_is_linked_into_a_target_counts() {
    let project = with_tests_in("common/a.rs common/b.rs", "", "");
    project
        .write("tests/other.rs", "")
        .link("tests/a.rs", "../common/a.rs");
    assert_eq!(tested(&project), "a");
}

// req:covers rust-targets
#[test]
fn only_a_target_that_cargo_tests_counts() {
    let manifest = "[lib]\ntest = false\n[[example]]\nname = 'b'\ntest = true\n\
        [[test]]\nname = 'e'\nharness = false";
    let paths = "src/a.rs examples/b.rs examples/c.rs benches/d.rs tests/e.rs tests/f.rs";
    let project = with_tests_in(paths, manifest, "mod a;");
    assert_eq!(tested(&project), "b f");

    project.replace("Cargo.toml", "edition = '2021'", "");
    assert_eq!(tested(&project), "b");
    project.write(
        "reqmatrix.toml",
        "[[runner]]\nname = 'cargo'\npaths = 'benches/*'",
    );
    assert_eq!(tested(&project), "b d");
}

// req:covers rust-cfg
#[test]
fn a_cfg_above_a_file_must_be_able_to_hold() {
    let manifest = "[features]\nnet = ['dep:hidden']\n[dependencies]\n\
        hidden = { version = '1', optional = true }\nserde = { version = '1', optional = true }\n\
        [[test]]\nname = 'f'\nrequired-features = ['gone']";
    let library = r#"
        #[cfg(feature = "net")] mod a;
        #[cfg(feature = "serde")] mod b;
        #[cfg(feature = "hidden")] mod c;
        #[cfg(any())] mod outer { mod d; }
        cfg_if! { if #[cfg(test)] {} else { mod e; } }"#;
    let paths = "src/a.rs src/b.rs src/c.rs src/outer/d.rs src/e.rs tests/f.rs";
    let project = with_tests_in(paths, manifest, library);
    assert_eq!(tested(&project), "a b");
    project
        .run("list")
        .stderr_has("a feature that Cargo.toml does not declare");
}

// req:covers rust-program
#[test]
fn main_is_a_test_only_where_there_is_no_harness() {
    let project = package(
        "a b",
        "[[test]]\nname = 'a'\nharness = false",
        &[
            ("tests/a.rs", "// req:covers a\nfn main() { check() }"),
            ("tests/b.rs", "// req:covers b\nfn main() { check() }"),
        ],
    );
    assert_eq!(project.tests(), ["a tests/a.rs"]);
}

// req:covers rust-groups
#[test]
fn a_cover_on_a_module_holds_for_its_live_tests() {
    let source = "//! req:covers file\n// req:covers first\n#[test] fn a() {}\n\
        // req:covers above\n#[cfg(test)]\nmod m {\n//! req:covers inside\n\n\
        #[test] fn b() {}\n#[test] #[ignore] fn c() {}\n#[test] fn d() { todo!() }\n}\n";
    let project = package("above file first inside", "", &[("src/lib.rs", source)]);
    let expected = [
        "above src/lib.rs::m::b",
        "file src/lib.rs::a src/lib.rs::m::b",
        "first src/lib.rs::a",
        "inside src/lib.rs::m::b",
    ];
    assert_eq!(project.tests(), expected);
}

fn results(project: &Project, names: &[&str]) -> Vec<String> {
    let case = |name| format!("<testcase classname='app' name='{name}'/>");
    let cases: String = names.iter().map(case).collect();
    project.write("r.xml", format!("<testsuite>{cases}</testsuite>"));
    project.cells("report --results r.xml", "result")
}

// req:covers rust-cases
#[test]
fn the_cases_of_an_rstest_are_known() {
    let table = "#[rstest] #[case(1)] #[case::big(2)] #[ignore] #[case(3)] fn t(#[case] n: u8) {}";
    let project = package("a", "", &[]);
    let counts = |case: &str, test: &str| {
        project.write("src/lib.rs", format!("// req:covers a {case}\n{test}"));
        tested(&project) == "a"
    };
    assert!(counts("case=case_2_big", table));
    assert!(!counts("case=case_2", table));
    assert!(!counts("case=case_3", table));
    assert!(!counts("case=x", "#[test] fn t() {}"));
    assert!(counts("case=x", "#[test_case(1; \"x\")] fn t(n: u8) {}"));

    assert!(counts("", table));
    assert_eq!(results(&project, &["t::case_1"]), ["a not-run"]);
    assert_eq!(
        results(&project, &["t::case_1::x_1", "t::case_2_big::x_1"]),
        ["a passed"]
    );
}

// req:covers rust-whole-path
#[test]
fn a_test_in_a_module_is_no_case_of_the_modules_namesake() {
    let source = covering("parse", "a") + "mod parse { generate!(empty); }";
    let project = package("a", "", &[("src/lib.rs", &source)]);
    assert_eq!(results(&project, &["parse::empty"]), ["a not-run"]);
    assert_eq!(results(&project, &["parse"]), ["a passed"]);
}

// req:covers rust-module-tree
#[test]
fn only_a_macro_that_is_named_for_modules_may_declare_a_file() {
    for (call, status) in [
        ("other::make_dirs!();", "a missing"),
        ("models::modify!();", "a missing"),
        ("other::import_modules!();", "a tested"),
    ] {
        let project = Project::with_ids(
            "a",
            &[
                ("Cargo.toml", "[package]\nname = 'd'"),
                ("src/lib.rs", call),
                ("src/orphan.rs", &crate::support::covering("t", "a")),
            ],
        );
        assert_eq!(project.statuses(), [status], "{call}");
    }
}
