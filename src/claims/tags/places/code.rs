//! Tags in code: the attributes, decorators and options of a test, and the calls that it makes.

use std::ops::Range;

use super::{MarkerAt, Tag};
use crate::claims::binding::{self, Bound, Unbound};
use crate::claims::tags::ids::{IdIndex, IdList};
use crate::claims::tags::{Tags, wording};
use crate::files::boundary;
use crate::frameworks::{TestFile, range_around};

/// How far the arguments of a marker are read. This keeps the time linear where brackets do not close.
const MAX_ARGUMENTS: usize = 4000;
/// How much of a line is looked at before a call.
const MAX_QUALIFIER: usize = 100;

/// The tags that have one of the `markers`.
pub fn marked<'f>(tags: &Tags, file: &'f TestFile, markers: &[MarkerAt]) -> Vec<Tag<'f>> {
    let comments = &file.outline.comments;
    let mut in_code = markers
        .iter()
        .filter(|it| range_around(comments, it.range.start).is_none())
        .peekable();
    if in_code.peek().is_none() || !file.framework.names_tests() {
        return Vec::new();
    }
    let attributes = attributes(file);
    let mut found: Vec<Tag> = Vec::new();
    for marker in in_code {
        if found
            .last()
            .is_none_or(|tag| tag.span.end <= marker.range.start)
        {
            let attribute = range_around(&attributes, marker.range.start);
            found.extend(tag_at(tags, file, marker, attribute));
        }
    }
    found
}

/// In order.
pub fn attributes(file: &TestFile) -> Vec<Range<usize>> {
    let headers = file.outline.headers.iter();
    let attributes = headers.filter(|header| header.is_attribute());
    let mut spans: Vec<Range<usize>> = attributes.map(|header| header.span.clone()).collect();
    spans.sort_by_key(|span| span.start);
    spans
}

fn tag_at<'f>(
    tags: &Tags,
    file: &'f TestFile,
    marker: &MarkerAt,
    attribute: Option<&Range<usize>>,
) -> Option<Tag<'f>> {
    let (text, range) = (file.text(), &marker.range);
    let is_data = range_around(&file.outline.strings, range.start).is_some();
    let written = &text[range.clone()];
    // Letter case tells names in code apart.
    let is_exact = marker
        .rules
        .iter()
        .any(|&rule| tags.rules[rule].marker() == written);
    let takes_arguments = text[range.end..].starts_with('(') || written.contains('(');
    let (end, tests) = match attribute {
        Some(attribute) => (attribute.end, binding::tests_around(file, range.start)),
        None if is_data || !is_exact => return None,
        None if takes_arguments => (text.len(), tests_calling(file, range.start)?),
        None => return stray(tags, file, marker),
    };
    let end = boundary::floor(text, end.min(range.end + MAX_ARGUMENTS));
    let mut list = IdList::default();
    for value in values(file, range.end..end.max(range.end)) {
        let value = without_label(text, value, &tags.index);
        list.append(IdList::read(&text[value.clone()], value.start, &tags.index));
    }
    (!list.ids.is_empty()).then(|| Tag {
        rules: marker.rules.clone(),
        span: range.start..list.end,
        list,
        tests,
    })
}

/// A tag that is written as in a comment, and stands in code, as under `#if 0`.
fn stray<'f>(tags: &Tags, file: &TestFile, marker: &MarkerAt) -> Option<Tag<'f>> {
    let (text, range) = (file.text(), &marker.range);
    let rest = &text[range.end..boundary::floor(text, range.end + MAX_QUALIFIER)];
    let rest = rest.lines().next()?;
    let list = IdList::read(rest, range.end, &tags.index);
    let is_tag = rest.trim_start().starts_with(char::is_alphabetic)
        && list.ids.first().is_some_and(|id| tags.index.knows(id))
        && file.index().item_around(range.start).is_none();
    is_tag.then(|| Tag {
        rules: marker.rules.clone(),
        span: range.start..list.end,
        list,
        tests: Err(Unbound::NoTest),
    })
}

/// The test that makes the call at `offset`. `None` if the call only gives a value to other code in
/// a test, and so is data.
fn tests_calling(file: &TestFile, offset: usize) -> Option<Result<Bound<'_>, Unbound>> {
    if file.index().item_around(offset).is_none() {
        return Some(Err(file
            .outline
            .unbalanced
            .map_or(Unbound::NoTest, Unbound::Unbalanced)));
    }
    opens_statement(file, offset).then(|| binding::tests_around(file, offset))
}

