//! The module tree of one target, which says which files it builds, and what their tests are called.
//!
//! A module is named here by the prefix that it gives its tests: `net::http::`, or `""` for the root.

mod macros;
mod walk;

use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::cfg::Cfg;
use crate::frameworks::{CaseLookup, TestFile, TestFiles};
use crate::model::TestId;

#[derive(Default)]
pub struct ModuleTree {
    /// An inline module has no files. With `include!`, or a `path` for each platform, a module has
    /// several.
    files_by_module: FxHashMap<Arc<str>, SmallVec<[Arc<str>; 1]>>,
    placements_by_file: FxHashMap<Arc<str>, SmallVec<[Placement; 1]>>,
}

/// How much of a target is read.
#[derive(Clone, Copy, PartialEq)]
pub enum Depth {
    /// Only the plain `mod` declarations of the files that have a folder of their own. That finds
    /// nearly every file while reading few, and finds none that `Whole` does not.
    Plain,
    Whole,
}

/// One place of a file in the tree.
#[derive(Clone)]
pub struct Placement {
    pub module: Arc<str>,
    /// The `cfg` of the declarations that lead to the file.
    pub built_if: Cfg,
    pub is_root: bool,
}

impl ModuleTree {
    /// Follows the `mod` declarations from the file at `root`.
    pub fn read(files: &TestFiles, root: &str, package_folder: &str, depth: Depth) -> Self {
        walk::Walk::from_root(files, root, package_folder, depth)
    }

    pub fn files(&self) -> impl Iterator<Item = &Arc<str>> {
        self.placements_by_file.keys()
    }

    /// Empty if the file at `path` is not part of this target.
    pub fn placements_of(&self, path: &str) -> &[Placement] {
        self.placements_by_file
            .get(path)
            .map_or(&[], SmallVec::as_slice)
    }

    /// The tests that the binary could mean by `name`.
    ///
    /// The name does not say which of its modules have files. So `a::b::c` is looked for as `c` in
    /// the files of `a::b`, then as `b::c` in those of `a`, and then whole in those of the root.
    pub fn tests_named(&self, name: &str, files: &TestFiles) -> Vec<TestId> {
        let mut tests = Vec::new();
        for (module, name_in_file) in splits(name) {
            // One platform may have a module inline and another in a file, so the search goes on
            // after a find. From then on, only a test of exactly that name is a rival.
            let fits = if tests.is_empty() {
                could_report
            } else {
                TestFile::declares
            };
            let paths = self
                .files_of(module)
                .iter()
                .filter(|path| self.may_build(path));
            let fitting = paths
                .filter_map(|path| files.get(path))
                .filter(|file| fits(file, name_in_file));
            tests.extend(fitting.map(|file| file.id(name_in_file)));
        }
        tests
    }

    /// The innermost module of the test called `name`, in each file that could hold it.
    pub fn modules_around(&self, name: &str, files: &TestFiles) -> Vec<TestId> {
        let nearest = splits(name).find(|(module, _)| !self.files_of(module).is_empty());
        let Some((module, name_in_file)) = nearest else {
            return Vec::new();
        };
        let inline = name_in_file
            .rsplit_once("::")
            .map_or("", |(inline, _)| inline);
        let paths = self.files_of(module).iter();
        paths.map(|path| files.id(path, inline)).collect()
    }

    fn may_build(&self, path: &str) -> bool {
        self.placements_of(path)
            .iter()
            .any(|it| it.built_if != Cfg::NEVER)
    }

    fn files_of(&self, module: &str) -> &[Arc<str>] {
        self.files_by_module
            .get(module)
            .map_or(&[], SmallVec::as_slice)
    }
}

/// A module can have the name of a test beside it, and its tests are no cases of that test.
fn could_report(file: &TestFile, name: &str) -> bool {
    file.find(name).is_some() && !matches!(file.find_case(name), CaseLookup::Absent(_))
}

