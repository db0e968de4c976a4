//! A Swift file as its types, extensions and functions.

use std::ops::Range;

use super::attributes::Attribute;
use super::body::Body;
use super::lexer;
use crate::frameworks::conditionals::Conditionals;
use crate::frameworks::tokens::{Kind, Tokens};
use crate::model::TestName;

const MODIFIERS: [&str; 16] = [
    "public",
    "open",
    "package",
    "internal",
    "fileprivate",
    "private",
    "final",
    "static",
    "override",
    "mutating",
    "nonisolated",
    "dynamic",
    "required",
    "convenience",
    "consuming",
    "borrowing",
];

#[derive(Default)]
pub struct File {
    pub imports_xctest: bool,
    pub blocks: Vec<Block>,
    pub functions: Vec<Function>,
}

/// The declaration of a type, or an extension of one.
pub struct Block {
    /// The name of the type, after those of the types around it.
    pub name: TestName,
    pub is_extension: bool,
    /// The first name after the `:` of a class.
    pub base: Option<String>,
    pub is_generic: bool,
    pub is_private: bool,
    pub attributes: Vec<Attribute>,
    pub span: Range<usize>,
}

pub struct Function {
    /// The position of the block that holds it.
    pub block: Option<usize>,
    pub name: String,
    /// The label of each parameter with a `:` after it, as in `_:to:`.
    pub labels: String,
    pub is_private: bool,
    pub is_static: bool,
    pub returns_value: bool,
    pub attributes: Vec<Attribute>,
    pub span: Range<usize>,
    /// It is under `#if false`.
    pub is_dead: bool,
    pub body: Body,
}

impl File {
    /// A file whose brackets do not balance has no declarations.
    pub fn parse(text: &str) -> Self {
        let (tokens, conditionals) = lexer::lex(text);
        let mut parser = Parser {
            tokens: &tokens,
            conditionals: &conditionals,
            file: Self::default(),
        };
        if tokens.unbalanced.is_none() {
            parser.read_declarations(0..tokens.len(), None);
        }
        parser.file
    }

    pub fn block_of(&self, function: &Function) -> Option<&Block> {
        self.blocks.get(function.block?)
    }
}

impl Function {
    /// Whether it is a test of Swift Testing.
    pub fn is_marked(&self) -> bool {
        self.attributes.iter().any(|own| own.name == "Test")
    }

    pub fn is_set_up(&self) -> bool {
        matches!(&*self.name, "setUp" | "setUpWithError" | "init")
    }

    pub fn is_hook(&self) -> bool {
        self.is_set_up() || matches!(&*self.name, "tearDown" | "tearDownWithError" | "invokeTest")
    }
}

/// The attributes and modifiers that open a declaration.
struct Prefix<'a> {
    start: usize,
    attributes: Vec<Attribute>,
    modifiers: Vec<&'a str>,
    /// The token after them.
    keyword: usize,
}

impl Prefix<'_> {
    fn has_any(&self, modifiers: [&str; 2]) -> bool {
        self.modifiers.iter().any(|own| modifiers.contains(own))
    }

    fn is_private(&self) -> bool {
        self.has_any(["private", "fileprivate"])
    }
}

struct Parser<'a> {
    tokens: &'a Tokens<'a>,
    conditionals: &'a Conditionals,
    file: File,
}

impl<'a> Parser<'a> {
    /// Reads the top level of the file, or the body of the block at `outer`.
    fn read_declarations(&mut self, range: Range<usize>, outer: Option<usize>) {
        let tokens = self.tokens;
        let mut next = range.start;
        while next < range.end {
            let prefix = self.prefix_at(next);
            let keyword = prefix.keyword;
            next = tokens.after(keyword);
            self.file.imports_xctest |= tokens.reads(keyword, &["import", "XCTest"]);
            if !opens_declaration(tokens, keyword) {
                continue;
            }
            // A function of a library may have no body.
            let mut rest = tokens.siblings(next..range.end);
            let end = rest.find(|&it| tokens.at(it) == "{" || opens_declaration(tokens, it));
            let Some(body) = end.filter(|&index| tokens.at(index) == "{") else {
                continue;
            };
            next = tokens.after(body);
            match tokens.at(keyword) {
                "func" | "init" => self.add_function(prefix, body, outer),
                _ => self.add_block(prefix, body, outer),
            }
        }
    }