/// Whether only its owners, such as `testing::Test::`, stand before a call in its statement.
pub fn opens_statement(file: &TestFile, offset: usize) -> bool {
    let text = file.text();
    let recent = &text[boundary::ceil(text, offset.saturating_sub(MAX_QUALIFIER))..offset];
    let is_in_name = |c: char| c.is_alphanumeric() || "_.:$->".contains(c);
    let before = recent
        .trim_end_matches(is_in_name)
        .trim_end_matches([' ', '\t']);
    let before = before
        .strip_suffix("await")
        .unwrap_or(before)
        .trim_end_matches([' ', '\t']);
    let earlier = before.trim_end();
    let earlier_end = offset - recent.len() + earlier.len();
    let ends_in_comment =
        range_around(&file.outline.comments, earlier_end.saturating_sub(1)).is_some();
    let goes_on = !ends_in_comment && earlier.ends_with(['(', '[', ',', '=', '+', '\\']);
    before.ends_with(['\n', ';', '{']) && !goes_on
}

/// The bytes of each value that a marker is given. `after` runs from the marker to the end of its
/// attribute, at the most.
fn values(file: &TestFile, after: Range<usize>) -> Vec<Range<usize>> {
    let (text, strings) = (file.text(), &file.outline.strings);
    if let Some(string) = range_around(strings, after.start.saturating_sub(1))
        && after.start + 1 < string.end
    {
        let rest_of_string = after.start..string.end.min(after.end);
        return vec![rest_of_string];
    }
    let arguments = arguments(file, after);
    let first = strings.partition_point(|string| string.start < arguments.start);
    let inside = strings[first..]
        .iter()
        .take_while(|string| string.end <= arguments.end);
    let mut literals = Vec::new();
    for string in inside.cloned() {
        match list_of_words(text, &string) {
            Some(list) => literals.extend(words(file, list)),
            None => literals.push(string),
        }
    }
    if literals.is_empty() {
        words(file, arguments)
    } else {
        literals
    }
}

/// What is inside a `literal` such as `%w[a b]`.
fn list_of_words(text: &str, literal: &Range<usize>) -> Option<Range<usize>> {
    let inside = literal.start + "%w[".len()..literal.end.checked_sub(1)?;
    text.get(inside.clone())?;
    let opening = text.get(literal.start..literal.start + "%w".len())?;
    matches!(opening, "%w" | "%W" | "%i" | "%I").then_some(inside)
}

fn words(file: &TestFile, range: Range<usize>) -> Vec<Range<usize>> {
    let mut end = range.start;
    let mut words = Vec::new();
    for word in file.text()[range].split_inclusive([' ', '\t', '\n', ',', '(', '[', '{', '|']) {
        end += word.len();
        if range_around(&file.outline.comments, end - word.len()).is_none() {
            words.push(end - word.len()..end);
        }
    }
    words
}

/// What belongs to a marker: the word that it is joined to, or its brackets, or its one string, or
/// else the rest of the brackets or the attribute that it stands in.
fn arguments(file: &TestFile, after: Range<usize>) -> Range<usize> {
    let rest = &file.text()[after.clone()];
    if rest.starts_with(char::is_alphanumeric) {
        return after.start..after.start + rest.find(char::is_whitespace).unwrap_or(rest.len());
    }
    let start = after.end - rest.trim_start_matches([' ', ':', '=', '>']).len();
    if let Some(string) = range_around(&file.outline.strings, start) {
        return start..string.end.min(after.end);
    }
    let bytes = file.text().as_bytes();
    let is_bracketed = matches!(bytes.get(start), Some(b'(' | b'[' | b'{'));
    let (mut at, mut depth) = (start, usize::from(!is_bracketed));
    while at < after.end {
        let text_around = [&file.outline.strings, &file.outline.comments];
        if let Some(skipped) = text_around
            .iter()
            .find_map(|ranges| range_around(ranges, at))
        {
            at = skipped.end;
            continue;
        }
        match bytes[at] {
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' if depth <= 1 => return start..at,
            b')' | b']' | b'}' => depth -= 1,
            _ => {}
        }
        at += 1;
    }
    start..after.end
}

/// `FR-1` of `req:FR-1` and of `Requirements.FR_1`. Another label may say anything, as `blocked:` does.
fn without_label(text: &str, value: Range<usize>, index: &IdIndex) -> Range<usize> {
    let written = &text[value.clone()];
    let Some((label, rest)) = written.split_once([':', '=', '.']) else {
        return value;
    };
    let is_label = !label.contains(|c: char| c.is_numeric() || c == ' ')
        && wording::words(label).count() == 1
        && wording::claims_proof(label)
        && !index.knows(written.trim_matches(|c: char| !c.is_alphanumeric()));
    if is_label {
        value.end - rest.len()..value.end
    } else {
        value
    }
}
