//! The classes and traits of one file, with no regard to any other file.

use std::ops::Range;
use std::sync::Arc;

use super::metadata::Marks;
use super::names::{Namespace, name_at, names_in};
use super::{body, providers};
use crate::frameworks::ItemKind;
use crate::frameworks::tokens::{Kind, Tokens};

pub struct Class {
    pub path: Arc<str>,
    /// With its namespace, as are `parent` and `traits`.
    pub name: String,
    pub form: Form,
    pub parent: Option<String>,
    pub traits: Vec<String>,
    pub span: Range<usize>,
    pub marks: Marks,
    /// Those that have a body.
    pub methods: Vec<Method>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    Concrete,
    Abstract,
    Trait,
}

pub struct Method {
    pub name: String,
    pub span: Range<usize>,
    pub is_public: bool,
    pub marks: Marks,
    /// Whether it always skips the test that runs it.
    pub skip: ItemKind,
    pub is_placeholder: bool,
    /// It always calls the method that it overrides.
    pub calls_parent: bool,
    /// What it gives if it is used as a data provider, where the source says.
    pub data_sets: Option<Vec<String>>,
}

/// The tokens up to a `;`, or through a pair of braces.
#[derive(Clone, Copy)]
struct Declaration {
    first: usize,
    /// Its `;` or its `{`.
    last: usize,
}

impl Declaration {
    fn all(tokens: &Tokens, range: Range<usize>) -> Vec<Self> {
        let mut first = range.start;
        let mut declarations = Vec::new();
        for index in tokens.siblings(range) {
            if tokens.at(index) == "php" && tokens.before(index, 1) == "?" {
                first = index + 1;
            } else if tokens.at(index) == ";"
                // The braces of `use A\{B, C};` end nothing.
                || (tokens.at(index) == "{" && tokens.before(index, 1) != "\\")
            {
                declarations.push(Self { first, last: index });
                first = tokens.after(index);
            }
        }
        declarations
    }

    /// The first word that is no modifier. Attributes come before it too.
    fn keyword(self, tokens: &Tokens) -> Option<usize> {
        const MODIFIERS: &str = "abstract final private protected public readonly static";
        let is_keyword = |&index: &usize| {
            tokens.kind(index) == Some(Kind::Word)
                && !MODIFIERS.split(' ').any(|word| word == tokens.at(index))
        };
        tokens.siblings(self.first..self.last).find(is_keyword)
    }

    fn find(self, tokens: &Tokens, word: &str) -> Option<usize> {
        let mut indices = tokens.siblings(self.first..self.last);
        indices.find(|&index| tokens.at(index) == word)
    }
}

/// Those at the top level. A class that a function or a condition declares may never come to be.
pub fn classes(path: &str, tokens: &Tokens) -> Vec<Arc<Class>> {
    let mut classes = Vec::new();
    if tokens.unbalanced.is_none() {
        read_namespace(&path.into(), tokens, 0..tokens.len(), "", &mut classes);
    }
    classes
}

fn read_namespace(
    path: &Arc<str>,
    tokens: &Tokens,
    range: Range<usize>,
    name: &str,
    classes: &mut Vec<Arc<Class>>,
) {
    let mut namespace = Namespace::new(name);
    for declaration in Declaration::all(tokens, range) {
        let Some(keyword) = declaration.keyword(tokens) else {
            continue;
        };
        let (name, _) = name_at(tokens, keyword + 1);
        let last = declaration.last;
        match (tokens.at(keyword), tokens.at(last)) {
            ("namespace", "{") => read_namespace(path, tokens, tokens.inside(last), name, classes),
            ("namespace", _) => namespace = Namespace::new(name),
            ("use", _) => namespace.import(tokens, keyword + 1..last, ""),
            ("class" | "trait", "{") if !name.is_empty() => {
                let class = Class::read(path, tokens, declaration, keyword, &namespace);
                classes.push(Arc::new(class));
            }
            _ => {}
        }
    }
}

impl Class {
    fn read(
        path: &Arc<str>,
        tokens: &Tokens,
        declaration: Declaration,
        keyword: usize,
        namespace: &Namespace,
    ) -> Self {
        let form = match (tokens.at(keyword), declaration.find(tokens, "abstract")) {
            ("trait", _) => Form::Trait,
            (_, Some(_)) => Form::Abstract,
            _ => Form::Concrete,
        };
        let extends = declaration.find(tokens, "extends");
        let mut class = Self {
            path: path.clone(),
            name: namespace.qualify(tokens.at(keyword + 1)),
            form,
            parent: extends.map(|index| namespace.resolve(name_at(tokens, index + 1).0)),
            traits: Vec::new(),
            span: tokens.span(declaration.first, declaration.last),
            marks: Marks::of(tokens, declaration.first..keyword, namespace),
            methods: Vec::new(),
        };
        for member in Declaration::all(tokens, tokens.inside(declaration.last)) {
            let Some(keyword) = member.keyword(tokens) else {
                continue;
            };
            match (tokens.at(keyword), tokens.at(member.last)) {
                ("use", _) => {
                    let names = names_in(tokens, keyword + 1..member.last);
                    (class.traits).extend(names.map(|(name, _)| namespace.resolve(name)));
                }
                ("function", "{") => {
                    (class.methods).push(Method::read(tokens, member, keyword, namespace));
                }
                _ => {}
            }
        }
        class
    }
}

impl Method {
    fn read(tokens: &Tokens, member: Declaration, keyword: usize, namespace: &Namespace) -> Self {
        let returns_reference = tokens.at(keyword + 1) == "&";
        let name = tokens.at(keyword + 1 + usize::from(returns_reference));
        let has = |modifier| member.find(tokens, modifier).is_some();
        let body = member.last;
        Self {
            name: name.to_owned(),
            span: tokens.span(member.first, body),
            is_public: !has("private") && !has("protected"),
            marks: Marks::of(tokens, member.first..keyword, namespace),
            skip: body::skip(tokens, body),
            is_placeholder: body::is_placeholder(tokens, body),
            calls_parent: body::calls_parent(tokens, body, name),
            data_sets: providers::data_sets(tokens, body),
        }
    }

    /// Whether its author may have meant it for a test.
    pub fn looks_like_test(&self) -> bool {
        self.name.starts_with("test")
            || self.marks.attributes.is_test
            || self.marks.docblock.is_test
    }
}
