//! The modules that macros declare. No macro is expanded, so where in doubt a file is taken to be
//! built. If it is not after all, its tests get no result.

use std::collections::BTreeSet;
use std::iter::successors;
use std::mem::take;
use std::sync::{Arc, LazyLock};

use regex::Regex;
use rustc_hash::FxHashMap;

use super::super::lexer::{identifier, lex};
use super::walk::{Scope, Walk};
use crate::files::paths;
use crate::frameworks::tokens::{Kind, Tokens};

#[derive(Default)]
pub struct Macros {
    /// The `macro_rules!` that have been read so far, by name.
    defined: FxHashMap<String, Arc<Rules>>,
    /// The modules whose declarations cannot all be read, and whose files are still to be added.
    open_modules: Vec<Scope>,
    opened: BTreeSet<Arc<str>>,
}

/// What the rules of a macro name outright.
#[derive(Clone, Default)]
struct Rules {
    modules: BTreeSet<String>,
    paths: BTreeSet<String>,
    /// They paste the name of a module or of a file together.
    computes_names: bool,
}

impl Macros {
    pub fn define(&mut self, name: &str, rules: &str) {
        static MODULE: LazyLock<Regex> =
            lazy_regex!(r"(?-u:\bmod\s+)([0-9A-Za-z_[^\x00-\x7f]]+)(?-u:\s*);");
        static PATH: LazyLock<Regex> = lazy_regex!(r#""([^"\s]+\.rs)""#);
        static COMPUTED: LazyLock<Regex> = lazy_regex!(r"(?-u)mod\s+\[<|include!\s*\(\s*concat!");
        let all = |pattern: &'static Regex| pattern.captures_iter(rules).map(|it| it[1].to_owned());
        // Each `cfg` may have a definition of its own, and any of them may be the one in use.
        let known = Arc::make_mut(self.defined.entry(name.to_owned()).or_default());
        known.modules.extend(all(&MODULE));
        known.paths.extend(all(&PATH));
        known.computes_names |= COMPUTED.is_match(rules);
    }

    /// Notes that the module of `scope` may declare any file in its folder.
    pub fn open(&mut self, scope: Scope) {
        if self.opened.insert(scope.module.clone()) {
            self.open_modules.push(scope);
        }
    }
}

impl Walk<'_> {
    /// Follows the call of the macro whose name is the token `name`.
    pub fn add_call(&mut self, tokens: &Tokens, name: usize, scope: Scope) {
        let input = name + 2;
        let mut strings = tokens
            .inside(input)
            .filter_map(|index| tokens.string(index));
        match tokens.at(name) {
            "include" => self.add_included_file(&strings.collect::<Vec<_>>(), scope),
            "dir" if crate_of(tokens, name) == "automod" => {
                self.add_folder(&strings.next().unwrap_or_default(), &scope);
            }
            _ => {
                self.add_items(tokens, tokens.inside(input), scope.clone());
                self.add_named_by_input(tokens, input, &scope);
                self.add_named_by_rules(tokens, name, scope);
            }
        }
    }

    /// Follows `include!("file.rs")`, or a `concat!` of these `strings`.
    fn add_included_file(&mut self, strings: &[String], scope: Scope) {
        let file = match strings {
            [variable, rest @ ..] if variable == "CARGO_MANIFEST_DIR" => {
                paths::join(self.package_folder, rest.concat().trim_start_matches('/'))
            }
            _ => paths::join(&scope.file_folder, &strings.concat()),
        };
        // A generated file may be absent. The `mod`s of one in `OUT_DIR` cannot reach the package.
        if self.files.source(&file).is_none() && !strings.iter().any(|it| it == "OUT_DIR") {
            self.macros.open(scope.clone());
        }
        self.add_file_at(&file, scope);
    }

    /// Follows `automod::dir!("folder")`, which declares each file directly in that folder.
    fn add_folder(&mut self, path_in_package: &str, scope: &Scope) {
        let files = self.files;
        let folder = files
            .tree
            .shortest(&paths::join(self.package_folder, path_in_package));
        for file in files.tree.names_below(&folder) {
            let stem = paths::file_name(file).strip_suffix(".rs");
            let stem = stem.filter(|stem| !matches!(*stem, "mod" | "lib" | "main"));
            let Some(stem) = stem.filter(|_| paths::folder(file) == folder) else {
                continue;
            };
            let mut name = stem.replace(|c: char| !c.is_alphanumeric(), "_");
            if name.starts_with(|c: char| c.is_ascii_digit()) {
                name.insert(0, '_');
            }
            let mut module = scope.child(&name);
            if name == stem {
                module.child_folder = paths::join(&folder, stem).into();
                self.add_file(file, module);
            } else {
                self.add_file_at(file, module);
            }
        }
    }

