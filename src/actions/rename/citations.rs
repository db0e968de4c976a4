//! Finds where the catalogue cites the id in its texts, and where it links to the id's heading.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::{Arc, LazyLock};

use regex::Regex;

use super::Names;
use crate::catalogue::shape::{is_coded, leading_word};
use crate::diagnostic::Edit;
use crate::files::markdown::{anchor, is_markdown};
use crate::files::markup::Block;
use crate::files::{Source, line_end, line_start};
use crate::frameworks::range_around;
use crate::spec::Format;
use crate::workspace::Workspace;

/// What stands between the ends of a range, or before an id that is written short, as in `FR-1/2`.
static RANGE_SIGN: LazyLock<Regex> =
    lazy_regex!(r"[`*]*(?: ?(?:\.\.\.?|…|–) ?| (?:through|thru|to) |/)[`*]*");

/// The files in which the id may be cited, each with whether it needs its prefix there. A text
/// that is quoted from a specification has to stay as it is.
pub fn files<'a>(workspace: &'a Workspace, names: &Names) -> Vec<(&'a Arc<str>, bool)> {
    if !names.is_unmistakable() || !workspace.project.config.spec.is_empty() {
        return Vec::new();
    }
    let rows = workspace.matrix.requirements.iter();
    let own = rows
        .clone()
        .filter(|row| row.id[..row.prefix_len] == *names.prefix());
    let own: BTreeSet<&Arc<str>> = own.map(|row| &row.span.path).collect();
    let all: BTreeSet<&Arc<str>> = rows.map(|row| &row.span.path).collect();
    let is_shared = names.is_bare_id_shared(workspace);
    all.into_iter()
        .map(|path| (path, is_shared && !own.contains(path)))
        .collect()
}

/// Whether the mention at `range` stands for its requirement alone. The end of a range does not,
/// and what is in a web address is somebody else's.
pub fn is_citation(text: &str, range: &Range<usize>) -> bool {
    let before = &text[line_start(text, range.start)..range.start];
    let after = &text[range.end..line_end(text, range.end)];
    let is_range = |sign: &str, other_end: &str| {
        let is_short = !sign.contains(' ') && other_end.starts_with(|c: char| c.is_ascii_digit());
        is_short || sign != "/" && is_coded(other_end)
    };
    let opens_range = RANGE_SIGN.find(after).is_some_and(|sign| {
        sign.start() == 0 && is_range(sign.as_str(), leading_word(&after[sign.end()..]))
    });
    let closes_range = RANGE_SIGN.find_iter(before).any(|sign| {
        let first = before[..sign.start()].rsplit([' ', '`', '*', '(']).next();
        sign.end() == before.len() && is_range(sign.as_str(), first.unwrap_or_default())
    });
    let word = before.rsplit([' ', ',', '|', '[']).next().unwrap_or(before);
    !opens_range && !closes_range && !word.contains("://")
}

/// The blocks of code in a document, in order. An id there is part of an example, and no citation.
pub struct Examples(Vec<Range<usize>>);

impl Examples {
    pub fn in_document(source: &Source) -> Self {
        let mut ranges = Vec::new();
        if let Some(format) = Format::of(&source.path) {
            format.read_blocks(&source.text, |block| {
                if let Block::Fenced(range) = block {
                    ranges.push(range);
                }
            });
        }
        Self(ranges)
    }

    pub fn contain(&self, edit: &Edit) -> bool {
        range_around(&self.0, edit.span.range().start).is_some()
    }
}

/// The anchor of the Markdown heading that defines the id, before and after.
pub fn anchors(workspace: &Workspace, names: &Names) -> Option<[String; 2]> {
    let mut rows = workspace.matrix.requirements.iter();
    let span = rows.find(|row| row.id == names.old)?.id_span();
    let is_shared = names.is_bare_id_shared(workspace);
    let source = workspace.project.tree.read(&span.path).ok();
    let text = source
        .filter(|it| is_markdown(&it.path) && !is_shared)?
        .text;
    let start = Some(span.range().start).filter(|_| !span.is_whole_file())?;
    let line = &text[line_start(&text, start)..line_end(&text, start)];
    let title = line.strip_prefix('#')?.trim_matches(['#', ' ']);
    let renamed = title.replacen(names.old_bare(), names.new_bare(), 1);
    Some([title, &renamed].map(|title| format!("#{}", anchor(title))))
}

pub fn link_edits(source: &Source, [old, new]: &[String; 2]) -> Vec<Edit> {
    let found = source.text.match_indices(old.as_str());
    let ranges = found.map(|(start, _)| start..start + old.len());
    let links = ranges.filter(|it| source.text[it.end..].starts_with([')', ' ', '"', '\n', '>']));
    links.map(|it| Edit::new(source.span(it), new)).collect()
}

#[cfg(test)]
mod tests {
    use super::is_citation;

    fn is_cited(text: &str) -> bool {
        let start = text.find("FR-2").unwrap();
        is_citation(text, &(start..start + 4))
    }

    #[test]
    fn a_range_and_a_web_address_are_no_citations() {
        for text in [
            "See FR-2.",
            "FR-1/FR-2",
            "Apply FR-2 to 3 lamps",
            "Go to FR-2",
            "[FR-2](https://a)",
        ] {
            assert!(is_cited(text), "{text}");
        }
        for text in [
            "FR-2..FR-4",
            "`FR-1` through `FR-2`",
            "FR-2/3",
            "FR-2–4",
            "https://a/?q=FR-2",
        ] {
            assert!(!is_cited(text), "{text}");
        }
    }
}
