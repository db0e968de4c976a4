//! The full names of classes, which depend on a file's namespace and imports.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::frameworks::tokens::{Kind, Tokens};

#[derive(Default)]
pub struct Namespace {
    name: String,
    /// Full names by their aliases, which are in lower case.
    imports: FxHashMap<String, String>,
}

impl Namespace {
    pub fn new(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            imports: FxHashMap::default(),
        }
    }

    /// Takes in the list of a `use` statement, or of the braces in one after `prefix`.
    pub fn import(&mut self, tokens: &Tokens, list: Range<usize>, prefix: &str) {
        for (written, next) in names_in(tokens, list) {
            let name = [prefix, written.trim_start_matches('\\')].concat();
            let alias = match tokens.at(next) {
                "{" => {
                    self.import(tokens, tokens.inside(next), &name);
                    continue;
                }
                "as" => tokens.at(next + 1),
                _ => short(&name),
            };
            self.imports.insert(alias.to_lowercase(), name);
        }
    }

    /// The full name of a class that is declared here.
    pub fn qualify(&self, name: &str) -> String {
        let name = [&self.name, "\\", name].concat();
        name.trim_start_matches('\\').to_owned()
    }

    /// The full name of the class that is `written` so here.
    pub fn resolve(&self, written: &str) -> String {
        if let Some(full) = written.strip_prefix('\\') {
            return full.to_owned();
        }
        let (first, rest) = written.split_at(written.find('\\').unwrap_or(written.len()));
        match self.imports.get(&first.to_lowercase()) {
            Some(imported) => [imported, rest].concat(),
            None => self.qualify(written),
        }
    }
}

/// `name` without its namespace.
pub fn short(name: &str) -> &str {
    name.rsplit('\\').next().unwrap_or(name)
}

/// The name that starts at `first`, with any namespace, and the index after it.
pub fn name_at<'a>(tokens: &Tokens<'a>, first: usize) -> (&'a str, usize) {
    let continues = |&index: &usize| {
        let is_word = tokens.kind(index) == Some(Kind::Word);
        let adjoins = index == first || tokens.span(first, index - 1).end == tokens.start(index);
        (is_word || tokens.at(index) == "\\") && adjoins
    };
    match (first..).take_while(continues).last() {
        Some(last) => (&tokens.text[tokens.span(first, last)], last + 1),
        None => ("", first),
    }
}

/// The first token of each entry of a `list` that commas part.
pub fn entries(tokens: &Tokens, list: Range<usize>) -> impl Iterator<Item = usize> {
    let first = list.start;
    tokens
        .siblings(list)
        .filter(move |&index| index == first || tokens.before(index, 1) == ",")
}

/// The name that opens each entry of a `list`, and the index after it.
pub fn names_in<'a>(
    tokens: &Tokens<'a>,
    list: Range<usize>,
) -> impl Iterator<Item = (&'a str, usize)> {
    entries(tokens, list).map(|first| name_at(tokens, first))
}
