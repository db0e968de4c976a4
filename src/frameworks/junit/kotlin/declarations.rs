//! Reads the declarations of a Kotlin file, with the modifiers that they have once compiled.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::statements::{end_of, without_builder};
use super::values::{Origins, result_of};
use crate::frameworks::junit::header::{Annotation, Header, Modifiers, Visibility, last_name};
use crate::frameworks::junit::syntax::{Method, Returns, SourceFile};
use crate::frameworks::tokens::{Kind, Tokens};

const MODIFIERS: [&str; 23] = [
    "public",
    "private",
    "protected",
    "internal",
    "abstract",
    "sealed",
    "open",
    "final",
    "override",
    "inner",
    "companion",
    "data",
    "enum",
    "annotation",
    "value",
    "suspend",
    "inline",
    "infix",
    "operator",
    "tailrec",
    "external",
    "actual",
    "expect",
];

pub fn read(file: &mut SourceFile) {
    let mut reader = Reader {
        tokens: file.tokens,
        file,
        aliases: FxHashMap::default(),
        origins: Origins::default(),
    };
    reader.read_block(0..reader.tokens.len(), None);
}

struct Reader<'f, 'a> {
    tokens: &'a Tokens<'a>,
    file: &'f mut SourceFile<'a>,
    /// The real name for each `import … as Alias`.
    aliases: FxHashMap<&'a str, &'a str>,
    origins: Origins<'a>,
}

/// The annotations and modifiers before a keyword.
struct Prefix<'a> {
    start: usize,
    /// The index of the token after them.
    keyword: usize,
    annotations: Vec<Annotation<'a>>,
    modifiers: Vec<&'a str>,
}

impl<'a> Reader<'_, 'a> {
    /// Reads the top level of the file, or the body of the class at `outer`.
    fn read_block(&mut self, block: Range<usize>, outer: Option<usize>) {
        let tokens = self.tokens;
        let mut next = block.start;
        while next < block.end {
            let prefix = self.prefix(next, block.end);
            let keyword = prefix.keyword;
            let end = end_of(tokens, keyword, block.end);
            next = match tokens.at(keyword) {
                ";" => keyword + 1,
                "class" | "interface" | "object" => self.read_class(prefix, block.end, outer),
                other => {
                    match other {
                        "package" => self.file.package = dotted_name(tokens, keyword + 1..end),
                        "import" => self.read_import(keyword + 1..end),
                        "fun" => self.read_function(prefix, end, outer),
                        _ => {}
                    }
                    end
                }
            };
        }
    }

    fn prefix(&self, start: usize, limit: usize) -> Prefix<'a> {
        let tokens = self.tokens;
        let (mut index, mut annotations, mut modifiers) = (start, Vec::new(), Vec::new());
        while index < limit {
            let word = tokens.at(index);
            if word == "@" {
                // As in `@get:Rule`.
                let name = index + if tokens.at(index + 2) == ":" { 3 } else { 1 };
                let (mut annotation, last) = Annotation::read(tokens, index, name);
                annotation.name = self
                    .aliases
                    .get(annotation.name)
                    .unwrap_or(&annotation.name);
                annotations.push(annotation);
                index = last;
            } else if MODIFIERS.contains(&word) || tokens.reads(index, &["fun", "interface"]) {
                modifiers.push(word);
            } else {
                break;
            }
            index = tokens.after(index);
        }
        Prefix {
            start,
            keyword: index,
            annotations,
            modifiers,
        }
    }

    fn read_import(&mut self, mut name: Range<usize>) {
        let tokens = self.tokens;
        let own_name = tokens.before(name.end, 1);
        if tokens.before(name.end, 2) == "as" {
            self.aliases.insert(own_name, tokens.before(name.end, 3));
            name.end -= 2;
        }
        let path = dotted_name(tokens, name);
        self.origins.add(own_name, &path);
        self.file.imports.push(path);
    }

    /// Returns the index after the class.
    fn read_class(&mut self, prefix: Prefix<'a>, limit: usize, outer: Option<usize>) -> usize {
        let tokens = self.tokens;
        let keyword = prefix.keyword;
        let mut end = end_of(tokens, keyword, limit);
        let has_name = keyword + 1 < end && tokens.kind(keyword + 1) == Some(Kind::Word);
        let body_before = |end| find(tokens, keyword..end, "{");
        // A primary constructor that has annotations may start on a line of its own.
        if body_before(end).is_none() {
            let constructor = self.prefix(end, limit).keyword;
            if tokens.at(constructor) == "constructor" {
                end = end_of(tokens, constructor, limit);
            }
        }
        let body = body_before(end);
        let name = if has_name {
            name_at(tokens, keyword + 1)
        } else {
            "Companion"
        };
        let modifiers = Modifiers {
            visibility: match prefix.visibility() {
                Visibility::Private if outer.is_some() => Visibility::Private,
                Visibility::Private => Visibility::Package,
                // JUnit 4 needs a public constructor, which an object lacks.
                _ if tokens.at(keyword) == "object" => Visibility::Package,
                other => other,
            },
            is_static: !prefix.has("inner"),
            is_abstract: prefix.has("abstract")
                || prefix.has("sealed")
                || tokens.at(keyword) == "interface",
            is_suspending: false,
        };
        let supertypes = supertypes(tokens, keyword + 1..body.unwrap_or(end));
        let end = body.map_or(end, |body| tokens.after(body));
        let header = prefix.into_header(tokens, end, modifiers);
        let position = self.file.add_class(header, name, supertypes, outer);
        if let Some(body) = body {
            self.read_block(tokens.inside(body), Some(position));
        }
        end
    }

    /// Reads the function that ends before `end`, unless it has no body.
    fn read_function(&mut self, prefix: Prefix<'a>, end: usize, outer: Option<usize>) {
        let tokens = self.tokens;
        let Some(parameters) = find(tokens, prefix.keyword..end, "(") else {
            return;
        };
        let after_parameters = tokens.after(parameters);
        let mut rest = tokens.siblings(after_parameters..end);
        let Some(opening) = rest.find(|&index| matches!(tokens.at(index), "{" | "=")) else {
            return;
        };
        let is_block = tokens.at(opening) == "{";
        let body = if is_block {
            tokens.inside(opening)
        } else {
            opening + 1..end
        };
        let returns = if tokens.at(after_parameters) == ":" {
            match tokens.at(last_name(tokens, after_parameters + 1)) {
                // On the JVM, `TestResult` is another name for `Unit`.
                "Unit" | "TestResult" => Returns::Void,
                _ => Returns::Value,
            }
        } else if is_block {
            Returns::Void
        } else {
            result_of(tokens, body.clone(), &self.origins)
        };
        let is_static = prefix.annotations.iter().any(|own| own.name == "JvmStatic");
        let modifiers = Modifiers {
            visibility: prefix.visibility(),
            is_static,
            is_abstract: false,
            is_suspending: prefix.has("suspend"),
        };
        let method = Method {
            header: prefix.into_header(tokens, end, modifiers),
            name: name_at(tokens, parameters - 1),
            returns,
            body: without_builder(tokens, body),
        };
        self.methods_of(outer, is_static).push(method);
    }

    /// Where a function goes that is declared in the class at `position`. A static one of a
    /// companion object is a method of the class around that.
    fn methods_of(&mut self, position: Option<usize>, is_static: bool) -> &mut Vec<Method<'a>> {
        let Some(position) = position else {
            return &mut self.file.functions;
        };
        let class = &self.file.classes[position];
        let owner = class
            .outer
            .filter(|_| is_static && class.name == "Companion");
        &mut self.file.classes[owner.unwrap_or(position)].methods
    }
}

