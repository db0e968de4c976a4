//! Tags in comments and docstrings.

use super::head::TaggedBlock;
use super::{MarkerAt, Tag};
use crate::claims::annotation;
use crate::claims::binding::{self, Gaps, Unbound};
use crate::claims::comments::{Block, Line, blocks_at};
use crate::claims::tags::Tags;
use crate::claims::tags::ids::{IdIndex, IdList, Mention};
use crate::files::boundary;
use crate::files::line_start;
use crate::frameworks::{TestFile, says_todo};

/// How much of a line is looked at before a marker. This keeps the time linear in a long line.
const MAX_LOOKBEHIND: usize = 300;

/// The tags that have one of the `markers`.
pub fn marked<'f>(tags: &Tags, file: &'f TestFile, markers: &[MarkerAt]) -> Vec<Tag<'f>> {
    let offsets: Vec<usize> = markers.iter().map(|marker| marker.range.start).collect();
    let mut found = Vec::new();
    for block in blocks_at(file.text(), &file.outline.comments, &offsets) {
        let count_before = |offset| offsets.partition_point(|&start| start < offset);
        let inside = &markers[count_before(block.span.start)..count_before(block.span.end)];
        let tagged = TaggedBlock::new(file, &block);
        for marker in inside {
            let previous_end = found.last().map_or(0, |tag: &Tag| tag.span.end);
            // A marker such as `Req` may also open an id in the list of the one before.
            if marker.range.start >= previous_end {
                found.extend(tag_at(tags, file, &tagged, marker, previous_end));
            }
        }
    }
    found
}

fn tag_at<'f>(
    tags: &Tags,
    file: &'f TestFile,
    tagged: &TaggedBlock<'f, '_>,
    marker: &MarkerAt,
    previous_end: usize,
) -> Option<Tag<'f>> {
    let (text, range, block) = (file.text(), &marker.range, tagged.block);
    let index = block.lines.partition_point(|line| line.end() < range.end);
    let line = block.lines.get(index).filter(|line| !line.fenced)?;
    let earliest = boundary::ceil(text, range.start.saturating_sub(MAX_LOOKBEHIND));
    let before = text
        .get(line.start.max(earliest)..range.start)
        .unwrap_or_default();
    let after = &text[range.end..line.end()];
    // StrictDoc repeats a tag at the end of its range, where the next test may start.
    if before.matches('`').count() % 2 == 1 || after.trim_end_matches(')').ends_with("range_end") {
        return None;
    }
    let list = list_from(text, range.end, &block.lines[index..], &tags.index);
    if list.ids.is_empty() {
        return None;
    }
    let written = &text[range.clone()];
    let follows_tag = text.get(previous_end..range.start).is_some_and(|between| {
        previous_end > line.start
            && matches!(between.trim_matches([' ', ']', ')']), "" | "and" | "/")
    });
    let has_sigil = written.starts_with(|c: char| c.is_ascii_punctuation());
    let tests = if says_todo(before) {
        Err(Unbound::ToDo)
    } else if has_sigil || follows_tag || clause_start(before) == before.len() {
        tagged.tests(index)
    } else if binding::is_disused_code(file, line) {
        Err(Unbound::Disused)
    } else if written.contains([':', '_']) {
        Err(Unbound::InSentence)
    } else {
        // A marker that is a plain word is also used in ordinary sentences.
        return None;
    };
    Some(Tag {
        rules: marker.rules.clone(),
        span: range.start..list.end,
        list,
        tests,
    })
}

/// The offset of the first word after the last full stop, comma, bracket, bullet or dash of `text`.
/// A colon opens no clause, since "See:" or "Not tested:" would be lost.
pub fn clause_start(text: &str) -> usize {
    let breaks = [". ", ", ", "; ", "(", "[", "|", " - ", " -- ", "— ", "– "];
    let after_break = |mark: &str| Some(text.rfind(mark)? + mark.len());
    let start = breaks
        .into_iter()
        .filter_map(after_break)
        .max()
        .unwrap_or(0);
    let is_opening = |c: char| c.is_alphanumeric() || matches!(c, '@' | '\\');
    start + text[start..].find(is_opening).unwrap_or(text.len() - start)
}

/// The ids from `start`, which is on the first of `lines`. They go on in the next line after a
/// comma or with "and". A marker that ends its line heads a list with an id on each line.
fn list_from(text: &str, start: usize, lines: &[Line], index: &IdIndex) -> IdList {
    let rest = &text[start..lines[0].end()];
    let mut list = IdList::read(rest, start, index);
    if !rest.contains(char::is_alphanumeric) {
        append_items(&mut list, text, &lines[1..], index);
        return list;
    }
    for pair in lines.windows(2) {
        let after_and = pair[1].text.strip_prefix("and ");
        let next = match (text.get(list.end..pair[0].end()).map(str::trim), after_and) {
            (Some("" | ","), Some(rest)) => rest,
            (Some("," | "and" | ", and"), None) => pair[1].text,
            _ => break,
        };
        list.append(IdList::read(next, pair[1].end() - next.len(), index));
    }
    list
}

/// Adds the ids that open each of `lines`. An item's text may go on in lines that are indented more.
fn append_items(list: &mut IdList, text: &str, lines: &[Line], index: &IdIndex) {
    let column = |line: &Line| line.start - line_start(text, line.start);
    let Some(first_column) = lines.first().map(column) else {
        return;
    };
    for line in lines
        .iter()
        .take_while(|line| !line.text.is_empty() && !line.fenced)
    {
        if column(line) > first_column {
            continue;
        }
        let item = IdList::read(line.text, line.start, index);
        if !item
            .ids
            .first()
            .is_some_and(|id| index.could_be_id(id) || index.knows(id))
        {
            break;
        }
        list.append(item);
    }
}

/// The ids in the comments of tests, but for those on a line that has a tag or an annotation.
pub fn mentioned<'f>(tags: &Tags, file: &'f TestFile, rule: usize, marked: &[Tag]) -> Vec<Tag<'f>> {
    let mut taken: Vec<_> = marked.iter().map(|tag| tag.span.clone()).collect();
    taken.sort_by_key(|span| span.start);
    let is_taken = |line: &Line| {
        let next = taken.partition_point(|span| span.end <= line.start);
        taken.get(next).is_some_and(|span| span.start < line.end())
    };
    let mut found = Vec::new();
    for block in all_blocks(file) {
        for (index, line) in block.lines.iter().enumerate() {
            if line.fenced || is_taken(line) || annotation::opens(line) || says_todo(line.text) {
                continue;
            }
            let mentions = Mention::all_in(line.text, line.start, &tags.index).into_iter();
            for mention in mentions.filter(|mention| mention.is_telling) {
                // A mention that is on no live test was never a claim, so it needs no warning.
                let tests = binding::tests_of(file, &block, index, Gaps::OneLine).ok();
                found.extend(tests.map(|tests| Tag {
                    rules: vec![rule],
                    span: mention.start..mention.list.end,
                    list: mention.list,
                    tests: Ok(tests),
                }));
            }
        }
    }
    found
}

pub fn all_blocks(file: &TestFile) -> Vec<Block<'_>> {
    let comments = &file.outline.comments;
    let starts: Vec<usize> = comments.iter().map(|comment| comment.start).collect();
    blocks_at(file.text(), comments, &starts)
}
