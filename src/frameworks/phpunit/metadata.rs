//! What the attributes and the docblock of a method or a class tell PHPUnit.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::lexer::fixed_string;
use super::names::{Namespace, entries, name_at, short};
use crate::frameworks::Header;
use crate::frameworks::tokens::{Kind, Tokens};

const ATTRIBUTES: &str = r"PHPUnit\Framework\Attributes\";

/// What is said in one of the two ways.
#[derive(Default)]
pub struct Metadata {
    pub is_given: bool,
    pub is_test: bool,
    /// The method runs before each test, or before the first.
    pub is_set_up: bool,
    /// Each source of data sets, with its name if it is a method of the same class.
    pub providers: Vec<Option<String>>,
    /// The tests of the same class that must pass first.
    pub dependencies: Vec<String>,
}

#[derive(Default)]
pub struct Marks {
    pub attributes: Metadata,
    pub docblock: Metadata,
    pub headers: Vec<Header>,
}

impl Marks {
    /// Those of the declaration whose attributes and modifiers are the tokens of `lead`.
    pub fn of(tokens: &Tokens, lead: Range<usize>, namespace: &Namespace) -> Self {
        let mut marks = Self::default();
        let lists = tokens.siblings(lead.clone());
        for list in lists.filter(|&index| tokens.at(index) == "[") {
            for first in entries(tokens, tokens.inside(list)) {
                marks.add_attribute(tokens, first, namespace);
            }
        }
        if let Some(docblock) = docblock(tokens, lead) {
            marks.add_docblock(tokens.text, docblock);
        }
        marks
    }

    fn add_attribute(&mut self, tokens: &Tokens, first: usize, namespace: &Namespace) {
        let (written, arguments) = name_at(tokens, first);
        let has_arguments = tokens.at(arguments) == "(";
        let last = arguments - usize::from(!has_arguments);
        self.headers
            .push(Header::attribute(tokens.span(first, last.max(first))));
        let name = namespace.resolve(written);
        let string = tokens
            .children(arguments)
            .find(|&index| tokens.kind(index) == Some(Kind::Str));
        if let Some(name) = name.strip_prefix(ATTRIBUTES) {
            self.attributes
                .add(name, string.and_then(|index| fixed_string(tokens, index)));
        }
        // It is the author's title for the test even if a missing `use` hides it from PHPUnit.
        if let ("TestDox", Some(string)) = (short(&name), string)
            && tokens.at(string).starts_with(['\'', '"'])
        {
            let quoted = tokens.span(string, string);
            self.headers
                .push(Header::title(quoted.start + 1..quoted.end - 1));
        }
    }

    fn add_docblock(&mut self, text: &str, docblock: Range<usize>) {
        static ANNOTATION: LazyLock<Regex> =
            lazy_regex!(r"(?mR)@([A-Za-z_-]+)(?:[ \t]+(.*?))?[ \t]*$");
        let inside = text[docblock.clone()].trim_end_matches("*/");
        for annotation in ANNOTATION.captures_iter(inside) {
            let value = annotation.get(2);
            let last_word = value.and_then(|value| value.as_str().split(' ').next_back());
            let method = last_word.filter(|word| !word.contains("::"));
            self.docblock.add(&annotation[1], method.map(str::to_owned));
            if let ("testdox", Some(title)) = (&annotation[1], value) {
                let span = docblock.start + title.start()..docblock.start + title.end();
                self.headers.push(Header::title(span));
            }
        }
    }
}

impl Metadata {
    /// Takes in an attribute or an annotation. Their names differ only by the first letter's case.
    fn add(&mut self, name: &str, argument: Option<String>) {
        self.is_given = true;
        match name {
            "Test" | "test" => self.is_test = true,
            "Before" | "before" | "BeforeClass" | "beforeClass" => self.is_set_up = true,
            "DataProvider" | "dataProvider" => self.providers.push(argument),
            "Depends" | "depends" | "DependsUsingDeepClone" | "DependsUsingShallowClone" => {
                self.dependencies.extend(argument);
            }
            _ if ["DataProvider", "TestWith", "testWith"]
                .iter()
                .any(|family| name.starts_with(family)) =>
            {
                self.providers.push(None);
            }
            _ => {}
        }
    }
}

/// The last `/** */` between the declaration before and the end of `lead`.
fn docblock(tokens: &Tokens, lead: Range<usize>) -> Option<Range<usize>> {
    let from = lead.start.checked_sub(1).map_or(0, |it| tokens.start(it));
    let comments = &tokens.comments;
    let count_before = |offset| comments.partition_point(|comment| comment.start < offset);
    comments[count_before(from)..count_before(tokens.start(lead.end))]
        .iter()
        .rfind(|comment| tokens.text[(*comment).clone()].starts_with("/**"))
        .cloned()
}
