//! Each framework's usual way of tagging a test, as `init` learns it.

use crate::support::Project;

const REQUIREMENTS: &str =
    "- **FR-1**: It shall lock.\n- **FR-2**: It shall log.\n- **FR-3**: It shall wait.\n";

/// Each source has FR-1 and FR-2 on live tests, and FR-3 on one that is skipped.
fn assert_learnt(path: &str, source: &str) {
    let project = Project::new(&[("docs/requirements.md", REQUIREMENTS), (path, source)]);
    project.run("init").exits(0);
    let tests = project.tests();
    let mut ids: Vec<&str> = tests.iter().filter_map(|it| it.split(' ').next()).collect();
    ids.dedup();
    assert_eq!(ids, ["FR-1", "FR-2"], "{}", project.read("reqmatrix.toml"));
}

// req:covers tag-frameworks
#[test]
fn traits_of_xunit() {
    assert_learnt(
        "tests/LockTests.cs",
        r#"using Xunit;
[Trait("Requirement", "FR-1")]
public class LockTests {
    [Fact, Trait("Requirement", "FR-2")]
    public void Logs() { Assert.True(Log()); }
    [Fact(Skip = "slow")]
    [Trait("Requirement", "FR-3")]
    public void Waits() { Assert.True(Wait()); }
}"#,
    );
}

// req:covers tag-frameworks
#[test]
fn categories_and_properties_of_nunit() {
    assert_learnt(
        "tests/LockTests.cs",
        r#"using NUnit.Framework;
public class LockTests {
    [Test, Category("FR-1")] public void Locks() { Assert.That(Lock()); }
    [Test, Property("Requirement", "FR-2")] public void Logs() { Assert.That(Log()); }
    [Test, Category("FR-3"), Ignore("slow")] public void Waits() { Assert.That(Wait()); }
}"#,
    );
}

// req:covers tag-frameworks
#[test]
fn tags_and_names_of_kotlin() {
    assert_learnt(
        "src/test/kotlin/LockTest.kt",
        r#"import org.junit.jupiter.api.*
class LockTest {
    @Test @Tag("FR-1") fun locks() { assertTrue(lock()) }
    @Test fun `FR-2 logs each failure`() { assertTrue(log()) }
    @Test @Disabled @Tag("FR-3") fun waits() { assertTrue(wait()) }
}"#,
    );
}

// req:covers tag-frameworks
#[test]
fn titles_and_names_of_swift() {
    assert_learnt(
        "Tests/LockTests/LockTests.swift",
        r#"import Testing
import XCTest
@Test("FR-1: locks") func locks() { #expect(lock()) }
final class LogTests: XCTestCase {
    func test_FR_2_logs() { XCTAssert(log()) }
}
@Test("FR-3: waits", .disabled()) func waits() { #expect(wait()) }
"#,
    );
}

// req:covers tag-frameworks
#[test]
fn metadata_of_rspec() {
    assert_learnt(
        "spec/lock_spec.rb",
        r#"RSpec.describe Lock, requirement: "FR-1" do
  it "logs", requirement: "FR-2" do
    expect(log).to be true
  end
  xit "waits", requirement: "FR-3" do
    expect(wait).to be true
  end
end
"#,
    );
}

// req:covers tag-frameworks
#[test]
fn groups_of_phpunit() {
    assert_learnt(
        "tests/LockTest.php",
        r#"<?php
class LockTest extends TestCase {
    #[Group('FR-1')]
    public function testLocks(): void { $this->assertTrue(lock()); }
    /** @group FR-2 */
    public function testLogs(): void { $this->assertTrue(log()); }
    #[Group('FR-3')]
    public function testWaits(): void { $this->markTestSkipped('slow'); }
}"#,
    );
}

// req:covers tag-frameworks
#[test]
fn tags_of_catch2() {
    assert_learnt(
        "tests/lock.cpp",
        r#"#include <catch2/catch_test_macros.hpp>
TEST_CASE("locks", "[lock][FR-1]") { CHECK(lock()); }
TEST_CASE("logs", "[FR-2]") { CHECK(log()); }
TEST_CASE("waits", "[.][FR-3]") { CHECK(wait()); }
"#,
    );
}

// req:covers tag-frameworks
#[test]
fn labels_of_boost() {
    assert_learnt(
        "tests/lock.cpp",
        r#"#include <boost/test/unit_test.hpp>
BOOST_AUTO_TEST_CASE(locks, *utf::label("FR-1")) { BOOST_TEST(lock()); }
BOOST_AUTO_TEST_CASE(logs, *utf::label("FR-2")) { BOOST_TEST(log()); }
BOOST_AUTO_TEST_CASE(waits, *utf::label("FR-3") * utf::disabled()) { BOOST_TEST(wait()); }
"#,
    );
}

// req:covers tag-frameworks
#[test]
fn tags_of_gherkin() {
    assert_learnt(
        "features/lock.feature",
        "@FR-1\nFeature: Lock\n\n  @smoke @FR-2\n  Scenario: Logs\n    Then it logs\n\n  @wip @FR-3\n  Scenario: Waits\n    Then it waits\n",
    );
}

// req:covers tag-frameworks
#[test]
fn tags_of_playwright() {
    assert_learnt(
        "tests/lock.spec.ts",
        r#"import { test, expect } from '@playwright/test';
test('locks @FR-1', async () => { expect(lock()).toBe(true); });
test('logs', { tag: ['@smoke', '@FR-2'] }, async () => { expect(log()).toBe(true); });
test.fixme('waits', { tag: '@FR-3' }, async () => { expect(wait()).toBe(true); });
"#,
    );
}
