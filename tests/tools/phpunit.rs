//! `run` with the real PHPUnit.

use crate::runners::{IDS, assert_exact_and_honest, ran};
use crate::support::Project;

const BASE: &str = r#"<?php
namespace App;
abstract class Base extends \PHPUnit\Framework\TestCase {
    protected function record($name) {
        file_put_contents(getenv('RAN'), "$name\n", FILE_APPEND);
        $this->assertTrue(true);
    }
}
"#;

fn project(ids: &str, members: &str) -> Project {
    let class = |name: &str, members: &str| {
        format!("<?php\nnamespace App;\nclass {name} extends Base {{\n{members}\n}}\n")
    };
    let config = "<phpunit bootstrap='tests/Base.php'><testsuites><testsuite name='all'>\
                  <directory>tests</directory></testsuite></testsuites></phpunit>";
    let namesake = "function testWorks() { $this->record('decoy'); }";
    Project::with_ids(
        ids,
        &[
            ("shop/phpunit.xml", config),
            ("shop/tests/Base.php", BASE),
            ("shop/tests/ATest.php", &class("ATest", members)),
            ("shop/tests/BTest.php", &class("BTest", namesake)),
        ],
    )
}

// req:covers run-phpunit
#[test]
fn phpunit_runs_exactly_the_covering_tests() {
    let members = r#"
function testFirst() { $this->record('first'); }
/**
 * req:covers good
 * @depends testFirst
 */
function testWorks() { $this->record('works'); }
function testWorksToo() { $this->record('decoy'); }
// req:covers case case="a/b (c) #1 @d"
// req:covers absent case=gone
/** @dataProvider rows */
function testRows($n) { $this->record("row $n"); }
static function rows() { $rows = ['a/b (c) #1 @d' => [1], 'a/b' => [2]]; return $rows; }
// req:covers skipped
function testElsewhere() { if (getenv('RAN')) { $this->markTestSkipped(); } }
// req:covers partly
/** @dataProvider rows */
function testMixed($n) { $this->assertSame(1, $n, 'boom'); }
"#;
    assert_exact_and_honest(&project(IDS, members), &["first", "row 1", "works"]);
}

// req:covers run-phpunit
#[test]
fn an_inherited_test_runs_in_each_class() {
    let project = project("a", "");
    let test = "// req:covers a\nfunction testBoth() { $this->record(static::class); }\nprotected";
    project.replace("shop/tests/Base.php", "protected", test);
    let (run, names) = ran(&project, "run");
    run.exits(0);
    assert_eq!(names, [r"App\ATest", r"App\BTest"]);
}

// req:covers phpunit-hooks
#[test]
fn a_failed_hook_or_an_exit_leaves_no_pass() {
    let test = "// req:covers a\nfunction testA() { $this->record('a'); }\n// req:covers b\n";
    for rest in [
        "function testB() { throw new \\Error(); }\n\
         static function tearDownAfterClass(): void { throw new \\Error(); }",
        "function testB() { exit(0); }",
    ] {
        let (run, _) = ran(&project("a b", &format!("{test}{rest}")), "run");
        assert_ne!(run.code, Some(0));
        run.stdout_has("0 of 2 passed");
    }
}
