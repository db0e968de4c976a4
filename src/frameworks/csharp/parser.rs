//! Reads the declarations of a C# file from its tokens.

use std::ops::Range;

use super::attributes::Attribute;
use super::body::Body;
use super::lexer;
use super::syntax::{Class, Declaration, File, Method, TypeName, dotted};
use crate::frameworks::conditionals::Conditionals;
use crate::frameworks::tokens::{Kind, Tokens};

const MODIFIERS: [&str; 17] = [
    "public",
    "private",
    "protected",
    "internal",
    "file",
    "static",
    "abstract",
    "sealed",
    "partial",
    "virtual",
    "override",
    "new",
    "async",
    "unsafe",
    "extern",
    "readonly",
    "ref",
];

/// A file whose brackets do not balance has no classes.
pub fn parse(text: &str) -> File {
    let (tokens, conditionals) = lexer::lex(text);
    let mut parser = Parser {
        tokens: &tokens,
        conditionals: &conditionals,
        file: File::default(),
    };
    if tokens.unbalanced.is_none() {
        parser.read_members(0..tokens.len(), String::new(), None);
    }
    parser.file
}

/// The tokens of one declaration or directive.
struct Member {
    start: usize,
    /// After its attributes and modifiers.
    signature: Range<usize>,
    /// Its `{`, or else its `;`.
    last: usize,
}

struct Parser<'a> {
    tokens: &'a Tokens<'a>,
    conditionals: &'a Conditionals,
    file: File,
}

impl Parser<'_> {
    /// Reads the top level of the file, a namespace, or the body of the class at `outer`.
    fn read_members(&mut self, range: Range<usize>, mut namespace: String, outer: Option<usize>) {
        let tokens = self.tokens;
        let mut next = range.start;
        while next < range.end {
            if tokens.reads(next, &["[", "assembly", ":"]) {
                let attributes = Attribute::all_in(tokens, next);
                self.file.assembly_attributes.extend(attributes);
                next = tokens.after(next);
                continue;
            }
            let Some(member) = self.member_in(next..range.end) else {
                return;
            };
            next = tokens.after(member.last);
            let after = |words: usize| tokens.spelled(member.signature.start + words..member.last);
            match (tokens.at(member.signature.start), outer) {
                ("using", _) => self.file.usings.push(after(1)),
                ("global", None) => self.file.global_usings.push(after(2)),
                ("namespace", _) if tokens.at(member.last) == ";" => namespace = after(1),
                ("namespace", _) => {
                    let inner = dotted(&namespace, &after(1));
                    self.read_members(tokens.inside(member.last), inner, None);
                }
                ("class" | "record" | "struct", _) => self.add_class(&member, &namespace, outer),
                ("interface" | "enum" | "delegate", _) | (_, None) => {}
                (_, Some(class)) => {
                    let method = self.method(&member);
                    self.file.classes[class].methods.extend(method);
                }
            }
        }
    }

    /// The member that `range` opens with.
    fn member_in(&self, range: Range<usize>) -> Option<Member> {
        let tokens = self.tokens;
        let is_prefix = |text: &str| text == "[" || MODIFIERS.contains(&text);
        let mut rest = tokens.siblings(range.clone());
        let first = rest.find(|&index| !is_prefix(tokens.at(index)))?;
        // The `=` of `operator ==` opens no value.
        let is_operator = |index| (1..=3).any(|back| tokens.before(index, back) == "operator");
        let ends_signature = |&index: &usize| match tokens.at(index) {
            "=" => !is_operator(index),
            text => matches!(text, "{" | ";"),
        };
        let end = tokens.siblings(first..range.end).find(ends_signature)?;
        let mut value = tokens.siblings(end..range.end);
        let last = match tokens.at(end) {
            "=" => value.find(|&index| tokens.at(index) == ";")?,
            _ => end,
        };
        Some(Member {
            start: range.start,
            signature: first..end,
            last,
        })
    }

    fn declaration(&self, member: &Member, name: usize) -> Declaration {
        let (tokens, conditionals) = (self.tokens, self.conditionals);
        let (mut attributes, mut modifiers) = (Vec::new(), Vec::new());
        for index in tokens.siblings(member.start..member.signature.start) {
            attributes.extend(Attribute::all_in(tokens, index));
            modifiers.extend(MODIFIERS.iter().find(|own| **own == tokens.at(index)));
        }
        let offset = tokens.start(name);
        let is_dead = conditionals.is_dead(offset);
        attributes.retain(|attribute| is_dead || !conditionals.is_dead(attribute.span.start));
        for attribute in &mut attributes {
            attribute.is_conditional =
                !conditionals.are_compiled_together(attribute.span.start, offset);
        }
        Declaration {
            name: tokens.at(name).trim_start_matches('@').to_owned(),
            attributes,
            modifiers,
            span: tokens.span(member.start, member.last),
            is_dead,
        }
    }

    fn add_class(&mut self, member: &Member, namespace: &str, outer: Option<usize>) {
        let tokens = self.tokens;
        let mut name = member.signature.start + 1;
        name += usize::from(matches!(tokens.at(name), "class" | "struct"));
        if tokens.kind(name) != Some(Kind::Word) {
            return;
        }
        let end = member.signature.end;
        let base = tokens
            .siblings(name..end)
            .take_while(|&index| tokens.at(index) != "where")
            .find(|&index| tokens.at(index) == ":");
        self.file.classes.push(Class {
            declaration: self.declaration(member, name),
            namespace: namespace.to_owned(),
            arity: arity(tokens, name + 1..end),
            outer,
            base: base.map(|colon| type_name(tokens, colon + 1..end)),
            methods: Vec::new(),
        });
        let own = Some(self.file.classes.len() - 1);
        self.read_members(tokens.inside(member.last), namespace.to_owned(), own);
    }

    fn method(&self, member: &Member) -> Option<Method> {
        let (tokens, signature) = (self.tokens, &member.signature);
        // A tuple in the return type has brackets too, but follows no name.
        let mut name = None;
        let mut outside = outside_type_arguments(tokens, signature.clone());
        let parameters = outside.find(|&index| {
            if tokens.kind(index) == Some(Kind::Word) {
                name = Some(index);
            }
            tokens.at(index) == "(" && name.is_some()
        })?;
        let body = match tokens.at(signature.end) {
            "=" => signature.end + 2..member.last,
            _ => member.last..tokens.after(member.last),
        };
        Some(Method {
            declaration: self.declaration(member, name?),
            return_type: tokens.spelled(signature.start..name?),
            has_parameters: !tokens.inside(parameters).is_empty(),
            body: Body::read(tokens, self.conditionals, body),
        })
    }
}