    fn prefix_at(&self, start: usize) -> Prefix<'a> {
        let tokens = self.tokens;
        let (mut attributes, mut modifiers, mut next) = (Vec::new(), Vec::new(), start);
        loop {
            let word = tokens.at(next);
            if word == "@" && tokens.kind(next + 1) == Some(Kind::Word) {
                let (attribute, after) = Attribute::read(tokens, next);
                attributes.push(attribute);
                next = after;
            } else if is_modifier(tokens, next) {
                modifiers.push(word);
                next += 1;
            } else {
                let keyword = next;
                return Prefix {
                    start,
                    attributes,
                    modifiers,
                    keyword,
                };
            }
        }
    }

    fn add_block(&mut self, prefix: Prefix, body: usize, outer: Option<usize>) {
        let (tokens, keyword) = (self.tokens, prefix.keyword);
        let outer = outer.map(|outer| &self.file.blocks[outer]);
        let (names, after) = dotted_name(tokens, keyword + 1);
        let mut name = outer.map(|it| it.name.clone()).unwrap_or_default();
        name.path.extend(names.into_iter().map(Into::into));
        let colon = tokens.siblings(after..body).find(|&index| {
            tokens.at(index) == ":" && (index == after || tokens.before(index, 1) == ">")
        });
        let base = colon.filter(|_| tokens.at(keyword) == "class");
        self.file.blocks.push(Block {
            name,
            is_extension: tokens.at(keyword) == "extension",
            base: base.and_then(|colon| dotted_name(tokens, colon + 1).0.pop()),
            is_generic: tokens.at(after) == "<",
            is_private: prefix.is_private() || outer.is_some_and(|it| it.is_private),
            span: tokens.span(prefix.start, body),
            attributes: prefix.attributes,
        });
        if tokens.at(keyword) != "protocol" {
            self.read_declarations(tokens.inside(body), Some(self.file.blocks.len() - 1));
        }
    }

    fn add_function(&mut self, prefix: Prefix, body: usize, block: Option<usize>) {
        let tokens = self.tokens;
        let name = prefix.keyword + usize::from(tokens.at(prefix.keyword) == "func");
        let Some(parameters) = tokens.siblings(name..body).find(|&it| tokens.at(it) == "(") else {
            return;
        };
        let mut effects = tokens.siblings(parameters..body);
        let arrow = effects.find(|&index| tokens.reads(index, &["-", ">"]));
        let result = arrow.map(|arrow| tokens.spelled(arrow + 2..body));
        self.file.functions.push(Function {
            block,
            name: without_backticks(tokens.at(name)),
            labels: labels(tokens, parameters),
            is_private: prefix.is_private(),
            is_static: prefix.has_any(["static", "class"]),
            returns_value: result.is_some_and(|result| result != "Void" && result != "()"),
            span: tokens.span(prefix.start, body),
            is_dead: self.conditionals.is_dead(tokens.start(name)),
            body: Body::read(tokens, self.conditionals, body),
            attributes: prefix.attributes,
        });
    }
}

fn is_modifier(tokens: &Tokens, index: usize) -> bool {
    let next = tokens.at(index + 1);
    // The same words are names in `.open` and `let a = package`.
    let is_name = matches!(tokens.before(index, 1), "." | "=");
    match tokens.at(index) {
        "class" => {
            matches!(next, "func" | "var" | "let" | "subscript") || MODIFIERS.contains(&next)
        }
        word => MODIFIERS.contains(&word) && !is_name,
    }
}

/// Whether the token is the keyword of a type, an extension or a function.
fn opens_declaration(tokens: &Tokens, index: usize) -> bool {
    let has_name = tokens.kind(index + 1) == Some(Kind::Word) && !tokens.opens_line(index + 1);
    let is_keyword = match tokens.at(index) {
        "func" | "init" => true,
        "class" | "struct" | "enum" | "actor" | "extension" | "protocol" => has_name,
        _ => false,
    };
    is_keyword && !matches!(tokens.before(index, 1), "." | "import")
}

/// The parts of the name that starts at `index`, and the index after it.
fn dotted_name(tokens: &Tokens, mut index: usize) -> (Vec<String>, usize) {
    let mut names = vec![without_backticks(tokens.at(index))];
    while tokens.at(index + 1) == "." && tokens.kind(index + 2) == Some(Kind::Word) {
        index += 2;
        names.push(without_backticks(tokens.at(index)));
    }
    (names, index + 1)
}

/// A comma may also part the arguments of a generic type, and no `:` follows that one.
fn labels(tokens: &Tokens, parameters: usize) -> String {
    let starts = tokens
        .split_at_commas(parameters)
        .into_iter()
        .map(|it| it.start);
    starts
        .filter(|&start| tokens.at(start + 1) == ":" || tokens.at(start + 2) == ":")
        .filter(|&start| tokens.kind(start) == Some(Kind::Word))
        .map(|start| without_backticks(tokens.at(start)) + ":")
        .collect()
}

pub fn without_backticks(name: &str) -> String {
    name.replace('`', "")
}