impl<'a> Prefix<'a> {
    fn has(&self, modifier: &str) -> bool {
        self.modifiers.contains(&modifier)
    }

    fn visibility(&self) -> Visibility {
        let declared = self.modifiers.iter().find_map(|&modifier| match modifier {
            "private" => Some(Visibility::Private),
            "protected" => Some(Visibility::Package),
            "internal" => Some(Visibility::Module),
            _ => None,
        });
        declared.unwrap_or(Visibility::Public)
    }

    /// `end` is the index after the declaration.
    fn into_header(self, tokens: &Tokens, end: usize, modifiers: Modifiers) -> Header<'a> {
        Header {
            span: tokens.span(self.start, end - 1),
            annotations: self.annotations,
            modifiers,
        }
    }
}

fn find(tokens: &Tokens, range: Range<usize>, text: &str) -> Option<usize> {
    tokens
        .siblings(range)
        .find(|&index| tokens.at(index) == text)
}

/// The name at `index`, without any backticks. One that has nothing else keeps them, so that no
/// name is empty.
fn name_at<'a>(tokens: &Tokens<'a>, index: usize) -> &'a str {
    let written = tokens.at(index);
    Some(written.trim_matches('`'))
        .filter(|name| !name.is_empty())
        .unwrap_or(written)
}

fn dotted_name(tokens: &Tokens, name: Range<usize>) -> String {
    tokens.spelled(name).replace('`', "")
}

/// The types after the `:` in the `header` of a class. The superclass is the one that is called.
fn supertypes<'a>(tokens: &Tokens<'a>, header: Range<usize>) -> Vec<&'a str> {
    let (mut names, mut depth) = (Vec::new(), 0_usize);
    for index in tokens.siblings(header) {
        match tokens.at(index) {
            "<" => depth += 1,
            ">" => depth = depth.saturating_sub(1),
            _ if depth > 0 => {}
            "where" => break,
            ":" | "," => names.push(name_at(tokens, last_name(tokens, index + 1))),
            "(" if !names.is_empty() => {
                let last = names.len() - 1;
                names.swap(0, last);
            }
            _ => {}
        }
    }
    names
}
