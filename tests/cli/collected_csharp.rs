//! Which C# tests count, and the filter that selects them.

use crate::collected_junit::assert_verdict;
use crate::support::Project;

// req:covers csharp-declarations
#[test]
fn a_method_counts_only_if_its_library_runs_it() {
    let (skipped, signature) = (Some("marked as skipped"), Some("signature"));
    let (skips, placeholder) = (Some("skips itself"), Some("placeholder"));
    for (method, cause) in [
        ("[Fact] static void A() {}", None),
        ("[SkippableFact] public void A() { Skip.If(Slow); }", None),
        ("[Fact(Skip = Reason)] void A() {}", skipped),
        ("[Fact(Skip = null)] void A() {}", None),
        (
            "[Fact(Skip = \"x\", SkipWhen = nameof(B))] void A() {}",
            None,
        ),
        ("[Fact(Explicit = true)] void A() {}", skipped),
        ("[Fact] void A(int n) {}", signature),
        ("[Fact] void A() => Assert.Skip(\"x\");", skips),
        (
            "[Fact] void A() { if (B) return; Assert.Skip(\"x\"); }",
            None,
        ),
        (
            "[Fact] void A() {\n#if X\nAssert.Skip(\"x\");\n#endif\n}",
            None,
        ),
        ("[Fact] void A() { /* TODO */ }", placeholder),
        ("[Test] void A() {}", Some("not public")),
        ("[Test] public async void A() {}", signature),
        ("[Test, Ignore(\"x\")] public void A() {}", skipped),
        (
            "[Test]\n#if X\n[Ignore(\"x\")]\n#endif\npublic void A() {}",
            None,
        ),
        ("[Test][Explicit] public void A() {}", skipped),
        (
            "[TestCase(1, Ignore = \"x\")] public void A(int n) {}",
            skipped,
        ),
        (
            "[TestCase(1, Ignore = \"x\"), TestCase(2)] public void A(int n) {}",
            None,
        ),
        ("[TestMethod] public async Task A() {}", None),
        ("[TestMethod] public static void A() {}", signature),
        ("[TestMethod] public int A() => 1;", signature),
        (
            "[TestMethod] public void A() { B(); Assert.Inconclusive(); }",
            skips,
        ),
        (
            "[TestMethod] public void A() { Assert.Fail(); }",
            placeholder,
        ),
        (
            "// [Fact]\n// void A() {}\n[Fact] void B() {}",
            Some("commented out"),
        ),
        ("[SetUp] public void A() {}", Some("test")),
    ] {
        let source = format!("[TestClass] public class T {{\n// @@\n{method}\n}}");
        assert_verdict(&[("T.cs", &source)], cause);
    }
}

// req:covers csharp-classes
#[test]
fn a_class_is_read_with_its_relatives() {
    let (no_heir, ignored) = (Some("no class that runs"), Some("marked as ignored"));
    let (hidden, skipped) = (Some("not public"), Some("marked as skipped"));
    let heir = "namespace N; public class H : T";
    for (class, attribute, other, cause) in [
        ("class T", "Fact", "", hidden),
        ("class T", "Test", "", None),
        (
            "partial class T",
            "Fact",
            "namespace N; public partial class T;",
            None,
        ),
        (
            "partial class T",
            "Test",
            "namespace N; [Ignore(\"x\")] partial class T {}",
            ignored,
        ),
        (
            "partial class T",
            "Test",
            "namespace M; [Ignore(\"x\")] partial class T {}",
            None,
        ),
        ("[TestFixture(Ignore = \"x\")] class T", "Test", "", ignored),
        ("class T", "Test", "[assembly: Explicit]", ignored),
        ("public class T", "TestMethod", "", Some("[TestClass]")),
        ("[TestClass] class T", "TestMethod", "", hidden),
        (
            "[TestClass] class T",
            "TestMethod",
            "[assembly: DiscoverInternals]",
            None,
        ),
        ("public abstract class T", "Fact", "", no_heir),
        (
            "public abstract class T",
            "Fact",
            &format!("{heir} {{}}"),
            None,
        ),
        (
            "public abstract class T",
            "Fact",
            "using N; public class H : T {}",
            None,
        ),
        (
            "public abstract class T",
            "Fact",
            "namespace M; public class H : T {}",
            no_heir,
        ),
        (
            "public abstract class T",
            "Fact",
            &format!("{heir} {{ public override void A() {{}} }}"),
            no_heir,
        ),
        (
            "public abstract class T : H",
            "Fact",
            "namespace N; abstract class H : T {}",
            no_heir,
        ),
        (
            "class T",
            "Test",
            "class TestAttribute : B {} class B : Attribute {}",
            None,
        ),
        (
            "public class T",
            "FunFact",
            "class FunFact : Attribute {}",
            Some("test"),
        ),
        ("public class T<V>", "Fact", "", no_heir),
        (
            "public class T<V>",
            "Fact",
            &format!("{heir}<int> {{}}"),
            None,
        ),
        ("[TestFixture(typeof(int))] class T<V>", "Test", "", None),
        (
            "class T : B",
            "Test",
            "class B { [SetUp] public void S() { Assert.Ignore(); } }",
            Some("set-up"),
        ),
        (
            "public class T",
            "Slow",
            "class SlowAttribute : FactAttribute {}",
            None,
        ),
        (
            "public class T",
            "Slow",
            "class Slow : FactAttribute { Slow() { Skip = \"x\"; } }",
            skipped,
        ),
    ] {
        let source =
            format!("namespace N;\n{class} {{\n// @@\n[{attribute}] public void A() {{}}\n}}");
        assert_verdict(&[("T.cs", &source), ("Other.cs", other)], cause);
    }
}

