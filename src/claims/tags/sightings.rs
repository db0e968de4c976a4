//! What stands before the catalogue's ids in a file, and so could be a marker.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::ids::{IdIndex, Mention};
use super::places::{code, comments};
use super::wording::claims_proof;
use crate::claims::annotation;
use crate::claims::comments::Line;
use crate::files::boundary;
use crate::frameworks::{TestFile, range_around};

/// More words than this before an id are a sentence.
const MAX_WORDS: usize = 3;
/// How much of the text before an id is looked at.
const MAX_LOOKBEHIND: usize = 400;

/// One use of what could be a marker.
pub struct Sighting {
    pub marker: String,
    pub site: Site,
    /// The offset of the id that follows it.
    pub id_start: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Site {
    Comment,
    Attribute,
    Call,
}

impl Sighting {
    pub fn all_in(file: &TestFile, index: &IdIndex) -> Vec<Self> {
        let attributes = code::attributes(file);
        let mut all = in_comments(file, index);
        all.extend(in_attributes(file, &attributes, index));
        all.extend(in_calls(file, &attributes, index));
        all
    }
}

impl Site {
    fn sighting(self, marker: impl Into<String>, id_start: usize) -> Sighting {
        Sighting {
            marker: marker.into(),
            site: self,
            id_start,
        }
    }
}

/// The offset of each id of the catalogue, or list of them, in some bytes of a file.
fn id_starts(file: &TestFile, range: Range<usize>, index: &IdIndex) -> Vec<usize> {
    let mentions = Mention::all_in(&file.text()[range.clone()], range.start, index).into_iter();
    let known = mentions.filter(|mention| mention.list.ids.iter().any(|id| index.knows(id)));
    known.map(|mention| mention.start).collect()
}

/// The text before `offset`, back to `start` at the most.
fn text_before(file: &TestFile, start: usize, offset: usize) -> &str {
    let text = file.text();
    &text[boundary::ceil(text, start.max(offset.saturating_sub(MAX_LOOKBEHIND)))..offset]
}

fn in_comments(file: &TestFile, index: &IdIndex) -> Vec<Sighting> {
    let mut markers = Vec::new();
    for block in comments::all_blocks(file) {
        let mut heading = "";
        for line in &block.lines {
            let is_read_otherwise =
                annotation::opens(line) || line.text.contains("->") && line.text.contains('~');
            if !line.fenced && !is_read_otherwise {
                markers.extend(on_line(file, line, heading, index));
            }
            heading = line.text;
        }
    }
    markers
}

/// `heading` is the line above, which is the marker of a list that opens on this one.
fn on_line(file: &TestFile, line: &Line, heading: &str, index: &IdIndex) -> Vec<Sighting> {
    // In `//@req` the sign was taken for part of the leader.
    let start = line.start - usize::from(file.text()[..line.start].ends_with(['@', '\\']));
    let marker = |id_start: usize| match text_before(file, start, id_start) {
        before if before.contains(char::is_alphabetic) || before.ends_with('@') => {
            label_ending(before)
        }
        _ if heading.trim_end_matches('*').ends_with(':') => label_ending(heading),
        _ => None,
    };
    let starts = id_starts(file, line.start..line.end(), index);
    let sighting = |start| Some(Site::Comment.sighting(marker(start)?, start));
    starts.into_iter().filter_map(sighting).collect()
}

/// The last clause of `text`, or its last word that has a sign, if that is short enough to be a marker.
fn label_ending(text: &str) -> Option<String> {
    let label = text.trim_end_matches([
        ' ', '\t', '(', '[', '{', '<', '"', '\'', '`', '*', '#', '=', '§',
    ]);
    let is_aside = text[label.len()..].contains(" (") && !label.ends_with(':');
    let label = label.strip_suffix(" -").unwrap_or(label);
    let label = &label[comments::clause_start(label)..];
    let label = label
        .rfind(" @")
        .map_or(label, |space| &label[space + 1..])
        .replace('*', "");
    let words: Vec<&str> = label.split_whitespace().collect();
    let is_marker = (1..=MAX_WORDS).contains(&words.len())
        && !label.contains(|c: char| c.is_ascii_digit() || "\"'`)].".contains(c))
        && !label.ends_with([',', '/', '&', '+'])
        && (!is_aside || label.starts_with('@'));
    is_marker.then(|| words.join(" "))
}

fn in_attributes(file: &TestFile, attributes: &[Range<usize>], index: &IdIndex) -> Vec<Sighting> {
    let headers = file.outline.headers.iter();
    let titles: BTreeSet<usize> = headers
        .filter(|it| !it.is_attribute())
        .map(|it| it.span.start)
        .collect();
    let mut markers = Vec::new();
    for attribute in attributes {
        let is_title = file.text()[attribute.clone()].starts_with(['"', '\'', '`'])
            || titles.range(attribute.clone()).next().is_some();
        if !is_title {
            let starts = id_starts(file, attribute.clone(), index).into_iter();
            let marker = |start| in_attribute(text_before(file, attribute.start, start));
            let sighting = |start| Some(Site::Attribute.sighting(marker(start)?, start));
            markers.extend(starts.filter_map(sighting));
        }
    }
    markers
}

/// The marker of an id that follows `before` in an attribute.
fn in_attribute(before: &str) -> Option<&str> {
    // The `req:` of `req:FR-1`, and the `@` of `@FR-1`.
    static JOINED: LazyLock<Regex> = lazy_regex!(r"(?:@?[A-Za-z][A-Za-z_.:-]*[_.:=-]|@)$");
    // The `groups` of `groups = {"FR-1"}`.
    static KEY: LazyLock<Regex> = lazy_regex!(r"(\w+)\s*(?::|=>?)(?:\s*%[wWiI]\()?[^:=()]*$");
    // The `[Tags]` or the `Test Tags` that opens a row of a table.
    static FIRST_CELL: LazyLock<Regex> =
        lazy_regex!(r"^[|\s]*(\[[\w ]+\]|\w+(?: \w+)?)(?:\s\s|\t| \|)");
    let group = |pattern: &Regex| Some(pattern.captures(before)?.get(1)?.as_str());
    let callee = callee(before).map(|name| &before[name]);
    let joined = JOINED.find(before).map(|joined| joined.as_str());
    let dedicated = callee
        .filter(|name| claims_proof(name) && joined.is_none_or(|it| it == "@" || claims_proof(it)));
    dedicated
        .or(joined)
        .or_else(|| named_value(before))
        .or_else(|| group(&FIRST_CELL))
        .or_else(|| group(&KEY))
        .or(callee)
}

/// The `Trait("Requirement"` of `Trait("Requirement", "FR-1")`, whose first string says what the
/// second is.
fn named_value(before: &str) -> Option<&str> {
    static NAMED: LazyLock<Regex> =
        lazy_regex!(r#"(\w+(?:\(|: ?)["'][A-Za-z][A-Za-z _.-]*["'])\s*,[^()]*$"#);
    Some(NAMED.captures(before)?.get(1)?.as_str())
}

/// The bytes of the name before the last bracket that is still open at the end of `text`.
fn callee(text: &str) -> Option<Range<usize>> {
    let mut depth = 0_usize;
    let mut brackets = text.rmatch_indices(['(', ')']);
    let (open, _) = brackets.find(|&(_, bracket)| {
        let is_open = bracket == "(" && depth == 0;
        depth = if bracket == ")" {
            depth + 1
        } else {
            depth.saturating_sub(1)
        };
        is_open
    })?;
    let before_name =
        text[..open].trim_end_matches(|c: char| c.is_alphanumeric() || "_.!".contains(c));
    let is_dotted = text[before_name.len()..open].contains('.');
    let start = before_name.len() - usize::from(before_name.ends_with('@') && !is_dotted);
    (start < open).then_some(start..open)
}

/// The calls in a test that are statements of their own, and are given a string that opens with an id.
fn in_calls(file: &TestFile, attributes: &[Range<usize>], index: &IdIndex) -> Vec<Sighting> {
    let marker = |string: &Range<usize>| {
        let is_other = |ranges| range_around(ranges, string.start).is_some();
        if string.len() > MAX_LOOKBEHIND || is_other(attributes) || is_other(&file.outline.comments)
        {
            return None;
        }
        let test = file.index().item_around(string.start)?;
        let id_start = *id_starts(file, string.clone(), index).first()?;
        let before = text_before(file, test.span.start, id_start);
        let name = callee(before)?;
        let is_call = id_start == string.start + 1
            && id_start - before.len() + name.start > test.span.start
            && code::opens_statement(file, id_start - before.len() + name.start);
        let marker = named_value(&before[name.start..]).unwrap_or(&before[name]);
        is_call.then(|| Site::Call.sighting(marker, id_start))
    };
    file.outline.strings.iter().filter_map(marker).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_comment_s_marker_is_its_last_short_clause() {
        for (before, marker) in [
            (
                "**Validates: Requirements ",
                Some("Validates: Requirements"),
            ),
            ("Locks the account. **Covers:** [", Some("Covers:")),
            ("Locks the account @req ", Some("@req")),
            ("@relation(", Some("@relation")),
            ("Tests_", Some("Tests_")),
            ("Locks it (", None),
            ("this is as it says in ", None),
        ] {
            assert_eq!(label_ending(before).as_deref(), marker, "{before}");
        }
    }

    #[test]
    fn an_attribute_s_marker_is_what_says_most_of_its_value() {
        for (before, marker) in [
            ("@pytest.mark.requirement(id=\"", "pytest.mark.requirement"),
            ("@Tags({@Tag(\"slow\"), @Tag(\"", "@Tag"),
            ("[Trait(\"Requirement\", \"", "Trait(\"Requirement\""),
            ("{ annotation: { type: 'req', description: '", "type: 'req'"),
            ("@Test(groups = {\"", "groups"),
            ("[Tags]    smoke    ", "[Tags]"),
            ("[Tags]    req:", "req:"),
            ("@smoke @", "@"),
        ] {
            assert_eq!(in_attribute(before), Some(marker), "{before}");
        }
    }
}
