//! Binding an annotation to its test's name, in each language.

use crate::annotations::assert_covers_nothing;
use crate::support::Project;

/// Numbers the `@@` of `source`, and gives the name that each is bound to.
fn names(path: &str, source: &str) -> Vec<String> {
    let pieces: Vec<&str> = source.split("@@").collect();
    let annotated: String = pieces
        .iter()
        .enumerate()
        .skip(1)
        .map(|(at, piece)| format!("req:covers r{at}{piece}"))
        .collect();
    let ids: Vec<String> = (1..pieces.len()).map(|at| format!("r{at}")).collect();
    let project = Project::with_ids(
        &ids.join(" "),
        &[(path, &(pieces[0].to_owned() + &annotated))],
    );
    project
        .tests()
        .iter()
        .map(|line| line.split_once("::").unwrap().1.to_owned())
        .collect()
}

// req:covers bind-python
#[test]
fn python() {
    let source = r#"
TEXT = """
def test_in_a_string(): (
"""
# @@
@pytest.mark.parametrize(
    "n", [1, 2],
)
async def test_a(n): pass

class TestOuter:
    class TestInner:
        @pytest.mark.skipif(sys.platform == "win32", reason="paths")
        def test_b(self):
            if slow:
                pytest.skip("later")
            # @@

class Legacy(unittest.TestCase):
    def test_c(self):  # @@
        pass
"#;
    assert_eq!(
        names("tests/test_x.py", source),
        ["test_a", "TestOuter::TestInner::test_b", "Legacy::test_c"]
    );
    assert_covers_nothing(&[
        (
            "test_x.py",
            "# @@\n@pytest.mark.skip\ndef test_a(): pass",
            "always skipped",
        ),
        (
            "test_x.py",
            "# @@\n@pytest.mark.xfail(reason='bug')\ndef test_a(): pass",
            "expected to fail",
        ),
        (
            "test_x.py",
            "pytestmark = [pytest.mark.slow, pytest.mark.skip()]\n# @@\ndef test_a(): pass",
            "always skipped",
        ),
        (
            "test_x.py",
            "@unittest.skip('no')\nclass A(TestCase):\n  # @@\n  def test_a(self): pass",
            "always skipped",
        ),
        (
            "test_x.py",
            "class A(TestCase):\n  # @@\n  def test_a(self):\n    self.skipTest('no')",
            "always skipped",
        ),
        (
            "test_x.py",
            "class Mixin:\n  # @@\n  def test_a(self): pass",
            "`python_classes`",
        ),
        (
            "test_x.py",
            "# @@\ndef test_a(): pass\ndef test_a(): pass",
            "later statement",
        ),
        (
            "test_x.py",
            "# @@\n# def test_old(): pass\ndef test_a(): pass",
            "commented out",
        ),
        (
            "db.py",
            "# @@\ndef test_connection(): pass",
            "`python_files`",
        ),
    ]);
}

