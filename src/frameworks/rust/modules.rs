//! The module tree of one target, which says what a file's tests are called inside the binary.
//!
//! A module is named here by the prefix that it gives its tests: `net::http::`, or `""` for the root.

use std::collections::BTreeMap;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::lexer::{ends_item, identifier, lex};
use crate::diagnostic::limits;
use crate::files::paths;
use crate::frameworks::TestFiles;
use crate::frameworks::tokens::{Kind, Tokens};
use crate::model::TestId;

#[derive(Default)]
pub struct ModuleTree {
    /// An inline module has no files. With `include!`, or a `path` for each platform, a module has
    /// several.
    files_by_module: BTreeMap<String, Vec<String>>,
    module_by_file: FxHashMap<String, String>,
}

impl ModuleTree {
    /// Follows the `mod` declarations from the file at `root`.
    pub fn read(files: &TestFiles, root: &str) -> Self {
        let mut builder = Builder {
            files,
            tree: Self::default(),
        };
        builder.add_file(root, "", paths::folder(root), 0);
        // The folder of any other root, such as `tests/api.rs`, is shared with other targets.
        if matches!(paths::file_name(root), "lib.rs" | "main.rs") {
            builder.add_modules_from_macros(paths::folder(root));
        }
        builder.tree
    }

    /// `None` if the file at `path` is not part of this target.
    pub fn module_of(&self, path: &str) -> Option<&str> {
        self.module_by_file.get(path).map(String::as_str)
    }

    /// The tests that the binary could mean by `name`.
    ///
    /// The name does not say which of its modules have files. So `a::b::c` is looked for as `c` in
    /// the files of `a::b`, then as `b::c` in those of `a`, and then whole in those of the root.
    pub fn tests_named(&self, name: &str, files: &TestFiles) -> Vec<TestId> {
        let module_lengths = name
            .rmatch_indices("::")
            .map(|(start, _)| start + "::".len());
        for length in module_lengths.chain([0]) {
            let (module, name_in_file) = name.split_at(length);
            let tests: Vec<TestId> = self
                .files_of(module)
                .iter()
                .filter_map(|path| files.get(path))
                .filter(|file| file.find(name_in_file).is_some())
                .map(|file| file.id(name_in_file))
                .collect();
            if !tests.is_empty() {
                return tests;
            }
        }
        Vec::new()
    }

    fn files_of(&self, module: &str) -> &[String] {
        self.files_by_module.get(module).map_or(&[], Vec::as_slice)
    }
}

struct Builder<'a> {
    files: &'a TestFiles,
    tree: ModuleTree,
}

/// Where the items that are being read stand.
#[derive(Clone, Copy)]
struct Scope<'a> {
    tokens: &'a Tokens<'a>,
    file: &'a str,
    module: &'a str,
    /// The folder in which `mod name;` looks for `name.rs`.
    child_folder: &'a str,
    /// The folder that a `#[path]` is relative to.
    path_base: &'a str,
    /// How many files and blocks lie around the items. It bounds the recursion.
    depth: usize,
}

