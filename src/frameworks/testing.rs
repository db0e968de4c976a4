//! What the frameworks' unit tests share.

use std::fmt::Write;
use std::fs;
use std::sync::Arc;

use tempfile::TempDir;

use super::{ItemKind, TestFile, TestFiles};
use crate::config::Config;
use crate::files::Tree;

/// Writes each text to its path in a new folder, which lasts until the `TempDir` is dropped.
pub fn project(contents: &[(&str, &str)]) -> (TempDir, TestFiles) {
    let folder = TempDir::new().unwrap();
    let root = dunce::canonicalize(folder.path()).unwrap();
    for (path, text) in contents {
        let path = root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    (
        folder,
        TestFiles::new(Arc::new(Tree::new(&root)), &Config::default()),
    )
}

/// `text` as the only file of a project.
pub fn test_file(path: &str, text: &str) -> Arc<TestFile> {
    let (_folder, files) = project(&[(path, text)]);
    files.read(path).unwrap()
}

/// The outline of `text` as the only file of a project. It is meant for a snapshot.
pub fn describe_outline(path: &str, text: &str) -> String {
    describe_file(&test_file(path, text))
}

/// Outlines `text` cut off after each character, and with each one left out. Each span must lie in the text.
pub fn assert_survives_damage(path: &str, text: &str) {
    let (_folder, files) = project(&[]);
    for (offset, character) in text.char_indices() {
        let (before, after) = (&text[..offset], &text[offset + character.len_utf8()..]);
        for damaged in [before.to_owned(), [before, after].concat()] {
            let outline = super::of(path).outline(path, &damaged, &files);
            let spans = outline.items.into_iter().map(|item| item.span);
            let headers = outline.headers.into_iter().map(|header| header.span);
            for span in spans
                .chain(headers)
                .chain(outline.strings)
                .chain(outline.comments)
            {
                assert!(damaged.get(span).is_some(), "{damaged}");
            }
        }
    }
}

/// A line for each test and group of `file`.
pub fn describe_file(file: &TestFile) -> String {
    let mut out = String::new();
    if let Some(offset) = file.outline.unbalanced {
        writeln!(out, "unbalanced at line {}", file.line_of(offset)).unwrap();
    }
    for item in &file.outline.items {
        let lines =
            [item.span.start, item.span.end.saturating_sub(1)].map(|offset| file.line_of(offset));
        let kind = describe_kind(item.kind);
        writeln!(
            out,
            "{}-{}: path {:?}, case {:?}: {kind}",
            lines[0], lines[1], item.name.path, item.name.case
        )
        .unwrap();
        for case in &item.cases.listed {
            writeln!(out, "  case {:?}: {}", case.name, describe_kind(case.kind)).unwrap();
        }
        if item.cases.is_complete {
            writeln!(out, "  and no other case").unwrap();
        }
    }
    for group in &file.outline.groups {
        let [first, last] = [group.span.start, group.span.end.saturating_sub(1)];
        writeln!(out, "{}-{}: group", file.line_of(first), file.line_of(last)).unwrap();
    }
    for header in &file.outline.headers {
        let (line, text) = (
            file.line_of(header.span.start),
            &file.text()[header.span.clone()],
        );
        writeln!(out, "{line}: {:?} {text:?}", header.kind).unwrap();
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

/// Outlines `text` cut off at each character, and with each character left out.
pub fn survives_damage(path: &str, text: &str) {
    let (_folder, files) = project(&[(path, text)]);
    for (offset, character) in text.char_indices() {
        let (head, tail) = (&text[..offset], &text[offset + character.len_utf8()..]);
        for damaged in [head.to_owned(), [head, tail].concat()] {
            let outline = super::of(path).outline(path, &damaged, &files);
            assert!(outline.items.is_sorted_by_key(|item| item.span.start));
            let headers = outline.headers.iter().map(|header| &header.span);
            for span in outline
                .comments
                .iter()
                .chain(&outline.strings)
                .chain(headers)
            {
                assert!(damaged.get(span.clone()).is_some(), "{damaged}");
            }
        }
    }
}

fn describe_kind(kind: ItemKind) -> String {
    match kind {
        ItemKind::Test => "test".to_owned(),
        ItemKind::Skipped(why) => format!("skipped, since {why}"),
        ItemKind::Refused(refusal) => format!("refused, since {}", refusal.why),
    }
}
