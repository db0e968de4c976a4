//! `run` with `swift test`.

use crate::runners::{IDS, assert_exact_and_honest, ran};
use crate::support::Project;

const MANIFEST: &str = r#"// swift-tools-version:6.0
import PackageDescription
let package = Package(name: "p", targets: [.testTarget(name: "One"), .testTarget(name: "Two")])
"#;

const PRELUDE: &str = r#"import Foundation
import Testing
import XCTest
func note(_ name: String) {
    let log = fopen(getenv("RAN"), "a")!
    fputs(name + "\n", log)
    fclose(log)
}
"#;

const SOURCE: &str = r#"
final class Ping: XCTestCase {
    // req:covers good
    func testWorks() { note("xctest") }
    func testWorksToo() { note("decoy") }
    // req:covers skipped
    func testElsewhere() throws { try XCTSkipIf(getenv("RAN") != nil) }
    // req:covers partly
    func testBroken() { XCTFail("boom") }
    #if os(Windows)
    // req:covers absent
    func testGated() {}
    #endif
}
struct Table {
    // req:covers case, partly
    @Test(arguments: [1, 2]) func row(n: Int) { note("row \(n)") }
    @Test func row() { note("decoy") }
}
// req:covers good
@Test private func works() { note("testing") }
"#;

const NAMESAKES: &str = r#"
final class Ping: XCTestCase { func testWorks() { note("decoy") } }
@Test func works() { note("decoy") }
"#;

// The toolchain takes gigabytes, so `.ci/run` does not install it, and runs this only if it is there.
#[test]
#[ignore = "needs Swift 6"]
fn swift_test() {
    let project = Project::with_ids(
        IDS,
        &[
            ("Package.swift", MANIFEST),
            ("Tests/One/T.swift", &[PRELUDE, SOURCE].concat()),
            ("Tests/Two/U.swift", &[PRELUDE, NAMESAKES].concat()),
            (".gitignore", ".build"),
        ],
    );
    assert_exact_and_honest(&project, &["row 1", "row 2", "testing", "xctest"]);

    // `swift test` itself exits 0 for the first.
    project
        .replace("Tests/One/T.swift", r#"note("xctest")"#, "exit(0)")
        .replace("Tests/One/T.swift", r#"note("row \(n)")"#, "exit(0)");
    let (run, _) = ran(&project, "run --id good,case");
    run.stdout_has("0 of 2 passed")
        .has_error("runner-failed", "broke off");
}
