//! Reads as much of a config file as is plain data, without running it.
//!
//! The result is JSON in which null stands for whatever only running could tell. So
//! `[...defaults, "a"]` is `[null, "a"]`. A regular expression is `{"regex": "its source"}`.

use std::cell::Cell;
use std::ops::Range;

use serde_json::{Map, Value, json};

use super::folder::has_file;
use crate::files::paths;
use crate::frameworks::TestFiles;
use crate::frameworks::javascript::lexer::{self, Dialect};
use crate::frameworks::tokens::{Kind, Tokens};

/// How many names may be looked up for one config. Names may refer to each other in a circle.
const MAX_LOOKUPS: usize = 24;

/// Settings that matter lie less deep than this in any one expression.
const MAX_DEPTH: usize = 12;

pub fn read(path: &str, files: &TestFiles) -> Value {
    read_within(path, files, &Cell::new(MAX_LOOKUPS)).unwrap_or_default()
}

fn read_within(path: &str, files: &TestFiles, lookups: &Cell<usize>) -> Option<Value> {
    let source = files.source(path)?;
    let extension = paths::extension(path);
    if matches!(&*extension, "yaml" | "yml") {
        return serde_saphyr::from_str(&source.text).ok();
    }
    let tokens = lexer::lex(&source.text, Dialect::WithoutJsx);
    if tokens.unbalanced.is_some() {
        return None;
    }
    let module = Module {
        path,
        tokens: &tokens,
        files,
        lookups,
    };
    let start = if extension.starts_with("json") {
        0
    } else {
        module
            .after(&["export", "default"])
            .or_else(|| module.after(&["module", ".", "exports", "="]))?
    };
    Some(module.value(start, 0))
}

/// Vite's `mergeConfig`, which joins lists. So an unknown side may add to any list of the other.
pub fn merge(base: Value, own: Value) -> Value {
    match (base, own) {
        (Value::Object(mut base), Value::Object(own)) => {
            for (key, value) in own {
                let merged = match base.remove(&key) {
                    Some(earlier) => merge(earlier, value),
                    None => value,
                };
                base.insert(key, merged);
            }
            Value::Object(base)
        }
        (Value::Array(base), Value::Array(own)) => Value::Array([base, own].concat()),
        (Value::Null, known) | (known @ (Value::Object(_) | Value::Array(_)), Value::Null) => {
            left_open(known)
        }
        (_, own) => own,
    }
}

fn left_open(value: Value) -> Value {
    match value {
        Value::Array(items) => items.into_iter().chain([Value::Null]).collect(),
        Value::Object(map) => map
            .into_iter()
            .map(|(key, value)| (key, left_open(value)))
            .collect(),
        other => other,
    }
}

/// The items of a setting that may be a list or one value. An absent setting is one unknown item.
pub fn items(setting: &Value) -> &[Value] {
    match setting {
        Value::Array(items) => items,
        one => std::slice::from_ref(one),
    }
}

/// The items of a setting that are known to be strings.
pub fn strings(setting: &Value) -> impl Iterator<Item = &str> {
    items(setting).iter().filter_map(Value::as_str)
}

struct Module<'a> {
    path: &'a str,
    tokens: &'a Tokens<'a>,
    files: &'a TestFiles,
    lookups: &'a Cell<usize>,
}

/// The value of the start of an expression, and the index after that.
struct Term {
    value: Value,
    end: usize,
}

