//! `link`, and the suggestions that lead to it.

use fastrand::Rng;

use crate::support::{Project, covering, repository};

const CATALOGUE: &str = "| id | text |\n|-|-|\n\
    | lock | The door MUST lock after three failed attempts. |\n\
    | gone | The server MUST answer 404 for an expired session. |\n\
    | paint | Its housing SHOULD be painted yellow. |\n";
const TESTS: &str = "def test_doorLocksAfterFailedAttempt():\n    assert door.locked\n\n\
    def test_expired_session():\n    assert get().status == 404\n\n\
    def test_new_session():\n    assert get().status == 200\n";

fn project() -> Project {
    Project::new(&[("catalogue/a.md", CATALOGUE), ("test_a.py", TESTS)])
}

/// Each suggestion as "id test".
fn suggested(project: &Project, flags: &str) -> Vec<String> {
    let json = project
        .run(&format!("list --suggest --format json {flags}"))
        .json();
    let pair = |it: &serde_json::Value| {
        ["id", "test"]
            .map(|key| it[key].as_str().unwrap())
            .join(" ")
    };
    json["suggestions"]
        .as_array()
        .unwrap()
        .iter()
        .map(pair)
        .collect()
}

// req:covers suggest-by-words, suggest-nothing
#[test]
fn tests_are_suggested_by_their_words_and_change_no_status() {
    let project = project();
    assert_eq!(
        suggested(&project, "--limit 1"),
        [
            "gone test_a.py::test_expired_session",
            "lock test_a.py::test_doorLocksAfterFailedAttempt"
        ]
    );
    assert_eq!(
        suggested(&project, "--test test_expired_session"),
        ["gone test_a.py::test_expired_session"]
    );
    project
        .run("list --suggest --id gone")
        .stdout_has("words: ");
    project.write("overrides/a.toml", "[[gap]]\nid = 'lock'\nissue = '#1'");
    assert_eq!(suggested(&project, "--id lock").len(), 1);
    assert!(suggested(&project, "--id paint").is_empty());
    assert!(project.tests().is_empty());
}

// req:covers link-writes, link-joins
#[test]
fn a_link_joins_the_annotation_that_is_there_and_is_written_once() {
    let project = project();
    project
        .run("link gone test_expired_session --dry-run")
        .exits(0);
    assert_eq!(project.read("test_a.py"), TESTS);
    for id in ["gone", "lock", "gone"] {
        project
            .run(&format!("link {id} test_expired_session"))
            .exits(0);
    }
    let linked = TESTS.replace("def test_exp", "# req:covers gone, lock\ndef test_exp");
    assert_eq!(project.read("test_a.py"), linked);
    assert!(project.read("reqmatrix.lock").contains("gone"));
}

// req:covers link-narrow
#[test]
fn a_link_is_for_the_newest_revision_and_never_guesses_a_role() {
    let project = Project::protocol(&[("t.rs", "#[test]\nfn pong() {}\n")]);
    project
        .run("link ping pong")
        .has_error("unscoped-cover", "several roles");
    project.run("link ping pong --role client").exits(0);
    assert_eq!(project.tests(), ["ping v3 client t.rs::pong"]);
}

// req:covers link-live-only
#[test]
fn a_test_that_never_runs_or_is_one_of_several_is_refused() {
    let skipped = "import pytest\n@pytest.mark.skip\ndef test_off(): assert f()\n";
    let project = project();
    project
        .write("test_b.py", TESTS)
        .write("test_c.py", skipped);
    project
        .run("link gone test_new_session")
        .has_error("unknown-test", "any of 2 tests");
    project.run("link gone test_c.py::test_off").exits(2);
    project
        .run("link gone test_b")
        .has_error("unknown-test", "no test");
    project.run("link").stderr_has("needs a terminal");
    assert_eq!(project.read("test_c.py"), skipped);
    assert!(project.tests().is_empty());
}

