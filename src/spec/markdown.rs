//! The passages of Markdown and MDX. Components and HTML are taken off, so that callouts read as prose.

use std::sync::{Arc, LazyLock};

use regex::{Captures, Regex};
use rustc_hash::FxHashMap;

use super::sentences::{is_normative, keywords};
use super::{Passage, Section};
use crate::files::markdown::{self, Block, Inline, anchor};
use crate::files::{Source, paths};

/// Code spans come first, so that a tag inside one is passed over.
static MARKUP: LazyLock<Regex> = lazy_regex!(
    r#"(?xm) (?<code>`[^`\n]+`)
    | \{/\*(?s:.*?)\*/\} | <pre\b(?s:.*?)</pre>
    | (?<component></?[A-Z][a-z]\w*(\s+\w+=("[^"]*"|\{[^}]*\}+))*\s*/?>)
    | </?(div|p|details|summary|section|span|ul|ol|li|table|thead|tbody|tr|td|th|b|i|em|strong|blockquote)(\s[^<>]*)?/?>
    | \[!(NOTE|TIP|IMPORTANT|WARNING|CAUTION)\] | ^\ *:::.*$"#
);

pub fn passages(source: &Source) -> Vec<Passage> {
    let prose = dedented(&source.text, paths::extension(&source.path) == "mdx");
    // Only the lines stay where they were, so a place is carried back by its line.
    let line_starts = |text: &str| {
        [0].into_iter()
            .chain(text.match_indices('\n').map(|(at, _)| at + 1))
            .collect::<Vec<_>>()
    };
    let (here, there) = (line_starts(&prose), line_starts(&source.text));
    let line_of = |offset: usize| here.partition_point(|&start| start <= offset) - 1;
    let start_of = |line: usize| there.get(line).copied().unwrap_or(source.text.len());

    let (mut passages, mut section, mut header) = (
        Vec::new(),
        Arc::new(Section::default()),
        Vec::<String>::new(),
    );
    let mut anchors = FxHashMap::<String, usize>::default();
    markdown::read(&prose, |block| {
        let passage = |inline: &Inline, section: &Arc<Section>| {
            let range = start_of(line_of(inline.range.start))
                ..start_of(line_of(inline.range.end.saturating_sub(1).max(inline.range.start)) + 1);
            Passage {
                text: inline.text.clone(),
                range,
                section: section.clone(),
                ..Passage::default()
            }
        };
        match block {
            Block::Heading(level, inline) => {
                let explicit = inline
                    .text
                    .strip_suffix('}')
                    .and_then(|text| text.rsplit_once("{#"));
                let title = explicit.map_or(&*inline.text, |(title, _)| title.trim());
                let slug = explicit.map_or_else(|| anchor(title), |(_, id)| id.to_owned());
                let repeats = *anchors
                    .entry(slug.clone())
                    .and_modify(|seen| *seen += 1)
                    .or_default();
                let chapter = if level <= 2 { title } else { &section.chapter }.to_owned();
                section = Arc::new(Section {
                    title: title.to_owned(),
                    anchor: if repeats > 0 {
                        format!("{slug}-{repeats}")
                    } else {
                        slug
                    },
                    chapter,
                });
                passages.push(passage(inline, &section));
            }
            Block::Paragraph(nesting, inline) => {
                let marker = nesting.opens_item.then(|| {
                    nesting
                        .number
                        .map_or("-".into(), |number| format!("{number}."))
                });
                passages.push(Passage {
                    marker,
                    depth: nesting.list_depth,
                    ..passage(inline, &section)
                });
            }
            Block::TableHead(cells) => {
                header = cells.iter().map(|cell| cell.text.clone()).collect();
                passages.extend(cells.iter().map(|cell| Passage {
                    depth: 1,
                    condition: Some(String::new()),
                    ..passage(cell, &section)
                }));
            }
            Block::TableRow(cells, _) => {
                passages.extend(table_row(cells, &header, |cell| Passage {
                    depth: 1,
                    ..passage(cell, &section)
                }))
            }
            Block::Fenced(_) | Block::Verbatim(_) => {}
        }
    });
    passages
}

/// A cell that is a sentence keeps its row's condition. One that is only a keyword needs the whole row.
fn table_row(
    cells: &[Inline],
    header: &[String],
    passage: impl Fn(&Inline) -> Passage,
) -> Vec<Passage> {
    let Some((first, rest)) = cells.split_first() else {
        return Vec::new();
    };
    if rest.iter().any(|cell| {
        keywords(&cell.text)
            .first()
            .is_some_and(|keyword| keyword.start == 0)
    }) {
        let named = header[1..]
            .iter()
            .zip(rest)
            .filter(|(_, cell)| !cell.text.is_empty());
        let named: Vec<String> = named
            .map(|(name, cell)| {
                format!(
                    "{name}: {}",
                    cell.text.trim_end_matches('.').replace(". ", "; ")
                )
            })
            .collect();
        return vec![Passage {
            text: format!("{}: {}", first.text, named.join("; ")),
            ..passage(first)
        }];
    }
    let condition = Some(&first.text).filter(|text| !text.is_empty() && !is_normative(text));
    [passage(first)]
        .into_iter()
        .chain(rest.iter().map(|cell| Passage {
            condition: condition.cloned(),
            ..passage(cell)
        }))
        .collect()
}

/// The same lines, without markup, and without the indent that a callout gives its body.
fn dedented(text: &str, has_components: bool) -> String {
    const OPENS: char = '\u{1}';
    let text = &text.replace("<sup>", "^").replace("</sup>", "");
    let stripped = MARKUP.replace_all(text, |found: &Captures| match found.name("component") {
        _ if found.name("code").is_some() => found[0].to_owned(),
        Some(tag)
            if !has_components
                && !text.contains(&tag.as_str().replace("</", "<").replace('<', "</")) =>
        {
            found[0].to_owned()
        }
        _ => OPENS.to_string() + &"\n".repeat(found[0].matches('\n').count()),
    });
    let indent = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let mut out = String::with_capacity(stripped.len());
    // For each open callout, the indent of its tag and of its body.
    let mut callouts: Vec<(usize, Option<usize>)> = Vec::new();
    for line in stripped.split_inclusive('\n') {
        let (words, depth) = (line.trim(), indent(line));
        if !words.is_empty() {
            callouts.retain(|(tag, _)| *tag < depth);
            callouts
                .iter_mut()
                .for_each(|(_, body)| *body = body.or(Some(depth)));
        }
        let extra: usize = callouts
            .iter()
            .map(|(tag, body)| body.unwrap_or(*tag) - tag)
            .sum();
        let is_admonition = words.starts_with("!!! ");
        if is_admonition || !words.is_empty() && words.trim_matches([OPENS, ' ']).is_empty() {
            callouts.push((depth, None));
        }
        out.extend(
            if is_admonition {
                "\n"
            } else {
                &line[extra.min(depth)..]
            }
            .chars()
            .filter(|&c| c != OPENS),
        );
    }
    out
}

/// The words of some Markdown, as a passage would have them.
pub fn plain_text(markdown: &str) -> String {
    let source = Source {
        path: "quote.md".into(),
        text: markdown.to_owned(),
    };
    passages(&source)
        .iter()
        .map(Passage::as_written)
        .collect::<Vec<_>>()
        .join(" ")
}