impl Builder<'_> {
    /// Adds `file` and the modules that it declares. A file that is reached twice keeps its first
    /// module, which also ends any cycle.
    fn add_file(&mut self, file: &str, module: &str, child_folder: &str, depth: usize) {
        if depth >= limits::NESTING || self.tree.module_by_file.contains_key(file) {
            return;
        }
        let Some(source) = self.files.source(file) else {
            return;
        };
        let tree = &mut self.tree;
        tree.module_by_file.insert(file.into(), module.into());
        let module_files = tree.files_by_module.entry(module.into()).or_default();
        module_files.push(file.into());

        let tokens = lex(&source.text);
        let scope = Scope {
            tokens: &tokens,
            file,
            module,
            child_folder,
            path_base: paths::folder(file),
            depth,
        };
        self.add_items(0..tokens.len(), scope);
    }

    fn add_items(&mut self, range: Range<usize>, mut scope: Scope) {
        scope.depth += 1;
        if scope.depth >= limits::NESTING {
            return;
        }
        let tokens = scope.tokens;
        // The values of the `#[path]` attributes of the item that is being read.
        let mut explicit_paths = Vec::new();
        for index in tokens.siblings(range) {
            match tokens.at(index) {
                "[" => explicit_paths.extend(path_attributes(index, scope)),
                "include" if tokens.reads(index, &["include", "!", "("]) => {
                    self.add_included_file(index + 2, scope);
                }
                "mod" => self.add_module(index, &explicit_paths, scope),
                // The input of a macro such as `cfg_if!`.
                "{" if !is_module_body(tokens, index) => {
                    self.add_items(tokens.inside(index), scope);
                }
                _ => {}
            }
            if ends_item(tokens, index) {
                explicit_paths.clear();
            }
        }
    }

    /// Follows `include!("file.rs")`, whose `(` is at `arguments`.
    fn add_included_file(&mut self, arguments: usize, scope: Scope) {
        let tokens = scope.tokens;
        let literal = tokens
            .inside(arguments)
            .find(|&index| tokens.kind(index) == Some(Kind::Str));
        if let Some(path) = literal.and_then(|index| tokens.string(index)) {
            let file = paths::join(paths::folder(scope.file), &path);
            self.add_file(&file, scope.module, paths::folder(&file), scope.depth);
        }
    }

    /// Follows `mod name;` or `mod name { .. }`, whose `mod` is at `keyword`.
    fn add_module(&mut self, keyword: usize, explicit_paths: &[String], scope: Scope) {
        let (name, body) = identifier(scope.tokens, keyword + 1);
        let module = format!("{}{name}::", scope.module);
        let default_folder = paths::join(scope.child_folder, name.trim_start_matches("r#"));
        self.tree.files_by_module.entry(module.clone()).or_default();

        if scope.tokens.at(body) == "{" {
            // On an inline module, `#[path]` names a folder.
            let folder = explicit_paths.first().unwrap_or(&default_folder);
            let inline = Scope {
                module: &module,
                child_folder: folder,
                path_base: folder,
                ..scope
            };
            self.add_items(scope.tokens.inside(body), inline);
        } else if explicit_paths.is_empty() {
            for ending in [".rs", "/mod.rs"] {
                let file = format!("{default_folder}{ending}");
                self.add_file(&file, &module, &default_folder, scope.depth);
            }
        } else {
            for file in explicit_paths {
                self.add_file(file, &module, paths::folder(file), scope.depth);
            }
        }
    }

    /// A macro can declare modules that no `mod` names. Where a module seems to use such a macro,
    /// each file in its folder becomes the child that its path suggests. If that file is not built
    /// after all, its tests just get no result.
    fn add_modules_from_macros(&mut self, root_folder: &str) {
        let files = self.files;
        for file in files.below(root_folder) {
            let below_root = file[root_folder.len()..].trim_start_matches('/');
            let Some(stem) = below_root.strip_suffix(".rs") else {
                continue;
            };
            // Both `net/http.rs` and `net/http/mod.rs` give `net/http`.
            let module_folder = stem.trim_end_matches("/mod");
            let module = module_at(module_folder);
            let parent = module_at(paths::folder(module_folder));
            let is_known = self.tree.files_by_module.contains_key(&module)
                || self.tree.module_by_file.contains_key(&**file);
            if !is_known && self.declares_modules_by_macro(&parent) {
                self.add_file(file, &module, &paths::join(root_folder, module_folder), 0);
            }
        }
    }

    /// Whether `module` uses the automod crate, or has a macro with `mod $name` in it.
    fn declares_modules_by_macro(&self, module: &str) -> bool {
        let paths = self.tree.files_of(module).iter();
        let mut sources = paths.filter_map(|path| self.files.source(path));
        sources.any(|source| source.text.contains("automod") || source.text.contains("mod $"))
    }
}

/// The files that the attribute whose `[` is at `bracket` names with `path = ".."`. That may stand
/// alone, or inside a `cfg_attr`.
fn path_attributes(bracket: usize, scope: Scope) -> impl Iterator<Item = String> {
    let tokens = scope.tokens;
    tokens
        .inside(bracket)
        .filter(|&key| tokens.reads(key, &["path", "="]))
        .filter_map(|key| tokens.string(key + 2))
        .map(move |path| paths::join(scope.path_base, &path))
}

/// Whether `brace` follows `mod name`, or the three tokens of `mod r#name`.
fn is_module_body(tokens: &Tokens, brace: usize) -> bool {
    let mut before = tokens.earlier_siblings(brace).take(3);
    before.any(|index| tokens.at(index) == "mod")
}

/// The module whose children are by default in `folder`, which is given from the target's root.
fn module_at(folder: &str) -> String {
    if folder.is_empty() {
        String::new()
    } else {
        format!("{}::", folder.replace('/', "::"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::frameworks::testing::project;

    /// Checks the module of each of the `(path, text, module)`. The first file is the root.
    fn assert_modules(cases: &[(&str, &str, Option<&str>)]) {
        let contents: Vec<_> = cases.iter().map(|&(path, text, _)| (path, text)).collect();
        let (_folder, files) = project(&contents);
        let tree = ModuleTree::read(&files, contents[0].0);
        for &(path, _, module) in cases {
            assert_eq!(tree.module_of(path), module, "{path}");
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
            ("tests/all/cases.rs", "automod::dir!();", Some("cases::")),
            ("tests/all/cases/a.rs", "", Some("cases::a::")),
            ("tests/all/cases/b/mod.rs", "", Some("cases::b::")),
            ("tests/all/forgotten.rs", "", None),
        ]);
    }

    #[test]
    fn a_reported_name_is_split_where_its_file_begins() {
        let (_folder, files) = project(&[
            ("src/lib.rs", "mod a; mod tests { #[test] fn works() {} }"),
            ("src/a.rs", "mod tests { #[rstest] fn works() {} }"),
        ]);
        let tree = ModuleTree::read(&files, "src/lib.rs");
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