/// The parsers' fixtures, each with a path at which its runner would collect it.
const FIXTURES: [(&str, &str); 19] = [
    ("bats/fixture.bats.txt", "test/a.bats"),
    ("c/fixtures/boost.cc.txt", "test/a_test.cc"),
    ("c/fixtures/catch2.cc.txt", "test/a_test.cc"),
    ("c/fixtures/doctest.cc.txt", "test/a_test.cc"),
    ("c/fixtures/unity.c.txt", "test/test_a.c"),
    ("c/googletest/fixture.cc.txt", "test/a_test.cc"),
    ("csharp/fixture.cs.txt", "tests/ATests.cs"),
    ("gherkin/fixture.feature.txt", "features/a.feature"),
    ("go/fixture.go.txt", "a_test.go"),
    ("javascript/outline/fixture.tsx.txt", "a.test.tsx"),
    ("junit/fixture.java.txt", "src/test/java/ATest.java"),
    ("junit/kotlin/fixture.kt.txt", "src/test/kotlin/ATest.kt"),
    ("phpunit/fixture.php.txt", "tests/CartTest.php"),
    ("python/outline/fixture.py.txt", "test_a.py"),
    ("robot/fixture.robot.txt", "tests/a.robot"),
    ("ruby/fixture.minitest.rb.txt", "test/a_test.rb"),
    ("ruby/fixture.rspec.rb.txt", "spec/a_spec.rb"),
    ("rust/fixture.rs.txt", "tests/a.rs"),
    ("swift/fixture.swift.txt", "Tests/ATests/ATests.swift"),
];

/// For the libraries and languages that have no fixture.
const SOURCES: [(&str, &str); 9] = [
    (
        "test/a_test.cpp",
        "#include <CppUTest/TestHarness.h>\nTEST_GROUP(Led) {};\n\
         TEST(Led, On) { CHECK(on()); }\n\tTEST(Led, Off)\n\t{\n\t\tCHECK(off());\n\t}\n",
    ),
    (
        "test/test_a.c",
        "#include <cmocka.h>\n/* On. */\nstatic void on(void **s) { assert_true(f()); }\n\
         static void\noff(void **s)\n{\n  assert_true(g());\n}\nint main(void) {\n\
         const struct CMUnitTest all[] = { cmocka_unit_test(on), cmocka_unit_test(off) };\n\
         return cmocka_run_group_tests(all, NULL, NULL);\n}\n",
    ),
    (
        "tests/src/main.c",
        "#include <zephyr/ztest.h>\nZTEST_SUITE(led, NULL, NULL, NULL, NULL, NULL);\n\
         /**\n * @brief On\n */\nZTEST(led, test_on) { zassert_true(f()); }\n\
         ZTEST(led, test_off) { zassert_true(g()); }\n",
    ),
    (
        "tests/a.spec.ts",
        "import { test } from '@playwright/test';\ntest.describe('led', () => {\n\
         test('on', { tag: '@x' }, async ({ page }) => { await f(page); });\n\
         // eslint-disable-next-line\ntest('off', async () => { await g(); }); });\n",
    ),
    (
        "a_test.ts",
        "Deno.test('on', () => { f(); });\nDeno.test({\n  name: 'off',\n  fn() { g(); },\n});\n",
    ),
    (
        "test/a.js",
        "describe('led', function () { it('on', () => f()); it('off', () => g()); });\n",
    ),
    ("tests/led.sh", "#!/bin/sh\nled on\n"),
    ("tests/led_test.lua", "assert(on())\n"),
    ("test/led_test.exs", "defmodule LedTest do\nend\n"),
];

fn is_one_insertion(before: &str, after: &str) -> bool {
    let same = before
        .bytes()
        .zip(after.bytes())
        .take_while(|(a, b)| a == b);
    after.len() > before.len()
        && after
            .as_bytes()
            .ends_with(&before.as_bytes()[same.count()..])
}

// req:covers link-writes
#[test]
fn in_every_framework_a_link_covers_just_its_test_and_only_adds_bytes() {
    let read = |fixture| std::fs::read_to_string(repository(&format!("src/frameworks/{fixture}")));
    let fixtures = FIXTURES.map(|(fixture, path)| (path, read(fixture).unwrap()));
    let sources = SOURCES.map(|(path, source)| (path, source.to_owned()));
    std::thread::scope(|scope| {
        for (path, source) in fixtures.iter().chain(&sources) {
            scope.spawn(|| link_each_test(path, &source.replace("req:", "not:")));
        }
    });
}