// req:covers csharp-projects
#[test]
fn a_file_counts_only_if_its_project_compiles_it() {
    let source = "public class T {\n// @@\n[Fact] void A() {}\n}";
    let left_out = Some("does not compile");
    for (project, items, cause) in [
        ("Project Sdk='S'", "", None),
        ("Project Sdk='S'", r"<Compile Remove='old\**'/>", left_out),
        (
            "Project Sdk='S'",
            "<Compile Remove='Old/T.cs' Condition='c'/>",
            None,
        ),
        (
            "Project Sdk='S'",
            "<Compile Remove='**'/><Compile Include='Old/*.cs'/>",
            None,
        ),
        ("Project", "<Compile Include='U.cs'/>", left_out),
        ("Project", r"<Compile Include='U.cs;Old\T.cs'/>", None),
    ] {
        let project = format!("<{project}><ItemGroup>{items}</ItemGroup></Project>");
        assert_verdict(&[("p/Old/T.cs", source), ("p/P.csproj", &project)], cause);
    }
}

// req:covers csharp-shared-files
#[test]
fn the_shared_build_files_above_a_project_decide_too() {
    let items = |items: &str| format!("<ItemGroup>{items}</ItemGroup>");
    let remove = items("<Compile Remove='Old/**'/>");
    let off = "<PropertyGroup><EnableDefaultCompileItems>false</EnableDefaultCompileItems></PropertyGroup>";
    let excludes = "<PropertyGroup><DefaultItemExcludes>$(DefaultItemExcludes);Old/**</DefaultItemExcludes></PropertyGroup>";
    let other_file = items(r"<Compile Include='$(Root)..\Shared\*.cs'/>");
    let any_file = items(r"<Compile Include='$(Root)**\*.cs'/>");
    for (extension, shared, own, is_left_out) in [
        ("targets", &*remove, "", true),
        ("props", &remove, "", false),
        ("targets", &items("<Compile Remove='$(Old)'/>"), "", false),
        ("props", excludes, "", true),
        ("props", excludes, &any_file, false),
        ("props", off, "", true),
        ("props", off, &off.replace("false", "true"), false),
        ("props", off, "<Import Project='Sources.props'/>", false),
        (
            "props",
            &off.replace("<PropertyGroup", "<PropertyGroup Condition='c'"),
            "",
            false,
        ),
        ("props", &any_file, off, true),
        ("props", &items("<Compile Include='Old/*.cs'/>"), off, false),
        (
            "targets",
            &items("<Compile Include='$(Version)'/>"),
            &remove,
            true,
        ),
        ("props", excludes, &excludes.replace("Old", "New"), true),
        (
            "props",
            excludes,
            &excludes.replace("$(DefaultItemExcludes);Old", "New"),
            false,
        ),
        ("targets", &other_file, &remove, true),
    ] {
        let files = [
            (
                "p/Old/T.cs",
                "public class T {\n// @@\n[Fact] void A() {}\n}",
            ),
            ("p/P.csproj", &format!("<Project Sdk='S'>{own}</Project>")),
            (
                &format!("Directory.Build.{extension}"),
                &format!("<Project>{shared}</Project>"),
            ),
        ];
        assert_verdict(&files, is_left_out.then_some("does not compile"));
    }
}

// req:covers csharp-whole-file
#[test]
fn a_cover_may_name_a_class_or_a_whole_file() {
    let source =
        "namespace N; public class T { [Fact] void A() {} [Fact(Skip = \"x\")] void B() {} }";
    let covers = "[[cover]]\nid = 'a'\ntest = 'T.cs'\n[[cover]]\nid = 'b'\ntest = 'T.cs::T'\n";
    let project = Project::with_ids("a b", &[("T.cs", source), ("overrides/o.toml", covers)]);
    assert_eq!(project.tests(), ["a T.cs", "b T.cs::T.A"]);
}

// req:covers csharp-filter
#[test]
fn the_filter_selects_each_test_in_each_class_that_runs_it() {
    let config = "[[runner]]\nname = 'dotnet'\npaths = '*.cs'\n\
                  command = ['dotnet', 'test', '--filter={tests}', '--results-directory', '{results}']";
    for (classes, filter) in [
        (
            "public class T { public class I { @@ [Theory] void A(int n) {} } }",
            "=N.T+I.A",
        ),
        (
            "public abstract class T { @@ [Fact] public void A() {} } public class U : T; public class V : U;",
            "=N.U.A|FullyQualifiedName=N.V.A",
        ),
        ("class T { @@ [Test] public void A() {} }", "=N.T.A"),
        (
            "class T { @@ [TestCase(1)] public void A(int n) {} }",
            "~N.T.A",
        ),
        (
            "class T { @@ [TestCaseSource(nameof(S))] public void A(int n) {} }",
            "~N.T.",
        ),
        (
            "[TestFixture(1)] class T { @@ [Test] public void A() {} }",
            "~N.T",
        ),
    ] {
        let source = format!(
            "namespace N; {}",
            classes.replace("@@", "\n// req:covers a\n")
        );
        let project = Project::with_ids("a", &[("T.cs", &source), ("reqmatrix.toml", config)]);
        let command = project.run("run --dry-run").stdout.replace('\'', "");
        let expected = format!(" --filter=FullyQualifiedName{filter} ");
        assert!(command.contains(&expected), "{command}");
    }
}
