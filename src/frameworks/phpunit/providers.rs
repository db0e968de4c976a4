//! The names of the data sets that a data provider spells out.

use rustc_hash::FxHashSet;

use super::lexer::fixed_string;
use super::names::entries;
use crate::frameworks::tokens::Tokens;

/// The data sets of a method whose `body` only returns an array, or only yields. `None` if it does
/// anything else, or computes a name. A data set that has no name is `#0`, `#1` and so on.
pub fn data_sets(tokens: &Tokens, body: usize) -> Option<Vec<String>> {
    let first = body + 1;
    let is_array = tokens.reads(first, &["return", "["])
        && tokens.after(first + 1) + 1 == tokens.group_end(body);
    let starts: Vec<usize> = if is_array {
        entries(tokens, tokens.inside(first + 1)).collect()
    } else {
        yielded(tokens, body)?
    };
    let (mut names, mut seen, mut unnamed_count) = (Vec::new(), FxHashSet::default(), 0);
    for start in starts {
        let name = if tokens.at(start) == "[" {
            unnamed_count += 1;
            format!("#{}", unnamed_count - 1)
        } else {
            key(tokens, start)?
        };
        if seen.insert(name.clone()) {
            names.push(name);
        }
    }
    Some(names)
}

/// What each statement of `body` yields, if it has statements and they all do.
fn yielded(tokens: &Tokens, body: usize) -> Option<Vec<usize>> {
    let statements = tokens
        .children(body)
        .filter(|&index| index == body + 1 || tokens.before(index, 1) == ";");
    let starts = statements.map(|first| (tokens.at(first) == "yield").then_some(first + 1));
    starts
        .collect::<Option<Vec<usize>>>()
        .filter(|starts| !starts.is_empty())
}

/// PHP turns a key such as `'5'` into a number, and PHPUnit then numbers the data set anew.
fn key(tokens: &Tokens, start: usize) -> Option<String> {
    let key = fixed_string(tokens, start).filter(|_| tokens.reads(start + 1, &["=", ">"]))?;
    (!key.is_empty() && key.parse::<i64>().is_err()).then_some(key)
}
