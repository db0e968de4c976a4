//! Where Kotlin's statements and declarations end, which is mostly at the end of a line.

use std::ops::Range;

use crate::frameworks::tokens::Tokens;

/// Each runs its lambda once, as the whole of a test.
const COROUTINE_BUILDERS: [&str; 3] = ["runTest", "runBlocking", "runBlockingTest"];

/// The index after the statement that has begun by `start`, which is `limit` at the most.
pub fn end_of(tokens: &Tokens, start: usize, limit: usize) -> usize {
    let mut later = tokens.siblings(start..limit).skip(1);
    let next = later.find(|&index| tokens.at(index) == ";" || opens_statement(tokens, index));
    next.unwrap_or(limit)
}

fn opens_statement(tokens: &Tokens, index: usize) -> bool {
    // Declarations need nothing between them.
    let follows_body = tokens.before(index, 1) == "}" && matches!(tokens.at(index), "@" | "fun");
    follows_body
        || (tokens.opens_line(index) && !goes_on(tokens, index) && !is_left_open(tokens, index))
}

/// Whether the line that starts at `index` can only go on with the one before.
fn goes_on(tokens: &Tokens, index: usize) -> bool {
    matches!(
        tokens.at(index),
        "." | "?"
            | "&"
            | "|"
            | ":"
            | "="
            | ","
            | "{"
            | ">"
            | "else"
            | "catch"
            | "finally"
            | "as"
            | "by"
            | "where"
    )
}

/// Whether the line before `index` cannot be the end of a statement.
fn is_left_open(tokens: &Tokens, index: usize) -> bool {
    match tokens.before(index, 1) {
        "=" | "." | "," | "&" | "|" | ":" | "<" | "/" | "%" | "else" | "by" => true,
        // `import a.*`
        "*" => tokens.before(index, 2) != ".",
        sign @ ("+" | "-") => tokens.before(index, 2) != sign,
        ">" => tokens.before(index, 2) == "-",
        ")" => {
            let keyword = tokens.earlier_siblings(index).nth(1);
            keyword.is_some_and(|at| matches!(tokens.at(at), "if" | "for" | "while"))
        }
        _ => false,
    }
}

/// The tokens of each statement in `block`.
pub fn statements(tokens: &Tokens, block: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let mut next = block.start;
    std::iter::from_fn(move || {
        let start = (next..block.end).find(|&index| tokens.at(index) != ";")?;
        next = end_of(tokens, start, block.end);
        Some(start..next)
    })
}

/// The first token of each statement that every run of `body` comes to.
pub fn always_reached(tokens: &Tokens, body: Range<usize>) -> impl Iterator<Item = usize> {
    let first_return = body.clone().find(|&index| tokens.at(index) == "return");
    statements(tokens, body)
        .map(|statement| statement.start)
        .take_while(move |&start| first_return.is_none_or(|end| start < end))
}

/// The first token of the statement of `body`, if it has just one.
pub fn only_statement(tokens: &Tokens, body: Range<usize>) -> Option<usize> {
    let mut all = statements(tokens, body);
    let first = all.next()?;
    all.next().is_none().then_some(first.start)
}

/// The statements in the lambda, if `body` is only `runTest { … }` or the like. Otherwise `body`.
pub fn without_builder(tokens: &Tokens, body: Range<usize>) -> Range<usize> {
    let is_builder = only_statement(tokens, body.clone())
        .is_some_and(|start| COROUTINE_BUILDERS.contains(&tokens.at(start)));
    match tokens.siblings(body.clone()).last() {
        Some(lambda) if is_builder && tokens.at(lambda) == "{" => tokens.inside(lambda),
        _ => body,
    }
}
