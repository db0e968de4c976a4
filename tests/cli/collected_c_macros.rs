//! A project's own test macros in C and C++.

use crate::support::Project;

const CONFIG: &str = "[test-macros]\ndefine = 'CASE'\nrun = 'RUN'\n";

/// The tests that count, of those that follow an `@@`.
fn bound(files: &[(&str, &str)]) -> Vec<String> {
    let project = Project::with_ids("a", &[("reqmatrix.toml", CONFIG)]);
    for (path, text) in files {
        project.write(path, text.replace("@@", "\n// req:covers a\n"));
    }
    project.tests()
}

// req:covers c-macros
#[test]
fn a_macro_defines_a_test() {
    let source = "@@CASE(opens) { f(); } @@CASE(door, shuts) { f(); } @@CASE(\"it locks\") { f(); }
        @@CASE_SETUP(first) { f(); } @@CASE(later) { /* TODO */ }\n#if 0\n@@CASE(off) { f(); }\n#endif";
    assert_eq!(
        bound(&[("t.c", source)]),
        ["a t.c::door.shuts t.c::it locks t.c::opens"]
    );
}

// req:covers c-macros
#[test]
fn a_test_that_has_to_be_run_counts_only_if_it_is() {
    let functions = "@@static void test_a(void) { f(); } @@static void test_b(void) { f(); }
        @@void far(void) { f(); } @@static void hidden(void) { f(); }
        void all(void) { RUN(test_a);\n#if 0\nRUN(test_b);\n#endif\n}";
    let defined = "@@CASE(c) { f(); } @@CASE(d) { f(); } int main() { RUN(c); /* RUN(d); */ }";
    let main = "int main() { int suite = 1; RUN(suite, far); RUN(hidden); }";
    assert_eq!(
        bound(&[("t.c", functions), ("u.c", defined), ("main.c", main)]),
        ["a t.c::far t.c::test_a u.c::c"]
    );
}

// req:covers c-macros-init
#[test]
fn init_proposes_the_macros_that_have_the_shape_of_tests() {
    let defined = "BEFORE(start) { ASSERT(up()); }\nAFTER(stop) { ASSERT(down()); }
        FAKE(read) { return 1; }\nFAKE(write) { return 2; }
        SPEC(a) { EACH(x) { ASSERT(x); } EACH(y) { ASSERT(y); } }\nSPEC(b) { ASSERT(2); }\nSPEC(c) { ASSERT(3); }
        SKIP_SPEC(d) { ASSERT(4); }\nSKIP_SPEC(e) { ASSERT(5); }
        TEST(Known, A) { ASSERT_TRUE(1); }\nTEST(Known, B) { ASSERT_TRUE(1); }";
    let run =
        "void up(void) { assert(1); } void one(void) { assert(1); } void two(void) { assert(2); }
        int main(void) { PREPARE(up); GO(one); GO(two); }";
    let files = [
        ("tests/a.c", defined),
        ("tests/b.c", defined),
        ("tests/c.c", run),
    ];
    let project = Project::with_ids("a", &files);
    project.run("init --force").exits(0);
    let config = project.read("reqmatrix.toml");
    let table = "[test-macros]\ndefine = [\"SPEC\"] # 6 tests\nrun = [\"GO\"] # 2 tests\n";
    assert!(config.ends_with(table), "{config}");
}
