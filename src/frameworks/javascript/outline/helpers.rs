//! Recognises named functions and their uses. Tests in such a function exist only if it is used.

use crate::frameworks::tokens::Tokens;

/// How far to look back from a brace for the keyword that declares its function.
const MAX_HEADER_TOKENS: usize = 24;

/// The name of the function whose body opens at `open`. `None` for any other group, and for a
/// function that is passed straight to a call.
pub fn function_name<'a>(tokens: &Tokens<'a>, open: usize) -> Option<&'a str> {
    if tokens.at(open) != "{" {
        return None;
    }
    let header = header_of(tokens, open);
    let keyword = header
        .iter()
        .rposition(|word| matches!(*word, "function" | "const" | "let" | "var"))?;
    let (before, after) = (&header[..keyword], &header[keyword + 1..]);
    // In code without semicolons, the keyword may be that of an earlier statement.
    if after.iter().any(|word| is_control_keyword(word)) {
        return None;
    }
    match (before, header[keyword], after) {
        // `NAME = function () {`
        ([earlier @ .., "="], "function", _) => earlier.last().copied(),
        // `f(a, function name() {`, and `function () {`
        ([.., ","], "function", _) | (_, "function", ["(", ..]) => None,
        // `function NAME() {`
        (_, "function", [name, _, ..]) => Some(name),
        // `const NAME = () => {`
        (_, _, [name, ..]) if after.ends_with(&["=", ">"]) => Some(name),
        _ => None,
    }
}

/// The tokens between the last `;` or block and `brace`. A group shows as its opening bracket, so
/// `function f(a, b) {` gives `function`, `f` and `(`.
fn header_of<'a>(tokens: &Tokens<'a>, brace: usize) -> Vec<&'a str> {
    let mut header: Vec<&str> = tokens
        .earlier_siblings(brace)
        .take(MAX_HEADER_TOKENS)
        .map(|index| tokens.at(index))
        .take_while(|text| !matches!(*text, ";" | "{"))
        .collect();
    header.reverse();
    header
}

fn is_control_keyword(word: &str) -> bool {
    matches!(
        word,
        "for" | "if" | "else" | "while" | "try" | "catch" | "switch"
    )
}

/// Whether the name at `index` is used as in `name()` or `describe("title", name)`.
pub fn is_called_or_passed(tokens: &Tokens, index: usize) -> bool {
    matches!(tokens.at(index + 1), "(" | ")")
        && !matches!(tokens.before(index, 1), "function" | ".")
}
