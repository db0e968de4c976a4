//! Finds the tests that are commented out.

use std::ops::Range;

use super::kind::without_bdd_prefix;
use super::lexer::{Cell, cells_of};
use super::suite::Suite;
use super::words::{english, is_test_setting};
use crate::frameworks::commented_out::CommentedOut;

/// Each comment between the tests that holds a name, with indented steps in the comments below it.
pub fn tests<'a>(suite: &Suite, text: &'a str) -> Vec<CommentedOut<'a>> {
    let is_between_tests = |comment: &&Range<usize>| {
        let sections = &suite.test_sections;
        let section = sections.get(sections.partition_point(|it| it.end <= comment.start));
        let test = (suite.tests).get(
            suite
                .tests
                .partition_point(|it| it.span.end <= comment.start),
        );
        section.is_some_and(|section| section.contains(&comment.start))
            && test.is_none_or(|test| !test.span.contains(&comment.start))
    };
    let comments: Vec<&Range<usize>> = suite.comments.iter().filter(is_between_tests).collect();
    let code = |comment: &Range<usize>| uncommented(&text[comment.clone()]);
    let continues = |above: &&Range<usize>, below: &&Range<usize>| {
        let code = code(below);
        text[above.end..below.start].trim().is_empty()
            && (code.is_empty() || code.starts_with(char::is_whitespace))
    };
    let test_of = |lines: &[&Range<usize>]| {
        let (first, body) = lines.split_first()?;
        let name = code(first);
        let is_name = name.starts_with(char::is_alphanumeric) && !name.contains("req:");
        let has_step = body.iter().any(|line| is_step(code(line).trim_start()));
        let span = first.start..body.last()?.end;
        (is_name && has_step).then_some(CommentedOut { name, span })
    };
    comments.chunk_by(continues).filter_map(test_of).collect()
}

fn uncommented(comment: &str) -> &str {
    let code = comment.trim_start_matches('#');
    code.strip_prefix(' ').unwrap_or(code)
}

/// Whether `text` is a setting or a step, and not indented prose.
fn is_step(text: &str) -> bool {
    let cells = cells_of(Cell { text, start: 0 });
    let first = cells[0].text;
    let is_call = cells.len() > 1 || without_bdd_prefix(first).is_some();
    (is_test_setting(first) && english(first).is_some())
        || (is_call
            && first.starts_with(|c: char| c.is_uppercase() || c == '$')
            && !first.ends_with(['.', ':']))
}
