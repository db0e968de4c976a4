//! What stands before the body of a Java class or method: annotations, modifiers and a name.

use std::ops::Range;

use crate::frameworks::outline;
use crate::frameworks::tokens::{Kind, Tokens};

#[derive(Default)]
pub struct Header<'a> {
    /// The index of its first token.
    pub start: usize,
    /// The index of the `{` or `;` that follows it.
    pub end: usize,
    pub annotations: Vec<Annotation<'a>>,
    /// Modifiers, keywords, types and names.
    words: Vec<&'a str>,
    /// The word before the parameters, if there are any.
    pub method_name: Option<&'a str>,
}

/// `@package.Name(arguments)`
pub struct Annotation<'a> {
    /// Empty unless it is written out.
    pub package: &'a str,
    pub name: &'a str,
    /// Its bytes.
    pub span: Range<usize>,
    /// The tokens between the parentheses.
    arguments: Range<usize>,
}

/// The value of an argument that is a string.
pub enum Text {
    Literal(String),
    Computed,
}

impl<'a> Header<'a> {
    /// Reads the header that begins at `start`. `None` if it has not ended before `limit`.
    pub fn read(tokens: &Tokens<'a>, start: usize, limit: usize) -> Option<Self> {
        let mut header = Self {
            start,
            ..Self::default()
        };
        let mut index = start;
        while index < limit {
            match tokens.at(index) {
                "{" | ";" => {
                    header.end = index;
                    return Some(header);
                }
                "@" => index = header.read_annotation(tokens, index),
                "(" => {
                    header.method_name.get_or_insert(tokens.before(index, 1));
                }
                word => header.words.push(word),
            }
            index = tokens.after(index);
        }
        None
    }

    /// Reads the annotation that begins at `at_sign`, and returns its last token or group.
    fn read_annotation(&mut self, tokens: &Tokens<'a>, at_sign: usize) -> usize {
        let name = last_name(tokens, at_sign + 1);
        let package = &tokens.text[tokens.start(at_sign + 1)..tokens.start(name)];
        let last = name + usize::from(tokens.at(name + 1) == "(");
        self.annotations.push(Annotation {
            package: package.trim_end_matches('.'),
            name: tokens.at(name),
            span: tokens.span(at_sign, last),
            arguments: tokens.inside(last),
        });
        last
    }

    pub fn annotation(&self, name: &str) -> Option<&Annotation<'a>> {
        self.annotations.iter().find(|own| own.name == name)
    }

    pub fn has_annotation(&self, name: &str) -> bool {
        self.annotation(name).is_some()
    }

    /// Its annotations, and the titles that they give.
    pub fn for_outline(&self, tokens: &Tokens) -> impl Iterator<Item = outline::Header> {
        self.annotations.iter().flat_map(|annotation| {
            let title = annotation.title(tokens).map(outline::Header::title);
            std::iter::once(outline::Header::attribute(annotation.span.clone())).chain(title)
        })
    }

    pub fn has_keyword(&self, keyword: &str) -> bool {
        self.words.contains(&keyword)
    }

    /// The name of the class, record or interface, if this is the header of one.
    pub fn class_name(&self) -> Option<&'a str> {
        let is_record = |pair: &[&str]| pair[0] == "record" && Some(pair[1]) == self.method_name;
        let mut pairs = self.words.windows(2);
        let pair = pairs.find(|pair| matches!(pair[0], "class" | "interface") || is_record(pair));
        Some(pair?[1])
    }

    /// The types after `extends` and `implements`, without their packages and type arguments.
    pub fn supertypes(&self) -> Vec<&'a str> {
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

impl Annotation<'_> {
    /// The first token of the argument called `name`. Java calls an argument with no name `value`.
    pub fn argument(&self, tokens: &Tokens, name: &str) -> Option<usize> {
        let mut arguments = tokens.siblings(self.arguments.clone()).peekable();
        let first = *arguments.peek()?;
        if name == "value" && tokens.at(first + 1) != "=" {
            return Some(first);
        }
        let found = arguments.find(|&index| tokens.reads(index, &[name, "="]))?;
        Some(found + 2)
    }

    /// Whether the argument called `name` is just the token `value`.
    pub fn sets(&self, tokens: &Tokens, name: &str, value: &str) -> bool {
        self.argument(tokens, name)
            .is_some_and(|index| tokens.at(index) == value && ends_argument(tokens, index))
    }

    /// The bytes of the argument that gives a name for people to read, if there is one.
    pub fn title(&self, tokens: &Tokens) -> Option<Range<usize>> {
        let argument = match self.name {
            "DisplayName" => "value",
            "ParameterizedTest" | "ParameterizedClass" | "RepeatedTest" => "name",
            "Test" => "description",
            _ => return None,
        };
        let first = self.argument(tokens, argument)?;
        let terms = tokens.siblings(first..self.arguments.end);
        let last = terms.take_while(|&index| tokens.at(index) != ",").last()?;
        Some(tokens.span(first, last))
    }

    pub fn text(&self, tokens: &Tokens, name: &str) -> Option<Text> {
        let mut index = self.argument(tokens, name)?;
        let mut text = String::new();
        // A text block loses its indentation by rules of its own, so it is taken as computed.
        while let Some(part) = tokens.string(index)
            && !tokens.at(index).starts_with(r#"""""#)
        {
            text += &part;
            if ends_argument(tokens, index) {
                return Some(Text::Literal(text.trim().to_owned()));
            }
            // Step over the `+`.
            index += 2;
        }
        Some(Text::Computed)
    }
}

pub fn ends_argument(tokens: &Tokens, index: usize) -> bool {
    matches!(tokens.at(index + 1), "," | ")")
}

/// The index of `c` in the `a.b.c` that begins at `start`.
pub fn last_name(tokens: &Tokens, start: usize) -> usize {
    let mut name = start;
    while tokens.at(name + 1) == "." && tokens.kind(name + 2) == Some(Kind::Word) {
        name += 2;
    }
    name
}
