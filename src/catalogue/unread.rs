//! The net under the Markdown readers: an id that is written like its neighbours, and that nothing defined.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;
use rustc_hash::FxHashSet;

use super::Catalogue;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::files::Source;
use crate::model::{Level, Requirement, natural_order};

/// A tracey marker, or a coded id with any kind of hyphen.
static ID: LazyLock<Regex> = lazy_regex!(
    r"(?x) (?-u:\b) (?: (?<prefix>[a-z][a-z0-9]*) \[ (?<marked>[A-Za-z0-9_.-]+) [+0-9]* (?: \] | \x20[a-z]+= )
         | [A-Z][A-Za-z0-9]* (?:[-_.‐‑–][A-Z][A-Za-z0-9]*)* [-_.‐‑–]? [0-9]+ (?:[-_.][0-9]+)* [a-z]? (?-u:\b) )"
);
/// Markup with lower-case letters, which are not words of a sentence: tags, boxes, emoji codes and struck text.
static MARKUP: LazyLock<Regex> = lazy_regex!(r"<[^>]*>|\[[^\]]*\]|:[a-z_]+:|~~.*?~~");

#[derive(Clone)]
pub struct Suspect {
    pub id: String,
    /// What it shares with the ids of its family.
    shape: String,
    span: Span,
}

/// `FR-0` for `FR-012a`.
fn shape(id: &str) -> String {
    let id = id.trim_end_matches(|c: char| c.is_ascii_lowercase());
    let mut shape: Vec<char> = id
        .chars()
        .map(|c| if c.is_ascii_digit() { '0' } else { c })
        .collect();
    shape.dedup_by(|a, b| *a == '0' && *b == '0');
    shape.into_iter().collect()
}

/// The ids in `range` that stand where a definition would: anywhere in a heading, or else before the words of a line
/// or of a cell.
pub fn suspects(source: &Source, range: Range<usize>, is_heading: bool) -> Vec<Suspect> {
    let mut start = source.text[..range.start]
        .rfind('\n')
        .map_or(0, |at| at + 1);
    let mut suspects = Vec::new();
    for line in source.text[start..range.end].split_inclusive('\n') {
        // Past a few ids, a line is a list of citations.
        for found in ID.captures_iter(line).take(8) {
            let Some(whole) = found.get(0) else { continue };
            let (before, after) = (
                &line[..whole.start()],
                line[whole.end()..].trim_start_matches(['*', '_', ']', ' ']),
            );
            let opens = || {
                !MARKUP
                    .replace_all(before.rsplit('|').next().unwrap_or(before), "")
                    .contains(char::is_lowercase)
            };
            let is_defining = found.name("marked").is_some()
                || after.starts_with([':', '|', '<'])
                || !after.starts_with(char::is_lowercase) && Level::of_text(after) != Level::Other;
            let is_quoted = before.matches("~~").count() % 2 == 1
                || before.ends_with('`') && !after.starts_with("`:");
            if is_quoted || !(is_heading || is_defining && opens()) {
                continue;
            }
            let id = found
                .name("marked")
                .unwrap_or(whole)
                .as_str()
                .replace(['‐', '‑', '–'], "-");
            let shape = found
                .name("prefix")
                .map_or_else(|| shape(&id), |prefix| prefix.as_str().to_owned());
            suspects.push(Suspect {
                id,
                shape,
                span: source.span(start + whole.start()..start + whole.end()),
            });
        }
        start += line.len();
    }
    suspects
}

/// Keeps those that the file does not define or retire, though it defines their like.
pub fn among_kin(mut suspects: Vec<Suspect>, found: &Catalogue) -> Vec<Suspect> {
    if suspects.is_empty() {
        return suspects;
    }
    let rows = found
        .requirements
        .iter()
        .chain(found.others.iter().map(|(_, row)| row))
        .map(|row| &row.id);
    let ids = rows
        .chain(&found.broken_ids)
        .chain(found.retired.iter().map(|row| &row.id));
    // Only ids that open as a suspect does are looked at, so a large table pays little for a heading such as "V2".
    let openings: FxHashSet<Option<char>> =
        suspects.iter().map(|it| it.id.chars().next()).collect();
    let ids: FxHashSet<&String> = ids
        .filter(|id| openings.contains(&id.chars().next()))
        .collect();
    suspects.retain(|it| !ids.contains(&it.id));
    if !suspects.is_empty() {
        let shapes: FxHashSet<String> = ids
            .iter()
            .map(|id| shape(id))
            .chain(found.marker_prefixes.clone())
            .collect();
        suspects.retain(|it| shapes.contains(&it.shape));
    }
    suspects
}

/// One for each id that `requirements`, which are sorted, lack.
pub fn warnings(
    mut suspects: Vec<Suspect>,
    requirements: &[Requirement],
) -> impl Iterator<Item = Diagnostic> {
    let mut seen = FxHashSet::default();
    suspects.retain(|it| {
        requirements
            .binary_search_by(|row| natural_order(&row.id, &it.id))
            .is_err()
            && seen.insert(it.id.clone())
    });
    suspects.into_iter().map(|Suspect { id, span, .. }| {
        let message = format!("`{id}` looks like a requirement, but is not read as one");
        let help = "write it as its neighbours are written: one id, with a plain hyphen, that opens a heading, a list \
                    item or a row of their table, outside HTML and code; if it is only cited, put it in backticks";
        Diagnostic::warning(Code::UnreadRequirement, message, help).at(&span)
    })
}
