//! The tests and inline modules of one Rust file, as far as the file itself tells.

use std::ops::Range;

use super::attributes::{Attributes, Expansion};
use super::block::{Block, Declaration, DeclarationKind};
use super::cfg::Cfg;
use super::placeholder::is_placeholder;
use crate::frameworks::tokens::Tokens;
use crate::frameworks::{Group, Header};
use crate::model::TestName;

#[derive(Default)]
pub struct Contents<'a> {
    pub tests: Vec<Function<'a>>,
    /// The file's `fn main`, which is the test of a target that has no harness.
    pub main: Option<Function<'a>>,
    pub groups: Vec<Group>,
    pub headers: Vec<Header>,
}

pub struct Function<'a> {
    /// With the inline modules around it.
    pub name: TestName,
    pub span: Range<usize>,
    /// When the file has it as a test.
    pub built_if: Cfg,
    pub attributes: Attributes<'a>,
    pub is_placeholder: bool,
}

impl<'a> Contents<'a> {
    pub fn read(tokens: &Tokens<'a>) -> Self {
        let mut contents = Self::default();
        let block = Block::read(tokens, 0..tokens.len());
        if let Some(doc) = inner_doc(tokens, 0..tokens.start(block.first_item)) {
            contents
                .groups
                .push(Group::named(TestName::default(), 0..tokens.text.len()).with_doc(Some(doc)));
        }
        let file = Scope {
            module: TestName::default(),
            built_if: Cfg::ALWAYS,
            is_in_macro: false,
        };
        contents.add_block(tokens, block, &file);
        contents
    }

    /// Adds the attributes that start at the token `first`.
    fn add_headers(&mut self, tokens: &Tokens, mut first: usize) {
        while tokens.reads(first, &["#", "["]) {
            self.headers
                .push(Header::attribute(tokens.span(first, first + 1)));
            first = tokens.after(first + 1);
        }
    }

    fn add_block(&mut self, tokens: &Tokens<'a>, block: Block<'a>, outer: &Scope) {
        let built_if = outer.built_if.clone().and(block.built_if);
        for declaration in block.declarations {
            let mut scope = Scope {
                module: outer.module.clone(),
                built_if: built_if
                    .clone()
                    .and(declaration.attributes.built_if.clone()),
                is_in_macro: outer.is_in_macro,
            };
            let body = declaration.body;
            match declaration.kind {
                DeclarationKind::Function { keyword, name } => {
                    let test_if = declaration.attributes.test_if(tokens, keyword);
                    if test_if != Cfg::NEVER {
                        scope.built_if = scope.built_if.and(test_if);
                        self.add_headers(tokens, declaration.first);
                        self.tests.push(scope.function(tokens, name, declaration));
                    } else if name == "main" && scope.module.path.is_empty() {
                        self.main = Some(scope.function(tokens, name, declaration));
                    }
                }
                DeclarationKind::Module { name } if tokens.at(body) == "{" => {
                    let block = Block::read(tokens, tokens.inside(body));
                    let opening = tokens.start(body)..tokens.start(block.first_item);
                    scope.module = scope.module.child(name);
                    let group =
                        Group::named(scope.module.clone(), tokens.span(declaration.first, body));
                    self.groups.push(group.with_doc(inner_doc(tokens, opening)));
                    self.add_headers(tokens, declaration.first);
                    scope.is_in_macro |= declaration.attributes.expansion != Expansion::Single;
                    self.add_block(tokens, block, &scope);
                }
                // Macros such as `proptest!` and `cfg_if!` leave their items in the calling module.
                DeclarationKind::MacroCall { .. } | DeclarationKind::Branch => {
                    scope.is_in_macro = true;
                    self.add_block(tokens, Block::read(tokens, tokens.inside(body)), &scope);
                }
                DeclarationKind::Module { .. } | DeclarationKind::MacroRules { .. } => {}
            }
        }
    }
}

/// What an item inherits from those around it.
struct Scope {
    module: TestName,
    built_if: Cfg,
    is_in_macro: bool,
}

impl Scope {
    fn function<'a>(self, tokens: &Tokens, name: &str, declared: Declaration<'a>) -> Function<'a> {
        let mut attributes = declared.attributes;
        if self.is_in_macro && attributes.expansion == Expansion::Single {
            attributes.expansion = Expansion::Unknown;
        }
        Function {
            name: self.module.child(name),
            span: tokens.span(declared.first, declared.body),
            built_if: self.built_if,
            attributes,
            is_placeholder: is_placeholder(tokens.at(declared.body)),
        }
    }
}

/// From the first to the last `//!` or `/*!` comment among the bytes of `opening`.
fn inner_doc(tokens: &Tokens, opening: Range<usize>) -> Option<Range<usize>> {
    let before = |offset| tokens.comments.partition_point(|it| it.start < offset);
    let comments = tokens
        .comments
        .get(before(opening.start)..before(opening.end))?;
    let is_inner = |it: &&Range<usize>| tokens.text.as_bytes().get(it.start + 2) == Some(&b'!');
    let mut docs = comments.iter().filter(is_inner);
    let first = docs.next()?;
    Some(first.start..docs.next_back().unwrap_or(first).end)
}