// req:covers bind-javascript
#[test]
fn javascript_and_typescript() {
    let source = r#"
const pattern = /['"{]\/(/, half = total / 2, id = <T,>(x: T) => x;
const view = <p title="a > b">don't {items.map((it) => <b key={it}>// {`${it}}`}</b>)} :)</p>;
function shared() {
  // @@
  it("is shared", () => {});
}
describe('outer', () => {
  describe.concurrent(`inner`, function () {
    // @@
    it('it\'s \u00e9', async () => {});
    test.each<[number]>([[1], [2]])('row %i', (n) => {
      // @@
    });
  });
  describe("user", shared);
});
test('parent', { timeout: 5 }, async (t) => {
  // @@
  await t.test('kid', () => {});
});
"#;
    assert_eq!(
        names("a.test.tsx", source),
        [
            "outer > user > is shared",
            "outer > inner > it's é",
            "outer > inner > row %i",
            "parent > kid"
        ]
    );
    for path in ["a.test.js", "a.test.ts", "a.test.jsx"] {
        let source = "describe('suite', () => {\n// @@\nit('works', () => {}) })";
        assert_eq!(names(path, source), ["suite > works"], "{path}");
    }
    assert_covers_nothing(&[
        (
            "a.test.js",
            "// @@\nit.skip('a', () => {})",
            "always skipped",
        ),
        (
            "a.test.js",
            "xdescribe('s', () => {\n// @@\nit('a', () => {}) })",
            "always skipped",
        ),
        (
            "a.test.js",
            "// @@\ntest('a', { skip: true }, () => {})",
            "options skip it",
        ),
        (
            "a.test.js",
            "// @@\ntest('a', (t) => {\n t.skip()\n})",
            "always calls `skip`",
        ),
        ("a.test.js", "// @@\nit('a')", "no body"),
        (
            "a.test.ts",
            "// @@\nit.fails('a', () => {})",
            "expected to fail",
        ),
        (
            "a.test.ts",
            "it.only('b', () => {})\n// @@\nit('a', () => {})",
            "`.only`",
        ),
        (
            "a.test.ts",
            "// @@\nit(title, () => {})",
            "title is computed",
        ),
        (
            "a.test.ts",
            "export const run = () => {\n// @@\nit('a', () => {})\n}",
            "helper",
        ),
        (
            "a.test.ts",
            "describe('s', () => {\n// @@\n// it('a', () => {})\nit('b', () => {}) })",
            "commented out",
        ),
    ]);
}

// req:covers bind-java
#[test]
fn java() {
    let source = "class PingTest {\n String text = \"\"\"\n }\n \"\"\"; char c = '{';\n // @@\n @Test @Tag(\"x\") void a() throws Exception {}\n\
                  @Nested class Inner {\n /** @@ */\n @ParameterizedTest @ValueSource(ints = {1}) void b(int n) {} } }";
    assert_eq!(
        names("PingTest.java", source),
        ["PingTest::a", "PingTest::Inner::b"]
    );
    assert_covers_nothing(&[
        (
            "A.java",
            "@Disabled class A {\n// @@\n@Test void a() {} }",
            "disabled",
        ),
        (
            "A.java",
            "class A {\n// @@\n@Test void a() { assumeTrue(false); } }",
            "never holds",
        ),
        (
            "A.java",
            "class A { class B {\n// @@\n@Test void a() {} } }",
            "`@Nested`",
        ),
        (
            "A.java",
            "class A {\n// @@\nvoid helper() {} }",
            "not on a test",
        ),
    ]);
}

// req:covers bind-cpp
#[test]
fn googletest() {
    let source = "#define OPEN {\nauto s = R\"x(\n)\" // })x\"; int n = 1'000;\nnamespace {\n// @@\nTEST(Ping, A) {}\nTEST_P(Table, B) {\n // @@\n}\nINSTANTIATE_TEST_SUITE_P(A, Table, Values(1));\n}";
    for path in ["t.c", "t.cc", "t.cpp"] {
        assert_eq!(names(path, source), ["Ping.A", "Table.B"], "{path}");
    }
    assert_covers_nothing(&[
        (
            "t.cc",
            "// @@\nTEST(Ping, DISABLED_A) {}",
            "it is `DISABLED_`",
        ),
        (
            "t.cc",
            "// @@\nTEST(Ping, A) { GTEST_SKIP() << \"no\"; }",
            "GTEST_SKIP",
        ),
        (
            "t.cc",
            "class F : public Test { void SetUp() override { GTEST_SKIP(); } };\n// @@\nTEST_F(F, A) {}",
            "fixture",
        ),
        ("t.cc", "#if 0\n// @@\nTEST(Ping, A) {}\n#endif", "#if 0"),
    ]);
}

// req:covers bind-rust, annotation-syntax
#[test]
fn rust_tests_are_named_by_their_modules() {
    let source = r##"
fn tricky<'a>(x: &'a str) -> char { let _ = (r#"}" /* "#, "\"{"); /* { /* } */ */ '}' }
#[cfg(test)]
mod tests {
    /// req:covers a,
    /// b -- both at once
    #[tokio::test(flavor = "multi_thread")]
    async fn waits() {}

    mod r#type {
        #[rstest]
        #[ignore]
        #[case(1)]
        #[case(2)]
        fn r#match(#[case] n: u8) {
            /* req:covers c case=case_2 */
        }
    }
    proptest! {
        #[test] // req:covers d
        fn holds(n in 0..9) {}
    }
    // Req:Covers e
    #[cfg_attr(miri, ignore)]
    #[test_case(1; "one")]
    fn table(n: u8) {}
}
"##;
    assert_eq!(
        Project::with_ids("a b c d e", &[("src/lib.rs", source)]).tests(),
        [
            "a src/lib.rs::tests::waits",
            "b src/lib.rs::tests::waits",
            "c src/lib.rs::tests::r#type::r#match::case_2",
            "d src/lib.rs::tests::holds",
            "e src/lib.rs::tests::table",
        ]
    );
}

// req:covers bind-go
#[test]
fn go_tests_take_in_literal_subtests_and_cases() {
    let source = r#"package p
// req:covers a case="{id} works"
func TestA(t *testing.T) {
    if testing.Short() { t.Skip() }
    // req:covers b
    t.Run("outer one", func(t *testing.T) {
        t.Run(`inner`, func(st *testing.T) {
            // req:covers c
        })
    })
    for _, tc := range cases {
        t.Run(tc.name, func(t *testing.T) { /* req:covers d */ })
    }
}
func TestSuite(t *testing.T) { suite.Run(t, new(Store)) }
// req:covers e
func (s *Store) TestSaves() {}
"#;
    assert_eq!(
        Project::with_ids("a b c d e", &[("p_test.go", source)]).tests(),
        [
            "a p_test.go::TestA/a works",
            "b p_test.go::TestA/outer one",
            "c p_test.go::TestA/outer one/inner",
            "d p_test.go::TestA",
            "e p_test.go::TestSuite/TestSaves",
        ]
    );
}

// req:covers bind-other, scan-any-file
#[test]
fn a_test_in_any_other_language_is_its_file_whatever_its_encoding() {
    let project = Project::with_ids(
        "a b c d e",
        &[
            ("PingTests.fs", "\u{feff}// req:covers a\r\nmodule Ping\r\n"),
            (".ci/smoke", "#!/bin/sh\nping --count 1 # req:covers b\n"),
            ("test/q.lua", "-- req:covers c\ncheck()\n"),
            ("copy.sh.bak", "# req:covers e\n"),
            ("run.log", "# req:covers e\n"),
            (".gitignore", "built/\n"),
            ("built/copy.sh", "# req:covers e\n"),
            ("inner/reqmatrix.toml", ""),
            ("inner/t.sh", "# req:covers of-another-project\n"),
        ],
    );
    project.write("logo.png", b"\x89PNG\0\xff\n# req:covers e\n");
    project.write(
        "a.Tests.ps1",
        "\u{feff}# req:covers d\r\nCheck\r\n"
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<_>>(),
    );
    assert_eq!(
        project.tests(),
        [
            "a PingTests.fs",
            "b .ci/smoke",
            "c test/q.lua",
            "d a.Tests.ps1"
        ]
    );
}
