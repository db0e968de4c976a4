//! A Java file as its package, imports, classes and methods.

use std::ops::Range;

use super::header::Header;
use crate::frameworks::tokens::{Kind, Tokens, past_unescaped};
use crate::model::TestName;

pub struct JavaFile<'a> {
    pub tokens: &'a Tokens<'a>,
    /// Empty for the default package.
    pub package: String,
    /// Such as `org.junit.Test` or `org.junit.*`.
    pub imports: Vec<String>,
    /// Each comes after the class that holds it.
    pub classes: Vec<Class<'a>>,
}

pub struct Class<'a> {
    pub header: Header<'a>,
    pub name: &'a str,
    /// Its name, after those of the classes around it.
    pub path: TestName,
    /// The position of the class that holds it.
    pub outer: Option<usize>,
    /// Those that have a body.
    pub methods: Vec<Method<'a>>,
}

pub struct Method<'a> {
    pub header: Header<'a>,
    pub name: &'a str,
}

pub fn lex(text: &str) -> Tokens<'_> {
    Tokens::lex(text, &mut comment_or_literal)
}

fn comment_or_literal(tokens: &mut Tokens, start: usize) -> Option<usize> {
    const TEXT_BLOCK: &str = r#"""""#;
    match tokens.text.as_bytes()[start..] {
        [b'"', b'"', b'"', ..] => {
            let end = past_unescaped(tokens.text, start + TEXT_BLOCK.len(), TEXT_BLOCK);
            Some(tokens.push(Kind::Str, start..end))
        }
        [b'"' | b'\'', ..] => Some(tokens.line_string(start)),
        _ => tokens.slash_comment(start),
    }
}

impl<'a> JavaFile<'a> {
    /// A file whose brackets do not balance has no classes.
    pub fn parse(tokens: &'a Tokens<'a>) -> Self {
        let mut file = Self {
            tokens,
            package: String::new(),
            imports: Vec::new(),
            classes: Vec::new(),
        };
        if tokens.unbalanced.is_none() {
            file.read_declarations(0..tokens.len(), None);
        }
        file
    }

    /// Reads the top level of the file, or the body of the class at `outer`.
    fn read_declarations(&mut self, range: Range<usize>, outer: Option<usize>) {
        let tokens = self.tokens;
        let mut next = range.start;
        while let Some(header) = Header::read(tokens, next, range.end) {
            next = tokens.after(header.end);
            let rest = header.start + 1..header.end;
            match tokens.at(header.start) {
                "package" => self.package = tokens.spelled(rest),
                "import" => self.imports.push(tokens.spelled(rest)),
                // Fields and abstract methods end in `;` instead.
                _ if tokens.at(header.end) == "{" => self.add_declaration(header, outer),
                _ => {}
            }
        }
    }

    fn add_declaration(&mut self, header: Header<'a>, outer: Option<usize>) {
        if let Some(name) = header.class_name() {
            let body = self.tokens.inside(header.end);
            let around = outer.map(|outer| self.classes[outer].path.clone());
            self.classes.push(Class {
                header,
                name,
                path: around.unwrap_or_default().child(name),
                outer,
                methods: Vec::new(),
            });
            self.read_declarations(body, Some(self.classes.len() - 1));
        } else if let (Some(name), Some(outer)) = (header.method_name, outer) {
            self.classes[outer].methods.push(Method { header, name });
        }
    }

    pub fn outer_of(&self, class: &Class) -> Option<&Class<'a>> {
        self.classes.get(class.outer?)
    }

    /// `class`, and then each class around it.
    pub fn outwards<'s>(&'s self, class: &'s Class<'a>) -> impl Iterator<Item = &'s Class<'a>> {
        std::iter::successors(Some(class), |class| self.outer_of(class))
    }

    /// `package.Outer$Inner`, which is how the JVM names a class.
    pub fn binary_name(&self, class: &Class) -> String {
        let classes = class.path.path.join("$");
        match self.package.as_str() {
            "" => classes,
            package => format!("{package}.{classes}"),
        }
    }
}

impl Class<'_> {
    pub fn is_abstract(&self) -> bool {
        self.header.has_keyword("abstract") || self.header.has_keyword("interface")
    }

    /// Whether each of its instances belongs to one of the class around it.
    pub fn is_inner(&self) -> bool {
        let is_static = ["static", "record", "interface"]
            .iter()
            .any(|keyword| self.header.has_keyword(keyword));
        self.outer.is_some() && !is_static
    }
}
