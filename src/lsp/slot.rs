//! What can be typed at a place. This goes by the text alone, which may be half typed.

use std::ops::Range;
use std::sync::{Arc, LazyLock};

use regex::Regex;

use super::view::View;
use crate::claims::{annotation, comments};
use crate::config::DEFAULT_OVERRIDES;
use crate::files::{Globs, Source, boundary, line_end, line_start, paths};
use crate::frameworks::{self, TestFile};
use crate::model::List;

/// A list of ids is looked at this far back.
const REACH: usize = 8 << 10;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Id {
        /// In an annotation, where an id with a space needs quotes.
        is_bare: bool,
        /// After another id, where `rev=` or `role=` could come too.
        may_be_key: bool,
    },
    /// Any word of the catalogue, of which few are ids.
    Citation,
    Key,
    Rev,
    Role,
}

pub struct Slot {
    pub kind: Kind,
    /// What is there so far.
    pub range: Range<usize>,
}

const ID: Kind = Kind::Id {
    is_bare: false,
    may_be_key: false,
};

pub fn at(view: &View, offset: usize) -> Option<Slot> {
    let text = &view.text.content;
    if is_settings(view) {
        return in_toml(text, offset);
    }
    let mut rows = view.workspace.matrix.requirements.iter();
    in_annotation(view, offset)
        .or_else(|| in_tag(view, offset))
        .or_else(|| {
            let range = word_around(text, offset, 0);
            rows.any(|row| *row.span.path == view.path).then_some(Slot {
                kind: Kind::Citation,
                range,
            })
        })
}

/// A file of overrides, or the config.
fn is_settings(view: &View) -> bool {
    let project = &view.workspace.project;
    let default = List::from_iter([DEFAULT_OVERRIDES]);
    let is_named = || {
        Globs::new(project.config.overrides.as_ref().unwrap_or(&default).strs())
            .is_ok_and(|it| it.is_match(&view.path))
    };
    paths::extension(&view.path) == "toml" && (*project.config_span.path == view.path || is_named())
}

/// It starts no earlier than `first`.
fn word_around(text: &str, offset: usize, first: usize) -> Range<usize> {
    let is_part = |c: char| c.is_alphanumeric() || "-_./".contains(c);
    let start = first + text[first..offset].trim_end_matches(is_part).len();
    let end = text.len() - text[offset..].trim_start_matches(is_part).len();
    start..offset + text[offset..end].trim_end_matches(['.', '/']).len()
}

fn in_toml(text: &str, offset: usize) -> Option<Slot> {
    static VALUE: LazyLock<Regex> = lazy_regex!(
        r#"(?:^|[\s{,])(id|rev|role)\s*=\s*(?:\[\s*(?:(?:"[^"\n]*"|'[^'\n]*')\s*,\s*|#.*\n\s*)*)?["']([^"'\n]*)$"#
    );
    let (_, [key, typed]) = VALUE
        .captures(&text[boundary::floor(text, offset.saturating_sub(REACH))..offset])?
        .extract();
    let rest = &text[offset..line_end(text, offset)];
    let range = offset - typed.len()..offset + rest.find(['"', '\'']).unwrap_or(0);
    match key {
        "id" => Some(Slot { kind: ID, range }),
        key => value_of(key, text, offset),
    }
}

/// The one name in a value such as `v1..v2,v4`.
fn value_of(key: &str, text: &str, offset: usize) -> Option<Slot> {
    let kind = match key {
        "rev" => Kind::Rev,
        "role" => Kind::Role,
        _ => return None,
    };
    let word = word_around(text, offset, 0);
    let start = text[word.start..offset]
        .rfind("..")
        .map_or(word.start, |at| word.start + at + 2);
    let end = text[offset..word.end]
        .find("..")
        .map_or(word.end, |at| offset + at);
    Some(Slot {
        kind,
        range: start..end,
    })
}

fn in_annotation(view: &View, offset: usize) -> Option<Slot> {
    static SETTING: LazyLock<Regex> = lazy_regex!(r#"(\w+)="?(?:[^\s=]|, )*$"#);
    let text = &view.text.content;
    let before = &text[annotation_start(view, offset)?..offset];
    // The cursor may be in the verb, or in the remark.
    let (_, arguments) = before.split_once(char::is_whitespace)?;
    if [" -- ", " — "].iter().any(|dash| before.contains(dash)) {
        return None;
    }
    if let Some(setting) = SETTING.captures(arguments) {
        return value_of(&setting[1].to_lowercase(), text, offset);
    }
    let range = word_around(text, offset, 0);
    let earlier = arguments[..arguments.len().saturating_sub(offset - range.start)].trim_end();
    let kind = match earlier.contains('=') {
        true => Kind::Key,
        false => Kind::Id {
            is_bare: !earlier.ends_with('"'),
            may_be_key: earlier.ends_with(|c: char| c.is_alphanumeric()),
        },
    };
    Some(Slot { kind, range })
}

/// That of the annotation that the line of `offset` belongs to.
fn annotation_start(view: &View, offset: usize) -> Option<usize> {
    let text = &view.text.content;
    if !annotation::has_marker(&text[boundary::floor(text, offset.saturating_sub(REACH))..offset]) {
        return None;
    }
    let file = TestFile::new(
        Arc::new(Source::new(&view.path, text)),
        &view.workspace.test_files,
    );
    let start = line_start(text, offset);
    let last_visible = start + text[start..offset].trim_end().len().checked_sub(1)?;
    let block = comments::blocks_at(text, &file.outline.comments, &[last_visible]).pop()?;
    let lines = &block.lines[..block.lines.partition_point(|line| line.start <= offset)];
    let opening = lines.iter().rposition(annotation::opens)?;
    let goes_on = lines[opening..lines.len() - 1]
        .iter()
        .all(|line| line.text.ends_with(','));
    let is_past_comment =
        offset > block.span.end && !text[block.span.end..offset].trim().is_empty();
    (goes_on && !is_past_comment).then_some(lines[opening].start)
}

fn in_tag(view: &View, offset: usize) -> Option<Slot> {
    static EARLIER_IDS: LazyLock<Regex> =
        lazy_regex!(r#"^[\s:(\["'=]*(?:[\w./-]+["']?\s*,\s*["']?)*$"#);
    let text = &view.text.content;
    let start = line_start(text, offset);
    let slot = |marker: &String| {
        let end = start + text[start..offset].rfind(marker)? + marker.len();
        let range = word_around(text, offset, end);
        EARLIER_IDS
            .is_match(&text[end..range.start])
            .then_some(Slot { kind: ID, range })
    };
    let is_for_file = |paths: &Option<List>| match paths {
        Some(paths) => Globs::new(paths.strs()).is_ok_and(|it| it.is_match(&view.path)),
        None => frameworks::is_code(&view.path),
    };
    let tags = view.workspace.project.config.tag.iter();
    tags.filter(|tag| is_for_file(&tag.paths))
        .filter_map(|tag| tag.marker.as_ref())
        .find_map(slot)
}
