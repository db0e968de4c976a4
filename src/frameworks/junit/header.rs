//! What stands before the name of a class or a method: its annotations and its modifiers.

use std::ops::Range;

use crate::frameworks::outline;
use crate::frameworks::tokens::{Kind, Tokens};

pub struct Header<'a> {
    /// The bytes of the whole declaration, with its body.
    pub span: Range<usize>,
    pub annotations: Vec<Annotation<'a>>,
    pub modifiers: Modifiers,
}

/// As the compiled class or method has them.
pub struct Modifiers {
    pub visibility: Visibility,
    pub is_static: bool,
    pub is_abstract: bool,
    /// It is one of Kotlin's `suspend` functions.
    pub is_suspending: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Visibility {
    Private,
    /// Or `protected`, which no library tells from it.
    Package,
    /// Kotlin's `internal`. It is public, and a method gets `$module` after its name.
    Module,
    Public,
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

    /// How many rows the annotations of a `@ParameterizedTest` spell out.
    pub fn literal_row_count(&self, tokens: &Tokens) -> usize {
        if !self.has_annotation("ParameterizedTest") {
            return 0;
        }
        self.annotations
            .iter()
            .map(|own| own.row_count(tokens))
            .sum()
    }

    pub fn is_private(&self) -> bool {
        self.modifiers.visibility == Visibility::Private
    }

    pub fn is_public(&self) -> bool {
        matches!(
            self.modifiers.visibility,
            Visibility::Public | Visibility::Module
        )
    }
}

impl<'a> Annotation<'a> {
    /// Reads the one at `at_sign`, whose name begins at `start`. Returns its last token or group too.
    pub fn read(tokens: &Tokens<'a>, at_sign: usize, start: usize) -> (Self, usize) {
        let name = last_name(tokens, start);
        let package = &tokens.text[tokens.start(start)..tokens.start(name)];
        let last = name + usize::from(tokens.at(name + 1) == "(");
        let annotation = Self {
            package: package.trim_end_matches('.'),
            name: tokens.at(name),
            span: tokens.span(at_sign, last),
            arguments: tokens.inside(last),
        };
        (annotation, last)
    }

    /// The first token of the argument called `name`. One with no name is called `value`.
    pub fn argument(&self, tokens: &Tokens, name: &str) -> Option<usize> {
        let mut arguments = tokens.siblings(self.arguments.clone()).peekable();
        let first = *arguments.peek()?;
        if name == "value" && tokens.at(first + 1) != "=" {
            return Some(first);
        }
        let found = arguments.find(|&index| tokens.reads(index, &[name, "="]))?;
        Some(found + 2)
    }

    fn row_count(&self, tokens: &Tokens) -> usize {
        match self.name {
            "NullSource" | "EmptySource" => 1,
            "NullAndEmptySource" => 2,
            "ValueSource" => self.array_length(tokens),
            "CsvSource" => {
                let has_header = self.argument(tokens, "useHeadersInDisplayName").is_some();
                self.array_length(tokens).saturating_sub(has_header.into())
            }
            _ => 0,
        }
    }

    /// The length of the first array among its arguments, which is in `{}`, or in Kotlin `[]`.
    fn array_length(&self, tokens: &Tokens) -> usize {
        let mut arguments = tokens.siblings(self.arguments.clone());
        let array = arguments.find(|&index| matches!(tokens.at(index), "{" | "["));
        let elements = array.into_iter().flat_map(|it| tokens.split_at_commas(it));
        elements.filter(|element| !element.is_empty()).count()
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
