//! Follows `mod` declarations from the root of a target, as the compiler does.

use std::ops::Range;
use std::sync::{Arc, LazyLock};

use regex::bytes::Regex;

use super::super::attributes::PathAttribute;
use super::super::block::{Block, Declaration, DeclarationKind};
use super::super::cfg::Cfg;
use super::super::lexer::lex;
use super::macros::Macros;
use super::{Depth, ModuleTree, Placement};
use crate::diagnostic::limits;
use crate::files::paths;
use crate::frameworks::TestFiles;
use crate::frameworks::tokens::Tokens;

/// Files that each declare the next one twice would otherwise take exponential time.
const MAX_PLACEMENTS: usize = 32;

pub struct Walk<'a> {
    pub files: &'a TestFiles,
    pub package_folder: &'a str,
    pub tree: ModuleTree,
    pub macros: Macros,
    depth: Depth,
    /// The files that are being read, from the root down.
    open_files: Vec<String>,
}

/// Where the items that are being read stand.
#[derive(Clone)]
pub struct Scope {
    pub module: Arc<str>,
    pub built_if: Cfg,
    /// The folder in which `mod name;` looks for `name.rs`.
    pub child_folder: Arc<str>,
    /// The folder that a `#[path]` is relative to.
    pub path_base: Arc<str>,
    /// The folder that an `include!` is relative to.
    pub file_folder: Arc<str>,
    /// How many files and blocks lie around the items. It bounds the recursion.
    depth: usize,
}

impl Scope {
    /// The scope of its module `name`, whose own children are in the usual folder.
    pub fn child(&self, name: &str) -> Self {
        Self {
            module: [&self.module, name, "::"].concat().into(),
            child_folder: paths::join(&self.child_folder, name.trim_start_matches("r#")).into(),
            ..self.clone()
        }
    }

    fn only_if(&self, condition: Cfg) -> Self {
        let mut scope = self.clone();
        scope.built_if = scope.built_if.and(condition);
        scope
    }
}

impl<'a> Walk<'a> {
    pub fn from_root(
        files: &'a TestFiles,
        root: &str,
        package_folder: &'a str,
        depth: Depth,
    ) -> ModuleTree {
        let mut walk = Self {
            files,
            package_folder,
            tree: ModuleTree::default(),
            macros: Macros::default(),
            depth,
            open_files: Vec::new(),
        };
        let scope = Scope {
            module: Arc::default(),
            built_if: Cfg::ALWAYS,
            child_folder: Arc::default(),
            path_base: Arc::default(),
            file_folder: Arc::default(),
            depth: 0,
        };
        walk.add_file_at(root, scope);
        if depth == Depth::Whole {
            walk.add_files_of_open_modules();
        }
        walk.tree
    }

    /// Adds a file that was named by its path. Its children lie beside it.
    pub fn add_file_at(&mut self, file: &str, mut scope: Scope) {
        scope.child_folder = paths::folder(file).into();
        self.add_file(file, scope);
    }

    /// Adds whichever of `name.rs` and `name/mod.rs` exists, for the `module` of that name.
    pub fn add_usual_file(&mut self, module: &Scope) {
        let folder = &module.child_folder;
        let beside = [folder, ".rs"].concat();
        let tree = &self.files.tree;
        // The listing answers at once, where the disk would be asked about every folder on the way.
        if tree.is_listed(&beside) && tree.names_below(folder).is_empty() {
            if self.depth == Depth::Plain && tree.link_target(&beside).is_none() {
                return self.place(&beside, module);
            }
            return self.add_file(&beside, module.clone());
        }
        self.add_file(&beside, module.clone());
        self.add_file(&format!("{folder}/mod.rs"), module.clone());
    }

    /// Adds `file` and the modules that it declares.
    pub fn add_file(&mut self, file: &str, mut scope: Scope) {
        let file = self.files.tree.shortest(file);
        let is_too_common = self.tree.placements_of(&file).len() >= MAX_PLACEMENTS;
        if is_too_common || self.open_files.contains(&file) {
            return;
        }
        let Some(source) = self.files.source(&file) else {
            return;
        };
        self.place(&file, &scope);
        if let Some(real_file) = self.files.tree.link_target(&file) {
            self.place_link(&file, real_file, &scope);
        }
        if self.may_declare_modules(&source.text, &scope) {
            scope.file_folder = paths::folder(&file).into();
            scope.path_base = scope.file_folder.clone();
            let tokens = lex(&source.text);
            if tokens.unbalanced.is_some() {
                self.macros.open(scope.clone());
            }
            self.open_files.push(file);
            self.add_items(&tokens, 0..tokens.len(), scope);
            self.open_files.pop();
        }
    }

