//! What the frameworks' unit tests share.

use std::fmt::Write;
use std::sync::Arc;

use super::{ItemKind, TestFile};
use crate::files::Source;

/// The outline of `text` as a file at `path`, with a line for each test. It is meant for a snapshot.
pub fn describe_outline(path: &str, text: &str) -> String {
    let file = TestFile::new(Arc::new(Source::new(path, text.replace('\r', ""))));
    let mut out = String::new();
    if let Some(offset) = file.outline.unbalanced {
        writeln!(out, "unbalanced at line {}", file.line_of(offset)).unwrap();
    }
    for item in &file.outline.items {
        let lines =
            [item.span.start, item.span.end.saturating_sub(1)].map(|offset| file.line_of(offset));
        let kind = match item.kind {
            ItemKind::Test => "test".to_owned(),
            ItemKind::Skipped(why) => format!("skipped, since {why}"),
            ItemKind::Unreachable(why) => format!("unreachable, since {why}"),
        };
        writeln!(
            out,
            "{}-{}: path {:?}, case {:?}: {kind}",
            lines[0], lines[1], item.name.path, item.name.case
        )
        .unwrap();
    }
    let comment_lines: Vec<usize> = file
        .outline
        .comments
        .iter()
        .map(|comment| file.line_of(comment.start))
        .collect();
    writeln!(out, "comments start on lines {comment_lines:?}").unwrap();
    out
}
