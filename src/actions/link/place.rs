//! Finds the edit that gives one test an annotation. Each is tried on the file's text, and only one
//! that does just that is taken.

use std::sync::Arc;

use super::{CommentStyle, Cover};
use crate::claims::annotation;
use crate::claims::comments::{block_above, blocks_at};
use crate::diagnostic::Edit;
use crate::files::{Source, line_end, line_start};
use crate::frameworks::{ItemKind, TestFile};
use crate::model::Origin;
use crate::workspace::{LiveTest, Workspace};

/// An annotation is joined only while its line stays this short.
const MAX_LINE_BYTES: usize = 100;
/// A comment with one of these is about the line below it, and so has to stay there.
const OF_NEXT_LINE: [&str; 5] = ["next-line", "NEXTLINE", "@ts-", "-ignore", "disable-next"];

pub fn edit(workspace: &Workspace, test: &LiveTest, cover: &Cover) -> Option<Edit> {
    let comment = CommentStyle::of(&test.file)?.around(&cover.to_string());
    let insertions = match test.item().name.is_empty() {
        true => vec![in_whole_file(test.file.text(), &comment)],
        false => vec![
            joined(test, cover),
            above(test, &comment),
            inside(test, &comment),
            split_off(test, &comment),
        ],
    };
    let mut edits = (insertions.into_iter().flatten())
        .map(|(at, text)| Edit::new(test.file.source.span(at..at), text));
    edits.find(|edit| does_just_that(workspace, test, cover, edit))
}

/// An offset, and the text to put there.
type Insertion = (usize, String);

fn indent_at(text: &str, offset: usize) -> &str {
    let line = &text[line_start(text, offset)..];
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

/// `None` where the line before goes on, as in a macro.
fn new_line(text: &str, at: usize, comment: &str) -> Option<Insertion> {
    (!text[..at].ends_with("\\\n")).then(|| (at, format!("{}{comment}\n", indent_at(text, at))))
}

/// Below any `#!` line.
fn in_whole_file(text: &str, comment: &str) -> Option<Insertion> {
    let at = if text.starts_with("#!") || text.starts_with("<?") {
        text.find('\n')? + 1
    } else {
        0
    };
    Some((at, format!("{comment}\n")))
}

fn joined(test: &LiveTest, cover: &Cover) -> Option<Insertion> {
    let (file, text) = (&test.file, test.file.text());
    let block = block_above(text, &file.outline.comments, test.item().span.start)?;
    let at = annotation::place_to_join(
        &file.source,
        &block,
        cover.rev.as_deref(),
        cover.role.as_deref(),
    )?;
    let more = format!(", {}", annotation::spell_id(&cover.id));
    (line_end(text, at) - line_start(text, at) + more.len() <= MAX_LINE_BYTES).then_some((at, more))
}

fn above(test: &LiveTest, comment: &str) -> Option<Insertion> {
    let (text, start) = (test.file.text(), test.item().span.start);
    let block = block_above(text, &test.file.outline.comments, start);
    let last_line = block.and_then(|block| block.lines.last().map(|line| (line.start, line.text)));
    let directive = last_line.filter(|(_, line)| OF_NEXT_LINE.iter().any(|it| line.contains(it)));
    new_line(
        text,
        line_start(text, directive.map_or(start, |(start, _)| start)),
        comment,
    )
}

/// For a test that shares its first line with other code.
fn inside(test: &LiveTest, comment: &str) -> Option<Insertion> {
    let (text, span) = (test.file.text(), &test.item().span);
    let second_line = line_end(text, span.start) + 1;
    (second_line < span.end).then(|| new_line(text, second_line, comment))?
}

/// For a test that shares its only line with other code. It is put on a line of its own.
fn split_off(test: &LiveTest, comment: &str) -> Option<Insertion> {
    let (text, start) = (test.file.text(), test.item().span.start);
    let (before, indent) = (text[..start].trim_end(), indent_at(text, start));
    let may_break =
        before.ends_with(['{', '}', ';', '|', '>', '(', ')']) || before.ends_with(" do");
    may_break.then(|| (start, format!("\n{indent}{comment}\n{indent}")))
}

/// Whether the edited file has the same tests, and the annotation binds to that of `test` alone.
fn does_just_that(workspace: &Workspace, test: &LiveTest, cover: &Cover, edit: &Edit) -> bool {
    let (old, at) = (&test.file, edit.span.range().start);
    let source = Source::new(old.path(), Edit::apply(old.text(), vec![edit.clone()]));
    let new = TestFile::new(Arc::new(source), &workspace.test_files);
    let shape = |file: &TestFile| -> Vec<(String, ItemKind)> {
        file.outline
            .items
            .iter()
            .map(|it| (file.spelling(it), it.kind))
            .collect()
    };
    let Some(item) = new
        .outline
        .items
        .get(test.position())
        .filter(|_| shape(old) == shape(&new))
    else {
        return false;
    };
    let (mut starts, mut has_error) = (Vec::new(), false);
    let inside_edit = at + edit.text.trim_end().len() - 1;
    for block in blocks_at(new.text(), &new.outline.comments, &[inside_edit]) {
        annotation::claims_in(
            &new,
            &block,
            &workspace.matrix.axes,
            &workspace.scopes,
            |claim| match claim {
                Ok(claim)
                    if claim.span.range().start <= inside_edit && at < claim.span.range().end =>
                {
                    has_error |= !claim.target.ids.iter().any(|id| id.value == cover.id);
                    if let Origin::Annotation { test_start, .. } = claim.origin {
                        starts.push(test_start);
                    }
                }
                _ => {}
            },
        );
    }
    // The heirs of one method share its source, and so its annotation.
    !has_error && !starts.is_empty() && starts.iter().all(|start| *start == Some(item.span.start))
}
