//! Reads the declarations of a Java file.

use std::ops::Range;

use super::header::{Annotation, Header, Modifiers, Visibility};
use super::syntax::{Method, Returns, SourceFile};
use crate::frameworks::tokens::{Kind, Tokens, past_unescaped};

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

pub fn read(file: &mut SourceFile) {
    read_declarations(file, 0..file.tokens.len(), None);
}

/// Reads the top level of the file, or the body of the class at `outer`.
fn read_declarations(file: &mut SourceFile, range: Range<usize>, outer: Option<usize>) {
    let tokens = file.tokens;
    let mut next = range.start;
    while let Some(declaration) = Declaration::read(tokens, next, range.end) {
        next = tokens.after(declaration.end);
        let rest = declaration.start + 1..declaration.end;
        match tokens.at(declaration.start) {
            "package" => file.package = tokens.spelled(rest),
            "import" => file.imports.push(tokens.spelled(rest)),
            // Fields and abstract methods end in `;` instead.
            _ if tokens.at(declaration.end) == "{" => add(file, declaration, outer),
            _ => {}
        }
    }
}

fn add<'a>(file: &mut SourceFile<'a>, declaration: Declaration<'a>, outer: Option<usize>) {
    let body = file.tokens.inside(declaration.end);
    if let Some(name) = declaration.class_name() {
        let supertypes = declaration.supertypes();
        let is_static = declaration.has("record") || declaration.has("interface");
        let mut header = declaration.into_header(file.tokens);
        header.modifiers.is_static |= is_static;
        let position = file.add_class(header, name, supertypes, outer);
        read_declarations(file, body, Some(position));
    } else if let (Some(name), Some(outer)) = (declaration.method_name, outer) {
        let returns = if declaration.has("void") {
            Returns::Void
        } else {
            Returns::Value
        };
        file.classes[outer].methods.push(Method {
            header: declaration.into_header(file.tokens),
            name,
            returns,
            body,
        });
    }
}

/// What stands before the body of a class or a method, or before a `;`.
#[derive(Default)]
struct Declaration<'a> {
    /// The index of its first token.
    start: usize,
    /// The index of the `{` or `;` that follows it.
    end: usize,
    annotations: Vec<Annotation<'a>>,
    /// Modifiers, keywords, types and names.
    words: Vec<&'a str>,
    /// The word before the parameters, if there are any.
    method_name: Option<&'a str>,
}

impl<'a> Declaration<'a> {
    /// Reads the one that begins at `start`. `None` if it has not ended before `limit`.
    fn read(tokens: &Tokens<'a>, start: usize, limit: usize) -> Option<Self> {
        let mut declaration = Self {
            start,
            ..Self::default()
        };
        let mut index = start;
        while index < limit {
            match tokens.at(index) {
                "{" | ";" => {
                    declaration.end = index;
                    return Some(declaration);
                }
                "@" => {
                    let (annotation, last) = Annotation::read(tokens, index, index + 1);
                    declaration.annotations.push(annotation);
                    index = last;
                }
                "(" => {
                    let name = tokens.before(index, 1);
                    declaration.method_name.get_or_insert(name);
                }
                word => declaration.words.push(word),
            }
            index = tokens.after(index);
        }
        None
    }

    fn has(&self, keyword: &str) -> bool {
        self.words.contains(&keyword)
    }

    fn into_header(self, tokens: &Tokens) -> Header<'a> {
        let visibility = if self.has("private") {
            Visibility::Private
        } else if self.has("public") {
            Visibility::Public
        } else {
            Visibility::Package
        };
        Header {
            span: tokens.span(self.start, self.end),
            modifiers: Modifiers {
                visibility,
                is_static: self.has("static"),
                is_abstract: self.has("abstract") || self.has("interface"),
                is_suspending: false,
            },
            annotations: self.annotations,
        }
    }

    /// The name of the class, record or interface, if this declares one.
    fn class_name(&self) -> Option<&'a str> {
        let is_record = |pair: &[&str]| pair[0] == "record" && Some(pair[1]) == self.method_name;
        let mut pairs = self.words.windows(2);
        let pair = pairs.find(|pair| matches!(pair[0], "class" | "interface") || is_record(pair));
        Some(pair?[1])
    }

    /// The types after `extends` and `implements`, without their packages and type arguments.
    fn supertypes(&self) -> Vec<&'a str> {
        let (mut names, mut depth, mut has_begun) = (Vec::new(), 0_usize, false);
        for &word in &self.words {
            match word {
                "<" => depth += 1,
                ">" => depth = depth.saturating_sub(1),
                _ if depth > 0 => {}
                "extends" | "implements" => has_begun = true,
                "permits" => break,
                "." => drop(names.pop()),
                _ if has_begun && word != "," => names.push(word),
                _ => {}
            }
        }
        names
    }
}