impl Module<'_> {
    /// The index after the first top-level `words`.
    fn after(&self, words: &[&str]) -> Option<usize> {
        let mut top_level = self.tokens.siblings(0..self.tokens.len());
        let start = top_level.find(|&index| self.tokens.reads(index, words))?;
        Some(start + words.len())
    }

    /// The value of the expression at `start`.
    fn value(&self, start: usize, depth: usize) -> Value {
        let tokens = self.tokens;
        let is_whole = |end: usize| {
            matches!(
                tokens.at(end),
                "" | "," | ";" | ")" | "]" | "}" | "as" | "satisfies"
            ) || (tokens.opens_line(end) && tokens.kind(end) == Some(Kind::Word))
        };
        let term = (depth < MAX_DEPTH)
            .then(|| self.term(start, depth + 1))
            .flatten();
        term.filter(|term| is_whole(term.end))
            .map_or(Value::Null, |term| term.value)
    }

    fn term(&self, start: usize, depth: usize) -> Option<Term> {
        let (tokens, end) = (self.tokens, self.tokens.after(start));
        let value = match tokens.at(start) {
            "async" if tokens.at(end) == "(" => return self.term(end, depth),
            _ if tokens.reads(end, &["=", ">"]) => return self.returned(end + 2, depth),
            "{" => self.object(start, depth),
            "[" => self.list(start, depth),
            "(" => self.value(start + 1, depth),
            "true" => true.into(),
            "false" => false.into(),
            text if text.starts_with('`') && text.contains("${") => return None,
            text if text.len() > 2 && text.starts_with('/') => {
                json!({"regex": text.get(1..text.len() - 1)?})
            }
            _ if tokens.kind(start) == Some(Kind::Str) => tokens.string(start)?.into(),
            _ if tokens.at(end) == "(" => return self.call(start, depth),
            _ if matches!(tokens.at(end), "." | "[") => return None,
            name if name.starts_with(char::is_alphabetic) => self.named(name, depth)?,
            _ => return None,
        };
        Some(Term { value, end })
    }

    /// The value of an arrow function's `body`, if that is one expression in parentheses.
    fn returned(&self, body: usize, depth: usize) -> Option<Term> {
        (self.tokens.at(body) == "(").then(|| Term {
            value: self.value(body + 1, depth),
            end: self.tokens.after(body),
        })
    }

    fn call(&self, function: usize, depth: usize) -> Option<Term> {
        let open = function + 1;
        let arguments = self.parts(open);
        let argument = |position: usize| Some(self.value(arguments.get(position)?.start, depth));
        let value = match self.tokens.at(function) {
            "mergeConfig" => merge(argument(0)?, argument(1)?),
            "require" => self.imported(argument(0)?.as_str()?)?,
            // The last is the usual name for what `next/jest` gives.
            "defineConfig"
            | "defineProject"
            | "defineWorkspace"
            | "defineVitestConfig"
            | "defineWorkersConfig"
            | "createJestConfig"
                if arguments.len() == 1 =>
            {
                argument(0)?
            }
            _ => return None,
        };
        let end = self.tokens.after(open);
        Some(Term { value, end })
    }

    /// What lies between the commas of the group at `open`.
    fn parts(&self, open: usize) -> Vec<Range<usize>> {
        let children: Vec<usize> = self.tokens.children(open).collect();
        let parts = children.split(|&index| self.tokens.at(index) == ",");
        parts
            .filter_map(|part| Some(*part.first()?..self.tokens.after(*part.last()?)))
            .collect()
    }

    /// The value after the `...` at `start`, if there is one.
    fn spread(&self, start: usize, depth: usize) -> Option<Value> {
        let is_spread = self.tokens.reads(start, &[".", ".", "."]);
        is_spread.then(|| self.value(start + 3, depth))
    }

    fn list(&self, open: usize, depth: usize) -> Value {
        let mut list = Vec::new();
        for part in self.parts(open) {
            match self.spread(part.start, depth) {
                Some(spread) => list.extend_from_slice(items(&spread)),
                None => list.push(self.value(part.start, depth)),
            }
        }
        list.into()
    }

    fn object(&self, open: usize, depth: usize) -> Value {
        let (tokens, mut object) = (self.tokens, Map::new());
        for Range { start, end } in self.parts(open) {
            let key = tokens
                .string(start)
                .unwrap_or_else(|| tokens.at(start).to_owned());
            match self.spread(start, depth) {
                Some(Value::Object(spread)) => object.extend(spread),
                // It may replace any earlier property.
                Some(_) => object.clear(),
                None if tokens.at(start + 1) == ":" => {
                    drop(object.insert(key, self.value(start + 2, depth)))
                }
                None if end == start + 1 => drop(object.insert(key, self.value(start, depth))),
                None => {}
            }
        }
        object.into()
    }

    /// The value of a top-level constant or of a default import, unless a statement changes it.
    fn named(&self, name: &str, depth: usize) -> Option<Value> {
        self.lookups.set(self.lookups.get().checked_sub(1)?);
        let tokens = self.tokens;
        let is_changed = (0..tokens.len()).any(|index| {
            tokens.reads(index, &[name, "."])
                && (tokens.opens_statement(index)
                    || tokens.opens_line(index)
                    || tokens.before(index, 1) == ")")
        });
        if is_changed {
            return None;
        }
        if let Some(module) = self.after(&["import", name, "from"]) {
            return self.imported(&tokens.string(module)?);
        }
        let mut rest = tokens.siblings(self.after(&["const", name])?..tokens.len());
        Some(self.value(rest.find(|&index| tokens.at(index) == "=")? + 1, depth))
    }

    fn imported(&self, module: &str) -> Option<Value> {
        self.lookups.set(self.lookups.get().checked_sub(1)?);
        let path = paths::join(paths::folder(self.path), module);
        // TypeScript imports `a.ts` as `a.js`.
        let stem = path.trim_end_matches(".js").trim_end_matches(".mjs");
        let extensions = ["", ".js", ".mjs", ".ts", ".mts", ".cjs", ".json"];
        let mut candidates = extensions
            .iter()
            .map(|extension| format!("{stem}{extension}"));
        let found =
            candidates.find(|path| module.starts_with('.') && has_file(path, self.files))?;
        read_within(&found, self.files, self.lookups)
    }
}
