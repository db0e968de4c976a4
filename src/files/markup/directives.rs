//! What reStructuredText and MyST have in common: Sphinx's directives and their options.

use super::line::{Line, indented};

/// An option of a directive, or a field of a field list.
pub struct Field<'a> {
    pub name: Line<'a>,
    pub value: Vec<Line<'a>>,
}

impl<'a> Field<'a> {
    /// The `:name: value` that `lines` open with. It takes up as many lines as its value has.
    pub fn parse(lines: &[Line<'a>]) -> Option<Self> {
        let first = lines.first()?;
        let rest = first.text.strip_prefix(':')?;
        let ends_name =
            |&at: &usize| matches!(rest.as_bytes().get(at + 1), None | Some(b' ' | b'\t'));
        let length = rest.match_indices(':').map(|(at, _)| at).find(ends_name)?;
        if rest.starts_with([' ', ':']) || rest[..length].contains(":`") {
            return None;
        }
        let mut value = vec![first.after(length + 2)];
        value.extend(indented(&lines[1..], first.indent));
        let name = first.part(1..length + 1);
        Some(Self { name, value })
    }
}

/// The options that `lines` open with, and the lines after them.
pub fn split_options<'l, 'a>(mut lines: &'l [Line<'a>]) -> (Vec<Field<'a>>, &'l [Line<'a>]) {
    let mut options = Vec::new();
    while let Some(option) = Field::parse(lines) {
        lines = &lines[option.value.len()..];
        options.push(option);
    }
    (options, lines)
}

pub fn option<'f, 'a>(options: &'f [Field<'a>], name: &str) -> Option<&'f [Line<'a>]> {
    let found = options.iter().find(|option| option.name.text == name)?;
    Some(&found.value)
}

pub enum Kind {
    /// It becomes a `Block::Directive`.
    Need,
    Code,
    /// Its body is not prose, or is about needs that are defined elsewhere.
    Opaque,
    /// Any other directive, so that no text is lost to one that is not known.
    Container,
}

pub fn kind(name: &str, options: &[Field]) -> Kind {
    match name {
        "req" | "requirement" | "spec" | "need" | "item" => Kind::Need,
        "code" | "code-block" | "code-cell" | "sourcecode" | "parsed-literal" | "doctest"
        | "testcode" | "testoutput" | "productionlist" => Kind::Code,
        "raw" | "math" | "toctree" | "contents" | "index" | "meta" | "include" | "image"
        | "literalinclude" | "uml" | "plantuml" | "graphviz" | "graph" | "digraph" | "mermaid"
        | "autosummary" | "list2need" => Kind::Opaque,
        _ if name.starts_with("need") || name.starts_with("item-") => Kind::Opaque,
        _ if option(options, "id").is_some() => Kind::Need,
        _ => Kind::Container,
    }
}

/// Whether the text after the directive's name is the start of its body, and not an argument.
pub fn is_admonition(name: &str) -> bool {
    const NAMES: [&str; 10] = [
        "attention",
        "caution",
        "danger",
        "error",
        "hint",
        "important",
        "note",
        "seealso",
        "tip",
        "warning",
    ];
    NAMES.contains(&name)
}