/// Each way to cut a test's `name` into the module of a file and the rest, the longest module first.
fn splits(name: &str) -> impl Iterator<Item = (&str, &str)> {
    let lengths = name
        .rmatch_indices("::")
        .map(|(start, _)| start + "::".len());
    lengths.chain([0]).map(|length| name.split_at(length))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::frameworks::testing::project;

    /// Checks the module of each of the `(path, text, module)`. The first file is the root.
    fn assert_modules(cases: &[(&str, &str, Option<&str>)]) {
        let contents: Vec<_> = cases.iter().map(|&(path, text, _)| (path, text)).collect();
        let (_folder, files) = project(&contents);
        let tree = ModuleTree::read(&files, contents[0].0, "", Depth::Whole);
        for &(path, _, module) in cases {
            let first = tree.placements_of(path).first();
            assert_eq!(first.map(|it| &*it.module), module, "{path}");
        }
    }

    #[test]
    fn declared_modules_are_found_in_their_usual_files() {
        assert_modules(&[
            (
                "src/lib.rs",
                "pub mod a; mod r#type; mod inline { mod c; }",
                Some(""),
            ),
            (
                "src/a.rs",
                "cfg_if! { if #[cfg(unix)] { mod b; } }",
                Some("a::"),
            ),
            ("src/a/b/mod.rs", "", Some("a::b::")),
            ("src/type.rs", "", Some("r#type::")),
            ("src/inline/c.rs", "", Some("inline::c::")),
            ("src/c.rs", "", None),
        ]);
    }

    #[test]
    fn a_path_attribute_is_relative_to_its_file_or_its_inline_module() {
        let source = r#"
            #[cfg_attr(unix, path = "os/unix.rs")]
            #[cfg_attr(windows, path = "os/windows.rs")]
            mod os;
            #[path = "folder"]
            mod inline { #[path = "file.rs"] mod b; }"#;
        assert_modules(&[
            ("src/lib.rs", "mod a;", Some("")),
            ("src/a.rs", source, Some("a::")),
            ("src/os/unix.rs", "mod pipe;", Some("a::os::")),
            ("src/os/windows.rs", "", Some("a::os::")),
            ("src/os/pipe.rs", "", Some("a::os::pipe::")),
            ("src/folder/file.rs", "", Some("a::inline::b::")),
        ]);
    }

    #[test]
    fn a_path_in_another_items_attribute_does_not_move_a_module() {
        let source = r#"#[template(path = "page.html")] struct Page { n: u8 } mod tests;"#;
        assert_modules(&[
            ("src/lib.rs", source, Some("")),
            ("src/tests.rs", "", Some("tests::")),
        ]);
    }

    #[test]
    fn an_included_file_is_part_of_the_module_and_may_form_a_cycle() {
        assert_modules(&[
            ("src/lib.rs", r#"mod a { include!("part.rs"); }"#, Some("")),
            ("src/part.rs", r#"include!("lib.rs");"#, Some("a::")),
        ]);
    }

    #[test]
    fn undeclared_files_count_only_below_a_module_with_a_macro() {
        assert_modules(&[
            ("tests/all/main.rs", "mod cases;", Some("")),
            ("tests/all/cases.rs", "dirmod::all!();", Some("cases::")),
            ("tests/all/cases/a.rs", "", Some("cases::a::")),
            ("tests/all/cases/b/mod.rs", "", Some("cases::b::")),
            ("tests/all/forgotten.rs", "", None),
        ]);
    }

    #[test]
    fn automod_declares_the_files_of_the_folder_that_it_names() {
        assert_modules(&[
            (
                "tests/all.rs",
                r#"automod::dir!(pub "tests/cases");"#,
                Some(""),
            ),
            ("tests/cases/1-a.rs", "", Some("_1_a::")),
            ("tests/cases/deeper/b.rs", "", None),
            ("tests/other.rs", "", None),
        ]);
    }

    #[test]
    fn a_macro_declares_the_modules_that_its_rules_or_its_input_name() {
        let rules = "macro_rules! root { ($($n:ident),*) => { mod a; $(mod $n;)* } }";
        assert_modules(&[
            ("src/lib.rs", "#[macro_use] mod rules; root!(b);", Some("")),
            ("src/rules.rs", rules, Some("rules::")),
            ("src/a.rs", "", Some("a::")),
            ("src/b.rs", "", Some("b::")),
            ("src/c.rs", "", None),
        ]);
    }

    #[test]
    fn a_module_is_found_in_any_braces_of_a_macros_input() {
        let source = "cfg_select! { unix => { mod a; } _ => {} } wrap! { group { mod b; } }";
        assert_modules(&[
            ("src/lib.rs", source, Some("")),
            ("src/a.rs", "", Some("a::")),
            ("src/b.rs", "", Some("b::")),
        ]);
    }

    #[test]
    fn a_module_that_cannot_be_read_may_declare_any_file_in_its_folder() {
        assert_modules(&[
            ("src/lib.rs", "mod absent; mod broken;", Some("")),
            ("src/absent/a.rs", "", Some("absent::a::")),
            ("src/broken.rs", "fn f() { mod b;", Some("broken::")),
            ("src/broken/b.rs", "", Some("broken::b::")),
            ("src/c.rs", "", None),
        ]);
    }

    #[test]
    fn a_name_in_two_versions_of_a_module_could_be_either() {
        let library = "#[cfg(unix)] mod os { #[test] fn t() {} } #[cfg(windows)] mod os;";
        let (_folder, files) =
            project(&[("src/lib.rs", library), ("src/os.rs", "#[test] fn t() {}")]);
        let tree = ModuleTree::read(&files, "src/lib.rs", "", Depth::Whole);
        let expected = [files.id("src/os.rs", "t"), files.id("src/lib.rs", "os::t")];
        assert_eq!(tree.tests_named("os::t", &files), expected);
    }

    #[test]
    fn a_reported_name_is_split_where_its_file_begins() {
        let (_folder, files) = project(&[
            ("src/lib.rs", "mod a; mod tests { #[test] fn works() {} }"),
            ("src/a.rs", "mod tests { #[rstest] fn works() {} }"),
        ]);
        let tree = ModuleTree::read(&files, "src/lib.rs", "", Depth::Whole);
        let named = |name| tree.tests_named(name, &files);
        assert_eq!(
            named("tests::works"),
            [files.id("src/lib.rs", "tests::works")]
        );
        assert_eq!(
            named("a::tests::works::case_1"),
            [files.id("src/a.rs", "tests::works::case_1")]
        );
        assert_eq!(named("a::works"), []);
    }
}
