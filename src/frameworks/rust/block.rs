//! Reads one list of items: a file, an inline module or the input of a macro.

use std::mem::{replace, take};
use std::ops::Range;

use super::attributes::Attributes;
use super::cfg::Cfg;
use super::lexer::{ends_item, identifier};
use crate::frameworks::tokens::{Kind, Tokens};

pub struct Block<'a> {
    /// What its inner attributes say, such as `#![cfg(unix)]`.
    pub built_if: Cfg,
    /// The first token after its inner attributes.
    pub first_item: usize,
    pub declarations: Vec<Declaration<'a>>,
}

pub struct Declaration<'a> {
    pub attributes: Attributes<'a>,
    /// The `#` of its first attribute, or else its first word.
    pub first: usize,
    /// Its body, its `;`, or the bracket that opens its input.
    pub body: usize,
    pub kind: DeclarationKind<'a>,
}

#[derive(Clone, Copy)]
pub enum DeclarationKind<'a> {
    Function {
        keyword: usize,
        name: &'a str,
    },
    Module {
        name: &'a str,
    },
    /// The call of a macro, whose name is the token `name`.
    MacroCall {
        name: usize,
    },
    MacroRules {
        name: &'a str,
    },
    /// Braces inside the input of a macro, such as a branch of `cfg_if!`.
    Branch,
}

impl<'a> Block<'a> {
    pub fn read(tokens: &Tokens<'a>, range: Range<usize>) -> Self {
        let mut inner = Attributes::default();
        let mut index = range.start;
        while tokens.reads(index, &["#", "!", "["]) {
            inner.add(tokens, index + 3, Cfg::ALWAYS);
            index = tokens.after(index + 2);
        }
        let reader = Reader {
            tokens,
            end: range.end,
            attributes: Attributes::default(),
            first: index,
            earlier_branches: Cfg::NEVER,
            is_cfg_select: tokens.before(range.start, 3) == "cfg_select",
        };
        Self {
            built_if: inner.built_if,
            first_item: index,
            declarations: reader.read_all(),
        }
    }
}

struct Reader<'t, 'a> {
    tokens: &'t Tokens<'a>,
    end: usize,
    /// The attributes that have been read since the last item ended.
    attributes: Attributes<'a>,
    /// The token after the last item.
    first: usize,
    /// When one of the branches so far of an `if` and its `else`s is taken.
    earlier_branches: Cfg,
    /// The block is the input of `cfg_select!`, whose arms are `predicate => { .. }`.
    is_cfg_select: bool,
}

impl<'a> Reader<'_, 'a> {
    fn read_all(mut self) -> Vec<Declaration<'a>> {
        let tokens = self.tokens;
        let mut declarations = Vec::new();
        let mut index = self.first;
        while index < self.end {
            if tokens.reads(index, &["#", "["]) {
                index += 1;
                self.attributes.add(tokens, index + 1, Cfg::ALWAYS);
            } else if let Some((kind, body)) = self.declaration_at(index) {
                declarations.push(self.finish(kind, body));
                index = body;
            } else if ends_item(tokens, index) || tokens.at(index) == "," {
                self.attributes = Attributes::default();
                self.first = index + 1;
            }
            index = tokens.after(index);
        }
        declarations
    }

    /// The declaration that the token at `index` opens, with its body.
    fn declaration_at(&self, index: usize) -> Option<(DeclarationKind<'a>, usize)> {
        let tokens = self.tokens;
        let is_named = tokens.kind(index + 1) == Some(Kind::Word);
        Some(match tokens.at(index) {
            "fn" if is_named => {
                let (name, _) = identifier(tokens, index + 1);
                let mut rest = tokens.siblings(index..self.end);
                let body = rest.find(|&index| ends_item(tokens, index));
                let keyword = index;
                let function = DeclarationKind::Function { keyword, name };
                (function, body.unwrap_or(self.end - 1))
            }
            "mod" if is_named => {
                let (name, body) = identifier(tokens, index + 1);
                (DeclarationKind::Module { name }, body)
            }
            "macro_rules" if tokens.at(index + 1) == "!" => {
                let name = tokens.at(index + 2);
                (DeclarationKind::MacroRules { name }, index + 3)
            }
            "{" => (DeclarationKind::Branch, index),
            _ if tokens.at(index + 1) == "!" && tokens.kind(index + 2) == Some(Kind::Open) => {
                (DeclarationKind::MacroCall { name: index }, index + 2)
            }
            _ => return None,
        })
    }

    fn finish(&mut self, kind: DeclarationKind<'a>, body: usize) -> Declaration<'a> {
        let mut attributes = take(&mut self.attributes);
        let first = replace(&mut self.first, self.tokens.after(body));
        if matches!(kind, DeclarationKind::Branch) {
            attributes.built_if = self.condition_of_branch(first, body, attributes.built_if);
        }
        Declaration {
            attributes,
            first,
            body,
            kind,
        }
    }

    /// When the branch from `first` to `body` is taken. `cfg` is what its attributes say.
    fn condition_of_branch(&mut self, first: usize, body: usize, cfg: Cfg) -> Cfg {
        let tokens = self.tokens;
        let is_arm = tokens.before(body, 1) == ">" && self.is_cfg_select;
        let mut earlier = replace(&mut self.earlier_branches, Cfg::NEVER);
        if !is_arm && tokens.at(first) != "else" {
            earlier = Cfg::NEVER;
        }
        let is_if_cfg =
            tokens.reads(first, &["if", "#"]) || tokens.reads(first, &["else", "if", "#"]);
        let own = if is_arm {
            Cfg::read(tokens, first)
        } else if is_if_cfg {
            cfg
        } else {
            // A condition that is no `cfg` may go either way.
            cfg.and(Cfg::Unknown)
        };
        self.earlier_branches = earlier.clone().or(own.clone());
        own.and(earlier.negated())
    }
}
