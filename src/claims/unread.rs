//! Annotations that are not read because of where they stand: outside a comment, or in a backup.

use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::FxHashSet;

use crate::diagnostic::{Code, Diagnostic};
use crate::files::{Source, Tree};
use crate::frameworks::{ItemKind, TestFile, range_around};
use crate::model::Requirement;

/// How much of a line is looked at before a marker. This keeps the time linear in a minified file.
const MAX_LOOKBEHIND: usize = 200;

/// A cover in a string, or in other code.
#[derive(Clone)]
pub struct InCode {
    /// The id that the catalogue must have for this to be more than a test's data. `None` in a title.
    id: Option<String>,
    warning: Diagnostic,
}

/// The covers at any of the `marker_offsets` of a test file that are in no comment.
pub fn in_code(file: &TestFile, marker_offsets: &[usize]) -> Vec<InCode> {
    let comments = &file.outline.comments;
    let is_in_code = |offset: &&usize| range_around(comments, **offset).is_none();
    let mut offsets = marker_offsets.iter().filter(is_in_code).peekable();
    let mut items = file.outline.items.iter();
    if offsets.peek().is_none() || !items.any(|item| item.kind == ItemKind::Test) {
        return Vec::new();
    }
    offsets.filter_map(|&at| cover_at(file, at)).collect()
}

fn cover_at(file: &TestFile, offset: usize) -> Option<InCode> {
    static COVER: LazyLock<Regex> =
        lazy_regex!(r#"^(?i-u:req:covers)[:( ] ?([^\s,"'`\\()\[\]]{1,200})"#);
    let (cover, [id]) = COVER.captures(file.text().get(offset..)?)?.extract();
    let item = file.index().item_around(offset);
    let is_in_title = item.is_some_and(|item| file.spelling(item).contains(cover));
    if !is_in_title && is_quotation(line_before(file.text(), offset)) {
        return None;
    }
    let warning = Diagnostic::warning(
        Code::MisplacedAnnotation,
        "this is not read as an annotation, since it is not in a comment",
        "move it to a comment line directly above the test",
    );
    Some(InCode {
        id: (!is_in_title).then(|| id.trim_end_matches([':', ';', '.']).to_owned()),
        warning: warning.at(&file.source.span(offset..offset + cover.len())),
    })
}

fn line_before(text: &str, offset: usize) -> &str {
    let before = &text[..offset];
    let mut recent = before.char_indices().rev().take(MAX_LOOKBEHIND);
    let start = recent.by_ref().take_while(|&(_, c)| c != '\n').last();
    &before[start.map_or(offset, |(start, _)| start)..]
}

/// Whether the marker that follows `before` is part of a word, of a sentence that speaks of it, or
/// of a comment in the text of another file.
fn is_quotation(before: &str) -> bool {
    let is_in_backticks = before.ends_with('`') && before.matches('"').count() % 2 == 1;
    let mut leaders = ["//", "#", "/*", "--"].into_iter();
    before.ends_with(char::is_alphanumeric) && !before.ends_with("\\n")
        || is_in_backticks
        || leaders.any(|leader| before.trim_end().ends_with(leader))
}

/// The warnings for those of `covers` that were meant as annotations.
pub fn warnings(covers: Vec<InCode>, requirements: &[Requirement]) -> Vec<Diagnostic> {
    if covers.is_empty() {
        return Vec::new();
    }
    let ids: FxHashSet<&str> = requirements
        .iter()
        .flat_map(|requirement| [&*requirement.id, requirement.bare_id()])
        .collect();
    let is_meant = |cover: &InCode| cover.id.as_deref().is_none_or(|id| ids.contains(id));
    let meant = covers.into_iter().filter(is_meant);
    meant.map(|cover| cover.warning).collect()
}

/// Warns of the first cover in a `backup` that the file at the path `original` lacks.
pub fn in_backup(backup: &Source, original: &str, tree: &Tree) -> Option<Diagnostic> {
    static COVER: LazyLock<Regex> =
        lazy_regex!(r"(?m)^[ \t]*[[:punct:]]+[ \t]*((?i-u:req:covers)\b[^\r\n]*)");
    let original = tree.read_output(original).unwrap_or_default();
    let covers = |text| COVER.captures_iter(text).filter_map(|found| found.get(1));
    let kept: FxHashSet<&str> = covers(&original).map(|cover| cover.as_str()).collect();
    let lost = covers(&backup.text).find(|cover| !kept.contains(cover.as_str()))?;
    let warning = Diagnostic::warning(
        Code::MisplacedAnnotation,
        "this is not read as an annotation, since its file is named as a backup",
        "give the file its own name back, or delete it",
    );
    Some(warning.at(&backup.span(lost.range())))
}
