//! The tests that are not written yet, in a file that has other code too.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::markers::{indent_of, is_only_attributes, opens_test};
use crate::files::line_end;
use crate::frameworks::script::{Code, says_unwritten};

/// Each such test, from its first attribute to the end of its body.
pub fn spans(text: &str, comments: &[Range<usize>]) -> Vec<Range<usize>> {
    let mut spans = Vec::new();
    if !says_unwritten(text) {
        return spans;
    }
    let (mut first_attribute, mut is_test, mut offset) = (None, false, 0);
    for line in text.split_inclusive('\n') {
        let start = *first_attribute.get_or_insert(offset + indent_of(line));
        is_test |= opens_test(line.trim());
        if !is_only_attributes(line.trim()) {
            if is_test
                && let Some(body) = body_of(text, offset)
                && Code::new(text, body.clone(), comments).is_placeholder()
            {
                spans.push(start..body.end);
            }
            (first_attribute, is_test) = (None, false);
        }
        offset += line.len();
    }
    spans
}

/// The body of the test whose header is the line at `start`. `None` unless its lines are indented
/// and a `}` or an `end` follows them, since otherwise there may be more to it.
fn body_of(text: &str, start: usize) -> Option<Range<usize>> {
    let mut lines = text[start..].split_inclusive('\n');
    let header = lines.next()?;
    let opening = opening_brace(header).map_or(line_end(text, start), |at| start + at + 1);
    let mut end = start + header.len();
    for line in lines {
        let code = line.trim();
        if !code.is_empty() && indent_of(line) <= indent_of(header) {
            let is_closed = matches!(code.trim_end_matches([')', ';']), "}" | "end");
            return is_closed.then_some(opening..end);
        }
        // Stopping here also keeps any line from being read for more than one test.
        if opens_test(code) {
            break;
        }
        end += line.len();
    }
    None
}

/// The first `{` of a test's header that is not in its title.
fn opening_brace(header: &str) -> Option<usize> {
    static TITLE_OR_BRACE: LazyLock<Regex> = lazy_regex!(r#""[^"]*"|'[^']*'|\{"#);
    let mut found = TITLE_OR_BRACE.find_iter(header);
    Some(found.find(|it| it.as_str() == "{")?.start())
}