    /// Takes `name` in the input of `declare!(name)` for a module, if it has a file.
    fn add_named_by_input(&mut self, tokens: &Tokens, input: usize, scope: &Scope) {
        let has_children = !self.files.tree.names_below(&scope.child_folder).is_empty();
        for index in own_input(tokens, input) {
            match tokens.kind(index) {
                Some(Kind::Word) if has_children && may_name_module(tokens, index) => {
                    self.add_undeclared_module(scope.child(identifier(tokens, index).0));
                }
                Some(Kind::Str) if tokens.at(index).ends_with(".rs\"") => {
                    self.add_undeclared_file(&tokens.string(index).unwrap_or_default(), scope);
                }
                // The lexer skims braces that it does not expect items in.
                Some(Kind::Literal) if tokens.at(index).contains("mod ") => {
                    let inside = tokens
                        .at(index)
                        .strip_prefix('{')
                        .and_then(|it| it.strip_suffix('}'));
                    let inside = lex(inside.unwrap_or_default());
                    self.add_items(&inside, 0..inside.len(), scope.clone());
                }
                _ => {}
            }
        }
    }

    fn add_named_by_rules(&mut self, tokens: &Tokens, name: usize, scope: Scope) {
        let is_open = if let Some(rules) = self.macros.defined.get(tokens.at(name)).cloned() {
            for module in &rules.modules {
                self.add_undeclared_module(scope.child(module));
            }
            for path in &rules.paths {
                self.add_undeclared_file(path, &scope);
            }
            rules.computes_names
        } else {
            // The rules are in another crate, so the macro's path is all that there is to go by.
            suggests_modules(crate_of(tokens, name), tokens.at(name))
        };
        if is_open {
            self.macros.open(scope);
        }
    }

    /// Each file in the folder of an open module becomes the child that its path suggests. This
    /// comes last, so that it takes no file that is declared outright.
    pub fn add_files_of_open_modules(&mut self) {
        while !self.macros.open_modules.is_empty() {
            for scope in take(&mut self.macros.open_modules) {
                let files = self.files;
                for file in files.tree.names_below(&scope.child_folder) {
                    let in_folder = file[scope.child_folder.len()..].trim_start_matches('/');
                    let name = in_folder
                        .strip_suffix("/mod.rs")
                        .or(in_folder.strip_suffix(".rs"));
                    let is_new = self.tree.placements_of(file).is_empty();
                    if let Some(name) = name.filter(|name| is_new && !name.contains('/')) {
                        self.add_undeclared_module(scope.child(name));
                    }
                }
            }
        }
    }

    fn add_undeclared_module(&mut self, module: Scope) {
        if !self.tree.files_by_module.contains_key(&module.module) {
            self.add_usual_file(&module);
        }
    }

    fn add_undeclared_file(&mut self, path: &str, scope: &Scope) {
        let file = paths::join(&scope.file_folder, path);
        if self.tree.placements_of(&file).is_empty() {
            self.add_file_at(&file, scope.clone());
        }
    }
}

/// The tokens inside `input`, apart from the input of other macros, which is read in its turn.
fn own_input(tokens: &Tokens, input: usize) -> impl Iterator<Item = usize> {
    let next = |&index: &usize| {
        let is_other_input = tokens.before(index, 1) == "!";
        Some(if is_other_input {
            tokens.after(index)
        } else {
            index + 1
        })
    };
    let end = tokens.group_end(input);
    successors(Some(input + 1), next).take_while(move |&index| index < end)
}

/// Whether the path of a macro says that it declares modules, as `dirmod::all` and `import_modules` do.
/// `make_dirs` and `model` only have the same letters.
fn suggests_modules(crate_name: &str, name: &str) -> bool {
    let mut words = name.split('_').chain(crate_name.split('_'));
    name == "dir"
        || crate_name.ends_with("mod")
        || words.any(|word| matches!(word, "mod" | "mods" | "module" | "modules" | "automod"))
}

/// The `automod` of `automod::dir!`, or `""` if the macro's name stands alone.
fn crate_of<'a>(tokens: &Tokens<'a>, name: usize) -> &'a str {
    if tokens.before(name, 1) == ":" {
        tokens.before(name, 3)
    } else {
        ""
    }
}

/// Whether the word stands alone in a list, and is no part of a path, a call or a signature.
fn may_name_module(tokens: &Tokens, index: usize) -> bool {
    let is_in_path = tokens.before(index, 2) == ":" && tokens.before(index, 1) == ":"
        || tokens.reads(index + 1, &[":", ":"]);
    !is_in_path && !matches!(tokens.before(index, 1), "fn" | "use" | "." | "as")
}