/// The siblings in `range`, each with how many pairs of `<` and `>` it is in or is one of.
fn with_angle_depth(tokens: &Tokens, range: Range<usize>) -> impl Iterator<Item = (usize, usize)> {
    tokens.siblings(range).scan(0_usize, |depth, index| {
        let own = *depth + usize::from(tokens.at(index) == "<");
        *depth = own.saturating_sub(usize::from(tokens.at(index) == ">"));
        Some((index, own))
    })
}

/// The siblings in `range` that are not between `<` and `>`.
fn outside_type_arguments(tokens: &Tokens, range: Range<usize>) -> impl Iterator<Item = usize> {
    let depths = with_angle_depth(tokens, range);
    depths.filter_map(|(index, depth)| (depth == 0).then_some(index))
}

/// How many type parameters or arguments `range` opens with.
fn arity(tokens: &Tokens, range: Range<usize>) -> usize {
    let inside = with_angle_depth(tokens, range);
    inside
        .take_while(|&(_, depth)| depth > 0)
        .filter(|&(index, depth)| depth == 1 && matches!(tokens.at(index), "<" | ","))
        .count()
}

/// The name of the type that `range` opens with.
fn type_name(tokens: &Tokens, range: Range<usize>) -> TypeName {
    let (mut names, mut last) = (Vec::new(), range.start);
    let outside = outside_type_arguments(tokens, range.clone());
    for index in outside.take_while(|&index| !matches!(tokens.at(index), "," | "(" | "where")) {
        if tokens.kind(index) == Some(Kind::Word) && tokens.at(index) != "global" {
            names.push(tokens.at(index));
            last = index;
        }
    }
    TypeName {
        dotted: names.join("."),
        arity: arity(tokens, last + 1..range.end),
    }
}