/// Each time with a seeded choice of line ending and BOM.
fn link_each_test(path: &str, source: &str) {
    let rng = &mut Rng::with_seed(0);
    let project = Project::with_ids("a", &[(path, source)]);
    let json = project.run("list --unlinked --format json").json();
    let tests = json["tests"].as_array().unwrap();
    assert!(!tests.is_empty(), "{path}");
    for test in tests {
        let test = test["test"].as_str().unwrap();
        let ending = ["\n", "\r\n"][rng.usize(..2)];
        let before = ["", "\u{feff}"][rng.usize(..2)].to_owned() + &source.replace('\n', ending);
        project.write(path, &before);
        let command = format!("link a {}", shlex::try_quote(test).unwrap());
        project.run(&command).exits(0);
        let after = project.read(path);
        assert!(is_one_insertion(&before, &after), "{test}");
        assert_eq!(after.matches('\n').count(), after.matches(ending).count());
        // The heirs of one method share its source, and so its annotation.
        let json = project.run("list --format json").json();
        let covering = json["cells"][0]["tests"].as_array().unwrap();
        assert!(covering.iter().any(|it| it == test), "{test}");
        let method = |id: &str| id.rsplit([':', '.', '#', '>']).next().unwrap().to_owned();
        let is_same = |it: &serde_json::Value| method(it.as_str().unwrap()) == method(test);
        assert!(covering.iter().all(is_same), "{test}: {covering:?}");
        project.run(&command).stdout_has("has that link already");
        assert_eq!(project.read(path), after);
    }
}

// req:covers link-review
#[cfg(target_os = "linux")]
#[test]
fn on_a_terminal_one_key_links_and_quitting_keeps_it() {
    use std::io::{BufRead, BufReader, Write};
    use std::process::{Command, Stdio};

    let project = project();
    let command = format!("{} link", shlex::try_quote(crate::support::BINARY).unwrap());
    let mut script = Command::new("script")
        .args(["--quiet", "--return", "--command", &command, "/dev/null"])
        .current_dir(project.root())
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut keyboard = script.stdin.take().unwrap();
    let mut screen = BufReader::new(script.stdout.take().unwrap()).lines();
    assert!(screen.any(|line| line.unwrap().contains("y link")));
    keyboard.write_all(b"yq\n").unwrap();
    assert!(screen.any(|line| line.unwrap().contains("Wrote 1 link")));
    assert!(script.wait().unwrap().success());
    assert_eq!(project.tests(), ["gone test_a.py::test_expired_session"]);
}

// req:covers lookup-selections, lookup-by-test, lookup-show
#[test]
fn cells_are_found_by_text_and_by_test() {
    let source =
        covering("both", "lock, gone") + &covering("one", "lock") + "#[test]\nfn none() {}\n";
    let project = Project::new(&[("catalogue/a.md", CATALOGUE), ("t.rs", &source)]);
    assert_eq!(
        project.cells("list --text 'SESSION expired'", "status"),
        ["gone tested"]
    );
    assert_eq!(project.cells("list --test one", "status"), ["lock tested"]);
    assert_eq!(project.cells("list --limit 1", "status"), ["gone tested"]);
    project
        .run("list --by test")
        .stdout_has("t.rs::both")
        .stdout_lacks("none");
    project
        .run("list --unlinked")
        .stdout_has("t.rs::none")
        .stdout_lacks("both");
    project
        .run("show t.rs::one")
        .stdout_has("lock")
        .stdout_lacks("gone");
    project
        .run("show t.rs")
        .stdout_has("gone")
        .stdout_has("none");
    project.run("show pai").stdout_has("painted yellow");
}

// req:covers override-selectors
#[test]
fn an_override_selects_by_area_level_and_label() {
    let waived = |entries: &str| {
        let project = Project::protocol(&[("overrides/a.toml", entries)]);
        project.cells("list --rev v3 --status n/a", "id")
    };
    let all = waived("");
    let more = |entries: &str| -> Vec<String> {
        waived(entries)
            .into_iter()
            .filter(|it| !all.contains(it))
            .collect()
    };
    assert_eq!(
        more("[[waive]]\narea = 'close'\nreason = 'x'"),
        ["bye v3 client bye"]
    );
    assert_eq!(
        more("[[waive]]\narea = 'core'\nlevel = 'SHOULD'\nreason = 'x'"),
        ["hello v3 server hello"]
    );
    let by_label = "[[waive]]\nlabel = 'kind=ui'\nreason = 'x'\n[[label]]\nid = 'bye'\nlabels = { kind = 'ui' }";
    assert_eq!(more(by_label), ["bye v3 client bye"]);
    let exception =
        "[[waive]]\narea = 'close'\nreason = 'x'\n[[applies]]\nid = 'bye'\nrole = 'client'";
    assert!(more(exception).is_empty());
    let none = "[[waive]]\narea = 'close'\nlevel = 'SHOULD'\nreason = 'x'";
    let project = Project::protocol(&[("overrides/a.toml", none)]);
    project.run("list").stderr_has("selects no cell");
}
