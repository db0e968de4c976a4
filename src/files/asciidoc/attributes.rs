//! What the lines in brackets over a block say about it.

use crate::files::markup::directives::{Field, option};
use crate::files::markup::line::Line;

/// The styles and roles that make a block a requirement.
const REQUIREMENTS: [&str; 6] = [
    "req",
    "requirement",
    "spec",
    "need",
    "recommendation",
    "permission",
];
const CODE: [&str; 9] = [
    "source", "listing", "literal", "pass", "stem", "plantuml", "mermaid", "graphviz", "ditaa",
];
/// The other styles of AsciiDoc itself, where an id is only an anchor.
const BUILT_IN: [&str; 14] = [
    "example",
    "sidebar",
    "quote",
    "verse",
    "open",
    "abstract",
    "appendix",
    "glossary",
    "bibliography",
    "preface",
    "discrete",
    "horizontal",
    "normal",
    "comment",
];

#[derive(Default)]
pub struct Attributes<'a> {
    pub style: &'a str,
    roles: Vec<&'a str>,
    /// With the id, however that is written.
    pub named: Vec<Field<'a>>,
    has_named_id: bool,
    pub title: Option<Line<'a>>,
    /// The offset of the first line that went into them.
    pub start: Option<usize>,
}

impl<'a> Attributes<'a> {
    /// Takes in `line` if it is an attribute list, an anchor or a block title.
    pub fn add(&mut self, line: &Line<'a>) -> bool {
        if is_attribute_list(line) {
            let list = line.part(1..line.text.len() - 1);
            match list.text.strip_prefix('[') {
                Some(anchor) => {
                    self.set("id", list.part(1..1 + anchor.find([',', ']']).unwrap_or(0)))
                }
                None => self.add_list(list),
            }
        } else if is_title(line) {
            self.title = Some(line.after(1));
        } else {
            return false;
        }
        self.start.get_or_insert(line.start);
        true
    }

    fn add_list(&mut self, list: Line<'a>) {
        for (index, entry) in entries(list).into_iter().enumerate() {
            match entry.split_once("=") {
                Some((name, value)) if name.text == "role" => {
                    self.roles.extend(unquoted(value).text.split(' '))
                }
                Some((name, value)) => {
                    self.has_named_id |= name.text == "id";
                    self.set(name.text, unquoted(value));
                }
                None if index == 0 => self.add_shorthand(entry),
                None => {}
            }
        }
    }

    /// `style#id.role%option`.
    fn add_shorthand(&mut self, entry: Line<'a>) {
        let mut end = entry.text.len();
        for (at, sign) in entry.text.rmatch_indices(['#', '.', '%']) {
            // No role starts with a digit, so that dot is inside an id such as `R-1.2`.
            if sign == "." && entry.text[at + 1..].starts_with(|c: char| c.is_ascii_digit()) {
                continue;
            }
            match sign {
                "#" => self.set("id", entry.part(at + 1..end)),
                "." => self.roles.push(&entry.text[at + 1..end]),
                _ => {}
            }
            end = at;
        }
        if end > 0 {
            self.style = &entry.text[..end];
        }
    }

    /// The last id wins, as it does in Asciidoctor.
    fn set(&mut self, name: &'a str, value: Line<'a>) {
        let field = Field {
            name: Line {
                text: name,
                ..value
            },
            value: vec![value],
        };
        match self.named.first_mut() {
            Some(first) if name == "id" && first.name.text == "id" => *first = field,
            _ if name == "id" => self.named.insert(0, field),
            _ => self.named.push(field),
        }
    }

    pub fn get(&self, name: &str) -> Option<Line<'a>> {
        option(&self.named, name).map(|value| value[0])
    }

    pub fn is_code(&self) -> bool {
        CODE.contains(&self.style)
    }

    /// The name of the directive that the block is, if it is one.
    pub fn directive(&self) -> Option<&'a str> {
        let mut names = std::iter::once(&self.style).chain(&self.roles).copied();
        let is_custom = self.style.starts_with(char::is_lowercase)
            && !self.is_code()
            && !BUILT_IN.contains(&self.style);
        names
            .find(|name| REQUIREMENTS.contains(name))
            .or((is_custom && self.has_named_id).then_some(self.style))
    }
}

pub fn is_attribute_list(line: &Line) -> bool {
    let Some(inside) = line
        .text
        .strip_prefix('[')
        .and_then(|rest| rest.strip_suffix(']'))
    else {
        return false;
    };
    match inside.strip_prefix('[') {
        Some(anchor) => anchor.find(']').is_some_and(|at| at + 1 == anchor.len()),
        None => !inside.starts_with(' ') && (!inside.contains(']') || inside.contains('=')),
    }
}

fn is_title(line: &Line) -> bool {
    let title = line.text.strip_prefix('.').unwrap_or("");
    line.indent == 0 && !title.is_empty() && !title.starts_with(['.', ' ', '\t'])
}

/// The parts of `list` between the commas that are not in quotes.
fn entries(list: Line<'_>) -> Vec<Line<'_>> {
    let (mut entries, mut start, mut quote) = (Vec::new(), 0, None);
    for (at, c) in list.text.char_indices() {
        match c {
            '"' | '\'' if quote == Some(c) => quote = None,
            '"' if quote.is_none() => quote = Some(c),
            '\'' if quote.is_none() && list.text[..at].ends_with('=') => quote = Some(c),
            ',' if quote.is_none() => {
                entries.push(list.part(start..at));
                start = at + 1;
            }
            _ => {}
        }
    }
    entries.push(list.after(start));
    entries
}

fn unquoted(value: Line<'_>) -> Line<'_> {
    match value.text.as_bytes() {
        [open @ (b'"' | b'\''), .., close] if open == close => value.part(1..value.text.len() - 1),
        _ => value,
    }
}