    fn place(&mut self, file: &str, scope: &Scope) {
        let file = Arc::<str>::from(file);
        let placements = self.tree.placements_by_file.entry(file.clone());
        placements.or_default().push(Placement {
            module: scope.module.clone(),
            built_if: scope.built_if.clone(),
            is_root: self.open_files.is_empty() && scope.module.is_empty(),
        });
        let module_files = self.tree.files_by_module.entry(scope.module.clone());
        let module_files = module_files.or_default();
        if !module_files.contains(&file) {
            module_files.push(file);
        }
    }

    /// The tests of a linked file count under its real path, so its results must lead there alone.
    fn place_link(&mut self, link: &str, real_file: &str, scope: &Scope) {
        if self
            .files
            .tree
            .files()
            .binary_search(&real_file.into())
            .is_ok()
        {
            self.place(real_file, scope);
            if let Some(files) = self.tree.files_by_module.get_mut(&scope.module) {
                files.retain(|file| **file != *link);
            }
        }
    }

    /// Most files are leaves of the tree, and need not be lexed.
    fn may_declare_modules(&self, text: &str, scope: &Scope) -> bool {
        static SIGN: LazyLock<Regex> =
            lazy_regex!(r"(?-u)mod\s+([$\[]|[^\s;]+\s*;)|include!|automod|dir!");
        SIGN.is_match(text.as_bytes())
            || !self.files.tree.names_below(&scope.child_folder).is_empty()
    }

    pub fn add_items(&mut self, tokens: &Tokens, range: Range<usize>, mut scope: Scope) {
        scope.depth += 1;
        if scope.depth >= limits::NESTING {
            return;
        }
        let block = Block::read(tokens, range);
        scope.built_if = scope.built_if.and(block.built_if);
        for declaration in &block.declarations {
            let own_scope = || scope.only_if(declaration.attributes.built_if.clone());
            let body = declaration.body;
            match declaration.kind {
                DeclarationKind::Function { .. } => {}
                DeclarationKind::Module { name } => {
                    self.add_module(tokens, declaration, own_scope().child(name));
                }
                DeclarationKind::MacroRules { name } => {
                    self.macros
                        .define(name, &tokens.text[tokens.span(body, body)]);
                }
                DeclarationKind::MacroCall { .. } if self.depth == Depth::Plain => {}
                DeclarationKind::MacroCall { name } => self.add_call(tokens, name, own_scope()),
                DeclarationKind::Branch => self.add_items(tokens, tokens.inside(body), own_scope()),
            }
        }
    }

    /// Follows `mod name;` or `mod name { .. }`.
    fn add_module(&mut self, tokens: &Tokens, declaration: &Declaration, mut module: Scope) {
        let explicit_paths = &declaration.attributes.paths;
        self.tree
            .files_by_module
            .entry(module.module.clone())
            .or_default();
        if tokens.at(declaration.body) == "{" {
            // On an inline module, `#[path]` names a folder.
            if let Some(explicit) = explicit_paths.first() {
                module.child_folder = paths::join(&module.path_base, &explicit.path).into();
            }
            module.path_base = module.child_folder.clone();
            return self.add_items(tokens, tokens.inside(declaration.body), module);
        }
        // The first `#[path]` that holds names the file.
        for PathAttribute { path, condition } in explicit_paths {
            let file = paths::join(&module.path_base, path);
            self.add_file_at(&file, module.only_if(condition.clone()));
            module = module.only_if(condition.clone().negated());
        }
        if explicit_paths.iter().all(|it| it.condition != Cfg::ALWAYS) {
            self.add_usual_file(&module);
            // Its file may be generated, or not checked out.
            if self.tree.files_of(&module.module).is_empty() {
                self.macros.open(module);
            }
        }
    }
}
